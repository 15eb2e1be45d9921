"""Decisions follow their cell where what they saw leaves no doubt, and never pass to another."""

import random
from dataclasses import replace

import pytest

from bassette.edition.decisions import Decision
from bassette.sources.folder import open_folder
from bassette.sources.tables import Witnesses
from interest_tables import LATE, MISLABELLED, amounts, edition_of, folder_of

FAULTY = amounts(row9="9,1.3048,1.4323,1.5513")
EMEND = {"row": "9", "column": "4", "action": "emend", "read": "1.4233"}


def placed(edition):
    return [(one.position, one.state) for one in edition.rulings]


def test_renamed_witnesses_are_known_by_their_readings(tmp_path):
    saw = {"saw": {"Second": "1.4233", "First": "1.4323"}}
    misread = EMEND | saw | {"action": "retranscribe", "witness": "First", "read": "1.4333"}
    edition = edition_of(tmp_path, [FAULTY, amounts()], EMEND | saw, misread)
    assert placed(edition) == [((8, 1), "applied")] * 2
    assert edition.transcribed == {"A": {(8, 1): "1.4323"}}


def test_witnesses_that_read_alike_are_known_by_their_order(tmp_path):
    saw = {"First": "1.4323", "Second": "1.4323"}
    misread = EMEND | {"action": "retranscribe", "witness": "Second", "saw": saw}
    assert list(edition_of(tmp_path, [FAULTY] * 2, misread).transcribed) == ["B"]


@pytest.mark.parametrize(
    ("saw", "count"), [({"A": "1.4323", "gone": "1.4323"}, 1), ({"gone": "1.4323"}, 2)]
)
def test_a_retranscription_never_passes_to_a_doubtful_heir(tmp_path, saw, count):
    misread = EMEND | {"action": "retranscribe", "witness": "gone", "saw": saw}
    edition = edition_of(tmp_path, [FAULTY] * count, misread)
    assert (edition.transcribed, edition.stale[0].why) == ({}, "there is no witness 'gone'")


@pytest.mark.parametrize("address", [{"column": "9"}, {"column": "3"}, {"row": "6"}, {"row": "99"}])
def test_a_decision_follows_a_corrected_heading_or_label(tmp_path, address):
    edition = edition_of(tmp_path, [FAULTY], EMEND | {"saw": {"A": "1.4323"}} | address)
    assert placed(edition) == [((8, 1), "applied")]


def test_small_numbers_follow_where_several_decisions_agree(tmp_path):
    text = "n,Sum,Twice\n" + "".join(f"{n},{n + 2},{2 * n}\n" for n in range(1, 9))
    kept = [
        {"row": str(n), "column": "Double", "action": "keep", "saw": {"A": str(2 * n)}}
        for n in (2, 3, 4)
    ]
    edition = edition_of(tmp_path, [text], *kept, formula=None)
    assert placed(edition) == [((i, 1), "applied") for i in (1, 2, 3)]
    assert edition_of(tmp_path, [text], kept[1], formula=None).stale


@pytest.mark.parametrize("now", ["1.4233", "1.4239"])
def test_a_corrected_copy_of_the_neighbour_does_not_accuse_the_neighbour(tmp_path, now):
    text = amounts(row9=f"9,1.3048,{now},1.5513")
    edition = edition_of(tmp_path, [text], EMEND | {"saw": {"A": "1.3686"}})
    assert (placed(edition), edition.text_at((7, 1))) == ([((8, 1), "stale")], "1.3686")


def test_a_row_keeps_its_decision_when_its_namesake_is_corrected(tmp_path):
    first = {"row": "31", "occurrence": 1, "saw": {"A": "1.6651"}}
    second = {"row": "31", "occurrence": 2, "saw": {"A": "3.3731"}}
    for text in (MISLABELLED, amounts(years=range(1, 41))):
        edition = edition_of(tmp_path, [text], EMEND | first, EMEND | second)
        assert placed(edition) == [((12, 1), "applied"), ((30, 1), "applied")]


