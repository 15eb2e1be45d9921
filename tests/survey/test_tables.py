"""What a survey makes of one file."""

import re
from pathlib import Path

import pytest
from openpyxl import Workbook

from bassette import audit_files
from bassette.audit.reading import witness
from bassette.audit.reading.witness import list_tables, read_table
from bassette.report.audit.page import audit_page
from bassette.support.store import write_table
from bassette.survey import tables
from bassette.survey.book import readings_in
from bassette.survey.entries import COLUMNS, SurveyedTable, describe, ranked
from bassette.survey.page import survey_page
from bassette.table.settings import Layout, ReadingOptions
from made_books import html_table, made_book
from support import ROOT

BOOK = ROOT / "docs/example/book.md"
SQUARES = [[n, n * n] for n in range(1, 21)]


def surveyed(tmp_path, *parts):
    (tmp_path / "book.html").write_text(f"<html><body>{''.join(parts)}")
    return [one.table for one in tables.survey_file(tmp_path / "book.html")]


def test_each_table_has_the_verdicts_that_it_has_alone():
    found = [one.table for one in tables.survey_file(BOOK)]
    kinds = ["computed", "computed", "related", "empirical", "not_numerical"]
    assert [one.kind for one in found] == kinds
    assert [one.faults for one in found] == [1, 1, 0, 0, 0]
    assert found[1].largest == ["row 40, column Miles: 43.96, expected 45.96"]
    for one in found[:3]:
        alone = audit_files(BOOK, table=one.table, formula=one.formulas)
        assert (len(alone.cells), len(alone.faults)) == (one.cells, one.faults)


def test_a_file_is_parsed_once(tmp_path, monkeypatch):
    calls, read_blocks = [], witness.read_blocks
    monkeypatch.setattr(witness, "read_blocks", lambda *a: calls.append(a) or read_blocks(*a))
    found = surveyed(tmp_path, made_book(1, tables=10, paragraphs=1))
    assert [one.table for one in found if one.faults] == [5, 10]
    assert len(calls) == 1


def test_a_file_is_not_parsed_again_for_a_table_of_pairs(tmp_path, monkeypatch):
    path = tmp_path / "book.html"
    rows = "".join(f"<tr><td>{n} {2 * n}<td>{n} {3 * n}<td>{n} {4 * n}" for n in range(2, 13))
    path.write_text(f"<html><body>{made_book(1, tables=2, paragraphs=1)}<table>{rows}</table>")
    number = len(list_tables(path))
    alone = read_table(path, table=number, layout="pairs")
    *_, (_, reading) = readings_in(path)
    monkeypatch.delattr(witness, "read_blocks")
    table = reading.under(ReadingOptions(layout=Layout.PAIRS)).table
    assert (table.rows, table.cells) == (alone.rows, alone.cells)
    assert table.cells != reading.table.cells


def test_a_page_is_that_of_the_stored_audit(tmp_path, monkeypatch):
    results, page = [], tables._page
    monkeypatch.setattr(tables, "_page", lambda one: results.append(one) or page(one))
    pages = [one.html for one in tables.survey_file(BOOK) if one.html]
    assert len(pages) == 4
    for result, html in zip(results, pages, strict=True):
        result.write(tmp_path / "audit.parquet")
        assert html == audit_page(tmp_path / "audit.parquet")


def test_tables_in_one_stretch_of_text_are_read_as_they_are_alone(tmp_path):
    path = tmp_path / "book.txt"
    path.write_text(
        "".join(
            f"Table {power}\nn\tpower {power}\n"
            + "".join(f"{n}\t{n**power}\n" for n in range(1, 9))
            for power in (2, 3, 4)
        )
    )
    readings = [reading for _, reading in readings_in(path)]
    assert len(readings) == 3
    for number, reading in enumerate(readings, 1):
        alone = read_table(path, table=number)
        assert (reading.table.cells, reading.table.columns) == (alone.cells, alone.columns)
        assert reading.table.place(0, 0) == alone.place(0, 0)
        assert sum(len(block.lines) for block in reading.blocks) == 10


