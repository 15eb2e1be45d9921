"""`bassette review`."""

import os
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from bassette.errors import InputError, printable
from bassette.support.terminal import progress_bar

_LAST_PORT = 65535


def _open_in_a_browser(address: str) -> None:
    """Only for a person at a screen: a text browser would take over the terminal."""
    import threading
    import webbrowser

    has_screen = sys.platform == "darwin" or {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ)
    if has_screen and sys.stdout.isatty():
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()


def review(
    folder: Annotated[Path, Argument(help="The table's folder, or its table.yaml.")],
    port: Annotated[
        int | None, Option(min=0, max=_LAST_PORT, help="By default, the same at each start.")
    ] = None,
    editor: Annotated[str, Option(help="Your name, to record with each decision.")] = "",
    open_page: Annotated[
        bool, Option("--open/--no-open", help="Open the page in a browser.")
    ] = True,
) -> None:
    """Serve the audit page, to keep, emend or retranscribe cells. It writes decisions.yaml alone."""
    from bassette.review.server import review_app, serve
    from bassette.review.session import ReviewSession
    from bassette.sources.folder import names_a_folder

    if not folder.exists():
        raise InputError(f"{folder} doesn't exist.")
    if not names_a_folder([folder]):
        raise InputError(f"{folder} is no table's folder: `bassette init` makes one from files.")
    with progress_bar("Auditing") as advance:
        session = ReviewSession(folder, advance)

    def announce(address: str) -> None:
        print(f"Review the table at {address}")
        print(printable(f"Decisions go to {session.decisions_path}. Ctrl-C stops."), flush=True)
        if open_page:
            _open_in_a_browser(address)

    serve(folder, lambda access: review_app(session, access, editor), port, announce)
