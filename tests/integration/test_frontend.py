"""What the card, the building view and the report are told. The browser's side is in tests/e2e."""

import csv
import io
from contextlib import nullcontext

import pytest
from homeassistant.auth.const import GROUP_ID_ADMIN, GROUP_ID_READ_ONLY, GROUP_ID_USER
from homeassistant.auth.models import Group
from homeassistant.components.frontend import DATA_EXTRA_MODULE_URL, DATA_PANELS
from homeassistant.components.recorder.statistics import (
    async_add_external_statistics,
    async_import_statistics,
    async_list_statistic_ids,
    get_metadata,
)
from homeassistant.config_entries import ConfigSubentry
from homeassistant.core import Context
from homeassistant.exceptions import Unauthorized
from homeassistant.helpers import area_registry as ar, device_registry as dr, floor_registry as fr
from homeassistant.helpers.recorder import get_instance
from homeassistant.setup import async_setup_component
from homeassistant.util import dt as dt_util
from pytest_homeassistant_custom_component.common import CLIENT_ID, MockUser
from pytest_homeassistant_custom_component.components.recorder.common import (
    async_wait_recording_done,
)

from custom_components.occupancy_ml.core.control import Mode
from custom_components.occupancy_ml.frontend import BUNDLE
from custom_components.occupancy_ml.frontend.report import REPORT_LOCK
from custom_components.occupancy_ml.use import USE, UseLog
from tests.integration.devices import Thermostat, install
from tests.integration.rig import CO2

COUNTER, HALL_COUNTER = "sensor.counter", "sensor.hall_counter"
TODAY = {"first_day": "2027-01-05", "last_day": "2027-01-05"}
TUESDAY = 24
MEAN = {
    "name": None,
    "mean_type": 1,
    "has_sum": False,
    "unit_class": None,
    "unit_of_measurement": None,
}


@pytest.fixture
def mock_recorder_before_hass(recorder_db_url):
    """Prepare the database before Home Assistant starts."""


@pytest.fixture
async def site(recorder_mock, rig, hass_ws_client, hass_client):
    """Run a study with a radiator, upstairs, and a hall."""
    hass = rig.hass
    assert await async_setup_component(hass, "frontend", {})
    radiator = await install(hass, "climate", Thermostat("Radiator"))
    await rig.set(COUNTER, 2)
    await rig.set(HALL_COUNTER, 0)
    await rig.set(CO2, 600, unit_of_measurement="ppm")
    await rig.start(
        rig.zone(
            sensors={COUNTER: "people_count", CO2: "co2_ppm"},
            thermostats=["climate.radiator"],
            tuning={"capacity": 8, "in_use_hold_min": 1},
        ),
        rig.zone("Hall", {HALL_COUNTER: "people_count"}),
    )
    await hass.async_block_till_done(wait_background_tasks=True)
    floor = fr.async_get(hass).async_create("Upstairs", level=1)
    area = ar.async_get(hass).async_create("Study", floor_id=floor.floor_id)
    dr.async_get(hass).async_update_device(rig.device_id(), area_id=area.id)
    await rig.wait(minutes=1)
    return Site(rig, radiator, hass_ws_client, hass_client)


