import base64
import csv
import re
import shutil
import subprocess

import pytest
from playwright.sync_api import expect, sync_playwright

from own_report import own_report
from support import report_files

PHONE = 390
MOST_PAGES = 20
LEAST_FIGURE_TEXT = 9  # pixels
CHROMIUM = (
    shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on the PATH")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-quic"])


@pytest.fixture(params=[360, PHONE, 1280], ids=["small phone", "phone", "desktop"])
def page(browser, built, request):
    """Whatever a test does, the page must raise no error and ask for nothing outside itself."""
    page, trouble = browser.new_page(viewport={"width": request.param, "height": 800}), []
    page.on("pageerror", trouble.append)
    page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
    page.on(
        "request",
        lambda r: r.is_navigation_request() or r.url.startswith("data:") or trouble.append(r.url),
    )
    page.goto((built.results / "report.html").as_uri())
    yield page
    page.close()
    assert trouble == []


def visit_each(page, built):
    """Opens the paper and its companions in turn."""
    for path in report_files(built.results):
        page.goto(path.as_uri())
        yield path.name


def test_nothing_overflows_and_every_picture_shows(page, built):
    pictured = "[...document.images].every(i => i.naturalWidth > 0 && i.alt.length > 20)"
    for name in visit_each(page, built):
        settle(page)
        width = page.evaluate("document.documentElement.scrollWidth")
        assert width <= page.viewport_size["width"], name
        assert page.evaluate(pictured), name
        assert page.evaluate(CLIPPED_IN_SILENCE) == [], name


@pytest.mark.parametrize("scripts", [True, False])
@pytest.mark.parametrize("width", [PHONE, 1280])
def test_the_contents_are_within_reach_at_the_foot_of_the_paper(browser, built, width, scripts):
    page = browser.new_page(viewport={"width": width, "height": 800}, java_script_enabled=scripts)
    page.goto((built.results / "report.html").as_uri() + "#bibliography")
    if width == PHONE:
        expect(page.locator(".to-contents")).to_be_in_viewport()
        page.locator(".to-contents").click()
    link = page.locator('#contents a[href="#errata"]')
    expect(link).to_be_in_viewport()
    link.click()
    expect(page.locator("#errata")).to_be_in_viewport()
    if scripts and width == PHONE:
        expect(link).to_be_hidden()
    page.close()


@pytest.mark.parametrize("gesture", ["hover", "focus"])
def test_a_cell_shows_its_exact_value(page, gesture):
    cell = page.locator("table.printed td", has_text="Row 7, column 4:").first
    assert not cell.locator(".detail").is_visible()
    getattr(cell, gesture)()
    assert "35/2" in cell.locator(".detail").inner_text()
    box = cell.locator(".detail").bounding_box()
    assert box["x"] >= 0 and box["x"] + box["width"] <= page.viewport_size["width"]


def test_a_table_downloads(page):
    with page.expect_download() as download:
        page.get_by_role("link", name="bassette_loss.csv", exact=True).click()
    with download.value.path().open(encoding="utf-8-sig") as source:
        assert "1/600" in [row["loss"] for row in csv.DictReader(source)]


@pytest.fixture
def phone(browser):
    page = browser.new_page(viewport={"width": PHONE, "height": 844})
    yield page
    page.close()


def settle(page):
    page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
    for _ in range(3):
        page.evaluate("new Promise(requestAnimationFrame)")


CLIPPED_IN_SILENCE = """() => [...document.querySelectorAll('main *')].filter(box =>
    getComputedStyle(box).overflowX != 'visible' && box.scrollWidth > box.clientWidth + 1
    && !box.closest('svg') && !getComputedStyle(box, '::before').content.includes('Scroll')
).map(box => box.textContent.slice(0, 80))"""

# The text of each row's cells that can be seen, and whether all of that text can.
IN_VIEW = """box => [...box.querySelectorAll('tbody tr')].flatMap(row => [...row.cells].map(cell => {
    const text = document.createRange(), frame = box.getBoundingClientRect();
    text.selectNode(cell.firstChild);
    const {left, right} = text.getBoundingClientRect();
    const from = cell.cellIndex ? row.cells[0].getBoundingClientRect().right : frame.left;
    const inked = getComputedStyle(cell).color != 'rgba(0, 0, 0, 0)';
    return inked && right > from + 1 && left < frame.right - 1
        && [cell.firstChild.textContent, left >= from - 1 && right <= frame.right + 1];
})).filter(Boolean)"""


def test_the_chart_and_the_tables_of_numbers_fit_a_phone(phone, built):
    phone.goto((built.results / "report/blackjack.html").as_uri())
    for text in ("Pair hands", "each system wins", "SCORE", "After splits"):
        box = phone.locator(".scroll", has_text=text).first
        assert box.evaluate("box => box.scrollWidth <= box.clientWidth"), text


