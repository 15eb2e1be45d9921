import html
import re
import shutil

import pytest

from bassette.errors import InputError
from bassette.project.config import load_config
from bassette.project.identifier import report_digest, settings_that_bear
from bassette.project.steps.report_page import report
from bassette.project.steps.statements import judge
from bassette.sources.plan import make_plan, plan_for
from bassette.sources.source import open_source
from own_report import own_report
from support import ROOT

DE_MOIVRE = ROOT / "data/demoivre_1756_bassette"


def identifier(folder=DE_MOIVRE, **changes):
    plan = plan_for([open_source(folder)])
    return report_digest(plan, settings_that_bear(plan, load_config(changes).stated()))


def test_the_identifier_follows_the_inputs_and_not_their_folder(tmp_path):
    copy = shutil.copytree(DE_MOIVRE, tmp_path / DE_MOIVRE.name)
    assert identifier(copy) == identifier()
    table = copy / "table.tsv"
    table.write_text(table.read_text("utf-8").replace("1602", "1603"), "utf-8")
    assert identifier(copy) != identifier()


def test_the_identifier_follows_only_the_settings_that_bear_on_results():
    usual = identifier()
    assert identifier(seed=7) != usual
    assert identifier(bassette={"simulation": {"precision": 0.5}}) != usual
    assert identifier(bassette={"simulation": {"shards": 9, "face": "0.5"}}) == usual
    assert identifier(title="T", author="A", date="2026") == usual
    assert identifier(blackjack={"search_decks": [6]}) == usual  # none is played here


def leaves(settings, prefix=""):
    for key, value in settings.items():
        yield from leaves(value, f"{prefix}{key}.") if isinstance(value, dict) else [prefix + key]


def test_no_setting_is_left_out_of_the_identifier_by_oversight():
    settings = load_config({}).stated()
    left_out = set(leaves(settings)) - set(leaves(settings_that_bear(make_plan("all"), settings)))
    others = {key for key in left_out if not key.endswith(".shards")}
    assert others == {"format_version", "sources", "title", "author", "date"}


@pytest.mark.parametrize("date", ["2026", 2026, "2026-05", "2024-02-29"])
def test_a_date_is_a_year_a_month_or_a_day(date):
    assert load_config({"date": date}).date == str(date)


@pytest.mark.parametrize("date", ["today", "2026-13", "2026-02-30", "31/05/2026", "0000"])
def test_anything_else_is_refused_as_a_date(date):
    with pytest.raises(InputError, match=r"date.*such as 2026"):
        load_config({"date": date})


def cited(tmp_path, **keys):
    judge([ROOT / "data/arbuthnot_1692/claims.yaml"], tmp_path / "claims/old_texts.parquet")
    page = tmp_path / "report.html"
    report(tmp_path, [], page, tmp_path / "findings.txt", ["arbuthnot_1692"], "Dice", **keys)
    text = html.unescape(page.read_text("utf-8"))
    entry = re.search(r"@misc\{bassette-.*?\n\}", text, re.S)[0]
    return " ".join(re.search('<p class="citation">(.*?)</p>', text, re.S)[1].split()), entry


def test_the_citation_has_the_author_the_date_and_the_identifier(tmp_path):
    citation, entry = cited(tmp_path, author=["Doe, Jane", "Roe, R."], date="2026-05-31")
    digest = report_digest(make_plan(["arbuthnot_1692"]), {})
    assert citation.startswith("Doe, Jane and R. Roe. <cite>Dice</cite>, 2026-05-31.")
    assert digest in citation and entry.startswith(f"@misc{{bassette-{digest},")
    assert "author = {Doe, Jane and Roe, R.}" in entry and "year = {2026}" in entry


def test_no_author_or_date_is_made_up(tmp_path):
    citation, entry = cited(tmp_path)
    assert citation.startswith("<cite>Dice</cite>. Report computed by")
    assert "author" not in entry and "year" not in entry


def test_the_download_held_in_the_page_comes_first_and_the_others_are_marked(tmp_path):
    page = own_report(tmp_path, 3, 1).read_text("utf-8")
    part = page[page.index('id="downloads"') :]
    assert re.search('<a href="(.{13})', part)[1] == "data:text/csv"
    assert part.index("These need the folder") < part.index('href="edition/')