class Site:
    def __init__(self, rig, radiator, ws_client, client):
        self.rig, self.hass, self.radiator = rig, rig.hass, radiator
        self._ws_client, self._client = ws_client, client

    async def token(self, who):
        """Log in as a member of a group, or as someone with a policy of their own."""
        auth = self.hass.auth
        if isinstance(who, str):
            group = await auth.async_get_group(who)
        else:
            group = Group(name="Own", policy=who)
        user = MockUser(groups=[group]).add_to_hass(self.hass)
        return auth.async_create_access_token(
            await auth.async_create_refresh_token(user, CLIENT_ID)
        )

    async def ask(self, command, who=GROUP_ID_ADMIN, **fields):
        socket = await self._ws_client(self.hass, await self.token(who))
        await socket.send_json_auto_id({"type": f"occupancy_ml/{command}", **fields})
        return socket, await socket.receive_json()

    async def subscribe(self, who=GROUP_ID_ADMIN, **fields):
        socket, _ = await self.ask("subscribe", who, **fields)
        return socket, (await socket.receive_json())["event"]["zones"]

    async def now(self, who=GROUP_ID_ADMIN, **fields):
        socket, zones = await self.subscribe(who, **fields)
        await socket.close()
        return zones

    async def news(self, socket):
        """Return the events that are sent in the next second."""
        await self.rig.wait(minutes=1 / 60, step_s=1)
        await socket.send_json_auto_id({"type": "ping"})
        events = []
        while (message := await socket.receive_json())["type"] != "pong":
            events.append(message.get("event"))
        return events

    async def report(self, who=GROUP_ID_ADMIN, **fields):
        socket, reply = await self.ask("report", who, **TODAY | fields)
        await socket.close()
        return reply.get("result") or reply["error"]["message"]

    async def get(self, path, who=GROUP_ID_ADMIN, **query):
        client = await self._client(await self.token(who))
        return await client.get(path, params=query)

    async def entity_statistics(self):
        await async_wait_recording_done(self.hass)
        found = await get_instance(self.hass).async_add_executor_job(get_metadata, self.hass)
        return {name for name in found if name.endswith("people") and ":" not in name}

    async def statistics(self):
        await async_wait_recording_done(self.hass)
        ids = [row["statistic_id"] for row in await async_list_statistic_ids(self.hass)]
        return {name.split(":")[1].split("_")[0] for name in ids if ":" in name}


async def test_the_bundle_is_served_and_the_panel_is_in_the_sidebar(site):
    [url] = site.hass.data[DATA_EXTRA_MODULE_URL].urls
    assert await (await site.get(url)).read() == BUNDLE.read_bytes()
    assert not site.hass.data[DATA_PANELS]["occupancy-ml"].require_admin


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


async def test_the_report_adds_up_a_morning(site):
    rig = site.rig
    await rig.call("switch.turn_on", entity_id="switch.study_thermostat_control")
    await rig.wait(minutes=29, step_s=60)
    await rig.set(CO2, 1200, unit_of_measurement="ppm")
    await rig.wait(minutes=30, step_s=60)
    # 11:00. The study's two people go to the hall, and the study is held at its setback.
    await rig.set(CO2, 600, unit_of_measurement="ppm")
    await rig.set(COUNTER, 0)
    await rig.call("button.press", entity_id="button.study_nobody_here")
    await rig.call("occupancy_ml.hold", device_id=rig.device_id(), mode="unoccupied")
    await rig.set(HALL_COUNTER, 2)
    await rig.wait(minutes=60, step_s=60)
    await rig.set(HALL_COUNTER, "unavailable")
    await rig.wait(minutes=30, step_s=60)

    report = await site.report()
    hall, study = report["zones"]
    assert study == pytest.approx(
        {
            "name": "Study",
            "floor": "Upstairs",
            "capacity": 8,
            "peak_people": 2,
            "mean_people": 2 / 2.5,
            "people_when_occupied": 2,
            "occupied_share": 1 / 2.5,
            "occupied_share_when_open": None,
            "over_co2_limit_h": 0.5,
            "setback_h": 1.5,
            "no_data_share": 10 / 12.5,
        },
        abs=0.04,
    )
    assert hall["no_data_share"] == pytest.approx(10.5 / 12.5, abs=0.005)
    assert (hall["over_co2_limit_h"], hall["setback_h"], hall["capacity"]) == (None, None, None)
    assert report["total"]["peak_people"] == 2
    morning = report["week"][TUESDAY + 9 : TUESDAY + 13]
    assert [cell and round(cell["occupied_share"], 1) for cell in morning] == [None, 0.5, 0.5, 0]

    assert (await site.report(floor_id="upstairs"))["zones"] == [study]
    in_lisbon = await site.report(device_id=rig.device_id(), time_zone="Europe/Lisbon")
    assert in_lisbon["week"][TUESDAY + 9]["mean_people"] == pytest.approx(2, abs=0.04)
    before = (await site.report(first_day="2027-01-01", last_day="2027-01-04"))["total"]
    assert (before["no_data_share"], before["peak_people"]) == (1, None)


