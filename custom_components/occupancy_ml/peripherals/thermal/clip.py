"""Records a labelled clip for `occupancy-ml thermal train`. Nothing else stores a frame."""

import asyncio
from contextlib import suppress
from pathlib import Path

import numpy as np
from homeassistant.core import callback
from homeassistant.exceptions import HomeAssistantError
from homeassistant.util import dt as dt_util, slugify

from ...const import DOMAIN
from ...core.thermal import Frame
from .device import ThermalSensor

# Ten minutes of a 32x24 array are 5 MB. A 160x120 camera reaches this after 7 minutes.
MOST_BYTES = 64 << 20
FOLDER = f"{DOMAIN}_clips"


def _refusal(key: str, **placeholders: str) -> HomeAssistantError:
    return HomeAssistantError(
        translation_domain=DOMAIN, translation_key=key, translation_placeholders=placeholders
    )


async def async_record(sensor: ThermalSensor, count: int, duration_s: float) -> tuple[Path, int]:
    """Record while `count` people are in view, and return the file and its number of frames."""
    hass, name = sensor.hass, sensor.entry.title
    if sensor.is_recording:
        raise _refusal("already_recording", sensor=name)
    sensor.is_recording = True
    try:
        frames = await _async_collect(sensor, duration_s)
    finally:
        sensor.is_recording = False
    if not frames:
        raise _refusal("no_frames", sensor=name)
    file_name = f"{slugify(name)}_{dt_util.utcnow():%Y%m%dT%H%M%S}_count_{count}.npz"
    path = Path(hass.config.path(FOLDER, file_name))
    try:
        await hass.async_add_executor_job(_write, path, frames, count)
    except OSError as error:
        raise _refusal("clip_unsaved", cause=str(error)) from error
    return path, len(frames)


async def _async_collect(sensor: ThermalSensor, duration_s: float) -> list[Frame]:
    frames: list[Frame] = []
    full = asyncio.Event()

    @callback
    def take() -> None:
        frame = sensor.watcher.frame
        assert frame is not None
        is_alike = not frames or frame.values.shape == frames[0].values.shape
        if is_alike and (len(frames) + 1) * frame.values.nbytes <= MOST_BYTES:
            frames.append(frame)
        else:
            full.set()

    stop = sensor.watcher.listeners.async_add(take)
    try:
        with suppress(TimeoutError):
            await asyncio.wait_for(full.wait(), duration_s)
    finally:
        stop()
    return frames


def _write(path: Path, frames: list[Frame], count: int) -> None:
    values = np.stack([frame.values for frame in frames])
    if not frames[0].in_degrees:
        values = values.round().astype(np.uint8)  # in a clip, bytes are grey
    path.parent.mkdir(mode=0o700, exist_ok=True)
    with path.open("xb") as file:
        np.savez_compressed(file, frames=values, count=np.full(len(frames), count))
