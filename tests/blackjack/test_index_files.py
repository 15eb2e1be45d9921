import pytest

from bassette.blackjack import departures_for, make_setup, read_indices
from bassette.errors import InputError
from bassette.support.spreadsheets import csv_text


def read(tmp_path, text, **options):
    path = tmp_path / "mine.txt"
    path.write_text(text, "utf-8")
    records = (d.record() for d in read_indices(path, make_setup(**options)))
    return [(r["hand"], r["up"], r["play"], r["when"], r["index"]) for r in records]


FOUR = [
    ("insurance", "A", "insure", "above", 3),
    ("hard 16", "T", "stand", "above", 0),
    ("T,T", "5", "split", "above", 5),
    ("hard 13", "2", "hit", "below", -1),
]


@pytest.mark.parametrize(
    "text",
    [
        'hand,up,play,index\ninsurance,A,insure,3\n16,T,stand,0\n"T,T",5,split,5\n13,2,hit,-1\n',
        "My list\nInsurance\t+3\n16 vs. 10\t0\n10,10 vs. 5\t+5\n13 vs. 2\t−1\n",
        "Insurance;3+\n16v10;S;0+\nTT v 5;P;>4\n13 v 2;H;<= -2\n",
        "| # | Play | Index | Action |\n|-|-|-|-|\n| 1 | Insurance | +3 | Take |\n"
        "| 2 | 16 vs 10 | 0 | Stand |\n"
        "| 3 | 10,10 vs 5 | +5 | Split |\n| 4 | 13 vs 2 | -1 | Stand |\n",
        "# a comment\ninsurance A 3\n16 10 stand 0\nT,T 5 split 5\n13 2 stand -1\n",
        "True count\tDealer\tPlayer\tDeviation\nTC >= 3\tAce\tAny\tInsurance\n"
        "0 or more\tTen\tHard 16\tStand\n"
        "at or above 5\t5\tPair of 10s\tSplit\nbelow -1\t2\t13\tHit\n",
        "Insurance: +3\n16 vs 10: 0\n10,10 vs 5: +5\n13 vs 2: -1\n",
        "Play;Index\nInsurance;3\n16 v 10;0\n10,10 v 5 (split);5\n13 v 2 (hit);-1\n",
        "- **Insurance**: Take when TC ≥ +3 (basic says never)\n- **16 vs 10** → Stand (TC ≥ 0)\n"
        "- Split tens against a 5 at +5 (S17)\n- 13 vs 2 - Hit - -1\n",
        "Insurance: take at +3\n\n| Hand | Play | Index |\n|-|-|-|\n| 16 v T | stand | 0 |\n\n"
        "## Splitting decisions\n\nThese draw 2 kinds of attention.\n\n| Hand | Up | Index |\n"
        "|-|-|-|\n| 10 | 5 | 5 |\n\n13 vs 2: hit below -1\n",
        "Insurance 3\n16 v T 0\n# H17\nTT v 6 4\n# S17\nTT v 5 5\n13 v 2 -1\n",
        "hand,up,play,min_tc,max_tc\ninsurance,A,take,3,\n16,T,S,0,\nTT,5,P,5,\n13,2,H,,-2\n",
        "Hand;6D S17;6D H17\nInsurance;3;3\n16 v T;0;0\n17 v A;—;2\nTT v 5;5;5\n13 v 2;-1;-1\n",
        "Insurance +3\n16 vs 10 stand 0\nTT v 5 split 5\n13 vs 2 hit below -1\n",
        "1. Take insurance at 3+\n2. Stand on 16 vs 10 at 0 or more\n"
        "3. Split 10,10 vs 5 at +5, else stand\n4. Stand 13 vs 2 unless below -1\n",
        "insurance,A,decline,<3\n16,T,stand,0\nTT,5,split,5\n13,2,hit,-1\n",
        "no insurance,below 3\nhard,16,T,stand,0\npair,10,5,split,5\nhard,13,2,hit,-1\n",
        "Insurance\tTake at TC ≥ +3\n16 v 10\tStand at TC ≥ 0\nT,T v 5\tSplit if TC ≥ +5\n"
        "13 v 2\tTC ≥ −1 (stand unless below)\n",
        "Play;Basic;Index;True count\nInsurance;Never;Take;3 or higher\n16 v T;Hit;Stand;0+\n"
        "T,T v 5;Stand;Split;5+\n13 v 2;Stand;hit if TC < −1;−1\n",
        "Hand;Dealer;Index;At / above index;Below index\nAny (insurance);A;3;Insure;Decline\n"
        "16;10;0;Stand;Hit\n10 + 10;5;5;Split;Stand\n13;2;-1;Stand;Hit\n",
        "type,total,up,action,condition,index\n,insurance,A,insure,>,2\nhard,16,10,S,>=,0\n"
        "pair,10,5,P,>,4\nhard,13,2,H,<=,-2\n",
        "Hand;Play;Index (H17);Index (S17)\nInsurance;take;3;3\n16 v T;stand;1;0\n"
        "TT v 5;split;4;5\n13 v 2;hit;-2;-1\n",
    ],
)
def test_lists_as_people_write_them(tmp_path, text):
    assert read(tmp_path, text) == FOUR


