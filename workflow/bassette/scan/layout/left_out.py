"""The type in and about a table that went into no cell, so that no row goes in silence."""

from collections.abc import Callable, Sequence

from bassette.scan.glyphs import Area, hull
from bassette.scan.layout.grid import Grid
from bassette.scan.layout.words import Word, is_stroke, is_sure, lines_of, size_of
from bassette.table.places import Box, written_box

_NEAR = 8  # sizes of the type, from a table
_LONGEST_LABEL = 30  # letters
_MOST_NAMED = 5


def account_for(words: Sequence[Word], grids: Sequence[Grid]) -> None:
    """Fills in each grid's `left_out`: any line in its body, and one with numbers next to it."""
    lines = [line for grid in grids for slot in grid.slots for line in slot.lines]
    placed = {g for line in lines + [t for grid in grids for t in grid.title] for g in line.glyphs}
    unplaced = [word for word in words if is_sure(word) and word.solid[0] not in placed]
    for grid in grids:
        near = _NEAR * size_of(grid.columns[0].words)
        zone = grid.body.grown(0, near)
        beside = [w for w in unplaced if grid.body.grown(near, 0).holds(w) and not zone.holds(w)]
        if sum(word.figures for word in beside) > sum(word.letters for word in beside):
            grid.left_out += [word for word in beside if word.figures > 1 and not is_stroke(word)]
        for line in lines_of(filter(zone.holds, unplaced)):
            numbers = [
                word
                for word in line
                if word.is_number
                and any(c.is_numeric and c.core.overlap(word) > 0 for c in grid.columns)
            ]
            # A lone number with no label is the page's, and one among many words is in a sentence.
            own = [word for word in line if word.overlap(grid.body) > 0]
            figures = sum(word.figures for word in numbers)
            is_in_prose = sum(word.letters for word in own) > _LONGEST_LABEL + figures
            is_row = (
                bool(numbers) and len(own) > 1 and not is_in_prose and not all(map(is_stroke, own))
            )
            inside = [word for word in line if grid.body.holds(word) and not is_stroke(word)]
            if is_row or inside:
                grid.left_out.append(hull(numbers if is_row else inside))
        unplaced = [word for word in unplaced if not any(a.holds(word) for a in grid.left_out)]


def note_on(areas: Sequence[Area], on_page: Callable[[Area], Box]) -> list[str]:
    """For the user, if there are any."""
    if not areas:
        return []
    named = sorted(areas, key=lambda area: (area.y, area.x))[:_MOST_NAMED]
    boxes = "; ".join(written_box(on_page(area)) for area in named)
    more = f", and {len(areas) - len(named)} more" if len(areas) > len(named) else ""
    return [f"Some ink in or next to the table is in no cell: look at the box {boxes}{more}."]
