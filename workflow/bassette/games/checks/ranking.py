"""The punter's choices at a banking game, ranked by the copies left."""

from itertools import combinations, pairwise

from bassette.claims.record import Outcome, Record, over_cases
from bassette.games.banking import BankingGame
from bassette.games.bassette import DE_MOIVRE
from bassette.games.catalogue import game_named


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
