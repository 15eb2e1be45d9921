"""Read a file of statements, and validate every key without running any check."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from bassette.claims.shapes import Keys, any_text, one_of, text
from bassette.errors import InputError
from bassette.support.documents import read_yaml
from bassette.support.validation import FormatVersion, Settings, validated

_EVERY_STATEMENT = {"id": text, "statement": text, "check": text}


@dataclass(frozen=True)
class Registered:
    """A check. `function` is itself, or "module:name" to import when it is first run.

    `keys` is None if they are unknown. `needs` names the evidence that is its second argument.
    """

    function: Any
    keys: Keys | None
    needs: str | None = None

    @property
    def module(self) -> str:
        if isinstance(self.function, str):
            return self.function.partition(":")[0]
        # A partial application has the function under `func`.
        return getattr(getattr(self.function, "func", self.function), "__module__", None) or ""

    def load(self) -> Any:
        if isinstance(self.function, str):
            return getattr(import_module(self.module), self.function.partition(":")[2])
        return self.function


@dataclass(frozen=True)
class ClaimsFile(Settings):
    """The keys of claims.yaml. Those of a statement depend on its check, which validates them."""

    format_version: FormatVersion
    source: str
    claims: tuple[dict[str, Any], ...]
    no_pages: bool = False


@dataclass(frozen=True)
class Statements:
    """A valid file: each statement's fields, and by name the checks that they use."""

    path: Path
    source: str
    fields: tuple[dict[str, Any], ...]
    checks: Mapping[str, Registered]
    no_pages: bool = False  # the witness shows no page numbers

    @property
    def ids(self) -> list[str]:
        return [fields["id"] for fields in self.fields]

    @property
    def needs(self) -> frozenset[str]:
        """The results of other jobs that the checks use."""
        return frozenset(check.needs for check in self.checks.values() if check.needs)


def _validate(fields: dict[str, Any], checks: Mapping[str, Registered], ids: list[str]) -> None:
    common = Keys(
        _EVERY_STATEMENT,
        {
            "place": text,
            "retells": text,
            "remark": any_text,
            "conclusion": one_of(ids),
            "offered_as": one_of(("exact", "approximation")),
        },
    )
    if "check" not in fields:
        raise InputError("the key check is missing.")
    one_of(checks)(fields["check"], "check")
    own = checks[fields["check"]].keys
    if own is None:
        own = Keys(optional=dict.fromkeys(fields, lambda value, key: None))
    required, optional = {**own.required, **common.required}, {**own.optional, **common.optional}
    Keys(required, optional, own.together)(fields, "")


def read_with(path: Path, checks: Mapping[str, Registered]) -> Statements:
    """The statements in the file at `path`, which may use only these `checks`."""
    document = validated(read_yaml(path), ClaimsFile, str(path))
    listed = document.claims
    ids = [fields["id"] for fields in listed if isinstance(fields.get("id"), str)]
    for place, fields in enumerate(listed, 1):
        name = fields.get("id")
        try:
            _validate(fields, checks, ids)
            if ids.count(name) > 1:
                raise InputError("two statements have the same id.")
        except InputError as error:
            if not (name and isinstance(name, str)):
                name = f"number {place}"
            raise InputError(f"{path}, statement {name}: {error}") from None
    used = {fields["check"]: checks[fields["check"]] for fields in listed}
    return Statements(path, document.source, listed, used, document.no_pages)
