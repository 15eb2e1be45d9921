"""The printed edition: what it says, and that LaTeX and the page say the same."""

import csv
import re
import shutil
import subprocess
import unicodedata
from xml.etree import ElementTree

import pytest
import yaml
from openpyxl import load_workbook
from playwright.sync_api import sync_playwright

from bassette.audit.formulas.formula import read_formula
from bassette.audit.reading.witness import read_table
from bassette.cli.edition import edition
from bassette.edition.exports.latex_math import latex_math
from bassette.edition.exports.printed.compose import printed_edition
from bassette.edition.exports.printed.figures import aligned, marked, places_of
from bassette.edition.exports.printed.mathematics import Setter
from bassette.edition.exports.printed.records import Apparatus, Face, Math, Sheet
from bassette.edition.exports.printed.sheets import heading_lines
from bassette.sources.edition_files import publication_of
from bassette.sources.folder import open_folder
from bassette.sources.tables import audit_table
from bassette.table.notation.declared import built_in

CHROMIUM = shutil.which("chromium")
needs_both_setters = pytest.mark.skipif(
    not (CHROMIUM and shutil.which("pdflatex") and shutil.which("pdftotext")),
    reason="needs Chromium, LaTeX and Poppler",
)
AMOUNT = "(1 + col/100)**row"
MARKUP = r"<b>&amp; \input{x} 5% $ #"


def folder_of(path, witnesses, decisions=(), **keys):
    """`witnesses` has each one's rows and further keys, by the stem of its file."""
    for name, (rows, _) in witnesses.items():
        text = "".join("\t".join(map(str, row)) + "\n" for row in rows)
        (path / f"{name}.tsv").write_text(text, "utf-8")
    listed = [{"file": f"{name}.tsv", **own} for name, (_, own) in witnesses.items()]
    documents = {"table": {"witnesses": listed, **keys}, "decisions": {"decisions": [*decisions]}}
    for name, document in documents.items():
        (path / f"{name}.yaml").write_text(yaml.safe_dump({"format_version": 1} | document))
    return path


def amounts(slips=None, years=12):
    def row(n):
        return [n, *((slips or {}).get((n, r), f"{(1 + r / 100) ** n:.4f}") for r in (3, 4))]

    return [["Years", "3 per c.", "4 per c."], *map(row, range(1, years + 1))]


def composed(folder):
    printed = printed_edition(publication_of(audit_table(open_folder(folder))))
    return {section.title: section.blocks for section in printed.sections}


def words(text, unseen=(Face.PHANTOM, Face.MACHINE)):
    def of(piece):
        if isinstance(piece, Math):
            return latex_math(piece).replace(" ", "")
        return piece if isinstance(piece, str) else "" if piece.face in unseen else piece.text

    return " ".join("".join(map(of, text)).split())


def notes(sections, **how):
    (apparatus,) = (block for block in sections["Apparatus"] if isinstance(block, Apparatus))
    return [words(line, **how) for line in apparatus.lines]


def sheets(sections):
    return [block for block in sections["Table"] if isinstance(block, Sheet)]


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as source:
        return list(csv.DictReader(source))


@pytest.fixture(scope="module")
def decided(tmp_path_factory):
    shared = {(3, 4): "1.1429", (6, 3): "1.1491", (9, 3): "1.3408"}
    first = {"printing": "P", "title": "Sums", "citation": "London, p. 12", "date": 1771}
    witnesses = {
        "file_one": (amounts(shared | {(7, 4): "1.3519"}), first),
        "file_two": (amounts(shared | {(11, 3): "1.8342"}), {"printing": "P"}),
        "file_three": (amounts(shared, years=11), {"citation": MARKUP, "date": 1810}),
    }
    signed = {"editor": "N. N.", "by": "printer"}
    decisions = [
        {"row": "3", "column": "4 per c.", "action": "emend", "read": "1.1249", **signed}
        | {"reason": MARKUP},
        {"row": "9", "column": "3 per c.", "action": "keep", "read": "1.3408", "reason": "his own"},
        {"row": "11", "column": "3 per c.", "action": "retranscribe", "witness": "file_two"}
        | {"read": "1.3842", "reason": "blotted"},
        {"row": "5", "part": "label", "action": "emend", "read": "5*", "reason": "a star"},
        {"column": "4 per c.", "part": "heading", "action": "emend", "read": "4 p. c."},
    ]
    folder = tmp_path_factory.mktemp("decided")
    folder_of(folder, witnesses, decisions, formula=AMOUNT, title=MARKUP)
    edition(folder, folder / "out")
    return folder


