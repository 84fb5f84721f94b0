"""Values as they go on the wire.

Answers are joined from bytes that were encoded once. bacpypes3's own objects take a millisecond
each to build, and would encode the whole object list again for each index that is read.
"""

from typing import Any

from bacpypes3.primitivedata import (
    BitString,
    Boolean,
    CharacterString,
    Enumerated,
    Null,
    Real,
    Unsigned,
)

from ..references import ObjectKind

type Identifier = tuple[int, int]
"""An object's type and instance."""

WILDCARD_INSTANCE = 2**22 - 1
_OBJECT_IDENTIFIER_TAG = b"\xc4"


def identifier_of(value: Any) -> Identifier:
    """Return bacpypes3's object identifier as plain numbers."""
    return int(value[0]), int(value[1])


def typed(kind: ObjectKind, value: float | None) -> Any:
    """Return a present value in the data type of its kind of object. None relinquishes."""
    if value is None:
        return Null(())
    if kind.is_analog:
        return Real(float(value))
    return Enumerated(int(value)) if kind.is_binary else Unsigned(int(value))


def encoded(element: Any) -> bytes:
    """Return a bacpypes3 value with its application tag."""
    return bytes(element.encode().encode().pduData)


def unsigned(value: int) -> bytes:
    """Return a whole number."""
    return encoded(Unsigned(int(value)))


def enumerated(value: int) -> bytes:
    """Return a member of an enumeration."""
    return encoded(Enumerated(int(value)))


def text(value: str) -> bytes:
    """Return text, in UTF-8."""
    return encoded(CharacterString(value))


def bits(length: int, *set_bits: int) -> bytes:
    """Return a bit string."""
    return encoded(BitString([int(bit in set_bits) for bit in range(length)]))


def object_identifier(identifier: Identifier) -> bytes:
    """Return an object identifier."""
    return _OBJECT_IDENTIFIER_TAG + _packed(identifier)


def context(tag: int, value: int | None) -> bytes:
    """Return a 32-bit number with a context tag, or nothing for an option that is left out."""
    if value is None:
        return b""
    length = min(max((value.bit_length() + 7) // 8, 1), 4)
    return bytes([tag << 4 | 8 | length]) + value.to_bytes(length)


def context_identifier(tag: int, identifier: Identifier) -> bytes:
    """Return an object identifier with a context tag."""
    return bytes([tag << 4 | 12]) + _packed(identifier)


def _packed(identifier: Identifier) -> bytes:
    return (identifier[0] << 22 | identifier[1]).to_bytes(4)


def enclosed(tag: int, content: bytes) -> bytes:
    """Return content between an opening and a closing tag."""
    return bytes([tag << 4 | 14]) + content + bytes([tag << 4 | 15])


FALSE = encoded(Boolean(False))
NULL = encoded(Null(()))
