"""One zone's control: what it decides, and what the user has switched on."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from time import time
from typing import Annotated, Any, Protocol

from homeassistant.components.climate import HVACMode
from homeassistant.const import Platform
from homeassistant.core import callback
from homeassistant.helpers import entity_registry as er

from ..const import DOMAIN
from ..core.config import ZoneConfig
from ..core.control import (
    Controller,
    ControlReason,
    ControlSettings,
    Decision,
    DeviceStatus,
    DeviceStep,
    Mode,
    Setpoints,
    Situation,
    SpikeFilter,
)
from ..core.control.limits import is_near_limit
from ..core.estimate import Reason
from ..core.observations import Correction
from ..core.quantities import Quantity
from ..core.savings.preview import RealSettings
from ..core.stored import Persistent, State, Stored
from ..helpers.errors import refusal
from ..helpers.listeners import Listeners
from ..settings import ZoneSettings
from ..zone.coordinator import NOTIFY_AFTER_S, ZoneCoordinator
from .comfort import change_thermostats_comfort, changed_comfort
from .drivers.climate import ThermostatDriver
from .drivers.devices import DEVICES
from .drivers.driver import Driver
from .drivers.ventilation import FanDriver
from .holiday import Holiday
from .permission import ControlPermission
from .residents import Residents
from .situation import indoor_temperature_c, situation_of

# Finer steps would only add recorder rows.
SETBACK_STEP_H = 0.25
# A longer time between two decisions is a clock that jumped.
LONGEST_INTERVAL_S = NOTIFY_AFTER_S + 120

_USUAL_COMFORT = {"heat_c": 21, "cool_c": 24}
_FOLLOWING = (DeviceStatus.FOLLOWING, DeviceStatus.PENDING)
_MOST_NOTABLE_FIRST = (
    DeviceStatus.FAULT,
    DeviceStatus.OFFLINE,
    DeviceStatus.HELD,
    DeviceStatus.PRESET,
    DeviceStatus.UNSUPPORTED,
    DeviceStatus.PENDING,
    DeviceStatus.FOLLOWING,
    DeviceStatus.OFF,
    DeviceStatus.RELEASED,
)


class BuildingContext(Protocol):
    """The building, as one of its zones sees it."""

    savings: float
    paused: bool
    holiday: Holiday
    residents: Residents

    def async_pass_on(self, control: ZoneControl) -> None:
        """Hand a zone's new decision to its devices and entities."""

    async def async_apply(self, controls: Collection[ZoneControl]) -> None:
        """Act on something that the user has changed, and save it."""

    def async_save_soon(self, control: ZoneControl) -> None:
        """Save a change that a crash must not undo."""


