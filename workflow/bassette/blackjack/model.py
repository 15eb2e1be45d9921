"""`model: blackjack`: a table whose witnesses are strategy charts.

The check of a description needs neither NumPy nor Numba, so what does is imported where it is used.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from bassette.audit.result import Audit
from bassette.blackjack.rules import Rules, make_rules
from bassette.errors import InputError
from bassette.sources.folder import TableFolder
from bassette.sources.registry import auditor
from bassette.table.transcription import Transcription

if TYPE_CHECKING:
    from bassette.blackjack.files.charts import PrintedChart

_KEYS_FOR_NUMBERS = {"formula", "parameters", "fit", "labels", "method", "tolerance"}


def rules_of(folder: TableFolder) -> Rules:
    if stray := sorted(_KEYS_FOR_NUMBERS & set(folder.settings.stated())):
        raise InputError(
            f"A blackjack chart takes no {stray[0]}: give its rules to `bassette blackjack audit`."
        )
    rules = folder.settings.rules
    return make_rules(**rules.stated()) if rules else make_rules()


def charts_of(folder: TableFolder) -> list[PrintedChart]:
    """One for each witness, or just one if the files are the parts of a chart."""
    from bassette.blackjack.files.charts import joined, read_chart

    return joined(
        [
            read_chart(
                one.file,
                one.name,
                one.options.delimiter,
                one.options.sheet,
                one.options.legend,
                one.options.encoding,
            )
            for one in folder.witnesses
        ]
    )


@auditor("blackjack")
class ChartAuditor:
    def __init__(self, folder: TableFolder) -> None:
        self._folder, self._rules = folder, rules_of(folder)
        self._charts: list[PrintedChart] = []

    def audit(self) -> list[Audit]:
        self._charts = charts_of(self._folder)
        return [self._audit(chart) for chart in self._charts]

    def audit_again(self, index: int, table: Transcription) -> Audit:
        chart = self._charts[index]
        if (table.rows, table.columns) != (chart.table.rows, chart.table.columns):
            raise InputError(
                "The hands and upcards of a chart can't be retranscribed: correct them in its file."
            )
        return self._audit(chart.with_table(table))

    def _audit(self, chart: PrintedChart) -> Audit:
        from bassette.blackjack.chart_audit import audit_chart

        return audit_chart(chart, self._rules)
