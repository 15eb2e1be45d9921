"""Relations among the cells: found, turned the author's way, and never made by chance."""

import math
import random
from itertools import accumulate, pairwise

import pytest

import bassette
import support
from bassette.audit.compare import audit
from bassette.audit.findings.doubts import Withheld
from bassette.audit.findings.placing import DISAGREES, Disagreement
from bassette.audit.stages import read_cells
from bassette.identify.recognition import identify
from bassette.identify.relations.choice import relations_in
from bassette.survey.page import survey_page
from bassette.survey.tables import survey_file
from bassette.table.cells import DEPARTS
from related_tables import RELATED, UNRELATED, related, table_of, unrelated

MEN = [1204, 877, 2391, 1568, 943, 3112, 766, 1851]
WOMEN = [1317, 902, 2488, 1473, 1021, 3306, 799, 1964]
BOTH = [a + b for a, b in zip(MEN, WOMEN, strict=True)]


def formulas(columns, rows=None):
    return list(identify(table_of(columns, rows)).formulas)


def departures(table):
    result = audit(table, identify(table).formulas)
    return [(cell.printed, cell.precision.write(cell.expected)) for cell in result.faults()]


def slipped(column, i, entry):
    return [*column[:i], entry, *column[i + 1 :]]


def test_a_sum_is_found_through_a_slip():
    table = table_of({"Men": MEN, "Women": WOMEN, "Souls": slipped(BOTH, 2, 4897)})
    found = identify(table)
    assert (found.kind, found.formulas) == ("related", ['Souls: printed("Men") + printed("Women")'])
    [one] = found.candidates
    assert (one.name, one.reproduces, one.cells) == ("sum of Men and Women", 7, 8)
    assert departures(table) == [("4897", "4879")]


@pytest.mark.parametrize(
    "columns, formula",
    [
        ({"Total": BOTH, "Men": MEN, "Women": WOMEN}, 'Total: printed("Men") + printed("Women")'),
        ({"Born": BOTH, "Gone": MEN, "Left": WOMEN}, 'Left: printed("Born") - printed("Gone")'),
        (
            {"P": BOTH, "Difference": MEN, "Q": WOMEN},
            'Difference: printed("P") - printed("Q")',
        ),
    ],
)
def test_the_result_is_told_by_its_heading_or_else_by_its_place(columns, formula):
    assert formulas(columns) == [formula]


def test_the_result_is_told_by_its_rounding():
    shares = [f"{100 * a / b:.1f}" for a, b in zip(MEN, BOTH, strict=True)]
    assert formulas({"P": shares, "Q": MEN, "R": BOTH}) == ['P: 100*printed("Q")/printed("R")']


def test_a_sum_and_a_difference_make_no_circle():
    excess = [b - a for a, b in zip(MEN, WOMEN, strict=True)]
    assert formulas({"P": MEN, "Q": WOMEN, "R": BOTH, "S": excess}) == [
        'R: printed("P") + printed("Q")',
        'S: printed("Q") - printed("P")',
    ]


def test_a_column_that_repeats_another_is_not_made_from_it():
    assert formulas({"P": MEN, "Q": slipped(MEN, 3, 1586)}) == []
    assert len(formulas({"P": MEN, "Q": WOMEN, "R": BOTH, "S": MEN})) == 1


def test_differences_go_by_the_rows_numbers_or_else_by_their_order():
    living = [1000, 855, 798, 760, 701, 690, 612, 580, 570, 491]
    columns = {"Living": living, "Dead": [*(a - b for a, b in pairwise(living)), ""]}
    ages = [str(5 * n) for n in range(10)]
    assert formulas(columns, ages) == ['Dead: printed("Living") - printed("Living", row + 5)']
    assert formulas(columns) == ['Dead: printed("Living") - below("Living")']


def test_one_slip_in_a_running_sum_is_one_departure():
    table = table_of({"Stage": MEN, "Way": slipped([*accumulate(MEN)], 3, 6004)})
    assert identify(table).formulas == ['Way: above("Way") + printed("Stage")']
    assert departures(table) == [("6004", "6040")]


