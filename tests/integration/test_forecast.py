"""The air forecast's entities and action."""

from unittest.mock import patch

import pytest
from homeassistant.helpers import entity_registry as er

from tests.integration.devices import Fan, install
from tests.integration.rig import CO2, PIR

SENSORS = {PIR: "presence", CO2: "co2_ppm", "sensor.warmth": "temperature_c"}
VENTILATE = "binary_sensor.study_ventilate_now"


async def fill_until(rig, is_done):
    """Raise CO2 as a full room does, and return its level once `is_done`."""
    for co2 in range(500, 1400, 10):
        await rig.set(CO2, co2)
        await rig.wait(minutes=1)
        if is_done():
            return co2
    pytest.fail("It never happened")


@pytest.fixture
async def full_room(rig):
    await rig.set(PIR, "on")
    await rig.set(CO2, 500)
    await rig.set("sensor.warmth", 21)


async def test_advice_comes_and_the_fan_runs_flat_out_before_the_limit(rig, full_room):
    fan = await install(rig.hass, "fan", Fan("Vent"))
    control = {"fans": [rig.reference("fan.vent")], "co2_limit_ppm": 1200}
    await rig.start(rig.zone(sensors=SENSORS, kind="meeting", control=control))
    await rig.call("switch.turn_on", entity_id="switch.study_ventilation_control")
    co2 = await fill_until(rig, lambda: rig.state(VENTILATE) == "on")
    assert 750 < co2 < 1100
    assert fan.percentage == 100
    assert rig.state(VENTILATE, "open_for_min") > 0
    assert float(rig.state("sensor.study_co2_ppm_forecast")) > co2
    assert rig.state("sensor.study_co2_limit_at") > rig.freezer().isoformat()


async def test_no_advice_to_open_a_window_onto_smoke(rig, full_room):
    await rig.set("sensor.smoke", 120)
    await rig.start(rig.zone(sensors=SENSORS | {"sensor.smoke": "outdoor_pm25_ugm3"}))
    await fill_until(rig, lambda: rig.state(VENTILATE, "obstacle"))
    assert (rig.state(VENTILATE), rig.state(VENTILATE, "obstacle")) == ("off", "outdoor_pm25")


async def test_the_action_returns_each_curve_also_after_a_restart(rig, full_room):
    await rig.start(rig.zone(sensors=SENSORS))
    await rig.wait(minutes=9)
    await rig.restart()
    await rig.wait(minutes=1)
    curves = await rig.call("occupancy_ml.get_forecast", device_id=rig.device_id())
    assert curves.keys() == {"co2_ppm", "temperature_c"}
    assert [point["datetime"][11:16] for point in curves["co2_ppm"]] == ["09:25", "09:40", "10:10"]
    assert all(point["low"] <= 21 <= point["high"] for point in curves["temperature_c"])
    assert rig.state("sensor.study_temperature_c_forecast") is None


@pytest.mark.parametrize(
    ("part", "key", "damaged"),
    [("median", "weights", "AAAA"), ("trace", "lags", [0.0]), ("trace", "doubt", "text")],
)
async def test_a_damaged_forecast_starts_afresh_and_the_zone_keeps_the_rest(
    rig, full_room, hass_storage, part, key, damaged
):
    await rig.start(rig.zone(sensors=SENSORS))
    await rig.call("occupancy_ml.correct", device_id=rig.device_id(), count=7)
    await rig.wait(minutes=3)
    await rig.unload()
    saved = hass_storage["occupancy_ml.zone.study"]["data"]["forecast"]
    saved["tracks"]["co2_ppm"][part][key] = damaged
    assert await rig.hass.config_entries.async_setup(rig.entry.entry_id)
    await rig.wait(minutes=3)
    assert rig.state("sensor.study_people") == "7"
    assert rig.state("sensor.study_co2_ppm_forecast") == "500.0"


@pytest.mark.parametrize("method", ["update", "to_state"])
async def test_a_failing_forecast_is_logged_once_and_occupancy_goes_on(
    rig, full_room, caplog, method
):
    await rig.start(rig.zone(sensors=SENSORS))
    await rig.wait(minutes=2)
    forecaster = "custom_components.occupancy_ml.core.air.forecast.Forecaster"
    with patch(f"{forecaster}.{method}", side_effect=ArithmeticError):
        await rig.wait(minutes=3)
        assert rig.state("binary_sensor.study_occupancy") == "on"
        await rig.unload()
    assert caplog.text.count("The air forecast of Study starts afresh") == 1


async def test_another_quantitys_forecast_shows_once_enabled(rig, full_room):
    forecast = "sensor.study_temperature_c_forecast"
    await rig.start(rig.zone(sensors=SENSORS))
    assert rig.state(forecast) is None
    er.async_get(rig.hass).async_update_entity(forecast, disabled_by=None)
    await rig.wait(minutes=10)
    assert rig.state(forecast) == "21.0"
