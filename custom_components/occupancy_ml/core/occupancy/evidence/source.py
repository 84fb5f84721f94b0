"""One numeric source, from its reading to its share of the log odds."""

from math import exp, nan
from typing import Annotated

from ...config import ZoneConfig
from ...estimate import Reason
from ...inputs import Channel, Inputs
from ...stored import Persistent, Stored
from ..parameters import Parameters
from ..stats import Mean
from .echo import EchoDetector
from .physics.base import SensorModel
from .senses import SCALES, Sense

REASONS = {
    Sense.CO2: Reason.CO2,
    Sense.LIGHT: Reason.LIGHT,
    Sense.SOUND: Reason.SOUND,
    Sense.POWER: Reason.POWER,
    Sense.WIFI: Reason.WIFI,
    Sense.GAS: Reason.AIR,
}
# An automation can raise these by following our outputs, and people leave them on.
SWITCHED = (Sense.LIGHT, Sense.SOUND, Sense.POWER)
# A new sensor is trusted until it has shown that it says nothing.
GUESSED_STRENGTH = 1.0
STRENGTH_GUESS_H, STRENGTH_MEMORY_H = 1.0, 200.0


class NumericSource(Persistent):
    """A channel, its physical model if it has one, and what was last made of it."""

    reading: Annotated[float | None, Stored("reading")]
    model: Annotated[SensorModel | None, Stored("model")]
    echo: Annotated[EchoDetector, Stored("echo")]
    physical_ratio: Annotated[float, Stored("physical_ratio")]
    network_ratio: Annotated[float, Stored("network_ratio")]
    network_share: Annotated[float, Stored("network_share")]
    share: Annotated[float, Stored("share")]
    strength: Annotated[Mean, Stored("strength")]

    def __init__(
        self,
        channel: Channel,
        place: int,
        config: ZoneConfig,
        inputs: Inputs,
        parameters: Parameters,
    ) -> None:
        self.channel, self.key, self.place = channel, channel.source.key, place
        self.sense, self.convert, physics = SCALES[channel.source.quantity]
        self.reason, self.is_switched = REASONS[self.sense], self.sense in SWITCHED
        self.model = physics(config, inputs, parameters) if physics else None
        self.reading, self.echo = None, EchoDetector()
        self.physical_ratio = self.network_ratio = 0.0
        """Its log likelihood ratios, as if it were the only source."""
        self.network_share = 0.0
        """The network's ratio, with allowance for the other sources."""
        self.share = 0.0
        """What it adds to the zone's log odds now."""
        self.strength = Mean(GUESSED_STRENGTH, STRENGTH_GUESS_H, STRENGTH_MEMORY_H)
        """The mean size of its share."""

    @property
    def trust(self) -> float:
        """From 0, for a source that has had no say, to 1."""
        return (1 - exp(-(self.strength.value**2))) * self.echo.independence

    def read(self, now: float) -> bool:
        """Take the channel's reading, and return whether there is one."""
        self.reading = reading = self.channel.value
        if reading is None:
            self.share = self.network_share = self.network_ratio = 0.0
            return False
        if self.model and self.model.update(self.channel, reading, now):
            self.physical_ratio = self.model.log_ratio()
        return True

    def _after_restore(self) -> None:
        # Version 0.1.0 kept no ratio, and a reading that holds still would not renew it.
        if self.model and self.model.last is not None and not self.physical_ratio:
            self.physical_ratio = self.model.log_ratio()

    def signal(self) -> float:
        """Return the reading as the network takes it, or NaN if there is none."""
        return nan if self.reading is None else float(self.convert(self.reading))
