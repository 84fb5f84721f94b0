"""Setting up, as the UI does it."""

import asyncio
import json
from datetime import time

import pytest
from homeassistant.components import mqtt
from homeassistant.helpers import area_registry as ar, device_registry as dr, entity_registry as er
from homeassistant.util import dt as dt_util
from homeassistant.util.unit_system import US_CUSTOMARY_SYSTEM
from pytest_homeassistant_custom_component.common import MockConfigEntry, async_fire_mqtt_message

from custom_components.occupancy_ml.const import DOMAIN
from custom_components.occupancy_ml.core.config import WeeklyHours
from tests.integration.rig import CO2, PIR

STUDY = {"name": "Study", "kind": "office"}


def furnish(hass, area_name, *entities):
    """Put a device in an area, with entities given as (domain, name, device class, options)."""
    area = ar.async_get(hass).async_get_or_create(area_name)
    entry = MockConfigEntry(domain="test")
    entry.add_to_hass(hass)
    device = dr.async_get(hass).async_get_or_create(
        config_entry_id=entry.entry_id,
        identifiers={("test", area_name)},
        name=area_name,
        suggested_area=area_name,
    )
    for domain, name, device_class, options in entities:
        er.async_get(hass).async_get_or_create(
            domain,
            options.pop("platform", "test"),
            f"{area_name} {name}",
            suggested_object_id=f"{area_name} {name}",
            original_name=name,
            original_device_class=device_class,
            device_id=device.id,
            **options,
        )
    return area.id


def row(entity_id, role="motion"):
    return {"entity_id": entity_id, "role": role}


def proposed(step):
    return {
        key.schema: key.description["suggested_value"]
        for key in step["data_schema"].schema
        if key.description
    }


class Dialog:
    def __init__(self, rig):
        self.rig, self.flows = rig, rig.hass.config_entries.subentries

    async def open(self, zone_id=None):
        context = (
            {"source": "reconfigure", "subentry_id": zone_id} if zone_id else {"source": "user"}
        )
        self.step = await self.flows.async_init((self.rig.entry.entry_id, "zone"), context=context)
        return await self.answer({"next_step_id": "zone"}) if zone_id else self.step

    async def answer(self, answers=None):
        self.step = await self.flows.async_configure(self.step["flow_id"], answers)
        await self.rig.hass.async_block_till_done()
        return self.step

    async def fill(self, **answers):
        await self.open()
        await self.answer({})
        step = await self.answer(STUDY | answers)
        if step["type"] == "progress" and "mqtt" in answers:
            await self.subscribed(answers["mqtt"]["topic"])
        return step

    async def subscribed(self, topic):
        """Wait for the broker to have a subscription, which queues behind those of discovery."""
        done = asyncio.Event()
        stop = mqtt.async_on_subscribe_done(self.rig.hass, topic, 0, done.set)
        await self.rig.wait(minutes=5 / 60, step_s=5)
        await done.wait()
        stop()

    async def hear(self, messages, wait_s=10):
        for topic, payload in messages.items():
            async_fire_mqtt_message(self.rig.hass, topic, json.dumps(payload))
        await self.rig.hass.async_block_till_done()
        await self.rig.wait(minutes=wait_s / 60, step_s=5)
        return await self.answer()


@pytest.fixture
async def dialog(rig):
    await rig.start()
    return Dialog(rig)


async def test_the_one_building_leads_straight_to_a_zone_and_its_options_change(rig):
    flows = rig.hass.config_entries.flow
    step = await flows.async_init(DOMAIN, context={"source": "user"})
    answers = {"people": ["person.owner"], "pets": True, "outdoor_temperature": "weather.home"}
    step = await flows.async_configure(step["flow_id"], {"control": {"opening_end": "16:00:00"}})
    assert step["errors"] == {"base": "incomplete_hours"}
    step = await flows.async_configure(step["flow_id"], answers)
    assert rig.hass.config_entries.subentries.async_get(step["next_flow"][1])["step_id"] == "area"
    again = await flows.async_init(DOMAIN, context={"source": "user"})
    assert again["menu_options"] == ["sleepir", "thermal"]

    options = rig.hass.config_entries.options
    form = await options.async_init(step["result"].entry_id)
    assert proposed(form) == answers | {"room_trackers": [], "ignore_motion": []}
    await options.async_configure(form["flow_id"], {"pets": False})
    assert step["result"].options == {
        "pets": False,
        "people": [],
        "room_trackers": [],
        "ignore_motion": [],
    }


