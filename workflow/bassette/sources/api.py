"""`bassette.audit_files`: the audit command, for Python callers and notebooks."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bassette.audit import records
from bassette.audit.formulas.formula import Written
from bassette.audit.formulas.function import Function
from bassette.audit.method.estimation.problem import searches_in
from bassette.errors import InputError, quoted
from bassette.sources.folder import TableFolder, requested_table
from bassette.sources.table_model import given_parameters
from bassette.sources.tables import AuditedTable, audit_table

if TYPE_CHECKING:
    import pandas as pd

_FAULTS_IN_REPR = 5


@dataclass(frozen=True)
class WitnessFinding:
    """Something true of a witness rather than of one cell, such as two columns swapped."""

    witness: str
    kind: str
    text: str
    fault: bool


class AuditResult:
    """The audit of one table, in all its witnesses."""

    def __init__(self, table: AuditedTable) -> None:
        self._table = table

    @cached_property
    def cells(self) -> "pd.DataFrame":
        """A row for each cell of each witness, with the columns of audit.parquet."""
        import pandas as pd

        frame = pd.DataFrame(self._table.records(), columns=list(records.COLUMNS))
        # Or a column that happens to be empty would not be numeric. Only faults have a rank.
        floats = [name for name, kind in records.COLUMNS.items() if kind is float]
        return frame.astype(dict.fromkeys([*floats, "rank"], float))

    @property
    def faults(self) -> "pd.DataFrame":
        """The rows of `cells` that are at fault, each witness's largest first."""
        return self.cells.dropna(subset="rank").sort_values(["witness", "rank"])

    @property
    def findings(self) -> list[WitnessFinding]:
        """What is true of a witness as a whole. Faults of single cells are in `faults`."""
        return [
            WitnessFinding(audit.transcription.witness, finding.kind, finding.text, finding.fault)
            for audit in self._table.audits
            for finding in audit.findings
        ]

    @property
    def has_fault(self) -> bool:
        """Whether there is a fault or a query, so that `--strict` would exit with 1."""
        return any(audit.has_fault for audit in self._table.audits)

    def __repr__(self) -> str:
        lines = [f"AuditResult of {quoted(self._table.title)}, has_fault={self.has_fault}"]
        for audit in self._table.audits:
            table, faults, writer = audit.transcription, audit.faults(), records.Writer(audit)
            lines.append(records.tally(audit))
            lines += [f"  {finding.text}" for finding in audit.findings]
            for cell in faults[:_FAULTS_IN_REPR]:
                row, column = table.rows[cell.row_index], table.columns[cell.column_index]
                line = f"  row {quoted(row)}, column {quoted(column)}: {quoted(cell.printed)}"
                if expected := writer.expected(cell):
                    line += f", expected {quoted(expected)}"
                lines.append(line)
            if len(faults) > _FAULTS_IN_REPR:
                lines.append(f"  and {len(faults) - _FAULTS_IN_REPR} more in .faults")
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        from bassette.report.audit.notebook import notebook_view

        audits = self._table.audits
        witnesses = ((records.summary(audit), records.cell_records(audit)) for audit in audits)
        return notebook_view(self._table.title, witnesses, len(audits))


def _audit_by_function(folder: TableFolder, function: Callable[..., Any]) -> AuditedTable:
    settings = folder.settings
    if settings.model is not None:
        raise InputError("Give a formula or a model, not both.")
    parameters: dict[str, Fraction | None] = {**given_parameters(settings)}
    for search in searches_in(settings.fit):
        parameters.setdefault(search.name, None)
    return audit_table(folder, model=Function(function, parameters))


def audit_files(
    *paths: str | os.PathLike[str],
    formula: Written | Callable[..., Any] | None = None,
    **keys: object,
) -> AuditResult:
    """Audit a table cell by cell, as `bassette audit` does. Bad input raises InputError.

    `paths` are the witnesses of one table, or the folder that holds its table.yaml.

    `formula` is text in `row` and `col`, such as "(1 + col/100)**row", or a dict of such texts by
    heading. Or it is a function, called with those two as Fractions and any parameters by name,
    that returns a number or None. With no formula or model, finite differences point to suspects.

    `keys` are those of table.yaml, and overrule a folder's: `parameters={"y": Fraction(2, 3)}`,
    `fit=["a", "b"]`, `labels={"at birth": 0}`, `model="bassette"`, `header_line=3`, `title=...`.
    """
    for path in paths:
        if not isinstance(path, str | os.PathLike):
            raise InputError(f"audit_files takes each path as an argument, not {quoted(path)}.")
    files = [Path(os.path.expanduser(path)) for path in paths]
    if callable(formula):
        folder = requested_table(files, keys | {"formula": "a function"}, "audit_files")
        return AuditResult(_audit_by_function(folder, formula))
    folder = requested_table(files, keys | {"formula": formula}, "audit_files")
    return AuditResult(audit_table(folder))
