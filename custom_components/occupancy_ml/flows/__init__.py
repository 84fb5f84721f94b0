"""The dialogs that set the integration up."""

from typing import Any

from ..core.errors import OccupancyError

type Answers = dict[str, Any] | None


class InvalidInputError(Exception):
    """An answer that a form must ask again, with the key and placeholders of its message."""

    def __init__(self, key: str, **placeholders: str) -> None:
        super().__init__(key)
        self.key, self.placeholders = key, placeholders


def bad_model(cause: OccupancyError) -> InvalidInputError:
    """Return the error for a model file that is refused."""
    return InvalidInputError("bad_model", cause=str(cause))
