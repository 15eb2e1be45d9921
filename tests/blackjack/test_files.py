import pytest

from bassette.blackjack.chart import PLAYS, ROW_OF, row_label
from bassette.blackjack.chart_audit import PricedChart
from bassette.blackjack.files.charts import read_chart
from bassette.blackjack.files.shoes import read_shoes
from bassette.blackjack.rules import Rules
from bassette.errors import InputError

HEADING = "\t2\t3\t4\t5\t6\t7\t8\t9\t10\tAce"
HITS = "\tH" * 10


@pytest.fixture
def written(tmp_path):
    def write(*lines):
        path = tmp_path / "file.txt"
        path.write_text("\n".join(lines), "utf-8")
        return path

    return write


def labels(path):
    return [row_label(row) for rows in read_chart(path).rows for row in rows]


@pytest.mark.parametrize(
    "label, meant",
    [
        ("A,2-4", ["soft 13", "soft 14", "soft 15"]),
        ("A8-10", ["soft 19", "soft 20", "soft 21"]),
        ("A2-A3", ["soft 13", "soft 14"]),
        ("A,2/A,3", ["soft 13", "soft 14"]),
        ("7,A", ["soft 18"]),
        ("Ace+7", ["soft 18"]),
        ("13,14", ["hard 13", "hard 14"]),
        ("2-2,3-3", ["2,2", "3,3"]),
        ("Aces", ["A,A"]),
        ("Pair 8", ["8,8"]),
    ],
)
def test_row_labels(written, label, meant):
    assert labels(written(HEADING, label + HITS)) == meant


@pytest.mark.parametrize("label", ["10,9", "5,6", "2,2-7,7"])
def test_doubtful_labels_are_refused(written, label):
    with pytest.raises(InputError, match="no total"):
        read_chart(written(HEADING, label + HITS))


def test_titles(written):
    assert labels(written("Dealer stands on soft 17", HEADING, "13" + HITS)) == ["hard 13"]
    assert labels(written("Pairs", HEADING, "8" + HITS, "A" + HITS)) == ["8,8", "A,A"]
    side = [label + HITS for label in ("Soft\t18", "\t17", "\t16", "Hard\t9", "Pairs\t8,8")]
    meant = ["soft 18", "soft 17", "soft 16", "hard 9", "8,8"]
    assert labels(written("\t" + HEADING, *side)) == meant
    spaced = ("Your hand" + HEADING, "12" + HITS, "soft 17" + HITS, "13" + HITS)
    meant = ["hard 12", "soft 17", "hard 13"]
    assert labels(written(*(line.replace("\t", " ") for line in spaced))) == meant


@pytest.mark.parametrize(
    "rules, meant",
    [(Rules(1), "P P P P P"), (Rules(1, das=False, surrender=True), "H D S N Rh")],
)
def test_marks_that_depend_on_the_rules(written, rules, meant):
    path = written(HEADING, "8,8\tPh\tPd\tPs\tY/N\tRp" + "\tS" * 5)
    plays = PricedChart.of(read_chart(path), rules).prices.chart.plays[ROW_OF["pair", 7]]
    assert [PLAYS[play] for play in plays[1:7]] == [*meant.split(), "S"]


def test_a_row_that_is_passed_over_is_reported(written):
    path = written(HEADING, "16" + HITS, "Surrender", HEADING, "15" + "\t" * 7 + "\tSUR" * 3)
    assert "Line 5 was passed over" in read_chart(path).table.notes[0]


@pytest.mark.parametrize(
    "heading",
    ["2,3,4,5,6,7,8,9,10,A", "twos threes fours fives sixes sevens eights nines tens aces"],
)
def test_a_heading_orders_the_counts_of_a_shoe(written, heading):
    assert read_shoes(written(heading, "2,3,4,5,6,7,8,9,16,1")) == {2: (*range(1, 10), 16)}


def test_an_empty_cell_keeps_its_place(written):
    chart = read_chart(written("My chart", HEADING, "12\tS\t" + "\tH" * 8, "13" + HITS))
    assert chart.table.cells[0] == ["S", "", *"H" * 8]
