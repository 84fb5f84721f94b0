"""The recorder's history of a zone's entities, and the training of a new zone on it."""

from bisect import bisect_right
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Sequence
from heapq import merge
from itertools import pairwise
from operator import itemgetter
from time import time
from typing import Any, cast

from homeassistant.components.recorder import history
from homeassistant.components.recorder.db_schema import RecorderRuns, States, StatesMeta
from homeassistant.components.recorder.models import process_timestamp
from homeassistant.const import (
    COMPRESSED_STATE_ATTRIBUTES,
    COMPRESSED_STATE_LAST_UPDATED,
    COMPRESSED_STATE_STATE,
    STATE_UNAVAILABLE,
)
from homeassistant.core import HomeAssistant, State
from homeassistant.helpers.recorder import get_instance, session_scope
from homeassistant.util.dt import utc_from_timestamp

from ..core.replay import TICK_S, ZoneReplay
from ..core.zone import BRIEF_GAP_S, Zone
from ..settings import EntityBinding, ZoneSettings
from .entities import START_GRACE_S, EntityReader
from .records import Record, RecordConverter
from .repeats import RepeatFilter

# A state from before the clock was first set must not cost fifty years of queries.
LONGEST_HISTORY_S = 800 * 86_400
# Four of each weekday show a routine; older habits would be forgotten anyway.
BACKFILL_S = 28 * 86_400
# Short enough to hold in memory, and to notice a cancellation soon.
CHUNK_S = 86_400
CHUNK_ROWS = 10_000
CAUGHT_UP_S = 30
# Older history teaches as much in longer steps. The last days teach the sensors' real pace.
FINE_HISTORY_S = 2 * 86_400
COARSE_TICK_S = 300.0
# A query rounds its times to microseconds.
SAME_TIME_S = 1e-5


# A recorded state in the recorder's compressed form, which is far cheaper than a `State`.
type _StateRow = dict[str, Any]


async def async_history_start(hass: HomeAssistant) -> float | None:
    """Return the time from which to read all of the recorder's history, if there is a recorder."""
    if "recorder" not in hass.config.components or not await get_instance(hass).async_db_ready:
        return None
    recorder = get_instance(hass)
    await recorder.async_block_till_done()
    # The query leaves out what happened at its very start.
    return max((recorder.states_manager.oldest_ts or time()) - 1, time() - LONGEST_HISTORY_S)


