"""Scores the simulated rooms and the simulated house."""

from datetime import UTC
from math import inf

import numpy as np

from ...replay import replay
from ...simulation import house
from ...simulation.rooms import MONDAY, Room
from .measures import Floats, Scores, Truth, as_table, score

DAYS = 21
LEARNING_S = 7 * 86_400
SEED = 1
# What people commonly set: lights off after ten minutes, and heating after thirty.
TIMEOUTS_S = (600, 1800)


def score_room(room: Room) -> Scores:
    """Return a room's scores after its first week."""
    rows, people = zip(*room.simulate(DAYS, SEED), strict=True)
    times, count = np.array([row.time for row in rows]), np.array(people, dtype=float)
    truth = Truth(times, UTC, np.sign(count), count).between(MONDAY + LEARNING_S, inf)
    return score(truth, times, as_table(step.estimate for step in replay(room.config, rows)))


def score_house(days: int = DAYS) -> tuple[dict[str, Scores], dict[str, Scores]]:
    """Return each room's scores from the first day on: ours, and those of a timeout."""
    moments, estimates = zip(*house.estimate(days, SEED), strict=True)
    times = np.array([moment.time for moment in moments])
    ours, timeouts = {}, {}
    for room in house.ROOMS:
        occupied = np.array([room in moment.occupied for moment in moments], dtype=float)
        truth = Truth(times, UTC, occupied, None)
        ours[room] = score(truth, times, as_table(each[room] for each in estimates))
        motion_at = np.where([room in moment.motion for moment in moments], times, -inf)
        timeouts[room] = score(truth, times, _timeout(times - np.maximum.accumulate(motion_at)))
    return ours, timeouts


def _timeout(quiet_s: Floats) -> Floats:
    occupied, in_use = (quiet_s < timeout_s for timeout_s in TIMEOUTS_S)
    return np.column_stack([occupied, in_use, occupied]).astype(float)
