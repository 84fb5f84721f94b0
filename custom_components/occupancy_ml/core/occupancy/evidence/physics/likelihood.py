"""The likelihood ratio of a level that people raise."""

from math import log
from typing import Annotated

from ....stored import Persistent, Stored
from ...parameters import Parameters
from ...stats import Mean

GUESS_WEIGHT_H = 6.0
# In hours of the state in question: about a month, so that a changed room is learned anew.
MEMORY_H = 300.0


class LevelLikelihood(Persistent):
    """A level, with a Lomax distribution for an empty zone and another for a busy one.

    Their tails are heavy, so one wild reading proves little.
    """

    level: Annotated[float | None, Stored("level")]
    empty: Annotated[Mean, Stored("empty")]
    busy: Annotated[Mean, Stored("busy")]

    DROPPED_KEYS = (
        *("typical", "misses", "raised", "echoing", "echoes"),
        *("sustained_ppm_h", "deficit"),
    )

    def __init__(self, noise: float, parameters: Parameters) -> None:
        """`noise` is the smallest level that means anything, in the level's own unit."""
        self._shape, self._busy_guess = parameters.lomax_shape, parameters.busy_guess
        self._margin, self.level = noise / 2, None
        self.empty = Mean(noise, GUESS_WEIGHT_H, MEMORY_H)
        self.busy = Mean(self._busy_guess * noise, GUESS_WEIGHT_H, MEMORY_H)

    def scales(self) -> tuple[float, float]:
        """Return the usual level in an empty zone, and in a busy one."""
        empty = self.empty.value + self._margin
        return empty, max(self.busy.value + self._margin, empty)

    def log_ratio(self) -> float:
        """Return log p(level | busy) / p(level | empty), with p(x) ~ (a + x / s)^-(a + 1) / s."""
        level, shape, (empty, busy) = self.level or 0.0, self._shape, self.scales()
        tails = (shape + level / empty) / (shape + level / busy)
        return (shape + 1) * log(tails) - log(busy / empty)

    def learn(self, empty_h: float, busy_h: float) -> None:
        """Take the present level as so many hours of each state."""
        level = self.level or 0.0
        # Someone who works late must not teach what empty looks like.
        self.empty.add(min(level, self._busy_guess * (self.empty.value + self._margin)), empty_h)
        self.busy.add(level, busy_h)
