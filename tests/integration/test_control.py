"""Control of real entity platforms. The decision itself is tested with the core."""

import pytest
from homeassistant.components.climate import ClimateEntityFeature
from homeassistant.exceptions import HomeAssistantError, ServiceValidationError
from homeassistant.helpers import entity_registry as er
from homeassistant.util.unit_system import US_CUSTOMARY_SYSTEM

from tests.integration.devices import Thermostat, install
from tests.integration.radiator import (
    CONTROL,
    DEVICES,
    MODE,
    RADIATOR,
    notifications,
    range_thermostat,
    set_back,
    start,
)
from tests.integration.rig import AT_ONCE, PIR


async def test_nothing_is_written_until_control_is_on_but_the_decision_shows(rig):
    radiator = await start(rig, control=False)
    await rig.wait(minutes=120, step_s=60)
    assert rig.state(MODE) in ("standby", "unoccupied")
    assert float(rig.state("sensor.study_heating_setpoint")) < 21
    assert rig.state("binary_sensor.study_conditioning_wanted") == "off"
    assert rig.state("number.study_comfort_heating") == "21"
    assert rig.state("sensor.study_setback_time") == "0.0"
    assert rig.state("number.study_comfort_cooling") is None
    assert not radiator.writes


async def test_an_empty_room_is_set_back_and_motion_brings_comfort_at_once(rig):
    radiator = await start(rig)
    await rig.wait(minutes=120, step_s=60)
    assert radiator.target_temperature < 21
    assert float(rig.state("sensor.study_setback_time")) >= 1
    await rig.set(PIR, "on")
    assert radiator.target_temperature == 21
    assert (rig.state(MODE), rig.state(MODE, "reason")) == ("occupied", "in_use")


async def test_by_default_a_walk_through_brings_no_heat_and_a_stay_does(rig):
    radiator = await start(rig, None, rig.zone(kind="living", thermostats=[RADIATOR]))
    await rig.wait(minutes=120, step_s=120)
    await rig.pulse()
    await rig.wait(minutes=20, step_s=60)
    assert radiator.target_temperature == 16
    await rig.set(PIR, "on")
    await rig.wait(minutes=10)
    assert radiator.target_temperature == 21


async def test_the_users_setting_is_on_disk_before_the_first_write(rig, hass_storage):
    class Watchful(Thermostat):
        async def async_set_temperature(self, **data):
            [saved] = hass_storage[DEVICES]["data"]["devices"].values()
            self.saved_at_write = saved["bank"]["setpoints"]["heat.heat"]["override"]
            await super().async_set_temperature(**data)

    radiator = await start(rig, Watchful("Radiator"))
    await set_back(rig)
    assert radiator.saved_at_write.items() >= {"own": 21, "active": True}.items()


@pytest.mark.parametrize("how", ["switch", "zone", "unload", "remove", "shut down"])
async def test_the_users_setting_comes_back(rig, how):
    radiator = await start(rig, Thermostat("Radiator", target_temperature=22.5))
    await set_back(rig)
    assert radiator.target_temperature < 22.5
    match how:
        case "switch":
            await rig.call("switch.turn_off", entity_id=CONTROL)
        case "zone":
            rig.hass.config_entries.async_remove_subentry(rig.entry, "study")
        case "unload":
            await rig.unload()
        case "remove":
            await rig.hass.config_entries.async_remove(rig.entry.entry_id)
        case "shut down":
            await rig.hass.async_stop()
    await rig.hass.async_block_till_done()
    assert radiator.target_temperature == 22.5


async def test_an_offline_thermostat_gets_its_setting_back_after_removal(rig, hass_storage):
    radiator = await start(rig)
    await set_back(rig)
    radiator.change(available=False)
    await rig.hass.config_entries.async_remove(rig.entry.entry_id)
    [message] = notifications(rig)
    assert "Radiator. Set it to 21 °C" in message

    radiator.change(available=True)
    await rig.wait(minutes=1)
    assert radiator.target_temperature == 21
    assert DEVICES not in hass_storage
    assert not notifications(rig)


