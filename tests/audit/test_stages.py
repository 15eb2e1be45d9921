"""Each stage returns a value and leaves its input as it was."""

import math
from dataclasses import fields

import pytest

from bassette.audit import stages
from bassette.audit.compare import audit
from bassette.audit.formulas.formula import formulas_from
from bassette.audit.method.search import direct_score
from bassette.audit.method.stated import stated_by_column
from bassette.audit.method.ways import WAYS
from bassette.audit.records import cell_records, summary
from bassette.table.cells import Cell
from bassette.table.terms import MethodKind
from bassette.table.transcription import Transcription

FIELDS = [one.name for one in fields(Cell)]


def table_of(columns):
    rows = [list(row) for row in zip(*columns.values(), strict=True)]
    return Transcription("w", "n", list(columns), [str(n + 1) for n in range(len(rows))], rows)


def shifted_roots():
    return table_of({"a": [f"{math.sqrt(n + (10 <= n < 20)):.4f}" for n in range(1, 41)]})


def circles():
    return table_of({"a": [f"{3.1416 * n * n:.3f}" for n in range(1, 41)]})


def sums_with_a_miscopied_square():
    squares = [n * n for n in range(1, 21)]
    return table_of(
        {
            "a": [str(94 if x == 49 else x) for x in squares],
            "b": [str(2 * x) for x in squares],
            "c": [str(x + 1) for x in squares],
        }
    )


CASES = {
    "frame": (shifted_roots(), "sqrt(row)"),
    "method": (circles(), "pi * row**2"),
    "relations": (
        sums_with_a_miscopied_square(),
        {"b": '2 * printed("a")', "c": 'computed("b") / 2 + 1'},
    ),
    "misfit": (circles(), "row**3 / 7"),
}


def cells_of(stage):
    return [{name: getattr(cell, name) for name in FIELDS} for cell in stage.witness.cells]


def state_of(account):
    ledger = account.formulas.ledger
    return (
        cells_of(account),
        [(one, list(one.cells)) for one in account.findings],
        (ledger.budget.work, dict(ledger.mended), dict(ledger.computed), dict(ledger.homes)),
        {cell: set(readers) for cell, readers in ledger.readers.items()},
        dict(account.trial.leeways),
    )


def changed(before, after):
    pairs = zip(cells_of(before), cells_of(after), strict=True)
    return {name for old, new in pairs for name in FIELDS if old[name] != new[name]}


def reported(result):
    return summary(result), list(cell_records(result))


def find_methods(account):
    return stages.find_methods(account, stated_by_column(None, None, account.witness.transcription))


@pytest.mark.parametrize("case", CASES)
def test_a_stage_leaves_its_input_and_fills_only_its_own_fields(case):
    table, formula = CASES[case]
    read = stages.read_cells(table)
    as_read = cells_of(read)
    account = stages.recompute(read, formulas_from(formula, {}))
    values = {"row_argument", "column_argument", "value", "obstacle"}
    assert changed(read, account) <= values
    for stage, own in ((stages.mend_frame, values), (find_methods, {"step", "authors"})):
        before, following = state_of(account), stage(account)
        assert state_of(account) == before
        assert changed(account, following) <= own
        account = following
    before, result = state_of(account), stages.verdicts(account)
    assert state_of(account) == before and cells_of(read) == as_read
    assert reported(result) == reported(stages.verdicts(account)) == reported(audit(table, formula))
    assert {cell for one in result.findings for cell in one.cells} <= set(result.cells)


def test_one_reading_has_accounts_under_two_formulas_at_once():
    read = stages.read_cells(circles())
    right, wrong = (
        stages.recompute(read, formulas_from(formula, {}))
        for formula in ("3.1416 * row**2", "3.15 * row**2")
    )
    ours, theirs = (direct_score(one.witness.columns) for one in (right, wrong))
    assert ours.bits() < theirs.bits()
    assert stages.verdicts(find_methods(right)).methods[0].kind == "direct"
    assert stages.verdicts(find_methods(wrong)).methods[0].kind == "constant"


def test_accounts_with_and_without_a_stage_are_held_at_once():
    values = stages.recompute(stages.read_cells(shifted_roots()), formulas_from("sqrt(row)", {}))
    mended, unmended = stages.verdicts(stages.mend_frame(values)), stages.verdicts(values)
    assert ([one.kind for one in mended.findings], mended.faults()) == (["shifted_rows"], [])
    assert (unmended.findings, len(unmended.faults())) == ([], 10)


def test_a_traced_slip_reaches_the_verdicts():
    (fault,) = audit(*CASES["relations"]).faults()
    assert (fault.printed, fault.diagnosis, fault.origin) == ("94", "transposition", "copyist")


def test_every_kind_of_method_has_its_way():
    assert {*WAYS, MethodKind.DIRECT, MethodKind.UNKNOWN} == set(MethodKind)
