"""A simulated house with one motion sensor a room.

A resident with a phone sleeps there, and works at a desk on three days of the week. A dog roams.
From Friday evening to Monday morning there is a guest with no phone, and the guest switch is on.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from random import Random

from occupancy_ml.config import Source, ZoneConfig, ZoneKind
from occupancy_ml.estimate import Estimate
from occupancy_ml.household import Household
from occupancy_ml.observations import Observation
from occupancy_ml.quantities import Quantity
from occupancy_ml.zone import Zone

from .rooms import MONDAY

TICK_S = 30
TICKS_PER_H = 3600 // TICK_S
ROOMS = {
    "bedroom": ZoneKind.BEDROOM,
    "guest room": ZoneKind.BEDROOM,
    "study": ZoneKind.OFFICE,
    "living room": ZoneKind.LIVING,
    "kitchen": ZoneKind.LIVING,
}
# The chance of tripping the sensor in one tick.
WALKING, BUSY, SEATED, ASLEEP = 0.9, 0.4, 0.05, 0.002
DOG_AWAKE_CHANCE, DOG_RESTING_CHANCE = 0.15, 0.003
DOG_ROOMS = ("living room", "kitchen", "study")
GUEST_HOURS = (4 * 24 + 18, 7 * 24)

Place = tuple[str | None, float]
"""A room, or None when out, and the chance of tripping its sensor."""
Plan = list[tuple[float, str | None, float]]
"""Until which hour of the day one is in which place."""


@dataclass(frozen=True, slots=True)
class Moment:
    """What the sensors read, and the truth."""

    time: float
    motion: frozenset[str]
    occupied: frozenset[str]
    phone_home: bool
    guests: bool


def _day(bedroom: str, daytime: Plan) -> Plan:
    return [
        (7, bedroom, ASLEEP),
        (7.3, bedroom, BUSY),
        (8.2, "kitchen", BUSY),
        *daytime,
        (19, "kitchen", BUSY),
        (22.6, "living room", SEATED),
        (22.9, bedroom, BUSY),
        (24, bedroom, ASLEEP),
    ]


_AT_DESK: Plan = [
    (12.3, "study", SEATED),
    (13, "kitchen", BUSY),
    (17, "study", SEATED),
    (18, None, 0),
]
_OUT: Plan = [(18, None, 0)]
_WEEKEND: Plan = [(11, "living room", SEATED), (18, None, 0)]
_VISITING: Plan = [(14, "living room", SEATED), (16, None, 0), (18, "guest room", SEATED)]
_RESIDENT_WEEK = (_AT_DESK, _OUT, _AT_DESK, _OUT, _AT_DESK, _WEEKEND, _WEEKEND)


def _places(plan: Plan, random: Random) -> list[Place]:
    """Return a day's place for each tick. One walks on entering a room and on leaving it."""
    places: list[Place] = []
    for until_h, room, chance in plan:
        if until_h < 24:
            until_h += random.uniform(-0.1, 0.1)  # noqa: PLW2901
        stay = [(room, chance)] * (round(until_h * TICKS_PER_H) - len(places))
        if chance > ASLEEP:
            stay[0] = stay[-1] = (room, WALKING)
        places += stay
    return places


def simulate(days: int, seed: int) -> Iterator[Moment]:
    """Yield the house every half minute."""
    random = Random(seed)
    dog: Place = (DOG_ROOMS[0], DOG_RESTING_CHANCE)
    for day in range(days):
        resident = _places(_day("bedroom", _RESIDENT_WEEK[day % 7]), random)
        guest = _places(_day("guest room", _VISITING), random)
        for tick, place in enumerate(resident):
            hour = day * 24 + tick / TICKS_PER_H
            visiting = GUEST_HOURS[0] <= hour % 168 < GUEST_HOURS[1]
            people = [place, guest[tick]] if visiting else [place]
            if dog[1] == DOG_AWAKE_CHANCE and random.random() < 0.1:  # up for five minutes
                dog = (dog[0], DOG_RESTING_CHANCE)
            elif random.random() < 0.005:  # about every 100 minutes
                dog = (random.choice(DOG_ROOMS), DOG_AWAKE_CHANCE)
            tripped = [room for room, chance in (*people, dog) if random.random() < chance]
            yield Moment(
                time=MONDAY + hour * 3600,
                motion=frozenset(room for room in tripped if room),
                occupied=frozenset(room for room, _ in people if room),
                phone_home=place[0] is not None,
                guests=visiting,
            )


def estimate(days: int, seed: int) -> Iterator[tuple[Moment, Mapping[str, Estimate]]]:
    """Run a zone for each room, and the household over them, as the integration does."""
    motion = Source(Quantity.MOTION)
    zones = {room: Zone(ZoneConfig(kind=kind, sources=(motion,))) for room, kind in ROOMS.items()}
    household = Household()
    for moment in simulate(days, seed):
        for room, zone in zones.items():
            zone.observe(Observation(moment.time, motion.key, float(room in moment.motion)))
        state = household.update(
            moment.time,
            moment.time / 3600 % 24,
            zones.values(),
            trackers=[moment.phone_home],
            guests=moment.guests,
            pets=True,
        )
        for zone in zones.values():
            zone.set_household(state)
        yield moment, {room: zone.advance(moment.time) for room, zone in zones.items()}
