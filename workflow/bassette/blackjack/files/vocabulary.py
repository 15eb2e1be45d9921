"""What the headings, titles and row labels of a strategy chart mean."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache

from bassette.audit.findings.choices import in_latin
from bassette.blackjack.cards import ACE, RANKS, TEN, rank_of
from bassette.blackjack.chart import (
    DS,
    FIRST_PAIR,
    RH,
    ROW_OF,
    ROWS,
    RS,
    UPCARDS_AS_PRINTED,
    D,
    H,
    N,
    P,
    S,
)
from bassette.errors import InputError, quoted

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


# What the marks in a strategy chart's cells mean, by custom or by the user's legend.
#
# A meaning is the shortest mark for it: one of the keys of PLAY_OF.

# A rule, the pair's play where it holds, and the play where it doesn't.
BY_RULE = {
    "PH": ("das", P, H),
    "PD": ("das", P, D),
    "PS": ("das", P, S),
    "PN": ("das", P, N),
    "RP": ("surrender", RH, P),
}
PLAY_OF = {"H": H, "S": S, "D": D, "DH": D, "DS": DS, "R": RH, "RH": RH, "RS": RS, "P": P, "N": N}
PLAY_OF |= dict.fromkeys(BY_RULE, P)
_WORDS = {
    "H": "HIT|DRAW",
    "S": "STAND|STAY|STICK|STD|ST",
    "D": "DOUBLE|DBL|DD|DB",
    "R": "SURRENDER|SURR|SUR|SU|SR",
    "P": "SPLIT|SPL|SP|YES|Y",
    "N": "NO",
}
_FILLERS = r"\b(?:ALWAYS|DOWN|IF (?:NOT )?(?:ALLOWED|POSSIBLE)|OTHERWISE|ELSE|OR)\b|[/,;.()-]"
_NO_SPLIT = r"(?:DON'?T|DO NOT|NEVER|NO) ?SPLIT|(?:(?:TREAT |PLAY )?AS|USE) (?:HARD )?\d\d?"
_DASH = "-"
_DECORATION = re.compile("[\u2600-\u27bf\u2b1b-\u2b55\ufe0f\U0001f300-\U0001faff]")  # coloured dots
_IF_DAS = {mark for mark, (rule, _, _) in BY_RULE.items() if rule == "das"}
SURRENDERS = {"R", "RH", "RS", "RP"}
# With more of the totals' marks unknown, the chart has an alphabet of its own.
_MOST_UNKNOWN = 0.25
_LONGEST_ABBREVIATION = 2
_MADE_HANDS = {ROW_OF["hard", total] for total in range(17, 22)}

# The chart's rows that a printed row covers, and its marks.
MarkedRow = tuple[list[int], list[str]]


@lru_cache(maxsize=1024)
def _customary(text: str) -> str | None:
    text = plain(_DECORATION.sub("", text))
    if text == _DASH:
        return _DASH
    if re.fullmatch(_NO_SPLIT, text):
        return "N"
    text = re.sub(_FILLERS, " ", text)
    for letter, words in _WORDS.items():
        text = re.sub(rf"\b(?:{words})\b", letter, text)
    text = text.replace(" ", "")
    return text if text in PLAY_OF else None


def parse_legend(entries: Sequence[str]) -> dict[str, str]:
    """From texts such as `X=Ds` or `C=hit,P=stand`."""
    legend: dict[str, str] = {}
    for entry in (part for text in entries for part in re.split(r"[,;](?=[^,;=]+=)", text)):
        mark, _, play = (part.strip() for part in entry.rpartition("="))
        if not mark:
            raise InputError(f"A legend's entry is like X=stand, not {quoted(entry)}.")
        if legend.setdefault(mark, play) != play:
            raise InputError(f"The legend gives {quoted(mark)} two meanings.")
    return legend


class Marks:
    """`legend` gives the play, as a usual mark or in words, for each mark of the chart's own."""

    def __init__(self, legend: Mapping[str, str] | None = None) -> None:
        self._legend: dict[str, str] = {}
        for mark, play in (legend or {}).items():
            meaning = _customary(play)
            if meaning is None or meaning == _DASH:
                raise InputError(
                    f"The legend's {quoted(play)}, for {quoted(mark)}, is no play: use hit, stand, "
                    "double, surrender, split, no split, or a mark such as Ds."
                )
            self._legend[mark] = meaning
        # Case matters only in a legend that tells marks apart by it.
        self._legend = {plain(mark): play for mark, play in self._legend.items()} | self._legend

    def _given(self, text: str) -> str | None:
        return self._legend.get(text) or self._legend.get(plain(text))

    def meaning(self, text: str, is_pair: bool = True, s_splits: bool = False) -> str | None:
        """None if the mark is unknown, or is one for pairs and stands among totals."""
        customary = _customary(text)
        if customary == _DASH:
            customary = "N" if is_pair else "S"
        elif is_pair and s_splits and plain(text) == "S":
            customary = "P"
        for meaning in (self._given(text), customary):
            if meaning and (is_pair or PLAY_OF[meaning] < P):
                return meaning
        return None

    def meanings(
        self, cells: Sequence[Sequence[str | None]], rows: list[list[int]]
    ) -> list[list[str | None]]:
        """Of all `cells`, where `rows` are the chart's rows that each line of them covers."""
        lines = [
            (meant, [text or "" for text in texts])
            for meant, texts in zip(rows, cells, strict=True)
        ]
        s_splits = self._s_splits([line for line in lines if are_pairs(line[0])])
        doubted = self._doubted(lines)

        def read(text: str, is_pair: bool) -> str | None:
            is_doubted = text in doubted and not (is_pair and is_dash(text))
            return None if is_doubted else self.meaning(text, is_pair, s_splits)

        return [[read(text, are_pairs(meant)) for text in texts] for meant, texts in lines]

    def _s_splits(self, pairs: list[MarkedRow]) -> bool:
        def is_all_s(rank: int) -> bool:
            return any(
                ROW_OF["pair", rank] in meant and {plain(text) for text in texts if text} == {"S"}
                for meant, texts in pairs
            )

        used = {self.meaning(text) for _, texts in pairs for text in texts} - SURRENDERS
        # A row of tens that is all S is no advice to split them, nor one of aces to stand.
        if is_all_s(TEN) or "P" in used:
            return False
        return used <= {None, "S", "N"} or is_all_s(ACE)

    def _doubted(self, lines: list[MarkedRow]) -> set[str]:
        """Usual marks that can't have their usual meaning, as P for pedir and R for rester."""
        totals = [text for meant, texts in lines if not are_pairs(meant) for text in texts if text]
        used = {self.meaning(text, False) for text in totals if not is_dash(text)}
        marks = {text for _, texts in lines for text in texts if not self._given(text)}
        if sum(not self.meaning(text, False) for text in totals) > _MOST_UNKNOWN * len(totals):
            return {text for text in marks if len(text) <= _LONGEST_ABBREVIATION}
        doubted = set()
        if "S" in used or (used and "H" not in used):  # a dash then only says "no advice"
            doubted |= set(filter(is_dash, marks))
        for meant, texts in lines:
            # Split aces never double, so a Ph there can't mean "if doubling is allowed after".
            if ROW_OF["pair", ACE] in meant and _IF_DAS.intersection(map(self.meaning, texts)):
                doubted |= {text for text in marks if self.meaning(text) in _IF_DAS}
            if _MADE_HANDS.intersection(meant) and {self.meaning(text) for text in texts} == {"R"}:
                doubted |= marks.intersection(texts)
        return doubted


def is_key(line: str) -> bool:
    """Whether the line explains marks, as H hit; S stand does. It would pass for a row of plays."""
    explained = re.findall(r"\b([HSDPR])[ =:-]+(?i:hit|stand|double|split|surrender)\b", line)
    return len(set(explained)) > 1 and not re.search(r"\d", line)


def is_dash(text: str) -> bool:
    return plain(text) == _DASH


def are_pairs(rows: list[int]) -> bool:
    return bool(rows) and rows[0] >= FIRST_PAIR
