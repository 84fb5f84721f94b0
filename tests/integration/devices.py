"""Thermostats, fans and dampers that go through Home Assistant's own entity platforms."""

from homeassistant.components.climate import ClimateEntity, ClimateEntityFeature, HVACMode
from homeassistant.components.cover import CoverEntity, CoverEntityFeature
from homeassistant.components.fan import FanEntity, FanEntityFeature
from homeassistant.components.switch import SwitchEntity
from homeassistant.setup import async_setup_component
from pytest_homeassistant_custom_component.common import setup_test_component_platform


async def install(hass, domain, *entities):
    setup_test_component_platform(hass, domain, entities)
    assert await async_setup_component(hass, domain, {domain: {"platform": "test"}})
    await hass.async_block_till_done()
    return entities[0]


class Fake:
    _attr_should_poll = False

    def __init__(self, name, **attributes):
        self._attr_name = self._attr_unique_id = name
        self.writes = []
        for key, value in attributes.items():
            setattr(self, f"_attr_{key}", value)

    def change(self, **attributes):
        """Change it as its own buttons, or its own connection, would."""
        for key, value in attributes.items():
            setattr(self, f"_attr_{key}", value)
        self.async_write_ha_state()


class Thermostat(Fake, ClimateEntity):
    _attr_hvac_mode = HVACMode.HEAT
    _attr_hvac_modes = (HVACMode.OFF, HVACMode.HEAT)
    _attr_supported_features = ClimateEntityFeature.TARGET_TEMPERATURE
    _attr_target_temperature = 21
    _attr_temperature_unit = "°C"
    error = None

    async def async_set_temperature(self, entity_id, **data):
        self.writes.append(data)
        if self.error:
            raise self.error
        self.change(
            target_temperature=data.get("temperature"),
            target_temperature_low=data.get("target_temp_low"),
            target_temperature_high=data.get("target_temp_high"),
        )

    async def async_set_preset_mode(self, preset_mode):
        self.writes.append(preset_mode)
        self.change(preset_mode=preset_mode)


class Fan(Fake, FanEntity):
    _attr_percentage = 0
    _attr_speed_count = 3
    _attr_supported_features = (
        FanEntityFeature.SET_SPEED | FanEntityFeature.TURN_ON | FanEntityFeature.TURN_OFF
    )

    async def async_turn_on(self, percentage=None, preset_mode=None, **kwargs):
        self.change(percentage=percentage)

    async def async_turn_off(self, **kwargs):
        self.change(percentage=0)


class Switch(Fake, SwitchEntity):
    _attr_is_on = False

    async def async_turn_on(self, **kwargs):
        self.change(is_on=True)

    async def async_turn_off(self, **kwargs):
        self.change(is_on=False)


class Damper(Fake, CoverEntity):
    _attr_current_cover_position = 0
    _attr_is_closed = True
    _attr_supported_features = CoverEntityFeature.SET_POSITION

    async def async_set_cover_position(self, position, **kwargs):
        self.change(current_cover_position=position, is_closed=position == 0)
