"""Models trained on a user's labels, and the Unusual activity detector."""

from pathlib import Path

from ..figures import Figure
from . import collapses, events, zones


def run(data: Path) -> list[Figure]:
    """Run each part."""
    return [*zones.run(data), *events.run(data), *collapses.run(data)]
