"""Other people's transcriptions."""

import pytest

from bassette import audit_files
from bassette.audit.reading.witness import list_tables, read_table
from support import SHARED

# For each table of a file: its rows, and its columns before any are joined into one number.
SIZES = {
    "alfonsine_sun.json": [(19, 1)],
    "annuity_1771_reading_a.md": [(31, 6)],
    "annuity_1771_reading_b.md": [(31, 6)],
    "annuity_1810_reading_a.html": [(71, 6)],
    "annuity_1810_reading_a.tsv": [(71, 6)],
    "annuity_1810_reading_b.md": [(71, 6)],
    "baldwin_1956_dealer.md": [(10, 7), (2, 7)],
    "chords.md": [(360, 15), (360, 15), (360, 14), (360, 14)],
    "discount_1810_reading_a.tsv": [(40, 3)],
    "discount_1810_reading_b.md": [(40, 3)],
    "dodson_1756.md": [(66, 1)],
    "halley_1693.md": [(70, 1), (15, 1), (36, 1)],
    "halley_1708.txt": [(84, 1), (14, 1), (15, 1), (52, 1)],
    "joint_lives_1810.html": [(32, 3)],
    "logarithms_1_1810.html": [(427, 1)],
    "logarithms_480_1810.html": [(366, 1)],
    "miles_1810.html": [(91, 1)],
    "premiums_1810.html": [(11, 9)],
    "raffle_1692.xml": [(8, 1)],
    "rivers_1810.html": [(100, 2)],
    "survivorship_1810.html": [(78, 6)],
    "syzygies_1810.html": [(31, 6), (16, 6)],
}


@pytest.mark.parametrize("name", SIZES)
def test_sizes(name):
    assert [(t.rows, t.columns) for t in list_tables(SHARED / "tables" / name)] == SIZES[name]


def test_labels_and_headings():
    def read(name, **options):
        return read_table(SHARED / "tables" / name, **options)

    ages = [str(79 if age == 70 else age) for age in range(1, 85)]
    assert read("halley_1708.txt", table=1).rows == ages
    assert read("halley_1708.txt", table=2).rows[-1] == "Total"
    assert read("dodson_1756.md", decimal="comma").rows == [str(age) for age in range(1, 67)]
    rivers = read("rivers_1810.html")
    assert [rivers.corner, *rivers.columns] == ["Surface.", "Bottom.", "Mean."]
    for number in (1, 2, 3, 4):
        assert read("chords.md", table=number).cells[0][0] == "0 31 25"
    assert read("joint_lives_1810.html").label_parts[1] == ("10", "15")
    assert set(read("syzygies_1810.html", table=1).unsure) >= {(0, 3), (2, 5), (14, 3)}


def test_halleys_first_reading_omits_rows():
    files = [SHARED / "tables" / name for name in ("halley_1693.md", "halley_1708.txt")]
    findings = str(audit_files(*files, table=1).findings)
    assert "omits rows 36 to 42" in findings
    assert "omits rows 78 to 84" in findings
    assert "omits row 70" not in findings