def test_with_surrender_a_bare_word_leaves_the_rest_of_the_play_alone(tmp_path):
    text = "16,T,stand,0\n15,T,stand,4\n15,T,surrender,0\n14,T,surrender,3\n"
    assert read(tmp_path, text, surrender=True) == [
        ("hard 16", "T", "surrender, else hit", "below", 0),
        ("hard 15", "T", "surrender, else stand", "above", 4),
        ("hard 15", "T", "hit", "below", 0),
        ("hard 14", "T", "surrender, else hit", "above", 3),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "### Fab 4 surrender indices\n\n| Play | Index |\n|-|-|\n| 14 vs 10 | +3 |\n",
        "16 v 9,stand,5\nFab 4\n14 v 10,3\n",
        "Hand\tPlay\tIndex\n16 v 9\tstand\t5\nHand\tSurrender at\n14 v 10\tTC >= 3\n",
        "Hand;Play;Index\n14 v 10;surrender (hit below);3\n",
    ],
)
def test_a_title_or_a_heading_may_name_the_play(tmp_path, text):
    last = read(tmp_path, text, surrender=True)[-1]
    assert last == ("hard 14", "T", "surrender, else hit", "above", 3)


def test_a_bare_index_that_suits_other_rules_is_still_played(tmp_path):
    assert read(tmp_path, "12 v 6\t-1\n", h17=True) == [("hard 12", "6", "hit", "below", -1)]


@pytest.mark.parametrize("side", ["<2", "2"])
def test_where_the_charts_play_stops_the_systems_own_begins(tmp_path, side):
    assert read(tmp_path, f"15,9,hit,{side}\n9,2,hit,<1\n", surrender=True, h17=True) == [
        ("hard 15", "9", "surrender, else hit", "above", 2),
        ("hard 9", "2", "double, else hit", "above", 1),
    ]


@pytest.mark.parametrize(
    "line, cause",
    [
        ("hard 15,9,hit,<2", "hard 15 against 9: stand above"),
        ("T,T vs 6: stand below 0", "split above"),
        ("A7,2,stand,>=1", "hit below"),
        ("insurance,A,decline,>3", "insure below"),
        ("hard 8,9,hit,<5", "the other side"),
        ("hard 16,T,hit,>=2", "the other side"),
    ],
)
def test_no_line_is_played_as_a_losing_play_that_it_does_not_name(tmp_path, line, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, line + "\n")


def test_a_title_ends_with_its_list(tmp_path):
    text = "Soft totals:\n19 vs 6: double at 1\n\n16 vs 10: stand at 0\n"
    assert [line[0] for line in read(tmp_path, text)] == ["soft 19", "hard 16"]


