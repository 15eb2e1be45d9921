"""Read a counter's own list of index numbers, as departures from his chart.

First the lines that give an index are found among the titles, headings and prose: none may be passed
over. Then what each leaves unsaid is settled from the chart, and a reading that would lose is refused.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import combinations, groupby
from operator import itemgetter
from pathlib import Path

from bassette.audit.reading.formats.detect import read_blocks, text_in
from bassette.audit.reading.formats.plain_text import DELIMITERS
from bassette.audit.reading.lines import Block, Line
from bassette.blackjack.cards import NAMES
from bassette.blackjack.chart import (
    DS,
    FIRST_PAIR,
    INSURANCE,
    PLAYS,
    RH,
    ROW_OF,
    ROWS,
    RS,
    Chart,
    D,
    Departure,
    H,
    HandKind,
    N,
    S,
    onto,
)
from bassette.blackjack.counting.indices import Indices
from bassette.blackjack.counting.worth import worths
from bassette.blackjack.exact.hands import PAIRS
from bassette.blackjack.exact.weighed_hands import HAND_ROW
from bassette.blackjack.files.blocks import DELIMITERS_TRIED
from bassette.blackjack.files.index_lines import (
    HeadedField,
    IndexLine,
    heading_of,
    looks_like_an_index,
    read_line,
)
from bassette.blackjack.files.vocabulary import (
    PLAY_OF,
    SURRENDERS,
    Mark,
    Soft17,
    could_be_a_title,
    is_of_surrenders,
    kind_of_hands,
    rule_named,
    upcards_in,
)
from bassette.blackjack.player.setup import Setup
from bassette.blackjack.player.systems import MAX_COUNT
from bassette.errors import InputError


class _LineError(InputError):
    def __init__(self, message: str, lines_read: int) -> None:
        super().__init__(message)
        self.lines_read = lines_read


def _beside_the_tables(text: str, taken: set[int]) -> Iterator[Line]:
    """Of Markdown's other lines: its titles, and any that give an index."""
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        is_telling = kind_of_hands(line) or is_of_surrenders(line)
        is_title = line.startswith("#") or (is_telling and not line.endswith("."))
        if number not in taken and (is_title or looks_like_an_index(line)):
            yield Line(number, [line])


def _stretches(text: str, blocks: list[Block]) -> Iterator[list[Line]]:
    """The file's lines, parted where a table of markup ends, or at blank lines."""
    if not any(block.split_by in (*DELIMITERS, "workbook") for block in blocks):
        for block in blocks:
            yield [Line(0, [f"# {block.title}"]), *block.lines]
        return
    lines = [line for block in blocks for line in block.lines if line.filled]
    if any(block.split_by == "pipe" for block in blocks):
        lines += _beside_the_tables(text, {line.number for line in lines})
    else:
        lines += [
            Line(b.lines[0].number - 1, [f"# {b.title}"]) for b in blocks if b.title and b.lines
        ]
    lines.sort(key=lambda line: line.number)
    # The numbers of neighbouring lines keep step with their places.
    for _, stretch in groupby(enumerate(lines), key=lambda item: item[1].number - item[0]):
        yield [line for _, line in stretch]


class _Reader:
    """Goes down the lines. A title holds until its list ends, and a rule until another is named."""

    def __init__(self, h17: bool) -> None:
        self.h17, self.title = h17, ""
        self.rule: Soft17 | None = None
        self.columns: list[HeadedField] = []
        self.found: list[tuple[int, IndexLine]] = []
        self.is_in_a_list = False

    def end_a_stretch(self) -> None:
        if self.is_in_a_list:
            self.title, self.is_in_a_list = "", False

    def take(self, line: Line) -> None:
        text = " ".join(filter(None, line.fields))
        if upcards_in(line.fields):
            raise InputError(
                "this heads a grid of hands by upcards: give one index to a line, as in 16,T,stand,0"
            )
        if heading := heading_of(line.fields, self.h17):
            self.columns = heading
        elif self._is_title(text, line.filled):
            self.title, self.rule = text, rule_named(text) or self.rule
            self.is_in_a_list = False
        else:
            self._take_index(line)

    @staticmethod
    def _is_title(text: str, fields: int) -> bool:
        stands_alone = fields == 1 or kind_of_hands(text) or is_of_surrenders(text)
        return text.startswith("#") or bool(stands_alone and could_be_a_title(text))

    def _take_index(self, line: Line) -> None:
        self.is_in_a_list = True
        columns = self.columns if line.filled > 1 else []
        if (read := read_line(line.fields, columns, kind_of_hands(self.title))) is None:
            return
        if is_of_surrenders(self.title) and read.rows != [INSURANCE] and not read.play:
            read = replace(read, play=Mark.SURRENDER)
        self.found.append((line.number, replace(read, rule=read.rule or self.rule)))

    def for_the_rules(self) -> list[tuple[int, IndexLine]]:
        """A list that is all for the other rule is played even so."""
        own = Soft17.of(self.h17)
        if all(line.rule != own for _, line in self.found):
            return self.found
        return [(number, line) for number, line in self.found if line.rule in (None, own)]


