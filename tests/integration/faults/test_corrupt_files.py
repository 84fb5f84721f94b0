"""A stored file is corrupt."""

import json
from errno import EROFS
from pathlib import Path
from unittest.mock import patch

import pytest
from homeassistant.config_entries import ConfigEntryState
from homeassistant.helpers import issue_registry as ir

from tests.integration.faults.study import COMFORT, CONTROL, hold
from tests.integration.rig import PIR

DAMAGES = {
    "cut short": lambda text: text[: len(text) // 2],
    "empty": lambda text: "",
    "a list": lambda text: "[1]",
    "an empty object": lambda text: "{}",
    "no version": lambda text: '{"data": {}}',
    "other content": lambda text: '{"version": 1, "data": {"a": 1}}',
    "text for numbers": lambda text: json.dumps(
        json.loads(text) | {"data": json.loads(text, parse_float=str, parse_int=str)["data"]}
    ),
}


@pytest.fixture
async def crash(rig, radiator, disk):
    """Set the radiator back, and return what restarts with some of that moment's files damaged."""
    await rig.restart()
    await hold(rig)
    files, setback = disk.files(), radiator.target_temperature
    assert setback < 22

    async def crash(damage, *names):
        damaged = {name: damage(files[name]) for name in names}
        await disk.start_from(files | damaged, radiator, setback)
        assert rig.entry.state is ConfigEntryState.LOADED
        return damaged

    return crash


@pytest.mark.parametrize("name", ["zone.study", "control", "control.study", "devices"])
@pytest.mark.parametrize("damage", DAMAGES)
async def test_it_is_kept_aside_the_user_is_told_and_the_setting_comes_back(
    rig, radiator, disk, crash, name, damage
):
    damaged = (await crash(DAMAGES[damage], name))[name]
    [kept] = [text for file, text in disk.files().items() if "unread" in file or "corrupt" in file]
    assert kept == damaged or json.loads(kept)["data"] == json.loads(damaged)["data"]
    [notice] = ir.async_get(rig.hass).issues.values()
    assert notice.is_persistent
    assert f"occupancy_ml.{name}" in notice.issue_id

    await rig.call("occupancy_ml.resume", device_id=rig.device_id())
    await rig.set(PIR, "on")
    assert rig.state("binary_sensor.study_occupancy") == "on"
    assert radiator.target_temperature == 22


async def test_with_the_spare_lost_too_control_stops_and_names_the_thermostat(
    rig, radiator, disk, crash
):
    setback = radiator.target_temperature
    await crash(DAMAGES["cut short"], "devices", "devices.spare")
    await rig.wait(minutes=90, step_s=300)
    assert (rig.state(CONTROL), radiator.target_temperature) == ("off", setback)
    assert rig.notices() == {"settings_lost": "- Study"}
    assert not disk.read("control.study")["thermostats"]["given"]


async def test_a_file_that_was_mended_from_its_spare_is_whole_again(rig, disk, crash):
    await crash(DAMAGES["a list"], "devices")
    assert disk.read("devices") == disk.read("devices.spare")
    assert rig.state(COMFORT) == "22"


@pytest.mark.parametrize("damage", ["cut short", "other content"])
async def test_deleting_a_zones_data_deletes_what_was_kept_aside(rig, disk, crash, damage):
    await crash(DAMAGES[damage], "zone.study")
    await rig.call("occupancy_ml.delete_data", device_id=rig.device_id())
    assert [name for name in disk.files() if name.startswith("zone")] == ["zone.study"]
    assert not rig.notices()


async def test_deleting_a_zones_data_deletes_what_a_crash_left_half_written(rig, radiator, disk):
    await rig.restart()
    for draft, name in (("tmp1", "zone.study"), ("tmp2", "building")):
        (disk.folder / draft).write_text(disk.files()[name][:4096])
    await rig.call("occupancy_ml.delete_data", device_id=rig.device_id())
    assert [path.name for path in disk.folder.glob("tmp*")] == ["tmp2"]


async def test_a_setback_that_is_newer_than_a_backup_outlasts_a_slow_start(rig, radiator, disk):
    await hold(rig)
    setback = radiator.target_temperature
    await hold(rig, "occupied")
    await rig.wait(minutes=1440, step_s=900)
    await rig.restart()
    await disk.start_from(disk.files(), radiator, setback, boot_min=2)
    await rig.wait(minutes=5)
    assert (radiator.target_temperature, rig.state(COMFORT)) == (22, "22")


async def test_the_spare_is_read_though_a_bad_file_cannot_be_moved_aside(rig, radiator, crash):
    with patch.object(Path, "replace", side_effect=OSError(EROFS, "Read-only file system")):
        await crash(DAMAGES["a list"], "devices")
    assert (rig.state(CONTROL), rig.state(COMFORT)) == ("on", "22")