class History:
    """Reads entities' recorded states as a zone would have, with the ticks of its clock."""

    def __init__(
        self,
        hass: HomeAssistant,
        zone: ZoneSettings,
        bindings: Sequence[EntityBinding],
        *,
        coarse_until: float | None = None,
    ) -> None:
        """`coarse_until` is for learning, where the ticks before that time are further apart.

        Measurements then come only with the ticks, since a zone reads them no more often.
        """
        self._hass, self._reader = hass, EntityReader(hass, zone, bindings, {})
        self._coarse_until = coarse_until or 0.0
        self._thinned = {
            entity_id
            for entity_id, sources in self._reader.sources.items()
            if coarse_until and not any(source.quantity.is_binary for source in sources)
        }
        self._for_next_tick: dict[str, float | None] = {}
        self._repeats = RepeatFilter((binding.source for binding in bindings), {})
        self._started_at: list[float] = []
        self._next_tick: float | None = None
        # An entity that shows a periodic source changes only with its value.
        self._repeated: dict[str, float | None] = {
            binding.source.key: None for binding in bindings if binding.source.periodic
        }

    async def async_read(self, start: float, end: float) -> AsyncIterator[list[Record]]:
        """Yield a period's records in parts. There are none during a long outage."""
        run = get_instance(self._hass).async_add_executor_job
        stops = await run(self._stops)
        self._started_at = [restarted for _, restarted in stops]
        long_stops = [(a, b) for a, b in stops if b - a > BRIEF_GAP_S and start < b and a < end]
        for stopped, restarted in [*long_stops, (end, end)]:
            while start < stopped:
                until = await run(self._chunk_end, start, min(start + CHUNK_S, stopped))
                yield await run(self._read, start, until)
                start = until
            if restarted > stopped:
                start, self._next_tick = restarted, None

    def _stops(self) -> list[tuple[float, float]]:
        with session_scope(hass=self._hass, read_only=True) as session:
            runs = session.query(RecorderRuns.start, RecorderRuns.end).order_by(RecorderRuns.start)
            return [
                (process_timestamp(run.end).timestamp(), process_timestamp(then.start).timestamp())
                for run, then in pairwise(runs)
                if run.end
            ]

    def _chunk_end(self, start: float, latest: float) -> float:
        """Return a time up to which the entities have about `CHUNK_ROWS` states at most."""
        with session_scope(hass=self._hass, read_only=True) as session:
            for entity_id in self._reader.sources:
                times = (
                    session.query(States.last_updated_ts)
                    .join(StatesMeta, States.metadata_id == StatesMeta.metadata_id)
                    .filter(StatesMeta.entity_id == entity_id)
                    .filter(States.last_updated_ts > start, States.last_updated_ts < latest)
                    .order_by(States.last_updated_ts)
                )
                if last := times.offset(CHUNK_ROWS // len(self._reader.sources)).limit(1).scalar():
                    # A state at the very end of one part would be left out of both.
                    latest = min(last + 3 * SAME_TIME_S, latest)
        return latest

    def _read(self, start: float, end: float) -> list[Record]:
        states = history.get_significant_states(
            self._hass,
            utc_from_timestamp(start),
            utc_from_timestamp(end),
            list(self._reader.sources),
            significant_changes_only=False,  # a damper's position is an attribute
            compressed_state_format=True,
        )
        by_entity = [
            self._states(entity_id, rows)
            for entity_id, rows in cast("dict[str, list[_StateRow]]", states).items()
        ]
        return list(self._records(merge(*by_entity, key=itemgetter(0)), start, end))

    def _states(self, entity_id: str, rows: list[_StateRow]) -> Iterator[tuple[float, State]]:
        if entity_id in self._thinned:
            by_tick = {self._tick_after(row[COMPRESSED_STATE_LAST_UPDATED]): row for row in rows}
            rows = list(by_tick.values())
        for row in rows:
            state = row[COMPRESSED_STATE_STATE] or STATE_UNAVAILABLE  # none once it is removed
            changed_at = row[COMPRESSED_STATE_LAST_UPDATED]
            yield changed_at, State(entity_id, state, row[COMPRESSED_STATE_ATTRIBUTES])

    def _records(
        self, states: Iterable[tuple[float, State]], start: float, end: float
    ) -> Iterator[Record]:
        for changed_at, state in states:
            if self._next_tick is None:
                self._next_tick = self._tick_after(changed_at)
            yield from self._ticks(changed_at)
            readings = self._reader.read(state.entity_id, state)
            self._repeated |= {key: readings[key] for key in readings.keys() & self._repeated}
            # The state that an entity had at the start is given that time.
            is_new = changed_at - start > SAME_TIME_S
            if is_new and state.entity_id in self._thinned:
                self._for_next_tick |= readings
                continue
            is_sent = is_new and not self._is_starting(changed_at)
            news = self._repeats.news(readings, changed_at if is_sent else None)
            yield Record(changed_at, news if is_new else {}, readings)
        yield from self._ticks(end)

    def _is_starting(self, at: float) -> bool:
        """Return whether Home Assistant had just started, when it records every state again."""
        starts = bisect_right(self._started_at, at)
        return starts > 0 and at - self._started_at[starts - 1] < START_GRACE_S

    def _tick_after(self, at: float) -> float:
        tick_s = COARSE_TICK_S if at < self._coarse_until else TICK_S
        return (at // tick_s + 1) * tick_s

    def _ticks(self, until: float) -> Iterator[Record]:
        while (tick := self._next_tick) is not None and tick <= until:
            repeated = {key: value for key, value in self._repeated.items() if value is not None}
            yield Record(tick, repeated | self._for_next_tick, {})
            self._next_tick, self._for_next_tick = self._tick_after(tick), {}


async def async_learn_from_history(
    hass: HomeAssistant, settings: ZoneSettings, watch: Callable[[float, Zone], None]
) -> Zone | None:
    """Return a new zone to which the recorded history was replayed, or None if there is none.

    `watch` is called after each row, outside the event loop.
    """
    if not settings.entities or (oldest := await async_history_start(hass)) is None:
        return None
    replay, converter = ZoneReplay(Zone(settings.config)), RecordConverter(settings.config)

    def play(records: list[Record]) -> None:
        for row in converter.rows(records):
            replay.step(row)  # the records have their own ticks
            watch(row.time, replay.zone)

    past = History(hass, settings, settings.entities, coarse_until=time() - FINE_HISTORY_S)
    start = max(oldest, time() - BACKFILL_S)
    while (now := time()) - start > CAUGHT_UP_S:
        await get_instance(hass).async_block_till_done()  # the latest states may still be queued
        async for records in past.async_read(start, now):
            await hass.async_add_executor_job(play, records)
        start = now
    return None if replay.zone.time is None else replay.zone