def test_a_column_is_related_to_one_that_is_computed():
    rng, rows = random.Random(1), range(2, 22)
    computed, errors = [round(math.sqrt(n), 3) for n in rows], [rng.randint(-90, 90) for _ in rows]
    columns = {
        "Theory": [f"{x:.3f}" for x in computed],
        "Observed": [f"{x + e / 1000:.3f}" for x, e in zip(computed, errors, strict=True)],
        "Error": [f"{e / 1000:.3f}" for e in errors],
    }
    found = identify(table_of(columns, [*map(str, rows)]))
    assert found.kind == "computed"
    assert found.formulas == ["@2: sqrt(row)", 'Error: printed("Observed") - printed("Theory")']
    assert [one.columns for one in found.adopted] == [("Theory",), ("Error",)]


def test_an_offset_that_holds_for_a_stretch_is_declined():
    rng = random.Random(2)
    read = [rng.randint(28000, 31000) for _ in range(30)]
    assert formulas({"P": read, "Q": [x - 29876 for x in read]}) == ['Q: printed("P") - 29876']
    by_month = [x - (29876 if i < 24 else 29795) for i, x in enumerate(read)]
    assert formulas({"P": read, "Q": by_month}) == []


def test_a_long_sum_in_a_wide_table():
    rng = random.Random(3)
    columns = {f"Port {j}": [rng.randint(1, 999) for _ in range(6)] for j in range(130)}
    sums = [sum(row[-50:]) for row in zip(*columns.values(), strict=True)]
    assert formulas(columns | {"Home": sums}) == ["Home: subtotal(50)"]


def test_totals_that_are_all_alike():
    parts = {"Acid": [72, 41, 25, 57], "Base": [19, 37, 62, 33], "Water": [9, 22, 13, 10]}
    assert departures(table_of(parts | {"Total": [100, 100, 160, 100]})) == [("160", "100")]


def test_a_column_that_is_worked_only_here_and_there_lacks_nothing():
    sums = ["" if i in (1, 2, 5) else x for i, x in enumerate(BOTH)]
    table = table_of({"Men": MEN, "Women": WOMEN, "Souls": sums})
    assert identify(table).formulas and departures(table) == []


TOWNS = ["Ash", "Elm", "Oak", "Yew", "Fir", "Box", "Bay", "Asp"]


@pytest.mark.parametrize("label", ["Total", "", "The county"])
def test_a_total_under_any_label(label):
    columns = {"In 1755": [*MEN, sum(MEN)], "In 1790": [*WOMEN, sum(WOMEN) + 90]}
    table = table_of(columns, [*TOWNS, label])
    assert identify(table).formulas == [f"{'Total' if label == 'Total' else 'row @9'}: total()"]
    assert departures(table) == [("13360", "13270")]


def test_subtotals_and_their_total():
    column = [*MEN[:3], sum(MEN[:3]), *MEN[3:], sum(MEN[3:]), sum(MEN)]
    rows = [*TOWNS[:3], "", *TOWNS[3:], "", "Total"]
    assert formulas({"Men": column}, rows) == [
        "row @4: total()",
        "row @10: subtotal(5)",
        "Total: total()",
    ]


def test_subtotals_under_names_that_tell_nothing():
    column = [1204, 877, 2391, 4472, 1568, 943, 3112, 5623, 10095, 1]
    rows = [*TOWNS[:3], "Hundred", *TOWNS[3:6], "Wapentake", "County", "Bay"]
    assert formulas({"Acres": column}, rows) == [
        "Hundred: total()",
        "Wapentake: subtotal(3)",
        "County: total()",
    ]


def test_a_row_may_sum_one_column_and_average_another_and_leave_a_third():
    columns = {"P": [*MEN, sum(MEN)], "Q": [*WOMEN, f"{sum(WOMEN) / 8:.0f}"]}
    columns["Rate"] = [12, 31, 17, 44, 23, 9, 38, 27, 19]
    assert formulas(columns, [*TOWNS, "Total"]) == [
        "row @9 under @2: total()",
        "row @9 under @3: mean(8)",
    ]


