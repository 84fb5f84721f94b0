import json
from base64 import b64encode
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, strategies as st

from occupancy_ml.thermal import FrameError, degrees_frame, grey_frame, parse_frame

GRID = 20 + np.arange(64).reshape(8, 8) / 4
TEXT = ",".join(map(str, GRID.ravel()))
BASE64 = b64encode((GRID * 4).astype(np.uint8).tobytes()).decode()


def parsed(content):
    return parse_frame((content if isinstance(content, str) else json.dumps(content)).encode())


@pytest.mark.parametrize(
    "content",
    [
        GRID.tolist(),
        GRID.ravel().tolist(),
        {"sensor": "AMG8833", "rows": 8, "cols": 8, "data": TEXT},
        {"pixels": GRID.tolist()},
        {"data": BASE64},
        TEXT + ",\r\n\0",
        BASE64,
        ((GRID + 273.15) * 100).round().tolist(),
    ],
)
def test_every_shape_of_payload_gives_the_same_frame(content):
    frame = parsed(content)
    assert frame.in_degrees
    np.testing.assert_allclose(frame.values, GRID, atol=1e-4)


@pytest.mark.parametrize("shape", [(24, 32), (32, 32), (120, 160)])
def test_a_flat_list_takes_the_shape_of_the_sensor_with_that_many_pixels(shape):
    values = np.random.default_rng(0).uniform(20, 25, shape)
    np.testing.assert_allclose(parsed(values.ravel().tolist()).values, values, atol=1e-4)


@pytest.mark.parametrize("dead", ["null", "nan", "-nan", "NaN", "1e999", "-273.15", "0", "90"])
def test_a_dead_pixel_is_filled_from_its_neighbours(dead):
    text = json.dumps(GRID.tolist()).replace(str(GRID[3, 3]), dead)
    np.testing.assert_allclose(parsed(text).values, GRID, atol=1e-4)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ([21.0] * 63, "no known sensor has 63 pixels"),
        ({"rows": 8, "cols": 9, "data": TEXT}, "not 8 rows of 9"),
        ([[21.0] * 8] * 7 + [[21.0]], "not a thermal frame"),
        ([[21.0] * 2] * 2, "needs 4 to 2048 rows"),
        ([None] * 4 + [21.0] * 60, "4 of the frame's 64 pixels"),
        ([0] * 64, "wiring"),
        ([72.0] * 64, "no room in degrees C"),
        ({"temperature": 21}, "no pixels under"),
        ("[" * 100_000, "not a thermal frame"),
        ("1," * 300_000, "over 500000"),
        ("", "0 pixels"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_payload_is_refused_with_its_cause(content, cause):
    with pytest.raises(FrameError, match=cause):
        parsed(content)


def test_a_grey_picture_with_nan_is_refused():
    with pytest.raises(FrameError, match="not numbers"):
        grey_frame(np.full((32, 32), np.nan))


def test_checking_a_frame_leaves_the_callers_array_alone():
    values = GRID.astype(np.float32)
    values[2, 2] = np.nan
    degrees_frame(values)
    assert np.isnan(values[2, 2])


LEAVES = st.none() | st.floats() | st.integers() | st.text(max_size=5) | st.just(TEXT)
KEYS = st.sampled_from(["data", "rows", "cols", "pixels"])
JSON = st.recursive(LEAVES, lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner))


@given(st.binary() | JSON.map(lambda content: json.dumps(content).encode()))
def test_any_payload_gives_a_finite_frame_or_a_frame_error(payload):
    with suppress(FrameError):
        assert np.isfinite(parse_frame(payload).values).all()


@given(st.dictionaries(st.integers(0, 63), st.floats(), max_size=3))
def test_up_to_three_pixels_may_hold_anything(faults):
    values = GRID.ravel().tolist()
    for index, value in faults.items():
        values[index] = value
    assert np.isfinite(parsed(values).values).all()


@pytest.mark.parametrize("level", [np.nan, 1e30, -1e300])
def test_a_grey_picture_that_would_overflow_is_refused(level):
    with pytest.raises(FrameError, match="not numbers, or are far too large"):
        grey_frame(np.full((20, 20), level))
