"""Features that suit a kind of input, whatever it is used to tell."""

from dataclasses import dataclass

import numpy as np

from .layer import Array, Layer

# 32 inputs have 496 pairs.
MAX_RATIO_INPUTS = 32
MAX_CHANNELS = 64
# Each pair of parts is compared on each channel.
MAX_PARTS = 100
PERCENTILES = (0, 10, 50, 90, 100)


@dataclass(frozen=True, eq=False)
class Ratios(Layer):
    """The inputs, then (a - b) / (|a| + |b|) for each pair.

    That rises with a / b, and is finite at 0. The ratio of two gas sensors tells which gas it is,
    however strong.
    """

    KIND = "ratios"

    def outputs(self, inputs: int) -> int:
        """Add one output for each pair."""
        self._require(inputs <= MAX_RATIO_INPUTS, "it has too many inputs")
        return inputs * (inputs + 1) // 2

    def __call__(self, x: Array) -> Array:
        """Compare the pairs."""
        a, b = (x[:, columns] for columns in np.triu_indices(x.shape[1], 1))
        return np.hstack([x, (a - b) / np.maximum(abs(a) + abs(b), np.finfo(float).tiny)])


@dataclass(frozen=True, eq=False)
class WindowStatistics(Layer):
    """Statistics of a window. A row is all steps of one channel, then those of the next.

    The channels are joined by their vector's length, and that of its change at each step. Each
    gives its percentiles and mean change, and its mean and spread: whole, and in equal parts.
    Last come the distances between the parts' mean vectors, which do not depend on how the sensor
    is turned.
    """

    KIND = "window_statistics"
    channels: int
    parts: int

    def outputs(self, inputs: int) -> int:
        """Give statistics for each channel and both lengths, and a distance for each pair."""
        self._require(0 < self.channels <= MAX_CHANNELS, "channels is out of range")
        self._require(self.parts <= MAX_PARTS, f"it has more than {MAX_PARTS} parts")
        steps, left_over = divmod(inputs, self.channels)
        self._require(not left_over and 0 < self.parts <= steps, "it does not fit its inputs")
        each = len(PERCENTILES) + 1 + 2 * (self.parts + 1)
        return (self.channels + 2) * each + self.parts * (self.parts - 1) // 2

    def __call__(self, x: Array) -> Array:
        """Summarise each window."""
        window = x.reshape(len(x), self.channels, -1)
        lengths = (np.linalg.norm(v, axis=1, keepdims=True) for v in (window, _change(window)))
        signals = np.concatenate([window, *lengths], axis=1)
        features = [
            *np.percentile(signals, PERCENTILES, axis=2),
            abs(_change(signals)).mean(axis=2),
        ]
        for part in (signals, *np.array_split(signals, self.parts, axis=2)):
            features += [part.mean(axis=2), part.std(axis=2)]
        means = np.stack([p.mean(axis=2) for p in np.array_split(window, self.parts, axis=2)], 1)
        first, second = np.triu_indices(self.parts, 1)
        return np.hstack([*features, np.linalg.norm(means[:, first] - means[:, second], axis=2)])


def _change(signals: Array) -> Array:
    return np.diff(signals, prepend=signals[..., :1])
