"""What commit 5faaeec wrote opens whole. The files never change."""

import shutil
from pathlib import Path

import pytest

from bassette.blackjack.checks.printed_charts import RulesTried
from bassette.claims.registry import judge, read_statements
from bassette.project.config import load_config
from bassette.project.manifest import verify
from bassette.report.audit.page import audit_page
from bassette.sources.folder import open_folder
from bassette.sources.tables import audit_table
from bassette.support.store import read_about, read_records

STORED = Path(__file__).parent / "5faaeec"


def test_a_table_folder_gives_the_cells_that_it_gave(tmp_path):
    audit_table(open_folder(STORED / "data/hoyle_pharaon")).write(tmp_path / "now.parquet")
    then = read_records(STORED / "results/audit/hoyle_pharaon.parquet")
    now = read_records(tmp_path / "now.parquet")
    assert [{key: row[key] for key in then[0]} for row in now] == then
    first, _ = audit_table(open_folder(STORED / "data/interest")).audits
    assert [cell.printed for cell in first.faults()] == ["1.6100", "l.2298"]


@pytest.mark.parametrize(
    "file",
    ["data/dalembert_1752_bassette/claims.yaml", "demoivre_claims.yaml", "woerde_claims.yaml"],
)
def test_a_claims_file_gives_the_verdicts_that_it_gave(file):
    evidence = {"rule_search": [RulesTried("any", cells_off=0, cost=0)]}
    then = {row["id"]: row["verdict"] for row in read_records(STORED / "results/claims.parquet")}
    now = {row["id"]: row["verdict"] for row in judge(read_statements(STORED / file), evidence)}
    assert len(now) >= 10 and now.items() <= then.items()


def test_a_config(tmp_path, monkeypatch):
    text = (STORED / "config.yaml").read_text("utf-8")
    (tmp_path / "config.yaml").write_text(text.replace("seed: 1756", "seed: 7"), "utf-8")
    monkeypatch.chdir(tmp_path)
    settings = load_config({})
    assert (settings.seed, settings.bassette.faces) == (7, ("1/3", "1/2", "2/3"))


def test_a_parquet_file_is_read_and_shown():
    path = STORED / "results/audit/demoivre_1756_bassette.parquet"
    assert len(read_records(path)) == 96
    assert read_about(path)["witnesses"][0]["counts"]["exact"] == 47
    assert "35/2" in audit_page(path)


def test_a_manifest(tmp_path):
    """Three of its results are kept with it."""
    results = shutil.copytree(STORED / "results", tmp_path / "results")
    found = verify(results)
    assert (found.checked - len(found.missing), found.changed, found.unlisted) == (3, [], [])
    (results / "claims.parquet").write_bytes(b"other")
    assert verify(results).changed == ["claims.parquet"]
