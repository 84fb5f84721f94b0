"""The shipped occupancy network, in numpy. `models/occupancy/README.md` describes it.

    log odds = prior(setting) + sum over sources of weight x gain x log likelihood ratio

A source's ratio comes from its own features. Its gain, which comes from all of them, allows for
sensors that repeat or contradict each other.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ....inference import Array, load
from ...stats import clamp
from ..senses import Sense
from .weights import MOST_GAIN, TASK, WEIGHTS

# On a log scale. No reading, however wild, takes an output beyond this.
LIMIT = 9.0

_SENSE_CODES = np.eye(len(Sense))


class NetworkOutput(NamedTuple):
    """What the network makes of one moment."""

    prior: float
    """The log odds by the kind of room and the clock alone."""
    ratios: list[float]
    """Each source's log likelihood ratio, as if it were the only one."""
    shares: list[float]
    """What each source adds to the prior."""
    log_counts: list[float]
    """The logs of the count's 10 %, 50 % and 90 % quantiles, given that anyone is here."""


class OccupancyNetwork:
    """Five small multilayer perceptrons."""

    def __init__(self, data: bytes) -> None:
        self._layers = {name: each.layers for name, each in load(data, TASK).pipelines.items()}

    def __call__(
        self, features: Array, senses: Sequence[Sense], weights: Array, setting: Array
    ) -> NetworkOutput:
        """Take sources by features, and each source's sense and share of that sense."""
        sources = self._run("source", features, _SENSE_CODES.take(senses, axis=0), shared=setting)
        pooled = weights[None] @ np.maximum(sources[:, 1:], 0)
        room = self._run("room", pooled, shared=setting)
        gains = MOST_GAIN * self._run("gain", sources, shared=room[0])[:, 0]
        ratios = _limited(sources[:, 0])
        return NetworkOutput(
            prior=float(self._run("prior", setting[None])[0, 0]),
            ratios=ratios,
            shares=(weights * gains * ratios).tolist(),
            log_counts=_limited(self._run("count", room)[0]),
        )

    def _run(self, name: str, *columns: Array, shared: Array | None = None) -> Array:
        if shared is not None:
            columns = (*columns, shared[None].repeat(len(columns[0]), axis=0))
        # A product for each row: one for many rows would wake the BLAS threads.
        x = np.concatenate(columns, axis=1, dtype=np.float32)[:, None]
        for layer in self._layers[name]:
            x = layer(x)
        return x[:, 0]


def _limited(outputs: Array) -> list[float]:
    return [clamp(output, -LIMIT, LIMIT) for output in outputs.tolist()]


# Home Assistant imports this off the event loop, where a file may be read.
NETWORK = OccupancyNetwork(WEIGHTS.read_bytes())
