"""Turns PyTorch modules into layers that run in numpy. It does not import PyTorch itself."""

from typing import Any

import numpy as np

from occupancy_ml.inference import Activation, Array, LastStep, Layer, Linear, Recurrent


def torch_layers(*modules: Any) -> list[Layer]:
    """Return the layers of modules that run in turn.

    They may be Linear, RNN, GRU, LSTM, ReLU, Tanh, Sigmoid, Softmax, Dropout or Sequential. A
    recurrent module hands on its top layer's last state, as `output[:, -1]` does:

        Pipeline(inputs, [Standardise(mean, scale), *torch_layers(net.lstm, net.head)])
    """
    return [layer for module in modules for layer in _layers(module)]


def _layers(module: Any) -> list[Layer]:
    match name := type(module).__name__:
        case "Sequential":
            return torch_layers(*module)
        case "Dropout":
            return []
        case "ReLU" | "Tanh" | "Sigmoid" | "Softmax":
            return [Activation(name.lower())]
        case "Linear":
            return [Linear(*_affine(module, ""))]
        case "RNN" | "GRU" | "LSTM":
            if module.bidirectional or module.proj_size or module.mode == "RNN_RELU":
                raise TypeError(f"a bidirectional, projected or ReLU {name} cannot be exported")
            stack = (
                Recurrent(
                    name.lower(), *_affine(module, f"_ih_l{n}"), *_affine(module, f"_hh_l{n}")
                )
                for n in range(module.num_layers)
            )
            return [*stack, LastStep()]
    raise TypeError(f"{name} cannot be exported")


def _affine(module: Any, suffix: str) -> tuple[Array, Array]:
    state = {name: np.array(t.tolist(), np.float32) for name, t in module.state_dict().items()}
    weights = state[f"weight{suffix}"]
    return weights.T.copy(), state.get(f"bias{suffix}", np.zeros(len(weights), np.float32))
