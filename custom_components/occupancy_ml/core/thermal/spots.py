"""Finds people by their heat, on arrays too coarse to show a shape.

A pixel reads the mean temperature of what it covers. So the sum of a spot's excess over the
background measures how much body is there, however it falls across the pixels.
"""

from math import exp

import numpy as np
from numpy.typing import NDArray

from .background import WARM_C, Background
from .pixels import Picture, neighbourhood
from .view import Position

SKIN_C = 34.0
# Nothing on a person is warmer, even with a fever and a sensor that reads high.
MAX_BODY_C = 40.0
# Heat is in pixels of bare skin. From above, a person is 0.28 m2 at 0.3 of skin's contrast, and
# at 2 m a pixel of an AMG8833 covers 0.07 m2.
FIRST_BODY_HEAT = 1.2
BODY_HEAT_RANGE = (0.3, 6.0)
# A spot with less than this share of a body's heat is a lamp, a cup or a seat.
MIN_BODY_SHARE = 0.5
# A spot holds one more person once it has this share of another body's heat.
EXTRA_BODY_SHARE = 0.75
# The step, as a ratio, towards the lower third of moving spots' heat, since some are pairs.
LEARNING_STEP = 0.002
# Pixels under this are noise or the glow around a person.
EDGE_C = 0.5


class SpotFinder:
    """Learns how much heat one person is to this sensor, and divides each spot by it."""

    def __init__(self) -> None:
        self.body_heat = FIRST_BODY_HEAT

    def find(self, background: Background) -> list[Position]:
        """Return the people in the newest frame, the warmest first."""
        excess = background.recent - background.empty
        rows, columns = excess.shape
        summits = np.where(excess > EDGE_C, _summits(excess), -1)
        found = []
        for summit in np.unique(summits[excess > WARM_C]):
            if background.recent.flat[summit] + background.room_c > MAX_BODY_C:
                continue
            y, x = np.nonzero(summits == summit)
            warmth = excess[y, x]
            contrast_c = SKIN_C - background.room_c
            heat = float(warmth.sum()) / contrast_c
            new_heat = float((background.recent - background.warmest)[y, x].sum()) / contrast_c
            if background.moving.flat[summit] and heat > BODY_HEAT_RANGE[0]:
                step = exp(LEARNING_STEP if heat > self.body_heat else -2 * LEARNING_STEP)
                self.body_heat = min(self.body_heat * step, BODY_HEAT_RANGE[1])
            middle = Position(
                (float(np.average(x, weights=warmth)) + 0.5) / columns,
                (float(np.average(y, weights=warmth)) + 0.5) / rows,
            )
            found += [
                (heat / (nth + 1), middle) for nth in range(self._people(heat, new_heat, len(x)))
            ]
        return [position for _, position in sorted(found, reverse=True)]

    def _people(self, heat: float, new_heat: float, pixels: int) -> int:
        # People near the sensor must not raise the bar for those far from it.
        body = min(self.body_heat, FIRST_BODY_HEAT)
        # A small spot where a fixture has been warm before is that fixture, switched on again.
        if new_heat < MIN_BODY_SHARE * body and heat < EXTRA_BODY_SHARE * body:
            return 0
        return max(1, min(int(heat / self.body_heat + 1 - EXTRA_BODY_SHARE), pixels // 3))


def _summits(excess: Picture) -> NDArray[np.intp]:
    """Return, for each pixel, the flat index of the peak that lies uphill from it."""
    columns = excess.shape[1]
    steps = np.array([y * columns + x for y in (-1, 0, 1) for x in (-1, 0, 1)])
    uphill = np.arange(excess.size) + steps[neighbourhood(excess, -np.inf).argmax(axis=0).ravel()]
    for _ in range(excess.size.bit_length()):
        uphill = uphill[uphill]
    return np.reshape(uphill, excess.shape)
