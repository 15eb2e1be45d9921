"""The paper and its companions: which a project has, and what goes where."""

import shutil

import pytest

from bassette.report.page import _linked, findings_text
from bassette.sources.plan import make_plan
from support import ROOT


@pytest.mark.parametrize(
    "sources, names",
    [
        ("all", {"statements", "details", "britannica", "baldwin", "blackjack"}),
        (["demoivre_1756_bassette"], {"statements", "details"}),
        (["hoyle_pharaon"], set()),
        ("own", set()),
    ],
)
def test_a_project_has_the_companions_that_its_sources_fill(tmp_path, monkeypatch, sources, names):
    if sources == "own":
        shutil.copytree(ROOT / "docs/example", tmp_path / "data/mine")
    monkeypatch.chdir(tmp_path)
    assert {companion.name for companion in make_plan(sources).companions} == names


def test_a_link_is_pointed_from_its_own_page_at_the_page_with_its_anchor():
    def pages(*targets):
        links = "".join(f'<a class="to" href="{target}">' for target in targets)
        return {
            "report.html": f'<h2 id="one"><p id="both">{links}',
            "report/long.html": f'<li class="x" id="é&amp;"><p id="both">{links}',
        }

    linked = _linked(pages("#one", "#%C3%A9%26", "#both", "edition/a.csv", "data:,a/../b"))
    in_paper = pages("#one", "report/long.html#%C3%A9%26", "#both", "edition/a.csv", "data:,a/../b")
    beside = pages("../report.html#one", "#%C3%A9%26", "#both", "../edition/a.csv", "data:,a/../b")
    assert linked["report.html"] == in_paper["report.html"]
    assert linked["report/long.html"] == beside["report/long.html"]


def test_the_papers_leads_come_first_and_no_finding_is_lost_or_repeated():
    paper = '<li class="lead">A</li><li class="finding">B</li><li class="lead">C</li>'
    companion = '<li class="lead">C</li><li class="lead">D</li><li class="finding">E</li>'
    assert findings_text(paper, companion) == "- A\n- C\n\n- D\n- B\n- E\n"
