"""Turn what a user wrote into a typed record, or say in one sentence which key is wrong.

A record is a frozen dataclass that derives from `Settings`. Pydantic checks it from its annotations,
and is imported only then, so that code which merely holds a record doesn't wait for it.
"""

import difflib
import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, dataclass, fields, is_dataclass
from decimal import Decimal, InvalidOperation
from enum import Enum
from functools import cache
from numbers import Number
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    ClassVar,
    Literal,
    TypeVar,
    cast,
    get_args,
    get_origin,
    get_type_hints,
)

from bassette.errors import InputError, quoted

if TYPE_CHECKING:
    from pydantic import GetCoreSchemaHandler, TypeAdapter
    from pydantic_core import CoreSchema, ErrorDetails

_Path = tuple[str | int, ...]  # the keys and positions that lead to a value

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


# These three are plain classes, since making a dataclass delays every command by a millisecond.
class ReadBy:
    """In an `Annotated` type, a function that the value goes through before it is checked.

    It may raise InputError with the rest of a sentence about the key: "must be even, not 3".
    """

    def __init__(self, function: Callable[[Any], Any]) -> None:
        self.function = function

    def __get_pydantic_core_schema__(
        self, source: type, handler: "GetCoreSchemaHandler"
    ) -> "CoreSchema":
        from pydantic_core import core_schema

        return core_schema.no_info_before_validator_function(self.function, handler(source))


class Between:
    """In an `Annotated` type, the limits of a number.

    It follows annotated_types' protocol for a group of constraints, so that only a check waits for
    that package to be imported, and not every command's start.
    """

    __is_annotated_types_grouped_metadata__ = True

    def __init__(self, least: float, most: float | None = None) -> None:
        self.least, self.most = least, most

    def __iter__(self) -> Iterator[object]:
        from annotated_types import Interval

        return iter(Interval(ge=self.least, le=self.most))


class Length:
    """The same for the number of a list's entries."""

    __is_annotated_types_grouped_metadata__ = True

    def __init__(self, least: int, most: int | None = None) -> None:
        self.least, self.most = least, most

    def __iter__(self) -> Iterator[object]:
        from annotated_types import Len

        return iter(Len(self.least, self.most))


def _key_of(field_name: str) -> str:
    """A field whose key is a word of Python's, as `in` is, ends in an underscore."""
    return field_name.removesuffix("_")


@dataclass(frozen=True)
class Settings:
    """A set of keys and values in a user's file. None stands for a key that isn't stated."""

    __pydantic_config__: ClassVar[object] = {"extra": "forbid", "alias_generator": _key_of}

    def stated(self) -> dict[str, Any]:
        """The keys that are stated, as plain data that can be written to a file."""
        values = {_key_of(key.name): getattr(self, key.name) for key in fields(self)}
        return {key: _plain(value) for key, value in values.items() if value is not None}


def _plain(value: object) -> object:
    if isinstance(value, Settings):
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


def text_as(key: str) -> ReadBy:
    """For a record: plain text stands for the record with just this key."""
    return ReadBy(lambda value: {key: value} if isinstance(value, str) else value)


Record = TypeVar("Record", bound=Settings)


def validated(document: object, kind: type[Record], origin: str) -> Record:
    """`document` is what YAML reads, or a caller's keywords. `origin` names it in a complaint."""
    from pydantic import ValidationError

    document, adapter = _as_text(document), _adapter(cast(type, kind))
    try:
        return adapter.validate_python(document)
    except ValidationError as error:
        raise InputError(f"{origin}: {_complaint(error.errors(), document, kind)}.") from None


@cache
def _adapter(kind: type) -> "TypeAdapter[Any]":
    from pydantic import TypeAdapter

    return TypeAdapter(kind)


def _as_text(value: object) -> object:
    """A Python value as it would be read from YAML, where every scalar is text."""
    if isinstance(value, Settings):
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


def _complaint(errors: "list[ErrorDetails]", document: object, kind: type) -> str:
    """Of one error. A later format would explain all the others, and a misspelt key a missing one."""
    for error in errors:
        if error["loc"] == ("format_version",) and error["type"] != "missing":
            return f"format_version {quoted(error['input'])} is not one that this release reads"
    for error in errors:
        if error["type"] == "unexpected_keyword_argument":
            return _unknown_key(error["loc"], kind)
    if errors[0]["type"] == "missing":
        return f"the key {_dotted(errors[0]['loc'])} is missing"
    return _wrong_value(errors, document)


def _dotted(path: _Path) -> str:
    return ".".join(map(str, path))


def _unknown_key(path: _Path, kind: type) -> str:
    known = [_key_of(key.name) for key in fields(_type_at(path[:-1], kind))]
    close = difflib.get_close_matches(str(path[-1]), known, n=1)
    hint = f"did you mean {close[0]}?" if close else f"the keys are {', '.join(known)}"
    return f"{quoted(_dotted(path), 80)} is not a known key ({hint})"


def _type_at(path: _Path, kind: Any) -> Any:
    """The record that these keys and positions lead to, inside one of this `kind`."""
    for step in path:
        if is_dataclass(kind):
            kind = get_type_hints(kind)[str(step)]
        else:
            kind = get_args(kind)[1 if get_origin(kind) is dict else 0]
        if type(None) in get_args(kind):
            kind = get_args(kind)[0]
    return kind


def _path_in(document: Any, error: "ErrorDetails") -> _Path:
    """The keys that lead to the error, without the members of a union that Pydantic puts in."""
    path = []
    for step in error["loc"]:
        is_key = isinstance(document, dict) and step in document
        if is_key or (isinstance(document, list) and isinstance(step, int)):
            document = document[step]
            path.append(step)
    return tuple(path)


def _wrong_value(errors: "list[ErrorDetails]", document: object) -> str:
    """Of the first key at fault. One that takes several kinds of value has an error for each."""
    first = _path_in(document, errors[0])
    located = [(_path_in(document, error), error) for error in errors]
    located = [(path, error) for path, error in located if path[: len(first)] == first]
    # The kind that was meant is the one that got furthest.
    path, error = max(located, key=lambda one: (len(one[0]), not _kind_wanted(one[1])))
    key, context = _dotted(path) or "the file", error.get("ctx", {})
    if isinstance(context.get("error"), InputError):
        return f"{key} {str(context['error']).strip(' .')}"
    if error["type"] in _LIMITS:
        wanted = _LIMITS[error["type"]].format_map(context).replace("'", "")
    else:
        kinds = dict.fromkeys(_kind_wanted(one) for at, one in located if at == path)
        wanted = "be " + (" or ".join(filter(None, kinds)) or "something else")
    return f"{key} must {wanted}, not {quoted(error['input'])}"


def _kind_wanted(error: "ErrorDetails") -> str | None:
    return _KINDS.get(error["type"].partition("_")[0])
