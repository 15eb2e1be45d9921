"""A user's own strategy chart, from `bassette init` to the report."""

from support import bassette, report_text

HEADING = "Hand,2,3,4,5,6,7,8,9,10,A\n"
SOURCE = """\
format_version: 1
title: A chart
citation: {author: Someone, year: 2020}
tables: [{file: table.yaml, name: The charts, study: strategy_chart}]
"""


def test_a_chart_in_parts_with_a_legend_and_no_price(tmp_path):
    (tmp_path / "hard.csv").write_text(HEADING + "12,H,X,S,S,S,H,H,H,H,H\n")
    (tmp_path / "pairs.csv").write_text(HEADING + "A" + ",V" * 10 + "\n")
    done = bassette("init", "hard.csv", "pairs.csv", "--model", "blackjack", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    (tmp_path / "data/hard/source.yaml").write_text(SOURCE)
    for name, more in (
        ("data/hard/table.yaml", "legend: {V: split}\n"),
        ("config.yaml", "blackjack: {search_decks: [1]}\n"),
    ):
        (tmp_path / name).write_text((tmp_path / name).read_text() + more)
    done = bassette("run", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    page = " ".join(report_text(tmp_path / "results").split())
    assert "The charts get no price." in page and "of their 20 cells" in page
    assert "Cells off" in page and "are worth" not in page and "is worth" not in page
