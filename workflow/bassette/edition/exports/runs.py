"""The apparatus with one entry for each displaced run, in place of one for each of its cells."""

from collections.abc import Sequence
from dataclasses import replace

from bassette.edition.exports.wording import EMPTY, applied
from bassette.edition.records import (
    OMITTED,
    Action,
    ApparatusEntry,
    Basis,
    EntryKind,
    Part,
    Reading,
)
from bassette.table.terms import FAULTS, Diagnosis, Status


def _from_to(texts: Sequence[str | None]) -> str:
    """As a long lemma is given: by its ends."""
    first, last = texts[0] or EMPTY, texts[-1] or EMPTY
    return first if first == last else f"{first} … {last}"


def _has_its_own_story(entry: ApparatusEntry) -> bool:
    is_decided = any(decision.part != Part.RUN for decision in applied(entry))
    is_at_fault = entry.is_suspect or any(one.status in FAULTS for one in entry.readings)
    return is_decided or entry.kind == EntryKind.VARIANT or (is_at_fault and entry.to_review)


def _reading(witness: str, members: list[ApparatusEntry]) -> Reading:
    own = [one for entry in members for one in entry.readings if one.witness == witness]
    own = [one for one in own if one.status != OMITTED]
    if not own:
        return Reading(witness, "", OMITTED, Diagnosis.NONE)
    moved = [one for one in own if one.is_displaced]
    rows, columns = [one.row for one in moved if one.row], [o.column for o in moved if o.column]
    return Reading(
        witness,
        _from_to([one.printed for one in own]),
        Status.UNCHECKED,
        Diagnosis.NONE,
        row=_from_to(rows) if rows else None,
        # A heading in other words moves nothing.
        column=_from_to(columns) if columns and not rows else None,
        is_displaced=bool(moved),
    )


def _fold(members: list[ApparatusEntry]) -> tuple[ApparatusEntry | None, list[ApparatusEntry]]:
    """The run's entry, and those that it doesn't account for. Mended labels leave it none."""
    on_the_run = (one for entry in members for one in applied(entry) if one.part == Part.RUN)
    decision = next(on_the_run, None)
    plain = [entry for entry in members if not _has_its_own_story(entry)]
    stop = None if decision else next((entry for entry in plain if entry.to_review), None)
    apart = [
        replace(entry, decisions=[one for one in entry.decisions if one.part != Part.RUN])
        for entry in members
        if _has_its_own_story(entry) or (entry.to_review and entry is not stop)
    ]
    if not (decision or stop):
        return None, apart
    basis = Basis.AGREED
    if decision:
        basis = Basis.EMENDED if decision.action == Action.EMEND else Basis.KEPT
    witnesses = dict.fromkeys(one.witness for entry in members for one in entry.readings)
    moved = [entry for entry in plain if entry.basis == Basis.EMENDED]
    first = stop or members[0]
    entry = ApparatusEntry(
        first.row,
        first.column,
        EntryKind.QUERY,
        lemma=None,
        readings=[_reading(witness, members) for witness in witnesses],
        supported=[],
        sharing_a_fault=[],
        row_index=first.row_index,
        column_index=first.column_index,
        text=_from_to([entry.text for entry in members]),
        text_witnesses=[w for w in witnesses if all(w in one.text_witnesses for one in moved)],
        basis=basis,
        decisions=[decision] if decision else [],
        queries=list(dict.fromkeys(query for entry in members for query in entry.queries)),
        to_review=decision is None,
        part=Part.RUN,
        run=first.run,
    )
    lacking = {one.witness for one in entry.readings if one.status == OMITTED}
    return replace(
        entry, text_witnesses=[w for w in entry.text_witnesses if w not in lacking]
    ), apart


def with_runs_folded(entries: Sequence[ApparatusEntry]) -> list[ApparatusEntry]:
    """Row by row, with a run before any other entry at its first place."""
    runs: dict[int, list[ApparatusEntry]] = {}
    folded = []
    for entry in entries:
        if entry.run is None or entry.part != Part.ENTRY:
            folded.append(entry)
        else:
            runs.setdefault(entry.run, []).append(entry)
    for members in runs.values():
        run, apart = _fold(members)
        folded += [run, *apart] if run else apart
    return sorted(folded, key=lambda one: (one.row_index, one.column_index, one.part != Part.RUN))
