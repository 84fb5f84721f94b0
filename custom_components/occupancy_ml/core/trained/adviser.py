"""Runs a model in one zone."""

from enum import StrEnum

from ..config import ZoneConfig
from ..inputs import Inputs
from .model import ZoneModel


class ModelStatus(StrEnum):
    """Whether a zone's model has a say, or why not."""

    NONE = "none"
    IN_USE = "in_use"
    NOT_HELPFUL = "not_helpful"
    MISSING_INPUT = "missing_input"
    UNFAMILIAR_INPUT = "unfamiliar_input"


class Adviser:
    """Gives the model's view while its inputs are like those that it was trained on."""

    def __init__(self, model: ZoneModel, config: ZoneConfig, inputs: Inputs) -> None:
        self.model = model
        self._channels = {key: inputs.channels[own] for key, own in model.match(config).items()}

    @property
    def status(self) -> ModelStatus:
        """Whether the model has a say."""
        if not self.model.helps:
            return ModelStatus.NOT_HELPFUL
        for key, (low, high) in self.model.ranges.items():
            if key not in self._channels or (value := self._channels[key].value) is None:
                return ModelStatus.MISSING_INPUT
            if not low <= value <= high:
                return ModelStatus.UNFAMILIAR_INPUT
        return ModelStatus.IN_USE
