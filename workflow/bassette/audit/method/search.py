"""Try the ways that people computed, and keep the simplest that the evidence supports."""

import math
import sys
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import NamedTuple

from bassette.audit.formulas.work import Budget
from bassette.audit.method import contest
from bassette.audit.method.candidate import DIRECT, Attribution, Candidate, ColumnGroup
from bassette.audit.method.contest import MARGIN_BITS, SCORED_CELLS, Entrant
from bassette.audit.method.evidence import Score, score
from bassette.audit.method.rounding import best_step, mostly, settle_step, spread, vary
from bassette.audit.method.stated import Stated
from bassette.audit.method.trial import Trial
from bassette.audit.method.ways import WAYS
from bassette.audit.result import Method, Rival
from bassette.errors import InputError, quoted
from bassette.table.cells import Cell, CellGrid
from bassette.table.findings import Finding
from bassette.table.terms import FindingKind, MethodKind, Status

_MOST_COLUMNS_APART = 12
_SEARCH_WORK, _SEARCH_TERMS = 3_000_000, 1_000_000  # for one table

Column = list[Cell]


@dataclass(frozen=True)
class SearchCutShort(Finding):
    kind = FindingKind.METHOD
    text = "The formula is too costly to try every way of computing it; --method can state one."


class Found(NamedTuple):
    methods: list[Method]  # one for every column that has cells to compare
    attributions: list[tuple[Cell, Attribution]]  # should these cells prove to be slips
    findings: list[Finding]


def _comparable(columns: list[Column]) -> list[Cell]:
    return [cell for column in columns for cell in column if cell.comparable]


def direct_score(columns: list[Column]) -> Score:
    """How well a sample of these columns is explained by computing it directly."""
    samples = [spread(_comparable([column]), SCORED_CELLS) for column in columns]
    steps = {cells[0].column_index: best_step(cells)[0] for cells in samples if cells}
    scored = spread([cell for cells in samples for cell in cells], SCORED_CELLS)
    return score(
        DIRECT.result, [replace(cell, step=steps[cell.column_index].of(cell)) for cell in scored]
    )


def _calls_for_a_search(columns: list[Column], stated: Stated) -> bool:
    if stated.kind or stated.tolerance is not None:
        return stated.kind in WAYS
    return contest.is_worth_a_search(direct_score(columns)) and vary(_comparable(columns))


def _groups(
    witness: CellGrid, trial: Trial, stated: Sequence[Stated]
) -> list[tuple[list[Column], Stated]]:
    """The columns that have one model, and of which the user states the same."""
    groups: dict[tuple[str, Stated], list[Column]] = {}
    for column, model, own in zip(witness.columns, trial.models, stated, strict=True):
        if any(cell.comparable for cell in column):
            groups.setdefault((model.description, own), []).append(column)
    return [(columns, own) for (_, own), columns in groups.items()]


def _are_tried_apart(columns: list[Column]) -> bool:
    return 1 < len(columns) <= _MOST_COLUMNS_APART


def _method(columns: list[Column], way: Candidate, rivals: list[Rival], stated: Stated) -> Method:
    indices = tuple(column[0].column_index for column in columns)
    kind = MethodKind.UNKNOWN if stated.kind == MethodKind.UNKNOWN else way.kind
    # A search that ran out of work leaves the direct way, whatever was stated.
    return Method(indices, kind, way.manner, rivals, stated.kind == kind, stated.tolerance)


def without_a_search(
    witness: CellGrid, trial: Trial, stated: Sequence[Stated]
) -> list[Method] | None:
    """The methods of a plain table, whose cells need nothing more. None for any other."""
    groups = _groups(witness, trial, stated)
    for columns, own in groups:
        apart = [[column] for column in columns] if _are_tried_apart(columns) else []
        if any(_calls_for_a_search(part, own) for part in (columns, *apart)):
            return None
    return [_method(columns, DIRECT, [], own) for columns, own in groups]


def _is_better_without(candidate: Candidate, column: Column) -> bool:
    cells = spread(_comparable([column]), SCORED_CELLS)
    ours, direct = score(candidate.result, cells), score(DIRECT.result, cells)
    serves = mostly(ours.reproduced) or (
        candidate.kind == MethodKind.CONSTANT
        and mostly([contest.comes_near(cell, candidate.result) for cell in cells])
    )
    return direct.bits() + MARGIN_BITS <= ours.bits() or not serves


