"""A sensor event beside the `bayesian` helper, with a recorder, radars and power meters."""

import time
from typing import NamedTuple

from ..figures import Figure
from .office import CHATTY_SENSORS, REPORT_EVERY_S, SENSORS
from .reference import bayesian_helper
from .site import SpeedSite, on_site, zone_subentry

# Zones, and how often a second each one's radar and power meter report.
CASES = ((1, 5), (12, 1), (12, 5), (200, 1))
EVENTS = 20_000
ALL_SENSORS = SENSORS | CHATTY_SENSORS


class EventTime(NamedTuple):
    """CPU time for each event."""

    loop_us: float
    process_us: float
    """With the recorder's thread, which takes most of it, and the threads that write files."""


def figures() -> list[Figure]:
    """Measure each case."""
    found = []
    for zones, hz in CASES:
        bare, bayesian, ours = (on_site(job, zones, hz) for job in (_bare, _bayesian, _ours))
        name = f"{zones} zones at {hz} Hz"
        for part, without, reference, own in zip(
            ("in the event loop", "in all threads"), bare, bayesian, ours, strict=True
        ):
            print(
                f"An event {part}, {name}: {own - without:.0f} us, and bayesian "
                f"{reference - without:.0f} us, both net of {without:.0f} us",
                flush=True,
            )
            ratio = (own - without) / (reference - without)
            found.append(Figure(f"event over bayesian {part}, {name}", ratio, 0, at_most=3))
    return found


async def _bare(site: SpeedSite, zones: int, hz: int) -> EventTime:
    await site.start_recorder()
    await site.add_offices(zones)
    return await _measure(site, hz)


async def _bayesian(site: SpeedSite, zones: int, hz: int) -> EventTime:
    await site.start_recorder()
    await site.add_offices(zones)
    helpers = [bayesian_helper(f"Zone {zone}", zone, ALL_SENSORS) for zone in range(zones)]
    await site.set_up("binary_sensor", helpers)
    return await _measure(site, hz)


async def _ours(site: SpeedSite, zones: int, hz: int) -> EventTime:
    await site.start_recorder()
    await site.add_building(zones, lambda zone: zone_subentry(zone, {}, ALL_SENSORS).data)
    return await _measure(site, hz)


async def _measure(site: SpeedSite, hz: int) -> EventTime:
    # The radar of an empty office never changes, and a short run would see nobody come.
    for zone, office in enumerate(site.offices):
        office.people = (zone + 1) % 3
    await _minute(site, hz)
    start_s, loop_start_s, events = await site.settle(), time.thread_time(), 0
    while events < EVENTS:
        events += await _minute(site, hz)
    loop_s, process_s = time.thread_time() - loop_start_s, time.process_time() - start_s
    return EventTime(1e6 * loop_s / events, 1e6 * process_s / events)


async def _minute(site: SpeedSite, hz: int) -> int:
    """Let a minute pass, and return how many states changed."""
    changed = 0
    for _ in range(60 // REPORT_EVERY_S):
        for _ in range(REPORT_EVERY_S * hz):
            site.loop.skipped_s += 1 / hz
            changed += site.chatter()
        changed += await site.run(1, step_s=0)
        await site.commit()
    return changed
