"""A wrong label, a wrong heading and a displaced run are each one thing to decide."""

import pytest

from bassette.errors import InputError
from interest_tables import (
    LATE,
    MISLABELLED,
    MISNAMED,
    SWAPPED,
    SWAPPED_AWHILE,
    amounts,
    edition_of,
)

SOUND = amounts(years=range(1, 41))
LABEL = {"row": "31", "part": "label", "action": "emend", "read": "13", "saw": {"A": "31"}}
RUN = {"row": "7", "column": "4", "part": "run"}


def column(edition, j):
    return [edition.text_at((i, j)) for i in range(len(edition.rows))]


def test_a_wrong_label_is_one_entry_with_the_right_one(tmp_path):
    edition = edition_of(tmp_path, [MISLABELLED])
    (label,) = edition.labels
    assert (label.row_index, label.text, label.lemma, label.part) == (12, "31", "13", "label")
    assert (edition.entries, edition.runs, edition.counts()["to_review"]) == ([], [], 1)
    assert "'31'" in label.queries[0].text


def test_a_wrong_heading_is_one_entry_with_the_right_one(tmp_path):
    text = MISNAMED.replace("3,4,5", "3 per c.,4 per c.,5 per c.", 1)
    edition = edition_of(tmp_path, [text])
    assert [(one.text, one.lemma) for one in edition.labels] == [("5 per c.", "6 per c.")]
    assert edition.entries == []
    decision = {"column": "5", "part": "heading", "action": "emend", "read": "6 per c."}
    edition = edition_of(tmp_path, [text], decision)
    assert (edition.columns[2], edition.counts()["to_review"]) == ("6 per c.", 0)


@pytest.mark.parametrize("texts", [[MISLABELLED], [MISLABELLED, SOUND], [MISLABELLED] * 2])
def test_an_emended_label_is_the_wrong_one_of_two_alike(tmp_path, texts):
    edition = edition_of(tmp_path, texts, LABEL)
    assert edition.rows == [str(n) for n in range(1, 41)]
    assert [(one.row_index, one.basis) for one in edition.labels] == [(12, "emended")]
    assert (edition.stale, edition.counts()["to_review"]) == ([], 0)


@pytest.mark.parametrize("more", [{}, {"occurrence": 1}])
def test_once_the_file_is_corrected_the_true_row_keeps_its_label(tmp_path, more):
    edition = edition_of(tmp_path, [SOUND], LABEL | more)
    assert edition.rows == [str(n) for n in range(1, 41)]
    assert "has a row '13' already" in edition.stale[0].why


def test_a_label_that_witnesses_differ_in_is_a_variant(tmp_path):
    spelt_out = SOUND.replace("3,4,5", "3 per cent,4 per cent,5 per cent", 1)
    (label,) = edition_of(tmp_path, [MISLABELLED, spelt_out]).labels
    assert (label.kind, label.text, label.text_witnesses) == ("variant", "13", ["B"])
    assert [one.printed for one in label.readings] == ["31", "13"]


def test_a_retranscribed_label_is_audited_and_its_cells_keep_their_decisions(tmp_path):
    in_its_row = {"row": "31", "occurrence": 1, "column": "4", "action": "emend", "read": "1.7"}
    retranscribed = LABEL | {"action": "retranscribe", "witness": "A"}
    edition = edition_of(tmp_path, [MISLABELLED], in_its_row, retranscribed)
    assert not any(one.fault for one in edition.grid.audits["A"].findings)
    assert (edition.rows[12], edition.labels[0].readings[0].transcribed) == ("13", "31")
    assert (edition.text_at((12, 1)), edition.stale) == ("1.7", [])


def test_the_corner_can_be_emended(tmp_path):
    decision = {"column": "Years", "part": "heading", "action": "emend", "read": "Yeares"}
    assert edition_of(tmp_path, [SOUND], decision).corner == "Yeares"


@pytest.mark.parametrize("texts", [[LATE], [LATE, LATE], [LATE, amounts()]])
def test_one_decision_keeps_a_run(tmp_path, texts):
    before = edition_of(tmp_path, texts)
    assert (len(before.runs), before.counts()["to_review"]) == (1, 1)
    after = edition_of(tmp_path, texts, RUN | {"action": "keep"})
    assert (after.counts()["to_review"], column(after, 1)) == (0, column(before, 1))
    assert not any(entry.awaits_run for entry in after.entries)


