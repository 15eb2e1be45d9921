from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml

from bassette.review.access import Access
from bassette.review.server import review_app
from bassette.review.session import ReviewSession
from support import bassette

TOKEN = "a-token"


class Tab:
    def __init__(self, interest):
        self.client = review_app(ReviewSession(interest), Access(TOKEN)).test_client()
        self.state = self.client.get("/state", headers={"X-Token": TOKEN}).json

    def post(self, path, body):
        answer = self.client.post(path, json=body, headers={"X-Token": TOKEN})
        if "edition" in answer.json:
            self.state = self.client.get("/state", headers={"X-Token": TOKEN}).json
        return answer

    def entry(self, row, column):
        entries = self.state["edition"]["entries"]
        return next((e for e in entries if (e["row"], e["column"]) == (row, column)), None)

    def decide(self, row, column, action, **more):
        edition, entry = self.state["edition"], self.entry(row, column)
        body = {
            "audit": self.state["audit"],
            "row_index": edition["rows"].index(row),
            "column_index": edition["columns"].index(column),
            "seen": [one["id"] for one in entry["decisions"]] if entry else [],
        }
        return self.post("/decide", body | {"action": action} | more)


def saved(interest):
    return yaml.safe_load((interest / "decisions.yaml").read_text())["decisions"]


def test_a_decision_is_saved_outlasts_a_restart_and_is_undone(interest):
    before = {file.name: file.read_bytes() for file in interest.iterdir()}
    tab = Tab(interest)
    first = tab.decide("12", "4 per c.", "keep").json["id"]
    second = tab.decide("12", "4 per c.", "emend", read="1.6011", reason="Why\nnot").json["id"]
    saw = {"first": "1.6100", "second": "1.6010"}
    cell = {"row": "12", "column": "4 per c.", "saw": saw}
    assert saved(interest) == [
        cell | {"action": "keep", "read": "1.6010"},
        cell | {"action": "emend", "read": "1.6011", "reason": "Why not"},
    ]
    tab = Tab(interest)
    assert tab.entry("12", "4 per c.")["text"] == "1.6011"
    tab.post("/undo", {"id": second})
    assert tab.entry("12", "4 per c.")["basis"] == "kept"
    tab.post("/undo", {"id": first})
    assert tab.entry("12", "4 per c.")["basis"] == "chosen"
    assert tab.post("/undo", {"id": first}).status_code == 409
    (interest / "decisions.yaml").unlink()
    assert {file.name: file.read_bytes() for file in interest.iterdir()} == before


def test_a_retranscription_is_audited(interest):
    tab = Tab(interest)
    stamp = tab.state["audit"]
    made = tab.decide("12", "4 per c.", "retranscribe", witness="first", read="1.6010").json["id"]
    entry = tab.entry("12", "4 per c.")
    assert (entry["kind"], entry["readings"][0]["transcribed"]) == ("decision", "1.6100")
    assert tab.state["audit"] != stamp
    tab.post("/undo", {"id": made})
    assert (tab.state["audit"], tab.entry("12", "4 per c.")["kind"]) == (stamp, "variant")


def test_a_second_tab_overwrites_nothing_unseen(interest):
    one, other = Tab(interest), Tab(interest)
    one.decide("12", "4 per c.", "emend", read="1.6011")
    assert other.decide("12", "4 per c.", "keep").status_code == 409
    assert other.entry("12", "4 per c.")["text"] == "1.6011"
    with ThreadPoolExecutor(2) as pool:
        for tab, column in ((one, "4 per c."), (other, "5 per c.")):
            pool.submit(lambda t, c: [t.decide(row, c, "keep") for row in "12345"], tab, column)
    assert len(saved(interest)) == 11


def test_a_changed_witness_is_noticed(interest):
    tab = Tab(interest)
    tab.decide("12", "4 per c.", "keep")
    (interest / "first.csv").write_text(
        (interest / "first.csv").read_text().replace("1.6100", "1.61l0")
    )
    assert tab.decide("3", "4 per c.", "keep").status_code == 409
    assert "now reads '1.61l0'" in tab.state["edition"]["stale"][0]["why"]


