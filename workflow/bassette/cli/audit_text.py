"""An audit for the terminal: each witness, what they show together, and the editor's decisions."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from bassette.audit.findings.second_opinion import worth_saying
from bassette.audit.records import Writer, method_summary, status_words
from bassette.audit.result import Audit
from bassette.edition.collation.grid import Grid
from bassette.edition.decisions import Ruling
from bassette.edition.descent.summary import counted, tallied
from bassette.edition.establish import Edition
from bassette.edition.outline import margin_in_words, run_in_words
from bassette.edition.records import (
    OMITTED,
    Agreement,
    ApparatusEntry,
    Basis,
    Branch,
    NodeKind,
    Placement,
)
from bassette.errors import printable
from bassette.sources.tables import AuditedTable
from bassette.support.terminal import MOST_LISTED, capped, short
from bassette.table.cells import DEPARTS, Cell
from bassette.table.headings import shortened
from bassette.table.sightings import Opinion
from bassette.table.terms import Diagnosis, FindingKind, Status

_MOST_ONE_OFF_LISTED = 10
_MOST_SUSPECTS_BESIDE_A_FORMULA = 5  # the weaker evidence must not bury the stronger
_MOST_PAIRS_LISTED = 28  # all those of eight witnesses
_MOST_BESIDE_A_FORMULA = 10
_MOST_CONFLICTS_LISTED = 10
_ORIGINS = {
    "witness": "arose in {node}",
    "printing": "is on the page of {node}",
    "ancestor": "arose in {node}",
    "all": "is in every branch",
    "undecided": "can't be placed",
}


def _cells(count: int) -> str:
    return "1 cell" if count == 1 else f"{count} cells"


def _slip(cell: Cell) -> str:
    if cell.diagnosis == Diagnosis.UNEXPLAINED:
        return "no simple slip explains it"
    return cell.diagnosis.replace("_", " ")


def _tally(audit: Audit) -> str:
    counts = audit.counts()
    words = status_words(audit, counts)
    if audit.model and counts[Status.UNCHECKED] == sum(cell.lacks_formula for cell in audit.cells):
        words[Status.UNCHECKED] = "with no formula"
    listed = ", ".join(f"{n} {words.get(status, status)}" for status, n in counts.items() if n)
    return f"{audit.transcription.witness}: {_cells(sum(counts.values()))}: {listed}."


def _noise(audit: Audit) -> Iterator[str]:
    noise = [cell for cell in audit.cells if cell.status == Status.NOISE]
    scattered = sum(bool(cell.residual) for cell in noise)
    causes = []
    if scattered < len(noise):
        causes.append(f"the author's method gives {_cells(len(noise) - scattered)} just as printed")
    if scattered:
        causes.append(f"the scatter allowed for the table covers {_cells(scattered)}")
    if causes:
        yield f"Noise is no fault: {', and '.join(causes)}."


def _row_of(cell: Cell, audit: Audit, grid: Grid) -> str:
    """As the edition labels it, if the witness has it under another row's label."""
    table, position = audit.transcription, grid.position(cell)
    own = shortened(table.rows[cell.row_index], table.rows)
    locus = grid.at(*position) if len(grid.audits) > 1 else None
    label = grid.rows[position[0]]
    if locus and table.witness in locus.displaced and label != table.rows[cell.row_index]:
        return f"{shortened(label, grid.rows)} (its {own})"
    return own


