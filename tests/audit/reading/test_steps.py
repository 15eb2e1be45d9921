"""A step of reading changes nothing that it is given, so several readings can share it."""

import pytest

from bassette.audit.reading.layout.tables import choose_table
from bassette.audit.reading.witness import blocks_in, read_witness, transcribe, with_notations
from bassette.table.settings import DecimalMark, Layout, ReadingOptions

TEXTS = {
    "repeated headings": "n\tValue\tValue\n1\t1.5\t2.5\n2\t2.5\t3.5\n3\t3.5\t4.5\n",
    "thousands": "n\tA\tB\n1\t950\t1,050\n2\t960\t990\n3\t1,070\t980\n",
    "money": "Prices\n\nn\tl.\ts.\td.\n1\t1\t2\t3\n2\t2\t4\t6\n3\t3\t6\t9\nThe end.\n",
    "panels": "n\tA\tn\tA\n1\t1.1\t4\t4.4\n2\t2.2\t5\t5.5\t9\n3\t3.3\t6\t6.6\n",
    "list": "r\tc\tv\n1\t1\t1.5\n1\t2\t2.5\n2\t1\t3.5\n2\t2\t4.5\n",
}
PLAIN = ReadingOptions()
OPTIONS = [
    PLAIN,
    ReadingOptions(header_lines=1),
    ReadingOptions(decimal=DecimalMark.COMMA),
    ReadingOptions(notation="decimal"),
]


@pytest.mark.parametrize("name", TEXTS)
def test_no_step_changes_what_it_is_given(tmp_path, name):
    path = tmp_path / "table.tsv"
    path.write_text(TEXTS[name])
    blocks = blocks_in(path, PLAIN)
    as_split = repr(blocks)
    for options in OPTIONS + [ReadingOptions(layout=Layout.LIST)] * (name == "list"):
        found = choose_table(path, blocks, options)
        as_found = repr(found)
        table = transcribe(path, found, "w", options)
        as_transcribed = repr(table)
        assert with_notations(table, options) == read_witness(path, "w", options)
        assert (repr(blocks), repr(found), repr(table)) == (as_split, as_found, as_transcribed)