async def test_after_a_crash_a_setting_is_given_back_though_its_zone_is_gone(rig, hass_storage):
    radiator = await install(rig.hass, "climate", Thermostat("Radiator", target_temperature=16))
    loan = {"own": 22, "wanted": 16, "seen": 16, "borrowed": True, "strays": [], "lent": None}
    saved = {
        "kind": "thermostat",
        "entity": rig.reference(RADIATOR),
        "loans": {"heat.heat": loan},
        "active": {"heat": "heat.heat"},
        "held_until": None,
        "away_writes": [],
        "hand_changes": [],
        "programme_seen_at": None,
    }
    devices = {saved["entity"]["id"]: saved}
    hass_storage[DEVICES] = {"version": 1, "key": DEVICES, "data": {"devices": devices}}
    await rig.start()
    assert radiator.writes == [{"temperature": 22}]


async def test_losing_every_sensor_hands_back_with_one_notice(rig):
    radiator = await start(rig)
    await rig.wait(minutes=120, step_s=60)
    assert radiator.target_temperature < 21
    await rig.set(PIR, "unavailable")
    await rig.wait(minutes=32)
    assert (rig.state(MODE), radiator.target_temperature) == ("unknown", 21)
    assert list(rig.notices()) == ["dead_sources"]


async def test_a_change_by_hand_holds_across_a_restart_and_leaves_comfort_as_it_is(rig):
    radiator = await start(rig)
    await set_back(rig)
    await rig.wait(minutes=10)
    radiator.change(target_temperature=23)
    await rig.wait(minutes=1)
    radiator.writes.clear()
    await rig.restart(down_min=2)
    await rig.wait(minutes=60, step_s=60)
    assert rig.state("sensor.study_control_status") == "held"
    assert rig.state("number.study_comfort_heating") == "21"
    assert not radiator.writes
    await rig.wait(minutes=65, step_s=60)
    assert radiator.target_temperature < 23


async def test_fahrenheit_gets_whole_degrees_and_the_same_setting_back(rig):
    rig.hass.config.units = US_CUSTOMARY_SYSTEM
    fahrenheit = Thermostat("Radiator", temperature_unit="°F", target_temperature=70)
    radiator = await start(rig, fahrenheit, control=False)
    data = rig.zone(thermostats=[RADIATOR], control={"max_setback_k": 2})["data"]
    rig.hass.config_entries.async_update_subentry(
        rig.entry, rig.entry.subentries["study"], data=data
    )
    await set_back(rig)
    await rig.call("switch.turn_on", entity_id=CONTROL)
    await rig.call("switch.turn_off", entity_id=CONTROL)
    assert radiator.writes == [{"temperature": 66}, {"temperature": 70}]


async def test_a_range_is_widened_in_one_call_and_its_comfort_is_editable(rig):
    unit = range_thermostat()
    await start(
        rig, unit, rig.zone(thermostats=[RADIATOR], control={"max_setback_k": 2}), control=False
    )
    await set_back(rig)
    await rig.call("switch.turn_on", entity_id=CONTROL)
    assert unit.writes == [{"target_temp_low": 18, "target_temp_high": 26}]

    await rig.call("number.set_value", entity_id="number.study_comfort_cooling", value=25)
    with pytest.raises(ServiceValidationError, match="below the cooling"):
        await rig.call("number.set_value", entity_id="number.study_comfort_heating", value=26)
    await rig.call("occupancy_ml.boost", device_id=rig.device_id())
    assert unit.writes[-1] == {"target_temp_low": 20, "target_temp_high": 25}


async def test_comfort_cannot_be_set_before_the_thermostat_has_shown_one(rig):
    await start(rig, Thermostat("Radiator", hvac_mode="off"))
    with pytest.raises(ServiceValidationError, match="seen in that mode"):
        await rig.call("number.set_value", entity_id="number.study_comfort_heating", value=20)


