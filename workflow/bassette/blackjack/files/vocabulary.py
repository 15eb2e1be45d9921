"""The words and marks for cards, hands and plays, which charts and lists of index numbers share.

A label names rows of a chart, a title a kind of hand or a rule, and a cell a `Mark`, by custom or by
the user's legend.
"""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from enum import StrEnum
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
    HandKind,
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
    return (
        {}
        if rows_meant(fields[0], HandKind.HARD) or len(named) <= max(named) - min(named)
        else named
    )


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


def hand_named(label: str) -> tuple[int, int] | None:
    """The ranks of a hard hand of two unlike cards. Neighbours, as in 5,6, may be two totals."""
    found = re.fullmatch(r"(10|[2-9TJQK]) ?[,+] ?(10|[2-9TJQK])", _in_figures(label))
    if not found:
        return None
    first, second = rank_of(found[1]), rank_of(found[2])
    may_be_totals = abs(first - second) == 1 and found[1].isdigit() and found[2].isdigit()
    return None if first == second or may_be_totals else (first, second)


def rows_meant(label: str, kind: HandKind) -> list[int]:
    """The rows of a chart that a label covers. `kind` is what the title above it said."""
    text = re.sub(r"^[\[(]([^()]+)[\])]$", r"\1", _in_figures(label).rstrip(":"))
    text = re.sub(_ANY_TEN, "T", re.sub(_BUT_PAIRS, "", text))
    if glossed := re.fullmatch(r"([^(]+?) ?\((.+)\)", text):
        # As in 18 (A,7). Any other remark may narrow the row.
        rows = rows_meant(glossed[2], kind)
        return (
            rows if rows in [rows_meant(glossed[1], each) for each in (kind, HandKind.SOFT)] else []
        )
    text = re.sub(rf"^{_PAIR_OF}(?:11|1)$|^(?:11[,/ -]?11|1[,/ -]1)$", "A,A", text)
    text = re.sub(rf"^{_PAIR_OF}{_CARD}(?:[,/ -]?\1|'?S)?$", r"\1,\1", text)
    if found := re.fullmatch(rf"{_PAIR_OF}([2-9]) ?- ?([2-9])", text):
        return [ROW_OF[HandKind.PAIR, rank] for rank in cards_named(f"{found[1]}-{found[2]}")]
    if found := re.fullmatch(r"PAIRED (?:(SOFT )|HARD )?(\d\d?)", text):
        half = ACE if found[1] else card_named(f"{int(found[2]) / 2:g}")
        return [] if half is None else [ROW_OF[HandKind.PAIR, half]]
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


def _rows_named(text: str, kind: HandKind) -> list[int]:
    """One pair, one total, or a range of totals."""
    if found := re.fullmatch(rf"{_CARD} ?[,/ +&-] ?\1|(10|[2-9ATJQK])\2|{_CARD}'?S", text):
        # 22 is a pair of twos, since no total is so high.
        return [ROW_OF[HandKind.PAIR, rank_of(next(filter(None, found.groups())))]]
    text = re.sub(r"^(\d\d?) ?([HS])$", r"\2\1", text)
    text = re.sub(rf"^{_SECOND_CARD} ?[,/ +-]? ?A$", r"A\1", text)
    # In A,2-6 the range is of second cards.
    text = re.sub(rf"^({_WITH_ACE}) ?(?:-|TO) ?{_SECOND_CARD}$", r"\1-A\3", text)
    text = re.sub(_WITH_ACE, lambda m: f"S{12 + rank_of(m[1])}", text)
    if re.search(r"SOFT|\bS ?\d", text):
        kind = HandKind.SOFT
    elif re.search(r"HARD|\bH ?\d", text) or kind == HandKind.PAIR:
        kind = HandKind.HARD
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


class Mark(StrEnum):
    """What a cell or a line advises. Its value is the shortest usual way to print that."""

    HIT = "H"
    STAND = "S"
    DOUBLE = "D"  # with no word on what to do where that is not allowed
    DOUBLE_OR_HIT = "DH"
    DOUBLE_OR_STAND = "DS"
    SURRENDER = "R"  # likewise
    SURRENDER_OR_HIT = "RH"
    SURRENDER_OR_STAND = "RS"
    SURRENDER_OR_SPLIT = "RP"
    SPLIT = "P"
    NO_SPLIT = "N"
    SPLIT_OR_HIT = "PH"  # these four split only where one may double afterwards
    SPLIT_OR_DOUBLE = "PD"
    SPLIT_OR_STAND = "PS"
    SPLIT_OR_NOT = "PN"
    INSURE = "TAKE"  # only a list of index numbers has these two
    DECLINE = "DECLINE"


