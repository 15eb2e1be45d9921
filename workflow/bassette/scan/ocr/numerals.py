"""A page's numbers, read by the recogniser and by the page's own type together.

A point too faint to be seen, or a speck like one, is the same in every rendering. So a number
whose points and spaces are unlike its column's is doubted, though its text is not changed.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from bassette.scan.engine import in_threads
from bassette.scan.ocr.punctuation import Habits, SpeltNumber, examine, habits_of, marked
from bassette.scan.ocr.recognition import (
    MARKS,
    RENDERINGS,
    SIGNS,
    Crop,
    Recognition,
    chance_of,
    merged,
    recognise,
    shares,
    spellings,
    support,
    unmarked,
)
from bassette.scan.ocr.templates import TemplateMatch, Templates, samples_apart
from bassette.scan.reading import CellReading
from bassette.table.sightings import Opinion

SURE = 0.8  # the confidence from which a reading is called printed
DOUBTED = 0.5  # the factor on it for each reason to doubt
_SETTLED = 0.97  # a reading so sure needs no further rendering
_MOST_READ_AGAIN = 160  # cells of a page
_GOOD_SAMPLE = 0.7  # the recogniser's chance, for a cell's figures to go into the templates
_MOST_SAMPLED = 160  # cells of a page, for its templates
_ENOUGH_SAMPLES = 8  # of one figure
_TYPE_WEIGHT = 60  # the logarithm of the odds that one figure's worth of ink is taken to give
_OTHER_TYPE = 0.72  # the likeness below which a cell is in another type, or past comparing
_SAME_TYPE = 0.88  # the likeness at which what was read as a sign or a letter is a figure
_FIGURE_FOR_SIGN = 0.3  # what that is worth, in figures' worth of ink
_ODD_SPREADS = 6  # median deviations below the page's usual likeness, for a figure to be odd
_ODD_FIGURE = 0.04, 0.1  # the least and the most that this may come to
_UNLIKE = 2.0  # the logarithm of the odds against figures that are unlike the page's
_LEAST_MARGIN = 0.025  # in figures' worth of ink
_CERTAIN = 0.995  # against the recogniser's chance, a mere tie among the templates is no doubt
_RECOGNISED = 0.3  # the least mean chance of the recognitions, for a spelling to be beyond doubt
_WORTH_NAMING = 0.002  # the least chance of an alternative
_MOST_ALTERNATIVES = 3

ColumnReadings = dict[int, CellReading]  # by the number of each cell's slot

_FEWEST_FOR_HABIT = 4
_COLUMN_HABIT = 0.75  # the share of its numbers that must agree, for all the others to be doubted
_RARE_IN_COLUMN, _RARE_ON_PAGE = 0.2, 0.05  # where they don't, the shares of a form that is doubted
# The share of numbers as long that must have a point, in the column or else on the page, for one
# without it to have lost it.
_POINTED_IN_COLUMN, _POINTED_ON_PAGE = 0.25, 0.4
_POINTED, _UNPOINTED = re.compile(r"\d*\.\d+"), re.compile(r"\d+(?: \d+)?")
_DITTO, _LIKE_A_DITTO = '"', "11"  # in old-style figures


def reading(text: str, confidence: float, others: Sequence[str] = ()) -> CellReading:
    """`others` are what else it may say, the likeliest first."""
    confidence = round(confidence, 3)
    opinion = Opinion.PRINTED if confidence >= SURE else Opinion.MISREAD
    alternatives = tuple(other for other in dict.fromkeys(others) if other and other != text)
    return CellReading(text, confidence, opinion, alternatives[:_MOST_ALTERNATIVES])


@dataclass
class Numeral:
    """A number to be read."""

    ink: Crop
    first_recognition: Recognition
    units: str = ""  # letters that are not to be taken for figures
    is_sample: bool = True  # of the body's type
    recognitions: list[Recognition] = field(init=False)

    def __post_init__(self) -> None:
        self.recognitions = [merged(self.first_recognition, self.units)]


@dataclass(frozen=True)
class _Spelt:
    number: SpeltNumber
    chances: dict[str, float]  # of each spelling, the likeliest first
    recognised: float  # the recognitions' mean chance for the first
    likeness: float  # 0 if it was not compared with the page's type
    margin: float  # by which the page's type bears out the least certain figure


def read_numbers(entries: Sequence[Numeral]) -> list[tuple[CellReading, bool]]:
    """Each one's reading, and whether all its figures are like the page's others."""
    templates = _templates([entry for entry in entries if entry.is_sample])
    comparisons = in_threads(lambda entry: TemplateMatch(entry.ink, templates), entries)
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
    again = [k for sure, k in ranked[:_MOST_READ_AGAIN] if sure < _SETTLED]
    for rendering in RENDERINGS[1:]:
        for k, recognition in zip(
            again, recognise([entries[k].ink for k in again], rendering), strict=True
        ):
            entries[k].recognitions.append(merged(recognition, entries[k].units))
    for k in again:
        spelt[k] = _spell(entries[k], comparisons[k])
    return [
        (_judged(one, habits, least_likeness), one.likeness >= least_likeness)
        if one
        else (reading(entry.first_recognition.text, 0.0), False)
        for entry, one in zip(entries, spelt, strict=True)
    ]


def _templates(entries: Sequence[Numeral]) -> Templates:
    known = []
    for entry in entries:
        recognition = unmarked(entry.recognitions[0])
        if (
            recognition.text.isdecimal()
            and chance_of(recognition.text, recognition) >= _GOOD_SAMPLE
        ):
            known.append((entry, recognition.text))
    if len(known) > _MOST_SAMPLED:
        known = [known[k * len(known) // _MOST_SAMPLED] for k in range(_MOST_SAMPLED)]
    rough = _templates_of([(entry, samples_apart(entry.ink, text)) for entry, text in known])
    # The rough figures find the places of the rest, which touch or are broken, and align them all.
    cut = []
    comparisons = in_threads(lambda pair: TemplateMatch(pair[0].ink, rough), known)
    for (entry, text), comparison in zip(known, comparisons, strict=True):
        overlay = comparison.set(text)
        if overlay and comparison.likeness(overlay) >= _OTHER_TYPE:
            cut.append((entry, comparison.samples(overlay)))
        else:
            cut.append((entry, samples_apart(entry.ink, text)))
    return _templates_of(cut)


def _templates_of(cut: Sequence[tuple[Numeral, list[tuple[str, Crop]]]]) -> Templates:
    """A print beside a point may have run into it, and is used only for want of others."""
    clear: list[tuple[str, Crop]] = []
    beside: list[tuple[str, Crop]] = []
    for entry, samples in cut:
        text = entry.recognitions[0].text.replace(" ", "")
        places = [at for at, sign in enumerate(text) if sign not in MARKS]
        for at, sample in zip(places, samples, strict=False):
            (clear if text[max(0, at - 1) : at + 2].isdecimal() else beside).append(sample)
    counts = Counter(figure for figure, _ in clear)
    return Templates(clear + [one for one in beside if counts[one[0]] < _ENOUGH_SAMPLES])


def _spell(entry: Numeral, comparison: TemplateMatch) -> _Spelt | None:
    recognitions = [unmarked(recognition) for recognition in entry.recognitions]
    by_type = comparison.reading()
    texts = dict.fromkeys(text for recognition in recognitions for text in spellings(recognition))
    fit = [text for text in texts if set(text) <= set(SIGNS)] or [*texts] or [by_type]
    scores = {text: support(text, recognitions) for text in fit if text}
    if not scores:
        return None
    compared = _weigh_by_type(scores, by_type, comparison, recognitions)
    chances = shares(scores)
    signs = next(iter(chances))
    overlay = comparison.set(signs) if compared else None
    left_over = comparison.left_over(overlay) if overlay else entry.ink
    return _Spelt(
        examine(signs, entry.ink, entry.recognitions, overlay, left_over),
        chances,
        float(np.mean([chance_of(signs, recognition) for recognition in recognitions])),
        comparison.likeness(overlay) if overlay else 0.0,
        comparison.margin(overlay) if overlay else 0.0,
    )


def _weigh_by_type(
    scores: dict[str, float],
    by_type: str,
    comparison: TemplateMatch,
    recognitions: Sequence[Recognition],
) -> bool:
    """Adds the templates' evidence to `scores`. False if they have no say."""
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
        scores.setdefault(by_type, support(by_type, recognitions))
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


