"""What the page, the terminal and the apparatus show of a table's method and residuals."""

import json
import math
import random
import re
from xml.etree import ElementTree

import pytest
from openpyxl import load_workbook

from bassette import audit_files
from bassette.cli.audit import report_audit
from bassette.edition.records import Branch
from bassette.report.audit.loading import read_audit, read_cells
from bassette.report.audit.page import audit_page
from bassette.report.audit.residual_plot import Axis, readable, residual_plot
from bassette.report.audit.stemma_plot import stemma_plot
from bassette.report.audit.stored import StoredCell
from bassette.support.store import read_about, read_records, write_table
from bassette.table.terms import Status
from own_report import report_on
from support import ROOT

SINES = "72.4*sin(radians(row))"


def five_place_sines(path, slips=(), heading="x,y"):
    """`slips` has units of the last place, by row. Row 3 is two units over the true value."""
    values = {x: 72.4 * round(math.sin(math.radians(x)), 5) for x in range(1, 61)}
    lines = [f"{x},{y + dict(slips).get(x, 0) / 1e4:.4f}" for x, y in values.items()]
    path.write_text("\n".join([heading, *lines]))
    return path


def page_of(files, formula, out):
    report_audit(files, {"formula": formula}, out, strict=False, style="text")
    return (out / "report.html").read_text("utf-8")


def record(i, deviation, j=0, status=Status.ROUNDED):
    return StoredCell("w", str(i), f"c{j}", i, j, "", status, str(i), deviation=deviation)


def panels_of(cells):
    return residual_plot("x", cells).panels


def test_the_page_shows_the_method_its_rivals_and_the_slips(tmp_path, capsys):
    table = five_place_sines(tmp_path / "t.csv", {20: 9000, 40: 5}, '<i>x,"<b>""y"')
    page = page_of([table], SINES, tmp_path / "out")
    findings, evidence = page.split('<h2 id="table">')
    assert "reproduces 58 of 60 cells" in findings
    assert re.search(r"five places \(adopted\)</td><td>58 of 60</td><td>\d+<", evidence)
    assert '<polyline class="prediction"' in evidence
    assert re.search(r">20: \+[89],\d{3}</text>", evidence)
    assert re.search(r'aria-label="[^"]*Accused: row 20 at [^"]*; row 40 at', evidence)
    assert '<td class="noise"' in evidence and 'class="key noise"' in evidence
    assert "<b>&" not in page and '<b>"y' not in page and "<i>x" not in page
    assert re.search(r"2 errors, \d+ noise\.", capsys.readouterr().out)
    assert "reproduces 58 of 60" in audit_files(table, formula=SINES)._repr_html_()
    key = load_workbook(tmp_path / "out" / "apparatus.xlsx")["Key"]
    assert {row[0].value for row in key.rows} == {*Status, "queried"}


def test_collation_supports_what_the_method_gives_over_the_true_value(tmp_path):
    first, second = five_place_sines(tmp_path / "a.csv"), tmp_path / "b.csv"
    true = f"{72.4 * math.sin(math.radians(3)):.4f}"
    second.write_text(re.sub(r"\n3,.*", f"\n3,{true}", first.read_text()))
    page_of([second, first], SINES, tmp_path / "out")
    tei = ElementTree.parse(tmp_path / "out" / "apparatus.xml")
    (lemma,), (other,) = tei.findall(".//{*}lem"), tei.findall(".//{*}rdg")
    assert (lemma.get("wit"), other.text) == ("#w2", true)
    assert f"\n3,{lemma.text}\n" in first.read_text()


def test_collation_does_not_decide_within_scatter(tmp_path, capsys):
    draw = random.Random(1)
    values = {x: math.sqrt(x) + draw.gauss(0, 5e-4) for x in range(2, 80)}
    for name, offset in (("a", 3e-4), ("b", -3e-4)):
        values[50] = math.sqrt(50) + offset
        lines = "".join(f"{x},{y:.4f}\n" for x, y in values.items())
        (tmp_path / f"{name}.csv").write_text("x,y\n" + lines)
    page = page_of([tmp_path / "a.csv", tmp_path / "b.csv"], "sqrt(row)", tmp_path / "out")
    assert "scatter allows a and b" in page and '<polygon class="band"' in page
    assert "gives 7.0711, but the table's scatter allows a and b" in capsys.readouterr().out


def test_columns_without_a_formula_are_not_listed_as_unchecked(tmp_path, capsys):
    rows = (f"{x},{x * x},{x**3 + (700 if x == 15 else 0)}\n" for x in range(1, 31))
    (tmp_path / "t.csv").write_text("x,square,cube\n" + "".join(rows))
    page = page_of([tmp_path / "t.csv"], "square: row**2", tmp_path / "out")
    text = capsys.readouterr().out
    assert "30 with no formula" in page and "could not be checked" not in page
    assert "30 with no formula" in text and text.count("row 15, column cube") == 1


def test_the_page_says_whose_slip_it_is(tmp_path):
    squares = {x: x * x + (300 if x == 12 else 0) for x in range(1, 31)}
    rows = (f"{x},{y + (500 if x == 20 else 0)},{3 * y}\n" for x, y in squares.items())
    (tmp_path / "t.csv").write_text("x,square,triple\n" + "".join(rows))
    formulas = ["square: row**2", 'triple: 3*printed("square")']
    page = page_of([tmp_path / "t.csv"], formulas, tmp_path / "out")
    assert "where 144 is expected: the author’s slip" in page
    assert "where 400 is expected: a printer’s or copyist’s slip" in page


