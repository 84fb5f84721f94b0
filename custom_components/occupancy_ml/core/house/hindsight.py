"""What a room's past silences teach, with no labels.

A silence that ends with nobody seen approaching the room was someone keeping still in it.
"""

from math import log, log1p, log2
from typing import Annotated

from ..clock import DAY_S
from ..occupancy.stats import HOUR_S
from ..stored import Persistent, Stored

SHORTEST_S = 60.0
# Lengths double from one bin to the next, so the last holds silences of over 8 hours.
BINS = 10
# Older silences fade once a bin has this many, so that changed habits are learned anew.
MEMORY = 300.0
# Nobody keeps still for longer.
LONGEST_STILL_S = 12 * HOUR_S
# The hourly profiles are halved whenever they cover this many days.
PROFILE_DAYS = 28.0


class LifeTable(Persistent):
    """Of the silences that reached each length, how many turned out to hold someone."""

    reached: Annotated[list[float], Stored("reached")]
    stayed: Annotated[list[float], Stored("stayed")]

    def __init__(self) -> None:
        self.reached, self.stayed = [0.0] * BINS, [0.0] * BINS

    def add(self, length_s: float, stayed: float) -> None:
        """Take a silence that has ended, with the chance that someone had stayed through it."""
        for index in range(_bin(length_s) + 1):
            keep = MEMORY / max(self.reached[index] + 1, MEMORY)
            self.reached[index] = (self.reached[index] + 1) * keep
            self.stayed[index] = (self.stayed[index] + stayed) * keep

    def at(self, length_s: float) -> tuple[float, float]:
        """Return P(someone has stayed | silent this long), and the log of the count behind it."""
        index = _bin(length_s)
        reached = self.reached[index]
        return (self.stayed[index] + 0.3) / (reached + 1), log1p(reached)


class Hindsight(Persistent):
    """How long people keep still in a room, and at which hours they use it."""

    tables: Annotated[list[LifeTable], Stored("tables")]
    still_h: Annotated[list[float], Stored("still_h")]
    """By hour of the day: the hours that someone kept still here."""
    bursts: Annotated[list[float], Stored("bursts")]
    """By hour of the day: how often movement began here."""
    days: Annotated[float, Stored("days")]

    def __init__(self) -> None:
        self.tables = [LifeTable() for _ in range(4)]
        self.still_h, self.bursts, self.days = [0.0] * 24, [0.0] * 24, 0.5

    def table(self, *, at_night: bool, after_departure: bool) -> LifeTable:
        """Return the table of the silences that began in one of four ways."""
        return self.tables[2 * at_night + after_departure]

    def add(self, table: LifeTable, length_s: float, stayed: float, hour: float) -> None:
        """Take a silence that ended at a local hour."""
        self.bursts[int(hour)] += 1
        if length_s >= SHORTEST_S:
            table.add(length_s, stayed)
        if stayed and length_s < LONGEST_STILL_S:
            length_h = length_s / HOUR_S
            for back in range(int(length_h) + 1):
                self.still_h[int(hour) - back] += stayed * min(length_h - back, 1)

    def age(self, elapsed_s: float) -> None:
        """Let observed time pass."""
        self.days += elapsed_s / DAY_S
        if self.days >= PROFILE_DAYS:
            self.days /= 2
            self.still_h = [hours / 2 for hours in self.still_h]
            self.bursts = [count / 2 for count in self.bursts]

    def profile(self, hour: float) -> tuple[float, float]:
        """Return the logs of the daily stillness and movement around a local hour."""
        now, bursts = int(hour), self.bursts
        around = bursts[now - 1] + bursts[now] + bursts[now - 23]
        return log(0.01 + self.still_h[now] / self.days), log(0.1 + around / self.days)


def _bin(length_s: float) -> int:
    return min(int(log2(max(length_s / SHORTEST_S, 1))), BINS - 1)
