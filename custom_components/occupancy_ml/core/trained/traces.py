"""One source's recent past, as the features of Omari (2017)."""

from collections import deque
from math import sqrt
from statistics import median

from ..occupancy.stats import follow

# The paper's EMA rates of 0.1, 0.01 and 0.001 for readings 10 s apart, so any rhythm will do.
LAGS_S = (95.0, 995.0, 9995.0)
# A lesson, which is what the paper summarises.
WINDOW_S = 3600.0
# A value that stays the same counts as a reading only this often. Then a slow sensor gives the same
# changes live, where a zone steps each minute, as in a recording with a row for each reading.
REPEAT_AFTER_S = 590.0

TRANSIENTS = ("change_quick", "change_medium", "change_slow")
STATISTICS = ("mean", "median", "spread", "lowest", "highest", "range")
PEAKS = tuple(f"{name}_{end}" for name in TRANSIENTS for end in ("lowest", "highest"))
RELATIVE_RANGE = "relative_range"
WINDOWED = frozenset({*STATISTICS, *PEAKS, RELATIVE_RANGE})


class Trace:
    """Follows a figure. Its changes are the paper's y = (1 - a) y + a (r - r_before), over a."""

    def __init__(self, *, windowed: bool) -> None:
        self._value: float | None = None
        self._at = 0.0
        self._changes = [0.0] * len(LAGS_S)
        self._window: deque[tuple[float, ...]] | None = deque() if windowed else None

    def follow(self, now: float, value: float | None) -> None:
        """Take the figure now. After a time with none, it starts again at rest."""
        if value is None or self._value is None:
            self._changes, self._at = [0.0] * len(LAGS_S), now
        elif value != self._value or now - self._at >= REPEAT_AFTER_S:
            # The step is taken to have come evenly since the last reading.
            elapsed_s, self._at = max(now - self._at, 1.0), now
            rate = (value - self._value) / elapsed_s
            self._changes = [
                follow(change, rate * lag_s, elapsed_s, lag_s)
                for change, lag_s in zip(self._changes, LAGS_S, strict=True)
            ]
        self._value = value
        if (window := self._window) is not None and value is not None:
            window.append((now, value, *self._changes))
            while window[0][0] <= now - WINDOW_S:
                window.popleft()

    def read(self) -> dict[str, float]:
        """Return the features by name, or none while the figure is unknown."""
        if self._value is None:
            return {}
        features = {"value": self._value, **dict(zip(TRANSIENTS, self._changes, strict=True))}
        if self._window:
            _, values, *changes = zip(*self._window, strict=True)
            low, high, mean = min(values), max(values), sum(values) / len(values)
            spread = sqrt(sum([(value - mean) ** 2 for value in values]) / len(values))
            statistics = (mean - low, median(values) - low, spread, low, high, high - low)
            peaks = [end(change) for change in changes for end in (min, max)]
            features |= zip((*STATISTICS, *PEAKS), (*statistics, *peaks), strict=True)
            # The paper divides by the lowest alone, which is 0 for light and motion.
            features[RELATIVE_RANGE] = (high - low) / (abs(low) + 1)
        return features
