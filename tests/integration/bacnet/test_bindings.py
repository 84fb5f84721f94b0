"""The zone form, the dialogs and the file agree on bindings, and say what a change stops."""

import csv
import io
from contextlib import contextmanager

import pytest
from bacpypes3.basetypes import DeviceObjectPropertyReference
from bacpypes3.constructeddata import AnyAtomic
from bacpypes3.local.multistate import MultiStateValueObject
from bacpypes3.local.object import Object
from bacpypes3.object import ScheduleObject
from bacpypes3.primitivedata import Boolean, Enumerated, Null, Real, Unsigned
from homeassistant.components import persistent_notification
from homeassistant.helpers import entity_registry as er
from markdown_it import MarkdownIt

from custom_components.occupancy_ml.bacnet.hub import BACNET
from custom_components.occupancy_ml.flows.bacnet import import_steps
from occupancy_ml_tools.demo.bacnet import free_udp_port
from tests.integration.bacnet.site import COUNTER, FILES, STATUS, commanding, eventually

CO2 = "sensor.study_co2_ppm"


class FixedSchedule(Object, ScheduleObject):
    """A schedule whose present value the test sets."""


async def exported(client, zone="Study"):
    text = await (await client.get(f"{FILES}/zones.csv")).text(encoding="utf-8-sig")
    return next(row for row in csv.DictReader(io.StringIO(text)) if row["zone"] == zone)


async def change_sensors(site, sensors):
    rows = [{"entity_id": entity_id, "role": role} for entity_id, role in sensors.items()]
    return await site.dialog("zone", {"name": "Study", "kind": "office", "sensors": rows})


async def browse(dialog, vav):
    await dialog.open("controller")
    await dialog.answer(controller=vav.address)


async def test_the_switch_for_every_zone_shows_its_state_and_releases_all(site, dialog):
    vav = await site.vav(rooms=2)
    await site.open(site.room(), site.room("Lab"))
    await site.bind(write_mode=vav.point("Mode"))
    await site.bind("Lab", write_mode=vav.point("Mode 1"))

    async def submit(**changes):
        await dialog.open("commanding")
        shown = {field: dialog.suggested(field) for field in ("all_zones", "zones")}
        await dialog.answer(**shown | changes)
        return shown["all_zones"], dialog.shown("started"), dialog.shown("stopped")

    def commanded():
        return [bool(vav.priorities(name)) for name in ("Mode", "Mode 1")]

    assert await submit(all_zones=True) == (False, "Study, Lab", "—")
    assert await submit() == (True, "—", "—")
    assert await submit(zones=["lab"]) == (True, "—", "Study")
    await eventually(commanded, [False, True])
    await submit(all_zones=True)
    assert await submit(all_zones=False) == (True, "—", "Study, Lab")
    await eventually(commanded, [False, False])


async def test_an_input_that_the_zone_form_drops_is_unbound_and_one_that_it_changes_follows(
    site, dialog, client
):
    vav = await site.vav()
    await site.bind(co2_ppm=vav.point("CO2"), motion=vav.point("Motion"))
    await site.shows(CO2, "450.0")
    step = await change_sensors(
        site, {COUNTER: "people_count", "binary_sensor.study_motion": "presence"}
    )
    assert (step["reason"], step["description_placeholders"]) == ("unbound", {"points": "1001/AI1"})
    await eventually(lambda: (site.state(CO2), vav.subscriptions), (None, 1))
    await dialog.imported(client, "zone,capacity\nStudy,4")
    row = await exported(client)
    assert (row["co2_ppm"], row["motion"], row["presence"]) == ("", "", vav.point("Motion"))
    vav["Motion"].presentValue = "active"
    await eventually(site.readings, {"people_count": 2, "presence": 1})


async def test_an_input_keeps_its_entity_and_its_column_when_its_point_changes(
    site, dialog, client
):
    def sources():
        return {source.key for source in site.entry.runtime_data.zones["study"].zone.config.sources}

    vav, registry = await site.vav(rooms=2), er.async_get(site.hass)
    vav["CO2 1"].presentValue = 900.0
    await site.bind(co2_ppm=vav.point("CO2"))
    before = registry.async_get(CO2).id, sources()
    await dialog.imported(client, f"zone,CO2\nStudy,{vav.point('CO2 1')}")
    await site.shows(CO2, "900.0")
    await site.reload()
    assert (registry.async_get(CO2).id, sources()) == before
    await site.bind(co2_ppm=f"{vav.point('CO2')} {vav.point('CO2 1')}")
    await eventually(lambda: (site.state(CO2), site.state(f"{CO2}_2")), ("900.0", "450.0"))


