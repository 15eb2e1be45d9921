"""What table.yaml and the keywords of `read_table` may say, and how a mistake is named."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from bassette.audit.reading.witness import list_tables, read_table, read_witness
from bassette.errors import InputError
from bassette.support.documents import parse_yaml
from bassette.support.validation import validated
from bassette.table.settings import DecimalMark, ReadingOptions, TableSettings, reading_options

HEAD = "format_version: 1\nwitnesses: a.csv\n"


def settings_in(text):
    return validated(parse_yaml(text, Path("table.yaml")), TableSettings, "table.yaml")


@pytest.fixture
def squares(tmp_path):
    path = tmp_path / "squares.csv"
    path.write_text("n,Square\n1,1\n2,4\n3,9\n")
    return path


@pytest.mark.parametrize("reader", [read_table, list_tables])
def test_a_misspelt_keyword_is_refused(squares, reader):
    with pytest.raises(InputError, match=r"'notaton' is not a known key \(did you mean notation\?"):
        reader(squares, notaton="lsd")


def test_what_was_stated_is_told_from_what_was_inferred(squares):
    options = reading_options("test", decimal=",", label_columns=1, sheet=None)
    assert options.stated() == {"decimal": "comma", "label_columns": ["1"]}
    found = read_witness(squares, "w", options).reading
    assert (found.decimal, found.delimiter, found.header_line) == (DecimalMark.COMMA, "comma", 1)


def test_options_can_be_the_keys_of_a_cache():
    options = reading_options("test", columns={"Value": {"notation": "lsd"}})
    assert len({options, replace(options), replace(options, table=2), ReadingOptions()}) == 3


def test_scalars_stay_text_unless_the_key_is_a_number():
    settings = settings_in(
        HEAD + "title: 1756\nparameters: {y: 0.50}\nlabels: {no: 010}\nheader_line: 010\n"
        "table: 1e1\nrules: {h17: Yes}\n"
    )
    assert (settings.title, settings.parameters) == ("1756", {"y": "0.50"})
    assert settings.labels == {"no": "010"}
    assert (settings.header_line, settings.table, settings.rules.h17) == (10, 10, True)


def test_what_is_stated_can_be_read_again():
    settings = settings_in(
        HEAD + "formula: {a: row}\nlayout: list\nnotations: {w: {radices: 4, marks: [cwt, [qr]]}}\n"
    )
    assert validated(settings.stated(), TableSettings, "again") == settings


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("- a", "the file must be a set of keys and values, not \"['a']\""),
        ("witnesses: a", "the key format_version is missing"),
        ("format_version: 2\nnew: a", "format_version '2' is not one that this release reads"),
        (
            "format_version: 1\nwitneses: a",
            "'witneses' is not a known key (did you mean witnesses?)",
        ),
        ("format_version: 1\nwitnesses: []", "witnesses must have at least 1 entries, not '[]'"),
        ("format_version: 1\nwitnesses: [{name: a}]", "the key witnesses.0.file is missing"),
        (
            "format_version: 1\nwitnesses: [a, {file: b, columns: {notation: {part: [1, 2]}}}]",
            "'witnesses.1.columns.notation.part' is not a known key (did you mean parts?)",
        ),
        (
            HEAD + "columns: {a: {x: 1}}",
            "'columns.a.x' is not a known key (the keys are notation, parts)",
        ),
        (HEAD + "layout: table", "layout must be grid, list or pairs, not 'table'"),
        (HEAD + "header_line: 0", "header_line must be at least 1, not '0'"),
        (HEAD + "header_line: 1.5", "header_line must be a whole number, not '1.5'"),
        (HEAD + "table: 1e999", "table must be a number of at most 30 digits, not '1e999'"),
        (HEAD + "title: [a]", "title must be text, not \"['a']\""),
        (HEAD + "fit: {a: b}", "fit must be text or a list, not \"{'a': 'b'}\""),
        (HEAD + "formula: {a: [b]}", "formula.a must be text, not \"['b']\""),
        (HEAD + "rules: {h17: maybe}", "rules.h17 must be true or false, not 'maybe'"),
    ],
)
def test_a_mistake_gets_one_sentence_that_names_its_key(text, complaint):
    with pytest.raises(InputError) as raised:
        settings_in(text)
    assert str(raised.value) == f"table.yaml: {complaint}."


def test_reading_with_no_keys_does_without_pydantic(squares):
    program = (
        "import sys, bassette.cli; from bassette.audit.reading.witness import read_table; "
        "read_table(sys.argv[1]); sys.exit('pydantic' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program, squares]).returncode == 0
