"""Turn what a user wrote into a typed record, or say in one sentence which key is wrong.

A record is a frozen dataclass that derives from `Keys`. Pydantic checks it from its annotations,
and is imported only then, so that code which merely holds a record doesn't wait for it.
"""

import difflib
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, fields, is_dataclass
from decimal import Decimal, InvalidOperation
from enum import Enum
from functools import cache
from numbers import Number
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, TypeVar

from bassette.errors import InputError, quoted

if TYPE_CHECKING:
    from pydantic import GetCoreSchemaHandler, TypeAdapter
    from pydantic_core import CoreSchema, ErrorDetails

_MOST_DIGITS = 30  # before or after the point, in any setting
# By the first word of Pydantic's name for an error of type.
_KINDS = {
    "int": "a whole number",
    "float": "a number",
    "string": "text",
    "bool": "true or false",
    "tuple": "a list",
    "dict": "a set of keys and values",
    "dataclass": "a set of keys and values",
}
# By Pydantic's name for the error, and filled from its context.
_LIMITS = {
    "greater_than_equal": "be at least {ge}",
    "less_than_equal": "be at most {le}",
    "too_short": "have at least {min_length} entries",
    "too_long": "have at most {max_length} entries",
    "enum": "be {expected}",
    "literal_error": "be {expected}",
}


class _UnknownKey(ValueError):
    def __init__(self, name: str, known: Sequence[str]) -> None:
        close = difflib.get_close_matches(name, known, n=1)
        self.name = name
        self.hint = f"did you mean {close[0]}?" if close else f"the keys are {', '.join(known)}"


@dataclass(frozen=True)
class ReadBy:
    """In an `Annotated` type, a function that the value goes through before it is checked.

    It may raise InputError with the rest of a sentence about the key: "must be even, not 3".
    """

    function: Callable[[Any], Any]

    def __get_pydantic_core_schema__(
        self, source: type, handler: "GetCoreSchemaHandler"
    ) -> "CoreSchema":
        from pydantic_core import core_schema

        return core_schema.no_info_before_validator_function(self.function, handler(source))


@dataclass(frozen=True)
class Keys:
    """A set of keys and values in a user's file. None stands for a key that isn't stated."""

    # The key whose value may stand, as plain text, for the whole set.
    shorthand: ClassVar[str | None] = None

    def stated(self) -> dict[str, Any]:
        """The keys that are stated, as plain data that can be written to a file."""
        values = {key.name: getattr(self, key.name) for key in fields(self)}
        return {name: _plain(value) for name, value in values.items() if value is not None}

    @classmethod
    def _known_keys(cls, given: object) -> object:
        if isinstance(given, str) and cls.shorthand:
            return {cls.shorthand: given}
        known = [key.name for key in fields(cls)]
        for name in given if isinstance(given, dict) else ():
            if name not in known:
                raise _UnknownKey(name, known)
        return given

    @classmethod
    def __get_pydantic_core_schema__(
        cls, source: type, handler: "GetCoreSchemaHandler"
    ) -> "CoreSchema":
        return ReadBy(cls._known_keys).__get_pydantic_core_schema__(source, handler)


def _plain(value: object) -> object:
    if isinstance(value, Keys):
        return value.stated()
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    return value.value if isinstance(value, Enum) else value


def _number(text: object) -> object:
    """In decimal, so that 010 is ten and 1e6 is whole. What is no number is left to be refused."""
    try:
        number = Decimal(str(text))
    except InvalidOperation:
        return text
    if not number.is_finite() or abs(number.adjusted()) > _MOST_DIGITS:
        raise InputError(f"must be a number of at most {_MOST_DIGITS} digits, not {quoted(text)}")
    return int(number) if number == int(number) else float(number)


Whole = Annotated[int, ReadBy(_number)]
Real = Annotated[float, ReadBy(_number)]
FormatVersion = Annotated[Literal[1], ReadBy(_number)]
# For a list: plain text stands for a list of one.
ONE_OR_MORE = ReadBy(lambda value: [value] if isinstance(value, str) else value)

Record = TypeVar("Record", bound=Keys)


def validated(document: object, kind: type[Record], origin: str) -> Record:
    """`document` is what YAML reads, or a caller's keywords. `origin` names it in a complaint."""
    from pydantic import ValidationError

    document = _as_text(document)
    try:
        return _adapter(kind).validate_python(document)
    except ValidationError as error:
        raise InputError(f"{origin}: {_complaint(error.errors(), document)}.") from None


@cache
def _adapter(kind: type) -> "TypeAdapter[Any]":
    from pydantic import TypeAdapter

    return TypeAdapter(kind)


def _as_text(value: object) -> object:
    """A Python value as it would be read from YAML, where every scalar is text."""
    if isinstance(value, Keys):
        value = value.stated()
    elif is_dataclass(value) and not isinstance(value, type):
        value = asdict(value)
    if isinstance(value, Mapping):
        return {str(key): _as_text(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [_as_text(item) for item in value]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return str(value) if isinstance(value, Number) else value


def _path_of(error: "ErrorDetails", document: Any) -> list[str]:
    """The keys that lead to the error. Pydantic puts among them the members of a union."""
    path = []
    for step in error["loc"]:
        is_there = step in document if isinstance(document, dict) else isinstance(step, int)
        if is_there and isinstance(document, dict | list):
            document = document[step]
            path.append(str(step))
    return path


def _complaint(errors: "list[ErrorDetails]", document: object) -> str:
    """About the first key at fault. One that takes several kinds of value has an error for each."""
    paths = [_path_of(error, document) for error in errors]
    path, error = paths[0], errors[0]
    if error["type"] == "missing":
        return f"the key {'.'.join([*path, str(error['loc'][-1])])} is missing"
    of_this_key = [
        (inner, one) for inner, one in zip(paths, errors, strict=True) if inner[: len(path)] == path
    ]
    # The kind that was meant is the one that got furthest.
    if _kind_wanted(error):
        path, error = max(of_this_key, key=lambda pair: (len(pair[0]), not _kind_wanted(pair[1])))
    key, given, context = ".".join(path), quoted(error["input"]), error.get("ctx", {})
    if isinstance(cause := context.get("error"), _UnknownKey):
        return f"{quoted('.'.join([*path, cause.name]), 80)} is not a known key ({cause.hint})"
    if key == "format_version":
        return f"format_version {given} is not one that this release reads"
    if cause:
        return f"{key} {str(cause).strip(' .')}"
    if error["type"] in _LIMITS:
        wanted = _LIMITS[error["type"]].format_map(context).replace("'", "")
    else:
        kinds = (_kind_wanted(one) for inner, one in of_this_key if inner == path)
        wanted = "be " + (" or ".join(dict.fromkeys(filter(None, kinds))) or "something else")
    return f"{key or 'the file'} must {wanted}, not {given}"


def _kind_wanted(error: "ErrorDetails") -> str | None:
    return _KINDS.get(error["type"].partition("_")[0])
