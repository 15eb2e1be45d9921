"""What a run shows, from Snakemake's logging events: one progress bar, and why a job failed."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Event
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
from rich.table import Column
from snakemake.logging import LogEvent, get_event, logger

from bassette.errors import printable

_BAR_WIDTH = 24
_REDRAWS_A_SECOND = 4
# Ctrl-C reaches a job too, which may die of it before we have heard it ourselves.
_CTRL_C_SECONDS = 0.3
_STEP_ERROR = "Error: "


def _say(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def _one_line(text: str) -> str:
    """A table's name or a log may hold anything, and a terminal obeys control characters."""
    return "".join(letter if letter.isprintable() else " " for letter in text).strip()


def failure_cause(log: Path | None) -> str:
    """A sentence on why a job failed, from its `log` file."""
    try:
        text = log.read_text("utf-8", errors="replace") if log else ""
    except OSError:
        text = ""
    lines = [line for line in map(_one_line, text.splitlines()) if line]
    for line in reversed(lines):
        if line.startswith(_STEP_ERROR):
            return line.removeprefix(_STEP_ERROR)
    if lines:
        return f"its last words were: {lines[-1]}"
    return "it gave no cause, so it may have been killed, or short of memory or disk."


def _drop_console_handler(record: logging.LogRecord) -> bool:
    """A filter, since Snakemake sets its handlers up afresh as it starts. Its log file stays."""
    logger.handlers = [kept for kept in logger.handlers if kept.name != "DefaultStreamHandler"]
    return True


def _new_bar() -> Progress:
    console = Console(stderr=True, soft_wrap=True)
    work = Column(no_wrap=True, overflow="ellipsis", ratio=1)
    return Progress(
        BarColumn(_BAR_WIDTH),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.description}", markup=False, table_column=work),
        console=console,
        expand=True,
        transient=True,
        redirect_stdout=False,
        refresh_per_second=_REDRAWS_A_SECOND,
        disable=not (sys.stderr.isatty() and console.is_interactive),
    )


class RunDisplay(logging.Handler):
    """Shows a run on standard error.

    Once `interrupted` is set, jobs that fail go unreported. Without `show_progress` only warnings
    and errors are shown, and without `name_work` the bar names no job.
    """

    def __init__(self, interrupted: Event, show_progress: bool, name_work: bool) -> None:
        super().__init__()
        self._interrupted = interrupted
        self._show_progress, self._name_work = show_progress, name_work
        self._folder = Path.cwd()
        self._bar = _new_bar()
        self._task = self._bar.add_task("", start=False)
        self._had_work = False
        self._running: dict[int, str] = {}
        self._failed: set[int] = set()
        self._errors: list[logging.LogRecord] = []

    @contextmanager
    def in_place_of_the_log(self) -> Iterator[None]:
        # Snakemake clears its own logger's handlers, but not those of the parent.
        parent = logging.getLogger("snakemake")
        parent.addHandler(self)
        logger.addFilter(_drop_console_handler)
        try:
            yield
        finally:
            logger.removeFilter(_drop_console_handler)
            parent.removeHandler(self)
            if self._bar.live.is_started:
                self._bar.stop()

    def emit(self, record: logging.LogRecord) -> None:
        fields = vars(record)
        match get_event(record):
            case LogEvent.RUN_INFO:
                self._begin(fields["stats"]["total"])
            case LogEvent.JOB_INFO:
                self._running[fields["jobid"]] = _one_line(
                    fields["rule_msg"] or fields["rule_name"]
                )
                self._failed.discard(fields["jobid"])  # it may be a second attempt
                self._name_running_jobs()
            case LogEvent.JOB_FINISHED:
                self._running.pop(fields["job_id"], None)
                self._name_running_jobs()
            case LogEvent.PROGRESS:
                self._bar.update(self._task, completed=fields["done"], total=fields["total"])
            case LogEvent.JOB_ERROR:
                self._report_failure(fields)
            case _ if record.levelno >= logging.ERROR:
                self._errors.append(record)
            case _ if record.levelno >= logging.WARNING:
                _say(record.getMessage())

    def _begin(self, jobs: int) -> None:
        self._had_work = True
        if not self._show_progress:
            return
        if self._bar.disable:
            _say("Running 1 job." if jobs == 1 else f"Running {jobs} jobs.")
            return
        self._bar.update(self._task, total=jobs)
        self._bar.start_task(self._task)
        self._bar.start()

    def _name_running_jobs(self) -> None:
        if self._name_work and self._running:
            names = dict.fromkeys(self._running.values())
            self._bar.update(self._task, description="; ".join(names), refresh=True)

    def _report_failure(self, job: dict[str, Any]) -> None:
        if job["jobid"] in self._failed or self._interrupted.wait(_CTRL_C_SECONDS):
            return
        self._failed.add(job["jobid"])
        work = self._running.pop(job["jobid"], job["rule_name"])
        self._name_running_jobs()
        log = Path(job["log"][0]).absolute() if job["log"] else None
        _say(f"Error: {work} failed: {failure_cause(log)}")
        if log:
            shown = log.relative_to(self._folder) if log.is_relative_to(self._folder) else log
            _say(f"Its log is {shown}")

    def conclude(self, succeeded: bool) -> None:
        """Say whatever the end of the run leaves unsaid."""
        if self._interrupted.is_set():
            return
        if succeeded:
            if self._show_progress and not self._had_work:
                _say("Nothing to be done: the results are up to date.")
            return
        # Snakemake follows the cause with errors that only say that the run has failed.
        causes = self._errors
        if self._failed:
            causes = [error for error in causes if vars(error).get("exception") == "OSError"]
        if causes:
            _say(causes[0].getMessage().strip())
