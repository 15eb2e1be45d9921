"""What one line of a list of index numbers says, before any chart is considered.

A line is made of phrases, such as `stand`, `>= 3` or `hit if TC < -1`. A heading, if there is one,
says what each field holds.
"""

import math
import re
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import NamedTuple, TypeVar

from bassette.blackjack.cards import ACE
from bassette.blackjack.chart import FIRST_PAIR, INSURANCE, PLAYS, HandKind, P
from bassette.blackjack.files.vocabulary import (
    PLAY_OF,
    TRUE,
    Mark,
    Soft17,
    card_named,
    is_dash,
    kind_of_hands,
    plain,
    play_named,
    rows_meant,
    rule_named,
)
from bassette.blackjack.rules import PLAY_NAMES
from bassette.errors import InputError, quoted


class _Side(Enum):
    """Of an index, on which a play is made."""

    AT_LEAST = auto()
    OVER = auto()
    AT_MOST = auto()
    UNDER = auto()


_SIDES = {
    _Side.AT_LEAST: r">=|≥|=>|\+|(?:OR |AND |/ ?)?(?:MORE|HIGHER|ABOVE|GREATER)|(?:OR|AND) UP|LEAST|MIN|GT?E",
    _Side.OVER: r">|OVER|(?:MORE|GREATER|HIGHER) THAN|GT",
    _Side.AT_MOST: r"<=|≤|=<|-|(?:OR |AND |/ ?)(?:LESS|LOWER|BELOW|UNDER)|MOST|MAX|LT?E",
    _Side.UNDER: r"<|BELOW|UNDER|(?:LESS|LOWER) THAN|LT",
}
_OPPOSITE = {
    _Side.AT_LEAST: _Side.UNDER,
    _Side.UNDER: _Side.AT_LEAST,
    _Side.OVER: _Side.AT_MOST,
    _Side.AT_MOST: _Side.OVER,
}
_FILLERS = r"\b(?:[TR]C|TRUE|RUNNING|COUNT|INDEX|IF|WHEN|OF|AT|IS|ONLY)\b|[@,;]"
_FIGURE = r"[-+]? ?\d{1,4}(?:[.,]\d+)?(?:E-\d+)?"


@dataclass(frozen=True)
class Phrase:
    """Any part may be missing."""

    play: Mark | None = None
    figure: int | float | None = None
    side: _Side | None = None
    otherwise: Mark | None = None  # the play on the other side
    remark: "Phrase | None" = None  # a play and its side, as in (hit below)

    @property
    def above(self) -> bool | None:
        return self.side in (_Side.AT_LEAST, _Side.OVER) if self.side else None


def _first_count_above(figure: int | float, side: _Side | None) -> int | float:
    """Where the upper of the two plays begins."""
    if side not in (_Side.OVER, _Side.AT_MOST):
        return figure
    return figure + 1 if isinstance(figure, int) else math.nextafter(figure, math.inf)


def _without_fillers(text: str) -> str:
    return " ".join(re.sub(_FILLERS, " ", text).split())


def _side_named(words: str) -> _Side | None:
    if words.startswith("UNLESS "):
        side = _side_named(words.removeprefix("UNLESS "))
        return side and _OPPOSITE[side]
    return next((side for side, pattern in _SIDES.items() if re.fullmatch(pattern, words)), None)


def _play_and_side(text: str) -> Phrase | None:
    """From words with no figure. The play stands first or last."""
    words = re.sub(r"[:→]|->", " ", text).split()
    for length in range(len(words) + 1):
        cut = len(words) - length
        for play_words, side_words in (
            (words[:length], words[length:]),
            (words[cut:], words[:cut]),
        ):
            rest = _without_fillers(" ".join(side_words))
            play, side = play_named(" ".join(play_words)), _side_named(rest)
            if (side or not rest) and (play or not length):
                return Phrase(play, side=side)
    return None