def doubted(one: CellReading, *likelier: str) -> CellReading:
    return reading(one.text, one.confidence * DOUBTED, [*likelier, *one.alternatives])


def _figures(text: str) -> str:
    return re.sub(r"\D", "", text)


def _forms(column: ColumnReadings) -> dict[int, str]:
    """Each number's marks, without its figures."""
    return {
        k: re.sub(r"^[-+]|\d(?!\W$)|,(?=\d{3}\b.*\d|\d{3}\.)", "", one.text)
        for k, one in column.items()
        if re.search(r"\w", one.text) and "/" not in one.text
    }


def _odd_forms(column: ColumnReadings, on_page: Counter[str]) -> list[int]:
    forms = _forms(column)
    if len(forms) < _FEWEST_FOR_HABIT:
        return []
    counts = Counter(forms.values())
    usual, count = counts.most_common(1)[0]
    if count >= _COLUMN_HABIT * len(forms):
        return [k for k, form in forms.items() if form != usual]
    return [
        k
        for k, form in forms.items()
        if counts[form] < _RARE_IN_COLUMN * len(forms)
        and on_page[form] < _RARE_ON_PAGE * on_page.total()
    ]


def _points(texts: Iterable[str], length: int) -> tuple[list[int], float]:
    """Where the numbers of this many figures have their point, and the share that have one."""
    as_long = [text for text in texts if len(_figures(text)) == length]
    places = [text.index(".") for text in as_long if _POINTED.fullmatch(text)]
    return places, len(places) / len(as_long)


def _lost_points(column: ColumnReadings, page: Sequence[str]) -> dict[int, str]:
    """Each with the text that it would have with its point."""
    lost, texts = {}, [one.text for one in column.values()]
    for k, one in column.items():
        if not _UNPOINTED.fullmatch(one.text):
            continue
        figures = _figures(one.text)
        places, share = _points(texts, len(figures))
        if places and (
            share >= _POINTED_IN_COLUMN or _points(page, len(figures))[1] >= _POINTED_ON_PAGE
        ):
            at = one.text.index(" ") if " " in one.text else Counter(places).most_common(1)[0][0]
            lost[k] = f"{figures[:at]}.{figures[at:]}"
    return lost


def doubt_the_odd(columns: Sequence[ColumnReadings]) -> ColumnReadings:
    """The readings of the table's body that are less sure for this."""
    page = [one.text for column in columns for one in column.values()]
    on_page = Counter(form for column in columns for form in _forms(column).values())
    found: ColumnReadings = {}
    for column in columns:
        found |= {k: doubted(column[k]) for k in _odd_forms(column, on_page)}
        found |= {k: doubted(column[k], text) for k, text in _lost_points(column, page).items()}
        dittos = [k for k, one in column.items() if one.text == _DITTO]
        if len(dittos) == 1 and page.count(_DITTO) < _RARE_ON_PAGE * len(page):
            found[dittos[0]] = doubted(column[dittos[0]], _LIKE_A_DITTO)
    return found
