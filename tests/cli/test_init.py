import inspect
from pathlib import Path

import pytest
import yaml
from openpyxl import Workbook

from bassette import InputError, audit_files
from bassette.cli.audit import audit
from bassette.cli.init import init
from bassette.sources.folder import open_folder
from support import ROOT, bassette, refusal

EXAMPLE = ROOT / "docs" / "example"
FIRST, SECOND = EXAMPLE / "first.csv", EXAMPLE / "second.csv"
INTEREST = "(1 + col/100)**row"


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")


def written(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, "utf-8")
    return path


def described(name):
    return yaml.safe_load(Path("data", name, "table.yaml").read_text("utf-8"))


def assert_same_audit(name, *files, **keys):
    direct, stored = audit_files(*files, **keys), audit_files(Path("data", name))
    assert stored.cells.equals(direct.cells) and stored.findings == direct.findings


def test_the_command():
    done = bassette("init", FIRST, SECOND, "--formula", INTEREST, "--name", "interest")
    assert done.returncode == 0, done.stderr
    assert done.stdout.endswith("bassette run\n")
    assert yaml.safe_load(Path("config.yaml").read_text()) == {
        "format_version": 1,
        "sources": "own",
    }
    assert Path("data/interest/first.csv").read_bytes() == FIRST.read_bytes()
    assert described("interest") == {
        "format_version": 1,
        "title": "The amount of £1 at compound interest",
        "formula": INTEREST,
        "layout": "grid",
        "delimiter": "comma",
        "decimal": "point",
        "header_line": 3,
        "witnesses": [{"file": "first.csv"}, {"file": "second.csv"}],
    }
    assert_same_audit("interest", FIRST, SECOND, formula=INTEREST)
    before = Path("data/interest/table.yaml").read_bytes()
    assert "already exists" in refusal("init", FIRST, "--name", "interest")
    assert Path("data/interest/table.yaml").read_bytes() == before
    Path("data/interest/first.csv").write_text(
        FIRST.read_text("utf-8").replace("1.6100", "1.6010"), "utf-8"
    )
    assert list(audit_files("data/interest").faults.query("witness == 'first'").row) == ["7"]


def test_it_has_the_options_of_audit():
    own = [set(inspect.signature(command).parameters) for command in (init, audit)]
    assert own[0] - {"name"} == own[1] - {"out", "strict", "style", "force"}


def test_witnesses_that_are_read_differently(tmp_path):
    rows = [["n", "2", "4"], *([str(n), f"{n / 2:.2f}", f"{n / 4:.2f}"] for n in range(1, 9))]
    german = "Titel\n" + "\n".join(";".join(row).replace(".", ",") for row in rows)
    page = "\n".join("<tr><td>" + "<td>".join(row) for row in rows)
    book = Workbook()
    book.active.title = "no #1"
    for row in rows:
        book.active.append(row)
    book.save(tmp_path / "c.xlsx")
    files = [written(tmp_path / "a.csv", german), written(tmp_path / "b.html", page)]
    files.append(tmp_path / "c.xlsx")
    init(files, formula="row/col")
    assert described("a")["witnesses"] == [
        {"file": "a.csv", "delimiter": "semicolon", "decimal": "comma", "header_line": 2},
        {"file": "b.html", "decimal": "point", "header_line": 1},
        {"file": "c.xlsx", "sheet": "no #1", "decimal": "point", "header_line": 1},
    ]
    assert_same_audit("a", *files, formula="row/col")


def test_a_heading_of_two_lines_is_described_whole(tmp_path):
    text = "Years,3,4\n,per c.,per c.\n" + "".join(f"{n},{3 * n},{4 * n}\n" for n in range(1, 9))
    file = written(tmp_path / "two.csv", text)
    init([file], formula="row*col")
    assert "\nheader_lines: 2" in Path("data/two/table.yaml").read_text()
    assert described("two")["title"] == "two"
    assert_same_audit("two", file, formula="row*col")


