"""How the estimate of a real recording moves with each parameter, by finite differences."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import inf
from pathlib import Path
from typing import Any, cast, get_type_hints

import numpy as np
from numpy.typing import NDArray

from occupancy_ml.config import ZoneConfig
from occupancy_ml.observations import Row
from occupancy_ml.occupancy.kinds import KIND_PRIORS, KindPrior
from occupancy_ml.occupancy.parameters import Fitted, Parameters
from occupancy_ml.occupancy.sightings import SURE
from occupancy_ml.occupancy.stats import sigmoid
from occupancy_ml.replay import ZoneReplay
from occupancy_ml.zone import Zone

from ...training.zone.examples import idle_hours
from .measures import Floats
from .recorded import Recorded

START = Parameters()
RANGES: dict[str, Fitted] = {
    name: hint.__metadata__[0]
    for name, hint in get_type_hints(Parameters, include_extras=True).items()
    if hasattr(hint, "__metadata__")
}
# The step of each finite difference, and the unit in which the fit moves a parameter.
SPREADS = np.array([(high - low) / 4 for low, high in RANGES.values()])
MOST_MOMENTS = 4000


@dataclass(frozen=True, slots=True)
class Slopes:
    """A recording's labelled moments."""

    start: Floats
    """The log odds, and the log of the count if anyone is in, under the starting parameters."""
    by_spread: Floats
    """Their changes for one spread of each parameter, along a third axis."""
    prior: KindPrior
    occupied: Floats | None
    count: Floats | None
    idle: NDArray[np.bool_]


class _NotedParameters:
    """Stands in for the starting parameters, and notes which of them a zone reads."""

    def __init__(self) -> None:
        self.names: set[str] = set()

    def __getattr__(self, name: str) -> Any:
        self.names.add(name)
        return getattr(START, name)


def measure_slopes(folder: Path) -> Slopes:
    """Replay a set under the starting parameters and with each of them moved."""
    recorded = Recorded(folder)
    truth = recorded.whole_truth.between(recorded.times[0], inf)
    picks = np.arange(len(truth.times))[:: len(truth.times) // MOST_MOMENTS + 1]
    places = np.searchsorted(recorded.times, truth.times[picks], side="right") - 1
    noted = _NotedParameters()
    start = _replay(recorded.config, recorded.rows, places, cast("Parameters", noted))
    by_spread = np.zeros((*start.shape, len(RANGES)))
    for column, (name, spread) in enumerate(zip(RANGES, SPREADS.tolist(), strict=True)):
        if name in noted.names:
            moved = replace(START, **{name: getattr(START, name) + spread})
            by_spread[..., column] = _replay(recorded.config, recorded.rows, places, moved) - start
    known = np.isfinite(start[0] + by_spread[0].sum(axis=1))
    picks, prior = picks[known], KIND_PRIORS[recorded.config.kind]
    idle = np.zeros(len(truth.times), bool)
    if truth.occupied is not None:
        idle = idle_hours(truth.times, truth.occupied == 1, truth.time_zone)
    occupied, count = (None if c is None else c[picks] for c in (truth.occupied, truth.count))
    return Slopes(start[:, known], by_spread[:, known], prior, occupied, count, idle[picks])


def _replay(
    config: ZoneConfig, rows: Sequence[Row], places: NDArray[np.intp], parameters: Parameters
) -> Floats:
    """Return the log odds and the log of the count at some rows, or NaN where it is unknown."""
    zone = Zone(config, parameters)
    player, estimator, wanted = ZoneReplay(zone), zone.estimator, set(places.tolist())
    figures = np.full((places[-1] + 1, 2), np.nan)
    for place, row in enumerate(rows[: len(figures)]):
        # With no ticks between the rows, which change little and would take most of the time.
        probability = player.step(row).probability
        if place in wanted and probability is not None:
            log_odds = estimator.unaided()[0] + estimator.policy.threshold
            if probability >= round(sigmoid(SURE), 2):  # as when a sensor sees someone
                log_odds = max(log_odds, SURE)
            figures[place] = log_odds, estimator.fusion.log_count
    return figures[places].T
