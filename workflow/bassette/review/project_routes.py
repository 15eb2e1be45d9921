"""The pages of a whole project: the list of its tables, their set-up, and each one's review."""

import threading
from http import HTTPStatus
from pathlib import Path
from typing import Any

from flask import Flask, g, request

from bassette.audit.reading.formats.plain_text import DELIMITERS
from bassette.errors import InputError, printable
from bassette.report.rendering import environment
from bassette.review.access import Access
from bassette.review.project import Sessions, description_of, listed_tables
from bassette.review.setup.draft import spread
from bassette.review.setup.routes import setup_routes
from bassette.review.setup.uploads import PIECE_BYTES, sweep
from bassette.review.table_routes import table_routes
from bassette.support.files import digest
from bassette.table.notation.declared import built_in
from bassette.table.settings import DecimalMark, Layout, ReadingOptions, usages

_TEMPLATES = Path(__file__).parent / "templates"
_CHOICES = {"layout": Layout, "decimal": DecimalMark, "delimiter": DELIMITERS}


def add_project_routes(app: Flask, access: Access, editor: str) -> None:
    # Arb's precision belongs to the whole process, so only one request may compute at a time.
    auditing, sessions = threading.Lock(), Sessions()
    app.json.sort_keys = False  # type: ignore[attr-defined]  # formulas keep the editor's order
    sweep()

    def page(template: str, **context: object) -> str:
        served = {"token": access.token, "key": access.key}
        return environment(_TEMPLATES).get_template(template).render(access=served, **context)

    def listing(trouble: str = "") -> str:
        project = printable(Path.cwd().name)
        return page("project.html", tables=listed_tables(), project=project, trouble=trouble)

    @app.get("/")
    def start() -> str:
        return listing()

    @app.get("/alive")
    def alive() -> dict[str, object]:
        """A page asks this before it follows a link, which renews its token if need be."""
        return {}

    @app.get("/setup/")
    def setup() -> str | tuple[str, int]:
        data: dict[str, Any] = {"table": request.args.get("table"), "piece": PIECE_BYTES}
        if data["table"]:
            try:
                path = description_of(data["table"])
                data |= {"digest": digest(path), "description": spread(path)}
            except (InputError, OSError) as error:
                return listing(printable(str(error))), HTTPStatus.BAD_REQUEST
        helps = {key: usage.help for key, usage in usages(ReadingOptions).items()}
        return page("setup.html", data=data, notations=built_in(), helps=helps, choices=_CHOICES)

    tables = table_routes(lambda: sessions.of(g.table), access, editor, f"/?token={access.token}")

    @tables.url_value_preprocessor
    def which_table(endpoint: str | None, values: dict[str, Any] | None) -> None:
        g.table = (values or {}).pop("table")

    @tables.before_request
    def begin() -> tuple[str, int] | None:
        g.is_auditing = auditing.acquire()
        if request.endpoint == "table.page" and "X-Token" not in request.headers:
            try:
                sessions.of(g.table).catch_up()
            except (InputError, OSError) as error:  # shown where the set-up is a click away
                trouble = printable(f"{g.table} can't be opened. {error}")
                return listing(trouble), HTTPStatus.BAD_REQUEST
        return None

    @tables.teardown_request
    def end(error: BaseException | None) -> None:
        if g.pop("is_auditing", False):
            auditing.release()

    app.register_blueprint(tables, url_prefix="/tables/<table>")
    app.register_blueprint(setup_routes(auditing), url_prefix="/setup")