def test_a_slip_in_a_term_is_placed_by_its_row_and_its_column():
    columns = {"Men": slipped([*MEN, sum(MEN)], 2, 2931), "Women": [*WOMEN, sum(WOMEN)]}
    table = table_of(columns | {"Total": [*BOTH, sum(BOTH)]}, [*TOWNS, "Total"])
    assert departures(table) == [("2931", "2391")]


@pytest.mark.parametrize(
    "rows, column",
    [
        (["Snout", "Fin", "Tail", "Total length"], [81, 23, 67, 186]),
        (["Ash", "Elm", "Oak", "Yew", "Fir", "Box"], [16, 32, 64, 128, 256, 512]),
        (["Ash", "Elm", "Oak", "Mean"], [412, 633, 871, 590]),  # it may be weighted
    ],
)
def test_a_row_that_only_looks_like_a_total(rows, column):
    assert formulas({"P": column}, rows) == []


def test_parts_of_money_in_columns_of_their_own_are_not_accused_of_their_carries():
    columns = {"P": [311, 128, 57, 498], "Q": [17, 9, 15, 2], "R": [11, 4, 7, 10]}
    assert formulas(columns, [*TOWNS[:3], "Total"]) == []


def audited(tmp_path, text):
    (path := tmp_path / "t.tsv").write_text(text, encoding="utf-8")
    result = bassette.audit_files(path, formula="auto")
    cells = result.cells[result.cells.note.fillna("").str.startswith((DEPARTS, DISAGREES))]
    return cells[["row", "printed", "note"]].values.tolist()


def test_a_row_is_not_counted_off_in_a_witness_that_has_one_more(tmp_path):
    lines = [f"{town},{a},{b}" for town, a, b in zip(TOWNS, MEN, WOMEN, strict=True)]
    lines.append(f",{sum(MEN)},{sum(WOMEN)}")
    for name, body in {"a": lines, "b": ["Fen,0,0", *lines]}.items():
        (tmp_path / f"{name}.csv").write_text("\n".join(["Town,Men,Women", *body]))
    result = bassette.audit_files(*sorted(tmp_path.iterdir()), formula="auto")
    assert result.faults.empty and list(result.cells.status).count("exact") == 4


def test_a_first_term_that_was_taken_for_a_heading_is_not_missed():
    assert formulas({"79": [*MEN, sum(MEN) + 79]}, [*TOWNS, "Total"]) == []


def test_money(tmp_path):
    text = (
        "Item\tRent\tTithe\tBoth\n"
        "Mill\t£12 7s. 6d.\t£1 14s. 9d.\t£14 2s. 3d.\n"
        "Farm\t£31 15s. 4d.\t£3 8s. 11d.\t£35 4s. 3d.\n"
        "Wood\t£8 19s. 10d.\t£2 3s. 5d.\t£11 8s. 3d.\n"
        "Moor\t£5 11s. 1d.\t£1 12s. 7d.\t£7 3s. 8d.\n"
        "Park\t£44 2s. 8d.\t£6 17s. 6d.\t£51 0s. 2d.\n"
    )
    assert audited(tmp_path, text) == [["Wood", "£11 8s. 3d.", f"{DISAGREES}, by £0 5s. 0d."]]


def test_hours_begin_again(tmp_path):
    rng, lines = random.Random(4), ["Port\tTide\tLongitude\tAt Greenwich"]
    for i, town in enumerate(TOWNS + [town + "ton" for town in TOWNS]):
        a, b = rng.randrange(720), rng.randrange(720)
        times = (a, b, (a + b) % 720 + 10 * (i == 5))
        lines.append("\t".join([town, *(f"{t // 60}h {t % 60}m" for t in times)]))
    assert [row for row, *_ in audited(tmp_path, "\n".join(lines))] == ["Box"]


@pytest.mark.parametrize("kind", RELATED)
def test_planted_relations_are_found_through_slips(kind):
    found = [relations_in(read_cells(related(kind, seed)).witness) for seed in range(12)]
    names = [
        (one.heading, one.candidate.name.partition(" of ")[0]) for [one] in filter(None, found)
    ]
    assert len(names) >= 11 and set(names) == {("S", kind)}


