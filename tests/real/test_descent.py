"""Other people's transcriptions, collated."""

import json
import math
import re
from functools import cache

import pytest

import evidence
from bassette.audit.compare import audit
from bassette.audit.reading.witness import read_table
from bassette.edition.establish import establish
from bassette.report.audit.page import audit_page
from bassette.sources.folder import open_folder
from bassette.sources.tables import audit_table
from support import SHARED

TABLES = SHARED / "tables"
LIFE_ANNUITY = "(1-(1+col/100)*(1-(1+col/100)**-(86-row))/(col/100*(86-row)))/(col/100)"
DECIMALS = ["l1", "i1", "l2", "diffl2", "i2", "diffi2"]  # which the transcriber of the chords added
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


def in_a_folder(folder, witnesses, formula):
    description = {"format_version": 1, "witnesses": witnesses, "formula": formula}
    (folder / "table.yaml").write_text(json.dumps(description))
    return audit_table(open_folder(folder))


def in_thirds(text):
    """Two of the witnesses print a nought before their sixtieths, and two don't."""
    return sum(int(part) * 60**power for power, part in enumerate(reversed(text.split())))


def chord(arc):
    return 120 * math.sin(math.radians(arc / 2))


@pytest.mark.parametrize("toomer_is_checked", [False, True])
@pytest.mark.parametrize(
    "sixtieths",
    [
        '(printed("l0", row+1/2) - printed("l0"))/30',
        '(computed("l0", row+1/2) - computed("l0"))/30',
    ],
)
def test_the_chords_with_their_sixtieths(tmp_path, sixtieths, toomer_is_checked):
    lines = (TABLES / "chords.md").read_text("utf-8").split("\n")
    witnesses = [
        {"file": "chords.md", "table": n, "name": name, "ignore": DECIMALS}
        for n, name in enumerate("ABCD", 1)
    ]
    if toomer_is_checked:
        # Only Manitius's heading says that the first place of the sixtieths is minutes.
        lines[1103:1106] = lines[736:739]
    else:
        witnesses[3]["columns"] = {"Sixtieth i0": {"notation": "sexagesimal", "parts": [4, 5, 6]}}
    (tmp_path / "chords.md").write_text("\n".join(lines), "utf-8")
    result = in_a_folder(tmp_path, witnesses, {"l0": "120*sin(radians(row/2))", "i0": sixtieths})
    evidence.check(result.about(), in_thirds)
    edition, descent = result.edition, result.edition.descent
    assert [pair.differ for pair in descent.agreements] == [7, 211, 205, 214, 208, 7]
    assert descent.stemma == "((A,B),(C,D))author;"
    assert [entry.row for entry in edition.labels if entry.part == "label"] == []
    assert all(len(branch.faults) <= 3 for branch in descent.tree.children)
    slip = descent.placements[176, 0][0]
    assert (slip.printed, slip.node, slip.ancestor) == ("83 41 4", "C", "83 44 4")
    nearer = []
    for entry in variants(edition):
        if entry.column_index == 1:
            arc = (entry.row_index + 1) / 2
            true = (chord(arc + 0.5) - chord(arc)) / 30 * 60**3
            misses = [abs(in_thirds(one.printed) - true) for one in entry.readings]
            nearer.append(abs(in_thirds(entry.text) - true) == min(misses))
    assert len(nearer) == 192
    assert nearer.count(False) <= 2


def test_the_annuities_page_says_one_thing_of_each_printing(tmp_path):
    witnesses = []
    for name, file in ANNUITIES.items():
        (tmp_path / file).write_bytes((TABLES / file).read_bytes())
        year = file.split("_")[1]
        witnesses.append({"file": file, "name": name, "printing": year, "date": year})
    result = in_a_folder(tmp_path, witnesses, LIFE_ANNUITY)
    evidence.check(result.about())
    first, fourth = result.edition.descent.tree.children
    assert [(one.row, one.printed) for one in first.faults] == [("13", "16.50"), ("38", "15.20")]
    assert [(one.row, one.printed) for one in fourth.faults] == [("38", "15.29"), ("68", "6.75")]
    result.write(tmp_path / "audit.parquet")
    page = audit_page(tmp_path / "audit.parquet")
    text = " ".join(re.sub(r"<[^>]+>", "", page).split())
    assert "In 1810, the printing read by a10 b10: 2 faults" in text
    marked = set(re.findall(r"<title>Row (\S+), column", page))
    assert marked == {"7=12", "13", "27", "34", "36", "38", "68", "76"}
