"""The stages of an audit, in their order.

Each returns a value and leaves its input as it was: it fills its own fields of `Cell` in a copy of
the cells. So one reading may be recomputed under several models, and the accounts held together.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from bassette.audit.findings.differences import flag_suspects
from bassette.audit.findings.doubts import withdraw_doubtful
from bassette.audit.findings.frame import find_outliers, move_misplaced
from bassette.audit.findings.gaps import allow_for_gaps
from bassette.audit.findings.labels import mend_inner_labels, mend_row_labels, settle_labels
from bassette.audit.findings.misfit import refuse_misfits, report_unchecked
from bassette.audit.findings.notations import TrueValue, adopt_fitting_readings, value_by
from bassette.audit.findings.relations import Traced, record_slips, trace_slips
from bassette.audit.findings.second_opinion import give_opinions
from bassette.audit.findings.statuses import give_statuses
from bassette.audit.findings.stray_rows import find_stray_rows
from bassette.audit.findings.unread import is_in_words
from bassette.audit.findings.verdict import report_lost_places
from bassette.audit.formulas.lookups import (
    FormulaTable,
    Handover,
    Ledger,
    OtherTables,
    Relative,
    Relatives,
)
from bassette.audit.formulas.model import Model
from bassette.audit.method.candidate import Attribution
from bassette.audit.method.estimation.problem import Search
from bassette.audit.method.fit import recover
from bassette.audit.method.rounding import score_rules
from bassette.audit.method.search import attribute_slips, search, without_a_search
from bassette.audit.method.stated import StatedMethods
from bassette.audit.method.summary import sum_up
from bassette.audit.method.trial import NEAR_STEPS, Trial, model_at
from bassette.audit.notation import entries
from bassette.audit.notation.precision import assign_precision
from bassette.audit.notation.rivals import as_printed
from bassette.audit.result import Audit, Labelled, Method, Recovered
from bassette.errors import quoted
from bassette.support.exact import Rational
from bassette.table.cells import NO_FORMULA, Cell, CellGrid, NoFormula, Uncomputable
from bassette.table.findings import Finding
from bassette.table.terms import FAULTS, Status
from bassette.table.transcription import SparseRow, Transcription

Progress = Callable[[int], object]  # told how many more cells are done
_CELLS_BETWEEN_REPORTS = 100
# With more gaps than this to each listed cell, the grid holds only those that are listed.
_MOST_GAPS_TO_A_CELL = 9


@dataclass(frozen=True)
class CellsRead:
    """What a witness says, before any formula is looked at."""

    witness: CellGrid
    # The numbers that each label may stand for. The cells have the largest as their arguments.
    rows: entries.Candidates
    columns: entries.Candidates


@dataclass(frozen=True)
class Account:
    """One explanation of a witness, as far as the stages have taken it."""

    witness: CellGrid
    model: Model
    findings: Sequence[Finding]
    # From `recompute`.
    formulas: FormulaTable
    trial: Trial
    recovered: Sequence[Recovered]
    traced: Traced
    # From `mend_frame`.
    labelled: Labelled = field(default_factory=dict)
    # From `find_methods`.
    methods: Sequence[Method] = ()
    attributions: Sequence[tuple[Cell, Attribution]] = ()
    headings_taken: Sequence[Finding] = ()

    def copy(self) -> "Account":
        """The same account, of cells that are its own."""
        handover = Handover(self.witness, self.formulas)
        return replace(
            self,
            witness=handover.witness,
            findings=[
                replace(one, cells=[*map(handover.cell, one.cells)]) for one in self.findings
            ],
            formulas=handover.formulas,
            trial=self.trial.handed_over(handover),
            traced=self.traced.handed_over(handover),
            labelled={handover.cell(cell): own for cell, own in self.labelled.items()},
            attributions=[(handover.cell(cell), whose) for cell, whose in self.attributions],
        )


def read_cells(table: Transcription, labels: Mapping[str, Rational] | None = None) -> CellsRead:
    """Each cell's number and precision, and the arguments that its labels give."""
    labels = labels or {}
    witness = CellGrid(table, _grid(table))
    assign_precision(witness.columns)
    rows, columns = entries.read_labels(table, labels)
    column_arguments = [max(numbers, default=None) for numbers in columns]
    for numbers, cells in zip(rows, witness.grid, strict=True):
        argument = max(numbers, default=None)
        for cell in cells:
            cell.row_argument, cell.column_argument = argument, column_arguments[cell.column_index]
    return CellsRead(witness, rows, columns)


