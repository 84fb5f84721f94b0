"""Entities for MQTT readings that Home Assistant has none for."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from .building import Building
from .entity import Description, OccupancyEntity
from .owners import Owner, zone_owner
from .settings import MqttBinding

type Reading = float | None


def reading_rows[DescriptionT: Description[Reading]](
    entity_class: Callable[[Owner[Reading], DescriptionT], OccupancyEntity[Any]],
    building: Building,
    describe: Callable[[MqttBinding], DescriptionT | None],
) -> Iterator[OccupancyEntity[Any]]:
    """Yield an entity for each field that is to have one and that `describe` takes on."""
    for coordinator in building.zones.values():
        zone, seen = zone_owner(coordinator), Counter[str]()
        for binding in coordinator.settings.mqtt:
            if not binding.own_entity or (description := describe(binding)) is None:
                continue
            quantity = binding.source.quantity
            seen[quantity] += 1
            description = replace(
                description,
                id_suffix=quantity,
                translation_key=f"reading_{quantity}",
                translation_placeholders={"n": f" {seen[quantity]}" if seen[quantity] > 1 else ""},
            )
            subject = partial(coordinator.reading, binding.source.key)
            yield entity_class(zone.about(subject, coordinator.reading_listeners), description)
