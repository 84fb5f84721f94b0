"""Who is in a node's view at each cycle, and how they move."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from occupancy_ml.sleepir.shutter import SAFE_CYCLE

from .optics import MODULES, Floats

PER_MINUTE = 60 // SAFE_CYCLE.cycle_s
PER_HOUR = 60 * PER_MINUTE
PER_DAY = 24 * PER_HOUR

# The hours in which each kind of room is used.
HOURS = {"office": (8, 18), "living": (7, 23), "bedroom": (7, 22)}
# The share of a module's view that a seated person fills. A real one made a step of about 0.7 K.
SEATED_VIEW = (0.085, 0.26)
# How near to skin temperature the surface is: in indoor clothes, in a coat, under a blanket.
CLOTHES, COAT, BLANKET = 0.6, 0.3, 0.35
LYING_VIEW_GAIN = 1.5
# Mean minutes between movements, drawn for each stay.
SEATED_FIDGET_MIN, LYING_FIDGET_MIN = (2, 45), (20, 90)
# That the digital PIR fires for a walk and for a fidget.
WALK_SEEN, FIDGET_SEEN = 0.98, 0.7
# The analog PIRs are sampled for 8 s in 30, so they miss most fidgets.
WALK_SAMPLED, FIDGET_SAMPLED = 0.6, 0.3
WALK_STIR_MV, FIDGET_STIR_MV = (100, 1200), (20, 400)
# A seat keeps a part of its sitter's warmth for some minutes.
SEAT_SHARE, SEAT_COOLING_MIN = 0.2, 5


@dataclass(frozen=True, slots=True)
class People:
    """A value for each cycle."""

    occupied: NDArray[np.bool_]
    motion: NDArray[np.bool_]
    stir_mv: Floats
    view: Floats
    """The share of each module's view that is warmed."""
    bareness: Floats


def log_uniform(random: np.random.Generator, limits: tuple[float, float]) -> float:
    """Draw a number whose order of magnitude is uniform."""
    return float(np.exp(random.uniform(*np.log(limits))))


def simulate_people(kind: str, days: int, random: np.random.Generator) -> People:
    """Fill some days with stays, passers-by and, in a bedroom, nights."""
    cycles = days * PER_DAY
    people = People(
        np.zeros(cycles, bool),
        np.zeros(cycles, bool),
        np.zeros(cycles),
        np.zeros((cycles, MODULES)),
        np.full(cycles, CLOTHES),
    )
    opens, closes = (hour * PER_HOUR for hour in HOURS[kind])
    now = 0
    for midnight in range(0, cycles, PER_DAY):
        now = max(now, midnight + opens)
        while True:
            away_min = log_uniform(random, (3, 400 if kind == "bedroom" else 150))
            if (now := now + int(away_min * PER_MINUTE)) >= midnight + closes:
                break
            if random.random() < 0.35:
                now = _walk(people, now, int(random.integers(1, 5)), random)
            else:
                lying = kind != "office" and random.random() < 0.25
                now = _stay(people, now, log_uniform(random, (8, 180)), lying, random)
        now = max(midnight + closes, int(np.flatnonzero(people.occupied).max(initial=0)))
        if kind == "bedroom":
            now = _stay(people, now + PER_HOUR // 2, random.uniform(360, 520), True, random)
    return people


def _walk(people: People, start: int, cycles: int, random: np.random.Generator) -> int:
    for cycle in range(start, min(start + cycles, len(people.occupied))):
        people.occupied[cycle] = True
        people.motion[cycle] = random.random() < WALK_SEEN
        if random.random() < WALK_SAMPLED:
            people.stir_mv[cycle] = log_uniform(random, WALK_STIR_MV)
    return start + cycles


def _stay(
    people: People, start: int, minutes: float, lying: bool, random: np.random.Generator
) -> int:
    def place() -> Floats:
        view = log_uniform(random, SEATED_VIEW) * (LYING_VIEW_GAIN if lying else 1)
        return view * random.uniform(0.6, 1.4, MODULES)

    seated = _walk(people, start, int(random.integers(1, 5)), random)
    end = min(seated + int(minutes * PER_MINUTE), len(people.occupied))
    people.occupied[seated:end] = True
    people.view[seated:end] = view = place()
    people.bareness[seated:] = BLANKET if lying else COAT if random.random() < 0.2 else CLOTHES
    fidget_cycles = PER_MINUTE * log_uniform(
        random, LYING_FIDGET_MIN if lying else SEATED_FIDGET_MIN
    )
    for cycle in seated + np.flatnonzero(random.random(max(end - seated, 0)) < 1 / fidget_cycles):
        if random.random() < 0.12:
            people.view[cycle:end] = view = place()
            _walk(people, cycle, 1, random)
            continue
        people.motion[cycle] = random.random() < FIDGET_SEEN
        if random.random() < FIDGET_SAMPLED:
            people.stir_mv[cycle] = log_uniform(random, FIDGET_STIR_MV)
    cooling = np.exp(-np.arange(len(people.occupied) - end) / (SEAT_COOLING_MIN * PER_MINUTE))
    people.view[end:] = SEAT_SHARE * view * cooling[:, None]
    return _walk(people, end, int(random.integers(1, 3)), random)
