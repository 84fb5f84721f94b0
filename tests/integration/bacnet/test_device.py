"""Our device, as a BMS sees it."""

import asyncio
import copy
import math
import subprocess
import sys

import pytest
from bacpypes3.apdu import WritePropertyMultipleRequest, WritePropertyRequest
from bacpypes3.basetypes import PropertyValue, WriteAccessSpecification
from bacpypes3.primitivedata import CharacterString, Null, Real
from homeassistant.config_entries import ConfigSubentry

from custom_components.occupancy_ml.bacnet import memory
from custom_components.occupancy_ml.bacnet.stack import subscriptions
from tests.integration.bacnet.site import COUNTER, DEVICE, eventually, refusal

AIR = {COUNTER: "people_count", "sensor.co2": "co2_ppm"}


def test_the_integration_loads_without_bacpypes3():
    modules = ", ".join(f"custom_components.occupancy_ml.{m}" for m in ("config_flow", "sensor"))
    check = f"import sys, {modules}; sys.exit('bacpypes3' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0


async def test_no_port_opens_until_bacnet_is_added(site):
    await site.start(site.room())
    assert site.bacnet.node is None
    assert site.state("sensor.bacnet_status") is None


async def test_a_bms_finds_the_device_and_reads_a_zone(site):
    await site.set("sensor.co2", 800)
    await site.open(site.room(sensors=AIR))
    bms = await site.bms()
    [i_am] = await bms.who_is(4001, 4001, bms.ours)
    assert i_am.iAmDeviceIdentifier[1] == 4001
    assert await bms.who_is(1, 4000, bms.ours, timeout=0.1) == []

    points = {}
    for identifier in await bms.read(DEVICE, "object-list"):
        results = await bms.read_property_multiple(bms.ours, [identifier, ["all"]])
        properties = {str(wanted): value for _, wanted, _, value in results}
        points[properties["object-name"]] = properties
        listed = {str(each) for each in await bms.read(identifier, "property-list")}
        assert listed == properties.keys() - {"object-identifier", "object-name", "object-type"}
    values = {name: point.get("present-value") for name, point in points.items()}
    assert (values["Study.Presence"], values["Study.InUse"], values["Study.People"]) == (1, 1, 2)
    assert (values["Study.HeatingSetpoint"], values["Study.CoolingSetpoint"]) == (21, 24)
    assert (values["Study.CO2"], values["Study.Mode"], values["Study.AirQuality"]) == (800, 1, 1)
    assert values["Study.OutdoorAir"] > 0
    assert values["Study.Confidence"] > 50
    assert "Study.PM25" not in points
    assert points["Study.Mode"]["state-text"] == ["Occupied", "Unoccupied", "Unused", "Standby"]
    assert str(points["Study.CO2"]["units"]) == "parts-per-million"
    assert str(points["Study.OutdoorAir"]["units"]) == "liters-per-second"
    assert all(point["description"] for point in points.values())
    await eventually(lambda: _more_than(bms.read("analog-value,1"), values["Heartbeat"]))


async def _more_than(reading, value):
    return await reading > value


async def test_what_is_not_there_gets_its_own_error(site):
    await site.open()
    bms = await site.bms()
    assert await refusal(bms.read("analog-input,5")) == "unknown-object"
    assert await refusal(bms.read("analog-value,1", "priority-array")) == "unknown-property"
    assert await refusal(bms.read(DEVICE, "object-list", 999)) == "invalid-array-index"
    assert await refusal(bms.read(DEVICE, "object-name", 1)) == "property-is-not-an-array"
    asked = ["analog-input,5", ["present-value"], "device,4194303", ["object-name"]]
    missing, name = await bms.read_property_multiple(bms.ours, asked)
    assert (str(missing[3].errorCode), name[3]) == ("unknown-object", "Occupancy ML")


async def test_unknown_is_a_fault_and_never_reads_as_empty(site):
    await site.set("sensor.co2", "unavailable")
    await site.open(site.room(sensors=AIR))
    await site.set(COUNTER, 0)
    await site.call("button.press", entity_id="button.study_nobody_here")
    bms = await site.bms()
    presence = await bms.find("Study.Presence")
    assert await bms.read(presence) == 0
    await site.call("button.press", entity_id="button.study_undo_correction")
    await site.set(COUNTER, "unavailable")
    safe = {"Presence": 1, "InUse": 1, "Mode": 1, "People": 1, "HeatingSetpoint": 21}
    for label, value in (safe | {"OutdoorAir": 14, "Confidence": 50}).items():
        point = await bms.find(f"Study.{label}")
        assert await bms.read(point) == value, label
        assert list(await bms.read(point, "status-flags")) == [0, 1, 0, 0]
        assert str(await bms.read(point, "reliability")) == "unreliable-other"
    assert math.isnan(await bms.read(await bms.find("Study.CO2")))


