"""One group of zones, and one zone as a member of its groups."""

from collections.abc import Collection
from enum import StrEnum
from statistics import fmean
from time import time

from homeassistant.core import callback

from ..core.control import DeviceStatus
from ..core.control.demand import (
    DemandTally,
    GroupDemand,
    ZoneConditions,
    ZoneDemand,
    ZoneDemandTracker,
)
from ..core.control.demand_report import DemandReport
from ..core.control.equipment.climate import Side
from ..core.quantities import Quantity
from ..helpers.listeners import Listeners
from .zone import ZoneControl

# A zone that has missed this many of the building's ticks has stopped deciding.
MISSED_TICKS = 4

_NOT_CONTROLLED = frozenset(
    (DeviceStatus.RELEASED, DeviceStatus.OFFLINE, DeviceStatus.UNSUPPORTED, DeviceStatus.FAULT)
)


class GroupKind(StrEnum):
    """Where a group comes from."""

    BUILDING = "building"
    FLOOR = "floor"
    NAMED = "named"


class Group:
    """Some zones, and what they ask of the plant together."""

    def __init__(self, group_id: str, kind: GroupKind) -> None:
        self.id, self.kind, self.name = group_id, kind, ""
        self.zones: list[ZoneControl] = []
        self.demand = GroupDemand()
        self.listeners = Listeners()
        """Notified when the demand changes."""
        self.report_listeners = Listeners()
        self._tally, self._report = DemandTally(), DemandReport()

    @property
    def zone_ids(self) -> frozenset[str]:
        """The ids of its zones."""
        return frozenset(control.coordinator.zone_id for control in self.zones)

    @property
    def reported(self) -> GroupDemand:
        """The demand as its entities show it, which changes less often."""
        return self._report.shown

    @callback
    def async_set_members(self, members: Collection[GroupMember]) -> None:
        """Count these zones, and no others."""
        self.zones = [member.control for member in members]
        self._tally, self._report = DemandTally(), DemandReport()
        for member in members:
            member.groups.append(self)
            self._tally.add(member.demand)
        self._async_publish()
        self.report_listeners.async_notify()

    @callback
    def async_replace(self, before: ZoneDemand, after: ZoneDemand) -> None:
        """Take a change of one zone's demand."""
        self._tally.add(before, -1)
        self._tally.add(after)
        self._async_publish()

    @callback
    def async_report(self) -> None:
        """Show the demand in its entities, if that is due."""
        if self._report.update(time(), self.demand):
            self.report_listeners.async_notify()

    @callback
    def _async_publish(self) -> None:
        before, self.demand = self.demand, self._tally.demand()
        if self.demand != before:
            self.listeners.async_notify()
        self.async_report()


class GroupMember:
    """Passes a zone's demand on to its groups: when its decision changes, and each minute."""

    def __init__(self, control: ZoneControl) -> None:
        self.control = control
        self.groups: list[Group] = []
        self.demand = ZoneDemand()
        self._tracker = ZoneDemandTracker()
        self._missed_ticks = 0
        control.listeners.async_add(self._async_follow_decision)
        # After the zone's own control, so that it is not called if deciding fails.
        control.coordinator.listeners.async_add(self._async_follow_estimate)

    @callback
    def async_expect_tick(self) -> None:
        """Note that the zone is about to tick. One that no longer does is unknown."""
        self._missed_ticks += 1
        if self._missed_ticks > MISSED_TICKS:
            self._async_set(ZoneDemand())

    @callback
    def _async_follow_decision(self) -> None:
        if self._missed_ticks <= MISSED_TICKS:
            self._async_set(self._tracker.update(time(), _conditions(self.control)))

    @callback
    def _async_follow_estimate(self) -> None:
        in_use = self.control.coordinator.zone.estimate.in_use
        if self._missed_ticks or in_use != self.demand.in_use:
            self._async_set(self._tracker.update(time(), _conditions(self.control)))
            self._missed_ticks = 0

    @callback
    def _async_set(self, demand: ZoneDemand) -> None:
        before, self.demand = self.demand, demand
        if demand != before:
            for group in self.groups:
                group.async_replace(before, demand)


def _conditions(control: ZoneControl) -> ZoneConditions:
    zone, decision, thermostats = control.coordinator.zone, control.decision, control.thermostats
    statuses = {thermostat.last_step.status for thermostat in thermostats}
    shown = [thermostat.setpoints_c() or {} for thermostat in thermostats]
    heating_c, cooling_c = ([each[side] for each in shown if side in each] for side in Side)
    # A spare room whose valves are shut never reaches its setback, and would ask all winter.
    is_shut = statuses == {DeviceStatus.OFF} and not (control.can_cool or control.has_controllers)
    if is_shut and not decision.conditioning_wanted:
        heating_c.append(decision.frost_c)
    # A radiator may have no thermostat that we know of, and a valve may be slow to take a write.
    if not heating_c or DeviceStatus.PENDING in statuses:
        heating_c.append(decision.heating_c)
    if control.keeps_comfort or control.has_controllers:
        cooling_c.append(decision.cooling_c)
    readings_c = (control.indoor_c, *(thermostat.indoor_c for thermostat in thermostats))
    outdoors_c = list(zone.inputs.values(Quantity.OUTDOOR_TEMPERATURE))
    return ZoneConditions(
        decision=decision,
        in_use=zone.estimate.in_use,
        is_controlled=(control.drives_thermostats or not thermostats)
        and statuses.isdisjoint(_NOT_CONTROLLED)
        and (control.controllers_follow or not control.has_controllers),
        is_manual=DeviceStatus.HELD in statuses,
        is_heating=any(thermostat.is_heating for thermostat in thermostats),
        heating_c=max(heating_c),
        cooling_c=min(cooling_c, default=None),
        readings_c=[reading for reading in readings_c if reading is not None],
        outdoor_c=fmean(outdoors_c) if outdoors_c else None,
        co2_ppm=max(zone.inputs.values(Quantity.CO2), default=None),
    )
