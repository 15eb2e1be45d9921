"""Printing, for people and for programs."""

import json
import math
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from enum import StrEnum
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import typer

from bassette.errors import printable
from bassette.support.spreadsheets import csv_text


class Format(StrEnum):
    text = "text"
    json = "json"


class TableFormat(StrEnum):
    text = "text"
    json = "json"
    csv = "csv"


OutOption = Annotated[
    Path | None, typer.Option(help="Write the cells, a report and the apparatus here.")
]
StrictOption = Annotated[bool, typer.Option("--strict", help="Exit with 1 on a fault.")]
ForceOption = Annotated[
    bool,
    typer.Option(
        "--force", help="Let --out replace files that no audit wrote, or that were edited."
    ),
]
TableFormatOption = Annotated[
    TableFormat, typer.Option("--format", help="For people, or for programs.")
]
EncodingOption = Annotated[
    str | None, typer.Option(help="Of text that isn't Unicode: cp1252, cp850, latin2, mac-roman, …")
]
FormatOption = Annotated[Format, typer.Option("--format", help="For people, or for programs.")]
SeedOption = Annotated[int, typer.Option(help="The same seed gives the same numbers.")]
ThreadsOption = Annotated[int | None, typer.Option(help="Default: all cores.")]


def _finite(item: Any) -> Any:
    """JSON has no infinity."""
    if isinstance(item, dict):
        return {key: _finite(value) for key, value in item.items()}
    if isinstance(item, list):
        return [_finite(value) for value in item]
    return None if isinstance(item, float) and not math.isfinite(item) else item


def warn_of(file: Path, note: str) -> None:
    print(printable(f"Warning: {file}: {note}"), file=sys.stderr)


def print_json(record: Any) -> None:
    print(json.dumps(_finite(record)))


def print_json_with_list(record: Mapping[str, Any], key: str, items: Iterable[Any]) -> None:
    """As `print_json`, with the `items` under one more `key`, without holding them all."""
    print(json.dumps(_finite({**record, key: []})).removesuffix("]}"), end="")
    for position, item in enumerate(items):
        try:
            text = json.dumps(item, allow_nan=False)
        except ValueError:
            text = json.dumps(_finite(item))
        sys.stdout.write(f", {text}" if position else text)
    print("]}")


def print_csv(heads: list[str], records: Iterable[Mapping[str, Any]]) -> None:
    print(csv_text(heads, ([record[head] for head in heads] for record in records)), end="")


def show(style: str, record: Any, text: str) -> None:
    if style == "json":
        print_json(record)
    else:
        print(text)


@contextmanager
def progress_bar(task: str, total: int | None = None) -> Iterator[Callable[..., None]]:
    """Yields the function that advances it. It shows on standard error, if that is a terminal."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        bar = progress.add_task(task, total=total)
        yield lambda amount, total=total: progress.update(bar, advance=amount, total=total)


MOST_LISTED = 40  # entries of a list in the terminal
_LONGEST_SHOWN = 40  # characters of one


def short(text: str) -> str:
    return text[:_LONGEST_SHOWN]


def capped(
    title: str, lines: Iterator[str], count: int, most: int = MOST_LISTED, where: str = "csv"
) -> Iterator[str]:
    """The first `most` of `count` lines. `where` is the format that has them all."""
    if count:
        yield f"{title} ({count}):"
        yield from (f"  {line}" for line in islice(lines, most))
    if count > most:
        yield f"  and {count - most} more, which --format {where} lists"
