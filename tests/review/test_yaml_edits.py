import re
from dataclasses import replace

import pytest
import yaml

from bassette.edition.decisions import Decision
from bassette.errors import InputError
from bassette.review.saving import DecisionFile

NEW = Decision(
    row="12",
    column="4 per c.",
    action="emend",
    read="1.6010",
    saw={"a": "1.6100"},
    reason='Œ: "#1", [no]',
)
ONE = "row: '3'{0}column: x{0}action: keep"
BLOCK = "  - " + ONE.format("\n    ") + "\n"
FLOW = "{" + ONE.format(", ") + "}"
TEXTS = {
    "empty": "",
    "only a comment": "# mine",
    "no list": "format_version: 1  # mine\n",
    "empty key": "format_version: 1\ndecisions:  # mine\n# also mine\n",
    "empty list": "format_version: 1\ndecisions: []  # mine\n",
    "commented empty list": "format_version: 1\ndecisions: [  # mine\n ]\n",
    "block": f"# mine\nformat_version: 1\ndecisions:\n{BLOCK}\n  # under it\n",
    "no last newline": f"format_version: 1\ndecisions:\n{BLOCK}".rstrip(),
    "unindented": f"format_version: 1\ndecisions:\n- {FLOW}  # mine\n",
    "version last": f"decisions:\n{BLOCK}# mine\nformat_version: 1\n",
    "markers": f"---\nformat_version: 1\ndecisions:\n{BLOCK}...\n",
    "literal": f"format_version: 1\ndecisions:\n{BLOCK}    reason: |\n      one\n      two\n",
    "dash alone": f"format_version: 1\ndecisions:\n  -  # a - b\n    {FLOW}\n",
    "flow": f"format_version: 1\ndecisions: [{FLOW},  # mine\n  {FLOW},]\n",
    "json": '{"format_version": 1, "decisions": []}',
    "json with no list": '{"format_version": 1}',
    "windows": f"format_version: 1  # mine\ndecisions:\n{BLOCK}".replace("\n", "\r\n"),
    "alias last": f"format_version: 1\ndecisions:\n{BLOCK}    editor: &me N\n{BLOCK}    editor: *me\n",
}


def comments(text):
    return re.findall(r"# .*?(?=\r?\n|$)", text)


@pytest.mark.parametrize("text", TEXTS.values(), ids=TEXTS)
def test_adding_and_removing_keep_what_was_typed(tmp_path, text):
    path = tmp_path / "decisions.yaml"
    path.write_bytes(text.encode())
    before = DecisionFile(path).decisions
    DecisionFile(path).add(NEW)
    assert DecisionFile(path).decisions == [*before, NEW]
    assert yaml.safe_load(path.read_bytes())["decisions"][-1]["read"] == "1.6010"
    assert comments(path.read_bytes().decode()) == comments(text)
    DecisionFile(path).remove(len(before))
    assert DecisionFile(path).decisions == before
    if text.endswith("\n") and before and "[" not in text:
        assert path.read_bytes() == text.encode()
    for number in reversed(range(len(before))):
        DecisionFile(path).remove(number)
    assert DecisionFile(path).decisions == []
    assert comments(path.read_bytes().decode()) == comments(text)
    assert [file.name for file in tmp_path.iterdir()] == ["decisions.yaml"]


@pytest.mark.parametrize("name", [name for name in TEXTS if name != "alias last"])
def test_replacing_keeps_the_order_and_the_comments(tmp_path, name):
    path = tmp_path / "decisions.yaml"
    path.write_bytes(TEXTS[name].encode())
    DecisionFile(path).add(NEW)
    meant = DecisionFile(path).decisions
    for number in range(len(meant)):
        meant[number] = replace(meant[number], reason=f"Reason {number}")
        DecisionFile(path).replace(number, meant[number])
        assert DecisionFile(path).decisions == meant
    assert comments(path.read_bytes().decode()) == comments(TEXTS[name])


def test_a_change_that_would_spoil_the_file_is_refused(tmp_path):
    path = tmp_path / "decisions.yaml"
    path.write_text(TEXTS["alias last"])
    with pytest.raises(InputError, match="left as it was"):
        DecisionFile(path).remove(0)
    assert path.read_text() == TEXTS["alias last"]


def test_an_edit_by_hand_in_the_meantime_is_not_overwritten(tmp_path):
    path = tmp_path / "decisions.yaml"
    file = DecisionFile(path)
    path.write_text("# mine\n")
    with pytest.raises(InputError, match="try again"):
        file.add(NEW)
    assert path.read_text() == "# mine\n"


BY_HAND = {
    "wide": "  -   row: 3   # three\n      column: x\n      action: keep  # so\n",
    "flow": '- { row: "3",  column: x, action: keep }  # so\n',
    "in a flow list": "  [{row: 3, column: x, # so\n    action: keep},\n  ]\n",
    "block saw": "- row: 3\n  column: x\n  action: keep\n  saw:\n    a: 1.50 # so\n",
}


@pytest.mark.parametrize("entry", BY_HAND.values(), ids=BY_HAND)
@pytest.mark.parametrize("reason", ["Plain", 'Œ: "#1", [no]', "One\ntwo\n"])
def test_a_reason_and_its_undoing_leave_the_entry_as_it_was_typed(tmp_path, entry, reason):
    path, text = tmp_path / "decisions.yaml", f"format_version: 1\ndecisions:\n{entry}"
    path.write_text(text)
    file = DecisionFile(path)
    (old,) = file.decisions
    file.replace(0, replace(old, reason=reason, editor="N. N."))
    assert DecisionFile(path).decisions[0].reason == reason
    file.replace(0, old)
    assert path.read_text() == text


@pytest.mark.parametrize(
    "entry",
    [
        *BY_HAND.values(),
        "- reason: | # why\n    One\n    two\n\n  occurrence: 2 # so\n"
        "  row: 3\n  column: x\n  action: keep\n",
        "- {occurrence: 2, # so\n   row: 3, column: x, action: keep, by: author}\n",
        "- section: hard # so\n  row: 3\n  column: x\n  action: keep\n"
        "  saw:\n    a: 1 # one\n    b: 2\n  reason:\n",
    ],
)
def test_any_key_can_be_set_or_taken_out(tmp_path, entry):
    path, text = tmp_path / "decisions.yaml", f"format_version: 1\ndecisions:\n{entry}"
    path.write_text(text)
    DecisionFile(path).replace(0, NEW)
    assert DecisionFile(path).decisions == [NEW]
    assert comments(path.read_text()) == comments(text)
