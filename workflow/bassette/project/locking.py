"""Tell a live run from a dead one.

Snakemake's lock is a file that outlives a killed run. These are the kernel's locks, which end with
their process however it dies.
"""

import fcntl
import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path

from bassette.errors import InputError

_STATE = Path(".snakemake")
_RUN, _JOBS = _STATE / "run.lock", _STATE / "jobs.lock"
DRAFTS = _STATE / "drafts"  # of results whose jobs are at work


def _open(path: Path) -> int:
    _STATE.mkdir(exist_ok=True)
    return os.open(path, os.O_RDWR | os.O_CREAT, 0o666)


def _try_lock(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def claim_folder() -> bool:
    """Hold this folder until the process ends. True if no other run can be alive here."""
    run, jobs = _open(_RUN), _open(_JOBS)
    try:
        if not _try_lock(run):
            raise InputError(f"Another run is at work in {Path.cwd()}: wait for it, or stop it.")
        if not _try_lock(jobs):
            print("Waiting for the jobs of a killed run to end.", file=sys.stderr, flush=True)
            fcntl.flock(jobs, fcntl.LOCK_EX)
    except OSError:
        return False  # this file system has no locks, so nothing can prove Snakemake's lock stale
    finally:
        os.close(jobs)
    shutil.rmtree(DRAFTS, ignore_errors=True)
    return True


def announce_job() -> None:
    """Make a later run wait for this process, should it outlive its own run."""
    with suppress(OSError):
        fcntl.flock(_open(_JOBS), fcntl.LOCK_SH)
