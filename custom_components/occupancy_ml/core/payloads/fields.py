"""Reads mapped fields from a message."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isfinite

from ..quantities import Quantity
from ..units import UnitError, convert, standard_spelling
from .message import Entry, FieldPath, Message

# Allows for a slow gateway and a drifting clock; anything older is being sent again.
MAX_AGE_S = 900.0


@dataclass(frozen=True, slots=True)
class Field:
    """Where a payload holds a quantity."""

    path: FieldPath
    quantity: Quantity
    unit: str | None = None
    """The payload's unit, if it is not the quantity's. One stated in a message overrides it."""


def read(message: Message, fields: Sequence[Field], now: float) -> dict[Field, float | None]:
    """Return each field's new reading, in its quantity's unit.

    None says that the device has no valid reading. A field with no news is left out.
    """
    return {
        field: _reading(entry, field)
        for field in fields
        if (entry := message.entries.get(field.path)) is not None
        and (entry.measured_at is None or now - entry.measured_at <= MAX_AGE_S)
    }


def _reading(entry: Entry, field: Field) -> float | None:
    if entry.value is None:
        return None
    if field.quantity.is_binary:
        return float(entry.value)
    if isinstance(entry.value, bool):
        return None
    stated = standard_spelling(entry.unit) if entry.unit else None
    try:
        value = convert(entry.value, stated or field.unit, field.quantity)
    except UnitError:
        return None
    return value if isfinite(value) else None
