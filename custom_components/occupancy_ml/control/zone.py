"""One zone's control: what it decides, and what the user has switched on."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from statistics import fmean
from time import time
from typing import TYPE_CHECKING, Any

from homeassistant.components.climate import HVACMode
from homeassistant.core import callback

from ..coordinator import ZoneCoordinator
from ..core.config import ZoneConfig
from ..core.control import (
    Controller,
    ControlReason,
    ControlSettings,
    Decision,
    Mode,
    Setpoints,
    Situation,
    Status,
    Step,
)
from ..core.errors import OccupancyError
from ..core.quantities import Quantity
from ..errors import refusal
from ..listeners import Listeners
from ..outputs.blueprint import async_driven_by_blueprint
from ..outputs.climate import ThermostatDriver
from ..outputs.driver import Driver
from ..outputs.ventilation import FanDriver
from ..settings import ZoneSettings

if TYPE_CHECKING:
    from .building import BuildingControl

# Finer steps would only add recorder rows.
SETBACK_STEP_H = 0.25
# A longer time between two decisions is a clock that jumped.
LONGEST_INTERVAL_S = 120

_FOLLOWING = (Status.FOLLOWING, Status.PENDING)
_MOST_NOTABLE_FIRST = (
    Status.FAULT,
    Status.OFFLINE,
    Status.HELD,
    Status.UNSUPPORTED,
    Status.PENDING,
    Status.FOLLOWING,
    Status.OFF,
    Status.RELEASED,
)


class ZoneControl:
    """Decides at each change of the estimate and at each tick, whether or not anything follows."""

    def __init__(self, building: BuildingControl, coordinator: ZoneCoordinator) -> None:
        self._building, self.coordinator = building, coordinator
        self.drives_thermostats = self.drives_fans = self.drives_controllers = False
        self.has_controllers = self.controllers_follow = False
        """Whether BACnet points are bound to the zone, and are doing as it decides."""
        self.override: Mode | None = None
        """The mode that a BMS commands."""
        self.thermostats: list[ThermostatDriver] = []
        self.fans: list[FanDriver] = []
        self.own_decision = Decision(mode=None, reason=ControlReason.OCCUPANCY_UNKNOWN)
        self.decision = self.own_decision
        """The zone's own decision, or the one that a shared heat pump needs of it."""
        self.listeners = Listeners()
        self._controller = self._new_controller()
        self._published = False
        self._comfort = Setpoints(*Setpoints().completed())
        self._setback_s = 0.0
        self._decided_at = time()

    @property
    def settings(self) -> ZoneSettings:
        """What the user has set for the zone."""
        return self.coordinator.settings

    @property
    def keeps_comfort(self) -> bool:
        """Whether the zone holds its own comfort setting, for a BMS, having no thermostat."""
        return self._published and not self.thermostats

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
        """For how long a thermostat has really been set back, in all."""
        return self._setback_s // (3600 * SETBACK_STEP_H) * SETBACK_STEP_H

    @property
    def device_step(self) -> Step[Any]:
        """The latest outcome of the device that most needs the user's eye."""
        return min(
            (driver.last_step for driver in self.drivers),
            key=lambda step: _MOST_NOTABLE_FIRST.index(step.status),
            default=Step(Status.RELEASED),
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
        return self._controller.recovery_k_per_h(self._situation(time()))

    def editable_comfort(self) -> Setpoints:
        """Return the user's comfort setting, as the first thermostat holds it."""
        return self.thermostats[0].editable_comfort() if self.thermostats else self._comfort

    @callback
    def async_device_changed(self) -> None:
        """Show a device's new status or comfort setting."""
        self.listeners.async_notify()

    @callback
    def async_configure(self, drivers: Mapping[str, Driver]) -> None:
        """Take up changed settings, and keep what was learned."""
        if self._basis != self._present_basis():
            state, self._controller = self._controller.to_state(), self._new_controller()
            self._controller.restore(state)
        mine = [drivers[ref["id"]] for ref in (*self.settings.thermostats, *self.settings.fans)]
        thermostats = [driver for driver in mine if isinstance(driver, ThermostatDriver)]
        fans = [driver for driver in mine if isinstance(driver, FanDriver)]
        self.drives_thermostats &= _none_added(self.thermostats, thermostats)
        self.drives_fans &= _none_added(self.fans, fans)
        self.thermostats, self.fans = thermostats, fans

    @callback
    def async_configure_bacnet(self, *, published: bool, has_outputs: bool) -> None:
        """Take note of whether a BMS reads the zone, and whether it has points to command."""
        self._published, self.has_controllers = published, has_outputs
        # A point that is bound later must not find control already on.
        self.drives_controllers &= has_outputs
        self.controllers_follow &= has_outputs

    @callback
    def async_decide(self) -> None:
        """Decide afresh, and pass a change on."""
        now, setback_h = time(), self.setback_h
        if 0 < now - self._decided_at < LONGEST_INTERVAL_S and self._is_set_back():
            self._setback_s += now - self._decided_at
        self._decided_at = now
        decision = self._controller.decide(self._situation(now))
        ventilating = self.drives_fans or self.controllers_follow
        self.coordinator.fan_share = (ventilating and decision.ventilation) or 0.0
        if decision != self.own_decision:
            self.own_decision = decision
            self._building.async_pass_on(self)
        elif self.setback_h != setback_h:
            self.listeners.async_notify()

    async def async_drive_thermostats(self, drive: bool) -> None:
        """Turn control of the thermostats on or off."""
        taken = async_driven_by_blueprint(self.coordinator.hass) if drive else set()
        for thermostat in self.thermostats:
            if thermostat.entity_id in taken:
                raise refusal("driven_by_blueprint", device=thermostat.name)
        if drive != self.drives_thermostats:
            self.drives_thermostats = drive
            await self._async_take_over(self.thermostats)

    async def async_drive_fans(self, drive: bool) -> None:
        """Turn control of the fans on or off."""
        if drive != self.drives_fans:
            self.drives_fans = drive
            await self._async_take_over(self.fans)

    async def async_drive_controllers(self, drive: bool) -> None:
        """Turn the commanding of BACnet controllers on or off."""
        self.drives_controllers = drive
        await self._building.async_apply([self])

    async def async_set_comfort(self, comfort: Setpoints) -> None:
        """Change one side of the comfort setting, on every thermostat that has it."""
        if self.keeps_comfort:
            self._set_own_comfort(comfort)
        else:
            self._set_thermostats_comfort(comfort)
        await self._building.async_apply([self])

    async def async_boost(self, until: float) -> None:
        """Give comfort and full ventilation until a time."""
        self._controller.boost(until)
        await self._async_take_over(self.drivers)

    async def async_hold(self, until: float | None, mode: Mode | None) -> None:
        """Keep a mode, by default the present one."""
        self._controller.hold(until, mode)
        await self._async_take_over(self.drivers)

    async def async_resume(self) -> None:
        """End a boost or a hold."""
        self._controller.resume()
        await self._async_take_over(self.drivers)

    async def async_reset(self) -> None:
        """Forget how fast the zone warms and cools. The user's settings stay."""
        self._controller, self._setback_s = self._new_controller(), 0.0
        await self._building.async_apply([self])

    async def _async_take_over(self, drivers: Iterable[Driver]) -> None:
        """Apply a command, which is the user's later word than any change by hand."""
        for driver in drivers:
            driver.device.resume()
        await self._building.async_apply([self])

    def _set_own_comfort(self, comfort: Setpoints) -> None:
        heat_c, cool_c = self._comfort.completed()
        heat_c, cool_c = comfort.heat_c or heat_c, comfort.cool_c or cool_c
        if heat_c >= cool_c:
            raise refusal("comfort_crossed")
        self._comfort = Setpoints(heat_c, cool_c)

    def _set_thermostats_comfort(self, comfort: Setpoints) -> None:
        try:
            changed = [thermostat.set_comfort(comfort) for thermostat in self.thermostats]
        except OccupancyError as error:
            raise refusal("comfort_crossed") from error
        if not any(changed):
            raise refusal("comfort_not_seen", zone=self.settings.name)

    def _new_controller(self) -> Controller:
        self._basis = config, control, savings = self._present_basis()
        return Controller(config, replace(control, savings=savings))

    def _present_basis(self) -> tuple[ZoneConfig, ControlSettings, float]:
        return self.settings.config, self.settings.control, self._building.savings

    def _is_set_back(self) -> bool:
        return any(
            t.last_step.status is Status.FOLLOWING and t.device.is_set_back
            for t in self.thermostats
        )

    def _co2_to_act_on_ppm(self) -> float | None:
        """Return the CO2 reading or, if the limit is about to be crossed, the limit."""
        levels = list(self.coordinator.zone.inputs.values(Quantity.CO2))
        if levels and self.coordinator.forecaster.outlook.warning:
            levels.append(self.settings.control.co2_limit_ppm)
        return max(levels, default=None)

    def _situation(self, now: float) -> Situation:
        zone, holiday = self.coordinator.zone, self._building.holiday
        values = zone.inputs.values
        indoor_c = _mean(values(Quantity.TEMPERATURE))
        if indoor_c is None:
            indoor_c = _mean(thermostat.indoor_c for thermostat in self.thermostats)
        return Situation(
            time=now,
            estimate=zone.estimate,
            next_arrival=zone.next_arrival(),
            lesson_now=any(values(Quantity.SCHEDULED))
            or any(e.start <= now < e.end for e in self.coordinator.schedule),
            next_lesson=min(
                (e.start for e in self.coordinator.schedule if e.start > now), default=None
            ),
            indoor_c=indoor_c,
            outdoor_c=_mean(values(Quantity.OUTDOOR_TEMPERATURE)),
            humidity_pct=max(values(Quantity.HUMIDITY), default=None),
            co2_ppm=self._co2_to_act_on_ppm(),
            window_open=any(values(Quantity.WINDOW)),
            comfort=self.thermostats[0].device.active_comfort
            if self.thermostats
            else self._comfort,
            followed=self.controllers_follow
            or any(t.last_step.status in _FOLLOWING for t in self.thermostats),
            holiday=holiday.active,
            holiday_end=holiday.end,
            override=self.override,
        )

    def to_state(self) -> dict[str, Any]:
        """Return plain data for `restore`."""
        return {
            "drives_thermostats": self.drives_thermostats,
            "drives_fans": self.drives_fans,
            "drives_controllers": self.drives_controllers,
            "comfort": asdict(self._comfort),
            "setback_s": self._setback_s,
            "controller": self._controller.to_state(),
        }

    def restore(self, state: Mapping[str, Any]) -> None:
        """Take up a saved state."""
        self._controller.restore(state["controller"])
        self.drives_thermostats = state["drives_thermostats"]
        self.drives_fans = state["drives_fans"]
        self.drives_controllers = state["drives_controllers"]
        self._comfort = Setpoints(**state["comfort"])
        self._setback_s = state["setback_s"]


def _none_added(before: Sequence[Driver], after: Sequence[Driver]) -> bool:
    """Return whether control may stay on. A device that is added later must not find it so."""
    return bool(after) and (not before or set(after) <= set(before))


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None
