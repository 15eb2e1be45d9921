"""Parallels among other people's transcriptions."""

from bassette.audit.compare import audit
from bassette.audit.reading.witness import read_table
from bassette.survey.parallels.numbers import numbers_of
from bassette.survey.parallels.search import find_parallels
from support import SHARED

LIFE_ANNUITY = "(1-(1+col/100)*(1-(1+col/100)**-(86-row))/(col/100*(86-row)))/(col/100)"


def numbers(file, formula=None, table=None):
    return numbers_of(file, table or 1, audit(read_table(SHARED / file, table=table), formula))


def test_the_annuities_of_1810_share_the_faults_of_1771():
    dates = {
        "tables/annuity_1810_reading_a.html": "1810",
        "tables/annuity_1771_reading_b.md": "1771",
    }
    (found,) = find_parallels((numbers(file, LIFE_ANNUITY) for file in dates), dates)
    assert (found.date_a, found.shared, found.agree) == ("1771", 186, 183)
    assert {"16.64", "15.04"} <= {printed for _, printed in found.faults}
    assert found.chance < 1e-4


def test_one_shared_slip_is_weak_evidence_though_the_columns_are_swapped():
    files = "tables/discount_1810_reading_a.tsv", "tables/discount_1810_reading_b.md"
    (found,) = find_parallels(numbers(file, "(1+col/100)**-row") for file in files)
    assert (found.shared, found.faults) == (120, [("25", ".3757")])
    assert 0.001 < found.chance < 0.1


def test_kersseboom_gives_the_beginning_of_halleys_life_table():
    files = "tables/halley_1708.txt", "volumes/kersseboom_1753.md"
    (found,) = find_parallels(numbers(file, table=1) for file in files)
    assert (found.shared, found.agree, found.chance) == (16, 16, 1)