@pytest.mark.parametrize(
    "change",
    [
        {"action": "erase"},
        {"action": "emend"},
        {"read": "9.9999"},
        {"read": 5},
        {"by": "nobody"},
        {"row_index": -2},
        {"column_index": 99},
        {"row_index": "1"},
        {"action": "retranscribe", "read": "1", "witness": "third"},
    ],
    ids=str,
)
def test_a_bad_decision_is_refused_and_not_saved(interest, change):
    answer = Tab(interest).decide("12", "4 per c.", **{"action": "keep"} | change)
    assert (answer.status_code, list(answer.json)) == (400, ["error"])
    assert not (interest / "decisions.yaml").exists()


@pytest.mark.parametrize("action", [{}, {"action": "retranscribe", "witness": "first"}], ids=str)
@pytest.mark.parametrize(
    "read", ["", " ", "rror", "has a figure one", "1.6O10", "1.6010k", "1.6010w"]
)
def test_what_is_no_number_needs_confirming(interest, action, read):
    tab, asked = Tab(interest), {"action": "emend", "read": read} | action
    assert tab.decide("12", "4 per c.", **asked).status_code == 422
    assert not (interest / "decisions.yaml").exists()
    assert tab.decide("12", "4 per c.", **asked, confirmed=True).status_code == 200


@pytest.mark.parametrize(
    ("entry", "good", "bad"),
    [("{0};{0},30", "7;12,45", "7;x"), ("{0}l. {0}s. 6d.", "2l. 19s. 10d.", "2l. and")],
)
def test_a_number_is_one_in_the_tables_own_notation(tmp_path, entry, good, bad):
    lines = [f"{n}\t{entry.format(n)}\n" for n in range(1, 12)]
    (tmp_path / "one.tsv").write_text("n\tvalue\n" + "".join(lines))
    (tmp_path / "table.yaml").write_text("format_version: 1\nwitnesses: [one.tsv]\n")
    tab = Tab(tmp_path)
    assert tab.decide("3", "value", "emend", read=bad).status_code == 422
    assert tab.decide("3", "value", "emend", read=good).status_code == 200


def test_a_bare_keep_never_brings_back_a_rejected_reading(interest):
    tab = Tab(interest)
    tab.decide("12", "4 per c.", "keep", read="1.6100")
    tab.decide("12", "4 per c.", "keep")
    assert tab.entry("12", "4 per c.")["text"] == "1.6100"
    tab.decide("12", "4 per c.", "emend", read="1.6011")
    assert tab.decide("12", "4 per c.", "keep").status_code == 400
    assert tab.entry("12", "4 per c.")["text"] == "1.6011"


def test_a_reason_amends_a_decision_in_its_place(interest):
    tab = Tab(interest)
    first = tab.decide("12", "4 per c.", "emend", read="1.6011", by="printer").json["id"]
    tab.decide("3", "4 per c.", "keep")
    before = saved(interest)
    assert tab.post("/amend", {"id": first, "by": "nobody"}).status_code == 400
    amended = tab.post("/amend", {"id": first, "by": "printer", "reason": "Why"}).json["id"]
    assert saved(interest) == [before[0] | {"reason": "Why"}, before[1]]
    assert tab.post("/amend", {"id": first, "reason": "Unseen"}).status_code == 409
    tab.post("/undo", {"id": amended})
    assert saved(interest) == before[1:]


def test_a_broken_file_is_named_and_left_alone(interest):
    tab = Tab(interest)
    (interest / "decisions.yaml").write_text("decisions: [")
    assert "decisions.yaml, line 1" in tab.decide("12", "4 per c.", "keep").json["error"]
    assert (interest / "decisions.yaml").read_text() == "decisions: ["


@pytest.mark.parametrize(
    "headers",
    [
        {},
        {"X-Token": "another"},
        {"X-Token": TOKEN, "Origin": "http://example.org"},
        {"X-Token": TOKEN, "Origin": "http://localhost:1"},
        {"X-Token": TOKEN, "Origin": "null"},
        {"X-Token": TOKEN, "Host": "example.org"},
    ],
    ids=str,
)
def test_strangers_are_refused(interest, headers):
    client = Tab(interest).client
    for path in ("/", "/state", "/files/edition.csv"):
        assert client.get(path, headers=headers).status_code == 403
    assert client.post(f"/decide?token={TOKEN}", json={}, headers=headers).status_code == 403


