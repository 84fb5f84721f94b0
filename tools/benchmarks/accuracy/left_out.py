"""The parameters that were fitted without each source of recordings."""

import json
from pathlib import Path

from occupancy_ml.occupancy.parameters import FITTED, Parameters

LEFT_OUT_FILE = Path(__file__).with_suffix(".json")


def source_of(name: str) -> str:
    """Return who made a recording. Sets from one building or one team are one source."""
    return name.partition("-")[0].rstrip("0123456789")


def parameters_without(name: str) -> Parameters:
    """Return parameters that have not seen a set's source. For a new one, the shipped ones."""
    values = json.loads(LEFT_OUT_FILE.read_text(encoding="utf-8")).get(source_of(name))
    return Parameters(**values) if values else FITTED
