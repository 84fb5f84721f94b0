"""The use report on a building, with a year of statistics and head counts."""

import time
from datetime import timedelta
from pathlib import Path

import numpy as np
from homeassistant.components.recorder.db_schema import StatisticsMeta
from homeassistant.core import HomeAssistant
from homeassistant.helpers.recorder import get_instance, session_scope
from homeassistant.util import dt as dt_util
from sqlalchemy import text

from ...demo.home_assistant import DOMAIN
from ..figures import Figure
from .growth import SCALES, Cost, growth
from .site import SpeedSite, on_site, zone_subentry

ZONES, DAYS, HOUR_S = 6, 366, 3600
HOURS = 24 * DAYS
# Those of a zone with a CO2 sensor and a thermostat, in a building that is always open.
MEASURES = (
    "known",
    "occupied",
    "known_when_open",
    "occupied_when_open",
    "people",
    "over_co2_limit",
    "setback",
)
COUNTS_IN_AN_HOUR, COUNTS_FILE_S = 4, 30 * 24 * HOUR_S
# Hour by hour, as the recorder writes them, so that one statistic's rows lie far apart.
FILL = text("""
    WITH RECURSIVE hours(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM hours WHERE n + 1 < :hours)
    INSERT INTO statistics (metadata_id, start_ts, mean, max)
    SELECT id, :first + 3600 * n, abs(random() % 100) / 100.0, iif(name = 'people', 3, NULL)
    FROM hours CROSS JOIN statistics_meta
""")


def figures() -> list[Figure]:
    """Measure the report."""
    usual, large = (on_site(_measure, scale * ZONES) for scale in SCALES)
    return growth("use report of a year, zones", usual, large)


async def _measure(site: SpeedSite, zones: int) -> Cost:
    hass = site.hass
    await site.start_recorder()
    await site.serve()
    await site.add_offices(zones)
    await site.add_entry()
    for zone in range(zones):
        hass.config_entries.async_add_subentry(site.entry, zone_subentry(zone, {}))
    await hass.async_block_till_done(wait_background_tasks=True)
    await get_instance(hass).async_block_till_done()
    first = (int(time.time()) // HOUR_S - HOURS) * HOUR_S
    await get_instance(hass).async_add_executor_job(_record, hass, zones, first)
    for zone in range(zones):
        _write_counts(site.stored("head_counts") / str(zone), first)

    async def fetch(days: int = DAYS) -> None:
        today = dt_util.now().date()
        period = {"first_day": str(today - timedelta(days - 1)), "last_day": str(today)}
        report = await site.client.command(f"{DOMAIN}/report", **period)
        if report["total"]["peak_people"] != 3 * zones or not all(report["week"]):
            raise RuntimeError(f"the report is not whole: {report['total']}")

    print(f"use report of 30 days, zones: {await site.measure(lambda: fetch(30), zones)}")
    return await site.measure(fetch, zones)


def _record(hass: HomeAssistant, zones: int, first: int) -> None:
    with session_scope(hass=hass) as session:
        session.add_all(
            StatisticsMeta(
                statistic_id=f"{DOMAIN}:{zone}_{name}", source=DOMAIN, name=name, mean_type=1
            )
            for zone in range(zones)
            for name in MEASURES
        )
        session.flush()
        session.execute(FILL, {"hours": HOURS, "first": first})


def _write_counts(folder: Path, first: int) -> None:
    """Write rows of a start, an end and 3 people. Each spans the middle of its part of an hour."""
    step_s = HOUR_S // COUNTS_IN_AN_HOUR
    middles = np.arange(first + step_s // 2, first + HOURS * HOUR_S, step_s)
    before, after = np.random.default_rng(int(folder.name)).integers(
        1, step_s // 2, (2, len(middles))
    )
    rows = np.column_stack([middles - before, middles + after, np.full_like(middles, 3)])
    folder.mkdir(parents=True)
    for number in np.unique(numbers := middles // COUNTS_FILE_S):
        rows[numbers == number].astype("<u4").tofile(folder / str(number))
