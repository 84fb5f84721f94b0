"""The costliest kind of model that `train` writes."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from ...recording import read_labels, read_recording, read_zone_file
from .office import write_recording

TRAINING_DAYS = 14


@cache
def trained_model() -> bytes:
    """Return our first method for both presence and the count, whether or not it would win."""
    # Only here, so that scikit-learn is no part of the processes whose memory is measured.
    from ...training.zone import collect, comparison, train  # noqa: PLC0415

    with TemporaryDirectory() as name:
        folder = Path(name)
        write_recording(folder, TRAINING_DAYS)
        zone = read_zone_file(folder / "zone.toml")
        recording = read_recording(folder / "recording.csv", zone)
        labels = read_labels(folder / "labels.csv", zone)
        outcome = train(collect(recording.config, recording.rows, labels))
    parts = {
        contest.target.KEY: part
        for contest in (outcome.presence, outcome.count)
        if (part := comparison.fit(contest.target, contest.trials[1]))
    }
    ranges = dict.fromkeys(outcome.examples.sources, (-1e9, 1e9))
    return replace(outcome.model, parts=parts, ranges=ranges).dump()
