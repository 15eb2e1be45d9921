"""Audit a witness again after an editor's retranscriptions, and no more of it than they touch.

One cell of a large table can't change the account of the others, unless it is near a fault or has
a part in their reading. So most are judged alone, and only the rest cost a whole audit. Which they
are depends on the texts, and never on the order in which they were made.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from bassette.audit.findings.second_opinion import is_under_a_doubt, with_faults_counted
from bassette.audit.findings.statuses import give_status_alone
from bassette.audit.findings.verdict import may_lose_places
from bassette.audit.formulas.formula import FormulaSet
from bassette.audit.method.allowance import fewest_for_a_scatter
from bassette.audit.method.rounding import Mask, rules_by_column, rules_giving, score_rules
from bassette.audit.method.summary import sum_up
from bassette.audit.notation.entries import notation_of, read_columns
from bassette.audit.notation.precision import own_precision
from bassette.audit.reading.line_kinds import is_summary
from bassette.audit.result import Audit, Method
from bassette.table.cells import Cell, CellGrid
from bassette.table.notation.plain import Number
from bassette.table.terms import REPRODUCED, MethodKind, Status
from bassette.table.transcription import MARGIN, Transcription

Position = tuple[int, int]
Texts = Mapping[Position, str]

FEWEST_CELLS = 1000  # in a smaller table each cell weighs, and a whole audit is quick
_REACH = 3  # rows, over which a cell bears on another's reading, or joins it in a shifted run
_PLAIN = (MethodKind.DIRECT, MethodKind.UNKNOWN)
_RIVALS_KEPT = "The ways of computing were compared before some cells were retranscribed."


class Audited(NamedTuple):
    audit: Audit
    whole: Audit  # whose account it keeps
    whole_texts: Texts  # those that this was audited with


class Reauditor:
    """`audit` is of the witness as its file has it, and `audit_whole` audits another text of it."""

    def __init__(self, audit: Audit, audit_whole: Callable[[Transcription], Audit]) -> None:
        self._audit_whole, self._original = audit_whole, _KeptAccount(audit, {})
        self._kept: list[_KeptAccount] = []
        self._last: tuple[Texts, Audited] = {}, Audited(audit, audit, {})

    def under(self, texts: Texts) -> Audited:
        if texts != self._last[0]:
            self._last = dict(texts), self._audited(texts)
        return self._last[1]

    def _audited(self, texts: Texts) -> Audited:
        """Texts that can't be judged alone go into a whole audit, on which the rest are tried anew."""
        used = [self._original]
        while True:
            account = used[-1]
            left = {at: text for at, text in texts.items() if at not in account.texts}
            audit, refused = account.with_texts(left)
            if not refused:
                self._kept = used
                return Audited(audit, account.audit, account.texts)
            used.append(self._account_with({**account.texts, **refused}))

    def _account_with(self, texts: Texts) -> "_KeptAccount":
        known = next((account for account in self._kept if account.texts == texts), None)
        table = self._original.audit.transcription
        return known or _KeptAccount(self._audit_whole(table.retranscribed(texts)), texts)


