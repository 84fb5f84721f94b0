"""CO2: the mass balance, solved for what people breathe out.

source = dC/dt + air changes x (C - fresh air)        in ppm per hour
"""

from math import hypot, inf, log, log1p, sqrt
from typing import Annotated, ClassVar

from ....air.quality import OUTDOOR_CO2_PPM
from ....config import ZoneConfig
from ....inputs import Inputs
from ....quantities import Quantity
from ....stored import Stored
from ...kinds import KIND_PRIORS
from ...parameters import Parameters
from ...stats import Floor, Mean, Trend, follow
from .base import SensorModel
from .recalibration import Recalibration, floor_shift

# An adult at a desk breathes out 0.0045 L/s.
ADULT_PPM_M3_H = 16_200.0

# What the sensor reads in fresh air is its low point of the last day, within reason. A room may
# not have emptied yet, so that starts near outdoor air and rises no faster than a drift.
FLOOR_WINDOW_H = 24
FLOOR_QUANTILE = 0.05
FIRST_OFFSET_PPM = 150.0
DRIFT_PPM_H = 10.0
# Stale air that is not clearing has at least this source.
FAINT_PPM_H = 25.0

DECAY_LAG_H = 0.15
SUSTAINED_LAG_H = 0.2

GUESSED_AIR_CHANGES = 0.7
# A decay weighs by its excess times its fall, so the slow ones that hide people teach little.
# The guess is worth a fall of 30 ppm from 100.
GUESS_WEIGHT = 3e3
DECAY_MEMORY = 3e6
# Nearer to fresh air, or quicker, a decay is mostly noise.
LEAST_EXCESS_PPM = 40.0
MOST_AIR_CHANGES = 8.0


