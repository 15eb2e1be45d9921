"""Choose among the readings of a witness, by the bits that each saves in writing it down.

`reading/departures.py` proposes them, and `method/savings.py` is the measure.
"""

import json
import math
import shlex
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

from bassette.audit.formulas.work import MAX_WORK_IN_TABLE, TooMuchWork
from bassette.audit.method.rounding import apparent_step, spread
from bassette.audit.method.savings import MARGIN, ColumnFit
from bassette.audit.notation.precision import own_precision
from bassette.audit.notation.signs import saved_by_smoothness, written_out
from bassette.audit.reading.decimal_mark import is_doubtful
from bassette.audit.reading.departures import (
    OF_ENTRIES,
    PROPOSERS,
    Proposer,
    decimal_marks,
    rings_in_labels,
)
from bassette.audit.reading.witness import Reading
from bassette.audit.stages import Account, CellsRead, Progress
from bassette.errors import InputError
from bassette.table.cells import Cell, CellGrid, NoFormula, Undefined
from bassette.table.notation.plain import is_blank
from bassette.table.settings import ReadingOptions, usages
from bassette.table.transcription import Transcription

Recomputed = Account | CellsRead  # the second where there is no formula
Recompute = Callable[[Transcription, Progress | None], Recomputed]

_BITS_FOR_A_KEY = 2.0  # beside those of its rank
_WORTH_A_QUESTION = MARGIN / 2
_MOST_DEPARTURES = 3  # at once
_FOLLOWED = 2  # readings of one round, from which the next departs further
_CELLS_HEARD, _COLUMNS_HEARD = 600, 30
_MOST_WORK = 3_000_000  # operations of the formula, in all the hearings together
# A slip can cost this many times its digits, so no reading gains by calling it a heading.
_PRICE_OF_LEAVING_OUT = 2.0


