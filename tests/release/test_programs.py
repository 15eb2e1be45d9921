"""A program that follows the docs of commit ab15c40 keeps working."""

import doctest
import json
import re
import shlex
from fractions import Fraction
from pathlib import Path

import pytest
import typer

import bassette as package
from bassette.cli import app
from support import ROOT, bassette, python

RELEASE = Path(__file__).parent / "ab15c40"
EXAMPLES = (RELEASE / "examples.txt").read_text("utf-8")
TODAYS_DOCS = "".join(p.read_text("utf-8") for p in (ROOT / "README.md", *ROOT.glob("docs/*.md")))


def blocks(language):
    return re.findall(f"```{language}\n(.*?)```", EXAMPLES, re.S)


def test_the_python_sessions(monkeypatch):
    monkeypatch.chdir(ROOT)
    sessions = doctest.DocTestParser().get_doctest("\n".join(blocks("pycon")), {}, "docs", None, 0)
    failed, tried = doctest.DocTestRunner().run(sessions)
    assert tried > 30 and not failed


def test_the_commands(tmp_path):
    """tests/test_docs.py runs those that the docs still show."""
    for name in ("docs", "data"):
        (tmp_path / name).symlink_to(ROOT / name)
    commands = "".join(blocks("console")).splitlines()
    assert len(commands) == 21
    for command in commands:
        if f"{command}\n" not in TODAYS_DOCS:
            done = bassette(*shlex.split(command)[2:], cwd=tmp_path)
            assert done.returncode == 0, (command, done.stderr)


@pytest.mark.parametrize("words, flags", json.loads((RELEASE / "flags.json").read_text()).items())
def test_every_command_keeps_its_flags(words, flags):
    command = typer.main.get_command(app)
    for word in words.split()[1:]:
        command = command.commands[word]
    assert set(flags) <= {flag for one in command.params for flag in one.opts + one.secondary_opts}


def test_a_registered_model_and_check(tmp_path):
    """In a process of its own, where the registering lasts."""
    (tmp_path / "ways.csv").write_text("Throw,Ways\n2,1\n3,2\n4,3\n5,4\n6,5\n7,9\n8,5\n")
    (tmp_path / "claims.yaml").write_text(
        "format_version: 1\nsource: A test\nclaims:\n"
        "  - {id: a, statement: All are even., check: all_even, numbers: [2, 4]}\n"
        "  - {id: b, statement: So are these., check: all_even, numbers: [1, 3]}\n"
    )
    using_them = """
import bassette
from bassette.audit.formulas.model import Model
from bassette.sources.registry import register_model

register_model("dice", make)
print(*bassette.audit_files("ways.csv", model="dice").faults.printed)
print(*(row["verdict"] for row in rows))
"""
    done = python("-c", "\n".join([*blocks("python"), using_them]), cwd=tmp_path)
    assert done.stdout.split() == ["9", "holds", "wrong"], done.stderr


def test_the_names_in_the_prose(tmp_path):
    from bassette.blackjack import read_chart

    (tmp_path / "chart.csv").write_text("Hand,2,3,4,5,6,7,8,9,10,A\n16,S,S,S,S,S,C,C,C,C,C\n")
    assert read_chart(tmp_path / "chart.csv", legend={"C": "hit"})
    result = package.audit_files(
        ROOT / "docs/example/first.csv",
        formula=lambda row, col, base: (base + col / 100) ** row,
        parameters={"base": Fraction(1)},
    )
    assert isinstance(result, package.AuditResult) and len(result.faults) == 2
    with pytest.raises(package.InputError):
        package.audit_files(tmp_path / "none.csv")
