"""Runs that are cut short, on the quick config."""

import os
import random
import shlex
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress

import pytest

from support import QUICK, complete, digests, finish_run, start_run, wait_for

KILLS = 20


def assert_no_partial_result(folder, whole):
    """A draft's name starts with a dot. Anything else must be the finished file."""
    for name, digest in digests(folder / "results").items():
        assert name.endswith((".partial", ".partial.lock")) or digest == whole[name], name


def test_kills_at_random_moments(built, tmp_path):
    whole, generator, kills, folder = (
        digests(built.results),
        random.Random(1756),
        0,
        tmp_path / "run",
    )
    while kills < KILLS:
        run = start_run(folder)
        with suppress(subprocess.TimeoutExpired):
            assert run.wait(generator.uniform(0.5, 14)) == 0
            assert digests(folder / "results") == whole
            shutil.rmtree(folder)
            continue
        # Every third kill spares the jobs, which are then orphans.
        (os.kill if kills % 3 == 0 else os.killpg)(run.pid, signal.SIGKILL)
        run.wait()
        if kills % 3:
            assert_no_partial_result(folder, whole)
        kills += 1
    finish_run(folder)
    assert digests(folder / "results") == whole


def test_ctrl_c(built, tmp_path):
    run = start_run(tmp_path)
    wait_for(lambda: any(tmp_path.glob("results/*/*.parquet")), run)
    time.sleep(1)
    os.killpg(run.pid, signal.SIGINT)
    assert run.wait(60) == 130
    assert_no_partial_result(tmp_path, digests(built.results))
    finish_run(tmp_path)
    assert digests(tmp_path / "results") == digests(built.results)


@pytest.mark.skipif(os.geteuid() != 0, reason="mounting a small disk needs root")
def test_a_full_disk(built, tmp_path):
    run = shlex.join([sys.executable, "-m", "bassette", "run", *QUICK])
    (tmp_path / "disk").mkdir()
    script = f"""
        mount -t tmpfs -o size=1m tmpfs disk && cd disk || exit 1
        {run} 2> ../full.log && exit 1
        mkdir ../full && cp -r results ../full
        mount -o remount,size=100m . && {run} && cp -r results ..
    """
    done = complete(["unshare", "--mount", "sh", "-c", script], cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert "No space left" in (tmp_path / "full.log").read_text()
    assert_no_partial_result(tmp_path / "full", digests(built.results))
    assert digests(tmp_path / "results") == digests(built.results)
