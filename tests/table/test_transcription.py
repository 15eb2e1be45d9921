"""Labels and headings that an editor retranscribes."""

from dataclasses import replace

import pytest

from bassette.audit.compare import audit
from bassette.audit.reading.witness import read_table
from bassette.blackjack.model import ChartAuditor
from bassette.errors import InputError
from bassette.sources.folder import open_folder
from bassette.table.places import PagePlace
from bassette.table.sightings import Opinion, Scan, Sighting
from bassette.table.transcription import IN_ITS_HEADING, IN_ITS_LABEL, MARGIN, Transcription


def table_of(tmp_path, heading, rows):
    path = tmp_path / "table.csv"
    path.write_text("\n".join([heading, *(",".join(map(str, row)) for row in rows)]) + "\n")
    return read_table(path)


def test_the_cells_follow_the_numbers_of_a_new_label_and_heading(tmp_path):
    rows = [(31 if n == 13 else n, 3 * n, 4 * n) for n in range(1, 21)]
    table = table_of(tmp_path, "n,3,9", rows)
    texts = {(12, MARGIN): "13", (MARGIN, 1): "4", (MARGIN, MARGIN): "years", (0, 0): "3"}
    mended = table.retranscribed(texts)
    assert {at: mended.text_at(*at) for at in texts} == texts
    assert [table.text_at(*at) for at in texts] == ["31", "9", "n", "3"]
    assert mended.tiers == [("3",), ("4",)]
    assert audit(table, "row*col").has_fault
    again = audit(mended, "row*col")
    assert (again.counts()["exact"], again.findings) == (40, [])


def test_a_description_still_finds_what_it_names(tmp_path):
    rows = [(n, n * n, n * n + n) for n in range(1, 21)]
    table = table_of(tmp_path, "root,sqvare,oblong", [*rows, ("Totall", 2870, 3080)])
    texts = {(MARGIN, 0): "second power", (MARGIN, MARGIN): "side", (20, MARGIN): "Sum"}
    again = audit(
        table.retranscribed(texts),
        {"sqvare": "row^2", "oblong": 'printed("sqvare") + printed("root")', "Totall": "total()"},
        method={"sqvare": "direct"},
        tolerance={"sqvare": "2"},
    )
    assert (again.counts()["exact"], again.findings) == (42, [])
    assert [method.tolerance for method in again.methods if 0 in method.columns] == [2]


@pytest.mark.parametrize(("text", "number"), [("Dozen", 12), ("7", 7)])
def test_a_respelt_heading_keeps_its_stated_number(tmp_path, text, number):
    table = table_of(tmp_path, "n,Dozzen", [(n, 12 * n) for n in range(1, 9)])
    again = audit(table.retranscribed({(MARGIN, 0): text}), labels={"Dozzen": 12})
    assert again.grid[0][0].column_argument == number


@pytest.mark.parametrize(
    ("parts", "old", "text", "new"),
    [
        (("3", "4"), "3, 4", "3, 5", ("3", "5")),
        (("", "4"), "4", "5", ("", "5")),
        (("", "4"), "4", "3, 4", ("3", "4")),
        (("3", "4"), "3, 4", "3", ("3", "")),
        (("3", "87"), "3", "2,5", ("2,5", "87")),
    ],
)
def test_the_parts_of_a_label_follow_it(parts, old, text, new):
    table = Transcription("w", "a / b", ["x"], [old], [["1"]], label_parts=[parts])
    table = replace(table, label_headings=["a", "b"])
    mended = table.retranscribed({(0, MARGIN): text, (MARGIN, MARGIN): "a / c"})
    assert (mended.label_parts, mended.label_headings) == ([new], ["a", "c"])


def test_no_doubt_is_left_of_what_the_editor_has_read():
    def place(i, j):
        return PagePlace(1, (j, i, j + 1, i + 1))

    doubted = Sighting("8", 1, (0, 0, 1, 1), 0.2, Opinion.MISREAD)
    seen = {place(i, j): [doubted] for i in range(2) for j in range(2)}
    unsure = {(0, 0): f"{IN_ITS_LABEL}why", (1, 0): f"{IN_ITS_LABEL}why"}
    unsure |= {(1, 1): f"{IN_ITS_HEADING}why", (0, 1): "its own"}
    table = Transcription("w", "", ["8", "8"], ["8", "8"], [["1", "1"], ["1", "1"]], place=place)
    table = replace(table, unsure=unsure, scan=Scan([], {}, seen, seen))
    mended = table.retranscribed({(0, MARGIN): "3", (MARGIN, 1): "3"})
    assert set(mended.unsure) == {(1, 0), (0, 1)}
    settled = [doubted.corrected("3")]
    assert [mended.scan.labels[place(i, 1)] for i in range(2)] == [settled, [doubted]]
    assert [mended.scan.headings[place(1, j)] for j in range(2)] == [[doubted], settled]


def test_a_chart_refuses_another_hand(tmp_path):
    (tmp_path / "chart.csv").write_text("hard,2,3,4,5,6,7,8,9,10,A\n17" + ",S" * 10 + "\n")
    (tmp_path / "table.yaml").write_text(
        "format_version: 1\nmodel: blackjack\nwitnesses:\n  - file: chart.csv\n"
    )
    auditor = ChartAuditor(open_folder(tmp_path))
    table = auditor.audit()[0].transcription
    with pytest.raises(InputError, match="can't be retranscribed"):
        auditor.audit_again(0, table.retranscribed({(0, MARGIN): "18"}))
