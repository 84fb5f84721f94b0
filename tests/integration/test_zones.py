"""Zones, from entities in to entities out, through restarts and changes."""

import gc
import weakref
from datetime import UTC, datetime
from unittest.mock import patch

import pytest
from homeassistant.config_entries import ConfigEntryState, ConfigSubentry
from homeassistant.const import EVENT_STATE_CHANGED
from homeassistant.core import Context
from homeassistant.helpers import (
    area_registry as ar,
    entity_registry as er,
    floor_registry as fr,
    issue_registry as ir,
)
from pytest_homeassistant_custom_component.common import async_capture_events, async_mock_service

from tests.integration.rig import CO2, PIR

OCCUPANCY = "binary_sensor.study_occupancy"
IN_USE = "binary_sensor.study_in_use"
REASON = "sensor.study_reason"
STORE = "occupancy_ml.zone.study"


def states_of(events, entity_id):
    changes = (event.data for event in events if event.data["entity_id"] == entity_id)
    return [change["new_state"].state for change in changes if change["new_state"]]


async def test_motion_shows_at_once_and_clears_later(rig):
    await rig.set(PIR, "off")
    await rig.start(rig.zone())
    assert rig.state(OCCUPANCY) == "off"

    await rig.set(PIR, "on", friendly_name="Desk PIR")
    assert (rig.state(OCCUPANCY), rig.state(IN_USE)) == ("on", "off")
    await rig.wait(minutes=8)
    assert (rig.state(OCCUPANCY), rig.state(IN_USE)) == ("on", "on")
    assert rig.state(REASON) == "motion"
    assert rig.state(REASON, "sensor") == "Desk PIR"
    people = "sensor.study_people"
    assert 0 <= rig.state(people, "low") <= int(rig.state(people)) <= rig.state(people, "high")

    await rig.set(PIR, "off")
    await rig.wait(minutes=180, step_s=60)
    assert (rig.state(OCCUPANCY), rig.state(IN_USE), rig.state(people)) == ("off", "off", "0")


async def test_air_quality_names_its_cause_and_scale(rig):
    await rig.set(CO2, 1900, unit_of_measurement="ppm")
    await rig.set("sensor.dust", 0.02, unit_of_measurement="mg/m³")
    await rig.start(rig.zone(sensors={CO2: "co2_ppm", "sensor.dust": "pm25_ugm3"}))
    air = rig.hass.states.get("sensor.study_air_quality")
    assert air.state == "bad"
    wanted = {"cause": "co2", "scale": "EN 16798-1", "co2": "bad", "pm25": "moderate"}
    assert air.attributes.items() >= wanted.items()


@pytest.mark.parametrize("state", ["unavailable", "unknown", "nan", "0", "inf", "high", ""])
async def test_an_unusable_reading_makes_the_zone_unknown_and_not_empty(rig, state, caplog):
    await rig.set(CO2, 500)
    await rig.start(rig.zone(sensors={CO2: "co2_ppm"}))
    await rig.set(CO2, state)
    assert (rig.state(OCCUPANCY), rig.state(IN_USE)) == ("unknown", "unknown")
    assert rig.state("sensor.study_people") == "unknown"
    assert "ERROR" not in caplog.text


async def test_an_unknown_zone_says_at_once_whether_its_sensor_is_down_or_blind(rig):
    await rig.set("sensor.meter", 130)
    await rig.start(rig.zone(kind="home", sensors={"sensor.meter": "power_w"}))
    assert (rig.state(OCCUPANCY), rig.state(REASON)) == ("unknown", "blind")
    for state, reason in (("unavailable", "no_data"), (130, "blind")):
        await rig.set("sensor.meter", state)
        assert (rig.state(OCCUPANCY), rig.state(REASON)) == ("unknown", reason)


