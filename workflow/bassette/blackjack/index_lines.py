"""What one line of a list of index numbers says, before any chart is considered."""

import re
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from bassette.blackjack.chart_labels import card_named, plain, rows_meant
from bassette.blackjack.index_headings import Column
from bassette.blackjack.index_phrases import (
    DECLINE,
    TAKE,
    Phrase,
    first_count_above,
    phrase_in,
    play_named,
    read_phrase,
)
from bassette.blackjack.index_titles import kind_of_hands, rule_named
from bassette.errors import InputError, quoted
from bassette.games.blackjack.cards import ACE
from bassette.games.blackjack.chart import FIRST_PAIR, PLAY_NAMES, PLAYS
from bassette.games.blackjack.departures import INSURANCE

_DEALERS = r"(?:DEALER |(?<=AGAINST )AN? (?=\d|ACE|TEN))?"
_AGAINST = rf"\s*(?:VERSUS|AGAINST|VS\.?|(?<![A-Z]{{2}})V\.?)\s*{_DEALERS}(?=\w)"
_INSURANCE = r"(?:(?:TAKE|BUY|NO|DECLINE|DON'?T(?: TAKE)?) )?INSUR(?:E|ANCE)"
_SOFT_17_RULE = r"(?:[HS]17|DEALER (?:HITS|STANDS ON) SOFT 17)"
_YES = r"TRUE|YES|Y|1|X"
_PLAYS_OF_ANY_ROW = ("H", "S", "D", "DH", "DS", "R", "RH", "RS")
# "Yes" and "no" are a chart's marks for a split, but on this line they are about the side bet.
_INSURES = {TAKE: True, "P": True, DECLINE: False, "N": False}


@dataclass(frozen=True)
class IndexLine:
    rows: list[int]  # of the chart, or INSURANCE
    up: int
    index: int | float
    above: bool | None  # None if the line doesn't say
    play: str | None  # in its shortest mark
    basic: str | None  # the play on the other side
    by_true_count: bool | None = None  # None if the line doesn't say which count it means
    rule: str | None = None  # H17 or S17, if it is said to be for one
    is_in_full: bool = False  # it gives the kind of hand, the play and the side itself


class _Advice(NamedTuple):
    threshold: int | float
    above: bool | None
    play: str | None
    otherwise: str | None  # the play on the other side


@dataclass
class _Parts:
    hand: str = ""
    up: str = ""
    kind: str | None = None
    basic: str = ""
    phrases: list[Phrase] = field(default_factory=list)
    words: str = ""  # all that was said of the count
    rule: str | None = None
    is_for_another_rule: bool = False


def looks_like_an_index(text: str) -> bool:
    """Whether a line of prose names a hand against an upcard, or insurance, and then a figure."""
    words = _unadorned(text)
    return bool(re.search(rf"(?:{_INSURANCE}|[\dAT]S?{_AGAINST}(?:10|[2-9AT])\b)\D*\d", words))


def _unadorned(text: str) -> str:
    """Without a bullet or Markdown's emphasis."""
    return re.sub(r"[*`]", "", re.sub(r"^(?:\d+[.)]|[-*•]) ", "", plain(text)))


def _under_a_heading(fields: list[str], columns: list[Column]) -> _Parts:
    parts = _Parts()
    for column in (column for column in columns if column.position < len(fields)):
        text, role = fields[column.position], column.role
        if role == "hand":
            parts.kind = parts.kind or kind_of_hands(column.heading)
        if role == "index" and rule_named(column.heading) and phrase_in(text) == Phrase():
            parts.is_for_another_rule = True
        elif role in ("hand", "up", "basic"):
            setattr(parts, role, getattr(parts, role) or text)
        elif role in ("soft", "pair", "kind"):
            ticked = role != "kind" and re.fullmatch(_YES, plain(text))
            parts.kind = role if ticked else kind_of_hands(text) or parts.kind
        elif (said := read_phrase(text, "play" if role == "play" else "index")) != Phrase():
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
        said = phrase_in(text) or Phrase()
        if said.figure is None and (said.side or (said.play and len(text) > 2)):
            parts.phrases.append(said)
        elif plain(text) in ("SOFT", "PAIR"):
            parts.kind = kind_of_hands(text)
        elif plain(text) in ("H17", "S17"):
            parts.rule = plain(text)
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
        return replace(parts, phrases=[read_phrase(" ".join(filled[2:]))], words=words)
    if rest.startswith(" - "):  # then the dashes part the fields, and are no signs
        rest = rest.replace(" - ", " ")
    return _Parts(hand, up, phrases=[read_phrase(rest.lstrip(":, "))], words=words, rule=rule)


def _one(values: list[str | None], what: str) -> str | None:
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
    side = _one([said.side for said in phrases], "conditions") or ""
    play = _one([said.play for said in phrases], "plays")
    other = _one([said.otherwise for said in phrases], "plays")
    above = Phrase(side=side).above
    for remark in filter(None, (said.remark for said in phrases)):
        if play in (None, remark.play):
            play, above = remark.play, remark.above
        else:
            other, above = remark.play, not remark.above
    return _Advice(first_count_above(figures[0], side), above, play, other)


def _checked(mark: str | None, rows: list[int]) -> str | None:
    if (
        mark is None
        or mark in _PLAYS_OF_ANY_ROW
        or (mark in ("P", "N") and min(rows) >= FIRST_PAIR)
    ):
        return mark
    name = PLAY_NAMES[PLAYS.index(mark)] if mark in PLAYS else mark.lower()
    raise InputError(
        f"{quoted(name)} is no play for this hand: use hit, stand, double or surrender, "
        "or for a pair split"
    )


def _rows(hand: str, kind: str | None) -> list[int]:
    # Among pairs, a lone figure is the card.
    if kind == "pair" and re.fullmatch(r"\w\w?", hand) and len(set(hand)) == len(hand):
        rows = rows_meant(f"PAIR {hand}", "pair")
    else:
        rows = rows_meant(hand, "soft" if kind == "soft" else "hard")
    if not rows or (kind == "pair" and min(rows) < FIRST_PAIR):
        wanted = "pair, such as" if kind == "pair" else "total or pair, such as 16, A,7 or"
        raise InputError(f"the hand {quoted(hand)} is no {wanted} T,T")
    return rows


def _count_meant(words: str) -> bool | None:
    true, running = (
        bool(re.search(rf"\b(?:{names})\b", plain(words))) for names in ("TC|TRUE", "RC|RUNNING")
    )
    return None if true == running else true


def read_line(
    fields: list[str], columns: list[Column], kind: str | None = None
) -> IndexLine | None:
    """`columns` are from `heading_of`, and may be none. `kind` is the title's: hard, soft or pair.

    None for a line whose column for the rule in force is blank.
    """
    parts = _under_a_heading(fields, columns) if columns else _without_a_heading(fields)
    if parts.is_for_another_rule:
        return None
    hand, count = _unadorned(parts.hand), _count_meant(parts.words)
    index, above, play, other = _together(parts.phrases)
    if (named := re.search(_INSURANCE, hand)) or play in (TAKE, DECLINE):
        play = play or play_named(named[0] if named else "")
        if play not in _INSURES:
            raise InputError("the play for insurance is to insure or to decline")
        above = above if above is None or _INSURES[play] else not above
        mark = None if _INSURES[play] else DECLINE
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
