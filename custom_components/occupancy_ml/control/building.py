"""Control across the building: the dial, holidays, groups, shared plant, and notices."""

import asyncio
from collections.abc import Collection, Mapping
from time import time
from typing import Annotated

from homeassistant.config_entries import ConfigEntry
from homeassistant.const import Platform
from homeassistant.core import Event, HomeAssistant, callback
from homeassistant.helpers import entity_registry as er
from homeassistant.util import dt as dt_util

from ..const import CONF_BOILER, CONF_CLOSURES
from ..core.control import ControlSettings, Decision, Notice, keep_zones_open
from ..core.savings.trial import Trial
from ..core.stored import Persistent, Stored
from ..group_settings import BoilerSettings, groups_of
from ..helpers.listeners import Listeners
from ..helpers.references import async_resolve
from ..helpers.storage import HOURLY_S, StateFile
from ..zone.coordinator import ZoneCoordinator
from ..zone.issues import ListIssue
from .boiler import BoilerControl
from .drivers.devices import DEVICES
from .groups import Groups
from .holiday import Holiday
from .permission import ControlPermission, DisabledReason
from .residents import Residents
from .zone import ZoneControl

CONTROL_FILE = "control"

# Unknown occupancy has no notice of its own: the one about dead sources names its cause.
_ZONE_NOTICES = (Notice.FROST, Notice.OVERHEAT)
_DEVICE_NOTICES = (
    Notice.NOT_RESPONDING,
    Notice.UNSUPPORTED,
    Notice.STAYS_COLD,
    Notice.BOILER_FOUND_OFF,
)
_TWO_WRITERS = "two_writers"


def control_file_name(zone_id: str) -> str:
    """Return the name of a zone's control file. In one file, each action would write them all."""
    return f"{CONTROL_FILE}.{zone_id}"


@callback
def _is_disabling(data: er.EventEntityRegistryUpdatedData) -> bool:
    is_switch = data["entity_id"].startswith(f"{Platform.SWITCH}.")
    return is_switch and data["action"] == "update" and "disabled_by" in data["changes"]