def test_it_opens_with_the_citations_the_formula_and_the_method(decided):
    sections = composed(decided)
    assert [(words(item.label), words(item.text)) for item in sections["Witnesses"][:2]] == [
        ("A B", "Sums. London, p. 12. 1771. Readings of one printing."),
        ("C", f"{MARKUP}. 1810."),
    ]
    _, formula, meaning, method = (words(block.text) for block in sections["Computation"])
    assert formula == r"\left(1+\dfrac{y}{100}\right)^{x}"
    assert meaning == "where x is the row’s argument and y is the column’s argument."
    assert method == "In A, computing directly reproduces 20 of 24 entries, rounded to nearest."
    assert "file" not in (decided / "out/edition.tex").read_text("utf-8").partition("{document}")[2]


def test_a_witness_with_no_citation_goes_by_the_best_that_is_known(tmp_path):
    witnesses = {
        "one": (amounts(), {"printing": "1771"}),
        "two": ([["Table of Smart"], [], *amounts()], {"date": 1726}),
        "three": ([["A table"], [], *amounts()], {"name": "Price"}),
        "four": (amounts(), {}),
    }
    items = composed(folder_of(tmp_path, witnesses))["Witnesses"][:4]
    wanted = ["The printing of 1771.", "Table of Smart. 1726.", "Price.", "four."]
    assert [words(item.text) for item in items] == wanted


def test_the_apparatus_is_terse_and_has_the_editors_words_alone(decided):
    sections = composed(decided)
    assert notes(sections) == [
        "Headings 4 p. c.* ] 4 per c. A B C.",
        f"3 (4 p. c.) 1.1249* ] 1.1429 A B C (printer’s fault: {MARKUP}).",
        "5* (label) 5** ] 5 A B C (a star).",
        "6 (3 per c.) 1.1491! ] comp. 1.1941.",
        "7 (4 p. c.) 1.3159? ] 1.3519 A.",
        "9 (3 per c.) 1.3408† ] sic (his own).",
        "11 (3 per c.) 1.3842‡ ] retr. from 1.8342 B (blotted).",
    ]
    assert "(his own). [The computation gives 1.3048." in notes(sections, unseen=())[5]


@pytest.mark.parametrize("typed", ["1.1249", "1,1249"])
def test_an_edition_has_one_decimal_mark(tmp_path, typed):
    points = amounts({(3, 4): "1.1429", (6, 3): "1.1491"})
    commas = [points[0], *([str(text).replace(".", ",") for text in row] for row in points[1:])]
    witnesses = {"one": (commas, {"decimal": "comma"}), "two": (points, {"decimal": "point"})}
    decision = {"row": "3", "column": "4 per c.", "action": "emend", "read": typed}
    folder_of(tmp_path, witnesses, [decision], formula=AMOUNT)
    assert notes(composed(tmp_path)) == [
        "3 (4 per c.) 1,1249* ] 1,1429 one two.",
        "6 (3 per c.) 1,1491! ] comp. 1,1941.",
    ]
    edition(tmp_path, tmp_path / "out")
    assert rows_of(tmp_path / "out/edition.csv")[2]["4 per c."] == "1,1249"


@pytest.mark.parametrize("is_kept", [False, True])
def test_a_witness_that_lacks_a_cell_is_not_said_to_read_it(tmp_path, is_kept):
    whole = amounts(years=30)
    witnesses = {"A": (whole[:10] + whole[15:], {}), "B": (whole, {})}
    decision = {"row": "10", "column": "3 per c.", "action": "keep", "read": "1.3439"}
    folder_of(tmp_path, witnesses, [decision] * is_kept)
    assert notes(composed(tmp_path))[0].startswith(f"10 (3 per c.) 1.3439{'!†'[is_kept]} ] om. A.")


def test_a_cell_kept_in_a_run_says_where_the_other_witness_has_it(tmp_path):
    true = amounts(years=30)
    shifted = amounts({(n, 3): true[n + 1][1] for n in range(9, 15)}, years=30)
    decision = {"row": "11", "column": "3 per c.", "action": "keep", "read": "1.3842"}
    folder_of(tmp_path, {"A": (true, {}), "B": (shifted, {})}, [decision], formula=AMOUNT)
    assert "11 (3 per c.) 1.3842† ] displaced to 10 B." in notes(composed(tmp_path))