@pytest.mark.parametrize("seed", range(4))
def test_the_edition_is_the_same_by_whatever_steps_its_decisions_came(tmp_path, seed):
    folder = open_folder(folder_of(tmp_path, LATE, FAULTY))
    draw, stepwise, decisions = random.Random(seed), Witnesses(folder), []
    sites = stepwise.under([]).edition.editing.sites

    def any_decision():
        i, j = draw.randrange(5, 10), draw.randrange(3)
        saw = sites.in_the_files("entry", (i, j))
        keys = draw.choice([{}, {}, {"column": "old"}, {"row": "0"}, {"saw": {"gone": "1"}}])
        keys = {"row": str(i + 1), "column": str(j + 3), "saw": saw} | keys
        return draw.choice(
            [
                Decision(**keys, action="keep", read=draw.choice([*saw.values()])),
                Decision(**keys, action="emend", read="2.5"),
                Decision(row="8", column="4", part="run", action="keep"),
                Decision(row=str(i), part="label", action="emend", read="77"),
            ]
        )

    for _ in range(40):
        k = draw.randint(0, len(decisions))
        decisions[k : k + (draw.random() < 0.3)] = [any_decision()] * (draw.random() < 0.85)
        ours = stepwise.under(list(decisions)).edition
    theirs = Witnesses(folder).under(decisions).edition
    assert placed(ours) == placed(theirs) and ours.counts() == theirs.counts()
    assert [
        (e.text, e.basis, e.to_review, len(e.decisions)) for e in ours.entries + ours.labels
    ] == [(e.text, e.basis, e.to_review, len(e.decisions)) for e in theirs.entries + theirs.labels]


@pytest.mark.parametrize("seed", range(3))
def test_so_it_is_where_a_retranscription_judges_its_cell_alone(tmp_path, seed):
    long = amounts(years=range(1, 341))
    folder = open_folder(folder_of(tmp_path, long, long.replace("1.4233", "1.4323")))
    draw, stepwise = random.Random(seed), Witnesses(folder)
    sites = stepwise.under([]).edition.editing.sites

    def decision(i, j, **keys):
        address = {"row": str(i + 1), "column": str(j + 3)}
        return Decision(**address | {"saw": sites.in_the_files("entry", (i, j))} | keys)

    decisions = [decision(i, j, action="keep") for i in range(30) for j in range(3)]
    decisions.append(decision(8, 1, action="emend", read="2", column="old"))
    for _ in range(8):
        keys = {"witness": draw.choice("AB"), "read": draw.choice(["1.4233", "1.9999"])}
        decisions.append(decision(draw.randrange(7, 10), 1, action="retranscribe", **keys))
        if draw.random() < 0.3:
            del decisions[-draw.randint(1, 3)]
        ours = stepwise.under(list(decisions)).edition
    theirs = Witnesses(folder).under(decisions).edition
    assert placed(ours) == placed(theirs) and ours.counts() == theirs.counts()
    assert [replace(entry, decisions=[]) for entry in ours.entries] == [
        replace(entry, decisions=[]) for entry in theirs.entries
    ]


PRODUCTS = "n,7,8,9\n" + "".join(f"{n},{7 * n},{8 * n},{9 * n}\n" for n in range(2, 20))


@pytest.mark.parametrize(
    ("text", "row", "column", "slip"),
    [
        (PRODUCTS, "25", "9", "108"),  # which row 12 rightly has
        (amounts(years=range(1, 20)), "20", "4", "2.1068"),  # a copy of the line above
        (amounts(years=[*range(1, 9), *range(10, 21)]), "9", "4", "1.6010"),  # or of row 12
    ],
    ids=["chance", "above", "further"],
)
def test_a_deleted_rows_decision_passes_to_no_other(tmp_path, text, row, column, slip):
    decision = EMEND | {"row": row, "column": column, "saw": {"A": slip}}
    assert placed(edition_of(tmp_path, [text], decision, formula=None)) == [(None, "stale")]


def test_a_decision_stays_in_its_cell_though_another_has_the_same_short_variant(tmp_path):
    first = "Parish,Mills\nAshby,2\nElmham,2\nOakley,4\nUpton,1\nWick,7\n"
    second = first.replace("Ashby,2", "Ashby,5").replace("Elmham,2", "Elmham,3")
    decision = {"row": "Ashby", "column": "Mills", "action": "keep", "saw": {"A": "2", "B": "3"}}
    assert placed(edition_of(tmp_path, [first, second], decision, formula=None)) == [
        ((0, 0), "stale")
    ]


def test_a_decision_that_has_lost_its_row_does_not_hide_under_its_namesakes(tmp_path):
    first = {"row": "31", "occurrence": 1, "saw": {"A": "1.6615"}}
    second = {"row": "31", "occurrence": 2, "saw": {"A": "3.3731"}}
    edition = edition_of(tmp_path, [amounts(years=range(1, 41))], EMEND | first, EMEND | second)
    assert placed(edition) == [(None, "stale"), ((30, 1), "applied")]
