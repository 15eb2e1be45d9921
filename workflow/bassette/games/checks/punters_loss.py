"""Checks of formulas and figures for the punter's loss at Bassette, under De Moivre's rules."""

from collections.abc import Collection, Mapping
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING

from bassette.claims.checks import check
from bassette.claims.parsing import LOSSES, formula_in
from bassette.claims.printed import read_figure
from bassette.claims.record import CheckedFormula, Outcome, Record
from bassette.claims.shapes import (
    Keys,
    at_key,
    list_of,
    number,
    one_of,
    read_by,
    row_of,
    share,
    tally,
    text,
    whole,
)
from bassette.errors import InputError
from bassette.games.bassette import DE_MOIVRE
from bassette.games.catalogue import GAMES, game_named

if TYPE_CHECKING:
    from sympy import Expr

QUANTITIES = (
    "difference",
    "last difference",
    "number of differences",
    "number of terms",
    "sum of differences",
    "net winning chances",
    "sum of all chances",
    "gain",
    "loss from the face",
    "loss",
)
# A numbered line comes before the last place of the longest turned stock.
_LAST_NUMBERED_LINE = DE_MOIVRE.cards - 1 - DE_MOIVRE.copies
# "About 1/866" allows the true denominator to be rounded either way.
_DENOMINATOR_TOLERANCE = 1
_copies = whole(1, DE_MOIVRE.copies)


def _sizes(k: int) -> list[int]:
    """Every odd number of covered cards that can hold k copies."""
    return [size for size, copies in DE_MOIVRE.states() if copies == k and size % 2]


def _domain(k: int) -> str:
    sizes = _sizes(k)
    return f"symbolically for any n and y, and at each odd N from {sizes[0]} to {sizes[-1]}"


