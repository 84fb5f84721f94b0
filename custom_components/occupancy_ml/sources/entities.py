"""Feeding a zone from Home Assistant entities."""

from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from datetime import datetime
from functools import partial

from homeassistant.const import STATE_UNAVAILABLE
from homeassistant.core import (
    CALLBACK_TYPE,
    Event,
    EventStateChangedData,
    EventStateReportedData,
    HomeAssistant,
    State,
    callback,
)
from homeassistant.helpers.event import (
    async_call_later,
    async_track_state_change_event,
    async_track_state_report_event,
)

from ..core.config import Source
from ..core.quantities import Quantity
from ..core.states import ChangeToggle
from ..helpers.references import async_resolve, async_track_renames
from ..settings import SHARED_ROLES, EntityBinding, ZoneSettings
from . import Report
from .repeats import RepeatFilter
from .rooms import read_room_tracker
from .shared import Subscriber, async_track_shared
from .states import read_activity, read_state

# While its integration starts, an entity is missing, and the zone's saved reading stands in.
START_GRACE_S = 120
AUTOMATION_TRIGGERED = "automation_triggered"


class EntityReader:
    """Turns the states of a zone's entities, live or recorded, into readings."""

    def __init__(
        self,
        hass: HomeAssistant,
        zone: ZoneSettings,
        bindings: Iterable[EntityBinding],
        held: Mapping[str, float | None],
    ) -> None:
        """Start from the readings that the zone holds, so that a restart is not activity."""
        self._hass, self._zone = hass, zone
        self.sources: dict[str, list[Source]] = {}
        self._activity: dict[str, ChangeToggle] = {}
        for binding in bindings:
            source = binding.source
            self.sources.setdefault(async_resolve(hass, binding.entity), []).append(source)
            if source.quantity is Quantity.ACTIVITY:
                self._activity[source.key] = ChangeToggle(held.get(source.key) or 0.0)

    def read(
        self, entity_id: str, state: State | None, *, automated: bool = False
    ) -> dict[str, float | None]:
        """Return the readings in an entity's next state, by source key."""
        return {
            source.key: self._reading(source, state, automated)
            for source in self.sources[entity_id]
        }

    def _reading(self, source: Source, state: State | None, automated: bool) -> float | None:
        if source.quantity is Quantity.ACTIVITY:
            return read_activity(self._activity[source.key], state, automated=automated)
        if source.quantity is Quantity.ROOM_TRACKER:
            return read_room_tracker(self._hass, state, self._zone)
        return read_state(self._hass, state, source.quantity)


class EntityFeed:
    """Reports the state of a zone's entities as it changes."""

    def __init__(
        self,
        hass: HomeAssistant,
        zone: ZoneSettings,
        held: Mapping[str, float | None],
        report: Report,
    ) -> None:
        self._hass, self._report = hass, report
        self._reader = EntityReader(hass, zone, zone.entities, held)
        self._repeats = RepeatFilter(zone.config.sources, held)
        self._starting = set(self._reader.sources)

    @callback
    def async_start(self, cleanup: ExitStack, on_rename: CALLBACK_TYPE) -> None:
        """Report every state now and from now on, until `cleanup` closes."""
        hass, entity_ids = self._hass, list(self._reader.sources)
        own, motion = [], []
        for entity_id, sources in self._reader.sources.items():
            roles = {source.quantity for source in sources}
            if roles.issubset(SHARED_ROLES.values()):
                subscriber = Subscriber(partial(self._reads_zero, entity_id), self._async_changed)
                cleanup.callback(async_track_shared(hass, entity_id, subscriber))
                continue
            own.append(entity_id)
            if Quantity.MOTION in roles:
                motion.append(entity_id)
        cleanup.callback(async_track_state_change_event(hass, own, self._async_changed))
        cleanup.callback(async_track_state_report_event(hass, motion, self._async_same))
        cleanup.callback(async_track_renames(hass, entity_ids, on_rename))
        # An event becomes the origin of its context only if something listens for it.
        cleanup.callback(hass.bus.async_listen(AUTOMATION_TRIGGERED, callback(lambda _: None)))
        cleanup.callback(async_call_later(hass, START_GRACE_S, self._async_end_grace))
        readings: dict[str, float | None] = {}
        for entity_id in entity_ids:
            readings |= self._read(entity_id, hass.states.get(entity_id))
        self._report(self._repeats.news(readings))

    @callback
    def _async_changed(self, event: Event[EventStateChangedData]) -> None:
        # A lamp that an automation switched says nothing new about people.
        # One that ran on a timer has no parent, but its run began the context.
        origin = event.context.origin_event or event
        automated = bool(event.context.parent_id) or origin.event_type == AUTOMATION_TRIGGERED
        entity_id, now = event.data["entity_id"], event.time_fired_timestamp
        if entity_id in self._starting:
            self._repeats.hold_off(now)  # its first state may be one that it has restored
        self._report_news(self._read(entity_id, event.data["new_state"], automated), now)

    @callback
    def _async_same(self, event: Event[EventStateReportedData]) -> None:
        readings = self._read(event.data["entity_id"], event.data["new_state"])
        self._report_news(readings, event.time_fired_timestamp)

    def _reads_zero(self, entity_id: str, state: State | None) -> bool:
        return all(value == 0 for value in self._reader.read(entity_id, state).values())

    def _report_news(self, readings: Mapping[str, float | None], sent_at: float | None) -> None:
        if news := self._repeats.news(readings, sent_at):
            self._report(news)

    def _read(
        self, entity_id: str, state: State | None, automated: bool = False
    ) -> dict[str, float | None]:
        readings = self._reader.read(entity_id, state, automated=automated)
        if entity_id in self._starting:
            if all(value is None for value in readings.values()):
                return {}
            self._starting.remove(entity_id)
        return readings

    @callback
    def _async_end_grace(self, _now: datetime) -> None:
        missing, self._starting = self._starting, set()
        keys = [source.key for entity_id in missing for source in self._reader.sources[entity_id]]
        self._report_news(dict.fromkeys(keys), None)

    def labels(self) -> dict[str, str]:
        """Return what the user calls each source, by key."""
        return {
            source.key: state.name if (state := self._hass.states.get(entity_id)) else entity_id
            for entity_id, sources in self._reader.sources.items()
            for source in sources
        }

    def may_be_silent(self) -> set[str]:
        """Return the keys of sources that may have no reading and yet be alive."""
        return {
            source.key
            for entity_id, sources in self._reader.sources.items()
            if (state := self._hass.states.get(entity_id)) and state.state != STATE_UNAVAILABLE
            for source in sources
            # A thermal sensor has no count while its room is too warm.
            if source.quantity.is_binary or source.quantity is Quantity.PEOPLE_COUNT
        }
