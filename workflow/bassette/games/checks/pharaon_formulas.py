"""Check formulas for the banker's gain at Pharaon, in each reading of the page."""

from fractions import Fraction
from functools import cache
from math import comb, factorial, prod

import sympy
from sympy import Expr

from bassette.claims.record import Outcome, Part, Record
from bassette.games.checks.algebra import identical, n, rational, read, tidy, y
from bassette.games.checks.readings import weighed, witnesses
from bassette.games.pharaon import PHARAON, Pharaon


def _choose(cards: Expr, k: int) -> Expr:
    if k < 0:
        return sympy.S.Zero
    return prod((cards - i for i in range(k)), start=sympy.S.One) / factorial(k)


def _forfeit(k: int, place: int, followed: bool) -> Expr:
    low, high = (
        rational(Pharaon(Fraction(face)).forfeit(PHARAON.cards, k, place, followed))
        for face in (0, 1)
    )
    return low + (high - low) * y


@cache
def general_gain(k: int) -> Expr:
    """For any even stock n and face y: a sum over the couples, of which the last has its own rules."""
    couple, couples = sympy.symbols("couple couples", integer=True)
    in_a_couple = at_the_end = sympy.S.Zero
    for place in (1, 2):
        later = n - 2 * (couple - 1) - place
        in_a_couple += _choose(later - 1, k - 2) * _forfeit(k, place, True)
        in_a_couple += _choose(later - 1, k - 1) * _forfeit(k, place, False)
        # In the last couple a second copy can only be the next card.
        at_the_end += comb(2 - place, k - 1) * _forfeit(k, PHARAON.cards - 2 + place, k > 1)
    earlier = sympy.summation(sympy.expand(in_a_couple), (couple, 1, couples))
    return sympy.cancel((earlier.subs(couples, n / 2 - 1) + at_the_end) / _choose(n, k))


def _counterexample(claimed: Expr, true: Expr, k: int) -> str:
    for size in (size for size, copies in PHARAON.states() if copies == k):
        says, is_ = claimed.subs(n, size), true.subs(n, size)
        if not identical(says, is_):
            return f"N = {size}, where it gives {says} and the rules give {is_}"
    return "the general form, at a stock larger than one pack"


def _weigh(outcome: Outcome, formula: Record, k: int) -> str:
    """Add one formula to the outcome, and return what is to be said of its readings."""
    face = rational(formula.number("face")) if "face" in formula else y
    name = f"gain at y = {face}" if "face" in formula else "gain"
    true, readings = general_gain(k).subs(y, face), formula.parts("readings")
    claimed = [read(one.text("reading")).subs(y, face) for one in readings]
    right = [one for one, says in zip(readings, claimed, strict=True) if identical(says, true)]
    outcome.readings += [weighed(name, one, one in right, derived=tidy(true)) for one in readings]
    if not right and not all(identical(claimed[0], other) for other in claimed[1:]):
        outcome.checkable = False
        return (
            f"For the {name}, {witnesses(readings)} differ and none is right, so what the book "
            f"prints is not known. The rules give {tidy(true)}."
        )
    shown = (right or readings)[0]
    part = Part(name, shown.text("printed"), shown.text("reading"), tidy(true), bool(right))
    part.given = {"y": str(face)} if "face" in formula else {}
    outcome.parts.append(part)
    if not right:
        if not outcome.refuted_by:
            outcome.refuted_by = _counterexample(claimed[0], true, k)
            outcome.correction = f"{name} = {tidy(true)}"
        return f"The fault in the {name} stands in {witnesses(readings)}."
    if others := [one for one in readings if one not in right]:
        return (
            f"For the {name}, the computation supports {witnesses(right)}, not {witnesses(others)}."
        )
    return ""


def pharaon_formulas(record: Record) -> Outcome:
    """A formula holds if any reading has it right, and is wrong only if all agree in the fault."""
    k = record.whole("copies")
    outcome = Outcome("", "", "symbolically, for any even n and any y")
    remarks = [_weigh(outcome, formula, k) for formula in record.parts("parts")]
    outcome.remark = " ".join(filter(None, remarks))
    # One formula that is surely wrong settles it, whatever doubt hangs over another.
    outcome.checkable = outcome.checkable or bool(outcome.refuted_by)
    outcome.printed = "; ".join(part.printed for part in outcome.parts)
    outcome.computed = "; ".join(f"{part.name} = {part.derived}" for part in outcome.parts)
    return outcome
