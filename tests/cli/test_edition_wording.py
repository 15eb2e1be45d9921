"""The exports and the page say no more of the witnesses than is so."""

import csv
import math

import pytest
import yaml

from bassette.report.audit.grid import AuditGrid
from bassette.report.audit.loading import read_cells
from bassette.report.audit.page import audit_page
from bassette.sources.edition_files import publication_of, write_edition
from bassette.sources.folder import open_folder
from bassette.sources.tables import audit_table


def audited(folder, formula, decisions=(), **witnesses):
    for name, rows in witnesses.items():
        (folder / f"{name}.tsv").write_text("".join("\t".join(map(str, r)) + "\n" for r in rows))
    settings = {"format_version": 1, "witnesses": [f"{name}.tsv" for name in witnesses]}
    settings |= {"formula": formula, "method": "direct"} if formula else {}
    (folder / "table.yaml").write_text(yaml.safe_dump(settings))
    document = {"format_version": 1, "decisions": list(decisions)}
    (folder / "decisions.yaml").write_text(yaml.safe_dump(document))
    table = audit_table(open_folder(folder))
    write_edition(table, folder / "out")
    table.write(cells := folder / "out/audit.parquet")
    (folder / "out/report.html").write_text(audit_page(cells), "utf-8")
    return table


def amounts(slips=None, years=30, rounding=round):
    def amount(n, rate):
        return (slips or {}).get((n, rate)) or f"{rounding(1e4 * (1 + rate / 100) ** n) / 1e4:.4f}"

    return [["n", 3, 4], *([n, amount(n, 3), amount(n, 4)] for n in range(1, years + 1))]


AMOUNT = "(1+col/100)**row"


def test_a_branch_of_no_known_direction_is_drawn_so_in_every_format(tmp_path):
    other = amounts({(5, 3): "1.1953", (12, 4): "1.6100", (20, 3): "1.8601"})
    audited(tmp_path, None, a=amounts(), b=amounts(), c=other, d=other)
    page, tex, tei = (
        (tmp_path / "out" / name).read_text("utf-8")
        for name in ("report.html", "edition.tex", "edition.xml")
    )
    assert page.count('<path class="undirected"') == tex.count(r"\multiput") == 2
    assert tei.count('<eTree type="undirected">') == 2
    assert "3 variants, of no known direction" in page
    assert all("A dotted branch has no known direction" in text for text in (page, tex))


def test_no_computation_is_cited_where_there_is_none(tmp_path):
    other = amounts({(5, 3): "1.1953", (12, 4): "1.6100"})
    own = amounts({(20, 3): "1.8601"})
    table = audited(tmp_path, None, a=amounts(), b=own, c=other, d=other)
    (placement,) = table.edition.descent.placements[19, 0]
    assert placement.text.startswith("There is no computation here")


def test_a_shift_in_one_column_omits_a_cell_and_repeats_none(tmp_path):
    true = amounts()
    shifted = amounts({(n, 3): true[n + 1][1] for n in range(10, 16)})
    table = audited(tmp_path, AMOUNT, a=true, b=shifted, c=true)
    assert publication_of(table).omissions_in_words() == {"b": "b omits row 10 under 3."}
    sentence = "b has the values of rows 11 to 16 in what it labels rows 10 to 15 under 3."
    assert sentence in table.edition.descent.summary
    cells = read_cells(tmp_path / "out/audit.parquet")
    place = AuditGrid(list("abc"), table.edition.record(), cells).places[15, 0]
    assert [(cell.witness, cell.row) for cell in place.cells] == [(w, "16") for w in "abc"]
    assert ">displacement</a>: has the values" in (tmp_path / "out/report.html").read_text("utf-8")


def test_faults_are_counted_with_their_cells(tmp_path):
    first, second = amounts({(12, 4): "1.6100"}), amounts({(12, 4): "1.9010"})
    table = audited(tmp_path, AMOUNT, a=first, b=second, c=amounts())
    assert table.edition.descent.summary[1].startswith("They have 2 faults, in 1 cell:")


def test_the_fullest_witness_gives_the_authors_value(tmp_path):
    slip = {(5, 3): "1.1952"}  # for 1.159274
    short, full = amounts(slip, years=12), amounts(slip, rounding=math.floor)
    entries = audited(tmp_path, AMOUNT, a=short, b=full).edition.entries
    assert [e.lemma for e in entries if (e.row, e.column) == ("5", "3")] == ["1.1592"]


@pytest.mark.parametrize(("read", "wanted"), [("0;57,9", "0;0,57,9"), ("0;57,14", "0;0,57,14")])
def test_a_reading_in_another_unit_is_printed_in_the_columns(tmp_path, read, wanted):
    def spelt(lead, seventh=14):
        rows = ([n, f"{lead}57,{seventh if n == 7 else 2 * n}"] for n in range(1, 21))
        return [["n", "y"], *rows]

    keep = {"row": "7", "column": "y", "action": "keep", "read": read}
    table = audited(tmp_path, None, [keep], a=spelt("0;0,"), b=spelt("0;", 9), c=spelt("0;"))
    with (tmp_path / "out/edition.csv").open(encoding="utf-8-sig") as source:
        assert list(csv.reader(source))[7] == ["7", wanted]
    (entry,) = (one for one in table.edition.entries if one.decisions)
    assert entry.text_witnesses == (["b"] if read.endswith("9") else ["a", "c"])


def test_a_witness_that_begins_with_sixtieths_is_printed_with_the_firsts_units(tmp_path):
    def parts(heads, lead, seventh):
        rows = ([n, *lead, 57, seventh if n == 7 else 2 * n] for n in range(1, 21))
        return [["n", *heads], *rows]

    first, other = parts(["p", "′", "″"], [0], 19), parts(["′", "″"], [], 14)
    table = audited(tmp_path, None, a=first, b=other, c=other)
    assert publication_of(table).texts[6] == {0: "0 57 14"}


def test_a_label_in_equal_parts_keeps_the_first_witnesss_style(tmp_path):
    arcs = range(56, 68)
    first = [["p", "′", "y"], *([n // 2, 30 * (n % 2), f"{1.25 * n:.2f}"] for n in arcs)]
    second = [["Arc", "y"], *([n / 2, f"{1.25 * n:.2f}"] for n in arcs)]
    assert audited(tmp_path, "2.5*row", a=first, b=second).edition.grid.rows[5] == "30 30"


def test_a_fault_under_a_further_slip_is_not_said_to_be_in_all_the_witnesses(tmp_path):
    first, second = amounts({(12, 4): "1.6910"}), amounts({(12, 4): "1.6970"})  # for 1.6010
    older, _ = audited(tmp_path, AMOUNT, a=first, b=second).edition.descent.placements[11, 1]
    assert (older.printed, older.scope) == ("1.6910", "all")
    assert older.text.startswith("In every branch")
