"""Runs a zone over recorded rows, as Home Assistant runs it over live ones."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from operator import attrgetter

from occupancy_ml.air.forecast import Curve, Forecaster, Outlook
from occupancy_ml.air.quality import AirQuality
from occupancy_ml.config import ZoneConfig
from occupancy_ml.estimate import Estimate
from occupancy_ml.observations import Correction
from occupancy_ml.quantities import Quantity
from occupancy_ml.trained import ModelStatus, ZoneModel
from occupancy_ml.zone import Zone

from .recording import Row


@dataclass(frozen=True, slots=True)
class Step:
    """A row, and what the zone made of everything up to it."""

    row: Row
    estimate: Estimate
    air: AirQuality
    model_status: ModelStatus = ModelStatus.NONE
    curves: Mapping[Quantity, Curve] = field(default_factory=dict)
    outlook: Outlook = field(default_factory=Outlook)


def replay(
    config: ZoneConfig,
    rows: Iterable[Row],
    corrections: Iterable[Correction] = (),
    *,
    model: ZoneModel | None = None,
    forecaster: Forecaster | None = None,
) -> Iterator[Step]:
    """Yield a step for each row. Each correction is applied at its own time."""
    zone = Zone(config)
    zone.use_model(model)
    waiting = deque(sorted(corrections, key=attrgetter("time")))
    for row in rows:
        while waiting and waiting[0].time < row.time:
            zone.correct(waiting.popleft())
        for observation in row.observations:
            zone.observe(observation)
        while waiting and waiting[0].time == row.time:
            zone.correct(waiting.popleft())
        now = (row, zone.advance(row.time), zone.air, zone.model_status)
        if forecaster is None:
            yield Step(*now)
        else:
            forecaster.update(row.time, zone)
            yield Step(*now, forecaster.curves, forecaster.outlook)
