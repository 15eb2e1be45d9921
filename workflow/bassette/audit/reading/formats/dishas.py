"""The JSON in which DISHAS, the database of astronomical tables, gives a table's content."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bassette.audit.reading.lines import MAX_CELLS, Block, Line, check_size
from bassette.errors import InputError, quoted
from bassette.table.places import Place

_CONTENT_KEYS = ("source_value_original", "value_original")
# What each whole place counts of the next, from the right. The first place has no bound.
_WHOLE_RADICES = {
    "sexagesimal": (60,),
    "floating sexagesimal": (60,),
    "integer and sexagesimal": (10,),
    "historical": (30, 12, 10),  # degrees in a sign, signs in a revolution
    "temporal": (10,),
    "integer": (10,),
    "decimal": (10,),
}
_TIME_MARKS = ("d", "h", "m", "s", "‴", "⁗")
_MOST_PLACES = 30


@dataclass(frozen=True, slots=True)
class _DishasPlace(Place):
    row: int  # 0 is the heading
    column: int  # 0 holds the labels
    has_two_arguments: bool

    def __str__(self) -> str:
        if self.row == 0:
            return f"argument2, value {self.column}" if self.has_two_arguments else "the heading"
        if self.column == 0:
            return f"argument1, value {self.row}"
        return f"entry {self.row}, {self.column}" if self.has_two_arguments else f"entry {self.row}"


def json_blocks(path: Path, text: str) -> list[Block]:
    """A block for each DISHAS table in `text`. Any other JSON is refused."""
    check_size(path, text.count('"value"'), 2 * MAX_CELLS + 1)
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: not valid JSON ({error.msg}).") from None
    except (RecursionError, ValueError):
        raise InputError(f"{path} is JSON that is too deep or too long to be read.") from None
    records = document if isinstance(document, list) else [document]
    records = [record.get("_source", record) for record in records if isinstance(record, dict)]
    tables = [r for r in records if isinstance(r, dict) and any(map(r.get, _CONTENT_KEYS))]
    if not tables:
        raise InputError(
            f"{path} is JSON but not a DISHAS table, the only JSON that is read "
            f"(it has no {_CONTENT_KEYS[0]}): save the table as CSV."
        )
    return [_block(path, table) for table in tables]


def _block(path: Path, table: dict[str, Any]) -> Block:
    content = next(table[key] for key in _CONTENT_KEYS if table.get(key))
    arguments = content.get("args") if isinstance(content, dict) else None
    if not isinstance(arguments, dict):
        raise InputError(f"{path}: the DISHAS table has no args.")
    rows = _texts(path, table, "argument1", arguments.get("argument1"))
    entries = content.get("entry")
    two_arguments = bool(arguments.get("argument2"))
    if two_arguments:
        columns = _texts(path, table, "argument2", arguments["argument2"])
        if isinstance(entries, list) and all(map(_is_row, entries)):
            if any(len(row) != len(columns) for row in entries):
                raise InputError(f"{path}: a DISHAS row doesn't have an entry for each argument2.")
            entries = [entry for row in entries for entry in row]
    else:
        columns = [str(table.get("entry_name") or "Entry")]
    width = len(columns)
    check_size(path, len(rows) * width, MAX_CELLS)
    cells = _texts(path, table, "entry", entries)
    if len(cells) != len(rows) * width:
        raise InputError(
            f"{path}: the DISHAS table has {len(cells)} entries, "
            f"but its arguments call for {len(rows) * width}."
        )
    corner = str(table.get("argument1_name") or "Argument")
    lines = [Line(1, [corner, *columns], marked_as_heading=True)]
    lines += [Line(i + 2, [row, *cells[i * width : (i + 1) * width]]) for i, row in enumerate(rows)]

    def place(number: int, field_index: int) -> Place:
        return _DishasPlace(number - 1, field_index, two_arguments)

    edition = table.get("edited_text")
    title = edition.get("edited_text_title") if isinstance(edition, dict) else None
    block = Block(lines, "dishas", str(title or ""), place=place)
    if table.get("symmetries"):
        block.notes.append("The file declares symmetries. Only the entries that it lists are read.")
    return block


def _is_row(entry: Any) -> bool:
    return isinstance(entry, list) and all(isinstance(item, dict | list) for item in entry)


def _texts(path: Path, table: dict[str, Any], name: str, values: Any) -> list[str]:
    """`name` is that of an argument, or `entry`."""
    if not isinstance(values, list):
        raise InputError(f"{path}: the DISHAS table has no list under {name}.")
    kind = str(table.get(f"{name}_type_of_number") or "sexagesimal")
    if kind not in _WHOLE_RADICES:
        raise InputError(
            f"{path}: the DISHAS {name}_type_of_number is {quoted(kind)}, "
            f"and not one of {', '.join(_WHOLE_RADICES)}."
        )
    key = f"{name}_significant_fractional_place"
    fractional = None if table.get(key) in (None, "") else str(table[key])
    if fractional is not None and fractional not in map(str, range(_MOST_PLACES)):
        raise InputError(
            f"{path}: the DISHAS {key} is {quoted(fractional)}, not a count of places."
        )
    texts = []
    for index, value in enumerate(values, 1):
        places = value.get("value") if isinstance(value, dict) else value
        if not isinstance(places, list) or len(places) > _MOST_PLACES:
            raise InputError(f"{path}: value {index} of the DISHAS {name} is not a list of places.")
        places = ["" if place is None else str(place).strip() for place in places]
        wholes = 1 if fractional is None else len(places) - int(fractional)
        texts.append(_number_text(places, max(wholes, 0), kind))
    return texts


def _number_text(places: list[str], wholes: int, kind: str) -> str:
    """As `a;b,c`, with the first `wholes` places as one number. An unread place stays as it is."""
    if not "".join(places).strip("*"):
        return ""
    sign = "-" if places[0].startswith("-") else ""
    places = [place or "?" for place in (places[0].lstrip("+-"), *places[1:])]
    whole, fraction = _whole(places[:wholes], _WHOLE_RADICES[kind]), places[wholes:]
    if not fraction:
        return sign + whole
    if kind == "decimal":
        return f"{sign}{whole}.{''.join(fraction)}"
    if kind == "temporal" and len(fraction) < len(_TIME_MARKS):
        return sign + " ".join(map("".join, zip([whole, *fraction], _TIME_MARKS, strict=False)))
    return f"{sign}{whole};{','.join(fraction)}".replace("*", "?")


def _whole(places: list[str], radices: tuple[int, ...]) -> str:
    if not all(place.isdecimal() and len(place) <= _MOST_PLACES for place in places):
        return ",".join(places).replace("*", "?")
    total, weight = 0, 1
    for index, place in enumerate(reversed(places)):
        total += int(place) * weight
        weight *= radices[min(index, len(radices) - 1)]
    return str(total)
