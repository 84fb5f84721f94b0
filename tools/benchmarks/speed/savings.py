"""The savings page with a year of days, and a meter's hours."""

import time
from collections.abc import Mapping, Sequence
from itertools import product
from random import Random

from homeassistant.components.recorder.db_schema import Statistics, StatisticsMeta
from homeassistant.core import HomeAssistant
from homeassistant.helpers.recorder import get_instance, session_scope
from sqlalchemy import insert

from occupancy_ml.clock import DAY_S
from occupancy_ml.occupancy.stats import HOUR_S
from occupancy_ml.savings.preview import PreviewSum

from ...demo.home_assistant import DOMAIN
from ..figures import Figure
from .growth import SCALES, Cost, growth
from .site import SpeedSite, on_site, zone_subentry

ZONES, DAYS = 12, 365
GAS = "utility:gas"


def figures() -> list[Figure]:
    """Measure the page."""
    usual, large = (on_site(_measure, scale * ZONES) for scale in SCALES)
    return growth("savings page, zones", usual, large)


async def _measure(site: SpeedSite, zones: int) -> Cost:
    await site.start_recorder()
    await site.serve()
    await site.set_up("energy")
    await site.add_offices(zones)
    await site.add_entry()
    for zone in range(zones):
        site.hass.states.async_set(entity_id := f"climate.room_{zone}", "heat", {"temperature": 21})
        data = {"thermostats": [{"id": entity_id, "entity_id": entity_id}]}
        site.hass.config_entries.async_add_subentry(site.entry, zone_subentry(zone, data))
    await site.hass.async_block_till_done(wait_background_tasks=True)
    await site.client.command(
        "energy/save_prefs", energy_sources=[{"type": "gas", "stat_energy_from": GAS}]
    )
    random = Random(0)
    series: dict[str, Sequence[float]] = {
        GAS: [10 * hour + random.random() for hour in range(24 * DAYS)],
        f"{DOMAIN}:building_had_control": [day // 7 % 2 for day in range(DAYS)],
        f"{DOMAIN}:building_outdoor_temperature": [random.gauss(5, 4) for _ in range(DAYS)],
    }
    for zone, name in product(range(zones), PreviewSum):
        series[f"{DOMAIN}:{zone}_preview_{name}"] = [24] * DAYS
    await get_instance(site.hass).async_add_executor_job(_record, site.hass, series)

    async def fetch() -> None:
        page = await site.client.command(f"{DOMAIN}/savings")
        if len(page["preview"]["zones"]) != zones or "saving" not in page["metered"]["measured"]:
            raise RuntimeError(f"the page is not whole: {page}")

    return await site.measure(fetch, zones)


def _record(hass: HomeAssistant, series: Mapping[str, Sequence[float]]) -> None:
    """Write the meter's hourly totals and the others' days. An import would go row by row."""
    now = time.time() // HOUR_S * HOUR_S
    with session_scope(hass=hass) as session:
        for statistic_id, values in series.items():
            is_meter = statistic_id == GAS
            metadata = StatisticsMeta(
                statistic_id=statistic_id,
                source=statistic_id.partition(":")[0],
                mean_type=int(not is_meter),
                has_sum=is_meter,
                unit_class="energy" if is_meter else None,
                unit_of_measurement="kWh" if is_meter else None,
            )
            session.add(metadata)
            session.flush()
            column, step_s = ("sum", HOUR_S) if is_meter else ("mean", DAY_S)
            rows = [
                {"metadata_id": metadata.id, "start_ts": now - ago * step_s, column: value}
                for ago, value in enumerate(reversed(values), 1)
            ]
            session.execute(insert(Statistics), rows)