@pytest.mark.parametrize(
    ("entity_id", "state", "attributes", "role", "reading"),
    [
        ("sensor.x", 68, {"unit_of_measurement": "°F"}, "temperature_c", 20),
        ("sensor.x", 1.5, {"unit_of_measurement": "kW"}, "power_w", 1500),
        ("sensor.x", 10, {"unit_of_measurement": "L/s"}, "airflow_m3h", 36),
        ("sensor.x", 12, {"unit_of_measurement": "\u00b5g/m³"}, "pm25_ugm3", 12),
        ("sensor.x", 100, {"unit_of_measurement": "ppb"}, "voc_ppb", 100),
        ("sensor.x", 100, {"unit_of_measurement": "μg/m³"}, "voc_ugm3", 100),
        ("sensor.x", 100, {}, "voc_index", 100),
        ("sensor.x", 100, {"unit_of_measurement": "μg/m³"}, "voc_ppb", None),
        ("sensor.x", 1, {}, "motion", 1),
        ("climate.x", "heat", {"current_temperature": 19}, "temperature_c", 19),
        ("cover.x", "open", {"current_position": 40}, "damper_pct", 40),
        (
            "weather.x",
            "fog",
            {"temperature": 32, "temperature_unit": "°F"},
            "outdoor_temperature_c",
            0,
        ),
        ("person.x", "home", {}, "tracker", 1),
        ("person.x", "School", {}, "tracker", 0),
        ("calendar.x", "on", {"all_day": True}, "scheduled", 0),
    ],
)
async def test_readings_are_converted_and_never_across_quantities(
    rig, entity_id, state, attributes, role, reading
):
    await rig.set(entity_id, state, **attributes)
    await rig.start(rig.zone(sensors={entity_id: role}))
    assert rig.readings()[role] == pytest.approx(reading)


async def test_only_a_persons_change_of_a_switch_is_a_sign_of_life(rig):
    await rig.set("light.lamp", "off")
    await rig.start(rig.zone(sensors={"light.lamp": "activity"}))
    before = rig.readings()

    rig.hass.states.async_set("light.lamp", "on", context=Context(parent_id="an automation"))
    await rig.set("light.lamp", "on", brightness=3)
    await rig.set("light.lamp", "unavailable")
    await rig.set("light.lamp", "off")
    await rig.restart()
    assert rig.readings() == before

    await rig.set("light.lamp", "on")
    assert rig.readings() != before


async def test_a_sensor_missing_at_the_start_is_reported_and_recovers_with_no_reload(rig):
    await rig.set(PIR, "off")
    await rig.set(CO2, "unavailable", friendly_name="Desk CO2")
    await rig.start(rig.zone(sensors={PIR: "motion", CO2: "co2_ppm"}))
    await rig.pulse()
    assert rig.state(OCCUPANCY) == "on"
    await rig.wait(minutes=29)
    assert not rig.notices()
    await rig.wait(minutes=2)
    assert rig.notices() == {"dead_sources": "- Study: Desk CO2"}

    await rig.set(CO2, 600)
    await rig.wait(minutes=1)
    assert not rig.notices()
    assert rig.state("sensor.study_air_quality") == "good"


async def test_one_outage_is_one_notice_and_ignoring_it_does_not_hide_the_next(rig):
    await rig.set("sensor.c", 500)
    await rig.start(*(rig.zone(f"*{n}*", {f"sensor.{n}": "co2_ppm"}) for n in "abc"))
    await rig.wait(minutes=32)
    assert rig.notices() == {"dead_sources": "- \\*a\\*: sensor.a\n- \\*b\\*: sensor.b"}

    ir.async_ignore_issue(rig.hass, "occupancy_ml", "dead_sources", True)
    await rig.set("sensor.c", "unavailable")
    await rig.wait(minutes=32)
    assert (
        not ir.async_get(rig.hass).async_get_issue("occupancy_ml", "dead_sources").dismissed_version
    )


async def test_an_outage_is_logged_once_and_so_is_its_end(rig, caplog):
    await rig.set(CO2, 500)
    await rig.start(rig.zone(sensors={CO2: "co2_ppm"}))
    for state in ("unavailable", 510):
        await rig.set(CO2, state)
        await rig.wait(minutes=5)
    told = [message for message in caplog.messages if message.startswith("Study:")]
    assert told == ["Study: co2 is unavailable", "Study: co2 is back"]


