"""Whatever the audit holds against a table is to review, marked, and in the apparatus."""

import csv
import html
import io
from xml.etree import ElementTree

import openpyxl
import pandas as pd
import pytest

from bassette.edition.decisions import Decision
from bassette.edition.establish import establish
from bassette.edition.exports.wording import mark_of
from bassette.errors import InputError
from bassette.report.audit.page import audit_page
from bassette.sources.edition_files import write_edition
from bassette.sources.folder import open_folder, requested_table
from bassette.sources.plan import make_plan
from bassette.sources.tables import Witnesses, audit_table
from bassette.support.spreadsheets import csv_text
from bassette.support.store import read_about
from bassette.table.findings import Finding
from bassette.table.terms import FindingKind
from interest_tables import FORMULA, LATE, RATES, SWAPPED, SWAPPED_AWHILE, YEARS, amounts, folder_of
from support import bassette


def at(rows, columns=RATES):
    return {(str(row), str(column)) for row in rows for column in columns}


def to_review(edition):
    return {(e.row, e.column) for e in edition.entries if e.to_review or e.awaits_run}


TOO_MANY = amounts(row9="9,1.3048,1,4233,1.5513")
GAPPED = amounts(years=[*range(1, 8), *range(11, 21)])
# The witnesses, the formula, the kind of finding, and the cells that are then to review.
CASES = {
    "a field too many": ([TOO_MANY], FORMULA, None, at([9])),
    "a field too many, and no formula": ([TOO_MANY], None, None, at([9])),
    "a field too many in one of two": ([TOO_MANY, amounts()], FORMULA, None, at([9])),
    "a field too few": ([amounts(row9="9,1.3048,1.5513")], FORMULA, None, at([9])),
    "a row late": ([LATE], FORMULA, "shifted_rows", at(range(7, 13), [4])),
    "a row late in both": ([LATE, LATE], FORMULA, "shifted_rows", at(range(7, 13), [4])),
    "swapped": ([SWAPPED], FORMULA, "swapped_columns", at(YEARS, [4, 5])),
    "swapped awhile": ([SWAPPED_AWHILE], FORMULA, "swapped_columns", at(range(7, 13), [4, 5])),
    "a misfit": ([amounts()], "sqrt(row)*col*7", "formula_misfit", at([1])),
    "unchecked": ([amounts().replace("3,4,5", "a,b,c", 1)], FORMULA, "unchecked", at([1], "abc")),
    "omitted rows": ([amounts(), GAPPED], FORMULA, "omitted_rows", at([8], [3])),
}  # fmt: skip


def rows_of(path):
    return list(csv.DictReader(io.StringIO(path.read_text("utf-8-sig"))))


@pytest.mark.parametrize("case", CASES)
def test_it_is_to_review_and_in_every_export(tmp_path, case):
    texts, formula, kind, cells = CASES[case]
    result = audit_table(open_folder(folder_of(tmp_path, *texts, formula=formula)))
    edition = result.edition
    faults = [one for audit in result.audits for one in audit.findings if one.fault]
    assert {one.kind for one in faults} == {kind} - {None}
    assert to_review(edition) == cells
    assert edition.counts()["to_review"] == (len(edition.runs) or len(cells))

    write_edition(result, tmp_path)
    result.write(tmp_path / "audit.parquet")
    said = {query.text for entry in edition.entries for query in entry.queries}
    assert said >= {one.text for one in faults}
    tei = ElementTree.parse(tmp_path / "edition.xml")
    book = openpyxl.load_workbook(tmp_path / "edition.xlsx")
    page = audit_page(tmp_path / "audit.parquet")
    exports = [
        (tmp_path / "apparatus.csv").read_text(),
        "".join(tei.getroot().itertext()),
        " ".join(str(row[-1]) for row in book["Apparatus"].values),
        html.unescape(page.partition('id="faults"')[2].partition('id="evidence"')[0]),
        str(read_about(tmp_path / "audit.parquet")["edition"]["entries"]).replace("\\'", "'"),
    ]
    table = (tmp_path / "edition.csv").read_text()
    # An omission bears on no cell of its own witness, nor on the edition's text.
    if kind != "omitted_rows":
        exports += [table, " ".join(pd.read_parquet(tmp_path / "audit.parquet")["query"].dropna())]
    assert all(text in export for text in said for export in exports)
    marks = [
        sum("doubted" in one.attrib.values() for one in tei.find(".//{*}table").iter()),
        sum(cell.fill.fill_type == "solid" for row in book["Edition"] for cell in row),
        (tmp_path / "edition.tex").read_text().count(r"\Sign{!}"),
        page.count('<td class="queried"'),
    ]
    assert marks == [len(cells)] * len(marks)
    remarked = {
        row["Years"] for row in rows_of(tmp_path / "edition.csv") if row.get("Not yet reviewed")
    }
    assert remarked == {row for row, _ in cells if kind != "omitted_rows"}
    read_back = audit_table(open_folder(folder_of(tmp_path / "back", table, formula=formula)))
    assert len(list(read_back.audits[0].cells)) == len(RATES) * len(edition.grid.rows)


