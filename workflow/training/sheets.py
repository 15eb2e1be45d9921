"""Scraps of pages for training, with the place of every glyph and rule. No real page goes into them."""

import random
import string
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
from founts import Fount, Picture
from wear import worn

from bassette.scan.signs import FIGURES, LETTER, NOMINAL_SIZE, SIGNS, TURNED

SIDE = 192  # pixels
OVERSIZE = 2  # it is set so much larger, and then scanned down
ON_THE_LINE, RAISED, LOWERED = range(3)
_SAME_AS = {"·": ".", "–": "-", "—": "-", "−": "-", '"': "″", "'": "′", "⁄": "/", "”": "″"}
_LETTERS = "eeeeeeetttttaaaaaoooooiiiiinnnnnssssrrrrhhllllddccuummffppggwybvkxqzſſéñūō"


@dataclass(frozen=True)
class Printed:
    sign: str
    x: float
    y: float
    width: float
    height: float
    line: float  # the y of its line's middle
    size: float
    level: int


@dataclass
class Sheet:
    ink: Picture
    down: Picture  # where the rules are
    across: Picture
    glyphs: list[Printed]


def _word(rng: random.Random) -> str:
    word = "".join(rng.choices(_LETTERS, k=rng.choice([1, 2, 2, 3, 3, 4, 5, 6, 7, 9])))
    kind = rng.random()
    if kind < 0.12:
        word = word.upper()
    elif kind < 0.4:
        word = rng.choice(string.ascii_uppercase) + word[1:]
    elif kind < 0.47:
        word = rng.choice(["&c.", "do.", "(a)", "*", "=", "No.", "Do.", "×", "†", "%", "[b]", "&"])
    return word + rng.choice(["", "", "", "", "", ".", ".", ",", ";", ":", "-"])


def _notation(rng: random.Random) -> Callable[[], str]:
    """A column's way of writing. `^` raises the next sign, and `{a|b}` is a fraction."""
    noughts = rng.choice([1, 1, 1, 4])

    def figures(count: int) -> str:
        return "".join(rng.choices(FIGURES, [noughts, 1.5, 1, 1, 1, 1, 1, 1, 1, 1], k=count))

    def ragged(most: int) -> str:
        return figures(max(1, most - rng.choice([0, 0, 0, 1, 1, 2])))

    def fraction() -> str:
        below = rng.choice(
            [2, 2, 4, 4, 8, 8, 16, 16, 3, 32, rng.randint(2, 99), rng.randint(5, 999)]
        )
        return f"{{{rng.randint(1, below - 1)}|{below}}}"

    whole, places = rng.choice([0, 1, 1, 2, 2, 3]), rng.randint(1, 7)
    length, group = rng.choice([1, 2, 2, 2, 2, 3, 3, 4, 5, 6, 7, 9]), rng.choice([3, 3, 5])
    point, comma = rng.choice("....,,·"), rng.choice(",,,. ")
    unit = rng.choice(
        [
            "°",
            "°",
            "°",
            "′",
            "″",
            "″",
            "‴",
            "‴",
            "'",
            "^p",
            "^d",
            "^h",
            "s.",
            "d.",
            "l.",
            "^p",
            "%",
            "*",
        ]
    )
    kinds: list[tuple[float, Callable[[], str]]] = [
        (11, lambda: ragged(length)),
        (0.7, lambda: f"{ragged(2)}.{figures(2)}.{figures(2)}"),
        (1, lambda: ragged(length) + "."),
        (6, lambda: (ragged(whole) if whole else "") + point + figures(places)),
        (2, lambda: comma.join([ragged(group), figures(group), figures(group)][: 2 + whole % 2])),
        (4, lambda: rng.choice([ragged(2) + fraction()] * 3 + [fraction(), ragged(2)])),
        (2, fraction),
        (2.2, lambda: ragged(2) + rng.choice([unit, unit, ""])),
        (0.4, lambda: f"{ragged(2)}° {ragged(2)}′ {ragged(2)}″"),
        (0.4, lambda: rng.choice(["£", "", "$"]) + f"{ragged(2)} {ragged(2)}s. {ragged(1)}d."),
        (0.8, lambda: rng.choice("+−–- ").strip() + figures(whole) + point + figures(places)),
        (0.6, lambda: ragged(2) + rng.choice("::;/-") + figures(2)),
        (2, lambda: _word(rng) + rng.choice(["", "", " . . . .", " - - -", "....."])),
    ]
    chosen = rng.choices([kind for _, kind in kinds], [weight for weight, _ in kinds])[0]
    blank = rng.choice([0, 0, 0.05, 0.3])
    others = ["", "", "", "—", "–", '"', ". . .", "...", ",,", "do."]
    return lambda: rng.choice(others) if rng.random() < blank else chosen()