def test_the_exports_follow_the_decisions_and_no_other_file_is_served(interest):
    tab = Tab(interest)
    tab.decide("12", "4 per c.", "emend", read="1.6011")
    assert ",1.6011," in tab.client.get(f"/files/edition.csv?token={TOKEN}").text
    assert "compound interest" in tab.client.get(f"/?token={TOKEN}").text
    assert tab.client.get(f"/files/table.yaml?token={TOKEN}").status_code == 404


def test_a_bare_transcription_is_sent_to_init(interest):
    done = bassette("review", interest / "first.csv")
    assert done.returncode == 2 and "bassette init" in done.stderr


def test_an_answer_has_only_what_changed(interest):
    tab = Tab(interest)
    revision = tab.state["revision"]
    made = tab.decide("3", "4 per c.", "keep").json
    assert made["base"] == revision != made["revision"] == tab.state["revision"]
    assert [(one["row"], one["basis"]) for one in made["edition"]["entries"]] == [("3", "kept")]
    assert made["edition"]["counts"] == tab.state["edition"]["counts"]
    undone = tab.post("/undo", {"id": made["id"]}).json["edition"]
    assert (undone["entries"], undone["removed"]) == ([], [[2, 2]])
    since = tab.client.get(f"/state?since={tab.state['revision']}", headers={"X-Token": TOKEN})
    assert "edition" not in since.json


def test_a_label_and_a_heading_are_saved_as_such(interest):
    tab = Tab(interest)
    label = tab.decide("12", "4 per c.", "emend", column_index=-1, read="12.")
    assert label.json["edition"]["rows"][11] == "12."
    assert tab.decide("3", "4 per c.", "emend", row_index=-1, read="Four").status_code == 422
    tab.decide("3", "4 per c.", "retranscribe", row_index=-1, read="4 per ct.", witness="first")
    keys = [(one.get("row"), one.get("column"), one["part"]) for one in saved(interest)]
    assert keys == [("12", None, "label"), (None, "4 per c.", "heading")]
    assert Tab(interest).state["edition"]["columns"][2] == "4 per ct."


def test_a_stale_decision_is_confirmed_in_its_place_with_its_reason(interest):
    tab = Tab(interest)
    made = tab.decide("12", "4 per c.", "emend", read="1.6011", reason="Why", by="author").json
    tab.decide("3", "4 per c.", "keep")
    assert tab.post("/confirm", {"id": made["id"]}).status_code == 409
    before, first = saved(interest), interest / "first.csv"
    first.write_text(first.read_text().replace("1.6100", "1.61l0"))
    assert tab.post("/confirm", {"id": made["id"]}).status_code == 200
    assert saved(interest) == [
        before[0] | {"saw": {"first": "1.61l0", "second": "1.6010"}},
        before[1],
    ]
    assert (tab.entry("12", "4 per c.")["text"], tab.state["edition"]["stale"]) == ("1.6011", [])


def test_one_whose_cell_is_gone_is_confirmed_on_the_cell_that_is_shown(interest):
    lost = {"row": "99", "column": "4", "action": "emend", "read": "1.2", "reason": "Why"}
    (interest / "decisions.yaml").write_text(yaml.dump({"format_version": 1, "decisions": [lost]}))
    tab = Tab(interest)
    stale = {"id": tab.state["edition"]["stale"][0]["id"]}
    assert "Select its cell" in tab.post("/confirm", stale).json["error"]
    tab.post("/confirm", stale | {"row_index": 2, "column_index": 2})
    assert tab.entry("3", "4 per c.")["decisions"][0]["reason"] == "Why"


def test_the_key_outlasts_a_restart_and_the_token_does_not(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    first, again, other = (Access.to(tmp_path / name, 2000) for name in "aab")
    assert first.key == again.key != other.key and not again.admits(first.token)
    assert not again.admits(again.key)
    (secret,) = (tmp_path / "bassette").iterdir()
    assert secret.stat().st_mode & 0o777 == 0o600
    secret.chmod(0o644)
    assert Access.to(tmp_path / "a", 2000).key != first.key


def test_an_emendation_that_changes_nothing_needs_confirming(interest):
    tab = Tab(interest)
    assert tab.decide("3", "4 per c.", "emend", read="1.1248").status_code == 422
