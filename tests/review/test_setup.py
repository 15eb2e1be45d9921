"""A project's server: its guards and limits, and the table.yaml that the marks make."""

import io
import math
import os
import shutil
import sys
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from subprocess import PIPE
from urllib.parse import urlsplit

import pytest
import yaml

from bassette import audit_files
from bassette.review.access import Access
from bassette.review.server import project_app
from bassette.review.setup.draft import spread
from bassette.review.setup.uploads import MAX_SCAN_BYTES, PIECE_BYTES, UPLOADS
from bassette.sources.folder import open_folder
from bassette.sources.places import own_folders
from bassette.support.files import digest
from made_scans import any_image, table_of
from made_scans import interest as interest_lines
from support import ROOT, bassette, start

TOKEN, DRAFT = "a-token", "0" * 32
EXAMPLE = ROOT / "docs/example"
FIRST = (EXAMPLE / "first.csv").read_bytes()
INTEREST = "(1 + col/100)**row"


class Page:
    """What the set-up page does, without a browser."""

    def __init__(self, table=None):
        self.client = project_app(Access(TOKEN)).test_client()
        self.table, self.keys = table, {"format_version": 1, "witnesses": []}
        if table:
            path = Path("data", table, "table.yaml")
            self.keys, self.digest = spread(path), digest(path)
            self.was = list(range(len(self.keys["witnesses"])))

    def get(self, path):
        return self.client.get(path, query_string={"token": TOKEN})

    def post(self, path, **body):
        body = {"draft": DRAFT, "table": self.table, "description": self.keys} | body
        return self.client.post(f"/setup/{path}", json=body, headers={"X-Token": TOKEN})

    def upload(self, name, content, **more):
        query = {"draft": DRAFT, "name": name, "size": len(content), "offset": 0}
        query |= {"table": self.table or ""} | more
        headers = {"X-Token": TOKEN}
        return self.client.post("/setup/upload", query_string=query, data=content, headers=headers)

    def add(self, name, content, /, **keys):
        file = self.upload(name, content).json["file"]
        self.keys["witnesses"].append({"file": file, "name": Path(file).stem} | keys)

    def mark(self, action="none", *columns, witness=0, **more):
        mark = {"action": action, "columns": columns, "alike": True} | more
        answer = self.post("show", witness=witness, mark=mark).json
        assert "error" not in answer, answer
        self.keys = answer["description"]
        return answer["preview"]

    def mend(self, **more):
        return self.post("save", digest=self.digest, was=self.was, **more)


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")


def files_in(folder):
    return sorted(str(p.relative_to(folder)) for p in Path(folder).rglob("*") if p.is_file())


def roles(preview):
    return [(one["role"], *one["positions"]) for one in preview["columns"]]


def test_it_writes_what_init_writes():
    page = Page()
    for name in ("first.csv", "second.csv"):
        page.add(name, (EXAMPLE / name).read_bytes())
    shown = page.mark("formula", text=INTEREST)
    assert shown["rows"][11][3] == ["1.6100", "error"]
    assert page.post("save").json == {"table": "first"}
    assert files_in(".") == [f"data/first/{n}" for n in ("first.csv", "second.csv", "table.yaml")]
    bassette("init", *sorted(EXAMPLE.glob("[fs]*.csv")), "--formula", INTEREST, "--name", "init")
    assert Path("data/first/table.yaml").read_text() == Path("data/init/table.yaml").read_text()
    again = Page()
    again.add("first.csv", FIRST)
    assert again.post("save").json == {"table": "first_2"}


def chords(heading, line):
    """`line` lays out an arc, its chord's three places, and the chord in decimals."""
    lines = [heading]
    for arc in range(1, 41):
        chord = 120 * math.sin(math.radians(arc / 2))
        seconds = round(chord * 3600)
        places = f"{seconds // 3600},{seconds // 60 % 60},{seconds % 60}"
        lines.append(line.format(arc=arc, places=places, decimal=f"{chord:.5f}"))
    return "\n".join(lines).encode()


@pytest.fixture
def two_layouts():
    page = Page()
    page.add("latin.csv", chords("Arcus,Corda p,Corda m,Corda s,Nota", "{arc},{places},{decimal}"))
    page.add("german.csv", chords("Bogen,Wert,Sehne p,Sehne m,Sehne s", "{arc},{decimal},{places}"))
    return page


