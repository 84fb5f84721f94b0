"""What every sensor's model has in common."""

from abc import ABC, abstractmethod
from typing import Annotated, ClassVar

from ....config import ZoneConfig
from ....inputs import Channel, Inputs
from ....stored import NEVER, Persistent, State, Stored
from ...parameters import Parameters
from ...stats import HOUR_S, Floor
from .likelihood import LevelLikelihood

# Across a longer gap, the change between two readings says nothing.
RESTART_AFTER_S = 4000.0
FIRST_READING_H = 1 / 60
# A value that has not changed is read again, but later than a 15-minute sensor's next report.
READ_AGAIN_S = 1000.0


class SensorModel(Persistent, ABC):
    """Turns one source's readings into levels that people raise, each with its likelihood."""

    levels: Annotated[dict[str, LevelLikelihood], Stored("signals")]
    last: Annotated[float | None, Stored("last")]
    read_at: Annotated[float, Stored("read_at")]

    noises: ClassVar[dict[str, float]]
    """The smallest value that means anything of each level, by its stored name."""
    repeats_count: ClassVar[bool] = True
    """Whether the same value again is a new measurement."""
    floor: Floor | None = None
    """Where the reading rests, if it is measured from there."""

    def __init__(self, config: ZoneConfig, inputs: Inputs, parameters: Parameters) -> None:
        self._parameters = parameters
        self.levels = {
            name: LevelLikelihood(noise, parameters) for name, noise in self.noises.items()
        }
        self.last, self.read_at = None, NEVER

    def update(self, channel: Channel, value: float, now: float) -> bool:
        """Read the source if it has anything new to say, and return whether it had."""
        waited_s = now - self.read_at
        is_new = value != self.last or (
            self.repeats_count and (channel.heard_at or 0) > self.read_at
        )
        if self.last is None or waited_s > RESTART_AFTER_S:
            self.restart(value)
            self.read(value, value, FIRST_READING_H)
        elif waited_s >= 1 and (is_new or waited_s >= READ_AGAIN_S):
            self.read(value, self.last, waited_s / HOUR_S)
        else:
            return False
        self.last, self.read_at = value, now
        return True

    def log_ratio(self) -> float:
        """Return the log likelihood ratio of the latest reading."""
        return sum([level.log_ratio() for level in self.levels.values()])

    def migrate(self, state: State) -> State:
        """Leave out the levels of 0.1.0 that are no longer worked out."""
        levels = state["signals"].items()
        return state | {"signals": {name: level for name, level in levels if name in self.noises}}

    @abstractmethod
    def restart(self, value: float) -> None:
        """Begin at a reading that has no recent one before it."""

    @abstractmethod
    def read(self, value: float, previous: float, hours: float) -> None:
        """Set each level from a reading, `hours` after the previous one."""
