"""What the headings, titles and row labels of a strategy chart mean."""

import re
from contextlib import suppress
from functools import lru_cache

from bassette.audit.findings.choices import in_latin
from bassette.blackjack.cards import ACE, RANKS, TEN, rank_of
from bassette.blackjack.chart import FIRST_PAIR, ROW_OF, ROWS, UPCARDS_AS_PRINTED
from bassette.errors import InputError

_CARD = r"(10|[2-9ATJQK])"
_SECOND_CARD = r"(10|[2-9TJQK])"
_PAIR_OF = r"(?:P|(?:PAIR|SPLIT)S?(?: OF)?) ?"
_DEALER = r"^(?:(?:DEALER(?:'S)?|UP ?CARD|CARD|SHOW(?:S|ING)|AGAINST|VS?\.?|UP|D(?=[\dA]))[ :=]*)+"
# Pairs have rows of their own, so a remark that leaves them out narrows nothing.
_BUT_PAIRS = (
    r",? ?\(?\b(?:(?:BUT )?NOT?|EXCEPT|EXCLUDING) "
    r"(?:A )?(?:PAIRS?(?: OF \dS)?|(\d)[,+/-]?\1|\dS)\)?$"
)
_ANY_TEN = r"\(?(?:10|T)[,/ -]+J[,/ -]+Q[,/ -]+K\)?"
_WITH_ACE = rf"\bA ?[,/+&-]? ?{_SECOND_CARD}"
_DASHES = str.maketrans("−–—‐’_", "----' ")
_FULL_WIDTH = {code + ord("！") - ord("!"): code for code in range(ord("!"), ord("~") + 1)}
_NUMBERS = "TWO THREE FOUR FIVE SIX SEVEN EIGHT NINE TEN ELEVEN TWELVE THIRTEEN FOURTEEN FIFTEEN"
_NUMBERS += " SIXTEEN SEVENTEEN EIGHTEEN NINETEEN TWENTY"
_SPELT = {word: str(number) for number, word in enumerate(_NUMBERS.split(), 2)}
_SPELT |= {"ACE": "A", "DEUCE": "2", "JACK": "J", "QUEEN": "Q", "KING": "K", "TWENTY-ONE": "21"}
_SPELT_WORD = re.compile(rf"\b({'|'.join(sorted(_SPELT, key=len)[::-1])})(?:E?(S))?(?![A-Z])")
_HIGHEST_TOTAL = 21


def plain(text: str) -> str:
    """In Latin capitals, with one kind of dash, and 12 for a data frame's 12.0."""
    text = in_latin(text).translate(_DASHES | _FULL_WIDTH).upper().strip()
    return re.sub(r"(?<=\d)\.0+$", "", text)


def _in_figures(text: str) -> str:
    return _SPELT_WORD.sub(lambda found: _SPELT[found[1]] + (found[2] or ""), plain(text))


@lru_cache(maxsize=1024)
def card_named(text: str) -> int | None:
    """The rank that `text` names, as in 7, Ace, vs 7, A/11 or 10-J-Q-K."""
    text = re.sub(_DEALER, "", _in_figures(text))
    with suppress(InputError):
        ranks = {rank_of(name) for name in re.split(r"[ ,/()-]+", text.rstrip(")"))}
        if len(ranks) == 1:
            return ranks.pop()
    return None


def cards_named(text: str) -> list[int]:
    """The ranks of a card, a range or a list, as in 2-6, 7 to A or 9, 10, A."""
    if (rank := card_named(text)) is not None:
        return [rank]
    text = re.sub(r" ?\([A-Z ]+\)$", "", re.sub(_DEALER, "", _in_figures(text)))
    ranks: list[int] = []
    for part in filter(None, re.split(r" ?(?:[,/&]|\bOR\b|\bAND\b) ?", text)):
        ends = [card_named(end) for end in re.split(r"-| TO | THROUGH ", part.replace("+", "-A"))]
        places = [UPCARDS_AS_PRINTED.index(end) for end in ends if end is not None]
        if len(places) < len(ends) or places != sorted(places):
            return []
        # With more than two, as in 2-3-4, each is named.
        named = range(places[0], places[1] + 1) if len(places) == 2 else places
        ranks += [UPCARDS_AS_PRINTED[place] for place in named]
    return [*dict.fromkeys(ranks)]


