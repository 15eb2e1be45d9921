"""However an editor comes by some retranscriptions, they give one result."""

import random

import pytest

from bassette.audit import again, compare
from bassette.review.session import ReviewSession
from bassette.sources.folder import open_folder
from bassette.sources.tables import audit_table
from bassette.table.transcription import MARGIN
from retranscribing import ROWS, clean_cells, some_text, with_slips, write_folder

STEPS = 14


def retranscribe(session, witness, position, text):
    entry = session.table.edition.apparatus.get(position)
    request = {"audit": session.stamp, "row_index": position[0], "column_index": position[1]}
    request |= {"action": "retranscribe", "witness": witness, "read": text, "confirmed": True}
    return session.decide(request | {"seen": [one.id for one in entry.decisions] if entry else []})


def results(table):
    return table.about(), list(table.records())


def witnesses_for(count, chance):
    """The second has the slips of the first, and more. The third lacks the last rows."""
    first = with_slips(clean_cells(), chance)
    third = with_slips(clean_cells(rows=ROWS - 5), chance)
    return dict(zip("abc", [first, with_slips(first, chance), third][:count], strict=False))


@pytest.mark.parametrize(("count", "seed"), [(1, 0), (2, 2), (2, 3), (3, 4)])
def test_a_session_ends_where_a_fresh_run_and_a_whole_audit_do(tmp_path, monkeypatch, count, seed):
    chance, clean = random.Random(seed), clean_cells()
    witnesses = witnesses_for(count, chance)
    session, made = ReviewSession(write_folder(tmp_path, witnesses)), {}
    for step in range(STEPS):
        name = chance.choice([*witnesses])
        position, text = some_text(witnesses[name], clean, chance)
        if step == STEPS // 2:
            position, text = (chance.randrange(20, 90), MARGIN), "777"
        if made and chance.random() < 0.25:
            session.undo(made.pop(chance.choice([*made])))
        elif text != session.table.edition.grid.audits[name].transcription.text_at(*position):
            made[step] = retranscribe(session, name, position, text)
        if step % 5 == 3:
            assert results(session.table) == results(audit_table(open_folder(tmp_path)))
    assert session.table.edition.counts()["retranscribed"] > 3
    monkeypatch.setattr(again, "FEWEST_CELLS", 10**9)
    assert results(session.table) == results(audit_table(open_folder(tmp_path)))
    for decision_id in made.values():
        session.undo(decision_id)
    assert results(session.table) == results(audit_table(open_folder(tmp_path)))


def test_an_entry_is_retranscribed_without_an_audit_of_its_witness(tmp_path, monkeypatch):
    clean, faulty = clean_cells(), clean_cells()
    faulty[99][0] = "10.02947"
    session = ReviewSession(write_folder(tmp_path, {"a": faulty, "b": clean}))
    assert session.table.edition.counts()["to_review"] == 1
    monkeypatch.delattr(compare, "audit")
    retranscribe(session, "a", (99, 0), clean[99][0])
    assert session.table.edition.counts()["to_review"] == 0
    retranscribe(session, "b", (20, 1), "6.91920")
    assert session.table.edition.apparatus[20, 1].text_witnesses == ["a"]


def test_a_cell_where_another_witness_has_shifted_rows(tmp_path, monkeypatch):
    clean, shifted = clean_cells(), clean_cells()
    shifted[120:126] = clean[121:127]
    session = ReviewSession(write_folder(tmp_path, {"a": clean[:-3], "b": shifted}))
    for position in ((123, 1), (20, 1)):
        retranscribe(session, "a", position, clean[position[0]][1].replace(".", ".0")[:-1])
    session.undo(session.table.edition.rulings[0].id)
    retranscribe(session, "a", (120, 3), "22.01236")
    monkeypatch.setattr(again, "FEWEST_CELLS", 10**9)
    assert results(session.table) == results(audit_table(open_folder(tmp_path)))


def test_omitted_rows_outlast_a_retranscription_and_go_with_their_cause(tmp_path):
    write_folder(tmp_path, {"a": clean_cells(), "b": clean_cells()})
    lines = (tmp_path / "b.tsv").read_text().splitlines(keepends=True)
    (tmp_path / "b.tsv").write_text("".join(lines[:50] + lines[52:]))
    session = ReviewSession(tmp_path)
    before = results(session.table)
    first = retranscribe(session, "b", (99, 0), "10.02947")
    assert [one.kind for one in session.table.audits[1].findings] == ["omitted_rows"]
    session.undo(retranscribe(session, "a", (49, MARGIN), "note"))
    session.undo(first)
    assert results(session.table) == before
