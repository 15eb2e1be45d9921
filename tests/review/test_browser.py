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
from made_scans import FORMULA, any_image, box_of, interest, table_of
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
ARE_UNCOVERED = """parts => parts.map(part => document.querySelector(part)).every(part => {
  const box = part.getBoundingClientRect();
  const corners = [[box.left + 3, box.top + 3], [box.right - 3, box.bottom - 3]];
  return corners.every(point => part.contains(document.elementFromPoint(...point)));
})"""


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
    paper.get_by_label("this audit").check()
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
    page.get_by_label("this audit").check()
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

    # The labels and headings have their print too, and it stays in sight over a phone's keyboard.
    page.select_option("#status-filter", "")
    for place in [(9, 0), (0, 2), (0, 0)]:
        cell(page, *place).click()
        frame = page.locator("#details .crop rect")
        left, top, right, bottom = box_of(*place)  # the page is turned by a right angle
        x, y, wide, high = (float(frame.get_attribute(k)) for k in ("x", "y", "width", "height"))
        middle = -(top + bottom) / 2, (left + right) / 2
        assert (x + wide / 2, y + high / 2) == pytest.approx(middle)
    if width == 390:
        cell(page, 3, 1).click()
        page.click("#retranscribe")
        for height, field in [(760, "read"), (400, "read"), (400, "reason"), (400, "editor")]:
            page.set_viewport_size({"width": width, "height": height})
            page.focus(f"[name={field}]")
            press(page, "12")
            page.wait_for_function(ARE_UNCOVERED, arg=["#sight .crop", f"[name={field}]"])
        page.keyboard.press("Escape")
        is_selected(page, 3, 1, "Row 3, column 3 per cent")


def with_lines(folder, change, rows=20, columns=4, name="only.csv"):
    """A witness of the products, whose lines of fields `change` has altered."""
    products(folder / name, [], rows, columns)
    lines = list(csv.reader((folder / name).read_text().splitlines()))
    change(lines)
    (folder / name).write_text("".join(",".join(line) + "\n" for line in lines))
    return described(folder)


def misnumber(lines):
    lines[13][0] = "31"


def shift(lines):
    """Rows 7 to 10 of column 3 each have the next one's value, and that of row 7 is lost."""
    for i in range(7, 11):
        lines[i][3] = lines[i + 1][3]


def swap(lines):
    for line in lines[6:11]:
        line[2], line[3] = line[3], line[2]


def is_selected(page, row, column, name):
    expect(page.locator("#details h3")).to_have_text(name)
    expect(cell(page, row, column)).to_have_attribute("aria-selected", "true")
    assert page.evaluate(IS_IN_SIGHT)


