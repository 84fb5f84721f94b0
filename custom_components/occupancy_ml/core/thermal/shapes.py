"""Finds people by shape and movement, with a small network fitted to simulated scenes."""

from functools import cache
from pathlib import Path

import numpy as np

from ..inference import Layer, load
from ..inference.dense import sigmoid
from .background import Background
from .pixels import Picture, neighbourhood, smooth
from .view import Position

TASK = "thermal_shapes"
WEIGHTS = Path(__file__).parents[1] / "weights" / f"{TASK}.model"
# The stride and dilation of each 3x3 layer. One whose input has its output's shape adds to it.
LAYERS = ((1, 1), (2, 1), (1, 1), (1, 2), (1, 4), (1, 2), (1, 1), (1, 1))
CELL_PX = 2
# Keeps the faint pattern of an even, empty room from being magnified into shapes.
MIN_SPREAD_C = 0.4
# A certain person peaks near 0.9, since their middle is never known exactly; this is even odds.
MIN_PEAK = 0.45
# Until the room's warm objects are learned, a second person must be more certain. The first
# need not be: one too many costs less than an occupied room that reads as empty.
MIN_UNSETTLED_PEAK = 0.65


def find_shapes(background: Background) -> list[Position]:
    """Return the people in the newest frame, the surest first."""
    likelihood = likelihood_map(network_input(background))
    is_peak = neighbourhood(likelihood, 0).argmax(axis=0) == 4
    is_peak &= background.held[::CELL_PX, ::CELL_PX] & (likelihood > MIN_PEAK)
    if not background.is_settled:
        is_peak &= likelihood >= min(MIN_UNSETTLED_PEAK, likelihood.max(where=is_peak, initial=0))
    rows, columns = background.shape
    cells = np.argwhere(is_peak)[np.argsort(-likelihood[is_peak])].tolist()
    return [Position((x * CELL_PX + 0.5) / columns, (y * CELL_PX + 0.5) / rows) for y, x in cells]


def network_input(background: Background) -> Picture:
    """Return the planes that the network sees, free of the sensor's scale."""
    spread = max(float(smooth(background.picture).std()), MIN_SPREAD_C)
    planes = [
        background.picture,
        background.mean,
        background.empty,
        np.sqrt(background.variance),
        2 * np.sqrt(background.smooth_variance),
        np.full_like(background.picture, spread / min(background.frames_seen, 16)),
    ]
    return np.arcsinh(np.stack(planes) / spread)


def likelihood_map(planes: Picture) -> Picture:
    """Return, for each cell of 2x2 pixels, how much it looks like the middle of a person."""
    *hidden, last = zip(_kernels(), LAYERS, strict=True)
    planes = planes.transpose(1, 2, 0)
    for kernel, steps in hidden:
        output = np.maximum(_convolve(planes, kernel, *steps), 0)
        planes = planes + output if planes.shape == output.shape else output
    return sigmoid(_convolve(planes, last[0], *last[1])[..., 0])


def _convolve(planes: Picture, kernel: Layer, stride: int, dilation: int) -> Picture:
    """Apply a linear layer to each 3x3 patch."""
    rows, columns, depth = planes.shape
    padded = np.zeros((rows + 2 * dilation, columns + 2 * dilation, depth), np.float32)
    padded[dilation:-dilation, dilation:-dilation] = planes
    shifts = (0, dilation, 2 * dilation)
    taps = [padded[y : y + rows : stride, x : x + columns : stride] for y in shifts for x in shifts]
    patches = np.concatenate(taps, axis=-1)
    return kernel(patches.reshape(-1, 9 * depth)).reshape(*patches.shape[:2], -1)


@cache
def _kernels() -> list[Layer]:
    pipelines = load(WEIGHTS.read_bytes(), TASK).pipelines
    return [pipelines[str(layer)].layers[0] for layer in range(len(LAYERS))]
