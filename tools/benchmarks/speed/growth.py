"""How an interface's cost grows, from the usual job to one ten times as large."""

from typing import NamedTuple

from ..figures import Figure
from .process import Usage

SCALES = (1, 10)
# In step with the job is 1, and with its square 10. The rest is for caches and a busy machine.
MOST_GROWTH = 1.5
MOST_STALL_MS = 50
# A start varies by about this share, so a smaller job cannot be told from it.
START_UP_NOISE = 0.2
NO_START_UP = Usage(0.0, 0.0)


class Cost(NamedTuple):
    """What a job took."""

    units: int
    """Its size: messages, days or the like."""
    cpu_s: float
    memory_mb: float
    stall_ms: float | None = None
    """Less garbage collection, for a job inside Home Assistant."""

    def __str__(self) -> str:
        """Return it in words."""
        each_ms = 1000 * self.cpu_s / self.units
        return (
            f"{self.units} in {self.cpu_s:.2f} s ({each_ms:.3f} ms each), {self.memory_mb:.2f} MB"
        )


def growth(name: str, usual: Cost, large: Cost, *, start_up: Usage = NO_START_UP) -> list[Figure]:
    """Print both costs, and return by how much more than the job they grew, net of start-up."""
    print(f"{name}: {usual}; {large}", flush=True)

    def figure(label: str, before: float, after: float, fixed: float) -> Figure:
        grown = max(after - fixed, 0) / max(before - fixed, START_UP_NOISE * fixed)
        return Figure(label, grown * usual.units / large.units, at_most=MOST_GROWTH)

    figures = [
        figure(f"{name}: growth of time", usual.cpu_s, large.cpu_s, start_up.cpu_s),
        figure("  of memory", usual.memory_mb, large.memory_mb, start_up.memory_mb),
    ]
    if large.stall_ms is not None:
        figures.append(Figure("  stall less collection, ms", large.stall_ms, at_most=MOST_STALL_MS))
    return figures
