"""Rounding rules, and the inference of the one that a table follows."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from bassette.audit.result import RuleScore
from bassette.table.cells import Cell
from bassette.table.terms import Rounding

RULES: tuple[Rounding, ...] = tuple(rule for rule in Rounding if rule != Rounding.UNDETERMINED)
# One rule beats another by so many wins to a loss and a lead, or by so many standard deviations.
_WINS_TO_A_LOSS, _LEAD, _DEVIATIONS = 3, 2, 3
_LEAD_OF_ONE_COLUMN = 3  # for a step or a rule of its own
_KEEPING_SHARE = Fraction(4, 5)  # of a column's values, that make a coarse step worth trying
_LEAST_DIFFERENT = 3  # numbers: totals that all read 100 show no step, and no method
# Significant figures show when so many numbers are longer, and this share of those end in zero.
_LEAST_PADDED, _PADDED_SHARE = 3, Fraction(9, 10)

# A rule that explains less of the cells near their values is no rule, but a sign of bias.
_RULE_SHARE, _NEAR_STEPS, _LEAST_TO_DOUBT_A_RULE = Fraction(4, 5), 2, 10
_GOLDEN = (5**0.5 - 1) / 2
_CELLS_SCOUTED = 200  # for a coarse step
_FAR = 1e150  # steps, which floating point can still hold

# A set of RULES, as bits. One more says that the cell is near its value, whatever the rule.
Mask = int
BIT = {rule: 1 << position for position, rule in enumerate(RULES)}
_ANY_NEAREST = sum(bit for rule, bit in BIT.items() if rule.family == Rounding.NEAREST)
_TRUNCATE, _CEILING = BIT[Rounding.TRUNCATE], BIT[Rounding.CEILING]
_EVERY_RULE = sum(BIT.values())
_NEAR = 1 << len(RULES)


def _steps_by_rule(value: Fraction, step: Fraction) -> tuple[int, ...]:
    """The value as a whole number of steps, under each of RULES."""
    divisor = value.denominator * step.numerator
    low, rest = divmod(abs(value.numerator) * step.denominator, divisor)
    past_half, half = 2 * rest > divisor, 2 * rest == divisor
    sign = -1 if value.numerator < 0 else 1
    ups = (
        past_half or half,
        False,
        rest > 0 and sign > 0,
        past_half or (half and low % 2),
        past_half,
    )
    return tuple(sign * (low + up) for up in ups)


def round_to(value: Fraction, step: Fraction, rule: Rounding) -> Fraction:
    """Round to a multiple of `step`.

    >>> [round_to(Fraction(7, 2), Fraction(1), rule).numerator for rule in RULES]
    [4, 3, 4, 4, 3]
    """
    (a, b), (c, d) = value.as_integer_ratio(), step.as_integer_ratio()
    if rule == Rounding.NEAREST:
        size = (2 * abs(a) * d + b * c) // (2 * b * c)
    elif rule == Rounding.TRUNCATE:
        size = abs(a) * d // (b * c)
    else:
        return _steps_by_rule(value, step)[RULES.index(rule)] * step
    return Fraction(size * c if a >= 0 else -size * c, d)


def steps_above(printed: Fraction, value: Fraction, step: Fraction) -> float:
    """Cross-multiplied, because subtracting long fractions spends its time reducing them."""
    (a, b), (c, d), (e, f) = (
        printed.as_integer_ratio(),
        value.as_integer_ratio(),
        step.as_integer_ratio(),
    )
    above, below = (a * d - c * b) * f, b * d * e
    try:
        steps = above / below
    except OverflowError:
        return _FAR if above > 0 else -_FAR
    return steps if -_FAR < steps < _FAR else math.copysign(_FAR, steps)


def rules_giving(printed: Fraction, value: Fraction, step: Fraction) -> Mask:
    """Those of RULES that round `value` to `printed`."""
    (a, b), (c, d), (e, f) = (
        printed.as_integer_ratio(),
        value.as_integer_ratio(),
        step.as_integer_ratio(),
    )
    # The printed number lies `above / one_step` steps above the value.
    above, one_step = (a * d - c * b) * f, b * d * e
    size = abs(above)
    if size >= one_step or a * f % (b * e):
        return _NEAR if size < _NEAR_STEPS * one_step else 0
    if not above:
        return _NEAR | _EVERY_RULE
    if c > 0 and 2 * size != one_step:
        directed = _CEILING if above > 0 else _TRUNCATE
        return _NEAR | directed | (_ANY_NEAREST if 2 * size < one_step else 0)
    steps = a * f // (b * e)
    rounded = zip(RULES, _steps_by_rule(value, step), strict=True)
    return _NEAR | sum(BIT[rule] for rule, result in rounded if result == steps)


def explained(masks: Counter[Mask], rule: Rounding) -> int:
    return sum(count for mask, count in masks.items() if mask & BIT[rule])


def outweighs(wins: int, losses: int, lead: int = _LEAD) -> bool:
    """Only the cells on which two accounts differ are evidence. A lopsided or a long lead decides."""
    lopsided = wins >= _WINS_TO_A_LOSS * losses + lead
    return lopsided or wins - losses > _DEVIATIONS * (wins + losses) ** 0.5


def _beats(masks: Counter[Mask], ours: Rounding, theirs: Rounding, lead: int = _LEAD) -> bool:
    def only(rule: Rounding, other: Rounding) -> int:
        return sum(n for mask, n in masks.items() if mask & BIT[rule] and not mask & BIT[other])

    return outweighs(only(ours, theirs), only(theirs, ours), lead)


def ranked_rules(masks: Counter[Mask]) -> list[Rounding]:
    return sorted(RULES, key=lambda rule: -explained(masks, rule))


def surviving_rules(masks: Counter[Mask]) -> list[Rounding]:
    """The rules that no other rule beats, best first."""
    ranked = ranked_rules(masks)
    near = sum(count for mask, count in masks.items() if mask)
    if near >= _LEAST_TO_DOUBT_A_RULE and explained(masks, ranked[0]) < _RULE_SHARE * near:
        return [Rounding.NEAREST]
    # Only a rule that explains more can beat another.
    return [
        rule
        for place, rule in enumerate(ranked)
        if not any(_beats(masks, better, rule) for better in ranked[:place])
    ]


@dataclass(frozen=True)
class Step:
    """A multiple of the last place, or a number of significant figures in whole numbers."""

    multiple: int = 1
    figures: int | None = None

    def of(self, cell: Cell) -> Fraction:
        assert cell.precision
        unit = cell.precision.unit
        if self.figures:
            size = cell.value.number if cell.value else cell.number.value if cell.number else unit
            return unit * 10 ** max(0, len(str(int(abs(size)))) - self.figures)
        return unit if self.multiple == 1 else unit * self.multiple


def mostly(flags: list[bool]) -> bool:
    return 2 * sum(flags) > len(flags)


def vary(cells: Iterable[Cell]) -> bool:
    """Whether they have enough different numbers to show how they were computed."""
    return len({cell.number.value for cell in cells if cell.number}) >= _LEAST_DIFFERENT


def spread(cells: list[Cell], most: int) -> list[Cell]:
    """A sample from end to end. Its stride is irrational, so as not to fall in with the table's own."""
    if len(cells) <= most:
        return cells
    return [cells[int((i + i * _GOLDEN % 1) * len(cells) / most)] for i in range(most)]