class BuildingControl(Persistent):
    """Keeps a `ZoneControl` for each zone, and passes their decisions on to the devices."""

    savings: Annotated[float, Stored("savings")]
    holiday: Annotated[Holiday, Stored("holiday")]
    trial: Annotated[Trial | None, Stored("trial", since="0.2.0")]
    _boiler_permissions: Annotated[dict[str, ControlPermission], Stored("boilers", since="0.2.0")]

    def __init__(self, hass: HomeAssistant, entry: ConfigEntry) -> None:
        self._hass, self._entry = hass, entry
        self.zones: dict[str, ZoneControl] = {}
        self.groups = Groups(hass, entry)
        self.boilers: dict[str, BoilerControl] = {}
        """By the id of their group."""
        self._boiler_permissions = {}
        self.savings = ControlSettings().savings
        self.holiday = Holiday()
        self.residents = Residents(hass, entry)
        self.trial, self.paused = None, False
        self.listeners = Listeners()
        self._devices = hass.data[DEVICES]
        self._file = StateFile(hass, CONTROL_FILE, self)
        self._zone_files: dict[ZoneControl, StateFile] = {}
        self._notices = {
            key: ListIssue(hass, key)
            for key in (*_ZONE_NOTICES, *_DEVICE_NOTICES, *DisabledReason, _TWO_WRITERS)
        }

    async def async_start(self, coordinators: Mapping[str, ZoneCoordinator]) -> None:
        """Take up the saved state, and start deciding."""
        await self._file.async_restore()
        self._async_follow_trial()  # first, so that a day without control stays so
        await self.async_sync(coordinators)
        self._entry.async_on_unload(
            self._hass.bus.async_listen(
                er.EVENT_ENTITY_REGISTRY_UPDATED, self._async_entity_disabled, _is_disabling
            )
        )

    async def async_stop(self) -> None:
        """Give every device its setting back, and save."""
        for file in (self._file, *self._zone_files.values()):
            await file.async_save()
        self.zones, self._zone_files, self.boilers = {}, {}, {}
        self._devices.async_assign(None)
        self._devices.paused = False
        self._devices.async_step_all()
        self._async_update_notices()
        await self._devices.async_settle()

    async def async_sync(self, coordinators: Mapping[str, ZoneCoordinator]) -> None:
        """Follow a change of the zones or their settings."""
        before = self.zones
        self.zones = {
            i: before.get(i) or await self._async_load(c) for i, c in coordinators.items()
        }
        for zone_id in self.zones.keys() - before.keys():
            control = self.zones[zone_id]
            control.coordinator.listeners.async_add(control.async_decide)
            control.coordinator.idle_listeners.async_add(control.async_watch_limits)
        # All in one turn, or a device could be told what only some of its zones have decided.
        self.groups.async_set_zones(self.zones)
        self._async_match_boilers()
        self._devices.async_assign(self.zones.values(), self.boilers.values())
        self._async_configure_boilers()
        self._async_update_holiday(time())
        for control in self.zones.values():
            control.async_configure()
            if control.async_follow_disabled_switches():
                self.async_save_soon(control)
        for control in self.zones.values():
            control.async_decide()
        self._async_share_heat_pump()
        self._devices.async_step_all()
        for control in self.zones.values():
            control.listeners.async_notify()
        self._async_update_notices()
        for zone_id in before.keys() - self.zones.keys():
            await self._zone_files.pop(before[zone_id]).async_remove()

    @callback
    def async_tick(self, now: float) -> None:
        """Follow the clock. Each zone decides when its own coordinator ticks."""
        self._async_update_holiday(now)
        self._async_follow_trial()
        self.groups.async_tick()
        self._async_update_notices()
        for file in (self._file, *self._zone_files.values()):
            file.async_save_later(HOURLY_S)

    @callback
    def async_pass_on(self, control: ZoneControl) -> None:
        """Hand a zone's new decision to its devices and entities."""
        if control.own_decision.heat_pump and control.drives_thermostats:
            self._async_share_heat_pump()
        else:
            self._async_set_decision(control, control.own_decision)

    async def async_apply(self, controls: Collection[ZoneControl]) -> None:
        """Act on something that the user has changed in these zones, and save it."""
        await self._async_act_and_wait(controls)
        for control in list(controls):
            if file := self._zone_files.get(control):  # unless it was removed meanwhile
                await file.async_commit()

    @callback
    def async_save_soon(self, control: ZoneControl) -> None:
        """Save a change that a crash must not undo, though nobody waits for it."""
        if file := self._zone_files.get(control):
            self._entry.async_create_task(self._hass, file.async_save(), eager_start=False)

    async def async_set_savings(self, savings: float) -> None:
        """Turn the dial, from 0 for comfort to 1 for savings."""
        self.savings = savings
        for control in list(self.zones.values()):
            if control in self.zones.values():
                control.async_configure()
            await asyncio.sleep(0)  # hundreds of zones must not hold up the event loop
        await self._async_act_and_wait(self.zones.values())
        await self._file.async_commit()

    async def async_set_holiday(self, active: bool, end: float | None = None) -> None:
        """Start or end a holiday."""
        self.holiday.declare(active, end)
        self._async_update_holiday(time())
        await self._async_act_and_wait(self.zones.values())
        await self._file.async_commit()

    async def async_set_trial(self, trial: Trial | None) -> None:
        """Start, shorten or drop a trial of days with and without control."""
        self.trial = trial
        self._async_follow_trial()
        await self._async_commit()

    @callback
    def _async_follow_trial(self) -> None:
        paused = self.trial is not None and not self.trial.has_control(dt_util.now().date())
        if paused != self.paused:
            self.paused = self._devices.paused = paused
            for boiler in self.boilers.values():
                boiler.async_step()
            self._async_act(self.zones.values())

    @callback
    def _async_entity_disabled(self, _event: Event[er.EventEntityRegistryUpdatedData]) -> None:
        """End the control whose switch has gone, as when the user disables the zone's device."""
        self._async_configure_boilers()
        if controls := [c for c in self.zones.values() if c.async_follow_disabled_switches()]:
            for control in controls:
                self.async_save_soon(control)
            self._async_act(controls)

    @callback
    def _async_match_boilers(self) -> None:
        before, self.boilers = self.boilers, {}
        for group in groups_of(self._entry):
            if CONF_BOILER not in group.data:
                continue
            key, settings = group.subentry_id, BoilerSettings.from_data(group.data)
            permission = self._boiler_permissions.get(key) or ControlPermission()
            boiler = self.boilers[key] = before.get(key) or BoilerControl(
                self._hass, self.groups.by_id[key], settings, permission, self._async_commit
            )
            boiler.settings = settings
        for key in before.keys() - self.boilers.keys():
            before[key].async_stop()
        permissions = {key: boiler.permission for key, boiler in self.boilers.items()}
        if self._boiler_permissions.keys() - permissions.keys():
            self._file.async_save_soon()  # a boiler that is added later must not find control on
        self._boiler_permissions = permissions

    @callback
    def _async_configure_boilers(self) -> None:
        for boiler in self.boilers.values():
            if boiler.async_configure():
                self._file.async_save_soon()
                boiler.async_step()

    async def _async_commit(self) -> None:
        self._async_update_notices()
        await self._devices.async_saved()
        await self._file.async_commit()

    async def _async_load(self, coordinator: ZoneCoordinator) -> ZoneControl:
        control = ZoneControl(self, coordinator)
        file = StateFile(self._hass, control_file_name(coordinator.zone_id), control)
        await file.async_restore()
        permissions = (control.thermostat_permission, control.fan_permission)
        for permission in permissions:
            permission.require_records(self._devices.drivers)
        if any(permission.disabled_reason for permission in permissions):
            await file.async_save()  # before a new record of the devices hides the loss
        self._zone_files[control] = file
        await asyncio.sleep(0)  # hundreds of zones must not hold up the event loop
        return control

    async def _async_act_and_wait(self, controls: Collection[ZoneControl]) -> None:
        self._async_act(controls)
        # The comfort setting, and the end of a hold, are kept with the devices.
        await self._devices.async_saved()

    @callback
    def _async_act(self, controls: Collection[ZoneControl]) -> None:
        for control in controls:
            control.async_decide()
        self._async_share_heat_pump()
        for control in controls:
            for driver in control.drivers:
                self._devices.async_step(driver)
            control.listeners.async_notify()
        self._async_update_notices()
        self.listeners.async_notify()

    @callback
    def _async_share_heat_pump(self) -> None:
        driven = {key: c.own_decision for key, c in self.zones.items() if c.drives_thermostats}
        shared = keep_zones_open(driven)
        for zone_id, control in self.zones.items():
            self._async_set_decision(control, shared.get(zone_id, control.own_decision))

    @callback
    def _async_set_decision(self, control: ZoneControl, decision: Decision) -> None:
        if decision != control.decision:
            control.decision = decision
            for driver in control.drivers:
                self._devices.async_step(driver)
            control.listeners.async_notify()

    @callback
    def _async_update_holiday(self, now: float) -> None:
        hass, closures = self._hass, self._entry.options.get(CONF_CLOSURES)
        if closures is None:
            self.holiday.closure_end = None
        self.holiday.update(now, closures and hass.states.get(async_resolve(hass, closures)))
        for control in self.zones.values():
            control.coordinator.zone.set_holiday(self.holiday.active)
        self.listeners.async_notify()

    @callback
    def _async_update_notices(self) -> None:
        driven = [control for control in self.zones.values() if control.drives_thermostats]
        drivers = [driver for driver in self._devices.drivers.values() if driver.is_claimed]
        wanted = [driver for driver in drivers if driver.is_control_on]
        for notice in _ZONE_NOTICES:
            self._notices[notice].async_show(
                control.settings.name for control in driven if notice in control.decision.notices
            )
        for notice in _DEVICE_NOTICES:
            self._notices[notice].async_show(
                driver.name for driver in drivers if notice in driver.last_step.notices
            )
        permissions = [
            (control.settings.name, permission)
            for control in self.zones.values()
            for permission in (control.thermostat_permission, control.fan_permission)
        ] + [(boiler.group.name, boiler.permission) for boiler in self.boilers.values()]
        for reason in DisabledReason:
            self._notices[reason].async_show(
                name for name, permission in permissions if permission.disabled_reason is reason
            )
        self._notices[_TWO_WRITERS].async_show(
            driver.name for driver in wanted if self._devices.is_refused(driver)
        )
