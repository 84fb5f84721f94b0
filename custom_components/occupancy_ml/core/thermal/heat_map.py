"""A frame as a picture for people to look at."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from .frames import Frame
from .pixels import resample
from .view import Position

SIDE_PX = 320
# Black through purple and orange to pale yellow: brightness rises with warmth.
PALETTE = np.array([(0, 0, 10), (85, 20, 110), (190, 55, 80), (250, 145, 20), (255, 250, 180)])
MARK_COLOUR = (0, 255, 255)
MARK_RADIUS_PX = 16
# An empty room should look dark, not like a field of noise.
MIN_SPAN_C = 4.0


def heat_map(frame: Frame, people: Iterable[Position]) -> NDArray[np.uint8]:
    """Return rows by columns by RGB, 320 pixels on the longer side, with a ring on each person."""
    rows, columns = (
        max(1, side * SIDE_PX // max(frame.values.shape)) for side in frame.values.shape
    )
    warmth = frame.values - frame.values.min()
    warmth /= max(float(warmth.max()), MIN_SPAN_C)
    shades, stops = np.linspace(0, 1, 256), np.linspace(0, 1, len(PALETTE))
    colours = np.column_stack([np.interp(shades, stops, part) for part in PALETTE.T])
    levels = (resample(warmth, (rows, columns)) * 255).astype(np.uint8)
    image: NDArray[np.uint8] = colours.astype(np.uint8)[levels]
    for x, y in people:
        away = np.hypot(np.arange(columns) - x * columns, np.arange(rows)[:, None] - y * rows)
        image[abs(away - MARK_RADIUS_PX) < 1.5] = MARK_COLOUR
    return image