def test_a_mark_and_a_formula_reach_the_same_column_in_another_layout(two_layouts):
    page = two_layouts
    page.mark("take", formulas={"@2": "120*sin(radians(row/2))"}, text="chords")
    assert roles(page.mark("ignore", 2)) == [("labels", 1), ("entries", 2, 3, 4), ("ignored", 5)]
    assert [one["ignore"] for one in page.keys["witnesses"]] == [["@5"], ["@2"]]
    assert page.keys["formula"] == {"Corda": "120*sin(radians(row/2))"}
    page.mark("heading", 1, text="Chord")
    assert page.keys["formula"] == {"Chord": "120*sin(radians(row/2))"}
    cells = audit_files(Path("data", page.post("save").json["table"])).cells
    assert len(cells) == 80 and set(cells["column"]) == {"Chord"}
    assert set(cells["status"]) <= {"exact", "rounded"}


def test_a_proposal_outlasts_a_change_of_heading():
    page = Page()
    page.add(
        "t.csv",
        b"n,Square,Cube\n" + b"".join(b"%d,%d,%d\n" % (n, n**2, n**3) for n in range(2, 20)),
    )
    offer = page.post("propose", witness=0).json["offers"][0]
    page.mark("heading", 1, text="Quadratum")
    shown = page.mark("take", formulas=offer["formulas"], text=offer["name"])
    assert [*page.keys["formula"]] == ["Quadratum"] and shown["columns"][1]["fit"][
        "reproduced"
    ] == 18


def test_the_name_of_a_formula_does_not_outlast_it(two_layouts):
    formulas = {"@2": "120*sin(radians(row/2))", "@5": 'printed("@2")'}
    two_layouts.mark("take", formulas=formulas, text="chords; a copy")
    two_layouts.mark("ignore", 2)
    assert two_layouts.keys["identified_as"] == "what follows"


def test_each_mark_can_be_taken_back(two_layouts):
    page, plain = two_layouts, roles(two_layouts.mark())
    assert roles(page.mark("part", 1))[1:4] == [("entries", 2), ("entries", 3), ("entries", 4)]
    assert page.mark("join", 1, 2, 3)["rows"][0][1][0] == "1 2 50"
    page.mark("formula", 1, text="120*sin(radians(row/2))")
    page.mark("formula", 2, text='printed("Corda")')
    page.mark("ignore", 1)
    assert "formula" not in page.keys
    page.mark("entries", 1, 2, 3)
    assert roles(page.mark("labels", 2))[-1] == ("labels", 5)
    assert roles(page.mark("labels", 0)) == plain
    assert not page.mark(witness=1)["trouble"]


def test_heading_lines_and_a_columns_number():
    page = Page()
    page.add(
        "t.csv", b"n,low,high\n" + b"".join(b"%d,%d,%d\n" % (n, 3 * n, 7 * n) for n in range(2, 10))
    )
    page.mark("formula", text="row*col")
    page.mark("number", 1, text="3")
    shown = page.mark("number", 2, text="7")
    assert [one["fit"]["reproduced"] for one in shown["columns"][1:]] == [8, 8]
    assert [line["is_heading"] for line in shown["lines"][:2]] == [True, False]
    page.keys["witnesses"][0]["header_line"] = 99
    shown = page.mark()
    assert shown["trouble"].startswith("t.csv, line 99") and shown["lines"]


def test_a_table_that_goes_on_under_other_headings():
    page = Page()
    parts = [
        f"Years,{k},{k + 1}\n" + "".join(f"{n},{k * n},{k * n + n}\n" for n in range(2, 9))
        for k in (3, 5)
    ]
    page.add("t.csv", "\n".join(parts).encode())
    shown = page.mark("ignore", 2, 3)
    assert [one["role"] for one in shown["columns"]][1:] == [
        "entries",
        "ignored",
        "ignored",
        "entries",
    ]
    assert [text for text, _ in shown["rows"][0]] == ["2", "6", "8", "10", "12"]


def test_a_refusal_names_the_pages_field_and_not_a_flag():
    page = Page()
    page.add("t.txt", b"".join(b"%d\t%d,125\n" % (n, n) for n in range(1, 9)))
    assert "give “Decimal” comma" in page.mark()["trouble"]
    page.keys["witnesses"][0]["decimal"] = "comma"
    assert not page.mark()["trouble"]


def test_a_bad_formula_leaves_the_grid_and_saves_nothing():
    page = Page()
    page.add("first.csv", FIRST)
    shown = page.mark("formula", text="row +")
    assert shown["trouble"] and len(shown["rows"]) == 20
    assert page.post("save").status_code == 400 and own_folders() == []


def test_pages_are_kept_as_their_reading(recogniser):
    page, names = Page(), []
    for k in (1, 2):
        any_image(k).save(picture := io.BytesIO(), "PNG")
        names.append(page.upload(f"leaf{k}.png", picture.getvalue()).json["file"])
    recogniser.tables += [table_of(interest_lines(1, 12)), table_of(interest_lines(13, 24))]
    file = page.post("scan", files=names).json["file"]
    assert [one["rows"] for one in page.post("tables", file=file).json["tables"]] == [24]
    page.keys["witnesses"] = [{"file": file}]
    assert page.post("save").status_code == 200
    endings = ("page1.png", "page2.png", "scan.json", "tsv")
    assert files_in("data") == [*(f"leaf1/leaf1.{one}" for one in endings), "leaf1/table.yaml"]