async def test_a_whole_home_speaks_for_the_building_and_only_hours_are_summed(site):
    rig, entries = site.rig, site.hass.config_entries
    await rig.set("sensor.home_counter", 4)
    await rig.set(COUNTER, 0)
    await rig.set(CO2, 1200, unit_of_measurement="ppm")
    home = rig.zone("Home", {"sensor.home_counter": "people_count", CO2: "co2_ppm"}, kind="home")
    entries.async_add_subentry(rig.entry, ConfigSubentry(**home))
    await site.hass.async_block_till_done(wait_background_tasks=True)
    await rig.wait(minutes=30, step_s=60)
    report = await site.report()
    total, (_, home, study) = report["total"], report["zones"]
    assert (total["occupied_share"], total["mean_people"]) == (1, home["mean_people"])
    assert report["week"][TUESDAY + 10]["occupied_share"] == 1
    assert total["over_co2_limit_h"] == study["over_co2_limit_h"] > 0.4


async def test_time_occupied_is_also_given_within_opening_hours_but_for_holidays(site):
    rig = site.rig
    assert (await site.report())["total"]["occupied_share_when_open"] is None
    hours = {"opening_start": "10:30:00", "opening_end": "11:30:00"}
    site.hass.config_entries.async_update_entry(rig.entry, options={"control": hours})
    await rig.wait(minutes=59, step_s=60)
    await rig.set(COUNTER, 0)
    await rig.call("button.press", entity_id="button.study_nobody_here")
    await rig.wait(minutes=10, step_s=60)
    await rig.call("occupancy_ml.holiday")
    await rig.wait(minutes=50, step_s=60)
    report = await site.report()
    hall, study = report["zones"]
    assert study["occupied_share"] == pytest.approx(60 / 120, abs=0.02)
    assert study["occupied_share_when_open"] == pytest.approx(30 / 40, abs=0.03)
    assert hall["occupied_share_when_open"] == 0
    assert report["total"]["occupied_share_when_open"] == pytest.approx(30 / 80, abs=0.02)


async def test_the_week_keeps_to_local_time_when_the_clocks_change(site):
    metadata = MEAN | {"source": "occupancy_ml"}
    mornings = ("2026-03-24T09:00+01:00", "2026-03-31T09:00+02:00", "2026-10-27T09:00+01:00")
    for measure, values in (("known", (1, 1, 1)), ("occupied", (1, 0.5, 0)), ("people", (6, 3, 0))):
        rows = [
            {"start": dt_util.parse_datetime(start), "mean": value}
            for start, value in zip(mornings, values, strict=True)
        ]
        async_add_external_statistics(
            site.hass, metadata | {"statistic_id": f"occupancy_ml:study_{measure}"}, rows
        )
    await async_wait_recording_done(site.hass)
    week = (await site.report(first_day="2026-01-01", last_day="2026-12-31"))["week"]
    assert {hour: cell for hour, cell in enumerate(week) if cell} == {
        TUESDAY + 9: {"occupied_share": 0.5, "mean_people": 3}
    }


async def test_a_newer_report_ends_the_one_that_its_connection_is_waiting_for(site):
    socket, _ = await site.ask("report", **TODAY)
    async with site.hass.data[REPORT_LOCK]:  # as while another user's is being made
        for _ in range(2):
            await socket.send_json_auto_id({"type": "occupancy_ml/report", **TODAY})
        dropped = await socket.receive_json()
    answered = await socket.receive_json()
    assert (dropped["id"], dropped["error"]["code"]) == (2, "superseded")
    assert (answered["id"], len(answered["result"]["zones"])) == (3, 2)


async def test_a_setback_is_shown_only_while_the_thermostat_really_holds_it(site):
    rig = site.rig

    async def card():
        return (await site.now(device_id=rig.device_id()))["study"]

    await rig.call("switch.turn_on", entity_id="switch.study_thermostat_control")
    await rig.call("occupancy_ml.hold", device_id=rig.device_id(), mode="unoccupied")
    began = dt_util.utcnow().timestamp()
    await rig.wait(minutes=10)
    assert (await card())["followed"]
    assert (await card())["setbacks"] == [[pytest.approx(began, abs=60), None]]

    # The hall comes to share the radiator, and keeps it at comfort.
    hall = rig.entry.subentries["hall"]
    shared = hall.data | {"thermostats": [rig.reference("climate.radiator")]}
    site.hass.config_entries.async_update_subentry(rig.entry, hall, data=shared)
    await rig.set(HALL_COUNTER, 2)
    await rig.wait(minutes=1)
    await rig.call("switch.turn_on", entity_id="switch.hall_thermostat_control")
    await rig.wait(minutes=20)
    zone = await card()
    assert (zone["mode"], zone["device_status"]) == ("unoccupied", "following")
    assert not zone["followed"]
    assert zone["setbacks"] == [pytest.approx([began, began + 600], abs=180)]

    await rig.wait(minutes=24 * 60, step_s=3600)
    assert (await card())["setbacks"] == []


