"""What the marks in a strategy chart's cells mean, by custom or by the user's legend.

A meaning is the shortest mark for it: one of the keys of PLAY_OF.
"""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from bassette.blackjack.cards import ACE, TEN
from bassette.blackjack.chart import DS, FIRST_PAIR, RH, ROW_OF, RS, D, H, N, P, S
from bassette.blackjack.files.chart_labels import plain
from bassette.errors import InputError, quoted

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