async def test_quiet_is_not_dead(rig):
    await rig.set(PIR, "off")
    await rig.set(CO2, 430)
    await rig.set("binary_sensor.new_door", "unknown")
    sensors = {PIR: "motion", CO2: "co2_ppm", "binary_sensor.new_door": "door"}
    await rig.start(rig.zone(sensors=sensors))
    await rig.wait(minutes=14 * 24 * 60, step_s=6 * 3600)
    assert rig.state(OCCUPANCY) == "off"
    assert rig.readings()["co2_ppm"] == 430
    assert not rig.notices()


async def test_a_room_empty_for_a_month_is_still_empty_after_an_upgrade(rig):
    await rig.set(PIR, "off")
    await rig.start(rig.zone())
    await rig.wait(minutes=30 * 24 * 60, step_s=12 * 3600)
    events = async_capture_events(rig.hass, EVENT_STATE_CHANGED)
    await rig.restart(down_min=3)
    assert states_of(events, OCCUPANCY) == states_of(events, IN_USE) == ["unavailable", "off"]


async def test_a_short_restart_gives_no_blip_though_the_sensor_starts_late(rig):
    await rig.set(PIR, "off")
    await rig.start(rig.zone())
    for _ in range(10):
        await rig.pulse()
        await rig.wait(minutes=0.5)
    await rig.unload()
    await rig.set(PIR, "unavailable")
    events = async_capture_events(rig.hass, EVENT_STATE_CHANGED)
    await rig.restart(down_min=2)
    await rig.wait(minutes=0.5)
    await rig.set(PIR, "off")
    assert states_of(events, OCCUPANCY) == ["on"]
    await rig.wait(minutes=180, step_s=60)
    assert rig.state(OCCUPANCY) == "off"


async def test_a_sensor_that_never_starts_goes_stale_after_the_grace_time(rig):
    await rig.set(PIR, "off")
    await rig.start(rig.zone())
    await rig.unload()
    await rig.set(PIR, "unavailable")
    await rig.restart()
    assert rig.state(OCCUPANCY) == "off"
    await rig.wait(minutes=2.5)
    assert rig.state(OCCUPANCY) == "unknown"


async def test_after_a_long_restart_the_old_belief_has_expired(rig):
    await rig.set(PIR, "on")
    await rig.start(rig.zone())
    await rig.unload()
    await rig.set(PIR, "off")
    await rig.restart(down_min=8 * 60)
    assert (rig.state(OCCUPANCY), rig.state(IN_USE)) == ("off", "off")


async def test_saved_ages_do_not_depend_on_the_time_zone(rig):
    await rig.set(PIR, "off")
    await rig.start(rig.zone())
    await rig.pulse()
    await rig.hass.config.async_update(time_zone="Pacific/Chatham")
    await rig.restart()
    assert rig.state(OCCUPANCY) == "on"
    assert str(rig.entry.runtime_data.zones["study"].zone.config.time_zone) == "Pacific/Chatham"


async def test_renaming_a_sensor_and_its_area_keeps_the_zone_and_its_learning(rig):
    registry = er.async_get(rig.hass)
    area = ar.async_get(rig.hass).async_create("Study")
    registry.async_get_or_create("binary_sensor", "test", "1", suggested_object_id="pir")
    await rig.set(PIR, "off")
    await rig.start(rig.zone(area_id=area.id))
    await rig.pulse()
    await rig.wait(minutes=200, step_s=120)
    learned = rig.entry.runtime_data.zones["study"].zone.explain().learned

    ar.async_get(rig.hass).async_update(area.id, name="Den")
    registry.async_update_entity(PIR, new_entity_id="binary_sensor.desk")
    rig.hass.states.async_remove(PIR)
    await rig.set("binary_sensor.desk", "on")
    assert rig.state(OCCUPANCY) == "on"
    await rig.restart()
    assert rig.readings() == {"motion": 1}
    assert rig.entry.runtime_data.zones["study"].zone.explain().learned >= learned > 0


async def test_our_renamed_entity_keeps_its_id_over_a_reload(rig):
    await rig.set(PIR, "on")
    await rig.start(rig.zone())
    er.async_get(rig.hass).async_update_entity(OCCUPANCY, new_entity_id="binary_sensor.mine")
    await rig.hass.async_block_till_done()
    await rig.restart()
    assert (rig.state("binary_sensor.mine"), rig.state(OCCUPANCY)) == ("on", None)


