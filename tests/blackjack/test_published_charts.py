"""Strategy charts in the forms that people publish."""

from pathlib import Path

import openpyxl
import pytest

from bassette.blackjack.chart import PLAYS, row_label
from bassette.blackjack.chart_audit import audit_chart
from bassette.blackjack.exact.analysis import Analysis
from bassette.blackjack.files.charts import read_chart
from bassette.blackjack.files.vocabulary import Marks, parse_legend
from bassette.blackjack.rules import Rules
from bassette.errors import InputError
from support import answer, bassette, refusal

CASES = Path(__file__).parent / "charts"
HEADING = "Hand 2 3 4 5 6 7 8 9 10 A"
TWELVE = "12 H H S S S H H H H H"


@pytest.fixture
def written(tmp_path):
    def write(*lines):
        """Spaces part the fields, and a tilde is a space within one."""
        path = tmp_path / "chart.tsv"
        path.write_text("\n".join(lines).replace(" ", "\t").replace("~", " "), "utf-8")
        return path

    return write


def audited(path, **rules):
    return audit_chart(read_chart(path), Rules(**rules))


def counts(audit):
    return {status: count for status, count in audit.counts().items() if count}


def labels(chart):
    return [row_label(row) for rows in chart.rows for row in rows]


@pytest.mark.parametrize(
    "name, exact, wrong_rows, is_priced",
    [
        ("sheets.xlsx", 20, ["A,8", "A,9"], True),
        ("sheet_named_soft.xlsx", 20, [], True),
        ("jqk.csv", 13, [], True),
        ("prefix.csv", 30, [], True),
        ("pair_eleven.csv", 20, [], True),
        ("sr.csv", 20, [], True),
        ("pair_only_s.csv", 10, [], True),
        ("plain_d.csv", 10, [], True),
        ("composition.csv", 20, [], False),
        ("colspan.html", 20, ["17+"], True),
        ("unread_priced.csv", 0, ["16"], False),
    ],
)
def test_cases(name, exact, wrong_rows, is_priced):
    audit = audited(CASES / name, surrender=name == "sr.csv")
    assert audit.counts()["exact"] == exact
    faulty = [audit.transcription.rows[cell.row_index] for cell in audit.faults()]
    assert sorted(faulty) == sorted(wrong_rows * 10)
    assert bool(audit.totals) == is_priced
    assert any("is worth" in finding.text for finding in audit.findings) == is_priced


@pytest.mark.parametrize(
    "label, meant",
    [
        ("Pair~of~eights", ["8,8"]),
        ("Sixes", ["6,6"]),
        ("P11", ["A,A"]),
        ("Ace-Seven", ["soft 18"]),
        ("soft_18", ["soft 18"]),
        ("18s", ["soft 18"]),
        ("18~(A,7)", ["soft 18"]),
        ("A,9+", ["soft 20", "soft 21"]),
        ("Sixteen", ["hard 16"]),
        ("<6", ["hard 4", "hard 5"]),
        ("20~&~up", ["hard 20", "hard 21"]),
        ("A,A~/~8,8", ["A,A", "8,8"]),
        ("2,2,~3,3", ["2,2", "3,3"]),
        ("2,2–3,3", ["2,2", "3,3"]),
    ],
)
def test_labels(written, label, meant):
    assert labels(read_chart(written(HEADING, label + " H" * 10))) == meant


def test_a_heading_in_words_with_a_column_of_remarks(written):
    heading = "Hand Ace Two Three Four Five Six Seven Eight Nine 10/J/Q/K Remarks"
    chart = read_chart(written(heading, "12 Hit Hit Hit Stand Stand Stay Hit Hit Hit Hit checked"))
    assert chart.upcards == list(range(10)) and labels(chart) == ["hard 12"]
    assert "".join(PLAYS[play] for play in chart.plays[0]) == "HHHSSSHHHH"


@pytest.mark.parametrize(
    "text, meaning",
    [
        ("Double down", "D"),
        ("Double if allowed, otherwise stand", "DS"),
        ("D/H", "DH"),
        ("Sr", "R"),
        ("Surrender/Split", "RP"),
        ("Don’t split", "N"),
        ("Y/N", "PN"),
        ("H/S", None),
        ("H*", None),
    ],
)
def test_marks(text, meaning):
    assert Marks().meaning(text) == meaning


