"""A model from `occupancy-ml train`, as evidence for a zone's estimator."""

from .adviser import Adviser, ModelStatus
from .model import ZoneModel

__all__ = ["Adviser", "ModelStatus", "ZoneModel"]
