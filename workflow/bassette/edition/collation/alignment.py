"""Match the rows and the columns of several witnesses, by what their cells really hold."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from fractions import Fraction
from itertools import groupby, pairwise

from bassette.audit.reading.line_kinds import wording
from bassette.audit.result import Audit
from bassette.edition.collation.positions import (
    AlignedCell,
    KeyNumbers,
    KeyPair,
    aligned_cells,
    commonest,
    grouped,
    merged_order,
    token_of,
)
from bassette.table.terms import FAULTS, SOUND, Status

# Move the cells that the other witnesses show to be out of place, where no formula has shown it.

_FEWEST_IN_A_RUN = 3  # distinct values; fewer could be separate slips
_FEWEST_IN_A_ROW = 2
_MOST_PLACES_OF_A_VALUE = 4  # a commoner value says nothing of where it belongs

Shift = tuple[int, int]  # the column that a run belongs to, and its offset in the known rows


class KnownCells:
    """Those of the witnesses met so far."""

    def __init__(self, rows: KeyNumbers) -> None:
        self._rows = rows
        self._readings: set[tuple[KeyPair, Hashable]] = set()
        self._places: set[KeyPair] = set()
        self._order: list[int] = []
        self._index: dict[Hashable, list[KeyPair]] | None = None

    def add(self, cells: list[AlignedCell]) -> None:
        self._readings.update((aligned.place, aligned.token) for aligned in cells)
        self._places.update(aligned.place for aligned in cells)
        self._order = merged_order([self._order, (aligned.place[0] for aligned in cells)])
        self._index = None

    def realign(self, cells: list[AlignedCell]) -> None:
        """`cells` are one witness's, row by row."""
        if not self._readings:
            return
        rows = grouped(cells, lambda aligned: aligned.cell.row_index).values()
        for row in rows:
            self._keep_together(row)
        strange = {
            aligned for aligned in cells if (aligned.place, aligned.token) not in self._readings
        }
        if not strange:
            return
        positions = {row: i for i, row in enumerate(self._order)}
        for column in grouped(cells, lambda aligned: aligned.cell.column_index).values():
            self._follow_neighbours(column, strange)
            for is_strange, group in groupby(column, strange.__contains__):
                if is_strange and len(stretch := list(group)) >= _FEWEST_IN_A_RUN:
                    self._move_runs(stretch, positions)
        for row in rows:
            if not strange.isdisjoint(row):
                self._move_row(row)
        self._fill_gaps(cells)

    def _has(self, aligned: AlignedCell, place: KeyPair) -> bool:
        return (place, aligned.token) in self._readings

    def _homes(self, aligned: AlignedCell) -> list[KeyPair]:
        """Where the others have this cell's value. A cell that the formula bears out stays put."""
        if aligned.token is None or aligned.cell.status in SOUND:
            return []
        if self._index is None:
            self._index = {}
            for place, token in self._readings:
                self._index.setdefault(token, []).append(place)
        homes = self._index.get(aligned.token, [])
        return sorted(homes) if len(homes) <= _MOST_PLACES_OF_A_VALUE else []

    def _keep_together(self, row: list[AlignedCell]) -> None:
        """Each column is audited by itself, and in a slow one a shifted cell can pass for sound."""
        if len({aligned.place[0] for aligned in row}) > 1:
            usual, _ = commonest(aligned.place[0] for aligned in row)
            for aligned in row:
                if self._has(aligned, (usual, aligned.place[1])):
                    aligned.place = usual, aligned.place[1]

    def _follow_neighbours(self, column: list[AlignedCell], strange: set[AlignedCell]) -> None:
        """The audit may leave a row behind, when it holds a slip in columns that are swapped."""
        if all(aligned.place[1] == aligned.labelled[1] for aligned in column):
            return
        for i, aligned in enumerate(column):
            homes = {
                other.place[1] for other in column[max(0, i - 1) : i + 2] if other is not aligned
            }
            is_left = aligned in strange and aligned.place == aligned.labelled
            if is_left and len(homes) == 1:
                aligned.place = aligned.place[0], homes.pop()

    def _move_row(self, row: list[AlignedCell]) -> None:
        if any(aligned.token is not None and self._has(aligned, aligned.place) for aligned in row):
            return
        home, votes = commonest(
            place[0]
            for aligned in row
            for place in self._homes(aligned)
            if place[1] == aligned.place[1]
        )
        is_unknown = not any(aligned.place in self._places for aligned in row)
        if votes >= _FEWEST_IN_A_ROW and (is_unknown or 2 * votes > len(row)):
            for aligned in row:
                aligned.place = home, aligned.place[1]

    def _move_runs(self, stretch: list[AlignedCell], positions: dict[int, int]) -> None:
        """`stretch` is a run of cells in one column, none of which the others have there."""
        witnessed: dict[Shift, list[int]] = {}
        for i, aligned in enumerate(stretch):
            for row, column in self._homes(aligned):
                if column == aligned.place[1] or row == aligned.place[0]:
                    witnessed.setdefault((column, positions[row] - i), []).append(i)
        shifts: dict[int, Shift] = {}
        for shift, found in sorted(witnessed.items(), key=lambda item: -len(item[1])):
            span = range(found[0], found[-1] + 1)
            distinct = {stretch[i].token for i in found}
            if len(distinct) < _FEWEST_IN_A_RUN or 2 * len(found) <= len(span):
                continue
            if not any(i in shifts for i in span):
                shifts.update(dict.fromkeys(span, shift))
        for i, (column, offset) in self._extended(shifts, len(stretch)):
            if (home := self._row_at(i + offset)) is not None:
                stretch[i].place = home, column

    def _extended(self, shifts: dict[int, Shift], length: int) -> Iterator[tuple[int, Shift]]:
        """A run goes on into rows that the others lack, and over a slip at its very end."""
        for step, indices in ((1, range(length)), (-1, range(length - 1, -1, -1))):
            for i in indices:
                if i not in shifts and (shift := shifts.get(i - step)):
                    is_beyond = not 0 <= i + shift[1] < len(self._order)
                    if is_beyond or not 0 <= i + step < length:
                        shifts[i] = shift
        return iter(shifts.items())

    def _row_at(self, position: int) -> int | None:
        """Past either end, the rows go on by their last step."""
        order = self._order
        if 0 <= position < len(order):
            return order[position]
        ends = order[:2] if position < 0 else order[:-3:-1]
        last, before = (self._rows.keys[row] for row in ends)
        if not (isinstance(last, Fraction) and isinstance(before, Fraction)):
            return None
        steps = -position if position < 0 else position - len(order) + 1
        return self._rows.number(last + (last - before) * steps)

    def _fill_gaps(self, cells: list[AlignedCell]) -> None:
        """A cell that has lost its place to another, or never had one, follows its neighbours."""
        taken = Counter(aligned.place for aligned in cells)
        if all(count == 1 and place in self._places for place, count in taken.items()):
            return
        for row in grouped(cells, lambda aligned: aligned.cell.row_index).values():
            usual, _ = commonest(aligned.place[0] for aligned in row)
            for aligned in row:
                home = usual, aligned.place[1]
                if (
                    taken[aligned.place] > 1
                    and not taken[home]
                    and not self._has(aligned, aligned.place)
                ):
                    taken[aligned.place] -= 1
                    aligned.place, taken[home] = home, 1
        following = dict(pairwise(self._order))
        for column in grouped(cells, lambda aligned: aligned.cell.column_index).values():
            for before, aligned in pairwise(column):
                home = following.get(before.place[0], -1), aligned.place[1]
                is_lost = aligned.place not in self._places or taken[aligned.place] > 1
                if is_lost and not taken[home] and home in self._homes(aligned):
                    taken[aligned.place] -= 1
                    aligned.place, taken[home] = home, 1


