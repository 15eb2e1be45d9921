"""The ink in and about a table that went into none of its cells."""

from collections.abc import Sequence

import cv2
import numpy as np

from bassette.scan.glyphs import Area
from bassette.scan.pixels.crops import Crops, window
from bassette.scan.pixels.recogniser import FULL_INK

# Lengths are in sizes of the type.
_LEAST_BLOT = 0.45, 0.3  # its height and width, for it to be a figure perhaps
_LEAST_INK = 0.1  # in the square of the size


def blots_in(crops: Crops, body: Area, size: float) -> list[Area]:
    """Those as large as a figure, in which the spotter saw neither a glyph nor a rule."""
    rows, columns = window(body.grown(size, 0))
    black = (crops.unknown[rows, columns] > FULL_INK / 2).astype(np.uint8)
    boxes: Sequence[Sequence[int]] = cv2.connectedComponentsWithStats(black)[2][1:].tolist()
    return [
        Area(columns.start + x, rows.start + y, columns.start + x + width, rows.start + y + height)
        for x, y, width, height, ink in boxes
        if height >= _LEAST_BLOT[0] * size
        and width >= _LEAST_BLOT[1] * size
        and ink >= _LEAST_INK * size**2
    ]
