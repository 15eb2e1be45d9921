"""Helpers that tests share."""

import gc
import hashlib
import io
import json
import os
import pty
import re
import shutil
import signal
import subprocess
import sys
import time
import warnings
from contextlib import chdir, redirect_stderr, redirect_stdout, suppress
from itertools import combinations
from pathlib import Path
from unittest.mock import patch

from bassette import cli
from bassette.simulate.dealer import play

ROOT = Path(__file__).parents[1]
# Other people's transcriptions and pages, which the project doesn't hold.
SHARED = Path(os.environ.get("BASSETTE_SHARED", ROOT.parent / "shared"))
TABLE_1756 = ROOT / "data" / "demoivre_1756_bassette" / "table.tsv"
QUICK = ["--configfile", str(ROOT / "workflow" / "quick.yaml")]
COMPILING = "Compiling the numerical kernels; later runs reuse them.\n"

_started = []


def _heed_ctrl_c():
    """A script's background job ignores SIGINT, and its children would inherit that."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def start(command, **options):
    """A process in a group of its own, which ends with the test at the latest."""
    process = subprocess.Popen(
        [*map(str, command)], start_new_session=True, preexec_fn=_heed_ctrl_c, **options
    )
    _started.append(process)
    return process


def end(process):
    """Kill what `start` began, with all its children."""
    _started.remove(process)
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def end_all():
    for process in list(_started):
        end(process)


def complete(command, *, input=None, timeout=None, **options):
    """Like `subprocess.run` capturing text, but no child outlives it."""
    if input is not None:
        options["stdin"] = subprocess.PIPE
    process = start(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options)
    try:
        output, errors = process.communicate(input, timeout)
    finally:
        end(process)
    return subprocess.CompletedProcess(process.args, process.returncode, output, errors)


def python(*arguments, **options):
    return complete([sys.executable, *arguments], **options)


def bassette_process(*arguments, **options):
    """The command in a fresh interpreter."""
    return python("-m", "bassette", *arguments, **options)


def _bassette_here(arguments, cwd="."):
    command, status = ["bassette", *map(str, arguments)], 0
    output = io.TextIOWrapper(io.BytesIO(), "utf-8")
    errors = io.TextIOWrapper(io.BytesIO(), "utf-8", "backslashreplace")
    thresholds = gc.get_threshold()
    with (
        chdir(cwd),
        patch.object(sys, "argv", command),
        redirect_stdout(output),
        redirect_stderr(errors),
        warnings.catch_warnings(record=True) as warned,
    ):
        # A user would see these on standard error, so a test must too.
        for hidden in (DeprecationWarning, PendingDeprecationWarning, ResourceWarning):
            warnings.simplefilter("ignore", hidden)
        try:
            cli.main()
        except SystemExit as ending:
            status = ending.code or 0
        finally:
            gc.set_threshold(*thresholds)
    for warning in warned:
        print(f"{warning.category.__name__}: {warning.message}", file=errors)
    output.seek(0)
    errors.seek(0)
    return subprocess.CompletedProcess(command, status, output.read(), errors.read())


def bassette(*arguments, **options):
    """The command, in this process unless it runs Snakemake or has an option other than `cwd`."""
    if arguments[:1] in (("run",), ("survey",)) or options.keys() - {"cwd"}:
        return bassette_process(*arguments, **options)
    return _bassette_here(arguments, **options)


class Terminal:
    """The command with its standard error on a terminal."""

    def __init__(self, *arguments, **options):
        screen, device = pty.openpty()
        self._screen, self._shown = io.FileIO(screen), b""
        self.process = start(
            [sys.executable, "-m", "bassette", *arguments],
            stdout=subprocess.PIPE,
            stderr=device,
            text=True,
            env=os.environ | {"TERM": "xterm", "COLUMNS": "100"},
            **options,
        )
        os.close(device)

    def _read(self):
        with suppress(OSError):  # how Linux says that the command has ended
            more = self._screen.read(4096)
            self._shown += more
            return bool(more)
        return False

    def wait_to_show(self, pattern):
        while not re.search(pattern.encode(), self._shown):
            assert self._read(), self._shown.decode()

    def finish(self):
        with self._screen:
            while self._read():
                pass
        output, _ = self.process.communicate()
        return subprocess.CompletedProcess(
            self.process.args, self.process.returncode, output, self._shown.decode()
        )


def answer(*arguments):
    done = bassette(*arguments, "--format", "json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def refusal(*arguments, **options):
    """The one line with which a command turns bad input away."""
    done = bassette(*arguments, **options)
    assert (done.returncode, done.stdout) == (2, "")
    # Whichever test first needs a kernel hears of its compiling.
    message = done.stderr.replace(COMPILING, "")
    assert len(message.splitlines()) == 1, done.stderr
    return message


def brute_force(rules, n, k):
    stocks = [[place in chosen for place in range(n)] for chosen in combinations(range(n), k)]
    return sum(play(rules, stock, True) for stock in stocks) / len(stocks)


def digests(results):
    """Every result's hash. Logs are no results, nor is the README, whose links suit its folder."""
    files = (path for path in results.rglob("*") if path.is_file() and "logs" not in path.parts)
    return {
        str(path.relative_to(results)): hashlib.sha256(path.read_bytes()).hexdigest()
        for path in files
        if path.name != "README.md"
    }


def start_run(folder, *flags):
    """A quick run in a process group of its own."""
    folder.mkdir(exist_ok=True)
    command = [sys.executable, "-m", "bassette", "run", *flags, *QUICK]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    return start(command, cwd=folder, **quiet)


def finish_run(folder, *flags):
    folder.mkdir(exist_ok=True)
    done = bassette("run", *flags, *QUICK, cwd=folder)
    assert done.returncode == 0, done.stderr
    return done


def wait_for(condition, run):
    while not condition():
        assert run.poll() is None, "the run ended first"
        time.sleep(0.05)


def report_files(results):
    """The paper, and then its companion pages."""
    return [results / "report.html", *sorted(results.glob("report/*.html"))]


def report_text(results):
    return "".join(path.read_text("utf-8") for path in report_files(results))


class Checkout:
    """A copy of the project that a test may edit and run."""

    def __init__(self, root):
        self.root, self.results = root, root / "results"
        for name in ("workflow", "data", "profiles"):
            shutil.copytree(ROOT / name, root / name)
        self.results.mkdir()
        for name in ("Snakefile", "results/README.md"):
            shutil.copy2(ROOT / name, root / name)

    def snakemake(self, *flags):
        # Kernels are kept under the digest of their source, so the copy can share the original's.
        kernels = {"NUMBA_CACHE_DIR": str(ROOT / "workflow/bassette/__pycache__/kernels")}
        environment = kernels | os.environ | {"PYTHONPATH": str(self.root / "workflow")}
        return python("-m", "snakemake", *flags, *QUICK, cwd=self.root, env=environment)

    def pending(self, *flags):
        """The rules that a run would execute."""
        done = self.snakemake("--dry-run", *flags)
        assert done.returncode == 0, done.stderr
        counted = re.findall(r"^(\w+) +\d+$", done.stdout + done.stderr, re.M)
        return set(counted) - {"all", "total"}