async def test_an_area_proposes_its_sensors_with_roles_and_its_thermostat(rig, dialog):
    area_id = furnish(
        rig.hass,
        "Study",
        ("binary_sensor", "PIR", "occupancy", {}),
        ("sensor", "CO2", "carbon_dioxide", {}),
        ("sensor", "Battery", "battery", {}),
        ("sensor", "Chip", "temperature", {"entity_category": er.EntityCategory.DIAGNOSTIC}),
        ("sensor", "Spare", "humidity", {"disabled_by": er.RegistryEntryDisabler.USER}),
        ("sensor", "Freezer", "temperature", {}),
        ("light", "Lamp", None, {}),
        ("climate", "Valve", None, {}),
    )
    await dialog.open()
    answers = proposed(await dialog.answer({"area_id": area_id}))
    assert answers == STUDY | {
        "sensors": [
            {"entity_id": "binary_sensor.study_pir", "role": "Motion (PIR)"},
            {"entity_id": "sensor.study_co2", "role": "CO2"},
        ],
        "thermostats": ["climate.study_valve"],
    }
    assert (await dialog.answer(answers))["step_id"] == "size"
    assert (await dialog.answer({}))["type"] == "create_entry"
    await rig.set("binary_sensor.study_pir", "on")
    assert rig.state("binary_sensor.study_occupancy") == "on"
    [zone_id] = rig.entry.subentries
    assert dr.async_get(rig.hass).async_get(rig.device_id(zone_id)).area_id == area_id

    await dialog.open()
    assert proposed(await dialog.answer({"area_id": area_id})) == answers
    warning = await dialog.answer(answers | {"name": "Desk", "floor_area": 4})
    assert warning["step_id"] == "area_taken"
    assert warning["description_placeholders"] == {"zone": "Study"}
    assert len(rig.entry.subentries) == 1
    assert (await dialog.answer({}))["type"] == "create_entry"


@pytest.mark.parametrize(
    ("other_area", "name", "kind"),
    [
        ("Kitchen", "Master suite", "bedroom"),
        ("Kitchen", "Upper hall", "passage"),
        ("Classroom 1", "Room 101", "classroom"),
        ("Classroom 1", "Kindergarten", "classroom"),
    ],
)
async def test_a_name_that_tells_nothing_gets_the_safe_kind(rig, dialog, other_area, name, kind):
    furnish(rig.hass, other_area)
    await dialog.open()
    assert proposed(await dialog.answer({"area_id": furnish(rig.hass, name)}))["kind"] == kind


async def test_every_area_with_sensors_is_added_in_one_step(rig, dialog):
    for name in ("Main bedroom", "Kitchen", "Garage"):
        furnish(rig.hass, name, ("binary_sensor", "PIR", "motion", {}))
    furnish(rig.hass, "Loft", ("sensor", "Temperature", "temperature", {}))
    furnish(
        rig.hass,
        "Kitchen",
        ("climate", "Valve", None, {}),
        ("climate", "Manager", None, {"platform": "better_thermostat"}),
    )
    assert (await dialog.open())["type"] == "menu"
    assert (await dialog.answer({"next_step_id": "all_areas"}))["step_id"] == "kinds"
    review = await dialog.answer({"Garage": "skip"})
    assert "Manager → Thermostat, set by its presets" in review["description_placeholders"]["zones"]
    assert (await dialog.answer({}))["description_placeholders"] == {"n": "2"}

    zones = {zone.title: zone.data for zone in rig.entry.subentries.values()}
    assert {name: zone["kind"] for name, zone in zones.items()} == {
        "Kitchen": "kitchen",
        "Main bedroom": "bedroom",
    }
    assert [t["entity_id"] for t in zones["Kitchen"]["thermostats"]] == ["climate.kitchen_manager"]
    assert zones["Kitchen"]["control"]["use_presets"]
    assert rig.state("binary_sensor.main_bedroom_in_use") == "unknown"
    assert (await dialog.open())["step_id"] == "area"


@pytest.mark.parametrize(
    ("telling", "answer"),
    [(("Class 1", "Year 3"), {}), ((), {"kind": "classroom"})],
    ids=["by its names", "by one answer"],
)
async def test_a_schools_rooms_are_not_taken_for_a_homes(rig, dialog, telling, answer):
    rooms = (*telling, "Room 12", "Library", "Childcare")
    others = {"Head's office": "office", "Toilets": "bathroom", "Corridor": "passage"}
    others |= {"Sports hall": "hall", "Hall": "hall"}
    for name in (*rooms, *others):
        furnish(rig.hass, name, ("binary_sensor", "PIR", "motion", {}))
    await dialog.open()
    await dialog.answer({"next_step_id": "all_areas"})
    for step in (answer, {}, {}):
        await dialog.answer(step)
    kinds = {zone.title: zone.data["kind"] for zone in rig.entry.subentries.values()}
    assert kinds == dict.fromkeys(rooms, "classroom") | others
    assert rig.state("sensor.building_household") is None


