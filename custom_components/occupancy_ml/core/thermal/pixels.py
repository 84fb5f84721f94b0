"""Small image operations, since Home Assistant has no SciPy."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Picture: TypeAlias = NDArray[np.floating[Any]]
Mask: TypeAlias = NDArray[np.bool_]


def smooth(picture: Picture) -> Picture:
    """Blur the last two axes with a 3x3 binomial kernel, repeating the edges."""
    for _ in range(2):
        padded = np.concatenate([picture[..., :1], picture, picture[..., -1:]], axis=-1)
        picture = ((padded[..., :-2] + padded[..., 2:]) / 4 + picture / 2).swapaxes(-1, -2)
    return picture


def grow(mask: Mask, reach_px: int) -> Mask:
    """Return the pixels within a square's reach of the mask, in the last two axes."""
    grown = mask.copy()
    for _ in range(reach_px):
        grown[..., 1:, :] |= grown[..., :-1, :]
        grown[..., :-1, :] |= grown[..., 1:, :]
        grown[..., 1:] |= grown[..., :-1]
        grown[..., :-1] |= grown[..., 1:]
    return grown


def neighbourhood(picture: Picture, outside: float) -> Picture:
    """Stack each pixel's 3x3 block, in reading order, along a new first axis."""
    rows, columns = picture.shape
    padded = np.full((rows + 2, columns + 2), outside, picture.dtype)
    padded[1:-1, 1:-1] = picture
    return np.stack([padded[y : y + rows, x : x + columns] for y in range(3) for x in range(3)])


def resample(picture: Picture, shape: tuple[int, int]) -> Picture:
    """Resize the last two axes. A new pixel is the mean of the area that it covers."""
    if picture.shape[-2:] == shape:
        return picture
    down, across = map(_overlaps, shape, picture.shape[-2:])
    # Row by row: one large product would wake the BLAS threads.
    rows = down.astype(picture.dtype)[:, None] @ picture[..., None, :, :]
    return rows[..., 0, :] @ across.T.astype(picture.dtype)


def shrunk(shape: tuple[int, ...], max_side_px: int) -> tuple[int, int]:
    """Return a shape of the same proportions that is no larger than a limit."""
    factor = max(1, max(shape) / max_side_px)
    return max(2, round(shape[0] / factor)), max(2, round(shape[1] / factor))


def median(picture: Picture) -> Picture:
    """Return the upper median of the last two axes, which stay, at a fifth of numpy's cost."""
    pixels = picture.reshape(*picture.shape[:-2], 1, -1)
    half = pixels.shape[-1] // 2
    return np.partition(pixels, half)[..., half : half + 1]


def _overlaps(new: int, old: int) -> Picture:
    edges = np.linspace(0, old, new + 1)[:, None]
    shares: Picture = np.diff(np.clip(edges - np.arange(old), 0, 1), axis=0) * (new / old)
    return shares
