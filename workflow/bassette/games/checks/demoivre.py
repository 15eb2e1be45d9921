"""Checks of formulas and figures for the punter's loss at Bassette, under De Moivre's rules."""

from collections.abc import Callable, Collection, Mapping
from fractions import Fraction
from itertools import pairwise

from sympy import Expr, nan, zoo

from bassette.claims.figures import read_figure
from bassette.claims.record import Check, Outcome, Part, Record, over_cases
from bassette.errors import InputError
from bassette.games.bassette import DE_MOIVRE
from bassette.games.checks import algebra
from bassette.games.checks.algebra import Scheme, identical, n, p, rational, read, tidy, y
from bassette.games.checks.ranking import ranking
from bassette.games.checks.rules_of_play import rules_of_play

# "About 1/866" allows the true denominator to be rounded either way.
_DENOMINATOR_TOLERANCE = 1


def _sizes(k: int) -> list[int]:
    """Every odd number of covered cards that can hold k copies."""
    if not 1 <= k <= DE_MOIVRE.copies:
        raise InputError(f"copies must be from 1 to {DE_MOIVRE.copies}.")
    return [size for size, copies in DE_MOIVRE.states() if copies == k and size % 2]


def _domain(k: int) -> str:
    sizes = _sizes(k)
    return f"symbolically for any n and y, and at each odd N from {sizes[0]} to {sizes[-1]}"


def _mismatches(
    claimed: Expr, true_at: Callable[[int], Expr | None], sizes: list[int]
) -> dict[int, str]:
    found = {}
    for size in sizes:
        says, is_ = claimed.subs(n, size), true_at(size)
        if is_ is not None and not identical(says, is_):
            gives = "has no value" if says.has(nan, zoo) else f"gives {says}"
            found[size] = f"N = {size}, where it {gives} and the rules give {is_}"
    return found


def _add_part(
    outcome: Outcome, part: Part, mismatches: Mapping[int, str], escaping: Collection[int] = ()
) -> None:
    """A failed identity makes the statement wrong. Small stocks that escape one are exceptions.

    `mismatches` describes each stock at which the part fails. At those in `escaping` its
    correction fails too, so they are no evidence for the correction.
    """
    outcome.parts.append(part)
    if part.holds:
        outcome.exceptions += [f"{part.name} at {case}" for case in mismatches.values()]
        return
    if escaping:
        stocks = ", ".join(map(str, escaping))
        part.caveat = (
            f"At N = {stocks} the stock is too short for the corrected {part.name} to apply."
        )
    if not outcome.refuted_by:
        fair = (case for size, case in mismatches.items() if size not in escaping)
        outcome.refuted_by = next(fair, "the general form, at a stock larger than one pack")
        outcome.correction = f"{part.name} = {part.derived}{part.derived_words}"


def _summarised(outcome: Outcome) -> Outcome:
    outcome.printed = "; ".join(part.printed + part.printed_words for part in outcome.parts)
    outcome.computed = "; ".join(
        f"{part.name} = {part.derived}{part.derived_words}" for part in outcome.parts
    )
    return outcome


def _check_formula(outcome: Outcome, formula: Record, k: int) -> None:
    quantity, nth = formula.text("quantity"), formula.whole("nth") if "nth" in formula else 1
    face = rational(formula.number("face")) if "face" in formula else y
    name = quantity
    if "nth" in formula:
        name += f" {nth}"
    if "face" in formula:
        name += f" at y = {face}"

    def true_at(size: int | None) -> Expr | None:
        value = Scheme(k, size).quantity(quantity, nth)
        return None if value is None else value.subs(y, face)

    claimed, derived = (
        read(formula.text("reading")).subs({p: Scheme(k).pairs, y: face}),
        true_at(None),
    )
    holds = identical(claimed, derived)
    part = Part(name, formula.text("printed"), formula.text("reading"), tidy(derived), holds)
    part.given = {"p": str(Scheme(k).pairs)} | ({"y": str(face)} if "face" in formula else {})
    escaping = {} if holds else _mismatches(derived, true_at, _sizes(k))
    _add_part(outcome, part, _mismatches(claimed, true_at, _sizes(k)), escaping)


def formulas(record: Record) -> Outcome:
    k = record.whole("copies")
    outcome = Outcome("", "", _domain(k))
    for formula in record.parts("parts"):
        _check_formula(outcome, formula, k)
    return _summarised(outcome)


def _payment(forfeit: Expr) -> str:
    if forfeit == 0:
        return "winning 0"
    return f"winning {-forfeit}" if forfeit.is_negative else f"losing {forfeit}"


def _line_at(scheme: Scheme, label: str) -> tuple[Expr, Expr]:
    place = scheme.last_place if label == "*" else int(label)
    return scheme.chances(place), scheme.forfeit(place)


