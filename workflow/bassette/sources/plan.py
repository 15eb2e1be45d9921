"""What the chosen sources ask of the pipeline, and of the report."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bassette.errors import InputError, quoted
from bassette.sources.source import Source, SourceStatements, SourceTable, find_sources

# A study of one table, and the models that it makes sense for.
_TABLE_STUDIES = {
    "bassette_table": ("bassette", "dalembert"),
    "strategy_chart": ("blackjack",),
    "hand_calculation": ("blackjack",),
}


@dataclass(frozen=True)
class Plan:
    sources: list[Source]
    tables: dict[str, SourceTable]
    groups: dict[str, list[SourceStatements]]  # the statements that one job judges
    # The studies that are switched on. One that is about a table has that table's key.
    studies: dict[str, str | None]
    warnings: list[str]  # on whatever a source holds or asks for in vain

    @property
    def descriptions(self) -> list[Path]:
        return [path for source in self.sources for path in source.descriptions]

    @property
    def files(self) -> list[Path]:
        return [path for source in self.sources for path in source.files]

    def needs(self, group: str) -> set[str]:
        """The results of other jobs that a group's checks use."""
        return {need for file in self.groups[group] for need in file.statements.needs}

    def source_studied(self, study: str) -> Source | None:
        """The source of the table that `study` is about."""
        key = self.studies.get(study)
        return next((s for s in self.sources if any(t.key == key for t in s.tables)), None)

    def speaks_of_its_own_table(self, group: str, study: str) -> bool:
        """Whether the group's checks need `study`, and all those are in the source that it studies."""
        source = self.source_studied(study)
        asking = [file for file in self.groups[group] if study in file.statements.needs]
        return bool(source and asking and all(file in source.statements for file in asking))

    def outline(self, title: str = "") -> dict[str, Any]:
        """Plain data, as report.outline reads it. `title` replaces the one that the sources give."""
        return {
            "title": title,
            "studies": self.studies,
            "sources": [_outline_of(source) for source in self.sources],
        }


def _outline_of(source: Source) -> dict[str, Any]:
    tables = [table.about.stated() | {"key": table.key} for table in source.tables]
    statements = [
        file.about.stated() | {"group": file.group, "count": len(file.statements.ids)}
        for file in source.statements
    ]
    return source.about.stated() | {"name": source.name, "tables": tables, "statements": statements}


def make_plan(choice: str | list[str]) -> Plan:
    """`choice` is the config's `sources`."""
    plan = Plan(find_sources(choice), {}, {}, {}, [])
    for source in plan.sources:
        plan.studies.update(dict.fromkeys(source.about.studies))
        plan.warnings.extend(
            f"{path} is not audited: list it under tables in a source.yaml beside it."
            for path in source.unlisted
        )
        for file in source.statements:
            plan.groups.setdefault(file.group, []).append(file)
        for table in source.tables:
            if plan.tables.setdefault(table.key, table) is not table:
                raise InputError(
                    f"{table.folder.path} and {plan.tables[table.key].folder.path} would both "
                    f"write the audit {quoted(table.key, 80)}: rename one."
                )
            plan.warnings.extend(f"{table.folder.path}: {text}" for text in table.folder.warnings)
            study = table.about.study
            if study == "hand_calculation" and not source.values_by_upcard:
                plan.warnings.append(
                    f"{table.folder.path} gets a plain audit, since the study {study} needs "
                    "a statement with the check values_by_upcard."
                )
            # A study's results have one place, so a second table gets the plain audit.
            elif study and table.folder.settings.get("model") in _TABLE_STUDIES[study]:
                plan.studies.setdefault(study, table.key)
            elif study:
                plan.warnings.append(
                    f"{table.folder.path} gets a plain audit, since the study {study} needs "
                    f"the model {' or '.join(_TABLE_STUDIES[study])}."
                )
    return plan
