"""Helpers that tests share."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import time
from itertools import combinations
from pathlib import Path

from bassette.simulate.dealer import play

ROOT = Path(__file__).parents[1]
TABLE_1756 = ROOT / "data" / "demoivre_1756_bassette" / "table.tsv"
QUICK = ["--configfile", str(ROOT / "workflow" / "quick.yaml")]


def python(*arguments, **options):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, **options)


def bassette(*arguments, **options):
    return python("-m", "bassette", *arguments, **options)


def answer(*arguments):
    done = bassette(*arguments, "--format", "json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def refusal(*arguments, **options):
    """The one line with which a command turns bad input away."""
    done = bassette(*arguments, **options)
    assert (done.returncode, done.stdout) == (2, "")
    assert len(done.stderr.splitlines()) == 1, done.stderr
    return done.stderr


def brute_force(rules, n, k):
    stocks = [[place in chosen for place in range(n)] for chosen in combinations(range(n), k)]
    return sum(play(rules, stock, True) for stock in stocks) / len(stocks)


def digests(results):
    """Every result's hash. Logs are no results."""
    files = (path for path in results.rglob("*") if path.is_file() and "logs" not in path.parts)
    return {
        str(path.relative_to(results)): hashlib.sha256(path.read_bytes()).hexdigest()
        for path in files
    }


def start_run(folder, *flags):
    """A quick run in a process group of its own."""
    folder.mkdir(exist_ok=True)
    command = [sys.executable, "-m", "bassette", "run", *flags, *QUICK]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    return subprocess.Popen(command, cwd=folder, start_new_session=True, **quiet)


def finish_run(folder, *flags):
    folder.mkdir(exist_ok=True)
    done = bassette("run", *flags, *QUICK, cwd=folder)
    assert done.returncode == 0, done.stderr
    return done


def wait_for(condition, run):
    while not condition():
        assert run.poll() is None, "the run ended first"
        time.sleep(0.05)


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
        environment = os.environ | {"PYTHONPATH": str(self.root / "workflow")}
        return python("-m", "snakemake", *flags, *QUICK, cwd=self.root, env=environment)

    def pending(self, *flags):
        """The rules that a run would execute."""
        done = self.snakemake("--dry-run", *flags)
        assert done.returncode == 0, done.stderr
        lines = (done.stdout + done.stderr).splitlines()
        return {line.split()[1][:-1] for line in lines if line.startswith("rule ")} - {"all"}
