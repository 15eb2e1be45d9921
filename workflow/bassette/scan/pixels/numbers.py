"""What a number says, by the spotter and the recogniser together.

Its column may tell which marks to expect where, but never which figures.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from bassette.scan.glyphs import Level
from bassette.scan.layout.words import WIDEST_PITCH
from bassette.scan.pixels.recogniser import Recognition
from bassette.scan.pixels.spotter import Spotted
from bassette.scan.reading import CellReading
from bassette.scan.signs import FIGURES, LETTER, PRIMES, SIGNS, TURNED
from bassette.table.sightings import Opinion

SURE = 0.8  # the confidence from which a reading is called printed
DOUBTED = 0.5  # the factor on it for each reason to doubt
_BEAM = 40
_UNLIKELIEST = 1e-3  # no one reader can rule a spelling out
_SECOND_READER = 0.7  # the weight of the recogniser's evidence, beside the spotter's
_LEAD = 10  # by which the spotter must prefer a number's figures to any others
_RECOGNISED = 0.2  # the least chance that the recogniser must give them
_SPACED = 1.35  # of the cell's usual distance from figure to figure
_FEWEST_FOR_HABIT = 4
_RARE = 0.12  # of a column, at most, for a way of marking its numbers to be odd
_HABIT_WEIGHT = 50  # by which a column's one way of marking is likelier than any other
_MOST_ALTERNATIVES = 3
_RAISED = str.maketrans(FIGURES, "°¹²³⁴⁵⁶⁷⁸⁹")


def reading(text: str, confidence: float, others: Iterable[str] = ()) -> CellReading:
    """`others` are what else it may say, the likeliest first."""
    confidence = round(confidence, 3)
    opinion = Opinion.PRINTED if confidence >= SURE else Opinion.MISREAD
    alternatives = tuple(other for other in dict.fromkeys(others) if other and other != text)
    return CellReading(text, confidence, opinion, alternatives[:_MOST_ALTERNATIVES])


def doubted(one: CellReading, *likelier: str) -> CellReading:
    return reading(one.text, one.confidence * DOUBTED, [*likelier, *one.alternatives])


@dataclass(frozen=True)
class Spelling:
    text: str
    spotted: float  # the spotter's chance for it
    recognised: float  # the recogniser's, for its figures

    @property
    def weight(self) -> float:
        return self.spotted * (self.recognised + _UNLIKELIEST) ** _SECOND_READER


def in_order(glyphs: Iterable[Spotted]) -> list[Spotted]:
    """From the left, but a numerator before its denominator."""
    ordered = sorted(glyphs, key=lambda glyph: glyph.x)
    small = [k for k, glyph in enumerate(ordered) if glyph.level and glyph.is_figure]
    for k, glyph in zip(
        small, sorted((ordered[k] for k in small), key=lambda g: g.level), strict=True
    ):
        ordered[k] = glyph
    return ordered


def _options(glyph: Spotted) -> dict[str, float]:
    """What it may be, in a number. A ring among figures is a nought, whatever letter it is like."""
    chances = dict(zip(SIGNS, glyph.chances.tolist(), strict=True))
    lettered = chances.pop(LETTER) + chances.pop(TURNED)
    figures = sum(chances[figure] for figure in FIGURES)
    for figure in FIGURES:
        chances[figure] += lettered * chances[figure] / figures
    # The recogniser often drops a worn figure, so the spotter counts double on whether one is there.
    presence = glyph.presence**2 / (glyph.presence**2 + (1 - glyph.presence) ** 2)
    options = {sign: presence * chance for sign, chance in chances.items()}
    options[""] = max(_UNLIKELIEST, 1 - sum(options.values()))
    return {sign: chance for sign, chance in options.items() if chance >= _UNLIKELIEST}


def _likeliest(options: Sequence[dict[str, float]]) -> dict[tuple[str, ...], float]:
    beam: dict[tuple[str, ...], float] = {(): 1.0}
    for choice in options:
        grown = {(*so_far, sign): p * q for so_far, p in beam.items() for sign, q in choice.items()}
        beam = dict(sorted(grown.items(), key=lambda path: -path[1])[:_BEAM])
    return beam


def _aligned(options: Sequence[dict[str, float]], figures: str) -> tuple[tuple[str, ...], float]:
    """The likeliest way in which the glyphs spell these `figures`, if need be with one unseen."""
    best: list[tuple[tuple[str, ...], float]] = [
        ((), float(k == 0)) for k in range(len(figures) + 1)
    ]
    for choice in options:
        mark = max((sign for sign in choice if not sign.isdecimal()), key=lambda sign: choice[sign])
        grown = [((*signs, mark), chance * choice[mark]) for signs, chance in best]
        for k, figure in enumerate(figures):
            signs, chance = best[k]
            paths = [grown[k + 1], ((*signs, figure), chance * choice.get(figure, _UNLIKELIEST))]
            if k:
                (signs, chance), pair = best[k - 1], figures[k - 1 : k + 1]
                seen = max(choice.get(one, _UNLIKELIEST) for one in pair)
                paths.append(((*signs, pair), chance * seen * _UNLIKELIEST))
            grown[k + 1] = max(paths, key=lambda path: path[1])
        best = grown
    return best[-1]


def _written(signs: Sequence[str], glyphs: Sequence[Spotted]) -> str:
    """With its spaces, and a fraction on one line."""
    kept = [(sign, glyph) for sign, glyph in zip(signs, glyphs, strict=True) if sign]
    terms = [[(s, g) for s, g in kept if s.isdecimal() and g.level == level] for level in Level]
    whole, above, below = terms
    if above and below:
        start, stop = kept.index(above[0]), kept.index(below[-1]) + 1
        fraction = "/".join("".join(sign for sign, _ in term) for term in (above, below))
        before = _spaced([pair for pair in kept[:start] if pair[0] not in "-." or not whole])
        return f"{before} {fraction}".strip() + _spaced(kept[stop:])
    if whole and len(above) == 1 and above[0][1].x > whole[-1][1].x:  # a degree, or a note's mark
        kept = [(s.translate(_RAISED) if g is above[0][1] else s, g) for s, g in kept]
    return _spaced(kept)


def _spaced(signs: Sequence[tuple[str, Spotted]]) -> str:
    steps = [b.x - a.x for (one, a), (other, b) in pairwise(signs) if (one + other).isdecimal()]
    text = "".join(sign for sign, _ in signs[:1])
    for (before, a), (sign, b) in pairwise(signs):
        usual = min(float(np.median(steps or [0])), WIDEST_PITCH * a.size / _SPACED)
        is_apart = len(before + sign) == 2 and before.isdecimal() and b.x - a.x > _SPACED * usual
        text += " " * (sign.isdecimal() and (is_apart or before in PRIMES)) + sign
    return re.sub("[′″‴]{2,}", lambda run: PRIMES[min(3, sum(map(PRIMES.index, run[0])))], text)


def figures_in(text: str) -> str:
    return re.sub(r"\D", "", text)


def spellings_of(glyphs: Sequence[Spotted], recognition: Recognition) -> list[Spelling]:
    """What either reader proposes, with the chance that each gives it. `glyphs` are `in_order`."""
    options, second = [_options(glyph) for glyph in glyphs], recognition.of_figures()
    paths = _likeliest(options) | dict(_aligned(options, text) for text in second.spellings())
    spotted: dict[str, float] = defaultdict(float)
    for signs, chance in paths.items():
        if chance:
            spotted[_written(signs, glyphs)] += chance
    recognised = {figures: second.chance_of(figures) for figures in map(figures_in, spotted)}
    return [
        Spelling(text, chance, recognised[figures_in(text)])
        for text, chance in spotted.items()
        if figures_in(text)
    ]


def _form(text: str) -> str:
    """Its marks and the groups of figures between them, whatever the length of the first."""
    return re.sub(r"^[-+]?(9+( 9+/9+|/9+)?)?", "", re.sub(r"\d", "9", text))


def _marks(text: str) -> str:
    """Without what varies in a well-printed column: the places, and the thousands."""
    return text[0] * (text[0] in "-+") + re.sub(r"^(,999)+(?!9)|9", "", _form(text))


def _figures_of(spellings: Sequence[Spelling]) -> dict[str, float]:
    """The chance of each, however it is marked. The likeliest comes first."""
    weights: dict[str, float] = defaultdict(float)
    for spelling in spellings:
        weights[figures_in(spelling.text)] += spelling.weight
    ranked = sorted(weights, key=lambda figures: -weights[figures])
    return {figures: weights[figures] / sum(weights.values()) for figures in ranked}


def read_column(cells: Sequence[Sequence[Spelling]]) -> list[CellReading]:
    """Each cell is its spellings. A mark is likelier where the column has one, but needs ink."""
    forms = Counter(_form(max(cell, key=lambda one: one.weight).text) for cell in cells)

    def expected(text: str, is_first: bool) -> float:
        # The first entry may show the unit for them all.
        count = max(forms[_form(text)], forms[_form(text.rstrip(PRIMES))] * is_first)
        return 1 + _HABIT_WEIGHT * (count - 1) / len(cells) if count >= _FEWEST_FOR_HABIT else 1

    readings = []
    for number, spellings in enumerate(cells):
        figures, confidence = next(iter(_figures_of(spellings).items()))
        weights = {one: one.weight * expected(one.text, not number) for one in spellings}
        ranked = sorted(spellings, key=lambda one: -weights[one])
        markings = [one for one in ranked if figures_in(one.text) == figures]
        best = markings[0]
        confidence *= weights[best] / sum(weights[one] for one in markings)
        rival = max((one.spotted for one in spellings if one not in markings), default=0)
        lead = max(one.spotted for one in markings) / max(rival, _UNLIKELIEST)
        # The recogniser makes little of a lone ring. That is no doubt, unless it prefers another.
        is_unopposed = lead > _LEAD**2 and best.recognised >= max(s.recognised for s in spellings)
        if lead < _LEAD or (best.recognised < _RECOGNISED and not is_unopposed):
            confidence *= DOUBTED
        # A rule or a loose sort may leave a space where the column has none.
        closed = best.text if "/" in best.text else best.text.replace(" ", "")
        text = max(best.text, closed, key=lambda one: expected(one, not number))
        readings.append(reading(text, confidence, [one.text for one in ranked]))
    return doubt_the_odd(readings)


def doubt_the_odd(column: list[CellReading]) -> list[CellReading]:
    """A point that failed to print, or a speck like one, deceives both readers. No text changes."""
    if len(column) < _FEWEST_FOR_HABIT:
        return column
    texts = [column[0].text.rstrip(PRIMES), *(one.text for one in column[1:])]
    marks = Counter(map(_marks, texts))
    usual = marks.most_common(1)[0][0]
    places = Counter(len(text.partition(".")[2]) for text in texts if _marks(text) == ".")
    after = max(places, key=lambda count: places[count], default=0)
    form, count = Counter(map(_form, texts)).most_common(1)[0]
    is_even = 2 * count > len(column)
    found = []
    for one, text in zip(column, texts, strict=True):
        own, figures = _marks(text), figures_in(text)
        may_have_lost_its_point = not own.strip() and "/" not in text and 0 < after <= len(figures)
        if may_have_lost_its_point and places.total() >= _RARE * len(column):
            one = doubted(one, f"{figures[:-after]}.{figures[-after:]}")
        elif text.endswith("1") and _form(text) != form and _form(text[:-1]) == form and is_even:
            one = doubted(one, one.text[:-1])  # it may be a piece of the rule
        elif own != usual and marks[own] <= max(1, _RARE * len(column)):
            one = doubted(one)
        found.append(one)
    return found
