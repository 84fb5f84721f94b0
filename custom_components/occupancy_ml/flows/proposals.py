"""What an area's entities suggest for a zone."""

import re
from typing import Any

from homeassistant.const import ATTR_DEVICE_CLASS, CONF_ENTITY_ID, CONF_NAME, Platform
from homeassistant.core import HomeAssistant, callback, split_entity_id
from homeassistant.helpers import area_registry as ar, device_registry as dr, entity_registry as er

from ..const import (
    CONF_CONTROL,
    CONF_KIND,
    CONF_ROLE,
    CONF_SENSORS,
    CONF_THERMOSTATS,
    CONF_USE_PRESETS,
    DOMAIN,
)
from ..core.config import ZoneKind
from ..core.quantities import Quantity
from ..sources.roles import propose_role
from ..sources.states import unit_fits, unit_of

# With one of these a zone can tell that someone is there, and that nobody is.
SENSES_PEOPLE = frozenset({Quantity.MOTION, Quantity.PRESENCE, Quantity.CO2, Quantity.PEOPLE_COUNT})

THERMOSTAT_MANAGERS = frozenset({"better_thermostat", "versatile_thermostat"})

_KINDS_BY_NAME = (
    (r"class|lecture|\blab\b|kindergarten|klasse|aula", ZoneKind.CLASSROOM),
    (r"bed|nursery|guest|kid|child|baby|schlaf|kinder|slaap|chambre|dormitorio", ZoneKind.BEDROOM),
    (r"meeting|conference|board ?room", ZoneKind.MEETING),
    (r"office|study|staff|büro|kantoor|bureau", ZoneKind.OFFICE),
    (r"living|lounge|family|dining|kitchen|wohn|küche|woon|keuken|salon|cuisine", ZoneKind.LIVING),
    (r"bath|toilet|hall|landing|corridor|entr|garage|utility|laundry|flur|\bbad", ZoneKind.LIVING),
)
_APPLIANCE = re.compile(r"fridge|freezer|oven|boiler|water|flow|return|pipe|cpu|battery|aquarium")


def _kind_in(name: str) -> ZoneKind | None:
    return next((kind for words, kind in _KINDS_BY_NAME if re.search(words, name.lower())), None)


@callback
def async_propose_kind(hass: HomeAssistant, name: str) -> ZoneKind:
    """Return the kind that a room's name suggests."""
    if kind := _kind_in(name):
        return kind
    others = {_kind_in(area.name) for area in ar.async_get(hass).async_list_areas()}
    in_school = ZoneKind.CLASSROOM in others and ZoneKind.BEDROOM not in others
    # Anywhere else someone may sleep in it, and must not be left cold.
    return ZoneKind.CLASSROOM if in_school else ZoneKind.BEDROOM


@callback
def async_role_of(hass: HomeAssistant, entity_id: str) -> Quantity | None:
    """Return the role that an entity most likely has."""
    state, entry = hass.states.get(entity_id), er.async_get(hass).async_get(entity_id)
    device_class = state.attributes.get(ATTR_DEVICE_CLASS) if state else None
    # The entity's own name only: a PIR on a device called "presence sensor" is still a PIR.
    name = state.name if state else entity_id
    if entry is not None:
        device_class = device_class or entry.device_class or entry.original_device_class
        name = entry.name or entry.original_name or name
    role = propose_role(split_entity_id(entity_id)[0], device_class, name)
    return role if role and (state is None or unit_fits(unit_of(hass, state), role)) else None


@callback
def async_propose_zone(hass: HomeAssistant, area: ar.AreaEntry) -> dict[str, Any]:
    """Return the zone form's answers for an area."""
    entities = _async_entities_in(hass, area)
    sensors = [
        {CONF_ENTITY_ID: entry.entity_id, CONF_ROLE: role.value}
        for entry in entities
        # Lamps and switches often follow automations, so they are added only by choice.
        if entry.domain in (Platform.BINARY_SENSOR, Platform.SENSOR)
        and (role := async_role_of(hass, entry.entity_id))
        and (role is not Quantity.TEMPERATURE or _is_room_temperature(area, entry.entity_id))
    ]
    thermostats = [entry for entry in entities if entry.domain == Platform.CLIMATE]
    # These drive the room's valves themselves, and a valve must never have two writers.
    managers = [entry for entry in thermostats if entry.platform in THERMOSTAT_MANAGERS]
    return {
        CONF_NAME: area.name,
        CONF_KIND: async_propose_kind(hass, area.name).value,
        CONF_SENSORS: sensors,
        CONF_THERMOSTATS: [entry.entity_id for entry in managers or thermostats],
        CONF_CONTROL: {CONF_USE_PRESETS: bool(managers)},
    }


def _is_room_temperature(area: ar.AreaEntry, entity_id: str) -> bool:
    if area.temperature_entity_id:
        return entity_id == area.temperature_entity_id
    return not _APPLIANCE.search(entity_id)


def senses_people(answers: dict[str, Any]) -> bool:
    """Return whether a proposed zone is worth adding unasked."""
    return any(sensor[CONF_ROLE] in SENSES_PEOPLE for sensor in answers[CONF_SENSORS])


@callback
def _async_entities_in(hass: HomeAssistant, area: ar.AreaEntry) -> list[er.RegistryEntry]:
    registry = er.async_get(hass)
    entries = er.async_entries_for_area(registry, area.id)
    for device in dr.async_entries_for_area(dr.async_get(hass), area.id):
        entries += [e for e in er.async_entries_for_device(registry, device.id) if not e.area_id]
    return sorted(
        (e for e in entries if e.platform != DOMAIN and not e.disabled and not e.entity_category),
        key=lambda entry: entry.entity_id,
    )
