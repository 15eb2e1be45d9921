"""The templates, with the filters that all the pages share."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from bassette import __version__
from bassette.report import mathml
from bassette.report.bibliography import joined
from bassette.report.extracts import opening_extract, page_extracts
from bassette.report.results import MOST_CELLS, Stored
from bassette.support.imports import PACKAGE

_TEMPLATES = Path(__file__).parent / "templates"


def _counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count or 'no':{',' if count else ''}} {noun if count == 1 else plural or noun + 's'}"


def _percent(share: float, places: int = 2, sign: str = "") -> str:
    return f"{100 * share:{sign}.{places}f}%".replace("-", "−")


def _where(rows: Iterable[Stored], **wanted: Any) -> list[Stored]:
    return [row for row in rows if all(row[key] == value for key, value in wanted.items())]


def _places_checked(cells: Iterable[Stored]) -> int:
    """How much of the table these cells cover. A row that is typed twice counts once."""
    checked = (cell for cell in cells if cell["status"] != "unchecked")
    return len({(cell["row_argument"], cell["column_argument"]) for cell in checked})


def _asset(name: str) -> Markup:
    """One of our own scripts or style sheets, as it stands."""
    return Markup((_TEMPLATES / name).read_text("utf-8"))


def _script_data(data: Any) -> Markup:
    """JSON that no text in it can end, or turn into markup."""
    text = json.dumps(data, separators=(",", ":"))
    return Markup(text.replace("<", "\\u003c").replace(">", "\\u003e").replace("&", "\\u0026"))


def environment() -> Environment:
    pages = Environment(
        # A subject's chapters are named by their paths in the package.
        loader=FileSystemLoader([_TEMPLATES, PACKAGE]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters |= {
        "counted": _counted,
        "percent": _percent,
        "joined": joined,
        "places_checked": _places_checked,
        "where": _where,
        "script_data": _script_data,
        "from_json": json.loads,
        "as_printed": mathml.as_printed,
        "marked": mathml.marked,
        "modern": mathml.modern,
        "thousands": "{:,.0f}".format,
        "fixed": lambda number, spec: format(number, spec).replace("-", "−"),
    }
    pages.globals |= {
        "version": __version__,
        "opening_extract": opening_extract,
        "page_extracts": page_extracts,
        "asset": _asset,
        "MOST_CELLS": MOST_CELLS,
    }
    return pages