@pytest.mark.parametrize(
    "names",
    [
        ["a/t.csv", "b/t.csv", "c/T.csv", "t.tsv"],
        ["table.yaml", "source.yaml", "my_claims.yaml"],
        ["table.yaml"],
        ["_{x}: #'y'.csv", ".hidden", "no", "two\nlines.c{v"],
    ],
)
def test_awkward_file_names(tmp_path, names):
    files = [written(tmp_path / name, FIRST.read_text("utf-8")) for name in names]
    init(files, formula=INTEREST)
    (folder,) = Path("data").iterdir()
    assert folder.name[0] not in "._"
    assert [path.name for path in folder.glob("*.y*ml")] == ["table.yaml"]
    assert len(list(folder.iterdir())) == len(files) + 1
    assert len(open_folder(folder).files) == len(files)
    assert_same_audit(folder.name, *files, formula=INTEREST)


def test_text_stays_text(tmp_path):
    text = "*x: {a} # 'b'\nAge\tv\nno: #\t1\n" + "".join(f"{n}\t{n + 1}\n" for n in range(1, 9))
    file = written(tmp_path / "t.tsv", text)
    labels = {"no: #": "0", "a\nb: c\x85": "1"}
    init(
        [file],
        formula="row + y",
        parameters=["y=1"],
        labels=[f"{k} x={v}" for k, v in labels.items()],
    )
    assert described("t")["labels"] == {f"{k} x": v for k, v in labels.items()}
    assert described("t")["title"] == "x: {a} # 'b'"


def test_a_folder_keeps_its_description():
    init([EXAMPLE])
    assert "three slips" in described("example")["provenance"]
    assert_same_audit("example", EXAMPLE)


@pytest.mark.parametrize(
    "options",
    [
        {"formula": "row +"},
        {"header_line": 2},
        *({"name": name} for name in ("a/b", "..", "_a", ".a", "{a}", "", "a" * 300)),
    ],
)
def test_bad_input_leaves_nothing(options):
    with pytest.raises(InputError):
        init([FIRST], **options)
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize(
    "path, text, said",
    [
        ("config.yaml", "sources: own", "chooses this table"),
        ("config.yaml", "sources: [first]", "chooses this table"),
        ("config.yaml", "sources: [other]", "Add first to them"),
        ("config/config.yaml", "seed: 1", "bundled sources too"),
        ("config.yaml", "[", "needs mending"),
    ],
)
def test_a_config_is_left_alone(capsys, path, text, said):
    written(Path(path), text)
    init([FIRST])
    assert said in capsys.readouterr().out
    assert {str(p): p.read_text() for p in Path().rglob("config.yaml")} == {path: text}


def test_an_encoding_is_written_down_and_yields_to_unicode(tmp_path):
    (old := tmp_path / "old.csv").write_bytes("n,3½\n1,1.035\n2,1.071\n3,1.109\n".encode("cp1252"))
    assert "read as cp1252" in bassette("tables", old).stderr
    assert bassette("init", old, "--formula", INTEREST).returncode == 0
    assert described("old")["encoding"] == "cp1252"
    written(Path("data/old/old.csv"), old.read_text("cp1252"))
    assert set(audit_files(Path("data/old")).cells["column"]) == {"3½"}


def book(path, *titles):
    table = "| n | square |\n|---|---|\n" + "".join(f"| {n} | {n * n} |\n" for n in range(1, 9))
    return written(path, "\n".join(f"## {title}\n\n{table}" for title in titles))


def test_tables_of_one_file_keep_their_titles(tmp_path):
    long = "The edition that was printed at Basel by the heirs"
    file = book(tmp_path / "book.md", "Venice, 1515", "Paris, 1813", long)
    done = bassette("init", file, "--table", 1, "--table", 2, "--table", 3, "--formula", "row**2")
    assert done.stdout.startswith("Venice, 1515: 8 cells"), done.stderr
    folder = open_folder(Path("data/book"))
    assert [(one.name, one.title) for one in folder.witnesses] == [
        ("Venice, 1515", "Venice, 1515"),
        ("Paris, 1813", "Paris, 1813"),
        ("book table 3", long),
    ]
    assert folder.settings.title == "book"


def test_a_stored_folder_keeps_the_names_that_its_decisions_use(tmp_path):
    book(tmp_path / "old/book.md", "Venice, 1515", "Paris, 1813")
    witnesses = "witnesses: [{file: book.md, table: 1}, {file: book.md, table: 2}]"
    written(tmp_path / "old/table.yaml", f"format_version: 1\n{witnesses}")
    init([tmp_path / "old"])
    for folder in (tmp_path / "old", Path("data/old")):
        assert [w.name for w in open_folder(folder).witnesses] == ["book table 1", "book table 2"]
