"""A trained model's say in a zone, with models that are simple enough to reason about."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, strategies as st

from occupancy_ml.config import ZoneConfig, ZoneKind
from occupancy_ml.estimate import Reason
from occupancy_ml.inference import Linear, Model, ModelError, Pipeline, dump
from occupancy_ml.trained import ModelStatus, ZoneModel
from occupancy_ml.trained.model import Part
from occupancy_ml.trained.traces import Trace
from occupancy_ml.zone import Zone
from tests.core.occupancy.rig import Rig, source


def line(feature, slope, offset, share=1.0):
    layer = Linear(np.array([[float(slope)]]), np.array([float(offset)]))
    return Part(features=(feature,), pipeline=Pipeline(1, [layer]), share=share)


def always(figure, share=1.0):
    return line("clock:hour", 0, figure, share)


def model(ranges=None, **parts):
    made = ZoneModel(method="by hand", trained_until=0, ranges=ranges or {}, parts=parts)
    return ZoneModel.load(made.dump())


def office(*keys, **readings):
    rig = Rig("office", "co2_ppm", *keys, hour=6)
    rig.readings |= readings
    rig.run(180)
    return rig


def test_a_model_finds_someone_whom_the_estimator_misses_until_it_is_taken_away():
    rig = office()
    rig.zone.use_model(model(presence=always(6), count=always(7)))
    estimate = rig.send({})
    assert (estimate.occupied, estimate.in_use, estimate.count) == (True, True, 7)
    assert (estimate.reason, rig.zone.model_status) == (Reason.MODEL, ModelStatus.IN_USE)
    rig.zone.use_model(None)
    assert (rig.send({}).occupied, rig.zone.model_status) == (False, ModelStatus.NONE)


def test_a_share_weighs_the_count_with_the_estimators():
    plain, advised = office(), office()
    advised.zone.use_model(model(count=always(20, share=0.5)))
    for rig in (plain, advised):
        rig.people = 2
        rig.run(90)
    assert advised.estimate.count == pytest.approx((plain.estimate.count + 20) / 2, abs=1.5)


def test_a_model_that_always_says_nobody_cannot_turn_the_heat_off_on_someone():
    rig = office("motion")
    rig.zone.use_model(model(presence=always(-8)))
    rig.people = 2
    rig.run(20)
    estimates = rig.run(180)
    assert all(estimate.in_use for estimate in estimates)
    assert (estimates[-1].occupied, estimates[-1].reason) == (False, Reason.MODEL)
    assert rig.pulse().occupied


@pytest.mark.parametrize(
    ("watts", "status"),
    [(None, ModelStatus.MISSING_INPUT), (5000, ModelStatus.UNFAMILIAR_INPUT)],
)
def test_a_model_steps_aside_and_comes_back(watts, status):
    plain, advised = (office("power_w", power_w=20) for _ in range(2))
    advised.zone.use_model(model({"power_w": (0, 300)}, presence=line("power_w:value", 0, 6)))
    for rig in (plain, advised):
        rig.readings["power_w"] = watts
        rig.run(60)
    assert advised.zone.model_status is status
    assert advised.estimate.probability == pytest.approx(plain.estimate.probability, abs=0.02)
    advised.readings["power_w"] = 20
    assert advised.run(2)[-1].probability > 0.95


def test_a_lamp_that_follows_the_zone_does_not_hold_it_occupied_through_a_model():
    rig = office("motion", "illuminance_lx", illuminance_lx=0)
    lamp = line("illuminance_lx:value", 0.04, -8)
    rig.zone.use_model(model({"illuminance_lx": (0, 900)}, presence=lamp))
    rig.readings["illuminance_lx"] = lambda: 400 * bool(rig.estimate.occupied)
    rig.pulse()
    assert rig.run(3)[-1].occupied
    assert rig.zone.model_status is ModelStatus.IN_USE
    assert not rig.run(180)[-1].occupied


@pytest.mark.parametrize(
    "part", [line("co2_ppm:value", 1e308, 1e308), line("co2_ppm:from_the_future", 1, 1)]
)
def test_a_model_that_gives_no_number_has_no_say(part):
    rig = office()
    rig.zone.use_model(model({"co2_ppm": (0, 5000)}, presence=part))
    assert rig.send({}).occupied is False
    assert rig.zone.model_status is ModelStatus.UNFAMILIAR_INPUT


def test_with_no_readings_a_zone_is_unknown_whatever_its_model_says():
    zone = Zone(ZoneConfig(kind=ZoneKind.OFFICE, sources=(source("co2_ppm"),)))
    zone.use_model(model(presence=always(-8)))
    assert zone.advance(0).occupied is None


def test_a_lone_sensor_is_matched_under_another_name_but_two_are_not_guessed():
    def config(*keys):
        return ZoneConfig(kind=ZoneKind.OFFICE, sources=tuple(map(source, keys)))

    needy = model({"co2_ppm": (0, 1), "motion.desk": (0, 1)})
    assert needy.match(["co2_ppm.wall", "motion.desk", "motion.door"]) == {
        "co2_ppm": "co2_ppm.wall",
        "motion.desk": "motion.desk",
    }
    with pytest.raises(ModelError, match=r"lacks: co2_ppm, motion\.desk$"):
        needy.check(config("co2_ppm.a", "co2_ppm.b"))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (dump(Model("zone", {}, {})), "description is malformed"),
        (dump(Model("classifier", {}, {})), "classifier"),
        (model().dump()[:-3], "corrupt"),
        (replace(model(), parts={"count": always(1, share=2)}).dump(), "malformed"),
        (
            replace(model(), parts={"count": replace(always(1), features=())}).dump(),
            "do not fit its features",
        ),
        (bytes(3 << 20), "at most"),
    ],
    ids=range(6),
)
def test_a_bad_model_is_refused_with_its_cause(data, message):
    with pytest.raises(ModelError, match=message):
        ZoneModel.load(data)


@given(st.lists(st.floats(0, 5000), min_size=2, max_size=400, unique=True))
def test_traces_are_the_papers_features_of_the_last_hour(readings):
    trace = Trace(windowed=True)
    for step, reading in enumerate(readings):
        trace.follow(10 * step, reading)
    features, hour = trace.read(), np.array(readings[-360:])
    for name, alpha in (("quick", 0.1), ("medium", 0.01), ("slow", 0.001)):
        emas = [0.0]
        for change in np.diff(readings):
            emas.append((1 - alpha) * emas[-1] + alpha * change)
        # Ours are in the reading's own unit.
        wanted = np.array([min(emas[-360:]), max(emas[-360:])]) * (1 - alpha / 2) / alpha
        found = [features[f"change_{name}_{end}"] for end in ("lowest", "highest")]
        assert found == pytest.approx(wanted, abs=0.1 * alpha**0.5 * np.ptp(readings) + 1e-6)
    statistics = [hour.mean() - hour.min(), np.median(hour) - hour.min(), hour.std(), np.ptp(hour)]
    found = [features[name] for name in ("mean", "median", "spread", "range")]
    assert found == pytest.approx(statistics, abs=1e-6)


def test_a_slow_sensor_gives_the_same_changes_however_often_the_zone_steps():
    live, recorded = Trace(windowed=False), Trace(windowed=False)
    for reading, ppm in enumerate([500, 560, 560, 700, 640, 640, 640, 510]):
        recorded.follow(600 * reading, ppm)
        for minute in range(10):
            live.follow(600 * reading + 60 * minute, ppm)
            assert live.read() == recorded.read()