@pytest.mark.parametrize("case", CASES)
def test_the_editor_can_settle_it(tmp_path, case):
    texts, formula, _, cells = CASES[case]
    witnesses = Witnesses(open_folder(folder_of(tmp_path, *texts, formula=formula)))
    edition = witnesses.under([]).edition
    address = edition.editing.rulings.addresses.of
    decisions = [
        Decision(**address((entry.row_index, entry.column_index)), action="keep", read=entry.text)
        for entry in edition.entries
        if entry.to_review or entry.awaits_run
    ]
    result = witnesses.under(decisions)
    counts = result.edition.counts()
    assert (counts["to_review"], counts["kept"], counts["stale"]) == (0, len(cells), 0)
    assert sum(bool(entry.queries) for entry in result.edition.entries) == len(cells)
    write_edition(result, tmp_path)
    assert len(rows_of(tmp_path / "edition.csv")[0]) == 1 + len(RATES)


@pytest.mark.parametrize("count", [1, 2])
def test_the_computation_is_not_cited_against_a_value_put_back_in_place(tmp_path, count):
    witnesses = Witnesses(open_folder(folder_of(tmp_path, *[LATE] * count)))
    write_edition(
        witnesses.under([Decision(row="7", column="4", action="emend", read="1.3159")]), tmp_path
    )
    note = rows_of(tmp_path / "apparatus.csv")[0]["note"]
    assert "gives 1.2653 for the place that the reading seems to belong to" in note


def test_a_fault_of_very_many_cells_is_marked_at_its_ends(tmp_path):
    text = amounts(lambda n, r: (n + 1, r), years=range(1, 341))
    edition = audit_table(open_folder(folder_of(tmp_path, text))).edition
    assert {(e.row, e.column) for e in edition.entries if e.queries} == at([1, 340])


def test_retranscribing_a_damaged_row_settles_it(tmp_path):
    witnesses = Witnesses(open_folder(folder_of(tmp_path, TOO_MANY)))
    decisions = [
        Decision(row="9", column=str(rate), action="retranscribe", read=text, witness="A")
        for rate, text in zip(RATES, ["1.3048", "1.4233", "1.5513"], strict=True)
    ]
    assert witnesses.under(decisions).edition.counts()["to_review"] == 0


@pytest.mark.parametrize("line", ["5,25,15,2,25", "5,2,5,15,225", "5,25,51,225,7"])
def test_no_number_of_a_ragged_line_is_lost_among_panels(tmp_path, line):
    lines = [line if n == 5 else f"{n},{n * n},{n + 10},{(n + 10) ** 2}" for n in range(1, 11)]
    text = "\n".join(["n,square,n,square", *lines, ""])
    result = audit_table(open_folder(folder_of(tmp_path, text, formula="row**2")))
    write_edition(result, tmp_path)
    table = rows_of(tmp_path / "edition.csv")
    marked = " ".join(" ".join(row.values()) for row in table if row["Not yet reviewed"])
    whole = {text for row in table if row["n"] in ("5", "15") for text in row.values()}
    assert set(line.split(",")) <= whole | set(marked.replace(",", "").split())


