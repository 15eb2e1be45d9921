import json
import re

import pytest

from bassette.claims.registry import judge, read_statements
from bassette.errors import InputError
from bassette.games.checks.algebra import gain_at_pharaon, n, rational, y
from bassette.games.pharaon import Pharaon
from bassette.games.steps import losses
from bassette.project.steps import report_page, statements
from bassette.sources.plan import make_plan
from support import ROOT

BRITANNICA, ARBUTHNOT = (
    ROOT / f"data/{s}/claims.yaml" for s in ("britannica_1810", "arbuthnot_1692")
)


@pytest.fixture(scope="module")
def rows():
    return {r["id"]: r for path in (BRITANNICA, ARBUTHNOT) for r in judge(read_statements(path))}


def supported(row):
    readings = json.loads(row["readings"])
    return ["".join(one["witnesses"]) for one in readings if one["supported"]]


def test_the_errata(rows):
    wrong = {name: row["correction"] for name, row in rows.items() if row["verdict"] == "wrong"}
    assert set(wrong) == {"eb-basset-rules", "eb-pharaon-case3", "ja-hazard-5", "ja-share-7"}
    assert wrong["eb-basset-rules"] == "in rule 5, for “even” read “odd”"
    assert "1396 to 1439" in wrong["ja-hazard-5"]
    assert "41/55" in wrong["ja-share-7"]


@pytest.mark.parametrize(
    "name, verdict, witnesses",
    [
        ("eb-pharaon-case2", "not_checkable", ["B"]),
        ("eb-pharaon-case3", "wrong", ["A"]),
        ("eb-pharaon-case4", "holds", ["A", "A"]),
        ("eb-basset-per-cent", "holds", ["A"]),
        ("eb-pharaon-per-cent", "holds", ["AB"]),
    ],
)
def test_the_computation_chooses_among_readings(rows, name, verdict, witnesses):
    assert (rows[name]["verdict"], supported(rows[name])) == (verdict, witnesses)


def test_a_fault_of_one_reading_is_no_erratum(rows):
    parts = json.loads(rows["eb-pharaon-case3"]["parts"])
    assert [part["name"] for part in parts if not part["holds"]] == ["gain at y = 1/2"]


def test_the_conventions_that_give_the_sums(rows):
    def found(name):
        return [tuple(c.values()) for c in json.loads(rows[name]["readings"])[0]["conventions"]]

    assert found("eb-pharaon-per-cent") == [("any_rank", 52, 8)]
    assert found("eb-basset-per-cent") == [("any_rank", 49, 9), ("by_copies", 51, 9)]
    assert "plausible, not how it was reached" in rows["eb-basset-per-cent"]["detail"]


def per_cent(money, witnesses="A"):
    reading = f"{{witnesses: [{witnesses}], printed: x, reading: {money}}}"
    return f"gain_per_cent, game: pharaon, readings: [{reading}]"


def test_a_sum_that_no_convention_gives_is_not_called_wrong(judged):
    assert judged(per_cent("2l. 19s. 9d."))["verdict"] == "not_checkable"


@pytest.mark.parametrize(
    "statement, complaint",
    [
        (per_cent("21. 19s."), "no sum"),
        (per_cent("3s. 12d."), "no sum"),
        (per_cent("1s.", "A, A"), "twice"),
    ],
)
def test_bad_readings_are_refused(judged, statement, complaint):
    with pytest.raises(InputError, match=complaint):
        judged(statement)


@pytest.mark.parametrize(
    "game, correction", [("bassette", None), ("dalembert", "no change of one term mends them")]
)
def test_mended_rules_are_those_of_one_game(tmp_path, game, correction):
    text = BRITANNICA.read_text("utf-8").replace("rule 5, place: even", "rule 5, place: odd")
    path = tmp_path / "claims.yaml"
    path.write_text(text.replace("game: bassette", f"game: {game}", 1), "utf-8")
    assert judge(read_statements(path))[0]["correction"] == correction


def test_the_gain_at_pharaon_at_pharaon_is_the_engines():
    game = Pharaon("2/7")
    for size, k in game.states():
        value = gain_at_pharaon(k).subs({n: size, y: rational(game.face)})
        assert value == rational(game.loss(size, k))


def test_arbuthnot_needs_only_general_checks():
    assert all(name.startswith("bassette.claims.") for name in read_statements(ARBUTHNOT).modules)


def test_every_bundled_retelling_has_its_original():
    fields = [
        r.fields
        for s in make_plan("all").sources
        for file in s.statements
        for r in file.statements.records
    ]
    originals = {one["retells"] for one in fields if "retells" in one}
    assert originals and originals <= {one["id"] for one in fields}


def test_the_britannica_alone_makes_a_report(tmp_path):
    (tmp_path / "claims").mkdir()
    statements.judge([BRITANNICA], tmp_path / "claims/old_texts.parquet")
    losses.gains_per_cent(tmp_path / "gain_per_cent.parquet")
    page = tmp_path / "report.html"
    report_page.report(tmp_path, [], page, tmp_path / "findings.txt", ["britannica_1810"], "")
    html = page.read_text("utf-8")
    assert re.findall(r"✓&nbsp;(\d\.\d+)", html) == ["0.765", "0.764", "2.993"]
    findings = " ".join((tmp_path / "findings.txt").read_text("utf-8").split())
    assert "At Bassette we tried 60, and 2 give the sum" in findings
    assert "At Pharaon we tried 40, and 1 gives the sum" in findings
    assert "The original is not among" in html
    assert all(f'id="{target}"' in html for target in re.findall(r'href="#([^"]+)"', html))


def test_the_page_on_adding_a_source_has_a_working_example(tmp_path):
    page = (ROOT / "docs/adding-a-source.md").read_text("utf-8")
    (tmp_path / "claims.yaml").write_text(re.findall(r"```yaml\n(.*?)```", page, re.S)[0], "utf-8")
    [row] = judge(read_statements(tmp_path / "claims.yaml"))
    assert row["verdict"] == "wrong"
    assert row["correction"] in page
