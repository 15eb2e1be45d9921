"""The ways of computing that an audit tries, beside the direct one.

To add one, write a module here that proposes its candidates, and enter it in WAYS under a new
MethodKind. The search, its scores, `--method` and their messages all go by WAYS.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from bassette.audit.method.candidate import Candidate, ColumnGroup, Hints
from bassette.audit.method.ways.constants import other_constants
from bassette.audit.method.ways.interpolation import interpolations
from bassette.audit.method.ways.recurrence import MOST_GUARD_DIGITS, recurrences
from bassette.audit.method.ways.rounded_steps import rounded_steps
from bassette.table.terms import MethodKind


@dataclass(frozen=True)
class Way:
    propose: Callable[[ColumnGroup, Hints], Iterator[Candidate]]
    advice: str  # for a user who states it where it has no candidate
    counts: str | None  # what the number in `--method KIND NUMBER` counts; None for a quantity
    is_chain: bool = False  # each entry is made from its neighbour, so cells are asked in order


WAYS = {
    MethodKind.CONSTANT: Way(
        other_constants,
        advice="it needs a formula with a constant that could have been shortened",
        counts=None,
    ),
    MethodKind.ROUNDED_STEP: Way(
        rounded_steps,
        advice="leave its number out, or write the step in the formula with round()",
        counts="places",
    ),
    MethodKind.INTERPOLATION: Way(
        interpolations,
        advice="it needs numbered rows or columns, and a spacing from 2 to their number",
        counts="entries",
    ),
    MethodKind.RECURRENCE: Way(
        recurrences,
        advice=f"it needs three rows or more, and at most {MOST_GUARD_DIGITS} guard digits",
        counts="guard digits",
        is_chain=True,
    ),
}
