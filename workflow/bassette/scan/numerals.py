"""A page's numbers, read by the recogniser and by the page's own type together."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from bassette.scan.blots import Habits, Number, examine, habits_of
from bassette.scan.engine import in_threads
from bassette.scan.looks import LENSES, Ink, Look, look_at
from bassette.scan.punctuation import marked
from bassette.scan.records import CellReading
from bassette.scan.spelling import (
    MARKS,
    SIGNS,
    chance_of,
    merged,
    shares,
    spellings,
    support,
    unmarked,
)
from bassette.scan.typecase import Comparison, TypeCase, samples_apart
from bassette.table.sightings import Opinion

SURE = 0.8  # the confidence from which a reading is called printed
DOUBTED = 0.5  # the factor on it for each reason to doubt
_SETTLED = 0.97  # a reading so sure needs no further look
_MOST_LOOKED_AT_AGAIN = 160  # cells of a page
_GOOD_SAMPLE = 0.7  # the recogniser's chance, for a cell's figures to go into the type case
_MOST_SAMPLED = 160  # cells of a page, for its type case
_ENOUGH_SAMPLES = 8  # of one figure
_TYPE_WEIGHT = 60  # the logarithm of the odds that one figure's worth of ink is taken to give
_OTHER_TYPE = 0.72  # the likeness below which a cell is in another type, or past comparing
_SAME_TYPE = 0.88  # the likeness at which what was read as a sign or a letter is a figure
_FIGURE_FOR_SIGN = 0.3  # what that is worth, in figures' worth of ink
_ODD_SPREADS = 6  # median deviations below the page's usual likeness, for a figure to be odd
_ODD_FIGURE = 0.04, 0.1  # the least and the most that this may come to
_UNLIKE = 2.0  # the logarithm of the odds against figures that are unlike the page's
_LEAST_MARGIN = 0.025  # in figures' worth of ink
_CERTAIN = 0.995  # against the recogniser's chance, a mere tie in the type case is no doubt
_RECOGNISED = 0.3  # the least mean chance from the looks, for a spelling to be beyond doubt
_WORTH_NAMING = 0.002  # the least chance of an alternative
_MOST_ALTERNATIVES = 3


def reading(text: str, confidence: float, others: Sequence[str] = ()) -> CellReading:
    """`others` are what else it may say, the likeliest first."""
    confidence = round(confidence, 3)
    opinion = Opinion.PRINTED if confidence >= SURE else Opinion.MISREAD
    alternatives = tuple(other for other in dict.fromkeys(others) if other and other != text)
    return CellReading(text, confidence, opinion, alternatives[:_MOST_ALTERNATIVES])


@dataclass
class Entry:
    """A number to be read."""

    ink: Ink
    first_look: Look
    units: str = ""  # letters that are not to be taken for figures
    is_sample: bool = True  # of the body's type
    looks: list[Look] = field(init=False)

    def __post_init__(self) -> None:
        self.looks = [merged(self.first_look, self.units)]


@dataclass(frozen=True)
class _Spelt:
    number: Number
    chances: dict[str, float]  # of each spelling, the likeliest first
    recognised: float  # the looks' mean chance for the first
    likeness: float  # 0 if it was not compared with the page's type
    margin: float  # by which the page's type bears out the least certain figure


def read_numbers(entries: Sequence[Entry]) -> list[tuple[CellReading, bool]]:
    """Each one's reading, and whether all its figures are like the page's others."""
    case = _type_case([entry for entry in entries if entry.is_sample])
    comparisons = in_threads(lambda entry: Comparison(entry.ink, case), entries)
    spelt = [_spell(*pair) for pair in zip(entries, comparisons, strict=True)]
    habits = habits_of([one.number for one in spelt if one])
    likenesses = [one.likeness for one in spelt if one and one.likeness]
    usual = float(np.median(likenesses or [1]))
    spread = float(np.median([abs(likeness - usual) for likeness in likenesses] or [0]))
    least_likeness = usual - float(np.clip(_ODD_SPREADS * spread, *_ODD_FIGURE))

    def certainty(k: int) -> float:
        one = spelt[k]
        if one is None or not one.likeness:
            return one.recognised * DOUBTED if one else 0.0
        return min(one.recognised, _judged(one, habits, least_likeness).confidence)

    ranked = sorted((certainty(k), k) for k in range(len(entries)))
    again = [k for sure, k in ranked[:_MOST_LOOKED_AT_AGAIN] if sure < _SETTLED]
    for lens in LENSES[1:]:
        for k, look in zip(again, look_at([entries[k].ink for k in again], lens), strict=True):
            entries[k].looks.append(merged(look, entries[k].units))
    for k in again:
        spelt[k] = _spell(entries[k], comparisons[k])
    return [
        (_judged(one, habits, least_likeness), one.likeness >= least_likeness)
        if one
        else (reading(entry.first_look.text, 0.0), False)
        for entry, one in zip(entries, spelt, strict=True)
    ]


def _type_case(entries: Sequence[Entry]) -> TypeCase:
    known = []
    for entry in entries:
        look = unmarked(entry.looks[0])
        if look.text.isdecimal() and chance_of(look.text, look) >= _GOOD_SAMPLE:
            known.append((entry, look.text))
    if len(known) > _MOST_SAMPLED:
        known = [known[k * len(known) // _MOST_SAMPLED] for k in range(_MOST_SAMPLED)]
    rough = _case_of([(entry, samples_apart(entry.ink, text)) for entry, text in known])
    # The rough figures find the places of the rest, which touch or are broken, and align them all.
    cut = []
    comparisons = in_threads(lambda pair: Comparison(pair[0].ink, rough), known)
    for (entry, text), comparison in zip(known, comparisons, strict=True):
        setting = comparison.set(text)
        if setting and comparison.likeness(setting) >= _OTHER_TYPE:
            cut.append((entry, comparison.samples(setting)))
        else:
            cut.append((entry, samples_apart(entry.ink, text)))
    return _case_of(cut)


def _case_of(cut: Sequence[tuple[Entry, list[tuple[str, Ink]]]]) -> TypeCase:
    """A print beside a point may have run into it, and is used only for want of others."""
    clear: list[tuple[str, Ink]] = []
    beside: list[tuple[str, Ink]] = []
    for entry, samples in cut:
        text = entry.looks[0].text.replace(" ", "")
        places = [at for at, sign in enumerate(text) if sign not in MARKS]
        for at, sample in zip(places, samples, strict=False):
            (clear if text[max(0, at - 1) : at + 2].isdecimal() else beside).append(sample)
    counts = Counter(figure for figure, _ in clear)
    return TypeCase(clear + [one for one in beside if counts[one[0]] < _ENOUGH_SAMPLES])


def _spell(entry: Entry, comparison: Comparison) -> _Spelt | None:
    looks = [unmarked(look) for look in entry.looks]
    by_type = comparison.reading()
    texts = dict.fromkeys(text for look in looks for text in spellings(look))
    fit = [text for text in texts if set(text) <= set(SIGNS)] or [*texts] or [by_type]
    scores = {text: support(text, looks) for text in fit if text}
    if not scores:
        return None
    compared = _weigh_by_type(scores, by_type, comparison, looks)
    chances = shares(scores)
    signs = next(iter(chances))
    setting = comparison.set(signs) if compared else None
    left_over = comparison.left_over(setting) if setting else entry.ink
    return _Spelt(
        examine(signs, entry.ink, entry.looks, setting, left_over),
        chances,
        float(np.mean([chance_of(signs, look) for look in looks])),
        comparison.likeness(setting) if setting else 0.0,
        comparison.margin(setting) if setting else 0.0,
    )


def _weigh_by_type(
    scores: dict[str, float], by_type: str, comparison: Comparison, looks: Sequence[Look]
) -> bool:
    """Adds the type case's evidence to `scores`. False if it has no say."""
    recognised = max(scores, key=lambda text: scores[text])
    settings = {text: found for text in [*scores, by_type] if (found := comparison.set(text))}
    likeness = {
        text: comparison.likeness(settings[text]) for text in {recognised, by_type} & {*settings}
    }
    if recognised in settings:
        if max(likeness.values()) < _OTHER_TYPE:
            for text in filter(str.isdecimal, scores):
                scores[text] -= _UNLIKE
            return False
        unset = settings[recognised].gain  # a spelling that can't be set neither gains nor loses
    elif (
        len(by_type) >= len(recognised)
        and likeness.get(by_type, 0) >= _SAME_TYPE
        and not recognised.isdecimal()
        and "/" not in recognised
    ):
        unset = settings[by_type].gain - _FIGURE_FOR_SIGN  # such as a small 0 for a degree
    else:
        return False
    if likeness.get(by_type, 0) >= _OTHER_TYPE:
        scores.setdefault(by_type, support(by_type, looks))
    for text in scores:
        scores[text] += _TYPE_WEIGHT * (settings[text].gain if text in settings else unset)
    return True


