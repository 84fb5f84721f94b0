"""Numbers and on/off states in a table's cells."""

import re
from collections.abc import Sequence
from functools import cached_property
from math import isfinite

from occupancy_ml.states import NO_READING, ON_OFF

from .table import Table

_MARKS = re.compile(r"[.,]")
_EITHER_WAY = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,'\u2019\s])\d{3}(\1\d{3})*((?!\1)[.,]\d+)?")
_DECIMAL = re.compile(r"[^.]*\.\d+|[^,]*,\d+")
_USUAL_MARK = {",": ".", ";": ","}


class Numbers:
    """Reads decimal points, decimal commas and grouped digits, and never guesses between them."""

    def __init__(self, table: Table, positions: Sequence[int]) -> None:
        self._table, self._positions = table, positions

    def number(self, cell: str) -> float | None:
        """Return a cell's number, or None if the cell says that there is no reading."""
        text = cell.replace("\u2212", "-")
        if _EITHER_WAY.fullmatch(text):
            text = text if self._is_decimal_mark(text[-4]) else text[:-4] + text[-3:]
        elif grouped := _GROUPED.fullmatch(text):
            text = text.replace(grouped[1], "")
        try:
            value = float(text.replace(",", "."))
        except ValueError:
            if text.lower() in NO_READING:
                return None
            raise ValueError("is not a number") from None
        return value if isfinite(value) else None

    def state(self, cell: str) -> float | None:
        """Return 1 or 0 for an on/off word, or else the cell's number."""
        if (is_on := ON_OFF.get(cell.lower())) is not None:
            return float(is_on)
        try:
            return self.number(cell)
        except ValueError:
            raise ValueError("is not 1, 0, on or off") from None

    def _is_decimal_mark(self, mark: str) -> bool:
        """Decide a number like 1,234 by the others in the file, or else by the delimiter."""
        marks = self._decimal_marks
        if len(marks) == 1:
            return mark in marks
        if not marks and mark == _USUAL_MARK.get(self._table.delimiter, "."):
            return True
        raise ValueError(
            "may have a decimal or a thousands separator; save the file with commas between "
            "cells, decimal points and no thousands separators"
        )

    @cached_property
    def _decimal_marks(self) -> set[str]:
        return {
            _MARKS.findall(cell)[-1]
            for cell in self._table.cells(self._positions)
            if _DECIMAL.fullmatch(cell) and not _EITHER_WAY.fullmatch(cell)
        }
