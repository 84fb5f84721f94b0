"""Corrections, explanations, forgetting, and diagnostics."""

import json

import pytest
from homeassistant.core import Context
from homeassistant.exceptions import ServiceValidationError, Unauthorized

from custom_components.occupancy_ml.diagnostics import async_get_config_entry_diagnostics
from tests.integration.rig import CO2, PIR

OCCUPANCY = "binary_sensor.study_occupancy"


@pytest.fixture
async def study(rig):
    await rig.set(PIR, "off", friendly_name="Desk PIR")
    await rig.set(CO2, 430, friendly_name="Desk CO2")
    await rig.start(rig.zone(sensors={PIR: "motion", CO2: "co2_ppm"}))
    return rig.device_id()


async def test_a_correction_shows_at_once_is_saved_and_can_be_undone(rig, study, hass_storage):
    await rig.call("button.press", entity_id="button.study_someone_here")
    assert (rig.state(OCCUPANCY), rig.state("sensor.study_reason")) == ("on", "correction")
    assert hass_storage["occupancy_ml.zone.study"]["data"]["zone"]["estimate"]["occupied"]

    await rig.restart()
    await rig.call("button.press", entity_id="button.study_undo_correction")
    assert rig.state(OCCUPANCY) == "off"
    with pytest.raises(ServiceValidationError, match="Study has no correction to undo"):
        await rig.call("button.press", entity_id="button.study_undo_correction")


async def test_nobody_is_here_ends_occupancy(rig, study):
    await rig.pulse()
    await rig.call("button.press", entity_id="button.study_nobody_here")
    assert rig.state(OCCUPANCY) == "off"


async def test_a_count_for_now_shows_and_one_for_the_past_does_not(rig, study):
    await rig.wait(minutes=180, step_s=120)
    past = {"start": "2027-01-05 10:10", "end": "2027-01-05 10:40"}
    await rig.call("occupancy_ml.correct", device_id=study, count=3, **past)
    assert rig.state("sensor.study_people") == "0"
    await rig.call("occupancy_ml.correct", device_id=study, count=4)
    assert rig.state("sensor.study_people") == "4"


@pytest.mark.parametrize(
    ("period", "cause"),
    [
        ({"start": "2027-01-05 09:00", "end": "2027-01-05 08:00"}, "start before it ends"),
        ({"start": "2027-01-05 09:00", "end": "2027-01-05 12:00"}, "not end in the future"),
        ({"end": "2027-01-05 09:00"}, "needs a start"),
    ],
)
async def test_an_impossible_period_is_refused(rig, study, period, cause):
    with pytest.raises(ServiceValidationError, match=cause):
        await rig.call("occupancy_ml.correct", device_id=study, count=1, **period)


async def test_the_building_is_no_zone(rig, study):
    with pytest.raises(ServiceValidationError, match="Pick a zone"):
        await rig.call("occupancy_ml.explain", device_id=rig.device_id(rig.entry.entry_id))


async def test_the_explanation_uses_the_users_names(rig, study):
    await rig.set(PIR, "on", friendly_name="Desk PIR")
    await rig.set(CO2, "unavailable", friendly_name="Desk CO2")
    explanation = await rig.call("occupancy_ml.explain", device_id=study)
    first, second = explanation["evidence"]
    assert (first["sensor"], second["sensor"]) == ("Desk PIR", "Desk CO2")
    assert first["weight"] > 0
    assert not second["reporting"]


@pytest.mark.parametrize("action", ["reset_learning", "delete_data"])
async def test_only_an_administrator_makes_a_zone_forget(rig, study, action, hass_read_only_user):
    await rig.wait(minutes=12 * 60, step_s=600)
    await rig.call("button.press", entity_id="button.study_someone_here")
    before = (await rig.call("occupancy_ml.explain", device_id=study))["learned"]
    with pytest.raises(Unauthorized):
        await rig.hass.services.async_call(
            "occupancy_ml", action, {"device_id": study}, True, Context(hass_read_only_user.id)
        )
    await rig.call(f"occupancy_ml.{action}", device_id=study)
    await rig.restart()
    assert (await rig.call("occupancy_ml.explain", device_id=study))["learned"] < before
    assert rig.state("binary_sensor.study_in_use") == "on"


async def test_diagnostics_name_nothing_and_tell_no_habit(rig):
    await rig.set("sensor.secret_co2", 777)
    mqtt = [{"topic": "secret/nose", "path": ["co2"], "role": "co2_ppm", "own_entity": True}]
    zone = rig.zone(
        "Secret",
        {"sensor.secret_co2": "co2_ppm"},
        thermostats=["climate.secret"],
        area_id="secret",
        mqtt=mqtt,
        tuning={"usual_start": "07:45:00", "usual_end": "16:00:00"},
        control={"night_start": "22:15:00", "night_end": "07:45:00"},
    )
    await rig.start(zone, people=[rig.reference("person.secret")])
    diagnostics = await async_get_config_entry_diagnostics(rig.hass, rig.entry)
    text = json.dumps(diagnostics).lower()
    assert not [private for private in ("secret", "777", "07:45", "22:15") if private in text]
    assert [s["reporting"] for s in diagnostics["zones"][0]["sources"]] == [True, False]
