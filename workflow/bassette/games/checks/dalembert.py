"""Checks of the banker's advantage at Bassette, under d'Alembert's rules."""

from collections import Counter
from fractions import Fraction
from itertools import count as counting_from
from itertools import permutations

from bassette.claims.record import Check, Outcome, Part, Record, over_cases
from bassette.games.bassette import D_ALEMBERT
from bassette.games.checks.algebra import A, identical, rational, read, tidy
from bassette.games.checks.ranking import ranking
from bassette.games.pharaon import PHARAON
from bassette.simulate.dealer import play
from bassette.support.exact import check_whole, to_fraction

_PUNTERS = 0


def _deal_every_order(record: Record) -> tuple[list[tuple[int, ...]], list[tuple[Fraction, int]]]:
    """The orders of distinct cards, and place by place the banker's gain and how often it falls."""
    covered = record.whole("covered")
    check_whole(covered, "covered", 3, 7)
    D_ALEMBERT.check_state(covered, 1)
    orders = list(permutations(range(covered)))
    gains = Counter((order.index(_PUNTERS), play(D_ALEMBERT, order, _PUNTERS)) for order in orders)
    return orders, [(gain, count) for (_, gain), count in sorted(gains.items())]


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


def _compare(outcome: Outcome, name: str, formula: Record, true: Fraction, derived: str) -> None:
    claimed = read(formula.text("reading"))
    holds = identical(claimed, rational(true) * A)
    outcome.parts.append(
        Part(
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
    derived, result = f"({summed})/{len(orders)}", tidy(rational(mean) * A)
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
            outcome.refuted_by, outcome.correction = (
                f"one écu, which yields {sous} sous",
                f"{sous} sous",
            )
    return outcome


def faced_return(record: Record) -> Outcome:
    taken = 1 + play(D_ALEMBERT, [1, _PUNTERS, 2], _PUNTERS)
    derived = tidy(rational(taken) * A)
    outcome = Outcome(record.text("printed"), derived, "by dealing a faced card, for any stake")
    _compare(outcome, "return", record, taken, derived)
    return outcome


def less_than_pharaon(record: Record) -> Outcome:
    rules, cases = D_ALEMBERT.with_face(record.number("face")), []
    for n, k in rules.states():
        stock = n + n % 2
        if k in PHARAON.copies_possible(stock):
            ours, theirs = rules.loss(n, k), PHARAON.loss(stock, k)
            cases.append((ours < theirs, f"N = {n}, k = {k}, with {ours} against {theirs}"))
    domain = (
        f"each state at y = {rules.face} against Pharaon with the same copies and the same stock, "
        "the card in view included, where Pharaon has such a state"
    )
    return over_cases("", domain, cases)


def _over_states(
    printed: str, domain: str, holds: dict[tuple[int, int], bool], remark: str = ""
) -> Outcome:
    """Exceptions run down whole columns here, so they are listed column by column."""
    cases = [(true, f"N = {n}, k = {k}") for (n, k), true in holds.items()]
    outcome = over_cases(printed, domain, cases, remark)
    outcome.exceptions = []
    for copies in sorted({k for (_, k), true in holds.items() if not true}):
        column = {n: true for (n, k), true in holds.items() if k == copies}
        failing = ", ".join(str(n) for n, true in column.items() if not true)
        where = (
            f"N = {failing}"
            if any(column.values())
            else f"every N from {min(column)} to {max(column)}"
        )
        outcome.exceptions.append(f"k = {copies} at {where}")
    return outcome


def much_less(record: Record) -> Outcome:
    rules, limit = D_ALEMBERT.with_face(record.number("face")), record.number("at_most")
    kept = {
        s: rules.loss(*s) / D_ALEMBERT.loss(*s) for s in rules.states() if D_ALEMBERT.loss(*s) > 0
    }
    least, most = min(kept.values()), max(kept.values())
    span = f"to between {float(least):.0%} and {float(most):.0%} of what it was"
    falls = (
        f"The advantage falls in {sum(share < 1 for share in kept.values())} of {len(kept)} states"
    )
    remark = f"{falls}, {span}." if least < 1 and most <= 1 else f"{falls}. It comes {span}."
    domain = f"each state in which the banker has an advantage at y = {D_ALEMBERT.face}"
    return _over_states(
        f"y = {rules.face}", domain, {s: share <= limit for s, share in kept.items()}, remark
    )


def banker_loses(record: Record) -> Outcome:
    rules = D_ALEMBERT.with_face(record.number("face"))
    loses = {state: rules.loss(*state) < 0 for state in rules.states()}
    return _over_states(f"y = {rules.face}", f"every possible state at y = {rules.face}", loses)


CHECKS: dict[str, Check] = {
    check.__name__: check
    for check in (
        arrangements,
        advantage,
        faced_return,
        ranking,
        less_than_pharaon,
        much_less,
        banker_loses,
    )
}