def test_a_phrase_stands_for_its_row(written):
    path = written(HEADING, "17+ Always~stand", "5,5 treat~as~hard~10", TWELVE)
    assert counts(audited(path)) == {"exact": 30}


def test_an_unknown_row_is_named_and_the_rest_is_audited(written):
    audit = audited(written(HEADING, TWELVE, "16~(3+~cards)" + " S" * 10))
    assert counts(audit) == {"exact": 10} and audit.has_fault and not audit.totals
    assert "Line 3 was passed over: the label '16 (3+ cards)'" in audit.transcription.notes[0]


def test_a_table_of_surrenders_is_no_second_chart(written):
    chart = read_chart(written(HEADING, TWELVE, "Surrender", HEADING, "12" + " N" * 9 + " Y"))
    assert labels(chart) == ["hard 12"] and chart.table.cells[0][-2:] == ["H", "Rh"]


def test_a_jack_is_judged_by_its_own_mark(written):
    audit = audited(written("Hand 2 3 4 5 6 7 8 9 10 J Q K A", "12 H H S S S H H H H S H H H"))
    assert [cell.column_index for cell in audit.faults()] == [9] and not audit.totals


def test_a_hand_of_two_cards_is_judged_by_its_exact_values(written):
    (fault,) = audited(written(HEADING, TWELVE.replace("12", "10,2"))).faults()
    values = Analysis(Rules()).hand("T,2", 4)
    assert fault.choice.cost == pytest.approx(values.hit - values.stand)


def test_a_bare_double_is_priced_with_the_better_fallback(written):
    stated = audited(written(HEADING, "A7 S Ds Ds Ds Ds S S H H H"))
    assert audited(CASES / "plain_d.csv").totals == pytest.approx(stated.totals, abs=1e-12)


def test_a_cell_that_is_wrong_only_for_longer_hands(written):
    audit = audited(written(HEADING, "A7 S Dh D Ds H S S H H H"))
    explained = {cell.printed: "three cards or more" in cell.note for cell in audit.faults()}
    assert explained == {"Dh": True, "D": True, "H": False}


def test_one_error_hides_no_other(written):
    audit = audited(written(HEADING, "17+" + " H" * 10, "16" + " S" * 10))
    assert counts(audit) == {"exact": 5, "error": 15}


def test_sheets_are_named_and_can_be_chosen(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "chart.xlsx"
    book.active.append(["About this chart"])
    for name, row in (("Splits", "8" + " P" * 10), ("Totals", "8" + " H" * 10)):
        sheet = book.create_sheet(name)
        sheet.append(HEADING.split())
        sheet.append(row.split())
        sheet.merge_cells("B2:K2")
    book.save(path)
    chart = read_chart(path)
    assert labels(chart) == ["8,8", "hard 8"] and "'Sheet' has no heading" in chart.table.notes[0]
    assert chart.table.cells == [["P"] * 10, ["H"] * 10]
    (witness,) = answer("blackjack", "audit", path, "--sheet", "Splits")["witnesses"]
    assert witness["counts"]["exact"] == 10


def test_a_legend_as_option_key_and_argument(written, tmp_path):
    path = written(HEADING, TWELVE.replace("H", "Carta").replace("S", "P"))
    chart = read_chart(path, legend={"carta": "hit", "P": "S"})
    assert counts(audit_chart(chart, Rules())) == {"exact": 10}
    done = bassette("blackjack", "audit", path, "--legend", "Carta=hit,P=stand", "--strict")
    assert done.returncode == 0 and "10 exact" in done.stdout
    (tmp_path / "table.yaml").write_text(
        "format_version: 1\nwitnesses: chart.tsv\nmodel: blackjack\nlegend: {Carta: hit, P: stand}"
    )
    assert answer("audit", tmp_path)["witnesses"][0]["counts"]["exact"] == 10
    assert "'fly'" in refusal("blackjack", "audit", path, "--legend", "P=fly")


def test_the_text_of_a_legend():
    assert parse_legend(["X=double, else stand,Z=H"]) == {"X": "double, else stand", "Z": "H"}
    for bad in (["X"], ["X=H", "X=S"]):
        with pytest.raises(InputError, match="legend"):
            parse_legend(bad)