@pytest.mark.parametrize("gross", [1e4, -1e40, math.inf])
def test_a_gross_slip_is_pinned_and_leaves_the_scale_alone(gross):
    sound = [record(i, math.sin(i)) for i in range(30)]
    (plain,), (panel,) = panels_of(sound), panels_of([*sound, record(30, gross, status="error")])
    assert panel.y_ticks == plain.y_ticks
    assert [mark.pinned for mark in panel.marks] == ["above" if gross > 0 else "below"]


def test_thinning_keeps_the_accused_and_the_extremes():
    cells = [record(i, math.sin(i * i) / 2) for i in range(30_000)]
    cells[777], cells[20_001] = record(777, 2, status="error"), record(20_001, -1.0)
    (panel,) = panels_of(cells)
    assert len(panel.dots) < 50_000
    assert [mark.cell.row for mark in panel.marks] == ["777"]
    assert f"M660 {round({text: y for y, text in panel.y_ticks}['−1'])}h" in panel.dots


def test_crowded_pins_give_up_their_names_but_not_their_values():
    slips = [record(i, 3000.0, status="error") for i in range(20_000, 100_001, 20_000)]
    (panel,) = panels_of([record(10_000, 0.1), *slips, record(110_000, 0.1)])
    assert [mark.label for mark in panel.marks] == ["+3,000"] * 5


def test_many_columns_are_pooled_with_every_accused_cell():
    cells = [
        record(i, 9.0, j, "error") if i == j else record(i, 0.1, j)
        for i in range(30)
        for j in range(20)
    ]
    pooled, *others = panels_of(cells)
    assert (len(pooled.marks), len(others)) == (20, 4)


def test_results_without_a_deviation_are_plotted_from_their_floats(tmp_path):
    page_of([five_place_sines(tmp_path / "t.csv", {20: 9000})], SINES, tmp_path / "out")
    stored = tmp_path / "out/audit.parquet"
    cells = read_records(stored)
    for cell in cells:
        del cell["deviation"], cell["predicted"], cell["leeway"]
    write_table(stored, cells, read_about(stored))
    (mark,) = panels_of(read_cells(stored))[0].marks
    assert (mark.cell.row, mark.deviation) == ("20", "+8,999")


def test_entries_stored_without_to_review_go_by_their_kind(tmp_path):
    page_of([five_place_sines(tmp_path / "t.csv", {20: 9000})], SINES, tmp_path / "out")
    stored = tmp_path / "out/audit.parquet"
    about = read_about(stored)
    for entry in about["edition"]["entries"]:
        del entry["to_review"]
    write_table(stored, read_records(stored), about)
    assert [one.row for one in read_audit(stored).edition.entries if one.to_review] == ["20"]


def test_ticks_are_round_and_readable():
    assert [text for _, text in Axis(-0.11, 0.31).ticks()] == ["−0.1", "0", "0.1", "0.2", "0.3"]
    assert [text for _, text in Axis(1, 100_000).ticks()][::4] == ["20,000", "100,000"]
    assert [readable(x, 2, "+") for x in (-161.2, 99.7, 3e12)] == ["−161", "+99.7", "+3e12"]


def test_a_true_value_keeps_more_digits_than_are_printed(tmp_path):
    rows = (f"{x},{math.isqrt(x * 10**36)}\n" for x in range(2, 12))
    (tmp_path / "t.csv").write_text("x,y\n" + "".join(rows))
    page = page_of([tmp_path / "t.csv"], "sqrt(row)*10**18", tmp_path / "out")
    assert json.dumps("1414213562373095048.8016…") in page


def test_each_fault_in_the_report_links_to_its_cell(tmp_path):
    page_of([five_place_sines(tmp_path / "t.csv", {20: 9000})], SINES, tmp_path / "out")
    (tmp_path / "audit").mkdir()
    (tmp_path / "out/audit.parquet").rename(tmp_path / "audit/my sines.parquet")
    (tmp_path / "my sines").mkdir()
    (tmp_path / "my sines/table.yaml").write_text("format_version: 1\nwitnesses: t.csv\n")
    (tmp_path / "t.csv").rename(tmp_path / "my sines/t.csv")
    report = report_on(tmp_path, tmp_path / "my sines")
    in_lead, in_findings, in_list = re.findall(r'href="#(cell-[^"]+)"', report)
    assert in_lead == in_findings == in_list and f'id="{in_list}">25.66' in report


def test_a_stemma_has_its_witnesses_along_the_foot_and_each_ancestor_above_its_own():
    def node(name, kind, *children):
        return Branch(name, kind, children=list(children))

    a, b, c = (node(name, "witness") for name in ("first", "second", "third"))
    tree = node("author", "author", node("α", "ancestor", a, b), c)
    _, ancestor, *leaves = stemma_plot(tree, {"first": "A", "second": "B", "third": "C"}).nodes
    assert ancestor.witnesses == ["A", "B"] and len({leaf.y for leaf in leaves}) == 1
    assert leaves[0].x < ancestor.x < leaves[1].x < leaves[2].x and ancestor.y < leaves[0].y


def test_witnesses_stored_without_an_edition_are_laid_on_one_grid(tmp_path):
    report_audit([ROOT / "docs/example"], {}, tmp_path / "out", strict=False, style="text")
    stored = tmp_path / "out/audit.parquet"
    about, cells = read_about(stored), read_records(stored)
    del about["edition"], about["descent"]
    for cell in cells:
        del cell["edition_row"], cell["edition_column"]
    write_table(stored, cells, about)
    assert "differ in 2 cells of 80, and share 1 fault" in audit_page(stored)
