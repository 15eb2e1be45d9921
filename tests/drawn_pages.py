"""Pages of tables drawn from a seed, as a press and a scanner might leave them.

The type is that which comes with Matplotlib. Computer Modern's maths italic has old-style figures.
"""

import math
import random
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

import matplotlib
import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

FONTS = Path(matplotlib.get_data_path(), "fonts/ttf")
# The file for the figures, and that for all else.
FACES = {
    "old_style": ("cmmi10.ttf", "cmr10.ttf"),
    "modern": ("cmr10.ttf", "cmr10.ttf"),
    "times": ("STIXGeneral.ttf", "STIXGeneral.ttf"),
    "slab": ("DejaVuSerif.ttf", "DejaVuSerif.ttf"),
}
OVERSIZE = 2  # it is drawn so much larger, and then scanned down
PROSE = (
    "The use of the following table is plain from what has been said, for the sum being found in "
    "the first column, as in 1756 it was for 12 years, the answer stands against it under the rate."
)
# A formula, its function, the columns' arguments, and the places printed.
SUBJECTS = [
    ("(1+col/100)**row", lambda n, r: (1 + r / 100) ** n, [3, 4, 5, 6], 4),
    ("(1+col/100)**-row", lambda n, r: (1 + r / 100) ** -n, [3, 4, 5, 6], 5),
    ("sqrt(row*col)", lambda n, k: math.sqrt(n * k), [2, 3, 7, 10], 3),
    ("col*log10(row+1)", lambda n, k: k * math.log10(n + 1), [10, 20, 50], 2),
]
LOGARITHMS = "log10(row*col)*10**9", lambda n, k: math.log10(n * k) * 10**9, [1, 10], 0


@dataclass(frozen=True)
class Look:
    face: str = "old_style"
    size: int = 28  # of the type, in pixels
    rules: str = "ruled"  # or broken, or none
    panels: int = 1
    fives: bool = False  # a gap after every fifth row
    prose: bool = True
    skew: float = 0.7  # degrees anticlockwise
    quarter_turns: int = 0  # anticlockwise
    blur: float = 0.5  # pixels
    noise: float = 10  # grey levels
    specks: int = 150
    one_bit: bool = False
    # What early books have.
    tight: bool = False  # the figures nearly touch the rules, and the rows each other
    uneven: bool = False  # the second panel has its own leading
    show_through: float = 0  # of the ink's darkness
    facing: bool = False  # the picture takes in the fold, and a strip of the next page


@dataclass
class Page:
    formula: str
    heading: list[str]
    rows: list[list[str]]  # each with its label first
    look: Look
    seed: int
    misprints: dict = field(
        default_factory=dict
    )  # by the row's label and the heading, the right text

    @property
    def printed(self):
        """The body's lines as they stand on the page, with the panels side by side."""
        depth = len(self.rows) // self.look.panels
        return [[text for row in self.rows[i::depth] for text in row] for i in range(depth)]

    def image(self):
        return _scanned(_pressed(self), self.look, self.seed)

    def save(self, path):
        self.image().save(path)
        return path


def make_page(seed, rows=12, misprints=0, separators=False, **look):
    """`look` has the fields of `Look`. Each misprint changes one figure, and not the last.

    With `separators` the entries are whole numbers in groups of five, with many noughts.
    """
    rng = random.Random(f"table {seed}")
    formula, value, columns, places = LOGARITHMS if separators else rng.choice(SUBJECTS)
    page = Page(formula, ["Years", *(f"{c} per cent" for c in columns)], [], Look(**look), seed)
    for n in range(1, rows + 1):
        texts = [f"{value(n, c):.{places}f}".removeprefix("0") for c in columns]
        if separators:
            texts = [f"{text[:-5]:0>5},{text[-5:]:0>5}" for text in texts]
        page.rows.append([str(n), *texts])
    places_to_spoil = [(row, j) for row in page.rows for j in range(1, len(row))]
    for row, j in rng.sample(places_to_spoil, misprints):
        right = page.misprints[row[0], page.heading[j]] = row[j]
        at = rng.choice([k for k, sign in enumerate(right[1:-1], 1) if sign.isdigit()])
        row[j] = right[:at] + str((int(right[at]) + rng.randint(2, 8)) % 10) + right[at + 1 :]
    return page


def random_page(seed, rows=24, misprints=3, worn=False):
    """Of any look. A `worn` one is small and blotted enough to be misread here and there."""
    rng = random.Random(f"look {seed}")
    look = Look(
        face=rng.choice(["old_style", *FACES]),
        size=rng.randint(22, 36),
        rules=rng.choice(["ruled", "broken", "none"]),
        panels=rng.choice([1, 1, 2]),
        fives=rng.random() < 0.3,
        skew=rng.uniform(-2.5, 2.5),
        blur=rng.uniform(0.3, 0.8),
        noise=rng.uniform(4, 16),
        one_bit=rng.random() < 0.5,
    )
    if worn:
        look = replace(look, size=rng.randint(16, 20), noise=rng.uniform(16, 28), specks=600)
    return make_page(seed, rows, misprints, **vars(look))