async def test_a_mistyped_address_of_a_bound_point_is_named(site, dialog, client):
    vav, wrong = await site.vav(), f"127.0.0.1:{free_udp_port()}"
    await site.bind(co2_ppm=vav.point("CO2"), motion=vav.point("Motion"))
    rows = await dialog.refused(client, f"zone,co2_ppm\nStudy,1001@{wrong}/AI1")
    assert (
        rows == f"- Line 2, Study: co2_ppm at 1001/AI1: controller 1001 does not answer at {wrong}"
    )


async def test_each_change_says_what_it_stops(site, dialog, client):
    vav = await site.vav()
    await commanding(site, vav, write_mode="Mode", write_heartbeat="Watchdog")
    for cells, stops in (
        ("write_heartbeat\nStudy,", "Study stops commanding 1001/AV4"),
        ("priority\nStudy,10", "Study relinquishes priority 14"),
        ("mode_numbers\nStudy,two_states", "Study stops commanding, and goes back to a dry run"),
    ):
        await dialog.upload(client, f"zone,{cells}")
        assert stops in dialog.shown("rows")
    await browse(dialog, vav)
    await dialog.answer(zone="Study", point=vav.point("Occupancy"), use="write_occupancy")
    assert "Study stops commanding, and goes back to a dry run" in dialog.shown("rows")
    assert site.state(STATUS) == "following"
    await dialog.answer()
    await site.shows(STATUS, "dry_run")
    await site.command()
    await dialog.open("device")
    assert dialog.suggested("mode_numbers") == "occupied=1 unoccupied=2 standby=4"
    await dialog.answer(**site.device(mode_numbers="two_states"))
    assert dialog.shown("stopped") == "Study"
    await site.shows(STATUS, "dry_run")


async def test_removing_a_rooms_last_input_warns_and_the_file_brings_it_back(site, dialog, client):
    await site.bind("Lab", kind="office", co2_ppm=(await site.vav()).point("CO2"))
    await dialog.open("unbind")
    await dialog.answer(bindings=list(dialog.options("bindings").values()))
    assert "Lab is left with no sensor" in dialog.shown("rows")
    copy = await (await client.get(f"{FILES}/zones.csv")).read()
    await dialog.answer()
    await site.shows("sensor.lab_co2_ppm", None)
    await dialog.imported(client, copy)
    await site.shows("sensor.lab_co2_ppm", "450.0")


async def test_deleting_bacnet_warns_and_adding_it_brings_everything_back(site, vav, dialog):
    await commanding(site, vav, write_mode="Mode", co2_ppm="CO2")
    await vav.stop()
    site.hass.config_entries.async_remove_subentry(site.entry, "bacnet")
    notifications = site.hass.data.setdefault(persistent_notification.DOMAIN, {})
    await eventually(
        lambda: (site.notices().get("bacnet_deleted"), len(notifications)), ("- Study", 1)
    )
    assert await site.hass.config_entries.async_reload(site.entry.entry_id)
    await eventually(lambda: site.notices().get("bacnet_deleted"), "- Study")
    await vav.start()
    await dialog.open()
    await dialog.answer(**site.device())
    await site.shows(STATUS, "dry_run")
    await eventually(lambda: (site.readings().get("co2_ppm"), vav.priorities("Mode")), (450, {}))
    assert "bacnet_deleted" not in site.notices()
    assert not notifications


async def test_a_dialog_that_outlasts_bacnet_saves_nothing(site, dialog, client):
    await dialog.upload(client, f"zone,kind,people_count\nLab,office,{COUNTER}")
    site.hass.config_entries.async_remove_subentry(site.entry, "bacnet")
    await dialog.answer()
    assert (dialog.shown(), len(site.entry.subentries)) == ("BACnet has been deleted", 1)


async def test_a_room_cannot_start_with_a_point_to_write(site, vav, dialog):
    await browse(dialog, vav)
    await dialog.answer(
        zone="Lab", kind="hall", point=vav.point("Occupancy"), use="write_occupancy"
    )
    assert "Bind an input first" in dialog.shown()


