"""Move the cells that the other witnesses show to be out of place, where no formula has shown it."""

from collections import Counter
from collections.abc import Hashable, Iterator
from fractions import Fraction
from itertools import groupby, pairwise

from bassette.edition.collation.positions import (
    AlignedCell,
    KeyNumbers,
    KeyPair,
    commonest,
    grouped,
    merged_order,
)
from bassette.table.terms import SOUND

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