async def test_zones_follow_the_buildings_hours_and_co2_limit_unless_they_have_their_own(rig):
    own = {"opening_start": "06:00:00", "opening_end": "22:00:00", "opening_days": []}
    await rig.start(
        rig.zone(),
        rig.zone("Gym", kind="classroom", control=own | {"co2_limit_ppm": 1400}),
        rig.zone("Flat", kind="bedroom"),
    )
    options = rig.hass.config_entries.options
    form = await options.async_init(rig.entry.entry_id)
    shared = {"opening_start": "08:00:00", "opening_days": ["mon", "tue"], "co2_limit_ppm": 1200}
    form = await options.async_configure(form["flow_id"], {"control": shared})
    assert form["errors"] == {"base": "incomplete_hours"}
    await options.async_configure(
        form["flow_id"], {"control": shared | {"opening_end": "16:00:00"}}
    )
    await rig.hass.async_block_till_done()
    zones = {name: zone.settings.control for name, zone in rig.entry.runtime_data.zones.items()}
    assert {name: (zone.opening_hours, zone.co2_limit_ppm) for name, zone in zones.items()} == {
        "study": (WeeklyHours(time(8), time(16), frozenset({0, 1})), 1200),
        "gym": (WeeklyHours(time(6), time(22), frozenset({0, 1})), 1400),
        "flat": (None, 1200),
    }


@pytest.mark.parametrize(
    ("answers", "error"),
    [
        ({}, "no_sensors"),
        ({"sensors": [{"entity_id": "sensor.mystery"}]}, "unknown_role"),
        ({"sensors": [{"entity_id": "sensor.voc", "role": "voc_ppb"}]}, "wrong_unit"),
        (
            {"sensors": [{"entity_id": "sensor.building_people", "role": "people_count"}]},
            "own_estimate",
        ),
        ({"sensors": [row(f"light.l{n}", "activity") for n in range(201)]}, "too_many_sensors"),
        ({"tuning": {"usual_start": "08:00:00"}}, "incomplete_hours"),
        ({"control": {"night_start": "08:00:00", "night_end": "08:00:00"}}, "incomplete_hours"),
        ({"mqtt": {"topic": "a/#/b"}}, "invalid_topic"),
        ({"mqtt": {"topic": "nose"}}, "no_mqtt"),
    ],
)
async def test_a_bad_answer_is_named_and_can_be_mended(rig, dialog, answers, error):
    await rig.set("sensor.voc", 100, unit_of_measurement="μg/m³")
    await rig.set(PIR, "off", device_class="motion")
    assert (await dialog.fill(**answers))["errors"] == {"base": error}
    assert (await dialog.answer(STUDY | {"sensors": [row(PIR)]}))["type"] == "create_entry"


async def test_a_zone_is_asked_in_the_users_units_and_stored_in_si(rig, dialog):
    rig.hass.config.units = US_CUSTOMARY_SYSTEM
    answers = {
        "floor_area": 215.3,
        "sensors": [row(CO2, "CO2")],
        "tuning": {"volume": 2000, "usual_start": "08:00:00", "usual_end": "17:00:00"},
        "control": {"frost_c": 50, "max_setback_k": 5.4, "fans": ["fan.vent"]},
    }
    await dialog.fill(**answers)
    [coordinator] = rig.entry.runtime_data.zones.values()
    config, control = coordinator.settings.config, coordinator.settings.control
    assert (config.area_m2, config.volume_m3) == pytest.approx((20, 56.63), abs=0.01)
    assert (control.frost_c, control.max_setback_k) == pytest.approx((10, 3))

    form = await dialog.open(coordinator.zone_id)
    assert proposed(form).items() >= {"floor_area": 215.3, "sensors": answers["sensors"]}.items()
    for name in ("tuning", "control"):
        assert proposed({"data_schema": form["data_schema"].schema[name].schema}) == answers[name]
    await dialog.answer({"name": "Den", "kind": "bedroom", "sensors": answers["sensors"]})
    done = await dialog.answer({})  # with CO2, the area is asked for once more
    assert done["reason"] == "reconfigure_successful"
    assert (coordinator.settings.name, coordinator.settings.config.area_m2) == ("Den", None)
    assert dr.async_get(rig.hass).async_get(rig.device_id(coordinator.zone_id)).name == "Den"


