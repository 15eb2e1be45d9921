"""A result follows the content of its inputs, and its own."""

import json
import os
import shutil
from importlib.metadata import version

import pytest

from support import ROOT, bassette, digests, end, start_run, wait_for

LONG_AGO = (10**9, 10**9)
EXAMPLE = ROOT / "docs" / "example"


def run(folder, *flags):
    done = bassette("run", *flags, cwd=folder)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    root = tmp_path_factory.mktemp("own")
    for name in ("interest", "intérêt composé"):
        shutil.copytree(EXAMPLE, root / "data" / name)
    (root / "config.yaml").write_text("sources: own\n")
    run(root)
    return root


@pytest.fixture
def project(finished, tmp_path):
    """Put back where it was built afterwards, since a job's command holds paths."""
    shutil.copytree(finished, tmp_path / "saved")
    yield finished
    shutil.rmtree(finished)
    shutil.copytree(tmp_path / "saved", finished)


def test_an_older_corrected_copy_is_audited_and_a_removed_tables_results_go(project):
    witness, results = project / "data/interest/first.csv", project / "results"
    assert "l.2298" in (results / "report.html").read_text("utf-8")
    witness.write_text(witness.read_text("utf-8").replace("l.2298", "1.2298"), "utf-8")
    os.utime(witness, LONG_AGO)
    shutil.rmtree(project / "data/intérêt composé")
    (results / "audit/notes.txt").write_text("mine")
    (results / "README.md").write_text("mine")
    assert "data/intérêt composé/table.yaml" in bassette("verify", cwd=project).stdout
    run(project, "results/audit/interest.parquet")
    assert (results / "audit/intérêt composé.parquet").exists(), "the old report rests on it"
    run(project)
    assert (results / "README.md").read_text() == "mine"
    assert "l.2298" not in (results / "report.html").read_text("utf-8")
    assert {path.name for path in results.glob("audit/*")} == {"interest.parquet", "notes.txt"}


def test_damaged_and_deleted_results_are_rebuilt_and_never_certified(project):
    results = project / "results"
    before = digests(results)
    (results / "report.html").write_text("<html>")
    (results / "audit/interest.parquet").unlink()
    forced = bassette("run", "--allowed-rules", "manifest", "--forcerun", "manifest", cwd=project)
    assert forced.returncode != 0
    assert bassette("verify", cwd=project).returncode != 0
    run(project)
    assert digests(results) == before
    assert bassette("verify", cwd=project).returncode == 0


def test_a_seed_is_decimal_in_a_configfile_too(project):
    (project / "mine.yaml").write_text("seed: 010\n")
    run(project, "--configfile", "mine.yaml")
    assert json.loads((project / "results/manifest.json").read_text("utf-8"))["seed"] == 10


def test_the_edition_follows_the_decisions_and_goes_with_its_table(project):
    edition = project / "results/edition/interest"
    before = {path.name: path.read_bytes() for path in edition.iterdir()}
    decisions = project / "data/interest/decisions.yaml"
    for reading in ("7.7777", "8.8888"):
        entry = f'{{row: "1", column: "@1", action: emend, read: "{reading}"}}'
        decisions.write_text(f"format_version: 1\ndecisions: [{entry}]\n")
        run(project, "results/edition/interest/edition.csv")
        assert reading in (edition / "edition.csv").read_text("utf-8")
    decisions.unlink()
    shutil.rmtree(project / "data/intérêt composé")
    run(project)
    assert {path.name: path.read_bytes() for path in edition.iterdir()} == before
    assert list(edition.parent.iterdir()) == [edition]
    listed = json.loads((project / "results/manifest.json").read_text("utf-8"))["outputs"]
    assert {f"edition/interest/{name}" for name in before} <= set(listed)


def manifest_of(project):
    return json.loads((project / "results/manifest.json").read_text("utf-8"))


def test_a_witness_corrected_during_a_run_is_not_certified(project):
    run(project, "--forceall", "--until", "report_page")
    witness = project / "data/interest/first.csv"
    as_read = manifest_of(project)["inputs"]["data/interest/first.csv"]
    witness.write_text(witness.read_text("utf-8").replace("l.2298", "1.2298"), "utf-8")
    # What is left of that run.
    rest = bassette("run", "--allowed-rules", "manifest", "--forcerun", "manifest", cwd=project)
    assert "first.csv has changed since a job read it" in rest.stderr
    assert manifest_of(project)["inputs"]["data/interest/first.csv"] == as_read
    checked = bassette("verify", cwd=project)
    assert checked.returncode == 1
    assert "input changed since the run: data/interest/first.csv" in checked.stdout


