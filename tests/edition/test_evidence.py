"""Every count and sentence about the witnesses is what the apparatus bears out."""

import json
import math
import random
import re
from decimal import Decimal

import pytest

import copying
import evidence
from bassette.audit.compare import audit
from bassette.cli.audit_text import describe
from bassette.edition.establish import establish
from bassette.report.audit.page import audit_page
from bassette.sources.folder import open_folder
from bassette.sources.tables import audit_table
from bassette.table.transcription import Transcription
from interest_tables import LATE, MISLABELLED, amounts, edition_of, folder_of

TRADITIONS = 40
MOSTLY_BLANK = 68  # a seed with a cell in which only the blanks agree


def audited(folder, tables, keys=None, **settings):
    for name, rows in tables.items():
        (folder / f"{name}.csv").write_text("\n".join(map(",".join, rows)))
    witnesses = [{"file": f"{name}.csv", **(keys or {}).get(name, {})} for name in tables]
    description = {"format_version": 1, "witnesses": witnesses, **settings}
    (folder / "table.yaml").write_text(json.dumps(description))
    return audit_table(open_folder(folder))


def page_text(result, folder):
    result.write(folder / "audit.parquet")
    page = audit_page(folder / "audit.parquet").split('<script type="application/json"')[0]
    return " ".join(re.sub(r"<[^>]+>", "", page).split())


def made_tradition(folder, seed):
    """Small, so that slips fall on slips, and with every kind of thing that a copy may suffer."""
    chance = random.Random(seed)
    tables, groups = copying.tradition(
        seed, chance.randint(2, 6), chance.randint(1, 5), chance.choice([0, 0.2]), 20, (3, 5)
    )
    for name, rows in tables.items():
        for row in chance.sample(rows[1:], chance.choice([0, 0, 1, 8])):
            row[1] = str(Decimal(row[1]) + chance.choice([-1, 1]) * copying.PLACES)
        if chance.random() < 0.2:
            chance.choice(rows[1:])[2] = ""
        cut = chance.choice([slice(0, 0)] * 4 + [slice(8, 10), slice(15, None)])
        del tables[name][cut]
    keys = {name: {"date": chance.randrange(1700, 1800)} for name in tables if seed % 2}
    if groups and seed % 3 == 0:
        keys |= {key: {"printing": "page"} for key in min(map(sorted, groups))}
    formula = chance.choice([copying.FORMULA] * 4 + [{"3 per c.": copying.FORMULA}, None])
    method = {} if seed % 4 == 0 else {"method": "direct"}
    return audited(folder, tables, keys, **({"formula": formula, **method} if formula else {}))


@pytest.mark.parametrize("seed", [*range(TRADITIONS), MOSTLY_BLANK])
def test_a_made_tradition_is_counted_as_its_apparatus_has_it(tmp_path, seed):
    result = made_tradition(tmp_path, seed)
    about, said = result.about(), describe(result)
    evidence.check(about)
    faults = [one for entry in result.edition.entries for one in entry.faults if one.is_fault]
    shared = sum(len(one.witnesses) > 1 for one in faults)
    assert evidence.number(r"Faults that witnesses share \(#", said) == shared
    tree = about["descent"]["tree"]
    page = page_text(result, tmp_path) if tree and seed % 4 == 0 else ""
    for node in evidence.walk(tree)[1:] if tree else ():
        count = sum(one.node == node["name"] for one in faults)
        assert evidence.number(rf"[-.] {node['name']} \([^)]*?# fault", said) == count
        if page:
            assert (
                evidence.number(rf"In {node['name']}\b[^:.]*: # fault", page.split("Descent")[-1])
                == count
            )


def squares(is_worked_anew=False, slips=()):
    """Roots and their differences, which come from the true roots or from the printed ones."""
    rows = [["n", "Root", "Step"]]
    for n in range(10, 130):
        roots = [Decimal(k).sqrt() for k in (n, n + 1)]
        printed = [root.quantize(Decimal("0.0001")) for root in roots]
        low, high = printed if is_worked_anew else roots
        root = printed[0] + (Decimal("0.03") if n in slips else 0)
        rows.append([str(n), str(root), str((3 * (high - low)).quantize(Decimal("0.0001")))])
    return rows


STEPS = {"Root": "sqrt(row)", "Step": '3*(printed("Root", row+1) - printed("Root"))'}