def _phrase_in(text: str) -> Phrase | None:
    """None unless all of the text is understood."""
    words = plain(text).replace("*", "").strip(" .")
    if not words or is_dash(words):
        return Phrase()
    if play := play_named(words):
        return Phrase(play)
    # In "stand - 4" the dash may be a sign or not, and S17 is a rule, not "stand at 17".
    if re.search(r"[A-Z] - \d|\b[HS]17\b", words):
        return None
    if found := re.fullmatch(r"(.*?) ?\(([^()]*\d[^()]*)\)", words):
        return _phrase_in(f"{found[1]} {found[2]}")
    if found := re.fullmatch(r"(.+?) ?\((?:BASIC|NORMALLY|USUALLY|INSTEAD OF)\b\D*\)", words):
        return _phrase_in(found[1])
    if found := re.fullmatch(r"(.*\d.*?)[ ,;(]+(?:ELSE|OTHERWISE) (\D+?)\)?", words):
        main, otherwise = _phrase_in(found[1]), play_named(found[2])
        is_whole = otherwise or found[2].startswith("BASIC")
        return replace(main, otherwise=otherwise) if main and is_whole else None
    if found := re.fullmatch(r"(.+?) ?\((\D+)\)", words):
        main, remark = _phrase_in(found[1]), _play_and_side(found[2])
        return (
            replace(main, remark=remark)
            if main and remark and remark.play and remark.side
            else None
        )
    if not (found := re.fullmatch(rf"(\D*?)({_FIGURE})(\D*)", words)):
        return _play_and_side(words)
    figure, said = (
        found[2].replace(" ", "").replace(",", "."),
        _play_and_side(f"{found[1]} {found[3]}"),
    )
    return said and replace(
        said, figure=int(figure) if figure.lstrip("+-").isdigit() else float(figure)
    )


class _Role(Enum):
    """What a field holds."""

    WHEN = auto()
    IS_SOFT = auto()
    IS_PAIR = auto()
    KIND = auto()
    BASIC = auto()
    INDEX = auto()
    PLAY = auto()
    HAND = auto()
    UPCARD = auto()


def _read_phrase(text: str, role: _Role = _Role.INDEX) -> Phrase:
    if found := _phrase_in(text):
        return found
    if role != _Role.PLAY:
        raise InputError(f"the index {quoted(text)} is no count such as +3, >= 4 or below -1.5")
    raise InputError(f"{quoted(text)} is no play: use hit, stand, double, surrender or split")


# A heading names its column by the first of these that it contains.
_ROLES = {
    _Role.WHEN: r"^(WHEN|SIDE|DIRECTION|OP|OPERATOR|COMPAR\w*|CONDITION|TRIGGER)$",
    _Role.IS_SOFT: r"^(IS ?)?SOFT\??$",
    _Role.IS_PAIR: r"^(IS ?)?PAIR\??$",
    _Role.KIND: r"^(HAND ?)?(TYPE|KIND|CATEGORY)$",
    _Role.BASIC: r"BASIC|NORMAL|DEFAULT|OTHERWISE|\bBS\b",
    _Role.INDEX: r"INDEX|INDICES|COUNT|THRESHOLD|\b[TR]C\b|^(\d ?D(ECKS?)? )?[HS]17$",
    _Role.PLAY: r"PLAY\b|ACTION|DEVIATION|DEPARTURE|DECISION|MOVE",
    _Role.HAND: r"HAND.* VS?\b|^(?!.*DEALER).*(HAND|PLAYER|TOTAL|SITUATION|MATCH-?UP)",
    _Role.UPCARD: r"\bUP|DEALER",
}


@dataclass(frozen=True)
class HeadedField:
    position: int
    role: _Role
    heading: str
    says: Phrase  # of every cell, as "Surrender at" does


def _column(position: int, text: str) -> HeadedField | None:
    words = plain(text)
    if re.search(r"\d\s*$", re.sub(r"[HS]17", "", words)):
        return None
    says = _phrase_in(words) or Phrase()
    role = next((role for role, pattern in _ROLES.items() if re.search(pattern, words)), None)
    # A bare "Stand" or "No." may head anything.
    if says.side or (says.play and re.search(r"\b(?:AT|IF|WHEN|INDEX|[TR]C)\b", words)):
        return HeadedField(position, _Role.INDEX, words, says)
    return HeadedField(position, role, words, Phrase()) if role else None