def early_page(seed, rows=36, misprints=3):
    """As bad as those of 1500 to 1850."""
    rng = random.Random(f"early {seed}")
    look = Look(
        size=rng.randint(19, 30),
        rules=rng.choice(["ruled", "ruled", "broken"]),
        panels=2,
        fives=rng.random() < 0.5,
        skew=rng.uniform(-2.5, 2.5),
        blur=rng.uniform(0.5, 0.9),
        noise=rng.uniform(4, 12),
        specks=400,
        tight=rng.random() < 0.6,
        uneven=rng.random() < 0.5,
        show_through=rng.uniform(0.1, 0.3),
        facing=rng.random() < 0.5,
    )
    return make_page(seed, rows, misprints, separators=rng.random() < 0.5, **vars(look))


@cache
def _font(name, size):
    return ImageFont.truetype(FONTS / name, size)


class _Press:
    def __init__(self, look, width, height):
        self.em = look.size * OVERSIZE
        self.sheet = Image.new("L", (round(width * self.em), round(height * self.em)), 255)
        self.pen, self.face = ImageDraw.Draw(self.sheet), FACES[look.face]

    def _font(self, sign):
        return _font(self.face[0 if sign.isdigit() else 1], self.em)

    def width(self, text):
        return sum(self._font(sign).getlength(sign) for sign in text) / self.em

    def write(self, text, x, y, anchor=0.0):
        """In ems, on a baseline. An `anchor` of 0.5 centres the text, and 1 ends it at `x`."""
        x -= anchor * self.width(text)
        for sign in text:
            self.pen.text((x * self.em, y * self.em), sign, 0, self._font(sign), anchor="ls")
            x += self.width(sign)

    def paragraph(self, left, right, y):
        line = ""
        for word in PROSE.split():
            if self.width(f"{line} {word}") > right - left:
                self.write(line, left, y)
                line, y = "", y + 1.3
            line = f"{line} {word}".strip()
        self.write(line, left, y)

    def rule(self, start, end, rng=None):
        """With `rng`, it fails to print for about half its length."""
        pieces = round(2 * math.dist(start, end)) if rng else 1
        points = np.linspace(start, end, pieces + 1) * self.em
        for k in range(pieces):
            if not rng or rng.random() < 0.55:
                self.pen.line([*points[k], *points[k + 1]], 0, max(2, self.em // 18))


def _pressed(page):
    look, lines, rng = page.look, page.printed, random.Random(f"press {page.seed}")
    margin, leading, top = 3, 1.1 if look.tight else 1.35, 11 if look.prose else 5
    widest = max(len(text) for line in lines for text in line) / 2
    pitch, clear = (max(3.9, widest + 0.3), 0.2) if look.tight else (max(5.5, widest + 2), 1)
    right, half = margin + pitch * len(lines[0]), len(page.heading)

    def baseline(i, j):
        if look.uneven and j >= half:
            return top + 4.6 + 1.09 * leading * i + 0.7 * look.fives * ((i + 2) // 5)
        return top + 4.6 + leading * i + 0.7 * look.fives * (i // 5)

    bottom = baseline(len(lines) - 1, len(lines[0]) - 1) + 1
    press = _Press(look, right + margin + 10 * look.facing, bottom + (10 if look.prose else 3))
    middle = (margin + right) / 2
    if look.prose:
        press.paragraph(margin, right, 3)
        press.paragraph(margin, right, bottom + 2.5)
        press.write("147", middle, bottom + 8.8, 0.5)
    press.write("TABLE OF INTEREST", middle, top - 1.2, 0.5)
    for j, heading in enumerate(page.heading * look.panels):
        for k, words in enumerate(heading.split(" ", 1)):
            press.write(words, margin + pitch * (j + 0.5), top + 1.3 + 1.2 * k, 0.5)
    for i, line in enumerate(lines):
        for j, text in enumerate(line):
            indent = clear if j % half else clear + 1.2
            press.write(text, margin + pitch * (j + 1) - indent, baseline(i, j), 1)
        if look.facing:
            press.write(
                f"{70 + i}    {18260 + 65 * i},74802,70083", right + 6, baseline(i, 0) + 0.4
            )
    if look.facing:
        press.pen.rectangle(
            np.multiply([right + 3, 0, right + 3.4, bottom + 10], press.em).tolist(), 60
        )
    if look.rules != "none":
        wear = rng if look.rules == "broken" else None
        for y in (top, top + 3.2, bottom):
            press.rule((margin, y), (right, y), wear)
        for j in range(len(lines[0]) + 1):
            press.rule((margin + pitch * j, top), (margin + pitch * j, bottom), wear)
    return press.sheet


def _scanned(sheet, look, seed):
    rng = np.random.default_rng(seed)
    inked = sheet.filter(ImageFilter.GaussianBlur(look.size / 40)).point(lambda v: 2 * v - 255)
    turned = inked.rotate(look.skew, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
    small = turned.reduce(OVERSIZE).filter(ImageFilter.GaussianBlur(look.blur))
    grey = np.asarray(small, dtype=float)
    height, width = grey.shape
    if look.show_through:
        verso = small.filter(ImageFilter.GaussianBlur(look.size / 25))
        grey = np.minimum(grey, 255 - look.show_through * (255 - np.roll(np.fliplr(verso), 7, 0)))
    grey[rng.integers(height, size=look.specks), rng.integers(width, size=look.specks)] = 0
    paper = np.linspace(235, 205, width)  # shaded towards the binding
    grey = 30 + (paper - 30) * grey / 255 + rng.normal(0, look.noise, grey.shape)
    if look.one_bit:
        grey = np.where(grey > (paper + 30) / 2, 255, 0)
    return Image.fromarray(np.rot90(grey.clip(0, 255).astype(np.uint8), look.quarter_turns))
