"""What a zone's model file holds."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

from ..config import ZoneConfig
from ..inference import Model, ModelError, Pipeline, dump, load

TASK = "zone"


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class ZoneModel:
    """Maps a zone's features to presence, to a count, to both or to neither."""

    method: str
    trained_until: float
    ranges: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    """The lowest and highest reading in training, by the key of each source that it needs."""
    pipelines: Mapping[str, Pipeline] = field(default_factory=dict)

    @property
    def helps(self) -> bool:
        """Whether it did better than the estimator alone. If not, it changes nothing."""
        return bool(self.pipelines)

    @classmethod
    def load(cls, data: bytes) -> Self:
        """Read a model file, or raise `ModelError`."""
        model = load(data, task=TASK)
        try:
            return cls(**model.metadata, pipelines=model.pipelines)
        except TypeError:
            raise ModelError("the model is not described") from None

    def dump(self) -> bytes:
        """Return the model file."""
        described = {
            "method": self.method,
            "trained_until": self.trained_until,
            "ranges": dict(self.ranges),
        }
        return dump(Model(TASK, self.pipelines, described))

    def match(self, config: ZoneConfig) -> dict[str, str]:
        """Return the zone's key for each of the model's sources that it has.

        Names may differ where each has only one other source of that quantity.
        """
        theirs = {source.key for source in config.sources}
        matches = {key: key for key in self.ranges.keys() & theirs}
        for key in self.ranges.keys() - theirs:
            wanted = [k for k in self.ranges.keys() - theirs if _quantity(k) == _quantity(key)]
            spare = [k for k in theirs - self.ranges.keys() if _quantity(k) == _quantity(key)]
            if len(wanted) == len(spare) == 1:
                matches[key] = spare[0]
        return matches

    def check(self, config: ZoneConfig) -> None:
        """Raise `ModelError` unless the zone has every sensor that the model needs."""
        if lacking := sorted(self.ranges.keys() - self.match(config).keys()):
            raise ModelError(f"the model needs sensors that the zone lacks: {', '.join(lacking)}")


def _quantity(key: str) -> str:
    return key.partition(".")[0]