@pytest.mark.parametrize("confirmed", [False, True])
async def test_subscribers_hear_of_changes_and_faults_until_they_cancel(site, confirmed):
    await site.set("sensor.co2", 800)
    await site.open(site.room(sensors=AIR))
    bms = await site.bms()
    co2, mode = await bms.find("Study.CO2"), await bms.find("Study.Mode")
    for point in (co2, mode):
        await bms.subscribe(point, confirmed)
    for value in (810, 830, "unavailable", 830):
        await site.set("sensor.co2", value)
    await site.hold("standby")
    await eventually(lambda: bms.last_sent(mode), [(1, False), (4, False)])
    assert bms.last_sent(co2) == [(800, False), (830, False), (830, True), (830, False)]
    listed = await bms.read(DEVICE, "active-cov-subscriptions")
    assert [s.monitoredPropertyReference.objectIdentifier for s in listed] == [co2, mode]

    await bms.subscribe(co2, None, None)
    await site.set("sensor.co2", 1200)
    await site.hold("unoccupied")
    await eventually(lambda: bms.last_sent(mode)[-1], (2, False))
    assert len(bms.last_sent(co2)) == 4


async def test_a_silent_subscriber_delays_no_other_and_catches_up(site):
    await site.open()
    silent, other = await site.bms(), await site.bms(instance=10)
    mode = await other.find("Study.Mode")
    silent.deaf = True
    for bms in (silent, other):
        await bms.subscribe(mode, confirmed=True)
    await site.hold("standby")
    await eventually(lambda: other.last_sent(mode)[-1:], [(4, False)], within_s=1)
    silent.deaf = False
    await eventually(lambda: silent.last_sent(mode)[-1:], [(4, False)])


async def test_subscriptions_are_limited_and_expire(site, monkeypatch):
    monkeypatch.setattr(subscriptions, "MOST_SUBSCRIPTIONS_PER_CLIENT", 3)
    await site.open()
    bms = await site.bms()
    for process in (1, 2, 3, 3):
        await bms.subscribe("analog-value,1", lifetime=1, process=process)
    full = await refusal(bms.subscribe("analog-value,1", process=4))
    assert full == "no-space-to-add-list-element"
    await eventually(lambda: refusal(bms.subscribe("analog-value,1", process=4)), None)


async def test_a_client_that_is_gone_gives_up_its_place(site, monkeypatch):
    monkeypatch.setattr(subscriptions, "MOST_CLIENTS", 1)
    await site.open()
    tool, bms = await site.bms(), await site.bms(instance=10)
    await tool.subscribe("analog-value,1", confirmed=True, lifetime=0)
    assert await refusal(bms.subscribe("analog-value,1")) == "no-space-to-add-list-element"
    tool.deaf = True
    await eventually(lambda: refusal(bms.subscribe("analog-value,1")), None)


async def test_a_request_during_a_slow_start_is_answered_when_it_is_repeated(site, monkeypatch):
    saving, saved, save = asyncio.Event(), asyncio.Event(), memory.BacnetState.async_save

    async def save_slowly(state):
        saving.set()
        await saved.wait()
        return await save(state)

    monkeypatch.setattr(memory.BacnetState, "async_save", save_slowly)
    await site.open(status="starting")
    await saving.wait()
    bms = await site.bms(apduTimeout=500, numberOfApduRetries=10)
    read = asyncio.create_task(refusal(bms.read(DEVICE, "object-name")))
    await asyncio.sleep(0.2)
    saved.set()
    assert await read is None


async def test_nothing_can_be_written_by_default(site):
    await site.open()
    bms = await site.bms()
    setpoint = await bms.find("Study.HeatingSetpoint")
    for write in (
        bms.write(setpoint, 900.0, 8),
        bms.write(await bms.find("Study.People"), 5.0),
        bms.write(setpoint, True, wanted="out-of-service"),
        bms.write(DEVICE, "Renamed", wanted="object-name"),
    ):
        assert await refusal(write) == "write-access-denied"
    rename = PropertyValue(propertyIdentifier="object-name", value=CharacterString("Renamed"))
    access = WriteAccessSpecification(objectIdentifier=DEVICE, listOfProperties=[rename])
    several = WritePropertyMultipleRequest(listOfWriteAccessSpecs=[access], destination=bms.ours)
    assert await refusal(bms.request(several)) == "unrecognized-service"
    assert await bms.read(DEVICE, "object-name") == "Occupancy ML"
    assert await bms.who_has(object_name="Study.ModeOverride", address=bms.ours, timeout=0.1) == []


