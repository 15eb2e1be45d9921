from dataclasses import replace

import pytest

from bassette.audit.compare import audit
from bassette.audit.reading.witness import read_table
from bassette.audit.records import cell_records
from bassette.games.bassette import DE_MOIVRE
from bassette.games.model import DenominatorModel
from support import TABLE_1756


def audited(changes=()):
    table = read_table(TABLE_1756)
    cells = [list(row) for row in table.cells]
    for (row, column), text in dict(changes).items():
        cells[table.rows.index(row)][table.columns.index(column)] = text
    result = audit(replace(table, cells=cells), DenominatorModel(DE_MOIVRE))
    return result, {(r["row"], r["column"]): r for r in cell_records(result)}


def test_the_table_has_no_misprint():
    result, records = audited()
    assert {s: n for s, n in result.counts().items() if n} == {
        "exact": 47,
        "rounded": 44,
        "blank": 5,
    }
    assert {record["rule"] for record in records.values()} == {"truncate"}
    telling = [record for record in records.values() if record["nearest"] != record["expected"]]
    assert sorted(record["exact_half"] for record in telling) == [False] * 9 + [True] * 3
    assert records["7", "4"]["exact"] == "35/2"


@pytest.mark.parametrize(
    "text, status, diagnosis",
    [
        ("1574", "error", "digit"),
        ("1744", "error", "transposition"),
        ("174", "error", "dropped_digit"),
        ("14774", "error", "extra_digit"),
        ("1351", "error", "neighbour"),
        ("l474", "error", "glyph"),
        ("9999", "error", "unexplained"),
        ("1475", "last_digit", "digit"),
        ("***", "missing", None),
        ("blot", "illegible", None),
    ],
)
def test_a_slip_is_flagged_and_named_and_blames_no_other_cell(text, status, diagnosis):
    result, records = audited({("47", "3"): text})
    assert (records["47", "3"]["status"], records["47", "3"]["diagnosis"]) == (status, diagnosis)
    assert sum(result.counts()[sound] for sound in ("exact", "rounded", "blank")) == 95


def test_a_number_in_an_impossible_cell_is_an_error():
    assert audited({("52", "1"): "104"})[1]["52", "1"]["status"] == "error"


def test_the_rule_is_inferred_and_not_assumed():
    rounded = {place: r["nearest"] for place, r in audited()[1].items() if r["nearest"]}
    result, records = audited(rounded)
    assert {record["rule"] for record in records.values()} == {"nearest"}
    assert result.counts()["rounded"] == 44