def test_a_formula_stands_over_its_column_as_the_edition_heads_it(tmp_path):
    rows = [["Years", "2 per c.", "12 per c."], *amounts()[1:]]
    decision = {"column": "2 per c.", "part": "heading", "action": "emend", "read": "3 per c."}
    formula = {"2 per c.": "1.03**row", "@3": "1.04**row"}
    folder_of(tmp_path, {"a": (rows, {})}, [decision], formula=formula)
    assert [words(block.text) for block in composed(tmp_path)["Computation"][1:3]] == [
        "1.03^{x} under 3 per c.",
        "1.04^{x} under 12 per c.",
    ]


def test_a_notation_is_said_of_its_own_columns_only(tmp_path):
    rows = [[n, 7 * n, f"{47 * n % 360 // 30} {47 * n % 30} 0 0"] for n in range(1, 13)]
    keys = {"formula": {"Days": "7*row", "Motion": "47*row"}}
    keys["notations"] = {"circle": {"like": "signs", "modulo": 360, "title": "signs"}}
    keys["notation"] = "Motion: circle"
    folder_of(tmp_path, {"a": ([["N", "Days", "Motion"], *rows], {})}, **keys)
    said = [words(block.text) for block in composed(tmp_path)["Computation"]]
    assert "The values are printed as signs under Motion." in said


def test_a_stale_label_or_heading_is_named_as_such(tmp_path):
    decisions = [
        {"column": "9 per c.", "part": "heading", "action": "emend", "read": "8 per c."},
        {"row": "99", "part": "label", "action": "emend", "read": "98"},
    ]
    sections = composed(folder_of(tmp_path, {"a": (amounts(), {})}, decisions))
    assert [words(one.text).split(" (")[0] for one in sections["Stale decisions, not applied"]] == [
        "The heading of column 9 per c.",
        "The label of row 99",
    ]


def test_a_fraction_alone_stands_under_those_of_mixed_numbers():
    cells = aligned(["1/16", "1", "1 1/16"], None, ".", 20).cells
    assert cells["1/16"][0].face == Face.PHANTOM and cells["1"][0] == "1"
    assert cells["1/16"][0].text.strip() == "0"


def test_labels_and_headings_are_the_editions_in_every_export(decided):
    out = decided / "out"
    for table in (read_table(out / "edition.csv"), read_table(out / "edition.xml")):
        assert (table.columns, table.rows[4]) == (["3 per c.", "4 p. c."], "5*")
    book = load_workbook(out / "edition.xlsx")
    assert book["Edition"]["C1"].value == "4 p. c." and book["Edition"]["A6"].fill.fill_type
    assert [row[:3] for row in book["Apparatus"].values if "(" in row[0] + row[1]] == [
        ("(headings)", "4 p. c.", "4 p. c."),
        ("5*", "(labels)", "5*"),
    ]
    listed = rows_of(out / "apparatus.csv")
    assert {(r["part"], r["lemma"], r["printed"]) for r in listed if r["part"] != "entry"} == {
        ("heading", "4 p. c.", "4 per c."),
        ("label", "5*", "5"),
    }
    apps = ElementTree.parse(out / "edition.xml").findall(".//{*}app[@subtype]")
    assert [app.findtext("{*}rdg") for app in apps] == ["4 per c.", "5"]


@pytest.mark.parametrize(
    ("action", "note"),
    [
        (None, "1.3439 … 1.5580! ] displaced."),
        ("keep", "1.3439 … 1.5580† ] displaced (why)."),
        # The shift has lost the value of row 9, and moving the others doesn't restore it.
        (
            "emend",
            "1.3439 … 1.5126* ] 1.3439 … 1.5580; displaced (why). (3 per c.) 1.3439! ] displaced.",
        ),
    ],
)
def test_a_displaced_run_is_one_entry(tmp_path, action, note):
    true = amounts(years=30)
    shifted = amounts({(n, 3): true[n + 1][1] for n in range(9, 15)}, years=30)
    decision = {"row": "9", "column": "3 per c.", "part": "run", "action": action, "reason": "why"}
    folder_of(tmp_path, {"a": (shifted, {})}, [decision] if action else [], formula=AMOUNT)
    sections = composed(tmp_path)
    assert notes(sections) == [f"9 (rows 9 to 14 of 3 per c.) {note}"]
    signed = [row for row in sheets(sections)[0].rows if words(row[1])[-1] in "!†*"]
    assert len(signed) == (1 if action == "keep" else 6)
    edition(tmp_path, tmp_path / "out")
    runs = [row["run"] for row in rows_of(tmp_path / "out/apparatus.csv")]
    assert runs == ["rows 9 to 14 of 3 per c."] + [""] * (action == "emend")
    assert len(ElementTree.parse(tmp_path / "out/edition.xml").findall(".//{*}app")) == len(runs)
    assert len(read_table(tmp_path / "out/edition.xml").rows) == 30


