"""How many people are there, why we think so, and how the air is."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from homeassistant.components.sensor import (
    SensorDeviceClass,
    SensorEntity,
    SensorEntityDescription,
    SensorStateClass,
)
from homeassistant.const import PERCENTAGE, EntityCategory, UnitOfTemperature, UnitOfTime
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback
from homeassistant.helpers.typing import StateType
from homeassistant.util import dt as dt_util

from .bacnet.hub import Bacnet, NetworkStatus
from .bacnet.link import CommandStatus, ZoneLink
from .building import Building, BuildingEntry
from .control.zone import ZoneControl
from .coordinator import ZoneCoordinator
from .core.air.quality import SCALES, Grade
from .core.control import Mode, Status
from .core.estimate import Reason
from .core.household import HouseholdStatus
from .core.quantities import Quantity
from .entity import Description, OccupancyEntity, async_keep_entities, rows
from .owners import (
    bacnet_owners,
    building_owner,
    control_owners,
    link_owners,
    total_owners,
    zone_owners,
)
from .readings import Reading, reading_rows
from .sources.roles import MEASURES
from .totals import Total

PARALLEL_UPDATES = 0
# Finer steps would add recorder rows and no meaning.
PERCENT_STEP = 5


@dataclass(frozen=True, kw_only=True)
class SensorDescription[SubjectT](Description[SubjectT], SensorEntityDescription):
    """A sensor as a row."""


def _percent(share: float | None) -> int | None:
    return None if share is None else PERCENT_STEP * round(100 * share / PERCENT_STEP)


def _moment(time: float | None) -> datetime | None:
    return None if time is None else dt_util.utc_from_timestamp(time)


ZONE_SENSORS: tuple[SensorDescription[ZoneCoordinator], ...] = (
    SensorDescription(
        key="people",
        state_class=SensorStateClass.MEASUREMENT,
        value_fn=lambda c: c.zone.estimate.count,
        attributes_fn=lambda c: {
            "low": c.zone.estimate.count_low,
            "high": c.zone.estimate.count_high,
        },
    ),
    SensorDescription(
        key="air_quality",
        device_class=SensorDeviceClass.ENUM,
        options=[grade.value for grade in Grade],
        value_fn=lambda c: c.zone.air.grade,
        attributes_fn=lambda c: {
            "cause": c.zone.air.cause,
            "scale": c.zone.air.scale,
            **{pollutant.value: grade for pollutant, grade in c.zone.air.grades.items()},
        },
        exists_fn=lambda c: any(source.quantity in SCALES for source in c.zone.config.sources),
    ),
    SensorDescription(
        key="reason",
        device_class=SensorDeviceClass.ENUM,
        options=[reason.value for reason in Reason],
        value_fn=lambda c: c.reason,
        attributes_fn=lambda c: {"sensor": c.reason_source},
    ),
    SensorDescription(
        key="next_arrival",
        device_class=SensorDeviceClass.TIMESTAMP,
        value_fn=lambda c: _moment(c.zone.next_arrival()),
    ),
    SensorDescription(
        key="probability",
        native_unit_of_measurement=PERCENTAGE,
        state_class=SensorStateClass.MEASUREMENT,
        entity_registry_enabled_default=False,
        value_fn=lambda c: _percent(c.zone.estimate.probability),
    ),
    SensorDescription(
        key="learning",
        native_unit_of_measurement=PERCENTAGE,
        entity_category=EntityCategory.DIAGNOSTIC,
        value_fn=lambda c: _percent(c.explanation.learned),
        attributes_fn=lambda c: {"most_helpful_sensor": c.explanation.most_helpful},
    ),
)
CONTROL_SENSORS: tuple[SensorDescription[ZoneControl], ...] = (
    SensorDescription(
        key="mode",
        device_class=SensorDeviceClass.ENUM,
        options=[mode.value for mode in Mode],
        value_fn=lambda c: c.decision.mode,
        attributes_fn=lambda c: {
            "reason": c.decision.reason,
            "next_change": _moment(c.decision.next_change),
        },
    ),
    SensorDescription(
        key="heating_setpoint",
        device_class=SensorDeviceClass.TEMPERATURE,
        native_unit_of_measurement=UnitOfTemperature.CELSIUS,
        value_fn=lambda c: c.decision.heating_c,
        exists_fn=lambda c: c.can_heat,
    ),
    SensorDescription(
        key="cooling_setpoint",
        device_class=SensorDeviceClass.TEMPERATURE,
        native_unit_of_measurement=UnitOfTemperature.CELSIUS,
        value_fn=lambda c: c.decision.cooling_c,
        exists_fn=lambda c: c.can_cool,
    ),
    SensorDescription(
        key="ventilation_demand",
        native_unit_of_measurement=PERCENTAGE,
        state_class=SensorStateClass.MEASUREMENT,
        value_fn=lambda c: _percent(c.decision.ventilation),
        attributes_fn=lambda c: {"outdoor_air_l_s": c.decision.outdoor_air_l_s},
    ),
    SensorDescription(
        key="setback_time",
        device_class=SensorDeviceClass.DURATION,
        native_unit_of_measurement=UnitOfTime.HOURS,
        state_class=SensorStateClass.TOTAL_INCREASING,
        value_fn=lambda c: c.setback_h,
        exists_fn=lambda c: bool(c.thermostats),
    ),
    SensorDescription(
        key="control_status",
        device_class=SensorDeviceClass.ENUM,
        options=[status.value for status in Status],
        entity_category=EntityCategory.DIAGNOSTIC,
        value_fn=lambda c: c.device_step.status,
        attributes_fn=lambda c: {"held_until": _moment(c.device_step.held_until)},
        exists_fn=lambda c: bool(c.thermostats or c.fans),
    ),
)
LINK_SENSORS: tuple[SensorDescription[ZoneLink], ...] = (
    SensorDescription(
        key="controller_status",
        device_class=SensorDeviceClass.ENUM,
        options=[status.value for status in CommandStatus],
        entity_category=EntityCategory.DIAGNOSTIC,
        value_fn=lambda link: link.status,
        attributes_fn=lambda link: link.attributes,
        exists_fn=lambda link: bool(link.bindings.outputs),
    ),
    SensorDescription(
        key="bms_override",
        device_class=SensorDeviceClass.ENUM,
        options=["none", *(mode.value for mode in Mode)],
        value_fn=lambda link: link.control.override or "none",
        exists_fn=lambda link: link.can_be_overridden,
    ),
)
BACNET_SENSORS: tuple[SensorDescription[Bacnet], ...] = (
    SensorDescription(
        key="bacnet_status",
        id_suffix="status",
        device_class=SensorDeviceClass.ENUM,
        options=[status.value for status in NetworkStatus],
        entity_category=EntityCategory.DIAGNOSTIC,
        value_fn=lambda bacnet: bacnet.status,
    ),
)
TOTAL_SENSORS: tuple[SensorDescription[Total], ...] = (
    SensorDescription(
        key="people",
        state_class=SensorStateClass.MEASUREMENT,
        value_fn=lambda total: total.people,
        attributes_fn=lambda total: {"unknown_zones": total.unknown_zones},
    ),
)
BUILDING_SENSORS: tuple[SensorDescription[Building], ...] = (
    SensorDescription(
        key="household",
        device_class=SensorDeviceClass.ENUM,
        options=[s.value for s in HouseholdStatus if s is not HouseholdStatus.UNKNOWN],
        value_fn=lambda b: (
            None if b.household.status is HouseholdStatus.UNKNOWN else b.household.status
        ),
        exists_fn=lambda b: b.is_dwelling,
    ),
)


def _describe_reading(quantity: Quantity, key: str) -> SensorDescription[Reading] | None:
    if (measure := MEASURES.get(quantity)) is None:
        return None
    return SensorDescription(
        key=key,
        device_class=measure.device_class,
        native_unit_of_measurement=measure.unit,
        state_class=SensorStateClass.MEASUREMENT,
        suggested_display_precision=measure.decimals,
        value_fn=lambda reading: reading,
    )


async def async_setup_entry(
    hass: HomeAssistant, entry: BuildingEntry, async_add_entities: AddConfigEntryEntitiesCallback
) -> None:
    """Set up the sensors."""
    building = entry.runtime_data
    async_keep_entities(
        building,
        async_add_entities,
        lambda: [
            *rows(Sensor, zone_owners(building), ZONE_SENSORS),
            *rows(Sensor, control_owners(building), CONTROL_SENSORS),
            *rows(Sensor, link_owners(building), LINK_SENSORS),
            *rows(Sensor, bacnet_owners(building), BACNET_SENSORS),
            *rows(Sensor, total_owners(building), TOTAL_SENSORS),
            *rows(Sensor, [building_owner(building)], BUILDING_SENSORS),
            *reading_rows(Sensor, building, _describe_reading),
        ],
    )


class Sensor(OccupancyEntity[Any], SensorEntity):
    """A sensor from a row."""

    _value: StateType | datetime

    @property
    def native_value(self) -> StateType | datetime:
        """The row's value."""
        return self._value
