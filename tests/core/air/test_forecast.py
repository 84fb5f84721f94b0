import json
import random
import zlib
from base64 import b64encode
from itertools import pairwise
from math import isfinite

import numpy as np
import pytest
from hypothesis import given, strategies as st

from occupancy_ml.air.forecast import ForecastModel, Outlook, features, learners
from occupancy_ml.inference import Linear, Model, ModelError, Pipeline, dump
from occupancy_ml.quantities import Quantity
from tests.core.air.forecast_rig import Room


def school_day(room, every_min=1):
    """Return each reading and its forecast, on a day with two lessons."""
    said = []
    for hour in range(24):
        for _ in range(60 // every_min):
            room.run(every_min, ppm_per_min=15 * (hour in (9, 13)), every_min=every_min)
            said.append((room.co2.now, *room.co2.after(30)))
    return np.array(said)


@pytest.fixture(scope="module")
def school():
    room = Room()
    for _ in range(4):
        school_day(room)
    return room


def width(band):
    return band.high - band.low


def test_the_first_reading_gives_no_change_with_a_range():
    room = Room("temperature_c", "illuminance_lx")
    room.read(co2_ppm=600, temperature_c=21, illuminance_lx=0)
    assert len(room.forecaster.curves) == 3
    for curve in room.forecaster.curves.values():
        assert [band.value for band in curve.ahead] == pytest.approx([curve.now] * 3)
        assert 0 < width(curve.after(15)) < width(curve.after(60))


def test_it_works_once_a_minute_however_often_it_is_called():
    room = Room()
    assert sum(room.read(after_s=2, co2_ppm=600) for _ in range(295)) == 10


@pytest.mark.parametrize("every_min", [1, 5, 10])
def test_it_learns_a_room_at_any_sampling_rate(every_min):
    room = Room()
    said = np.vstack([school_day(room, every_min) for _ in range(5)][3:])
    later, (now, value, low, high) = said[30 // every_min :, 0], said[: -30 // every_min].T
    assert np.abs(value - later).mean() < 0.6 * np.abs(now - later).mean()
    assert 0.7 < ((low <= later) & (later <= high)).mean() < 0.9


def test_it_expects_the_usual_lesson_before_it_starts(school):
    said = school_day(Room().take_over(school))
    assert said[8 * 60 + 55, 1] > said[8 * 60 + 55, 0] + 40
    assert said[4 * 60, 1] == pytest.approx(430, abs=15)


def test_a_holiday_expects_no_lesson_and_leaves_the_routine_alone(school):
    room = Room().take_over(school)
    routine = room.saved()["tracks"]["co2_ppm"]["routine"]
    room.zone.set_holiday(True)
    outlooks = room.run(3 * 1440)
    assert room.saved()["tracks"]["co2_ppm"]["routine"] == routine
    assert max(outlook.co2_in_30_min_ppm for outlook in outlooks) < 470
    room.zone.set_holiday(False)
    said = school_day(room)
    assert said[8 * 60 + 55, 1] > said[8 * 60 + 55, 0] + 40


def test_it_leans_on_no_change_where_nothing_can_be_known():
    room, walk = Room("temperature_c", co2=False), random.Random(2)
    said, celsius = [], 20
    for _ in range(5 * 1440):
        celsius += walk.gauss(0, 0.03)
        room.read(temperature_c=celsius)
        said.append((celsius, room.forecaster.curves[Quantity.TEMPERATURE].after(30).value))
    now, value = np.array(said[1440:]).T
    assert np.abs(value[:-30] - now[30:]).mean() < 1.015 * np.abs(now[:-30] - now[30:]).mean()
    assert room.outlook == Outlook()


@pytest.mark.parametrize(
    ("source", "usual", "bad"),
    [("co2_ppm", 600, 0), ("temperature_c", 21, 0), ("humidity_pct", 50, 0), ("voc_ppb", 400, 0)],
)
def test_a_dropout_is_unknown_and_leaves_no_trace(source, usual, bad):
    room = Room(source, co2=False)
    for value in [usual] * 60 + [bad] * 20:
        room.read(**{source: value})
        assert bool(room.forecaster.curves) == (value == usual)
    room.read(**{source: usual})
    assert room.forecaster.curves[source].after(60).value == pytest.approx(usual, rel=0.01)


def test_one_spike_raises_no_warning(school):
    room = Room().take_over(school)
    room.run(60)
    room.read(co2_ppm=5000)
    assert room.co2 is None
    assert room.outlook.warning is False
    assert not any(outlook.warning for outlook in room.run(10))


@pytest.mark.parametrize("step_ppm", [-100, 150, 400])
def test_a_calibration_step_widens_the_range_and_starts_no_trend(school, step_ppm):
    room = Room().take_over(school)
    room.run(120)
    before = room.co2.after(30)
    said = []
    for _ in range(20):
        room.read(co2_ppm=430 + step_ppm)
        said += [room.co2.after(30)] if room.co2 else []
    assert width(said[0]) > 2 * width(before)
    for band in said:
        assert abs(band.value - 430 - step_ppm) < 0.7 * abs(step_ppm)


def test_a_silent_sensor_is_unknown_and_then_has_a_wider_range(school):
    room = Room().take_over(school)
    room.run(120)
    before = room.co2.after(30)
    for _ in range(120):
        room.read()
    assert room.co2 is None
    assert room.outlook.warning is room.outlook.co2_in_30_min_ppm is None
    room.read(co2_ppm=520)
    assert room.co2.after(30).value == pytest.approx(520, rel=0.15)
    assert width(room.co2.after(30)) > 2 * width(before)


def test_a_restart_keeps_what_was_learned():
    room = Room()
    school_day(room)
    room.run(9 * 60 + 20, ppm_per_min=3)
    again = Room().take_over(room)
    for each in (room, again):
        each.read(co2_ppm=room.ppm)
    assert np.array(again.co2.ahead) == pytest.approx(np.array(room.co2.ahead), rel=0.03)
    assert len(json.dumps(room.saved())) < 16_000


@pytest.mark.parametrize("away_days", [364, -364])
def test_a_state_outlasts_other_sensors_and_a_clock_far_off(school, away_days):
    room = Room("pm25_ugm3").take_over(school, after_s=away_days * 86_400)
    said = school_day(room)
    assert said[8 * 60 + 55, 1] > said[8 * 60 + 55, 0] + 40
    without = Room("pm25_ugm3", co2=False).take_over(room)
    without.read(pm25_ugm3=8)
    assert list(without.forecaster.curves) == [Quantity.PM25]
    assert without.outlook == Outlook()


@pytest.mark.parametrize("kind", ["common", "co2", "range"])
def test_a_release_with_one_more_term_keeps_what_was_learned(school, monkeypatch, kind):
    def before_the_lesson(room):
        room.run(8 * 60 + 55)
        return np.array(room.co2.ahead)

    expected = before_the_lesson(Room().take_over(school))
    saved = school.saved()
    terms, count = getattr(features, f"{kind}_terms"), f"{kind.upper()}_TERMS"

    def one_more(*arguments):
        found = terms(*arguments)
        (found[1] if kind == "range" else found).append(0.0)
        return found

    monkeypatch.setattr(features, f"{kind}_terms", one_more)
    holder = learners if kind == "range" else features
    monkeypatch.setattr(holder, count, getattr(holder, count) + 1)
    later = Room()
    later.time, later.ppm = school.time, school.ppm
    later.forecaster.restore(saved)
    assert before_the_lesson(later) == pytest.approx(expected)

    saved = later.saved()
    monkeypatch.undo()
    earlier = Room()
    earlier.time, earlier.ppm = later.time, later.ppm
    earlier.forecaster.restore(saved)
    earlier.run(1)
    assert earlier.co2.after(30).value == pytest.approx(expected[1, 0], rel=0.1)


@pytest.mark.parametrize(
    "data", [b"no zlib", zlib.compress(b"short"), zlib.compress(b"\xff" * 60)], ids=range(3)
)
def test_a_damaged_array_is_refused(school, data):
    saved = school.saved()
    saved["tracks"]["co2_ppm"]["skill"]["errors"] = b64encode(data).decode()
    with pytest.raises(ValueError, match="damaged"):
        Room().forecaster.restore(saved)


NAMES = ("co2_ppm", "pm25_ugm3", "voc_index", "temperature_c", "humidity_pct", "illuminance_lx")
READING = st.sampled_from([None, 0, 1, 20, 70, 100, 150, 500, 2000, 40_000]) | st.floats()


@given(
    st.lists(
        st.tuples(
            st.sampled_from([-500, 0, 30, 60, 600, 2000, 90_000]), st.integers(1, 6), READING
        ),
        max_size=25,
    )
)
def test_any_readings_give_ordered_finite_forecasts_or_none(spells):
    room = Room(*NAMES, co2=False)
    for after_s, repeats, value in spells:
        for _ in range(repeats):
            room.read(after_s, **dict.fromkeys(NAMES, value))
            for curve in room.forecaster.curves.values():
                assert all(isfinite(end) for band in curve.ahead for end in band)
                assert all(band.low <= band.value <= band.high for band in curve.ahead)
    Room(*NAMES, co2=False).take_over(room)


def delay_model(gain):
    """Return a model that knows the temperature to follow the humidity by half an hour."""
    weights = np.zeros((2, 8))
    weights[:, 2] = -gain, gain
    pipeline = Pipeline(2, [Linear(weights, np.zeros(8))])
    model = ForecastModel((Quantity.TEMPERATURE, Quantity.HUMIDITY), 1, pipeline)
    return ForecastModel.load(model.dump())


def delayed_error(room):
    walk = random.Random(3)
    humidity = [50.0]
    for _ in range(3000):
        humidity.append(humidity[-1] + walk.gauss(0, 0.3))
    errors = []
    for earlier, now in zip(humidity, humidity[30:], strict=False):
        room.read(temperature_c=earlier / 5, humidity_pct=now)
        errors.append(room.forecaster.curves[Quantity.TEMPERATURE].after(30).value - now / 5)
    return np.abs(errors[-1000:]).mean()


def test_a_trained_model_gets_the_weight_that_it_earns():
    def room(model):
        return Room("temperature_c", "humidity_pct", co2=False, model=model)

    alone, helped = delayed_error(room(None)), room(delay_model(1))
    assert delayed_error(helped) < 0.6 * alone
    assert delayed_error(room(delay_model(0))) < 1.05 * alone

    def next_forecast(model):
        successor = room(model).take_over(helped, after_s=86_400)
        for _ in range(2):
            successor.read(temperature_c=10, humidity_pct=55)
        return successor.forecaster.curves[Quantity.TEMPERATURE].after(30).value

    assert next_forecast(delay_model(1)) > next_forecast(None) + 0.3
    assert next_forecast(delay_model(2)) == pytest.approx(next_forecast(None))


@pytest.mark.parametrize(
    ("metadata", "cause"),
    [
        ({"quantities": ["motion"], "window_min": 1}, "quantities"),
        ({"quantities": [["co2_ppm"]], "window_min": 1}, "quantities"),
        ({"quantities": ["co2_ppm"], "window_min": 10**6}, "window"),
        ({"quantities": ["co2_ppm"], "window_min": 2}, "do not fit"),
    ],
)
def test_a_model_that_does_not_fit_is_refused(metadata, cause):
    pipeline = Pipeline(1, [Linear(np.zeros((1, 4)), np.zeros(4))])
    with pytest.raises(ModelError, match=cause):
        ForecastModel.load(dump(Model("air_forecast", {"changes": pipeline}, metadata)))


def test_recorded_figures_hold_still_in_a_noisy_room(school):
    outlooks = Room().take_over(school).run(6 * 60)
    assert sum(a != b for a, b in pairwise(outlooks)) <= 4
