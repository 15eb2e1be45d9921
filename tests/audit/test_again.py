"""A cell that is judged alone gets the verdict that a whole audit would give it."""

import random
from dataclasses import fields, replace

import pytest

from bassette.audit.again import Reauditor
from bassette.audit.compare import audit
from bassette.audit.reading.witness import read_table
from bassette.table.cells import Cell
from bassette.table.places import PagePlace
from bassette.table.sightings import Opinion, Scan, Sighting
from bassette.table.transcription import MARGIN
from retranscribing import FORMULA, ROWS, WRITERS, clean_cells, some_text, with_slips, write_table

WITHOUT_SCATTER = [kind for kind in WRITERS if kind != "scattered"]
COMPARED = [one.name for one in fields(Cell) if one.name not in ("value", "obstacle")]


class Subject:
    def __init__(self, table, formula=FORMULA, **options):
        self.whole_audits = 0
        self._audit = lambda table: audit(table, formula, **options)
        self.original = self._audit(table)
        self._again = Reauditor(self.original, self._counted)

    def _counted(self, table):
        self.whole_audits += 1
        return self._audit(table)

    def under(self, texts):
        return self._again.under(texts).audit

    def check(self, texts):
        ours, whole = (
            self.under(texts),
            self._audit(self.original.transcription.retranscribed(texts)),
        )
        assert results(ours) == results(whole)
        return ours


def results(one):
    cells = [[getattr(cell, name) for name in COMPARED] for cell in one.cells]
    findings = [finding.text for finding in one.findings if finding.kind != "notation"]
    return cells, findings, one.scores, one.methods, one.transcription


def table_of(tmp_path, cells):
    return read_table(write_table(tmp_path / "table.tsv", cells))


@pytest.mark.parametrize(("seed", "kind"), [*enumerate(WITHOUT_SCATTER)])
def test_any_texts_give_what_a_whole_audit_gives(tmp_path, kind, seed):
    chance, clean = random.Random(seed), clean_cells(kind)
    cells = with_slips(clean, chance)
    subject, texts = Subject(table_of(tmp_path, cells)), {}
    for _ in range(12):
        texts = texts | dict([some_text(cells, clean, chance)])
        subject.check(texts)
    if kind in ("decimal", "truncated", "sexagesimal"):
        assert subject.whole_audits < 8


def test_mending_a_fault_or_making_one_needs_no_whole_audit(tmp_path):
    clean, cells = clean_cells(), clean_cells()
    cells[20][1], cells[21][1], cells[40][2], cells[60][3] = "6.91920", "6.6798", "?x?", ""
    subject = Subject(table_of(tmp_path, cells))
    mends = {(i, j): clean[i][j] for i, j in ((20, 1), (21, 1), (40, 2), (60, 3))}
    assert len(subject.original.faults()) == 4
    assert not subject.check(mends).has_fault
    assert clean[99][0] == "10.02497"
    (fault,) = subject.check(mends | {(99, 0): "10.02947"}).faults()
    assert (fault.row_index, fault.diagnosis, subject.whole_audits) == (99, "transposition", 0)


def test_a_whole_audit_is_kept_for_the_texts_after_it(tmp_path):
    subject = Subject(table_of(tmp_path, clean_cells()))
    label = {(30, MARGIN): "13"}
    assert subject.check(label).findings
    assert len(subject.check(label | {(99, 0): "10.02947"}).faults()) == 1
    assert subject.whole_audits == 1


def test_cells_that_come_to_make_a_shifted_run_are_one_finding(tmp_path):
    clean = clean_cells()
    subject, texts = Subject(table_of(tmp_path, clean)), {}
    for i in range(120, 125):
        texts = texts | {(i, 2): clean[i + 1][2]}
        found = subject.check(texts).findings
    assert [finding.kind for finding in found] == ["shifted_rows"]


def test_a_shifted_run_goes_as_its_cells_are_mended(tmp_path):
    clean, cells = clean_cells(), clean_cells()
    for i in range(120, 124):
        cells[i][2] = clean[i + 1][2]
    subject, texts = Subject(table_of(tmp_path, cells)), {}
    assert subject.original.queries()
    for i in range(120, 124):
        texts = texts | {(i, 2): clean[i][2]}
        mended = subject.check(texts)
    assert not mended.has_fault


def test_enough_texts_change_the_account(tmp_path):
    """Each by itself would be an error."""
    clean = clean_cells()
    subject = Subject(table_of(tmp_path, clean))
    texts = {(i, 0): f"{float(clean[i][0]) + (-1) ** i * 2e-5:.5f}" for i in range(ROWS)}
    assert subject.check({(5, 0): texts[5, 0]}).has_fault
    assert not subject.check(texts).has_fault


def test_a_column_keeps_its_leeway(tmp_path):
    cells = clean_cells("scattered")
    cells[99][0] = "10.02947"
    subject = Subject(table_of(tmp_path, cells), tolerance="9")
    assert subject.check({(99, 0): "10.02499"}).grid[99][0].status == "noise"
    assert subject.check({(99, 0): "10.02597"}).grid[99][0].status == "error"
    assert subject.whole_audits == 0


def test_a_column_keeps_its_scatter(tmp_path):
    cells = clean_cells("scattered")
    cells[99][0] = "10.02947"
    subject = Subject(table_of(tmp_path, cells))
    old = subject.original.grid[99][0]
    texts = ["10.02497", "10.02501", "10.02547"]
    new = [subject.under({(99, 0): text}).grid[99][0] for text in texts]
    assert [cell.status for cell in (old, *new)] == ["error", "rounded", "noise", "error"]
    assert ({cell.leeway for cell in new}, subject.whole_audits) == ({old.leeway}, 0)


def test_a_number_of_another_size_moves_its_last_place(tmp_path):
    subject = Subject(table_of(tmp_path, clean_cells("figures")))
    assert subject.check({(57, 0): "0.64853"}).grid[57][0].precision.places == 6


def test_a_cell_that_formulas_read_takes_its_dependents_with_it(tmp_path):
    cells = [[str(i * i), str(i * i + i)] for i in range(1, 600)]
    cells[50][0] = "2061"
    subject = Subject(table_of(tmp_path, cells), {"2": 'printed("1") + row'})
    assert subject.original.has_fault
    assert not subject.check({(50, 0): "2601"}).has_fault


def test_the_misreadings_of_a_scan_are_counted_anew(tmp_path):
    def place(i, j):
        return PagePlace(1, (j, i, j + 1, i + 1))

    clean, cells = clean_cells(), clean_cells()
    cells[20][1], cells[80][1] = "6.91920", "12.14755"
    seen = {
        place(i, 1): Sighting(cells[i][1], 1, place(i, 1).box, 0.3, Opinion.MISREAD)
        for i in (20, 80)
    }
    table = replace(table_of(tmp_path, cells), place=place, scan=Scan([], seen), is_settled=True)
    subject = Subject(table)
    (finding,) = subject.check({(20, 1): clean[20][1]}).findings
    assert (finding.counts, subject.whole_audits) == ({Opinion.MISREAD: 1}, 0)