@pytest.mark.parametrize(
    ("formula", "wanted"),
    [
        ("120*sin(radians(row/2))", r"120\operatorname{sin}(x/2)^\circ"),
        ("3/row/(row+1)", r"\dfrac{3}{x(x+1)}"),
        ("2*(row/3)", r"2\cdot\dfrac{x}{3}"),
        ("1-(row-2)*-row", "1-(x-2)(-x)"),
        ("(-2)**(row/2)", "(-2)^{x/2}"),
        ("2**(1/(3*row))", "2^{1/(3x)}"),
        ("(row**2)**3", "(x^{2})^{3}"),
        ("sin(row)*row", r"\operatorname{sin}x\cdotx"),
        ("sin(row)**2", r"(\operatorname{sin}x)^{2}"),
        ("log10(row+1)", r"\operatorname{log}_{10}(x+1)"),
        ("sum(k+1, k, 1, row)*2", r"\left(\sum_{k=1}^{x}(k+1)\right)\cdot2"),
        ("factorial(row-1)*cbrt(row)", r"(x-1)!\sqrt[{3}]{x}"),
    ],
)
def test_a_formula_has_the_brackets_that_it_needs(formula, wanted):
    source = latex_math(Setter({"row": "x"})(read_formula(formula)))
    assert re.sub(r" |\\math(open|close)", "", source) == wanted


@pytest.mark.parametrize(
    ("text", "notation", "wanted"),
    [
        ("83 41 4", "sexagesimal", "83;41,4"),
        ("-0 41 4", "sexagesimal", "−0;41,4"),
        ("1 7 3½", "lsd", "£1 7s. 3½d."),
        ("5 13 46", "degrees", "5° 13′ 46″"),
        *((text, "lsd", text) for text in ("1l. 7d.", "1 l7 3", "1 7 3 ?", "2.19.10")),
    ],
)
def test_a_reading_is_marked_only_if_that_loses_nothing(text, notation, wanted):
    assert marked(text, built_in()[notation]) == wanted


@pytest.mark.parametrize(
    "text",
    [
        "2 19 10",
        "2l. 19s. 10d.",
        "2l.19s.10d.",
        "£2 19 10",
        "2 l. 19 s. 10 d.",
        "2:19:10",
        "2.19.10",
    ],
)
def test_money_is_cut_into_its_places_however_it_is_written(text):
    assert places_of(text, built_in()["lsd"]) == {0: "2", 1: "19", 2: "10"}


@pytest.mark.parametrize(
    "text", ["2 l9 10", "2 19 10*", "2 19 10)", "2 19 10 ?", "2.19", "2 19 1O"]
)
def test_no_letter_or_sign_is_dropped_to_align_a_cell(text):
    assert places_of(text, built_in()["lsd"]) is None


def test_a_heading_breaks_only_between_its_phrases():
    assert heading_lines("3 per c.", 1) == ["3 per c."]
    assert heading_lines("Annuity at 4½ per cent.", 1) == ["Annuity at", "4½ per cent."]


def test_a_narrow_table_is_folded_and_long_headings_are_numbered(tmp_path):
    heads = ["n", "The square of the number", "Its cube"]
    rows = [heads, *([n, n**2 + 900 * (n == 50), n**3] for n in range(1, 201))]
    formula = {"square": "row**2", "cube": "row**3"}
    sections = composed(folder_of(tmp_path, {"a": (rows, {})}, formula=formula))
    read = [
        [words(cell).rstrip("!") for cell in row[left : left + 3]]
        for sheet in sheets(sections)
        for left in range(0, len(sheet.columns), 3)
        for row in sheet.rows
        if row[left]
    ]
    assert read == [list(map(str, row)) for row in rows[1:]]
    assert len(sheets(sections)[0].columns) > 3
    assert words(sheets(sections)[0].columns[1].heading[0]) == "(1)"
    assert notes(sections) == ["50 (1) 3400! ] comp. 2500."]


