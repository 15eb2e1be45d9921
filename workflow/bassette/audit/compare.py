"""Audit one witness: read its cells, recompute them, and give each its verdict."""

from collections.abc import Callable, Mapping, Sequence
from typing import cast

from bassette.audit import stages
from bassette.audit.formulas.formula import Written, formulas_from
from bassette.audit.formulas.function import Function
from bassette.audit.formulas.lookups import Relatives
from bassette.audit.formulas.model import Model
from bassette.audit.judge import Recomputed, judge
from bassette.audit.method.estimation.problem import searches_in
from bassette.audit.method.stated import stated_by_column
from bassette.audit.reading.witness import Reading
from bassette.audit.result import Audit
from bassette.support.collector import collector_paused
from bassette.support.exact import Rational
from bassette.table.transcription import Transcription

AnyModel = Model | Written | Callable[..., object]


@collector_paused()
def audit(
    table: Transcription | Reading,
    model: AnyModel | None = None,
    *,
    labels: Mapping[str, Rational] | None = None,
    fit: str | Sequence[str] | None = None,
    progress: stages.Progress | None = None,
    relatives: Relatives | None = None,
    method: Written | None = None,
    tolerance: Written | None = None,
    is_found: bool = False,
) -> Audit:
    """Compare a transcription with formulas, a function of (row, col), or a model.

    With none of them, flag suspects by finite differences. `labels` maps odd labels to their
    numbers. `fit` names one parameter to estimate or several, each as `y` or `y=0:1`. `relatives`
    opens the other tables that a formula names. `method` and `tolerance` are as in table.yaml.
    The table's file is read in another way if that fits much better, and a note then says how.
    `is_found` says that the formulas came from its own numbers, so that they accuse with more care.
    """
    searches = searches_in(fit)
    chosen = _as_model(model, {search.name: None for search in searches})

    def recompute(table: Transcription, progress: stages.Progress | None = None) -> Recomputed:
        if chosen is None:
            return stages.read_cells(table, labels)
        # No stage's value is kept beyond the next, or a large table would be held several times.
        return stages.recompute(
            stages.read_cells(table, labels), chosen, searches, relatives, progress
        )

    account = judge(table, recompute, by_formula=chosen is not None, progress=progress)
    stated = stated_by_column(method, tolerance, account.witness.transcription)
    if isinstance(account, stages.CellsRead):
        return stages.verdicts_without_a_formula(account)
    account = stages.mend_frame(account)
    account = stages.find_methods(account, stated)
    return stages.verdicts(account, is_found)


def _as_model(model: AnyModel | None, unknown: dict[str, None]) -> Model | None:
    if isinstance(model, str | list | tuple | Mapping):
        return formulas_from(model, unknown)
    return Function(model, unknown) if callable(model) else cast(Model | None, model)
