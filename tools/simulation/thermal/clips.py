"""Random rooms seen by random sensors, to train on.

The ranges are wide on purpose: a counter that copes with all of them needs no setting for the
lens, the mounting height or the noise.
"""

from dataclasses import dataclass

import numpy as np

from occupancy_ml.thermal.pixels import Picture, resample, smooth

from .drawing import Outline, Pose, body_from_above, body_from_the_side, paint, per_frame

CANVAS_PX = 32
MAX_OBJECTS = 7
# Of each kind in `_warm_object`. Those that look most like people teach most.
OBJECT_SHARES = (0.1, 0.2, 0.1, 0.2, 0.15, 0.25)


@dataclass(frozen=True, slots=True)
class SimulatedClip:
    """Frames in degrees C, and the truth about them."""

    frames: Picture
    people: Picture
    """By frame and person: x and y, as fractions of the view."""
    earlier: Picture
    """A frame of the same room while empty, in which some objects were still cold."""


def random_clip(
    rng: np.random.Generator, shape: tuple[int, int], length: int, people: int
) -> SimulatedClip:
    """Simulate a new room, with this many people in view throughout."""
    scale = max(1, CANVAS_PX // max(shape))
    rows, columns = shape[0] * scale, shape[1] * scale
    from_the_side = rng.random() < 0.2
    smallest, largest = (0.04, 0.11) if from_the_side else (0.06, 0.22)
    size = rng.uniform(smallest, largest * min(1, (4 / max(people, 1)) ** 0.5)) * columns
    blur_px = rng.uniform(0.6, 1.6) * scale**0.5
    if rng.random() < 0.1:  # a soft lens, or a coarse array whose picture was enlarged
        blur_px = size * rng.uniform(0.6, 1.3)
    contrast_c = _log_uniform(rng, 1.2, 7)
    canvas = _room(rng, (length + 1, rows, columns), size, blur_px)
    tracks = _tracks(rng, length, people, size * (2.6 if from_the_side else 1.7), (columns, rows))
    for track, liveliness in tracks:
        drift = rng.normal(size=(4, length)) * liveliness
        facing = rng.normal(0, 0.1) if from_the_side else rng.uniform(0, 2 * np.pi)
        pose = Pose(
            x=track[:, 0],
            y=track[:, 1],
            size=size * rng.uniform(0.8, 1.2) * np.exp(0.1 * drift[0]),
            angle=facing + drift[1] * (0.1 if from_the_side else 0.8),
            reach=np.clip(rng.uniform(-0.3, 1) + 0.5 * drift[2], 0, 1),
        )
        clothes = per_frame(rng.uniform(0.65, 1.25) * np.exp(0.1 * drift[3]))
        clothes = clothes * (1 + rng.uniform(0, 0.2) * _texture(rng, (rows, columns)))
        for outline, warmth in (body_from_the_side if from_the_side else body_from_above)(
            pose, rng
        ):
            paint(canvas[1:], outline, clothes * warmth, blur_px)
    frames = _sense(rng, resample(canvas, shape), 0.25 if scale > 1 else 0.4) * contrast_c
    frames += rng.uniform(17, 26)
    places = np.reshape([track for track, _ in tracks], (people, length, 2)) / (columns, rows)
    return SimulatedClip(frames[1:], places.swapaxes(0, 1), frames[0])


def as_grey(frames: Picture) -> Picture:
    """Stretch each frame from 0 to 255, as a camera with automatic gain does."""
    lifted = frames - frames.min(axis=(-2, -1), keepdims=True)
    grey: Picture = np.round(255 * lifted / lifted.max(axis=(-2, -1), keepdims=True))
    return grey


def destriped(frames: Picture) -> Picture:
    """Give every column the same mean and spread, a common cure for an array's stripes."""
    even: Picture = (frames - frames.mean(-2, keepdims=True)) / frames.std(-2, keepdims=True)
    return even


def _room(
    rng: np.random.Generator, shape: tuple[int, int, int], size: float, blur_px: float
) -> Picture:
    """Return the room without people, in units of a person's contrast. Frame 0 is earlier."""
    length, rows, columns = shape
    canvas = np.zeros(shape, np.float32)
    unevenness = _log_uniform(rng, 0.06, 0.3)
    for _ in range(3):  # walls, windows and furniture
        x, y, half_length, half_width = rng.uniform(0.1, 1, 4) * (
            columns,
            rows,
            columns / 2,
            rows / 2,
        )
        outline = Outline(x, y, half_length, half_width, rng.uniform(0, np.pi), rng.random() < 0.5)
        canvas += rng.normal(0, unevenness) * outline.cover(shape, _log_uniform(rng, 1, 12))
    canvas += rng.uniform(0, 0.06) * _texture(rng, (rows, columns))
    for _ in range(rng.integers(MAX_OBJECTS + 1)):
        warmth = _warm_object(rng, (rows, columns), size, blur_px)
        if rng.random() < 0.4:  # on standby, or behind something
            warmth *= rng.uniform(0.15, 0.6)
        canvas[1:] += warmth * per_frame(1 + rng.normal(0, rng.uniform(0, 0.08), length - 1))
        canvas[0] += warmth[0] * (rng.uniform(0.6, 1.1) if rng.random() < 0.75 else 0)
    return canvas


def _warm_object(
    rng: np.random.Generator, shape: tuple[int, int], size: float, blur_px: float
) -> Picture:
    draw = rng.uniform
    # Half length and half width in body sizes, warmth, extra blur and mottling.
    length, width, warmth, blur, mottling = (
        (draw(0.1, 0.35), draw(0.1, 0.3), draw(1, 4), 1, 0),  # a cup or a lamp
        (draw(0.4, 0.9), draw(0.2, 0.6), draw(0.5, 2), 1, 0.5),  # a computer
        (draw(1.5, 3.5), draw(0.15, 0.5), draw(0.5, 3), 1, 0.1),  # a radiator
        (draw(0.8, 2.2), draw(0.5, 1.3), draw(0.3, 1.3), draw(1.2, 4), 0.2),  # sun on the floor
        (draw(0.6, 1), draw(0.6, 0.9), draw(0.15, 0.55), draw(1, 3), 0.3),  # a seat, just left
        (draw(0.8, 1.6), draw(0.55, 1), draw(0.25, 0.9), draw(1, 2.5), 0.25),  # a heater's wall
    )[rng.choice(6, p=OBJECT_SHARES)]
    # Furniture lines the walls.
    x, y = rng.beta(0.9, 0.9, 2) * shape[::-1]
    outline = Outline(x, y, length * size, width * size, draw(0, np.pi), rng.random() < 0.5)
    surface = np.maximum(1 + mottling * _texture(rng, shape), 0)
    heat: Picture = warmth * surface * outline.cover(shape, blur * blur_px)
    return heat


def _tracks(
    rng: np.random.Generator, length: int, people: int, apart_px: float, view_px: tuple[int, int]
) -> list[tuple[Picture, float]]:
    """Return each person's place in each frame, and how lively they are, from 0 to 1."""
    tracks: list[tuple[Picture, float]] = []
    for _ in range(people):
        liveliness = _log_uniform(rng, 0.02, 0.3) if rng.random() < 0.3 else rng.uniform(0.3, 1)
        roams = liveliness > 0.5 and rng.random() < 0.6
        # Of several tries, each frame takes the first that leaves room for the others.
        tries = rng.uniform(0.06, 0.94, (12, length if roams else 1, 2)) * view_px
        tries = tries + rng.normal(0, 0.2 * apart_px * liveliness, (length, 2))
        tries = np.clip(tries, 1, np.subtract(view_px, 1))
        room = np.full(tries.shape[:2], apart_px)
        for other, _ in tracks:
            room = np.minimum(room, np.linalg.norm(tries - other, axis=-1))
        best = room.argmax(axis=0) if roams else room.mean(axis=1).argmax()
        tracks.append((tries[best, np.arange(length)], liveliness))
    return tracks


def _sense(rng: np.random.Generator, scene: Picture, max_noise: float) -> Picture:
    """Add a thermopile's faults: noise that grows outwards, stripes and dark corners."""
    length, rows, columns = scene.shape
    across, down = np.linspace(-1, 1, columns), np.linspace(-1, 1, rows)[:, None]
    corners = (across**2 + down**2) / 2
    noise = _log_uniform(rng, 0.02, max_noise)
    strength = noise * (1 + rng.uniform(0, 1) * corners)
    grain = rng.standard_normal(scene.shape, np.float32)
    grain += rng.uniform(0, 1) * smooth(grain) + rng.uniform(0, 0.3) * rng.normal(
        size=(length, 1, columns)
    )
    pattern = (
        rng.uniform(0, 0.5)
        * noise
        * (rng.normal(size=(rows, columns)) + rng.normal(size=columns) / 2)
    )
    pattern += rng.normal(0.05, 0.3) * corners + rng.normal(-0.3, 0.6) * corners**6
    return (scene + 0.8 * strength * grain + pattern).astype(np.float32)


def _texture(rng: np.random.Generator, shape: tuple[int, int]) -> Picture:
    return 3.5 * smooth(smooth(rng.standard_normal(shape, np.float32)))


def _log_uniform(rng: np.random.Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))
