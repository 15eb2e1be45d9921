"""A project that commit ab15c40 stored opens whole. The archive never changes.

It holds a config, a table with a decision of each kind, a scan's reading with one corrected cell,
the results of a run, and the folder of an `audit --out`.
"""

import csv
import hashlib
import json
import shutil
from pathlib import Path

import pytest

from bassette.report.audit.page import audit_page
from bassette.support.store import read_records
from support import answer, bassette

KEPT_OF_A_CELL = (
    *("witness", "row", "column", "printed", "printed_value", "exact", "expected"),
    *("status", "diagnosis", "page", "box", "opinion", "confidence", "alternatives"),
)
KEPT_OF_AN_ENTRY = ("row", "column", "lemma", "witness", "printed", "basis", "by", "reason")


@pytest.fixture
def project(tmp_path):
    archive = Path(__file__).parent / "ab15c40/project.tar.xz"
    shutil.unpack_archive(archive, tmp_path, filter="data")
    return tmp_path


def contents(results):
    found = {}
    for table in ("interest", "scanned"):
        cells = read_records(results / f"audit/{table}.parquet")
        edition = results / "edition" / table
        entries = csv.DictReader((edition / "apparatus.csv").read_text("utf-8-sig").splitlines())
        found[table] = (
            [[cell[key] for key in KEPT_OF_A_CELL] for cell in cells],
            [[entry[key] for key in KEPT_OF_AN_ENTRY] for entry in entries],
            (edition / "edition.csv").read_bytes(),
        )
    return found


def test_its_results_are_verified_and_shown(project):
    found = answer("verify", project / "results")
    assert found.pop("checked") == 16 and not any(found.values())
    assert "Two figures are exchanged." in audit_page(project / "results/audit/interest.parquet")
    assert "data:image/" in audit_page(project / "results/audit/scanned.parquet")


def test_a_run_gives_the_same_cells_and_editions_and_knows_the_old_results_for_its_own(project):
    then = contents(project / "results")
    # The manifest is vouched for by a receipt of version 1 alone.
    result = "results/manifest.json"
    receipt = {"result": result, "inputs": {}, "log": "results/logs/manifest.log"}
    receipt["digest"] = hashlib.sha256((project / result).read_bytes()).hexdigest()
    (project / ".snakemake/receipts").mkdir(parents=True)
    place = project / ".snakemake/receipts" / hashlib.sha256(result.encode()).hexdigest()
    place.write_text(json.dumps(receipt | {"format_version": 1}))
    done = bassette("run", cwd=project)
    assert done.returncode == 0, done.stderr
    assert contents(project / "results") == then
    assert json.loads((project / result).read_text("utf-8"))["seed"] == 7
    # That release kept no record of its data dictionary, which may have been edited.
    assert {path.name for path in project.glob("set-aside/**/*.*")} <= {"README.md"}


def test_its_audit_folder_is_written_again_without_force(project):
    before = (project / "audited/edition.csv").read_bytes()
    done = bassette("audit", "data/interest", "--out", "audited", cwd=project)
    assert done.returncode == 0, done.stderr
    assert (project / "audited/edition.csv").read_bytes() == before
