"""Other people's transcriptions, collated."""

from functools import cache

from bassette.audit.compare import audit
from bassette.audit.reading.witness import read_table
from bassette.edition.establish import establish
from support import SHARED

TABLES = SHARED / "tables"
LIFE_ANNUITY = "(1-(1+col/100)*(1-(1+col/100)**-(86-row))/(col/100*(86-row)))/(col/100)"
ANNUITIES = {
    "a71": "annuity_1771_reading_a.md",
    "b71": "annuity_1771_reading_b.md",
    "a10": "annuity_1810_reading_a.html",
    "b10": "annuity_1810_reading_b.md",
}


@cache
def audited(file, name, formula, **keys):
    return audit(read_table(TABLES / file, name, **keys), formula)


def collated(files, formula, printings=None, **keys):
    audits = [audited(file, name, formula, **keys) for name, file in files.items()]
    return establish(audits, printings)


def scopes(result, row, column):
    (entry,) = (one for one in result.entries if (one.row, one.column) == (row, column))
    return {fault.printed: fault.scope for fault in entry.faults}


def variants(result):
    return [entry for entry in result.entries if entry.kind == "variant"]


def test_the_annuities_of_1771_have_a_fault_of_their_own():
    result = collated(ANNUITIES, LIFE_ANNUITY)
    assert result.descent.stemma == "((a71,b71),a10,b10)author;"
    assert result.descent.agreements[0].differ == 0
    assert len(set(result.grid.rows)) == len(result.grid.rows) == 71
    assert scopes(result, "13", "4 per c.") == {"16.50": "ancestor"}
    assert scopes(result, "27", "4 per c.") == {"15.04": "all"}
    assert scopes(result, "68", "4 per c.") == {"6.75": "undecided"}


def test_the_annuities_printings_part_page_from_reader():
    printings = {"a71": "1771", "b71": "1771", "a10": "1810", "b10": "1810"}
    result = collated(ANNUITIES, LIFE_ANNUITY, printings)
    assert result.descent.stemma == "((a71,b71),(a10,b10))author;"
    assert scopes(result, "38", "3 per c.") == {"15.20": "printing", "15.29": "printing"}
    assert scopes(result, "76", "3 per c.") == {"4.25": "witness"}


def test_the_annuities_meet_with_no_formula():
    assert len(variants(collated(ANNUITIES, None))) == 8


def test_the_chords_fall_into_pairs_of_no_known_direction():
    names = ("Cremona", "Venice", "Manitius", "Toomer")
    tables = [read_table(TABLES / "chords.md", name, table=n) for n, name in enumerate(names, 1)]
    descent = establish(
        [audit(table, {"l0": "120*sin(radians(row/2))"}) for table in tables]
    ).descent
    assert descent.stemma == "((Cremona,Venice),(Manitius,Toomer))author;"
    assert not any(child.directed for child in descent.tree.children)
    assert [pair.differ for pair in descent.agreements] == [2, 22, 17, 22, 17, 6]
    (slip,) = descent.placements[176, 0]
    assert (slip.witnesses, slip.ancestor, slip.diagnosis) == (["Manitius"], "83 44 4", "digit")


def test_halleys_readings_differ_at_two_ages():
    result = collated({"1693": "halley_1693.md", "1708": "halley_1708.txt"}, None, table=1)
    assert [entry.row for entry in variants(result)] == ["16", "50"]
    assert result.grid.rows == [str(age) for age in range(1, 85)]


def test_the_discounts_share_a_fault_across_swapped_columns():
    files = {"a": "discount_1810_reading_a.tsv", "b": "discount_1810_reading_b.md"}
    result = collated(files, "(1+col/100)**-row")
    (entry,) = (one for one in result.entries if one.text == ".3757")
    assert (entry.row, [fault.scope for fault in entry.faults]) == ("25", ["all"])
    assert len(variants(collated(files, None))) == len(variants(result))
