"""What goes with a zone or the integration, and what stays."""

import asyncio
import time
from unittest.mock import patch

import pytest
from atomicwrites import AtomicWriter
from homeassistant.components.frontend import async_panel_exists
from homeassistant.components.recorder.statistics import (
    async_add_external_statistics,
    async_import_statistics,
    get_metadata,
)
from homeassistant.components.repairs import repairs_flow_manager
from homeassistant.config_entries import ConfigEntryDisabler, ConfigSubentry
from homeassistant.helpers import (
    area_registry as ar,
    device_registry as dr,
    entity_registry as er,
    floor_registry as fr,
)
from homeassistant.helpers.recorder import get_instance
from homeassistant.setup import async_setup_component
from homeassistant.util import dt as dt_util
from pytest_homeassistant_custom_component.common import MockConfigEntry
from pytest_homeassistant_custom_component.components.recorder.common import (
    async_wait_recording_done,
)

from custom_components.occupancy_ml.building.runtime import Building
from custom_components.occupancy_ml.const import DOMAIN
from custom_components.occupancy_ml.reporting.leftovers import Leftovers, async_find_leftovers

HALL = {"sensor.hall_people", f"{DOMAIN}:hall_people"}
STUDY = {"sensor.study_people", f"{DOMAIN}:study_people", f"{DOMAIN}:study_added_later"}
BUILDING = {"sensor.building_people", f"{DOMAIN}:building_control_share"}
OTHERS = {"sensor.shop_people", "other:study_people"}


@pytest.fixture
def mock_recorder_before_hass(recorder_db_url):
    """Prepare the database before Home Assistant starts."""


@pytest.fixture
def hass_storage():
    """Use real files."""
    return {}


@pytest.fixture
def hass_config_dir(tmp_path):
    """Keep the registries' files from one test to itself."""
    return str(tmp_path)


@pytest.fixture
async def home(recorder_mock, rig, tmp_path):
    """Run two zones that have statistics and files."""
    assert await async_setup_component(rig.hass, "frontend", {})
    assert await async_setup_component(rig.hass, "repairs", {})
    await rig.start(rig.zone(), rig.zone("Hall"))
    await rig.pulse()
    await rig.restart()
    await record(rig, *HALL, *STUDY, *BUILDING, *OTHERS)
    for name in ("added_later.study", "zone.study.corrupt.2027", "added_later"):
        (tmp_path / ".storage" / f"{DOMAIN}.{name}").write_text("{}")
    for name in ("recordings/study", "recordings/hall", "head_counts/study", "head_counts/hall"):
        (tmp_path / ".storage" / f"{DOMAIN}.{name}").mkdir(parents=True, exist_ok=True)
    return rig


async def record(rig, *statistic_ids):
    for statistic_id in statistic_ids:
        source, is_external, _ = statistic_id.partition(":")
        metadata = {
            "source": source if is_external else "recorder",
            "statistic_id": statistic_id,
            "mean_type": 1,
            "has_sum": False,
            **dict.fromkeys(("name", "unit_class", "unit_of_measurement")),
        }
        add = async_add_external_statistics if is_external else async_import_statistics
        add(rig.hass, metadata, [{"start": dt_util.parse_datetime("2027-01-04T10:00Z"), "mean": 2}])
    await async_wait_recording_done(rig.hass)


async def statistics(rig):
    await rig.hass.async_block_till_done(wait_background_tasks=True)
    await async_wait_recording_done(rig.hass)
    return set(await get_instance(rig.hass).async_add_executor_job(get_metadata, rig.hass))


def files(tmp_path, containing=""):
    paths = (str(path.relative_to(tmp_path)) for path in tmp_path.rglob("*"))
    return [path for path in paths if DOMAIN in path and containing in path]


@pytest.mark.parametrize("is_running", [True, False])
async def test_a_deleted_zone_takes_its_own_statistics_and_files(home, tmp_path, is_running):
    if not is_running:
        await home.unload()
    halls = files(tmp_path, "hall")
    home.hass.config_entries.async_remove_subentry(home.entry, "study")
    assert await statistics(home) == HALL | BUILDING | OTHERS
    assert files(tmp_path, "study") == []
    assert files(tmp_path, "hall") == halls != []