@pytest.mark.parametrize("kind", UNRELATED)
def test_chance_makes_none(kind):
    assert not any(relations_in(read_cells(unrelated(kind, seed)).witness) for seed in range(20))


def test_numbers_beyond_floats_upset_nothing():
    columns = {"P": ["9" * 140, "0", "1/3", "", "x"], "Q": ["0"] * 5, "R": ["1" + "0" * 149] * 5}
    assert departures(table_of(columns, ["9" * 200, "", "2", "Total", "Mean"])) == []


def as_found(columns, rows=None):
    """The faults, and the cells that are spared since nobody stated the relation."""
    table = table_of(columns, rows)
    result = audit(table, identify(table).formulas, is_found=True)
    spared = [cell for one in result.findings if isinstance(one, Withheld) for cell in one.cells]
    spared += [one.cells[0] for one in result.findings if isinstance(one, Disagreement)]
    assert result.has_fault == bool(spared or result.faults())
    faults = [(cell.printed, cell.precision.write(cell.expected)) for cell in result.faults()]
    return faults, [cell.printed for cell in spared]


def test_a_lone_departure_goes_to_the_cell_with_the_named_slip():
    columns = {"Men": slipped(MEN, 2, 2931), "Women": WOMEN, "Souls": BOTH}
    assert as_found(columns) == ([("2931", "2391")], ["4879"])
    columns = {"Men": MEN, "Women": WOMEN, "Souls": slipped(BOTH, 2, 4897)}
    assert as_found(columns) == ([("4897", "4879")], [])


def test_a_lone_departure_goes_to_the_cell_that_is_out_of_its_course():
    acid = [2537, 2207, 1954, 1752, 1588, 1453, 1346, 1240, 1156, 1082, 1017, 960]
    columns = {"Acid": slipped(acid, 4, 588), "Water": [10_000 - x for x in acid]}
    assert as_found(columns) == ([("588", "1588")], ["8412"])


def test_no_cell_is_accused_where_two_operands_are_likelier_than_their_sum():
    columns = {"Men": slipped(MEN, 3, 1518), "Women": slipped(WOMEN, 3, 1443)}
    assert as_found(columns | {"Souls": slipped(BOTH, 3, 3011)}) == ([], ["3011"])


def test_a_total_that_the_table_bears_out_is_not_blamed_for_its_terms():
    columns = {
        "Then": [*MEN, sum(MEN), ""],
        "Now": [*slipped(WOMEN, 2, 2288), sum(WOMEN), sum(WOMEN) - sum(MEN)],
    }
    assert as_found(columns, [*TOWNS, "Total", "Increase"]) == ([], ["13270"])
    assert as_found({"P": ["44.58", "55.12", "100.00"]}, ["Acid", "Lime", "Total"]) == (
        [],
        ["100.00"],
    )


def test_a_total_is_not_blamed_for_a_term_that_departs():
    columns = {"Men": [*MEN, ""], "Women": [*WOMEN, ""]}
    columns["Souls"] = [*slipped(BOTH, 2, 4897), sum(BOTH) + 300]
    assert as_found(columns, [*TOWNS, "Total"]) == ([("4897", "4879")], [str(sum(BOTH) + 300)])


def test_blanks_and_remarks_are_no_faults_of_a_relation_that_was_found():
    souls = slipped(slipped(BOTH, 2, ""), 4, "not returned")
    assert as_found({"Men": MEN, "Women": WOMEN, "Souls": souls}) == ([], ["not returned"])


def test_entries_that_have_slid_are_not_accused():
    rng = random.Random(5)
    seen, due = ([rng.randint(1000, 9000) for _ in range(20)] for _ in "ab")
    sums = [a + b for a, b in zip(seen, due, strict=True)]
    faults, spared = as_found({"P": seen, "Q": due, "Sum": [*sums[1:6], "", *sums[6:]]})
    assert not faults and sorted(spared) == sorted(map(str, sums[1:6]))


