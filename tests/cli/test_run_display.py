"""What `bassette run` shows, on a small workflow in place of ours."""

import os
import shlex
import signal
import sys
from importlib.util import find_spec

import pytest

from bassette.cli import snakemake_call
from bassette.cli.run_display import failure_cause
from bassette.cli.snakemake_call import SnakemakeCall
from support import Terminal, bassette, complete, refusal

SNAKEFILE = """
import sys
print("A note from the Snakefile.", file=sys.stderr)

rule all:
    input: "results/findings.txt"

rule findings:
    output: "results/findings.txt"
    log: "results/logs/findings.log"
    message: "Auditing [bold]interest"
    shell: "sh step.sh > {output} 2> {log}"
"""
TOY = ["run", "--snakefile", "toy.smk", "--cores", "1"]
NOTE = "A note from the Snakefile."


@pytest.fixture
def toy(tmp_path):
    (tmp_path / "toy.smk").write_text(SNAKEFILE)
    (tmp_path / "step.sh").write_text("echo No misprint.")
    return tmp_path


@pytest.fixture
def call(monkeypatch):
    monkeypatch.setattr(sys, "argv", sys.argv)
    monkeypatch.delenv("SNAKEMAKE_PROFILE", raising=False)
    return lambda flags: SnakemakeCall(flags.split())


def test_a_few_plain_lines_without_a_terminal(toy):
    done = bassette(*TOY, cwd=toy)
    assert (done.returncode, done.stderr.splitlines()) == (0, [NOTE, "Running 2 jobs."])
    assert done.stdout.startswith("No misprint.") and "The report is" in done.stdout
    (kept,) = toy.glob(".snakemake/log/*.log")
    assert "Select jobs" in kept.read_text()
    again = bassette(*TOY, cwd=toy)
    assert "Nothing to be done" in again.stderr and again.stdout == done.stdout


def test_only_the_leading_findings_are_printed(toy):
    (toy / "step.sh").write_text(r"printf 'One lead.\nAnother.\n\nA count.\n'")
    assert bassette(*TOY, cwd=toy).stdout.splitlines() == [
        "One lead.",
        "Another.",
        "",
        f"The other findings are in {toy / 'results/findings.txt'}",
        f"The report is {toy / 'results/report.html'}",
    ]


def test_the_log_on_request(toy):
    done = bassette(*TOY, "--log", "--printsh", cwd=toy)
    assert done.returncode == 0
    assert "Select jobs" in done.stderr and "sh step.sh" in done.stderr


def test_a_failed_job_gives_its_cause_even_when_quiet(toy):
    (toy / "step.sh").write_text("echo 'Error: a.csv, line 3: no number.' >&2; exit 2")
    done = bassette(*TOY, "--quiet", cwd=toy)
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.splitlines() == [
        NOTE,
        "Error: Auditing [bold]interest failed: a.csv, line 3: no number.",
        "Its log is results/logs/findings.log",
    ]


def test_an_error_outside_any_job_is_shown(toy):
    done = bassette(*TOY, "results/nothing.txt", cwd=toy)
    assert done.returncode == 1 and "No rule to produce results/nothing.txt" in done.stderr


def test_the_bar_names_the_work_and_ctrl_c_ends_it(toy):
    (toy / "step.sh").write_text("echo Waiting. > /dev/fd/3; exec sleep 600")
    (toy / "toy.smk").write_text(SNAKEFILE.replace("step.sh", "step.sh 3>&2"))
    terminal = Terminal(*TOY, cwd=toy)
    terminal.wait_to_show(r"0/2.*Auditing \[bold\]interest")
    terminal.wait_to_show("Waiting")
    os.killpg(terminal.process.pid, signal.SIGINT)
    done = terminal.finish()
    assert (done.returncode, done.stdout) == (130, "")
    for noise in ("Select jobs", "Error", "Traceback"):
        assert noise not in done.stderr


@pytest.mark.parametrize(
    "flags, needs_log, updates_report",
    [
        ("", False, True),
        ("all -k --quiet rules", False, True),
        ("--configfile results/mine.yaml", False, True),
        ("--report a.html --report-after-run", False, True),
        ("-kp", True, True),
        ("--verb", True, True),
        ("results/claims.parquet", False, False),
        ("audit_sensitivity", False, False),
        ("--unt audit_table", False, False),
        ("-Fn", True, False),
        ("--summ", True, False),
        ("--rulegraph", True, False),
        ("--list-rules", True, False),
        ("--report a.html", True, False),
        ("--executor dryrun", True, False),
    ],
)
def test_what_the_flags_ask_for(call, flags, needs_log, updates_report):
    asked = call(flags)
    assert (asked.needs_log, asked.updates_report) == (needs_log, updates_report)


def test_snakemake_has_every_argument_that_we_name():
    known = vars(snakemake_call.cli.get_argument_parser().parse_args([]))
    named = snakemake_call.RUNS_NO_JOB + snakemake_call.RUNS_A_PART
    assert {*named, *snakemake_call.ASKS_FOR_THE_LOG} <= set(known)


@pytest.mark.parametrize(
    "text, cause",
    [
        (b"Compiling.\nError: no \x1b[2Jtable.\nClosing.\n", "no  [2Jtable."),
        (b"Traceback:\n  File \xff\nKeyError: 3\n\n", "its last words were: KeyError: 3"),
        (b"", "it gave no cause"),
    ],
)
def test_the_cause_in_a_log(tmp_path, text, cause):
    (tmp_path / "log").write_bytes(text)
    assert failure_cause(tmp_path / "log").startswith(cause)


@pytest.mark.skipif(find_spec("snakemake_executor_plugin_slurm") is not None, reason="it is there")
def test_slurm_without_its_extra_names_the_extra(tmp_path):
    assert ".[slurm]" in refusal("run", "--workflow-profile", "slurm", cwd=tmp_path)


def test_a_disk_that_takes_nothing_gets_one_line(tmp_path):
    run = shlex.join(
        [sys.executable, "-m", "bassette", "run", "--config", "sources=[hoyle_pharaon]"]
    )
    done = complete(["sh", "-c", f"ulimit -f 0; {run}"], cwd=tmp_path)
    assert done.returncode == 2 and done.stderr.startswith("Error: ")
    assert len(done.stderr.splitlines()) == 1
