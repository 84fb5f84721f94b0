"""A simulated evening in a real Home Assistant, whose clock is moved on in steps."""

import asyncio
import logging
import re
from datetime import timedelta
from pathlib import Path

import pytest
from playwright.async_api import expect

from occupancy_ml_tools.demo.evening import BATHROOM, HALL, PIR_HOLD_S
from occupancy_ml_tools.demo.home_assistant import HomeAssistant
from occupancy_ml_tools.demo.house import COMFORT_C, ROOM_KEYS, SimulatedHouse
from tests.e2e.clock import set_local_hour

STEP_S, LENGTH_S, START_HOUR = 10, 55 * 60, 18
MINUTE = 60
LIBFAKETIME = next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"), None)
SHOWN = """{{ states('sensor.test_step') }} {% for key in keys %}
{{ is_state('light.' ~ key ~ '_light', 'on') | int }},
{{- state_attr('climate.' ~ key ~ '_thermostat', 'temperature') }}
{% endfor %}"""


@pytest.fixture
def set_clock_ahead(tmp_path):
    def set_ahead(ahead_s):
        (draft := tmp_path / "clock.new").write_text(f"+{ahead_s}\n")
        draft.replace(tmp_path / "clock")

    set_ahead(0)
    return set_ahead


@pytest.fixture
async def bare_home(tmp_path, set_clock_ahead):
    """Run Home Assistant with both its clocks under libfaketime, so that its timers follow."""
    if LIBFAKETIME is None:
        pytest.skip("libfaketime is not installed")
    environment = {
        "LD_PRELOAD": str(LIBFAKETIME),
        "FAKETIME_TIMESTAMP_FILE": str(tmp_path / "clock"),
        "FAKETIME_NO_CACHE": "1",
        "FAKETIME_FORCE_MONOTONIC_FIX": "0",
        "NO_FAKE_STAT": "1",
    }
    home = HomeAssistant(tmp_path, environment=environment)
    try:
        await home.start()
        token = await home.command("auth/long_lived_access_token", client_name="test", lifespan=1)
        home.tokens["access_token"] = token
        yield home
    finally:
        home.program.kill()
    log = home.program.log.read_text()
    assert not re.search("ERROR .*(occupancy_ml|automation)", log), log


async def watch(home, broker, house, set_clock_ahead):
    """Return each room's light and setpoint at each step of the evening."""
    lights, setpoints = ({room: {} for room in ROOM_KEYS} for _ in range(2))
    ask = {"template": SHOWN, "variables": {"keys": list(ROOM_KEYS.values())}}
    # It comes back after all that was sent before it, however busy the machine is.
    step = broker.add_entity("sensor", "Test", "step", state_topic="step")
    await home.wait_for(step, "unknown")
    async with home.session() as session, asyncio.timeout(600):
        for at_s in range(0, LENGTH_S, STEP_S):
            set_clock_ahead(at_s)
            house.publish(at_s)
            broker.publish("step", at_s, retain=True)
            shown_s = None
            while shown_s != str(at_s):
                async with session.post("/api/template", json=ask) as response:
                    shown_s, *shown = (await response.text()).split()
            for room, cells in zip(ROOM_KEYS, shown, strict=True):
                lights[room][at_s], setpoints[room][at_s] = map(float, cells.split(","))
    return lights, setpoints


def during(series, start_s, end_s):
    return {value for at_s, value in series.items() if start_s <= at_s <= end_s}


def changes(series):
    return ", ".join(
        f"{value:g} at {timedelta(seconds=at_s)}"
        for at_s, value in series.items()
        if value != series.get(at_s - STEP_S)
    )


@pytest.fixture
async def house(home, broker):
    await set_local_hour(home, START_HOUR)
    await (house := SimulatedHouse(broker)).add_to(home)
    return house


@pytest.mark.browser
async def test_lights_and_valves_follow_two_people(home, broker, house, set_clock_ahead, page):
    lights, setpoints = await watch(home, broker, house, set_clock_ahead)
    for room in ROOM_KEYS:
        logging.getLogger(__name__).info(
            "%s: light %s; valve %s", room, changes(lights[room]), changes(setpoints[room])
        )

    stays = [stay for stay in house.evening.stays if stay.start_s < LENGTH_S]
    for stay in stays:
        room, start_s, end_s = stay.room, stay.start_s, stay.end_s
        assert during(lights[room], start_s, start_s + 3 * STEP_S) >= {1}, stay
        # Someone who keeps still may be missed for a moment when the other person moves on.
        for at_s in range(int(start_s), int(min(end_s, LENGTH_S)) - 2 * MINUTE, STEP_S):
            assert 1 in during(lights[room], at_s, at_s + 2 * MINUTE), (room, at_s)
        assert during(setpoints[room], start_s + 11 * MINUTE, end_s) <= {COMFORT_C}, stay
    for room, light in lights.items():
        wait_s = PIR_HOLD_S + (2 if room == HALL else 10) * MINUTE + STEP_S
        own = [stay for stay in stays if stay.room == room]
        lit_s = [at_s for at_s, is_on in light.items() if is_on]
        assert not [t for t in lit_s if not any(s.start_s <= t <= s.end_s + wait_s for s in own)]
        first_s = min(stay.start_s for stay in own)
        cold_until_s = LENGTH_S if room in (HALL, BATHROOM) else first_s + 4 * MINUTE
        assert max(during(setpoints[room], MINUTE, cold_until_s)) < COMFORT_C, room

    await page.goto("/occupancy-ml")
    await page.get_by_role("button", name="Kitchen").click()
    reason = page.locator("occupancy-ml-zone-card").get_by_text("Last seen here")
    await expect(reason).to_have_text(re.compile(r"\d:\d\d.*, then in the Living Room"))
