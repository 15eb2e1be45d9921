import html
import re
import shutil
import subprocess
from types import SimpleNamespace

import pytest

from bassette.project.steps.table_audits import audit
from bassette.report.page import description, findings_text
from bassette.report.results import Results
from own_report import own_report, report_on
from support import ROOT


def leads(report):
    return " ".join(report.with_name("findings.txt").read_text("utf-8").split("\n\n")[0].split())


@pytest.mark.parametrize(
    "witness, held, limit",
    [
        (
            {"name": "another", "kind": "scan"},
            "transcription",
            "though the printed page may differ",
        ),
        (
            {"name": "copy", "kind": "modern retyping", "compared_with_print": False},
            "modern retyping",
            "but it has not been compared with the printed page",
        ),
        (
            {"name": "copy", "compared_with_print": True},
            "transcription",
            "and it has been compared with the printed page",
        ),
    ],
)
def test_a_clean_headline_carries_its_limit(tmp_path, witness, held, limit):
    report = own_report(tmp_path, 5, 2, table={"witnesses": [witness]})
    assert leads(report) == (
        f"- Our one {held} of “Sums” has no fault in the 10 cells checked, {limit}. "
        "The smallest slip that would have been caught is 1 in the last place."
    )


def test_a_large_table_opens_on_its_largest_fault(tmp_path):
    report = own_report(tmp_path, 60, 12, slips={(40, 11): 11940, (2, 1): 1020})
    assert "has 2 faulty cells. Row 40, column 11 reads 11940" in leads(report)
    exhibit = re.search("<aside.*</aside>", report.read_text("utf-8"), re.S)[0]
    assert '<td class="error" tabindex="0">11940<' in exhibit
    assert "in part" in exhibit and ">1020<" not in exhibit


def test_a_table_without_a_formula_is_not_called_clean(tmp_path):
    report = own_report(tmp_path, 12, 2, formula=False)
    assert "was not recomputed" in leads(report) and "no fault" not in leads(report)
    assert "<title>Sums, examined" in report.read_text("utf-8")


def example_report(root, with_formula):
    """On the two copies in docs/example: each has a slip of its own, and they share a third."""
    folder = shutil.copytree(ROOT / "docs/example", root / "interest")
    if not with_formula:
        table = folder / "table.yaml"
        table.write_text(re.sub("formula: .*", "", table.read_text("utf-8")), "utf-8")
    results = root / "results"
    page = results / "edition/interest/report.html"
    audit(folder / "table.yaml", results / "audit/interest.parquet", page=page)
    page = report_on(results, folder)
    return page, " ".join(findings_text(page).split("\n\n")[0].split())


def test_two_copies_open_on_the_largest_fault_of_either_and_count_a_shared_one_once(tmp_path):
    page, opening = example_report(tmp_path, with_formula=True)
    assert "have 3 faulty cells. Row 18, column 5 per c. reads 2.4866 in copy “second”" in opening
    assert "reads 1.6100 in both copies, where 1.6010 is expected" in opening
    assert "rounding rule to be truncation" in opening and "also allow" not in opening
    exhibit = re.search("<aside.*</aside>", page, re.S)[0]
    assert ">2.4866<" in exhibit and ">1.6100<" in exhibit
    assert "compound interest, recomputed" in page


def test_a_fault_found_without_a_formula_does_not_pass_for_a_recomputation(tmp_path):
    page, opening = example_report(tmp_path, with_formula=False)
    assert "were not recomputed, and have 1 faulty cell and 2 suspect cells" in opening
    assert "reads 1.6100 in both copies, where its neighbours suggest about 1.6010" in opening
    assert "rounding rule" not in opening and ", recomputed" not in page
    assert "share no faults" not in page and "recomputed value" not in page


def test_a_result_that_is_not_catalogued_is_described_by_its_columns(tmp_path):
    own_report(tmp_path, 3, 1)
    text = description("audit/sums", Results(tmp_path / "results"), SimpleNamespace(tables=[]))
    assert text.startswith("A table of ") and "printed" in text


ARTICLE = {
    "authors": ["Baldwin, Roger R.", "Cantey, Wilbert E."],
    "title": "The Optimum Strategy in Blackjack",
    "in": "JASA",
    "year": 1956,
    "pages": "429–439",
}
AWKWARD = {
    "author": "Smith, Jones, Brown and Sons",
    "title": r"5% & $1 for #2_a {b ^ ~ \input <i>",
    "place": "Zürich",
    "year": 1700,
}
SOURCES = [
    {"citation": ARTICLE, "cites": [AWKWARD, AWKWARD | {"title": "Another"}]},
    {
        "citation": {"text": "A loose note"},
        "cites": [ARTICLE | {"title": "The optimum strategy in Black Jack"}],
    },
]


@pytest.fixture
def cited(tmp_path):
    page = own_report(tmp_path, 3, 1, sources=SOURCES).read_text("utf-8")
    return page, html.unescape(re.search('<pre class="bibtex">(.*?)</pre>', page, re.S)[1])


def test_each_work_is_cited_once_under_a_key_of_its_own(cited):
    page, entries = cited
    assert page.count("Baldwin, Roger R. and Wilbert E. Cantey.") == 1
    assert re.findall(r"^@(\w+)\{(.*),", entries, re.M) == [
        ("misc", "bassette-report"),
        ("misc", "aloose"),
        ("article", "baldwin1956"),
        ("book", "smith1700"),
        ("book", "smith1700-2"),
        ("misc", "sums"),
    ]
    assert "author = {Baldwin, Roger R. and Cantey, Wilbert E.}" in entries
    assert "pages = {429--439}" in entries


@pytest.mark.skipif(
    not all(map(shutil.which, ["bibtex", "pdflatex", "pdftotext"])), reason="needs LaTeX"
)
def test_bibtex_prints_awkward_text_as_it_stands(tmp_path, cited):
    (tmp_path / "works.bib").write_text(cited[1], "utf-8")
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\begin{document}Text.\nocite{*}"
        r"\bibliographystyle{plain}\bibliography{works}\end{document}"
    )
    latex = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper"]
    for command in (latex, ["bibtex", "paper"], latex, ["pdftotext", "paper.pdf"]):
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    text = " ".join((tmp_path / "paper.txt").read_text("utf-8").split())
    for words in ("Smith, Jones, Brown and Sons", "5% & $1 for #2", "{b", r"\input <i>"):
        assert words in text
