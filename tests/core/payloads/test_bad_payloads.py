import json
from math import isfinite

import pytest
from hypothesis import given, settings, strategies as st

from occupancy_ml.payloads import Field, PayloadError, parse, read, survey
from occupancy_ml.payloads.proposals import MAX_FIELDS
from occupancy_ml.quantities import Quantity


@pytest.mark.parametrize(
    ("payload", "cause"),
    [
        (b'{"co2": 6', "not JSON"),
        (b"online", "not JSON"),
        (b"\xff\xfe\x00", "not JSON"),
        (b'{"objectJSON": "{"}', "not JSON"),
        (b" " * 65_537, "65537 bytes"),
        (b"[" * 17 + b"1" + b"]" * 17, "levels deep"),
        (b"[" * 30_000 + b"]" * 30_000, "levels deep"),
        (json.dumps(dict.fromkeys(range(501), 1)).encode(), "500 values"),
    ],
    ids=range(8),
)
def test_a_bad_payload_is_refused_with_its_cause(payload, cause):
    with pytest.raises(PayloadError, match=cause):
        parse(payload)


def test_an_error_does_not_repeat_a_long_payload():
    with pytest.raises(PayloadError) as error:
        parse(b"x" * 60_000)
    assert len(str(error.value)) < 200


def test_a_cleared_topic_is_no_news():
    assert read(parse(b""), [Field((), Quantity.CO2)], 0) == {}


def test_a_crowded_payload_is_cut_short_but_keeps_what_is_known():
    payload = {f"debug{n}": n for n in range(300)} | {"co2": 600}
    heard = survey("room", parse(json.dumps(payload).encode()))
    assert len(heard) == MAX_FIELDS
    assert heard[0].proposal == Field(("co2",), Quantity.CO2)


def test_a_key_that_cannot_be_shown_or_stored_is_not_offered():
    assert survey("room", parse(b'{"\\ud800": 1, "a\\nb": 2, "%s": 3}' % (b"k" * 201))) == []


KEYS = st.sampled_from(
    [
        *("co2", "contact", "Temperature", "TempUnit", "value", "unit", "status", "type"),
        *("sensorData", "timestamp", "time", "uplink_message", "decoded_payload", "object", ""),
    ]
)
LEAVES = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5)
TREES = st.recursive(
    LEAVES | st.sampled_from(["12", "F", "on", "9999-12-31T23:59:59-23:00"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=12,
)


@settings(max_examples=300)
@given(TREES.map(lambda tree: json.dumps(tree).encode()) | st.binary(max_size=20), st.text())
def test_any_payload_gives_finite_numbers_or_a_payload_error(payload, topic):
    try:
        message = parse(payload)
    except PayloadError:
        return
    heard = survey(topic, message)
    assert all(isfinite(each.value) for each in heard)
    fields = [Field(each.path, Quantity.TEMPERATURE) for each in heard]
    assert all(value is None or isfinite(value) for value in read(message, fields, 0).values())


def test_a_value_that_overflows_in_conversion_is_no_reading():
    field = Field((), Quantity.POWER, "kW")
    assert read(parse(b"1e308"), [field], 0) == {field: None}
