"""However a chart is laid out, it is read right, or the reader says what it left out."""

import pytest

from bassette.blackjack.chart import PLAYS, UPCARDS_AS_PRINTED, row_label
from bassette.blackjack.chart_audit import audit_chart
from bassette.blackjack.files.charts import read_chart
from bassette.blackjack.rules import Rules
from bassette.errors import InputError
from support import answer, bassette

UPCARDS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "A"]
HARD = {"11": "DDDDDDDDDH", "12": "HHSSSHHHHH", "16": "SSSSSHHHHH"}
SOFT = {"13": "HHHDDHHHHH", "16": "HHDDDHHHHH"}
PAIRS = {"9": "PPPPPSPPSS", "A": "PPPPPPPPPP"}


def grid(rows, corner="Hand", upcards=UPCARDS):
    return [[corner, *upcards], *([label, *plays] for label, plays in rows.items())]


def typed(lines, mark=","):
    return "".join(mark.join(line) + "\n" for line in lines)


def piped(lines):
    rule = ["---"] * len(lines[0])
    return typed([["", *line, ""] for line in (lines[0], rule, *lines[1:])], "|") + "\n"


def named(kind, rows):
    return {(f"{n},{n}" if kind == "pair" else f"{kind} {n}"): plays for n, plays in rows.items()}


TOTALS = named("hard", HARD) | named("soft", SOFT)


@pytest.fixture
def read(tmp_path):
    def read(text, name="chart.txt", **options):
        (tmp_path / name).write_text(text, "utf-8")
        return read_chart(tmp_path / name, **options)

    return read


def plays(chart):
    """By hand, against 2 to A. An unreadable cell is a question mark."""
    order = [chart.upcards.index(up) for up in UPCARDS_AS_PRINTED]
    return {
        row_label(row): "".join("?" if line[j] is None else PLAYS[line[j]] for j in order)
        for rows, line in zip(chart.rows, chart.plays, strict=True)
        for row in rows
    }


def turned(lines):
    return list(zip(*lines, strict=True))


def listed(heading, line):
    cells = [
        (hand.split(), up, play)
        for hand, row in TOTALS.items()
        for up, play in zip(UPCARDS, row, strict=True)
    ]
    return typed([heading.split(), *(line(*hand, up, play) for hand, up, play in cells)])


