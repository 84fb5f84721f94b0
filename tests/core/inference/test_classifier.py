"""Classifying the current values of named inputs."""

from dataclasses import replace

import numpy as np
import pytest

from occupancy_ml.inference import (
    Classifier,
    Doubt,
    Linear,
    Model,
    ModelError,
    Pipeline,
    Ratios,
    Verdict,
    WindowStatistics,
)

LARGER = Model(
    "classifier",
    {"scores": Pipeline(2, [Linear(np.eye(2), np.zeros(2))])},
    {
        "inputs": ["a", "b"],
        "steps": 1,
        "classes": ["first", "second"],
        "lowest": [0, 0],
        "highest": [10, 10],
    },
)


def described(**changes):
    return replace(LARGER, metadata=LARGER.metadata | changes)


def test_inputs_are_matched_by_name():
    assert Classifier(LARGER).classify({"b": 1, "other": 99, "a": 14}) == Verdict("first")


@pytest.mark.parametrize("values", [{"a": 1}, {"a": 1, "b": None}, {"a": 1, "b": np.nan}])
def test_a_missing_input_gives_unknown(values):
    assert Classifier(LARGER).classify(values) == Verdict(None, Doubt.MISSING_INPUT, "b")


@pytest.mark.parametrize("value", [-6, 16, np.inf])
def test_an_input_far_from_training_gives_unknown(value):
    verdict = Classifier(LARGER).classify({"a": value, "b": 1})
    assert verdict == Verdict(None, Doubt.UNFAMILIAR_INPUT, "a")


def test_a_window_is_the_latest_readings_and_must_be_full():
    classifier = Classifier(described(inputs=["a"], steps=2, lowest=[0], highest=[10]))
    assert classifier.classify({"a": [9, 1, 2]}).label == "second"
    assert classifier.classify({"a": [1]}).doubt is Doubt.MISSING_INPUT


@pytest.mark.parametrize(
    "changes",
    [{"inputs": "ab"}, {"classes": ["one"]}, {"steps": 2}, {"steps": 1.0}, {"lowest": [0]}],
)
def test_a_model_that_is_wrongly_described_is_refused(changes):
    with pytest.raises(ModelError, match="classifier"):
        Classifier(described(**changes))


def test_ratios_ignore_strength_and_survive_zeros():
    ratios = Pipeline(2, [Ratios()])([[3, 1], [300, 100], [0, 0]])
    assert ratios.tolist() == [[3, 1, 0.5], [300, 100, 0.5], [0, 0, 0]]


def test_window_statistics_keep_their_meaning_and_order():
    # Stored models depend on it. The columns are x, y, the length, and the length of the change.
    *statistics, distance = Pipeline(4, [WindowStatistics(2, 2)])([0, 3, 0, 4])
    shares = [0, 0.1, 0.5, 0.9, 1, 0.5, 0.5, 0.5, 0, 0, 1, 0]
    assert statistics == pytest.approx(np.outer(shares, [3, 4, 5, 5]).ravel())
    assert distance == 5


def test_scores_that_overflow_give_unknown():
    huge = Pipeline(2, [Linear(np.full((2, 2), 1e308), np.zeros(2))])
    classifier = Classifier(replace(LARGER, pipelines={"scores": huge}))
    assert classifier.classify({"a": 5, "b": 5}) == Verdict(None, Doubt.UNFAMILIAR_INPUT)


@pytest.mark.parametrize(
    "changes",
    [
        {"lowest": [None, 0]},
        {"lowest": [11, 0]},
        {"highest": [1e308, 1]},
        {"classes": ["x" * 256, "y"]},
        {"classes": ["\ud800", "y"]},
    ],
)
def test_a_range_or_name_that_cannot_be_used_is_refused(changes):
    with pytest.raises(ModelError):
        Classifier(described(**changes))