# A rule, the pair's play where it holds, and the play where it doesn't.
BY_RULE = {
    Mark.SPLIT_OR_HIT: ("das", P, H),
    Mark.SPLIT_OR_DOUBLE: ("das", P, D),
    Mark.SPLIT_OR_STAND: ("das", P, S),
    Mark.SPLIT_OR_NOT: ("das", P, N),
    Mark.SURRENDER_OR_SPLIT: ("surrender", RH, P),
}
PLAY_OF = {
    Mark.HIT: H,
    Mark.STAND: S,
    Mark.DOUBLE: D,
    Mark.DOUBLE_OR_HIT: D,
    Mark.DOUBLE_OR_STAND: DS,
    Mark.SURRENDER: RH,
    Mark.SURRENDER_OR_HIT: RH,
    Mark.SURRENDER_OR_STAND: RS,
    Mark.SPLIT: P,
    Mark.NO_SPLIT: N,
}
PLAY_OF |= dict.fromkeys(BY_RULE, P)
_WORDS = {
    Mark.HIT: "HIT|DRAW",
    Mark.STAND: "STAND|STAY|STICK|STD|ST",
    Mark.DOUBLE: "DOUBLE|DBL|DD|DB",
    Mark.SURRENDER: "SURRENDER|SURR|SUR|SU|SR",
    Mark.SPLIT: "SPLIT|SPL|SP|YES|Y",
    Mark.NO_SPLIT: "NO",
}
_FILLERS = r"\b(?:ALWAYS|DOWN|IF (?:NOT )?(?:ALLOWED|POSSIBLE)|OTHERWISE|ELSE|OR)\b|[/,;.()-]"
_NO_SPLIT = r"(?:DON'?T|DO NOT|NEVER|NO) ?SPLIT|(?:(?:TREAT |PLAY )?AS|USE) (?:HARD )?\d\d?"
_INSURANCE_PLAYS = {
    Mark.INSURE: r"(?:TAKE|BUY)(?: IT)?|(?:TAKE |BUY )?INSUR(?:E|ANCE)",
    Mark.DECLINE: r"(?:DECLINE|REFUSE|NEVER|NO|DON'?T|DO NOT)(?: TAKE| BUY)?(?: INSUR(?:E|ANCE))?",
}
YES = {"Y", "YES"}
TRUE, FALSE = YES | {"TRUE", "1"}, {"N", "NO", "FALSE", "0"}
_DASH = "-"
_DECORATION = re.compile("[\u2600-\u27bf\u2b1b-\u2b55\ufe0f\U0001f300-\U0001faff]")  # coloured dots
_IF_DAS = {mark for mark, (rule, _, _) in BY_RULE.items() if rule == "das"}
SURRENDERS = {
    Mark.SURRENDER,
    Mark.SURRENDER_OR_HIT,
    Mark.SURRENDER_OR_STAND,
    Mark.SURRENDER_OR_SPLIT,
}
# With more of the totals' marks unknown, the chart has an alphabet of its own.
_MOST_UNKNOWN = 0.25
_LONGEST_ABBREVIATION = 2
_MADE_HANDS = {ROW_OF[HandKind.HARD, total] for total in range(17, 22)}

# The chart's rows that a printed row covers, and its marks.
MarkedRow = tuple[list[int], list[str]]


@lru_cache(maxsize=1024)
def _undecorated(text: str) -> str:
    return plain(_DECORATION.sub("", text))


