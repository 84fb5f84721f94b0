"""SLEEPIR nodes, through Home Assistant's Bluetooth stack."""

from typing import TYPE_CHECKING, cast

from homeassistant.core import HomeAssistant
from homeassistant.helpers.importlib import async_import_module
from homeassistant.setup import async_setup_component

if TYPE_CHECKING:
    from .radio import Radio


async def async_get_radio(hass: HomeAssistant) -> Radio | None:
    """Start Bluetooth and return it, or None. Only a home with a node pays for its import."""
    if not await async_setup_component(hass, "bluetooth", {}):
        return None
    module = await async_import_module(hass, f"{__name__}.radio")
    return cast("Radio", module.Radio(hass))
