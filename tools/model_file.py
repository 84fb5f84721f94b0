"""A model file that a user names on the command line."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from occupancy_ml.inference import MAX_FILE_BYTES, ModelError

from .recording import FileError


@contextmanager
def model_file(path: Path) -> Iterator[bytes]:
    """Yield enough of a file to load or refuse it, and name it in any refusal."""
    with path.open("rb") as file:
        data = file.read(MAX_FILE_BYTES + 1)
    try:
        yield data
    except ModelError as error:
        raise FileError(path, error) from None
