"""`bassette identify`, and the formula auto wherever a formula is taken."""

import json
import random
import re
import shlex
from pathlib import Path

import pytest
import yaml
from openpyxl import load_workbook

from bassette import audit_files
from bassette.sources.source import open_source
from bassette.table.cells import DEPARTS
from listings import auto_cases_in, check
from support import ROOT, bassette, refusal

FIRST, SECOND = (ROOT / "docs/example" / name for name in ("first.csv", "second.csv"))
DE_MOIVRE = ROOT / "data/demoivre_1756_bassette/table.tsv"
INTEREST = "(1 + col/100)**row"


def written(path, heading, rows):
    path.write_text("\n".join([heading, *(",".join(map(str, row)) for row in rows)]), "utf-8")
    return path


def identified(*arguments):
    done = bassette("identify", *arguments, "--format", "json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def verdicts(*files, **keys):
    cells = audit_files(*files, **keys).cells
    return cells[["witness", "row", "column", "status", "expected"]].fillna("").values.tolist()


@pytest.fixture
def observed(tmp_path):
    draw = random.Random(1).randrange
    return written(tmp_path / "rain.csv", "Day,Rain", ((i, draw(100, 999)) for i in range(1, 31)))


@pytest.mark.parametrize(
    ("path", "case"), auto_cases_in(ROOT / "tests/audit/verdicts/expected.yaml")
)
def test_the_audit_is_as_under_the_true_formula(path, case):
    check(path, case)


def test_the_formulas_are_as_the_audit_takes_them():
    found = identified(FIRST)
    assert (found["kind"], found["model"]) == ("computed", None)
    assert set(found["candidates"][0]) == {"columns", "formula", "name", "reproduces", "cells"}
    assert verdicts(FIRST, formula=found["formulas"]) == verdicts(FIRST, formula=INTEREST)


def test_the_options_that_are_offered_can_be_pasted():
    offered = bassette("identify", FIRST).stdout.rpartition("--formula auto, or ")[2]
    assert "1.6100, expected 1.6010" in bassette("audit", FIRST, *shlex.split(offered)).stdout


def test_one_formula_serves_all_witnesses():
    assert verdicts(FIRST, SECOND, formula="auto") == verdicts(FIRST, SECOND, formula=INTEREST)


def test_witnesses_may_head_and_order_their_columns_differently(tmp_path):
    rows = [(n, n**3, f"{n**0.5:.5f}") for n in range(2, 40)]
    full = written(tmp_path / "full.csv", "n,Cube,Root", rows)
    turned = [(n, root, cube + 50 * (n == 9)) for n, cube, root in rows[:20]]
    other = written(tmp_path / "other.csv", "n,Radix,Cubus", turned)
    result = audit_files(other, full, formula="auto")
    assert result.faults[["witness", "row", "column"]].values.tolist() == [["other", "9", "Cubus"]]
    assert "unchecked" not in set(result.cells.status)


def test_observations_get_no_formula_and_no_all_clear(observed):
    assert [identified(observed)[key] for key in ("kind", "formulas")] == ["empirical", []]
    done = bassette("audit", observed, "--formula", "auto", "--tolerance", "1", "--strict")
    assert done.returncode == 1 and "No formula was found" in done.stdout
    assert "looks like" not in bassette("audit", observed).stdout


def test_auto_stands_alone():
    assert "give it alone" in refusal("audit", FIRST, "--formula", "@2: auto")
    for options, words in [(("--fit", "a"), "no parameter"), (("--model", "pharaon"), "not both")]:
        assert words in refusal("audit", FIRST, "--formula", "auto", *options)


@pytest.mark.parametrize(("rows", "columns"), [(3000, 1), (15, 300)])
def test_a_plain_audit_names_a_large_table_from_a_sample(tmp_path, rows, columns):
    rates = [j / 100 for j in range(1, columns + 1)]
    lines = ([i, *(f"{(1 + r / 100) ** i:.7f}" for r in rates)] for i in range(1, rows + 1))
    file = written(tmp_path / "large.csv", ",".join(["Years", *map(str, rates)]), lines)
    assert re.search("It looks like .* add --formula auto", bassette("audit", file).stdout)


def test_de_moivres_row_52_departs_from_his_formulas_and_not_from_his_game():
    found = identified(DE_MOIVRE)
    assert (found["model"], len(found["formulas"])) == ("bassette", 4)
    faults = audit_files(DE_MOIVRE, formula=found["formulas"]).faults
    assert list(faults[faults.status == "error"].row) == ["52"]
    assert not audit_files(DE_MOIVRE, formula="auto").has_fault


def test_a_game_is_told_from_its_neighbour_and_not_from_two_small_numbers(tmp_path):
    cells = json.loads(bassette("table", "--game", "dalembert", "--format", "json").stdout)["cells"]
    rows = [(one["n"], one["k"], one["denominator"]) for one in cells]
    assert (
        identified(written(tmp_path / "a.csv", "n,k,d", rows), "--layout", "list")["model"]
        == "dalembert"
    )
    assert identified(written(tmp_path / "b.csv", "n,3", [(8, 9), (6, 6)]))["model"] is None


def test_every_export_words_a_fault_as_a_departure(tmp_path):
    assert bassette("audit", FIRST, SECOND, "--formula", "auto", "--out", tmp_path).returncode == 0
    for name in ("report.html", "apparatus.csv", "apparatus.tex", "apparatus.xml", "edition.xml"):
        text = (tmp_path / name).read_text("utf-8")
        assert DEPARTS in text and "misprint" not in text, name
    about = [
        cell for row in load_workbook(tmp_path / "edition.xlsx")["About"].values for cell in row
    ]
    assert any("Identified from its numbers" in text for text in about)


def test_descent_under_a_found_formula_speaks_of_departures(tmp_path):
    (third := tmp_path / "third.csv").write_text(Path(FIRST).read_text())
    said = bassette("audit", FIRST, SECOND, third, "--formula", "auto").stdout
    assert "1 departure in every branch" in said
    assert not re.search(r"(\d|shared|no|are) fault", said)


def test_a_departure_is_put_down_to_nobody(tmp_path):
    rows = [(n, n * n + 300 * (n == 9), n**3) for n in range(1, 30)]
    file = written(tmp_path / "t.csv", "n,a,b", ((*row, row[1] + row[2]) for row in rows))
    file.write_text(file.read_text().replace("n,a,b", "n,a,b,Sum"))
    formula = ["a: row^2", "b: row^3", 'Sum: printed("a") + printed("b")']
    (stated,) = audit_files(file, formula=formula).faults.note
    (found,) = audit_files(file, formula=formula, identified_as="powers").faults.note
    assert "the author's slip" in stated
    assert found.startswith(DEPARTS) and "slip" not in found


@pytest.mark.parametrize(("file", "key"), [(FIRST, "formula"), (DE_MOIVRE, "model")])
def test_init_writes_out_what_it_found(tmp_path, file, key):
    assert bassette("init", file, "--formula", "auto", "--name", "t", cwd=tmp_path).returncode == 0
    folder = tmp_path / "data/t"
    described = yaml.safe_load((folder / "table.yaml").read_text("utf-8"))
    assert described[key] != "auto" and described["identified_as"]
    stored, direct = audit_files(folder), audit_files(file, formula="auto")
    assert stored.cells.equals(direct.cells) and stored.findings == direct.findings


def test_a_stated_formula_overrules_one_that_was_found(tmp_path):
    bassette("init", FIRST, "--formula", "auto", cwd=tmp_path)
    assert "Departures" in bassette("audit", tmp_path / "data/first").stdout
    assert "epart" not in bassette("audit", tmp_path / "data/first", "--formula", INTEREST).stdout


def test_the_audit_says_when_the_formula_took_another_reading():
    file = ROOT / "tests/audit/verdicts/thousands_by_commas.tsv"
    assert identified(file)["reading"] == {"decimal": "point"}
    assert "read with --decimal point" in bassette("audit", file, "--formula", "auto").stdout


def test_the_users_catalogue_is_an_input_of_a_table_whose_formula_is_auto(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    bassette("init", FIRST)
    catalogue = written(Path("data/catalogue.yaml"), "format_version: 1", [])
    assert catalogue not in open_source(Path("data/first")).files
    with open("data/first/table.yaml", "a", encoding="utf-8") as description:
        description.write("formula: auto\n")
    assert catalogue in open_source(Path("data/first")).files


def test_relations_are_listed_apart_from_functions_of_the_labels(tmp_path):
    draw = random.Random(2).randrange
    rows = [(n, n**3, x := draw(1000, 9000), n**3 + x) for n in range(2, 22)]
    text = bassette("identify", written(tmp_path / "t.csv", "n,Cube,Seen,Sum", rows)).stdout
    computed, related = text.partition("Other candidates")[0].split("Made from other cells (1):")
    assert "row**3" in computed and "printed" not in computed and 'printed("Seen")' in related
