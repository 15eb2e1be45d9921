"""Read a file of statements, validate it against the checks that it names, and judge it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bassette.claims import figure, identity, inequality  # noqa: F401 (they register their checks)
from bassette.claims.checks import CHECKS, Check, Need, check, find_check
from bassette.claims.judgement import Judgement
from bassette.claims.record import Outcome, Record, not_checked
from bassette.claims.shapes import Keys, any_text, one_of, text
from bassette.errors import InputError
from bassette.support.documents import read_yaml
from bassette.support.validation import FormatVersion, Settings, validated

# The results of other jobs that a run has, each under the name of its Need.
Evidence = Mapping[str, object]


@dataclass(frozen=True)
class ClaimsFile(Settings):
    """The keys of claims.yaml. Those of a statement depend on its check, which validates them."""

    format_version: FormatVersion
    source: str
    claims: tuple[dict[str, Any], ...]
    no_pages: bool = False


@dataclass(frozen=True)
class Statements:
    """A valid file: each statement's record, and by name the checks that they use."""

    path: Path
    source: str
    records: tuple[Record, ...]
    checks: Mapping[str, Check]
    no_pages: bool = False  # the witness shows no page numbers

    @property
    def ids(self) -> list[str]:
        return [record.text("id") for record in self.records]

    @property
    def needs(self) -> dict[str, Need]:
        """The results of other jobs that the checks use, by name."""
        return {used.needs.name: used.needs for used in self.checks.values() if used.needs}

    @property
    def modules(self) -> list[str]:
        """Those of its checks. A job that imports them first has no need to ask each subject."""
        return sorted({used.function.__module__ for used in self.checks.values()})


def register(name: str, function: Callable[[Record], Outcome], keys: Keys) -> None:
    """Let statements say `check: name`, for as long as this process lasts."""
    find_check(name)  # so that a name which a subject has taken is refused now
    check(keys, name=name)(function)


def _check_of(record: Record) -> Check:
    if "check" not in record:
        raise InputError("the key check is missing.")
    name = text(record.fields["check"], "check")
    if not find_check(name):
        one_of(CHECKS)(name, "check")  # refuses it, with the nearest name
    return CHECKS[name]


def _validate(record: Record, ids: list[str]) -> None:
    own = _check_of(record).keys
    required = {"id": text, "statement": text, "check": text}
    optional = {
        "place": text,
        "retells": text,
        "title": text,
        "context": text,
        "quotation": text,
        "remark": any_text,
        "conclusion": one_of(ids),
        "see_also": one_of(ids),
        "offered_as": one_of(("exact", "approximation")),
    }
    Keys({**own.required, **required}, {**own.optional, **optional}, own.together)(
        record.fields, ""
    )
    if ids.count(record.text("id")) > 1:
        raise InputError("two statements have the same id.")


def read_statements(path: Path) -> Statements:
    """The file at `path`, or an InputError that names it, the statement and the key.

    No check is run.
    """
    document = validated(read_yaml(path), ClaimsFile, str(path))
    records = tuple(map(Record, document.claims))
    ids = [record.text("id") for record in records if isinstance(record.fields.get("id"), str)]
    for place, record in enumerate(records, 1):
        try:
            _validate(record, ids)
        except InputError as error:
            name = record.fields.get("id")
            if not (name and isinstance(name, str)):
                name = f"number {place}"
            raise InputError(f"{path}, statement {name}: {error}") from None
    used = {record.text("check"): _check_of(record) for record in records}
    return Statements(path, document.source, records, used, document.no_pages)


def _run(used: Check, record: Record, evidence: Evidence) -> Outcome:
    if used.needs is None:
        return used.function(record)
    if results := evidence.get(used.needs.name):
        return used.function(record, results)
    return not_checked(f"This run does not include {used.needs.in_words}.")


def _outcome(statements: Statements, record: Record, evidence: Evidence) -> Outcome:
    try:
        return _run(statements.checks[record.text("check")], record, evidence)
    except InputError as error:
        cause = str(error)
    except (ValueError, TypeError, LookupError, ZeroDivisionError) as error:
        cause = f"its record doesn't fit its check ({error})."
    raise InputError(f"{statements.path}, statement {record.text('id')}: {cause}")


def judgements(statements: Statements, evidence: Evidence | None = None) -> list[Judgement]:
    """One for each statement. A statement whose check lacks its evidence is not checkable."""
    outcomes = {
        record.text("id"): _outcome(statements, record, evidence or {})
        for record in statements.records
    }
    records = dict(zip(statements.ids, statements.records, strict=True))
    return [
        Judgement(
            statements.source,
            statements.no_pages,
            record,
            outcomes[name],
            result=records[record.text("conclusion", name)],
            conclusion=outcomes[record.text("conclusion", name)].verdict,
        )
        for name, record in records.items()
    ]


def judge(statements: Statements, evidence: Evidence | None = None) -> list[dict[str, object]]:
    """The judgements as rows of results/claims.parquet."""
    return [judgement.row() for judgement in judgements(statements, evidence)]