def test_two_workings_of_a_column_are_two_groups_and_neither_is_at_fault(tmp_path):
    anew, true = squares(True), squares(slips=[50])
    result = audited(tmp_path, {"a": anew, "b": anew, "c": true, "d": true}, formula=STEPS)
    evidence.check(result.about())
    descent = result.edition.descent
    assert descent.stemma == "((a,b),(c,d))author;"
    assert [(one.directed, len(one.faults)) for one in descent.tree.children] == [
        (False, 0),
        (True, 1),
    ]
    steps = [
        one for one in result.edition.entries if one.kind == "variant" and one.column == "Step"
    ]
    assert len(steps) > 60
    # The last has no root below it, and so no value.
    assert {tuple(one.text_witnesses) for one in steps[:-1]} == {("c", "d")}


def test_a_few_variants_beside_a_branch_make_no_second_group(tmp_path):
    true = copying.original(30)
    copy = [list(row) for row in true]
    copy[5][1], copy[9][2], copy[12][2] = "1.75927", "1.72331", "1.90103"
    tables, formula = {"a": true, "b": true, "c": copy, "d": copy}, {"3 per c.": copying.FORMULA}
    assert audited(tmp_path, tables, formula=formula).edition.descent.stemma == "(a,b,(c,d))author;"


def test_a_total_that_is_wrong_in_one_witness_only_is_no_shared_fault(tmp_path):
    chance = random.Random(1)
    parts = [[chance.randrange(100, 900) for _ in "xy"] for _ in range(20)]
    sound = [
        ["n", "x", "y", "Total"],
        *([*map(str, (n, x, y, x + y))] for n, (x, y) in enumerate(parts)),
    ]
    slipped = [list(row) for row in sound]
    slipped[5][1] = str(int(sound[5][1]) + 40)
    result = audited(tmp_path, {"a": slipped, "b": sound, "c": sound}, formula={"Total": "total()"})
    evidence.check(result.about())
    (total,) = (one for one in result.edition.entries if one.column == "Total")
    assert (total.kind, total.supported, total.faults[0].witnesses) == ("fault", ["b", "c"], ["a"])
    assert "The same reading passes in b and c" in total.faults[0].text


def test_a_run_is_one_thing_in_the_terminal_the_page_and_the_counts(tmp_path):
    result = audit_table(open_folder(folder_of(tmp_path, LATE, amounts())))
    title = "rows 6 to 11 of 4 (6 cells)"
    assert f"Displaced runs, each one thing to decide (1):\n  {title}" in describe(result)
    assert f"1 displaced run, to be decided as one: {title}." in page_text(result, tmp_path)


@pytest.mark.parametrize("action, counts", [("keep", (1, 0)), ("emend", (0, 1))])
def test_a_decision_on_a_run_counts_once(tmp_path, action, counts):
    decision = {"row": "7", "column": "4", "part": "run", "action": action}
    found = edition_of(tmp_path, [LATE], decision).counts()
    assert (found["kept"], found["emended"]) == counts


def test_labels_are_listed(tmp_path):
    alone = audit_table(open_folder(folder_of(tmp_path / "one", MISLABELLED)))
    both = audit_table(open_folder(folder_of(tmp_path, MISLABELLED, amounts(years=range(1, 41)))))
    for result, text in (
        (alone, "A row's label reads '31', where its entries fit '13'."),
        (both, "A row's label differs: '31' in A; '13' in B."),
    ):
        assert f"Labels and headings (1):\n  {text}" in describe(result)
        assert text in page_text(result, tmp_path).replace("&#39;", "'")


def test_a_label_in_parts_is_no_variant_of_its_decimal(tmp_path):
    halves = range(1, 41)
    sines = [f"{math.sin(math.radians(n / 2)):.5f}" for n in halves]
    tables = {
        "a": [
            ["Arc", "Sine"],
            *([f"{n // 2}° {n % 2 * 30}′", x] for n, x in zip(halves, sines, strict=True)),
        ],
        "b": [["Arc", "Sine"], *([str(n / 2), x] for n, x in zip(halves, sines, strict=True))],
    }
    edition = audited(tmp_path, tables, formula="sin(radians(row))").edition
    assert (len(edition.rows), edition.labels) == (40, [])


def test_a_witness_with_a_formula_in_another_unit_has_no_false_variants():
    def checked(name, scale):
        texts = [
            [f"{Decimal(n).sqrt().quantize(copying.PLACES).scaleb(scale):f}"] for n in range(2, 30)
        ]
        table = Transcription(name, "n", ["Root"], [str(n) for n in range(2, 30)], texts)
        return audit(table, f"{10**scale}*sqrt(row)", method="direct")

    assert establish([checked("a", 0), checked("b", 2)]).entries == []
