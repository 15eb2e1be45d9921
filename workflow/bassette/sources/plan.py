"""What the chosen sources ask of the pipeline, and of the report."""

from dataclasses import dataclass
from pathlib import Path

from bassette.errors import InputError, quoted
from bassette.report.studies import STATEMENTS, Companion, Study, every_study
from bassette.sources.source import Source, SourceStatements, SourceTable, find_sources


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

    @property
    def companions(self) -> list[Companion]:
        """The report's pages beside the paper. Each has a chapter that these sources call for."""
        studies = [study for name, study in every_study().items() if name in self.studies]
        pages = list(dict.fromkeys(study.companion for study in studies if study.companion))
        files = [file for source in self.sources for file in source.statements]
        if any(file.statements.ids and file.about.shown_with not in self.studies for file in files):
            pages.insert(0, STATEMENTS)
        return pages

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


def _lack(study: Study, table: SourceTable, source: Source) -> str | None:
    """What the study needs of this table and its source, and doesn't find."""
    if study.needs_check and not source.statements_with(study.needs_check):
        return f"a statement with the check {study.needs_check}"
    if table.folder.settings.model not in study.models:
        return f"the model {' or '.join(study.models)}"
    return None


def make_plan(choice: str | list[str]) -> Plan:
    """`choice` is the config's `sources`."""
    return plan_for(find_sources(choice))


def plan_for(sources: list[Source]) -> Plan:
    plan = Plan(sources, {}, {}, {}, [])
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
            if study and (lack := _lack(every_study()[study], table, source)):
                plan.warnings.append(
                    f"{table.folder.path} gets a plain audit, since the study {study} needs {lack}."
                )
            elif study:
                # A study's results have one place, so a second table gets the plain audit.
                plan.studies.setdefault(study, table.key)
    return plan
