"""Whether a table's decimals follow a point or a comma."""

import re
from collections import Counter
from dataclasses import replace
from itertools import islice
from pathlib import Path

from bassette.errors import InputError, quoted
from bassette.table.notation.labels import numbers_in
from bassette.table.notation.numbers import read_number
from bassette.table.transcription import Transcription

# How many doubtful numbers are settled by one that shows its mark, and by one short whole number.
_WEIGHT_OF_A_VOTE, _WEIGHT_OF_A_WHOLE = 50, 4
_DECISIVE_LEAD = 500  # votes, after which the rest of the table isn't asked
_MOST_DOUBTFUL = 5000
_LABELS_SAMPLED = 200
_DECIMAL_COMMA = re.compile(r"\d+,\d{1,2}")


def is_doubtful(text: str) -> bool:
    """Whether it is one number with a decimal point, and another with a decimal comma."""
    point, comma = read_number(text, "."), read_number(text, ",")
    return bool(point and comma and point.value != comma.value)


def with_decimal_mark(path: Path, table: Transcription, split_by: str) -> Transcription:
    """Most numbers can be read with one mark only. 1,234 and 1.234 can be read with either."""
    votes: Counter[str] = Counter()
    wholes: Counter[int] = Counter()
    doubtful, doubtful_columns = [], set()
    for i, j, text in table.listed():
        if table.unsure and (i, j) in table.unsure:
            continue
        if "." not in text and "," not in text:
            if len(text) in (2, 3) and text.isdecimal():
                wholes[j] += 1
            continue
        point, comma = read_number(text, "."), read_number(text, ",")
        if point and comma and point.value != comma.value:
            doubtful.append(text)
            doubtful_columns.add(j)
        elif bool(point) != bool(comma):
            votes["." if point else ","] += 1
        if abs(votes["."] - votes[","]) > _DECISIVE_LEAD or len(doubtful) > _MOST_DOUBTFUL:
            break
    if _WEIGHT_OF_A_VOTE * votes.total() > len(doubtful) or not doubtful:
        return replace(table, decimal="," if votes[","] > votes["."] else ".")
    mark = "," if 2 * sum("," in text for text in doubtful) > len(doubtful) else "."
    if mark == "." and split_by == "workbook":
        return replace(table, decimal=mark)
    labels = islice((*table.columns, *table.rows), _LABELS_SAMPLED)
    if mark == "," and any(map(_DECIMAL_COMMA.fullmatch, labels)):
        return replace(table, decimal=mark)
    # Columns under different words hold different things: an age says nothing of a value.
    alike = all(map(numbers_in, table.columns))
    whole = sum(count for j, count in wholes.items() if alike or j in doubtful_columns)
    if _WEIGHT_OF_A_WHOLE * whole >= len(doubtful):
        note = f"{quoted(doubtful[0])} is read as thousands, like its neighbours"
        notes = [*table.notes, f"{note}; --decimal overrules that."]
        return replace(table, decimal="." if mark == "," else ",", notes=notes)
    if mark == "." or split_by == "semicolon":
        return replace(table, decimal=mark)
    raise InputError(
        f"{path}: the comma in {quoted(doubtful[0])} may mark decimals or thousands, "
        "so give --decimal comma or --decimal point."
    )
