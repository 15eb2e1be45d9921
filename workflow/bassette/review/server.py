"""The review page and its requests, for one browser on this machine and nobody else."""

import secrets
import threading
from collections.abc import Callable
from http import HTTPStatus
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from flask import Flask, Response, abort, jsonify, request, send_file
from waitress import create_server
from werkzeug.exceptions import HTTPException

from bassette.edition.exports.file_names import EDITION_FILES
from bassette.errors import InputError
from bassette.report.audit.grid_data import Review
from bassette.report.audit.page import audit_page
from bassette.review.session import Overtaken, ReviewSession, Unconfirmed
from bassette.sources.edition_files import write_edition

LOOPBACK = "127.0.0.1"
_HOST_NAMES = (LOOPBACK, "localhost")
_TOKEN_BYTES = 32
_LARGEST_REQUEST = 1 << 17  # bytes
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    # The address holds the token. With "no-referrer" a browser may also hide our own origin.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def _refusal(token: str) -> str | None:
    """Another site's page can reach this port, by its number or under a name of its own."""
    host = request.headers.get("Host", "")
    if host.rsplit(":", 1)[0] not in _HOST_NAMES:
        return f"This server answers only at {LOOPBACK} or localhost."
    if request.headers.get("Origin", f"http://{host}") != f"http://{host}":
        return "This server answers only its own page."
    in_address = request.args.get("token", "") if request.method in ("GET", "HEAD") else ""
    given = request.headers.get("X-Token") or in_address
    if not secrets.compare_digest(given.encode(errors="replace"), token.encode()):
        return "The token is missing or old: open the address that `bassette review` printed."
    return None


def _failure(message: str, status: int, **more: Any) -> tuple[Response, int]:
    """A browser that came for a page or a file shows a sentence better than JSON."""
    if request.method == "GET" and request.path != "/state":
        return Response(f"{message}\n", mimetype="text/plain"), status
    return jsonify(error=message, **more), status


def _body() -> dict[str, Any]:
    try:
        body = request.get_json(silent=True)
    except RecursionError:
        body = None
    if not isinstance(body, dict):
        raise InputError("The request must be a JSON object.")
    return body


def _guard(app: Flask, token: str) -> None:
    @app.before_request
    def refuse_strangers() -> tuple[Response, int] | None:
        reason = _refusal(token)
        return _failure(reason, HTTPStatus.FORBIDDEN) if reason else None

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(InputError)
    def bad_input(error: InputError) -> tuple[Response, int]:
        return _failure(str(error), HTTPStatus.BAD_REQUEST)

    @app.errorhandler(Unconfirmed)
    def ask_first(error: Unconfirmed) -> tuple[Response, int]:
        return _failure(str(error), HTTPStatus.UNPROCESSABLE_ENTITY)

    @app.errorhandler(OSError)
    def cannot_write(error: OSError) -> tuple[Response, int]:
        message = f"{error.filename or 'A file'}: {error.strerror or error}. Nothing was changed."
        return _failure(message, HTTPStatus.INTERNAL_SERVER_ERROR)

    @app.errorhandler(HTTPException)
    def no_such_request(error: HTTPException) -> tuple[Response, int]:
        return _failure(f"{error.name}.", error.code or HTTPStatus.BAD_REQUEST)


def review_app(session: ReviewSession, token: str, editor: str = "") -> Flask:
    """`editor` is the name that the page offers for each decision."""
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = _LARGEST_REQUEST
    _guard(app, token)
    one_at_a_time = threading.Lock()

    def change(act: Callable[[], str | None]) -> Response | tuple[Response, int]:
        with one_at_a_time:
            try:
                decision_id = act()
            except Overtaken as error:
                return _failure(str(error), HTTPStatus.CONFLICT, **session.state())
            return jsonify(session.state() | ({"id": decision_id} if decision_id else {}))

    @app.get("/")
    def page() -> str:
        with one_at_a_time, TemporaryDirectory() as scratch:
            session.catch_up()
            session.table.write(cells := Path(scratch, "audit.parquet"))
            exports = {name: f"/files/{name}?token={token}" for name in EDITION_FILES}
            return audit_page(cells, exports, Review(token, editor, session.stamp))

    @app.get("/state")
    def state() -> Response:
        with one_at_a_time:
            session.catch_up()
            return jsonify(session.state())

    @app.post("/decide")
    def decide() -> Response | tuple[Response, int]:
        return change(lambda: session.decide(_body()))

    @app.post("/amend")
    def amend() -> Response | tuple[Response, int]:
        return change(lambda: session.amend(_body()))

    @app.post("/undo")
    def undo() -> Response | tuple[Response, int]:
        return change(lambda: session.undo(_body().get("id")))

    @app.get("/files/<name>")
    def export(name: str) -> Response:
        if name not in EDITION_FILES:
            abort(HTTPStatus.NOT_FOUND)
        with one_at_a_time, TemporaryDirectory() as scratch:
            session.catch_up()
            write_edition(session.table, Path(scratch))
            content = BytesIO(Path(scratch, name).read_bytes())
        return send_file(content, as_attachment=True, download_name=name)

    return app


def serve(
    session: ReviewSession, port: int, editor: str, announce: Callable[[str], object]
) -> None:
    """Until interrupted. Port 0 takes any free one. `announce` is told the page's address."""
    token = secrets.token_urlsafe(_TOKEN_BYTES)
    try:
        server: Any = create_server(review_app(session, token, editor), host=LOOPBACK, port=port)
    except OSError as error:
        raise InputError(f"Port {port} can't be used ({error.strerror}): choose another.") from None
    announce(f"http://{LOOPBACK}:{server.effective_port}/?token={token}")
    server.run()
