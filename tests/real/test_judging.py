"""Other people's transcriptions."""

import pytest

from bassette.audit.compare import audit
from bassette.audit.reading.witness import read_table
from support import SHARED

TABLES = SHARED / "tables"
LIFE_ANNUITY = "(1-(1+col/100)*(1-(1+col/100)**-(86-row))/(col/100*(86-row)))/(col/100)"


def audited(name, formula, **keys):
    return audit(read_table(TABLES / name, **keys), formula)


def errors(result):
    table = result.transcription
    cells = (cell for cell in result.cells if cell.status == "error")
    return {(table.rows[c.row_index], table.columns[c.column_index]): c for c in cells}


def table_faults(result):
    return [finding.kind for finding in result.findings if finding.fault]


def test_miles_come_from_five_place_cosines():
    result = audited("miles_1810.html", "69.2*cos(radians(row))")
    (account,) = result.methods
    assert "five places reproduces 88 of 91" in account.text
    assert [row for row, _ in errors(result)] == ["29", "45", "53"]


def test_rivers_scatter_more_and_more():
    result = audited("rivers_1810.html", {"Bottom": "(sqrt(row)-1)**2"})
    assert [row for row, _ in errors(result)] == ["14", "18", "21", "57", "73"]
    assert [account.kind for account in result.methods] == ["unknown"]


def test_toomers_chords_run_high_and_have_no_slip():
    result = audited("chords.md", {"Chords l0": "120*sin(radians(row/2))"}, table=4)
    assert "251 right, 97 one over, 12 one under. There is a bias" in result.methods[0].text
    assert result.methods[0].kind == "unknown" and not errors(result)


def test_manitius_has_a_wrong_digit_on_top_of_ptolemys_error():
    result = audited("chords.md", {"Sehnen l0": "120*sin(radians(row/2))"}, table=3)
    by_arc = {float(cell.row_argument): cell.diagnosis for cell in errors(result).values()}
    assert by_arc[88.5] == "digit"


def test_life_annuities_have_few_slips_and_no_invented_method():
    result = audited("annuity_1810_reading_a.html", LIFE_ANNUITY)
    found = {(cell.row_argument, cell.column_argument) for cell in errors(result).values()}
    assert found == {(12, 4), (27, 4), (68, 4), (38, 3)}
    assert {account.kind for account in result.methods} == {"direct", "unknown"}


@pytest.mark.parametrize("reading", ["a", "b"])
def test_both_readings_of_1771_have_the_same_slips(reading):
    result = audited(f"annuity_1771_reading_{reading}.md", LIFE_ANNUITY)
    found = {(cell.row_argument, cell.column_argument) for cell in errors(result).values()}
    assert found == {(12, 4), (13, 4), (27, 4), (38, 3)}
    assert "formula_misfit" not in table_faults(result)


@pytest.mark.parametrize(
    ("name", "formula", "kind"),
    [
        ("discount_1810_reading_a.tsv", "(1+col/100)**-row", "swapped_columns"),
        ("survivorship_1810.html", LIFE_ANNUITY, "misnamed_columns"),
    ],
)
def test_wrong_headings_are_one_finding(name, formula, kind):
    assert [one for one in table_faults(audited(name, formula)) if "columns" in one] == [kind]
