"""Picture files in and out. All of it is slow, so it runs in an executor, as does its import."""

from collections.abc import Sequence
from io import BytesIO

import numpy as np
from PIL import Image, ImageDraw

from ...core.thermal import Frame, FrameError, Position, Region, degrees_frame, grey_frame, heat_map
from ...core.thermal.classifier import MAX_FEATURE_PX
from ...core.thermal.frames import MAX_SIDE_PX

FORMATS = ("JPEG", "PNG", "BMP", "TIFF", "WEBP")
JPEG_QUALITY = 85
RULER_PCT = (25, 50, 75)
RULER_COLOUR = (255, 255, 255)
REGION_COLOUR = (120, 255, 120)


def read_picture(content: bytes) -> Frame:
    """Return the frame in a camera's picture: temperatures if it has 16 bits, or else grey."""
    try:
        with Image.open(BytesIO(content), formats=FORMATS) as picture:
            if max(picture.size) > MAX_SIDE_PX:
                raise FrameError(f"The picture is over {MAX_SIDE_PX} pixels across")
            in_degrees = picture.mode.startswith("I")
            values = picture.convert("F")
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        raise FrameError(f"The camera gave no readable picture: {error}") from None
    values.thumbnail((MAX_FEATURE_PX, MAX_FEATURE_PX), Image.Resampling.BOX)
    return (degrees_frame if in_degrees else grey_frame)(np.asarray(values))


def draw(frame: Frame, people: Sequence[Position], regions: Sequence[Region] | None) -> bytes:
    """Return the heat map as JPEG. Given regions, it has their numbered outlines and rulers."""
    picture = Image.fromarray(heat_map(frame, people))
    if regions is not None:
        pen, (width, height) = ImageDraw.Draw(picture), picture.size
        for pct in RULER_PCT:
            x, y = width * pct / 100, height * pct / 100
            pen.line((x, 0, x, 8), RULER_COLOUR)
            pen.text((x, 10), f"{pct} %", RULER_COLOUR, anchor="mt")
            pen.line((0, y, 8, y), RULER_COLOUR)
            pen.text((11, y), f"{pct} %", RULER_COLOUR, anchor="lm")
        for number, region in enumerate(regions, 1):
            left, right = region.left * (width - 1), region.right * (width - 1)
            top, bottom = region.top * (height - 1), region.bottom * (height - 1)
            pen.rectangle((left, top, right, bottom), outline=REGION_COLOUR, width=2)
            pen.text((right - 6, bottom - 6), str(number), REGION_COLOUR, anchor="rb", font_size=16)
    file = BytesIO()
    picture.save(file, "JPEG", quality=JPEG_QUALITY)
    return file.getvalue()
