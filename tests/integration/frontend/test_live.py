"""What the card and the building view are told."""

from contextlib import nullcontext
from time import sleep, time

import pytest
from homeassistant.auth.const import GROUP_ID_READ_ONLY, GROUP_ID_USER
from homeassistant.components.frontend import DATA_EXTRA_MODULE_URL, DATA_PANELS
from homeassistant.config_entries import ConfigSubentry
from homeassistant.core import Context
from homeassistant.exceptions import Unauthorized
from homeassistant.helpers import translation

from custom_components.occupancy_ml.core.control import Mode
from custom_components.occupancy_ml.frontend import BUNDLE
from tests.integration.frontend.site import COUNTER, HALL_COUNTER, TODAY
from tests.integration.rig import CO2


async def test_the_bundle_is_served_and_the_panel_is_in_the_sidebar(site):
    [url] = site.hass.data[DATA_EXTRA_MODULE_URL].urls
    assert await (await site.get(url)).read() == BUNDLE.read_bytes()
    assert not site.hass.data[DATA_PANELS]["occupancy-ml"].require_admin


@pytest.fixture
def slow_translations(disable_translations_once, monkeypatch):
    """Read the integration's translations anew, from a slow disk."""
    read = translation.load_json

    def read_slowly(path):
        if "occupancy_ml" in path.parts:
            sleep(1)
        return read(path)

    monkeypatch.setattr(translation, "load_json", read_slowly)


async def test_set_up_waits_for_translations_that_load_slowly(slow_translations, site, caplog):
    assert site.hass.data[DATA_PANELS]["occupancy-ml"].sidebar_title == "Occupancy"
    assert not [record for record in caplog.get_records("setup") if record.exc_info]


async def test_a_subscription_sends_changes_through_a_reload_and_a_deletion(site):
    rig = site.rig
    socket, zones = await site.subscribe()
    assert zones["study"]["floor"] == {"id": "upstairs", "name": "Upstairs", "level": 1}
    assert (zones["study"]["people"], zones["hall"]["occupied"]) == (2, False)
    assert await site.news(socket) == []

    await rig.set(CO2, 700, unit_of_measurement="ppm")
    await rig.set(CO2, 800, unit_of_measurement="ppm")
    [event] = await site.news(socket)
    assert {key: zone["co2_ppm"] for key, zone in event["zones"].items()} == {"study": 800}

    await rig.unload()
    assert await site.news(socket) == [{"running": False, "zones": {"study": None, "hall": None}}]
    await site.hass.config_entries.async_setup(rig.entry.entry_id)
    assert (await site.news(socket))[-1]["zones"].keys() == {"study", "hall"}
    await rig.set(HALL_COUNTER, 3)
    assert (await site.news(socket))[-1]["zones"]["hall"]["occupied"]

    site.hass.config_entries.async_remove_subentry(rig.entry, "hall")
    await site.hass.async_block_till_done()
    assert (await site.news(socket))[-1]["zones"]["hall"] is None

    await socket.send_json_auto_id({"type": "unsubscribe_events", "subscription": 1})
    assert (await socket.receive_json())["success"]
    await rig.set(CO2, 900, unit_of_measurement="ppm")
    assert await site.news(socket) == []


async def test_a_card_is_told_of_its_own_zone_with_the_evidence(site):
    await site.rig.set(CO2, "unavailable")
    [zone] = (await site.now(device_id=site.rig.device_id())).values()
    evidence = {one["role"]: one for one in zone["evidence"]}
    assert evidence["people_count"]["weight"] > 0
    assert (evidence["people_count"]["silent"], evidence["co2_ppm"]["silent"]) == (False, True)
    assert zone["co2_entities"] == [CO2]
    assert zone["entities"]["undo_correction"] == "button.study_undo_correction"
    assert (zone["mode"], zone["followed"]) == ("occupied", False)
    assert await site.now(device_id="deleted") == {}


async def test_each_trouble_is_flagged(site):
    rig = site.rig

    async def attention():
        return (await site.now())["study"]["attention"]

    site.radiator.change(hvac_action="heating")
    assert await attention() == []
    await rig.set(CO2, 1050, unit_of_measurement="ppm")
    assert await attention() == ["over_co2_limit"]
    await rig.set(CO2, 2500, unit_of_measurement="ppm")
    await rig.wait(minutes=2)
    assert await attention() == ["bad_air", "over_co2_limit"]
    await rig.set(CO2, "unavailable")
    assert await attention() == ["dead_sensor"]
    await rig.set(CO2, 430, unit_of_measurement="ppm")
    await rig.set(COUNTER, 0)
    await rig.wait(minutes=15)
    assert await attention() == ["conditioned_empty"]
    await rig.call("switch.turn_on", entity_id="switch.study_thermostat_control")
    await rig.wait(minutes=2)
    assert await attention() == []
    await rig.call("occupancy_ml.boost", device_id=rig.device_id())
    await rig.wait(minutes=2)
    assert await attention() == ["conditioned_empty"]
    site.radiator.change(available=False)
    rig.entry.runtime_data.control.zones["study"].override = Mode.STANDBY  # as a BMS's write does
    await rig.wait(minutes=1)
    assert await attention() == ["device_fault", "override"]


async def test_people_see_and_correct_only_what_they_may_and_only_administrators_export(site):
    device = {"device_id": site.rig.device_id()}
    assert (await site.now(GROUP_ID_USER, **device))["study"]["can_correct"]
    assert not (await site.now(GROUP_ID_READ_ONLY, **device))["study"]["can_correct"]

    for who, allowed in ((GROUP_ID_USER, True), (GROUP_ID_READ_ONLY, False)):
        token = site.hass.auth.async_validate_access_token(await site.token(who))
        with nullcontext() if allowed else pytest.raises(Unauthorized):
            await site.hass.services.async_call(
                "occupancy_ml",
                "correct",
                device | {"count": 1},
                blocking=True,
                context=Context(user_id=token.user.id),
            )

    hall_only = {"entities": {"entity_ids": {"binary_sensor.hall_occupancy": True}}}
    assert (await site.now(hall_only)).keys() == {"hall"}
    assert await site.now(hall_only, **device) == {}
    assert [zone["name"] for zone in (await site.report(hall_only))["zones"]] == ["Hall"]

    download = await site.get("/api/occupancy_ml/report/zones.csv", GROUP_ID_USER, **TODAY)
    assert download.status == 401


async def test_a_card_names_the_room_that_people_have_moved_on_to_if_the_user_may_see_it(site):
    rig = site.rig
    rooms = {name: f"binary_sensor.{name.lower()}_pir" for name in ("Landing", "Kitchen")}
    for zone_id in list(rig.entry.subentries):
        site.hass.config_entries.async_remove_subentry(rig.entry, zone_id)
    for (name, pir), kind in zip(rooms.items(), ("living", "kitchen"), strict=True):
        await rig.set(pir, "off")
        zone = ConfigSubentry(**rig.zone(name, {pir: "motion"}, kind=kind))
        site.hass.config_entries.async_add_subentry(rig.entry, zone)
    await rig.wait(minutes=1)
    left_at = time()
    await rig.pulse(rooms["Landing"])
    for _ in range(20):
        await rig.wait(minutes=0.5, step_s=10)
        await rig.pulse(rooms["Kitchen"])
    device = {"device_id": rig.device_id("landing")}
    seen = (await site.now(**device))["landing"]["seen_in"]
    assert seen == {"zone": "Kitchen", "since": left_at}
    own_room = {"entities": {"entity_ids": {"binary_sensor.landing_occupancy": True}}}
    assert (await site.now(own_room, **device))["landing"]["seen_in"] is None
