"""Fitting the estimator's parameters, and the methods that it is compared with."""

import json
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from occupancy_ml.occupancy.parameters import FILE, FITTED
from occupancy_ml_tools.benchmarks.accuracy import OURS, score_set
from occupancy_ml_tools.benchmarks.accuracy.baselines import BASELINES
from occupancy_ml_tools.benchmarks.accuracy.fit import fit, fit_leaving_out
from occupancy_ml_tools.benchmarks.accuracy.left_out import (
    LEFT_OUT_FILE,
    parameters_without,
    source_of,
)
from occupancy_ml_tools.benchmarks.accuracy.slopes import RANGES, START, measure_slopes
from occupancy_ml_tools.simulation.rooms import ROOMS


@pytest.fixture
def room(tmp_path):
    folder = tmp_path / "rooms/lab-1"
    folder.mkdir(parents=True)
    (folder / "zone.toml").write_text(
        'kind = "office"\ntime_zone = "UTC"\nscore_from = "2026-01-06T00:00:00+00:00"\n'
    )
    recording, truth = ["time,co2_ppm"], ["time,occupied,count"]
    for row, people in ROOMS["in and out, CO2"].simulate(2, seed=1):
        time = datetime.fromtimestamp(row.time, UTC).isoformat()
        recording.append(f"{time},{row.observations[0].value}")
        truth.append(f"{time},{int(people > 0)},{people}")
    (folder / "recording.csv").write_text("\n".join(recording))
    (folder / "truth.csv").write_text("\n".join(truth))
    return folder


def test_sets_of_one_building_are_one_source():
    assert source_of("sdu17-study-2") == source_of("sdu-classroom-1") != source_of("graz-office")


def test_a_source_has_no_say_in_its_own_parameters(room):
    right = measure_slopes(room)
    too_shy = replace(right, start=right.start - [[3], [0]])
    fits = fit_leaving_out({"a-1": right, "b-1": too_shy, "b-2": too_shy})
    assert fits["b"] == fit([right])
    assert fits["a"]["bias"] > fits["b"]["bias"]
    assert fits["a"]["light_gain"] == START.light_gain  # no room here has a light sensor


def test_the_saved_fits_have_each_parameter_within_its_range():
    for values in (json.loads(FILE.read_text()), *json.loads(LEFT_OUT_FILE.read_text()).values()):
        assert values.keys() == RANGES.keys()
        assert all(low <= values[name] <= high for name, (low, high) in RANGES.items())


def test_only_a_source_that_the_fit_never_saw_is_scored_with_the_shipped_parameters():
    assert parameters_without("lab-1") == FITTED != parameters_without("robod-office-9")


def test_each_baseline_beats_chance_and_loses_to_the_estimator(room):
    scores = score_set(room)
    for name in BASELINES:
        assert scores[OURS]["presence"] < scores[name]["presence"] < 0.5
