"""What each interface costs, with simulated input.

Every time is CPU time, so that a busy machine changes it little.
"""

from collections.abc import Iterable
from importlib import import_module
from pathlib import Path

from ..figures import Figure

# Imported by name, so that a process that is measured loads no other part.
PARTS = (
    "events",
    "chatter",
    "house",
    "groups",
    "recorder",
    "messages",
    "requests",
    "areas",
    "report",
    "savings",
    "commands",
    "threads",
    "year",
)


def run(_data: Path | None, parts: Iterable[str] = PARTS) -> list[Figure]:
    """Measure each part."""
    return [figure for part in parts for figure in import_module(f".{part}", __name__).figures()]