def _add_part(
    outcome: Outcome,
    part: CheckedFormula,
    mismatches: Mapping[int, str],
    escaping: Collection[int] = (),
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


def _nth_is_of_a_difference(formula: Record) -> None:
    if "nth" in formula and formula.text("quantity") != "difference":
        raise InputError("nth goes only with the quantity difference.")


_FORMULA = Keys(
    {"quantity": one_of(QUANTITIES), "printed": text, "reading": formula_in("n", "y", "p")},
    {"nth": whole(1, _LAST_NUMBERED_LINE // 2), "face": share},
    _nth_is_of_a_difference,
)


def _check_formula(outcome: Outcome, formula: Record, k: int) -> None:
    from bassette.games.checks.algebra import (
        Scheme,
        identical,
        mismatches,
        p,
        rational,
        read,
        tidy,
        y,
    )

    quantity, nth = formula.text("quantity"), formula.whole("nth") if "nth" in formula else 1
    face = rational(formula.number("face")) if "face" in formula else y
    name = quantity
    if "nth" in formula:
        name += f" {nth}"
    if "face" in formula:
        name += f" at y = {face}"

    def true_at(size: int | None) -> "Expr | None":
        value = Scheme(k, size).quantity(quantity, nth)
        return None if value is None else value.subs(y, face)

    claimed = read(formula.text("reading")).subs({p: Scheme(k).pairs, y: face})
    derived = true_at(None)
    holds = identical(claimed, derived)
    part = CheckedFormula(
        name, formula.text("printed"), formula.text("reading"), tidy(derived), holds
    )
    part.given = {"p": str(Scheme(k).pairs)} | ({"y": str(face)} if "face" in formula else {})
    escaping = {} if holds else mismatches(derived, true_at, _sizes(k))
    _add_part(outcome, part, mismatches(claimed, true_at, _sizes(k)), escaping)


@check(Keys({"copies": _copies, "parts": list_of(_FORMULA)}))
def formulas(record: Record) -> Outcome:
    k = record.whole("copies")
    outcome = Outcome("", "", _domain(k))
    for formula in record.parts("parts"):
        _check_formula(outcome, formula, k)
    return _summarised(outcome)


def _place(value: object, key: str) -> None:
    if value != "*":
        whole(1, _LAST_NUMBERED_LINE)(value, key)


_LINE = row_of(_place, text, formula_in("n"), one_of(("winning", "losing")), formula_in("y"))


@check(Keys({"copies": _copies, "lines": list_of(_LINE)}))
def scheme(record: Record) -> Outcome:
    """A numbered line is a place before the last one, and the starred line is the last."""
    from bassette.games.checks.algebra import Scheme, identical, n, payment_in_words, read, tidy

    k = record.whole("copies")
    outcome = Outcome("", "", _domain(k))
    for label, printed, reading, direction, amount in record.items("lines"):
        if label != "*":
            label = str(Fraction(label))
        chances, forfeit = read(reading), read(amount) * (1 if direction == "losing" else -1)
        count, taken = Scheme(k).line(label)
        failures, escaping = {}, []
        for size in _sizes(k):
            case = Scheme(k, size)
            if label == "*" or int(label) < case.last_place:
                true = case.line(label)
                if not all(map(identical, (chances.subs(n, size), forfeit), true)):
                    failures[size] = (
                        f"N = {size}, where the rules give {true[0]} for {payment_in_words(true[1])}"
                    )
                if not all(map(identical, (count.subs(n, size), taken), true)):
                    escaping.append(size)
        holds = identical(chances, count) and identical(forfeit, taken)
        derived = reading if identical(chances, count) else tidy(count)
        words = f" for {direction} {amount}", f" for {payment_in_words(taken)}"
        name = "last line" if label == "*" else f"line {label}"
        part = CheckedFormula(name, printed, reading, derived, holds, *words)
        _add_part(outcome, part, failures, escaping)
    return _summarised(outcome)


def _not_zero(value: object, key: str) -> None:
    if not number(value, key):
        raise InputError(f"{key} can't be 0.")


def _add_rough_loss(outcome: Outcome, about: Fraction, exact: Fraction, cards: int) -> None:
    close = exact != 0 and abs(1 / about - 1 / exact) < _DENOMINATOR_TOLERANCE
    printed = f"about [{about.numerator}]/[{about.denominator}]"
    true = f"1/{float(1 / exact):.2f}" if exact else "0"
    part = CheckedFormula(f"loss at {cards} cards", printed, str(about), str(exact), close)
    _add_part(outcome, part, {} if close else {cards: f"{cards} cards, where it is {true}"})


@check(
    Keys({"face": share, "printed": text, "reading": formula_in("n", "y")}, {"about": _not_zero})
)
def before_turn(record: Record) -> Outcome:
    from bassette.games.checks.algebra import (
        identical,
        loss_before_the_turn,
        mismatches,
        n,
        rational,
        read,
        tidy,
        y,
    )

    rules = DE_MOIVRE.with_face(record.number("face"))
    exact = rules.loss(rules.cards, rules.copies)
    claimed, derived = (
        formula.subs(y, rational(rules.face))
        for formula in (read(record.text("reading")), loss_before_the_turn())
    )
    domain = (
        f"symbolically for any even pack with four copies at y = {rules.face}, "
        f"and at {rules.cards} cards"
    )
    outcome, holds = Outcome("", "", domain), identical(claimed, derived)
    part = CheckedFormula(
        "loss", record.text("printed"), record.text("reading"), tidy(derived), holds
    )
    part.given = {"y": str(rules.face)}
    # The formula is for any pack, so one that is right for this pack may fail for another.
    failures = mismatches(claimed, lambda _: rational(exact), [rules.cards])
    if not holds and not failures:
        packs = list(range(rules.copies, 2 * rules.cards, 2))
        failures = mismatches(claimed, lambda size: derived.subs(n, size), packs)
    _add_part(outcome, part, failures)
    if "about" in record:
        _add_rough_loss(outcome, record.number("about"), exact, rules.cards)
    return _summarised(outcome)


def _state_is_possible(record: Record) -> None:
    with at_key("stock"):
        covered = DE_MOIVRE.covered(record.whole("stock"))
    with at_key("copies"):
        DE_MOIVRE.check_state(covered, record.whole("copies"))


_LOSS = Keys({"face": share, "printed": read_by(read_figure)})


@check(
    Keys({"stock": tally, "copies": _copies, "losses": list_of(_LOSS)}, together=_state_is_possible)
)
def example(record: Record) -> Outcome:
    size, k = DE_MOIVRE.covered(record.whole("stock")), record.whole("copies")
    outcome = Outcome("", "", f"exactly, at N = {size} and k = {k}")
    for case in record.parts("losses"):
        exact = DE_MOIVRE.with_face(case.number("face")).loss(size, k)
        figure = read_figure(case.text("printed"))
        part = CheckedFormula(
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


def _loss(game: str, stock: int, copies: int, face: Fraction | None) -> Fraction:
    return game_named(game, face).loss(stock, copies)


# So that the expressions of the general checks may use bassette_loss(n, k) and the like.
LOSSES.update({f"{game}_loss": partial(_loss, game) for game in GAMES})
