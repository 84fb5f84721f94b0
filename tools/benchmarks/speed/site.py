"""A Home Assistant in this process, with simulated offices."""

import asyncio
import gc
import logging
import time
import tracemalloc
from collections.abc import Awaitable, Callable, Iterable, Mapping
from datetime import timedelta
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from types import MappingProxyType
from typing import Any, TypeVar

from homeassistant import bootstrap, config_entries, core, core_config, loader
from homeassistant.auth.const import GROUP_ID_ADMIN
from homeassistant.helpers.recorder import async_initialize_recorder, get_instance
from homeassistant.setup import async_setup_component

from ...demo.home_assistant import DOMAIN, HomeAssistant
from .growth import Cost
from .loop import SkippingEventLoop, Stall
from .office import CHATTY_SENSORS, DAY_S, REPORT_EVERY_S, SENSORS, START, Office
from .process import in_fresh_process

T = TypeVar("T")
ZoneData = Callable[[int], Mapping[str, Any]]
"""Gives what a zone's settings have beside the usual, from its number."""

# A zone's learned state has its full size after a week, which passes in long steps.
AGE_S, AGEING_STEP_S = 8 * DAY_S, 900
RECORDING = {"recording_mb": 500}


def entity_id(zone: int, role: str) -> str:
    """Return the entity of one of an office's sensors."""
    return f"sensor.room_{zone}_{role}"


def on_site(job: Callable[..., Awaitable[T]], *arguments: object) -> T:
    """Run `job(site, *arguments)` in a fresh process."""
    result: T = in_fresh_process(_run, job, *arguments)
    return result


def _run(job: Callable[..., Awaitable[T]], *arguments: object) -> T:
    async def run(folder: Path) -> T:
        site = SpeedSite(loop, folder)
        await site.start()
        try:
            return await job(site, *arguments)
        finally:
            await site.hass.async_stop()

    loop = SkippingEventLoop(START - AGE_S)
    logging.disable(logging.WARNING)
    with TemporaryDirectory() as folder, asyncio.Runner(loop_factory=lambda: loop) as runner:
        return runner.run(run(Path(folder)))


