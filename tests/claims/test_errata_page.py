import re
import shutil

import pytest
from markupsafe import Markup

from bassette.project.steps.report_page import report
from bassette.project.steps.statements import judge
from bassette.report.bibliography import Citation
from bassette.report.outline import (
    Outline,
    ReportedSource,
    ReportedStatements,
    VerdictReader,
)
from bassette.report.page import PAPER, report_pages
from bassette.report.results import Results
from support import ROOT


def page_of(folder):
    """On the one file of verdicts under `folder`."""
    results, (file,) = Results(folder), folder.glob("claims/*.parquet")
    claims = VerdictReader(results).take(file.stem, len(results.rows(f"claims/{file.stem}")))
    source = ReportedSource("A text", Citation("A text"), [], [ReportedStatements(claims)])
    return report_pages(results, Outline([source], {}), [])[PAPER]


@pytest.fixture
def own_page(tmp_path, claims_file):
    file = claims_file(
        "figure, expression: 2/38, printed: 5.4%, place: <i>p. 3",
        'identity, left: "sum(k, k, 1, n)", right: n*(n + 1)/3, symbols: {n: whole}',
        "figure, expression: 1/2, printed: 0.5",
    )
    judge([file], tmp_path / "claims/own.parquet")
    return page_of(tmp_path)


def test_an_erratum_has_its_place_and_its_change_marked(own_page):
    first, second = re.findall(r'<li class="erratum".*?</li>', own_page, re.DOTALL)
    assert "&lt;i&gt;p. 3." in first
    assert "for 5.4% read 5.3%" in first
    assert "No place is recorded." in second
    assert 'n*(n + 1)/<mark class="changed">2</mark>' in second


def test_every_erratum_is_linked_and_every_link_has_its_erratum(own_page):
    anchors = re.findall(r'id="(erratum-[^"]*)"', own_page)
    assert anchors == ["erratum-s1", "erratum-s2"]
    assert set(re.findall(r'href="#(erratum-[^"]*)"', own_page)) == set(anchors)


def test_an_approximation_that_is_off_is_neither_an_erratum_nor_called_wrong(tmp_path, claims_file):
    file = claims_file(
        "figure, expression: 2/38, printed: 5.4%, offered_as: approximation",
        "figure, expression: 1/2, printed: 0.5, offered_as: approximation",
    )
    judge([file], tmp_path / "claims/own.parquet")
    page = page_of(tmp_path)
    assert "1 holds and 1 is an approximation that is off" in page
    for accusation in (
        'class="erratum"',
        "#erratum-",
        "✗ wrong",
        "statement is wrong",
        "read 5.3%",
    ):
        assert accusation not in page


@pytest.mark.parametrize(
    ("printed", "words", "mended"),
    [
        ("1396 to 1493", "for 1493 read 1439", '1396 to <mark class="changed">1439</mark>'),
        ("1369 to 1439", "for 1369 read 1396", '<mark class="changed">1396</mark> to 1439'),
    ],
)
def test_only_the_wrong_side_of_odds_is_corrected(tmp_path, claims_file, printed, words, mended):
    file = claims_file(f"figure, expression: 1396/2835, printed: {printed}")
    judge([file], tmp_path / "claims/own.parquet")
    page = page_of(tmp_path)
    assert words in page and mended in page


def test_verdicts_stored_by_the_release_still_give_errata(tmp_path):
    (tmp_path / "claims").mkdir()
    shutil.copy(ROOT / "tests/release/5faaeec/results/claims.parquet", tmp_path / "claims")
    errata = re.findall(r'<li class="erratum".*?</li>', page_of(tmp_path), re.DOTALL)
    assert len(errata) == 4
    assert all("No place is recorded." in one and "read" in one for one in errata)


RIGHT, WRONG = "figure, expression: 1/2, printed: 0.5", "figure, expression: 1/2, printed: 0.6"


@pytest.mark.parametrize(
    ("key", "other", "said"),
    [
        (
            "conclusion",
            RIGHT,
            "goes no further. The result that it leads to is right: So it says.",
        ),
        ("conclusion", WRONG, "0.5. The result that it leads to is wrong too: So it says."),
        ("conclusion", "unavailable, needs: [a letter]", "0.5. The result that it leads to cannot"),
        ("see_also", RIGHT, "in a result itself. A related statement is right: So it says."),
        ("see_also", WRONG, "in a result itself. A related statement is wrong too: So it says."),
    ],
)
def test_what_rests_on_an_erratum_is_named_with_its_own_verdict(
    tmp_path, claims_file, key, other, said
):
    judge([claims_file(f"{WRONG}, {key}: s2", other)], tmp_path / "claims/own.parquet")
    first = re.search(r'<li class="erratum".*?</li>', page_of(tmp_path), re.DOTALL)[0]
    assert said in Markup(first).striptags()


def test_the_editors_words_stay_text(tmp_path, claims_file):
    file = claims_file(f"{WRONG}, title: <u>a, context: <u>b, quotation: <u>c 0.6")
    judge([file], tmp_path / "claims/own.parquet")
    page = page_of(tmp_path)
    assert "<u>" not in page
    assert all(f"&lt;u&gt;{letter}" in page for letter in "abc")


def written(tmp_path, source):
    """The paper on one bundled source, its list of statements, and its findings."""
    judge([ROOT / "data" / source / "claims.yaml"], tmp_path / "claims/old_texts.parquet")
    files = [tmp_path / name for name in ("report.html", "report/statements.html", "findings.txt")]
    report(tmp_path, [], files[0], files[2], [source], "", [files[1]])
    return [" ".join(file.read_text("utf-8").split()) for file in files]


def test_the_doubt_about_a_translation_goes_wherever_its_erratum_does(tmp_path):
    paper, statements, findings = written(tmp_path, "dalembert_1752_bassette")
    doubt = "may be the translator’s"
    assert doubt in paper[paper.index('id="errata"') :]
    assert doubt in re.search('<li class="lead">.*?</li>', paper)[0]
    assert doubt in findings
    assert 'class="claim ' in statements and 'class="claim ' not in paper
    assert Markup(statements).striptags().count("no page numbers") == 1
    assert not re.search(r"\bda-\w", Markup(paper + statements).striptags())


def test_wrong_odds_are_a_wrong_result_and_a_wrong_step_is_not(tmp_path):
    paper, *_ = written(tmp_path, "arbuthnot_1692")
    odds, share = re.findall(r'<li class="erratum".*?</li>', paper)
    assert "in a result itself" in odds and "no further" not in odds
    assert "no further" in share and "244 to 251" in share
    assert "A language model put the statements into words" in paper