def heading_of(fields: list[str], h17: bool) -> list[HeadedField]:
    """The columns that are understood, or none if this is no heading.

    Of a column for each rule on soft 17, the one for `h17` is kept.
    """
    if any((said := _phrase_in(text)) and said.figure is not None for text in fields):
        return []
    columns = [found for at, text in enumerate(fields) if (found := _column(at, text))]
    roles = [column.role for column in columns]
    # In the books, the column of "16 v 10" is itself headed Play.
    stand_ins = (
        (_Role.IS_SOFT, _Role.IS_PAIR)
        if _Role.UPCARD in roles
        else (_Role.IS_SOFT, _Role.IS_PAIR, _Role.PLAY)
    )
    first = next((at for at, role in enumerate(roles) if role in stand_ins), None)
    if _Role.HAND not in roles and first is not None:
        columns[first], roles[first] = replace(columns[first], role=_Role.HAND), _Role.HAND
    if _Role.HAND not in roles or not {_Role.INDEX, _Role.WHEN} & set(roles):
        return []
    own, other = Soft17.of(h17), Soft17.of(not h17)
    if any(own in column.heading for column in columns):
        return [c for c in columns if own in c.heading or other not in c.heading]
    return columns


_DEALERS = r"(?:DEALER |(?<=AGAINST )AN? (?=\d|ACE|TEN))?"
_AGAINST = rf"\s*(?:VERSUS|AGAINST|VS\.?|(?<![A-Z]{{2}})V\.?)\s*{_DEALERS}(?=\w)"
_INSURANCE = r"(?:(?:TAKE|BUY|NO|DECLINE|DON'?T(?: TAKE)?) )?INSUR(?:E|ANCE)"
_SOFT_17_RULE = r"(?:[HS]17|DEALER (?:HITS|STANDS ON) SOFT 17)"
_TICKS = TRUE | {"X"}
_KIND_TICKED = {_Role.IS_SOFT: HandKind.SOFT, _Role.IS_PAIR: HandKind.PAIR}
_PLAYS_OF_ANY_ROW = {mark for mark, play in PLAY_OF.items() if play < P}
# "Yes" and "no" are a chart's marks for a split, but on this line they are about the side bet.
_INSURES = {Mark.INSURE: True, Mark.SPLIT: True, Mark.DECLINE: False, Mark.NO_SPLIT: False}


@dataclass(frozen=True)
class IndexLine:
    rows: list[int]  # of the chart, or INSURANCE
    up: int
    index: int | float
    above: bool | None  # None if the line doesn't say
    play: Mark | None
    basic: Mark | None  # the play on the other side
    by_true_count: bool | None = None  # None if the line doesn't say which count it means
    rule: Soft17 | None = None  # if it is said to be for one
    is_in_full: bool = False  # it gives the kind of hand, the play and the side itself


class _Advice(NamedTuple):
    threshold: int | float
    above: bool | None
    play: Mark | None
    otherwise: Mark | None  # the play on the other side


@dataclass
class _Parts:
    hand: str = ""
    up: str = ""
    kind: HandKind | None = None
    basic: str = ""
    phrases: list[Phrase] = field(default_factory=list)
    words: str = ""  # all that was said of the count
    rule: Soft17 | None = None
    is_for_another_rule: bool = False


def looks_like_an_index(text: str) -> bool:
    """Whether a line of prose names a hand against an upcard, or insurance, and then a figure."""
    words = _unadorned(text)
    return bool(re.search(rf"(?:{_INSURANCE}|[\dAT]S?{_AGAINST}(?:10|[2-9AT])\b)\D*\d", words))


def _unadorned(text: str) -> str:
    """Without a bullet or Markdown's emphasis."""
    return re.sub(r"[*`]", "", re.sub(r"^(?:\d+[.)]|[-*•]) ", "", plain(text)))


