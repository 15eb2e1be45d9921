"""What words say. The recogniser has their letters, and the spotter the figures among them."""

from collections.abc import Sequence

from bassette.scan.layout.words import Word
from bassette.scan.pixels.numbers import DOUBTED, SURE, figures_in, in_order, reading
from bassette.scan.pixels.recogniser import LOOK_ALIKES, Recognition
from bassette.scan.pixels.spotter import spotted
from bassette.scan.reading import CellReading

_RAISED_LETTERS = str.maketrans("pPdhms", "ᵖᵖᵈʰᵐˢ")


def is_letter(sign: str) -> bool:
    """Or a sign that the spotter takes for one."""
    return sign.isalpha() or sign in {*"£$%*†=()&±×"}


def read_words(line: Word, recognition: Recognition) -> CellReading:
    if not line.figures and not any(map(str.isalpha, recognition.text)):
        recognition = recognition.of_letters()
    signs, confidence = list(recognition.text), recognition.certainty
    if line.letters == len(line.glyphs) == 1 < len(signs):  # an italic m may be read as `n1`
        letter = max(filter(is_letter, recognition.signs), key=recognition.chance_of, default="")
        return reading(letter or recognition.text, recognition.chance_of(letter))
    places = [k for k, sign in enumerate(signs) if sign.isnumeric() or is_letter(sign)]
    glyphs = in_order(spotted(line.solid))
    if len(places) != len(glyphs):
        # Letters run together, but the two readers must agree on the figures.
        agree = figures_in(recognition.text) == figures_in(line.text)
        return reading(recognition.text, confidence * (1 if agree else DOUBTED))
    for k, glyph in zip(places, glyphs, strict=True):
        is_sure_figure = glyph.is_figure and glyph.chances.max() >= SURE
        is_in_a_word = any(sign.isalpha() for sign in signs[k - 1 : k] + signs[k + 1 : k + 2])
        if is_sure_figure and glyph.sign in LOOK_ALIKES.get(signs[k], ""):
            if line.is_number or not is_in_a_word:
                signs[k] = glyph.sign
        elif (is_sure_figure or signs[k].isnumeric()) and signs[k] != glyph.sign:
            confidence *= DOUBTED
        elif line.is_number and not glyph.is_figure and glyph.bottom < line.line + glyph.size / 4:
            signs[k] = signs[k].translate(_RAISED_LETTERS)
    return reading("".join(signs), confidence)


def as_one(lines: Sequence[CellReading]) -> CellReading:
    text = " ".join(line.text for line in lines).strip()
    return reading(text, min(line.confidence for line in lines))


def read_turned(ways: Sequence[Sequence[Recognition]]) -> CellReading:
    """Of the `ways` in which a heading on its side may be stood up, the one that reads best."""

    def legibility(lines: Sequence[Recognition]) -> float:
        return sum(line.chances.max(axis=1).mean() * len(line.text) for line in lines)

    return as_one([reading(line.text, line.certainty) for line in max(ways, key=legibility)])
