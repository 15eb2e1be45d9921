"""Baldwin, Cantey, Maisel and McDermott: the study, the verdicts, and Woerde's report of them."""

import shutil

import pytest

from bassette.blackjack.checks.printed_charts import RulesTried
from bassette.blackjack.steps import hand_calculation
from bassette.blackjack.studies import printed_values
from bassette.claims.registry import judge, read_statements
from bassette.project.steps import statements
from bassette.sources.plan import make_plan
from bassette.support.store import read_about, read_records
from support import ROOT

NAME = "baldwin_1956_blackjack"
FOLDER = ROOT / "data" / NAME
TEN = "[0.090, 0.123, 0.167, 0.218, 0.230, 0.148, 0.056, -0.043, -0.176, -0.363]"


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    table = tmp_path_factory.mktemp("study") / "hand_calculation.parquet"
    figures = printed_values(make_plan([NAME]).source_studied("hand_calculation"))
    hand_calculation.redo(FOLDER / "table.yaml", figures, table)
    return table


def verdicts(study, path, tmp_path):
    statements.judge([path], tmp_path / "claims.parquet", evidence={"hand_calculation": [study]})
    return {row["id"]: row for row in read_records(tmp_path / "claims.parquet")}


def test_the_two_parts_add_up_to_the_gap(study):
    about, rows = read_about(study), read_records(study)
    exact, redone = about["chart"]["exact"], about["chart"]["redone"]
    assert (exact, redone) == pytest.approx((0.000862, -0.004648), abs=1e-6)
    for part, whole in [("approximations", redone - exact), ("arithmetic", -0.006 - redone)]:
        assert sum(row["weight"] * row[part] for row in rows) == pytest.approx(whole, abs=1e-12)
    assert (about["cells"], len(about["weaker"])) == (350, 14)
    assert [cell["hand"] for cell in about["weaker"] if not cell["met"]] == ["soft 12"]


def test_the_verdicts(study, tmp_path):
    rows = verdicts(study, FOLDER / "claims.yaml", tmp_path)
    assert {name: row["verdict"] for name, row in rows.items()} == {
        "bw-strategy": "holds_with_exceptions",
        "bw-by-upcard": "wrong",
        "bw-overall": "holds",
        "bw-edge": "wrong",
        "bw-mimic": "wrong",
        "bw-true-value": "holds",
        "bw-corrected": "not_checkable",
    }
    for row in (row for row in rows.values() if row["verdict"] == "wrong"):
        assert row["approximate"] and row["correction"] is row["change"] is None
    assert "no misprint: enumeration gives 0.086" in rows["bw-edge"]["detail"]


def test_the_verdicts_follow_the_figures(study, tmp_path):
    exact = "[0.10, 0.14, 0.18, 0.24, 0.24, 0.15, 0.05, -0.04, -0.17, -0.36]"
    text = (FOLDER / "claims.yaml").read_text("utf-8").replace(TEN, exact)
    (tmp_path / "claims.yaml").write_text(text.replace("-0.32%", "-0.46%"), "utf-8")
    rows = verdicts(study, tmp_path / "claims.yaml", tmp_path)
    assert rows["bw-by-upcard"]["verdict"] == rows["bw-corrected"]["verdict"] == "holds"


@pytest.mark.parametrize(
    ("printed", "verdict"), [("-0.62%", "holds"), ("-0.6%", "holds"), ("-0.72%", "wrong")]
)
def test_a_report_of_their_estimate_is_held_to_their_ten_figures(judged, printed, verdict):
    row = judged(f"old_estimate, rules: {{preset: thorp}}, by_upcard: {TEN}, printed: {printed}")
    assert row["verdict"] == verdict
    assert "+0.114% by totals" in row["detail"]


def test_woerdes_folder_has_the_same_ten_figures_and_needs_no_other():
    plan = make_plan(["woerde_card_counting"])
    essay = plan.groups["essay"][0].statements
    reported = next(record for record in essay.records if record.text("id") == "pw-baldwin")
    assert "hand_calculation" not in plan.needs("essay")
    assert reported.items("by_upcard") == printed_values(make_plan([NAME]).sources[0])["printed"]


def test_statements_are_never_judged_by_another_sources_chart(tmp_path, monkeypatch):
    (tmp_path / "data/other").mkdir(parents=True)
    shutil.copy(FOLDER / "claims.yaml", tmp_path / "data/other")
    monkeypatch.chdir(tmp_path)
    plan = make_plan([NAME, "other"])
    assert plan.speaks_of_its_own_table(NAME, "hand_calculation")
    assert not plan.speaks_of_its_own_table("other", "hand_calculation")
    rows = judge(read_statements(tmp_path / "data/other/claims.yaml"))
    assert [row["id"] for row in rows if row["verdict"] != "not_checkable"] == ["bw-overall"]


def test_a_chart_with_no_printed_values_gets_a_plain_audit(tmp_path, monkeypatch):
    shutil.copytree(FOLDER, tmp_path / "data/bare", ignore=shutil.ignore_patterns("claims.yaml"))
    monkeypatch.chdir(tmp_path)
    plan = make_plan(["bare"])
    assert not plan.studies and "values_by_upcard" in plan.warnings[0]


def test_the_charts_verdict_follows_the_rule_search(judged):
    off = [
        RulesTried("1 deck, H17", cells_off=9, cost=0.002),
        RulesTried("2 decks, H17", cells_off=4, cost=0.001),
    ]
    optimal = [RulesTried(f"{n} decks, S17", cells_off=0, cost=0) for n in (6, 8)]
    holds = judged("chart_is_optimal", rule_search=off + optimal)
    assert (holds["verdict"], holds["computed"]) == ("holds", "optimal under 2 of 4 rule sets")
    assert holds["detail"].endswith("6 decks or 8 decks; S17.")
    wrong = judged("chart_is_optimal", rule_search=off)
    assert wrong["verdict"] == "wrong"
    assert wrong["counterexample"] == "even with 2 decks, H17, 4 cells are not the best"
    assert judged("chart_is_optimal")["verdict"] == "not_checkable"
