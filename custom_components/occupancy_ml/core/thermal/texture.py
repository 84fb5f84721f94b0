"""Grey-level co-occurrence and wavelet statistics of a picture."""

import numpy as np

from .pixels import Picture

GREY_LEVELS = 5
_ROOT3 = np.sqrt(3)
_DB2 = np.array([1 - _ROOT3, 3 - _ROOT3, 3 + _ROOT3, 1 + _ROOT3]) / np.sqrt(32)
# Low-pass filters. With four taps, the most symmetric wavelet is Daubechies' own.
WAVELETS = {"haar": np.full(2, np.sqrt(0.5)), "db2": _DB2, "sym2": _DB2}
_TINY = 1e-12


def glcm_features(picture: Picture) -> Picture:
    """Return the contrast, homogeneity, correlation and energy of neighbours along a row."""
    lifted = picture - picture.min()
    levels = np.minimum(lifted / max(lifted.max(), _TINY) * GREY_LEVELS, GREY_LEVELS - 1).astype(
        int
    )
    left, right = levels[:, :-1].ravel(), levels[:, 1:].ravel()
    squared_step = (left - right) ** 2
    spread = left.std() * right.std()
    correlation = np.mean((left - left.mean()) * (right - right.mean())) / spread if spread else 1
    energy = np.linalg.norm(np.bincount(left * GREY_LEVELS + right)) / left.size
    return np.array([squared_step.mean(), np.mean(1 / (1 + squared_step)), correlation, energy])


def wavelet_bands(picture: Picture, wavelet: str) -> list[Picture]:
    """Return one level's approximation, and its horizontal, vertical and diagonal details."""
    low = WAVELETS[wavelet]
    high = low[::-1] * (-1) ** np.arange(1, len(low) + 1)
    across = [_halved(picture.T, taps).T for taps in (low, high)]
    return [_halved(half, taps) for half in across for taps in (low, high)]


def wavelet_features(picture: Picture, wavelet: str) -> Picture:
    """Return each band's mean, variance, skewness, kurtosis and percentage of the energy."""
    bands = np.reshape(wavelet_bands(picture, wavelet), (4, -1))
    mean, variance = bands.mean(axis=1), bands.var(axis=1)
    scores = (bands - mean[:, None]) / np.sqrt(variance + _TINY)[:, None]
    squares = scores * scores
    energy = np.sum(bands**2, axis=1)
    skewness, kurtosis = np.mean(squares * scores, axis=1), np.mean(squares * squares, axis=1)
    return np.concatenate(
        [mean, variance, skewness, kurtosis, 100 * energy / (energy.sum() + _TINY)]
    )


def _halved(picture: Picture, taps: Picture) -> Picture:
    """Filter down the columns with mirrored edges, and keep every second row."""
    reach = len(taps) - 1
    padded = np.pad(picture, ((reach, reach), (0, 0)), "symmetric")
    windows = np.lib.stride_tricks.sliding_window_view(padded, len(taps), axis=0)
    return windows[1::2] @ taps[::-1]
