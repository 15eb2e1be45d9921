"""A volume of the Encyclopaedia Britannica of 1810, as a machine read it."""

from bassette.audit.reading.layout.tables import summarise
from bassette.audit.reading.witness import transcribe
from bassette.survey.book import readings_in
from bassette.survey.tables import survey_file
from bassette.table.settings import DecimalMark, ReadingOptions
from support import SHARED

VOLUME = SHARED / "volumes/britannica_1810_vol9b.html"


def test_its_tables_are_classed():
    tables = {one.table.table: one.table for one in survey_file(VOLUME)}
    indexes = [2, 14, 15, 22, 23, 24, 25]
    assert {tables[number].kind for number in indexes} == {"not_numerical"}
    assert [tables[number].kind for number in (7, 8, 20)] == ["computed", "computed", "empirical"]
    assert "unreadable" not in {table.kind for table in tables.values()}


def test_a_table_is_read_from_its_own_lines_as_from_the_whole():
    options = ReadingOptions(decimal=DecimalMark.POINT)
    for found, reading in readings_in(VOLUME):
        whole, own = (transcribe(VOLUME, one, "", options) for one in (found, reading.found))
        assert (own.columns, own.rows, own.cells) == (whole.columns, whole.rows, whole.cells)
        assert summarise(VOLUME, 1, reading.found).place == summarise(VOLUME, 1, found).place
