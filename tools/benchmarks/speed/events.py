"""A sensor event beside the `bayesian` helper, and what a whole building costs."""

import gc
import time
from dataclasses import dataclass
from itertools import cycle, islice

from ..figures import Figure
from .growth import MOST_STALL_MS
from .loop import Stall
from .model import trained_model
from .office import DAY_S, REPORT_EVERY_S, SENSORS
from .process import peak_mb
from .reference import bayesian_helper
from .site import RECORDING, SpeedSite, on_site

ROUNDS_A_DAY = DAY_S // REPORT_EVERY_S
# Rounds of reports, by zones. A forecast first learns after 180 of them.
ROUNDS = {1: ROUNDS_A_DAY, 12: 480, 60: 240, 200: 200}


@dataclass(frozen=True, slots=True, kw_only=True)
class Costs:
    """What one run took."""

    event_us: float
    setup_s: float
    setup_stall: Stall
    stall: Stall
    collection_ms: float
    """What a full garbage collection takes at the end, whoever sets it off."""
    memory_mb: float
    entities: int
    """Beside the sensors."""


def figures() -> list[Figure]:
    """Measure each size of building, and zones that run a model or record."""
    model = trained_model()
    options = {
        "a model": (model, False),
        "a recording": (None, True),
        "a model and a recording": (model, True),
    }
    found = []
    for zones, rounds in ROUNDS.items():
        bare, bayesian = on_site(_bare, zones, rounds), on_site(_bayesian, zones, rounds)
        ours = on_site(_ours, zones, rounds, None, False)
        print(f"Memory for {zones}: {ours.memory_mb - bare.memory_mb:.0f} MB")
        found.append(_ratio(f"{zones} zones" if zones > 1 else "1 zone", ours, bayesian, bare))
        if zones == 12:
            for name, option in options.items():
                costs = on_site(_ours, zones, rounds, *option)
                found.append(_ratio(f"{zones} zones with {name}", costs, bayesian, bare))
        elif zones == 60:
            found.append(Figure("set-up, 60 zones, s", ours.setup_s, at_most=1))
        elif zones == 200:
            helpers = on_site(_as_many_helpers, zones, rounds, ours.entities)
            found += _whole_building(zones, ours, helpers, bare)
    return found


def _ratio(name: str, ours: Costs, bayesian: Costs, bare: Costs) -> Figure:
    ours_us, reference_us = ours.event_us - bare.event_us, bayesian.event_us - bare.event_us
    print(
        f"An event, {name}: {ours_us:.0f} us, and bayesian {reference_us:.0f} us, "
        f"both net of the {bare.event_us:.0f} us that setting a state takes",
        flush=True,
    )
    return Figure(f"event over bayesian, {name}", ours_us / reference_us, at_most=3)


def _whole_building(zones: int, ours: Costs, bayesian: Costs, bare: Costs) -> list[Figure]:
    core_pct = (ours.event_us - bare.event_us) * zones * len(SENSORS) / REPORT_EVERY_S / 1e4
    found = [
        Figure(f"one core, {zones} zones, %", core_pct, at_most=5),
        Figure("memory a zone, MB", (ours.memory_mb - bare.memory_mb) / zones, at_most=0.4),
    ]
    for when, stall, reference in (
        ("at set-up", ours.setup_stall, bayesian.setup_stall),
        ("running", ours.stall, bayesian.stall),
    ):
        print(
            f"Longest stall {when}, {zones} zones: {stall}. "
            f"{bayesian.entities} bayesian helpers: {reference}"
        )
        ratio = stall.whole_ms / reference.whole_ms
        found += [
            Figure(f"stall {when} over bayesian, {zones} zones", ratio, at_most=1.2),
            Figure("  less garbage collection, ms", stall.own_ms, at_most=MOST_STALL_MS),
        ]
    print(
        f"A full garbage collection, {zones} zones: {ours.collection_ms:.0f} ms. "
        f"Bayesian: {bayesian.collection_ms:.0f} ms. Neither: {bare.collection_ms:.0f} ms"
    )
    return found


async def _bare(site: SpeedSite, zones: int, rounds: int) -> Costs:
    await site.add_offices(zones)
    return await _measure(site, rounds, await site.settle())


async def _bayesian(site: SpeedSite, zones: int, rounds: int) -> Costs:
    await site.add_offices(zones)
    began = await site.settle()
    helpers = [bayesian_helper(f"Zone {zone}", zone, SENSORS) for zone in range(zones)]
    await site.set_up("binary_sensor", helpers)
    return await _measure(site, rounds, began)


async def _as_many_helpers(site: SpeedSite, zones: int, rounds: int, entities: int) -> Costs:
    """Run helpers with one sensor each. They are in the registry, as our entities are."""
    await site.add_offices(zones)
    sensors = [(zone, {role: SENSORS[role]}) for role in SENSORS for zone in range(zones)]
    helpers = [
        bayesian_helper(f"Helper {number}", *sensor) | {"unique_id": str(number)}
        for number, sensor in enumerate(islice(cycle(sensors), entities))
    ]
    began = await site.settle()
    await site.set_up("binary_sensor", helpers)
    return await _measure(site, rounds, began)


async def _ours(
    site: SpeedSite, zones: int, rounds: int, model: bytes | None, records: bool
) -> Costs:
    await site.add_building(zones, lambda _: RECORDING if records else {}, model)
    # A second start is the usual one, at which the entities are already registered.
    entries = site.hass.config_entries
    await entries.async_unload(site.entry.entry_id)
    began = await site.settle()
    await entries.async_setup(site.entry.entry_id)
    await site.hass.async_block_till_done()
    costs = await _measure(site, rounds, began)
    statuses = {each.zone.model_status for each in site.entry.runtime_data.zones.values()}
    if model and "in_use" not in statuses:
        raise RuntimeError(f"the model ran in no zone: {statuses}")
    return costs


async def _measure(site: SpeedSite, rounds: int, setup_began: float) -> Costs:
    setup_s, setup_stall = time.process_time() - setup_began, await site.take_stall()
    start = await site.settle()
    events = await site.run(rounds)
    took_s, stall = time.process_time() - start, await site.take_stall()
    gc.collect()
    return Costs(
        event_us=1e6 * took_s / events,
        setup_s=setup_s,
        setup_stall=setup_stall,
        stall=stall,
        collection_ms=(await site.take_stall()).whole_ms,
        memory_mb=peak_mb(),
        entities=site.hass.states.async_entity_ids_count() - len(site.offices) * len(SENSORS),
    )
