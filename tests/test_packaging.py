"""What the package says of itself is true."""

import re
import sys
import tomllib
from importlib.metadata import packages_distributions

from bassette import __version__
from bassette.project.origins import LIBRARIES
from bassette.support.imports import PACKAGE, names_imported
from support import ROOT

IMPORTED = {
    name.partition(".")[0]
    for path in PACKAGE.rglob("*.py")
    for name in names_imported(path.read_bytes(), "bassette")
} - {"bassette", *sys.stdlib_module_names}
# These serve the terminal, the review server and the scheduling of jobs, and write no result.
NEVER_IN_A_JOB = {"flask", "rich", "snakemake", "typer", "waitress", "werkzeug"}


def test_every_library_that_is_imported_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    lines = [*project["dependencies"], *project["optional-dependencies"]["scan"]]
    declared = {re.match(r"[\w-]+", line)[0] for line in lines}
    installed = packages_distributions()
    assert {installed[name][0].lower().replace("_", "-") for name in IMPORTED} <= declared


def test_receipts_know_every_library_that_can_sway_a_result():
    assert set(LIBRARIES) >= IMPORTED - NEVER_IN_A_JOB


def test_one_version_everywhere():
    assert f"version: {__version__}\n" in (ROOT / "CITATION.cff").read_text("utf-8")
    assert re.search("^## (.*)", (ROOT / "CHANGELOG.md").read_text("utf-8"), re.M)[1] == __version__