@dataclass(frozen=True)
class _Hearing:
    """What one reading makes of the sample. With no `witness`, it was refused."""

    reading: Reading
    witness: CellGrid | None
    by_formula: bool
    keys: ReadingOptions = ReadingOptions()  # noqa: RUF009
    price: float = 0.0

    @cached_property
    def columns(self) -> list[ColumnFit]:
        columns = self.witness.columns if self.witness else []
        columns = columns[:: math.ceil(len(columns) / _COLUMNS_HEARD) or 1]
        sampled = (_to_check(spread(column, _CELLS_HEARD // len(columns))) for column in columns)
        unsure = self.witness.transcription.unsure if self.witness else {}
        return [
            ColumnFit(_with_steps(cells))
            for cells in sampled
            if any((cell.row_index, cell.column_index) not in unsure for cell in cells)
        ]

    @cached_property
    def savings(self) -> list[float]:
        if self.by_formula:
            return [column.saved() for column in self.columns]
        return [
            saved_by_smoothness(
                [(c.printed, c.number.value, c.step) for c in cells if c.number and c.step]
            )
            for cells in (column.cells for column in self.columns)
        ]

    @cached_property
    def fitting(self) -> list[ColumnFit]:
        if self.by_formula:
            return [column for column in self.columns if column.fits]
        pairs = zip(self.columns, self.savings, strict=True)
        return [column for column, saved in pairs if 2 * saved > _digits(column.cells)]

    @property
    def checked(self) -> int:
        return sum(cell.value is not None for column in self.columns for cell in column.cells)

    @cached_property
    def explained(self) -> float:
        return _digits([cell for column in self.columns for cell in column.explained])

    @property
    def near(self) -> int:
        return sum(len(column.near) for column in self.columns)

    @property
    def verdicts(self) -> Counter[tuple[object, bool]]:
        cells = ((cell, column) for column in self.fitting for cell in column.cells)
        return Counter((c.number and c.number.value, c in column.explained) for c, column in cells)

    def agrees_with(self, other: "_Hearing") -> bool:
        """It gives all of the other's verdicts, and any more cells that it reads are sound."""
        own, others = self.verdicts, other.verdicts
        return others <= own and all(is_sound for _, is_sound in own - others)

    @cached_property
    def even_labels(self) -> list[str]:
        """Those that go on by the step before them, and so need not be written."""
        if self.witness is None:
            return []
        xs = [x for row in self.witness.grid if row and (x := row[0].row_argument) is not None]
        runs = zip(xs, xs[1:], xs[2:], strict=False)
        return [str(c) for a, b, c in runs if c - b == b - a != 0]

    def spoils(self, plain: "_Hearing") -> bool:
        """An exact column can't be bettered, though a cell of it may turn out to be a heading."""
        kept = sum(column.exact for column in self.columns)
        return self.by_formula and kept < sum(max(0, one.exact - 1) for one in plain.columns)

    def unseats_the_heading(self, plain: "_Hearing") -> bool:
        """A first row that fits under the heading is a row, though as a heading it would hide a slip."""
        if not (self.by_formula and self.keys.header_line and self.witness and plain.witness):
            return False
        sound = sum(any(not c.row_index for c in column.explained) for column in plain.fitting)
        has_lost_rows = len(self.witness.grid) < len(plain.witness.grid)
        return has_lost_rows and 2 * sound > len(plain.columns) > 1

    def lead_over(self, plain: "_Hearing") -> float:
        """In bits, after its own price, and that of what it gives up."""
        heard = [sum(_digits(column.cells) for column in one.fitting) for one in (plain, self)]
        lost = _PRICE_OF_LEAVING_OUT * max(0.0, heard[0] - heard[1])
        # By their count, or a few long labels that fall evenly by chance would pay for a whole run.
        lost += written_out(plain.even_labels[len(self.even_labels) :])
        return sum(self.savings) - sum(plain.savings) - self.price - lost


def _to_check(column: list[Cell]) -> list[Cell]:
    unasked = NoFormula, Undefined
    return [c for c in column if not isinstance(c.obstacle, unasked) and not is_blank(c.printed)]


def _with_steps(cells: list[Cell]) -> list[Cell]:
    """A cell that has more places than its column is held to them all."""
    usual, copies = apparent_step(cells), [copy(cell) for cell in cells]
    for cell in copies:
        if cell.number and cell.precision:
            own = own_precision(cell.number).unit
            cell.step = own if own < cell.precision.unit else usual.of(cell)
    return copies


def _digits(cells: Sequence[Cell]) -> float:
    return written_out(cell.printed for cell in cells)


def judge(
    given: Transcription | Reading,
    recompute: Recompute,
    by_formula: bool,
    progress: Progress | None = None,
) -> Recomputed:
    """The cells of the best reading, recomputed. If none works, the plain one's refusal stands."""
    reading = given if isinstance(given, Reading) else given.source
    if not isinstance(reading, Reading) or (isinstance(given, Transcription) and given.is_settled):
        return recompute(cast(Transcription, given), progress)
    try:
        table = reading.table if isinstance(given, Reading) else given
        plain = recompute(table, progress)
    except TooMuchWork:
        raise
    except InputError:
        keys, note = _better_keys(_Hearing(reading, None, by_formula), recompute)
        if keys is None or not _is_as_read(given, reading):
            raise
    else:
        keys, note = _better_keys(_Hearing(reading, plain.witness, by_formula), recompute)
        if keys is None or not _is_as_read(given, reading):
            return _with_note(plain, note) if note and keys is None else plain
    return _with_note(recompute(reading.under(keys).table, None), note)


def _is_as_read(given: Transcription | Reading, reading: Reading) -> bool:
    """A program may have changed the transcription, and its changes would be lost."""
    return given is reading or given == replace(reading).table


def _with_note(recomputed: Recomputed, note: str) -> Recomputed:
    table = recomputed.witness.transcription
    recomputed.witness.transcription = replace(table, notes=[note, *table.notes])
    return recomputed


def _better_keys(whole: _Hearing, recompute: Recompute) -> tuple[ReadingOptions | None, str]:
    """Those that beat the plain reading, if any do, and a line for the user, if one is due."""
    reading, by_formula = whole.reading, whole.by_formula
    proposers = PROPOSERS if by_formula else OF_ENTRIES
    if by_formula and whole.columns and len(whole.fitting) == len(whole.columns):
        # The quick path. Another decimal mark would spoil as many cells as it could mend.
        doubtful = Counter(
            cell in column.explained
            for column in whole.columns
            for cell in column.cells
            if is_doubtful(cell.printed)
        )
        proposers = (decimal_marks,) if doubtful[True] < doubtful[False] else ()
        # Minutes are so like hundredths that a formula roughly fits either.
        if any(len(column.near) < len(column.cells) for column in whole.columns):
            proposers += (rings_in_labels,)
        if not proposers:
            return None, ""
    work = 0.0

    def hear(sample: Reading, keys: ReadingOptions, price: float) -> _Hearing:
        nonlocal work
        try:
            heard = recompute(sample.table, None) if work < _MOST_WORK else None
        except InputError as error:
            heard, work = None, math.inf if isinstance(error, TooMuchWork) else work
        if isinstance(heard, Account):
            work += MAX_WORK_IN_TABLE - heard.formulas.ledger.budget.work
        return _Hearing(sample, heard.witness if heard else None, by_formula, keys, price)

    sample = reading.top(_CELLS_HEARD)
    if not any(proposed_keys(sample, proposers)):
        return None, ""
    plain = whole if sample is reading else hear(sample, ReadingOptions(), 0.0)
    searched = _search(plain, proposers, hear)
    working = [one for one in searched if one.fitting and not one.spoils(plain)]
    working = [one for one in working if not one.unseats_the_heading(plain)]
    if not working:
        return None, ""
    best, *others = sorted(working, key=lambda one: -one.lead_over(plain))
    lead, keys = best.lead_over(plain), as_typed(best.keys)
    explains_more = (best.explained, best.near) > (plain.explained, plain.near) or not by_formula
    if plain.witness and (lead < _WORTH_A_QUESTION or not explains_more):
        return None, ""
    if plain.witness and lead < MARGIN:
        return None, f"Is the table meant to be read with {keys}? It fits a little better so."
    for other in others:
        goes_further = best.keys.stated().items() <= other.keys.stated().items()
        is_close = lead - other.lead_over(plain) < MARGIN and not goes_further
        if is_close and not best.agrees_with(other):
            if whole.witness is None and not by_formula:
                return None, ""  # the plain reading's message has asked already
            raise InputError(
                f"{reading.path} can be read in two ways, which fit about as well and give "
                f"different verdicts: give either {keys} or {as_typed(other.keys)}."
            )
    why = "the formula fits it" if by_formula else "its columns run smoothly"
    return best.keys, f"The table is read as with {keys}, since {why} best so."


def proposed_keys(reading: Reading, proposers: Sequence[Proposer]) -> Iterator[ReadingOptions]:
    """Without those that would change a stated key, or repeat what was inferred."""
    stated, inferred = reading.options.stated(), {}
    with suppress(InputError):
        inferred = reading.table.reading.stated()
    for propose in proposers:
        with suppress(InputError):
            for keys in propose(reading):
                own = keys.stated()
                if stated.keys().isdisjoint(own) and not own.items() <= inferred.items():
                    yield keys


def _search(
    plain: _Hearing,
    proposers: Sequence[Proposer],
    hear: Callable[[Reading, ReadingOptions, float], _Hearing],
) -> list[_Hearing]:
    """Greedily: each round departs further from the readings that gained most in the last."""

    def progress(one: _Hearing) -> tuple[float, int, bool]:
        return one.explained, one.checked, one.witness is not None

    heard, followed = list[_Hearing](), [plain]
    for _ in range(_MOST_DEPARTURES):
        gained = []
        for parent in followed:
            for rank, change in enumerate(proposed_keys(parent.reading, proposers), 1):
                keys = change.over(parent.keys)
                if all(keys != one.keys for one in heard):
                    price = parent.price + _BITS_FOR_A_KEY + math.log2(rank)
                    heard.append(hear(parent.reading.under(change), keys, price))
                    if progress(heard[-1]) > progress(parent):
                        gained.append(heard[-1])
        followed = sorted(gained, key=progress, reverse=True)[:_FOLLOWED]
    return heard


def as_typed(keys: ReadingOptions) -> str:
    """As options of the command or, where it has none, as lines of table.yaml."""
    words = []
    for key, value in keys.stated().items():
        if key in usages(ReadingOptions):
            values = value if isinstance(value, list) else [value]
            words += [f"--{key.replace('_', '-')} {shlex.quote(str(one))}" for one in values]
        else:
            words.append(f"`{key}: {json.dumps(value, ensure_ascii=False)}` in table.yaml")
    return " ".join(words)