async def test_adding_changing_and_removing_zones_interrupts_none(rig, hass_storage):
    entries = rig.hass.config_entries
    await rig.set(PIR, "on")
    await rig.set(CO2, 500)
    await rig.start(rig.zone())
    events = async_capture_events(rig.hass, EVENT_STATE_CHANGED)

    entries.async_add_subentry(rig.entry, ConfigSubentry(**rig.zone("Hall")))
    await rig.hass.async_block_till_done()
    assert rig.state("binary_sensor.hall_occupancy") == "on"

    with_co2 = rig.zone(sensors={PIR: "motion", CO2: "co2_ppm"})["data"]
    entries.async_update_subentry(rig.entry, rig.entry.subentries["study"], data=with_co2)
    await rig.wait(minutes=60, step_s=300)
    assert rig.state("sensor.study_air_quality") == "good"
    assert "occupancy_ml.zone.hall" in hass_storage

    entries.async_remove_subentry(rig.entry, "hall")
    entries.async_update_subentry(rig.entry, rig.entry.subentries["study"], data=rig.zone()["data"])
    await rig.hass.async_block_till_done()
    assert rig.state("binary_sensor.hall_occupancy") is None
    assert rig.state("sensor.study_air_quality") is None
    assert "occupancy_ml.zone.hall" not in hass_storage
    assert not states_of(events, OCCUPANCY)


async def test_removing_the_integration_deletes_all_that_it_stored(rig, hass_storage):
    await rig.start(rig.zone())
    await rig.restart()
    assert STORE in hass_storage
    await rig.hass.config_entries.async_remove(rig.entry.entry_id)
    await rig.wait(minutes=16)
    assert not [key for key in hass_storage if key.startswith("occupancy_ml")]


async def test_unreadable_state_is_kept_aside_and_the_zone_goes_on(rig, hass_storage):
    hass_storage[STORE] = {"version": 1, "key": STORE, "data": {"zone": {"clock": 7}}}
    await rig.set(PIR, "on")
    await rig.start(rig.zone())
    assert rig.state(OCCUPANCY) == "on"
    assert hass_storage[f"{STORE}.unreadable"]["data"] == {"zone": {"clock": 7}}
    assert "unreadable_state" in rig.notices()


async def test_state_from_a_later_release_is_never_overwritten(rig, hass_storage):
    hass_storage[STORE] = {"version": 99, "key": STORE, "data": {"new": 1}}
    await rig.start(rig.zone("Hall"), rig.zone())
    await rig.wait(minutes=16)
    assert rig.entry.state is ConfigEntryState.SETUP_ERROR
    assert hass_storage[STORE]["data"] == {"new": 1}


async def test_totals_follow_floors_and_are_never_empty_while_a_zone_is_unknown(rig):
    floor = fr.async_get(rig.hass).async_create("Upstairs")
    areas = ar.async_get(rig.hass)
    study, hall = areas.async_create("Study", floor_id=floor.floor_id), areas.async_create("Hall")
    await rig.set("sensor.study", 2)
    await rig.set("sensor.hall", 3)
    await rig.start(
        rig.zone("Study", {"sensor.study": "people_count"}, area_id=study.id),
        rig.zone("Hall", {"sensor.hall": "people_count"}, area_id=hall.id),
        rig.zone("House", {"sensor.study": "people_count"}, kind="home"),
    )
    assert (rig.state("sensor.upstairs_people"), rig.state("sensor.building_people")) == ("2", "5")

    areas.async_update(hall.id, floor_id=floor.floor_id)
    await rig.wait(minutes=1)
    assert rig.state("sensor.upstairs_people") == "5"

    await rig.set("sensor.study", 0)
    await rig.set("sensor.hall", "unavailable")
    await rig.wait(minutes=5)
    assert rig.state("binary_sensor.upstairs_occupancy") == "unknown"
    assert rig.state("sensor.upstairs_people", "unknown_zones") == 1


