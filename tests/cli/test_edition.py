"""`bassette edition`, and what each of its files says."""

import csv
import shutil
import subprocess
import zipfile
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from openpyxl import load_workbook

from bassette import audit_files
from bassette.audit.reading.witness import read_table
from bassette.blackjack.files.charts import read_chart
from bassette.cli.audit import audit
from bassette.cli.edition import edition
from bassette.edition.descent.analysis import Descent
from bassette.edition.exports.file_names import EDITION_FILES
from bassette.edition.exports.latex import apparatus_latex, edition_latex
from bassette.edition.exports.printed.compose import printed_edition
from bassette.edition.exports.tei import edition_tei
from bassette.edition.records import Branch, NodeKind
from bassette.errors import InputError
from bassette.sources.edition_files import publication_of, write_edition
from bassette.sources.folder import open_folder
from bassette.sources.tables import audit_table
from support import ROOT, bassette, refusal

SCRIPTS = "Œuvres Łódź Dvořák Κανόνιον τῶν ἐν κύκλῳ εὐθειῶν Ἀλμαγέστη ϟϡ Таблица хордъ Ѳѣї"
DECISIONS = """format_version: 1
decisions:
  - {row: "3", column: "4", action: emend, read: "1.1249", by: printer, editor: Łucja, reason: 5% & <b>}
  - {row: "9", column: "3", action: keep, read: "1.3408"}
  - {row: "11", column: "3", action: retranscribe, witness: second, read: "1.3842"}
  - {row: "99", column: "3", action: keep}
"""
SHARED = {(3, 4): "1.1429", (6, 5): "1.3901", (9, 3): "1.3408", (20, 5): "2.6534"}
OWN = {"first": {(7, 4): "1.3519"}, "second": {(11, 3): "1.8342"}, "third": {}}
needs_latex = pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="needs LaTeX and Poppler"
)


def describe(folder, formula, title="A table", **witnesses):
    folder.mkdir(exist_ok=True)
    for name, rows in witnesses.items():
        text = "".join("\t".join(map(str, row)) + "\n" for row in rows)
        (folder / f"{name}.tsv").write_text(text, "utf-8")
    files = ", ".join(f"{name}.tsv" for name in witnesses)
    text = f"format_version: 1\ntitle: {title}\nwitnesses: [{files}]\nformula: {formula}\n"
    (folder / "table.yaml").write_text(text, "utf-8")
    return folder


def amounts(slips, omitted=()):
    rates, years = (3, 4, 5), (n for n in range(1, 31) if n not in omitted)
    rows = ([n, *(slips.get((n, r), f"{(1 + r / 100) ** n:.4f}") for r in rates)] for n in years)
    return [["Years", *rates], *rows]


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as source:
        return list(csv.reader(source))


def written(folder):
    write_edition(audit_table(open_folder(folder)), folder / "out")
    return folder / "out"


