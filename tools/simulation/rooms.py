"""Simulated rooms that are used unlike those in the public recordings."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from math import expm1
from random import Random

from occupancy_ml.config import Source, ZoneConfig, ZoneKind
from occupancy_ml.observations import Observation
from occupancy_ml.quantities import Quantity

from ..recording import Row

MONDAY = datetime(2026, 1, 5, tzinfo=UTC).timestamp()
DAY_MIN = 1440
FRESH_PPM = 430.0
ADULT_PPM_M3_H = 16_200.0

Visit = tuple[float, float, int]
"""From an hour of the day until another, which may be past 24, with so many people."""


@dataclass(slots=True)
class Air:
    """A well-mixed room, and a CO2 sensor in it that lags and is noisy."""

    volume_m3: float
    random: Random
    ppm: float = FRESH_PPM
    sensed_ppm: float = FRESH_PPM

    def minute(self, people: float, air_changes: float) -> float:
        """Let a minute pass, and return the reading."""
        steady_ppm = FRESH_PPM + people * ADULT_PPM_M3_H / self.volume_m3 / air_changes
        self.ppm -= (steady_ppm - self.ppm) * expm1(-air_changes / 60)
        self.sensed_ppm += (self.ppm - self.sensed_ppm) / 3
        return round(self.random.gauss(self.sensed_ppm, 4))


@dataclass(frozen=True, slots=True, kw_only=True)
class Room:
    """A room and how it is used. Its sensors report once a minute."""

    kind: ZoneKind
    volume_m3: float
    air_changes: tuple[float, float]
    """Per hour: when empty, and when in use."""
    visits: Callable[[int, Random], list[Visit]]
    """A day's visits, given its weekday."""
    quantities: tuple[Quantity, ...] = (Quantity.CO2,)

    @property
    def config(self) -> ZoneConfig:
        """The zone that a user would set up for it."""
        sources = tuple(Source(q, periodic=not q.is_binary) for q in self.quantities)
        return ZoneConfig(kind=self.kind, sources=sources, volume_m3=self.volume_m3)

    def simulate(self, days: int, seed: int) -> Iterator[tuple[Row, int]]:
        """Yield each minute's readings, and the number of people."""
        random = Random(seed)
        headcounts = [0] * (days + 1) * DAY_MIN
        for day in range(days):
            for start, end, people in self.visits(day % 7, random):
                for minute in range(round(start * 60), round(end * 60)):
                    headcounts[day * DAY_MIN + minute] = people
        air = Air(self.volume_m3, random)
        for minute, people in enumerate(headcounts[: days * DAY_MIN]):
            time = MONDAY + 60 * minute
            readings = {
                Quantity.CO2: air.minute(people, self.air_changes[people > 0]),
                # Someone at a desk trips a motion sensor about every fourth minute.
                Quantity.MOTION: float(random.random() > 0.75**people),
                Quantity.SOUND_DB: random.gauss(34, 0.3) + random.expovariate(0.2) * (people > 0),
            }
            yield (
                Row(time, tuple(Observation(time, q, readings[q]) for q in self.quantities)),
                people,
            )


def _in_and_out(weekday: int, random: Random) -> list[Visit]:
    visits: list[Visit] = []
    hour = random.gauss(8.5, 0.5)
    while weekday < 5 and hour < 17:
        visits.append((hour, hour + random.uniform(0.25, 1.5), 1))
        hour = visits[-1][1] + random.uniform(0.2, 1.5)
    return visits


def _events(weekday: int, random: Random) -> list[Visit]:
    starts = [start for start in (10, 14, 19) if random.random() < 0.35]
    return [(start, start + random.uniform(1, 2.5), random.randint(60, 200)) for start in starts]


def _nights(weekday: int, random: Random) -> list[Visit]:
    shift = (random.gauss(22, 0.2), random.gauss(30, 0.2), random.randint(2, 4))
    return [shift] if weekday < 5 else []


_ONE_PERSON = Room(kind=ZoneKind.OFFICE, volume_m3=35, air_changes=(1, 1.3), visits=_in_and_out)
_NIGHTS = Room(kind=ZoneKind.OFFICE, volume_m3=120, air_changes=(0.8, 1.5), visits=_nights)

ROOMS = {
    "in and out, CO2": _ONE_PERSON,
    "in and out, CO2 and motion": replace(_ONE_PERSON, quantities=(Quantity.CO2, Quantity.MOTION)),
    "hall of 200, CO2": Room(
        kind=ZoneKind.CLASSROOM, volume_m3=2000, air_changes=(1.5, 3), visits=_events
    ),
    "night shifts, CO2": _NIGHTS,
    "night shifts, sound": replace(_NIGHTS, quantities=(Quantity.SOUND_DB,)),
}