def heading_in(fields: list[str]) -> dict[int, list[int]]:
    """The ranks at each position of a heading, which may have ranges or leave some upcards out."""
    if upcards := upcards_in(fields):
        return {position: [rank] for position, rank in upcards.items()}
    named = {j: cards_named(text) for j, text in enumerate(fields) if j and text}
    ranks = [rank for each in named.values() for rank in each]
    if len(named) < 2 or not all(named.values()) or len(set(ranks)) < len(ranks):
        return {}
    # After a hand, upcards say when to make some play.
    return {} if rows_meant(fields[0], "hard") or len(named) <= max(named) - min(named) else named


def upcards_in(fields: list[str]) -> dict[int, int]:
    """The rank at each position of a heading, and nothing if this is none. Only tens may repeat."""
    run: dict[int, int] = {}
    for position in reversed(range(len(fields))):
        rank = card_named(fields[position])
        is_whole = len(set(run.values())) == len(RANKS)
        if rank is not None and (rank == TEN or rank not in run.values()):
            run[position] = rank
        elif is_whole:
            break
        else:
            run = {}
    return dict(sorted(run.items())) if len(set(run.values())) == len(RANKS) else {}


def kind_named(title: str) -> str | None:
    """Hard, soft or pair. A title that gives the dealer's rule for soft 17 names none."""
    text = title.lower().replace("_", " ")
    found = re.search(
        r"(?<!non-)(?<!no )\b(hard(?!ly|er|est|ware)|soft(?![ -]?(?:17|seventeen)|ware)|pair"
        r"|(?<!after )split(?=(?:s|ting)?(?: ?(?:hands|table|chart|strategy))?:?$))",
        text,
    )
    return found[1].replace("split", "pair") if found else None


def speaks_of_a_count(text: str) -> bool:
    """As the heading of index numbers does, which are no part of a chart."""
    return bool(re.search(r"(?i)\bind(?:ex|ices)|(?:true|running).?count|\bTC\b|deviation", text))


def hand_named(label: str) -> tuple[int, int] | None:
    """The ranks of a hard hand of two unlike cards. Neighbours, as in 5,6, may be two totals."""
    found = re.fullmatch(r"(10|[2-9TJQK]) ?[,+] ?(10|[2-9TJQK])", _in_figures(label))
    if not found:
        return None
    first, second = rank_of(found[1]), rank_of(found[2])
    may_be_totals = abs(first - second) == 1 and found[1].isdigit() and found[2].isdigit()
    return None if first == second or may_be_totals else (first, second)


def rows_meant(label: str, kind: str) -> list[int]:
    """The rows of a chart that a label covers. `kind` is what the title above it said."""
    text = re.sub(r"^[\[(]([^()]+)[\])]$", r"\1", _in_figures(label).rstrip(":"))
    text = re.sub(_ANY_TEN, "T", re.sub(_BUT_PAIRS, "", text))
    if glossed := re.fullmatch(r"([^(]+?) ?\((.+)\)", text):
        # As in 18 (A,7). Any other remark may narrow the row.
        rows = rows_meant(glossed[2], kind)
        return rows if rows in [rows_meant(glossed[1], each) for each in (kind, "soft")] else []
    text = re.sub(rf"^{_PAIR_OF}(?:11|1)$|^(?:11[,/ -]?11|1[,/ -]1)$", "A,A", text)
    text = re.sub(rf"^{_PAIR_OF}{_CARD}(?:[,/ -]?\1|'?S)?$", r"\1,\1", text)
    if found := re.fullmatch(rf"{_PAIR_OF}([2-9]) ?- ?([2-9])", text):
        return [ROW_OF["pair", rank] for rank in cards_named(f"{found[1]}-{found[2]}")]
    if found := re.fullmatch(r"PAIRED (?:(SOFT )|HARD )?(\d\d?)", text):
        half = ACE if found[1] else card_named(f"{int(found[2]) / 2:g}")
        return [] if half is None else [ROW_OF["pair", half]]
    text = re.sub(r"^(?:S|SOFT) (?=A)", "", text)
    if rows := _rows_named(text, kind):
        return rows
    # A list, such as 13,14 or A2/A3. Single digits could be a hand's cards instead.
    for separator in ("/", ", ", ",", "-", "&| AND | OR ", " "):
        parts = [part.strip() for part in re.split(separator, text)]
        named = [_rows_named(part, kind) if len(part) > 1 else [] for part in parts]
        if not all(named):
            continue
        rows = sorted(row for part in named for row in part)
        neighbours = rows == list(range(rows[0], rows[0] + len(rows)))
        if neighbours and ROWS[rows[0]][0] == ROWS[rows[-1]][0]:
            return rows
        if rows[0] >= FIRST_PAIR and separator != "-":  # a dash could also mean all between
            return sorted(set(rows))
    return []


