"""What a report is about: its sources, and in which chapter each table and statement stands."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice

from bassette.report.audit.stored import StoredAudit
from bassette.report.bibliography import Citation, Imprint, Work, joined, works
from bassette.report.results import Results, Stored
from bassette.report.studies import every_study

_MOST_SUBJECTS_IN_A_TITLE = 3


@dataclass(frozen=True)
class HeldWitness:
    kind: str = "transcription"
    compared_with_print: bool | None = None


@dataclass(frozen=True)
class ReportedTable:
    key: str
    name: str
    about: StoredAudit
    held: list[HeldWitness]
    introduction: str = ""
    provenance: str = ""  # its source's
    printed_cells: int | None = None
    study: str | None = None  # whose chapter shows it


@dataclass(frozen=True)
class ReportedStatements:
    """One file of them."""

    claims: list[Stored]
    named_author: str = ""
    notation: str = ""
    model_labelled: bool = False
    study: str | None = None  # whose chapter shows them
    introduction: str = ""
    caveat: str = ""  # why a slip in our copy may not be the author's

    @property
    def source(self) -> str:
        return self.claims[0]["source"]

    @property
    def author(self) -> str:
        return self.named_author or self.source


@dataclass(frozen=True)
class ReportedSource:
    title: str
    citation: Citation
    tables: list[ReportedTable]
    statements: list[ReportedStatements]
    subject: str = ""
    author: str = ""
    provenance: str = ""
    introduction: str = ""
    second_hand: bool = False
    cites: tuple[Citation, ...] = ()


@dataclass(frozen=True)
class Outline:
    sources: list[ReportedSource]
    studies: Mapping[str, str | None]  # those that were run, each with its table's key, if any
    chosen_title: str = ""
    imprint: Imprint = field(default_factory=Imprint)

    @property
    def title(self) -> str:
        if self.chosen_title:
            return self.chosen_title
        done = "recomputed" if self._has_recomputed else "examined"
        if len(self.sources) == 1:
            return f"{self.sources[0].title}, {done}"
        subjects = list(dict.fromkeys(one.subject or one.title for one in self.sources))
        if len(subjects) > _MOST_SUBJECTS_IN_A_TITLE:
            return f"{len(self.sources)} sources, {done}"
        title = f"{joined(subjects)}, {done}"
        return title[0].upper() + title[1:]

    @property
    def _has_recomputed(self) -> bool:
        """A table without a formula is only examined, and so is a statement that can't be checked."""
        witnesses = (one for table in self.tables for one in table.about.witnesses)
        verdicts = (claim["verdict"] for file in self.statements for claim in file.claims)
        return (
            bool(self.studies)
            or any(witness.model for witness in witnesses)
            or any(verdict != "not_checkable" for verdict in verdicts)
        )

    @property
    def tables(self) -> list[ReportedTable]:
        return [table for source in self.sources for table in source.tables]

    @property
    def statements(self) -> list[ReportedStatements]:
        return [file for source in self.sources for file in source.statements]

    @property
    def works(self) -> list[Work]:
        examined = [Work(one.citation, one.provenance, one.second_hand) for one in self.sources]
        return works(examined, [cited for one in self.sources for cited in one.cites])

    @property
    def citation(self) -> Citation:
        """Of the report itself."""
        return self.imprint.citation(self.title)

    @property
    def has_headline(self) -> bool:
        return any(every_study()[name].is_headline for name in self.studies)

    def source_of(self, table: ReportedTable) -> ReportedSource:
        return next(s for s in self.sources if any(t.key == table.key for t in s.tables))

    def file_of(self, anchor: str) -> ReportedStatements:
        """That of the statement with this anchor."""
        return next(f for f in self.statements if any(one["anchor"] == anchor for one in f.claims))

    def tables_in(self, study: str | None) -> list[ReportedTable]:
        """None stands for the tables that no study shows."""
        return [table for table in self.tables if table.study == study]

    def statements_in(self, study: str | None) -> list[ReportedStatements]:
        return [file for file in self.statements if file.study == study]


class VerdictReader:
    """Hands out each group's verdicts file by file, as the report shows them."""

    def __init__(self, results: Results) -> None:
        self._results = results
        self._unread: dict[str, Iterator[Stored]] = {}
        self._anchors: Counter[str] = Counter()

    def take(self, group: str, count: int) -> list[Stored]:
        if group not in self._unread:
            self._unread[group] = iter(self._results.rows(f"claims/{group}"))
        return [
            row | {"anchor": self._anchor(row["id"]), "verdict": _verdict_shown(row)}
            for row in islice(self._unread[group], count)
        ]

    def _anchor(self, name: str) -> str:
        """Two sources may give a statement the same id."""
        self._anchors[name] += 1
        return name if self._anchors[name] == 1 else f"{name}-{self._anchors[name]}"


def _verdict_shown(claim: Stored) -> str:
    """An approximation that is off is "inexact", and so is counted apart from the errata."""
    missed = claim["verdict"] == "wrong" and claim.get("approximate")
    return "inexact" if missed else str(claim["verdict"])