def test_strangers_are_refused_everywhere():
    shutil.copytree(EXAMPLE, "data/interest")
    app, before = project_app(Access(TOKEN)), files_in(".")
    for rule in app.url_map.iter_rules():
        path = rule.rule.replace("<table>", "interest").replace("<name>", "edition.csv")
        method = "POST" if "POST" in rule.methods else "GET"
        for headers in (
            {},
            {"X-Token": "another"},
            {"X-Token": TOKEN, "Host": "elsewhere.invalid"},
            {"X-Token": TOKEN, "Origin": "http://elsewhere.invalid"},
        ):
            assert app.test_client().open(path, method=method, headers=headers).status_code == 403
    assert files_in(".") == before


@pytest.mark.parametrize(
    "name",
    ["../../up.csv", "a\\b.csv", "..", "", ".partial", "table.yaml", "a\0\n<b>{c}.csv", "é" * 400],
)
def test_a_files_name_is_harmless(tmp_path, name):
    page = Page()
    page.add(name, FIRST)
    (stored,) = files_in(tmp_path)
    assert Path(stored).parent == "project" / UPLOADS / DRAFT and own_folders() == []
    table = page.post("save").json["table"]
    assert len(files_in(tmp_path)) == 2 and [one.name for one in own_folders()] == [table]
    assert page.get(f"/tables/{table}/").status_code == 200


def test_a_request_names_no_path(tmp_path):
    (outside := tmp_path / "outside.csv").write_bytes(FIRST)
    page = Page()
    page.add("first.csv", FIRST)
    for file in (str(outside), "../../../../outside.csv"):
        page.keys["witnesses"] = [{"file": file}]
        assert page.post("tables", file=file).status_code == 400
        assert page.post("save").status_code == 400
        assert page.mark()["rows"] == []
    assert page.upload("a.csv", FIRST, draft="../..").status_code == 400
    assert page.upload("a.csv", FIRST, table="..").status_code == 400
    assert page.post("discard", draft="..").status_code == 400


@pytest.mark.parametrize(
    "body",
    [
        {"description": 3},
        {"description": {"witnesses": [3]}},
        {"description": {"witnesses": [{"file": []}], "formula": 3}},
        {"witness": 7},
        {"mark": {"action": "join", "columns": [99]}},
        {"mark": {"action": "heading"}},
        {"mark": [1]},
    ],
)
def test_a_malformed_request_gets_a_sentence(body):
    page = Page()
    page.add("first.csv", FIRST)
    answer = page.post(
        "show", **{"witness": 0, "mark": {"action": "ignore", "columns": [1]}} | body
    )
    assert answer.status_code == 400 and answer.json["error"].endswith(".")


def test_a_file_over_the_limit_is_refused_at_its_first_piece():
    page = Page()
    assert "limit of 20 MB" in page.upload("a.csv", b"1,2", size=(20 << 20) + 1).json["error"]
    assert "limit of 200 MB" in page.upload("a", b"%PDF-", size=MAX_SCAN_BYTES + 1).json["error"]
    assert page.upload("a.csv", b"1" * (PIECE_BYTES + 1)).status_code == 413
    assert files_in(".") == []
    assert page.upload("a.pdf", b"%PDF-", size=30 << 20).json["file"] is None
    assert "was lost" in page.upload("a.pdf", b"x", size=30 << 20, offset=9).json["error"]


def test_the_server_refuses_a_long_request_before_its_body():
    command = [sys.executable, "-m", "bassette", "review", "--no-open", "--port", 0]
    address = urlsplit(start(command, stdout=PIPE, text=True).stdout.readline().split()[-1])
    with closing(HTTPConnection(address.hostname, address.port)) as connection:
        connection.request("POST", "/setup/upload", headers={"Content-Length": str(100 << 20)})
        assert connection.getresponse().status == 413
    assert files_in(".") == []


def test_uploads_outlast_a_restart_and_are_cleared_away():
    page = Page()
    page.upload("first.csv", FIRST[:100], size=len(FIRST))
    page.upload("first.csv", FIRST[100:], size=len(FIRST), offset=100)
    page.upload("left.csv", FIRST, draft="1" * 32)
    os.utime(UPLOADS / ("1" * 32), (0, 0))
    page = Page()
    assert files_in(UPLOADS) == [f"{DRAFT}/first.csv"]
    assert (UPLOADS / DRAFT / "first.csv").read_bytes() == FIRST
    page.post("discard")
    assert not UPLOADS.exists()


