"""A page under review prints the edition as it stands."""

import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

from support import ROOT, end, start

CHROMIUM = shutil.which("chromium")
pytestmark = [
    pytest.mark.skipif(not (CHROMIUM and shutil.which("pdftotext")), reason="needs Chromium"),
    pytest.mark.xdist_group("page"),
]


def test_the_paper_has_the_last_decision_or_says_that_it_cannot(tmp_path):
    folder = shutil.copytree(ROOT / "docs/example", tmp_path / "example")
    command = [sys.executable, "-m", "bassette", "review", folder, "--no-open", "--port", 0]
    server = start(command, stdout=subprocess.PIPE, text=True)
    words = (word for line in server.stdout for word in line.split())
    address = next(word for word in words if word.startswith("http://127.0.0.1:"))

    def paper():
        page.pdf(path=tmp_path / "page.pdf", format="A4")
        text = subprocess.check_output(["pdftotext", "-raw", tmp_path / "page.pdf", "-"])
        return "".join(text.decode().split())

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-quic"])
        page, asked = browser.new_page(), []
        page.on("request", lambda request: asked.append(request.url))
        page.goto(address)
        before = paper()
        assert "Apparatus" in before and "emendedbytheeditor" not in before
        page.keyboard.type("ne")
        page.locator("#decide [name=reason]").fill("<i>turned</i>")
        page.keyboard.press("Enter")
        expect(page.locator("#decide:not([aria-busy]) #outcome")).to_contain_text(
            "Saved", timeout=30_000
        )
        assert sum(url.endswith("/printed") for url in asked) == 1  # so no decision waits for it
        assert "(<i>turned</i>)" in paper()
        end(server)
        assert "couldnotbefetched" in paper()
