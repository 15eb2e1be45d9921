"""The server of `bassette review`."""

import socket
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from flask import Flask
from waitress import create_server

from bassette.errors import InputError
from bassette.review.access import Access, usual_port
from bassette.review.guards import LOOPBACK, guard
from bassette.review.project_routes import add_project_routes
from bassette.review.session import ReviewSession
from bassette.review.table_routes import table_routes

_LARGEST_REQUEST = 1 << 17  # bytes
# Waitress takes in a whole request before any guard sees it, and a longer one would go to the disk.
_LARGEST_RECEIVED = 1 << 19


def _guarded_app(access: Access) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = _LARGEST_REQUEST
    guard(app, access)
    return app


def project_app(access: Access, editor: str = "") -> Flask:
    """For all the tables under ./data."""
    app = _guarded_app(access)
    add_project_routes(app, access, editor)
    return app


def review_app(session: ReviewSession, access: Access, editor: str = "") -> Flask:
    """`editor` is the name that the page offers for each decision."""
    app = _guarded_app(access)
    app.register_blueprint(table_routes(lambda: session, access, editor))
    return app


def _listening(served: Path, port: int | None) -> socket.socket:
    if port is None:
        with suppress(OSError):
            return socket.create_server((LOOPBACK, usual_port(served)))
    try:
        return socket.create_server((LOOPBACK, port or 0))
    except OSError as error:
        raise InputError(f"Port {port} can't be used ({error.strerror}): choose another.") from None


def serve(
    served: Path,
    app_for: Callable[[Access], Flask],
    port: int | None,
    announce: Callable[[str], object],
) -> None:
    """Until interrupted. Port 0 takes any free one. `announce` is told the page's address."""
    listener = _listening(served, port)
    port = listener.getsockname()[1]
    access = Access.to(served, port)
    server = create_server(
        app_for(access), sockets=[listener], max_request_body_size=_LARGEST_RECEIVED
    )
    announce(f"http://{LOOPBACK}:{port}/?token={access.token}")
    server.run()