@pytest.mark.parametrize(("width", "rows"), [(1280, 20), (390, 20), (390, 1500)])
def test_labels_and_headings_are_selected_like_any_cell(visit, tmp_path, width, rows):
    def lose_label(lines):
        lines[13][0] = "13000"

    address = audited(with_lines(tmp_path, lose_label, rows))
    page = visit(address, width)
    press(page, "n")
    is_selected(page, 13, 0, "Label of row 13000")
    expect(cell(page, 13, 0)).to_have_text("13000?")
    expect(page.locator("#details dl")).to_contain_text("The entries fit13")
    for keys, place, name in [
        (["Control+Home", "ArrowUp", "ArrowUp"], (0, 1), "Heading of column 1"),
        (["End"], (0, 4), "Heading of column 4"),
        (["Home", "ArrowLeft", "ArrowLeft"], (0, 0), "Heading of the labels"),
        (["ArrowDown", "PageUp"], (1, 0), "Label of row 1"),
    ]:
        for key in keys:
            page.keyboard.press(key)
        is_selected(page, *place, name)
    cell(page, 0, 2).click()
    is_selected(page, 0, 2, "Heading of column 2")
    page.evaluate("location.hash = 'cell-12-0'")
    expect(cell(page, 13, 1)).to_have_text("13013")
    page.locator("#details").get_by_role("link", name="Its label").click()
    is_selected(page, 13, 0, "Label of row 13000")
    cell(page, 0, 1).click()
    page.locator(".faults").get_by_role("link", name="Label of row 13000").click()
    is_selected(page, 13, 0, "Label of row 13000")
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_a_label_is_emended_and_retranscribed_and_drafts_stay(visit, tmp_path):
    page = visit(serve(with_lines(tmp_path, misnumber))[1])
    cell(page, 13, 2).click()
    press(page, "e", "77")
    cell(page, 13, 0).click()
    press(page, "e", "Enter", "w", "Turned", "Enter")
    settles(page, "Label of row 13: Emend to 13, with this reason")
    assert saved(tmp_path, "part", "row", "read", "reason") == [("label", "31", "13", "Turned")]
    expect(cell(page, 13, 0)).to_contain_text("13?✎")
    expect(page.locator("#details .reading strong")).to_have_text("31")
    expect(page.locator("#standing")).to_contain_text("0 to review")
    press(page, "u")
    expect(cell(page, 13, 0)).to_have_text("31?")
    press(page, "r", "13", "Enter")
    settles(page, "Retranscribe only as 13")
    expect(cell(page, 13, 0)).to_have_text("13")
    expect(page.locator("#details")).to_contain_text("the file has 31")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(page.locator("#sheets tbody th").nth(12)).to_have_text("13")
    cell(page, 0, 0).click()
    press(page, "e", "n", "Enter")
    settles(page, "Heading of the labels: Emend to n")
    cell(page, 0, 2).click()
    press(page, "k")
    expect(cell(page, 0, 2)).to_have_text("2✓")
    expect(page.locator("#unsaved")).to_be_hidden()
    page.reload()
    cell(page, 13, 2).click()
    expect(page.locator("[name=read]")).to_have_value("77")


def column_of(page, column, rows):
    """What the edition reads."""
    return [cell(page, i, column).evaluate("cell => cell.firstChild.data") for i in rows]


def test_rows_that_are_wrongly_numbered_are_offered_their_labels(visit, tmp_path):
    def skip_a_number(lines):
        for i in range(16, 21):
            lines[i][0] = str(i + 1)

    page = visit(serve(with_lines(tmp_path, skip_a_number))[1])
    cell(page, 17, 0).click()
    expect(page.locator("#details")).to_contain_text("They fit 17.")
    press(page, "e", "Enter")
    settles(page, "Emend to 17")
    cell(page, 16, 1).click()
    press(page, "w", "A number is skipped", "Enter")
    page.get_by_role("button", name="Emend the labels to 16 … 20").click()
    settles(page, "4 emended")
    rest = [(str(n + 1), str(n), "A number is skipped") for n in (16, 18, 19, 20)]
    assert saved(tmp_path, "row", "read", "reason") == [("18", "17", None), *rest]
    expect(page.locator("#standing")).to_contain_text("0 to review")


def test_a_displaced_run_is_one_stop_and_one_decision(visit, tmp_path):
    page = visit(serve(with_lines(tmp_path, swap))[1])
    rows = range(6, 11)
    printed, right = ([str(i * j * 1001) for i in rows] for j in (3, 2))
    press(page, "nn")
    shows(page, 6, 2)
    expect(page.locator("#progress")).to_contain_text("1 of 1, counting a run as one")
    page.select_option("#status-filter", "to_review")
    expect(page.locator("#grid .in-run")).to_have_count(10)
    expect(page.locator("#details .moves .current td")).to_have_text(["6", "2", "18018", "12012"])
    cell(page, 0, 3).click()
    expect(page.locator("#details")).to_contain_text("Its column has cells in a displaced run")
    cell(page, 8, 3).click()
    press(page, "b", "w", "Crossed", "Enter")
    settles(page, "Put the run’s values back, with this reason")
    assert saved(tmp_path, "part", "action", "reason") == [("run", "emend", "Crossed")]
    assert column_of(page, 2, rows) == right
    expect(page.locator("#progress")).to_have_text("To review: none")
    press(page, "b")
    settles(page, "already decided")
    press(page, "uu")
    settles(page, "is taken back")
    assert column_of(page, 2, rows) == printed
    page.get_by_role("button", name="Let it stand").click()
    settles(page, "Let the run stand")
    cell(page, 7, 2).click()
    press(page, "e", "Enter")
    settles(page, "Row 7, column 2: Emend to 14014")
    assert column_of(page, 2, rows) == [printed[0], right[1], *printed[2:]]
    page.locator(".decision", has_text="Let the run stand").get_by_role("button").click()
    settles(page, "Withdrawn")
    assert saved(tmp_path, "row", "read") == [("7", "14014")]
    expect(page.locator("#progress")).to_have_text("To review: 1")