def _coarse_steps(cells: list[Cell]) -> list[Step]:
    """Steps that nearly all the printed values keep to."""
    printed = [
        (cell.number.value, cell.precision)
        for cell in spread(cells, _CELLS_SCOUTED)
        if cell.number and cell.precision
    ]
    if not printed:
        return []
    counted, precision = [value // last.unit for value, last in printed], printed[0][1]
    steps = [
        Step(multiple)
        for multiple in precision.steps
        if len(keeping := [units for units in counted if units % multiple == 0])
        >= _KEEPING_SHARE * len(counted)
        and len(set(keeping)) >= _LEAST_DIFFERENT
    ]
    padded = {units for units in counted if units % 10 == 0}
    if precision.unit == 1 and precision.spelling is None and len(padded) >= _LEAST_DIFFERENT:
        figures = sorted(len(str(abs(units)).rstrip("0")) for units in counted)
        steps.append(Step(figures=figures[int(_KEEPING_SHARE * len(figures))] or 1))
    return steps


def apparent_step(column: list[Cell]) -> Step:
    """The step that a column seems to keep to, before anything is recomputed."""
    steps = _coarse_steps(column)
    if steps and steps[-1].figures:
        # Whole numbers are rounded to so many figures only if the longer ones all end in zeros.
        longer = [c for c in column if c.number and c.number.figures > steps[-1].figures]
        padded = sum(c.printed.endswith("0") for c in longer)
        if len(longer) >= _LEAST_PADDED and padded >= _PADDED_SHARE * len(longer):
            return steps[-1]
    # Twos are left out: too many exact tables are all even.
    return Step(max((step.multiple for step in steps if step.multiple > 2), default=1))


def _masks(cells: Iterable[Cell], step: Step) -> list[Mask]:
    masks = []
    for cell in cells:
        basis = cell.basis
        assert cell.number and basis is not None
        masks.append(rules_giving(cell.number.value, basis, step.of(cell)))
    return masks


def _is_better(ours: list[Mask], theirs: list[Mask]) -> bool:
    """Each under its best rule."""
    our_bit, their_bit = (BIT[ranked_rules(Counter(masks))[0]] for masks in (ours, theirs))
    outcomes = Counter(
        (bool(a & our_bit), bool(b & their_bit)) for a, b in zip(ours, theirs, strict=True)
    )
    return outweighs(outcomes[True, False], outcomes[False, True], _LEAD_OF_ONE_COLUMN)


def best_step(cells: list[Cell]) -> tuple[Step, list[Mask]]:
    """The step of one column's comparable cells, and the rules that explain each at that step."""
    step, masks = Step(), _masks(cells, Step())
    tally = Counter(masks)
    # A coarser step can win only by the cells that the last place leaves unexplained.
    unexplained = len(masks) - explained(tally, ranked_rules(tally)[0])
    for coarse in _coarse_steps(cells) if unexplained >= _LEAD_OF_ONE_COLUMN else ():
        rival = _masks(cells, coarse)
        if _is_better(rival, masks):
            step, masks = coarse, rival
    return step, masks


def settle_step(column: list[Cell]) -> dict[Cell, Mask]:
    """Give a column its step, and say which rules explain each of its cells at that step."""
    cells = [cell for cell in column if cell.comparable]
    step, masks = best_step(cells)
    for cell in column:
        cell.step = step.of(cell) if cell.value and cell.precision else None
    return dict(zip(cells, masks, strict=True))


def score_rules(by_column: list[Counter[Mask]]) -> list[RuleScore]:
    """Score the rules over the table, and apart for columns that plainly go their own way."""
    common = ranked_rules(sum(by_column, Counter()))[0]
    groups: dict[Rounding, list[int]] = {}
    for j, masks in enumerate(by_column):
        own = ranked_rules(masks)[0]
        if not _beats(masks, own, common, lead=_LEAD_OF_ONE_COLUMN):
            own = common
        if surviving_rules(masks) == [Rounding.NEAREST]:
            own = Rounding.NEAREST
        groups.setdefault(own, []).append(j)
    scores = []
    for indices in groups.values():
        masks = sum((by_column[j] for j in indices), Counter[Mask]())
        survivors = surviving_rules(masks)
        scores += [
            RuleScore(
                tuple(indices), rule, explained(masks, rule), masks.total(), rule in survivors
            )
            for rule in ranked_rules(masks)
        ]
    return scores


def rules_by_column(scores: list[RuleScore]) -> dict[int, list[Rounding]]:
    """The rules that survive in each column. The first is the one that all its cells are held to."""
    rules: dict[int, list[Rounding]] = {}
    for score in scores:
        for j in score.columns if score.survives else ():
            rules.setdefault(j, []).append(score.rule)
    return rules
