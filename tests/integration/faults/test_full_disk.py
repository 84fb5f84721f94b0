"""The disk fills, and has room again."""

import pytest
from homeassistant.exceptions import HomeAssistantError

from tests.integration.faults.study import COMFORT, hold


def corrections(disk):
    return disk.read("zone.study")["zone"]["estimator"]["corrections"]["lessons"]


@pytest.mark.parametrize(
    ("action", "entity_id", "file"),
    [
        ("button.press", "button.study_someone_here", "zone.study"),
        ("switch.turn_on", "switch.building_guests", "building"),
        ("switch.turn_on", "switch.building_holiday", "control"),
    ],
)
async def test_a_change_is_not_acknowledged_and_is_saved_once_there_is_room(
    rig, radiator, disk, action, entity_id, file
):
    await rig.restart()
    before = disk.read(file)
    with disk.full():
        with pytest.raises(HomeAssistantError, match="could not be written to disk"):
            await rig.call(action, entity_id=entity_id)
        await rig.wait(minutes=2)
        assert list(rig.notices()) == ["cannot_save"]
    assert disk.read(file) == before
    await rig.wait(minutes=0.5)
    await rig.hass.async_block_till_done(wait_background_tasks=True)
    assert disk.read(file) != before
    assert not rig.notices()


async def test_what_could_not_be_saved_outlasts_a_reload(rig, radiator, disk):
    with disk.full():
        with pytest.raises(HomeAssistantError):
            await rig.call("occupancy_ml.correct", device_id=rig.device_id(), count=3)
        await rig.restart()
        assert rig.state("sensor.study_people") == "3"
    await rig.hass.async_stop()
    assert len(corrections(disk)) == 1


async def test_nothing_is_set_back_until_the_users_setting_can_be_saved(rig, radiator, disk):
    await hold(rig, "occupied")
    radiator.writes.clear()
    with disk.full():
        with pytest.raises(HomeAssistantError):
            await hold(rig)
        await rig.wait(minutes=5)
        assert all(write == {"temperature": 22} for write in radiator.writes)
    await rig.wait(minutes=65)
    assert radiator.target_temperature < 22
    assert rig.state(COMFORT) == "22"


async def test_someone_who_comes_gets_comfort_though_nothing_can_be_saved(rig, radiator, disk):
    await rig.wait(minutes=120, step_s=60)
    assert radiator.target_temperature < 22
    with disk.full():
        await rig.set("binary_sensor.pir", "on")
        assert radiator.target_temperature == 22
    await rig.wait(minutes=0.5)
    await rig.hass.async_block_till_done(wait_background_tasks=True)
    assert not rig.notices()


async def test_a_zone_that_is_deleted_meanwhile_is_not_written_afterwards(rig, radiator, disk):
    with disk.full():
        await rig.restart()
        rig.hass.config_entries.async_remove_subentry(rig.entry, "study")
        await rig.hass.async_block_till_done()
    await rig.hass.async_stop()
    assert "zone.study" not in disk.files()
