"""The audit's page, and the editor's whole path through it, in Chromium."""

import csv
import shutil
import subprocess
import sys
from dataclasses import replace
from urllib.parse import urlsplit

import pytest
import yaml
from playwright.sync_api import expect, sync_playwright

from bassette.report.audit.page import audit_page
from made_scans import FORMULA, any_image, interest, table_of
from support import ROOT, bassette, end, start

CHROMIUM = (
    shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
)
pytestmark = [
    pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on the PATH"),
    pytest.mark.xdist_group("page"),
]
expect.set_options(timeout=30_000)

HOSTILE = "</script><img src=x onerror=alert(1)>"
IN_ALL, IN_TWO, IN_ONE = (5, 2), (20, 12), (38, 3)  # the row and column of each planted fault
# Whether the selected cell has the focus, and nothing lies over any corner of it.
IS_IN_SIGHT = """() => {
  const cell = document.querySelector('[aria-selected=true]'), box = cell.getBoundingClientRect();
  const corners = [[box.left + 3, box.top + 3], [box.right - 3, box.bottom - 3]];
  return cell === document.activeElement
    && corners.every(point => cell.contains(document.elementFromPoint(...point)));
}"""


def products(path, slips, rows=40, columns=14, corner="x"):
    lines = [[corner, *range(1, columns + 1)]]
    for i in range(1, rows + 1):
        values = (i * j * 1001 + (300 if (i, j) in slips else 0) for j in range(1, columns + 1))
        lines.append([i, *values])
    with path.open("w", newline="") as sink:
        csv.writer(sink).writerows(lines)


def described(folder, **more):
    files = sorted(path.name for path in folder.glob("*.csv"))
    settings = {"format_version": 1, "witnesses": files, "formula": "row*col*1001"}
    (folder / "table.yaml").write_text(yaml.safe_dump(settings | more))
    return folder


def three_witnesses(folder):
    products(folder / "first.csv", [IN_ALL, IN_TWO], corner=HOSTILE)
    products(folder / "second.csv", [IN_ALL, IN_TWO, IN_ONE])
    products(folder / "third.csv", [IN_ALL])
    return described(folder, title=HOSTILE)


def audited(folder):
    done = bassette("audit", folder, "--out", folder / "out")
    assert done.returncode == 0, done.stderr
    return (folder / "out/report.html").as_uri()


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    return audited(three_witnesses(tmp_path_factory.mktemp("three")))


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-quic"])


@pytest.fixture
def visit(browser):
    """Opens a tab. No page may raise an error, open a dialog or ask for anything from elsewhere."""
    contexts, trouble = {}, []

    def open_tab(address, width=1280, script=True):
        if script not in contexts:
            contexts[script] = browser.new_context(java_script_enabled=script)
        page = contexts[script].new_page()
        page.set_viewport_size({"width": width, "height": 760})
        own = ("data:", address.partition("?")[0].partition("#")[0])
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.accept()))
        page.on("request", lambda asked: asked.url.startswith(own) or trouble.append(asked.url))
        page.goto(address)
        return page

    yield open_tab
    for context in contexts.values():
        context.close()
    assert trouble == []


def cell(page, row, column):
    return page.locator(f"#cell-{row - 1}-{column - 1}")


def shows(page, row, column):
    expect(page.locator("#details h3")).to_have_text(f"Row {row}, column {column}")
    expect(cell(page, row, column)).to_have_attribute("aria-selected", "true")
    assert page.evaluate(IS_IN_SIGHT)


@pytest.mark.parametrize("width", [390, 1280])
def test_links_keys_and_pointer_share_one_selection_that_is_never_covered(visit, address, width):
    page = visit(address, width)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.evaluate(
        "[...document.links].every(a => !a.hash || document.querySelector(a.hash))"
    )
    expect(page.locator("h1")).to_have_text(HOSTILE)
    for key, place in zip("nnnnp", [IN_ALL, IN_TWO, IN_ONE, IN_ALL, IN_ONE], strict=True):
        page.keyboard.press(key)
        shows(page, *place)
    cell(page, 37, 3).click()
    page.keyboard.press("ArrowLeft")
    cell(page, 38, 2).hover()
    shows(page, 37, 2)
    page.keyboard.press("Control+End")
    shows(page, 40, 14)
    expect(page.locator("#grid thead th").last).to_be_in_viewport()
    expect(page.locator("#grid tbody th").last).to_be_in_viewport()
    page.locator(".faults").get_by_role("link", name="Row 20, column 12").click()
    shows(page, *IN_TWO)
    readings = page.locator("#details .reading")
    expect(readings.locator("strong")).to_have_text(["240540", "240540", "240240"])
    expect(readings.first).to_contain_text("first, line 21, field 13")
    expect(page.locator("#details dd strong")).to_have_text(["240240"] * 3)