def recompute(
    read: CellsRead,
    model: Model,
    searches: Sequence[Search] = (),
    relatives: Relatives | None = None,
    progress: Progress | None = None,
) -> Account:
    """Each cell's arguments and value, with the notations, parameters and labels that fit them."""
    witness, findings = read.witness.copy(), list[Finding]()
    formulas = FormulaTable(
        witness.transcription, witness.grid, model, Ledger(), _other_tables(relatives)
    )
    if any(getattr(one, "lookups", None) for one in formulas.by_column):
        # A formula finds other rows by their labels, so those can't wait for its evidence.
        findings += mend_row_labels(witness)
    formulas.refuse_too_many_terms()

    is_known = all(model.parameters.get(one.name) is not None for one in searches)
    by_column, notations = _in_their_notations(witness, formulas.column_models(), is_known)
    model, by_column, parameters = recover(witness, model, searches, by_column)
    trial = Trial(witness.columns, by_column)
    inner = mend_inner_labels(witness, formulas, trial)
    doubtful, labels = settle_labels(witness, trial, read.rows, read.columns)
    misnumbered = mend_row_labels(witness, trial.fit_their_labels)
    findings += [*notations, *parameters, *labels, *misnumbered, *inner]

    _give_values(witness, trial, doubtful, progress)
    _doubt_dashes(formulas.ledger, trial)
    traced = trace_slips(witness, trial, formulas.ledger)
    recovered = [found.recovered for found in parameters]
    return Account(witness, model, findings, formulas, trial, recovered, traced)


def mend_frame(account: Account) -> Account:
    """The cells of shifted rows and swapped columns, recomputed where they belong."""
    outliers = find_outliers(account.witness, account.trial)
    account = replace(account, trial=account.trial.with_leeways(outliers.leeways))
    if not outliers.may_be_misplaced:
        return account
    own = account.copy()
    findings, labelled = move_misplaced(own.witness, own.trial, outliers)
    return replace(own, findings=[*own.findings, *findings], labelled=labelled)


def find_methods(account: Account, stated: StatedMethods) -> Account:
    """How the author computed each column, and what that makes of each cell."""
    account = replace(account, headings_taken=stated.headings_taken)
    if plain := without_a_search(account.witness, account.trial, stated.by_column):
        return replace(account, methods=plain)
    own = account.copy()
    methods, attributions, findings = search(own.witness, own.trial, stated.by_column)
    return replace(
        own, findings=[*own.findings, *findings], methods=methods, attributions=attributions
    )


def verdicts(account: Account, is_found: bool = False) -> Audit:
    """Each cell's status and diagnosis. An account with no methods is of a direct table.

    `is_found` says that the formulas came from the table's own numbers.
    """
    own = account.copy()
    witness, formulas, findings = own.witness, own.formulas, list(own.findings)
    if misfit := refuse_misfits(witness, own.trial, own.methods):
        findings = [*(one for one in findings if not misfit.voids(one)), misfit]
    tallies = give_statuses(witness, own.methods)
    findings += allow_for_gaps(witness, formulas)
    if stray := find_stray_rows(witness):
        own = account.copy()  # whose cells have no statuses yet
        stray = replace(stray, cells=stray.set_aside(own.witness))
        return verdicts(replace(own, findings=[*own.findings, stray]), is_found)
    findings += [*report_unchecked(witness, own.trial), *report_lost_places(witness)]
    findings += _suspects_beside_the_formulas(witness, formulas)
    findings += record_slips(own.traced, formulas)
    findings += withdraw_doubtful(witness, formulas, own.trial) if is_found else []
    attribute_slips(own.attributions)
    headings = dict.fromkeys([*formulas.as_read.taken, *own.headings_taken])
    result = Audit(
        witness.transcription,
        witness.grid,
        model=own.model,
        findings=[*headings, *findings],
        scores=score_rules(tallies),
        tallies=tallies,
        recovered=list(own.recovered),
        methods=sum_up(own.methods, witness),
        labelled=own.labelled,
    )
    return replace(result, findings=give_opinions(result, formulas))