class Amiss(Finding):
    kind, text, fault = FindingKind.RELATIONS, "Amiss.", True


class Remark(Finding):
    kind, text = FindingKind.RELATIONS, "A remark."


@pytest.mark.parametrize("count", [1, 2])
def test_any_kind_of_fault_is_marked_though_it_names_no_cell(tmp_path, monkeypatch, count):
    audits = audit_table(open_folder(folder_of(tmp_path, *[amounts()] * count))).audits
    for kind in set(FindingKind) - {FindingKind.OMITTED_ROWS}:  # which the collation finds afresh
        monkeypatch.setattr(Amiss, "kind", kind)
        audits[-1].findings = [Amiss(), Remark()]
        (entry,) = establish(audits).entries
        assert (entry.to_review, mark_of(entry)) == (True, "doubted")
        assert [query.text for query in entry.queries] == ["Amiss."]


def test_a_fault_is_to_review_though_another_witness_lacks_its_row(tmp_path):
    texts = amounts(row20="20,1.8061,2.1911,2.5633"), amounts(years=range(1, 19))
    assert to_review(audit_table(open_folder(folder_of(tmp_path, *texts))).edition) == at([20], [5])


def test_a_shift_that_only_another_witness_shows_is_to_review(tmp_path):
    edition = audit_table(
        open_folder(folder_of(tmp_path, SWAPPED, amounts(), formula=None))
    ).edition
    assert to_review(edition) == at(YEARS, [4, 5])


KEEP = 'format_version: 1\ndecisions:\n  - {row: "9", column: "3", action: keep%s}\n'
KEPT = KEEP % ', read: "1.3048"'


def test_a_keep_that_names_no_reading_signs_none(tmp_path):
    folder_of(tmp_path, amounts(row9="9,1.3408,1.4233,1.5513"))
    (tmp_path / "decisions.yaml").write_text(KEEP % "")
    edition = audit_table(open_folder(tmp_path)).edition
    assert (edition.counts()["kept"], edition.counts()["to_review"]) == (0, 1)
    assert "add `read` with '1.3408'" in edition.stale[0].why


@pytest.mark.parametrize("name", ["decisions.yml", "Decisions.YAML", "table.decisions.yaml"])
def test_decisions_under_another_spelling_are_read(tmp_path, monkeypatch, name):
    folder = folder_of(tmp_path / "data/amounts", amounts())
    (folder / name).write_text(KEPT)
    assert audit_table(open_folder(folder)).edition.counts()["kept"] == 1
    monkeypatch.chdir(tmp_path)
    plan = make_plan("own")
    assert name in [path.name for path in plan.tables["amounts"].files] and not plan.warnings


@pytest.mark.parametrize(
    "name", ["decision.yaml", "decisions.yaml.txt", "decisions", "gone.decisions.yaml", "mine.yml"]
)
def test_decisions_under_another_name_are_never_passed_over(tmp_path, monkeypatch, name):
    folder = folder_of(tmp_path / "data/amounts", amounts())
    (folder / name).write_text(KEPT)
    monkeypatch.chdir(tmp_path)
    for opening in (lambda: open_folder(folder), lambda: make_plan("own")):
        with pytest.raises(InputError, match=f"{name} holds .* rename it to decisions.yaml"):
            opening()
    (folder / "decisions.yaml").write_text(KEPT)
    warning = f"The decisions in {name} are not applied"
    assert [warning in text for text in make_plan("own").warnings] == [True]
    assert warning in audit_table(open_folder(folder)).audits[0].transcription.notes[-1]


def test_the_commands_name_a_second_file_of_decisions(tmp_path):
    folder = folder_of(tmp_path / "amounts", amounts())
    for name in ("decisions.yaml", "decisions.yml", "decisions.yaml~", "decisions.yaml.bak"):
        (folder / name).write_text(KEPT)
    (folder / "decisions.txt").write_text("What I decided, and why.")
    for command in (["audit", folder], ["edition", folder, "--out", tmp_path / "out"]):
        printed = bassette(*command).stdout
        assert printed.count("are not applied") == 1 and "decisions.yml" in printed


