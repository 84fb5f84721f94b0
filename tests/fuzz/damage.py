"""Strategies that damage a good input a little, so that cases get past the first check."""

import json
import re
from copy import deepcopy
from random import Random

import pytest
from hypothesis import strategies as st

# An overflow in numpy is the first sign of a NaN in the result.
STRICT = pytest.mark.filterwarnings("error::RuntimeWarning")

NUMBERS = (
    *(0, 1, -1, 2, 3, 16, 100, 160, 255, 1400, 10_000, 65_535, 10**6, 2**31, 10**30),
    *(0.5, 1e-9, 1e-300, 5e-324, 1e38, 1e308, -1e308),
)
WORDS = (
    *map(str, NUMBERS),
    *("", "nan", "-inf", "1e999", "9" * 5000, "0x" + "f" * 5000, "1,234", "1.234", "\u0663", "²"),
    *("on", "null", "true", "unavailable", "time", "\0", "\\ud800", "\ufeff", "\u2028", "\x1b"),
    *("1970-01-01", "2999-12-31T23:59:59-23:59", "9999999999", "13/13/13", "1:1:1:1", "+99:99"),
    *(*"\"',;.:\t\r\n[]{}=#-/ ", "[" * 2000, "a." * 2000, "1 " * 2000, "," * 2000),
)
VALUES = (
    *NUMBERS,
    *(None, True, "", "nan", "\ud800", "x" * 300, [], {}, [2], [2, 160], [[1]], [None, None]),
)

# Hypothesis favours small numbers, which would put most damage at the start.
chance = st.integers(0, 2**64).map(Random)


@st.composite
def damaged_bytes(draw, *samples):
    """Draw a sample with a few bytes changed, lost or repeated."""
    random = draw(chance)
    data = bytearray(random.choice(samples))
    for _ in range(random.randint(1, 3)):
        start, size = random.randrange(len(data) + 1), random.choice((1, 1, 2, 4, 8))
        end = start + size
        same_size = (random.randbytes(size), b"\xff" * size, bytes(size))
        data[start:end] = random.choice((*same_size, *same_size, b"", data[start:end] * 9))
    return bytes(data)


@st.composite
def damaged_text(draw, *samples):
    """Draw a sample, as UTF-8, with a few words or marks replaced."""
    random = draw(chance)
    token = random.choice((r"\w+|\W", r'[^,;\s"\[\]{}]+|.|\n'))
    parts = re.findall(token, random.choice(samples))
    words = [at for at, part in enumerate(parts) if part[-1].isalnum()]
    numbers = [at for at in words if parts[at][-1].isdigit()] or words
    for _ in range(random.randint(1, 3)):
        places, choices = random.choice(
            [(numbers, NUMBERS), (words, WORDS), (words, parts), (range(len(parts)), WORDS)]
        )
        parts[random.choice(places)] = str(random.choice(choices))
    return "".join(parts).encode()


@st.composite
def damaged_json(draw, *samples):
    """Draw a sample with a few values replaced, by odd ones or by others of its own."""
    random = draw(chance)
    root = json.loads(json.dumps(random.choice(samples)))
    for _ in range(random.choice((1, 1, 2, 3))):
        found = list(places(root))
        (part, key), (other, other_key) = random.choices(found, k=2)
        part[key] = deepcopy(random.choice((random.choice(VALUES), other[other_key])))
    return root


def places(part):
    """Yield every container and key."""
    for key in part if isinstance(part, dict) else range(len(part)):
        yield part, key
        if isinstance(part[key], dict | list):
            yield from places(part[key])


def assert_is_one_short_line(error):
    assert str(error).isprintable()
    assert len(str(error)) < 1000
