"""Several formulas for one table, each for the column or the row that its heading names."""

import re
from collections.abc import Iterable, Mapping
from copy import copy
from fractions import Fraction

from bassette.audit.formulas.formula import Formula, free_names, read_formula
from bassette.errors import InputError, quoted
from bassette.support.exact import Rational
from bassette.table.cells import Uncomputable, Value

# One for all; or `HEADING: EXPR` several times and perhaps a bare one; or a set by heading.
Written = str | Iterable[str] | Mapping[str, str]
Parameters = Mapping[str, Rational | None]

OTHER_COLUMNS = "*"
_QUOTED = re.compile('"[^"]*"|“[^”]*”')


def _split(text: str) -> tuple[str, str]:
    """At the last colon outside quotes, since a heading may hold one and a formula can't."""
    colon = _QUOTED.sub(lambda found: " " * len(found[0]), text).rfind(":")
    if colon < 0:
        return OTHER_COLUMNS, text
    heading = text[:colon].strip()
    if _QUOTED.fullmatch(heading):
        heading = heading[1:-1]
    return heading or OTHER_COLUMNS, text[colon + 1 :].strip()


def texts_by_heading(written: Written, noun: str = "formula") -> dict[str, str]:
    if isinstance(written, Mapping):
        return {str(heading) or OTHER_COLUMNS: text for heading, text in written.items()}
    texts: dict[str, str] = {}
    for heading, text in map(_split, [written] if isinstance(written, str) else written):
        if heading in texts and heading == OTHER_COLUMNS:
            raise InputError(f"Two {noun}s have no heading: put 'HEADING:' before one.")
        if heading in texts:
            raise InputError(f"There are two {noun}s for {quoted(heading)}.")
        texts[heading] = text
    return texts


class FormulaSet:
    """`texts` are by heading, and the one under OTHER_COLUMNS serves the rest.

    They share the `parameters`, of which each must be used by some formula.
    """

    def __init__(self, texts: Mapping[str, str], parameters: Parameters) -> None:
        self.by_heading: dict[str, Formula] = {}
        for heading, text in texts.items():
            names = free_names(read_formula(text))
            own = {name: value for name, value in parameters.items() if name in names}
            self.by_heading[heading] = Formula(text, own)
        if unused := sorted(set(parameters) - set(self.parameters)):
            raise InputError(f"No formula has the parameter {quoted(unused[0])}.")

    @property
    def parameters(self) -> dict[str, Fraction | None]:
        return {
            name: value
            for formula in self.by_heading.values()
            for name, value in formula.parameters.items()
        }

    @property
    def description(self) -> str:
        return "; ".join(
            f"{'the rest' if heading == OTHER_COLUMNS else heading}: {formula.description}"
            for heading, formula in self.by_heading.items()
        )

    def with_parameter(self, name: str, value: Fraction) -> "FormulaSet":
        changed = copy(self)
        changed.by_heading = {
            heading: formula.with_parameter(name, value) if name in formula.parameters else formula
            for heading, formula in self.by_heading.items()
        }
        return changed

    def value(self, row: Fraction | None, col: Fraction | None, grid: int) -> Value:
        """For a cell under none of the headings."""
        if OTHER_COLUMNS not in self.by_heading:
            raise Uncomputable("there is no formula")
        return self.by_heading[OTHER_COLUMNS].value(row, col, grid)


def formulas_from(written: Written, parameters: Parameters) -> Formula | FormulaSet:
    texts = texts_by_heading(written)
    if not texts:
        raise InputError("The list of formulas is empty.")
    if list(texts) == [OTHER_COLUMNS]:
        return Formula(texts[OTHER_COLUMNS], parameters)
    return FormulaSet(texts, parameters)
