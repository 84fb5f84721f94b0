"""What all layers share."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from ..errors import OccupancyError

Array = NDArray[Any]

# OpenBLAS shares a larger product among its threads, which then spin for tens of milliseconds.
ONE_THREAD_MULTIPLICATIONS = 1 << 18


class ModelError(OccupancyError):
    """A model that cannot be used."""


class Layer(ABC):
    """One step of a forward pass. `KIND` and the dataclass fields are its stored keys."""

    KIND: ClassVar[str]

    @abstractmethod
    def outputs(self, inputs: int) -> int:
        """Return how many values a row of `inputs` values becomes, or raise `ModelError`."""

    @abstractmethod
    def __call__(self, x: Array) -> Array:
        """Transform rows, which run along the first axis."""

    def _require(self, condition: object, cause: str) -> None:
        if not condition:
            raise ModelError(f"a {self.KIND} layer is malformed: {cause}")

    def _shape(self, field: str, *wanted: int | None) -> tuple[int, ...]:
        """Return the shape of an array of finite numbers. None allows any length above 0."""
        array = getattr(self, field)
        self._require(isinstance(array, np.ndarray), f"{field} is not an array")
        fits = array.ndim == len(wanted) and all(
            length > 0 if want is None else length == want
            for length, want in zip(array.shape, wanted, strict=True)
        )
        self._require(fits, f"{field} has the wrong shape, {array.shape}")
        self._require(np.isfinite(array).all(), f"{field} is not finite")
        return tuple(array.shape)

    def _indices(self, field: str, allowed: range, *wanted: int | None) -> tuple[int, ...]:
        """Return the shape of an array of whole numbers within a range."""
        shape, array = self._shape(field, *wanted), getattr(self, field)
        self._require(array.dtype.kind == "i", f"{field} is not whole numbers")
        inside = (array >= allowed.start) & (array < allowed.stop)
        self._require(inside.all(), f"{field} is out of range")
        return shape


def product(x: Array, matrix: Array) -> Array:
    """Return x @ matrix. One row, which is all that a live decision has, wakes no other thread."""
    if len(x) == 1 and x.size * matrix.shape[1] > ONE_THREAD_MULTIPLICATIONS:
        return np.asarray(np.einsum("...i,ij->...j", x, matrix))
    return np.asarray(x @ matrix)


def shares(choices: Array, classes: int) -> Array:
    """Return each class's share of the choices along the last axis."""
    return np.asarray((choices[..., None] == np.arange(classes)).mean(axis=-2))
