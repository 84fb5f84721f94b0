"""Recurrent layers, with PyTorch's equations and order of gates.

They take rows by steps by inputs, start from a state of zeros, and work in single precision.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .dense import sigmoid
from .layer import Array, Layer


def _rnn(driven: Array, weights: Array, bias: Array, states: Array) -> None:
    for step, drive in enumerate(driven + bias):
        np.tanh(drive + states[step] @ weights, out=states[step + 1])


def _gru(driven: Array, weights: Array, bias: Array, states: Array) -> None:
    units = len(weights)
    for step, drive in enumerate(driven):
        recalled = states[step] @ weights + bias
        gates = sigmoid(drive[:, : 2 * units] + recalled[:, : 2 * units])
        reset, update = gates[:, :units], gates[:, units:]
        new = np.tanh(drive[:, 2 * units :] + reset * recalled[:, 2 * units :])
        states[step + 1] = new + update * (states[step] - new)


def _lstm(driven: Array, weights: Array, bias: Array, states: Array) -> None:
    # sigmoid(x) = (tanh(x / 2) + 1) / 2, so that one tanh serves all four gates.
    factor = np.repeat(np.array([0.5, 0.5, 1, 0.5], np.float32), len(weights))
    shift, weights = 1 - factor, weights * factor
    memory, gates = np.zeros_like(states[0]), np.empty_like(driven[0])
    admit, keep, new, show = np.split(gates, 4, axis=1)
    for step, drive in enumerate((driven + bias) * factor):
        np.dot(states[step], weights, out=gates)
        gates += drive
        np.tanh(gates, out=gates)
        gates *= factor
        gates += shift
        memory *= keep
        memory += admit * new
        np.multiply(show, np.tanh(memory), out=states[step + 1])


# Each cell's number of gates, and the function that fills in its states after the first.
_CELLS: dict[str, tuple[int, Callable[[Array, Array, Array, Array], None]]] = {
    "rnn": (1, _rnn),
    "gru": (3, _gru),
    "lstm": (4, _lstm),
}


@dataclass(frozen=True, eq=False)
class Recurrent(Layer):
    """One layer of "rnn" (tanh), "gru" or "lstm" cells. It gives its state at every step."""

    KIND = "recurrent"
    cell: str
    input_weights: Array
    """Inputs by gates times units."""
    input_bias: Array
    state_weights: Array
    """Units by gates times units."""
    state_bias: Array

    def outputs(self, inputs: int) -> int:
        """Give one output for each unit."""
        self._require(self.cell in _CELLS, "its cell is not known")
        units, _ = self._shape("state_weights", None, None)
        width = _CELLS[self.cell][0] * units
        self._shape("state_weights", units, width)
        self._shape("input_weights", inputs, width)
        self._shape("input_bias", width)
        self._shape("state_bias", width)
        return units

    def __call__(self, x: Array) -> Array:
        """Run over the steps."""
        rows, steps, _ = x.shape
        # A product for each step: one for all of them would wake the BLAS threads.
        driven = np.ascontiguousarray(x.swapaxes(0, 1)) @ self.input_weights + self.input_bias
        states = np.zeros((steps + 1, rows, len(self.state_weights)), np.float32)
        driven, weights, bias = (
            np.asarray(array, np.float32) for array in (driven, self.state_weights, self.state_bias)
        )
        _CELLS[self.cell][1](driven, weights, bias, states)
        return states[1:].swapaxes(0, 1)


@dataclass(frozen=True, eq=False)
class LastStep(Layer):
    """Ends a stack of recurrent layers: a sequence becomes its last step."""

    KIND = "last_step"

    def outputs(self, inputs: int) -> int:
        """Keep the width."""
        return inputs

    def __call__(self, x: Array) -> Array:
        """Drop the earlier steps."""
        return x[:, -1]