async def test_the_deleted_integration_leaves_only_clips(home, tmp_path):
    (clips := tmp_path / f"{DOMAIN}_clips").mkdir()
    (tmp_path / ".storage" / f"{DOMAIN}.a_folder" / "study").mkdir(parents=True)
    home.hass.config_entries.async_remove_subentry(home.entry, "study")
    await home.hass.config_entries.async_remove(home.entry.entry_id)
    await home.wait(minutes=120, step_s=1800)  # no save that was due brings a file back
    assert await statistics(home) == OTHERS
    assert files(tmp_path) == [clips.name]


@pytest.mark.parametrize("slow_step", ["get_fileobject", "commit"])
async def test_a_slow_write_brings_no_deleted_file_back(home, tmp_path, slow_step):
    hass, is_writing, step = home.hass, asyncio.Event(), getattr(AtomicWriter, slow_step)

    def slowly(writer, *args, **kwargs):
        hass.loop.call_soon_threadsafe(is_writing.set)
        time.sleep(0.5)
        return step(writer, *args, **kwargs)

    control = home.entry.runtime_data.control
    with patch.object(AtomicWriter, slow_step, slowly):
        for _ in range(2):  # the second waits for the first
            control.async_save_soon(control.zones["study"])
        await is_writing.wait()
        hass.config_entries.async_remove_subentry(home.entry, "study")
        await hass.async_block_till_done()
    assert "cannot_save" not in home.notices()
    await home.wait(minutes=2)
    assert files(tmp_path, "study") == []


async def test_what_is_owed_to_devices_and_a_peripherals_file_outlast_the_building(home, tmp_path):
    disabled = ConfigEntryDisabler.USER
    data = {"data": {"type": "thermal"}, "options": {"zones": {}}, "disabled_by": disabled}
    MockConfigEntry(domain=DOMAIN, entry_id="array", **data).add_to_hass(home.hass)
    kept = [f".storage/{DOMAIN}.{name}" for name in ("devices.unreadable", "peripheral.array")]
    for path in kept:
        (tmp_path / path).write_text("{}")
    await home.hass.config_entries.async_remove(home.entry.entry_id)
    assert sorted(files(tmp_path)) == kept


async def test_a_thermal_sensors_count_goes_with_its_zone(home):
    data = {"data": {"type": "thermal"}, "options": {"zones": {}}}
    MockConfigEntry(domain=DOMAIN, entry_id="array", **data).add_to_hass(home.hass)
    create = er.async_get(home.hass).async_get_or_create
    study, hall = (
        create("sensor", DOMAIN, f"array-people-{z}").entity_id for z in ("study", "hall")
    )
    await record(home, study, hall)
    home.hass.config_entries.async_remove_subentry(home.entry, "study")
    assert await statistics(home) & {study, hall} == {hall}


async def add_group(rig, name, *zone_ids):
    """Return the id of a new group, and of one of its entities."""
    data = {"zones": list(zone_ids)}
    group = ConfigSubentry(data=data, subentry_type="group", title=name, unique_id=None)
    rig.hass.config_entries.async_add_subentry(rig.entry, group)
    await rig.hass.async_block_till_done()
    return group.subentry_id, entity_of(rig, f"{group.subentry_id}-heat_requests")


def entity_of(rig, unique_id):
    return er.async_get(rig.hass).async_get_entity_id("sensor", DOMAIN, unique_id)


async def test_a_deleted_group_takes_its_own_statistics_and_none_of_its_zones(home):
    (group_id, gone), (_, kept) = [await add_group(home, n, "study") for n in ("East", "West")]
    await record(home, gone, kept)
    before = await statistics(home)
    home.hass.config_entries.async_remove_subentry(home.entry, group_id)
    assert await statistics(home) == before - {gone} != before


