"""Small running statistics."""

from math import exp, expm1, log
from typing import Annotated, Self

from ..stored import Persistent, Stored

HOUR_S = 3600.0
# A floor that starts from another counts it as this many hours, which outlasts any one stay.
BORROWED_FLOOR_H = 6


def sigmoid(log_odds: float) -> float:
    """Return the probability with these log odds."""
    return 1 / (1 + exp(-max(log_odds, -50.0)))


def logit(probability: float) -> float:
    """Return the log odds of a probability."""
    return log(probability / (1 - probability))


def clamp(value: float, low: float, high: float) -> float:
    """Return the nearest value between the limits."""
    return low if value < low else min(value, high)


def follow(smoothed: float, value: float, hours: float, lag_h: float) -> float:
    """Return an exponential average, `hours` later."""
    return smoothed - (value - smoothed) * expm1(-hours / lag_h)


def inside(hour: float, start: float, length_h: float) -> float:
    """Return how many hours deep an hour of the day lies in a daily span; negative is outside."""
    return length_h / 2 - abs((hour - start - length_h / 2 + 12) % 24 - 12)


class Mean(Persistent):
    """A weighted mean that starts from a guess, and forgets as new weight comes in."""

    __slots__ = ("_guess_total", "_guess_weight", "_memory", "total", "weight")

    total: Annotated[float, Stored("total")]
    weight: Annotated[float, Stored("weight")]

    def __init__(self, guess: float, guess_weight: float, memory: float) -> None:
        self._guess_total, self._guess_weight = guess * guess_weight, guess_weight
        self._memory = memory
        self.total = self.weight = 0.0

    @property
    def value(self) -> float:
        """The mean so far."""
        return (self.total + self._guess_total) / (self.weight + self._guess_weight)

    def add(self, value: float, weight: float) -> None:
        """Take in a value."""
        keep = self._memory / (self._memory + weight)
        self.total = self.total * keep + value * weight
        self.weight = self.weight * keep + weight


class Floor(Persistent):
    """Where a reading rests: a low quantile of its latest hourly means."""

    means: Annotated[list[float], Stored("means")]
    total: Annotated[float, Stored("total")]
    hours: Annotated[float, Stored("hours")]
    value: Annotated[float, Stored("value")]

    def __init__(self, window_h: int, quantile: float) -> None:
        self._window_h, self._quantile = window_h, quantile
        self.means = []
        self.total = self.hours = self.value = 0.0

    def add(self, value: float, hours: float) -> float:
        """Take in a reading that stood for `hours`, and return the floor."""
        self.total += value * hours
        self.hours += hours
        if self.hours >= 1 or not self.means:
            self.means.append(round(self.total / self.hours, 4))  # for a short saved state
            del self.means[: -self._window_h]
            self.total = self.hours = 0.0
            self.value = sorted(self.means)[int(self._quantile * len(self.means))]
        return self.value

    def start_from(self, other: Self) -> None:
        """With no past of its own, begin where another floor now lies."""
        if other.means and not self.means:
            self.means, self.value = [other.value] * BORROWED_FLOOR_H, other.value

    def shift(self, amount: float) -> None:
        """Move the whole past, as when the sensor has recalibrated itself."""
        self.means = [mean + amount for mean in self.means]
        self.total += amount * self.hours
        self.value += amount


class Trend(Persistent):
    """A reading smoothed twice over, which gives its level and its slope."""

    level: Annotated[float, Stored("level")]
    lagged: Annotated[float, Stored("lagged")]
    per_hour: Annotated[float, Stored("per_hour")]

    def __init__(self) -> None:
        self.level = self.lagged = self.per_hour = 0.0

    def restart(self, value: float) -> None:
        """Begin again at rest."""
        self.level = self.lagged = value
        self.per_hour = 0.0

    def add(self, value: float, hours: float, level_lag_h: float, slope_lag_h: float) -> None:
        """Take in a reading, `hours` after the last."""
        self.level = follow(self.level, value, hours, level_lag_h)
        lagged = follow(self.lagged, self.level, hours, slope_lag_h)
        self.per_hour, self.lagged = (lagged - self.lagged) / hours, lagged

    def shift(self, amount: float) -> None:
        """Move the level and keep the slope."""
        self.level += amount
        self.lagged += amount
