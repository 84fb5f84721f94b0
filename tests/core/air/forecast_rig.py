"""A real zone and forecaster, in a room that obeys the CO2 balance."""

import json
import random
from datetime import UTC, datetime
from math import exp

from occupancy_ml.air.forecast import Forecaster
from occupancy_ml.config import Source, ZoneConfig, ZoneKind
from occupancy_ml.observations import Observation
from occupancy_ml.quantities import Quantity
from occupancy_ml.zone import Zone

MONDAY = datetime(2026, 3, 2, tzinfo=UTC).timestamp()
OUTDOOR_PPM = 430


class Room:
    def __init__(self, *others, model=None, co2=True):
        quantities = [Quantity.CO2] * co2 + [Quantity(name) for name in others]
        sources = tuple(Source(each, periodic=not each.is_binary) for each in quantities)
        self.config = ZoneConfig(kind=ZoneKind.CLASSROOM, sources=sources, volume_m3=180)
        self.zone, self.forecaster = Zone(self.config), Forecaster(self.config, model)
        self.time, self.ppm = MONDAY, OUTDOOR_PPM
        self.random = random.Random(1)

    @property
    def co2(self):
        return self.forecaster.curves.get(Quantity.CO2)

    @property
    def outlook(self):
        return self.forecaster.outlook

    def read(self, after_s=60, **readings):
        self.time += after_s
        for source, value in readings.items():
            self.zone.observe(Observation(self.time, source, value))
        self.zone.advance(self.time)
        return self.forecaster.update(self.time, self.zone)

    def run(self, minutes, ppm_per_min=0, changes_per_h=0.8, every_min=1, **readings):
        """Let time pass, and return the outlook after each reading."""
        outlooks = []
        for _ in range(minutes // every_min):
            steady = OUTDOOR_PPM + 60 * ppm_per_min / changes_per_h
            self.ppm = steady + (self.ppm - steady) * exp(-changes_per_h * every_min / 60)
            self.read(60 * every_min, co2_ppm=self.ppm + self.random.gauss(0, 5), **readings)
            outlooks.append(self.outlook)
        return outlooks

    def saved(self):
        return json.loads(json.dumps(self.forecaster.to_state(), allow_nan=False))

    def take_over(self, other, after_s=0):
        self.time, self.ppm = other.time + after_s, other.ppm
        self.forecaster.restore(other.saved())
        return self
