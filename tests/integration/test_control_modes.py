"""The dial, boosts, holds, holidays and ventilation."""

import pytest
from homeassistant.exceptions import ServiceValidationError

from tests.integration.devices import Damper, Fan, Switch, install
from tests.integration.radiator import MODE, RADIATOR, set_back, start
from tests.integration.rig import CO2, PIR


async def test_the_dial_moves_the_setback_and_is_kept(rig):
    await start(rig, control=False)
    await rig.call("occupancy_ml.hold", device_id=rig.device_id(), mode="standby")
    setpoints = []
    for savings in (0, 100):
        await rig.call("number.set_value", entity_id="number.building_savings", value=savings)
        await rig.restart()
        setpoints.append(float(rig.state("sensor.study_heating_setpoint")))
    assert 21 > setpoints[0] > setpoints[1]


async def test_a_boost_ends_by_itself_and_a_hold_when_resumed(rig):
    await start(rig)
    await rig.call("occupancy_ml.boost", device_id=rig.device_id(), duration={"minutes": 10})
    assert rig.state(MODE, "reason") == "boost"
    assert rig.state(MODE, "next_change").isoformat() == "2027-01-05T09:10:00+00:00"
    await rig.wait(minutes=11)
    assert rig.state(MODE, "reason") != "boost"
    await set_back(rig)
    assert rig.state(MODE, "reason") == "hold"
    await rig.call("occupancy_ml.resume", device_id=rig.device_id())
    assert rig.state(MODE, "reason") != "hold"


async def test_a_holiday_survives_a_restart_and_preheats_for_the_return(rig):
    radiator = await start(rig, None, rig.zone(kind="living", thermostats=[RADIATOR]))
    with pytest.raises(ServiceValidationError, match="in the future"):
        await rig.call("occupancy_ml.holiday", end="2027-01-05 09:00")
    await rig.call("occupancy_ml.holiday", end="2027-01-05 22:00")
    await rig.restart()
    await rig.wait(minutes=120, step_s=120)
    assert rig.state(MODE, "reason") == "holiday"
    await rig.wait(minutes=590, step_s=300)
    assert (rig.state(MODE), radiator.target_temperature) == ("preconditioning", 21)
    await rig.wait(minutes=15)
    assert rig.state("switch.building_holiday") == "off"


async def test_a_closure_holds_while_its_calendar_is_down_and_can_be_cut_short(rig):
    event = {"start_time": "2027-01-04 00:00:00", "end_time": "2027-01-09 00:00:00"}
    await rig.set("calendar.closures", "on", all_day=True, **event)
    await start(rig, closures=rig.reference("calendar.closures"))
    holiday = "switch.building_holiday"
    assert rig.state(holiday, "end").isoformat() == "2027-01-08T23:00:00+00:00"
    await rig.set("calendar.closures", "unavailable")
    await rig.wait(minutes=1)
    assert rig.state(holiday) == "on"
    await rig.set("calendar.closures", "on", **event)
    await rig.call("switch.turn_off", entity_id=holiday)
    await rig.wait(minutes=1)
    assert rig.state(holiday) == "off"


@pytest.mark.parametrize(
    ("domain", "device", "running", "stopped"),
    [
        ("fan", Fan, "on", "off"),
        ("switch", Switch, "on", "off"),
        ("cover", Damper, "open", "closed"),
    ],
)
async def test_ventilation_is_opt_in_follows_co2_and_is_put_back(
    rig, domain, device, running, stopped
):
    await install(rig.hass, domain, device("Vent"))
    vent = f"{domain}.vent"
    await rig.set(PIR, "on")
    await rig.set(CO2, 1400)
    sensors = {PIR: "presence", CO2: "co2_ppm"}
    await rig.start(rig.zone(sensors=sensors, control={"fans": [rig.reference(vent)]}))
    await rig.wait(minutes=2)
    assert (rig.state("sensor.study_ventilation_demand"), rig.state(vent)) == ("100", stopped)
    await rig.call("switch.turn_on", entity_id="switch.study_ventilation_control")
    assert rig.state(vent) == running
    await rig.call("switch.turn_off", entity_id="switch.study_ventilation_control")
    assert rig.state(vent) == stopped


async def test_resetting_what_was_learned_keeps_a_hold(rig):
    await start(rig)
    await rig.call("occupancy_ml.hold", device_id=rig.device_id(), mode="occupied")
    await rig.call("occupancy_ml.reset_learning", device_id=rig.device_id())
    assert (rig.state(MODE), rig.state(MODE, "reason")) == ("occupied", "hold")


async def test_an_action_saves_only_its_own_zone_whose_file_goes_with_it(rig, hass_storage):
    await rig.start(rig.zone(), rig.zone("Hall"))
    await rig.call("occupancy_ml.boost", device_id=rig.device_id())
    assert [key for key in hass_storage if ".control" in key] == ["occupancy_ml.control.study"]
    rig.hass.config_entries.async_remove_subentry(rig.entry, "study")
    await rig.hass.async_block_till_done()
    assert "occupancy_ml.control.study" not in hass_storage
