"""Home Assistant input, turned into observations."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

type Report = Callable[[Mapping[str, float | None]], None]
"""Takes new readings by source key. None says that a source is unavailable."""


class Record(NamedTuple):
    """A moment of a zone's past. With no readings, it only moves the clock."""

    time: float
    readings: Mapping[str, float | None]
    held: Mapping[str, float | None]
    """Earlier readings that still hold, for a reader that has missed them."""
