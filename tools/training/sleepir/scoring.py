"""Detectors' answers on a run of cycles, and how often they are right."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from occupancy_ml.inference import Array
from occupancy_ml.sleepir.cycle import Cycle
from occupancy_ml.sleepir.detectors.base import Detector
from occupancy_ml.sleepir.detectors.network import STEPS, NetworkDetector

# Equal to neither truth, so it counts as an error.
UNKNOWN = -1


def answers(detector: Detector, cycles: Sequence[Cycle]) -> NDArray[np.int_]:
    """Stream the cycles, and return 1, 0 or `UNKNOWN` for each."""
    verdicts = map(detector.update, cycles)
    return np.array([UNKNOWN if verdict is None else verdict for verdict in verdicts], int)


def network_answers(detector: NetworkDetector, rows: Array, at: NDArray[np.int_]) -> Array:
    """Return what `answers` would at some cycles of an unbroken run, many times faster.

    `rows` is the run as the network's inputs, and each of `at` has a full window behind it.
    """
    if detector.pipeline.reads_sequences:
        rows, at = sliding_window_view(rows, STEPS, axis=0).swapaxes(1, 2), at - (STEPS - 1)
    return (detector.pipeline(rows[at])[:, -1] > 0.5).astype(int)
