"""Keeps BACnet in step with the building's config entry. It is idle until BACnet is added."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress
from enum import StrEnum
from typing import TYPE_CHECKING, cast

from homeassistant.components import persistent_notification
from homeassistant.core import HassJob, HomeAssistant, callback
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers.importlib import async_import_module
from homeassistant.util.hass_dict import HassKey

from ..building.runtime import Building
from ..const import DOMAIN
from ..control.zone import ZoneControl
from ..core.control import Setpoints
from ..core.errors import OccupancyError
from ..helpers.listeners import Listeners
from ..helpers.storage import async_remove_state
from ..helpers.words import async_translate
from ..zone.issues import ListIssue
from . import timing
from .group_link import GroupLink
from .input_entities import async_follow_sensors, async_has_dead_sensor
from .link import CommandLink, ZoneLink
from .memory import BACNET_FILE, BacnetState
from .modes import ModeNumbers
from .settings import (
    CONF_GROUPS,
    CONF_INPUTS,
    CONF_ZONES,
    BacnetSettings,
    ZoneBindings,
    bacnet_subentry,
)

if TYPE_CHECKING:
    from .stack.node import BacnetNode

BACNET: HassKey[Bacnet] = HassKey(f"{DOMAIN}_bacnet")


class NetworkStatus(StrEnum):
    """The status of our BACnet device."""

    STARTING = "starting"
    RUNNING = "running"
    CANNOT_BIND = "cannot_bind"
    DUPLICATE_INSTANCE = "duplicate_instance"
    BBMD_UNREACHABLE = "bbmd_unreachable"


async def async_node_class(hass: HomeAssistant) -> type[BacnetNode]:
    """Load bacpypes3, which takes a second, away from the event loop."""
    return cast(
        "type[BacnetNode]",
        (await async_import_module(hass, f"{__package__}.stack.node")).BacnetNode,
    )


class Bacnet:
    """Opens and closes the port, and holds what the entities show."""

    def __init__(self, building: Building) -> None:
        self.hass, self.building = building.hass, building
        self.settings: BacnetSettings | None = None
        self.links: dict[str, ZoneLink] = {}
        self.group_links: dict[str, GroupLink] = {}
        self.new_comfort: dict[str, Setpoints] = {}
        """By zone id: comfort settings from a file, kept until the zone runs."""
        self.reports: dict[str, str] = {}
        """By file name: the latest proposal and point-to-point check, for download."""
        self.memory = BacnetState(self.hass)
        self.node: BacnetNode | None = None
        self.status = NetworkStatus.STARTING
        self.listeners = Listeners()
        self._issue = ListIssue(self.hass, "bacnet_trouble")
        self._deleted_issue = ListIssue(self.hass, "bacnet_deleted")
        self._bind_trouble: str | None = None
        self._changed = asyncio.Event()
        self._saved_bindings: object = None
        self._stopping = False
        self._task: asyncio.Task[None] | None = None

    @property
    def all_links(self) -> dict[str, CommandLink]:
        """The zones' links, then the groups'."""
        return {**self.links, **self.group_links}

    @callback
    def async_start(self) -> None:
        """Follow the building. Call this before the platforms follow it."""
        entry = self.building.entry
        self._async_follow_layout()
        entry.async_on_unload(self.building.layout_listeners.async_add(self._async_follow_layout))
        # Home Assistant may stay down, and commands never expire.
        entry.async_on_unload(self.hass.async_add_shutdown_job(HassJob(self.async_stop)))

    async def async_stop(self) -> None:
        """Relinquish every point, and close the port."""
        self._stopping = True
        self._changed.set()
        if self._task is not None:
            await asyncio.wait([self._task])
        self._deleted_issue.async_show(())

    @property
    def device_modes(self) -> ModeNumbers:
        """The mode numbers of our device, and of each zone that has none of its own."""
        if self.settings is None:
            raise OccupancyError("BACnet has been deleted")
        return self.settings.modes

    def running_node(self) -> BacnetNode:
        """Return the node, for work that needs the network."""
        if self.node is None:
            raise OccupancyError("the BACnet port is not open")
        return self.node

    @callback
    def _async_follow_layout(self) -> None:
        async_follow_sensors(self.hass, self.building.entry)
        subentry = bacnet_subentry(self.building.entry)
        self.settings = BacnetSettings.from_subentry(subentry) if subentry else None
        if subentry:
            self.memory.bindings = {k: subentry.data.get(k, {}) for k in (CONF_ZONES, CONF_GROUPS)}
        self._async_link_zones(self.settings)
        self._async_link_groups(self.settings)
        self._changed.set()
        if (subentry or self.memory.bindings) and (self._task is None or self._task.done()):
            self._task = self.hass.async_create_background_task(
                self._async_run(), "BACnet", eager_start=False
            )

    @callback
    def _async_link_zones(self, settings: BacnetSettings | None) -> None:
        before, self.links = self.links, {}
        changed = set()
        for zone_id, control in self.building.control.zones.items():
            if comfort := self.new_comfort.pop(zone_id, None):
                control.own_comfort = comfort
                changed.add(control)
            if settings is not None:
                link = self.links[zone_id] = before.get(zone_id) or ZoneLink(
                    control, settings.modes
                )
                if link.configure(settings.bindings.get(zone_id) or ZoneBindings(), settings.modes):
                    control.drives_controllers = False  # nobody has seen the new numbers' dry run
                    changed.add(control)
                link.can_be_overridden = settings.allow_override
            elif zone_id in before:
                before[zone_id].can_be_overridden = False  # the port takes a while to close
                before[zone_id].set_override(None)
            control.async_configure_bacnet(
                published=settings is not None,
                has_outputs=zone_id in self.links and bool(self.links[zone_id].bindings.outputs),
            )
        if changed:
            self.building.entry.async_create_task(
                self.hass, self._async_save_controls(changed), eager_start=False
            )

    @callback
    def _async_link_groups(self, settings: BacnetSettings | None) -> None:
        before, self.group_links = self.group_links, {}
        for key, group in self.building.control.groups.by_id.items():
            if settings is not None:
                link = before.pop(key) if key in before and before[key].group is group else None
                link = self.group_links[key] = link or GroupLink(group, settings.modes)
                link.configure(settings.bindings.get(key) or ZoneBindings(), settings.modes)
                members = [self.links[each] for each in group.zone_ids & self.links.keys()]
                link.follow(members, commanding=key in settings.commanding_groups)
        for link in before.values():
            link.follow((), commanding=False)

    async def _async_save_controls(self, controls: set[ZoneControl]) -> None:
        with suppress(HomeAssistantError):  # a full disk has a notice of its own, and is retried
            await self.building.control.async_apply(controls)

    async def _async_run(self) -> None:
        try:
            while not self._stopping:
                self._changed.clear()
                await self._async_match_node()
                self._async_show_status()
                if self.settings is None and not self._changed.is_set():
                    return
                await timing.async_wait(self._changed, timing.POLL_S)
        finally:
            await self._async_close()
            self._issue.async_show(())

    async def _async_match_node(self) -> None:
        if self.node and self.node.network != (self.settings and self.settings.network):
            await self._async_close()
        if (settings := self.settings) is None:
            self.memory.overrides.clear()
            await self.memory.async_save()
            if self.status is not NetworkStatus.STARTING:  # it has only just been deleted
                _async_warn_of_claims(self.hass, self.memory)
            return
        if self.node is None:
            try:
                node_class = await async_node_class(self.hass)
                self.node = await node_class.async_open(self.hass, settings.network, self.memory)
            except OccupancyError as error:
                self._bind_trouble = str(error)
                for link in self.all_links.values():
                    link.go_offline("the BACnet port is not open")
                return
            self._bind_trouble = None
            # From here on the points are relinquished, or named in the repair issue.
            persistent_notification.async_dismiss(self.hass, str(BACNET))
        await self.memory.async_number(self.all_links)
        if (
            self._saved_bindings != (bindings := self.memory.bindings)
            and await self.memory.async_save()
        ):
            self._saved_bindings = bindings
        await self.node.async_sync(self.all_links)

    async def _async_close(self) -> None:
        if (node := self.node) is not None:
            self.node = None
            await node.async_close()

    @callback
    def _async_show_status(self) -> None:
        if self.node is None:
            self.status = NetworkStatus.CANNOT_BIND if self.settings else NetworkStatus.STARTING
        elif self.node.duplicate:
            self.status = NetworkStatus.DUPLICATE_INSTANCE
        elif self.node.bbmd_unreachable:
            self.status = NetworkStatus.BBMD_UNREACHABLE
        else:
            self.status = NetworkStatus.RUNNING
        self._issue.async_show(self._troubles())
        self._deleted_issue.async_show(self._zones_without_inputs())
        self.listeners.async_notify()

    def _zones_without_inputs(self) -> Iterator[str]:
        """Yield the zones that still have the sensors of a BACnet that was deleted."""
        stored = {} if self.settings else self.memory.bindings.get(CONF_ZONES, {})
        for zone_id, zone in self.building.entry.subentries.items():
            had_inputs = zone_id in stored and stored[zone_id][CONF_INPUTS]
            if had_inputs and async_has_dead_sensor(self.hass, zone.data):
                yield zone.title

    def _troubles(self) -> Iterator[str]:
        if self._bind_trouble:
            yield self._bind_trouble
            if points := _claimed(self.memory):
                yield f"Controllers may still hold our commands: {points}"
        elif self.links.keys() - self.memory.numbers.keys():
            yield "New zones are not published, because their numbers cannot be saved"
        if self.node:
            yield from self.node.troubles()


async def async_remove_bacnet(hass: HomeAssistant) -> None:
    """Delete what is saved, unless it is needed to relinquish points if BACnet is added again."""
    memory = BacnetState(hass)
    await memory.async_load()
    _async_warn_of_claims(hass, memory)
    if not memory.claims:
        await async_remove_state(hass, BACNET_FILE)


@callback
def _async_warn_of_claims(hass: HomeAssistant, memory: BacnetState) -> None:
    """Name the points that still hold a value of ours, now that nothing will try again."""
    if points := _claimed(memory):
        message = async_translate(hass, "exceptions.bacnet_unreleased.message", items=points)
        persistent_notification.async_create(hass, message, "Occupancy ML", str(BACNET))


def _claimed(memory: BacnetState) -> str:
    return ", ".join(sorted(point.key for point in memory.claims))