async def test_use_is_kept_with_no_frontend(recorder_mock, rig):
    await rig.set(COUNTER, 2)
    await rig.start(rig.zone(sensors={COUNTER: "people_count"}))
    await rig.hass.async_block_till_done(wait_background_tasks=True)
    await rig.wait(minutes=6)
    assert rig.hass.data[USE].hours["study"].sums["people"] == pytest.approx(0.2, abs=0.02)


async def test_the_running_hour_outlasts_a_restart_whose_gap_is_no_data(site):
    rig = site.rig
    await rig.wait(minutes=19, step_s=60)
    await site.hass.data[USE].async_forget("hall")  # which saves
    await rig.unload()
    rig.freezer.tick(3600)
    site.hass.data[USE] = restarted = UseLog(site.hass)
    await restarted.async_start()
    assert restarted.hours["study"].sums["known"] == pytest.approx(20 / 60, abs=0.01)
    await site.hass.config_entries.async_setup(rig.entry.entry_id)
    await rig.wait(minutes=10, step_s=60)
    total = (await site.report(device_id=rig.device_id()))["total"]
    assert total["no_data_share"] == pytest.approx(11 / 11.5, abs=0.002)


async def test_statistics_go_with_their_zone_its_data_or_the_building(site):
    rig, entries = site.rig, site.hass.config_entries
    await rig.wait(minutes=60, step_s=60)
    await rig.restart()
    assert await site.statistics() == {"study", "hall"}
    await rig.call("occupancy_ml.delete_data", device_id=rig.device_id())
    assert await site.statistics() == {"hall"}
    await rig.wait(minutes=60, step_s=60)
    entries.async_remove_subentry(rig.entry, "hall")
    assert await site.statistics() == {"study"}
    keep_an_hour_of(site.hass, "study", "building")
    await entries.async_remove(rig.entry.entry_id)
    assert await site.statistics() == await site.entity_statistics() == set()


def keep_an_hour_of(hass, *owners):
    for owner in owners:
        metadata = MEAN | {"source": "recorder", "statistic_id": f"sensor.{owner}_people"}
        assert hass.states.get(metadata["statistic_id"])
        start = dt_util.utcnow().replace(hour=0, minute=0, second=0)
        async_import_statistics(hass, metadata, [{"start": start, "mean": 2}])


async def test_a_zones_data_includes_each_total_that_holds_no_other_zone(site):
    rig = site.rig
    keep_an_hour_of(site.hass, "study", "hall", "upstairs", "building")
    await rig.call("occupancy_ml.delete_data", device_id=rig.device_id())
    assert await site.entity_statistics() == {"sensor.hall_people", "sensor.building_people"}
    site.hass.config_entries.async_remove_subentry(rig.entry, "study")
    await site.hass.async_block_till_done()
    await rig.call("occupancy_ml.delete_data", device_id=rig.device_id("hall"))
    assert await site.entity_statistics() == set()


async def test_a_name_stays_text_in_the_csv_and_a_bad_request_is_explained(site):
    dr.async_get(site.hass).async_update_device(site.rig.device_id(), name_by_user="=1+1")

    async def table(name):
        response = await site.get(f"/api/occupancy_ml/report/{name}.csv", **TODAY)
        return list(csv.DictReader(io.StringIO(await response.text("utf-8-sig"))))

    study, hall = await table("zones")
    assert (study["zone"], study["capacity"], hall["setback_h"]) == ("'=1+1", "8", "")
    assert (await table("week"))[TUESDAY + 10] == {
        "weekday": "tue",
        "hour": "10",
        "occupied_share": "0.5",
        "mean_people": "2.0",
    }

    assert await site.report(first_day="2027-01-06") == "Choose a period of 1 to 366 days"
    assert await site.report(first_day="2026-01-01") == "Choose a period of 1 to 366 days"
    assert await site.report(time_zone="Europe/") == "Europe/ is not a time zone"
    assert await site.report(time_zone="Europe") == "Europe is not a time zone"
    refused = await site.get("/api/occupancy_ml/report/week.csv", **TODAY | {"last_day": "soon"})
    assert refused.status == 400
    assert "last_day" in await refused.text()
