"""How often the interval of the measured saving holds the true saving, in EnergyPlus."""

from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime, time
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from occupancy_ml.occupancy.stats import HOUR_S
from occupancy_ml.savings.comparison import (
    BEFORE_AND_AFTER,
    TRIAL,
    DailyRecords,
    days_in_like_weather,
    trial_days,
)
from occupancy_ml.savings.meter import MeterError, Register, daily_use
from occupancy_ml.savings.plausibility import check_scale, check_steady_scale
from occupancy_ml.savings.regression import (
    CONFIDENCE,
    ComparedDay,
    ComparisonDesign,
    Saving,
    estimate_saving,
)
from occupancy_ml.savings.trial import Trial

from ..figures import Figure
from ..savings.tracks import Floats
from .people import DATES, DAYS
from .simulation import MeterYear, simulate_steady, simulate_trials

# Trials were designed on Chicago's weather, and the method without one on that and Newark's.
TRIAL_WEATHER = "USA_NJ_Newark.Intl.AP.725020_TMY3.epw"
OTHER_WEATHERS = (
    "USA_CA_Fresno.Air.Terminal.723890_TMY3.epw",
    "USA_CO_Denver-Aurora-Buckley.AFB.724695_TMY3.epw",
    "USA_OK_Oklahoma.City-Will.Rogers.World.AP.723530_TMY3.epw",
    "USA_VA_Sterling-Washington.Dulles.Intl.AP.724030_TMY3.epw",
)
ALTERNATIONS = 8
TRIAL_DAYS = (24, 42, 84)
# With no trial, control is turned on after so many days, and stays on for the rest of the year.
DAYS_BEFORE = range(90, 300, 10)
# About two standard errors of the share, for the fewest cases that a row has.
SLACK = 0.04
# The mean outdoor temperature below which a case is also counted as one of the heating season.
COLD_C = 8.0

_SIDES = {True: "", False: ", no saving"}


class Case(NamedTuple):
    """What the page would say, and the truth."""

    saving: Saving | None
    true_kwh: float
    is_cold: bool = False
    is_refused: bool = False
    """Whether the meter, which is sound, was taken for faulty."""


def run(_data: Path | None) -> list[Figure]:
    """Print each method's rows, and return how often its interval holds."""
    titles = ("cases", "refused", "figures", "holds %", "shown %", "margin %", "found/true")
    print(f"{'':<34}", *(f"{title:>10}" for title in titles))
    return [*trial_figures(), *before_and_after_figures()]


def trial_figures() -> Iterator[Figure]:
    """Check trials of each length."""
    meters = simulate_trials(TRIAL_WEATHER, 1, ALTERNATIONS)
    for (saves, ending), days in product(_SIDES.items(), TRIAL_DAYS):
        name = f"Trial of {days} days{ending}"
        cases = [case for meter in meters for case in _trials(meter, days, saves=saves)]
        yield _figure(name, cases)
        _figure(f"{name}, cold", [case for case in cases if case.is_cold])


def before_and_after_figures() -> Iterator[Figure]:
    """Check the comparison that has no trial. Its errors are a climate's, so it needs several."""
    years = (simulate_steady(weather, seed) for seed, weather in enumerate(OTHER_WEATHERS, 2))
    meters = [meter for year in years for meter in year]
    for saves, ending in _SIDES.items():
        cases = [_before_and_after(m, days, saves=saves) for m in meters for days in DAYS_BEFORE]
        yield _figure(f"Before and after{ending}", cases)


def _trials(meter: MeterYear, days: int, *, saves: bool) -> Iterator[Case]:
    """Cut each alternating year into trials. With no saving, both sides keep their own setting."""
    saved_kwh = saves * (meter.without - meter.with_control).sum(axis=1)
    for year, kwh in meter.alternating:
        has_control = {day: year.has_control(day) for day in DATES}
        for start in range(0, DAYS - days + 1, days):
            span = slice(start, start + days)
            trial = Trial(DATES[start].toordinal(), year.plan[span])
            true_kwh = saved_kwh[span].mean()
            try:
                use = _read((kwh if saves else meter.without)[span], DATES[start], meter)
            except MeterError:
                yield Case(None, true_kwh, is_refused=True)
                continue
            compared = trial_days(DailyRecords(use, meter.outdoor_c, has_control), trial)
            yield _case(compared, TRIAL, true_kwh)


def _before_and_after(meter: MeterYear, days: int, *, saves: bool) -> Case:
    after = meter.with_control if saves else meter.without
    try:
        use = _read(np.concatenate([meter.without[:days], after[days:]]), DATES[0], meter)
    except MeterError:
        return Case(None, 0, is_refused=True)
    has_control = {day: day >= DATES[days] for day in DATES}
    compared = days_in_like_weather(DailyRecords(use, meter.outdoor_c, has_control))
    saved_kwh = dict(zip(DATES, (meter.without - after).sum(axis=1), strict=True))
    true_kwh = sum(saved_kwh[each.day] for each in compared) / max(len(compared), 1)
    return _case(compared, BEFORE_AND_AFTER, true_kwh)


def _case(days: Sequence[ComparedDay], design: ComparisonDesign, true_kwh: float) -> Case:
    is_cold = sum(day.outdoor_c - COLD_C for day in days) < 0
    return Case(estimate_saving(days, design), true_kwh, is_cold)


def _read(kwh: Floats, first_day: date, meter: MeterYear) -> dict[date, float]:
    """Return the days' use as the product reads it from a meter's hourly totals."""
    totals = np.cumsum([0, *kwh.ravel()])
    midnight = datetime.combine(first_day, time(), UTC).timestamp()
    use = daily_use([Register(midnight + HOUR_S * (np.arange(len(totals)) - 1.0), totals)], UTC)
    check_scale(use, is_home=meter.is_home, zones=1)
    check_steady_scale(use, meter.outdoor_c)
    return use


def _figure(name: str, cases: Sequence[Case]) -> Figure:
    """Print a row, and return the percentage of its intervals that hold the truth."""
    found = [(s.low, s.best, s.high, s.use_without, true) for s, true, *_ in cases if s]
    low, best, high, without, true = np.transpose(found)
    holds = 100 * float(np.mean((low <= true) & (true <= high)))
    counts = (len(cases), sum(case.is_refused for case in cases), len(found))
    shares = (holds, 100 * np.mean(low > 0), 100 * np.median((high - best) / without))
    ratio = f"{best.sum() / true.sum():10.2f}" if true.any() else ""
    print(f"{name:<34}", *(f"{n:10d}" for n in counts), *(f"{x:10.1f}" for x in shares), ratio)
    limits = 100 * (CONFIDENCE - SLACK), 100 * (CONFIDENCE + SLACK)
    return Figure(f"{name}: interval holds, %", holds, *limits)
