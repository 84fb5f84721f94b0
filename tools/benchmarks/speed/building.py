"""A building inside Home Assistant, on a clock that can be moved on."""

import asyncio
import gc
import logging
import resource
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from enum import Enum, auto
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from types import MappingProxyType
from typing import Any, NamedTuple

from homeassistant import bootstrap, config_entries, core, loader
from homeassistant.const import EVENT_STATE_CHANGED
from homeassistant.setup import async_setup_component

from ...demo.home_assistant import CHECKOUT, DOMAIN
from .office import REPORT_EVERY_S, SENSORS, Office

# A Tuesday at 09:00 UTC, so that even a short run has people in it.
START = 1_799_139_600


class Subject(Enum):
    """What listens to the sensors."""

    NOTHING = auto()
    BAYESIAN = auto()
    OURS = auto()


class Stall(NamedTuple):
    """The longest turn of the event loop, with and without garbage collection."""

    whole_ms: float
    own_ms: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Costs:
    """What one run took."""

    event_us: float
    setup_s: float
    setup_stall: Stall
    stall: Stall
    memory_mb: float
    state_changes: int


class _Loop(asyncio.SelectorEventLoop):
    """Skips ahead on request, and notes its longest turn."""

    skipped_s = longest_turn_s = longest_own_s = collecting_s = 0.0

    def note_collection(self, phase: str, _info: object) -> None:
        """Time garbage collection, which walks all of Home Assistant whoever sets it off."""
        if threading.current_thread() is threading.main_thread():
            self.collecting_s += time.thread_time() * (1 if phase == "stop" else -1)

    def time(self) -> float:
        return super().time() + self.skipped_s

    def _run_once(self) -> None:
        start, self.collecting_s = time.thread_time(), 0.0
        super()._run_once()  # type: ignore[misc]
        turn_s = time.thread_time() - start
        self.longest_turn_s = max(self.longest_turn_s, turn_s)
        self.longest_own_s = max(self.longest_own_s, turn_s - self.collecting_s)

    def take_stall(self) -> Stall:
        stall = Stall(1000 * self.longest_turn_s, 1000 * self.longest_own_s)
        self.longest_turn_s = self.longest_own_s = 0.0
        return stall


def measure_in_fresh_process(subject: Subject, zones: int, rounds: int) -> Costs:
    """Let every sensor of every zone report `rounds` times."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_measure, subject, zones, rounds).result()


def _measure(subject: Subject, zones: int, rounds: int) -> Costs:
    loop = _Loop()
    gc.callbacks.append(loop.note_collection)
    logging.disable(logging.WARNING)
    began = loop.time()
    time.time = lambda: START + loop.time() - began
    with TemporaryDirectory() as folder, asyncio.Runner(loop_factory=lambda: loop) as runner:
        Path(folder, "custom_components").symlink_to(CHECKOUT / "custom_components")
        return runner.run(_run(loop, folder, subject, zones, rounds))


def _entity_id(zone: int, role: str) -> str:
    return f"sensor.room_{zone}_{role}"


async def _run(loop: _Loop, folder: str, subject: Subject, zones: int, rounds: int) -> Costs:
    hass = core.HomeAssistant(folder)
    hass.config.skip_pip = True
    loader.async_setup(hass)
    hass.config_entries = config_entries.ConfigEntries(hass, {})
    await bootstrap.async_load_base_functionality(hass)
    await async_setup_component(hass, "homeassistant", {})
    await hass.async_start()
    offices = [Office(seed) for seed in range(zones)]
    await _report(hass, offices)

    setup_s = await _set_up(hass, loop, subject, zones)
    setup_stall = loop.take_stall()

    changes = 0

    @core.callback
    def count(event: core.Event[core.EventStateChangedData]) -> None:
        nonlocal changes
        changes += ".zone_" in event.data["entity_id"]

    hass.bus.async_listen(EVENT_STATE_CHANGED, count)
    start, events = time.process_time(), 0
    for _ in range(rounds):
        loop.skipped_s += REPORT_EVERY_S
        events += await _report(hass, offices)
        await hass.async_block_till_done(wait_background_tasks=True)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    costs = Costs(
        event_us=1e6 * (time.process_time() - start) / events,
        setup_s=setup_s,
        setup_stall=setup_stall,
        stall=loop.take_stall(),
        memory_mb=peak / (1e6 if sys.platform == "darwin" else 1e3),
        state_changes=changes,
    )
    await hass.async_stop()
    return costs


async def _report(hass: core.HomeAssistant, offices: list[Office]) -> int:
    """Set every sensor, and return how many changed."""
    changed = 0
    for zone, office in enumerate(offices):
        for role, value in zip(SENSORS, office.report(time.time()), strict=True):
            entity_id, state = _entity_id(zone, role), str(value)
            changed += not hass.states.is_state(entity_id, state)
            hass.states.async_set(entity_id, state)
        await asyncio.sleep(0)
    return changed


async def _set_up(hass: core.HomeAssistant, loop: _Loop, subject: Subject, zones: int) -> float:
    """Set the subject up, and return the time that ours takes to start with its saved state."""
    if subject is Subject.BAYESIAN:
        helpers = [_bayesian(zone) for zone in range(zones)]
        await async_setup_component(hass, "binary_sensor", {"binary_sensor": helpers})
        await hass.async_block_till_done()
    if subject is not Subject.OURS:
        return 0.0
    entries = hass.config_entries
    entry = (await entries.flow.async_init(DOMAIN, context={"source": "user"}, data={}))["result"]
    for zone in range(zones):
        entries.async_add_subentry(entry, _subentry(zone))
    await hass.async_block_till_done(wait_background_tasks=True)
    await entries.async_unload(entry.entry_id)
    await asyncio.sleep(0)
    loop.take_stall()
    start = time.process_time()
    await entries.async_setup(entry.entry_id)
    await hass.async_block_till_done()
    return time.process_time() - start


def _bayesian(zone: int) -> dict[str, Any]:
    odds = {"platform": "numeric_state", "prob_given_true": 0.8, "prob_given_false": 0.2}
    observations = [
        odds | {"entity_id": _entity_id(zone, role), "above": above}
        for role, above in SENSORS.items()
    ]
    return {
        "platform": "bayesian",
        "name": f"Zone {zone}",
        "prior": 0.3,
        "observations": observations,
    }


def _subentry(zone: int) -> config_entries.ConfigSubentry:
    sensors = [
        {"id": _entity_id(zone, role), "entity_id": _entity_id(zone, role), "role": role}
        for role in SENSORS
    ]
    data = {"kind": "office", "sensors": sensors, "thermostats": [], "mqtt": []}
    return config_entries.ConfigSubentry(
        data=MappingProxyType(data | {"control": {}, "tuning": {}}),
        subentry_type="zone",
        title=f"Zone {zone}",
        unique_id=None,
    )
