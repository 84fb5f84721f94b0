"""What a detector is given."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from .shutter import SAFE_REVISION


@dataclass(frozen=True, slots=True)
class Cycle:
    """One shutter cycle's measurements."""

    time: float
    vpp_mv: tuple[float, ...]
    """Peak-to-peak signal of each module."""
    temperature_c: float
    motion: bool
    """Whether the digital PIR fired since the cycle before."""
    revision: int = SAFE_REVISION
    """Changes whenever the shutter's settings do."""
    samples_mv: NDArray[np.float32] | None = field(default=None, compare=False)
    """A row for each module, if waveforms are streamed."""

    @property
    def level_mv(self) -> float:
        """The mean of the modules' signals."""
        return sum(self.vpp_mv) / len(self.vpp_mv)
