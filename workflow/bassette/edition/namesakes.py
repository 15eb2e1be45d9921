"""Keep a decision on a label or heading off another line that has come to bear the same text.

Once the file's wrong 31 is made 13, or two exchanged headings are put right, the text that the
decision saw is still there, and so only the entries beside it tell the lines apart.
"""

from itertools import islice

from bassette.audit.reading.line_kinds import label_value
from bassette.edition.collation.grid import Position
from bassette.edition.decisions import Decision, tidied
from bassette.edition.margins import CORNER
from bassette.edition.records import MARGIN, Action, Part
from bassette.edition.sites import Sites
from bassette.errors import quoted
from bassette.table.terms import REPRODUCED
from bassette.table.transcription import Transcription

_ENTRIES_BESIDE = 3


def _first_entries(table: Transcription, own: Position) -> str:
    row, column = own
    line = (cells[column] for cells in table.cells) if row == MARGIN else table.cells[row]
    entries = filter(None, (tidied(text or "") for text in line))
    return " | ".join(islice(entries, _ENTRIES_BESIDE))


def _in_the_files(sites: Sites, position: Position) -> dict[str, tuple[Transcription, Position]]:
    audits = sites.filed.grid.audits
    return {w: (audits[w].transcription, own) for w, own in sites.own_places(position).items()}


def entries_beside(sites: Sites, position: Position) -> str | None:
    """What a decision on this label or heading notes as `beside`."""
    if MARGIN not in position or position == CORNER:
        return None
    return _first_entries(*next(iter(_in_the_files(sites, position).values()))) or None


def why_a_namesake(sites: Sites, decision: Decision, position: Position) -> str:
    """Why this is not the line that the decision meant, or nothing."""
    if decision.part not in (Part.LABEL, Part.HEADING) or position == CORNER:
        return ""
    line = "row" if decision.part == Part.LABEL else "column"
    files = _in_the_files(sites, position)
    if decision.beside:
        beside = tidied(decision.beside)
        if any(_first_entries(table, own) == beside for table, own in files.values()):
            return ""
        for table, _ in files.values():
            if any(_first_entries(table, own) == beside for own in _margin(table, decision.part)):
                return f"the entries that it stood beside are now in another {line}"
    if decision.action == Action.KEEP or sites.is_doubted(position):
        return ""
    meant = [name for name in files if decision.witness in (None, name)]
    if any(_would_repeat(sites, decision, name, *files[name]) for name in meant):
        return f"the table has a {line} {quoted(decision.read or '')} already"
    return ""


def _margin(table: Transcription, part: Part) -> list[Position]:
    if part == Part.LABEL:
        return [(i, MARGIN) for i in range(len(table.rows))]
    return [(MARGIN, j) for j in range(len(table.columns))]


def _would_repeat(
    sites: Sites, decision: Decision, witness: str, table: Transcription, own: Position
) -> bool:
    """Whether another line has the new text, while this one is seen to be right as it is."""
    others = [tidied(table.text_at(*at)) for at in _margin(table, decision.is_about) if at != own]
    if tidied(decision.read or "") not in others:
        return False
    row, column = own
    if row == MARGIN:
        cells = [line[column] for line in sites.filed.grid.audits[witness].grid]
        return 2 * sum(cell.status in REPRODUCED for cell in cells) > len(cells)
    if decision.occurrence and tidied(table.rows[row]) not in others:
        return True  # it was one of several, and the wrong one is gone
    about = [label_value(label) for label in table.rows[max(0, row - 1) : row + 2]]
    numbers = [number for number in about if number is not None]
    return len(numbers) == len(about) and sorted({*numbers}) in (numbers, numbers[::-1])
