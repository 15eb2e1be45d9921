"""Read a file with one blackjack shoe to a line."""

import re
from pathlib import Path

from bassette.errors import InputError
from bassette.files import read_text
from bassette.games.blackjack.cards import NAMES, Shoe, read_shoe

_MAX_BYTES = 50 << 20


def read_shoes(path: Path) -> dict[int, Shoe]:
    """By line number. Comments after #, and a title or heading before the first shoe, are passed over."""
    shoes: dict[int, Shoe] = {}
    for number, line in enumerate(read_text(path, _MAX_BYTES).split("\n"), start=1):
        text = re.sub(r"[\"']", "", line.partition("#")[0]).strip().strip(",;").strip()
        words = re.split(r"\s*[,;\t]\s*|\s+", text.upper())
        heading = [re.sub("^N", "", word).replace("10", "T") for word in words] == list(NAMES)
        prose = (
            not shoes
            and 2 * sum(word.isdecimal() for word in words) < len(words)
            and not words[0].isdecimal()
        )
        if text and not heading and not prose:
            try:
                shoes[number] = read_shoe(",".join(re.sub(r"\.0+$", "", word) for word in words))
            except InputError as error:
                raise InputError(f"{path}, line {number}: {error}") from None
    if not shoes:
        raise InputError(
            f"{path} holds no shoe: each line needs ten counts, for {','.join(NAMES)}."
        )
    return shoes
