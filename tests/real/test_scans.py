"""Pages of Zerbe's Practical Mechanics for Boys and of Steam."""

import pytest

from bassette import audit_files
from support import SHARED, bassette

BARS, FLATS = SHARED / "pages/mechanics1914_p178.png", SHARED / "pages/mechanics1914_p179.png"
WEIGHTS = ["Round: pi/4*490/144*row^2", "Square: 490/144*row^2"]


def test_the_misprints_of_round_and_square_bars():
    result = audit_files(BARS, formula=WEIGHTS)
    assert result.faults.set_index("printed").opinion[".110"] == "printed"
    (late,) = [one.text for one in result.findings if "hold the values for 1 to 1.625" in one.text]
    assert late.endswith("probably so printed.")


def test_the_transcribers_silent_changes():
    formulas = [word for formula in WEIGHTS for word in ("--formula", formula)]
    said = bassette("audit", BARS, BARS.with_suffix(".txt"), *formulas).stdout
    assert "differ in 1 of the 64 cells" in said
    assert f"7.026 in {BARS}, 7.650 in" in said
    assert f"label differs: '1 7/8' in {BARS}; '1-7/16' in" in said


def test_the_misprint_of_flat_bars():
    widths = {f"Width ({letter})": 1 + k / 4 for k, letter in enumerate("abcdefghi")}
    faults = audit_files(FLATS, formula="3.4*row*col", labels=widths).faults
    assert faults.iloc[0][["printed", "opinion"]].tolist() == ["4.48", "printed"]


@pytest.mark.parametrize(
    ("page", "formula"),
    [
        ("steam1919_p147", 'Weight One Cubic Foot: 1/printed("Volume One Pound")'),
        (
            "steam1919_p309",
            ['Internal Diameter: row - 2*printed("Thickness")', "Inches External: pi/4*row^2"],
        ),
    ],
)
def test_small_headings_are_found_and_no_misreading_is_called_printed(page, formula):
    result = audit_files(SHARED / f"pages/{page}.png", formula=formula)
    assert result.cells.status.isin(["exact", "rounded"]).sum() >= 20
    assert "printed" not in set(result.faults.opinion)
