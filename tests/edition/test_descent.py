"""Who made the fault: the alignment of witnesses, their stemma, and the place of each fault on it."""

import json
import random
from dataclasses import asdict

import pytest

import copying
from bassette.audit.compare import audit
from bassette.cli.audit_text import across_the_witnesses
from bassette.edition.establish import establish
from bassette.table.transcription import Transcription

TRUE = copying.original(30)
WITH_AND_WITHOUT = pytest.mark.parametrize("formula", [copying.FORMULA, None])


def edition(formula=copying.FORMULA, printings=None, **witnesses):
    tables = [
        Transcription(name, head[0], head[1:], [row[0] for row in rows], [row[1:] for row in rows])
        for name, (head, *rows) in witnesses.items()
    ]
    method = "direct" if formula else None  # to search for it would be most of these tests' time
    return establish([audit(table, formula, method=method) for table in tables], printings)


def copy(table, *years, column=1, digit=3):
    """With one wrong digit in each of these rows."""
    table = [list(row) for row in table]
    for year in years:
        text = table[year][column]
        table[year][column] = f"{text[:digit]}{(int(text[digit]) + 3) % 10}{text[digit + 1 :]}"
    return table


def shifted(table, first, last, columns=(1, 2, 3, 4)):
    table = copy(table)
    for year in range(first, last + 1):
        for column in columns:
            table[year][column] = table[year + 1][column]
    return table


def swapped(table, years=range(1, 31)):
    return [
        [row[0], row[2], row[1], *row[3:]] if i in years else row for i, row in enumerate(table)
    ]


def renumbered(table, by):
    return [table[0], *([str(int(row[0]) + by), *row[1:]] for row in table[1:])]


def without(table, first, last):
    return table[:first] + table[last + 1 :]


def placed(result, year, column=1):
    return result.descent.placements[year - 1, column - 1]


def variants(result):
    return [(entry.row, entry.column) for entry in result.entries if entry.kind == "variant"]


def text_of(result):
    rows = [[label] for label in result.grid.rows]
    for locus, text, _ in result.texts():
        rows[locus.row].append(text)
    return [[result.grid.corner, *result.grid.columns], *rows]


def summary(result):
    return " ".join(result.descent.summary)


def test_shared_faults_make_branches_and_each_fault_is_placed():
    archetype = copy(TRUE, 2)
    left, right = copy(archetype, 5, 6), copy(archetype, 9)
    result = edition(a=copy(left, 12), b=copy(left, 14), c=copy(right, 16), d=copy(right, 18))
    assert result.descent.stemma == "((a,b),(c,d))author;"
    scopes = [placed(result, year)[0].scope for year in (2, 5, 9, 12)]
    assert scopes == ["all", "ancestor", "ancestor", "witness"]
    record = json.loads(json.dumps(asdict(result.descent.record())))
    assert [fault["row"] for fault in record["tree"]["faults"]] == ["2"]
    assert [fault["row"] for fault in record["tree"]["children"][0]["faults"]] == ["5", "6"]
    pair = record["agreements"][0]
    assert [pair[key] for key in ("shared", "agree", "differ", "shared_faults")] == [120, 118, 2, 3]
    assert text_of(result) == archetype
    assert "  +-- α (2 faults)" in across_the_witnesses(result)


def test_agreement_in_the_right_reading_shows_nothing():
    result = edition(a=TRUE, b=TRUE, c=copy(TRUE, 3, 7), d=copy(TRUE, 11, 19))
    assert result.descent.stemma == "(a,b,c,d)author;"


def test_one_witness_has_no_descent_and_two_have_no_stemma():
    assert edition(a=TRUE).descent.record() is None
    result = edition(a=copy(TRUE, 4, 8), b=copy(TRUE, 4))
    assert result.descent.stemma is result.descent.record().tree is None
    assert [placed(result, year)[0].scope for year in (4, 8)] == ["all", "witness"]
    assert "b has no fault of its own, so it may be the exemplar of a." in summary(result)


def test_a_coincident_slip_is_a_conflict_and_is_not_placed():
    left, right = copy(TRUE, 5, 6), copy(TRUE, 9, 10)
    result = edition(a=left, b=copy(left, 20), c=copy(right, 20), d=right)
    assert result.descent.stemma == "((a,b),(c,d))author;"
    assert [(one.row, one.witnesses) for one in result.descent.conflicts] == [("20", ["b", "c"])]
    assert placed(result, 20)[0].scope == "undecided"


def test_rivals_of_equal_weight_leave_the_tree_unresolved():
    result = edition(a=copy(TRUE, 5), b=copy(TRUE, 5, 9), c=copy(TRUE, 9))
    assert result.descent.stemma == "(a,b,c)author;"
    assert len(result.descent.conflicts) == 2


def test_a_correction_does_not_break_a_branch():
    upper = copy(TRUE, 3, 4, 5)
    lower = copy(upper, 10, 11)
    corrected = [*lower[:3], TRUE[3], *lower[4:]]
    result = edition(a=upper, b=lower, c=corrected, d=TRUE)
    assert result.descent.stemma == "((a,(b,c)),d)author;"
    assert [one.row for one in result.descent.conflicts] == ["3"]


def test_a_slip_on_a_slip_is_diagnosed_against_its_ancestor():
    parent = copy(TRUE, 8)
    result = edition(a=parent, b=copy(parent, 8, digit=5), c=TRUE)
    assert result.descent.stemma == "((a,b),c)author;"
    older, later = placed(result, 8)
    assert (older.scope, older.ancestor) == ("ancestor", TRUE[8][1])
    assert (later.scope, later.ancestor, later.diagnosis) == ("witness", parent[8][1], "digit")