def _judged(spelt: _Spelt, habits: Habits, least_likeness: float) -> CellReading:
    signs, marks = spelt.number.signs, marked(spelt.number, habits)
    confidence = spelt.chances[signs]
    doubts = [marks.doubtful]
    if spelt.likeness:
        doubts += [
            spelt.likeness < least_likeness,
            spelt.margin < (-_LEAST_MARGIN if spelt.recognised >= _CERTAIN else _LEAST_MARGIN),
            spelt.recognised < _RECOGNISED,
        ]
    else:
        confidence = min(confidence, spelt.recognised) ** 2  # it is one reader's word alone
    others = [
        marks.written(text) if len(text) == len(signs) else _marked_like(text, signs, marks.marks)
        for text, chance in spelt.chances.items()
        if chance >= _WORTH_NAMING or any(doubts)
    ]
    rival = marks.written(signs, rival=True)
    return reading(marks.written(signs), confidence * DOUBTED ** sum(doubts), [rival, *others])


def _marked_like(text: str, signs: str, marks: list[str]) -> str:
    """`text`, which is longer or shorter than `signs`, with the marks that stand among those."""
    written = [*text, ""]
    for gap, mark in enumerate(marks):
        at = gap if text.startswith(signs[:gap]) else max(0, gap + len(text) - len(signs))
        written[at] = mark + written[at]
    return "".join(written)
