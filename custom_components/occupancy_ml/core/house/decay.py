"""A count of events that fades with time."""

from math import exp
from typing import Annotated

from ..stored import NEVER, Persistent, Stored


class DecayingSum(Persistent):
    """S(t) = sum of x_i exp(-(t - t_i) / time constant)."""

    __slots__ = ("_time_constant_s", "at", "total")
    total: Annotated[float, Stored("total")]
    """The sum as it stood after the latest term."""
    at: Annotated[float, Stored("at")]

    def __init__(self, time_constant_s: float) -> None:
        self._time_constant_s = time_constant_s
        self.total, self.at = 0.0, NEVER

    def value(self, now: float) -> float:
        """Return the sum at a time."""
        return self.total * exp(min(self.at - now, 0) / self._time_constant_s)

    def add(self, now: float, term: float) -> None:
        """Add a term."""
        self.total, self.at = self.value(now) + term, max(now, self.at)
