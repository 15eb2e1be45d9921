"""Every copy of a table answers, and the game's chapters show what its rules say."""

import shutil
from fractions import Fraction
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect, sync_playwright

from bassette.games.bassette import Bassette
from bassette.games.exhibits import face_tables, in_view_always, one_deal
from bassette.report.audit.page import templates
from own_report import own_report
from support import TABLE_1756

CHROMIUM = shutil.which("chromium")
FACES = "games/chapters/faces.html"
SHEETS = [{"name": "style.css"}, {"name": "games/chapters/game.css"}]


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    return own_report(tmp_path_factory.mktemp("own"), 40, 6, slips={(20, 3): 3920}).as_uri()


@pytest.fixture
def opened(browser):
    pages = []

    def open_page(**options):
        pages.append(browser.new_page(**options))
        return pages[-1]

    yield open_page
    for page in pages:
        page.close()


def shown(page):
    return page.locator(".detail:visible")


@pytest.mark.parametrize("scripts", [True, False])
def test_the_headline_link_shows_its_own_cell(opened, report, scripts):
    page = opened(java_script_enabled=scripts)
    page.goto(report)
    page.locator(".lead a", has_text="Row 20, column 3").click()
    # As if the jump had brought another cell under the pointer, and the hand had shaken.
    other = page.locator(".printed td", has_text="Row 22, column 5").bounding_box()
    for shake in (4, 7):
        page.mouse.move(other["x"] + shake, other["y"] + shake)
    expect(shown(page)).to_contain_text("Row 20, column 3: error")
    if scripts:
        page.locator(".printed td", has_text="Row 22, column 1").hover()
        expect(shown(page)).to_contain_text("Row 22, column 1")


@pytest.mark.parametrize("copy", [".exhibit", ".printed"])
@pytest.mark.parametrize("gesture", ["hover", "tap", "focus"])
def test_each_copy_answers(opened, report, copy, gesture):
    page = opened(has_touch=gesture == "tap", java_script_enabled=False)
    page.goto(report)
    getattr(page.locator(f"{copy} td", has_text="Row 19, column 3"), gesture)()
    expect(shown(page)).to_contain_text("Exact value 3019")


def test_a_copy_is_one_tab_stop_with_arrows(opened, report):
    page = opened()
    page.goto(report)
    page.locator(".printed td[tabindex='0']").focus()
    for key, place in [
        ("ArrowUp", "Row 1, column 1"),
        ("ArrowDown", "Row 2, column 1"),
        ("End", "Row 2, column 6"),
        ("ArrowRight", "Row 2, column 6"),
        ("ArrowLeft", "Row 2, column 5"),
    ]:
        page.keyboard.press(key)
        expect(shown(page)).to_contain_text(place)
    expect(page.locator(".printed td[tabindex='0']")).to_have_count(1)
    page.keyboard.press("Escape")
    expect(shown(page)).to_have_count(0)


def test_the_deal_follows_the_rules():
    def outcomes(deal):
        return " ".join(place.outcome for place in deal.places)

    assert outcomes(one_deal()) == "null faced wins loses wins loses null"
    assert outcomes(one_deal(Bassette(null_first=False))).startswith("wins faced")
    assert one_deal().entry.loss == Fraction(1, 14)


def test_the_cases_that_dalembert_bars():
    assert [(one.n, one.k) for one in in_view_always(face_tables()[-1])] == [(51, 3), (49, 1)]


def test_the_switch_works_without_scripts_and_paper_has_every_table(opened):
    pages = templates(outline=SimpleNamespace(studies={"bassette_table": "his"}))
    styles = "".join(map(pages.from_string("{{ asset(name) }}").render, SHEETS))
    page = opened(java_script_enabled=False)
    page.set_content(f"<style>{styles}</style>{pages.get_template(FACES).module.body()}")
    table = page.locator("table:visible")
    expect(table.locator("tbody tr").last).to_have_text("7 10 15 13 9", use_inner_text=True)
    page.get_by_text("1/2 De Moivre").click()
    assert table.inner_text().split()[-125:] == TABLE_1756.read_text("utf-8").split()
    page.keyboard.press("ArrowLeft")
    table.get_by_text("gains 52").last.hover()
    expect(shown(page)).to_contain_text("gains exactly 2/105 of his stake")
    page.emulate_media(media="print")
    expect(table).to_have_count(3)
