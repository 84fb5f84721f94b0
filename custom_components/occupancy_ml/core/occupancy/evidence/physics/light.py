"""Light: lamps switch and daylight creeps, so only the jumps are added up."""

from typing import Annotated, ClassVar

from ....config import ZoneConfig
from ....inputs import Inputs
from ....stored import Stored
from ...parameters import Parameters
from ...stats import follow
from .base import SensorModel


class Lamps(SensorModel):
    """An illuminance sensor."""

    lamps_lx: Annotated[float, Stored("lamps_lx")]
    change_lx: Annotated[float, Stored("change_lx")]

    DROPPED_KEYS = ("crowd",)

    noises: ClassVar = {"lamps": 5}

    def __init__(self, config: ZoneConfig, inputs: Inputs, parameters: Parameters) -> None:
        super().__init__(config, inputs, parameters)
        self.lamps_lx = self.change_lx = 0.0

    def restart(self, value: float) -> None:
        """Take any light for lamps, since a dark room would be taken for an empty one."""
        self.lamps_lx = value

    def read(self, value: float, previous: float, hours: float) -> None:
        """Add a jump to the lamps' share."""
        parameters, change_lx = self._parameters, value - previous
        least_lx = max(parameters.lamp_jump_lx, parameters.lamp_jump_share * max(value, previous))
        is_sudden = change_lx < 0 or change_lx > parameters.lamp_over_last_change * self.change_lx
        if is_sudden and abs(change_lx) > least_lx:
            self.lamps_lx += change_lx
            self.change_lx = 0.0
        else:
            # A mean, since a sensor that smooths its readings shows a lamp in several steps.
            self.change_lx = follow(self.change_lx, abs(change_lx), hours, parameters.level_lag_h)
        self.levels["lamps"].level = self.lamps_lx = max(min(self.lamps_lx, value), 0.0)
