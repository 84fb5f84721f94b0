"""Running statistics of signals, from which the network's features are read.

Every array ends in the axes of the signals: (sources,) in a zone, and (rooms, sources) in
fitting. The same code therefore makes the features in both. A change here needs a new fit.
"""

from typing import Self

import numpy as np

from ....inference import Array
from ..senses import ACCUMULATING, Sense

STEP_S = 300
STEPS_PER_H = 12
# Time constants of the exponential means, in steps: of the signal, and of what is derived from it.
LEVEL_LAGS = (1.5, 4, 12, 48)
DERIVED_LAGS = (2, 6, 20, 72)
WEEK_H = 168
# The floor is a low point of this many hours, which reaches over one night that never emptied.
FLOOR_H = 36
# The memory of the hourly sums, in hours, and of each hour of the routine, in days.
SUMS_MEMORY_H = 200
ROUTINE_MEMORY_DAYS = 10
# After a longer silence, the change from the last reading says nothing.
RESTART_STEPS = 7
FEATURES = 62

# The arrays that change at each step, and those that change each hour.
SHORT_TERM = ("recent", "levels", "derived", "switched", "floor", "missed", "hour_sums")
LONG_TERM = ("sums", "routine", "hourly")

_DERIVED = ("rise", "fall", "roughness", "activity", "emission")
_SUMS = (
    *("steps", "level", "activity", "roughness", "changes", "fall_squared", "fall_by_excess"),
    *("peers", "activity_squared", "peers_squared", "activity_by_peers"),
)


def peer_weights(senses: Array) -> Array:
    """Return the matrix that averages, for each source, the sources of the other senses."""
    others = senses[..., :, None] != senses[..., None, :]
    weights = others / (~others).sum(axis=-1)[..., None, :]
    return np.asarray(weights / np.maximum(weights.sum(axis=-1, keepdims=True), 1))


