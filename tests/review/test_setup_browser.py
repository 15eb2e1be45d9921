"""From an empty folder to the exports, in Chromium."""

import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import yaml
from playwright.sync_api import expect, sync_playwright

from bassette.edition.exports.file_names import EDITION_FILES
from made_scans import interest, write_pdf
from support import ROOT, end, start

CHROMIUM = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), ""
)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on the PATH")
expect.set_options(timeout=30_000)

EXAMPLE = ROOT / "docs/example"
HOSTILE = "<img src=x onerror=alert(1)>"
DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  document.getElementById("drop").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


@pytest.fixture
def page():
    """As wide as a telephone. It may raise no error and open no dialog."""
    trouble = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-quic"])
        page = browser.new_page(viewport={"width": 390, "height": 760})
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.accept()))
        yield page
    assert trouble == []


def serve(project, port=0):
    command = [sys.executable, "-m", "bassette", "review", "--no-open", "--port", port]
    server = start(command, stdout=subprocess.PIPE, text=True, cwd=project)
    return server, server.stdout.readline().split()[-1]


def push(page, name, role="button"):
    page.get_by_role(role, name=name).press("Enter")


def settle(page):
    expect(page.locator("body")).to_have_attribute("aria-busy", "false")
    assert page.locator(".trouble:visible").all_inner_texts() == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_from_an_empty_folder_to_the_exports(page, tmp_path):
    server, address = serve(tmp_path)
    page.goto(address)
    push(page, "Add a table", "link")
    page.set_input_files("#files", EXAMPLE / "first.csv")
    page.evaluate(DROP, [f"{HOSTILE}.csv", (EXAMPLE / "second.csv").read_text()])
    witnesses = page.locator("#witnesses fieldset")
    witnesses.nth(1).get_by_label("Name").fill(HOSTILE)
    witnesses.nth(0).get_by_label("Date").fill("1771")
    witnesses.nth(0).get_by_label("Citation").fill("A Treatise, p. 12")
    settle(page)

    end(server)
    push(page, "Propose a formula")
    expect(page.locator("#formula-trouble")).to_contain_text("can't be reached")
    serve(tmp_path, urlsplit(address).port)
    push(page, "Propose a formula")
    push(page, "Take (1 + col/100)**row")
    expect(page.locator("#grid td.error")).to_have_text(["l.2298", "1.6100"])
    expect(page.locator("#fit")).to_contain_text("2 departures")
    page.get_by_label("author's formula").press("Space")
    expect(page.locator("#fit")).to_contain_text("2 errors")
    page.get_by_label("Title of the table").fill("Interest")
    settle(page)
    push(page, "Save and review")

    expect(page.locator("#standing")).to_contain_text("3 to review")
    for key in ("n", "n", "e", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#standing")).to_contain_text("1 emended")
    decided = (tmp_path / "data/interest/decisions.yaml").read_text()

    push(page, "All tables", "link")
    expect(page.locator("#tables")).to_contain_text("2 witnesses and 1 decision")
    push(page, "Change the set-up", "link")
    page.locator("#grid").get_by_label("5 per c.").press("Space")
    page.get_by_role("button", name="Ignore", exact=True).press("Enter")
    expect(page.locator("#shown label").nth(1)).to_contain_text("3 columns")
    settle(page)
    push(page, "Save and review")
    expect(page.locator("#standing")).to_contain_text("1 emended")

    exports = {}
    for name in EDITION_FILES:
        with page.expect_download() as download:
            page.locator(f'a[href^="files/{name}"]').first.click()
        exports[name] = Path(download.value.path()).read_bytes()
    assert b"1.6010" in exports["edition.csv"] and b"5 per c." not in exports["edition.csv"]
    assert b"A Treatise, p. 12" in exports["edition.xml"] and all(exports.values())
    assert (tmp_path / "data/interest/decisions.yaml").read_text() == decided
    assert [path.name for path in (*tmp_path.iterdir(), *tmp_path.glob("data/*"))] == [
        "data",
        "interest",
    ]


def test_what_was_typed_about_a_witness_outlasts_reading_it_again(page, tmp_path):
    page.goto(serve(tmp_path)[1])
    push(page, "Add a table", "link")
    page.set_input_files("#files", EXAMPLE / "first.csv")
    witness = page.locator("#witnesses fieldset")
    expect(page.locator("#fit")).to_contain_text("first: ")
    witness.get_by_label("Name").fill("Smart")
    witness.get_by_label("Citation").fill("A Treatise, p. 12")
    expect(page.locator("#fit")).to_contain_text("Smart: ")
    page.get_by_text("Not the tables you expected?").click()
    for encoding, troubles in (("no such", 1), ("cp1252", 0)):
        page.locator("#found").get_by_label("Encoding").fill(encoding)
        push(page, "Look again")
        expect(page.locator("body")).to_have_attribute("aria-busy", "false")
        expect(page.locator("#found .trouble:visible")).to_have_count(troubles)
        expect(witness.get_by_label("Name")).to_have_value("Smart")
        expect(witness.get_by_label("Citation")).to_have_value("A Treatise, p. 12")


def test_pages_of_a_pdf_and_a_formula_tried_as_it_is_typed(page, tmp_path):
    pytest.importorskip("pypdfium2")
    write_pdf(book := tmp_path / "book.pdf", [interest(1, 6), interest(1, 12)])
    page.goto(serve(tmp_path)[1])
    push(page, "Add a table", "link")
    page.set_input_files("#files", book)
    page.get_by_label("Pages", exact=True).fill("2")
    push(page, "Read the pages")
    expect(page.locator("#extent")).to_have_text("12 rows.")
    own = page.get_by_role("group", name="Column 4 per cent").get_by_label("Its own formula")
    own.press_sequentially("1.04**")
    expect(page.locator("#formula-trouble")).to_be_visible()
    own.press_sequentially("row")
    expect(page.locator("#grid td:is(.exact, .rounded)")).to_have_count(12)
    expect(own).to_be_focused()
    settle(page)
    push(page, "Save and review")
    expect(page.locator("#standing")).to_be_visible()
    described = yaml.safe_load((tmp_path / "data/book/table.yaml").read_text())
    assert described["formula"] == {"4 per cent": "1.04**row"}