async def test_the_household_follows_phones_and_the_guest_switch(rig):
    await rig.set(PIR, "off")
    await rig.set("person.owner", "not_home")
    await rig.start(rig.zone(kind="living"), people=[rig.reference("person.owner")])
    await rig.wait(minutes=60)
    assert rig.state("sensor.building_household") == "away"

    await rig.call("switch.turn_on", entity_id="switch.building_guests")
    await rig.restart()
    assert rig.state("switch.building_guests") == "on"
    assert rig.state("sensor.building_household") != "away"


@pytest.mark.parametrize("entity_id", ["calendar.room", "schedule.room"])
async def test_next_arrival_comes_from_the_timetable_on_day_one(rig, entity_id):
    start = datetime(2027, 1, 5, 13, tzinfo=UTC)
    attributes = {
        "calendar.room": {"start_time": "2027-01-05 14:00:00", "end_time": "2027-01-05 15:00:00"},
        "schedule.room": {"next_event": start},
    }
    await rig.set(PIR, "off")
    await rig.set(entity_id, "off", **attributes[entity_id])
    await rig.start(rig.zone(sensors={PIR: "motion", entity_id: "scheduled"}))
    assert rig.state("sensor.study_next_arrival") == "2027-01-05T13:00:00+00:00"


async def test_reloads_leak_no_listener(rig):
    await rig.set(PIR, "off")
    await rig.start(rig.zone())
    await rig.restart()
    listeners = rig.hass.bus.async_listeners()
    for _ in range(50):
        await rig.restart()
    assert rig.hass.bus.async_listeners() == listeners


async def test_unloading_frees_the_zones(rig):
    await rig.set(PIR, "off")
    await rig.start(rig.zone())
    zone = weakref.ref(rig.entry.runtime_data.zones["study"].zone)
    await rig.unload()
    gc.collect()
    assert zone() is None


async def test_an_arrival_is_on_disk_within_seconds(rig, hass_storage):
    await rig.set(PIR, "off")
    await rig.start(rig.zone())
    await rig.set(PIR, "on")
    await rig.wait(minutes=7)
    assert rig.state(IN_USE) == "on"
    await rig.wait(minutes=0.5)
    assert hass_storage["occupancy_ml.presence.study"]["data"]["zone"]["estimate"]["in_use"]


async def test_a_zone_that_fails_is_unknown_is_logged_once_and_stops_no_other(rig, caplog):
    await rig.set(PIR, "off")
    await rig.start(rig.zone("Hall"), rig.zone())
    await rig.wait(minutes=3)
    await rig.pulse()
    with patch.object(rig.entry.runtime_data.zones["hall"].zone, "advance", side_effect=KeyError):
        await rig.wait(minutes=180, step_s=300)
    assert (rig.state("binary_sensor.hall_in_use"), rig.state(IN_USE)) == ("unknown", "off")
    assert caplog.text.count("Hall cannot be estimated") == 1


async def test_a_zone_deleted_while_we_are_not_running_leaves_no_file(rig, hass_storage):
    await rig.start(rig.zone(), rig.zone("Hall"))
    await rig.unload()
    rig.hass.config_entries.async_remove_subentry(rig.entry, "study")
    await rig.restart()
    assert STORE not in hass_storage


async def test_an_all_day_event_hides_no_lesson(rig):
    events = [
        {"start": "2027-01-04", "end": "2027-01-09"},
        {"start": "2027-01-05T11:00:00+01:00", "end": "2027-01-05T12:00:00+01:00"},
    ]
    response = {"calendar.room": {"events": events}}
    async_mock_service(rig.hass, "calendar", "get_events", response=response)
    await rig.set(PIR, "off")
    await rig.set("calendar.room", "on", all_day=True, start_time="08:00", end_time="09:00")
    await rig.start(rig.zone(sensors={PIR: "motion", "calendar.room": "scheduled"}))
    await rig.wait(minutes=1)
    assert rig.state("sensor.study_next_arrival") == "2027-01-05T10:00:00+00:00"
    await rig.wait(minutes=65, step_s=300)
    assert rig.state("sensor.study_mode", "reason") == "lesson"
