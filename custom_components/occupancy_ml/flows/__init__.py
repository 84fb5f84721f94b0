"""The dialogs that set the integration up."""


class InvalidInputError(Exception):
    """An answer that a form must ask again, with the key and placeholders of its message."""

    def __init__(self, key: str, **placeholders: str) -> None:
        super().__init__(key)
        self.key, self.placeholders = key, placeholders
