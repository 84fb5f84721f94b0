"""Errors that name a file and a place in it."""

from pathlib import Path

from occupancy_ml.errors import OccupancyError

QUOTED_CHARS = 60


class FileError(OccupancyError):
    """A file that cannot be used."""

    def __init__(self, path: Path, cause: object, place: str = "") -> None:
        super().__init__(f"{path}, {place}: {cause}" if place else f"{path}: {cause}")


def quoted(value: object) -> str:
    """Return a user's value as one short line."""
    text = str(value)
    return repr(text if len(text) <= QUOTED_CHARS else f"{text[:QUOTED_CHARS]}...")


def in_words(error: Exception) -> str:
    """Return a failure as one line for the user."""
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error) if isinstance(error, OccupancyError | OSError) else repr(error)
