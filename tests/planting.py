"""Clean tables made without the package's arithmetic, and slips planted in them."""

import math
import random
from collections import Counter
from dataclasses import replace

from bassette.audit.compare import audit
from bassette.audit.reading.witness import read_table
from bassette.games.bassette import DE_MOIVRE
from bassette.games.model import DenominatorModel
from bassette.table.terms import FLAGGED
from bassette.table.transcription import Transcription
from support import TABLE_1756

KINDS = ("digit", "transposition", "dropped_digit", "extra_digit", "neighbour", "glyph")
DISCOUNT = "(1+col/100)**-row"


def tabulate(write, rows, columns):
    cells = [[write(row, column) for column in columns] for row in rows]
    return Transcription("made", "x", list(map(str, columns)), list(map(str, rows)), cells)


def discount_table():
    return tabulate(lambda n, r: f"{(1 + r / 100) ** -n:.4f}"[1:], range(1, 41), [3, 4, 5, 6])


def _chord(degrees, minutes):
    seconds = round(120 * math.sin(math.radians(degrees + minutes / 60) / 2) * 3600)
    return f"{seconds // 3600};{seconds // 60 % 60},{seconds % 60}"


def _truncated_log(tens, units):
    return f"{math.floor(math.log10(tens + units) * 10**5) / 10**5:.5f}"


def clean_tables():
    return {
        "Bassette, 1756": (read_table(TABLE_1756), DenominatorModel(DE_MOIVRE)),
        "discount": (discount_table(), DISCOUNT),
        "logarithms": (tabulate(_truncated_log, range(100, 300, 10), range(10)), "log10(row+col)"),
        "chords": (tabulate(_chord, range(1, 91), [0, 30]), "120*sin(radians(row+col/60)/2)"),
    }


def _slip(kind, table, i, j, generator):
    text = table.cells[i][j]
    at = generator.choice([k for k, c in enumerate(text) if c.isdigit()])
    head, digit, tail = text[:at], text[at], text[at + 1 :]
    if kind == "neighbour":
        return table.cells[
            generator.choice([k for k in (i - 1, i + 1) if 0 <= k < len(table.rows)])
        ][j]
    return {
        "digit": head + generator.choice("0123456789") + tail,
        "transposition": head + tail[:1] + digit + tail[1:] if tail[:1].isdigit() else text,
        "dropped_digit": head + tail if head[-1:].isdigit() or tail[:1].isdigit() else text,
        "extra_digit": head + digit + generator.choice("0123456789") + tail,
        "glyph": head + {"1": "l", "0": "O", "5": "S"}.get(digit, digit) + tail,
    }[kind]


def _value(text):
    try:
        return tuple(map(float, text.replace(";", ",").split(",")))
    except ValueError:
        return text


def _may_be_right(text, sound):
    """A decimal with a figure more or less at its end may be the true value at that length."""
    if "." not in text or len(text) == len(sound) or isinstance(_value(text), str):
        return False
    places = min(len(one.partition(".")[2]) for one in (text, sound))
    return abs(float(text) - float(sound)) < 10**-places


def plant_and_audit(table, model, seed, slips=5):
    generator, planted = random.Random(seed), {}
    cells = [list(row) for row in table.cells]
    while len(planted) < slips:
        i, j = generator.randrange(len(cells)), generator.randrange(len(cells[0]))
        kind = generator.choice(KINDS)
        if (i, j) not in planted and "*" not in cells[i][j]:
            text = _slip(kind, table, i, j, generator)
            is_wrong = _value(text) != _value(cells[i][j]) and not _may_be_right(text, cells[i][j])
            if "*" not in text and is_wrong:
                cells[i][j], planted[i, j] = text, kind
    tally = Counter(planted=slips)
    for cell in audit(replace(table, cells=cells), model).cells:
        kind = planted.get((cell.row_index, cell.column_index))
        tally["flagged" if kind else "false alarms"] += cell.status in FLAGGED
        tally["named"] += cell.diagnosis == kind
    return tally
