"""What needs the recorder: the backfill, and deleting history."""

import asyncio
from functools import partial
from unittest.mock import patch

import pytest
from homeassistant.components.recorder import history
from homeassistant.helpers.recorder import get_instance
from homeassistant.util import dt as dt_util
from pytest_homeassistant_custom_component.components.recorder.common import (
    async_wait_recording_done,
)
from sqlalchemy.exc import OperationalError

from custom_components.occupancy_ml.sources.history import History
from tests.integration.rig import CO2, PIR

LEARNING = "sensor.study_learning"
OCCUPANCY = "binary_sensor.study_occupancy"


@pytest.fixture
def mock_recorder_before_hass(recorder_db_url):
    """Prepare the database before Home Assistant starts."""


@pytest.fixture
async def recorded(recorder_mock, rig):
    """Record nine days of a room that is used from 08:00 to 12:00, up to 06:00 on the last."""
    start = dt_util.now().replace(hour=0).timestamp()
    rig.hass.states.async_set(PIR, "off", timestamp=start)
    for day in range(9):
        for minute in range(8 * 60, 12 * 60, 4):
            time = start + day * 86_400 + minute * 60
            rig.hass.states.async_set(PIR, "on", timestamp=time)
            rig.hass.states.async_set(PIR, "off", timestamp=time + 60)
    rig.freezer.move_to(dt_util.utc_from_timestamp(start + 9 * 86_400 + 5 * 3600))
    await async_wait_recording_done(rig.hass)


async def finish_learning(rig):
    await rig.hass.async_block_till_done(wait_background_tasks=True)


async def test_a_new_zone_learns_its_routine_from_history_after_set_up(rig, recorded):
    await rig.start(rig.zone())
    assert rig.state(LEARNING) == "0"
    await finish_learning(rig)
    assert int(rig.state(LEARNING)) > 0
    arrival = dt_util.as_local(dt_util.parse_datetime(rig.state("sensor.study_next_arrival")))
    assert (arrival.day, round(arrival.hour + arrival.minute / 60)) == (14, 8)
    assert rig.state(OCCUPANCY) == "off"


async def test_numbers_are_learned_from_too(rig, recorded):
    await rig.set(CO2, 900, unit_of_measurement="ppm")
    await async_wait_recording_done(rig.hass)
    rig.freezer.tick(600)
    await rig.start(rig.zone(sensors={PIR: "motion", CO2: "co2_ppm"}))
    await finish_learning(rig)
    assert int(rig.state(LEARNING)) > 0


async def test_a_correction_made_meanwhile_is_kept(rig, recorded):
    await rig.start(rig.zone())
    await rig.call("button.press", entity_id="button.study_someone_here")
    await finish_learning(rig)
    assert int(rig.state(LEARNING)) > 0
    assert rig.state(OCCUPANCY) == "on"


async def test_a_backfill_that_waits_can_be_cancelled_and_runs_at_the_next_start(rig, recorded):
    with patch.object(get_instance(rig.hass), "async_db_ready", asyncio.Future()):
        await rig.start(rig.zone())
        await rig.pulse()
        assert rig.state(OCCUPANCY) == "on"
        await rig.unload()
    await rig.restart()
    await finish_learning(rig)
    assert int(rig.state(LEARNING)) > 0


async def test_a_broken_database_costs_only_the_backfill(rig, recorded, caplog):
    broken = OperationalError("SELECT", None, OSError("disk"))
    with patch.object(history, "get_significant_states", side_effect=broken):
        await rig.start(rig.zone())
        await finish_learning(rig)
    assert "Study starts without its history" in caplog.text
    assert rig.state(OCCUPANCY) == "off"


async def test_deleting_data_purges_history_and_nothing_is_learned_again(rig, recorded):
    async def recorded_states():
        await async_wait_recording_done(rig.hass)
        await async_wait_recording_done(rig.hass)
        query = partial(history.get_last_state_changes, rig.hass, 10, OCCUPANCY)
        rows = await get_instance(rig.hass).async_add_executor_job(query)
        return [state.state for state in rows.get(OCCUPANCY, [])]

    await rig.start(rig.zone())
    await finish_learning(rig)
    await rig.pulse()
    assert "on" in await recorded_states()
    rig.freezer.tick(1)
    await rig.call("occupancy_ml.delete_data", device_id=rig.device_id())
    assert "on" not in await recorded_states()
    await rig.restart()
    await finish_learning(rig)
    assert rig.state(LEARNING) == "0"


async def test_a_fast_sensors_history_is_read_in_small_parts_and_none_is_lost(recorder_mock, rig):
    start = dt_util.now().timestamp()
    for reading in range(1, 101):
        rig.hass.states.async_set(CO2, str(400 + reading), timestamp=start + reading / 5)
    rig.freezer.tick(30)
    await async_wait_recording_done(rig.hass)
    await rig.start(rig.zone(sensors={CO2: "co2_ppm"}))
    settings = rig.entry.runtime_data.zones["study"].settings
    with patch(f"{History.__module__}.CHUNK_ROWS", 20):
        past = History(rig.hass, settings, settings.entities).async_read(start, start + 30)
        parts = [[v for record in part for v in record.readings.values()] async for part in past]
    assert max(map(len, parts)) <= 21
    assert [value for part in parts for value in part] == list(range(401, 501))


@pytest.mark.parametrize("persistent_database", [True])
@pytest.mark.parametrize("recorder_config", [{"commit_interval": 86_400}])
async def test_a_backfill_reads_states_that_the_recorder_has_yet_to_write(recorder_mock, rig):
    await rig.set(PIR, "off")
    rig.freezer.tick(600)
    read, moved_at, played = History.async_read, dt_util.now().timestamp() + 60, []

    async def read_slowly(self, start, end):
        async for records in read(self, start, end):
            played.extend(records)
            yield records
        if end < moved_at:
            rig.freezer.tick(60)
            await rig.set(PIR, "on")
            rig.freezer.tick(60)

    with patch.object(History, "async_read", read_slowly):
        await rig.start(rig.zone())
        await finish_learning(rig)
    assert moved_at in [record.time for record in played if 1 in record.readings.values()]
