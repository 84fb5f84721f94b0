"""Every device that we drive or owe a setting to. It outlives the config entry."""

import asyncio
from collections.abc import Collection
from contextlib import ExitStack
from datetime import datetime, timedelta
from functools import partial
from time import time
from typing import Any

from homeassistant.components import persistent_notification
from homeassistant.const import ATTR_ENTITY_ID
from homeassistant.core import HassJob, HomeAssistant, callback, split_entity_id
from homeassistant.helpers.event import async_track_state_change_event, async_track_time_interval
from homeassistant.helpers.translation import async_get_exception_message
from homeassistant.util.hass_dict import HassKey

from ..const import DOMAIN, LOGGER
from ..core.control import Status
from ..references import EntityReference, async_track_renames
from ..storage import StateFile, StoredState
from .blueprint import async_driven_by_blueprint
from .climate import ThermostatDriver
from .driver import Call, Driver, Served
from .ventilation import FanDriver

DEVICES: HassKey[Devices] = HassKey(DOMAIN)

TICK = timedelta(seconds=30)
# A write that takes longer is tried again, and holds up no unload or shutdown.
WRITE_TIMEOUT_S = 15

_DRIVERS: dict[str, type[Driver]] = {"thermostat": ThermostatDriver, "fan": FanDriver}


class Devices:
    """Steps the drivers. Before any write that borrows a setting, that setting is on disk."""

    def __init__(self, hass: HomeAssistant) -> None:
        self._hass = hass
        self.drivers: dict[str, Driver] = {}
        self.can_save = True
        self.refused: set[str] = set()
        """The entities that are left alone because our blueprint drives them."""
        self._states: dict[str, Any] = {}
        self._file = StateFile(hass, "devices", lambda: {"devices": dict(self._states)})
        self._outbox: dict[Driver, tuple[Call, bool]] = {}
        self._unsaved = self._stopping = False
        self._saving: asyncio.Task[None] | None = None
        self._writes: set[asyncio.Task[None]] = set()
        self._listening = ExitStack()

    async def async_load(self) -> None:
        """Take up the saved settings. Those that no zone claims by the first tick are put back."""
        await self._file.async_restore(self._restore)
        async_track_time_interval(self._hass, self._async_tick, TICK, cancel_on_shutdown=True)
        self._hass.async_add_shutdown_job(HassJob(self._async_shut_down))

    @callback
    def async_assign(self, zones: Collection[Served]) -> None:
        """Say which zones there are. The devices of any other get their settings back."""
        for driver in self.drivers.values():
            driver.zones.clear()
        for zone in zones:
            for reference in zone.settings.thermostats:
                self._driver(ThermostatDriver, reference).zones.append(zone)
            for reference in zone.settings.fans:
                self._driver(FanDriver, reference).zones.append(zone)
        for driver in self.drivers.values():
            driver.configure()
        self._async_listen()

    @callback
    def async_step_all(self) -> None:
        """Step every driver."""
        self.refused = async_driven_by_blueprint(self._hass)
        for driver in list(self.drivers.values()):
            self.async_step(driver)

    @callback
    def async_step(self, driver: Driver, _event: Any = None) -> None:
        """Look at one device, and see to what follows."""
        key, before = driver.reference["id"], driver.last_step
        if self.drivers.get(key) is not driver:
            return
        may_drive = self.can_save and not self._stopping and driver.entity_id not in self.refused
        decisions = driver.decisions() if may_drive else []
        if call := driver.step(time(), decisions):
            self._outbox[driver] = call, bool(decisions)
        state = {"kind": driver.kind, "entity": driver.reference, **driver.device.to_state()}
        changed = state != self._states.get(key)
        self._states[key] = state
        # A reload leaves it with no zones for a moment, which must not end a hold.
        if not driver.zones and driver.device.restored and not driver.device.held:
            del self.drivers[key], self._states[key]
            changed = True
        if changed or call:
            self._async_save_and_send()
        if changed or driver.last_step != before:
            for zone in driver.zones:
                zone.async_device_changed()

    async def async_settle(self) -> None:
        """Wait until all is saved and sent."""
        while tasks := [task for task in (self._saving, *self._writes) if task and not task.done()]:
            await asyncio.wait(tasks)

    @callback
    def async_warn_of_unrestored(self) -> None:
        """Name the devices that are still set back. After a restart nobody will be left to ask."""
        for driver in self.drivers.values():
            driver.device.resume()
        self.async_step_all()
        if names := [
            d.name for d in self.drivers.values() if d.last_step.status is not Status.PENDING
        ]:
            message = async_get_exception_message(DOMAIN, "unrestored", {"items": ", ".join(names)})
            persistent_notification.async_create(self._hass, message, "Occupancy ML", DOMAIN)

    def _driver(self, kind: type[Driver], reference: EntityReference) -> Driver:
        if reference["id"] not in self.drivers:
            self.drivers[reference["id"]] = kind(self._hass, reference)
        return self.drivers[reference["id"]]

    @callback
    def _async_listen(self) -> None:
        hass, listening = self._hass, self._listening
        listening.close()
        for driver in self.drivers.values():
            step = callback(partial(self.async_step, driver))
            listening.callback(async_track_state_change_event(hass, driver.entity_id, step))
            listening.callback(async_track_renames(hass, [driver.entity_id], self._async_listen))

    async def _async_tick(self, _now: datetime) -> None:
        if not self.drivers:
            self._listening.close()
            return
        self.refused = async_driven_by_blueprint(self._hass)
        if not self.can_save:
            self._async_save_and_send()
        for driver in list(self.drivers.values()):
            self.async_step(driver)
            await asyncio.sleep(0)  # hundreds of devices must not hold up the event loop

    async def _async_shut_down(self) -> None:
        """Give everything back, since Home Assistant may stay down."""
        self._stopping = True
        self.async_step_all()
        await self.async_settle()

    @callback
    def _async_save_and_send(self) -> None:
        self._unsaved = True
        if self._saving is None or self._saving.done():
            self._saving = self._hass.async_create_task(self._async_flush(), eager_start=False)

    async def _async_flush(self) -> None:
        while self._unsaved:
            self._unsaved, outbox, self._outbox = False, self._outbox, {}
            if self._states:
                self.can_save = await self._file.async_save_surely()
            else:
                await self._file.async_remove()
            for driver, (call, borrows) in outbox.items():
                # A newer write for the same device has overtaken this one.
                if driver not in self._outbox and (self.can_save or not borrows):
                    task = self._hass.async_create_task(self._async_send(driver.entity_id, call))
                    self._writes.add(task)
                    task.add_done_callback(self._writes.discard)

    async def _async_send(self, entity_id: str, call: Call) -> None:
        domain, data = split_entity_id(entity_id)[0], {ATTR_ENTITY_ID: entity_id, **call.data}
        try:
            async with asyncio.timeout(WRITE_TIMEOUT_S):
                await self._hass.services.async_call(domain, call.action, data, blocking=True)
        except Exception as error:  # noqa: BLE001  Other integrations raise anything.
            # The driver sees that nothing changed, tries again, and then raises a notice.
            LOGGER.warning("%s.%s failed for %s: %r", domain, call.action, entity_id, error)

    def _restore(self, state: StoredState) -> None:
        for key, saved in state["devices"].items():
            driver = _DRIVERS[saved["kind"]](self._hass, saved["entity"])
            driver.device.restore(saved)
            self.drivers[key], self._states[key] = driver, saved
