"""Read a file with one blackjack shoe to a line."""

import re
from collections.abc import Callable
from pathlib import Path

from bassette.blackjack.cards import NAMES, RANKS, TEN, Shoe, read_shoe
from bassette.errors import InputError
from bassette.support.files import decode, read_bytes

_MAX_BYTES = 50 << 20
_WORDS = ("ACE", "TWO", "THREE", "FOUR", "FIVE", "SIX", "SEVEN", "EIGHT", "NINE", "TEN")
_RANK_HEADED = {
    prefix + name + plural: rank
    for rank, name in (*enumerate(NAMES), *enumerate(_WORDS), (TEN, "10"))
    for prefix in ("", "N", "N_")
    for plural in ("", "S", "ES")
}


def read_shoes(
    path: Path, encoding: str | None = None, warn: Callable[[str], None] | None = None
) -> dict[int, Shoe]:
    """By line number. Comments after # and titles are passed over. A heading may reorder the ranks."""
    shoes: dict[int, Shoe] = {}
    columns = list(RANKS)  # where each rank's count is
    decoded = decode(read_bytes(path, _MAX_BYTES), path, encoding)
    if warn and decoded.note:
        warn(decoded.note)
    for number, line in enumerate(decoded.text.split("\n"), start=1):
        text = re.sub(r"[\"']", "", line.partition("#")[0]).strip().strip(",;").strip()
        words = re.split(r"\s*[,;\t]\s*|\s+", text.upper())
        ranks = [_RANK_HEADED.get(word, -1) for word in words]
        if sorted(ranks) == list(RANKS):
            columns = [ranks.index(rank) for rank in RANKS]
            continue
        prose = (
            not shoes
            and 2 * sum(word.isdecimal() for word in words) < len(words)
            and not words[0].isdecimal()
        )
        if text and not prose:
            if len(words) == len(columns):
                words = [words[column] for column in columns]
            try:
                shoes[number] = read_shoe(",".join(re.sub(r"\.0+$", "", word) for word in words))
            except InputError as error:
                raise InputError(f"{path}, line {number}: {error}") from None
    if not shoes:
        raise InputError(
            f"{path} holds no shoe: each line needs ten counts, for {','.join(NAMES)}."
        )
    return shoes