async def test_a_thermostat_that_is_software_gets_presets_only(rig):
    manager = Thermostat(
        "Radiator",
        supported_features=ClimateEntityFeature.TARGET_TEMPERATURE
        | ClimateEntityFeature.PRESET_MODE,
        preset_modes=["comfort", "eco"],
        preset_mode="comfort",
    )
    await start(rig, manager, rig.zone(thermostats=[RADIATOR], control={"use_presets": True}))
    await set_back(rig)
    await rig.call("switch.turn_off", entity_id=CONTROL)
    assert manager.writes == ["eco", "comfort"]


async def test_a_shared_thermostat_runs_for_a_zone_whose_control_is_off(rig):
    await rig.set("binary_sensor.hall", "on")
    hall = rig.zone(
        "Hall", {"binary_sensor.hall": "presence"}, thermostats=[RADIATOR], tuning=AT_ONCE
    )
    radiator = await start(rig, None, rig.zone(thermostats=[RADIATOR]), hall)
    await set_back(rig)
    assert radiator.target_temperature == 21
    await rig.call("occupancy_ml.hold", device_id=rig.device_id("hall"), mode="unoccupied")
    assert radiator.target_temperature < 21


async def test_a_heat_pump_keeps_a_second_zone_open(rig):
    await install(rig.hass, "climate", Thermostat("Radiator"), hall := Thermostat("Hall"))
    await rig.set(PIR, "off")
    await rig.start(
        rig.zone(thermostats=[RADIATOR], control={"heat_pump": True}),
        rig.zone("Hall", thermostats=["climate.hall"], control={"heat_pump": True}),
    )
    for zone in ("study", "hall"):
        await rig.call("occupancy_ml.hold", device_id=rig.device_id(zone), mode="unoccupied")
        await rig.call("switch.turn_on", entity_id=f"switch.{zone}_thermostat_control")
    assert hall.target_temperature < 21
    await rig.call("occupancy_ml.boost", device_id=rig.device_id(), duration={"hours": 4})
    await rig.wait(minutes=120, step_s=60)
    assert rig.state("sensor.hall_mode", "reason") == "heat_pump_minimum"
    assert hall.target_temperature == 21


async def test_a_renamed_thermostat_is_still_driven_and_heard(rig):
    radiator = await start(rig)
    er.async_get(rig.hass).async_update_entity(RADIATOR, new_entity_id="climate.den")
    await rig.hass.async_block_till_done()
    await set_back(rig)
    assert rig.state("climate.den", "temperature") < 21
    await rig.wait(minutes=10)
    radiator.change(target_temperature=23)
    await rig.hass.async_block_till_done()
    assert rig.state("sensor.study_control_status") == "held"


async def test_a_thermostat_that_fails_its_writes_raises_a_notice(rig):
    radiator = await start(rig, control=False)
    radiator.error = HomeAssistantError("no route")
    await set_back(rig)
    await rig.call("switch.turn_on", entity_id=CONTROL)
    await rig.wait(minutes=20)
    assert len(radiator.writes) <= 3
    assert rig.notices() == {"not_responding": "- Radiator"}


async def test_a_thermostat_that_is_off_stays_off_and_frost_raises_a_notice(rig):
    radiator = await start(rig, Thermostat("Radiator", hvac_mode="off", current_temperature=6.5))
    await rig.wait(minutes=2)
    assert rig.notices() == {"frost": "- Study"}
    assert not radiator.writes


async def test_an_open_window_pauses_heating(rig):
    await rig.set("binary_sensor.window", "off")
    sensors = {PIR: "presence", "binary_sensor.window": "window"}
    radiator = await start(
        rig, None, rig.zone(sensors=sensors, thermostats=[RADIATOR]), control=False
    )
    await rig.set(PIR, "on")
    await rig.call("switch.turn_on", entity_id=CONTROL)
    await rig.set("binary_sensor.window", "on")
    await rig.wait(minutes=1.5)
    assert rig.state(MODE, "reason") == "window_open"
    await rig.wait(minutes=3.5)
    assert radiator.target_temperature < 21


