"""Each shared case and real table comes out right from its formula alone."""

import pytest

from listings import cases_in, check
from support import SHARED

CASES = [case for name in ("cases", "tables") for case in cases_in(SHARED / name / "expected.yaml")]


@pytest.mark.parametrize(("path", "case"), CASES)
def test_the_audit_is_as_listed(path, case):
    check(path, case)