class ZoneControl(Persistent):
    """Decides at each change of the estimate and each minute, whether or not anything follows."""

    thermostat_permission: Annotated[ControlPermission, Stored("thermostats")]
    fan_permission: Annotated[ControlPermission, Stored("fans")]
    drives_controllers: Annotated[bool, Stored("drives_controllers")]
    own_comfort: Annotated[Setpoints, Stored("own_comfort")]
    """For a zone with no thermostat. A side that nobody has chosen is None."""
    _setback_s: Annotated[float, Stored("setback_s")]
    _controller: Annotated[Controller, Stored("controller")]

    def __init__(self, building: BuildingContext, coordinator: ZoneCoordinator) -> None:
        self._building, self.coordinator = building, coordinator
        self.thermostat_permission, self.fan_permission = ControlPermission(), ControlPermission()
        self.drives_controllers = False
        self.has_controllers = self.controllers_follow = False
        """Whether BACnet points are bound to the zone, and are doing as it decides."""
        self.controller_settings: RealSettings | None = None
        """What those points show in a dry run."""
        self.override: Mode | None = None
        """The mode that a BMS commands."""
        self.thermostats: list[ThermostatDriver] = []
        self.fans: list[FanDriver] = []
        self.own_decision = Decision(mode=None, reason=ControlReason.OCCUPANCY_UNKNOWN)
        self.decision = self.own_decision
        """The zone's own decision, or the one that a shared heat pump needs of it."""
        self.indoor_c: float | None = None
        self.listeners = Listeners()
        self._indoor_filter = SpikeFilter()
        self._controller = self._new_controller()
        self._published = False
        self.own_comfort = Setpoints()
        self._setback_s = 0.0
        self._decided_at = time()

    @property
    def settings(self) -> ZoneSettings:
        """What the user has set for the zone."""
        return self.coordinator.settings

    @property
    def drives_thermostats(self) -> bool:
        """Whether control of the thermostats is on."""
        return self.thermostat_permission.given

    @property
    def drives_fans(self) -> bool:
        """Whether control of the fans is on."""
        return self.fan_permission.given

    @property
    def is_paused(self) -> bool:
        """Whether a trial has today without control."""
        return self._building.paused

    @property
    def is_set_back(self) -> bool:
        """Whether a thermostat or a controller really holds a setback of ours."""
        wanted = self.decision.heating_setback_k or self.decision.cooling_setback_k
        # A controller that is given only the mode does not ease off.
        commanded = wanted and self.controllers_follow and self.decision.mode is not Mode.OCCUPIED
        return bool(commanded) or any(
            t.last_step.status is DeviceStatus.FOLLOWING and t.device.is_set_back
            for t in self.thermostats
        )

    @property
    def keeps_comfort(self) -> bool:
        """Whether the zone holds its own comfort setting, for a BMS, having no thermostat."""
        return self._published and not self.thermostats

    @property
    def has_learned(self) -> bool:
        """Whether the zone has been watched for long enough to go by its routine."""
        return self._controller.has_learned

    @property
    def can_heat(self) -> bool:
        """Whether a heating setpoint means anything here."""
        return self.keeps_comfort or any(t.offers(HVACMode.HEAT) for t in self.thermostats)

    @property
    def can_cool(self) -> bool:
        """Whether a cooling setpoint means anything here."""
        return self.keeps_comfort or any(t.offers(HVACMode.COOL) for t in self.thermostats)

    @property
    def setback_h(self) -> float:
        """For how long it has really been set back, in all."""
        return self._setback_s // (3600 * SETBACK_STEP_H) * SETBACK_STEP_H

    @property
    def device_step(self) -> DeviceStep[Any]:
        """The latest outcome of the device that most needs the user's eye."""
        return min(
            (driver.last_step for driver in self.drivers),
            key=lambda step: _MOST_NOTABLE_FIRST.index(step.status),
            default=DeviceStep(DeviceStatus.RELEASED),
        )

    @property
    def drivers(self) -> tuple[Driver, ...]:
        """The zone's thermostats and fans."""
        return (*self.thermostats, *self.fans)

    def drives(self, driver: Driver) -> bool:
        """Return whether the user has turned control of this sort of device on."""
        return self.drives_fans if isinstance(driver, FanDriver) else self.drives_thermostats

    def recovery_k_per_h(self) -> tuple[float, float]:
        """Return how fast the zone is expected to warm and to cool in this weather."""
        return self._controller.recovery_k_per_h(self.situation(time()))

    def copy_controller(self) -> Controller:
        """Return a controller that has learned the same, and whose decisions go nowhere."""
        copy = Controller(self.settings.config, self._controller.settings)
        copy.restore(self._controller.to_state())
        return copy

    def editable_comfort(self) -> Setpoints:
        """Return the user's comfort setting, as the first thermostat holds it."""
        if self.thermostats:
            return self.thermostats[0].editable_comfort()
        return Setpoints(*self.own_comfort.completed())

    @callback
    def async_device_changed(self) -> None:
        """Show a device's new status or comfort setting."""
        self.listeners.async_notify()

    @callback
    def async_configure(self) -> None:
        """Take up changed settings, and keep what was learned."""
        if self._basis != self._present_basis():
            state, self._controller = self._controller.to_state(), self._new_controller()
            self._controller.restore(state)
        find = self.coordinator.hass.data[DEVICES].find
        mine = [find(reference) for reference in (*self.settings.thermostats, *self.settings.fans)]
        self.thermostats = [driver for driver in mine if isinstance(driver, ThermostatDriver)]
        self.fans = [driver for driver in mine if isinstance(driver, FanDriver)]
        self.thermostat_permission.follow([driver.key for driver in self.thermostats])
        self.fan_permission.follow([driver.key for driver in self.fans])

    @callback
    def async_follow_disabled_switches(self) -> bool:
        """Turn off each control whose switch is disabled, and return whether one was on."""
        before = (self.drives_thermostats, self.drives_fans, self.drives_controllers)
        if self._is_disabled("thermostat_control"):
            self.thermostat_permission.give(False)
        if self._is_disabled("ventilation_control"):
            self.fan_permission.give(False)
        self.drives_controllers &= not self._is_disabled("bacnet_control")
        return before != (self.drives_thermostats, self.drives_fans, self.drives_controllers)

    @callback
    def async_configure_bacnet(self, *, published: bool, has_outputs: bool) -> None:
        """Take note of whether a BMS reads the zone, and whether it has points to command."""
        self._published, self.has_controllers = published, has_outputs
        # A point that is bound later must not find control already on.
        if self.drives_controllers and not has_outputs:
            self.drives_controllers = False
            self._building.async_save_soon(self)
        self.controllers_follow &= has_outputs
        if not has_outputs:
            self.controller_settings = None

    @callback
    def async_decide(self) -> None:
        """Decide afresh, and pass a change on."""
        now, setback_h = time(), self.setback_h
        if 0 < now - self._decided_at < LONGEST_INTERVAL_S and self.is_set_back:
            self._setback_s += now - self._decided_at
        self._decided_at = now
        reading_c = indoor_temperature_c(self.coordinator, self.thermostats)
        self.indoor_c = self._indoor_filter.update(reading_c, now)
        decision = self._controller.decide(self.situation(now))
        ventilating = (self.drives_fans and not self.is_paused) or self.controllers_follow
        self.coordinator.fan_share = (ventilating and decision.ventilation) or 0.0
        if decision != self.own_decision:
            self.own_decision = decision
            self._building.async_pass_on(self)
        elif self.setback_h != setback_h:
            self.listeners.async_notify()

    @callback
    def async_watch_limits(self) -> None:
        """Decide if frost, overheating or a window may act, which must not wait for the minute."""
        reading_c = indoor_temperature_c(self.coordinator, self.thermostats)
        if (
            (reading_c is not None and is_near_limit(reading_c, self.settings.control))
            or any(self.coordinator.zone.inputs.values(Quantity.WINDOW))
            or self.own_decision.reason is ControlReason.WINDOW_OPEN
        ):
            self.async_decide()

    @callback
    def async_note_undone(self, correction: Correction) -> None:
        """Condition the zone as if a correction had not been made, unless another still stands."""
        reason = self.coordinator.zone.estimate.reason
        if correction.period is None and reason is not Reason.CORRECTION:
            self._controller.forget_corrections()

    async def async_drive_thermostats(self, drive: bool) -> None:
        """Turn control of the thermostats on or off."""
        devices = self.coordinator.hass.data[DEVICES]
        devices.async_look_at_blueprints(self.thermostats)
        for thermostat in self.thermostats:
            if drive and devices.is_refused(thermostat):
                raise refusal("driven_by_blueprint", device=thermostat.name)
        await self._async_give(self.thermostat_permission, drive, self.thermostats)

    async def async_drive_fans(self, drive: bool) -> None:
        """Turn control of the fans on or off."""
        await self._async_give(self.fan_permission, drive, self.fans)

    async def async_drive_controllers(self, drive: bool) -> None:
        """Turn the commanding of BACnet controllers on or off."""
        self.drives_controllers = drive
        await self._building.async_apply([self])

    async def async_set_comfort(self, comfort: Setpoints) -> None:
        """Change one side of the comfort setting, on every thermostat that has it."""
        if self.keeps_comfort:
            self.own_comfort = changed_comfort(self.own_comfort, comfort)
        else:
            change_thermostats_comfort(self.thermostats, comfort, self.settings.name)
        await self._building.async_apply([self])

    async def async_boost(self, until: float) -> None:
        """Give comfort and full ventilation until a time."""
        self._controller.boost(until)
        await self._async_command()

    async def async_hold(self, until: float | None, mode: Mode | None) -> None:
        """Keep a mode, by default the present one."""
        self._controller.hold(until, mode)
        await self._async_command()

    async def async_resume(self) -> None:
        """End a boost, a hold, or a change by hand."""
        self._controller.resume()
        for driver in self.drivers:
            driver.device.resume()
        await self._building.async_apply([self])

    async def async_reset(self) -> None:
        """Forget how fast the zone warms and cools. The user's settings, and any hold, stay."""
        self._controller, before = self._new_controller(), self._controller
        self._controller.take_over(before)
        self._setback_s = 0.0
        await self._building.async_apply([self])

    async def _async_command(self) -> None:
        """Apply a boost or a hold at once, even just after a change by hand."""
        for driver in self.drivers:
            driver.device.end_manual_hold()
        await self._building.async_apply([self])

    async def _async_give(
        self, permission: ControlPermission, given: bool, drivers: Iterable[Driver]
    ) -> None:
        if given and not permission.given:
            for driver in drivers:
                driver.device.resume()
        permission.give(given)
        await self._building.async_apply([self])

    def _is_disabled(self, switch: str) -> bool:
        registry, unique_id = (
            er.async_get(self.coordinator.hass),
            f"{self.coordinator.zone_id}-{switch}",
        )
        entity_id = registry.async_get_entity_id(Platform.SWITCH, DOMAIN, unique_id)
        return entity_id is not None and registry.entities[entity_id].disabled

    def _new_controller(self) -> Controller:
        self._basis = config, control, savings = self._present_basis()
        return Controller(config, replace(control, savings=savings))

    def _present_basis(self) -> tuple[ZoneConfig, ControlSettings, float]:
        return self.settings.config, self.settings.control, self._building.savings

    def situation(self, now: float) -> Situation:
        """Return what a decision would rest on."""
        thermostats = self.thermostats
        return situation_of(
            self.coordinator,
            self._building.holiday,
            self._building.residents,
            now=now,
            indoor_c=self.indoor_c,
            comfort=thermostats[0].device.reference if thermostats else self.own_comfort,
            followed=self.controllers_follow
            or any(t.last_step.status in _FOLLOWING for t in thermostats),
            override=self.override,
        )

    def migrate(self, state: State) -> State:
        """Earlier releases stored the usual comfort setting as if it had been chosen."""
        if "comfort" not in state:
            return state
        comfort = state["comfort"]
        chosen = {side: None if c == _USUAL_COMFORT.get(side) else c for side, c in comfort.items()}
        if Setpoints(**chosen).completed() == Setpoints(**comfort).completed():
            comfort = chosen
        rest = {key: value for key, value in state.items() if key != "comfort"}
        return rest | {"own_comfort": comfort}

    def _after_restore(self) -> None:
        # On a copy, so that a wrong value fails here and not at each decision.
        self.copy_controller().decide(self.situation(time()))