def _under_a_heading(fields: list[str], columns: list[HeadedField]) -> _Parts:
    parts = _Parts()
    for column in (column for column in columns if column.position < len(fields)):
        text, role = fields[column.position], column.role
        if role == _Role.HAND:
            parts.kind = parts.kind or kind_of_hands(column.heading)
        if role == _Role.INDEX and rule_named(column.heading) and _phrase_in(text) == Phrase():
            parts.is_for_another_rule = True
        elif role == _Role.HAND:
            parts.hand = parts.hand or text
        elif role == _Role.UPCARD:
            parts.up = parts.up or text
        elif role == _Role.BASIC:
            parts.basic = parts.basic or text
        elif role in _KIND_TICKED and plain(text) in _TICKS:
            parts.kind = _KIND_TICKED[role]
        elif role in (_Role.IS_SOFT, _Role.IS_PAIR, _Role.KIND):
            parts.kind = kind_of_hands(text) or parts.kind
        elif (said := _read_phrase(text, role)) != Phrase():
            if said.figure is None and column.says.side:
                # As under "At or above" and "Below", which hold the two plays.
                said = Phrase(remark=replace(said, side=column.says.side))
            elif said.figure is not None:
                said = replace(
                    said, play=said.play or column.says.play, side=said.side or column.says.side
                )
            parts.phrases.append(said)
            parts.words += f" {column.heading} {text}"
    # Under a heading of any name, these would change the line's meaning.
    claimed = {column.position for column in columns}
    for text in (text for at, text in enumerate(fields) if at not in claimed):
        said = _phrase_in(text) or Phrase()
        if said.figure is None and (said.side or (said.play and len(text) > 2)):
            parts.phrases.append(said)
        elif plain(text) in ("SOFT", "PAIR"):
            parts.kind = kind_of_hands(text)
        elif plain(text) in tuple(Soft17):
            parts.rule = Soft17(plain(text))
    return parts


def _without_a_heading(fields: list[str]) -> _Parts:
    """The hand and the upcard, and then the play and the index in either order."""
    filled = [text for text in fields if text]
    words, rule = _unadorned(" ".join(filled)), None
    if (found := re.fullmatch(rf"(.+) \({_SOFT_17_RULE}\)", words)) is not None:
        words, rule = found[1], rule_named(words.removeprefix(found[1]))
    if not re.search(r"\d", words):
        raise InputError("the line has no index, nor is it a heading such as hand,up,play,index")
    if found := re.fullmatch(rf"({_INSURANCE})(?:(?:{_AGAINST}|[ ,])(?:ACE|A)\b)?(.*)", words):
        hand, up, rest = found[1], "A", found[2]
    elif found := re.fullmatch(rf"(.+?){_AGAINST}(\w+)(.*)", words):
        hand, up, rest = found.groups()
    else:
        kind = [filled.pop(0)] if kind_of_hands(filled[0]) else []
        if len(filled) < 3:
            raise InputError("the line needs a hand, an upcard and an index, as in 16 vs 10: 0")
        parts = _Parts(filled[0], filled[1], kind_of_hands("".join(kind)))
        return replace(parts, phrases=[_read_phrase(" ".join(filled[2:]))], words=words)
    if rest.startswith(" - "):  # then the dashes part the fields, and are no signs
        rest = rest.replace(" - ", " ")
    return _Parts(hand, up, phrases=[_read_phrase(rest.lstrip(":, "))], words=words, rule=rule)


_Said = TypeVar("_Said", Mark, _Side)


def _one(values: list[_Said | None], what: str) -> _Said | None:
    given = list(dict.fromkeys(filter(None, values)))
    if len(given) > 1:
        raise InputError(f"the line has two {what}: keep the column that is to be played")
    return given[0] if given else None


