import csv
import io
import json
import re
from fractions import Fraction as F
from itertools import combinations
from math import comb

import pytest

from support import ROOT, TABLE_1756, bassette


def printed(*options):
    done = bassette("table", *options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def grid(*options):
    return [
        re.split(" {2,}", line.strip()) for line in printed(*options).split("\n\n")[1].split("\n")
    ]


def records(*options):
    return json.loads(printed(*options, "--format", "json"))["cells"]


def enumerated(n, k, face):
    """Every set of places for the punter's cards, settled as De Moivre words his rules."""
    opening = [face] if n == 52 else [0, face]
    forfeits = opening + [-1, 1] * ((n - len(opening)) // 2) + [0]
    firsts = [0] * n
    for places in combinations(range(n), k):
        firsts[places[0]] += 1
    return F(sum(count * paid for count, paid in zip(firsts, forfeits, strict=True))) / comb(n, k)


def test_the_default_is_de_moivres_table():
    his = [line.split("\t") for line in TABLE_1756.read_text("utf-8").splitlines()]
    assert sum(text.isdigit() for line in his[1:] for text in line[1:]) == 91
    assert grid() == his
    assert "The punter loses in every cell." in printed()


@pytest.mark.parametrize("face", ["0", "1/3", "2/3"])
def test_every_cell_equals_an_enumeration(face):
    options = "--face", face, "--all-rows"
    texts = {(int(n), k): row[k - 1] for n, *row in grid(*options)[1:] for k in (1, 2, 3, 4)}
    cells = records(*options)
    assert len(cells) == 98
    for cell in cells:
        loss, text = enumerated(cell["n"], cell["k"], F(face)), texts.pop((cell["n"], cell["k"]))
        assert F(cell["loss"]) == loss
        if loss == 0:
            assert (text, cell["favours"], cell["denominator"]) == ("fair", "neither", None)
            continue
        d = cell["denominator"]
        assert d <= 1 / abs(loss) < d + 1
        assert (text, cell["favours"]) == (
            (f"{d}", "banker") if loss > 0 else (f"gains {d}", "punter")
        )
    assert set(texts.values()) == {"***"}


def test_the_key_counts_gains_and_fair_cells():
    text = printed("--face", "1/3", "--all-rows")
    assert f"instead ({len(re.findall(r'  gains [0-9]', text))} of 98 cells)" in text
    assert "nought, so neither side gains (3 of 98 cells)" in text
    assert "every cell" not in text


def test_other_games_give_their_authors_examples():
    assert records("--game", "dalembert") == records("--face", "2/3")
    assert records("--game", "dalembert", "--stock", 6)[0]["loss"] == "2/15"
    assert records("--face", "2/3", "--stock", 8)[1]["loss"] == "4/63"
    assert grid("--game", "pharaon", "--stock", 10)[1][3] == "12"


def test_csv_has_what_json_has():
    options = "--face", "1/3", "--all-rows"
    rows = list(csv.DictReader(io.StringIO(printed(*options, "--format", "csv"))))
    assert rows == [
        {"game": "bassette", "face": "1/3"}
        | {key: "" if value is None else str(value) for key, value in cell.items()}
        for cell in records(*options)
    ]


@pytest.mark.parametrize(
    "options, cause",
    [
        ("--face 3/2", "between 0 and 1"),
        ("--game whist", "no game"),
        ("--stock 7", "impossible"),
        ("--stock 7 --game pharaon", "impossible"),
        ("--stock 8 --all-rows", "not both"),
    ],
)
def test_bad_options_are_refused(options, cause):
    done = bassette("table", *options.split())
    assert (done.returncode, done.stdout) == (2, "") and cause in done.stderr


def test_the_example_in_the_docs():
    example = printed("--face", "1/3", "--stock", 8)
    assert example in (ROOT / "docs" / "commands.md").read_text("utf-8")


def test_dalemberts_table_names_the_cases_that_his_rules_bar():
    barred = "rules out row 51, column 3; row 49, column 1."
    assert barred in bassette("table", "--game", "dalembert").stdout
    assert "rules out" not in bassette("table", "--face", "2/3").stdout
