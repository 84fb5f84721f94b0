"""Finding the thermostats that our blueprint already drives."""

from pathlib import PurePath

from homeassistant.components import automation
from homeassistant.const import STATE_ON
from homeassistant.core import HomeAssistant, callback

BLUEPRINT_FILE = "thermostat_follows_in_use.yaml"


@callback
def async_driven_by_blueprint(hass: HomeAssistant) -> set[str]:
    """Return the entities of each automation that is on and is made from our blueprint."""
    return {
        entity_id
        for state in hass.states.async_all(automation.DOMAIN)
        if state.state == STATE_ON
        and (path := automation.blueprint_in_automation(hass, state.entity_id))
        and PurePath(path).name == BLUEPRINT_FILE
        for entity_id in automation.entities_in_automation(hass, state.entity_id)
    }