class SpeedSite:
    """It has no building until `add_building`."""

    entry: config_entries.ConfigEntry

    def __init__(self, loop: SkippingEventLoop, folder: Path) -> None:
        self.loop, self.folder = loop, folder
        # It installs the integration, and keeps a web server, if one is set up, on loopback.
        self.client = HomeAssistant(folder)
        self.hass = core.HomeAssistant(str(folder))
        self.offices: list[Office] = []

    async def start(self) -> None:
        """Start Home Assistant's core alone."""
        hass = self.hass
        hass.config.skip_pip = True
        loader.async_setup(hass)
        hass.config_entries = config_entries.ConfigEntries(hass, {})
        await bootstrap.async_load_base_functionality(hass)
        await core_config.async_process_ha_core_config(hass, {})
        await self.set_up("homeassistant")
        await hass.async_start()

    async def set_up(self, domain: str, config: object = None) -> None:
        """Set up one of Home Assistant's own integrations."""
        if not await async_setup_component(self.hass, domain, {domain: config} if config else {}):
            raise RuntimeError(f"{domain} could not be set up")
        await self.hass.async_block_till_done()

    async def start_recorder(self) -> None:
        """Set up a recorder on SQLite, which commits when it is told to."""
        async_initialize_recorder(self.hass)
        await self.set_up("recorder", {"commit_interval": 3600, "auto_purge": False})
        await get_instance(self.hass).async_recorder_ready.wait()

    async def commit(self) -> None:
        """Wait until the recorder has written all that has happened."""
        await asyncio.sleep(0)
        await get_instance(self.hass).async_block_till_done()

    async def serve(self) -> None:
        """Set up the web server and the frontend, and log `client` in."""
        for domain in ("frontend", "config"):
            await self.set_up(domain)
        auth = self.hass.auth
        user = await auth.async_create_user("Owner", group_ids=[GROUP_ID_ADMIN])
        token = await auth.async_create_refresh_token(
            user, self.client.url, access_token_expiration=timedelta(days=365)
        )
        self.client.tokens = {"access_token": auth.async_create_access_token(token)}

    async def add_offices(self, count: int) -> None:
        """Move on to the start, with so many rooms that have sensors."""
        self.loop.skipped_s += max(START - time.time(), 0)
        self.offices = [Office(seed) for seed in range(count)]
        await self.report()

    async def add_entry(self) -> None:
        """Add a building with no zones."""
        flows = self.hass.config_entries.flow
        self.entry = (await flows.async_init(DOMAIN, context={"source": "user"}, data={}))["result"]

    async def add_building(
        self, zones: int, data: ZoneData = lambda _: {}, model: bytes | None = None
    ) -> None:
        """Add offices, and for each a zone that has run for a week."""
        await self.add_entry()
        entries, entry = self.hass.config_entries, self.entry
        entries.async_add_subentry(entry, zone_subentry(0, {}))
        self.offices = [Office(0)]
        await self.run(AGE_S // AGEING_STEP_S, AGEING_STEP_S)
        await entries.async_unload(entry.entry_id)
        learned = self.stored("zone.0").read_bytes()
        entries.async_remove_subentry(entry, "0")
        await self.hass.async_block_till_done()  # for its files are deleted with it
        await self.add_offices(zones)
        models = {"occupancy": [self._keep_model(model)]} if model else {}
        for zone in range(zones):
            entries.async_add_subentry(entry, zone_subentry(zone, {"models": models, **data(zone)}))
            self.stored(f"zone.{zone}").write_bytes(learned)
        await entries.async_setup(entry.entry_id)
        await self.hass.async_block_till_done()

    def stored(self, name: str) -> Path:
        """Return the path of one of the integration's files."""
        return self.folder / ".storage" / f"{DOMAIN}.{name}"

    def _keep_model(self, content: bytes) -> str:
        digest = sha256(content).hexdigest()
        self.stored(f"{digest}.model").write_bytes(content)
        return digest

    async def run(self, rounds: int, step_s: float = REPORT_EVERY_S) -> int:
        """Let time pass and every sensor report, and return how many states changed."""
        changed = 0
        for _ in range(rounds):
            self.loop.skipped_s += step_s
            changed += await self.report()
            await self.hass.async_block_till_done(wait_background_tasks=True)
        return changed

    async def report(self) -> int:
        """Set every sensor, and return how many changed."""
        changed = 0
        for zone, office in enumerate(self.offices):
            changed += self._set(zone, SENSORS, office.report(time.time()))
            await asyncio.sleep(0)
        return changed

    def chatter(self) -> int:
        """Set every radar and power meter, and return how many changed."""
        offices = enumerate(self.offices)
        return sum(self._set(zone, CHATTY_SENSORS, office.chatter()) for zone, office in offices)

    def _set(self, zone: int, roles: Iterable[str], values: Iterable[float]) -> int:
        changed, states = 0, self.hass.states
        for role, value in zip(roles, values, strict=True):
            sensor, state = entity_id(zone, role), str(value)
            changed += not states.is_state(sensor, state)
            states.async_set(sensor, state)
        return changed

    async def measure(self, job: Callable[[], Awaitable[object]], units: int) -> Cost:
        """Do a job of so many units twice: for its time, and for the memory that it takes."""
        start = await self.settle()
        await job()
        cpu_s, stall = time.process_time() - start, await self.take_stall()
        tracemalloc.start()
        await job()
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return Cost(units, cpu_s, peak / 1e6, stall.own_ms)

    async def settle(self) -> float:
        """Clear away what came before, which must not be charged for, and return the CPU time."""
        gc.collect()
        await self.take_stall()
        return time.process_time()

    async def take_stall(self) -> Stall:
        """Return the longest turn of the loop since the last call, with the present one."""
        await asyncio.sleep(0)
        return self.loop.take_stall()


def zone_subentry(
    zone: int, data: Mapping[str, Any], roles: Iterable[str] = SENSORS
) -> config_entries.ConfigSubentry:
    """Return a zone's settings."""
    # The same names in every zone, so that one's learning and models fit them all.
    sensors = [
        {"id": sensor, "entity_id": sensor, "role": role, "name": "room"}
        for role in roles
        for sensor in [entity_id(zone, role)]
    ]
    usual = {"kind": "office", "sensors": sensors, "thermostats": [], "mqtt": []}
    return config_entries.ConfigSubentry(
        data=MappingProxyType({**usual, "control": {}, "tuning": {}, **data}),
        subentry_id=str(zone),
        subentry_type="zone",
        title=f"Zone {zone}",
        unique_id=None,
    )
