"""A model from `occupancy-ml train`, as evidence for a zone's estimator."""

from .adviser import Adviser, ModelStatus
from .features import Features
from .model import ZoneModel

__all__ = ["Adviser", "Features", "ModelStatus", "ZoneModel"]
