"""A table that has been found on a page, before its cells are read."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from bassette.scan.engine import Gray
from bassette.scan.layout.upright import Bend
from bassette.table.places import Box


@dataclass(frozen=True)
class Slot:
    """A cell that has ink in it."""

    row: int  # from 0, the heading's lines included
    column: int
    box: Box  # close about its ink, in the upright image
    picture: Gray  # of that box, with its own ink alone: no rule, and nothing of a neighbour's
    span: int = 1


@dataclass
class SlotGrid:
    slots: list[Slot]
    header_lines: int
    type_height: float  # of a tall figure in the body, in pixels
    to_page: NDArray[np.float64]  # 2 by 3: from the upright image to the page as it was given
    turn: float = 0.0
    title: str = ""
    notes: list[str] = field(default_factory=list)
    bend: Bend | None = None  # if the page was flattened: comes before `to_page`
