"""Models trained on a user's labels, and the Unusual activity detector."""

from pathlib import Path

from ..figures import Figure
from . import collapses, events


def run(data: Path) -> list[Figure]:
    """Run each part."""
    return [*events.run(data), *collapses.run(data)]