def test_rows_that_go_by_another_factor_are_not_accused():
    cost = [6 * x for x in MEN] + [7 * x for x in WOMEN[:2]]
    assert as_found({"Weight": MEN + WOMEN[:2], "Cost": cost}) == ([], ["9219", "6314"])


def test_a_constant_must_give_short_numbers_exactly():
    july = [14, 19, 8, 16, 5, 13, 10, 18, 7, 15, 4, 12, 9, 17, 6, 11]
    autumn = [x - 3 for x in july]
    assert formulas({"P": july, "Q": autumn}) == ['Q: printed("P") - 3']
    assert formulas({"P": july, "Q": [*autumn[:13], 1, 19, 17]}) == []


def test_chance_counts_once_for_columns_in_proportion():
    weights = [30, 39, 46, 85, 174, 72, 104, 128]
    columns = {"P": [f"{0.08939 * x:.3f}" for x in weights], "Q": weights}
    assert not any("subtotal" in one for one in formulas(columns))


def test_a_slip_that_any_of_the_cells_may_have_is_put_on_none(tmp_path):
    lines = map("{},{},{},{}".format, TOWNS, slipped(MEN, 3, 1548), WOMEN, BOTH)
    (path := tmp_path / "t.csv").write_text("\n".join(["Town,Men,Women,Souls", *lines]))
    said = support.bassette("audit", path, "--formula", "auto").stdout
    said = " ".join(said.split())
    assert "These cells disagree by 20, and the numbers don't show which is wrong: 3041" in said
    assert "1548 in row 'Yew' under 'Men' and 1473" in said and "which give 3021" in said
    assert "expected" not in said and "Departures" not in said
    cells = bassette.audit_files(path, formula="auto").cells
    assert cells[cells.printed == "3041"].expected.isna().all()
    [(entry, page, _)] = survey_file(path)
    assert (entry.faults, entry.departures, entry.disagreements) == (1, 0, 1)
    assert "These cells disagree by 20" in page
    assert "These cells disagree by 20" in survey_page([entry], [])


def test_a_total_is_not_blamed_for_a_slip_that_many_of_its_terms_may_have():
    column = [*slipped(MEN, 3, 1548), sum(MEN)]
    assert as_found({"Men": column}, [*TOWNS, "Total"]) == ([], ["12712"])


def test_the_one_term_of_a_total_with_a_named_slip_is_named():
    column = [*slipped(MEN, 2, 2931), sum(MEN)]
    assert as_found({"Men": column}, [*TOWNS, "Total"]) == ([("2931", "2391")], ["12712"])


def test_cross_totals_that_agree_leave_only_one_cell_to_blame():
    def found(men, souls):
        columns = {"Men": [*men, sum(MEN)], "Women": [*WOMEN, sum(WOMEN)], "Souls": [*souls, ""]}
        return as_found(columns, [*TOWNS, "Total"])[0]

    assert found(slipped(MEN, 3, 1528), BOTH) == [("1528", "1568")]
    assert found(MEN, slipped(BOTH, 3, 3021)) == [("3021", "3041")]


def test_a_total_unlike_all_the_others_is_named():
    parts = {"Acid": [72, 41, 25, 57], "Base": [19, 37, 62, 33], "Water": [9, 22, 13, 10]}
    assert as_found(parts | {"Total": [100, 100, 110, 100]}) == ([("110", "100")], [])


def test_a_slip_in_a_stage_is_not_put_on_the_running_sum():
    way = [*accumulate(MEN)]
    assert as_found({"Stage": slipped(MEN, 3, 1548), "Way": way}) == ([], ["6040"])
    assert as_found({"Stage": slipped(MEN, 2, 2931), "Way": way})[0] == [("2931", "2391")]


def test_a_term_that_was_taken_for_the_label_may_have_the_slip():
    labels = [*map(str, slipped(MEN, 3, 1528))]
    assert as_found({"Women": WOMEN, "Souls": BOTH}, labels) == ([], ["3041"])


