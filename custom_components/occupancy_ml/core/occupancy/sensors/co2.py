"""CO2: the mass balance, solved for what people breathe out.

source = dC/dt + air changes x (C - fresh air)        in ppm per hour
"""

from math import hypot, log, sqrt

from ...air.quality import OUTDOOR_CO2_PPM
from ...config import ZoneConfig
from ...estimate import Reason
from ...inputs import Inputs
from ...quantities import Quantity
from ..cues import Cue, Signal
from ..habits import HABITS
from ..stats import Floor, Mean, Trend, follow
from .air import Unrest
from .base import Sensor
from .recalibration import Recalibration

SOURCE = Cue(reason=Reason.CO2, weight=0.55, noise=4, seen_asleep=True)
RISES = Cue(reason=Reason.CO2, weight=0.45, noise=2)
# CO2 also falls after everyone has left, so falls count for little.
FALL_SHARE = 0.2
# Log odds for each e-fold of source above what only people give.
BREATHING_GAIN = 2.5
# An adult at a desk breathes out 0.0045 L/s.
ADULT_PPM_M3_H = 16_200.0

# What the sensor reads in fresh air is its low point of the last day, within reason: a room
# may not have emptied yet, or may never do so.
FLOOR_WINDOW_H = 24
FLOOR_QUANTILE = 0.1
FIRST_OFFSET_PPM = 150.0
OFFSET_GROWTH_PPM_H = 15.0

# Smoothing grows with the sensor's noise, to an hour at this noise in ppm x sqrt(h).
SHORTEST_LAG_H = 0.025
NOISE_FOR_AN_HOUR = 70.0
DECAY_LAG_H = 0.15
COUNT_LAG_H = 0.06

GUESSED_AIR_CHANGES = 0.7
# Decays weigh by excess squared times hours. The guess is worth 20 min at 100 ppm.
GUESS_WEIGHT = 3e3
DECAY_MEMORY = 3e6
# A slow decay may hide people, so quick ones teach this many times more.
SLOW_DECAY_SHARE = 0.1
# Presence assumes less air than was learned, so that a slow decay is not taken for a person.
SURE_SHARE = 0.6
LEAK_AIR_CHANGES = 0.17
OPEN_DAMPER_AIR_CHANGES = 5.0
OPEN_WINDOW_AIR_CHANGES = 2.0
# Larger rooms are more often ventilated by machine.
IN_USE_VOLUME_POWER = 0.4


class Breathing(Signal):
    """The CO2 source, which above some size needs no learning."""

    def __init__(self, sure_ppm_h: float) -> None:
        super().__init__(SOURCE)
        self._sure_ppm_h = sure_ppm_h

    def weigh(self, level: float) -> tuple[float, float, float]:
        """Return what was learned, or what physics says if that is more."""
        log_odds, surprise, contrast = super().weigh(level)
        if (breaths := level / self._sure_ppm_h) > 1:
            return (
                max(log_odds, BREATHING_GAIN * log(breaths)),
                max(surprise, 2 * breaths),
                contrast,
            )
        return log_odds, surprise, contrast