def _witness(audit: Audit, summary: Mapping[str, Any], grid: Grid) -> Iterator[str]:
    table, writer = audit.transcription, Writer(audit)

    def listing(title: str, cells: list[Cell], most: int = MOST_LISTED) -> Iterator[str]:
        def line(cell: Cell) -> str:
            section = table.sections[cell.row_index] if table.sections else "row"
            label = _row_of(cell, audit, grid)
            says_section = cell.choice and label.lower().startswith(section)  # as Hard 16 does
            text = (
                f"{label if says_section else f'{section} {label}'}, "
                f"column {shortened(table.columns[cell.column_index], table.columns)}: "
                f"{short(cell.printed) or '(empty)'}"
            )
            if (cell.suspect or not cell.obstacle) and (expected := writer.expected(cell)):
                text += f", expected {expected}"
            diagnosis = "" if cell.status == Status.LAST_DIGIT or cell.choice else _slip(cell)
            if audit.departs(cell) and cell.diagnosis == Diagnosis.UNEXPLAINED:
                diagnosis = ""
            note = audit.note_on(cell).removeprefix(DEPARTS).removeprefix("; ")  # the title has it
            if remarks := "; ".join(filter(None, (diagnosis, note))):
                text += f" ({remarks})"
            if place := table.place(cell.row_index, cell.column_index):
                text += f" [{place}]"
            return text

        return capped(title, map(line, cells), len(cells), most)

    yield _tally(audit)
    if description := summary.get("description"):
        yield " ".join(description.split())
    yield from (one.text for one in audit.findings if one.kind == FindingKind.IDENTIFIED)
    yield from table.notes
    yield from summary["rounding"]
    yield from method_summary(audit)
    yield from (one.text for one in audit.findings if one.kind != FindingKind.IDENTIFIED)
    faults = audit.faults()
    title = "Departures from the formula that was found" if audit.is_identified else "Faults"
    printed = [cell for cell in faults if cell.opinion != Opinion.MISREAD]
    yield from listing(f"{title}, largest first", printed)
    misread = [cell for cell in faults if cell.opinion == Opinion.MISREAD]
    yield from listing("Probably misread, so look at the page and retranscribe", misread)
    suspects = [cell for cell in audit.cells if cell.suspect]
    if audit.model:
        title = "Suspects where there is no formula"
        yield from listing(title, suspects, _MOST_SUSPECTS_BESIDE_A_FORMULA)
    else:
        yield from listing("Suspects", suspects)
    if audit.model and not any(
        finding.kind == FindingKind.FORMULA_MISFIT for finding in audit.findings
    ):
        yield from listing(
            "Unchecked",
            [
                cell
                for cell in audit.cells
                if cell.status == Status.UNCHECKED and not cell.lacks_formula
            ],
        )
    one_off = [cell for cell in audit.cells if cell.status == Status.LAST_DIGIT]
    if len(one_off) <= _MOST_ONE_OFF_LISTED:
        yield from listing("One off in the last place, and not counted as faults", one_off)
    else:
        yield f"{len(one_off)} cells are one off in the last place, and are not counted as faults."
    yield from _noise(audit)
    if verdict := summary["clean_verdict"]:
        yield from filter(None, (verdict["text"], verdict["limit"]))


def _origin(placement: Placement) -> str:
    text = f"{short(placement.printed) or '(empty)'} "
    text += _ORIGINS[placement.scope].format(node=placement.node)
    if placement.ancestor is not None:
        text += f", from {short(placement.ancestor) or '(empty)'}"
        if placement.diagnosis not in ("", "unexplained"):
            text += f" ({placement.diagnosis.replace('_', ' ')})"
    return text


def _collated(entry: ApparatusEntry, headings: Sequence[str]) -> str:
    alike: dict[str, list[str]] = {}
    for reading in entry.readings:
        text = OMITTED if reading.status == OMITTED else short(reading.printed) or "(empty)"
        own = [
            f"{axis} {short(label)}"
            for axis, label in (("row", reading.row), ("column", reading.column))
            if label is not None and reading.is_displaced
        ]
        name = f"{reading.witness} (its {', '.join(own)})" if own else reading.witness
        alike.setdefault(text, []).append(name)
    readings = ", ".join(f"{text} in {' and '.join(names)}" for text, names in alike.items())
    supported, allowed = " and ".join(entry.supported), " and ".join(entry.within_scatter)
    verdict = f"; the computation gives {entry.lemma}" if entry.lemma else ""
    if verdict and (supported or not allowed):
        verdict += f" and supports {supported or 'none of them'}"
        if len({name in entry.text_witnesses for name in entry.supported}) > 1:
            verdict += "" if entry.is_reviewed else ", each by its own working"
    if verdict and allowed:
        verdict += f", but the table's scatter allows {allowed}"
    remarks = [
        f"{short(one.printed) or '(empty)'} in {one.witness} is {Opinion(one.opinion).words}"
        for one in entry.readings
        if worth_saying(one.opinion, one.status)
    ]
    remarks += [_origin(placement) for placement in entry.faults]
    if entry.basis != Basis.AGREED:
        why = f"since {entry.ground}" if entry.ground else f"as {entry.basis} by the editor"
        remarks.append(f"the edition reads {short(entry.text) or '(empty)'}, {why}")
    line = (
        f"row {short(entry.row)}, column {shortened(entry.column, headings)}: {readings}{verdict}"
    )
    return f"{line}\n    {'; '.join(remarks)}" if remarks else line


def _pair(pair: Agreement, fault: str) -> str:
    text = (
        f"{pair.first} and {pair.second}: differ in {pair.differ:,} of {counted(pair.shared, 'cell')}, "
        f"and share {counted(pair.shared_faults, fault)}"
    )
    if pair.other_shared:
        text += f"; with no formula, differ in {pair.other_differ:,} of {pair.other_shared:,}"
    return text


