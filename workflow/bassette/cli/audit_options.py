"""The options that describe a table, made from the keys of table.yaml."""

import functools
import inspect
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from bassette.errors import InputError, quoted
from bassette.table.settings import Pairs, ScanKeys, TableSettings, Usage, usages

FilesArgument = Annotated[list[Path], Argument(help="Witnesses of one table, or its folder.")]
ORIGIN = "In the options"
# By their keys in table.yaml, and None where one isn't given. They are yet to be checked.
GivenOptions = Mapping[str, object]
Command = Callable[..., None]


def _flag(key: str, usage: Usage) -> str:
    return f"--{usage.option or key.replace('_', '-')}"


def _parameter(key: str, usage: Usage) -> inspect.Parameter:
    takes: Any = list[str] if usage.takes == Pairs else usage.takes
    annotation = Annotated[takes | None, Option(_flag(key, usage), help=usage.help)]
    return inspect.Parameter(
        key, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
    )


def _pairs(texts: list[str], flag: str) -> Pairs:
    """The last = splits, so that the label 7=12 can be given as 7=12=12."""
    pairs = {}
    for text in texts:
        name, equals, number = text.rpartition("=")
        if not equals:
            raise InputError(f"{flag} takes NAME=NUMBER, not {quoted(text)}.")
        pairs[name.strip()] = number
    return pairs


def _value(key: str, usage: Usage, given: object) -> object:
    """As table.yaml would have it."""
    if not isinstance(given, list):
        return given
    if usage.takes == Pairs:
        return _pairs(given, _flag(key, usage)) or None
    return given[0] if len(given) == 1 else given or None


def with_table_options(*keys: str) -> Callable[[Command], Command]:
    """Give a command an option for each of these keys, or for all, in place of its `options`."""
    every = usages(TableSettings)
    # Those for a scan come last, since few tables need them.
    in_order = sorted(keys or every, key=lambda key: key in usages(ScanKeys))
    chosen = {key: every[key] for key in in_order}

    def decorate(command: Command) -> Command:
        parameters = []
        for own in inspect.signature(command).parameters.values():
            if own.name == "options":
                parameters += [_parameter(key, usage) for key, usage in chosen.items()]
            else:
                parameters.append(own.replace(kind=inspect.Parameter.KEYWORD_ONLY))

        @functools.wraps(command)
        def run(*arguments: object, **given: object) -> None:
            options = {
                key: _value(key, usage, given.pop(key, None)) for key, usage in chosen.items()
            }
            command(*arguments, options=options, **given)

        wrapper: Any = run
        wrapper.__signature__ = inspect.Signature(parameters)
        wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return run

    return decorate
