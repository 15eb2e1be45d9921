import csv
import shutil

import pytest
from playwright.sync_api import sync_playwright

CHROMIUM = (
    shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on the PATH")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-quic"])


@pytest.fixture(params=[360, 1280], ids=["phone", "desktop"])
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


def test_nothing_overflows_and_every_picture_and_link_works(page):
    page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    assert page.evaluate("[...document.images].every(i => i.naturalWidth > 0 && i.alt.length > 20)")
    assert page.evaluate(
        "[...document.links].every(a => !a.hash || document.querySelector(a.hash))"
    )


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
        page.get_by_role("link", name="bassette/loss", exact=True).click()
    with download.value.path().open(encoding="utf-8-sig") as source:
        assert "1/600" in [row["loss"] for row in csv.DictReader(source)]
