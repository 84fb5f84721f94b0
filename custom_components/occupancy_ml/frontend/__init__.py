"""The zone card, the building view and the use report."""

from homeassistant.core import HomeAssistant


async def async_setup_frontend(hass: HomeAssistant, _component: str) -> None:
    """Serve the frontend, once Home Assistant's own is set up."""
