"""Both old authors rank the punter's choices by the copies left."""

from itertools import combinations, pairwise

from bassette.claims.record import Outcome, Record, over_cases
from bassette.games.banking import BankingGame
from bassette.games.catalogue import game_named


def ranking(record: Record) -> Outcome:
    rules = game_named(record.text("game", "bassette"), record.number("face"))
    rising = [int(k) for k in record.items("rising")]
    cases = []
    for n in rules.stocks():
        losses = {k: rules.loss(n, k) for k in rising if k in rules.copies_possible(n)}
        if len(losses) > 1:
            listed = ", ".join(f"{loss} for k = {k}" for k, loss in losses.items())
            holds = all(low < high for low, high in pairwise(losses.values()))
            cases.append((holds, f"N = {n}, where the losses are {listed}"))
    domain = f"each N that offers a choice, at y = {rules.face}; a tie counts as an exception"
    remark = (
        _contrast(rules, rules.with_face(record.number("contrast_face")))
        if "contrast_face" in record
        else ""
    )
    return over_cases("loss rises with k = " + ", ".join(map(str, rising)), domain, cases, remark)


def _contrast(ours: BankingGame, other: BankingGame) -> str:
    """Say which pairs change places between two faces, and at what face they do."""
    sentences = []
    for j, k in combinations(range(1, ours.copies + 1), 2):
        crossings = []
        shared = [n for n in ours.stocks() if {j, k} <= set(ours.copies_possible(n))]
        for n in shared:
            here, there = (rules.loss(n, j) - rules.loss(n, k) for rules in (ours, other))
            if here * there < 0:
                crossings.append(ours.face + (other.face - ours.face) * here / (here - there))
        if 2 * len(crossings) > len(shared):
            sentences.append(
                f"The ranking differs from De Moivre's because his face is {other.face}: at "
                f"{len(crossings)} of {len(shared)} stocks, k = {j} and k = {k} change places at a "
                f"face between {float(min(crossings)):.3f} and {float(max(crossings)):.3f}, since "
                "more copies are more often faced."
            )
    return " ".join(sentences)