class Forme:
    """Type and rules, set up for one sheet."""

    def __init__(self, families: list[list[Path]], rng: random.Random) -> None:
        self.rng, self.side = rng, SIDE * OVERSIZE
        self.size = OVERSIZE * NOMINAL_SIZE * float(np.exp(np.clip(rng.gauss(0, 0.17), -0.5, 0.4)))
        self.fount = Fount(families, self.size, rng)
        ink, down, across = np.zeros((3, self.side, self.side), np.float32)
        self.sheet = Sheet(ink, down, across, [])
        self.tracking = self.size * rng.choice([rng.uniform(-0.03, 0.14), rng.uniform(0.04, 0.3)])
        self.is_tabular, self.most_slanted = rng.random() < 0.7, rng.choice([0, 0, 1, 1, 3])
        self.slant, self.bar_room = rng.random() ** 0.7, rng.uniform(0.02, 0.15)
        self.wobble = self.size * rng.choice([0.005, 0.02, 0.045])
        self.small = round(rng.uniform(0.48, 0.74), 2)
        self.point_room = self.size * rng.choice([0, 0.05, 0.1, 0.25, 0.45])

    def _put(
        self, sign: str, x: float, baseline: float, line: float, scale: float, level: int
    ) -> None:
        sort = self.fount.sort(sign, scale)
        height, width = sort.picture.shape
        left = round(x + self.rng.gauss(0, self.wobble / 2))
        top = round(baseline + sort.top + self.rng.gauss(0, self.wobble))
        window = self.sheet.ink[
            max(0, top) : max(0, top + height), max(0, left) : max(0, left + width)
        ]
        if not window.size:
            return
        part = sort.picture[max(0, -top) :, max(0, -left) :][: len(window), : window.shape[1]]
        np.maximum(window, part * self.rng.uniform(0.85, 1), out=window)
        named = _SAME_AS.get(sign, sign)
        size = self.size * (scale if level == ON_THE_LINE else 1)
        self.sheet.glyphs.append(
            Printed(
                named if named in SIGNS else LETTER,
                *(left + width / 2, top + height / 2, width, height, line, size, level),
            )
        )

    def _advance(self, sign: str, scale: float) -> float:
        if sign == " ":
            return 0.45 * self.size * scale
        width = self.fount.sort(sign, scale).picture.shape[1]
        if sign in FIGURES:
            least = self.fount.pitch * scale * self.is_tabular
            return max(width, least) + self.tracking * scale
        return width + (0.07 * self.size + (self.point_room if sign in ".,·" else 0)) * scale

    def _run(
        self, text: str, x: float, baseline: float, line: float, scale: float, level: int
    ) -> float:
        for sign in text:
            advance = self._advance(sign, scale)
            if sign != " ":
                width = self.fount.sort(sign, scale).picture.shape[1]
                self._put(sign, x + (advance - width) / 2, baseline, line, scale, level)
            x += advance
        return x

    def width(self, text: str, scale: float = 1) -> float:
        whole, _, fraction = text.replace("^", "").partition("{")
        terms = [sum(self._advance(s, self.small) for s in t) for t in fraction[:-1].split("|")]
        rest = (
            max(terms)
            if self._is_stacked(fraction[:-1].partition("|")[2])
            else sum(terms) + 0.3 * self.size * bool(fraction)
        )
        return sum(self._advance(sign, scale) for sign in whole) + rest

    def write(self, text: str, x: float, baseline: float, scale: float = 1) -> float:
        """Returns where it ends."""
        line = baseline + self.fount.middle * scale
        whole, _, fraction = text.partition("{")
        plain, _, raised = whole.partition("^")
        x = self._run(plain, x, baseline, line, scale, ON_THE_LINE)
        x = self._run(raised, x, baseline - 0.55 * self.size, line, 0.7, RAISED)
        above, _, below = fraction[:-1].partition("|")
        return self._fraction(above, below, x, line) if fraction else x

    def _fraction(self, above: str, below: str, x: float, line: float) -> float:
        size, small, rng = self.size, self.small, self.rng
        middle = self.fount.middle * small
        widths = [self.width(term, small) for term in (above, below)]
        x += size * rng.uniform(0, 0.15)
        if self._is_stacked(below):
            apart, room = size * (small / 2 + self.bar_room), max(widths)
            for term, width, y, level in zip(
                (above, below), widths, (line - apart, line + apart), (RAISED, LOWERED), strict=True
            ):
                self._run(term, x + (room - width) / 2, y - middle, line, small, level)
            ends = (round(x), round(line)), (round(x + room), round(line))
            cv2.line(self.sheet.ink, *ends, (rng.uniform(0.4, 1),), rng.randint(1, 2))
            return x + room
        # The closer its terms stand, the further apart they are in height and the flatter the stroke.
        close = self.slant
        rise, gap = size * (0.22 + 0.2 * close), size * (0.35 - 0.45 * close)
        x = self._run(above, x, line - rise - middle, line, small, RAISED)
        lean, reach = size * (0.2 + 0.3 * close), size * rng.uniform(0.5, 0.72)
        foot = round(x + gap / 2 - lean), round(line + reach)
        head = round(x + gap / 2 + lean), round(line - reach)
        cv2.line(self.sheet.ink, foot, head, (rng.uniform(0.5, 1),), rng.randint(1, 3))
        drop = rise + size * rng.uniform(-0.03, 0.15) * (1 - close)
        return self._run(below, x + gap, line + drop - middle, line, small, LOWERED)

    def _is_stacked(self, below: str) -> bool:
        """Many founts have the simple fractions slanted, and build up the rest."""
        return len(below) > self.most_slanted

    def rule(self, at: float, is_down: bool, piece: float, lost: float) -> None:
        """Of brass in lengths of `piece`, which don't quite meet. The share `lost` fails to print."""
        rng, thickness = self.rng, self.rng.choice([1, 1, 1, 2, 2, 2, 3, 3, 4, 5, 7])
        shade, start = rng.uniform(0.55, 1), -rng.uniform(0, piece)
        plane = self.sheet.down if is_down else self.sheet.across
        is_crumbled = lost > 0 and rng.random() < 0.35
        while start < self.side:
            stop = start + piece * rng.uniform(0.7, 1.3)
            ends = [(at + rng.gauss(0, 1), along) for along in (start, stop - rng.uniform(0, 7))]
            one, other = (
                (round(a), round(b)) if is_down else (round(b), round(a)) for a, b in ends
            )
            if rng.random() >= lost:
                if is_crumbled:
                    for part in np.linspace(one, other, 2 + round(piece / 4)).astype(int).tolist():
                        end = (part[0], part[1] + 3) if is_down else (part[0] + 3, part[1])
                        if rng.random() < 0.6:
                            cv2.line(self.sheet.ink, part, end, (1,), 2)
                else:
                    cv2.line(self.sheet.ink, one, other, (shade,), thickness)
                cv2.line(plane, one, other, (1,), max(thickness, 5))
            start = stop

    def table(self) -> None:
        rng, size = self.rng, self.size
        leading, group = size * rng.uniform(1.15, 2), rng.choice([1, 2, 3, 3, 5, 99, 99])
        is_ruled, lost = rng.random() < 0.7, rng.choice([0, 0, 0, 0.15, 0.5, 0.75])
        baselines, y = [], rng.uniform(0, leading)
        while y < self.side + size:
            baselines.append(y)
            y += leading
            if (len(baselines) + 1) % group == 0 or rng.random() < 0.04:
                y += (extra := size * rng.uniform(0.1, 0.7))
                between = y + self.fount.middle - (leading + extra) / 2 + rng.gauss(0, 0.09 * size)
                if is_ruled:
                    self.rule(between, False, size * rng.choice([1, 4, 20]), lost)
        heading, lesser = rng.randrange(2 * len(baselines)), rng.choice([0.55, 0.65, 0.75, 1])
        x, tight = -rng.uniform(0, 2 * size), rng.choice([0.1, 0.25, 0.5, 1.2])
        while x < self.side:
            notation = _notation(rng)
            texts = [notation() for _ in baselines]
            room, share = max(size / 2, *map(self.width, texts)), rng.choice([1, 1, 1, 0.5, 0])
            for number, (text, baseline) in enumerate(zip(texts, baselines, strict=True)):
                scale = 1.0
                if number == heading:
                    text, scale = (
                        rng.choice([_word(rng), _word(rng)[:2], str(rng.randrange(400))]),
                        lesser,
                    )
                if (width := self.width(text, scale)) <= room:
                    self.write(text, x + share * (room - width), baseline, scale)
            if is_ruled and rng.random() < 0.06:  # a hairline after the first figure
                self.rule(x + self._advance("0", 1), True, 20 * size, 0)
            x += room + size * tight * rng.uniform(0, 1.5)
            for _ in range(rng.choice([0, 1, 1, 1, 1, 2]) if is_ruled else 0):
                self.rule(x, True, rng.choice([size, leading, 3 * leading, 20 * size]), lost)
                x += size * rng.uniform(0.15, 0.35)
            x += size * (tight * rng.uniform(0, 1) if is_ruled else rng.uniform(0.4, 1))

    def prose(self) -> None:
        rng, scale = self.rng, self.rng.choice([1, 1, 1, 1, 0.7, 1.5, 2.2])
        leading = self.size * scale * rng.uniform(1.35, 2)
        for baseline in np.arange(rng.uniform(0, leading), self.side + self.size, leading):
            x = -rng.uniform(0, 3 * self.size)
            while x < self.side:
                text = (
                    _word(rng)
                    if rng.random() < 0.9
                    else str(rng.randrange(10 ** rng.randint(1, 4)))
                )
                x = self.write(text, x, baseline, scale) + self.size * scale * rng.uniform(0.3, 0.9)


