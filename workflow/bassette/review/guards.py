"""Answer one browser on this machine and nobody else, and refuse in a sentence."""

from http import HTTPStatus
from typing import Any

from flask import Flask, Response, jsonify, request
from werkzeug.exceptions import HTTPException

from bassette.errors import InputError
from bassette.review.access import Access
from bassette.review.session import Unconfirmed

LOOPBACK = "127.0.0.1"
_HOST_NAMES = (LOOPBACK, "localhost")
_OLD_TOKEN = "The token is missing or old: open the address that `bassette review` printed."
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


def _refusal(access: Access) -> str | None:
    """Another site's page can reach this port, by its number or under a name of its own."""
    host = request.headers.get("Host", "")
    if host.rsplit(":", 1)[0] not in _HOST_NAMES:
        return f"This server answers only at {LOOPBACK} or localhost."
    if request.headers.get("Origin", f"http://{host}") != f"http://{host}":
        return "This server answers only its own page."
    in_address = request.args.get("token", "") if request.method in ("GET", "HEAD") else ""
    given = request.headers.get("X-Token") or in_address
    return None if access.admits(given) else _OLD_TOKEN


def failure(message: str, status: int, **more: Any) -> tuple[Response, int]:
    """A browser that came for a page or a file shows a sentence better than JSON."""
    if request.method == "GET" and "X-Token" not in request.headers:
        return Response(f"{message}\n", mimetype="text/plain"), status
    return jsonify(error=message, **more), status


def json_body() -> dict[str, Any]:
    try:
        body = request.get_json(silent=True)
    except RecursionError:
        body = None
    if not isinstance(body, dict):
        raise InputError("The request must be a JSON object.")
    return body


def guard(app: Flask, access: Access) -> None:
    @app.before_request
    def refuse_strangers() -> tuple[Response, int] | None:
        reason = _refusal(access)
        if reason == _OLD_TOKEN:
            return failure(reason, HTTPStatus.FORBIDDEN, challenge=access.challenge)
        return failure(reason, HTTPStatus.FORBIDDEN) if reason else None

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(InputError)
    def bad_input(error: InputError) -> tuple[Response, int]:
        return failure(str(error), HTTPStatus.BAD_REQUEST)

    @app.errorhandler(Unconfirmed)
    def ask_first(error: Unconfirmed) -> tuple[Response, int]:
        return failure(str(error), HTTPStatus.UNPROCESSABLE_ENTITY)

    @app.errorhandler(OSError)
    def cannot_write(error: OSError) -> tuple[Response, int]:
        message = f"{error.filename or 'A file'}: {error.strerror or error}. Nothing was changed."
        return failure(message, HTTPStatus.INTERNAL_SERVER_ERROR)

    @app.errorhandler(HTTPException)
    def no_such_request(error: HTTPException) -> tuple[Response, int]:
        return failure(f"{error.name}.", error.code or HTTPStatus.BAD_REQUEST)
