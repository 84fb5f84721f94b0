"""What a recording holds, whichever layout it came in."""

from collections.abc import Iterator
from dataclasses import dataclass

from occupancy_ml.config import ZoneConfig
from occupancy_ml.observations import Observation


@dataclass(frozen=True, slots=True)
class Row:
    """The readings at one time, in seconds since the Unix epoch. It may have none."""

    time: float
    observations: tuple[Observation, ...] = ()


@dataclass(frozen=True, slots=True)
class Recording:
    """A zone with the sources found in a file, and that file's rows, read as they are used."""

    config: ZoneConfig
    rows: Iterator[Row]
    notes: tuple[str, ...]
    """What was left out, in words for the user."""
