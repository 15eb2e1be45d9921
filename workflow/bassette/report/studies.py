"""What the subjects add to a run and its report: studies, with their results and figures, and chapters.

Each subject's `studies` module has a `CONTRIBUTION`. It is read while a run is planned, so it imports
nothing heavy: the figures are drawn in the subject's `figures`, by functions of the same names.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from bassette.support import subjects


class Caption(NamedTuple):
    """It says what is drawn. What that shows is for the computed text to say."""

    text: str
    alt: str  # for those who can't see the figure


class Result(NamedTuple):
    name: str  # its file is results/<name>.parquet
    description: str = ""  # without one, the report describes it by its columns


class Companion(NamedTuple):
    """A page beside the paper, for what is too long for it."""

    name: str
    title: str

    @property
    def path(self) -> str:
        """From the results folder."""
        return f"report/{self.name}.html"


STATEMENTS = Companion("statements", "Every statement, with its verdict")


@dataclass(frozen=True)
class Study:
    """Work beyond audits and verdicts, which a source asks for by its name."""

    name: str
    chapter: str  # one job draws all the figures of a chapter
    figures: Mapping[str, Caption] = field(default_factory=dict)
    drawn: tuple[Result, ...] = ()  # what the figures are drawn from
    reported: tuple[Result, ...] = ()  # what else the chapter uses
    # A study of one table makes sense for these models, and is given that table's audit.
    models: tuple[str, ...] = ()
    needs_check: str | None = None  # that some statement of the table's source must have
    # Whether a source may have further tables, or statements, `shown_with` it.
    shows_tables: bool = False
    shows_statements: bool = False
    settings: tuple[str, ...] = ()  # the dotted keys of the config that its results depend on
    is_headline: bool = False  # the report opens on it
    companion: Companion | None = None  # the page that a project with this study has

    @property
    def results(self) -> tuple[Result, ...]:
        return self.drawn + self.reported


@dataclass(frozen=True)
class Contribution:
    """One subject's. Its templates lie in its `chapters`, and report.html says what each holds."""

    name: str  # of the subject's package, and of its file of rules
    studies: tuple[Study, ...]
    chapters: tuple[str, ...]
    first_chapters: tuple[str, ...] = ()  # these come before the errata
    introductions: tuple[str, ...] = ()  # what the paper says first, before any finding
    methods: tuple[str, ...] = ()  # its paragraphs for the chapter on method


def every_subject() -> list[Contribution]:
    return [part.CONTRIBUTION for part in subjects.parts("studies")]


def every_study() -> dict[str, Study]:
    return {study.name: study for subject in every_subject() for study in subject.studies}
