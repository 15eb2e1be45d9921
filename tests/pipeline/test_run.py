import re
from fractions import Fraction
from urllib.parse import unquote, urlsplit

import pandas as pd
import pyarrow.parquet as pq
import pytest
from selectolax.lexbor import LexborHTMLParser

from bassette.project.manifest import read_manifest
from bassette.project.receipts import every_receipt
from bassette.report.studies import every_study
from support import ROOT, python, report_files, report_text


def test_results(built):
    loss = pd.read_parquet(built.results / "bassette/loss.parquet").set_index(["face", "n", "k"])
    assert len(loss) == 3 * 98
    assert Fraction(loss.loss["2/3", 7, 2]) == Fraction(4, 63)
    simulation = pd.read_parquet(built.results / "bassette/simulation.parquet")
    assert len(simulation) == 91
    assert simulation.z.abs().max() < 4.5
    assert pd.read_parquet(built.results / "bassette/sensitivity.parquet").caught.all()
    assert "has no misprint" in (built.results / "findings.txt").read_text("utf-8")


def test_de_moivres_formulas_are_recovered_from_his_numbers(built):
    cells = pd.read_parquet(built.results / "bassette/recovered_formulas.parquet")
    assert (len(cells), cells.formula.nunique()) == (91, 4)
    assert list(cells[~cells.reproduced].row) == list(cells[~cells.equals_model].row) == ["52"]
    assert "Row 52, column 4, departs from its formula" in report_text(built.results)


def test_the_readme_gives_the_computed_headline_with_its_limit(built):
    findings = " ".join((built.results / "findings.txt").read_text("utf-8").split())
    headline = findings.removeprefix("- ").partition(". ")[0].replace("’", "'")
    assert (
        "one modern retyping" in headline and "not been compared with the printed page" in headline
    )
    assert f"**{headline}.**" in " ".join((ROOT / "README.md").read_text("utf-8").split())


def test_every_figure_is_drawn_and_shown(built):
    page = report_text(built.results)
    for name in (name for study in every_study().values() for name in study.figures):
        assert f'id="figure-{name}"' in page
        assert (built.results / f"figures/{name}.png").read_bytes().startswith(b"\x89PNG")


def parsed(path):
    return LexborHTMLParser(path.read_text("utf-8"))


def test_every_link_of_every_page_arrives(built):
    pages = {path.resolve(): parsed(path) for path in report_files(built.results)}
    anchors = {path: [one.id for one in page.css("[id]")] for path, page in pages.items()}
    for path, page in pages.items():
        assert len(anchors[path]) == len(set(anchors[path])), path
        reached = set()
        for link in (urlsplit(one.attributes["href"]) for one in page.css("a[href]")):
            if not link.scheme:
                target = (path.parent / unquote(link.path)).resolve() if link.path else path
                assert target.is_file(), (path, link)
                assert not link.fragment or unquote(link.fragment) in anchors[target], (path, link)
                reached.add(target)
        assert reached >= set(pages), path


def test_every_companion_is_a_recorded_result_with_something_in_it(built):
    paper, *companions = report_files(built.results)
    assert len(companions) == 5
    for path in companions:
        assert f"report/{path.name}" in read_manifest(built.results).outputs
        assert parsed(path).css("section"), path
    assert len(parsed(paper).css(".lead")) in (3, 4)


def test_every_column_is_documented_and_every_file_versioned(built):
    dictionary = (built.results / "README.md").read_text("utf-8")
    for path in built.results.rglob("*.parquet"):
        schema = pq.read_schema(path)
        assert schema.metadata[b"format_version"] == b"1"
        for name in schema.names:
            assert f"`{name.removesuffix('_float')}`" in dictionary, (path, name)


def test_the_dictionarys_example_runs(built):
    example = re.search(
        r"```python\n(.*?)```", (built.results / "README.md").read_text("utf-8"), re.S
    )
    done = python("-c", example[1], cwd=built.root)
    assert "1/600" in done.stdout, done.stderr


def test_a_second_run_does_nothing_even_if_every_input_is_touched(built):
    for folder in ("data", "workflow"):
        for path in (built.root / folder).rglob("*"):
            path.touch()
    assert built.pending() == set()


def test_a_change_reruns_just_what_depends_on_it(built, edited):
    assert built.pending("--config", "bassette={faces: [1/4]}") == {
        "bassette_loss",
        "bassette_counting",
        "report_page",
        "manifest",
    }
    with edited("workflow/bassette/games/figures.py", "Exact denominator", "Exact"):
        assert built.pending() == {
            "figures_table",
            "figures_bassette",
            "figures_games",
            "report_page",
            "manifest",
        }
    with edited("workflow/bassette/audit/findings/diagnose.py", "Name the slip", "Name a slip"):
        assert "audit_table" in built.pending()
        assert "banking_shard" not in built.pending()


def folders_used(built, monkeypatch):
    """By result: the package's folders whose files its receipt lists, so that an edit reruns it."""
    monkeypatch.chdir(built.root)
    return {
        receipt.result.removeprefix("results/"): {
            path.partition("/")[0] for path in receipt.origin.code
        }
        for receipt in every_receipt()
        if receipt.origin
    }


def test_no_job_of_one_subject_uses_the_code_of_the_other(built, monkeypatch):
    used = folders_used(built, monkeypatch)
    both = {name for name, code in used.items() if "blackjack" in code and "games" in code}
    pages = {path.relative_to(built.results).as_posix() for path in report_files(built.results)}
    assert both == {"house_edges.parquet", "findings.txt", *pages}
    assert "games" in used["audit/demoivre_1756_bassette.parquet"]
    assert "blackjack" in used["audit/holland_casino_chart.parquet"]


def test_an_edit_to_one_subject_reruns_no_audit_of_the_others(built, edited):
    def redone(table):
        return "audit_table" in built.pending(f"results/audit/{table}.parquet")

    with edited("workflow/bassette/blackjack/rules.py", '"""', '"""Edited. '):
        assert redone("holland_casino_chart") and not redone("demoivre_1756_bassette")
    with edited("workflow/bassette/games/bassette.py", '"""', '"""Edited. '):
        assert redone("demoivre_1756_bassette") and not redone("holland_casino_chart")


@pytest.mark.parametrize(
    "setting, named",
    [
        ("bassette={faces: [3/2]}", "bassette.faces"),
        ("bassette={simulation: {precision: fine}}", "bassette.simulation.precision"),
        ("sead=3", "did you mean seed"),
    ],
)
def test_a_bad_setting_is_refused_by_name(built, setting, named):
    done = built.snakemake("--config", setting)
    assert done.returncode == 2
    assert named in done.stderr
    assert "Traceback" not in done.stderr and "Building DAG" not in done.stderr


def test_shards_do_not_change_the_simulation(built, edited):
    path = built.results / "bassette/simulation.parquet"
    before = path.read_bytes()
    with edited("workflow/config.yaml", "shards: 1", "shards: 3"):
        assert built.snakemake("results/bassette/simulation.parquet").returncode == 0
    assert len(list(built.results.glob("shards/bassette/*-of-3.parquet"))) == 3
    assert path.read_bytes() == before
    for shard in built.results.glob("shards/bassette/*-of-3.parquet"):
        shard.unlink()
    assert built.snakemake().returncode == 0


def test_a_bad_table_is_refused_before_any_job(built, edited):
    with edited("data/hoyle_pharaon/table.yaml", "model: pharaon", "formula: 2row"):
        done = built.snakemake()
    assert done.returncode == 2
    assert "hoyle_pharaon/table.yaml" in done.stderr and "Building DAG" not in done.stderr