class _KeptAccount:
    """A whole audit, under whose values, rules and scatter a cell is judged with another text."""

    def __init__(self, audit: Audit, texts: Texts) -> None:
        self.audit, self.texts = audit, texts
        self._judged: dict[tuple[Position, str], Cell | None] = {}

    def with_texts(self, texts: Texts) -> tuple[Audit, Texts]:
        """The audit with these texts or, if some can't be judged alone, those."""
        audit = self.audit
        if not texts or not self._open_columns:
            return audit, texts
        cells = {at: cell for at in texts if (cell := self._cell(at, texts[at]))}
        grid = list(audit.grid)
        for i in {i for i, _ in cells}:
            grid[i] = [cells.get((i, j), cell) for j, cell in enumerate(grid[i])]
        telling = [cell for cell in cells.values() if _may_tell(cell)]
        counts = Counter(cell.column_index for cell in telling)
        for cell in telling:
            i, j = cell.row_index, cell.column_index
            if counts[j] > self._open_columns[j] or _is_near_an_error(cell, grid):
                del cells[i, j]
        if refused := {at: text for at, text in texts.items() if at not in cells}:
            return audit, refused

        tallies = list(map(Counter, audit.tallies))
        for (i, j), cell in cells.items():
            tallies[j].subtract(_masks(audit.grid[i][j]))
            tallies[j].update(_masks(cell))
        scores = score_rules(tallies)
        if rules_by_column(scores) != rules_by_column(audit.scores):
            return audit, texts
        witness = CellGrid(audit.transcription.retranscribed(texts), grid)
        return replace(
            audit,
            transcription=witness.transcription,
            grid=grid,
            findings=with_faults_counted(audit.findings, witness.cells),
            scores=scores,
            tallies=tallies,
            methods=[*_summed_up_again(audit.methods, witness, {j for _, j in cells})],
        ), {}

    @cached_property
    def _open_columns(self) -> dict[int, int]:
        """Those whose cells may be judged alone, each with how many may then disagree or scatter."""
        audit, table = self.audit, self.audit.transcription
        is_small = len(table.rows) * len(table.columns) < FEWEST_CELLS
        if is_small or audit.is_sparse or audit.recovered or _reads_cells(audit):
            return {}
        # A method that was found, and a sum at the foot, rest on all of a column's numbers.
        plain = {j for method in audit.methods if method.kind in _PLAIN for j in method.columns}
        sums = (row for row, label in zip(audit.grid, table.rows, strict=True) if is_summary(label))
        plain -= {cell.column_index for row in sums for cell in row if cell.value}
        return {j: _room_in(audit.columns[j]) for j in plain}

    @cached_property
    def _under_a_finding(self) -> set[Cell]:
        return {cell for finding in self.audit.findings for cell in finding.cells}

    def _cell(self, at: Position, text: str) -> Cell | None:
        if (at, text) not in self._judged:
            is_open = MARGIN not in at and at[1] in self._open_columns
            cell = self._judge(self.audit.grid[at[0]][at[1]], text) if is_open else None
            self._judged[at, text] = cell
        return self._judged[at, text]

    def _judge(self, old: Cell, text: str) -> Cell | None:
        audit, i, j = self.audit, old.row_index, old.column_index
        around = [row[j] for row in audit.grid[max(0, i - _REACH) : i + _REACH + 1]]
        if not self._stands_alone(old, around):
            return None
        number = _read_among(around, old, text, audit.transcription)
        if number is None or not _is_as_long(number, [c for c in around if c is not old]):
            return None
        cell = replace(old, printed=text, number=number, opinion="")
        if not give_status_alone(cell, rules_by_column(audit.scores)[j][0], audit.grid):
            return None
        # Its neighbours' slips were named by what it should read. A found formula may withhold.
        is_as_expected = cell.expected == old.expected
        return cell if is_as_expected and not (audit.is_identified and _may_tell(cell)) else None

    def _stands_alone(self, cell: Cell, around: list[Cell]) -> bool:
        table, i, j = self.audit.transcription, cell.row_index, cell.column_index
        is_checked = cell.attested and cell.value and cell.status != Status.UNCHECKED
        # Blanks and words may be meant, if they are at a column's end or come together.
        is_in_a_gap = not cell.number and (
            cell in (around[0], around[-1]) or sum(not other.number for other in around) > 1
        )
        return bool(is_checked) and not (
            is_in_a_gap
            or cell in self._under_a_finding
            or table.left_over_beside(i, j)
            or is_under_a_doubt(table, i, j)
            or may_lose_places(cell)
            or len({(other.precision, other.leeway is None) for other in around}) > 1
        )


def _summed_up_again(
    methods: list[Method], witness: CellGrid, touched: set[int]
) -> Iterator[Method]:
    for method in methods:
        if touched.isdisjoint(method.columns):
            yield method
            continue
        for part in sum_up([method], witness):
            yield replace(part, text=f"{part.text} {_RIVALS_KEPT}") if part.rivals[1:] else part


def _reads_cells(audit: Audit) -> bool:
    """Whether a formula does. A slip is then traced through all the cells that are made from it."""
    model = audit.model
    formulas = model.by_heading.values() if isinstance(model, FormulaSet) else [model]
    return any(getattr(formula, "lookups", None) for formula in formulas)


def _room_in(column: list[Cell]) -> int:
    """Too few to give the column a scatter, or to move the one that it has."""
    cells = [cell for cell in column if cell.comparable]
    astray = sum(cell.status not in REPRODUCED and cell.leeway is None for cell in cells)
    return fewest_for_a_scatter(len(cells)) - 1 - astray


def _may_tell(cell: Cell) -> bool:
    """Against the account. One that is just what the account expects only bears it out."""
    return cell.status not in REPRODUCED or cell.leeway is not None


def _is_near_an_error(cell: Cell, grid: list[list[Cell]]) -> bool:
    i, j = cell.row_index, cell.column_index
    near = [*grid[i], *(row[j] for row in grid[max(0, i - _REACH) : i + _REACH + 1])]
    return any(other is not cell and other.status == Status.ERROR for other in near)


def _read_among(around: list[Cell], cell: Cell, text: str, table: Transcription) -> Number | None:
    """None if these cells aren't read so by themselves, or if the text changes another's reading."""

    def read(texts: list[str]) -> list[Number | None]:
        part = Transcription("", "", [""], [""] * len(texts), [[one] for one in texts])
        notations = [notation_of(table, cell.column_index)]
        (numbers,), _ = read_columns(replace(part, decimal=table.decimal, notations=notations))
        return [*numbers.values()]

    texts, k = [one.printed for one in around], around.index(cell)
    before, after = read(texts), read([*texts[:k], text, *texts[k + 1 :]])
    is_alike = before[:k] + before[k + 1 :] == after[:k] + after[k + 1 :]
    return after[k] if is_alike and before == [one.number for one in around] else None


def _is_as_long(number: Number, others: list[Cell]) -> bool:
    """As a neighbour that has its column's precision, which then can't change."""
    own = own_precision(number)
    return any(
        other.number
        and other.precision
        and own.unit == other.precision.unit
        and (own, number.figures) == (own_precision(other.number), other.number.figures)
        for other in others
    )


def _masks(cell: Cell) -> list[Mask]:
    """Its part in its column's tally."""
    if not (cell.number and cell.value and cell.step):
        return []
    return [rules_giving(cell.number.value, cell.value.number, cell.step)]