def typeset(source, folder, engine="pdflatex"):
    (folder / "a.tex").write_text(source, "utf-8")
    command = [engine, "-interaction=batchmode", "-halt-on-error", "a.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True)
    log = (folder / "a.log").read_text("latin-1")
    assert done.returncode == 0, log[-1500:]
    assert "Missing character" not in log and "Overfull \\hbox" not in log
    command = ["pdftotext", "-layout", "a.pdf", "-"]
    return " ".join(subprocess.check_output(command, cwd=folder).decode().split())


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    witnesses = {
        name: amounts(SHARED | own, range(14, 18) if name == "third" else ())
        for name, own in OWN.items()
    }
    folder = describe(tmp_path_factory.mktemp("t"), "(1 + col/100)**row", SCRIPTS, **witnesses)
    (folder / "decisions.yaml").write_text(DECISIONS, "utf-8")
    return folder


@pytest.fixture(scope="module")
def out(folder):
    audit([folder], out=folder / "out")
    return folder / "out"


@pytest.fixture(scope="module")
def publication(folder):
    whole = publication_of(audit_table(open_folder(folder)))
    first, *others = (Branch(name, NodeKind.WITNESS) for name in ("first", "second", "third"))
    lost = Branch("", NodeKind.ANCESTOR, children=others)
    tree = Branch("", NodeKind.AUTHOR, children=[first, lost])
    descent = Descent("(first,(second,third));", tree=tree)
    return replace(whole, edition=replace(whole.edition, descent=descent))


def test_the_command_counts_and_gives_the_same_bytes_as_an_audit(folder, out, tmp_path):
    done = bassette("edition", folder, "--out", tmp_path)
    for said in ("not yet reviewed: 1", "Kept: 1", "Emended: 1", "the table has no row '99'"):
        assert said in done.stdout
    names = {path.name for path in tmp_path.glob("[!.]*")}
    assert names == {*EDITION_FILES, "report.html", "audit.parquet"}
    assert all((tmp_path / name).read_bytes() == (out / name).read_bytes() for name in names)
    with zipfile.ZipFile(out / "edition.xlsx") as book:
        assert {item.date_time[0] for item in book.infolist()} == {1980}


def test_the_table_has_the_authors_readings_in_every_format(out):
    wanted = [list(map(str, row)) for row in amounts(SHARED | {(3, 4): "1.1249"})]
    assert rows_of(out / "edition.csv") == wanted
    assert list(map(list, load_workbook(out / "edition.xlsx")["Edition"].values)) == wanted
    assert read_table(out / "edition.xml").cells == [row[1:] for row in wanted[1:]]


def test_the_lemma_is_never_the_computed_value(out):
    heads, *rows = rows_of(out / "apparatus.csv")
    assert ",".join(heads[:8]) == "row,column,kind,lemma,witness,printed,status,diagnosis"
    found = {(row[0], row[1], row[4]): dict(zip(heads, row, strict=True)) for row in rows}
    shared, emended = found["6", "5", "first"], found["3", "4", "first"]
    assert (shared["lemma"], shared["computed"]) == ("1.3901", "1.3401")
    assert [emended[key] for key in ("lemma", "basis", "by")] == ["1.1249", "emended", "printer"]
    assert found["11", "3", "second"]["transcribed"] == "1.8342"
    assert found["99", "3", ""]["kind"] == "stale_decision"
    assert "{6} & {5} & {1.3901} &" in (out / "apparatus.tex").read_text("utf-8")
    lemmas = [lem.text for lem in ElementTree.parse(out / "apparatus.xml").findall(".//{*}lem")]
    assert "1.3901" in lemmas and "1.3401" not in lemmas


def test_the_tei_accounts_for_every_witness_and_editor(publication):
    tei = ElementTree.fromstring(edition_tei(publication))
    ids = {f"#{one.get('{http://www.w3.org/XML/1998/namespace}id')}": one for one in tei.iter()}
    apps = tei.findall(".//{*}table/{*}row/{*}cell/{*}app")
    marks = [app.find("{*}lem").get("type") for app in apps]
    # The last is where the third witness's omission begins. Row 20's noise has none.
    assert marks == ["emended", "doubted", "chosen", "kept", "retranscribed", "doubted"]
    for app in apps:
        assert sorted(" ".join(one.get("wit", "") for one in app).split()) == ["#w1", "#w2", "#w3"]
    assert ids[apps[0].find("{*}lem").get("resp")].findtext("{*}name") == "Łucja"
    assert apps[0].findtext("{*}note") == "Emended by Łucja, as the printer's fault: 5% & <b>."
    assert tei.findtext(".//{*}div[@type='omissions']//{*}item") == "C omits rows 14 to 17."
    assert "no row '99'" in tei.findtext(".//{*}div[@type='stale']//{*}item")
    leaves = tei.findall(".//{*}eTree/{*}eTree/{*}eLeaf")
    assert [ids[leaf.get("corresp")].text for leaf in leaves] == ["second", "third"]


@needs_latex
@pytest.mark.parametrize("engine", ["pdflatex", "lualatex"])
def test_the_printed_edition(publication, tmp_path, engine):
    text = typeset(edition_latex(printed_edition(publication)), tmp_path, engine)
    assert "[U+" not in text and "Author" in text
    for said in ("Œuvres Łódź Dvořák", "τῶν", "Таблица хордъ Ѳѣї", "C omits rows 14 to 17."):
        assert said in text
    assert "Edited by Łucja" in text and "1.1249* ] 1.1429 A B C (printer’s fault:" in text


@needs_latex
def test_every_letter_of_the_three_scripts_is_typeset(publication, tmp_path):
    blocks = [(0xC0, 0x126), (0x141, 0x149), (0x14A, 0x166), (0x168, 0x180), (0x386, 0x3CF)]
    blocks += [(0x400, 0x460), (0x1F00, 0x1FBD), (0x1FC2, 0x1FFD)]
    letters = [chr(c) for start, end in blocks for c in range(start, end) if chr(c).isalpha()]
    titles = (" ".join(letters[i : i + 100]) for i in range(0, len(letters), 100))
    assert not any("[U+" in apparatus_latex(replace(publication, title=title)) for title in titles)
    folder = describe(tmp_path, "row", " ".join(letters), a=[["n", "y"], [1, 1], [2, 2]])
    assert "[U+" not in typeset((written(folder) / "edition.tex").read_text("utf-8"), tmp_path)


@needs_latex
def test_a_long_wide_table_loses_no_cell_in_print(tmp_path):
    columns = range(1, 21)
    rows = [["n", *columns], *([n, *(100_000 + 100 * n + j for j in columns)] for n in range(70))]
    out = written(describe(tmp_path, "100000 + 100*row + col", a=rows))
    words = typeset((out / "edition.tex").read_text("utf-8"), tmp_path).split()
    assert {str(cell) for row in rows[1:] for cell in row[1:]} <= set(words)


@pytest.mark.parametrize("form", ["-{}.50", "-{};30", "-{}° 30′", "-{} 1/2"])
def test_negative_numbers_read_back(tmp_path, form):
    rows = [["n", "=1+1"], *([n, form.format(n)] for n in range(1, 9))]
    out = written(describe(tmp_path, "-row - 1/2", a=rows))
    assert rows_of(out / "edition.csv")[:2] == [["n", "'=1+1"], ["1", form.format(1)]]
    cells = audit_files(out / "edition.csv", formula="-row - 1/2").cells
    assert list(cells.status) == ["exact"] * 8


def test_witnesses_in_two_styles_give_a_table_in_one(tmp_path):
    arcs = range(1, 13)
    first = [["Arc", "y"], *([f"{n // 2};{30 * (n % 2)}", f"{1.25 * n:.2f}"] for n in arcs)]
    decimals = ([f"{n / 2}", f"{1.25 * n:.2f}"] for n in arcs)
    second = [["Arc", "y"], *([text.replace(".", ",") for text in row] for row in decimals)]
    wanted = [list(row) for row in first]
    first[5][1] = "9.25"
    assert (
        rows_of(written(describe(tmp_path, "2.5*row", a=first, b=second)) / "edition.csv") == wanted
    )


@pytest.mark.parametrize("name", ["edition.csv", "edition.xml"])
def test_a_chart_reads_back_with_its_sections(tmp_path, name):
    folder = open_folder(ROOT / "data" / "holland_casino_chart")
    write_edition(audit_table(folder), tmp_path)
    source, copy = read_chart(folder.files[0]).table, read_chart(tmp_path / name).table
    assert (copy.sections, copy.rows, copy.cells) == (source.sections, source.rows, source.cells)


def test_the_users_files_are_safe(folder, tmp_path):
    for name in ("edition.tex", "apparatus.tex"):
        (tmp_path / name).write_text("mine")
    assert "edition.tex" in refusal("edition", folder, "--out", tmp_path)
    edition(folder, tmp_path, force=True)
    edition(folder, tmp_path)
    assert (tmp_path / "apparatus.tex").read_text() == "mine"
    own = describe(tmp_path / "own", "row", edition=[["n", "y"], [1, 1], [2, 2]])
    (own / "edition.tsv").rename(own / "edition.csv")
    (own / "table.yaml").write_text("format_version: 1\nwitnesses: [edition.csv]\n")
    with pytest.raises(InputError, match="is an input"):
        edition(own, own, force=True)
    with pytest.raises(InputError, match="not a table's folder"):
        edition(own / "edition.csv", tmp_path)


def test_an_earlier_audits_apparatus_follows_the_edition(folder, out, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "copy")
    (copy / "decisions.yaml").unlink()
    edition(copy, copy / "out")
    assert "Łucja" in (out / "apparatus.xml").read_text("utf-8")
    assert "Łucja" not in (copy / "out" / "apparatus.xml").read_text("utf-8")
    audit([copy], out=copy / "out")