def test_a_broken_table_stops_no_other(tmp_path):
    for name in ("sound", "garbled", "misfit", "../../outside"):
        shutil.copytree(EXAMPLE, Path("data", name).resolve())
    Path("data/garbled/table.yaml").write_text("[<b>")
    Path("data/misfit/table.yaml").write_text(
        "format_version: 1\nwitnesses: first.csv\nformula: x+"
    )
    Path("data/linked").symlink_to(tmp_path / "outside")
    page = Page()
    listing = page.get("/").text
    assert (
        "not valid YAML" in listing and "outside data/" in listing and "/tables/sound/" in listing
    )
    for name in ("garbled", "misfit", "linked", "none"):
        answer = page.get(f"/tables/{name}/")
        assert answer.status_code == 400 and "Add a table" in answer.text
    assert page.get("/tables/sound/").status_code == 200
    mending = Page("misfit")
    mending.mark("formula", text=INTEREST)
    assert mending.mend().status_code == 200 and page.get("/tables/misfit/").status_code == 200


OWN = """\
# My notes.
format_version: 1
provenance: 'Typed # by me'
formula: row*col  # a guess
tolerance: 2
header_line: 3  # inferred: the line that heads the columns

# The copies.
witnesses:
  - first.csv  # the better
  - file: second.csv
    # From the library.
    date: 1771  # or so
# The end.
"""
DECIDED = """\
format_version: 1
decisions:
  - {row: "12", column: 4 per c., action: emend, read: "1.6010", saw: {first: "1.6100", second: "1.6100"}}
"""


def stored(text=OWN):
    folder = Path(shutil.copytree(EXAMPLE, "data/interest"))
    (folder / "table.yaml").write_text(text)
    (folder / "decisions.yaml").write_text(DECIDED)
    return Page("interest"), folder / "table.yaml"


def test_mending_changes_only_what_was_changed():
    page, path = stored()
    assert page.mend().status_code == 200 and path.read_text() == OWN
    page.mark("formula", text=INTEREST)
    page.keys["title"] = "Interest"
    page.keys["witnesses"][0]["name"] = "London"
    page.keys["witnesses"][1] |= {"date": "1772", "citation": "p. 3"}
    assert page.mend().status_code == 200
    assert path.read_text() == (
        OWN.replace("formula: row*col  # a guess", f"# a guess\nformula: {INTEREST}")
        .replace("the columns\n", "the columns\ntitle: Interest\n")
        .replace("- first.csv  # the better", "# the better\n  - file: first.csv\n    name: London")
        .replace("date: 1771  # or so", "# or so\n    date: '1772'\n    citation: p. 3")
    )
    assert path.with_name("decisions.yaml").read_text() == DECIDED


@pytest.mark.parametrize("text", [OWN, (EXAMPLE / "table.yaml").read_text() + "header_line: 3\n"])
def test_a_new_witness_is_not_read_by_the_others_keys(text):
    page, path = stored(text)
    page.add("first.csv", FIRST.split(b"\n", 2)[2], name="third")
    del page.keys["witnesses"][0]
    page.was = [1, None]
    assert page.mend(confirmed=True).status_code == 200
    found = [(w.file.name, w.name, w.options.header_line) for w in open_folder(path).witnesses]
    assert found == [("second.csv", "second", 3), ("first_2.csv", "third", None)]
    assert path.with_name("first.csv").read_bytes() == FIRST and not UPLOADS.exists()
    assert all(line in path.read_text() for line in text.splitlines() if line.startswith("#"))


def test_a_change_that_strands_decisions_is_asked_about():
    page, path = stored()
    page.mark("ignore", 3)
    answer = page.mend()
    assert answer.status_code == 422 and "1 of your decisions" in answer.json["error"]
    assert path.read_text() == OWN
    assert page.mend(confirmed=True).status_code == 200
    assert yaml.safe_load(path.read_text())["witnesses"][1]["ignore"] == ["@4"]
    assert path.with_name("decisions.yaml").read_text() == DECIDED


@pytest.mark.parametrize(
    ("text", "meanwhile", "said"),
    [
        (OWN, "# More.\n", "was changed since"),
        ("{format_version: 1, witnesses: [first.csv, second.csv]}\n", "", "by hand"),
        (OWN.replace("date: 1771", "date: &d 1771\n    printing: *d"), "", "by hand"),
    ],
)
def test_what_cannot_be_mended_safely_is_left_alone(text, meanwhile, said):
    page, path = stored(text)
    path.write_text(text + meanwhile)
    page.keys["witnesses"][1]["date"] = "1800"
    assert said in page.mend().json["error"] and path.read_text() == text + meanwhile
