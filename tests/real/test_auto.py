"""The shared cases and real tables that are marked so come out right with no formula given."""

import pytest

from listings import auto_cases_in, check
from support import SHARED

LISTINGS = [SHARED / name / "expected.yaml" for name in ("cases", "tables")]


@pytest.mark.parametrize(("path", "case"), [c for one in LISTINGS for c in auto_cases_in(one)])
def test_the_audit_is_as_under_the_true_formula(path, case):
    check(path, case)