BIRDS = ["Auk", "Bittern", "Crane", "Dove", "Eagle", "Finch", "Gull"]


@pytest.mark.parametrize(
    "title, heads, rows, is_numerical",
    [
        ("I N D E X.", [], [[bird, 30 + 7 * n] for n, bird in enumerate(BIRDS)], False),
        ("", [], [[f"{bird},", 91 - 9 * n] for n, bird in enumerate(BIRDS)], False),
        (
            "ERRATA.",
            ["Page", "Line", ""],
            [[n, n + 3, "for fine read sine"] for n in (4, 9)],
            False,
        ),
        ("", ["Page", "Line", "For", "Read"], [[n, 3, 2 * n, 3 * n] for n in (4, 9, 17)], False),
        ("Eggs", ["Bird", "Eggs"], [[f"{bird},", 9 - n] for n, bird in enumerate(BIRDS)], True),
        ("Refraction", ["Body", "Index"], [[x, f"1.{31 + n}"] for n, x in enumerate(BIRDS)], True),
        ("Index", ["Number", "Square"], SQUARES, True),
        ("Errata", ["Number", "Square"], SQUARES, True),
    ],
)
def test_what_is_numerical(tmp_path, title, heads, rows, is_numerical):
    (table,) = surveyed(tmp_path, html_table(title, heads, rows))
    assert (table.kind != "not_numerical") == is_numerical
    assert bool(table.page) == is_numerical != bool(table.reason)


@pytest.mark.parametrize("head", ["M I C", "MIC", "A S T R O N O M Y. 187", "page 239 · 14702.jpg"])
def test_a_running_head_is_no_title(tmp_path, head):
    table = html_table(head, ["Number", "Square"], SQUARES)
    assert surveyed(tmp_path, table)[0].title == "Number; Square"
    assert list_tables(tmp_path / "book.html")[0].title == ""
    assert surveyed(tmp_path, "<p>Of squares</p>", table)[0].title == "Of squares"


def test_the_book_settles_a_doubtful_comma(tmp_path):
    heights = html_table("Table 1", ["Hill", "Feet"], [["Etna", "10,954"], ["Blanc", "15,662"]])
    (alone,) = surveyed(tmp_path, heights)
    assert alone.kind == "unreadable" and "--decimal" in alone.reason
    rain = html_table("Table 2", ["Place", "Rain"], [[x, f"{n}.25"] for n, x in enumerate(BIRDS)])
    in_a_book, _ = surveyed(tmp_path, heights, rain)
    assert (in_a_book.kind, in_a_book.decimal) == ("empirical", "point")


def test_a_fault_of_ours_in_one_table_stops_no_other(monkeypatch):
    audit_table = tables.audit_table

    def failing(folder, readings):
        return 1 / 0 if readings[0].options.table == 1 else audit_table(folder, readings=readings)

    monkeypatch.setattr(tables, "audit_table", failing)
    first, second, *_ = (one.table for one in tables.survey_file(BOOK))
    assert (first.kind, second.kind) == ("unreadable", "computed")
    assert "ZeroDivisionError" in first.reason and first.place


def test_a_missing_file_is_listed():
    (outcome,) = tables.survey_file(Path("gone.csv"))
    assert (outcome.table.table, outcome.table.kind) == (0, "unreadable")


def test_the_surest_findings_come_first():
    counts = [(10, 1, 1), (200, 0, 3), (200, 2, 2), (200, 60, 60), (200, 0, 0)]
    found = [
        SurveyedTable("book", number, checked=checked, departures=departures, faults=faults)
        for number, (checked, departures, faults) in enumerate(counts, 1)
    ]
    assert [one.table for one in ranked(found)] == [3, 1, 4, 2]