def test_of_two_faults_the_edition_takes_the_older():
    parent = copy(TRUE, 8)
    assert text_of(edition(a=copy(parent, 8, digit=5), b=parent)) == parent


def test_a_witness_that_lacks_the_rows_is_no_evidence():
    parent = copy(TRUE, 25, 26)
    result = edition(a=parent, b=parent, c=TRUE[:21])
    assert result.descent.stemma == "(a,b,c)author;"
    assert placed(result, 25)[0].scope == "undecided"
    result = edition(a=parent, b=parent, c=TRUE[:21], d=TRUE)
    assert result.descent.tree.children[0].may_include == ["c"]


@pytest.mark.parametrize("damaged", [without(TRUE, 11, 14), shifted(TRUE, 10, 20), swapped(TRUE)])
def test_a_shared_omission_or_displacement_is_one_fault(damaged):
    result = edition(a=damaged, b=TRUE, c=damaged)
    assert result.descent.stemma == "((a,c),b)author;"
    assert len(result.descent.tree.children[0].faults) == 1
    assert text_of(result) == TRUE


def test_printings_part_the_readers_faults_from_the_pages():
    page = copy(TRUE, 5)
    printings = {"a": "1771", "b": "1771", "c": "1810"}
    result = edition(printings=printings, a=copy(page, 9), b=page, c=copy(TRUE, 13))
    assert result.descent.tree.children[0].kind == "printing"
    assert (placed(result, 5)[0].scope, placed(result, 5)[0].node) == ("printing", "1771")
    assert "its reader's" in placed(result, 9)[0].text
    assert "can't tell its reader from the page" in placed(result, 13)[0].text


def test_readings_of_one_printing_show_nothing_older_than_it():
    page = copy(TRUE, 5)
    result = edition(printings=dict.fromkeys("abc", "1771"), a=page, b=page, c=copy(page, 9))
    assert result.descent.stemma == "(a,b,c)author;"
    assert placed(result, 5)[0].scope == "printing"


def test_with_no_formula_variants_divide_but_accuse_nobody():
    left = copy(TRUE, 5, 12, 19)
    result = edition(None, a=left, b=left, c=TRUE, d=TRUE)
    assert [child.directed for child in result.descent.tree.children] == [False, False]
    assert not result.descent.placements
    assert edition(None, a=left, b=left, c=TRUE).descent.stemma == "(a,b,c)author;"


def test_names_are_quoted_as_newick_requires():
    result = edition(**{"Halley's (1693)": TRUE, "b c": TRUE, "d_1": TRUE})
    assert result.descent.stemma == "('Halley''s (1693)','b c','d_1')author;"


@pytest.mark.parametrize("name", ["author", "Author"])
def test_a_witness_called_author_is_not_the_root(name):
    descent = edition(**{name: TRUE, "b": TRUE, "c": TRUE}).descent
    assert descent.stemma == f"({name},b,c)'the author';"
    assert descent.tree.name == "the author"
    assert [child.name for child in descent.tree.children] == [name, "b", "c"]


@WITH_AND_WITHOUT
@pytest.mark.parametrize(
    "damage",
    [
        swapped,
        lambda table: swapped(table, range(4, 15)),
        lambda table: renumbered(table, 3),
        lambda table: renumbered(swapped(table), -2),
        lambda table: shifted(table, 3, 16),
        lambda table: shifted(table, 3, 16, columns=[1]),
    ],
)
def test_a_displaced_witness_gives_its_true_variants_and_can_be_found(formula, damage):
    damaged = damage(copy(TRUE, 8))
    result = edition(formula, a=damaged, b=TRUE, c=TRUE)
    assert variants(result) == [("8", "3 per c.")]
    assert text_of(result) == TRUE
    (entry,) = (entry for entry in result.entries if entry.kind == "variant")
    reading = entry.readings[0]
    (row,) = (row for row in damaged if row[0] == (reading.row or entry.row))
    assert row[damaged[0].index(reading.column or entry.column)] == reading.printed


@WITH_AND_WITHOUT
@pytest.mark.parametrize(
    "damaged",
    [swapped(TRUE), shifted(TRUE, 10, 20), shifted(TRUE, 10, 20, [2]), renumbered(TRUE, 2)],
)
def test_an_arrangement_that_all_share_stands(formula, damaged):
    assert text_of(edition(formula, a=damaged, b=damaged)) == damaged


def test_unlike_shifts_leave_no_hole_and_no_duplicate():
    result = edition(a=shifted(TRUE, 10, 26), b=shifted(TRUE, 10, 14))
    assert text_of(result) == shifted(TRUE, 10, 14)


def test_a_column_read_in_another_unit_has_no_false_variants():
    thousandfold = [
        TRUE[0],
        *([row[0], *(x.replace(".", "") for x in row[1:])] for row in copy(TRUE, 8)[1:]),
    ]
    assert variants(edition(None, a=TRUE, b=thousandfold)) == [("8", "3 per c.")]


def test_simulated_copying_is_recovered_in_any_order_of_witnesses():
    for seed in range(6):
        witnesses, groups = copying.tradition(seed)
        names = random.Random(seed).sample(list(witnesses), len(witnesses))
        result = edition(**{name: witnesses[name] for name in names})
        assert copying.groups_in(result.descent.stemma) == groups
