"""What goes into a zone. Times are seconds since the Unix epoch."""

from dataclasses import dataclass
from typing import NamedTuple


class Observation(NamedTuple):
    """One reading, in the unit of its source's quantity."""

    time: float
    source: str
    """The source's key."""
    value: float | None
    """None says that the source is unavailable."""


class Row(NamedTuple):
    """The readings at one time of a recording. With none, it only moves the clock."""

    time: float
    observations: tuple[Observation, ...] = ()


@dataclass(frozen=True, slots=True)
class Period:
    """A span of time, such as a lesson."""

    start: float
    end: float


@dataclass(frozen=True, slots=True)
class Correction:
    """A user's label: at `time`, or else over an earlier period."""

    time: float
    occupied: bool
    count: int | None = None
    period: Period | None = None
