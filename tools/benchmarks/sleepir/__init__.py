"""SLEEPIR detectors on held-out simulated nodes, their speed, and a check on a real recording."""

from pathlib import Path

from ..figures import Figure
from . import real, simulated, speed


def run(data: Path) -> list[Figure]:
    """Print the comparisons, and return the figures that have targets."""
    recording = real.load(data / "sleepir" / "pirvision.csv")
    return [*simulated.figures(), *speed.figures(), *real.figures(recording)]
