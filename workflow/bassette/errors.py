"""The one exception that is the user's to mend, and how a command ends on it."""

import sys
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager

BAD_INPUT = 2
INTERRUPTED = 130


class InputError(ValueError):
    """Bad input. The message is one sentence that names the place and the cause."""


def quoted(text: object, limit: int = 40) -> str:
    """A user's text, short and on one line, to go inside a message."""
    shown = str(text)
    return repr(shown if len(shown) <= limit else shown[:limit] + "…")


def printable(text: str) -> str:
    """A control character in a user's text must not reach the terminal as a command."""
    return "".join(
        c if c == "\n" or c.isprintable() or unicodedata.category(c) == "Zs" else "\ufffd"
        for c in text
    )


@contextmanager
def exit_cleanly() -> Iterator[None]:
    """Turn what isn't a bug into one line on standard error and an exit status."""
    try:
        yield
    except InputError as error:
        message, status = f"Error: {error}", BAD_INPUT
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        message, status = f"Error: {place}{error.strerror or error}.", BAD_INPUT
    except KeyboardInterrupt:
        message, status = "Interrupted.", INTERRUPTED
    else:
        return
    print(printable(message), file=sys.stderr)
    sys.exit(status)
