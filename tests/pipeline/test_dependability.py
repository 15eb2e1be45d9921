import json
import os
import shutil
import signal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from bassette.errors import InputError
from bassette.support.files import replacing
from bassette.support.store import read_records
from support import QUICK, answer, bassette, digests, finish_run, refusal, start_run, wait_for


def test_a_killed_run_in_an_empty_folder_ends_with_the_same_bytes(built, tmp_path):
    """It also starts on one core where `built` had them all, and turns a second run away."""
    run = start_run(tmp_path, "--cores", "1")
    wait_for(lambda: any(tmp_path.glob("results/logs/*.log")), run)
    second = bassette("run", *QUICK, cwd=tmp_path)
    assert second.returncode == 2 and "Another run is at work" in second.stderr
    for question in ("--summary", "--rulegraph"):
        asked = bassette("run", question, *QUICK, cwd=tmp_path)
        assert asked.returncode == 0 and "report" in asked.stdout, asked.stderr
    assert run.poll() is None

    def finished_shards():
        """A later job's log shows that Snakemake has recorded them as done."""
        shards, logs = (
            tmp_path.glob("results/shards/*/*.parquet"),
            tmp_path.glob("results/logs/*.log"),
        )
        latest = max(log.stat().st_mtime for log in logs)
        return {shard: shard.stat().st_mtime for shard in shards if shard.stat().st_mtime < latest}

    wait_for(finished_shards, run)
    kept = finished_shards()
    os.killpg(run.pid, signal.SIGKILL)
    run.wait()
    assert any(tmp_path.glob(".snakemake/locks/*"))
    assert "has no misprint" in finish_run(tmp_path).stdout
    assert digests(tmp_path / "results") == digests(built.results)
    assert kept == {shard: shard.stat().st_mtime for shard in kept}


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "result"
    path.write_text("whole")
    with pytest.raises(OSError, match="No space"), replacing(path) as draft:
        draft.write_text("part")
        raise OSError(28, "No space left on device")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("result", "whole")]


def test_verify_names_what_differs(built, tmp_path):
    results = shutil.copytree(built.results, tmp_path / "results")
    assert answer("verify", results)["checked"] > 50
    (results / "claims.parquet").write_bytes(b"other")
    (results / "figures/truncation.svg").unlink()
    (results / "stray.txt").touch()
    done = bassette("verify", cwd=tmp_path)
    assert done.returncode == 1
    for line in (
        "changed: claims.parquet",
        "missing: figures/truncation.svg",
        "manifest: stray.txt",
    ):
        assert line in done.stdout
    assert "manifest.json" in refusal("verify", tmp_path)


def test_the_manifest_lists_every_result(built):
    manifest = json.loads((built.results / "manifest.json").read_text("utf-8"))
    assert set(manifest["outputs"]) == set(digests(built.results)) - {"README.md", "manifest.json"}
    assert "data/demoivre_1756_bassette/table.tsv" in manifest["inputs"]
    assert "bassette/table/settings.py" in manifest["inputs"]
    assert manifest["seed"] == 1756 and "numba" in manifest["versions"]


def test_snakemakes_own_report_has_captions(built, tmp_path):
    done = built.snakemake("--report", tmp_path / "workflow.html")
    assert done.returncode == 0, done.stderr
    assert "Each grey line is the winnings" in (tmp_path / "workflow.html").read_text("utf-8")


def test_a_later_format_is_refused_by_name(tmp_path):
    pq.write_table(
        pa.table({"n": [1]}).replace_schema_metadata({"format_version": "2"}), tmp_path / "t"
    )
    with pytest.raises(InputError, match="format version 2"):
        read_records(tmp_path / "t")
    (tmp_path / "table.yaml").write_text("format_version: 2\nwitnesses: t\n")
    assert "format_version" in refusal("audit", tmp_path)