@lru_cache(maxsize=1024)
def _customary(text: str) -> Mark | None:
    text = _undecorated(text)
    if re.fullmatch(_NO_SPLIT, text):
        return Mark.NO_SPLIT
    text = re.sub(_FILLERS, " ", text)
    for letter, words in _WORDS.items():
        text = re.sub(rf"\b(?:{words})\b", letter, text)
    text = text.replace(" ", "")
    return Mark(text) if text in PLAY_OF else None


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
        self._legend: dict[str, Mark] = {}
        for mark, play in (legend or {}).items():
            meaning = _customary(play)
            if meaning is None:
                raise InputError(
                    f"The legend's {quoted(play)}, for {quoted(mark)}, is no play: use hit, stand, "
                    "double, surrender, split, no split, or a mark such as Ds."
                )
            self._legend[mark] = meaning
        # Case matters only in a legend that tells marks apart by it.
        self._legend = {plain(mark): play for mark, play in self._legend.items()} | self._legend

    def _given(self, text: str) -> Mark | None:
        return self._legend.get(text) or self._legend.get(plain(text))

    def meaning(self, text: str, is_pair: bool = True, s_splits: bool = False) -> Mark | None:
        """None if the mark is unknown, or is one for pairs and stands among totals."""
        customary = _customary(text)
        if _undecorated(text) == _DASH:
            customary = Mark.NO_SPLIT if is_pair else Mark.STAND
        elif is_pair and s_splits and plain(text) == "S":
            customary = Mark.SPLIT
        for meaning in (self._given(text), customary):
            if meaning and (is_pair or PLAY_OF[meaning] < P):
                return meaning
        return None

    def meanings(
        self, cells: Sequence[Sequence[str | None]], rows: list[list[int]]
    ) -> list[list[Mark | None]]:
        """Of all `cells`, where `rows` are the chart's rows that each line of them covers."""
        lines = [
            (meant, [text or "" for text in texts])
            for meant, texts in zip(rows, cells, strict=True)
        ]
        s_splits = self._s_splits([line for line in lines if are_pairs(line[0])])
        doubted = self._doubted(lines)

        def read(text: str, is_pair: bool) -> Mark | None:
            is_doubted = text in doubted and not (is_pair and is_dash(text))
            return None if is_doubted else self.meaning(text, is_pair, s_splits)

        return [[read(text, are_pairs(meant)) for text in texts] for meant, texts in lines]

    def _s_splits(self, pairs: list[MarkedRow]) -> bool:
        def is_all_s(rank: int) -> bool:
            return any(
                ROW_OF[HandKind.PAIR, rank] in meant
                and {plain(text) for text in texts if text} == {"S"}
                for meant, texts in pairs
            )

        used = {self.meaning(text) for _, texts in pairs for text in texts} - SURRENDERS
        # A row of tens that is all S is no advice to split them, nor one of aces to stand.
        if is_all_s(TEN) or Mark.SPLIT in used:
            return False
        return used <= {None, Mark.STAND, Mark.NO_SPLIT} or is_all_s(ACE)

    def _doubted(self, lines: list[MarkedRow]) -> set[str]:
        """Usual marks that can't have their usual meaning, as P for pedir and R for rester."""
        totals = [text for meant, texts in lines if not are_pairs(meant) for text in texts if text]
        used = {self.meaning(text, False) for text in totals if not is_dash(text)}
        marks = {text for _, texts in lines for text in texts if not self._given(text)}
        if sum(not self.meaning(text, False) for text in totals) > _MOST_UNKNOWN * len(totals):
            return {text for text in marks if len(text) <= _LONGEST_ABBREVIATION}
        doubted = set()
        if Mark.STAND in used or (
            used and Mark.HIT not in used
        ):  # a dash then only says "no advice"
            doubted |= set(filter(is_dash, marks))
        for meant, texts in lines:
            # Split aces never double, so a Ph there can't mean "if doubling is allowed after".
            if ROW_OF[HandKind.PAIR, ACE] in meant and _IF_DAS.intersection(
                map(self.meaning, texts)
            ):
                doubted |= {text for text in marks if self.meaning(text) in _IF_DAS}
            if _MADE_HANDS.intersection(meant) and {self.meaning(text) for text in texts} == {
                Mark.SURRENDER
            }:
                doubted |= marks.intersection(texts)
        return doubted


def play_named(text: str) -> Mark | None:
    """By custom, with no legend. Words about insurance are understood too."""
    if not any(map(str.isalpha, text)):
        return None
    insuring = (
        name for name, words in _INSURANCE_PLAYS.items() if re.fullmatch(words, plain(text))
    )
    return Marks().meaning(text) or next(insuring, None)


def is_key(line: str) -> bool:
    """Whether the line explains marks, as H hit; S stand does. It would pass for a row of plays."""
    explained = re.findall(r"\b([HSDPR])[ =:-]+(?i:hit|stand|double|split|surrender)\b", line)
    return len(set(explained)) > 1 and not re.search(r"\d", line)


