"""Readings that people raise over a resting level at once: sound, power and Wi-Fi clients."""

from typing import Annotated, ClassVar

from ....config import ZoneConfig
from ....inputs import Inputs
from ....stored import Stored
from ...parameters import Parameters
from ...stats import Floor, follow
from .base import SensorModel

# Three days reach past a weekend, and follow a device that is added or taken away.
FLOOR_WINDOW_H = 72
FLOOR_QUANTILE = 0.15


class Excess(SensorModel):
    """Gives the excess over the floor, and the jitter: machines are steady, people are not."""

    floor: Annotated[Floor, Stored("floor")]
    smooth: Annotated[float, Stored("smooth")]
    change: Annotated[float, Stored("change")]
    jitter: Annotated[float, Stored("jitter")]

    DROPPED_KEYS = ("slow", "crowd")

    def __init__(self, config: ZoneConfig, inputs: Inputs, parameters: Parameters) -> None:
        super().__init__(config, inputs, parameters)
        self.floor = Floor(FLOOR_WINDOW_H, FLOOR_QUANTILE)
        self.smooth = self.change = self.jitter = 0.0

    def restart(self, value: float) -> None:
        """Begin at rest."""
        self.smooth, self.change, self.jitter = value, 0.0, 0.0

    def read(self, value: float, previous: float, hours: float) -> None:
        """Follow the level and the change from one reading to the next."""
        self.smooth = follow(self.smooth, value, hours, self._parameters.level_lag_h)
        self.levels["excess"].level = max(self.smooth - self.floor.add(value, hours), 0.0)
        if jitter := self.levels.get("jitter"):
            # The smaller of two changes in a row, so that a machine's start is no jitter.
            last_change, self.change = self.change, abs(value - previous)
            change, lag_h = min(self.change, last_change), self._parameters.jitter_lag_h
            jitter.level = self.jitter = follow(self.jitter, change, hours, lag_h)


class SoundDb(Excess):
    """A sound level in decibels."""

    noises: ClassVar = {"excess": 0.5, "jitter": 0.1}


class SoundLevel(Excess):
    """A microphone's amplitude, with no unit."""

    noises: ClassVar = {"excess": 0.01}


class WifiClients(Excess):
    """The devices on a room's access point, which also serves its neighbours."""

    noises: ClassVar = {"excess": 0.2}


class Power(Excess):
    """The power that sockets or lights draw."""

    noises: ClassVar = {"excess": 2}
