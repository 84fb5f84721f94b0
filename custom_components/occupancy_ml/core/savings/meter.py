"""A meter's use on each day, from its running totals, and the faults that make it unusable."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, tzinfo
from enum import StrEnum
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from ..clock import DAY_S
from ..errors import OccupancyError
from ..occupancy.stats import HOUR_S

# In busy days' use. A smaller fall is rounding, or a late correction by the supplier.
LARGEST_FALL_DAYS = 0.25
# A meter that reads 0 for a moment, or changes its unit, adds its whole reading at once.
LARGEST_STEP_DAYS = 10.0
# Longer than a long weekend: the heating is off, or the meter has stuck.
IDLE_DAYS = 4
# Of a day's use. No heating takes this much in one hour, day after day.
LUMP_SHARE = 0.95
# Of all that a meter has counted up. More than this is no rounding.
LARGEST_BACKWARD_SHARE = 0.05

Floats = NDArray[np.float64]


class MeterFault(StrEnum):
    """Why a meter's readings cannot be used."""

    NO_READINGS = "no_readings"
    UNIT = "unit"
    IDLE = "idle"
    RESET = "reset"
    BACKWARDS = "backwards"
    SELDOM_READ = "seldom_read"
    JUMP = "jump"
    RESCALED = "rescaled"
    TOO_HIGH = "too_high"
    TOO_LOW = "too_low"


class MeterError(OccupancyError):
    """A fault, with the day on which it shows."""

    def __init__(self, fault: MeterFault, day: date | None = None) -> None:
        super().__init__(f"meter fault {fault} on {day}")
        self.fault, self.day = fault, day


@dataclass(frozen=True, slots=True)
class Register:
    """A running total. Each is that at the end of the hour, or the day, that has this start."""

    starts: Floats
    totals: Floats
    sign: int = 1
    """-1 for what leaves the building, or goes into its battery."""

    def totals_at(self, times: Floats) -> Floats:
        """Return the last total from before each time."""
        return self.totals.take(np.searchsorted(self.starts, times) - 1, mode="clip")


def daily_use(registers: Sequence[Register], time_zone: tzinfo) -> dict[date, float]:
    """Return the use on each whole day, as over 24 hours, or raise `MeterError`.

    The first register says which days are whole. Others, such as a solar inverter's, may rest.
    """

    def day_of(moment: float) -> date:
        return datetime.fromtimestamp(moment, time_zone).date()

    if not len(starts := registers[0].starts):
        raise MeterError(MeterFault.NO_READINGS)
    if len(starts) > 2 and np.median(np.diff(starts)) > DAY_S + HOUR_S:
        raise MeterError(MeterFault.SELDOM_READ)
    registers = [register for register in registers if len(register.starts)]
    first = day_of(starts[0])
    days = [first + timedelta(n) for n in range((day_of(starts[-1]) - first).days + 2)]
    midnights = np.array([datetime.combine(day, time(), time_zone).timestamp() for day in days])
    totals = np.sum([each.sign * each.totals_at(midnights) for each in registers], axis=0)
    use = np.diff(totals) * DAY_S / np.diff(midnights)  # the clocks change on two days a year
    is_read = _is_read_at(midnights, starts)
    is_whole = is_read[:-1] & is_read[1:]
    if not is_whole.any():
        return {}
    used = use[is_whole & (use > 0)]
    busy_day = float(np.quantile(used, 0.75, method="lower")) if len(used) else 0.0
    _check_steps(registers, busy_day, day_of)
    if not busy_day:
        raise MeterError(MeterFault.IDLE)
    if _is_seldom_read(registers[0], midnights):
        raise MeterError(MeterFault.SELDOM_READ)
    return _without_idle_spells({days[n]: float(use[n]) for n in np.flatnonzero(is_whole)})


