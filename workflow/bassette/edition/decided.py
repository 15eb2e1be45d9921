"""The apparatus under the editor's decisions. Only the entries that a change touches are made anew."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from bassette.edition.apparatus import Collator
from bassette.edition.collation.grid import Position
from bassette.edition.decisions import Decision, Ruling, tidied
from bassette.edition.displaced import DisplacedRun
from bassette.edition.margins import part_at
from bassette.edition.outline import repeats_in
from bassette.edition.records import MARGIN, Action, ApparatusEntry, Basis, Part
from bassette.edition.rulings import Rulings
from bassette.edition.sites import Sites
from bassette.table.notation.labels import numbers_in
from bassette.table.terms import FAULTS

Apparatus = dict[Position, ApparatusEntry]  # with the labels and headings


class DecidedApparatus:
    def __init__(self, sites: Sites, collator: Collator, collated: Apparatus) -> None:
        """`collated` has the entries of the cells, as the witnesses alone give them."""
        self.sites, self.rulings = sites, Rulings(sites)
        self._collator, self._collated = collator, collated
        runs, wrong = sites.displaced.runs, sites.displaced.wrong
        self._runs_under: dict[Position, int] = {
            margin: number for number, run in enumerate(runs) for margin in run.margins
        }
        variants = (at for at in sites.margins.variants() if at not in self._runs_under)
        self._open_margins = {*wrong, *variants}
        self.entries: Apparatus = dict(collated)
        self.tally: Counter[str] = Counter()  # of the entries by their basis, and those to review
        for entry in collated.values():
            self._count(entry, 1)
        self._make([*self._open_margins, *(run.positions[0] for run in runs)])

    def update(self, decisions: Sequence[Decision]) -> None:
        self._make(self.rulings.update(decisions))

    def take_over(self, other: "DecidedApparatus") -> None:
        """Begin from what `other` has made, if only some cells were judged anew since."""
        ours, theirs = self.sites, other.sites
        if self is other or self.rulings.all() or not _have_one_frame(ours, theirs):
            return
        changed = {at for at in self._collated if self._collated[at] != other._collated.get(at)}
        changed |= other._collated.keys() - self._collated.keys()
        for audit in ours.grid.audits.values():
            cells = (cell for _, cell in theirs.grid.changes_in(audit) if cell.attested)
            changed.update(map(ours.grid.position, cells))
        if 2 * len(changed) < len(other.entries):
            self.entries, self.tally = other.entries.copy(), other.tally.copy()
            self._make(changed | self.rulings.take_over(other.rulings, changed))

    def _make(self, positions: Iterable[Position]) -> None:
        runs = set()
        for position in positions:
            runs.add(self.sites.run_numbers.get(position, self._runs_under.get(position)))
            if position not in self.sites.run_numbers:
                self._put(position, self._entry(position, self.rulings.at(position)))
        for number in runs:
            if number is not None:
                places = self.sites.displaced.runs[number].positions
                self.tally.update(repeats_in(map(self.entries.get, places)))
                self._make_run(number)
                self.tally.subtract(repeats_in(map(self.entries.get, places)))

    def _put(self, position: Position, entry: ApparatusEntry | None) -> None:
        old = self.entries.get(position)
        if entry == old:
            return
        if old:
            self._count(old, -1)
        if entry:
            self._count(entry, 1)
            self.entries[position] = entry
        else:
            del self.entries[position]

    def _count(self, entry: ApparatusEntry, times: int) -> None:
        self.tally[entry.basis] += times
        self.tally["to_review"] += times * entry.to_review

    def _entry(self, position: Position, rulings: Sequence[Ruling]) -> ApparatusEntry | None:
        if part_at(position) != Part.ENTRY:
            is_open = position in self._open_margins
            return (
                self.sites.margins.entry(position, rulings, is_open) if is_open or rulings else None
            )
        locus = self.sites.grid.at(*position)
        if locus is None or not rulings:
            return self._collated.get(position)
        return self._collator.entry(locus, rulings)

    def _has_more_against_it(self, position: Position) -> bool:
        """Than that it is out of place. A decision on its run must not pass over that."""
        entry = self._collated.get(position)
        if entry is None or not entry.to_review:
            return False
        is_at_fault = entry.is_suspect or any(one.status in FAULTS for one in entry.readings)
        is_queried = not all(map(self.sites.displaced.explains, entry.queries))
        return is_at_fault or is_queried or entry.basis == Basis.CHOSEN

    def _text(self, position: Position) -> str:
        if entry := self._collated.get(position):
            return entry.text
        return next(iter(self.sites.texts(Part.ENTRY, position).values()))

    def _is_put_right(self, run: DisplacedRun, margin: Position) -> bool:
        """To keep a label that the entries belie, or to respell it, leaves them out of place."""
        verdict = next((one for one in self.rulings.at(margin) if one.is_the_verdict), None)
        if verdict is None:
            return False
        shown = self.sites.margins.shown(margin)
        text = shown if verdict.decision.read is None else verdict.decision.read
        if margin in run.fitting and numbers_in(text):
            return numbers_in(run.fitting[margin])[0] in numbers_in(text)
        return not run.sources or tidied(text) != tidied(shown)

    def _make_run(self, number: int) -> None:
        run = self.sites.displaced.runs[number]
        first = run.positions[0]
        on_the_run = [one for one in self.rulings.at(first) if one.decision.part == Part.RUN]
        verdict = next((one for one in on_the_run if one.is_the_verdict), None)
        is_relabelled = bool(run.margins) and all(self._is_put_right(run, at) for at in run.margins)
        # To move the values as well would put them out of place again.
        is_restored = bool(
            verdict and verdict.decision.action == Action.EMEND and not is_relabelled
        )
        needs_a_stop = not (verdict or is_relabelled)
        for position in run.positions:
            rulings = [one for one in self.rulings.at(position) if one not in on_the_run]
            is_decided = any(one.is_the_verdict for one in rulings)
            source = run.sources.get(position, position) if is_restored else position
            is_open = not is_decided and (source is None or self._has_more_against_it(source))
            if position == first:
                rulings = [*(one for one in on_the_run if one is not verdict), *rulings]
            if verdict and source and source != position and not is_decided:
                moved = replace(verdict.decision, read=self._text(source))
                rulings.append(replace(verdict, decision=moved))
            elif verdict and not (is_decided or is_open) and position in self._collated:
                rulings.append(
                    replace(verdict, decision=replace(verdict.decision, action=Action.KEEP))
                )
            entry = self._entry(position, rulings)
            if entry and verdict and position == first and not _has(entry, verdict):
                # So that the run's decision can be seen, and withdrawn, where the run begins.
                entry = replace(entry, decisions=[verdict.record(), *entry.decisions])
            if entry:
                is_the_stop = needs_a_stop and not (is_decided or is_open)
                awaits = not (verdict or is_relabelled or is_decided)
                needs_a_stop &= not is_the_stop
                origin = run.sources.get(position, position)
                entry = replace(
                    entry,
                    run=number,
                    to_review=is_open or is_the_stop,
                    awaits_run=awaits,
                    restored=self._text(origin) if origin and origin != position else None,
                    is_lost=origin is None,
                )
            self._put(position, entry)


def _has(entry: ApparatusEntry, ruling: Ruling) -> bool:
    return any(one.id == ruling.id for one in entry.decisions)


def _have_one_frame(one: Sites, other: Sites) -> bool:
    """The same labels in each witness and in the grid, and the same things out of place."""

    def frame(sites: Sites) -> list[object]:
        tables = [audit.transcription for audit in sites.grid.audits.values()]
        lines = [(table.rows, table.columns, table.corner) for table in tables]
        lines.append((sites.grid.rows, sites.grid.columns, sites.grid.corner))
        margins = {(w, at) for w, own in sites.transcribed.items() for at in own if MARGIN in at}
        return [lines, margins, sites.displaced.runs, sites.displaced.wrong]

    return frame(one) == frame(other)
