"""Checks of what is said to be more or less: between stocks, copies, faces and games."""

from fractions import Fraction
from itertools import combinations, pairwise

from bassette.claims.checks import check
from bassette.claims.record import Outcome, Record, over_cases
from bassette.claims.shapes import Keys, list_of, one_of, share, whole
from bassette.errors import InputError
from bassette.games.banking import BankingGame
from bassette.games.bassette import D_ALEMBERT, DE_MOIVRE
from bassette.games.catalogue import GAMES, game_named
from bassette.games.pharaon import PHARAON


@check(Keys({"face": share}))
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


def _contrast(record: Record, ours: BankingGame) -> str:
    """Say which pairs change places between two faces at most stocks, and at what face they do."""
    other = ours.with_face(record.number("contrast_face"))
    if other == DE_MOIVRE:
        opening = f"The ranking differs from De Moivre's because his face is {other.face}"
    else:
        opening = f"The ranking differs from that at a face of {other.face}"
    sentences = []
    for j, k in combinations(sorted(record.wholes("rising")), 2):
        crossings, more_often_faced = [], []
        shared = [n for n in ours.stocks() if {j, k} <= set(ours.copies_possible(n))]
        for n in shared:
            here, there = (rules.loss(n, j) - rules.loss(n, k) for rules in (ours, other))
            if here * there < 0:
                crossings.append(ours.face + (other.face - ours.face) * here / (here - there))
                more_often_faced.append((here - there) / (ours.face - other.face) < 0)
        if 2 * len(crossings) > len(shared):
            cause = ", since more copies are more often faced" if all(more_often_faced) else ""
            sentences.append(
                f"{opening}: at {len(crossings)} of {len(shared)} stocks, k = {j} and k = {k} "
                f"change places at a face between {float(min(crossings)):.3f} and "
                f"{float(max(crossings)):.3f}{cause}."
            )
    return " ".join(sentences)


def _each_number_once(record: Record) -> None:
    rising = record.wholes("rising")
    if len(set(rising)) < len(rising):
        raise InputError("rising has a number of copies twice.")


@check(
    Keys(
        {"face": share, "rising": list_of(whole(1, DE_MOIVRE.copies), least=2)},
        {"game": one_of(GAMES), "contrast_face": share},
        together=_each_number_once,
    )
)
def ranking(record: Record) -> Outcome:
    rules = game_named(record.text("game", "bassette"), record.number("face"))
    rising = record.wholes("rising")
    cases = []
    for n in rules.stocks():
        losses = {k: rules.loss(n, k) for k in rising if k in rules.copies_possible(n)}
        if len(losses) > 1:
            listed = ", ".join(f"{loss} for k = {k}" for k, loss in losses.items())
            holds = all(low < high for low, high in pairwise(losses.values()))
            cases.append((holds, f"N = {n}, where the losses are {listed}"))
    domain = f"each N that offers a choice, at y = {rules.face}; a tie counts as an exception"
    remark = _contrast(record, rules) if "contrast_face" in record else ""
    return over_cases("loss rises with k = " + ", ".join(map(str, rising)), domain, cases, remark)


@check(Keys({"face": share}))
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


@check(Keys({"face": share, "at_most": share}))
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


@check(Keys({"face": share}))
def banker_loses(record: Record) -> Outcome:
    rules = D_ALEMBERT.with_face(record.number("face"))
    loses = {state: rules.loss(*state) < 0 for state in rules.states()}
    return _over_states(f"y = {rules.face}", f"every possible state at y = {rules.face}", loses)
