"""What an editor waits for in Chromium, from the key press to "Saved"."""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import yaml
from playwright.sync_api import Browser, Page, sync_playwright
from timing import report

ROWS, COLUMNS = 500, 20
FEW, MANY = 100, 5000
TURNS = 15
# Enter is timed, since k waits on purpose to see what follows it.
TIME_THE_NEXT_SAVE = """() => {
  const outcome = document.getElementById("outcome");
  window.saved = new Promise((resolve) => addEventListener("keydown", (press) => {
    const observer = new MutationObserver(() => {
      if (!outcome.textContent.startsWith("Saved")) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - press.timeStamp)));
    });
    observer.observe(outcome, { childList: true });
  }, { once: true, capture: true }));
}"""


def write_table(folder: Path, decisions: int) -> None:
    columns = range(1, COLUMNS + 1)
    lines = [["x", *columns], *([i, *(i * j for j in columns)] for i in range(1, ROWS + 1))]
    (folder / "only.csv").write_text("".join(",".join(map(str, line)) + "\n" for line in lines))
    settings = {"format_version": 1, "witnesses": ["only.csv"], "formula": "row*col"}
    (folder / "table.yaml").write_text(yaml.safe_dump(settings))
    made = [
        {
            "row": str(i),
            "column": str(j),
            "action": "emend",
            "read": "1",
            "saw": {"only": str(i * j)},
        }
        for i in range(ROWS, 0, -1)
        for j in columns
    ]
    document = {"format_version": 1, "decisions": made[:decisions]}
    (folder / "decisions.yaml").write_text(yaml.safe_dump(document))


@contextmanager
def reviewed(browser: Browser, decisions: int) -> Iterator[Page]:
    with TemporaryDirectory() as folder:
        write_table(Path(folder), decisions)
        command = [sys.executable, "-m", "bassette", "review", folder, "--no-open", "--port", "0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                words = (word for line in server.stdout or () for word in line.split())
                page = browser.new_page()
                page.goto(next(word for word in words if word.startswith("http://")), timeout=0)
                page.click("#cell-0-0")
                yield page
            finally:
                server.terminate()


def milliseconds(page: Page, key: str) -> float:
    """To emend or retranscribe the next cell down."""
    page.keyboard.press("ArrowDown")
    page.keyboard.type(f"{key}7")
    page.evaluate(TIME_THE_NEXT_SAVE)
    page.keyboard.press("Enter")
    return page.evaluate("saved")


def run() -> Iterator[bool]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        with reviewed(browser, FEW) as one, reviewed(browser, MANY) as other:
            turns = [(milliseconds(one, "e"), milliseconds(other, "e")) for _ in range(TURNS)]
            few, many = map(median, zip(*turns, strict=True))
            yield report(
                f"A decision with {MANY:,} saved",
                f"{many / few:.2f} of its time with {FEW}",
                "at most 2",
                many <= 2 * few,
                f"{many:.0f} ms against {few:.0f} ms, in {ROWS * COLUMNS:,} cells",
            )
