"""A zone in a simulated room, driven a minute at a time."""

import json
from dataclasses import replace
from datetime import datetime
from random import Random

from occupancy_ml.config import Source, ZoneConfig, ZoneKind
from occupancy_ml.observations import Correction, Observation
from occupancy_ml.quantities import Quantity
from occupancy_ml.zone import Zone
from occupancy_ml_tools.simulation.rooms import MONDAY, Air

HOUR = 3600
DAY = 24 * HOUR


def source(key):
    name, _, label = key.partition(".")
    return Source(Quantity(name), label, periodic=not Quantity(name).is_binary)


def stored(state):
    """Return a state as it comes back from disk."""
    return json.loads(json.dumps(state, allow_nan=False))


def share(estimates, field="occupied"):
    return sum(bool(getattr(estimate, field)) for estimate in estimates) / len(estimates)


class Rig:
    """`co2_ppm` follows the people in the room. Other sources report what `readings` holds."""

    def __init__(self, kind, *keys, hour=0, start=MONDAY, **settings):
        settings.setdefault("volume_m3", 40)
        self.config = ZoneConfig(kind=ZoneKind(kind), sources=tuple(map(source, keys)), **settings)
        self.zone = Zone(self.config)
        self.now = start + hour * HOUR
        self.random = Random(0)
        self.air = Air(self.config.air_volume_m3 or 40, self.random)
        self.air_changes = 1.0
        self.co2_offset = 0
        self.people = 0
        self.readings = {key: 0 for key in keys if not source(key).periodic}
        """A value, or a function that returns one, for each source."""
        self.send(self.readings)

    @property
    def estimate(self):
        return self.zone.estimate

    @property
    def local(self):
        return datetime.fromtimestamp(self.now, self.config.time_zone)

    def send(self, readings):
        for key, value in readings.items():
            self.zone.observe(Observation(self.now, key, value() if callable(value) else value))
        return self.zone.advance(self.now)

    def set(self, key, value):
        self.readings[key] = value
        return self.send({key: value})

    def pulse(self, key="motion", seconds=5):
        """Turn a sensor on and off, and return the estimate at the moment that it came on."""
        estimate = self.set(key, 1)
        self.now += seconds
        self.set(key, 0)
        return estimate

    def run(self, minutes, people=None, step_min=1):
        self.people = self.people if people is None else people
        estimates = []
        for _ in range(round(minutes / step_min)):
            self.now += 60 * step_min
            for _ in range(step_min):
                ppm = self.air.minute(self.people, self.air_changes) + self.co2_offset
            co2 = {"co2_ppm": ppm} if "co2_ppm" in self.zone.inputs.channels else {}
            estimates.append(self.send(co2 | self.readings))
        return estimates

    def until(self, hour, people=None, step_min=1):
        """Run to the next time that the local clock shows this hour."""
        minutes = (hour * 60 - self.local.hour * 60 - self.local.minute) % 1440 or 1440
        return self.run(minutes, people, step_min)

    def move(self, minutes, key="motion"):
        """Have someone trip a sensor every other minute."""
        estimates = []
        for _ in range(minutes // 2):
            self.pulse(key)
            self.now -= 5
            estimates += self.run(2)
        return estimates

    def work(self, days, start=9, end=17, people=1):
        """Run from midnight to midnight, with people in on weekdays."""
        for _ in range(days):
            self.until(start, 0, step_min=5)
            self.until(end, people * (self.local.weekday() < 5), step_min=5)
            self.until(0, 0, step_min=5)

    def correct(self, occupied, count=None, period=None):
        self.zone.correct(Correction(self.now, occupied, count, period))
        return self.zone.advance(self.now)

    def restart(self, down_s, **changes):
        state = stored(self.zone.to_state())
        self.config = replace(self.config, **changes)
        self.zone = Zone(self.config)
        self.zone.restore(state)
        self.now += down_s
        self.zone.resume(self.now)
        return self.zone.advance(self.now)

    def swap(self, zone=None):
        """Hand over to another zone, by default one that has learned nothing."""
        previous, self.zone = self.zone, zone or Zone(self.config)
        self.zone.take_over(previous, self.now)
        return self.zone.advance(self.now)

    def evidence(self, key):
        return next(each for each in self.zone.explain().evidence if each.source == key)
