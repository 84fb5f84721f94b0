"""Learned arrays as short text, since the state of every zone is saved often."""

import zlib
from base64 import b64decode, b64encode

import numpy as np

from ...inference import Array

# Three digits are enough for statistics; weights are nudged by less, and need seven.
ROUGH = "<f2"
FINE = "<f4"


def pack(array: Array, precision: str) -> str:
    """Return an array's values as base64 of zlib."""
    limit = np.finfo(precision).max
    data = array.clip(-limit, limit).astype(precision).tobytes()
    return b64encode(zlib.compress(data, 1)).decode()


def unpack(text: str, precision: str, shape: tuple[int, ...]) -> Array:
    """Return the array that `pack` was given, or raise `ValueError`."""
    try:
        values = np.frombuffer(zlib.decompress(b64decode(text)), precision)
        return np.asarray_chkfinite(values).astype(float).reshape(shape)
    except (ValueError, zlib.error) as error:
        raise ValueError(f"a saved array is damaged: {error}") from None