def test_filters_and_marks(visit, address):
    page = visit(address)
    # Each stands beside the reading that is at fault, and not beside the edition's.
    for place, sign in ((IN_TWO, "✗✗"), (IN_ONE, "✗")):
        assert cell(page, *place).locator(".mark").all_inner_texts() == ["", sign]
    labels = page.locator("#grid tbody th")
    page.select_option("#status-filter", "shared")
    expect(labels).to_have_text(["5", "20"])
    page.select_option("#witness-filter", label="C: third")
    expect(labels).to_have_text(["5"])
    page.locator(".faults").get_by_role("link", name="Row 38, column 3").click()
    shows(page, *IN_ONE)
    expect(cell(page, *IN_ONE)).to_have_text("114114")


def test_there_are_few_tab_stops(visit, address):
    page, stops = visit(address), []
    for _ in range(40):
        page.keyboard.press("Tab")
        stops.append(page.evaluate("document.activeElement.tagName"))
        if stops[-1] == "BODY":
            break
    assert stops[-1] == "BODY" and stops.count("TD") == 1
    page.locator(".faults a").first.focus()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    shows(page, *IN_TWO)


def test_the_table_is_whole_without_script_and_on_paper(visit, address):
    plain = visit(address, script=False)
    expect(plain.locator(".finding").first).to_contain_text("The 3 witnesses differ in 2 ")
    plain.locator(".faults").get_by_role("link", name="Row 38, column 3").click()
    expect(cell(plain, *IN_ONE)).to_be_in_viewport()
    paper = visit(address, 660)  # A4, less its margins
    paper.select_option("#status-filter", "shared")
    paper.emulate_media(media="print")
    expect(paper.locator("#sheets td:visible")).to_have_count(560)
    expect(paper.locator("#bench")).to_be_hidden()
    assert paper.evaluate("document.documentElement.scrollWidth") <= 660


@pytest.mark.parametrize(("rows", "columns"), [(3000, 2), (40, 150)])
def test_every_cell_of_a_huge_table_can_be_reached(visit, tmp_path, rows, columns):
    fault = rows - 3, columns - 1
    products(tmp_path / "huge.csv", [fault], rows, columns)
    page = visit(audited(described(tmp_path)), 390)
    assert page.locator("#grid td").count() < 1000
    for key, place in [("n", fault), ("Control+Home", (1, 1)), ("Control+End", (rows, columns))]:
        page.keyboard.press(key)
        shows(page, *place)
    expect(cell(page, rows, columns)).to_have_text(str(rows * columns * 1001))
    page.evaluate("document.getElementById('viewport').scrollTo(0, 0)")
    expect(cell(page, 1, 1)).to_be_in_viewport()
    page.keyboard.press("ArrowUp")
    shows(page, rows - 1, columns)
    page.emulate_media(media="print")
    expect(page.locator("#sheets")).to_contain_text("leaves out 1,000 cells")
    expect(page.locator("#sheets td.fault")).to_be_visible()


def test_an_audit_stored_by_the_release(visit, tmp_path):
    stored = ROOT / "tests/release/5faaeec/results/audit/demoivre_1756_bassette.parquet"
    (tmp_path / "page.html").write_text(audit_page(stored), "utf-8")
    page = visit((tmp_path / "page.html").as_uri())
    page.locator("#grid tr", has=page.locator("th:text-is('7')")).locator("td").last.click()
    expect(page.locator("#details")).to_contain_text("35/2 = 17.5")


def serve(folder, port=0):
    command = [sys.executable, "-m", "bassette", "review", folder, "--no-open", "--port", port]
    server = start([*command, "--editor", "N. N."], stdout=subprocess.PIPE, text=True)
    words = (word for line in server.stdout for word in line.split())
    return server, next(word for word in words if word.startswith("http://127.0.0.1:"))


def saved(folder, *keys):
    if not (folder / "decisions.yaml").exists():
        return []
    decisions = yaml.safe_load((folder / "decisions.yaml").read_text())["decisions"] or []
    return [tuple(one.get(key) for key in keys) for one in decisions]


