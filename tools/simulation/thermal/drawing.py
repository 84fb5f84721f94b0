"""Draws bodies and warm objects. Lengths are in pixels of the canvas."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from occupancy_ml.thermal.pixels import Picture

Track: TypeAlias = Picture | float
"""One value, or one for each frame."""


@dataclass(frozen=True, slots=True)
class Outline:
    """An ellipse or a rectangle, in each frame of a clip."""

    x: Track
    y: Track
    half_length: Track
    half_width: Track
    angle: Track = 0.0
    is_square: bool = False

    def cover(self, shape: tuple[int, ...], blur_px: float) -> Picture:
        """Return the share of each pixel that it covers, by frame, row and column."""
        x, y, length, width, angle = map(
            per_frame, (self.x, self.y, self.half_length, self.half_width, self.angle)
        )
        right = np.arange(0.5, shape[-1], dtype=np.float32) - x
        down = np.arange(0.5, shape[-2], dtype=np.float32)[:, None] - y
        along = right * np.cos(angle) + down * np.sin(angle)
        across = down * np.cos(angle) - right * np.sin(angle)
        if self.is_square:
            inside = np.minimum(length - abs(along), width - abs(across))
        else:
            radius = np.sqrt((along / length) ** 2 + (across / width) ** 2)
            inside = (1 - radius) * np.minimum(length, width)
        cover: Picture = (1 + np.tanh(inside * (2 / blur_px))) / 2
        return cover


@dataclass(frozen=True, slots=True)
class Pose:
    """Where a person is in each frame, and half their width at the shoulders."""

    x: Track
    y: Track
    size: Track
    angle: Track
    reach: Track = 0.0
    """How far the arms are out, from 0 to 1."""

    def part(
        self, sideways: Track, forward: Track, length: Track, width: Track, turn: Track = 0.0
    ) -> Outline:
        """Return an ellipse on the body, measured in body sizes."""
        cos, sin = np.cos(self.angle) * self.size, np.sin(self.angle) * self.size
        x, y = self.x + sideways * cos - forward * sin, self.y + sideways * sin + forward * cos
        return Outline(x, y, length * self.size, width * self.size, self.angle + turn)


def body_from_above(pose: Pose, rng: np.random.Generator) -> list[tuple[Outline, float]]:
    """Return a body's parts, each with its warmth relative to the clothes."""
    draw = rng.uniform
    parts = []
    if rng.random() < 0.5:  # a lap, or legs seen at a slant
        parts.append((pose.part(0, draw(0.3, 0.8), draw(0.5, 0.7), draw(0.5, 0.9)), draw(0.4, 0.9)))
    parts.append((pose.part(0, 0, 1, draw(0.55, 0.95)), 1.0))
    arm_warmth = draw(0.8, 2.2)
    for side in (-1, 1):
        turn = np.pi / 2 + side * draw(-0.9, 0.7)
        length = 0.2 + 0.6 * pose.reach * draw(0.3, 1.2)
        sideways, forward = side * 0.75 + length * np.cos(turn), length * np.sin(turn)
        parts.append((pose.part(sideways, forward, length, draw(0.08, 0.2), turn), arm_warmth))
    head = draw(0.3, 0.45)
    parts.append((pose.part(draw(-0.2, 0.2), draw(-0.4, 0.4), head, head), draw(0.7, 1.6)))
    return parts


def body_from_the_side(pose: Pose, rng: np.random.Generator) -> list[tuple[Outline, float]]:
    """Return the parts of someone standing, or seated behind a desk."""
    draw = rng.uniform
    parts = []
    if rng.random() < 0.7:
        leg, warmth, apart = draw(0.9, 1.9), draw(0.6, 1.3), draw(0.2, 0.5)
        parts += [(pose.part(side * apart, 0.8 + leg, 0.4, leg), warmth) for side in (-1, 1)]
    parts.append((pose.part(0, 0, draw(0.7, 1), draw(1.2, 1.6)), 1.0))
    arm_warmth = draw(0.8, 1.7)
    parts += [
        (
            pose.part(side * (0.8 + 0.3 * pose.reach), 0.2, 0.2, 1, -side * pose.reach / 2),
            arm_warmth,
        )
        for side in (-1, 1)
    ]
    parts.append((pose.part(draw(-0.2, 0.2), -1.8, 0.45, 0.6), draw(1.1, 2.2)))
    return parts


def paint(canvas: Picture, outline: Outline, warmth: Picture | float, blur_px: float) -> None:
    """Paint over the canvas, hiding what is behind."""
    canvas += outline.cover(canvas.shape, blur_px) * (warmth - canvas)


def per_frame(track: Track) -> Picture:
    """Shape a track so that it broadcasts over a clip."""
    return np.asarray(track, np.float32).reshape(-1, 1, 1)