BOTH = typed(grid(HARD)) + "Soft\n" + typed(grid(SOFT))
SHAPES = {
    "transposed": typed(turned(grid(TOTALS))),
    "transposed twice": typed(turned(grid(HARD, "Hard")) + turned(grid(SOFT, "Soft"))),
    "one of two transposed": piped(grid(HARD)) + "## Soft\n" + piped(turned(grid(SOFT))),
    "side by side": typed(
        [
            [*left, "", *right]
            for left, right in zip(grid(HARD, "Hard"), [*grid(SOFT, "Soft"), []], strict=True)
        ]
    ),
    "a list": listed("Type Total Dealer EV_hit Move", lambda k, n, up, p: [k, n, up, "0.1", p]),
    "a list with a flag": listed(
        "sum upcard usable_ace action", lambda k, n, up, p: [n, up, str(k == "soft"), p]
    ),
    "a data frame": listed(
        "kind total dealer play", lambda k, n, up, p: [k, f"{n}.0", up, p]
    ).replace("hard", "HARD", 1),
    "full-width": BOTH.replace(",S", ",Ｓ").replace("12", "１２"),
    "fenced beside pipes": piped(grid(HARD)) + f"## Soft\n```csv\n{typed(grid(SOFT))}```\n",
    "only fenced": f"# Chart\n```\n{BOTH}```\n",
    "indented": piped(grid(HARD))
    + "## Soft\n\n"
    + typed([["   ", *each] for each in grid(SOFT)], " "),
    "pre beside a table": "<html><table>"
    + typed([["<tr>", *line] for line in grid(HARD)], "<td>")
    + f"</table>\n<pre>\n{typed(grid(SOFT, 'Soft'), ' ')}</pre>",
    "a sentence under the title": piped(grid(HARD)) + "## Soft\n\nUpcard:\n\n" + piped(grid(SOFT)),
    "two delimiters": typed(grid(HARD), ";") + typed(grid(SOFT, "Soft"), " "),
    "pipes under a spaced heading": "  | "
    + " ".join(UPCARDS)
    + "\n"
    + typed(grid(TOTALS)[1:], " | "),
    "among tables of figures": piped(grid(TOTALS))
    + piped(grid({"17": ["14%"] * 10}))
    + piped([["Cards", "Count"], ["2-6", "+1"], ["7-9", "0"]]),
    "repeated in a summary": piped(grid(TOTALS))
    + piped([["Hand", "Rule"], ["12", "Stand on 4-6, else hit"]])
    + piped(grid({"Hard 16": HARD["16"]})),
    "before index numbers": piped(grid(TOTALS))
    + piped(
        [["Hand", "Dealer", "Index", "Action"], *(["12", up, "+2", "Stand"] for up in UPCARDS)]
    ),
    "with impossible hands": typed(grid({"3": "H" * 10} | TOTALS | {"Bust": "S" * 10})),
    "with a key": typed(grid(TOTALS), " ") + "H hit S stand D double Ds double, else stand P split",
    "decorated": BOTH.replace(",S", ",🔴 S"),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_shapes(read, shape):
    chart = read(SHAPES[shape])
    assert plays(chart) == TOTALS and not chart.unread_lines


def test_a_transposed_heading_that_counts_from_two_is_no_row_of_upcards(read):
    rows = {str(total): "H" * 10 for total in range(2, 11)} | HARD
    assert plays(read(typed(turned(grid(rows)))))["hard 12"] == HARD["12"]


@pytest.mark.parametrize("write", [typed, piped, lambda lines: piped(turned(lines))])
@pytest.mark.parametrize(
    "upcards",
    [["2-3", "4-6", "7-A"], ["Dealer 2 or 3", "4/5/6", "vs 7 to Ace"], ["2–3", "4-6 (weak)", "7+"]],
)
def test_ranges_of_upcards(read, write, upcards):
    chart = read(write(grid({"12": "HSH", "16": "SSH"}, upcards=upcards)))
    assert plays(chart) == {"hard 12": HARD["12"], "hard 16": HARD["16"]}


@pytest.mark.parametrize(
    "label, meant",
    [
        ("1111", "A,A"),
        ("P 8,8", "8,8"),
        ("P 2-3", "2,2 3,3"),
        ("2,2 3,3", "2,2 3,3"),
        ("[9, 9]", "9,9"),
        ("S A,7", "soft 18"),
        ("(10/J/Q/K),(10/J/Q/K)", "T,T"),
        ("A,4 A,5", "soft 15 soft 16"),
        ("16 (not 8,8)", "hard 16"),
    ],
)
def test_labels(read, label, meant):
    assert " ".join(plays(read(typed(grid({label: "H" * 10}), " ")))) == meant


def test_labels_that_depend_on_their_neighbours(read):
    by_total = grid({"4": "PPPPPPHHHH", "8": "HHHPPHHHHH", "18": PAIRS["9"]}, "Pairs")
    assert list(plays(read(typed(by_total)))) == ["2,2", "4,4", "9,9"]
    assert list(plays(read(typed(grid({"21": "S" * 10, "22": "S" * 10}))))) == ["hard 21"]
    aces = grid({"AA": "H" * 10}, "Soft") + grid({"AA": "P" * 10}, "Pairs")
    assert plays(read(typed(aces))) == {"soft 12": "H" * 10, "A,A": "P" * 10}


def test_a_row_within_a_range_is_its_exception(read):
    chart = read(typed(grid({"15-16": HARD["16"], "16": "SSSSSHHRRR"})))
    assert plays(chart) == {"hard 15": HARD["16"], "hard 16": "SSSSSHHRhRhRh"}


@pytest.mark.parametrize(
    "table",
    [
        grid({"16": [""] * 7 + ["SUR"] * 3, "8-8": [""] * 9 + ["SUR"]}),
        grid({"16": "-------RRR", "14": "-" * 10, "8-8": "---------R"}),
        grid({"16": "NNNNNNNYYY", "8-8": "NNNNNNNNNY"}),
        grid({"16": "SSSSSHHRRR", "8-8": "PPPPPPPPPR"}),
        grid({"16": "RRR", "8-8": ["", "", "R"]}, upcards=UPCARDS[7:]),
        [["Hand", "Against"], ["Hard 16 (not 8,8)", "9, 10, A"], ["8,8", "Ace"]],
    ],
)
def test_a_table_of_surrenders(read, table):
    main = piped(grid({"14-16": HARD["16"]})) + "## Pairs\n" + piped(grid({"8": "P" * 10}))
    chart = read(main + "## When to surrender\n" + piped(table))
    assert chart.table.rows == ["14-15", "16", "8"] and not chart.unread_lines
    assert plays(chart)["hard 15"] == HARD["16"] and plays(chart)["hard 16"] == "SSSSSHHRhRhRh"
    assert plays(chart.under(Rules(surrender=True)))["8,8"] == "P" * 9 + "Rh"
    assert plays(chart.under(Rules()))["8,8"] == "P" * 10


@pytest.mark.parametrize(
    "more, cause",
    [
        ("13,S,S,S,S,H,H,H,H,H\n", "9 plays"),
        ("13,S,S,S,S,S,S,H,H,H,H,H\n", "11 plays"),
        (typed(grid({"9": "HDDDD"}, upcards=UPCARDS[:5])), "lacks some upcards"),
        ("16,Surrender against a ten\n", "no row of ten plays"),
        ("13,Stand against 2-6\n", "has no row"),
        (typed(grid({"A7": "HSDDDDSSHH"}, upcards="A23456788T")), "no heading of upcards"),
        ("Soft\nDealer,A6,A7\n3,D,D\n", "no row of ten plays"),
        ("Surrender\nHand,Index\n16,4\n", "no row of ten plays"),
        ("Surrender\nHand,Never against\n16,2-8\n", "no row of ten plays"),
    ],
)
def test_what_is_not_read_is_named(read, more, cause):
    chart = read(typed(grid(HARD)) + more)
    assert plays(chart) == named("hard", HARD)
    assert chart.unread_lines == 1 and cause in chart.table.notes[-1]


SQUARE = {card: "P" * 10 if card in "8A" else "H" * 10 for card in UPCARDS}


@pytest.mark.parametrize(
    "text, question",
    [
        (typed(grid(SOFT)), "line 2: these totals are played like soft ones"),
        ("Unlike soft hands:\n" + typed(grid({"15": HARD["16"]} | HARD)), "played like hard ones"),
        (typed(turned(grid(SQUARE, "Pairs"))), "the pairs may be across the top"),
        (typed(grid(HARD) + grid({"11": "D" * 10})), "line 6: hard 11 is already on line 2"),
        (SHAPES["a list"] + "hard,12,2,0.1,S\n", "hard 12 is already on"),
        (typed(list(HARD.values())), "line 1: no heading of upcards"),
    ],
)
def test_a_doubtful_chart_gets_a_question(read, text, question):
    with pytest.raises(InputError, match=question):
        read(text)


def test_marks_that_only_look_usual_are_not_judged(read):
    spanish = typed(grid(HARD | {"44": "HHHVVHHHHH"})).replace(",H", ",P")
    assert set("".join(plays(read(spanish)).values())) == {"?"}
    assert plays(read(spanish, legend={"P": "hit", "V": "split"}))["4,4"] == "HHHPPHHHHH"
    french = typed(grid(HARD | {"17+": "S" * 10})).replace(",S", ",R")
    assert plays(read(french))["hard 12"] == "HH???HHHHH"
    assert plays(read(typed(grid({"9": "-DDDD-----"})))) == {"hard 9": "?DDDD?????"}


def test_aces_are_not_split_on_a_condition(read):
    assert plays(read(typed(grid({"AA": ["Ph"] * 10})))) == {"A,A": "?" * 10}


def test_low_totals_show_that_a_reckless_table_is_hard(read):
    assert list(plays(read(typed(grid({"9": "D" * 10, "13": "D" * 10}))))) == ["hard 9", "hard 13"]


def test_s_splits_where_another_mark_stands(read):
    chart = read(typed(grid({"AA": "S" * 10, "77": "SSSSSSHHHH", "TT": ["St"] * 10})))
    assert plays(chart) == {"A,A": "P" * 10, "7,7": "PPPPPPHHHH", "T,T": "S" * 10}


def test_files_with_no_hand_in_common_are_one_chart(tmp_path):
    ace_first = [[line[0], line[-1], *line[1:-1]] for line in grid(PAIRS)]
    parts = {"hard.csv": grid(HARD), "soft_totals.csv": grid(SOFT), "pairs.csv": ace_first}
    for name, lines in parts.items():
        (tmp_path / name).write_text(typed(lines))
    files = [tmp_path / name for name in parts]
    (witness,) = answer("blackjack", "audit", *files, "--out", tmp_path / "out")["witnesses"]
    assert witness["counts"]["exact"] == 70 and witness["totals"]
    (tmp_path / "copy.csv").write_text(typed(grid(HARD)))
    assert len(answer("blackjack", "audit", files[0], tmp_path / "copy.csv")["witnesses"]) == 2


def test_a_page_for_a_chart_with_no_price(tmp_path):
    (tmp_path / "chart.csv").write_text(typed(grid(HARD | {"13": "SSSSSHHHHX"})))
    assert (
        bassette("blackjack", "audit", tmp_path / "chart.csv", "--out", tmp_path / "out").returncode
        == 0
    )
    page = (tmp_path / "out/report.html").read_text("utf-8")
    assert "gets no price" in page and "is worth" not in page


def test_a_wrong_split_is_corrected_in_the_charts_own_terms(read):
    (fault,) = audit_chart(read(typed(grid({"66": "PPPPPPHHHH"}))), Rules()).faults()
    assert (fault.choice.best, fault.choice.action) == ("H", "hit")


def test_a_missed_double_is_not_blamed_on_longer_hands(read):
    (fault,) = audit_chart(read(typed(grid({"A6": "HDDDDHHHHH"}))), Rules(2, h17=True)).faults()
    assert "in play by totals" in fault.note and "three cards" not in fault.note


def test_a_chart_that_never_surrenders_is_told_why_it_fails(read):
    audit = audit_chart(read(typed(grid(HARD))), Rules(surrender=True))
    assert "never_surrenders" in [finding.kind for finding in audit.findings]
