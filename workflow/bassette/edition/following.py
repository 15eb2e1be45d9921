"""Let decisions follow their cell, when a witness is renamed or a label or heading is corrected.

All that a decision knows of its cell is its labels and what it `saw`. So it moves only where those
readings leave no doubt, and is otherwise stale.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import islice, pairwise, product

from bassette.audit.reading.line_kinds import label_value
from bassette.edition.addresses import Addresses, Named
from bassette.edition.collation.grid import Position
from bassette.edition.decisions import Decision
from bassette.edition.namesakes import why_a_namesake
from bassette.edition.records import MARGIN, Action, Part

_TELLING_ODDS = 100  # against any of the cells searched having a reading by chance
_LEAST_MOVING_ALIKE = 2  # decisions, to show that a whole row or column has another name
_MOST_CANDIDATES = 200  # cells with one reading, among which none could be told from the rest

Found = tuple[Decision, Position | None]  # under its witnesses' present names


def what_it_weighed(decision: Decision) -> dict[str, str]:
    """A retranscription is about one witness, whatever the others read."""
    if decision.action != Action.RETRANSCRIBE:
        return decision.saw
    return {name: text for name, text in decision.saw.items() if name == decision.witness}


def _names(decision: Decision) -> list[str]:
    return [*dict.fromkeys([*decision.saw, *filter(None, [decision.witness])])]


class Follower:
    def __init__(self, addresses: Addresses) -> None:
        self.addresses, self.sites = addresses, addresses.sites
        self.witnesses = list(self.sites.grid.audits)

    def _readers(self, part: Part, position: Position, text: str) -> list[str]:
        """The witnesses that have this text there, in their files or as retranscribed."""
        in_files, now = self.sites.in_the_files(part, position), self.sites.texts(part, position)
        reads = self.sites.reads_alike
        return [w for w in now if reads(part, position, w, text, in_files[w], now[w])]

    def _is_as_seen(self, decision: Decision, position: Position) -> bool:
        """A name that is gone may be any witness's."""
        part = decision.is_about
        in_files, now = self.sites.in_the_files(part, position), self.sites.texts(part, position)
        for name, text in what_it_weighed(decision).items():
            names = [name] if name in self.witnesses else self.witnesses
            readers = (w for w in names if w in now)
            reads = (
                self.sites.reads_alike(part, position, w, text, in_files[w], now[w])
                for w in readers
            )
            if not any(reads) and (text or name in now):
                return False
        return bool(now)

    def in_place(self, decision: Decision) -> Position | None:
        """Where it plainly belongs, whatever the other decisions say."""
        position = self.addresses.named(decision).position
        if position is None or any(name not in self.witnesses for name in _names(decision)):
            return None
        if why_a_namesake(self.sites, decision, position):
            return None
        return position if self._is_as_seen(decision, position) else None

    def follow(self, adrift: Sequence[Decision]) -> list[Found]:
        """Those that aren't `in_place`. They bear each other out, since a renaming moves many alike."""
        named = [self.addresses.named(decision) for decision in adrift]
        candidates = [self._candidates(*pair) for pair in zip(adrift, named, strict=True)]
        moves: Counter[tuple[int, str | None, int]] = Counter()
        for decision, found in zip(adrift, candidates, strict=True):
            moves.update(_moves(decision, found[0]) if len(found) == 1 else ())
        sizes = Counter(line for one in adrift for line in ((0, one.row), (1, one.column)))
        renamed = {
            (axis, name): index
            for (axis, name, index), count in moves.items()
            if count >= _LEAST_MOVING_ALIKE and 2 * count > sizes[axis, name]
        }
        positions = [
            self._position(decision, own, found, renamed)
            for decision, own, found in zip(adrift, named, candidates, strict=True)
        ]
        names = self._new_names(adrift, positions)
        return [(_with_names(one, names), at) for one, at in zip(adrift, positions, strict=True)]

    def _candidates(self, decision: Decision, named: Named) -> list[Position]:
        """The places that have what it saw: those that its labels allow, or else the nearest."""

        def as_seen(positions: Iterable[Position]) -> list[Position]:
            return [
                position
                for position in dict.fromkeys(positions)
                if self._is_as_seen(decision, position)
                and not why_a_namesake(self.sites, decision, position)
            ]

        if named.position and as_seen([named.position]):
            return [named.position]
        rows = [*named.rows, *self.addresses.rows_in_any_witness(decision)]
        found = as_seen(product(rows, named.columns))
        if not found and what_it_weighed(decision) and not self._is_carried_out(decision, named):
            found = as_seen(self._elsewhere(decision))
            if self._was_deleted(decision, named):
                # A slip is often a copy of another row's entry, which is right where it stands.
                found = [at for at in found if self._is_in_doubt(decision, at)]
            in_line = [at for at in found if at[0] in named.rows or at[1] in named.columns]
            found = in_line or found
        # Of two rows labelled 31, it is about the one whose label is wrong.
        is_margin = decision.part in (Part.LABEL, Part.HEADING)
        return [at for at in found if is_margin and self.sites.is_doubted(at)] or found

    def _elsewhere(self, decision: Decision) -> Iterator[Position]:
        grid, text = self.sites.grid, max(what_it_weighed(decision).values(), key=len)
        if decision.part == Part.RUN:
            yield from (run.positions[0] for run in self.sites.displaced.runs)
        elif decision.part == Part.HEADING:
            yield from ((MARGIN, j) for j in range(len(grid.columns)))
        elif decision.part != Part.LABEL:
            found = list(islice(self.sites.entries_reading(text), _MOST_CANDIDATES + 1))
            yield from found if len(found) <= _MOST_CANDIDATES else ()

    @cached_property
    def _next_labels(self) -> set[Fraction | int]:
        """Those that would carry the rows on by their step, into a gap or beyond an end."""
        pairs = pairwise(map(label_value, self.sites.grid.rows))
        steps = ((a, b) for a, b in pairs if a is not None and b is not None)
        return {label for a, b in steps for label in (2 * b - a, 2 * a - b)}

    def _was_deleted(self, decision: Decision, named: Named) -> bool:
        """Its row is gone, and had a label that needed no correcting."""
        is_gone = decision.is_about == Part.ENTRY and not named.rows
        return is_gone and label_value(decision.row or "") in self._next_labels

    def _is_in_doubt(self, decision: Decision, position: Position) -> bool:
        """Few cells are, so the one that has a decision's readings is less likely to by chance."""
        return len({*what_it_weighed(decision).values()}) > 1 or self.sites.is_doubted(position)

    def _is_carried_out(self, decision: Decision, named: Named) -> bool:
        """The file now has the new text. Its old one may have been a copy of the neighbour's."""
        if named.position is None or decision.read is None or decision.action == Action.KEEP:
            return False
        in_files = self.sites.in_the_files(decision.is_about, named.position)
        return any(
            self.sites.reads_alike(decision.is_about, named.position, name, decision.read, text)
            for name, text in in_files.items()
            if decision.saw.get(name) != decision.read
        )

    def _position(
        self,
        decision: Decision,
        named: Named,
        found: list[Position],
        renamed: dict[tuple[int, str | None], int],
    ) -> Position | None:
        if len(found) == 1 and self._is_sure(decision, named, found[0]):
            return found[0]
        row, column = (renamed.get(line) for line in ((0, decision.row), (1, decision.column)))
        rows = named.rows if row is None else [row]
        columns = named.columns if column is None else [column]
        in_line = [at for at in found if at[0] in rows and at[1] in columns]
        if len(in_line) == 1:
            return in_line[0]
        if named.position is None and len(rows) == len(columns) == 1 and not decision.occurrence:
            position = rows[0], columns[0]
            return position if self.sites.own_places(position) else None
        if named.position and why_a_namesake(self.sites, decision, named.position):
            return None
        # The row that is left may be the other one, whose own decision would hide this one.
        return None if _has_lost_a_namesake(decision, named) else named.position

    def _is_sure(self, decision: Decision, named: Named, position: Position) -> bool:
        """On its own evidence."""
        row, column = position
        rows = [*named.rows, *self.addresses.rows_in_any_witness(decision)]
        if (row in rows and column in named.columns) or decision.is_about != Part.ENTRY:
            return True
        grid, seen = self.sites.grid, what_it_weighed(decision).values()
        is_in_line = row in rows or column in named.columns
        is_gone = named.position is None or _has_lost_a_namesake(decision, named)
        has_lost_its_name = is_in_line and is_gone
        if self._is_in_doubt(decision, position):
            return has_lost_its_name or _is_telling(seen, 1 if is_in_line else len(grid.columns))
        searched = grid.columns if row in rows else grid.rows
        return has_lost_its_name and _is_telling(seen, len(searched))

    def _new_names(
        self, decisions: Sequence[Decision], positions: Sequence[Position | None]
    ) -> dict[str, str]:
        """A witness that is gone has become one that no decision saw beside it, and that reads alike."""
        beside: dict[str, set[str]] = {}
        agreement: dict[str, Counter[str]] = {}
        seen: Counter[str] = Counter()
        by_order: dict[str, str] = {}
        for decision, position in zip(decisions, positions, strict=True):
            if len(decision.saw) == len(self.witnesses):
                by_order |= dict(zip(decision.saw, self.witnesses, strict=True))
            for gone in (name for name in _names(decision) if name not in self.witnesses):
                beside.setdefault(gone, set()).update(_names(decision))
                if position and gone in decision.saw:
                    readers = self._readers(decision.is_about, position, decision.saw[gone])
                    agreement.setdefault(gone, Counter()).update(readers)
                    seen[gone] += 1
        names: dict[str, str] = {}
        for gone, counts in agreement.items():
            taken = beside[gone] | {*names.values()}
            free = {w: n for w, n in counts.items() if w not in taken and 2 * n > seen[gone]}
            best = [name for name in free if free[name] == max(free.values())]
            if len(best) == 1 or by_order.get(gone) in best:
                names[gone] = best[0] if len(best) == 1 else by_order[gone]
        return names


def _has_lost_a_namesake(decision: Decision, named: Named) -> bool:
    return decision.occurrence is not None and len(named.rows) == 1


def _moves(decision: Decision, position: Position) -> Iterator[tuple[int, str | None, int]]:
    return iter([(0, decision.row, position[0]), (1, decision.column, position[1])])


def _is_telling(readings: Iterable[str], cells_searched: int) -> bool:
    figures = ("".join(filter(str.isalnum, text)).strip("0") for text in readings)
    return any(10 ** len(text) > _TELLING_ODDS * cells_searched for text in figures)


def _with_names(decision: Decision, names: dict[str, str]) -> Decision:
    if names.keys().isdisjoint(_names(decision)):
        return decision
    saw = {names.get(name, name): text for name, text in decision.saw.items()}
    witness = decision.witness and names.get(decision.witness, decision.witness)
    return replace(decision, saw=saw, witness=witness)