def is_dash(text: str) -> bool:
    return plain(text) == _DASH


def are_pairs(rows: list[int]) -> bool:
    return bool(rows) and rows[0] >= FIRST_PAIR


class Soft17(StrEnum):
    """What the dealer does on it."""

    HITS = "H17"
    STANDS = "S17"

    @classmethod
    def of(cls, h17: bool) -> "Soft17":
        return cls.HITS if h17 else cls.STANDS


_FAB_FOUR = r"\bFAB(?:ULOUS)? ?(?:4|FOUR)\b"
_RULES = {
    Soft17.HITS: r"\bH17\b|HITS? (?:ON )?SOFT 17",
    Soft17.STANDS: r"\bS17\b|STANDS? (?:ON )?(?:SOFT|ALL) 17",
}
# Figures that belong to names, rules and numbering. Any other may be an index.
_HARMLESS_FIGURES = (
    rf"{_FAB_FOUR}|(?:ILLUSTRIOUS|\bI|SWEET|CATCH|TOP|BEST|THE) ?\d\d(?! ?V)|\b[HS]17|SOFT 17$"
    r"|\d(?:-\d)?[ -]?D(?:ECKS?)?\b|(?:OPT|OMEGA) ?\d|\b(?:3:2|6:5)|\b(?:19|20)\d\d(?:-\d\d){0,2}"
    r"|(?:TABLE|UNIT|PART|CHAPTER|PAGE|VERSION) \d[\d.]*|^\d+\.(?:\d+\.?)? "
)
_KINDS = {
    HandKind.HARD: r"\bHARD\b",
    HandKind.SOFT: r"\bSOFT\b",
    HandKind.PAIR: r"\bPAIRS?\b|\bSPLIT(?:S|TING)?\b",
}


def kind_named(title: str) -> HandKind | None:
    """The first that a title mentions. One that gives the dealer's rule for soft 17 names none."""
    text = title.lower().replace("_", " ")
    found = re.search(
        r"(?<!non-)(?<!no )\b(hard(?!ly|er|est|ware)|soft(?![ -]?(?:17|seventeen)|ware)|pair"
        r"|(?<!after )split(?=(?:s|ting)?(?: ?(?:hands|table|chart|strategy))?:?$))",
        text,
    )
    return HandKind(found[1].replace("split", "pair")) if found else None


def speaks_of_a_count(text: str) -> bool:
    """As the heading of index numbers does, which are no part of a chart."""
    return bool(re.search(r"(?i)\bind(?:ex|ices)|(?:true|running).?count|\bTC\b|deviation", text))


def _title_words(text: str) -> str:
    return re.sub(r"[#*`]", "", plain(text)).strip(": ")


def rule_named(text: str) -> Soft17 | None:
    """If the text names one of them only."""
    named = [rule for rule, pattern in _RULES.items() if re.search(pattern, plain(text))]
    return named[0] if len(named) == 1 else None


def _without_rules(text: str) -> str:
    return re.sub("|".join([*_RULES.values(), "AFTER SPLIT"]), "", _title_words(text))


def could_be_a_title(text: str) -> bool:
    """Whether no index would be lost by passing over it."""
    return not re.search(r"\d", re.sub(_HARMLESS_FIGURES, "", _without_rules(text)))


def kind_of_hands(text: str) -> HandKind | None:
    """Stricter than `kind_named`: the title or cell must be about that kind, and nothing else."""
    words = re.sub(r"\(.*\)", "", _without_rules(text))
    named = [kind for kind, pattern in _KINDS.items() if re.search(pattern, words)]
    lists_more = re.search(r"\b(?:AND|OR|NO|NOT)\b|[&,/]", words)
    return named[0] if len(named) == 1 and not lists_more and could_be_a_title(text) else None


def is_of_surrenders(title: str) -> bool:
    """Not if the title only says that the rules allow it."""
    words = re.sub(r"\(.*\)", "", _title_words(title)).strip()
    if re.search(_FAB_FOUR, words):
        return not re.search(r"18|\bAND\b|[&+]", words)
    subject = r"(?:LATE )?SURRENDERS?(?: (?:PLAYS|IND\w+|NUMBERS|DEVIATIONS|DECISIONS)\b.*)?"
    return bool(re.fullmatch(rf"(?:[\d.]+ )?(?:THE )?{subject}", words))
