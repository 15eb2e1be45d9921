"""Printing, for people and for programs."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from typing import Annotated, Any

import typer


class Format(StrEnum):
    text = "text"
    json = "json"


FormatOption = Annotated[Format, typer.Option("--format", help="For people, or for programs.")]
SeedOption = Annotated[int, typer.Option(help="The same seed gives the same numbers.")]
ThreadsOption = Annotated[int | None, typer.Option(help="Default: all cores.")]


def show(style: str, record: Any, text: str) -> None:
    print(json.dumps(record) if style == "json" else text)


@contextmanager
def progress_bar(task: str, total: int) -> Iterator[Callable[[int], None]]:
    """Yields the function that advances it. It shows on standard error, if that is a terminal."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        bar = progress.add_task(task, total=total)
        yield lambda amount: progress.advance(bar, amount)
