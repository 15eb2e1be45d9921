"""Check the audits that an expected.yaml lists.

A case has a `file`, a `formula` or several, and perhaps further `options`. Then any of: `faults`,
the row of each faulty cell; `at_least`, how many of those must be found; `checked`, how many cells
must get a verdict; `says` and `never_says`, words of the audit; and `strict`, its exit status.
`auto` says that its formula can be found from its numbers.
"""

import csv
from collections import Counter

import pytest
import yaml

from support import bassette


def cases_in(listing):
    cases = yaml.safe_load(listing.read_text("utf-8")) if listing.is_file() else []
    return [pytest.param(listing.parent / case["file"], case, id=case["file"]) for case in cases]


def auto_cases_in(listing):
    """With the formula left to be found. The words of such an audit differ, and the verdicts don't."""
    kept = ("options", "faults", "at_least", "checked")
    return [
        pytest.param(path, {k: case[k] for k in kept if k in case} | {"formula": "auto"}, id=one.id)
        for one in cases_in(listing)
        for path, case in [one.values]
        if case.get("auto")
    ]


def check(path, case):
    formulas = case["formula"] if isinstance(case["formula"], list) else [case["formula"]]
    command = ["audit", path, *case.get("options", [])]
    for formula in formulas:
        command += ["--formula", formula]
    if case.keys() & {"faults", "checked"}:
        done = bassette(*command, "--format", "csv")
        assert done.returncode == 0, done.stderr
        _check_cells([*csv.DictReader(done.stdout.splitlines(keepends=True))], case)
    if case.keys() & {"says", "never_says", "strict"}:
        done = bassette(*command, "--strict")
        said = (done.stdout + done.stderr).casefold()
        assert "says" not in case or case["says"].casefold() in said
        assert "never_says" not in case or case["never_says"].casefold() not in said
        assert "strict" not in case or done.returncode == case["strict"]


def _check_cells(cells, case):
    judged = [cell for cell in cells if cell["status"] not in ("unchecked", "blank")]
    assert len(judged) >= case.get("checked", 0)
    if "faults" in case:
        faulty = Counter(str(row) for row in case["faults"])
        accused = Counter(
            cell["row"] for cell in judged if cell["status"] in ("error", "missing", "illegible")
        )
        assert accused <= faulty
        assert accused.total() >= case.get("at_least", faulty.total())
