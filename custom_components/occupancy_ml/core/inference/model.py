"""Layers put together."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .dense import Activation, Linear, Select, Standardise
from .layer import Array, Layer, ModelError, shares
from .recurrent import LastStep, Recurrent

MAX_WIDTH = 1_000_000
# Rows are worked in blocks, so that a long table needs no more memory than a short one.
BLOCK_ROWS = 256

_STEPWISE = (Standardise, Select, Linear, Activation, Recurrent)


def _checked(width: int) -> int:
    if not 0 < width <= MAX_WIDTH:
        raise ModelError(f"a row of the model must have 1 to {MAX_WIDTH} values")
    return width


class Pipeline:
    """Layers that run in turn. Making one checks that they fit together.

    A row is `inputs` values. If there is a `LastStep` layer, a row is steps by `inputs`.
    """

    def __init__(self, inputs: int, layers: Sequence[Layer]) -> None:
        self.inputs, self.layers = inputs, tuple(layers)
        kinds = [type(layer) for layer in layers]
        self.reads_sequences = LastStep in kinds
        end = kinds.index(LastStep) if self.reads_sequences else -1
        if {Recurrent, LastStep} & set(kinds[end + 1 :]) or set(kinds[: end + 1]).difference(
            _STEPWISE, [LastStep]
        ):
            raise ModelError("the model's layers mix sequences with single rows")
        self.outputs = _checked(inputs)
        for layer in layers:
            self.outputs = _checked(layer.outputs(self.outputs))

    def __call__(self, rows: ArrayLike) -> Array:
        """Return `outputs` values for one row, or rows by `outputs` for an array of rows."""
        x = np.asarray(rows, float)
        row_axes = 2 if self.reads_sequences else 1
        if (
            x.ndim - row_axes not in (0, 1)
            or x.shape[-1] != self.inputs
            or 0 in x.shape[-row_axes:]
        ):
            raise ModelError(f"the model reads {self.inputs} inputs, but got the shape {x.shape}")
        if x.ndim == row_axes:
            return np.asarray(self._run(x[None])[0])
        outputs = np.empty((len(x), self.outputs))
        for start in range(0, len(x), BLOCK_ROWS):
            outputs[start : start + BLOCK_ROWS] = self._run(x[start : start + BLOCK_ROWS])
        return outputs

    def _run(self, x: Array) -> Array:
        for layer in self.layers:
            x = layer(x)
        return x


@dataclass(frozen=True, eq=False)
class Vote(Layer):
    """Each class's share of the votes of several classifiers."""

    KIND = "vote"
    members: tuple[Pipeline, ...]
    majority: bool
    """Whether a member votes only for its best class. Otherwise their outputs are averaged."""

    def outputs(self, inputs: int) -> int:
        """Give one output for each class."""
        shapes = {(m.inputs, m.outputs, m.reads_sequences) for m in self.members}
        fits = self.members and shapes == {(inputs, self.members[0].outputs, False)}
        self._require(fits, "its members have the wrong shape")
        return self.members[0].outputs

    def __call__(self, x: Array) -> Array:
        """Poll the members."""
        scores = np.stack([member(x) for member in self.members], axis=1)
        if self.majority:
            return shares(scores.argmax(axis=2), scores.shape[2])
        return np.asarray(scores.mean(axis=1))


@dataclass(frozen=True, eq=False)
class Model:
    """What a model file holds."""

    task: str
    """What the model is for, such as "classifier". It decides what the rest means."""
    pipelines: Mapping[str, Pipeline]
    metadata: Mapping[str, Any] = field(default_factory=dict)
    """Plain JSON for the task's own use. `load` checks only its size and nesting."""