def press(page, *keys):
    """A key of more than one character is typed as text, unless it is Enter."""
    for key in keys:
        page.keyboard.press(key) if key == "Enter" else page.keyboard.type(key)


def settles(page, outcome):
    expect(page.locator("#decide:not([aria-busy]) #outcome")).to_contain_text(outcome)


def test_open_decide_restart_export(visit, tmp_path):
    folder = three_witnesses(tmp_path)
    server, address = serve(folder)
    page = visit(address)
    press(page, "n", "e", "Enter", "n", "k", "w", HOSTILE, "Enter")
    expect(page.locator("#details .decision").first).to_contain_text(HOSTILE)
    assert saved(folder, "row", "action", "read", "reason", "editor") == [
        ("5", "emend", "10010", None, "N. N."),
        ("20", "keep", "240240", HOSTILE, "N. N."),
    ]
    press(page, "1")
    expect(cell(page, *IN_TWO)).to_contain_text("240540✗✗✓")
    press(page, "u")
    expect(cell(page, *IN_TWO)).to_contain_text("240240✓")

    # After a retranscription the page keeps its place, its filter and what can be undone.
    page.select_option("#status-filter", "to_review")
    cell(page, *IN_ONE).click()
    press(page, "r", "114114", "Enter")
    settles(page, "Saved")
    shows(page, *IN_ONE)
    expect(page.locator("#details")).to_contain_text("the file has 114414")
    expect(page.locator("#status-filter")).to_have_value("to_review")
    press(page, "u")
    expect(cell(page, *IN_ONE)).to_have_class("fault")

    end(server)
    press(page, "e", "114115", "Enter")
    settles(page, "Not saved")
    expect(page.locator("[name=read]")).to_have_value("114115")
    cell(page, 38, 1).click()
    page.click("#keep")
    expect(page.locator("#unsaved li")).to_have_count(2)
    serve(folder, urlsplit(address).port)
    for outcome in ("Emend to 114115", "Keep 38038"):
        page.get_by_role("button", name="Send again").first.click()
        settles(page, outcome)
    expect(page.locator("#unsaved")).to_be_hidden()
    press(page, "u")
    settles(page, "Keep 38038 is taken back")
    page.reload()
    expect(cell(page, *IN_ALL)).to_contain_text("10010✎")
    expect(page.locator("#standing")).to_contain_text("0 to review, 1 kept, 2 emended")
    with page.expect_download() as download:
        page.get_by_role("link", name="edition.csv").click()
    table = list(csv.reader(download.value.path().read_text("utf-8-sig").splitlines()))
    assert [table[i][j] for i, j in (IN_ALL, IN_TWO, IN_ONE)] == ["10010", "240240", "114115"]


def test_a_second_tab_loses_nothing_and_stale_decisions_are_shown(visit, tmp_path):
    folder = three_witnesses(tmp_path)
    stale = {"row": "7", "column": "1", "action": "emend", "read": "1", "saw": {"first": "7070"}}
    (folder / "decisions.yaml").write_text(
        yaml.safe_dump({"format_version": 1, "decisions": [stale]})
    )
    _, address = serve(folder)
    one, other = visit(address), visit(address, 390)
    press(other, "n", "e", "10011")
    press(one, "n", "k")
    settles(one, "Saved")
    press(other, "Enter")
    settles(other, "Not saved")
    expect(other.locator("#details .decision")).to_contain_text("Keep 10310")
    other.click("#save")
    settles(other, "Emend to 10011")
    assert other.evaluate(IS_IN_SIGHT)
    assert saved(folder, "read") == [("1",), ("10310",), ("10011",)]
    expect(one.locator("#stale")).to_contain_text("now reads")
    one.locator("#stale").get_by_role("button", name="Withdraw").click()
    expect(one.locator("#stale")).to_be_hidden()
    expect(cell(one, *IN_ALL)).to_contain_text("10011")


@pytest.fixture
def reviewed(visit, tmp_path):
    """A page under review, at the fault that all three witnesses share."""
    page = visit(serve(three_witnesses(tmp_path))[1])
    cell(page, *IN_ALL).click()
    return page


def hold_back(page, path):
    """Requests for `path` wait in the list that is returned, until the test lets them go."""
    waiting = []
    page.route(lambda url: urlsplit(url).path == path, lambda route: waiting.append(route))
    return waiting