async def test_a_wildcard_shows_devices_and_proposes_their_fields(rig, mqtt_mock, dialog):
    assert (await dialog.fill(mqtt={"topic": "tele/+/SENSOR"}))["type"] == "progress"
    study = {"PMS5003": {"PM2.5": 7}, "SGP30": {"eCO2": 800}, "Uptime": 5}
    devices = await dialog.hear({"tele/study/SENSOR": study, "tele/hall/SENSOR": {"co2": 500}})
    options = devices["data_schema"].schema["devices"].config["options"]
    assert options[0]["label"] == "tele/hall/SENSOR (co2)"
    assert (await dialog.answer({}))["errors"] == {"base": "no_devices"}

    fields = proposed(await dialog.answer({"devices": ["tele/study/SENSOR"]}))["fields"]
    assert {row["field"]: row["role"] for row in fields} == {
        "PMS5003 / PM2.5 = 7": "PM2.5",
        "SGP30 / eCO2 = 800": "eCO2 (a gas sensor's estimate)",
    }
    wrong = await dialog.answer({"fields": [fields[0] | {"unit": "°F"}]})
    assert wrong["errors"] == {"base": "wrong_unit"}
    await dialog.answer({"fields": fields})
    async_fire_mqtt_message(rig.hass, "tele/study/SENSOR", json.dumps(study))
    assert rig.state("sensor.study_pm25_ugm3") == "7.0"

    [zone_id] = rig.entry.subentries
    await dialog.open(zone_id)
    sensors = [{"entity_id": PIR, "role": "motion"}]
    await dialog.answer(STUDY | {"sensors": sensors, "mqtt": {"topics": []}})
    assert rig.state("sensor.study_pm25_ugm3") is None


async def test_silence_offers_to_keep_listening_and_names_what_could_not_be_read(
    rig, mqtt_mock, dialog
):
    await dialog.fill(mqtt={"topic": "nose/#"})
    async_fire_mqtt_message(rig.hass, "nose/a", '{"co2": ')
    menu = await dialog.hear({}, wait_s=75)
    assert menu["step_id"] == "nothing_heard"
    assert menu["description_placeholders"]["trouble"].startswith("nose/a: ")

    await dialog.answer({"next_step_id": "listen"})
    assert proposed(await dialog.hear({"nose/a": {"co2": 500}})) == {"devices": ["nose/a"]}
    await dialog.answer({"listen_longer": True})
    devices = await dialog.hear({"nose/b": {"co2": 600}})
    assert len(devices["data_schema"].schema["devices"].config["options"]) == 2


async def test_a_device_whose_clock_is_slow_is_named_until_it_is_set(rig, mqtt_mock, dialog):
    await dialog.fill(mqtt={"topic": "nose/#"})
    now = dt_util.utcnow().timestamp()
    devices = await dialog.hear({"nose/a": {"co2": 500, "timestamp": now - 3600}})
    assert devices["description_placeholders"]["trouble"] == (
        "- nose/a: Its timestamp is 60 minutes old; if it is new, set the device's clock"
    )
    await dialog.answer({"listen_longer": True})
    devices = await dialog.hear({"nose/a": {"co2": 500, "timestamp": now}}, wait_s=75)
    assert devices["description_placeholders"]["trouble"] == ""


async def test_a_reading_that_has_an_entity_gets_no_second_one(rig, mqtt_mock, dialog):
    config = {"state_topic": "nose", "value_template": "{{ value_json.co2 }}", "unique_id": "1"}
    async_fire_mqtt_message(rig.hass, "homeassistant/sensor/nose/config", json.dumps(config))
    await rig.hass.async_block_till_done()
    await dialog.fill(mqtt={"topic": "nose"})
    await dialog.hear({"nose": {"co2": 500}})
    [shown] = proposed(await dialog.answer({"devices": ["nose"]}))["fields"]
    assert shown["own_entity"] is False


async def test_an_areas_own_temperature_sensor_is_the_only_one_proposed(rig, dialog):
    sensors = [("sensor", name, "temperature", {}) for name in ("Wall", "Pipe")]
    area_id = furnish(rig.hass, "Study", *sensors)
    await rig.set("sensor.study_wall", 20, device_class="temperature", unit_of_measurement="°C")
    ar.async_get(rig.hass).async_update(area_id, temperature_entity_id="sensor.study_wall")
    await dialog.open()
    answers = proposed(await dialog.answer({"area_id": area_id}))
    assert [sensor["entity_id"] for sensor in answers["sensors"]] == ["sensor.study_wall"]


async def test_a_wildcard_lists_no_more_than_500_devices(rig, mqtt_mock, dialog):
    await dialog.fill(mqtt={"topic": "room/+"})
    devices = await dialog.hear({f"room/{n}": {"co2": 500} for n in range(501)})
    assert len(devices["data_schema"].schema["devices"].config["options"]) == 500