def _read_with(
    path: Path, delimiter: str | None, h17: bool, encoding: str | None
) -> list[tuple[int, IndexLine]]:
    blocks, reader = (
        read_blocks(path, delimiter, may_be_list=False, encoding=encoding),
        _Reader(h17),
    )
    if len({block.sheet for block in blocks}) > 1:
        raise InputError(f"{path} has several sheets: save the list of indices on its own.")
    for stretch in _stretches(text_in(path, encoding).text, blocks):
        for line in (line for line in stretch if line.filled):
            try:
                reader.take(line)
            except InputError as error:
                hint = " If the line is a remark, start it with #." if line.filled == 1 else ""
                message = f"{path}, line {line.number}: {error}.{hint}"
                raise _LineError(message, len(reader.found)) from None
        reader.end_a_stretch()
    return reader.for_the_rules()


def _lines_in(path: Path, h17: bool, encoding: str | None) -> list[tuple[int, IndexLine]]:
    """Each with its number. `h17` chooses where the file gives indices for both rules on soft 17.

    The first delimiter that reads them all is used. The error is that of the one that gets furthest.
    """
    errors = []
    for delimiter in DELIMITERS_TRIED:
        try:
            if found := _read_with(path, delimiter, h17, encoding):
                return found
        except _LineError as error:
            errors.append(error)
    if errors:
        raise max(errors, key=lambda error: error.lines_read)
    raise InputError(
        f"{path} holds no index: each line needs a hand, an upcard, a play and a count."
    )


# A play by its first choice, if it has one, and its fallback.
_PLAY: dict[tuple[Mark | None, Mark], int] = {
    (None, Mark.HIT): H,
    (None, Mark.STAND): S,
    (Mark.DOUBLE, Mark.HIT): D,
    (Mark.DOUBLE, Mark.STAND): DS,
    (Mark.SURRENDER, Mark.HIT): RH,
    (Mark.SURRENDER, Mark.STAND): RS,
}
_PARTS = {play: parts for parts, play in _PLAY.items()}
_OTHER = {
    Mark.HIT: Mark.STAND,
    Mark.STAND: Mark.HIT,
    Mark.SPLIT: Mark.NO_SPLIT,
    Mark.NO_SPLIT: Mark.SPLIT,
}
_BARE_MARKS = (Mark.HIT, Mark.STAND, Mark.DOUBLE, Mark.SURRENDER)
_STIFF_ROWS = range(ROW_OF[HandKind.HARD, 12], ROW_OF[HandKind.HARD, 17])


def _first_choice(play: int) -> Mark:
    if play not in _PARTS:
        return Mark(PLAYS[play])
    first, fallback = _PARTS[play]
    return first or fallback


def _after(mark: Mark, row: int, play: int) -> int:
    """The cell's play once a line's `mark` applies. A bare word leaves the rest of the play alone."""
    if mark not in _BARE_MARKS or play not in _PARTS:
        return PLAY_OF[mark]
    first, fallback = _PARTS[play]
    if mark in (Mark.DOUBLE, Mark.SURRENDER):
        return _PLAY[mark, fallback]
    # To stand on 12 to 16 is said of the hands that can't be surrendered.
    if mark != fallback or (mark == Mark.STAND and row in _STIFF_ROWS):
        return _PLAY[first, mark]
    return _PLAY[None, mark]


def _names_its_play(line: IndexLine, departure: Departure) -> bool:
    """Or else the line says only where the chart's play stops."""
    if departure.row == INSURANCE:
        return line.play is None
    return any(
        departure.play in (PLAY_OF[mark], _after(mark, departure.row, departure.basic))
        for mark in (line.play, line.basic)
        if mark
    )