def test_a_caption_holds_for_all_of_its_table(tmp_path):
    rows = "".join(f"<tr>\n<td>{hand}</td>\n<td>3</td>\n</tr>\n" for hand in ("14 v T", "15 v 9"))
    page = f"<html><table><caption>Fab 4</caption>\n{rows}</table>\n"
    page += "<table><tr><td>12 v 2</td><td>3</td></tr></table></html>"
    plays = [line[2] for line in read(tmp_path, page, surrender=True)]
    assert plays == ["surrender, else hit", "surrender, else hit", "stand"]


def test_a_bare_index_for_fives_is_for_doubling(tmp_path):
    assert read(tmp_path, "5,5 vs 10: 4\n") == [("5,5", "T", "double, else hit", "above", 4)]


def test_a_losing_index_is_played_only_if_it_is_written_in_full(tmp_path):
    with pytest.raises(InputError, match="hard 19 against 5"):
        read(tmp_path, "19,5,double,>=1\n")
    assert read(tmp_path, "hard 19,5,double,>=1\n")[0][0] == "hard 19"


def test_a_title_that_gives_the_rules_names_no_play(tmp_path):
    text = "Six decks with late surrender\n12 v 3\t2\n"
    assert read(tmp_path, text, surrender=True) == [("hard 12", "3", "stand", "above", 2)]


@pytest.mark.parametrize(
    "text",
    [
        "type,hand,up,play,index\nsoft,19,6,double,1\n",
        "total,is_soft,up,play,index\n19,true,6,double,1\n",
        "class,hand,up,play,index\nsoft,19,6,double,1\n",
        "Soft total,up,play,index\n19,6,double,1\n",
        "Soft hand deviations\n19,6,double,1\n",
        "Soft totals\n19,6,double,1\n",
    ],
)
def test_a_total_may_be_called_soft_elsewhere(tmp_path, text):
    assert read(tmp_path, text) == [("soft 19", "6", "double, else stand", "above", 1)]


@pytest.mark.parametrize("options", [{}, {"surrender": True}, {"system": "ko"}])
def test_our_own_list_reads_back_as_it_was(tmp_path, options):
    setup = make_setup(**options)
    ours = departures_for(setup)
    path = tmp_path / "ours.csv"
    path.write_text(csv_text(list(ours[0].record()), (d.record().values() for d in ours)), "utf-8")
    assert read_indices(path, setup) == ours


@pytest.mark.parametrize(
    "text, cause",
    [
        ("", "holds no index"),
        ("16,T,stand,0\n15,X,stand,4\n", "line 2"),
        ("hand,up,play,index\n16,T,stand,soon\n", "line 2: the index 'soon'"),
        ("hand,up,play,index\n16,T,split,3\n", "line 2: 'split' is no play for this hand"),
        ("hand,up,play,index\n61,T,stand,3\n", "line 2: the hand '61'"),
        ("hand,up,play,index,old index\n16,T,stand,0,1\n", "line 2: the line has two indices"),
        ("16 v 10\t0\n14 v 10\t3\n", "line 2: it seems to say .hard 14 against T: stand"),
        ('"8,8",T,surrender,1\n', "line 1: these rules have no surrender"),
        ("15 v 10\tStand at RC >= 4\n", "line 1: the index is a running count"),
        ("15 v 10\tstand\t4 (H17 only)\n", "line 1: the index"),
        ("type,hand,up,play,index\npair,20,5,split,5\n", "line 2: the hand '20' is no pair"),
        (",2,3,4,5,6,7,8,9,10,A\n12,3,2,0,-2,-1,,,,,\n", "line 1: this heads a grid"),
        ("Ins +3\n16 v 10: 0\n", "line 1"),
        ("hand,up,index\n16,T,0\n15,T,4x\ninsurance,A,3\n", "line 3: the index '4x'"),
        ("15 vs 10: Stand - 4\n", "line 1: the index"),
        ("A7,2,1\n", "line 1: the line needs a play"),
        ("16,T,stand,0\n16,T,stand,1\n", "line 2: it repeats or contradicts line 1"),
    ],
)
def test_a_bad_line_is_named(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, text)
