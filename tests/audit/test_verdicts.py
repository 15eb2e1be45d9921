"""Small tables, each of which stands for a kind of wrong verdict."""

from pathlib import Path

import pytest

from listings import cases_in, check


@pytest.mark.parametrize(
    ("path", "case"), cases_in(Path(__file__).parent / "verdicts/expected.yaml")
)
def test_the_audit_is_as_listed(path, case):
    check(path, case)
