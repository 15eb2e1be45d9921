"""Audit one witness: read its cells, recompute them, and judge them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from bassette.audit.findings.differences import flag_suspects
from bassette.audit.findings.frame import mend_frame
from bassette.audit.findings.labels import mend_row_labels, settle_labels
from bassette.audit.findings.misfit import refuse_misfits, report_unchecked
from bassette.audit.findings.relations import SlipTracer
from bassette.audit.findings.second_opinion import give_opinions
from bassette.audit.findings.statuses import give_statuses
from bassette.audit.formulas.formula import Written, formulas_from
from bassette.audit.formulas.function import Function
from bassette.audit.formulas.lookups import FormulaTable, Ledger
from bassette.audit.formulas.model import Model
from bassette.audit.method.fit import recover, searches_in
from bassette.audit.method.search import MethodFinder
from bassette.audit.method.stated import stated_by_column
from bassette.audit.method.summary import finish_accounts
from bassette.audit.method.trial import Trial, model_at
from bassette.audit.notation.entries import notation_of
from bassette.audit.notation.misread_headings import HeadingsAsRead
from bassette.audit.notation.rivals import TrueValue, adopt_fitting_readings, as_printed, value_by
from bassette.audit.result import Audit
from bassette.audit.stages import Relatives, other_tables, prepare
from bassette.errors import quoted
from bassette.support.collector import collector_paused
from bassette.support.exact import Rational
from bassette.table.cells import Cell, Finding, Uncomputable
from bassette.table.terms import FindingKind
from bassette.table.transcription import Transcription

Progress = Callable[[int], object]  # told how many more cells are done
_CELLS_BETWEEN_REPORTS = 100


@collector_paused()
def audit(
    table: Transcription,
    model: Model | Written | Callable[..., Any] | None = None,
    *,
    labels: Mapping[str, Rational] | None = None,
    fit: str | Sequence[str] | None = None,
    progress: Progress | None = None,
    relatives: Relatives | None = None,
    method: Written | None = None,
    tolerance: Written | None = None,
) -> Audit:
    """Compare a transcription with formulas, a function of (row, col), or a model.

    With none of them, flag suspects by finite differences. `labels` maps odd labels to their
    numbers. `fit` names one parameter to estimate or several, each as `y` or `y=0:1`. `relatives`
    opens the other tables that a formula names. `method` and `tolerance` are as in table.yaml.
    """
    searches = searches_in(fit)
    chosen = _as_model(model, {search.name: None for search in searches})
    as_read = HeadingsAsRead(table)
    stated = stated_by_column(method, tolerance, table.columns, as_read)
    result, rows, columns = prepare(table, chosen, labels or {})
    if chosen is None:
        mend_row_labels(result, lambda cells: False)
        flag_suspects(result)
        give_opinions(result)
        return result
    sheet = FormulaTable(table, result.grid, chosen, Ledger(), other_tables(relatives))
    if any(getattr(one, "lookups", None) for one in sheet.by_column):
        # A formula finds other rows by their labels, so those can't wait for its evidence.
        mend_row_labels(result, lambda cells: False)
    sheet.refuse_too_many_terms()
    values_known = all(chosen.parameters.get(search.name) is not None for search in searches)
    models = _in_their_notations(result, sheet.column_models(), values_known)
    if searches:
        models = recover(result, chosen, searches, models)
    trial = Trial(result.columns, models)
    doubtful = settle_labels(result, trial, rows, columns)
    mend_row_labels(result, lambda cells: _fit_their_label(cells, trial))
    _recompute(result, trial, doubtful, progress)
    tracer = SlipTracer(result, trial, sheet)
    tracer.trace()
    mend_frame(result, trial)
    methods = MethodFinder(result, trial, stated)
    methods.find()
    refuse_misfits(result, trial)
    give_statuses(result)
    report_unchecked(result)
    _search_columns_without_a_formula(result, sheet)
    tracer.record()
    methods.note_slips()
    finish_accounts(result)
    notes = dict.fromkeys(sheet.as_read.notes + as_read.notes)
    result.findings[:0] = [Finding(FindingKind.SCAN, note) for note in notes]
    give_opinions(result, sheet.ledger)
    return result


def _as_model(model: Any, unknown: dict[str, None]) -> Model | None:
    if isinstance(model, str | list | tuple | Mapping):
        return formulas_from(model, unknown)
    return Function(model, unknown) if callable(model) else model


def _in_their_notations(result: Audit, models: list[Model], values_known: bool) -> list[Model]:
    """A column may fit its formula only in another notation, or print only a part of each value."""

    def true_values(model: Model) -> TrueValue | None:
        return (lambda cell: value_by(model_at(model, cell))(cell)) if values_known else None

    adopt_fitting_readings(result, [true_values(model) for model in models])
    return [as_printed(one, notation_of(result.transcription, j)) for j, one in enumerate(models)]


def _fit_their_label(cells: list[Cell], trial: Trial) -> bool:
    fitting = [trial.fits(c, c.row_argument, c.column_argument) for c in cells if c.number]
    return 2 * sum(fitting) > len(fitting)


def _recompute(
    result: Audit, trial: Trial, doubtful: dict[Cell, str], progress: Progress | None
) -> None:
    """`doubtful` has the cells whose label stands for no one number, each with that label."""
    unsure, done = result.transcription.unsure, 0
    for row in result.grid:
        for cell in row:
            if unsure and (reason := unsure.get((cell.row_index, cell.column_index))):
                cell.obstacle = Uncomputable(reason)
            elif cell in doubtful:
                cell.obstacle = Uncomputable(
                    f"the label {quoted(doubtful[cell])} holds several numbers and none fits; "
                    "settle it with --label"
                )
            else:
                trial.place(cell, cell.row_argument, cell.column_argument)
                continue
            trial.set_aside.add(cell)
        done += len(row)
        if progress and (done >= _CELLS_BETWEEN_REPORTS or row is result.grid[-1]):
            progress(done)
            done = 0


def _search_columns_without_a_formula(result: Audit, sheet: FormulaTable) -> None:
    if all(sheet.by_column):
        return
    rows = [row for i, row in enumerate(result.grid) if i not in sheet.by_row]
    bare = [[cell for cell in row if not sheet.model_of(cell)] for row in rows]
    rest = replace(result, grid=bare, findings=[])
    flag_suspects(rest)
    result.findings += [
        replace(one, text=one.text.replace("With no formula,", "Where there is no formula,"))
        for one in rest.findings
        if any(cell.suspect for cell in rest.cells)
    ]