def needs_no_play(label: str) -> bool:
    """A natural, a bust, or a total that no two cards make: programs' tables have such rows."""
    return bool(
        re.fullmatch(r"(?:H(?:ARD)? ?)?(?:[0-3]|2[3-9]|3[01])|BJ|BLACKJACK|BUST", plain(label))
    )


def _rows_named(text: str, kind: str) -> list[int]:
    """One pair, one total, or a range of totals."""
    if found := re.fullmatch(rf"{_CARD} ?[,/ +&-] ?\1|(10|[2-9ATJQK])\2|{_CARD}'?S", text):
        # 22 is a pair of twos, since no total is so high.
        return [ROW_OF["pair", rank_of(next(filter(None, found.groups())))]]
    text = re.sub(r"^(\d\d?) ?([HS])$", r"\2\1", text)
    text = re.sub(rf"^{_SECOND_CARD} ?[,/ +-]? ?A$", r"A\1", text)
    # In A,2-6 the range is of second cards.
    text = re.sub(rf"^({_WITH_ACE}) ?(?:-|TO) ?{_SECOND_CARD}$", r"\1-A\3", text)
    text = re.sub(_WITH_ACE, lambda m: f"S{12 + rank_of(m[1])}", text)
    if re.search(r"SOFT|\bS ?\d", text):
        kind = "soft"
    elif re.search(r"HARD|\bH ?\d", text) or kind == "pair":
        kind = "hard"
    totals = _totals_named(re.sub(r"SOFT|HARD|\b[SH](?= ?\d)", "", text).strip())
    return [ROW_OF[kind, total] for total in totals if (kind, total) in ROW_OF]


def _totals_named(text: str) -> range:
    if found := re.fullmatch(r"(\d\d?)(?: *(?:-|TO|THROUGH|\.\.) *(\d\d?))?", text):
        low, high = sorted((int(found[1]), int(found[2] or found[1])))
    elif found := re.fullmatch(
        r"(\d\d?) ?(?:\+|UP|(?:OR|AND|&) (?:HIGHER|MORE|GREATER|OVER|ABOVE|UP))|(?:≥|>=) ?(\d\d?)",
        text,
    ):
        low, high = int(found[1] or found[2]), _HIGHEST_TOTAL
    elif found := re.fullmatch(
        r"(\d\d?) ?(?:-|(?:OR|AND|&) (?:LOWER|LESS|UNDER|BELOW))|(?:≤|<=|UP TO) ?(\d\d?)", text
    ):
        low, high = 0, int(found[1] or found[2])
    elif found := re.fullmatch(r"(?:>|OVER|ABOVE) ?(\d\d?)", text):
        low, high = int(found[1]) + 1, _HIGHEST_TOTAL
    elif found := re.fullmatch(r"(?:<|UNDER|BELOW) ?(\d\d?)", text):
        low, high = 0, int(found[1]) - 1
    else:
        return range(0)
    return range(low, high + 1)
