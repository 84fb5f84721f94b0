"""PyTorch is an optional extra, which only the networks need."""

from importlib.util import find_spec

from occupancy_ml.errors import OccupancyError


def has_torch() -> bool:
    """Return whether recurrent networks can be trained here."""
    return find_spec("torch") is not None


def missing_torch(wanted: str) -> OccupancyError:
    """Return the error that says how to get what is wanted."""
    return OccupancyError(
        f"{wanted} needs PyTorch: in the project's folder, run pip install '.[torch]'"
    )
