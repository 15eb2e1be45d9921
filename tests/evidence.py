"""Recount what an audit says of its witnesses from the stored apparatus alone.

Nothing here imports the code that made the counts.
"""

import json
import re
from collections import Counter
from itertools import combinations

FAULTS = {"error", "missing", "illegible"}
SCOPES = {"author": "all", "ancestor": "ancestor", "printing": "printing", "witness": "witness"}
PHRASES = {
    "all": "in (?:all the witnesses|every branch)",
    "ancestor": "in a common ancestor",
    "printing": "on a printed page",
    "witness": "in one witness",
    "undecided": "that the evidence doesn't place",
}


def walk(node):
    return [node, *(below for child in node["children"] for below in walk(child))]


def leaves(node):
    return {one["name"] for one in walk(node) if not one["children"]}


def number(pattern, text):
    """That which `#` stands for, or 0 if the text says no such thing."""
    found = re.search(pattern.replace("#", r"(\d[\d,]*)"), text)
    return int(found[1].replace(",", "")) if found else 0


def place(one):
    return one["row_index"], one["column_index"]


def statuses(entry):
    return {
        one["witness"]: one["status"] for one in entry["readings"] if one["status"] != "omitted"
    }


def faults_of(entry):
    return [one for one in entry["faults"] if one["is_fault"]]


def check_an_entry(entry, same):
    own = statuses(entry)
    printed = {one["witness"]: same(one["printed"]) for one in entry["readings"]}
    faulty = [name for one in faults_of(entry) for name in one["witnesses"]]
    assert len(faulty) == len(set(faulty))
    assert {name for name in own if own[name] in FAULTS} <= set(faulty)
    for one in faults_of(entry):
        assert FAULTS & {own[name] for name in one["witnesses"]}
    for one in entry["faults"]:
        assert {printed[name] for name in one["witnesses"]} == {same(one["printed"])}
        assert one["text"].count("Undecided") == (one["scope"] == "undecided")
        assert one["node"] in one["text"] if one["scope"] not in ("all", "undecided") else True
    sharing = {w for one in faults_of(entry) if one["witnesses"][1:] for w in one["witnesses"]}
    assert set(entry["sharing_a_fault"]) == sharing
    verdicts = [set(entry["supported"]), set(entry["within_scatter"]), set(faulty)]
    assert not any(first & second for first, second in combinations(verdicts, 2))
    readings = [{printed[name] for name in names} for names in verdicts[:2]]
    assert not readings[0] & readings[1]
    assert (entry["kind"] == "variant") == (len({printed[name] for name in own}) > 1)
    if entry["kind"] == "variant":
        condemned = {name for one in entry["faults"] for name in one["witnesses"]}
        if set(own) - condemned and entry["ground"] != "the computation gives it":
            assert set(entry["text_witnesses"]) - condemned
        if entry["ground"] == "the other readings are faults":
            assert set(own) - set(entry["text_witnesses"]) <= set(faulty)


def check_the_pairs(descent, entries, same):
    for pair in descent["agreements"]:
        both = {pair["first"], pair["second"]}
        differ = shared = 0
        for entry in entries:
            present = [
                one for one in entry["readings"] if one["witness"] in both & {*statuses(entry)}
            ]
            differ += len({same(one["printed"]) for one in present}) == 2
            shared += sum(both <= set(one["witnesses"]) for one in faults_of(entry))
        assert (pair["differ"] + pair["other_differ"], pair["shared_faults"]) == (differ, shared)
        assert pair["agree"] + pair["differ"] == pair["shared"]


def check_the_branches(descent, entries, summary):
    def cited(signs):
        cells = (one for one in signs if one["kind"] in ("reading", "secondary"))
        return sorted((place(one), one["printed"], one["kind"] == "reading") for one in cells)

    def placed(scope, node):
        return sorted(
            (place(entry), one["printed"], one["is_fault"])
            for entry in entries
            for one in entry["faults"]
            if (one["scope"], one["node"]) == (scope, node)
        )

    assert cited(descent["unplaced"]) == placed("undecided", None)
    nodes = walk(descent["tree"]) if descent["tree"] else []
    for node in nodes:
        own = placed(SCOPES[node["kind"]], node["name"])
        assert cited(node["faults"]) == own
        said = re.search(rf"ancestor of their own, {node['name']}, shown by ([^.]*)", summary)
        if said and node["kind"] == "ancestor":
            assert number("# fault", said[1]) == sum(is_fault for *_, is_fault in own)
            assert number("# secondary", said[1]) == sum(not is_fault for *_, is_fault in own)
        if f"{node['name']} has no fault of its own" in summary:
            assert not node["faults"]
    by_name = {node["name"]: leaves(node) for node in nodes}
    for one in (one for entry in entries for one in entry["faults"]):
        assert set(one["witnesses"]) <= by_name.get(one["node"], set(one["witnesses"]))
    dividing = {place(one) for node in nodes if not node["directed"] for one in node["variants"]}
    assert number(", by # variant", summary) == len(dividing)
    assert dividing <= {place(entry) for entry in entries if entry["kind"] == "variant"} or any(
        one["kind"] == "displacement" for node in nodes for one in node["variants"]
    )


def check_the_sentences(descent, entries, summary):
    differ = number("witnesses differ in #", summary) + number("they differ in #", summary)
    assert differ == sum(entry["kind"] == "variant" for entry in entries)
    scopes = Counter(one["scope"] for entry in entries for one in faults_of(entry))
    said = next((one for one in descent["summary"] if one.startswith("They have")), "")
    assert number("They have # fault", said) == scopes.total()
    assert (number(", in # cell", said) or scopes.total()) == sum(
        bool(faults_of(entry)) for entry in entries
    )
    assert Counter({key: number(f"# {text}", said) for key, text in PHRASES.items()}) == scopes
    unseen = Counter(
        name
        for entry in entries
        for one in faults_of(entry)
        for name in one["witnesses"]
        if statuses(entry)[name] not in FAULTS
    )
    said = next((one for one in descent["summary"] if one.startswith("Some are found")), "")
    assert {name: int(n) for n, name in re.findall(r"(\d+) in (\w+)", said)} == unseen
    assert number("# agreements? contradict", summary) == len(descent["conflicts"])
    for sentence in descent["summary"]:
        if found := re.match(r"(\w+) \S+ shares (\d+) faults? with the earlier (\w+)", sentence):
            later, count, earlier = found.groups()
            fates = Counter(
                "shared"
                if later in one["witnesses"]
                else "altered"
                if any(later in other["witnesses"] for other in faults_of(entry))
                else "corrected"
                for entry in entries
                for one in faults_of(entry)
                if earlier in one["witnesses"] and later in statuses(entry)
            )
            told = {how: number(f"# faults? {how}", sentence) for how in ("altered", "corrected")}
            assert Counter(told, shared=int(count)) == fates


def check(about, same=str):
    """`about` is what `--format json` gives. `same` is equal for two spellings of one reading."""
    about = json.loads(json.dumps(about))
    descent, entries = about["descent"], about["edition"]["entries"]
    summary = " ".join(descent["summary"])
    for entry in entries:
        check_an_entry(entry, same)
    check_the_pairs(descent, entries, same)
    check_the_branches(descent, entries, summary)
    check_the_sentences(descent, entries, summary)
