"""The examples in the docs run, and print what is shown under them."""

import doctest
import re
import shlex

import pytest

from support import ROOT, bassette

PAGES = [ROOT / "README.md", ROOT / "results/README.md", *sorted(ROOT.glob("docs/*.md"))]
EXAMPLES = [
    example.strip().splitlines()
    for page in PAGES
    for block in re.findall(r"```console\n(.*?)```", page.read_text("utf-8"), re.S)
    for example in block.split("$ bassette ")[1:]
]


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example[0][:40])
def test_command(example, tmp_path):
    for name in ("docs", "data"):
        (tmp_path / name).symlink_to(ROOT / name)
    done = bassette(*shlex.split(example[0]), cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    for excerpt in example[1:]:
        assert excerpt.strip() in done.stdout


def test_python(monkeypatch):
    monkeypatch.chdir(ROOT)
    failed, tried = doctest.testfile(
        str(ROOT / "docs/commands.md"), module_relative=False, encoding="utf-8"
    )
    assert tried and not failed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target in re.findall(r"\]\(([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / target).exists(), target
