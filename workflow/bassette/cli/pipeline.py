"""`bassette run`."""

import subprocess
import sys
from pathlib import Path

import typer

from bassette.project import ROOT

PASS_FLAGS_ON = {"allow_extra_args": True, "ignore_unknown_options": True}


def run(context: typer.Context) -> None:
    """Run the whole pipeline into ./results. Any Snakemake flag may follow."""
    command = [sys.executable, "-m", "snakemake", "--snakefile", str(ROOT / "Snakefile")]
    if status := subprocess.call([*command, *context.args]):
        raise typer.Exit(status)
    findings = Path("results/findings.txt")
    if findings.is_file():
        print(findings.read_text("utf-8"))
        print(f"The report is {Path('results/report.html').absolute()}")