def test_a_books_text_stays_text(tmp_path):
    rows = [*SQUARES[:-1], [20, 500]]
    found = surveyed(tmp_path, html_table("Of &lt;script&gt;", ["n", "&lt;img src=x&gt;"], rows))
    page = survey_page(found, [])
    assert "Of &lt;script&gt;" in page and "column &lt;img src=x&gt;: 500" in page
    assert "<script" not in page and "<img" not in page


def test_a_game_is_recorded_in_place_of_formulas_that_the_audit_did_not_use(tmp_path):
    whole = ROOT / "data/demoivre_1756_bassette/table.tsv"
    short = tmp_path / "short.tsv"  # too short for a formula
    lines = whole.read_text().splitlines()
    short.write_text("\n".join(lines[:5]))
    for file, checked in [(whole, 91), (short, 11)]:
        (one,) = (outcome.table for outcome in tables.survey_file(file))
        assert (one.model, one.formulas, one.checked) == ("bassette", [], checked)
        assert "--model bassette" in survey_page([one], [])


def test_a_sheet_gives_its_name_if_it_has_one(tmp_path):
    book = Workbook()
    for sheet in (book.active, book.create_sheet("Of squares")):
        for row in [["Number", "Square"], *SQUARES]:
            sheet.append(row)
    book.save(tmp_path / "book.xlsx")
    titles = [one.table.title for one in tables.survey_file(tmp_path / "book.xlsx")]
    assert titles == ["Number; Square", "Of squares"]


def test_every_table_is_adopted_under_a_name_of_its_own():
    files = ["a/t.csv", "b/T.md", "таблица.csv", "-t {1}.csv"]
    page = survey_page([SurveyedTable(file, 1, checked=9) for file in files], [])
    names = re.findall(r"--name (?:&#39;)?([\w-]+)", page)
    assert names == ["t_1", "T-2_1", "таблица_1", "t_1_1"]
    assert "./-t {1}.csv" in page


def test_what_is_no_departure_is_not_passed_over(tmp_path):
    found = [
        SurveyedTable("book", 1, title="Of tides", formulas=["total()"], checked=9, suspects=2),
        SurveyedTable("book", 2, checked=9, findings=["Its rows are shifted."]),
    ]
    assert "2 suspects" in survey_page(found, [])
    write_table(tmp_path / "survey.parquet", map(vars, found), columns=COLUMNS)
    said = describe(tmp_path / "survey.parquet", 0)
    assert "rows or columns: 1 table" in said and "no formula: 1 table" in said


def test_parts_with_other_headings_at_one_position_each_keep_their_formula(tmp_path):
    def part(headings, rows):
        lines = [headings, ["---"] * len(headings), *rows]
        return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines) + "\n"

    (tmp_path / "book.md").write_text(
        part(["n", "Square", "Rain"], [[n, n * n, n * 37 % 11] for n in range(1, 21)])
        + part(["n", "n × n", "Rain"], [[n, n * n, n * 37 % 11] for n in range(21, 41)])
    )
    found = [one.table for one in tables.survey_file(tmp_path / "book.md")]
    assert {one.kind for one in found} == {"computed"}
    assert sum(one.checked for one in found) == 40


def test_two_ages_in_a_cell_are_no_function_of_the_first(tmp_path):
    rows = [[age, f"{age + 20} - {age}", 40 + age * 37 % 11] for age in range(1, 30)]
    (found,) = surveyed(tmp_path, html_table("Survivors", ["Age", "Ages", "Chance"], rows))
    assert found.kind == "empirical"


def test_a_title_shows_no_tex(tmp_path):
    lines = "".join(f"| {n} | {square} |\n" for n, square in SQUARES)
    title = r"General Table I. \( \lambda \left( \frac{1-a}{a} \right) \)"
    (tmp_path / "book.md").write_text(f"{title}\n\n| n | Square |\n|---|---|\n{lines}")
    (found,) = tables.survey_file(tmp_path / "book.md")
    assert found.table.title == "General Table I."
