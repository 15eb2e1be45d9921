"""The one exception that is the user's to mend."""


class InputError(ValueError):
    """Bad input. The message is one sentence that names the place and the cause."""


def quoted(text: object, limit: int = 40) -> str:
    """A user's text, short and on one line, to go inside a message."""
    shown = str(text)
    return repr(shown if len(shown) <= limit else shown[:limit] + "…")
