"""What the audit's page and its notebook view both say. Older results lack some of the keys."""

import re
from typing import Any

Record = dict[str, Any]

NO_FORMULA = "there is no formula"  # the note that an audit leaves on such a cell
_MOST_METHODS_IN_BRIEF, _MOST_COLUMNS_NAMED = 3, 6
_WHOSE = {"author": "the author’s slip", "copyist": "a printer’s or copyist’s slip"}
# The sign of each status, and its name.
STATUSES = {
    "exact": ("", "exact"),
    "rounded": ("≈", "follows the rounding rule"),
    "blank": ("", "rightly blank"),
    "last_digit": ("±", "one off in the last place"),
    "noise": ("◊", "within the author’s arithmetic"),
    "error": ("✗", "error"),
    "missing": ("∅", "missing"),
    "illegible": ("?", "illegible"),
    "unchecked": ("°", "unchecked"),
}
DIAGNOSES = {
    "digit": "one digit changed",
    "transposition": "two digits exchanged",
    "dropped_digit": "a digit dropped",
    "extra_digit": "a digit added",
    "neighbour": "a neighbouring cell's value",
    "out_of_range": "a part too large for its place",
    "glyph": "a look-alike character",
    "unexplained": "no simple slip explains it",
}


def whose(cell: Record) -> str:
    """Whose slip it is, where other cells show that."""
    return _WHOSE.get(cell.get("origin") or "", "")


def lacks_formula(cell: Record) -> bool:
    return bool(cell["status"] == "unchecked" and (cell["suspect"] or cell["note"] == NO_FORMULA))


def under(method: Record, witness: Record) -> str:
    """The columns that a method accounts for, or nothing if they are all the witness's."""
    columns = method["columns"]
    if len(columns) == len(witness["columns"]):
        return ""
    named = ", ".join(columns[:_MOST_COLUMNS_NAMED])
    if len(columns) > _MOST_COLUMNS_NAMED:
        named += f" and {len(columns) - _MOST_COLUMNS_NAMED:,} more"
    return f"Under {named}"


def methods_in_brief(witness: Record) -> list[str]:
    """The first sentence on each of the first few methods."""
    sentences = []
    for method in witness.get("methods", [])[:_MOST_METHODS_IN_BRIEF]:
        text = re.split(r"(?<=\.) (?=[A-Z])", method["text"], maxsplit=1)[0]
        if where := under(method, witness):
            text = f"{where}, {text[:1].lower()}{text[1:]}"
        sentences.append(text)
    return sentences


def verdict(cell: Record) -> str:
    """What the audit says of one witness's cell."""
    status = STATUSES[cell["status"]][1]
    if lacks_formula(cell):
        status = "suspect" if cell["suspect"] else ""
    note = cell["note"] or ""
    remarks = [
        status,
        "" if cell["best_action"] else DIAGNOSES.get(cell["diagnosis"], ""),
        "so no fault" if cell["status"] == "noise" and not cell.get("query") else "",
        "" if whose(cell).replace("’", "'") in note else whose(cell),
        note,
    ]
    return "; ".join(filter(None, remarks))
