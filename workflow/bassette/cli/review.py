"""`bassette review`."""

import os
import sys
from functools import partial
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
    folder: Annotated[
        Path | None,
        Argument(help="A table's folder, or its table.yaml. Default: the tables in ./data."),
    ] = None,
    port: Annotated[
        int | None, Option(min=0, max=_LAST_PORT, help="By default, the same at each start.")
    ] = None,
    editor: Annotated[str, Option(help="Your name, to record with each decision.")] = "",
    open_page: Annotated[
        bool, Option("--open/--no-open", help="Open the page in a browser.")
    ] = True,
) -> None:
    """Work in the browser: add a table, set it up, and keep, emend or retranscribe its cells."""
    from bassette.review.server import project_app, review_app, serve
    from bassette.review.session import ReviewSession
    from bassette.sources.folder import names_a_folder
    from bassette.sources.places import USER_DATA

    def announce(address: str, subject: str, writes: str) -> None:
        print(f"Review {subject} at {address}")
        print(printable(f"{writes}. Ctrl-C stops."), flush=True)
        if open_page:
            _open_in_a_browser(address)

    if folder is None:
        writes = f"Tables and decisions go to {USER_DATA.absolute()}"
        told = partial(announce, subject="the project's tables", writes=writes)
        serve(Path.cwd() / USER_DATA, lambda access: project_app(access, editor), port, told)
        return
    if not folder.exists():
        raise InputError(f"{folder} doesn't exist.")
    if not names_a_folder([folder]):
        raise InputError(
            f"{folder} is no table's folder: `bassette review` alone, or `bassette init`, "
            "makes one from files."
        )
    with progress_bar("Auditing") as advance:
        session = ReviewSession(folder, advance)
    told = partial(
        announce, subject="the table", writes=f"Decisions go to {session.decisions_path}"
    )
    serve(folder, lambda access: review_app(session, access, editor), port, told)