def mean_price(costs: Sequence[tuple[Register, Register]]) -> float | None:
    """Return what a unit has cost, given pairs of a meter and its cost, while both were kept."""
    paid = bought = 0.0
    for meter, cost in costs:
        if len(both := np.intersect1d(meter.starts, cost.starts)):
            _, firsts = np.unique(both // DAY_S, return_index=True)
            ends = both[np.union1d(firsts, len(both) - 1)] + HOUR_S
            spent, used = np.diff(cost.totals_at(ends)), np.diff(meter.totals_at(ends))
            paid += spent.sum() - _standing_charges(spent, used, np.diff(ends))
            bought += used.sum()
    return float(paid / bought) if paid > 0 and bought > 0 else None


def _check_steps(
    registers: Sequence[Register], busy_day: float, day_of: Callable[[float], date]
) -> None:
    # A meter that nets off solar power falls by up to what the panels make.
    made = [np.diff(each.totals).max(initial=0) for each in registers[1:] if each.sign > 0]
    if not made and _runs_backwards(registers[0]):
        raise MeterError(MeterFault.BACKWARDS)
    for register in registers:
        steps, at = np.diff(register.totals), register.starts[1:]
        if (falls := steps < -LARGEST_FALL_DAYS * busy_day - sum(made)).any():
            raise MeterError(MeterFault.RESET, day_of(at[falls][0]))
        # One that was stuck or offline catches up on all the time since it last moved.
        moved_at, moves = at[steps > 0], steps[steps > 0]
        still_days = np.maximum(np.diff(moved_at, prepend=register.starts[0]) / DAY_S, 1)
        if busy_day and (jumps := moves > LARGEST_STEP_DAYS * busy_day * still_days).any():
            raise MeterError(MeterFault.JUMP, day_of(moved_at[jumps][0]))


def _standing_charges(spent: Floats, used: Floats, seconds: Floats) -> float:
    """Return the part of the cost that no saving changes, if cost = price use + charge time."""
    terms = np.column_stack([used, seconds / DAY_S])
    (_, daily), squares, _, _ = np.linalg.lstsq(terms, spent, rcond=None)
    # With a price that varies, the two cannot be told apart.
    is_exact = len(spent) >= 7 and len(squares) and squares[0] < 0.01 * len(spent) * spent.var()
    return float(max(daily, 0) * seconds.sum() / DAY_S) if is_exact else 0.0


def _runs_backwards(register: Register) -> bool:
    """Return whether it falls as a habit, and not once or twice as when it is reset."""
    steps = np.diff(register.totals)
    falls, rises = -steps[steps < 0], steps[steps > 0]
    return bool(np.sort(falls)[:-2].sum() > LARGEST_BACKWARD_SHARE * rises.sum())


def _is_seldom_read(register: Register, midnights: Floats) -> bool:
    """Return whether most use comes in lumps, which do not say on which day it was used."""
    if _has_daily_totals(register.starts):
        return False
    is_hourly = np.diff(register.starts) <= HOUR_S  # or it is catching up after an outage
    steps, at = np.diff(register.totals)[is_hourly], register.starts[1:][is_hourly]
    day = np.searchsorted(midnights, at, side="right") - 1
    is_lump = (steps > 0) & (steps >= LUMP_SHARE * np.bincount(day, np.abs(steps), 1)[day])
    # A lump in a day's last hour is that day's, if there was one the day before too.
    is_daily = np.isin(day - 1, day[is_lump]) & (midnights[day + 1] - at <= HOUR_S)
    return bool(is_lump.sum() > 1 and steps[is_lump & ~is_daily].sum() > steps.sum() / 2)


def _has_daily_totals(starts: Floats) -> bool:
    return bool(np.diff(starts).min(initial=DAY_S) >= DAY_S - HOUR_S)


def _is_read_at(midnights: Floats, starts: Floats) -> NDArray[np.bool_]:
    """Return whether each midnight has a total: the last hour's, or a supplier's for the day."""
    before = np.searchsorted(starts, midnights) - 1
    oldest_s = DAY_S + HOUR_S if _has_daily_totals(starts) else HOUR_S
    return np.asarray((before >= 0) & (midnights - starts[before] <= oldest_s))


def _without_idle_spells(use: Mapping[date, float]) -> dict[date, float]:
    """Leave out spells of no use, with the days on which a meter may have stuck and caught up."""
    days, left_out = list(use), set[int]()
    for is_idle, group in groupby(range(len(days)), key=lambda n: use[days[n]] <= 0):
        spell = list(group)
        # One that is still going on may yet turn out to be long.
        if is_idle and (len(spell) >= IDLE_DAYS or spell[-1] == len(days) - 1):
            left_out.update(range(spell[0] - 1, spell[-1] + 2))
    return {day: use[day] for n, day in enumerate(days) if n not in left_out}
