import pytest
import yaml

from bassette.errors import InputError
from bassette.sources.folder import open_folder, requested_table
from bassette.sources.source import open_source
from bassette.sources.tables import audit_table
from support import ROOT

CELL = {"row": "12", "column": "4 per c."}
SAW = {"first": "1.6100", "second": "1.6010"}


def edition_under(interest, *decisions):
    document = {"format_version": 1, "decisions": list(decisions)}
    (interest / "decisions.yaml").write_text(yaml.safe_dump(document))
    return audit_table(open_folder(interest)).edition


def at_twelve(edition):
    return next(e for e in edition.entries if (e.row, e.column) == tuple(CELL.values()))


def test_a_shared_fault_stands_and_a_variant_is_chosen(interest):
    edition = audit_table(open_folder(ROOT / "docs/example")).edition
    (shared,) = (entry for entry in edition.entries if entry.kind == "shared_fault")
    assert (shared.text, shared.basis) == (shared.readings[0].printed, "agreed")
    assert shared.text != shared.lemma
    variant = at_twelve(edition_under(interest))
    assert (variant.text, variant.basis, variant.is_reviewed) == ("1.6010", "chosen", False)
    assert edition.counts()["to_review"] == 3


@pytest.mark.parametrize(
    ("decision", "text", "basis"),
    [
        ({"action": "keep", "read": "1.6100"}, "1.6100", "kept"),
        ({"action": "emend", "read": "1.6", "saw": SAW}, "1.6", "emended"),
        ({"action": "emend", "read": "", "column": "4", "row": "12."}, "", "emended"),
        ({"action": "keep", "saw": {"first": "1.61", "second": "1.601"}}, "1.6010", "kept"),
        ({"action": "keep", "saw": {"second": "1.6010"}, "read": "1.6100"}, "1.6100", "kept"),
        ({"action": "retranscribe", "witness": "second", "read": "1.6100"}, "1.6100", "agreed"),
    ],
    ids=str,
)
def test_a_decision_overrules(interest, decision, text, basis):
    edition = edition_under(interest, CELL | decision)
    assert (at_twelve(edition).text, at_twelve(edition).basis, edition.stale) == (text, basis, [])


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"saw": SAW | {"first": "1.6101"}}, "first read '1.6101', and now reads '1.6100'"),
        ({"saw": SAW | {"third": "1"}}, "no witness 'third'"),
        ({"saw": {"second": "1.6010"}}, "first, which it didn't see"),
        ({"row": "99"}, "no row '99'"),
        ({"column": "9 per c."}, "no column"),
        ({"action": "keep"}, "can't be kept"),
        ({"action": "retranscribe", "witness": "second", "saw": {"second": "1"}}, "now reads"),
    ],
    ids=str,
)
def test_a_stale_decision_is_reported_and_not_applied(interest, change, why):
    edition = edition_under(interest, CELL | {"action": "emend", "read": "7"} | change)
    (stale,) = edition.stale
    assert why in stale.why
    assert (at_twelve(edition).text, at_twelve(edition).basis) == ("1.6010", "chosen")


@pytest.mark.parametrize(
    ("decision", "complaint"),
    [
        ({"action": "emend"}, "decision 1 is to emend, so it needs `read`"),
        ({"action": "retranscribe", "read": "1"}, "needs `witness`"),
        ({"action": "erase"}, "decision 1: action must be keep, emend or retranscribe"),
        ({"action": "keep", "reson": "x"}, "did you mean reason"),
    ],
)
def test_a_malformed_decision_is_refused(interest, decision, complaint):
    with pytest.raises(InputError, match=complaint):
        edition_under(interest, CELL | decision)


def test_decisions_are_an_input_of_their_folder_alone(interest, monkeypatch):
    edition_under(interest, CELL | {"action": "emend", "read": "7"})
    source = open_source(interest)
    assert not source.unlisted and interest / "decisions.yaml" in source.tables[0].files
    monkeypatch.chdir(interest)
    assert not audit_table(requested_table([interest / "first.csv"], {}, "test")).edition.rulings