def _together(phrases: list[Phrase]) -> _Advice:
    figures = [said.figure for said in phrases if said.figure is not None]
    if not figures:
        raise InputError("the line has no index, such as +3 or below -1")
    if len(set(figures)) > 1:
        raise InputError("the line has two indices: keep the column that is to be played")
    side = _one([said.side for said in phrases], "conditions")
    play = _one([said.play for said in phrases], "plays")
    other = _one([said.otherwise for said in phrases], "plays")
    above = Phrase(side=side).above
    for remark in filter(None, (said.remark for said in phrases)):
        if play in (None, remark.play):
            play, above = remark.play, remark.above
        else:
            other, above = remark.play, not remark.above
    return _Advice(_first_count_above(figures[0], side), above, play, other)


def _checked(mark: Mark | None, rows: list[int]) -> Mark | None:
    if (
        mark is None
        or mark in _PLAYS_OF_ANY_ROW
        or (mark in (Mark.SPLIT, Mark.NO_SPLIT) and min(rows) >= FIRST_PAIR)
    ):
        return mark
    name = PLAY_NAMES[PLAYS.index(mark)] if mark in PLAYS else mark.lower()
    raise InputError(
        f"{quoted(name)} is no play for this hand: use hit, stand, double or surrender, "
        "or for a pair split"
    )


def _rows(hand: str, kind: HandKind | None) -> list[int]:
    # Among pairs, a lone figure is the card.
    if kind == HandKind.PAIR and re.fullmatch(r"\w\w?", hand) and len(set(hand)) == len(hand):
        rows = rows_meant(f"PAIR {hand}", HandKind.PAIR)
    else:
        rows = rows_meant(hand, HandKind.SOFT if kind == HandKind.SOFT else HandKind.HARD)
    if not rows or (kind == HandKind.PAIR and min(rows) < FIRST_PAIR):
        wanted = "pair, such as" if kind == HandKind.PAIR else "total or pair, such as 16, A,7 or"
        raise InputError(f"the hand {quoted(hand)} is no {wanted} T,T")
    return rows


def _count_meant(words: str) -> bool | None:
    true, running = (
        bool(re.search(rf"\b(?:{names})\b", plain(words))) for names in ("TC|TRUE", "RC|RUNNING")
    )
    return None if true == running else true


def read_line(
    fields: list[str], columns: list[HeadedField], kind: HandKind | None = None
) -> IndexLine | None:
    """`columns` are from `heading_of`, and may be none. `kind` is the title's.

    None for a line whose column for the rule in force is blank.
    """
    parts = _under_a_heading(fields, columns) if columns else _without_a_heading(fields)
    if parts.is_for_another_rule:
        return None
    hand, count = _unadorned(parts.hand), _count_meant(parts.words)
    index, above, play, other = _together(parts.phrases)
    if (named := re.search(_INSURANCE, hand)) or play in (Mark.INSURE, Mark.DECLINE):
        play = play or play_named(named[0] if named else "")
        if play not in _INSURES:
            raise InputError("the play for insurance is to insure or to decline")
        above = above if above is None or _INSURES[play] else not above
        mark = None if _INSURES[play] else Mark.DECLINE
        return IndexLine([INSURANCE], ACE, index, above, mark, None, count, parts.rule)
    if (found := re.fullmatch(r"(.+?) ?\((\D+)\)", hand)) and play_named(found[2]):
        hand, play = found[1], _one([play, play_named(found[2])], "plays")
    hand, *against = re.split(_AGAINST, hand, maxsplit=1)
    upcard = against[0] if against else parts.up
    if (up := card_named(upcard)) is None:
        raise InputError(f"the upcard {quoted(upcard)} is not one of 2 to 10 and A")
    if found := re.fullmatch(r"(HIT|STAND|DOUBLE|SPLIT|SURRENDER)(?: DOWN)?(?: ON)? (.+)", hand):
        play, hand = _one([play, play_named(found[1])], "plays"), found[2]
    rows = _rows(hand, parts.kind or kind)
    # The chart knows the basic play, so words on it that aren't understood cost nothing.
    other = other or play_named(parts.basic)
    is_in_full = bool(play) and above is not None and bool(parts.kind or not hand.isdigit())
    play, other = _checked(play, rows), _checked(other, rows)
    return IndexLine(rows, up, index, above, play, other, count, parts.rule, is_in_full)