@pytest.mark.parametrize("count", [1, 2])
@pytest.mark.parametrize("text", [SWAPPED, SWAPPED_AWHILE], ids=["whole", "awhile"])
def test_one_decision_puts_swapped_columns_back(tmp_path, text, count):
    edition = edition_of(tmp_path, [text] * count, RUN | {"action": "emend"})
    sound = edition_of(tmp_path, [amounts()])
    assert [column(edition, j) for j in range(3)] == [column(sound, j) for j in range(3)]
    assert edition.counts()["to_review"] == 0


def test_a_value_that_a_shift_lost_is_not_invented(tmp_path):
    edition = edition_of(tmp_path, [LATE], RUN | {"action": "emend"})
    sound = column(edition_of(tmp_path, [amounts()]), 1)
    assert column(edition, 1) == [*sound[:11], sound[10], *sound[12:]]
    assert [entry.row for entry in edition.entries if entry.to_review] == ["12"]


@pytest.mark.parametrize(("action", "heading"), [("keep", "4"), ("emend", "5")])
def test_a_misprint_in_a_run_is_still_to_review(tmp_path, action, heading):
    text = SWAPPED.replace("1.5513", "1.5153")
    edition = edition_of(tmp_path, [text], RUN | {"action": action})
    left = [(one.row, one.column, one.text) for one in edition.entries if one.to_review]
    assert left == [("9", heading, "1.5153")]


def test_emending_the_headings_settles_swapped_columns(tmp_path):
    heading = {"part": "heading", "action": "emend"}
    decisions = heading | {"column": "4", "read": "5"}, heading | {"column": "5", "read": "4"}
    edition = edition_of(tmp_path, [SWAPPED], *decisions)
    assert (edition.columns, edition.counts()["to_review"]) == (["3", "5", "4"], 0)


def test_a_decision_on_a_run_that_is_gone_is_stale(tmp_path):
    (stale,) = edition_of(tmp_path, [amounts()], RUN | {"action": "emend"}).stale
    assert stale.why == "nothing is out of place there"


@pytest.mark.parametrize(
    ("decision", "complaint"),
    [
        ({"row": "1", "action": "keep"}, "needs `column`, unless it has `part: label`"),
        ({"part": "label", "action": "keep"}, "needs `row`"),
        (RUN | {"action": "emend", "read": "1"}, "no `read`"),
        (LABEL | {"part": "lable"}, "part must be"),
    ],
)
def test_a_malformed_one_is_refused(tmp_path, decision, complaint):
    with pytest.raises(InputError, match=complaint):
        edition_of(tmp_path, [SOUND], decision)


def headings(*texts, action="emend"):
    keys = {"part": "heading", "action": action}
    return [keys | {"column": old, "read": new} for old, new in zip("45", texts, strict=True)]


def test_headings_that_the_file_has_put_right_are_not_exchanged_again(tmp_path):
    edition = edition_of(tmp_path, [SWAPPED.replace("3,4,5", "3,5,4", 1)], *headings("5", "4"))
    assert (edition.columns, len(edition.stale)) == (["3", "5", "4"], 2)


@pytest.mark.parametrize("decisions", [headings("4", "5", action="keep"), headings("4 %", "5 %")])
def test_to_keep_or_respell_its_headings_does_not_settle_a_run(tmp_path, decisions):
    edition = edition_of(tmp_path, [SWAPPED], *decisions)
    assert (edition.stale, edition.counts()["to_review"]) == ([], 1)


def test_values_are_not_moved_from_under_headings_that_were_put_right(tmp_path):
    edition = edition_of(tmp_path, [SWAPPED], RUN | {"action": "emend"}, *headings("5", "4"))
    assert (edition.columns[1], edition.text_at((0, 1))) == ("5", "1.0500")


def test_a_run_has_the_labels_or_headings_that_its_entries_fit(tmp_path):
    (run,) = edition_of(tmp_path, [SWAPPED]).runs
    assert run.fitting == [(-1, 1, "5"), (-1, 2, "4")]
    (run,) = edition_of(tmp_path, [amounts(lambda n, r: (n + (n > 15), r))]).runs
    assert run.fitting == [(n - 1, -1, str(n + 1)) for n in range(16, 21)]
    assert edition_of(tmp_path, [LATE]).runs[0].fitting == []