def test_a_wide_table_keeps_its_labels_and_never_shows_part_of_a_number(phone, tmp_path):
    phone.goto(own_report(tmp_path, rows=4, columns=16).as_uri())
    settle(phone)
    assert phone.evaluate(CLIPPED_IN_SILENCE) == []
    box, seen = phone.locator(".scroll:has(.printed)"), set()
    for offset in range(0, box.evaluate("box => box.scrollWidth"), 47):
        box.evaluate("(box, offset) => box.scrollLeft = offset", offset)
        settle(phone)
        shown = dict(box.evaluate(IN_VIEW))
        assert all(shown.values()), (offset, shown)
        assert {"1", "2", "3", "4"} <= set(shown)
        seen |= set(shown)
    assert len(seen) == 4 + 4 * 16


def test_the_text_of_every_figure_can_be_read_on_a_phone(phone, built):
    shown = "[...document.images].map(i => [i.alt, i.src, i.clientWidth])"
    figures = [figure for _ in visit_each(phone, built) for figure in phone.evaluate(shown)]
    assert figures
    for name, address, width in figures:
        drawing = base64.b64decode(address.partition(",")[2]).decode()
        points = float(re.search(r'viewBox="0 0 ([\d.]+)', drawing)[1])
        # Matplotlib draws letters 100 units high, and scales each text and each exponent in it.
        sizes = []
        for scale, letters in re.findall(r'scale\(([\d.]+) -\1\)">(.*?)</g>', drawing, re.S):
            inner = re.findall(r"<use [^>]*scale\(([\d.]+)\)", letters)
            sizes.append(100 * float(scale) * min(map(float, inner), default=1))
        assert min(sizes) * width / points >= LEAST_FIGURE_TEXT, name


def test_the_paper_opens_on_a_picture_a_worked_cell_and_the_table(page):
    expect(page.locator(".worked svg")).to_be_in_viewport(ratio=1)
    assert "1602 means that he loses 1/1602 of his stake" in page.locator(".worked").inner_text()
    assert "printed page" in page.locator(".lead strong").first.inner_text()
    assert page.locator(".exhibit tbody td").count() == 96


def test_the_chart_names_its_upcards_and_its_worth_comes_first(phone, built):
    phone.goto((built.results / "report/blackjack.html").as_uri())
    assert "upcard" in phone.locator(".chart thead").first.inner_text()
    text = phone.locator("section:has(#blackjack)").inner_text()
    assert text.index("is worth −0.61") < text.index("Pair hands") < text.index("Cyrillic")
    figure = (built.results / "figures/chart_margins.svg").read_text("utf-8")
    assert re.findall(r"<!-- S +([a-z]+) -->", figure) == ["split"]


def test_every_download_is_described_and_every_edition_linked(phone, built):
    phone.goto((built.results / "report.html").as_uri())
    assert all(len(text) > 15 for text in phone.locator(".files dd").all_text_contents())
    linked = phone.evaluate("[...document.links].map(a => a.href)")
    for path in built.results.glob("edition/*/[!.]*"):
        assert path.as_uri() in linked
    with phone.expect_download() as download:
        phone.get_by_role("link", name="bibliography.bib").click()
    assert download.value.path().read_text("utf-8") == phone.locator(".bibtex").text_content()


def printed(page, folder):
    page.pdf(path=folder / "report.pdf", format="A4")
    command = ["pdftotext", "-raw", folder / "report.pdf", "-"]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")
def test_the_paper_prints_to_few_pages_and_the_first_has_the_table(phone, built, tmp_path):
    phone.goto((built.results / "report.html").as_uri())
    pages = printed(phone, tmp_path).split("\f")[:-1]
    assert len(pages) <= MOST_PAGES
    assert "card game" in pages[0] and "2352" in pages[0]


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")
def test_print_has_every_table_and_no_link_that_needs_a_screen(phone, built, tmp_path):
    phone.goto((built.results / "report.html").as_uri())
    text = re.sub(r"\W", "", printed(phone, tmp_path))
    for caption in phone.locator("caption").all_text_contents():
        assert re.sub(r"\W", "", caption.split(".")[0]) in text, caption
    phone.emulate_media(media="print")
    links = phone.evaluate(
        "[...document.links].filter(a => a.checkVisibility())"
        ".map(a => [a.getAttribute('href'), a.textContent])"
    )
    prose = ("#", "report/")  # such a link's words read as they are
    assert [words for to, words in links if not to.startswith(prose) or words == "Details"] == []


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")
def test_print_has_every_column_of_a_wide_table(phone, tmp_path):
    phone.goto(own_report(tmp_path, rows=3, columns=40).as_uri())
    numbers = set(printed(phone, tmp_path).split())
    assert {str(1000 * column + 3) for column in range(1, 41)} <= numbers
