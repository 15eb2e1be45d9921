"""The templates, with the filters that all the pages share."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, pass_environment
from markupsafe import Markup

from bassette import __version__
from bassette.report import mathml
from bassette.report.bibliography import joined
from bassette.report.compiled import compiled_templates
from bassette.report.results import MOST_CELLS, Stored
from bassette.support import subjects
from bassette.support.imports import PACKAGE

_TEMPLATES = Path(__file__).parent / "templates"


def _counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count or 'no':{',' if count else ''}} {noun if count == 1 else plural or noun + 's'}"


def _percent(share: float, places: int = 2, sign: str = "") -> str:
    return f"{100 * share:{sign}.{places}f}%".replace("-", "−")


def _where(rows: Iterable[Stored | object], **wanted: object) -> list[Stored | object]:
    """The rows of a result, or the records, that have these values."""
    found = list(rows)
    for key, value in wanted.items():
        found = [
            row
            for row in found
            if (row[key] if isinstance(row, dict) else getattr(row, key)) == value
        ]
    return found


@pass_environment
def _asset(pages: Environment, name: str) -> Markup:
    """One of our own scripts or style sheets, as it stands."""
    assert pages.loader
    source, _, _ = pages.loader.get_source(pages, name)
    return Markup(source)


def _script_data(data: Any) -> Markup:
    """JSON that no text in it can end, or turn into markup."""
    text = json.dumps(data, separators=(",", ":"), default=asdict)
    return Markup(text.replace("<", "\\u003c").replace(">", "\\u003e").replace("&", "\\u0026"))


def environment(own: Path) -> Environment:
    """`own` is a further folder of templates."""
    pages = Environment(
        # A subject's chapters are named by their paths in the package.
        loader=FileSystemLoader([_TEMPLATES, own, PACKAGE]),
        autoescape=True,
        bytecode_cache=compiled_templates(),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters |= {
        "counted": _counted,
        "percent": _percent,
        "joined": joined,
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
        "asset": _asset,
        "exhibits_of": lambda subject: next(subjects.parts("exhibits", first=subject)),
        "MOST_CELLS": MOST_CELLS,
    }
    return pages
