"""Detectors' answers on a run of cycles, and how often they are right."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from occupancy_ml.sleepir.cycle import Cycle
from occupancy_ml.sleepir.detectors.base import Detector

# Equal to neither truth, so it counts as an error.
UNKNOWN = -1


def answers(detector: Detector, cycles: Sequence[Cycle]) -> NDArray[np.int_]:
    """Stream the cycles, and return 1, 0 or `UNKNOWN` for each."""
    verdicts = map(detector.update, cycles)
    return np.array([UNKNOWN if verdict is None else verdict for verdict in verdicts], int)
