"""What an entry of the apparatus says, in words that every format shares."""

import re
from collections.abc import Mapping
from enum import StrEnum

from bassette.audit.findings.second_opinion import worth_saying
from bassette.edition.decisions import Ruling
from bassette.edition.records import (
    OMITTED,
    Action,
    ApparatusEntry,
    Basis,
    EntryKind,
    Part,
    Reading,
    RulingRecord,
    State,
)
from bassette.edition.sigla import with_sigla
from bassette.table.cells import DEPARTS
from bassette.table.sightings import Opinion
from bassette.table.terms import DEPARTING, FAULTS

Sigla = Mapping[str, str]  # by witness

EMPTY = "(empty)"
UNDIRECTED = "A dotted branch has no known direction: the author may stand at either end of it."
NOT_REVIEWED = "not yet reviewed"


class EditorialMark(StrEnum):
    """How the printed table marks a reading."""

    CHOSEN = "chosen"
    DOUBTED = "doubted"
    KEPT = "kept"
    EMENDED = "emended"
    RETRANSCRIBED = "retranscribed"


# In the order of the table's key.
MARKS: dict[EditorialMark, str] = {
    EditorialMark.CHOSEN: f"chosen among the witnesses' readings, and {NOT_REVIEWED}",
    EditorialMark.DOUBTED: f"as transmitted, though in doubt, and {NOT_REVIEWED}",
    EditorialMark.KEPT: "kept by the editor",
    EditorialMark.EMENDED: "emended by the editor",
    EditorialMark.RETRANSCRIBED: "retranscribed in a witness",
}
SIGNS = dict(zip(MARKS, "?!†*‡", strict=True))
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def xml_safe(text: str) -> str:
    return text if text.isprintable() else _NOT_XML.sub("\ufffd", text)


def applied(entry: ApparatusEntry) -> list[RulingRecord]:
    return [decision for decision in entry.decisions if decision.state == State.APPLIED]


def verdict(entry: ApparatusEntry) -> RulingRecord | None:
    """The decision to keep or emend that holds here."""
    return next((one for one in applied(entry) if one.action != Action.RETRANSCRIBE), None)


def mark_of(entry: ApparatusEntry) -> EditorialMark | None:
    """None for a mere omission, or for a last place that no witness disputes."""
    if entry.basis != Basis.AGREED:
        return EditorialMark(entry.basis)
    if entry.to_review or entry.awaits_run:
        return EditorialMark.DOUBTED
    is_retranscribed = any(reading.transcribed is not None for reading in entry.readings)
    return EditorialMark.RETRANSCRIBED if is_retranscribed else None


def other_readings(entry: ApparatusEntry) -> list[list[Reading]]:
    """Those that the edition rejects, with the witnesses that read alike together."""
    groups: dict[str, list[Reading]] = {}
    for reading in entry.readings:
        if reading.witness not in entry.text_witnesses and reading.status != OMITTED:
            groups.setdefault(reading.printed, []).append(reading)
    return list(groups.values())


def _signed(text: str, decision: RulingRecord | None) -> str:
    if decision is None:
        return text
    if decision.editor:
        text += f" by {decision.editor}"
    if decision.by:
        text += f", as the {decision.by}'s fault"
    if decision.reason:
        text += f": {decision.reason}"
    return text


def standing(entry: ApparatusEntry) -> str:
    """Whether the reading was reviewed, by whom, and why it is taken."""
    if entry.is_reviewed:
        return _signed(str(entry.basis), verdict(entry))
    if entry.basis == Basis.CHOSEN:
        return f"{NOT_REVIEWED}; chosen because {entry.ground}"
    return NOT_REVIEWED if mark_of(entry) == EditorialMark.DOUBTED else ""


def queries_in_words(entry: ApparatusEntry, sigla: Sigla) -> list[str]:
    """Witnesses that have the same query are named together, and a lone witness not at all."""
    named: dict[str, list[str]] = {}
    for query in entry.queries:
        named.setdefault(query.text, []).append(sigla.get(query.witness, query.witness))
    if len(sigla) <= 1 and len(entry.readings) == 1:
        return list(named)
    return [f"In {' '.join(names)}: {text}" for text, names in named.items()]


def _findings(entry: ApparatusEntry, sigla: Sigla) -> list[tuple[str, str]]:
    notes = [("query", text) for text in queries_in_words(entry, sigla)]
    if entry.departs:
        departing = (one.printed or EMPTY for one in entry.readings if one.status in DEPARTING)
        notes += [
            ("departure", f"the reading {text} {DEPARTS}") for text in dict.fromkeys(departing)
        ]
    if entry.lemma and entry.lemma != entry.text:
        if set(entry.supported).isdisjoint(entry.text_witnesses):
            where = " for the place that the reading seems to belong to" if entry.is_astray else ""
            notes.append(("computed", f"the computation gives {entry.lemma}{where}"))
    elif entry.kind == EntryKind.SUSPECT:
        notes.append(("computed", "out of step with its neighbours"))
    if entry.within_scatter:
        allowed = (one.printed for one in entry.readings if one.witness in entry.within_scatter)
        texts = " and ".join(dict.fromkeys(allowed))
        notes.append(("scatter", f"the table's scatter allows {texts}"))
    for fault in entry.faults:
        origin = with_sigla(fault.text, sigla)
        notes.append(("origin", f"the reading {fault.printed or EMPTY}: {origin}"))
    for reading in entry.readings:
        is_noted = reading.status in FAULTS or entry.kind == EntryKind.VARIANT
        if is_noted and worth_saying(reading.opinion, reading.status):
            name, opinion = sigla.get(reading.witness, reading.witness), Opinion(reading.opinion)
            notes.append(("scan", f"in {name}, {reading.printed or EMPTY} is {opinion.words}"))
    return notes


def machine_remarks(entry: ApparatusEntry, sigla: Sigla) -> list[tuple[str, str]]:
    """As `remarks`, without anything that the editor said or did."""
    choice = [("review", f"chosen because {entry.ground}")] if entry.basis == Basis.CHOSEN else []
    return [(kind, sentence(text)) for kind, text in [*choice, *_findings(entry, sigla)]]


def remarks(entry: ApparatusEntry, sigla: Sigla) -> list[tuple[str, str]]:
    """The kind and the sentence of each note on an entry. A witness with no siglum is named."""
    notes = [("review", standing(entry)), *_findings(entry, sigla)]
    for reading in entry.readings:
        if reading.transcribed is not None:
            decision = next((d for d in applied(entry) if d.witness == reading.witness), None)
            was = reading.transcribed or EMPTY
            text = f"in {sigla.get(reading.witness, reading.witness)}, {was} was retranscribed"
            notes.append(("retranscription", _signed(text, decision)))
    return [(kind, sentence(text)) for kind, text in notes if text]


def sentence(text: str, capital: bool = True) -> str:
    text = text.strip()
    first = text[:1].upper() if capital else text[:1]
    return first + text[1:] + ("" if text.endswith((".", "!", "?")) else ".")


def stale_text(ruling: Ruling) -> str:
    """Which decision is not applied, and why."""
    decision = ruling.decision
    row = " ".join(filter(None, [decision.section, decision.row]))
    wanted = " ".join(filter(None, [decision.action, decision.witness]))
    if decision.read is not None:
        wanted += f", reading {decision.read or EMPTY}"
    places = {
        Part.LABEL: f"The label of row {row}",
        Part.HEADING: f"The heading of column {decision.column}",
    }
    place = places.get(decision.part or Part.ENTRY, f"Row {row}, column {decision.column}")
    return f"{place} ({wanted}): {ruling.why}."
