import io
import json
import random
import zipfile
from pathlib import Path

import pytest
from openpyxl import load_workbook

from bassette.audit.reading.formats.detect import read_blocks
from bassette.audit.reading.witness import read_table
from bassette.cli.audit import audit
from bassette.errors import InputError
from bassette.support.documents import read_yaml
from bassette.support.store import read_about
from format_writers import WRITERS, xlsx

CASES = Path(__file__).parent / "format_cases"
INTEREST = sorted(p.name for p in CASES.iterdir() if p.stem not in ("pascal", "aliases"))


@pytest.fixture
def blocks(tmp_path):
    def read(content):
        path = tmp_path / "table"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_blocks(path)

    return read


def fields(block):
    return [line.fields for line in block.lines]


def counts(path, formula, out):
    audit([path], formula=formula, out=out)
    found = read_about(out / "audit.parquet")["witnesses"][0]["counts"]
    return {status: count for status, count in found.items() if count}


@pytest.mark.parametrize("name", INTEREST)
def test_a_correct_table_is_sound(name, tmp_path):
    found = counts(CASES / name, "(1+col/100)**row", tmp_path)
    assert set(found) <= {"exact", "rounded"} and sum(found.values()) == 24


def test_an_empty_stored_result_is_a_blank(tmp_path):
    assert counts(CASES / "pascal.xlsx", "binomial(row,col)", tmp_path) == {"exact": 34, "blank": 6}


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("kind", WRITERS)
def test_a_table_is_read_back_from_every_format(kind, seed, tmp_path):
    rng = random.Random(seed)
    columns = [f"{j + 3}½ per c" for j in range(rng.randint(1, 5))]
    places = rng.choice([1, 2, 4, 6])
    cells = [
        [f"{rng.randint(-(10**6), 10**6) / 100:.{places}f}" for _ in columns]
        for _ in range(rng.randint(3, 12))
    ]
    rows = [["Années", *columns], *([str(i), *row] for i, row in enumerate(cells, 1))]
    (tmp_path / "t").write_bytes(WRITERS[kind](rows))
    table = read_table(tmp_path / "t")
    assert (table.corner, table.columns, table.cells) == ("Années", columns, cells)


@pytest.mark.parametrize(
    "markup, text",
    [
        ("5<sup>s</sup>12<sup>o</sup>", "5s 12°"),
        ("1.25<sup>2</sup>", "1.25"),
        ("1.25<sup>d</sup>", "1.25"),
        ("1.25<a href='#n'>3</a>", "1.25"),
        ("1.5×10<sup>−3</sup>", "1.5e-3"),
        ("3<sup>1</sup>/<sub>2</sub>", "3 1/2"),
        ("<s>12</s>13", "13"),
        ("<span class=key>9</span>7", "7"),
        ("<table><tr><td>4</table>", "4"),
    ],
)
def test_the_text_of_an_html_cell(blocks, markup, text):
    page = (
        f"<style>.key {{display: none}}</style><table><tr><td>a<td>b<tr><td>1<td>{markup}</table>"
    )
    assert fields(blocks(page)[0])[1] == ["1", text]


def test_spans_captions_and_places(blocks):
    (block,) = blocks(
        "<table><caption>Rates</caption><thead><tr><th rowspan=9>n<th colspan=2>a<tr><th>b<th>c"
        "<tbody><tr><td>1<td>2<td>3</table>"
    )
    assert fields(block) == [["n", "a", ""], ["", "b", "c"], ["1", "2", "3"]]
    assert (block.lines[0].spanned_from_left, block.lines[1].spanned_from_above) == ({2}, {0})
    assert (block.title, str(block.place(block.lines[2].number, 2))) == (
        "Rates",
        "line 1, row 3, cell 3",
    )


def test_malformed_markdown_loses_no_cell(blocks):
    (block,) = blocks("| n | a |\n|---|\n| 1 | **2** | 3 |\n| 2 | *** |\n\n| 3 | 4 |\n")
    assert fields(block) == [["n", "a"], ["1", "2", "3"], ["2", "***"], ["3", "4"]]


def test_fenced_text_keeps_its_lines_and_heading(blocks):
    (block,) = blocks("## Squares\n~~~\nn\tsq\n1\t1\n2\t4\n~~~\n")
    assert (block.title, block.lines[0].number, block.lines[0].fields) == (
        "Squares",
        3,
        ["n", "sq"],
    )


