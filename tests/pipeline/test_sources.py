"""Sources are data: the report follows the folders that are switched on."""

import os
import re
import shutil

import pandas as pd
import pytest

from bassette.errors import InputError
from bassette.sources.plan import make_plan
from support import ROOT, bassette, refusal, report_text

DE_MOIVRE = ROOT / "data" / "demoivre_1756_bassette"
STATEMENTS = """\
format_version: 1
source: Arbuthnot, Of the Laws of Chance, 1692
claims:
  - {id: sevens, statement: Seven comes once in six throws., check: figure, expression: 6/36, printed: 1/6}
  - {id: nines, statement: Nine comes once in eight., check: figure, expression: 4/36, printed: 1/8}
"""
DICE = """\
from fractions import Fraction
from bassette.audit.formulas.function import Function

def make(parameters):
    return Function(lambda row, col: Fraction(6 - abs(row - 7)))
"""


def report(folder, *flags, **options):
    done = bassette("run", *flags, cwd=folder, **options)
    assert done.returncode == 0, done.stderr
    return report_text(folder / "results")


def test_no_rule_template_figure_or_step_names_a_source():
    names = [folder.name for folder in (ROOT / "data").iterdir() if folder.is_dir()]
    assert sorted(names) == sorted(
        line for line in (ROOT / "data/bundled.txt").read_text().splitlines() if line[0] != "#"
    )
    files = [ROOT / "Snakefile", *(ROOT / "workflow").rglob("*")]
    for path in (path for path in files if path.suffix in ("", ".smk", ".py", ".html")):
        if path.is_file():
            assert not re.search("|".join(names), path.read_text("utf-8")), path


def test_a_project_of_statements_and_a_game_from_another_package(tmp_path):
    hazard, site = tmp_path / "data/hazard", tmp_path / "site"
    hazard.mkdir(parents=True)
    (hazard / "claims.yaml").write_text(STATEMENTS)
    (hazard / "source.yaml").write_text(
        "format_version: 1\ntitle: Hazard <b>\ncitation: {author: Arbuthnot, year: 1692}\n"
    )
    (hazard / "table.yaml").write_text("format_version: 1\nwitnesses: ways.csv\nmodel: dice\n")
    (hazard / "ways.csv").write_text("Throw,Ways\n2,1\n3,2\n4,3\n5,4\n6,5\n7,9\n8,5\n")
    (site / "dice-1.dist-info").mkdir(parents=True)
    (site / "dice-1.dist-info/METADATA").write_text("Name: dice\nVersion: 1\n")
    (site / "dice-1.dist-info/entry_points.txt").write_text("[bassette.models]\ndice = dice:make\n")
    (site / "dice.py").write_text(DICE)
    path = os.pathsep.join([str(site), *filter(None, [os.environ.get("PYTHONPATH")])])
    page = report(tmp_path, "--config", "sources=own", env=os.environ | {"PYTHONPATH": path})
    assert "<title>Hazard &lt;b&gt;, recomputed" in page
    assert "for 1/8 read 1/9" in page
    assert not re.search("blackjack|De Moivre|Woerde", page, re.I)
    verdicts = pd.read_parquet(tmp_path / "results/claims.parquet")
    assert list(verdicts.verdict) == ["holds", "wrong"]
    cells = pd.read_parquet(tmp_path / "results/audit/hazard.parquet")
    assert list(cells.row[cells.status == "error"]) == ["7"]


def test_a_companion_page_goes_when_its_source_does(tmp_path):
    folder = shutil.copytree(ROOT / "docs/example", tmp_path / "data/mine")
    (folder / "claims.yaml").write_text(STATEMENTS)
    report(tmp_path, "--config", "sources=own")
    assert "Seven comes once" in (tmp_path / "results/report/statements.html").read_text("utf-8")
    (folder / "claims.yaml").unlink()
    assert "statements.html" not in report(tmp_path, "--config", "sources=own")
    assert not (tmp_path / "results/report").exists()


@pytest.fixture
def renamed(tmp_path):
    """De Moivre's table alone, in a folder of another name."""
    folder = shutil.copytree(DE_MOIVRE, tmp_path / "data" / "doctrine")
    (folder / "claims.yaml").unlink()
    about = (folder / "source.yaml").read_text("utf-8")
    (folder / "source.yaml").write_text(re.sub("studies:.*\n", "", about), "utf-8")
    (tmp_path / "config.yaml").write_text("sources: [doctrine]\n")
    return folder


def test_a_second_witness_with_a_slip_ends_the_clean_verdict(tmp_path, renamed):
    text = (renamed / "table.tsv").read_text("utf-8")
    (renamed / "second.tsv").write_text(text.replace("1474", "1744"), "utf-8")
    (renamed / "table.yaml").write_text(
        "format_version: 1\nwitnesses: [table.tsv, second.tsv]\nmodel: bassette\n"
        "parameters: {y: 1/2}\n"
    )
    page = report(tmp_path)
    assert "1744 where 1474 is expected" in page
    assert "no misprint" not in page


def test_four_rows_dont_clear_the_whole_table(tmp_path, renamed):
    lines = (renamed / "table.tsv").read_text("utf-8").splitlines(keepends=True)
    (renamed / "table.tsv").write_text("".join(lines[:5]), "utf-8")
    page = report(tmp_path)
    assert "no misprint" not in page
    assert "the 16 cells that we hold" in page


@pytest.mark.parametrize(
    "file, text, named",
    [
        ("source.yaml", "format_version: 1\ntitel: T\n", "did you mean title"),
        ("source.yaml", "format_version: 1\ntables: my_table.yaml\n", "my_table.yaml"),
        ("claims.yaml", STATEMENTS.replace("printed: 1/8", "pritned: 1/8"), "statement nines"),
        ("notes.txt", "", "needs a table.yaml"),
    ],
)
def test_a_bad_description_is_refused_by_name(tmp_path, monkeypatch, file, text, named):
    (tmp_path / "data/mine").mkdir(parents=True)
    (tmp_path / "data/mine" / file).write_text(text)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=named):
        make_plan("own")


def test_the_choice_of_sources(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert list(make_plan(["hoyle_pharaon"]).tables) == ["hoyle_pharaon"]
    with pytest.raises(InputError, match="hoyl"):
        make_plan(["hoyl"])
    with pytest.raises(InputError, match="bassette init"):
        make_plan("own")


def test_nothing_in_a_folder_is_passed_over_in_silence(tmp_path, monkeypatch):
    folder = shutil.copytree(ROOT / "docs/example", tmp_path / "data/mine")
    shutil.copy(folder / "table.yaml", folder / "second.yaml")
    (folder / "claims.yml").write_text(STATEMENTS)
    (folder / "source.yaml").write_text(
        "format_version: 1\ntables: [{file: table.yaml, study: bassette_table}]\n"
    )
    monkeypatch.chdir(tmp_path)
    plan = make_plan("own")
    assert list(plan.groups) == ["mine"]
    unlisted, plain = plan.warnings
    assert "second.yaml is not audited" in unlisted and "needs the model bassette" in plain


def test_a_malformed_setting_gets_one_message(tmp_path):
    assert "name=value" in refusal("run", "--config", "sources", cwd=tmp_path)