def both_pdfs(out, paper=None):
    """That of edition.tex, and Chromium's of the page without script."""
    command = ["pdflatex", "-interaction=batchmode", "-halt-on-error", "edition.tex"]
    subprocess.run(command, cwd=out, check=True, capture_output=True)
    assert "Overfull \\hbox" not in (out / "edition.log").read_text("latin-1")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-quic"])
        page = browser.new_page(java_script_enabled=False)
        page.goto((out / "report.html").as_uri())
        if paper:
            page.get_by_label(paper).check()
        page.pdf(path=out / "report.pdf", format="A4")
    return out / "edition.pdf", out / "report.pdf"


def letters(pdf):
    """In the order of reading, less the numbers of the pages."""
    pages = subprocess.check_output(["pdftotext", "-raw", pdf, "-"]).decode().split("\f")
    text = "".join(re.sub(rf"^{n}\n|\n{n}\n$", "", page) for n, page in enumerate(pages, start=1))
    return "".join(unicodedata.normalize("NFKC", text).replace("’", "'").split())


@needs_both_setters
@pytest.mark.xdist_group("page")
@pytest.mark.parametrize("machine_notes", [False, True])
def test_latex_and_the_page_print_the_same(decided, tmp_path, machine_notes):
    edition(decided, tmp_path, machine_notes=machine_notes)
    tex, page = map(letters, both_pdfs(tmp_path))
    # Each draws a tall bracket in its own way.
    formula = re.compile("(?<=comparedwith).*?(?=where)")
    assert formula.sub("", tex) == formula.sub("", page)
    assert all(
        sorted(filter(str.isalnum, formula.search(one)[0])) == [*"0011xy"] for one in (tex, page)
    )
    assert page.count(MARKUP.replace(" ", "")) == 3
    assert ("Thecomputationgives" in page) == machine_notes


@needs_both_setters
@pytest.mark.xdist_group("page")
@pytest.mark.parametrize(
    ("paper", "said"), [("the machine’s notes", "[Thecomputationgives"), ("this audit", "Findings")]
)
def test_the_pages_switch_needs_no_script(decided, paper, said):
    text = letters(both_pdfs(decided / "out", paper)[1])
    assert said in text and ("Apparatus" in text) == (paper != "this audit")


@needs_both_setters
@pytest.mark.xdist_group("page")
def test_places_and_points_stand_over_one_another(tmp_path):
    rows = [
        ["n", "Price", "Chord", "Rate"],
        [1, "7l. 11s. 4d.", "8;13,5", "6.5"],
        [2, "117l. 9s. 10½d.", "108;3,45", "126.125"],
        *([n, f"{20 + n}l. 1s. 1d.", f"{40 + n};1,1", f"{60 + n}.25"] for n in (3, 4, 5)),
    ]
    edition(folder_of(tmp_path, {"a": (rows, {})}), tmp_path / "out")
    for pdf in both_pdfs(tmp_path / "out"):
        boxes = subprocess.check_output(["pdftotext", "-bbox", pdf, "-"]).decode()
        found = re.findall(r'xMin="([\d.]+)".*?xMax="([\d.]+)".*?>(.*?)</word>', boxes)
        left, right = ({box[2]: float(box[side]) for box in reversed(found)} for side in (0, 1))
        digit = (right["117"] - left["117"]) / 3
        for one, other in [("7", "117"), ("£", "117"), ("11", "9"), ("s.", "9"), ("8;", "108;")]:
            assert right[one] == pytest.approx(right[other], abs=0.4), (pdf, one)
        assert right["d."] == pytest.approx(left["10½"] + 2 * digit, abs=0.4)
        assert left["6.5"] == pytest.approx(left["126.125"] + 2 * digit, abs=0.4)


@needs_both_setters
@pytest.mark.xdist_group("page")
@pytest.mark.parametrize("has_script", [True, False])
def test_a_huge_page_prints_every_cell_and_builds_none_before(tmp_path, has_script):
    columns = range(1, 21)
    rows = [["n", *columns], *([n, *(100_000 + 100 * n + j for j in columns)] for n in range(260))]
    folder_of(tmp_path, {"a": (rows, {})}, title="</noscript>", formula="100000 + 100*row + col")
    edition(tmp_path, tmp_path / "out")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-quic"])
        page = browser.new_page(java_script_enabled=has_script)
        page.goto((tmp_path / "out/report.html").as_uri())
        assert (page.locator("#printed td").count() == 0) == has_script
        page.pdf(path=tmp_path / "page.pdf", format="A4")
    printed = subprocess.check_output(["pdftotext", tmp_path / "page.pdf", "-"]).decode().split()
    assert {"</noscript>", *(str(cell) for row in rows[1:] for cell in row[1:])} <= set(printed)
