"""Columns that hold the places of one number."""

import math

from bassette import audit_files


def test_a_first_place_that_changes_once_goes_with_the_rest_under_its_heading(tmp_path):
    lines = ["Arc\tSixtieths\tSixtieths\tSixtieths"]
    for halves in range(1, 361):
        thirds = round(3770 * math.cos(math.radians(halves / 4)))
        lines.append(f"{halves / 2}\t{thirds // 3600}\t{thirds // 60 % 60}\t{thirds % 60}")
    (tmp_path / "t.tsv").write_text("\n".join(lines))
    cells = audit_files(tmp_path / "t.tsv").cells
    assert (len(cells), cells.printed[0]) == (360, "1 2 50")
