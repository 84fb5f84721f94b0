"""Trains the shipped and compared networks: `python -m` this module, naming some or none."""

import sys
from pathlib import Path

from occupancy_ml.inference import dump
from occupancy_ml.sleepir.detectors import catalogue

from ...simulation.sleepir.fleets import TRAINING
from .networks import NETWORKS, fit

# Only the benchmark reads these, so they stay out of the integration.
COMPARED = Path(__file__).parent / "compared"


def weights_file(name: str) -> Path:
    """Return where one of `NETWORKS` is kept."""
    shipped = catalogue.weights_file(name)
    return shipped if name in catalogue.NETWORKS else COMPARED / shipped.name


def main() -> None:
    """Fit each network to the training fleet."""
    runs = [(run.cycles, run.occupied) for run in TRAINING.runs()]
    for name in sys.argv[1:] or NETWORKS:
        weights_file(name).write_bytes(dump(fit(NETWORKS[name], runs)))
        print(weights_file(name), flush=True)


if __name__ == "__main__":
    main()