@pytest.mark.parametrize(
    ("error", "shown"),
    [
        (OSError("Disk error"), "Disk error"),
        (ValueError(), "choose the file again"),
        (KeyError(), "see the log"),
    ],
)
async def test_a_file_error_ends_the_spinner(
    site, dialog, client, monkeypatch, caplog, error, shown
):
    @contextmanager
    def fail(*_):
        raise error
        yield

    monkeypatch.setattr(import_steps, "process_uploaded_file", fail)
    assert (await dialog.upload(client, "zone,kind"))["step_id"] == "upload"
    assert shown in dialog.shown()
    caplog.clear()


async def test_an_address_in_the_preview_is_no_mail_link(site, dialog, client):
    vav = await site.vav()
    await dialog.upload(client, f"zone,co2_ppm\nStudy,{vav.point('CO2')}")
    source = dialog.step["description_placeholders"]["rows"]
    assert r"1001\@127" in source
    assert vav.point("CO2") in MarkdownIt().render(source)


async def test_a_multi_state_point_is_an_input_by_its_texts_or_by_the_users_word(
    site, dialog, client
):
    vav = await site.vav(cov_slots=0)
    texts = ["Unoccupied", "Occupied", "Null"]
    named = vav.add(MultiStateValueObject, 8, "Sensor", 2, numberOfStates=3, stateText=texts)
    bare = vav.add(MultiStateValueObject, 9, "Bare", 3, numberOfStates=3)
    assert "as in 1001/MSV9=1+3" in await dialog.refused(client, f"zone,door\nStudy,{bare}")
    assert "a state that it lacks" in await dialog.refused(client, f"zone,door\nStudy,{bare}=4")
    vav["Motion"].activeText, vav["Motion"].inactiveText = "Unoccupied", "Occupied"
    await dialog.imported(client, f"zone,presence,motion\nStudy,{named},{vav.point('Motion')}")
    await browse(dialog, vav)
    await dialog.answer(zone="Study", point=bare, use="door", on_states="2, 3")
    await eventually(site.readings, {"people_count": 2, "presence": 1, "motion": 1, "door": 1})
    assert (await exported(client))["door"] == f"{bare}=2+3"
    for state, shown in ((1, "off"), (3, "unavailable")):
        vav["Sensor"].presentValue = state
        await site.shows("binary_sensor.study_presence", shown)


@pytest.mark.parametrize(
    ("on", "off", "target"),
    [
        (Enumerated(1), Enumerated(0), None),
        (Boolean(True), Boolean(False), None),
        (Unsigned(1), Unsigned(2), "Mode"),
    ],
)
async def test_a_schedule_is_an_input(site, dialog, client, on, off, target):
    vav = await site.vav()
    writes = [
        DeviceObjectPropertyReference(
            objectIdentifier=vav[name].objectIdentifier, propertyIdentifier="present-value"
        )
        for name in filter(None, [target])
    ]
    point = vav.add(
        FixedSchedule, 1, "Lessons", AnyAtomic(on), listOfObjectPropertyReferences=writes
    )
    assert "cannot go to an input" in await dialog.refused(
        client, f"zone,write_mode\nStudy,{point}"
    )
    await dialog.imported(client, f"zone,timetable\nStudy,{point}")
    for value, shown in ((on, "on"), (off, "off"), (Null(()), "unavailable")):
        vav["Lessons"].presentValue = AnyAtomic(value)
        await site.shows("binary_sensor.study_scheduled", shown)


async def test_a_schedule_of_numbers_that_nothing_explains_is_refused(site, dialog, client):
    vav = await site.vav()
    for n, (value, why) in enumerate(((Unsigned(1), "name them"), (Real(21), "needs a binary"))):
        point = vav.add(FixedSchedule, n, f"Schedule {n}", AnyAtomic(value))
        assert why in await dialog.refused(client, f"zone,scheduled\nStudy,{point}")


async def test_removing_an_entry_that_has_not_run_deletes_the_bindings(site, vav, hass_storage):
    await site.unload()
    assert BACNET not in site.hass.data
    assert "occupancy_ml.bacnet" in hass_storage
    await site.hass.config_entries.async_remove(site.entry.entry_id)
    assert not [key for key in hass_storage if "bacnet" in key]
