"""Early pages, audited unedited. Only what any good reading must give is asked of them."""

import pytest

pytest.importorskip("onnxruntime")

from bassette import audit_files
from support import SHARED

CHORD = "120*sin(radians(row/2))"
SIXTIETHS = "(120*sin(radians((row + 1/2)/2)) - 120*sin(radians(row/2)))/30"
STACK = "3.33*(pi*row**2/576 - 0.6*sqrt(pi*row**2/576))*sqrt(col)"
SUMS = [
    f'{own}: above("{own}") + printed("{left}")' for left, own in zip("ABCDE", "BCDEF", strict=True)
]
AGREEING = ["exact", "rounded", "last_digit", "noise"]
MOST = 0.9  # of the cells that agree in the print

# The options, how many cells agree in the print, and those that don't.
PAGES = {
    "almagest": (
        "almagest1515.png",
        {"formula": [CHORD, f"@6: {SIXTIETHS}"]},
        177,
        {"0 9 46 4", "74 46 7", "0 0 56 57"},
    ),
    "almagest's chords": ("almagest1515.png", {"formula": CHORD}, 89, {"74 46 7"}),
    "briggs": ("briggs1617.jpg", {"formula": "log10(row)*10**14"}, 68, set()),
    "manitius": ("manitius1912.png", {"formula": [CHORD, f"@5: {SIXTIETHS}"]}, 179, {"9 24 51"}),
    "pell": ("euler1822_pell.pdf", {"formula": '@3: sqrt(row*printed("@2")**2 + 1)'}, 90, set()),
    "figurate": ("euler1822_figurate.pdf", {"formula": SUMS, "table": 1}, 20, set()),
    "fuel": ("steam1919_p110.png", {"formula": "100*(col - row)/(1197.7 + 32 - row)"}, 157, set()),
    "low stacks": ("steam1919_p251.png", {"formula": STACK, "table": 1}, 99, set()),
    "high stacks": ("steam1919_p251.png", {"formula": STACK, "table": 2}, 87, {"2392"}),
}


def audited(name):
    file, options, *_ = PAGES[name]
    return audit_files(SHARED / "pages" / file, **options)


@pytest.mark.parametrize("name", PAGES)
def test_the_cells_are_checked(name):
    cells = audited(name).cells
    assert cells.status.isin(AGREEING).sum() >= MOST * PAGES[name][2]
    noise = cells[cells.status == "noise"]
    assert (noise.residual.abs() < 10).all()


@pytest.mark.parametrize("name", PAGES)
def test_only_the_prints_own_slips_are_called_printed(name):
    result = audited(name)
    assert set(result.faults.printed[result.faults.opinion == "printed"]) <= PAGES[name][3]
    accusing = [one.text for one in result.findings if one.fault and "so printed" in one.text]
    assert all(text.startswith("Row '48 0'") for text in accusing)


def test_the_almagests_misprints_are_found():
    result = audited("almagest")
    assert {"0 9 46 4", "74 46 7"} <= set(result.faults.printed)
    assert any(
        one.text.startswith("Row '48 0'") and "audited as 49" in one.text for one in result.findings
    )


def test_the_sixtieths_are_not_accused_under_the_formula_of_the_chords():
    assert not audited("almagest's chords").faults.printed.str.startswith("0 ").any()