def _unsaid_play(row: int) -> Mark:
    """The books give a bare index for splitting, doubling or standing at or above it."""
    kind, total = ROWS[row]
    if kind == HandKind.PAIR:
        return Mark.DOUBLE if NAMES[total] == "5" else Mark.SPLIT
    if kind == HandKind.HARD and total < 17:
        return Mark.STAND if row in _STIFF_ROWS else Mark.DOUBLE
    raise InputError("the line needs a play, such as stand or double")


class _Resolver:
    """Settles what a line leaves unsaid, from the chart and from the system's own index numbers."""

    def __init__(self, setup: Setup, chart: Chart | None) -> None:
        self.indices = Indices.derive(setup.rules, setup.system)
        self.chart = chart or self.indices.basic.chart

    def _own_mark(self, row: int, up: int, above: bool) -> Mark | None:
        """What the system does first on one side of basic strategy."""
        for one in self.indices.every_departure:
            if (one.row, one.up, one.above) == (row, up, above):
                before, after = _PARTS.get(one.basic), _PARTS.get(one.play)
                if before and after and before[0] == after[0]:
                    return after[1]
                return _first_choice(one.play)
        return None

    def _gains_with_the_count(self, mark: Mark, row: int, up: int) -> bool:
        own, slopes = int(self.chart.plays[row, up]), self.indices.slope[row, up]
        named, rival = _after(mark, row, own), own
        if named == own:
            other = self._instead(mark, row, up, True) or self._instead(mark, row, up, False)
            rival = _after(other or _OTHER[mark], row, own)
        rise = slopes[named] - slopes[rival]
        # A play that the rules don't offer has no slope.
        return bool(rise > 0) if slopes[named] and slopes[rival] else mark != Mark.HIT

    def _instead(self, mark: Mark, row: int, up: int, above: bool) -> Mark | None:
        """What is played on one side of the index, where a line's `mark`, the chart's own, stops."""
        if PLAY_OF[mark] in (D, DS, RH, RS):
            return _PARTS[self.chart.plays[row, up]][1]
        if mark in (Mark.SPLIT, Mark.NO_SPLIT):
            return _OTHER[mark]
        own, basic = int(self.chart.plays[row, up]), int(self.indices.basic.chart.plays[row, up])
        # A user's chart may have left basic strategy, and then the line leads back to it.
        others = (
            _first_choice(basic) if basic not in (own, N) else None,
            self._own_mark(row, up, above),
        )
        return next((one for one in others if one and _after(one, row, own) != own), None)

    def _side_and_mark(self, line: IndexLine, row: int) -> tuple[bool, Mark]:
        """Where the chart is left, and for what."""
        up, own = line.up, int(self.chart.plays[row, line.up])
        if line.play is None and line.above is False:
            raise InputError("the line needs a play, such as hit")
        mark, above = line.play or _unsaid_play(row), line.above
        if own == N and mark == _first_choice(
            self.chart.plays[HAND_ROW[PAIRS[row - FIRST_PAIR]], up]
        ):
            mark = Mark.NO_SPLIT
        if above is None:
            above = self._gains_with_the_count(mark, row, up)
        if _after(mark, row, own) == own:
            if line.basic and row < FIRST_PAIR and _after(line.basic, row, own) != own:
                return not above, line.basic
            if (other := self._instead(mark, row, up, not above)) is None:
                raise InputError(
                    "this is the chart's own play, and the line doesn't say what to do on the other "
                    "side of the index. Give that play, as in hard 15,9,surrender,>=2"
                )
            return not above, other
        return above, mark

    def departure(self, line: IndexLine, row: int, earlier: list[Departure]) -> Departure:
        """`earlier` are those of the lines that are nearer the chart."""
        if row == INSURANCE:
            rises = self.indices.insurance[1] >= 0
            return Departure.insurance(line.index, rises if line.above is None else line.above)

        def in_force(above: bool) -> int:
            inner = [d.play for d in earlier if (d.row, d.up, d.above) == (row, line.up, above)]
            return inner[-1] if inner else int(self.chart.plays[row, line.up])

        # A line that names the play before it rightly, as ours do, is taken at its word.
        if line.basic and line.play and line.above is not None:
            basic, play = in_force(line.above), PLAY_OF[line.play]
            if PLAY_OF[line.basic] == basic:
                return Departure(row, line.up, basic, play, line.above, line.index)
        above, mark = self._side_and_mark(line, row)
        basic = in_force(above)
        return Departure(row, line.up, basic, _after(mark, row, basic), above, line.index)


