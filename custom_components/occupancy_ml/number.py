"""The comfort temperatures, and the dial from comfort to savings."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from homeassistant.components.number import (
    NumberDeviceClass,
    NumberEntity,
    NumberEntityDescription,
    NumberMode,
)
from homeassistant.const import PERCENTAGE, EntityCategory, UnitOfTemperature
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .building import BuildingEntry
from .control.building import BuildingControl
from .control.zone import ZoneControl
from .core.control import Setpoints
from .entity import Description, OccupancyEntity, async_keep_entities, rows
from .owners import building_control_owner, control_owners

PARALLEL_UPDATES = 0


@dataclass(frozen=True, kw_only=True)
class NumberDescription[SubjectT](Description[SubjectT], NumberEntityDescription):
    """A number as a row."""

    set_fn: Callable[[SubjectT, float], Awaitable[None]]


_COMFORT: dict[str, Any] = {
    "device_class": NumberDeviceClass.TEMPERATURE,
    "native_unit_of_measurement": UnitOfTemperature.CELSIUS,
    "native_min_value": 10,
    "native_max_value": 35,
    "native_step": 0.5,
    "mode": NumberMode.BOX,
    "entity_category": EntityCategory.CONFIG,
}
ZONE_NUMBERS: tuple[NumberDescription[ZoneControl], ...] = (
    NumberDescription(
        key="comfort_heating",
        value_fn=lambda c: c.editable_comfort().heat_c,
        set_fn=lambda c, value: c.async_set_comfort(Setpoints(heat_c=value)),
        exists_fn=lambda c: c.can_heat,
        **_COMFORT,
    ),
    NumberDescription(
        key="comfort_cooling",
        value_fn=lambda c: c.editable_comfort().cool_c,
        set_fn=lambda c, value: c.async_set_comfort(Setpoints(cool_c=value)),
        exists_fn=lambda c: c.can_cool,
        **_COMFORT,
    ),
)
SAVINGS: NumberDescription[BuildingControl] = NumberDescription(
    key="savings",
    native_unit_of_measurement=PERCENTAGE,
    native_step=10,
    mode=NumberMode.SLIDER,
    entity_category=EntityCategory.CONFIG,
    value_fn=lambda c: round(100 * c.savings),
    set_fn=lambda c, value: c.async_set_savings(value / 100),
)


async def async_setup_entry(
    hass: HomeAssistant, entry: BuildingEntry, async_add_entities: AddConfigEntryEntitiesCallback
) -> None:
    """Set up the numbers."""
    building = entry.runtime_data
    async_keep_entities(
        building,
        async_add_entities,
        lambda: [
            *rows(Number, control_owners(building), ZONE_NUMBERS),
            Number(building_control_owner(building), SAVINGS),
        ],
    )


class Number(OccupancyEntity[Any], NumberEntity):
    """A number from a row."""

    entity_description: NumberDescription[Any]
    _value: float | None

    @property
    def native_value(self) -> float | None:
        """The row's value."""
        return self._value

    async def async_set_native_value(self, value: float) -> None:
        """Do what the row says."""
        await self.entity_description.set_fn(self.owner.subject(), value)
