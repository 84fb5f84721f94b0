"""Each numpy forward pass agrees with what PyTorch gave, as stored by record_torch.py."""

import json
from pathlib import Path

import numpy as np
import pytest

from occupancy_ml.inference import Model, Pipeline, dump, load
from occupancy_ml_tools.training.export_torch import torch_layers

CASES = json.loads(Path(__file__).with_name("torch_vectors.json").read_text())


def module(name, settings, state):
    tensors = {key: np.array(values) for key, values in state.items()}
    return type(name, (), settings | {"state_dict": lambda _: tensors})()


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_stacked_cells_and_their_head_agree(case):
    recurrent = module(**case["recurrent"])
    head = type("Sequential", (list,), {})(module(**part) for part in case["head"])
    pipelines = {
        "last": Pipeline(2, torch_layers(recurrent)),
        "outputs": Pipeline(2, torch_layers(recurrent, head)),
    }
    for name, pipeline in load(dump(Model("test", pipelines))).pipelines.items():
        assert pipeline(case["rows"]) == pytest.approx(np.array(case[name]), abs=1e-5)
        assert pipeline(case["rows"][1]) == pytest.approx(case[name][1], abs=1e-5)


def test_a_bidirectional_network_is_not_exported():
    stored = CASES["GRU"]["recurrent"]
    both_ways = module("GRU", stored["settings"] | {"bidirectional": True}, stored["state"])
    with pytest.raises(TypeError, match="bidirectional"):
        torch_layers(both_ways)
