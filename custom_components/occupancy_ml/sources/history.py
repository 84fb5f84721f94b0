"""A head start for a new zone, from the recorder's history of its entities."""

from datetime import datetime, timedelta
from heapq import merge
from operator import attrgetter
from typing import cast

from homeassistant.components.recorder import history
from homeassistant.core import HomeAssistant, State
from homeassistant.helpers.recorder import get_instance
from homeassistant.util import dt as dt_util

from ..core.observations import Observation
from ..core.zone import Zone
from ..settings import ZoneSettings
from .entities import EntityReader

# Four of each weekday show a routine; older habits would be forgotten anyway.
LONGEST_HISTORY = timedelta(days=28)
# Short enough to hold in memory, and to notice a cancellation soon.
CHUNK = timedelta(hours=12)
CAUGHT_UP = timedelta(seconds=30)
STEP_S = 60


async def async_learn_from_history(hass: HomeAssistant, settings: ZoneSettings) -> Zone | None:
    """Return a zone that has lived through the recorded past, or None if there is none."""
    if "recorder" not in hass.config.components or not settings.entities:
        return None
    recorder = get_instance(hass)
    if not await recorder.async_db_ready:
        return None
    replay = _Replay(Zone(settings.config), EntityReader(hass, settings.entities, {}))
    start = dt_util.utcnow() - LONGEST_HISTORY
    while (now := dt_util.utcnow()) - start > CAUGHT_UP:
        end = min(start + CHUNK, now)
        states = await recorder.async_add_executor_job(replay.fetch, hass, start, end)
        await hass.async_add_executor_job(replay.play, states, end.timestamp())
        start = end
    return replay.zone if replay.has_past else None


class _Replay:
    """Plays recorded states into a zone that nothing else touches, off the event loop."""

    def __init__(self, zone: Zone, reader: EntityReader) -> None:
        self.zone, self._reader = zone, reader
        self._time: float | None = None

    @property
    def has_past(self) -> bool:
        return self._time is not None

    def fetch(self, hass: HomeAssistant, start: datetime, end: datetime) -> list[State]:
        states = history.get_significant_states(
            hass, start, end, list(self._reader.sources), include_start_time_state=True
        )
        by_entity = cast("dict[str, list[State]]", states)
        return list(merge(*by_entity.values(), key=attrgetter("last_updated_timestamp")))

    def play(self, states: list[State], end: float) -> None:
        for state in states:
            time = state.last_updated_timestamp
            if self._time is None:
                self._time = time
            self._run_until(time)
            for key, value in self._reader.read(state.entity_id, state).items():
                self.zone.observe(Observation(time, key, value))
            self.zone.advance(time)
        self._run_until(end)

    def _run_until(self, time: float) -> None:
        while self._time is not None and self._time + STEP_S <= time:
            self._time += STEP_S
            self.zone.advance(self._time)
