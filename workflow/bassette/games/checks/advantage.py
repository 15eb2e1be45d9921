"""Checks of the banker's advantage at Bassette, by dealing every order of a small stock."""

from collections import Counter
from fractions import Fraction
from itertools import count as counting_from
from itertools import permutations

from bassette.claims.checks import check
from bassette.claims.parsing import formula_in
from bassette.claims.record import CheckedFormula, Outcome, Record
from bassette.claims.shapes import Keys, list_of, number, one_of, positive, row_of, tally, text
from bassette.games.bassette import D_ALEMBERT
from bassette.simulate.dealer import play
from bassette.support.exact import to_fraction

_PUNTERS = 0  # the card that the punter has backed
_covered = one_of(("3", "5", "7"))  # every order of them is dealt
_IN_STAKES = {"printed": text, "reading": formula_in("A")}


def _deal_every_order(record: Record) -> tuple[list[tuple[int, ...]], list[tuple[Fraction, int]]]:
    """The orders of distinct cards, and place by place the banker's gain and how often it falls."""
    covered = record.whole("covered")
    orders = list(permutations(range(covered)))
    gains = Counter((order.index(_PUNTERS), play(D_ALEMBERT, order, _PUNTERS)) for order in orders)
    return orders, [(gain, count) for (_, gain), count in sorted(gains.items())]


@check(
    Keys(
        {
            "covered": _covered,
            "total": tally,
            "outcomes": list_of(row_of(number, tally)),
            "in_each_column": tally,
        }
    )
)
def arrangements(record: Record) -> Outcome:
    orders, outcomes = _deal_every_order(record)
    columns = Counter((order[0], order.index(_PUNTERS)) for order in orders if order[0] != _PUNTERS)

    def written(total: int, gains: list[tuple[Fraction, int]], each: set[int]) -> str:
        listed = ", ".join(f"{count} × {gain}" for gain, count in gains)
        return f"{total} arrangements: {listed}; {' or '.join(map(str, sorted(each)))} to a column and place"

    claimed = [
        (to_fraction(gain, "outcomes"), int(Fraction(count)))
        for gain, count in record.items("outcomes")
    ]
    printed = written(record.whole("total"), claimed, {record.whole("in_each_column")})
    computed = written(len(orders), outcomes, set(columns.values()))
    outcome = Outcome(printed, computed, f"by dealing all {len(orders)} arrangements")
    if printed != computed:
        outcome.refuted_by, outcome.correction = "the enumeration itself", computed
    return outcome


def _times_the_stake(amount: Fraction) -> str:
    from bassette.games.checks.algebra import A, rational, tidy

    return tidy(rational(amount) * A)


def _compare(outcome: Outcome, name: str, formula: Record, true: Fraction, derived: str) -> None:
    from bassette.games.checks.algebra import A, identical, rational, read

    claimed = read(formula.text("reading"))
    holds = identical(claimed, rational(true) * A)
    outcome.parts.append(
        CheckedFormula(
            name,
            formula.text("printed"),
            formula.text("reading"),
            derived,
            holds,
            termwise=name == "sum",
        )
    )
    if not holds and not outcome.refuted_by:
        # A reading that is wrong in general may yet be right for a stake of 1.
        stake = next(a for a in counting_from(1) if claimed.subs(A, a) != rational(true * a))
        outcome.refuted_by = (
            f"A = {stake}, where the {name} comes to {claimed.subs(A, stake)} "
            f"and the rules give {true * stake}"
        )
        outcome.correction = f"{name} = {derived}"


@check(
    Keys(
        {
            "covered": _covered,
            "counting": one_of(("gain", "return")),
            "result": Keys(_IN_STAKES),
            **_IN_STAKES,
        },
        {"coin": Keys({"sous": number, "sous_in_ecu": positive})},
    )
)
def advantage(record: Record) -> Outcome:
    """`counting` says what is summed: the banker's gain, or his return, his own stake included."""
    orders, outcomes = _deal_every_order(record)
    stake = int(record.text("counting") == "return")
    terms = [(gain + stake, count) for gain, count in outcomes]
    mean = sum(amount * count for amount, count in terms) / Fraction(len(orders))
    summed = " + ".join(
        f"{count}*{amount}*A"
        if amount.denominator == 1 and amount >= 0
        else f"{count}*({amount})*A"
        for amount, count in terms
    )
    derived, result = f"({summed})/{len(orders)}", _times_the_stake(mean)
    printed = f"{record.text('printed')} = {record.part('result').text('printed')}"
    outcome = Outcome(
        printed,
        f"{derived} = {result}",
        f"by dealing all {len(orders)} arrangements, for any stake",
    )
    _compare(outcome, "sum", record, mean, derived)
    _compare(outcome, "result", record.part("result"), mean, result)
    if "coin" in record:
        coin = record.part("coin")
        sous = (mean - stake) * coin.number("sous_in_ecu")
        outcome.printed += f", or {coin.text('sous')} sous"
        outcome.computed += f", or {sous} sous"
        if sous != coin.number("sous") and not outcome.refuted_by:
            outcome.refuted_by = f"one écu, which yields {sous} sous"
            outcome.correction = f"{sous} sous"
    return outcome


@check(Keys(_IN_STAKES))
def faced_return(record: Record) -> Outcome:
    taken = 1 + play(D_ALEMBERT, [1, _PUNTERS, 2], _PUNTERS)
    derived = _times_the_stake(taken)
    outcome = Outcome(record.text("printed"), derived, "by dealing a faced card, for any stake")
    _compare(outcome, "return", record, taken, derived)
    return outcome
