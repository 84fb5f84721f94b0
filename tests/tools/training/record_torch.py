"""Rewrites torch_vectors.json. Run it under `./dev torch python`."""

import json
from pathlib import Path

import torch
from torch import nn


def describe(module):
    settings = ("mode", "num_layers", "bidirectional", "proj_size")
    return {
        "name": type(module).__name__,
        "settings": {name: getattr(module, name) for name in settings if hasattr(module, name)},
        "state": {name: tensor.tolist() for name, tensor in module.state_dict().items()},
    }


def record(recurrent):
    head = nn.Sequential(
        nn.Linear(3, 4), nn.ReLU(), nn.Dropout(), nn.Linear(4, 2, bias=False), nn.Sigmoid()
    ).eval()
    rows = (torch.randn(2, 6, 2) * 200).round() / 100
    last = recurrent(rows)[0][:, -1]
    return {
        "recurrent": describe(recurrent),
        "head": [describe(module) for module in head],
        "rows": rows.tolist(),
        "last": last.tolist(),
        "outputs": head(last).tolist(),
    }


if __name__ == "__main__":
    torch.manual_seed(0)
    cases = {
        cell.__name__: record(cell(2, 3, num_layers=2, batch_first=True))
        for cell in (nn.RNN, nn.GRU, nn.LSTM)
    }
    short = json.loads(json.dumps(cases), parse_float=lambda text: round(float(text), 7))
    Path(__file__).with_name("torch_vectors.json").write_text(json.dumps(short) + "\n")
