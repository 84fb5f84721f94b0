"""Scores one real recording, as it is and altered."""

import tomllib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from math import inf
from pathlib import Path
from random import Random

import numpy as np

from occupancy_ml.config import Source, ZoneConfig, ZoneKind
from occupancy_ml.observations import Correction, Observation
from occupancy_ml.quantities import Quantity
from occupancy_ml.trained import ZoneModel

from ...recording import Row, ZoneFile, read_labels, read_recording, read_zone_file
from ...replay import replay
from .measures import Floats, Scores, Truth, as_table, score

DAY_S = 86_400
SHIFTS_S = {"moved by 6 hours": DAY_S / 4, "moved by 3 days": 3 * DAY_S}
SPARSE_S = 600
DOOR_LOSS = 0.2
CO2_NOISE_PPM = 10
# They only describe the surroundings, so are no sensor of people to drop.
NOT_DROPPED = {Quantity.OUTDOOR_CO2, Quantity.PM25}


class Recorded:
    """A set's recording, and the truth."""

    def __init__(self, folder: Path) -> None:
        self.zone = read_zone_file(folder / "zone.toml")
        recording = read_recording(folder / "recording.csv", self.zone)
        self.config, self.rows = recording.config, list(recording.rows)
        self.times = np.array([row.time for row in self.rows])
        self.whole_truth = _read_truth(folder / "truth.csv", self.zone)
        score_from = tomllib.loads((folder / "zone.toml").read_text())["score_from"]
        self.scored_at = datetime.fromisoformat(score_from).timestamp()
        self.truth = self.whole_truth.between(self.scored_at, inf)

    def drop(self, sources: Sequence[Source]) -> None:
        """Take some sensors away."""
        self.config, rows = _without(sources, self.config, self.rows)
        self.rows = list(rows)

    def score(self, labels: Iterable[Correction] = (), model: ZoneModel | None = None) -> Scores:
        """Replay the recording, and judge its scored span."""
        steps = replay(self.config, self.rows, labels, model=model)
        return score(self.truth, self.times, as_table(step.estimate for step in steps))


def score_set(folder: Path) -> dict[str, Scores]:
    """Return a set's scores in each trial."""
    recorded = Recorded(folder)
    times, truth, whole = recorded.times, recorded.truth, recorded.whole_truth
    plain = _run(recorded.config, recorded.rows)
    trials = {
        "no labels": score(truth, times, plain),
        "20 corrections": recorded.score(read_labels(folder / "labels-20.csv", recorded.zone)),
        "first day": score(whole.between(times[0], times[0] + DAY_S), times, plain),
        "before the scored span": score(whole.between(times[0], recorded.scored_at), times, plain),
    }
    for name, altered_config, altered_rows in _alterations(recorded.config, recorded.rows):
        trials[name] = score(truth, times, _run(altered_config, altered_rows))
    return trials


def _read_truth(path: Path, zone: ZoneFile) -> Truth:
    labels = read_labels(path, zone)
    with path.open() as file:
        columns = file.readline().strip().split(",")
    occupied = np.array([label.occupied for label in labels], dtype=float)
    count = np.array([label.count for label in labels], dtype=float)
    return Truth(
        np.array([label.time for label in labels]),
        zone.config.time_zone,
        occupied if "occupied" in columns else None,
        count if "count" in columns else None,
    )


def _run(config: ZoneConfig, rows: Iterable[Row]) -> Floats:
    return as_table(step.estimate for step in replay(config, rows))


def _alterations(
    config: ZoneConfig, rows: Sequence[Row]
) -> Iterator[tuple[str, ZoneConfig, Iterable[Row]]]:
    """Yield altered copies, each with a row for every row of the original."""
    for name, shift_s in SHIFTS_S.items():
        yield name, config, _shifted(rows, shift_s)
    if config.kind is ZoneKind.HOME:
        yield "a fifth of door events lost", config, _with_lossy_doors(config, rows)
        indoors = [source for source in config.sources if source.quantity is not Quantity.DOOR]
        for start, name in enumerate(("odd", "even")):
            yield f"without the {name} sensors", *_without(indoors[start::2], config, rows)
    else:
        yield "noisy CO2", config, _with_noisy_co2(config, rows)
        yield "size unknown", replace(config, area_m2=None, volume_m3=None, capacity=None), rows
        yield "a reading every 10 minutes", config, _sparse(config, rows)
    quantities = {source.quantity for source in config.sources}
    for quantity in sorted(quantities - NOT_DROPPED) if len(quantities) > 1 else ():
        dropped = [source for source in config.sources if source.quantity is quantity]
        yield f"without {quantity}", *_without(dropped, config, rows)


def _without(
    dropped: Sequence[Source], config: ZoneConfig, rows: Iterable[Row]
) -> tuple[ZoneConfig, Iterator[Row]]:
    kept = tuple(source for source in config.sources if source not in dropped)
    keys = {source.key for source in kept}
    fewer = (Row(r.time, tuple(o for o in r.observations if o.source in keys)) for r in rows)
    return replace(config, sources=kept), fewer


def _with_noisy_co2(config: ZoneConfig, rows: Iterable[Row]) -> Iterator[Row]:
    random = Random(0)
    keys = {source.key for source in config.sources if source.quantity is Quantity.CO2}
    for row in rows:
        noisy = (
            Observation(o.time, o.source, random.gauss(o.value, CO2_NOISE_PPM))
            if o.source in keys and o.value
            else o
            for o in row.observations
        )
        yield Row(row.time, tuple(noisy))


def _shifted(rows: Iterable[Row], shift_s: float) -> Iterator[Row]:
    for row in rows:
        time = row.time + shift_s
        yield Row(time, tuple(Observation(time, o.source, o.value) for o in row.observations))


def _sparse(config: ZoneConfig, rows: Iterable[Row]) -> Iterator[Row]:
    """Keep one numeric reading in each span. On/off sensors report when they change."""
    spans = {source.key: -inf for source in config.sources if source.periodic}
    for row in rows:
        span = row.time // SPARSE_S
        kept = tuple(o for o in row.observations if spans.get(o.source) != span)
        spans |= {o.source: span for o in kept if o.source in spans}
        yield Row(row.time, kept)


def _with_lossy_doors(config: ZoneConfig, rows: Iterable[Row]) -> Iterator[Row]:
    """Lose openings at random, each with its closing."""
    random = Random(0)
    was_open = {s.key: False for s in config.sources if s.quantity is Quantity.DOOR}
    lost: dict[str, bool] = {}
    for row in rows:
        for door in (o for o in row.observations if o.source in was_open):
            if door.value and not was_open[door.source]:
                lost[door.source] = random.random() < DOOR_LOSS
            was_open[door.source] = bool(door.value)
        kept = tuple(o for o in row.observations if not (o.value and lost.get(o.source)))
        yield Row(row.time, kept)
