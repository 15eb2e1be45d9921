"""A decision that the page saves stays on its own cell, whatever becomes of the labels."""

import pytest

from bassette.review.session import ReviewSession
from interest_tables import amounts, folder_of

PARISHES = "Parish,Men,Women\nAshby,1204,1317\nOakley,877,902\nOakley,2391,2488\nUpton,310,333\n"


def decide(session, row, column, read, witness=None):
    action = "retranscribe" if witness else "emend"
    keys = {"row_index": row, "column_index": column, "action": action, "witness": witness}
    entry = session.table.edition.apparatus.get((row, column))
    seen = [one.id for one in entry.decisions] if entry else []
    session.decide(keys | {"audit": session.stamp, "read": read, "seen": seen, "confirmed": True})


def place(session, witness, own):
    sites = session.table.edition.editing.sites
    places = ((i, own[1]) for i in range(len(sites.grid.rows)))
    return next(at for at in places if sites.own_places(at).get(witness) == own)


@pytest.mark.parametrize("wrong", ["4", "71"])
def test_a_retranscribed_label_moves_no_decision_before_or_after_it(tmp_path, wrong):
    sound = "n,2,3\n" + "".join(f"{n},{2 * n % 7},{3 * n % 7}\n" for n in range(1, 16))
    texts = sound.replace("\n11,", f"\n{wrong},"), sound
    session = ReviewSession(folder_of(tmp_path, *texts, formula=None))
    steps = {(3, 0): "90", (10, 0): "91", (10, -1): "11", (10, 1): "92", (3, 1): "93"}
    for own, read in steps.items():
        decide(session, *place(session, "A", own), read, "A")
    for edition in (session.table.edition, ReviewSession(tmp_path).table.edition):
        table = edition.grid.audits["A"].transcription
        assert {own: table.text_at(*own) for own in steps} == steps
        assert (edition.stale, edition.counts()["retranscribed"]) == ([], len(steps))


@pytest.mark.parametrize(
    ("text", "emendations", "corrected"),
    [
        (PARISHES, {(-1, 0): "Women", (-1, 1): "Men"}, PARISHES.replace("Men,Women", "Women,Men")),
        (PARISHES, {(1, -1): "Elmham"}, PARISHES.replace("Oakley", "Elmham", 1)),
        (
            amounts(lambda n, r: (n - (n > 9), r), years=[*range(1, 10), *range(11, 15)]),
            {(i, -1): str(i + 1) for i in range(9, 13)},
            amounts(years=range(1, 14)),
        ),
    ],
    ids=["exchanged", "repeated", "renumbered"],
)
def test_with_no_formula_an_emendation_holds_until_the_file_has_it(
    tmp_path, text, emendations, corrected
):
    session = ReviewSession(folder_of(tmp_path, text, formula=None))
    for position, read in emendations.items():
        decide(session, *position, read)
    emended = session.table.edition
    after = ReviewSession(folder_of(tmp_path, corrected, formula=None)).table.edition
    assert (emended.rows, emended.columns) == (after.grid.rows, after.grid.columns)
    assert (after.rows, after.columns) == (after.grid.rows, after.grid.columns)
    assert (len(emended.stale), len(after.stale)) == (0, len(emendations))