_ALIKE_WORDING = 0.7  # difflib's ratio
_ALIKE_CONTENT = 0.6  # of the cells in rows that both witnesses have
_FEWEST_ALIKE = 3
_FEWEST_DISTINCT = 8  # values, for columns to be compared without regard to their rows
_MOST_PAIRS_COMPARED = 3600
_SAMPLE = 200
_IN_ONE_RATIO = 0.25  # of the cells: the others may be variants
_UNITS = {Fraction(base) ** power for base in (10, 60) for power in range(-10, 11) if power}

ColumnReadings = dict[int, Hashable]  # what each row reads


class KnownColumns:
    """Those of the witnesses met so far.

    Columns meet by their argument or heading, then by what they hold, and then by like wording.
    """

    def __init__(self, keys: KeyNumbers) -> None:
        self._keys = keys
        self._known: dict[int, tuple[str, ColumnReadings]] = {}

    def meet(self, cells: list[AlignedCell], headings: list[str]) -> None:
        """Give a witness's cells the columns that they share with the others."""
        columns = grouped(cells, lambda aligned: aligned.place[1])
        headed = {key: headings[own[0].cell.column_index] for key, own in columns.items()}
        matched = self._matches(columns, headed) if self._known else {}
        renamed = {}
        for key, own in columns.items():
            if key not in matched and key in matched.values():
                # It must not meet the column whose heading it happens to share.
                matched[key] = self._keys.number((*self._keys.keys[key], len(self._known)))
            shared = matched.get(key, key)
            if shared in self._known:
                _bring_to_one_unit(own, self._known[shared][1])
            else:
                self._known[shared] = (
                    headed[key],
                    {aligned.place[0]: aligned.token for aligned in own},
                )
            if shared != key:
                renamed[key] = shared
        # Another heading for the same column is no fault, but another column's heading is.
        exchanged = renamed.keys() & renamed.values()
        for aligned in cells if renamed else ():
            shared = renamed.get(aligned.place[1], aligned.place[1])
            if aligned.labelled[1] == aligned.place[1] not in exchanged:
                aligned.labelled = aligned.labelled[0], shared
                aligned.audited = aligned.audited[0], shared
            aligned.place = aligned.place[0], shared

    def _matches(
        self, columns: dict[int, list[AlignedCell]], headed: dict[int, str]
    ) -> dict[int, int]:
        known = self._known
        if len(columns) == len(known) == 1:
            return {next(iter(columns)): next(iter(known))}
        samples = {
            key: {aligned.place[0]: aligned.token for aligned in own[:: len(own) // _SAMPLE + 1]}
            for key, own in columns.items()
        }
        matched = {
            key: key
            for key, sample in samples.items()
            if key in known and _agreement(sample, known[key][1]) >= _ALIKE_CONTENT
        }
        left = [key for key in columns if key not in matched]
        free = [key for key in known if key not in matched]
        if not left or len(left) * len(free) > _MOST_PAIRS_COMPARED:
            return matched
        candidates = []
        for other in free:
            heading, cells = known[other]
            values = set(cells.values())
            for key in left:
                agreement = _agreement(samples[key], cells)
                if agreement >= _ALIKE_CONTENT:
                    rank = 4
                elif (overlap := _overlap(samples[key], values)) >= _ALIKE_CONTENT:
                    rank, agreement = 3 if key == other else 2, overlap
                elif key == other:
                    rank = 1
                elif _worded_alike(headed[key], heading):
                    rank = 0
                else:
                    continue
                candidates.append(((rank, agreement), key, other))
        for _, key, other in sorted(candidates, key=lambda one: one[0], reverse=True):
            if key not in matched and other not in matched.values():
                matched[key] = other
        return matched


def _agreement(first: ColumnReadings, second: ColumnReadings) -> float:
    shared = [row for row, text in first.items() if text is not None and row in second]
    if len(shared) < _FEWEST_ALIKE:
        return 0
    return sum(first[row] == second[row] for row in shared) / len(shared)


def _overlap(column: ColumnReadings, values: set[Hashable]) -> float:
    """For a witness whose rows are numbered otherwise."""
    own = set(column.values())
    return len(own & values) / len(own) if len(own) >= _FEWEST_DISTINCT else 0


def _bring_to_one_unit(cells: list[AlignedCell], known: ColumnReadings) -> None:
    """Nothing says whether 1 2 50 begins with units or with sixtieths, but a formula of its own."""
    sample = [one for one in cells[:: len(cells) // _SAMPLE + 1] if one.cell.status not in FAULTS]
    if 2 * sum(aligned.token == known.get(aligned.place[0]) for aligned in sample) > len(sample):
        return
    ratios = [
        Fraction(*theirs) / aligned.cell.number.value
        for aligned in sample
        if isinstance(theirs := known.get(aligned.place[0]), tuple)
        and aligned.cell.number
        and aligned.cell.number.value
    ]
    factor, count = commonest(ratio for ratio in ratios if ratio in _UNITS or ratio == 1)
    if factor == 1 or count < max(_FEWEST_ALIKE, _IN_ONE_RATIO * len(ratios)):
        return
    for aligned in cells:
        if isinstance(aligned.token, tuple):
            aligned.token, aligned.factor = token_of(Fraction(*aligned.token) * factor), factor


def _worded_alike(first: str, second: str) -> bool:
    if any(map(str.isnumeric, first + second)):
        return False
    short, long = sorted((wording(first), wording(second)), key=len)
    if len(short) < _FEWEST_ALIKE:
        return short == long != ""
    return long.startswith(short) or SequenceMatcher(None, short, long).ratio() >= _ALIKE_WORDING


_CHECKED_DIGITS = 1  # witnesses whose shares of checked cells round alike are trusted alike


@dataclass
class Run:
    """Cells of one witness that follow each other in a column, and belong elsewhere."""

    witness: str
    cells: list[AlignedCell]
    held: list[KeyPair]  # where each belongs
    stands: bool = False  # where its labels put it, since no witness has it otherwise


@dataclass
class Alignment:
    rows: KeyNumbers
    columns: KeyNumbers
    cells: dict[str, list[AlignedCell]]  # by witness, in their order
    runs: list[Run]


def align(audits: Sequence[Audit]) -> Alignment:
    rows, columns = KeyNumbers(), KeyNumbers()
    tables = {audit.transcription.witness: audit.transcription for audit in audits}
    cells = {
        name: aligned_cells(one, rows, columns) for name, one in zip(tables, audits, strict=True)
    }
    known_columns, known_cells = KnownColumns(columns), KnownCells(rows)
    order = _most_trusted_first(cells)
    for name in order:
        known_columns.meet(cells[name], tables[name].columns)
        # A chart has so few marks that runs of them would match by chance.
        if not any(aligned.cell.choice for aligned in cells[name]):
            known_cells.realign(cells[name])
            if name != order[-1]:
                known_cells.add(cells[name])
    alignment = Alignment(rows, columns, cells, list(_runs(cells)))
    _let_shared_arrangements_stand(alignment)
    return alignment


def _most_trusted_first(cells: dict[str, list[AlignedCell]]) -> list[str]:
    """Each is laid against those before it. First come the best checked, and the most typical."""
    readings: Counter[object] = Counter()
    if len(cells) > 2:
        readings.update((aligned.place, aligned.token) for own in cells.values() for aligned in own)

    def trust(name: str) -> tuple[float, int]:
        own = cells[name]
        checked = sum(
            aligned.cell.status not in (Status.UNCHECKED, Status.ERROR) for aligned in own
        )
        typical = (
            sum(readings[aligned.place, aligned.token] - 1 for aligned in own) if readings else 0
        )
        return round(checked / max(1, len(own)), _CHECKED_DIGITS), typical

    return sorted(cells, key=trust, reverse=True)


def _is_moved(aligned: AlignedCell) -> bool:
    return aligned.place != aligned.labelled


def _runs(cells: dict[str, list[AlignedCell]]) -> Iterator[Run]:
    for name, own in cells.items():
        if not any(map(_is_moved, own)):
            continue
        for column in grouped(own, lambda aligned: aligned.cell.column_index).values():
            for is_moved, group in groupby(column, _is_moved):
                if is_moved:
                    run = list(group)
                    yield Run(name, run, [aligned.place for aligned in run])


def _let_shared_arrangements_stand(alignment: Alignment) -> None:
    """Only the editor emends what all the witnesses agree in, and we make no hole in the table."""
    if not alignment.runs:
        return
    moves = [
        {(aligned.labelled, aligned.place) for aligned in own} for own in alignment.cells.values()
    ]
    labelled = [{source for source, _ in own} for own in moves]
    held = {target for own in moves for _, target in own}
    held_columns = {column for _, column in held}
    keys = alignment.rows.keys
    numbers = [keys[row] for row in {row for row, _ in held} if isinstance(keys[row], Fraction)]
    least, greatest = min(numbers, default=0), max(numbers, default=0)

    def is_shared(aligned: AlignedCell) -> bool:
        return all(
            (aligned.labelled, aligned.place) in own
            for own, places in zip(moves, labelled, strict=True)
            if aligned.labelled in places or aligned.place in places
        )

    def leaves_a_hole(aligned: AlignedCell) -> bool:
        key = keys[aligned.labelled[0]]
        is_inside = isinstance(key, Fraction) and least < key < greatest
        is_in_all = all(aligned.labelled in places for places in labelled)
        return (
            is_inside
            and is_in_all
            and aligned.labelled[1] in held_columns
            and aligned.labelled not in held
        )

    def is_the_only_one(aligned: AlignedCell) -> bool:
        """Labels of its own, for cells that another witness has too, are not the tradition's."""
        return sum(aligned.labelled in places for places in labelled) == 1 < holders[aligned.place]

    holders = Counter(target for own in moves for target in {target for _, target in own})
    for run in alignment.runs:
        shared = sum(is_shared(aligned) and not is_the_only_one(aligned) for aligned in run.cells)
        run.stands = 2 * shared > len(run.cells) or any(map(leaves_a_hole, run.cells))
    for run in alignment.runs:
        for aligned in run.cells if run.stands else ():
            aligned.place = aligned.labelled