@pytest.mark.parametrize("open_min", [2, 2.5])
async def test_heating_resumes_at_the_first_tick_after_a_window_is_shut(rig, open_min):
    await rig.set("binary_sensor.window", "on")
    sensors = {PIR: "presence", "binary_sensor.window": "window"}
    await start(rig, None, rig.zone(sensors=sensors, thermostats=[RADIATOR]), control=False)
    await rig.set(PIR, "on")
    await rig.wait(minutes=open_min)
    assert rig.state(MODE, "reason") == "window_open"
    await rig.set("binary_sensor.window", "off")
    await rig.wait(minutes=0.5)
    assert rig.state(MODE, "reason") != "window_open"


async def test_a_comfort_setting_made_before_control_is_on_outlasts_a_reload(rig):
    await start(rig, control=False)
    await rig.call("number.set_value", entity_id="number.study_comfort_heating", value=23)
    await rig.restart(down_min=2)
    assert rig.state("number.study_comfort_heating") == "23.0"


@pytest.mark.parametrize("detour_c", [12, 25])
async def test_a_valve_that_returns_to_our_setback_does_not_make_it_comfort(rig, detour_c):
    radiator = await start(rig)
    await set_back(rig)
    await rig.wait(minutes=10)
    setback_c = radiator.target_temperature
    for setpoint_c in (detour_c, setback_c):
        radiator.change(target_temperature=setpoint_c)
        await rig.wait(minutes=15, step_s=60)
    assert rig.state("sensor.study_control_status") == "following"
    await rig.call("occupancy_ml.boost", device_id=rig.device_id())
    assert radiator.target_temperature == 21


async def test_a_stale_setback_is_overruled_once_and_a_user_who_insists_wins(rig):
    radiator = await start(rig)
    await set_back(rig)
    setback_c = radiator.target_temperature
    await rig.call("occupancy_ml.boost", device_id=rig.device_id())
    for wanted_c in (21, setback_c):
        await rig.wait(minutes=10, step_s=60)
        radiator.change(target_temperature=setback_c)
        await rig.wait(minutes=1)
        assert radiator.target_temperature == wanted_c


async def test_a_setback_carried_into_an_automatic_mode_is_taken_back(rig):
    radiator = await start(rig, Thermostat("Radiator", hvac_modes=["heat", "cool", "auto"]))
    await set_back(rig)
    radiator.change(hvac_mode="auto")
    await rig.wait(minutes=1)
    assert radiator.target_temperature == 21
    assert rig.state("sensor.study_control_status") == "unsupported"


async def test_moving_one_end_of_a_range_does_not_freeze_the_setback_of_the_other(rig):
    unit = await start(rig, range_thermostat())
    await rig.wait(minutes=10, step_s=60)
    assert unit.target_temperature_low < 20
    unit.change(target_temperature_high=23)
    await rig.set(PIR, "on")
    assert (unit.target_temperature_low, unit.target_temperature_high) == (20, 23)


async def test_after_a_long_stop_nothing_is_set_back_on_an_old_empty(rig):
    radiator = await start(rig)
    await rig.wait(minutes=10, step_s=60)
    await rig.unload()
    await rig.set(PIR, "unavailable")
    radiator.writes.clear()
    await rig.restart(down_min=8 * 60)
    await rig.wait(minutes=2)
    assert not radiator.writes


@pytest.mark.parametrize("while_running", [True, False])
async def test_a_thermostat_that_is_added_later_does_not_find_control_on(rig, while_running):
    await install(rig.hass, "climate", Thermostat("Radiator"), other := Thermostat("Other"))
    await rig.set(PIR, "off")
    await rig.start(rig.zone(thermostats=[RADIATOR]))
    await rig.call("switch.turn_on", entity_id=CONTROL)
    await set_back(rig)
    if not while_running:
        await rig.unload()
    data = rig.zone(thermostats=["climate.other"])["data"]
    rig.hass.config_entries.async_update_subentry(
        rig.entry, rig.entry.subentries["study"], data=data
    )
    if not while_running:
        await rig.restart()
    await rig.wait(minutes=1)
    assert (rig.state(CONTROL), other.writes) == ("off", [])
    assert rig.notices() == {"device_added": "- Study"}
    await rig.call("switch.turn_on", entity_id=CONTROL)
    await rig.wait(minutes=0.5)
    assert not rig.notices()