class Co2(Sensor):
    """A true CO2 sensor."""

    SAVED = (
        *Sensor.SAVED,
        *("floor", "quick", "calm", "rises", "recalibration", "air_changes", "count_ppm_h"),
    )
    crowd_weight = 0.7
    headcount_weight = 1.0
    repeats_count = False  # most are polled more often than they measure

    def __init__(self, config: ZoneConfig, inputs: Inputs) -> None:
        super().__init__(config, inputs)
        habits = HABITS[config.kind]
        self._volume_m3 = config.air_volume_m3 or habits.volume_m3
        self._in_use_air_changes: float = (
            habits.in_use_air_changes * (self._volume_m3 / 100) ** IN_USE_VOLUME_POWER
        )
        self.floor = Floor(FLOOR_WINDOW_H, FLOOR_QUANTILE)
        self.quick, self.calm = Trend(), Trend()
        self.rises = Unrest(FALL_SHARE)
        self.recalibration = Recalibration()
        self.air_changes = Mean(GUESSED_AIR_CHANGES, GUESS_WEIGHT, DECAY_MEMORY)
        self.count_ppm_h = 0.0

    def make_signals(self) -> dict[str, Signal]:
        """Return the source now, and the rises of the last hour or so."""
        sure_ppm_h = HABITS[self.config.kind].breathing_ppm_h
        return {"source": Breathing(sure_ppm_h), "rises": Signal(RISES)}

    @property
    def fresh_ppm(self) -> float:
        """What this sensor would read in outdoor air."""
        outdoor_ppm = min(self.inputs.values(Quantity.OUTDOOR_CO2), default=OUTDOOR_CO2_PPM)
        offset_ppm = FIRST_OFFSET_PPM + OFFSET_GROWTH_PPM_H * len(self.floor.means)
        return min(self.floor.value, outdoor_ppm + offset_ppm)

    def restart(self, value: float) -> None:
        """Begin with no slope."""
        for smoothed in (self.quick, self.calm, self.rises):
            smoothed.restart(value)
        self.recalibration.restart()
        self.count_ppm_h = 0.0

    def read(self, value: float, previous: float, hours: float) -> None:
        """Solve the balance."""
        shift_ppm = self.recalibration.check(value - previous, hours, value - self.floor.value)
        if shift_ppm is None:
            return
        if shift_ppm:
            for smoothed in (self.floor, self.quick, self.calm, self.rises):
                smoothed.shift(shift_ppm)
        self.floor.add(value, hours)
        noise = self.recalibration.bend.value * sqrt(hours)
        lag_h = SHORTEST_LAG_H + (noise / NOISE_FOR_AN_HOUR) ** (2 / 3)
        self.quick.add(value, hours, lag_h / 2, lag_h)
        self.calm.add(value, hours, DECAY_LAG_H, DECAY_LAG_H)
        fresh_ppm, (metered, in_use) = self.fresh_ppm, self._ventilation()
        if not metered:
            self._learn_decay(self.calm.lagged - fresh_ppm, hours)

        rate, excess_ppm = self.quick.per_hour, self.quick.level - fresh_ppm
        air_changes = SURE_SHARE * self.air_changes.value + metered
        self.signals["source"].level = max(rate + (air_changes + LEAK_AIR_CHANGES) * excess_ppm, 0)
        self.signals["rises"].level = self.rises.add(value, hours)
        source = rate + (air_changes + in_use) * excess_ppm
        self.count_ppm_h = follow(self.count_ppm_h, source, hours, COUNT_LAG_H)
        self.crowd = hypot(max(self.count_ppm_h, 0) * self._volume_m3 / ADULT_PPM_M3_H, 0.9)

    def _ventilation(self) -> tuple[float, float]:
        """Return the air changes that sensors show, and those that use is assumed to add."""
        values = self.inputs.values
        metered = OPEN_WINDOW_AIR_CHANGES * any(values(Quantity.WINDOW))
        if flows := list(values(Quantity.AIRFLOW)):
            return metered + sum(flows) / self._volume_m3, self._in_use_air_changes * 0.8
        if dampers := list(values(Quantity.DAMPER)):
            metered += OPEN_DAMPER_AIR_CHANGES * max(dampers) / 100
            return metered, self._in_use_air_changes * 0.3
        return metered, self._in_use_air_changes

    def _learn_decay(self, excess_ppm: float, hours: float) -> None:
        if excess_ppm > 1 and self.calm.per_hour < 0:
            air_changes = -self.calm.per_hour / excess_ppm
            share = 1 if air_changes > self.air_changes.value else SLOW_DECAY_SHARE
            self.air_changes.add(air_changes, share * excess_ppm**2 * hours)