def test_tei(blocks):
    (block,) = blocks(
        '<!DOCTYPE table [<!ENTITY e SYSTEM "other.txt">]><table><head>T</head><row>'
        '<cell cols="2">3&frac12;</cell><cell>1<gap/>2</cell><cell>5<note>7</note></cell>'
        "<cell><choice><corr>8</corr><sic>9</sic></choice></cell><cell>&e;</cell></row></table>"
    )
    assert (block.title, fields(block)) == ("T", [["3½", "", "1[?]2", "5", "9", "[?]"]])


def test_a_workbook_with_bad_fonts_merges_and_hidden_rows(blocks):
    book = load_workbook(io.BytesIO(xlsx([["n", "a", ""], ["1", "1.50", "2.50"]])))
    book.active.merge_cells("B1:C1")
    book.active.row_dimensions[2].hidden = True
    saved, damaged = io.BytesIO(), io.BytesIO()
    book.save(saved)
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(damaged, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b'family val="2"', b'family val="99"'))
    (block,) = blocks(damaged.getvalue())
    assert (fields(block)[1], block.lines[0].spanned_from_left) == (["1", "1.50", "2.50"], {2})
    assert block.notes == ["These hidden rows are read like the others: 2."]
    assert str(block.place(2, 1)) == 'sheet "Sheet", cell B2'


def test_an_undeclared_encoding_is_guessed_and_named(blocks):
    text = "Таблица сложных процентов за каждый год\nГоды,Стоимость\n1,1.03\n2,1.06\n"
    (block,) = blocks(text.encode("cp1251"))
    assert ["Годы", "Стоимость"] in fields(block) and "cp1251" in block.notes[0]


@pytest.mark.parametrize(
    "content, cause",
    [
        ('{"rows": [[1, 2]]}', "not a DISHAS table"),
        ('{"source_value_original": {"args": 3}}', "no args"),
        ("<table><row><cell>1</row>", "not well-formed"),
        ('<!DOCTYPE t [<!ENTITY a "&b;&b;">]><t><cell>&a;</cell></t>', "entity"),
        ("<div>" * 5000 + "<tr><td>1", "nested"),
        ("<table>" + ("<tr>" + "<td>1" * 11) * 27_000, "limit"),
    ],
    ids=range(6),
)
def test_refusals(blocks, content, cause):
    with pytest.raises(InputError, match=cause):
        blocks(content)


def test_aliases_may_repeat_but_not_multiply(tmp_path):
    with pytest.raises(InputError, match="aliases repeat"):
        read_yaml(CASES / "aliases.yaml")
    (tmp_path / "a.yaml").write_text("a: &x [1]\nb: *x\n")
    assert read_yaml(tmp_path / "a.yaml") == {"a": ["1"], "b": ["1"]}


@pytest.mark.parametrize("columns", [["Chord"], ["1", "2"]])
def test_dishas_is_exported_and_read_back(columns, tmp_path):
    cells = [[f"-{i};{10 + j},{20 + i}" for j in range(len(columns))] for i in range(5)]
    rows = [["Arc", *columns], *([str(i + 1), *row] for i, row in enumerate(cells))]
    source, out = tmp_path / "t.tsv", tmp_path / "out"
    source.write_bytes(WRITERS["tsv"](rows))
    audit([source], out=out)
    exported = out / "table.dishas.json"
    assert json.loads(exported.read_text("utf-8"))["entry_significant_fractional_place"] == "2"
    table = read_table(exported)
    assert (table.rows, table.columns, table.cells) == (list("12345"), columns, cells)
    audit([CASES / "quote.md"], out=out)
    assert not exported.exists()


def test_a_heading_drawn_in_boxes_that_span_columns(tmp_path):
    path = tmp_path / "boxed.txt"
    path.write_text(
        "======+===============+======+===============\n"
        "      |     Areas     |      |     Areas\n"
        " Side |               | Side |\n"
        " feet +-------+-------+ feet +-------+-------\n"
        "      | Round | Flat  |      | Round | Flat\n"
        "------+-------+-------+------+-------+-------\n"
        "  1/2 |  .196 |  .250 | 1-1/2| 1.767 | 2.250\n"
        "  1   |  .785 | 1.000 | 2    | 3.142 | 4.000\n"
    )
    table = read_table(path)
    assert (table.corner, table.columns) == ("Side feet", ["Areas Round", "Areas Flat"])
    assert table.rows == ["1/2", "1", "1-1/2", "2"]
    assert str(table.place(2, 1)) == "line 7, field 6"
