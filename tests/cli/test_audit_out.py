import errno
import hashlib
import json
import shutil
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import pytest

from bassette import InputError
from bassette.cli import audit_out
from bassette.cli.audit import audit
from bassette.edition.exports.file_names import EDITION_FILES
from bassette.support.files import replacing
from support import ROOT, bassette, refusal

FIRST = ROOT / "docs" / "example" / "first.csv"
INTEREST = "(1 + col/100)**row"
NAMES = ["audit.parquet", "report.html", *(f"apparatus.{e}" for e in ("csv", "xlsx", "tex", "xml"))]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def assert_refused(out, name):
    before = contents(out)
    with pytest.raises(InputError, match=f"{name}.*--force"):
        audit([FIRST], out=out)
    assert contents(out) == before


@pytest.fixture(scope="module")
def earlier(tmp_path_factory):
    out = tmp_path_factory.mktemp("earlier")
    audit([FIRST], formula=INTEREST, out=out)
    return out


@pytest.fixture
def out(earlier, tmp_path):
    return shutil.copytree(earlier, tmp_path / "out")


@pytest.mark.parametrize("command", [["audit"], ["blackjack", "audit"]])
def test_a_stranger_is_refused_before_any_work(tmp_path, command):
    (tmp_path / "report.html").write_text("mine")
    assert "report.html" in refusal(*command, "not even read.csv", "--out", tmp_path)
    assert contents(tmp_path) == {"report.html": b"mine"}
    forced = bassette(*command, "nothing.csv", "--out", tmp_path, "--force")
    assert "nothing.csv" in forced.stderr


def test_an_earlier_audit_is_replaced(out):
    (out / "notes.txt").write_text("mine")
    (out / "apparatus.tex").unlink()
    before = contents(out)
    audit([FIRST], out=out)
    assert contents(out)["report.html"] != before["report.html"]
    assert set(contents(out)) == {*before, "apparatus.tex"}


@pytest.mark.parametrize("name", ["report.html", "apparatus.xlsx", audit_out.RECORD])
def test_an_edited_file_needs_force(out, name):
    (out / name).write_bytes((out / name).read_bytes() + b"mine")
    assert_refused(out, name)
    audit([FIRST], out=out, force=True)
    assert not (out / name).read_bytes().endswith(b"mine")


def test_an_input_is_kept_even_when_forced(tmp_path):
    source = shutil.copy(FIRST, tmp_path / "apparatus.csv")
    with pytest.raises(InputError, match="is an input"):
        audit([source], out=tmp_path, force=True)
    assert contents(tmp_path) == {"apparatus.csv": FIRST.read_bytes()}


@pytest.mark.parametrize("fresh", [True, False])
def test_an_interrupted_audit_locks_nobody_out(out, monkeypatch, fresh):
    out, rename = out / "new" if fresh else out, Path.replace

    def interrupted(draft, target):
        if target == out / "apparatus.csv":
            raise KeyboardInterrupt
        rename(draft, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", interrupted)
        audit([FIRST], formula="row", out=out)
    audit([FIRST], out=out)
    assert set(contents(out)) == {*NAMES, *EDITION_FILES, audit_out.RECORD}


def test_a_full_disk_leaves_the_earlier_audit_whole(out, monkeypatch):
    before, write = contents(out), Path.write_bytes

    def filling(path, content):
        if path.parent == out and "apparatus.xml" in path.name:
            raise OSError(errno.ENOSPC, "No space left on device")
        write(path, content)

    monkeypatch.setattr(Path, "write_bytes", filling)
    with pytest.raises(OSError, match="No space"):
        audit([FIRST], out=out)
    assert contents(out) == before


def test_of_two_audits_at_once_the_later_is_left_whole(out, monkeypatch):
    rename, later = Path.replace, []

    def overtaken(draft, target):
        if target == out / "report.html" and not later:
            later.append(pool.submit(audit, [FIRST], formula=INTEREST, out=out, force=True))
            wait(later, timeout=2)  # its chance to get in between
        rename(draft, target)

    monkeypatch.setattr(Path, "replace", overtaken)
    with ThreadPoolExecutor(1) as pool:
        audit([FIRST], formula="row", out=out)
    later[0].result()
    files = contents(out)
    record = json.loads(files.pop(audit_out.RECORD))["sha256"]
    assert record == {name: [hashlib.sha256(files[name]).hexdigest()] for name in files}
    assert INTEREST.encode() in files["report.html"]


def test_writers_of_one_file_share_no_draft(tmp_path):
    def write(letter):
        with replacing(tmp_path / "file") as draft:
            draft.write_text(letter)
            assert draft.read_text() == letter

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, "abcd" * 25))
    assert list(contents(tmp_path)) == ["file"]


def test_a_folder_without_a_record_is_not_known_for_ours(out):
    (out / audit_out.RECORD).unlink()
    assert_refused(out, "report.html")
