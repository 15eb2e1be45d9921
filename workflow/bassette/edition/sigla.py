"""Short signs for witnesses, which the page and the exports must share."""

import re
from collections.abc import Iterable, Mapping
from itertools import product
from string import ascii_uppercase

_LONGEST_SIGLUM = 3


def sigla_of(witnesses: Iterable[str]) -> dict[str, str]:
    """A name that is short enough is its own siglum. The others get the letters that are free."""
    names = list(witnesses)
    short = {name for name in names if len(name) <= _LONGEST_SIGLUM and name.isalnum()}
    taken = {name.upper() for name in short}
    letters = (
        "".join(letters)
        for length in range(1, _LONGEST_SIGLUM + 1)
        for letters in product(ascii_uppercase, repeat=length)
    )
    free = (siglum for siglum in letters if siglum not in taken)
    return {name: name if name in short else next(free) for name in names}


def with_sigla(text: str, sigla: Mapping[str, str]) -> str:
    """A name of letters alone stays, since it may be a word of the sentence too."""
    names = sorted((name for name in sigla if not name.isalpha()), key=len, reverse=True)
    names = [name for name in names if name != sigla[name] and name in text]
    if not names:
        return text
    pattern = rf"(?<!\w)({'|'.join(map(re.escape, names))})(?!\w)"
    return re.sub(pattern, lambda found: sigla[found[0]], text)
