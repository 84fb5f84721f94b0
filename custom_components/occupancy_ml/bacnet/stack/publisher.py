"""Turns zones into the points of our device."""

import asyncio
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from functools import partial

from bacpypes3.errors import PropertyError

from ...core.control import Mode
from ..link import ZoneLink
from ..memory import POINTS_PER_KIND, Memory
from ..points import ZONE_POINTS, Follows, PointRow, PointSpec
from ..references import ObjectKind
from .device import Device
from .objects import CommandablePoint, Point

AUTO = "auto"
# A name must fit in one unsegmented answer, and in a BMS's tables.
LONGEST_ZONE_NAME = 64
# It stays exact in a REAL, and fits a 16-bit register.
HEARTBEAT_WRAPS_AT = 2**15
HEARTBEAT = PointSpec(
    kind=ObjectKind.AV,
    instance=1,
    name="Heartbeat",
    description="Counts up while Occupancy ML is running",
    increment=1,
)


class PublishedZone:
    """One zone's points."""

    def __init__(
        self,
        link: ZoneLink,
        number: int,
        name: str,
        overrides: dict[int, str],
        device: Device,
        on_command: Callable[[], None],
    ) -> None:
        self.link, self.name = link, name
        self.made_from = _made_from(link)
        self.points: list[Point] = []
        self._first, self._overrides = number * POINTS_PER_KIND, overrides
        self._check, self._on_command = device.subscriptions.check, on_command
        self._listening = ExitStack()
        control = link.control
        for follows, listeners in (
            (Follows.ESTIMATE, control.coordinator.listeners),
            (Follows.DECISION, control.listeners),
            (Follows.READINGS, control.coordinator.reading_listeners),
            (Follows.FORECAST, control.coordinator.forecast_listeners),
        ):
            rows = [row for row in ZONE_POINTS if row.follows is follows and row.exists_fn(link)]
            points = [self._point(row) for row in rows]
            self._listening.callback(listeners.async_add(partial(self.check, points)))
            self.points += points
        self._listening.callback(control.coordinator.listeners.async_add(link.follow_estimate))
        if link.can_be_overridden:
            self.points.append(self._override_point())
        else:
            overrides.clear()
        self._apply_override()

    def close(self) -> None:
        """Stop following the zone."""
        self._listening.close()

    def check(self, points: list[Point]) -> None:
        """Tell subscribers of any change to some points."""
        for point in points:
            self._check(point)

    def _point(self, row: PointRow) -> Point:
        spec = PointSpec(
            kind=row.kind,
            instance=self._first + row.digit,
            name=f"{self.name}.{row.label}",
            description=row.description,
            unit=row.unit,
            increment=row.increment,
            states=row.states_fn(self.link),
        )
        return Point(spec, partial(row.value_fn, self.link), partial(row.fault_fn, self.link))

    def _override_point(self) -> Point:
        spec = PointSpec(
            kind=ObjectKind.MSV,
            instance=self._first,
            name=f"{self.name}.ModeOverride",
            description="Overrides the zone's mode until it is relinquished",
            states=(*self.link.device_modes.state_texts, AUTO.capitalize()),
            commandable=True,
        )
        return CommandablePoint(spec, self._slots, self._command)

    def _slots(self) -> dict[int, int]:
        modes = self.link.device_modes
        return {
            priority: modes.highest + 1 if mode == AUTO else modes.number(Mode(mode))
            for priority, mode in self._overrides.items()
        }

    def _command(self, priority: int, state: int | None) -> None:
        modes = self.link.device_modes
        if state is None:
            self._overrides.pop(priority, None)
        elif state == modes.highest + 1:
            self._overrides[priority] = AUTO
        elif mode := modes.mode(state):
            self._overrides[priority] = mode.value
        else:
            raise PropertyError("valueOutOfRange")
        self._apply_override()
        self._on_command()

    def _apply_override(self) -> None:
        mode = self._overrides[min(self._overrides)] if self._overrides else AUTO
        self.link.set_override(None if mode == AUTO else Mode(mode))


class Publisher:
    """Keeps the device's points in step with the zones."""

    def __init__(self, device: Device, memory: Memory, on_command: Callable[[], None]) -> None:
        self._device, self._memory, self._on_command = device, memory, on_command
        self._zones: dict[str, PublishedZone] = {}
        self._beats = 1
        self._heartbeat = Point(HEARTBEAT, lambda: self._beats)
        device.show(self.points())

    def points(self) -> Iterator[Point]:
        """Yield every point."""
        yield self._heartbeat
        for zone in self._zones.values():
            yield from zone.points

    def beat(self) -> None:
        """Move the heartbeat on."""
        self._beats = self._beats % (HEARTBEAT_WRAPS_AT - 1) + 1
        self._device.subscriptions.check(self._heartbeat)

    def close(self) -> None:
        """Stop following the zones."""
        for zone in self._zones.values():
            zone.close()

    async def async_sync(self, links: Mapping[str, ZoneLink]) -> None:
        """Rebuild the points of the zones that have changed. Subscriptions carry on."""
        numbers, before = self._memory.numbers, self._zones
        zones: dict[str, PublishedZone] = {}
        names: set[str] = set()
        for zone_id, link in links.items():
            if zone_id not in numbers:
                continue
            name = link.name[:LONGEST_ZONE_NAME]
            names.add(name := f"{name} {numbers[zone_id]}" if name in names else name)
            zone = before.get(zone_id)
            if zone is None or (zone.name, zone.made_from) != (name, _made_from(link)):
                overrides = self._memory.overrides.setdefault(zone_id, {})
                zone = PublishedZone(
                    link, numbers[zone_id], name, overrides, self._device, self._on_command
                )
                await asyncio.sleep(0)  # hundreds of zones must not hold up the event loop
            zones[zone_id] = zone
        if zones == before:
            return
        self._zones = zones
        self._device.show(self.points())
        for zone_id, zone in before.items():
            if (successor := zones.get(zone_id)) is not zone:
                zone.close()
                if successor:
                    successor.check(successor.points)


def _made_from(link: ZoneLink) -> tuple[object, ...]:
    return link, link.control.settings.config, link.device_modes, link.can_be_overridden
