"""Match the rows and the columns of several witnesses, by what their cells really hold."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from fractions import Fraction
from itertools import groupby

from bassette.audit.reading.line_kinds import wording
from bassette.audit.result import Audit
from bassette.edition.collation.displacement import KnownCells
from bassette.edition.collation.positions import (
    AlignedCell,
    KeyNumbers,
    KeyPair,
    aligned_cells,
    commonest,
    grouped,
    token_of,
)
from bassette.table.terms import Status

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
    """With no formula, nothing says whether 1 2 50 begins with units or with sixtieths."""
    if any(aligned.cell.status != Status.UNCHECKED for aligned in cells):
        return
    ratios = [
        Fraction(*theirs) / aligned.cell.number.value
        for aligned in cells[:: len(cells) // _SAMPLE + 1]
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