class SignalHistory:
    """Follows signals at five-minute steps. Each is scaled by its own last week."""

    def __init__(self, senses: Array) -> None:
        shape = senses.shape
        ones = (1,) * senses.ndim
        self._level_gains = -np.expm1(-1 / np.reshape(LEVEL_LAGS, (-1, *ones)))
        self._derived_gains = -np.expm1(-1 / np.reshape(DERIVED_LAGS, (-1, 1, *ones)))
        self._lead_h = 1.5 * np.isin(senses, ACCUMULATING)
        self._has_zero = np.isin(senses, (Sense.CO2, Sense.LIGHT, Sense.POWER))
        self._peer_weights = peer_weights(senses)
        self.recent = np.zeros((4, *shape))
        """The signal now and at the last three steps."""
        self.levels = np.zeros((len(LEVEL_LAGS), *shape))
        self.derived = np.zeros((len(DERIVED_LAGS), len(_DERIVED), *shape))
        self.switched = np.zeros(shape)
        """How much of the excess came in sudden steps, as a lamp's does and daylight's does not."""
        self.floor = np.full(shape, np.inf)
        self.missed = np.full(shape, float(RESTART_STEPS))
        self.hour_sums = np.zeros((len(_SUMS), *shape))
        self.sums = np.zeros((len(_SUMS), *shape))
        self.hourly = np.full((WEEK_H, *shape), np.nan)
        """The mean of each hour that had readings, the latest first."""
        self.routine = np.zeros((2, 2, 24, *shape))
        """Summed activity and its weight, on weekdays and at weekends, by hour of the day."""
        self.week_hour = 0
        self.summarise()

    def advance(self, signals: Array, air_changes: Array | float, week_hour: int) -> None:
        """Take a step's signals, with NaN for none, and the air changes that sensors show."""
        if week_hour != self.week_hour:
            self._close_hour()
            self.week_hour = week_hour
            self.summarise()
        heard = signals == signals
        if (returned := heard & (self.missed >= RESTART_STEPS)).any():
            self._restart(returned, signals)
        self.missed = (self.missed + 1) * ~heard
        recent, levels = self.recent, self.levels
        now = np.where(heard, signals, recent[0])
        change, last_change, last_quick = now - recent[0], recent[0] - recent[1], levels[0].copy()
        recent[1:] = recent[:-1]
        recent[0] = now
        levels += self._level_gains * (now - levels)
        self.floor = np.where(heard, np.minimum(self.floor, levels[1]), self.floor)
        excess = np.maximum(now - self.floor, 0)
        slope = (levels[0] - last_quick) * STEPS_PER_H
        rise = np.maximum(slope, 0)
        size = np.abs(change)
        sudden = size > 0.15 * excess + 2 * np.abs(recent[2] - recent[3]) + 1
        self.switched = np.minimum(np.maximum(self.switched + change * sudden, 0), excess)
        roughness = np.abs(change - last_change)
        activity = np.tanh(np.maximum(excess + self._lead_h * slope, 0) / self._span)
        # The mass balance: emission = dC/dt + air changes x (C - floor).
        emission = slope + (self._decay_rate + air_changes) * excess
        derived = np.array((rise, rise - slope, roughness, activity, emission))
        self.derived += self._derived_gains * (derived - self.derived)
        fall = np.maximum(levels[1] - levels[0], 0) * (STEPS_PER_H / 2.5)
        peers = (self._peer_weights * (activity * heard)[..., None, :]).sum(axis=-1)
        self.hour_sums += heard * np.array(
            (
                *(heard, now, activity, roughness, size > 0, fall * fall, fall * excess),
                *(peers, activity * activity, peers * peers, activity * peers),
            )
        )

    def features(self) -> Array:
        """Return `FEATURES` values for each signal, along the last axis."""
        recent, levels, derived = self.recent, self.levels, self.derived
        now, span, noise = recent[0], self._span, self._noise
        floor = np.minimum(self.floor, now + span)
        changes, trends, excess = recent[:-1] - recent[1:], now - levels, now - floor
        relative = np.concatenate(
            (
                4 * changes,
                4 * trends,
                2 * np.array((excess, self.switched, now - self._low, now - self._median)),
                2 * derived[:, 0],
                2 * derived[:, 1],
                2 * derived[:, 4] / (self._decay_rate + 0.5),
            )
        )
        values = (
            relative / span,
            changes[:1] / noise,
            trends[1:3] / noise,
            derived[:, 2] / noise,
            derived[:, 3] / (self._mean_activity + 0.05),
            np.array((excess, self._has_zero * now, self._has_zero * floor)) / 3,
            (derived[:, 4] / 3)[:3],
            (derived[:, 0] - derived[:, 1])[:2] / 3,
        )
        features = np.concatenate((np.arcsinh(np.concatenate(values)), self._summary))
        return np.transpose(features, (*range(1, features.ndim), 0))

    def summarise(self) -> None:
        """Work out what holds for the present hour, from the hours before it."""
        hours = (self.hourly == self.hourly).sum(axis=0)
        low, median, high, top = _quantiles(self.hourly, (0.05, 0.5, 0.9, 0.99))
        self._low, self._median = low, median
        self._span = 0.7 * high + 0.3 * top - low + 3
        steps, _, activity, roughness, changes, fall_squared, fall_by_excess = self.sums[:7]
        steps = steps + 6
        self._noise = (roughness + 3) / steps + 0.1
        self._mean_activity = mean = (activity + 1) / steps
        # A decay gives fall = rate x excess. Weighing by the fall favours those with nobody in.
        self._decay_rate = np.minimum((fall_squared + 70) / (fall_by_excess + 100), 8)
        peers, activity_squared, peers_squared, product = self.sums[7:] / steps
        variances = (activity_squared - mean**2).clip(0) * (peers_squared - peers**2).clip(0)
        correlation = (product - mean * peers) / np.sqrt(variances + 1e-4)
        day, hour = divmod(self.week_hour, 24)
        totals, weights = self.routine
        any_day = (totals.sum(axis=0) + mean) / (weights.sum(axis=0) + 1)
        by_day = (totals + any_day) / (weights + 1)
        like_today = by_day[int(day >= 5)]
        usual = (
            *(any_day[hour], like_today[hour], like_today[hour - 1], like_today[(hour + 1) % 24]),
            *(any_day.min(axis=0), any_day.max(axis=0), any_day[9:17].mean(axis=0)),
            *by_day.mean(axis=1),
        )
        self._summary = np.array(
            (
                *(np.log((each + 0.03) / (mean + 0.03)) for each in usual),
                *(np.log(self._span / 15) / 2, np.log(self._noise), np.log(self._decay_rate)),
                *((median - low) / self._span * 3, (top - high) / self._span, 3 * mean),
                *(2 * correlation, changes / steps, np.log1p(hours) / 2.5 - 1, hours / WEEK_H),
                np.arcsinh(self._has_zero * low / 3),
            )
        )

    def has_heard(self, source: int) -> bool:
        """Return whether a source has ever had a signal."""
        return bool(self.floor[source] < np.inf)

    def held(self) -> Array:
        """Return the signals of the last step."""
        return np.where(self.missed, np.nan, self.recent[0])

    def physical_figures(self, source: int) -> dict[str, float]:
        """Return what a model that is trained on one room may read of a source, in its own unit."""
        rise, _, roughness, _, emission = self.derived[:, :, source].T.tolist()
        excess = max(float(self.recent[0, source] - self.floor[source]), 0)
        return {
            "excess": excess,
            "switched": float(self.switched[source]),
            "roughness": roughness[1],
            "rise": rise[1],
            "rise_slow": rise[2],
            "emission": emission[0],
            "emission_slow": emission[1],
        }

    def take_over(self, previous: Self) -> None:
        """Go on from another history's last steps. Its hours are borrowed only for want of any."""
        unheard = np.isinf(self.floor)
        floor = np.minimum(self.floor, previous.floor)
        for name in SHORT_TERM:
            getattr(self, name)[...] = getattr(previous, name)
        self.hourly[:FLOOR_H, unheard] = previous.hourly[:FLOOR_H, unheard]
        self.floor, self.week_hour = floor, previous.week_hour
        self.summarise()

    def interrupt(self) -> None:
        """Say that time has passed with no steps."""
        self.missed[:] = RESTART_STEPS

    def shift(self, source: int, amount: float, floor_amount: float) -> None:
        """Move one source's past, as when its sensor has recalibrated itself."""
        self.recent[:, source] += amount
        self.levels[:, source] += amount
        self.floor[source] += floor_amount
        self.hourly[:, source] += floor_amount
        self.hour_sums[1, source] += floor_amount * self.hour_sums[0, source]
        self.summarise()

    def _restart(self, returned: Array, signals: Array) -> None:
        self.recent[:, returned] = self.levels[:, returned] = signals[returned]
        self.derived[:, :, returned] = self.switched[returned] = 0
        new = returned & np.isinf(self.floor)
        self.hourly[0, new] = signals[new]
        self.summarise()

    def _close_hour(self) -> None:
        steps, level, activity = self.hour_sums[:3]
        heard, divisor = steps > 0, np.maximum(steps, 1)
        mean = (level / divisor).round(2)  # which keeps the saved state short
        self.hourly[:, heard] = np.concatenate(([mean], self.hourly[:-1]))[:, heard]
        self.floor = np.where(heard, _quantiles(self.hourly[:FLOOR_H], (0.06,))[0], self.floor)
        day, hour = divmod(self.week_hour, 24)
        routine = self.routine[:, int(day >= 5), hour]
        routine *= 1 - heard / ROUTINE_MEMORY_DAYS
        routine += (activity / divisor, heard)
        routine[:] = routine.round(3)
        self.sums *= 1 - heard / SUMS_MEMORY_H
        self.sums += self.hour_sums
        self.hour_sums[:] = 0


def _quantiles(values: Array, shares: tuple[float, ...]) -> Array:
    """Return quantiles along the first axis, of what is not NaN; 0 where there is nothing."""
    ranks = np.multiply.outer(shares, (values == values).sum(axis=0)).astype(int)
    return np.asarray(np.nan_to_num(np.take_along_axis(np.sort(values, axis=0), ranks, axis=0)))