def _rivals(chosen: Entrant, ranking: list[Entrant], cells: list[Cell]) -> list[Rival]:
    """The chosen one, and then the best of each other kind, each counted over these cells."""
    best = {chosen.candidate.kind: chosen}
    for one in ranking:
        best.setdefault(one.candidate.kind, one)
    rivals = []
    for kind, one in best.items():
        counted = one.score if one.score.cells == cells else score(one.candidate.result, cells)
        text = one.candidate.manner.rstrip(",")
        rivals.append(Rival(kind, text, counted.count, round(one.bits, 1)))
    return rivals


def search(witness: CellGrid, trial: Trial, stated: Sequence[Stated]) -> Found:
    """Gives each cell what its column's method makes of it. `stated` is by column."""
    return _Search(witness, trial, stated).run()


def attribute_slips(attributions: Sequence[tuple[Cell, Attribution]]) -> None:
    """Once the cells have their statuses, say whose each slip is, where the method shows it."""
    for cell, attribution in attributions:
        if cell.status in (Status.ERROR, Status.LAST_DIGIT) and not cell.origin:
            cell.origin = attribution.origin
            cell.add_note(attribution.note)


class _Search:
    def __init__(self, witness: CellGrid, trial: Trial, stated: Sequence[Stated]) -> None:
        self.witness, self.trial, self.stated = witness, trial, stated
        self._work_left = Budget(_SEARCH_TERMS, _SEARCH_WORK)
        self._was_cut_short = False
        self._adopted: list[Candidate] = []
        self._methods: list[Method] = []

    def run(self) -> Found:
        for columns, stated in _groups(self.witness, self.trial, self.stated):
            left, rivals = self._explain(columns, stated)
            if _are_tried_apart(columns):
                left = [column for column in left if self._explain([column], stated)[0]]
            if left:
                rivals = rivals if len(left) == len(columns) else []
                self._methods.append(_method(left, DIRECT, rivals, stated))
        return Found(
            sorted(self._methods, key=lambda method: method.columns),
            [pair for candidate in self._adopted for pair in candidate.slips.items()],
            [SearchCutShort()] if self._was_cut_short else [],
        )

    def _explain(self, columns: list[Column], stated: Stated) -> tuple[list[Column], list[Rival]]:
        """Seek one method for these columns. Returns those left without, and the ways tried."""
        ranking = self._rank(columns, stated) if _calls_for_a_search(columns, stated) else []
        if not ranking:
            return columns, []
        chosen = contest.winner(ranking, is_stated=bool(stated.kind))
        if chosen.candidate is DIRECT:
            if stated.kind:
                raise self._no_such_form(columns[0], stated.kind)
            return columns, _rivals(chosen, ranking, _comparable(columns))
        kept: list[Column] = []
        left: list[Column] = []
        for column in columns:
            # What the user states is applied, and its count shows how well it does.
            is_left = not stated.kind and _is_better_without(chosen.candidate, column)
            (left if is_left else kept).append(column)
        if cells := _comparable(kept):
            for cell in cells:
                cell.authors = chosen.candidate.result(cell)
            self._adopted.append(chosen.candidate)
            rivals = _rivals(chosen, ranking, cells)
            self._methods.append(_method(kept, chosen.candidate, rivals, stated))
        return left, []

    def _rank(self, columns: list[Column], stated: Stated) -> list[Entrant]:
        """Empty if the search runs out of work."""
        for column in columns:
            settle_step(column)
        budget = copy(self._work_left)
        try:
            return contest.rank(ColumnGroup(columns, self.trial, budget), stated)
        except InputError:
            self._was_cut_short = True
            return []
        finally:
            # The limit holds for the search alone: the winner must then serve every cell.
            self._work_left = copy(budget)
            budget.work, budget.terms = math.inf, sys.maxsize

    def _no_such_form(self, column: Column, kind: MethodKind) -> InputError:
        heading = self.witness.transcription.columns[column[0].column_index]
        return InputError(
            f"The method {kind} has no such form for the formula under {quoted(heading)}: "
            f"{WAYS[kind].advice}."
        )
