"""The second-order 2-D wavelet scattering transform, with Morlet wavelets.

Filters, padding and the order of the outputs follow Kymatio, so that results can be compared.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .pixels import Picture

Spectrum: TypeAlias = NDArray[np.complexfloating[Any, Any]]

# At the finest scale; each further scale is twice as wide and half as fast.
SIGMA_PX = 0.8
FREQUENCY_RAD_PX = 0.75 * np.pi
# This far above the band that it is sampled for, a wavelet is eight sigmas down: nothing.
BAND_OCTAVES = 2


class Scattering:
    """The transform for pictures of one shape. Making one builds its filters."""

    def __init__(self, shape: tuple[int, int], scales: int, rotations: int) -> None:
        self._scales = scales
        step = 2**scales
        padded = [(side // step + 2) * step for side in shape]
        extra = np.subtract(padded, shape)
        self._padding = np.column_stack([extra // 2, (extra + 1) // 2])
        angles = (int(rotations / 2 - 1) - np.arange(rotations)) * np.pi / rotations
        # By the scale of the input's sampling, and the scale of the wavelet.
        self._wavelets = {}
        for scale in range(scales):
            bank = np.stack([_morlet(padded, scale, angle, 4 / rotations) for angle in angles], -1)
            for level in range(max(scale, 1)):
                aliases = _aliases(bank, max(level, scale - BAND_OCTAVES), scale)
                aliases = aliases / 2 ** (scale - level)
                self._wavelets[level, scale] = aliases.swapaxes(-1, -2).astype(
                    np.float32, order="C"
                )
        self._averages = [
            [_averaging(side, scales, level) for side in padded] for level in range(scales)
        ]

    def __call__(self, picture: Picture) -> Picture:
        """Return a small map for each path: order 0, then all of order 1, then all of order 2."""
        padded = np.pad(picture.astype(np.float32), self._padding, "reflect")[..., None]
        spectrum = _spectrum(padded)
        first, second = [], []
        for scale in range(self._scales):
            envelopes = self._envelopes(spectrum, 0, scale)[..., 0]
            first.append(self._average(envelopes, scale))
            if coarser := range(scale + 1, self._scales):
                spectra = _spectrum(envelopes)
                maps = np.stack(
                    [self._average(self._envelopes(spectra, scale, to), to) for to in coarser], 2
                )
                second.append(np.moveaxis(maps, -1, 2).reshape(*maps.shape[:2], -1))
        return np.moveaxis(np.concatenate([self._average(padded, 0), *first, *second], -1), -1, 0)

    def _envelopes(self, spectra: Spectrum, level: int, scale: int) -> Picture:
        """Return |input * wavelet|, subsampled, by row, column, rotation and input.

        Subsampling sums the frequencies that alias. So filtering and subsampling together are,
        at each frequency left, one small real matrix product for all rotations and inputs.
        """
        halvings = scale - level
        aliases = _aliases(spectra, max(0, halvings - BAND_OCTAVES), halvings)
        wavelets = self._wavelets[level, scale]
        if halvings:
            filtered = (wavelets @ aliases.view(np.float32)).view(np.complex64)
        else:
            filtered = wavelets * aliases
        envelopes: Picture = np.abs(_transform(np.fft.ifft, filtered))
        return envelopes

    def _average(self, maps: Picture, level: int) -> Picture:
        down, across = self._averages[level]
        # Column by column: one large product would wake the BLAS threads, which then spin.
        rows = (down @ maps.reshape(*maps.shape[:2], -1).swapaxes(0, 1)).swapaxes(0, 1)
        return (across @ rows).reshape(len(down), len(across), *maps.shape[2:])


def _spectrum(maps: Picture) -> Spectrum:
    return _transform(np.fft.fft, maps.astype(np.complex64))


def _transform(fft: Callable[..., Any], maps: Spectrum) -> Spectrum:
    """Transform rows and columns in place."""
    for axis in (0, 1):
        # Given real input or another norm, numpy works in double precision, five times slower.
        fft(maps, axis=axis, norm="ortho", out=maps)
    return maps


def _aliases(spectra: NDArray[Any], band: int, halvings: int) -> NDArray[Any]:
    """Group the frequencies that survive `band` halvings by where all `halvings` put them.

    The axes are then row, column, alias, and the last axis of the spectra.
    """
    rows, columns, depth = spectra.shape
    return spectra.reshape(-1, depth).take(_alias_index(rows, columns, band, halvings), axis=0)


@lru_cache(maxsize=64)
def _alias_index(rows: int, columns: int, band: int, halvings: int) -> NDArray[np.intp]:
    down, across = (
        _low_band(side, band).reshape(-1, side >> halvings).T for side in (rows, columns)
    )
    index = down[:, None, :, None] * columns + across[None, :, None, :]
    return index.reshape(len(down), len(across), -1)


def _low_band(side: int, halvings: int) -> NDArray[np.intp]:
    """Return where in a spectrum the frequencies are that survive halving the signal."""
    kept = side >> halvings
    return np.concatenate([np.arange(kept // 2), np.arange(side - (kept + 1) // 2, side)])


def _morlet(shape: list[int], scale: int, angle: float, slant: float) -> Picture:
    """Return the spectrum of a wave under a Gaussian, less what gives it a mean of zero."""
    sigma = SIGMA_PX * 2**scale
    reach = int(6 * sigma / min(slant, 1))
    y, x = np.ogrid[-reach : reach + 1, -reach : reach + 1]
    along, across = y * np.cos(angle) + x * np.sin(angle), x * np.cos(angle) - y * np.sin(angle)
    bell = np.exp(-(along**2 + (slant * across) ** 2) / (2 * sigma**2))
    wave = np.exp(1j * FREQUENCY_RAD_PX / 2**scale * along)
    wavelet = bell * (wave - np.average(wave, weights=bell)) * slant / (2 * np.pi * sigma**2)
    wrapped = np.zeros(shape, complex)
    np.add.at(wrapped, (y % shape[0], x % shape[1]), wavelet)
    return np.fft.fft2(wrapped).real


def _averaging(side: int, scales: int, level: int) -> Picture:
    """Return the matrix that blurs one axis, subsamples it and drops its padding."""
    sigma = SIGMA_PX * 2 ** (scales - 1)
    offsets = np.arange(-2 * side, 2 * side).reshape(4, side)
    bell = np.exp(-(offsets**2) / (2 * sigma**2)).sum(axis=0) / (sigma * np.sqrt(2 * np.pi))
    taps = np.fft.ifft(np.fft.fft(bell).real[_low_band(side, level)]).real
    centres = np.arange(0, len(taps), 2 ** (scales - level))[1:-1]
    return np.asarray(taps[centres[:, None] - np.arange(len(taps))], np.float32)