def verdicts_without_a_formula(read: CellsRead) -> Audit:
    """In place of every stage after the first: the suspects that finite differences show."""
    witness = read.witness.copy()
    findings = [*mend_row_labels(witness), flag_suspects(witness)]
    result = Audit(witness.transcription, witness.grid, findings=findings)
    return replace(result, findings=give_opinions(result))


def _grid(table: Transcription) -> list[list[Cell]]:
    listed = sum(len(row.texts if isinstance(row, SparseRow) else row) for row in table.cells)
    if len(table.rows) * len(table.columns) <= (_MOST_GAPS_TO_A_CELL + 1) * listed:
        return entries.read_cells(table)
    grid: list[list[Cell]] = [[] for _ in table.rows]
    for cell in entries.read_listed(table):
        grid[cell.row_index].append(cell)
    return grid


def _other_tables(relatives: Relatives | None) -> OtherTables | None:
    """Opens each once in an audit, however many cells ask for it."""
    if relatives is None:
        return None
    found: dict[str | Fraction, Relative] = {}

    def open_table(name: str | Fraction, ledger: Ledger) -> FormulaTable:
        if name not in found:
            found[name] = relatives(name)
        relative = found[name]
        if relative.key not in ledger.other_tables:
            witness = read_cells(relative.read(), relative.labels).witness
            mend_row_labels(witness)
            further = _other_tables(relative.relatives)
            ledger.other_tables[relative.key] = FormulaTable(
                witness.transcription, witness.grid, relative.model, ledger, further, relative.name
            )
        return ledger.other_tables[relative.key]

    return open_table


def _in_their_notations(
    witness: CellGrid, models: list[Model], values_known: bool
) -> tuple[list[Model], list[Finding]]:
    """A column may fit its formula only in another notation, or print only a part of each value."""

    def true_values(model: Model) -> TrueValue | None:
        return (lambda cell: value_by(model_at(model, cell))(cell)) if values_known else None

    findings = adopt_fitting_readings(witness, [true_values(model) for model in models])
    notations = (entries.notation_of(witness.transcription, j) for j in range(len(models)))
    return list(map(as_printed, models, notations)), findings


def _give_values(
    witness: CellGrid, trial: Trial, doubtful: dict[Cell, str], progress: Progress | None
) -> None:
    """`doubtful` has the cells whose label stands for no one number, each with that label."""
    unsure, done = witness.transcription.unsure, 0
    for row in witness.grid:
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
        if progress and (done >= _CELLS_BETWEEN_REPORTS or row is witness.grid[-1]):
            progress(done)
            done = 0


def _doubt_dashes(ledger: Ledger, trial: Trial) -> None:
    """A dash may be nought or a number that is wanting, so it can clear a cell but accuse none."""
    for cell, obstacle in ledger.on_a_dash.items():
        miss = trial.miss(cell, cell.value)
        if miss is None or abs(miss) >= NEAR_STEPS:
            cell.value, cell.obstacle = None, obstacle
            trial.set_aside.add(cell)


def _suspects_beside_the_formulas(witness: CellGrid, formulas: FormulaTable) -> list[Finding]:
    if all(formulas.by_column):
        return []
    table = witness.transcription
    rows = [row for i, row in enumerate(witness.grid) if i not in formulas.by_row]
    bare = CellGrid(table, [[cell for cell in row if not formulas.model_of(cell)] for row in rows])
    # Whatever else stood in their way, these had no formula to be checked by.
    obstacle = NoFormula(NO_FORMULA)
    for cell in bare.cells:
        if (cell.row_index, cell.column_index) not in table.unsure:
            cell.obstacle = obstacle
    suspects = flag_suspects(bare, beside_a_formula=True)
    for cell in bare.cells:
        # It may be in a notation that no formula has shown. Words are not even suspect.
        if cell.status in FAULTS and not formulas.ledger.readers.get(cell):
            cell.status, cell.suspect = Status.UNCHECKED, not is_in_words(cell)
    return [suspects] if suspects.count else []