async def test_an_allowed_override_follows_its_priority_array_across_a_restart(site):
    await site.open(allow_override=True)
    bms = await site.bms()
    override = await bms.find("Study.ModeOverride")
    await bms.subscribe(override)
    await bms.write(override, 2, 10)
    await bms.write(override, 4, 8)
    await eventually(lambda: [value for value, _ in bms.last_sent(override)], [5, 2, 4])
    assert site.state("sensor.study_bms_override") == site.state("sensor.study_mode") == "standby"
    assert site.state("sensor.study_mode", "reason") == "override"

    for value, priority, cause in (
        (9, 8, "value-out-of-range"),
        (0, 8, "value-out-of-range"),
        (3, 8, "value-out-of-range"),
        (1, 6, "write-access-denied"),
    ):
        assert await refusal(bms.write(override, value, priority)) == cause
    not_a_number = WritePropertyRequest(
        objectIdentifier=override,
        propertyIdentifier="present-value",
        propertyValue=Real(math.nan),
        destination=bms.ours,
    )
    assert await refusal(bms.request(not_a_number)) == "invalid-data-type"

    await site.reload()
    assert (await bms.read(override, "priority-array", 8)).unsigned == 4
    await bms.write(override, Null(()), 8)
    assert site.state("sensor.study_mode") == "unoccupied"
    await bms.write(override, Null(()), 10)
    assert site.state("sensor.study_bms_override") == "none"
    assert site.state("sensor.study_mode") == "occupied"


async def test_an_override_ends_when_it_is_no_longer_allowed(site):
    await site.open(allow_override=True)
    bms = await site.bms()
    await bms.write(await bms.find("Study.ModeOverride"), 2, 8)
    subentry = site.entry.subentries["bacnet"]
    data = {**subentry.data, "allow_override": False}
    site.hass.config_entries.async_update_subentry(site.entry, subentry, data=data)
    await site.shows("sensor.study_mode", "occupied")


async def test_a_long_object_list_is_read_in_segments_or_by_index(site):
    await site.open(*(site.room(f"Room {n}") for n in range(20)))
    small = await site.bms(maxApduLengthAccepted=128, maxSegmentsAccepted=64)
    frames, [link] = [], small.link_layers.values()
    take = link.server.confirmation
    link.server.confirmation = lambda pdu: (frames.append(len(pdu.pduData)), take(pdu))[1]
    listed = await small.read(DEVICE, "object-list")
    assert len(set(listed)) == 2 + 20 * 8 + 5  # the last are the building's
    assert max(frames) == 128 + 6  # with the BVLL and network headers

    plain = await site.bms(maxApduLengthAccepted=480, segmentationSupported="no-segmentation")
    assert await refusal(plain.read(DEVICE, "object-list")) == "segmentation-not-supported"
    length = await plain.read(DEVICE, "object-list", 0)
    assert [await plain.read(DEVICE, "object-list", n + 1) for n in range(length)] == list(listed)


async def _add(site, bms, name):
    site.hass.config_entries.async_add_subentry(site.entry, ConfigSubentry(**site.room(name)))
    return await _found(bms, name)


async def _found(bms, name):
    async with asyncio.timeout(10):
        while True:
            if found := await bms.who_has(
                object_name=f"{name}.Mode", address=bms.ours, timeout=0.1
            ):
                return found[0].objectIdentifier


async def test_numbers_outlast_renames_removals_and_restarts_and_are_never_reused(
    site, monkeypatch
):
    monkeypatch.setattr(memory, "time", lambda: 1e9)
    await site.open(site.room("Hall"), site.room("Study"))
    bms, entries = await site.bms(), site.hass.config_entries
    hall, study = await bms.find("Hall.Mode"), await bms.find("Study.Mode")
    await bms.subscribe(study)
    entries.async_remove_subentry(site.entry, "hall")
    entries.async_update_subentry(site.entry, site.entry.subentries["study"], title="Library")
    assert await _found(bms, "Library") == study
    await site.hold("standby")
    await eventually(lambda: bms.last_sent(study)[-1], (4, False))
    await site.reload()
    assert await bms.find("Library.Mode") == study
    assert await _add(site, bms, "Attic") not in (hall, study)
    assert await refusal(bms.read(hall)) == "unknown-object"


@pytest.mark.parametrize("clock", ["moved on", "came round"])
async def test_a_restored_backup_gives_a_new_room_none_of_the_lost_numbers(
    site, hass_storage, monkeypatch, clock
):
    monkeypatch.setattr(memory, "time", lambda: 1e9)
    await site.open()
    bms, backup = await site.bms(), copy.deepcopy(hass_storage["occupancy_ml.bacnet"])
    study, lost = await bms.find("Study.Mode"), await _add(site, bms, "Hall")
    site.hass.config_entries.async_remove_subentry(site.entry, "hall")
    await site.unload()
    hass_storage["occupancy_ml.bacnet"] = backup
    later_s = 300 if clock == "moved on" else memory.ZONE_NUMBERS
    monkeypatch.setattr(memory, "time", lambda: 1e9 + later_s)
    await site.reload()
    if clock == "came round":
        assert await refusal(bms.read(lost)) == "unknown-object"
    assert await bms.find("Study.Mode") == study
    assert await _add(site, bms, "Attic") not in (study, lost)


async def test_zones_with_one_name_get_points_with_different_names(site):
    await site.open(site.room(), site.room() | {"subentry_id": "second"})
    bms = await site.bms()
    listed = await bms.read(DEVICE, "object-list")
    assert len({await bms.read(each, "object-name") for each in listed}) == len(listed) == 23