def let_go(page, waiting):
    while not waiting:
        page.wait_for_timeout(10)
    waiting.pop(0).continue_()


def test_typing_goes_on_through_a_slow_audit(reviewed, tmp_path):
    page, reason = reviewed, "The page has a figure one, like 1 or 2"
    decisions, pages = hold_back(page, "/decide"), hold_back(page, "/")
    cell(page, *IN_ONE).click()
    press(page, "r", "114114", "Enter", "w", reason[:6])
    let_go(page, decisions)
    press(page, reason[6:12])
    let_go(page, pages)
    page.keyboard.type(reason[12:-4], delay=20)
    settles(page, "Retranscribe second as 114114")
    press(page, reason[-4:], "Enter")
    settles(page, "with this reason")
    assert saved(tmp_path, "action", "read", "reason") == [("retranscribe", "114114", reason)]
    expect(page.locator(".faults").first).not_to_contain_text("Row 38")
    expect(page.locator("#details")).to_contain_text("the file has 114414")


def test_decisions_made_during_an_audit_are_all_saved(reviewed, tmp_path):
    page = reviewed
    waiting = hold_back(page, "/decide")
    press(page, "r", "10010", "Enter", "w", "Blurred", "Enter", "n", "k", "n", "e", "1141")
    let_go(page, waiting)
    let_go(page, waiting)
    settles(page, "Keep 240240")
    press(page, "15", "Enter")
    let_go(page, waiting)
    settles(page, "Emend to 114115")
    assert saved(tmp_path, "read", "reason") == [
        ("10010", "Blurred"),
        ("240240", None),
        ("114115", None),
    ]


def test_typing_in_a_control_fires_no_shortcut(reviewed, tmp_path):
    page = reviewed
    for control in ("#status-filter", "#witness-filter", "#next", ".faults a", "#undo"):
        page.locator(control).first.focus()
        press(page, "error", "k1w")
        expect(page.locator(control).first).to_be_focused()
    page.focus("#status-filter")
    press(page, "error", "Enter")
    expect(page.locator("#decide:not([aria-busy]) #signing")).to_be_hidden()
    assert saved(tmp_path) == []


def test_words_typed_with_no_field_open_decide_nothing(reviewed, tmp_path):
    page = reviewed
    cell(page, *IN_TWO).click()
    press(page, "k")
    settles(page, "Saved")
    for words in (
        "10010",
        "1.6",
        "12",
        "keep it",
        "know",
        "look up",
        "undo",
        "up",
        "Keep",
        "k e",
        "1",
    ):
        cell(page, *IN_ALL).click()
        page.keyboard.type(words, delay=30)
        press(page, "Enter")
        settles(page, "typing is ignored")
        assert saved(tmp_path, "row") == [("20",)], words


def test_a_held_key_is_dropped_by_a_correction_and_not_by_moving_on(reviewed, tmp_path):
    page = reviewed
    for key in ("Escape", "Backspace", "Delete", " "):
        cell(page, *IN_ALL).click()
        press(page, "k")
        page.keyboard.press(key)
        settles(page, "typing is ignored")
        assert saved(tmp_path) == [], key
    cell(page, *IN_ALL).click()
    press(page, "k")
    page.keyboard.press("ArrowDown")
    settles(page, "Saved")
    assert saved(tmp_path, "row", "read") == [("5", "10310")]


def test_a_shifted_number_is_not_offered_as_an_emendation(visit, tmp_path):
    file = tmp_path / "only.csv"
    products(file, [], rows=8, columns=3)
    file.write_text(file.read_text().replace("5,5005,", "5,5005,7,"))
    page = visit(serve(described(tmp_path))[1])
    cell(page, 5, 3).click()
    press(page, "e")
    expect(page.locator("[name=read]")).to_be_focused()
    expect(page.locator("[name=read]")).to_have_value("")


def test_a_reason_amends_its_decision_and_undo_does_what_it_says(reviewed, tmp_path):
    page = reviewed
    press(page, "e", "Enter", "Enter", "w", "A slip", "Enter", "Enter", "w", " of one", "Enter")
    settles(page, "with this reason")
    press(page, "k")
    settles(page, "already decided, and reads 10010")
    assert saved(tmp_path, "action", "read", "reason") == [("emend", "10010", "A slip of one")]
    press(page, "n", "k", "p", "w", " figure", "Enter")
    settles(page, "with this reason")
    assert saved(tmp_path, "reason") == [("A slip of one figure",), (None,)]
    press(page, "u")
    settles(page, "The reason is as it was")
    assert saved(tmp_path, "reason") == [("A slip of one",), (None,)]
    press(page, "uu")
    settles(page, "Emend to 10010 is taken back. It reads 10310.")
    assert saved(tmp_path) == []
    press(page, "w", "Ahead", "Enter", "k")
    settles(page, "Saved")
    assert saved(tmp_path, "action", "reason") == [("keep", "Ahead")]