def _moved(sheet: Sheet, matrix: np.ndarray) -> Sheet:
    ink, down, across = [
        cv2.warpAffine(plane, matrix, plane.shape)
        for plane in (sheet.ink, sheet.down, sheet.across)
    ]
    (a, b, c), (d, e, f) = matrix.tolist()
    glyphs = []
    for glyph in sheet.glyphs:
        x, y = a * glyph.x + b * glyph.y + c, d * glyph.x + e * glyph.y + f
        glyphs.append(replace(glyph, x=x, y=y, line=glyph.line + y - glyph.y))
    return Sheet(ink, down, across, glyphs)


def make_sheet(families: list[list[Path]], seed: int) -> Sheet:
    """Its planes are `SIDE` pixels square, but its glyphs are still measured oversize."""
    rng = random.Random(seed)
    forme, kind = Forme(families, rng), rng.random()
    if kind < 0.85:
        forme.table()
    elif kind < 0.985:
        forme.prose()
    quarters = rng.choice([1, 3, 1, 3, 2]) if rng.random() < (0.04 if kind < 0.85 else 0.15) else 0
    degrees = 90 * quarters + rng.gauss(0, rng.choice([0.5, 1, 1, 4]))
    sheet = _moved(forme.sheet, cv2.getRotationMatrix2D((forme.side / 2,) * 2, degrees, 1))
    if quarters:
        solid = [glyph for glyph in sheet.glyphs if glyph.sign in FIGURES + LETTER]
        sheet.glyphs = [replace(g, sign=TURNED, line=g.y, level=ON_THE_LINE) for g in solid]
    if quarters % 2:
        sheet.down, sheet.across = sheet.across, sheet.down
        sheet.glyphs = [replace(g, width=g.height, height=g.width) for g in sheet.glyphs]
    sheet.ink = worn(sheet.ink, forme.size, SIDE, rng)
    return sheet
