"""One call of Snakemake, in this process, so that a signal reaches it and ends the run's lock too."""

import io
import logging
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr
from pathlib import Path

from snakemake import cli
from snakemake.api import SnakemakeApi
from snakemake.exceptions import print_exception
from snakemake.settings.enums import Quietness

from bassette.cli.run_display import RunDisplay
from bassette.errors import InputError
from bassette.sources.places import ROOT

# Snakemake's arguments, by their parsed names. With one of these it runs no job.
RUNS_NO_JOB = (
    "archive",
    "cleanup_metadata",
    "cleanup_shadow",
    "conda_cleanup_envs",
    "conda_create_envs_only",
    "container_cleanup_images",
    "containerize",
    "d3dag",
    "dag",
    "delete_all_output",
    "delete_temp_output",
    "deploy_sources",
    "detailed_summary",
    "dryrun",
    "filegraph",
    "generate_unit_tests",
    "lint",
    "list_changes",
    "list_conda_envs",
    "list_input_changes",
    "list_params_changes",
    "list_rules",
    "list_target_rules",
    "list_untracked",
    "print_compilation",
    "rulegraph",
    "summary",
    "touch",
    "unlock",
)
# It succeeds with only some of the jobs done.
RUNS_A_PART = ("allowed_rules", "batch", "immediate_submit", "omit_from", "target_jobs", "until")
# The user wants something that only its log shows.
ASKS_FOR_THE_LOG = ("debug", "debug_dag", "logger", "printshellcmds", "verbose")

_NO_SLURM_EXECUTOR = "--executor/-e: invalid choice: 'slurm'"
_REPORT_TARGETS = {"all", "results/report.html"}


@contextmanager
def _noticing_ctrl_c() -> Iterator[threading.Event]:
    """Snakemake swallows Ctrl-C and calls the run failed, so raise it again afterwards."""
    pressed = threading.Event()

    def notice(*_: object) -> None:
        pressed.set()
        raise KeyboardInterrupt

    before = signal.getsignal(signal.SIGINT)
    if before != signal.SIG_IGN:
        signal.signal(signal.SIGINT, notice)
    try:
        yield pressed
    finally:
        signal.signal(signal.SIGINT, before)
    if pressed.is_set():
        raise KeyboardInterrupt


@contextmanager
def _cancelling_timers() -> Iterator[None]:
    """Snakemake's scheduler leaves one running, for which Python would wait up to a second."""
    before = set(threading.enumerate())
    try:
        yield
    finally:
        for thread in set(threading.enumerate()) - before:
            if isinstance(thread, threading.Timer):
                thread.cancel()


def _spare_system_errors_a_traceback() -> None:
    """A full disk, say, is no bug. Snakemake prints a traceback for any error that isn't its own."""
    print_it = SnakemakeApi.print_exception

    def print_or_raise(api: SnakemakeApi, error: Exception) -> None:
        if isinstance(error, OSError):
            raise error
        print_it(api, error)

    SnakemakeApi.print_exception = print_or_raise  # type: ignore[method-assign, assignment]
    logging.raiseExceptions = False  # or each line of log that can't be written gets one


class SnakemakeCall:
    """Snakemake on one of our Snakefiles, with the user's `flags` and profiles."""

    def __init__(self, flags: list[str], snakefile: Path = ROOT / "Snakefile") -> None:
        # Our profile reads the command line, and so does the head of Snakemake's log.
        sys.argv = ["snakemake", "--snakefile", str(snakefile), *flags]
        self._greeting = io.StringIO()
        try:
            with redirect_stderr(self._greeting):
                self._parser, self._arguments = cli.parse_args(sys.argv[1:])
                cli.parse_config(self._arguments.config)
        except SystemExit:
            if _NO_SLURM_EXECUTOR in self._greeting.getvalue():
                raise InputError(
                    "Slurm needs the extra `slurm`: in the checkout, run pip install '.[slurm]'."
                ) from None
            sys.stderr.write(self._greeting.getvalue())
            raise
        except Exception as error:  # Snakemake's parsers of values raise all kinds
            cause = " ".join(str(error).split()).replace("Error parsing", "Cannot read")
            raise InputError(cause) from None
        self.results = Path.cwd() / (self._arguments.directory or "") / "results"

    def _has_any(self, names: tuple[str, ...]) -> bool:
        return any(getattr(self._arguments, name, None) for name in names)

    @property
    def runs_jobs(self) -> bool:
        if self._has_any(("report", "reporter")) and not self._arguments.report_after_run:
            return False
        return not self._has_any(RUNS_NO_JOB) and self._arguments.executor not in (
            "dryrun",
            "touch",
        )

    @property
    def updates_report(self) -> bool:
        """Whether success means that the report is up to date."""
        if not self.runs_jobs or self._has_any(RUNS_A_PART):
            return False
        targets = {Path(target).as_posix() for target in self._arguments.targets}
        return not targets or bool(targets & _REPORT_TARGETS)

    @property
    def needs_log(self) -> bool:
        return not self.runs_jobs or self._has_any(ASKS_FOR_THE_LOG)

    def execute(self, log: bool) -> bool:
        """True on success. `log` asks for Snakemake's own output in place of ours."""
        _spare_system_errors_a_traceback()
        with _noticing_ctrl_c() as interrupted, _cancelling_timers():
            if log or self.needs_log:
                sys.stderr.write(self._greeting.getvalue())
                return self._succeeds()
            quiet = set(self._arguments.quiet or ())
            display = RunDisplay(
                interrupted,
                show_progress=not quiet & {Quietness.ALL, Quietness.PROGRESS},
                name_work=Quietness.RULES not in quiet,
            )
            with display.in_place_of_the_log():
                succeeded = self._succeeds()
            display.conclude(succeeded)
            return succeeded

    def _succeeds(self) -> bool:
        try:
            return bool(cli.args_to_api(self._arguments, self._parser))
        except OSError:
            raise
        except Exception as error:
            print_exception(error)
            return False