def test_a_reason_is_never_put_under_another_editors_name(visit, tmp_path):
    theirs = {"row": "5", "column": "2", "action": "emend", "read": "10010", "editor": "A. B."}
    document = {"format_version": 1, "decisions": [theirs | {"reason": "One\nslip\n"}]}
    (tmp_path / "decisions.yaml").write_text(yaml.safe_dump(document))
    page = visit(serve(three_witnesses(tmp_path))[1])
    press(page, "n", "w", ", or two", "Enter")
    settles(page, "Saved")
    assert saved(tmp_path, "editor", "reason") == [
        ("A. B.", "One\nslip\n"),
        ("N. N.", "One slip, or two"),
    ]


def test_what_is_no_number_is_saved_only_when_confirmed(reviewed, tmp_path):
    page = reviewed
    press(page, "e", "Enter", "error", "Enter", "Enter", "w", "Torn", "Enter", "Enter")
    settles(page, "Not saved")
    press(page, "u")
    settles(page, "nothing was undone")
    press(page, "n", "k")
    settles(page, "Saved")
    assert saved(tmp_path, "read", "reason") == [("10010", None), ("240240", None)]
    expect(page.locator("#unsaved")).to_contain_text("'rror' is no number")
    page.get_by_role("button", name="Save it anyway").click()
    settles(page, "Emend to rror")
    assert saved(tmp_path, "read", "reason")[-1] == ("rror", "Torn")
    expect(page.locator("#unsaved")).to_be_hidden()


def test_a_key_kept_down_or_a_double_click_acts_once(reviewed, tmp_path):
    page = reviewed
    for _ in range(5):
        page.keyboard.down("e")
    page.keyboard.up("e")
    for _ in range(5):
        page.keyboard.down("Enter")
    page.keyboard.up("Enter")
    press(page, "n")
    page.dblclick("#keep")
    settles(page, "already decided")
    assert saved(tmp_path, "read") == [("10010",), ("240240",)]


def test_a_row_added_by_hand_moves_no_decision_and_no_draft(reviewed, tmp_path):
    page = reviewed
    press(page, "e", "10011")
    for file in tmp_path.glob("*.csv"):
        heading, rest = file.read_text().split("\n", 1)
        file.write_text(f"{heading}\n{','.join('0' * 15)}\n{rest}")
    press(page, "Enter")
    settles(page, "Not saved")
    assert saved(tmp_path) == []
    with page.expect_event("load"):
        page.get_by_role("button", name="Reload").click()
    cell(page, 6, 2).click()
    page.click("#save")
    settles(page, "Saved")
    assert saved(tmp_path, "row", "read") == [("5", "10011")]


@pytest.mark.parametrize("width", [1280, 390])
def test_a_misreading_is_seen_in_the_print_and_mended(visit, recogniser, tmp_path, width):
    lines = interest()
    lines[8][2] = "7.3686"
    recogniser.tables = [replace(table_of(lines, {"7.3686": ["1.3686"]}), turn=90)]
    any_image().save(tmp_path / "page.png")
    assert bassette("init", "page.png", "--formula", FORMULA, cwd=tmp_path).returncode == 0
    folder = tmp_path / "data/page"
    page = visit(serve(folder)[1], width)
    page.select_option("#status-filter", "misread")
    page.locator("table.faults a").click()
    expect(page.locator("#details")).to_contain_text("probably misread")
    # The script and the template each turn the box, and must agree.
    windows = [
        page.locator(f"{part} .crop").get_attribute("viewBox")
        for part in ("#details", "table.faults")
    ]
    drawn, listed = ([float(number) for number in window.split()] for window in windows)
    assert drawn == pytest.approx(listed, abs=1)
    expect(page.locator("#details .locator")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    page.locator("#details .offers button").click()
    expect(page.locator("#details")).to_contain_text("Retranscribed: the file has 7.3686")
    expect(page.locator("#details .crop")).to_be_visible()
    assert saved(folder, "action", "read") == [("retranscribe", "1.3686")]
