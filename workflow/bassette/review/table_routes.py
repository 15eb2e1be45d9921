"""The page of one table under review, and its requests. Their addresses are relative to it."""

import threading
from collections.abc import Callable
from http import HTTPStatus
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from flask import Blueprint, Response, abort, jsonify, request, send_file

from bassette.audit.records import COLUMNS
from bassette.edition.exports.file_names import EDITION_FILES
from bassette.edition.exports.printed.compose import printed_edition
from bassette.report.audit.grid_data import Review
from bassette.report.audit.loading import without_storing
from bassette.report.audit.page import page_of
from bassette.report.audit.printed import edition_html
from bassette.review.access import Access
from bassette.review.guards import failure, json_body
from bassette.review.session import Overtaken, ReviewSession
from bassette.sources.edition_files import publication_of, write_edition


def table_routes(
    session_asked_for: Callable[[], ReviewSession], access: Access, editor: str, home: str = ""
) -> Blueprint:
    """`editor` is the name that the page offers for each decision, and `home` its way back."""
    routes = Blueprint("table", __name__)
    one_at_a_time = threading.Lock()

    def change(act: Callable[[ReviewSession], str | None]) -> Response | tuple[Response, int]:
        with one_at_a_time:
            session = session_asked_for()
            try:
                decision_id = act(session)
            except Overtaken as error:
                return failure(str(error), HTTPStatus.CONFLICT, **session.changes())
            return jsonify(session.changes() | ({"id": decision_id} if decision_id else {}))

    @routes.get("/")
    def page() -> str:
        with one_at_a_time:  # but no decision waits while the page is drawn
            session = session_asked_for()
            session.catch_up()
            about, batches = session.table.to_store()
            cells = list(batches)
            stamps = session.stamp, session.revision
        exports = {name: f"files/{name}?token={access.token}" for name in EDITION_FILES}
        review = Review(access.token, access.key, editor, *stamps, home, "again" in request.args)
        return page_of(*without_storing(about, cells, COLUMNS), exports, review)

    @routes.get("/printed")
    def printed() -> str:
        with one_at_a_time:
            session = session_asked_for()
            session.catch_up()
            return edition_html(printed_edition(publication_of(session.table)))

    @routes.get("/state")
    def state() -> Response:
        with one_at_a_time:
            session = session_asked_for()
            session.catch_up()
            return jsonify(session.state(request.args.get("since")))

    @routes.post("/decide")
    def decide() -> Response | tuple[Response, int]:
        return change(lambda session: session.decide(json_body()))

    @routes.post("/amend")
    def amend() -> Response | tuple[Response, int]:
        return change(lambda session: session.amend(json_body()))

    @routes.post("/confirm")
    def confirm() -> Response | tuple[Response, int]:
        return change(lambda session: session.confirm(json_body()))

    @routes.post("/undo")
    def undo() -> Response | tuple[Response, int]:
        return change(lambda session: session.undo(json_body().get("id")))

    @routes.get("/files/<name>")
    def export(name: str) -> Response:
        if name not in EDITION_FILES:
            abort(HTTPStatus.NOT_FOUND)
        with one_at_a_time, TemporaryDirectory() as scratch:
            session = session_asked_for()
            session.catch_up()
            write_edition(session.table, Path(scratch))
            content = BytesIO(Path(scratch, name).read_bytes())
        return send_file(content, as_attachment=True, download_name=name)

    return routes
