"""With a recorder and chatty sensors: what an SD card must take, and what history costs."""

import os
import sys
import time
import tracemalloc
from collections import Counter
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

from homeassistant import core
from homeassistant.const import EVENT_STATE_CHANGED

from ...demo.home_assistant import DOMAIN
from ..figures import Figure
from .office import CHATTY_SENSORS, DAY_S, REPORT_EVERY_S, SENSORS, START, Office
from .requests import export
from .site import SpeedSite, on_site, zone_subentry

THERMOSTAT = "climate.room"
# The day's radar and power meter report this often. Events between two steps all cost the same.
CHATTER_S = 5
FAST_HZ = 5
FAST_HOURS = (1, 4)
HISTORY_DAYS, HISTORY_ZONES = 10, 3


def figures() -> list[Figure]:
    """Measure a zone's day, and its learning from history."""
    written, rows = on_site(_day)
    print("Written in a day, kB:", {name: size // 1000 for name, size in written.most_common()})
    print("Recorder rows in a day:", dict(rows.most_common()))
    found = [
        Figure("written for a zone in a day, MB", written.total() / 1e6, at_most=1.5),
        Figure("recorder rows for a zone in a day", rows.total(), at_most=250),
    ]
    for hours in FAST_HOURS:
        learning_mb, export_mb = on_site(_fast_history, hours)
        found += [
            Figure(f"learning from {hours} h at {FAST_HZ} Hz, MB", learning_mb, at_most=30),
            Figure("  its export, MB", export_mb, at_most=30),
        ]
    print(f"Learning from {HISTORY_DAYS} days: {on_site(_long_history):.2f} s for a zone")
    return found


async def _day(site: SpeedSite) -> tuple[Counter[str], Counter[str]]:
    """Return the bytes written to each kind of file, and the rows of each entity."""
    written: Counter[str] = Counter()
    rows: Counter[str] = Counter()

    def note_write(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "os.rename" and (name := Path(arguments[1]).name).startswith(DOMAIN):
            written[name.split(".")[1]] += os.path.getsize(arguments[0])  # noqa: PTH202

    @core.callback
    def note_row(event: core.Event[core.EventStateChangedData]) -> None:
        if ".zone_" in (changed := event.data["entity_id"]):
            rows[changed] += 1

    await site.start_recorder()
    heating = {"hvac_modes": ["heat"], "temperature": 21, "current_temperature": 20.5}
    site.hass.states.async_set(THERMOSTAT, "heat", heating)
    thermostats = [{"id": THERMOSTAT, "entity_id": THERMOSTAT}]
    sensors = zone_subentry(0, {}, (*SENSORS, *CHATTY_SENSORS)).data["sensors"]
    await site.add_building(1, lambda _: {"sensors": sensors, "thermostats": thermostats})
    appended_before = _head_counts_bytes(site)
    sys.addaudithook(note_write)
    site.hass.bus.async_listen(EVENT_STATE_CHANGED, note_row)
    for _ in range(DAY_S // REPORT_EVERY_S):
        for _ in range(REPORT_EVERY_S // CHATTER_S):
            site.loop.skipped_s += CHATTER_S
            site.chatter()
        await site.run(1, step_s=0)
    written["head_counts"] += _head_counts_bytes(site) - appended_before
    return written.copy(), rows.copy()


def _head_counts_bytes(site: SpeedSite) -> int:
    """Return the size of the files that are added to, and so never renamed."""
    return sum(path.stat().st_size for path in site.stored("head_counts").glob("*/*"))


async def _learn(site: SpeedSite, zones: range, roles: tuple[str, ...]) -> None:
    """Add zones that all read the first office, and wait until they have learned its history."""
    entries = site.hass.config_entries
    for zone in zones:
        data = zone_subentry(0, {}, roles).data
        entries.async_add_subentry(site.entry, zone_subentry(zone, data))
    await site.hass.async_block_till_done(wait_background_tasks=True)
    if not all(each.explanation.learned for each in site.entry.runtime_data.zones.values()):
        raise RuntimeError("a zone learned nothing from its history")


async def _extra_mb(job: Callable[[], Awaitable[None]]) -> float:
    tracemalloc.start()
    await job()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 1e6


async def _fast_history(site: SpeedSite, hours: int) -> tuple[float, float]:
    """Return the memory that it takes to learn from a fast sensor's history, and to export it."""
    await site.start_recorder()
    await site.serve()
    await site.add_offices(1)
    for _ in range(hours * 3600 // REPORT_EVERY_S):
        for _ in range(REPORT_EVERY_S * FAST_HZ):
            site.loop.skipped_s += 1 / FAST_HZ
            site.chatter()
        await site.report()
        await site.commit()
    await site.add_entry()
    learning_mb = await _extra_mb(lambda: _learn(site, range(1), (*SENSORS, *CHATTY_SENSORS)))
    return learning_mb, await _extra_mb(lambda: export(site))


async def _long_history(site: SpeedSite) -> float:
    """Return the CPU time that a zone takes to learn from six sensors that report each minute."""
    site.loop.skipped_s += START - time.time()
    await site.start_recorder()
    site.offices = [Office(0)]
    for _ in range(HISTORY_DAYS * 24):
        await site.run(60, step_s=60)
        await site.commit()
    await site.add_entry()
    start = await site.settle()
    await _learn(site, range(HISTORY_ZONES), tuple(SENSORS))
    return (time.process_time() - start) / HISTORY_ZONES
