"""Recognises a thermostat's built-in programme among the changes that we did not make."""

from collections.abc import Sequence

DAY_S = 86_400.0
# Thermostats are polled, and their clocks drift.
SAME_TIME_S = 300.0
# A person may do the same thing at the same minute twice, but hardly three times.
DAYS_NEEDED = 3
# Covers a programme that acts on weekends only.
REMEMBERED_S = 15 * DAY_S
CHANGES_KEPT = 64


def remember(changes: Sequence[float], now: float) -> list[float]:
    """Return the times of recent changes, with one made now."""
    return [*(time for time in changes if now - time < REMEMBERED_S), now][-CHANGES_KEPT:]


def is_insistent(changes: Sequence[float]) -> bool:
    """Return whether the last change came on the heels of another, as no programme's does."""
    return len(changes) > 1 and changes[-1] - changes[-2] <= 2 * SAME_TIME_S


def repeats_daily(changes: Sequence[float]) -> bool:
    """Return whether the last change came at the same time of day as on earlier days."""
    ages_s = (changes[-1] - time + SAME_TIME_S for time in changes)
    return len({age // DAY_S for age in ages_s if age % DAY_S <= 2 * SAME_TIME_S}) >= DAYS_NEEDED