# A reading that is partly ours, and loses so many flat bets a round, is not the one that was meant.
# An index that is a few counts out, as one for other rules is, loses less.
_CLEAR_LOSS = 2e-4
# The books print bare indices both for standing and for surrender, so there far less is enough.
_CLEAR_LOSS_OF_A_BARE_INDEX = 1e-5
_MAY_SURRENDER = {(ROW_OF[HandKind.HARD, total], up) for total in range(12, 17) for up in "89TA"}


def _check_playable(line: IndexLine, setup: Setup) -> None:
    if line.play in SURRENDERS and not setup.rules.surrender:
        raise InputError("these rules have no surrender: give --surrender, or take the line out")
    both_are_zero = line.index == 0 and not setup.system.imbalance and not setup.first_count
    if line.by_true_count not in (None, setup.system.true_count) and not both_are_zero:
        said, kept = ("true", "running") if line.by_true_count else ("running", "true")
        raise InputError(f"the index is a {said} count, and this player keeps a {kept} count")
    if not setup.system.true_count and not -MAX_COUNT < line.index <= MAX_COUNT:
        raise InputError(f"counts end at ±{MAX_COUNT}: shift the indices and --initial-count alike")


def _loss_allowed(line: IndexLine, departure: Departure) -> float:
    if line.play and not _names_its_play(line, departure):
        return 0  # the line says only where a play stops, and the other play is our inference
    if line.is_in_full or departure.row == INSURANCE:
        return math.inf
    is_bare = not line.play and (departure.row, NAMES[departure.up]) in _MAY_SURRENDER
    return _CLEAR_LOSS_OF_A_BARE_INDEX if is_bare else _CLEAR_LOSS


def _check_reading(line: IndexLine, departure: Departure, flat_worth: float) -> None:
    if flat_worth < -_loss_allowed(line, departure):
        reading = "{hand} against {up}: {play} {when} {index:+}".format(**departure.record())
        raise InputError(
            f"it seems to say '{reading}', which would lose. Write in full what is meant, "
            "as in hard 15,T,surrender,>=0"
        )


def _check_apart(path: Path, numbered: list[tuple[int, Departure]]) -> None:
    """No count may call for two plays of one cell."""
    for (number, one), (later, other) in combinations(numbered, 2):
        if (one.row, one.up) != (other.row, other.up):
            continue
        high, low = (one, other) if one.above else (other, one)
        overlap = one.above != other.above and high.index < low.index
        adds_nothing = one.row == INSURANCE or one.basic == one.play or other.basic == other.play
        if overlap or (one.above == other.above and adds_nothing):
            raise InputError(f"{path}, line {later}: it repeats or contradicts line {number}.")


def read_indices(
    path: Path, setup: Setup, chart: Chart | None = None, encoding: str | None = None
) -> list[Departure]:
    """The list in a file, for the setup's rules and system, over basic strategy or a `chart`."""
    resolver, lines = _Resolver(setup, chart), _lines_in(Path(path), setup.rules.h17, encoding)
    flat = replace(setup, ramp=(), spread=1, sit_out_below=None)

    def outwards(place: int) -> float:
        _, line = lines[place]
        return -line.index if line.above is False else line.index

    @contextmanager
    def naming(place: int) -> Iterator[IndexLine]:
        number, line = lines[place]
        try:
            yield line
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error}.") from None

    placed: list[tuple[int, Departure]] = []
    for place in sorted(range(len(lines)), key=outwards):
        with naming(place) as line:
            _check_playable(line, setup)
            for row in line.rows:
                placed.append((place, resolver.departure(line, row, [d for _, d in placed])))
    placed.sort(key=itemgetter(0))
    departures = [departure for _, departure in placed]
    for (place, departure), worth in zip(placed, worths(flat, departures), strict=True):
        with naming(place) as line:
            _check_reading(line, departure, worth)
    _check_apart(path, [(lines[place][0], departure) for place, departure in placed])
    return onto(resolver.chart, departures)