def test_many_disagreements_are_counted_and_the_largest_told():
    rng = random.Random(6)
    p, q = ([1000 * rng.randint(1, 9) + rng.randint(0, 49) for _ in range(60)] for _ in "pq")
    sums = [a + b + 100 * (i % 5 == 2) for i, (a, b) in enumerate(zip(p, q, strict=True))]
    table = table_of({"P": p, "Q": q, "Sum": sums})
    result = audit(table, identify(table).formulas, is_found=True)
    assert not result.faults() and result.findings[-1].text.endswith("no cell is accused: 2.")


@pytest.mark.parametrize("first", [9120, "0.9120"])
def test_a_starting_value_is_no_departure(first):
    readings = [9120 - x for x in accumulate([0, *(x // 10 for x in MEN)])]
    if first == 9120:  # the level from which the falls are counted
        fall = [first, *(9120 - x for x in readings[1:])]
    else:  # the one entry that has its point
        fall = [first, *(x + 250 for x in readings[1:])]
        readings[0] = 8870
    table = table_of({"Reading": readings, "Fall": fall})
    result = audit(table, identify(table).formulas, is_found=True)
    assert not result.faults() and "starting value" in result.grid[0][1].note


def test_a_first_row_that_departs_throughout_is_not_accused():
    rows = [0, *range(12, 40, 3)]
    columns = {str(f): [f"{f * x / (x - f) if x else f:.2f}" for x in rows] for f in (4, 6, 8)}
    table = table_of(columns, [*map(str, rows)])
    assert len(audit(table, "col*row/(row - col)").faults()) == 3
    assert not audit(table, "col*row/(row - col)", is_found=True).faults()


def test_a_column_without_signs_may_print_one_or_stop_at_nought():
    excess = [abs(a - b) for a, b in zip(MEN, WOMEN, strict=True)]
    table = table_of({"Men": MEN, "Women": WOMEN, "Diff": slipped(excess, 3, -95)})
    assert not audit(table, 'Diff: abs(printed("Women") - printed("Men"))', is_found=True).faults()
    lengths = [max(0, x - 765) for x in slipped(MEN, 4, 0)]
    assert as_found({"End": slipped(MEN, 4, 0), "Length": lengths}) == ([], ["0"])


def test_words_beside_a_relation_are_no_suspects():
    winds = ["NW", "Fine and clear", "", "S", "about 4", "W", "Rain.", "N"]
    table = table_of({"Men": MEN, "Women": WOMEN, "Souls": BOTH, "Wind": winds})
    result = audit(table, identify(table).formulas, is_found=True)
    assert not result.faults() and not any(cell.suspect for cell in result.cells)


def test_a_running_sum_may_start_afresh():
    table = table_of({"Stage": MEN + WOMEN, "Way": [*accumulate(MEN), *accumulate(WOMEN)]})
    result = audit(table, identify(table).formulas, is_found=True)
    assert not result.faults() and "start afresh" in result.grid[8][1].note


def test_an_operand_with_more_places_than_its_result_may_have_the_slip():
    seen, due = [f"{x / 10:.1f}" for x in BOTH], [f"{x / 10 + 0.03:.2f}" for x in MEN]
    excess = [f"{x / 10:.1f}" for x in WOMEN]
    # One digit mends it, as one does its result, though 239.10 would be the nearer reading.
    columns = {"Seen": seen, "Due": slipped(due, 2, "239.33"), "Excess": excess}
    table = table_of(columns)
    result = audit(table, 'Excess: printed("Seen") - printed("Due")', is_found=True)
    assert not result.faults() and result.grid[2][2].note == f"{DISAGREES}, by 0.2"


def test_a_mean_of_two_labels_is_not_blamed_for_them():
    means = [f"{(a + b) / 2:.1f}" for a, b in pairwise(MEN)]
    table = table_of({"Mean": [*means, ""]}, [*map(str, slipped(MEN, 0, 1264))])
    result = audit(table, '(printed("@1") + below("@1"))/2', is_found=True)
    assert not result.faults() and result.grid[0][0].note == f"{DISAGREES}, by 30.0"