def test_verify_names_what_was_added_or_broken_after_the_run(project):
    assert bassette("verify", cwd=project).returncode == 0
    (project / "data/interest/decisions.yaml").write_text("format_version: 1\ndecisions: []\n")
    shutil.copytree(EXAMPLE, project / "data/later")
    checked = bassette("verify", project / "results")
    assert checked.returncode == 1 and "out of date" in checked.stdout
    for name in ("interest/decisions.yaml", "later/table.yaml"):
        assert f"input added since the run: data/{name}" in checked.stdout
    (project / "data/later/first.csv").unlink()
    checked = bassette("verify", project / "results")
    assert checked.returncode == 1 and "later/first.csv doesn't exist" in checked.stdout


def test_verify_names_a_setting_changed_in_the_config_but_no_comment(project):
    config = project / "config.yaml"
    config.write_text(config.read_text("utf-8") + "\n# a remark\n")
    assert bassette("verify", project / "results").returncode == 0
    config.write_text(config.read_text("utf-8") + "seed: 9\n")
    checked = bassette("verify", project / "results")
    assert checked.returncode == 1 and "config.yaml since the run: seed\n" in checked.stdout
    run(project, "--config", "seed=4")
    assert bassette("verify", project / "results").returncode == 0


def test_neither_touch_nor_triggers_pass_off_results_of_other_settings(project):
    retitled = ("--config", "title=Another")
    run(project, "--touch", *retitled)
    forced = bassette("run", "--allowed-rules", "manifest", *retitled, cwd=project)
    assert forced.returncode == 1 and "made with another title" in forced.stderr
    run(project, "--rerun-triggers", "mtime", *retitled)
    assert "<title>Another" in (project / "results/report.html").read_text("utf-8")
    assert manifest_of(project)["settings"]["title"] == "Another"


def test_another_version_of_a_library_reruns_what_used_it(project, tmp_path):
    def pending_with(library):
        record = tmp_path / library / f"{library}-99.dist-info"
        record.mkdir(parents=True)
        (record / "METADATA").write_text(f"Name: {library}\nVersion: 99\n")
        changed = os.environ | {"PYTHONPATH": str(record.parent)}
        return bassette("run", "--dry-run", cwd=project, env=changed).stdout

    assert manifest_of(project)["versions"]["pyarrow"] == version("pyarrow")
    assert "audit_table" in pending_with("pyarrow")
    assert "Nothing to be done" in pending_with("numba")


def test_edited_results_are_set_aside_and_nothing_else_is(project):
    results = project / "results"
    edited = [results / "edition/interest/edition.tex", results / "README.md"]
    before = digests(results)
    for path in edited:
        path.write_text(path.read_text("utf-8") + "% mine\n", "utf-8")
    done = bassette("run", cwd=project)
    kept = [path for path in project.glob("set-aside/**/*") if path.is_file()]
    assert sorted(path.name for path in kept) == ["README.md", "edition.tex"]
    for path in kept:
        assert path.read_text("utf-8").endswith("% mine\n")
        assert str(path.relative_to(project)) in done.stderr
    assert digests(results) == before


def test_a_first_run_keeps_a_strangers_files_and_the_terminal_safe(tmp_path):
    """The table's name and its heading are awkward too."""
    theirs = ["report.html", "findings.txt", "manifest.json", "logs/manifest.log"]
    (tmp_path / "results/logs").mkdir(parents=True)
    for name in theirs:
        (tmp_path / "results" / name).write_text(f"my {name}")
    rows = "".join(f"{n},{n * n + 50 * (n == 7)}\n" for n in range(1, 13))
    (tmp_path / "a<b>.csv").write_text(f"n,\x1b[2JSquare\x07\n{rows}")
    assert bassette("init", "a<b>.csv", "--formula", "row**2", cwd=tmp_path).returncode == 0
    done = bassette("run", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    for name in theirs:
        (kept,) = tmp_path.glob(f"set-aside/*/results/{name}")
        assert kept.read_text() == f"my {name}"
    shown = done.stdout + done.stderr + (tmp_path / "results/findings.txt").read_text("utf-8")
    assert "Square" in shown and not {"\x1b", "\x07"} & set(shown)


def test_a_killed_runs_lock_in_a_database_is_cleared(project):
    flags = ("--forceall", "--persistence-backend", "db")
    shutil.rmtree(project / "results/logs")
    killed = start_run(project, *flags)
    wait_for(lambda: any(project.glob("results/logs/*.log")), killed)
    end(killed)
    assert "The report is" in run(project, *flags)