def test_a_value_that_a_shift_has_lost_stays_to_review(visit, tmp_path):
    page = visit(serve(with_lines(tmp_path, shift))[1])
    press(page, "n")
    expect(page.locator("#details .moves .current")).to_contain_text("lost")
    press(page, "b", "w", "Slipped", "Enter")
    settles(page, "with this reason")
    assert saved(tmp_path, "part", "reason") == [("run", "Slipped")]
    assert column_of(page, 3, range(7, 11)) == ["24024", "24024", "27027", "30030"]
    expect(page.locator("#standing")).to_contain_text("1 to review")


def test_stale_decisions_are_confirmed_with_their_reasons(visit, tmp_path):
    emend = {"column": "1", "action": "emend", "read": "1"}
    decisions = [
        emend | {"row": "7", "saw": {"first": "7070"}, "reason": "In the list"},
        emend | {"row": "8", "saw": {"first": "8080"}, "reason": "In the cell"},
        emend | {"row": "99", "saw": {"first": "5"}, "reason": "Adrift"},
    ]
    document = {"format_version": 1, "decisions": decisions}
    (tmp_path / "decisions.yaml").write_text(yaml.safe_dump(document))
    page = visit(serve(three_witnesses(tmp_path))[1])
    page.locator("#stale li", has_text="In the list").get_by_role("button", name="Confirm").click()
    settles(page, "Confirmed. Row 7, column 1")
    cell(page, 8, 1).click()
    page.locator("#details").get_by_role("button", name="Confirm").click()
    settles(page, "Confirmed. Row 8, column 1")
    cell(page, 9, 1).click()
    page.get_by_role("button", name="Confirm on “Row 9, column 1”").click()
    expect(page.locator("#stale")).to_be_hidden()
    assert column_of(page, 1, (7, 8, 9)) == ["1"] * 3
    assert saved(tmp_path, "row", "reason") == [
        ("7", "In the list"),
        ("8", "In the cell"),
        ("9", "Adrift"),
    ]


def test_no_decision_waits_for_the_page_after_a_retranscription(reviewed, tmp_path):
    page = reviewed
    pages = hold_back(page, "/")
    cell(page, *IN_ONE).click()
    press(page, "r", "114114", "Enter")
    settles(page, "Retranscribe second as 114114")
    expect(page.locator("#details .reading strong")).to_have_text(["114114"] * 3)
    cell(page, *IN_ALL).click()
    press(page, "e", "Enter")
    settles(page, "Emend to 10010")
    expect(page.locator(".faults").first).to_contain_text("Row 38")
    let_go(page, pages)
    expect(page.locator(".faults").first).not_to_contain_text("Row 38")
    expect(cell(page, *IN_ALL)).to_contain_text("10010✎")
    expect(cell(page, *IN_ONE)).to_have_class("exact")


def test_the_changes_bring_a_page_to_what_a_new_one_shows(reviewed, visit):
    page = reviewed
    press(page, "e", "Enter", "n", "2", "n", "k", "u")
    cell(page, 0, 3).click()
    press(page, "e", "3rd", "Enter")
    settles(page, "Emend to 3rd")
    fresh = visit(page.url)
    for part in ("#grid", "#status-filter", "#standing"):
        assert page.locator(part).text_content() == fresh.locator(part).text_content()
