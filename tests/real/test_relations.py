"""Relations that are found unaided in real books."""

import pytest

import bassette
from support import SHARED

VOLUMES = SHARED / "volumes"
pytestmark = pytest.mark.skipif(not VOLUMES.is_dir(), reason="needs the shared volumes")


def departures(path, table):
    result = bassette.audit_files(path, formula="auto", table=table)
    return sorted(result.faults[["printed", "expected"]].values.tolist())


def test_three_decrements_in_youngs_life_table_fail_through_two_slips():
    assert departures(VOLUMES / "young_1826.md", 7) == [["55334", "55534"], ["795", "705"]]


def test_halleys_persons_do_not_make_their_total():
    # The other terms' run shows which is wrong: his ages 36 to 42 do add up to 3178.
    assert departures(SHARED / "tables" / "halley_1708.txt", 2) == [["3708", "3178"]]