def _drawn(node: Branch, fault: str, lead: str = "", indent: str = "") -> Iterator[str]:
    remarks = ["a printing"] if node.kind == NodeKind.PRINTING else []
    if node.date and node.dating != node.name:
        remarks.append(node.dating)
    if node.faults:
        faults = tallied(node.faults, fault)
        remarks.append(f"{faults} in every branch" if node.kind == NodeKind.AUTHOR else faults)
    if not node.directed:
        remarks.append(f"{counted(len(node.variants), 'variant')}, of no known direction")
    yield f"  {lead}{node.name}" + (f" ({', '.join(remarks)})" if remarks else "")
    for child in node.children:
        corner, below = ("`", " ") if child is node.children[-1] else ("+", "|")
        line = "--" if child.directed else ".."
        yield from _drawn(child, fault, f"{indent}{corner}{line} ", f"{indent}{below}   ")


def _shared_faults(entries: Sequence[ApparatusEntry]) -> Iterator[ApparatusEntry]:
    """Each with only the readings that have it, since a cell may have two."""
    for entry in entries:
        for fault in entry.faults:
            if fault.is_fault and len(fault.witnesses) > 1:
                readings = [one for one in entry.readings if one.witness in fault.witnesses]
                yield replace(entry, readings=readings, faults=[fault])


def across_the_witnesses(edition: Edition) -> Iterator[str]:
    descent, fault = edition.descent, edition.grid.fault
    yield from descent.summary
    pairs = sorted(descent.agreements, key=lambda pair: pair.differ / max(1, pair.shared))
    if len(pairs) > 1:
        title = "Pairs of witnesses, the closest first"
        lines = (_pair(pair, fault) for pair in pairs)
        yield from capped(title, lines, len(pairs), _MOST_PAIRS_LISTED, "json")
    if descent.tree:
        yield f"Stemma: {descent.stemma}"
        yield from _drawn(descent.tree, fault)
        if descent.unplaced:
            yield f"  On no branch: {tallied(descent.unplaced, fault)}."
    conflicts = (
        f"row {short(one.row)}, column {shortened(one.column, edition.grid.columns)}: {one.text}"
        for one in descent.conflicts
    )
    count = len(descent.conflicts)
    yield from capped("Against the stemma", conflicts, count, _MOST_CONFLICTS_LISTED, "json")
    variants = [entry for entry in edition.entries if entry.kind == "variant"]
    shared = list(_shared_faults(edition.entries))
    computed = [
        one
        for one in variants
        if any(r.status not in (Status.UNCHECKED, OMITTED) for r in one.readings)
    ]
    listed, line = computed or variants, partial(_collated, headings=edition.grid.columns)
    yield from capped("The witnesses differ", map(line, listed), len(listed), where="json")
    if computed:
        known = set(map(id, computed))
        rest = [entry for entry in variants if id(entry) not in known]
        title = "They also differ where there is no formula"
        yield from capped(title, map(line, rest), len(rest), _MOST_BESIDE_A_FORMULA, "json")
    title = f"{fault.capitalize()}s that witnesses share"
    yield from capped(title, map(line, shared), len(shared), where="json")
    if not variants and not shared and any(pair.shared for pair in pairs):
        yield f"The witnesses agree in every cell that they share, and share no {fault}."


def _margin(entry: ApparatusEntry) -> str:
    decided = f" The edition reads {short(entry.text)}, as {entry.basis} by the editor."
    return margin_in_words(entry) + (decided if entry.is_reviewed else "")


def _out_of_place(edition: Edition) -> Iterator[str]:
    runs, labels = edition.runs, edition.labels
    title = "Displaced runs, each one thing to decide"
    yield from capped(title, map(run_in_words, runs), len(runs), where="json")
    yield from capped("Labels and headings", map(_margin, labels), len(labels), where="json")


def _stale(ruling: Ruling) -> str:
    decision = ruling.decision
    return f"{short(decision.place)}: {decision.action}: {ruling.why}"


def _of_the_editor(edition: Edition) -> Iterator[str]:
    counts = edition.counts()
    done = [f"{counts[key]:,} {key}" for key in ("kept", "emended", "retranscribed") if counts[key]]
    if done:
        yield f"The editor's decisions: {', '.join(done)}; {counts['to_review']:,} still to review."
    stale = edition.stale
    yield from capped(
        "Stale decisions, which are not applied", map(_stale, stale), len(stale), where="json"
    )


def describe(result: AuditedTable) -> str:
    witness = partial(_witness, grid=result.edition.grid)
    parts = [list(lines) for lines in map(witness, result.audits, result.summaries)]
    if len(result.audits) > 1:
        parts.append(list(across_the_witnesses(result.edition)))
    parts.append(list(_out_of_place(result.edition)))
    parts.append(list(_of_the_editor(result.edition)))
    return printable("\n\n".join("\n".join(lines) for lines in parts if lines))
