"""A zone's records, as far as Home Assistant's recorder still has them."""

from collections.abc import AsyncIterator, Iterator
from time import time

from homeassistant.const import Platform
from homeassistant.core import HomeAssistant
from homeassistant.helpers import entity_registry as er

from ...const import DOMAIN
from ...helpers.references import async_reference
from ...settings import EntityBinding, ZoneSettings
from ...sources.history import History, async_history_start
from ...sources.records import Record


class RecordedZone:
    """Reads the zone's entities, and those that show its MQTT fields."""

    def __init__(self, hass: HomeAssistant, zone_id: str, settings: ZoneSettings) -> None:
        self._hass, self._settings = hass, settings
        self.bindings = [*settings.entities, *_mqtt_entities(hass, zone_id, settings)]

    async def async_oldest(self) -> float:
        """Return the time from which there are records, which is now if there are none."""
        return (await async_history_start(self._hass) if self.bindings else None) or time()

    def async_read(self, start: float, end: float) -> AsyncIterator[list[Record]]:
        """Yield a period's records in parts."""
        return History(self._hass, self._settings, self.bindings).async_read(start, end)


def _mqtt_entities(
    hass: HomeAssistant, zone_id: str, settings: ZoneSettings
) -> Iterator[EntityBinding]:
    for source in (binding.source for binding in settings.mqtt):
        domain = Platform.BINARY_SENSOR if source.quantity.is_binary else Platform.SENSOR
        unique_id = f"{zone_id}-{source.key}"
        if entity_id := er.async_get(hass).async_get_entity_id(domain, DOMAIN, unique_id):
            yield EntityBinding(source, async_reference(hass, entity_id))
