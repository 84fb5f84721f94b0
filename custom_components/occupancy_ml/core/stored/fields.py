"""Finds the stored fields of a class from its annotations, and saves and restores them."""

from collections import deque
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, is_dataclass
from enum import Enum
from functools import cache
from inspect import Parameter, getmembers, signature
from operator import attrgetter
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    ClassVar,
    NamedTuple,
    TypeAlias,
    TypeVar,
    Union,
    get_args,
    get_origin,
    get_type_hints,
)

import numpy as np

from . import codecs
from .codecs import LOGGER, Codec, StateError, expect, unchanged

State: TypeAlias = dict[str, Any]
Record = TypeVar("Record")


@dataclass(frozen=True, slots=True)
class Stored:
    """Marks an attribute, or a property that has a setter, as stored under a key."""

    key: str
    since: str | None = None
    """The release that added the key. Where a file lacks it, the initial value stays."""
    was: str | None = None
    """The key that earlier releases used."""


class Persistent:
    """An object that is built from the configuration, and then filled from a saved state."""

    __slots__ = ()

    DROPPED_KEYS: ClassVar[tuple[str, ...]] = ()
    """Keys that earlier releases stored, and that are no longer read."""

    def to_state(self) -> State:
        """Return the stored fields as JSON, which shares nothing mutable with this object."""
        return encode(self)

    def restore(self, state: Mapping[str, Any]) -> None:
        """Set the stored fields, in the order of their declaration. A damaged state raises."""
        for name, value in _read(self.__class__, self, state):
            setattr(self, name, value)
        self._after_restore()

    def migrate(self, state: State) -> State:
        """Return a saved state in the form that the fields declare. Do not change it in place."""
        return state

    def _after_restore(self) -> None:
        """Recompute whatever is derived from the stored fields, and check that they agree."""


def encode(value: Any, keys: Container[str] | None = None) -> State:
    """Return the stored fields of an object, a dataclass or a named tuple: all, or some keys."""
    return {
        stored.key: getattr(value, name) if dump is unchanged else dump(getattr(value, name))
        for name, stored, dump, _ in _schema(value.__class__).fields
        if keys is None or stored.key in keys
    }


def decode(kind: type[Record], state: Mapping[str, Any]) -> Record:
    """Return a new dataclass or named tuple. A damaged state raises."""
    return kind(**dict(_read(kind, None, state)))


class _StoredField(NamedTuple):
    name: str
    stored: Stored
    dump: Any
    load: Any


class _Schema(NamedTuple):
    fields: tuple[_StoredField, ...]
    known_keys: frozenset[str]


def _read(kind: Any, owner: Persistent | None, state: Any) -> Iterator[tuple[str, Any]]:
    """Yield the name and value of each stored field."""
    state, schema = dict(expect(state, Mapping)), _schema(kind)
    if migrate := getattr(kind if owner is None else owner, "migrate", None):
        state = migrate(state)
    for key in state.keys() - schema.known_keys:
        LOGGER.warning("Ignoring the unknown stored key %r of %s", key, kind.__name__)
    for name, stored, _, load in schema.fields:
        key = stored.was if stored.key not in state and stored.was in state else stored.key
        if key in state:
            try:
                value = load(state[key], getattr(owner, name, None))
            except ValueError as error:
                raise StateError(f"{key}: {error}") from None
            yield name, value
        elif stored.since is None:
            complaint = f"the stored key {key!r} of {kind.__name__} is missing"
            if owner is not None or signature(kind).parameters[name].default is Parameter.empty:
                raise StateError(complaint)
            LOGGER.warning("Using a default, since %s", complaint)


@cache
def _schema(kind: type) -> _Schema:
    hints = get_type_hints(kind, include_extras=True)
    for name, member in getmembers(kind, lambda member: isinstance(member, property)):
        if member.fset:
            hints[name] = get_type_hints(member.fget, include_extras=True)["return"]
    fields = []
    for name, hint in hints.items():
        if stored := _metadata(hint, Stored):
            codec = _codec(hint)
            fields.append(_StoredField(name, stored, codec.dump, codec.load))
    keys = [key for f in fields for key in (f.stored.key, f.stored.was) if key]
    if len(keys) > len(set(keys)):
        raise TypeError(f"{kind.__name__} stores two fields under one key")
    dropped = (key for base in kind.__mro__ for key in getattr(base, "DROPPED_KEYS", ()))
    return _Schema(tuple(fields), frozenset((*keys, *dropped)))


def _metadata(hint: Any, kind: type[Record]) -> Record | None:
    return next(
        (item for item in getattr(hint, "__metadata__", ()) if isinstance(item, kind)), None
    )


def _restore_in_place(saved: Any, present: Persistent) -> Persistent:
    present.restore(saved)
    return present


# JSON does not tell 1.0 from 1, and arithmetic on truth values gives integers.
_SIMPLE: dict[Any, Codec] = {
    Any: Codec(unchanged, lambda saved, _: saved),
    float: codecs.scalar(float, int),
    int: codecs.INTEGER,
    bool: codecs.scalar(bool, int),
    str: codecs.scalar(str),
    np.ndarray: codecs.ARRAY,
}
_INTEGER_KEY = Codec(str, lambda saved, _: int(saved))
_IN_PLACE = Codec(lambda value: value.to_state(), _restore_in_place, in_place=True)


def _codec(hint: Any) -> Codec:
    origin, arguments = get_origin(hint) or hint, get_args(hint)
    if origin is Annotated:
        return _metadata(hint, Codec) or _codec(arguments[0])
    if hasattr(origin, "__value__"):  # an alias made by the `type` statement
        return _codec(origin.__value__)
    if origin in _SIMPLE:
        return _SIMPLE[origin]
    if origin in (Union, UnionType) or isinstance(hint, TypeVar):
        return _union_codec(arguments or hint.__constraints__)
    if origin is dict:
        key, item = arguments
        return codecs.mapping(_INTEGER_KEY if key is int else _codec(key), _codec(item))
    if origin is tuple and arguments[-1] is not Ellipsis:
        return codecs.row([_codec(argument) for argument in arguments])
    if origin in (list, tuple, deque, set, frozenset):
        return codecs.sequence(origin, _codec(arguments[0]))
    return _class_codec(origin)


def _union_codec(members: Sequence[Any]) -> Codec:
    options = [_codec(member) for member in members if member is not NoneType]
    codec = options[0] if len(options) == 1 else codecs.either(options)
    return codecs.optional(codec) if NoneType in members else codec


def _class_codec(kind: Any) -> Codec:
    if issubclass(kind, Persistent):
        return _IN_PLACE
    if issubclass(kind, Enum):
        return Codec(attrgetter("value"), lambda saved, _: kind(saved))
    if (is_dataclass(kind) or issubclass(kind, tuple)) and _schema(kind).fields:
        return Codec(encode, lambda saved, _: decode(kind, saved))
    if issubclass(kind, tuple):  # a named tuple with no keys is stored by position
        hints = get_type_hints(kind, include_extras=True).values()
        return codecs.row([_codec(hint) for hint in hints], kind._make)
    raise TypeError(f"{kind.__name__} has no stored fields")
