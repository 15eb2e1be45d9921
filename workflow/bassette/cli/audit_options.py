"""The options that describe a table, which `audit` and `init` share."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from bassette.cli.scan import PagesOption, PdfTextOption, RegionOption, RotateOption
from bassette.errors import InputError, quoted
from bassette.support.terminal import EncodingOption

FilesArgument = Annotated[list[Path], Argument(help="Witnesses of one table, or its folder.")]
ORIGIN = "In the options"


def _table_options(
    formula: Annotated[
        list[str] | None,
        Option(help="In row and col: '(1+col/100)**-row'. For one column, 'HEADING: EXPR'."),
    ] = None,
    model: Annotated[
        str | None, Option(help="A game in place of a formula: bassette, pharaon, blackjack.")
    ] = None,
    parameters: Annotated[
        list[str] | None, Option("--set", help="A parameter's value: y=2/3.")
    ] = None,
    fit: Annotated[
        list[str] | None,
        Option(help="A parameter to estimate: y, or y=0:1. Repeat it for several."),
    ] = None,
    label: Annotated[list[str] | None, Option(help="An odd label's number: 'at birth=0'.")] = None,
    layout: Annotated[
        str | None, Option(help="grid, or list for lines of row, column, entry.")
    ] = None,
    delimiter: Annotated[
        str | None, Option(help="tab, pipe, semicolon, comma, spaces or space.")
    ] = None,
    decimal: Annotated[str | None, Option(help="The decimal mark: point or comma.")] = None,
    sheet: Annotated[str | None, Option(help="The workbook's sheet.")] = None,
    header_line: Annotated[int | None, Option(help="The line that heads the columns.")] = None,
    *,
    table: Annotated[
        list[int] | None,
        Option(help="Which of the file's tables, from 1. Repeat it for several witnesses."),
    ] = None,
    header_lines: Annotated[int | None, Option(help="How many lines the heading has.")] = None,
    label_columns: Annotated[
        list[str] | None, Option(help="How many columns hold labels, or one: a heading, or @3.")
    ] = None,
    ignore: Annotated[
        list[str] | None, Option(help="Columns to leave out: a heading, @3, @3-5 or @3-.")
    ] = None,
    notation: Annotated[
        str | None, Option(help="How the entries are written: lsd, base60, …")
    ] = None,
    label_notation: Annotated[str | None, Option(help="How the row labels are written.")] = None,
    method: Annotated[
        list[str] | None,
        Option(help="How the author computed: direct, 'interpolation 10', 'HEADING: recurrence'."),
    ] = None,
    tolerance: Annotated[
        list[str] | None, Option(help="How many units of the last place a cell may be out.")
    ] = None,
    region: RegionOption = None,
    rotate: RotateOption = None,
    pages: PagesOption = None,
    pdf_text: PdfTextOption = None,
    encoding: EncodingOption = None,
) -> None:
    """Only its signature is used. Each option is named as its key in table.yaml.

    Those down to `header_line` are released by position. Add new ones after a `*`.
    """


def _pairs(texts: list[str] | None, option: str) -> dict[str, str] | None:
    """The last = splits, so that the label 7=12 can be given as 7=12=12."""
    pairs = {}
    for text in texts or []:
        name, equals, number = text.rpartition("=")
        if not equals:
            raise InputError(f"{option} takes NAME=NUMBER, not {quoted(text)}.")
        pairs[name.strip()] = number
    return pairs or None


def with_table_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command those options in place of its argument `options`, the keys of table.yaml."""
    shared = inspect.signature(_table_options).parameters
    parameters: list[inspect.Parameter] = []
    for parameter in inspect.signature(command).parameters.values():
        parameters += shared.values() if parameter.name == "options" else [parameter]
    # Keyword-only ones go last, and so move no argument that is given by position.
    signature = inspect.Signature(sorted(parameters, key=lambda parameter: parameter.kind))

    @functools.wraps(command)
    def run(*positional: Any, **named: Any) -> None:
        arguments = signature.bind(*positional, **named).arguments
        options = {name: arguments.pop(name, None) for name in shared}
        for key in ("formula", "fit", "method", "tolerance"):
            given = options[key]
            options[key] = given[0] if given and len(given) == 1 else given or None
        options["parameters"] = _pairs(options["parameters"], "--set")
        options["labels"] = _pairs(options.pop("label"), "--label")
        for key in ("table", "label_columns", "ignore"):
            options[key] = options[key] or None
        command(options=options, **arguments)

    wrapper: Any = run
    wrapper.__signature__ = signature
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run
