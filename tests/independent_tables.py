"""Tables of one function, each computed and miscopied on its own, for the chance of shared faults."""

import math
import random

from bassette.audit.compare import audit
from bassette.survey.parallels.numbers import numbers_of
from bassette.table.transcription import Transcription

FORMULA = "69.2*cos(radians(row/2))"
ROWS, PLACES = range(1, 121), 4
SLIPS = 0.03


def true(row, cosine=lambda x: x):
    """In units of the last place."""
    return 69.2 * cosine(math.cos(math.radians(row / 2))) * 10**PLACES


def _interpolated(row):
    return true(row) if row % 2 else (true(row - 1) + true(row + 1)) / 2


# What every computer of a kind does alike, and the standard deviation of what each adds.
WAYS = {
    "direct": (true, 0),
    "a guard digit": (true, 0.1),
    "careless last places": (true, 0.4),
    "wide scatter": (true, 2),
    "cut short": (lambda row: true(row) - 0.5, 0.1),
    "rounded twice": (lambda row: round(true(row), 1) + 0.001, 0),
    "five-place cosines": (lambda row: true(row, lambda x: round(x, 5)), 0),
    "five-place cosines, carelessly": (lambda row: true(row, lambda x: round(x, 5)), 0.3),
    "six-place cosines, carelessly": (lambda row: true(row, lambda x: round(x, 6)), 0.2),
    "five-place cosines, a guard digit": (lambda row: true(row, lambda x: round(x, 5)), 0.1),
    "five-place cosines, two guard digits": (lambda row: true(row, lambda x: round(x, 5)), 0.03),
    "interpolated, a guard digit": (_interpolated, 0.1),
    "interpolated": (_interpolated, 0),
    "interpolated, carelessly": (_interpolated, 0.3),
    "a drift": (lambda row: true(row) + 1.5 * math.sin(row / 25), 0.1),
}


def computed(way, chance):
    method, scatter = WAYS[way]
    return [
        f"{round(method(row) + chance.gauss(0, scatter)) / 10**PLACES:.{PLACES}f}" for row in ROWS
    ]


def miscopied(texts, chance, slips=SLIPS):
    """A digit is mostly misread as the same other, so independent slips do coincide."""
    copy = list(texts)
    for row in chance.sample(range(len(copy)), round(slips * len(copy))):
        text = copy[row]
        at = chance.choice([i for i, sign in enumerate(text) if sign.isdigit()])
        digit = "6778965134"[int(text[at])] if chance.random() < 0.7 else chance.randrange(10)
        copy[row] = f"{text[:at]}{digit}{text[at + 1 :]}"
    return copy


def numbers(name, texts, formula=FORMULA, **options):
    table = Transcription(name, "n", ["miles"], list(map(str, ROWS)), [[text] for text in texts])
    return numbers_of(name, 1, audit(table, formula, **options))


def independent(way, count, seed, **options):
    chance = random.Random(f"{way} {seed}")
    made = (miscopied(computed(way, chance), chance) for _ in range(count))
    return [numbers(f"{seed} {n}", texts, **options) for n, texts in enumerate(made)]
