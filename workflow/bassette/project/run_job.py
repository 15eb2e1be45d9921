"""Run one job: `python -m bassette.project.run_job LOG THREADS`, with the job on standard input.

The step is given the files and arguments that it names. It writes drafts, which take their places
only when all are whole and have their receipts.
"""

import importlib
import inspect
import os
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from bassette.errors import InputError, exit_cleanly
from bassette.project import receipts
from bassette.project.locking import DRAFTS, announce_job
from bassette.project.origins import Watch
from bassette.project.receipts import Job
from bassette.support.collector import collect_rarely
from bassette.support.files import digest, replacing


class _PandasHider:
    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name=name)


def _keep_pyarrow_from_pandas() -> None:
    """With its first array PyArrow imports pandas, which takes longer than many a whole step.

    If it can't, it does without until it is asked for a data frame.
    """
    if "pyarrow" in sys.modules and "pandas" not in sys.modules:
        hider = _PandasHider()
        sys.meta_path.insert(0, hider)
        try:
            sys.modules["pyarrow"].array([0])
        finally:
            sys.meta_path.remove(hider)


def _arguments(
    step: Callable[..., None], job: Job, threads: int, drafts: Path
) -> dict[str, object]:
    """The step's annotations tell one file from a list of them, and a number from text."""
    files = {name: [Path(path) for path in paths] for name, paths in job.inputs.items()}
    files |= {name: [drafts / path for path in paths] for name, paths in job.outputs.items()}
    others = job.arguments | {"threads": threads}
    found: dict[str, object] = {}
    for name, parameter in inspect.signature(step).parameters.items():
        if name in files:
            is_one = parameter.annotation in (Path, Path | None)
            found[name] = files[name][0] if is_one else files[name]
        elif name in others:
            kind = parameter.annotation
            found[name] = kind(others[name]) if kind in (int, Path) else others[name]
    return found


def _publish(job: Job, origin: receipts.JobOrigin, drafts: Path, log: str) -> None:
    """Receipts go first, so that a kill leaves no result that could be taken for a stranger's."""
    for result in job.results:
        # Snakemake cleared the place, and will set this aside when the job fails.
        if os.path.lexists(result):
            raise InputError(f"{result} was saved while its job ran: run again.")
    for result in job.results:
        receipts.issue(receipts.Receipt(result, digest(drafts / result), log, origin))
        with replacing(Path(result)) as copy:
            shutil.copyfile(drafts / result, copy)


def main() -> None:
    log, threads = sys.argv[1], int(sys.argv[2])
    job = Job.from_json(sys.stdin.read())
    announce_job()
    watch = Watch(job)
    module, _, name = job.step.rpartition(".")
    step = getattr(importlib.import_module(f"bassette.{module}"), name)
    _keep_pyarrow_from_pandas()
    DRAFTS.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=DRAFTS) as drafts:
        try:
            step(**_arguments(step, job, threads, Path(drafts)))
        except OSError as error:
            # The user knows a result by its own name.
            error.filename = (
                error.filename and str(error.filename).rpartition(f"{Path(drafts).name}/")[2]
            )
            raise
        _publish(job, watch.origin(), Path(drafts), log)


if __name__ == "__main__":
    collect_rarely()
    with exit_cleanly():
        main()