async def test_deleting_a_zones_data_reaches_all_that_shows_only_that_zone(home):
    hass, entry_id = home.hass, home.entry.entry_id
    floor_id = fr.async_get(hass).async_create("Loft").floor_id
    area = ar.async_get(hass).async_create("Study", floor_id=floor_id)
    dr.async_get(hass).async_update_device(home.device_id(), area_id=area.id)
    _, own = await add_group(home, "Own", "study")
    _, shared = await add_group(home, "Shared", "study", "hall")
    data = {"data": {"type": "thermal"}, "options": {"zones": {}}}
    (array := MockConfigEntry(domain=DOMAIN, entry_id="array", **data)).add_to_hass(hass)
    study, hall = (
        er.async_get(hass)
        .async_get_or_create("sensor", DOMAIN, f"array-people-{zone}", config_entry=array)
        .entity_id
        for zone in ("study", "hall")
    )
    floors = (f"{entry_id}-loft-people", f"{entry_id}-floor.loft-heat_requests")
    gone = {own, study, "sensor.study_people", *(entity_of(home, each) for each in floors)}
    kept = {shared, hall, "sensor.hall_people", "sensor.building_people"}
    await record(home, *gone, *kept)
    await home.call("occupancy_ml.delete_data", device_id=home.device_id())
    assert await statistics(home) & (gone | kept) == kept


async def test_nothing_of_a_zone_that_is_disabled_or_has_failed_is_deleted(home, tmp_path):
    hass, user = home.hass, dr.DeviceEntryDisabler.USER
    dr.async_get(hass).async_update_device(home.device_id("hall"), disabled_by=user)
    await home.unload()
    halls = files(tmp_path, "hall")
    with patch(f"{Building.__module__}.Building.async_start", side_effect=OSError):
        assert not await hass.config_entries.async_setup(home.entry.entry_id)
    hass.config_entries.async_remove_subentry(home.entry, "study")
    assert await statistics(home) == HALL | BUILDING | OTHERS
    assert await async_find_leftovers(hass) == Leftovers([], [])
    assert files(tmp_path, "hall") == halls


async def test_the_panel_goes_with_the_building_and_comes_back_with_it(home):
    hass = home.hass
    await home.unload()
    assert async_panel_exists(hass, "occupancy-ml")
    await hass.config_entries.async_remove(home.entry.entry_id)
    await hass.async_block_till_done()
    assert not async_panel_exists(hass, "occupancy-ml")
    await home.start()
    assert async_panel_exists(hass, "occupancy-ml")


async def test_what_earlier_deletions_left_is_offered_and_nothing_else(home, tmp_path):
    hass, registry = home.hass, er.async_get(home.hass)

    def held_by(platform, unique_id, object_id, *, deleted=True):
        home.freezer.tick(1)
        entity = registry.async_get_or_create(
            "sensor", platform, unique_id, suggested_object_id=object_id
        )
        if deleted:
            registry.async_remove(entity.entity_id)
        return entity.entity_id

    left = {held_by(DOMAIN, "loft-people", "loft_people"), f"{DOMAIN}:loft_people"}
    for name in ("taken", "passed_on", "yaml"):
        held_by(DOMAIN, f"loft-{name}", name)
    await home.set("sensor.yaml", 1)
    kept = {
        "sensor.yaml",
        held_by("other", "1", "taken", deleted=False),
        held_by("other", "2", "passed_on"),
        held_by(DOMAIN, "hall-reading", "hall_co2"),
    }
    registry.async_update_entity("sensor.hall_people", disabled_by=er.RegistryEntryDisabler.USER)
    await record(home, *left, *kept)
    (tmp_path / ".storage" / f"{DOMAIN}.zone.loft").write_text("{}")
    assert "leftovers" not in home.notices()

    await home.restart()
    everything = await statistics(home)
    assert everything >= left
    assert "leftovers" in home.notices()
    await hass.config_entries.async_set_disabled_by(home.entry.entry_id, ConfigEntryDisabler.USER)
    flows, issue = repairs_flow_manager(hass), {"issue_id": "leftovers"}
    step = await flows.async_init(DOMAIN, context=issue, data=issue)
    assert step["description_placeholders"]["n"] == "3"
    await flows.async_configure(step["flow_id"], {})
    assert await statistics(home) == everything - left
    assert (files(tmp_path, "loft"), bool(files(tmp_path, "hall"))) == ([], True)