def scheme(record: Record) -> Outcome:
    """A numbered line is a place before the last one, and the starred line is the last."""
    k = record.whole("copies")
    outcome = Outcome("", "", _domain(k))
    for label, printed, reading, direction, amount in record.items("lines"):
        if label != "*":
            label = str(Fraction(label))
        if direction not in ("winning", "losing"):
            raise InputError(f"line {label} must say winning or losing.")
        chances, forfeit = read(reading), read(amount) * (1 if direction == "losing" else -1)
        count, taken = _line_at(Scheme(k), label)
        failures, escaping = {}, []
        for size in _sizes(k):
            case = Scheme(k, size)
            if label == "*" or int(label) < case.last_place:
                true = _line_at(case, label)
                if not all(map(identical, (chances.subs(n, size), forfeit), true)):
                    failures[size] = (
                        f"N = {size}, where the rules give {true[0]} for {_payment(true[1])}"
                    )
                if not all(map(identical, (count.subs(n, size), taken), true)):
                    escaping.append(size)
        holds = identical(chances, count) and identical(forfeit, taken)
        derived = reading if identical(chances, count) else tidy(count)
        words = f" for {direction} {amount}", f" for {_payment(taken)}"
        name = "last line" if label == "*" else f"line {label}"
        _add_part(outcome, Part(name, printed, reading, derived, holds, *words), failures, escaping)
    return _summarised(outcome)


def _add_rough_loss(outcome: Outcome, about: Fraction, exact: Fraction, cards: int) -> None:
    close = exact != 0 and abs(1 / about - 1 / exact) < _DENOMINATOR_TOLERANCE
    printed = f"about [{about.numerator}]/[{about.denominator}]"
    true = f"1/{float(1 / exact):.2f}" if exact else "0"
    part = Part(f"loss at {cards} cards", printed, str(about), str(exact), close)
    _add_part(outcome, part, {} if close else {cards: f"{cards} cards, where it is {true}"})


def before_turn(record: Record) -> Outcome:
    rules = DE_MOIVRE.with_face(record.number("face"))
    exact = rules.loss(rules.cards, rules.copies)
    claimed, derived = (
        formula.subs(y, rational(rules.face))
        for formula in (read(record.text("reading")), algebra.loss_before_the_turn())
    )
    domain = (
        f"symbolically for any even pack with four copies at y = {rules.face}, "
        f"and at {rules.cards} cards"
    )
    outcome, holds = Outcome("", "", domain), identical(claimed, derived)
    part = Part("loss", record.text("printed"), record.text("reading"), tidy(derived), holds)
    part.given = {"y": str(rules.face)}
    # The formula is for any pack, so one that is right for this pack may fail for another.
    mismatches = _mismatches(claimed, lambda _: rational(exact), [rules.cards])
    if not holds and not mismatches:
        packs = list(range(rules.copies, 2 * rules.cards, 2))
        mismatches = _mismatches(claimed, lambda size: derived.subs(n, size), packs)
    _add_part(outcome, part, mismatches)
    if "about" in record:
        _add_rough_loss(outcome, record.number("about"), exact, rules.cards)
    return _summarised(outcome)


def example(record: Record) -> Outcome:
    size, k = DE_MOIVRE.covered(record.whole("stock")), record.whole("copies")
    outcome = Outcome("", "", f"exactly, at N = {size} and k = {k}")
    for case in record.parts("losses"):
        exact = DE_MOIVRE.with_face(case.number("face")).loss(size, k)
        figure = read_figure(case.text("printed"))
        part = Part(
            f"loss at y = {case.text('face')}",
            case.text("printed"),
            str(figure.value),
            str(exact),
            figure.compare(exact).agrees,
        )
        _add_part(
            outcome, part, {} if part.holds else {size: f"N = {size}, where the loss is {exact}"}
        )
    return _summarised(outcome)


def fewer_cards(record: Record) -> Outcome:
    rules = DE_MOIVRE.with_face(record.number("face"))
    losses: dict[int, list[tuple[int, Fraction]]] = {}
    for size, k in rules.states():
        losses.setdefault(k, []).append((size, rules.loss(size, k)))
    steps = sorted(
        (small, k, large) for k, column in losses.items() for small, large in pairwise(column)
    )
    cases = [
        (fewer > more, f"k = {k}, where N = {small} loses {fewer} and N = {large} loses {more}")
        for (small, fewer), k, (large, more) in steps
    ]
    domain = (
        f"each step from one N to the next, from {rules.stocks()[0]} to {rules.cards}, "
        f"for each k, at y = {rules.face}"
    )
    return over_cases("", domain, cases)


CHECKS: dict[str, Check] = {
    check.__name__: check
    for check in (formulas, scheme, before_turn, example, fewer_cards, ranking, rules_of_play)
}
