"""Where the building's people were, as further columns of one zone's recording."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from time import time
from typing import Any, Self

from homeassistant.core import HomeAssistant

from ...const import CONF_PEOPLE
from ...core.config import Source
from ...core.quantities import Quantity
from ...settings import EntityBinding, ZoneSettings
from ...sources.history import History, async_history_start
from ...sources.records import Record


class HouseholdColumns:
    """The recorded comings and goings of the people who live here."""

    def __init__(self, sources: Iterable[Source] = (), changes: Iterable[Record] = ()) -> None:
        self.sources, self._changes = tuple(sources), deque(changes)
        self._at_home: dict[str, float | None] = {}
        self._has_begun = False

    @classmethod
    async def async_read(
        cls, hass: HomeAssistant, building: Mapping[str, Any], zone: ZoneSettings
    ) -> Self:
        """Read the recorder's history of the people whom the zone does not track itself."""
        tracked = {b.entity["id"] for b in zone.entities if b.source.quantity is Quantity.TRACKER}
        bindings = [
            EntityBinding(Source(Quantity.TRACKER, f"household.{person['entity_id']}"), person)
            for person in building.get(CONF_PEOPLE, ())
            if person["id"] not in tracked
        ]
        changes: list[Record] = []
        if bindings and (start := await async_history_start(hass)) is not None:
            async for records in History(hass, zone, bindings).async_read(start, time()):
                changes += [record for record in records if record.readings or record.held]
        return cls((binding.source for binding in bindings), changes)

    def merged(self, records: Iterable[Record]) -> Iterator[Record]:
        """Yield a zone's next records, with the changes up to the last of them."""
        for record in records:
            while self._changes and self._changes[0].time <= record.time:
                change = self._changes.popleft()
                self._at_home = {**self._at_home, **change.held, **change.readings}
                if self._has_begun and change.readings:
                    yield Record(change.time, {}, self._at_home)
            self._has_begun = True
            yield record._replace(held={**record.held, **self._at_home})
