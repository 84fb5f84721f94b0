"""Layers that act on the last axis, so on each step of a sequence too."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .layer import Array, Layer, product

# A forest says 0 or 1 of what it has seen only a few hundred times.
LEAST_PROBABILITY = 0.003


@dataclass(frozen=True, eq=False)
class Standardise(Layer):
    """(x - mean) / scale."""

    KIND = "standardise"
    mean: Array
    scale: Array

    def outputs(self, inputs: int) -> int:
        """Keep the width."""
        self._shape("mean", inputs)
        self._shape("scale", inputs)
        self._require(self.scale.all(), "scale holds a 0")
        return inputs

    def __call__(self, x: Array) -> Array:
        """Centre and scale."""
        return np.asarray((x - self.mean) / self.scale)


@dataclass(frozen=True, eq=False)
class Select(Layer):
    """Some of the columns."""

    KIND = "select"
    columns: Array

    def outputs(self, inputs: int) -> int:
        """Give one output for each chosen column."""
        return self._indices("columns", range(inputs), None)[0]

    def __call__(self, x: Array) -> Array:
        """Pick the columns."""
        return x[..., self.columns]


@dataclass(frozen=True, eq=False)
class Linear(Layer):
    """x @ weights + bias: a dense layer, a projection or a linear model."""

    KIND = "linear"
    weights: Array
    """Inputs by outputs."""
    bias: Array

    def outputs(self, inputs: int) -> int:
        """Give one output for each column of weights."""
        return self._shape("bias", self._shape("weights", inputs, None)[1])[0]

    def __call__(self, x: Array) -> Array:
        """Project."""
        return np.asarray(product(x, self.weights) + self.bias)


def sigmoid(x: Array) -> Array:
    """Return the logistic function, in a form that cannot overflow."""
    return np.asarray(0.5 * np.tanh(0.5 * x) + 0.5)


def _softmax(x: Array) -> Array:
    odds = np.exp(x - x.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))


def _logit(probabilities: Array) -> Array:
    x = probabilities.clip(LEAST_PROBABILITY, 1 - LEAST_PROBABILITY)
    return np.asarray(np.log(x / (1 - x)))


_FUNCTIONS: dict[str, Callable[[Array], Array]] = {
    "relu": lambda x: np.maximum(x, 0),
    "tanh": np.tanh,
    "sigmoid": sigmoid,
    "softmax": _softmax,
    "logit": _logit,
    "square": lambda x: np.maximum(x, 0) ** 2,  # undoes a square root, which is never negative
}


@dataclass(frozen=True, eq=False)
class Activation(Layer):
    """One of relu, tanh, sigmoid, softmax, logit and square."""

    KIND = "activation"
    function: str

    def outputs(self, inputs: int) -> int:
        """Keep the width."""
        self._require(self.function in _FUNCTIONS, "its function is not known")
        return inputs

    def __call__(self, x: Array) -> Array:
        """Apply the function."""
        return _FUNCTIONS[self.function](x)
