"""What a quantity usually does at each time of day, on weekdays and at weekends."""

from array import array
from typing import Annotated, NamedTuple

import numpy as np

from ...inference import Array
from ...stored import FLOAT16, Persistent, Stored

SLOT_MIN = 15
SLOTS = 1440 // SLOT_MIN
# Timetables change, so a week or so.
MEMORY_DAYS = 7
# Weekdays and weekends are a little alike, which matters until both have been seen.
OTHER_KIND_OF_DAY = 0.15
# Habits keep time to about a quarter of an hour, so a slot borrows from its neighbours.
_NEIGHBOURS = np.array([0.05, 0.5, 1, 0.5, 0.05])
_SLOTS_AHEAD = 5
_SMOOTHING = np.array([np.convolve(slot, _NEIGHBOURS) for slot in np.eye(_SLOTS_AHEAD)])
_AROUND = np.arange(_SMOOTHING.shape[1]) - len(_NEIGHBOURS) // 2


class ProfileMeans(NamedTuple):
    """Means on earlier days, for this quarter of an hour and the next four."""

    slope: list[float]
    excess: list[float]
    volatility: list[float]


_NO_PROFILE = ProfileMeans(*np.zeros((3, _SLOTS_AHEAD)).tolist())


class DailyProfile(Persistent):
    """Seasonal means of a quantity's slope, excess over its floor and volatility.

    Each is a kernel-weighted mean over neighbouring quarter hours, with exponential forgetting.
    """

    _sums: Annotated[Array, Stored("sums"), FLOAT16]

    def __init__(self) -> None:
        self.usual = _NO_PROFILE
        # By kind of day and slot: the decayed sums of the three, and the decayed count.
        self._sums = np.zeros((2, SLOTS, 4))
        self._slot: tuple[int, int] | None = None
        self._seen = array("d")
        """A row for each minute of the present slot."""

    def pause(self) -> None:
        """Let an unusual time pass, of which nothing is expected and nothing learned."""
        self.usual, self._slot = _NO_PROFILE, None

    def follow(self, week_min: int, slope: float, excess: float, volatility: float) -> None:
        """Note the present, at a local time in minutes since Monday began."""
        day, day_min = divmod(week_min, 1440)
        slot = kind, index = int(day >= 5), day_min // SLOT_MIN
        if slot != self._slot:
            if self._slot is not None:
                self._sums[self._slot] *= 1 - 1 / MEMORY_DAYS
                self._sums[self._slot] += np.reshape(self._seen, (-1, 4)).mean(axis=0)
            self._slot, self._seen = slot, array("d")
            near = self._sums.take(index + _AROUND, axis=1, mode="wrap")
            sums = _SMOOTHING @ (near[kind] + OTHER_KIND_OF_DAY * near[1 - kind])
            # Shrunk towards 0 by one pseudo-observation: mean = sum / (count + 1).
            self.usual = ProfileMeans(*(sums[:, :3].T / (sums[:, 3] + 1)).tolist())
        self._seen.extend((slope, excess, volatility, 1.0))
