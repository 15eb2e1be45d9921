import re
import shutil

import pytest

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