@pytest.mark.parametrize(
    "text",
    ["-1-B2", "-1/B2", "-1 B2", "-1:B2", "-1<B2", "-1%B2", "-1,$B$2", "-1-2", "+1*2", "-B2", "\t=1", "@A1"],
)  # fmt: skip
def test_what_a_spreadsheet_would_run_is_text(tmp_path, text):
    assert list(csv.reader(io.StringIO(csv_text([text], [[text]])))) == [["'" + text]] * 2


@pytest.mark.parametrize(
    "text", ["-", "-1.5", "-.5", "-1/2", "-0;30,15", "-1 2 50", "-1°2′", "-1h30m", "-£3 4s. 2d.", "+1.5e-3"]
)  # fmt: skip
def test_a_signed_number_stays_bare(text):
    assert list(csv.reader(io.StringIO(csv_text([text], [])))) == [[text]]


def test_no_export_holds_a_formula(tmp_path):
    result = audit_table(open_folder(folder_of(tmp_path, amounts(row9="9,-1-B2,1.4233,1.5513"))))
    write_edition(result, tmp_path)
    assert rows_of(tmp_path / "edition.csv")[8]["3"] == "'-1-B2"
    assert rows_of(tmp_path / "apparatus.csv")[0]["printed"] == "'-1-B2"
    cell = openpyxl.load_workbook(tmp_path / "edition.xlsx")["Edition"]["B10"]
    assert (cell.value, cell.data_type) == ("-1-B2", "s")


def test_a_slip_that_could_be_in_several_cells_is_queried_in_each(tmp_path):
    def row(n):
        a, b = 1000 + 17 * n * n, 2000 + 31 * n
        return f"{n},{a + 137 * (n == 9)},{b},{a + b},{2 * (a + b)}\n"

    path = tmp_path / "sums.csv"
    path.write_text("n,a,b,c,d\n" + "".join(map(row, YEARS)))
    total = "printed('a') + printed('b')"
    result = audit_table(
        requested_table([path], {"formula": {"c": total, "d": f"2*({total})"}}, "")
    )
    assert [one.kind for one in result.audits[0].findings if one.fault] == ["relations"]
    assert {(e.row, e.column) for e in result.edition.entries if e.queries} == at([9], "abcd")


def test_strict_does_not_pass_a_row_that_went_unchecked(tmp_path):
    assert bassette("audit", folder_of(tmp_path, TOO_MANY), "--strict").returncode == 1


@pytest.mark.parametrize("row", [1, 2, 9, 20])
@pytest.mark.parametrize("mark", [" ", ";", "\t"])
def test_a_row_typed_with_another_delimiter_stays_in_the_edition(tmp_path, row, mark):
    line = amounts().splitlines()[row].replace(",", mark)
    table = audit_table(open_folder(folder_of(tmp_path, amounts(**{f"row{row}": line}))))
    assert table.edition.grid.rows == [str(n) for n in YEARS]
    assert to_review(table.edition) == at([row])


@pytest.mark.parametrize("last", ["10", "9", "8", "21", "117", "9 See note 4", "117 118"])
def test_a_page_number_or_a_note_is_no_row(tmp_path, last):
    lines = amounts().splitlines()
    text = "\n".join([*lines[:9], last, *lines[9:], "21", ""])
    table = audit_table(open_folder(folder_of(tmp_path, text)))
    assert table.edition.grid.rows == [str(n) for n in YEARS]
    assert to_review(table.edition) == set()


def test_a_label_and_entry_that_run_together_are_quoted(tmp_path):
    lines = [f"{n},{n**3},{n + 10},{(n + 10) ** 3}" for n in range(1, 11)]
    lines[3] = "4,64,142744,"
    text = "\n".join(["n,cube,n,cube", *lines])
    table = audit_table(open_folder(folder_of(tmp_path, text, formula="row**3")))
    (entry,) = table.edition.entries
    assert entry.to_review and "142744" in entry.queries[0].text
