"""The objects of our device."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from math import isnan

from bacpypes3.basetypes import PropertyIdentifier as Property, Reliability
from bacpypes3.errors import PropertyError

from ..points import NEVER_KNOWN, PointSpec
from ..references import ObjectKind
from ..units import Unit
from .encoding import (
    FALSE,
    NULL,
    Identifier,
    bits,
    context,
    enclosed,
    encoded,
    enumerated,
    object_identifier,
    text,
    typed,
    unsigned,
)

type Value = bytes | tuple[bytes, ...]
"""A tuple is an array."""
type Properties = Mapping[int, Value | Callable[[], Value]]

_NORMAL = enumerated(0)
_FAULT_BIT = 1
_FLAGS = {False: bits(4), True: bits(4, _FAULT_BIT)}
_RELIABILITY = {False: _NORMAL, True: enumerated(Reliability.unreliableOther)}
_IDENTITY = (Property.objectIdentifier, Property.objectName, Property.objectType)
_OPTIONAL = frozenset(
    {
        Property.activeText,
        Property.covIncrement,
        Property.description,
        Property.inactiveText,
        Property.reliability,
        Property.stateText,
    }
)


class BacnetObject:
    """A set of properties that can be read."""

    def __init__(self, identifier: Identifier, name: str, properties: Properties) -> None:
        self.identifier, self.name = identifier, name
        self.encoded_identifier = object_identifier(identifier)
        self._properties: Properties = {
            Property.objectIdentifier: self.encoded_identifier,
            Property.objectName: text(name),
            Property.objectType: enumerated(identifier[0]),
            **properties,
        }

    def expand(self, group: int) -> list[int] | None:
        """Return the properties that `all`, `required` or `optional` stands for."""
        if group == Property.all:
            return list(self._properties)
        if group in (Property.required, Property.optional):
            return [p for p in self._properties if (p in _OPTIONAL) == (group == Property.optional)]
        return None

    def read(self, identifier: int, index: int | None = None) -> bytes:
        """Return a property, or one element of it."""
        value = self._properties.get(identifier)
        if identifier == Property.propertyList:
            value = tuple(enumerated(p) for p in self._properties if p not in _IDENTITY)
        if value is None:
            raise PropertyError("unknownProperty")
        if callable(value):
            value = value()
        if index is None:
            return value if isinstance(value, bytes) else b"".join(value)
        if isinstance(value, bytes):
            raise PropertyError("propertyIsNotAnArray")
        if index > len(value):
            raise PropertyError("invalidArrayIndex")
        return value[index - 1] if index else unsigned(len(value))


@lru_cache(maxsize=256)
def _shared_properties(
    kind: ObjectKind, description: str, unit: Unit, increment: float, states: tuple[str, ...]
) -> Properties:
    properties: dict[int, Value] = {
        Property.description: text(description),
        Property.eventState: _NORMAL,
        Property.outOfService: FALSE,
    }
    if kind.is_analog:
        properties[Property.units] = enumerated(unit)
        properties[Property.covIncrement] = encoded(typed(kind, increment))
    elif kind.is_binary:
        properties[Property.polarity] = _NORMAL
        properties[Property.inactiveText], properties[Property.activeText] = map(text, states)
    else:
        properties[Property.numberOfStates] = unsigned(len(states))
        properties[Property.stateText] = tuple(map(text, states))
    return properties


class Point(BacnetObject):
    """An object with a present value, which is worked out only when someone wants it."""

    def __init__(
        self,
        spec: PointSpec,
        value_fn: Callable[[], float | None],
        fault_fn: Callable[[float], float] = lambda last: last,
        more: Properties | None = None,
    ) -> None:
        self.spec, self._value_fn, self._fault_fn = spec, value_fn, fault_fn
        self._last = NEVER_KNOWN
        shared = (spec.kind, spec.description, spec.unit, spec.increment, spec.states)
        super().__init__(
            (spec.kind, spec.instance),
            spec.name,
            {
                Property.presentValue: lambda: encoded(typed(spec.kind, self.state()[0])),
                Property.statusFlags: lambda: _FLAGS[self.state()[1]],
                Property.reliability: lambda: _RELIABILITY[self.state()[1]],
                **_shared_properties(*shared),
                **(more or {}),
            },
        )

    def state(self) -> tuple[float, bool]:
        """Return the present value, and whether it is at fault."""
        if (value := self._value_fn()) is None:
            return self._fault_fn(self._last), True
        self._last = value
        return value, False

    def is_news(self, state: tuple[float, bool], told: tuple[float, bool]) -> bool:
        """Return whether a subscriber that was told one state must hear of another."""
        if state[1] != told[1]:
            return True
        if state[0] == told[0] or isnan(state[0]):
            return False
        # Falling to nothing is news however small the step, and 0.3 - 0.2 is under 0.1.
        return not state[0] or abs(state[0] - told[0]) >= 0.999 * self.spec.increment

    def notification(self, state: tuple[float, bool]) -> bytes:
        """Return the list of values that tells a subscriber of a state."""
        return (
            context(0, Property.presentValue)
            + enclosed(2, encoded(typed(self.spec.kind, state[0])))
            + context(0, Property.statusFlags)
            + enclosed(2, _FLAGS[state[1]])
        )


class CommandablePoint(Point):
    """A multi-state value with a priority array. Its last state is the relinquish default."""

    def __init__(
        self,
        spec: PointSpec,
        slots_fn: Callable[[], Mapping[int, int]],
        command: Callable[[int, int | None], None],
    ) -> None:
        self.command = command
        """Takes a priority and a state, or None to relinquish."""
        default = len(spec.states)

        def array() -> Value:
            slots = slots_fn()
            return tuple(unsigned(slots[n]) if n in slots else NULL for n in range(1, 17))

        super().__init__(
            spec,
            lambda: slots[min(slots)] if (slots := slots_fn()) else default,
            more={Property.priorityArray: array, Property.relinquishDefault: unsigned(default)},
        )
