"""Find the pairs of tables that are worth aligning, by the rare keys that they share.

A key is the leading figures of a short run of entries, down a column or along a row, or of one
entry with its row's label. So it outlasts another length of rounding and a point left out.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bassette.survey.parallels.numbers import Entry, TableNumbers

_LEADING, _LEADING_WITH_A_LABEL = 3, 4  # figures of an entry that go into a key
_FIGURES_IN_A_RUN, _LONGEST_RUN = 8, 6
# A key in more tables than this isn't rare. It bounds the pairs for each entry.
_MOST_TABLES = 100
# A table's key is a vote, split among the other tables that have it. So however large the library,
# a table is paired with no more tables than its keys can pay for.
_FEWEST_KEYS, _FEWEST_VOTES = 3, 1


class Spot(NamedTuple):
    line: int
    position: int  # of the run's first entry, or its last if it was keyed backwards
    direction: int  # 1 or -1, or 0 for an entry keyed with its label


@dataclass(frozen=True)
class KeyedTable:
    entries: Sequence[Entry]
    lines: list[list[Entry]]  # the columns, and then the rows
    keys: NDArray[np.int64]
    spots: NDArray[np.int32]  # for each key, the `Spot` where it first stands

    @cached_property
    def foretold(self) -> set[Entry]:
        """The entries that go on by an equal step from the two before, down or across."""
        runs = (run for line in self.lines for run in zip(line, line[1:], line[2:], strict=False))
        return {c for a, b, c in runs if abs(a.size - 2 * b.size + c.size) < c.unit / 2}

    def shared_with(self, other: "KeyedTable") -> Iterator[tuple[Spot, Spot]]:
        _, own, theirs = np.intersect1d(
            self.keys, other.keys, assume_unique=True, return_indices=True
        )
        order = np.argsort(own)
        spots = self.spots[own[order]].tolist(), other.spots[theirs[order]].tolist()
        return ((Spot(*first), Spot(*second)) for first, second in zip(*spots, strict=True))


def _leading(entry: Entry, figures: int) -> int:
    return int(f"{entry.size:.{figures - 1}e}".partition("e")[0].replace(".", ""))


def _runs(line: Sequence[Entry], leading: Sequence[int]) -> Iterator[tuple[int, int, int]]:
    """The key, position and direction of each run with figures enough to be rare."""
    counts = [len(str(digits).rstrip("0")) for digits in leading]
    for start in range(len(line)):
        figures = 0
        for end in range(start, min(start + _LONGEST_RUN, len(line))):
            figures += counts[end]
            if figures >= _FIGURES_IN_A_RUN:
                run = tuple(leading[start : end + 1])
                if not _counts_up(line[start : end + 1]):
                    is_forward = run <= run[::-1]
                    yield (hash(run), start, 1) if is_forward else (hash(run[::-1]), end, -1)
                break


def _counts_up(run: Sequence[Entry]) -> bool:
    """As ages, years and pages do, in tables of every kind."""
    return all(abs(b.size - a.size) in (0, 1) for a, b in pairwise(run))


def keyed(table: TableNumbers) -> KeyedTable:
    """Hashes of numbers are the same in every process."""
    columns: dict[int, list[Entry]] = {}
    rows: dict[int, list[Entry]] = {}
    for entry in table.entries:
        columns.setdefault(entry.column_index, []).append(entry)
        rows.setdefault(entry.row_index, []).append(entry)
    leading = {entry: _leading(entry, _LEADING) for entry in table.entries}
    lines, spots = [*columns.values(), *rows.values()], dict[int, Spot]()
    for number, line in enumerate(lines):
        for key, position, direction in _runs(line, [leading[entry] for entry in line]):
            spots.setdefault(key, Spot(number, position, direction))
    for number, line in enumerate(columns.values()):
        for position, entry in enumerate(line):
            if entry.argument is not None and entry.figures >= _LEADING:
                key = hash((entry.argument, _leading(entry, _LEADING_WITH_A_LABEL)))
                spots.setdefault(key, Spot(number, position, 0))
    keys = np.fromiter(spots, np.int64, len(spots))
    return KeyedTable(
        table.entries, lines, keys, np.array([*spots.values()], np.int32).reshape(-1, 3)
    )


def likely_pairs(tables: Sequence[KeyedTable]) -> list[tuple[int, int]]:
    """By their places in `tables`, in order."""
    keys = [table.keys for table in tables]
    if not any(map(len, keys)):
        return []
    owners = np.repeat(np.arange(len(tables)), list(map(len, keys)))
    _, key, holders = np.unique(np.concatenate(keys), return_inverse=True, return_counts=True)
    by_key, starts = owners[key.argsort()], holders.cumsum() - holders
    pairs: list[tuple[int, int]] = []
    for first, own in enumerate(np.split(key, np.cumsum(list(map(len, keys)))[:-1])):
        rare = own[(holders[own] > 1) & (holders[own] <= _MOST_TABLES)]
        counts = holders[rare]
        # The holders of each rare key, one key after another.
        others = by_key[
            np.repeat(starts[rare] + counts - counts.cumsum(), counts) + np.arange(counts.sum())
        ]
        seconds, which, shared = np.unique(others, return_inverse=True, return_counts=True)
        votes = np.bincount(which, np.repeat(1 / (counts - 1), counts))
        enough = (seconds > first) & (shared >= _FEWEST_KEYS) & (votes >= _FEWEST_VOTES - 1e-9)
        pairs += [(first, second) for second in seconds[enough].tolist()]
    return pairs
