"""Labels, as the points in time that are learned from."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from math import ceil, inf

import numpy as np

from occupancy_ml.observations import Correction, Period

from ...recording import Row

# Neighbouring minutes are nearly the same example, so more add time and no accuracy.
MAX_EXAMPLES = 5000
PERIOD_STEP_S = 60.0


def recorded_part(labels: Iterable[Correction], rows: Iterable[Row]) -> Iterator[Correction]:
    """Yield what labels say of a recording's span, as a year's timetable may have a week's."""
    first, last = inf, -inf
    for row in rows:
        first, last = row.time if first == inf else first, max(last, row.time)
    last += PERIOD_STEP_S
    for label in labels:
        if label.period is None:
            if first <= label.time < last:
                yield label
        elif (start := max(label.period.start, first)) < (end := min(label.period.end, last)):
            yield replace(label, period=Period(start, end))


def moments_of(labels: Sequence[Correction]) -> list[Correction]:
    """Return evenly thinned points in time. Where labels overlap, the shorter one stands."""
    step_s = PERIOD_STEP_S * max(
        ceil(sum(map(_length_s, labels)) / PERIOD_STEP_S / MAX_EXAMPLES), 1
    )
    by_time = {}
    for label in sorted(labels, key=_length_s, reverse=True):
        if (period := label.period) is None:
            by_time[label.time] = label
            continue
        for step in range(ceil(period.start / step_s), ceil(period.end / step_s)):
            by_time[step * step_s] = replace(label, time=step * step_s, period=None)
    times = sorted(by_time)
    picks = np.unique(np.linspace(0, len(times) - 1, min(len(times), MAX_EXAMPLES)).round())
    return [by_time[times[int(pick)]] for pick in picks]


def _length_s(label: Correction) -> float:
    return label.period.end - label.period.start if label.period else 0.0