class MassBalance(SensorModel):
    """A true CO2 sensor."""

    floor: Annotated[Floor, Stored("floor")]
    quick: Annotated[Trend, Stored("quick")]
    calm: Annotated[Trend, Stored("calm")]
    recalibration: Annotated[Recalibration, Stored("recalibration")]
    air_changes: Annotated[Mean, Stored("air_changes")]
    fresh_ppm: Annotated[float | None, Stored("fresh_ppm", since="0.2.0")]
    source_ppm_h: Annotated[float, Stored("source_ppm_h", since="0.2.0")]
    sustained_ppm_h: Annotated[float, Stored("sustained_ppm_h", since="0.2.0")]
    count_ppm_h: Annotated[float, Stored("count_ppm_h")]

    DROPPED_KEYS = ("rises", "crowd")

    noises: ClassVar = {"source": 2.2}
    repeats_count = False  # most are polled more often than they measure

    def __init__(self, config: ZoneConfig, inputs: Inputs, parameters: Parameters) -> None:
        super().__init__(config, inputs, parameters)
        self._prior, self._inputs = KIND_PRIORS[config.kind], inputs
        self._volume_m3 = config.air_volume_m3 or self._prior.volume_m3
        self._source = self.levels["source"]
        self._windows, self._fans, self._dampers, self._outdoors = (
            inputs.of(quantity)
            for quantity in (
                Quantity.WINDOW,
                Quantity.AIRFLOW,
                Quantity.DAMPER,
                Quantity.OUTDOOR_CO2,
            )
        )
        self.floor = Floor(FLOOR_WINDOW_H, FLOOR_QUANTILE)
        self.fresh_ppm = None
        self.quick, self.calm = Trend(), Trend()
        self.recalibration = Recalibration()
        self.air_changes = Mean(GUESSED_AIR_CHANGES, GUESS_WEIGHT, DECAY_MEMORY)
        self.source_ppm_h = self.sustained_ppm_h = self.count_ppm_h = 0.0
        """The source by the least likely air change, that smoothed, and by the likeliest."""
        self.shifts_ppm: tuple[float, float] | None = None
        """How far a recalibration has just moved the readings, and the floor."""

    @property
    def people(self) -> float:
        """How many would give the source, and never under one."""
        return hypot(max(self.count_ppm_h, 0) * self._volume_m3 / ADULT_PPM_M3_H, 1)

    @property
    def is_breath(self) -> bool:
        """Whether the source is beyond doubt a person's."""
        noise_ppm_h = self._parameters.breath_over_empty * self._source.empty.value
        least_ppm_h = max(self._prior.breathing_ppm_h, noise_ppm_h)
        return min(self.source_ppm_h, 2 * self.sustained_ppm_h) > least_ppm_h

    @property
    def is_kept_up(self) -> bool:
        """Whether the reading is raised and not falling, as it would even in a sealed room."""
        least_fall_ppm_h = self._parameters.sealed_air_changes * self._excess_ppm
        return self._excess_ppm > FIRST_OFFSET_PPM and self.calm.per_hour > -least_fall_ppm_h

    @property
    def is_slow_to_clear(self) -> bool:
        """Whether the reading is raised and has a source, as when only some of a group leave."""
        return self._excess_ppm > FIRST_OFFSET_PPM and self.sustained_ppm_h > FAINT_PPM_H

    @property
    def _excess_ppm(self) -> float:
        return self.calm.level - (self.fresh_ppm or inf)

    @property
    def stale_air(self) -> bool:
        """Whether the reading is clearly above outdoor air, however long it has been so."""
        return (self.last or 0) > self._outdoor_ppm() + FIRST_OFFSET_PPM

    @property
    def may_hide_someone(self) -> bool:
        """Whether what it has come to take for normal could be someone who never leaves."""
        never_fresh = self.floor.value > self._outdoor_ppm() + FIRST_OFFSET_PPM
        return never_fresh or self.sustained_ppm_h > FAINT_PPM_H

    def log_ratio(self) -> float:
        """Return what was learned, or more for a source that only people give."""
        learned = self._source.log_ratio()
        if (breaths := self.source_ppm_h / self._prior.breathing_ppm_h) > 1:
            return max(learned, self._parameters.breathing_gain * log(breaths))
        noise_ppm_h = self._parameters.deficit_noises * self._source.scales()[0]
        return learned - log1p(max(-self.source_ppm_h, 0) / noise_ppm_h)

    def restart(self, value: float) -> None:
        """Begin with no slope."""
        self.quick.restart(value)
        self.calm.restart(value)
        self.recalibration.restart()
        self.count_ppm_h = 0.0

    def read(self, value: float, previous: float, hours: float) -> None:
        """Solve the balance."""
        shift_ppm = self.recalibration.check(value - previous, hours, value - self.floor.value)
        if shift_ppm is None:
            return
        if shift_ppm:
            self._shift(shift_ppm)
        parameters, fresh_ppm = self._parameters, self._follow_fresh_air(value, hours)
        noise = self.recalibration.bend.value * sqrt(hours)
        lag_h = parameters.shortest_co2_lag_h + (noise / parameters.noise_for_an_hour) ** (2 / 3)
        self.quick.add(value, hours, lag_h / 2, lag_h)
        self.calm.add(value, hours, DECAY_LAG_H, DECAY_LAG_H)
        metered, in_use = self._ventilation()
        if not metered:
            self._learn_decay(self.calm.lagged - fresh_ppm, hours)

        rate, excess_ppm = self.quick.per_hour, self.quick.level - fresh_ppm
        # With the size unknown, a measured airflow may come to absurdly many air changes.
        vented = min(metered, parameters.open_damper_air_changes) * max(excess_ppm, 0)
        least = min(parameters.least_air_changes, self.air_changes.value)
        self.source_ppm_h = rate + least * excess_ppm + vented
        self._source.level = level = max(self.source_ppm_h, 0.0)
        self.sustained_ppm_h = follow(self.sustained_ppm_h, level, hours, SUSTAINED_LAG_H)
        likeliest = parameters.learned_air_share * self.air_changes.value + in_use + metered
        source = rate + likeliest * excess_ppm
        self.count_ppm_h = follow(self.count_ppm_h, source, hours, parameters.count_lag_h)

    def _shift(self, shift_ppm: float) -> None:
        floor_shift_ppm = floor_shift(shift_ppm, self.floor.value, self.calm.level)
        self.shifts_ppm = shift_ppm, floor_shift_ppm
        self.floor.shift(floor_shift_ppm)
        self.quick.shift(shift_ppm)
        self.calm.shift(shift_ppm)
        if self.fresh_ppm is not None:
            self.fresh_ppm += floor_shift_ppm

    def _follow_fresh_air(self, value: float, hours: float) -> float:
        if self.fresh_ppm is None:
            known_h = len(self.floor.means)  # from history, or from an earlier release
            self.fresh_ppm = self._outdoor_ppm() + FIRST_OFFSET_PPM + DRIFT_PPM_H * known_h
        self.fresh_ppm = min(self.floor.add(value, hours), self.fresh_ppm + DRIFT_PPM_H * hours)
        return self.fresh_ppm

    def _outdoor_ppm(self) -> float:
        if not self._outdoors:
            return OUTDOOR_CO2_PPM
        return min(self._inputs.values(Quantity.OUTDOOR_CO2), default=OUTDOOR_CO2_PPM)

    def _ventilation(self) -> tuple[float, float]:
        """Return the air changes that sensors show, and those that use is assumed to add."""
        parameters, gain = self._parameters, self._parameters.metered_in_use_air_gain
        metered = parameters.open_window_air_changes * any(each.value for each in self._windows)
        if flows := [fan.value for fan in self._fans if fan.value is not None]:
            metered += sum(flows) / self._volume_m3
        elif dampers := [damper.value for damper in self._dampers if damper.value is not None]:
            metered += parameters.open_damper_air_changes * max(dampers) / 100
        else:
            gain = parameters.in_use_air_gain
        return metered, gain * self._prior.in_use_air_changes

    def _learn_decay(self, excess_ppm: float, hours: float) -> None:
        if excess_ppm > LEAST_EXCESS_PPM and self.calm.per_hour < 0:
            air_changes = min(-self.calm.per_hour / excess_ppm, MOST_AIR_CHANGES)
            self.air_changes.add(air_changes, air_changes * excess_ppm**2 * hours)
