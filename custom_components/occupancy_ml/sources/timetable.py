"""The events of calendars and schedule helpers."""

from collections.abc import Mapping
from contextlib import ExitStack
from datetime import datetime, timedelta
from itertools import chain
from time import time
from typing import Any, cast

from homeassistant.const import ATTR_ENTITY_ID, STATE_OFF, Platform
from homeassistant.core import HomeAssistant, State, callback, split_entity_id
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers.event import async_track_time_interval
from homeassistant.helpers.start import async_at_started
from homeassistant.util import dt as dt_util

from ..const import LOGGER
from ..core.observations import Period

# A schedule helper tells when its next block starts, and not when it ends.
ASSUMED_BLOCK_S = 3600
FETCH_EVERY = timedelta(minutes=15)
# Past a long weekend.
FETCH_AHEAD = {"days": 4}
MOST_EVENTS = 20


def event_of(state: State | None) -> Period | None:
    """Return the event that an entity shows in its attributes."""
    if state is None:
        return None
    attributes = state.attributes
    if state.state == STATE_OFF and isinstance(start := attributes.get("next_event"), datetime):
        return Period(start.timestamp(), start.timestamp() + ASSUMED_BLOCK_S)
    return _period(attributes.get("start_time"), attributes.get("end_time"))


def _period(*edges: object) -> Period | None:
    start, end = (dt_util.parse_datetime(edge) if isinstance(edge, str) else None for edge in edges)
    if start is None or end is None:
        return None
    return Period(dt_util.as_utc(start).timestamp(), dt_util.as_utc(end).timestamp())


class Timetables:
    """A zone's lessons and bookings. All-day events are none."""

    def __init__(self, hass: HomeAssistant, entity_ids: list[str]) -> None:
        self._hass, self._entity_ids = hass, entity_ids
        self._fetched: dict[str, list[Period]] = {
            entity_id: []
            for entity_id in entity_ids
            if split_entity_id(entity_id)[0] == Platform.CALENDAR
        }

    @callback
    def async_start(self, cleanup: ExitStack) -> None:
        """Ask calendars for their events: an all-day one hides the others from their state."""
        if self._fetched:
            hass, fetch = self._hass, self._async_fetch
            cleanup.callback(async_at_started(hass, fetch))
            cleanup.callback(async_track_time_interval(hass, fetch, FETCH_EVERY))

    def events(self) -> list[Period]:
        """Return the events that are on or to come."""
        states = map(self._hass.states.get, self._entity_ids)
        shown = [event_of(s) for s in states if s and not s.attributes.get("all_day")]
        return [e for e in chain(shown, *self._fetched.values()) if e and e.end > time()]

    async def _async_fetch(self, _trigger: object) -> None:
        for entity_id in self._fetched:
            request = {ATTR_ENTITY_ID: entity_id, "duration": FETCH_AHEAD}
            try:
                response = await self._hass.services.async_call(
                    Platform.CALENDAR, "get_events", request, blocking=True, return_response=True
                )
            except HomeAssistantError as error:
                LOGGER.debug("Keeping the earlier events of %s: %s", entity_id, error)
                continue
            events = cast("Mapping[str, Any]", response)[entity_id]["events"]
            timed = (_period(e["start"], e["end"]) for e in events if "T" in e["start"])
            self._fetched[entity_id] = sorted(filter(None, timed), key=lambda e: e.start)[
                :MOST_EVENTS
            ]
