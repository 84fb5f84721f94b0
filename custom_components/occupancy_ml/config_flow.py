"""Setting up the building. Its zones and options have their own flows."""

from typing import Any

from homeassistant.config_entries import (
    SOURCE_USER,
    ConfigEntry,
    ConfigFlow,
    ConfigFlowResult,
    ConfigSubentryFlow,
    FlowType,
    OptionsFlow,
    SubentryFlowContext,
)
from homeassistant.core import callback

from .const import BUILDING_ID, DOMAIN, SUBENTRY_BACNET, SUBENTRY_ZONE
from .flows.bacnet import BacnetFlow
from .flows.building import BuildingOptionsFlow, building_options, building_schema
from .flows.zone import ZoneFlow


class OccupancyConfigFlow(ConfigFlow, domain=DOMAIN):
    """Creates the one building entry."""

    async def async_step_user(self, user_input: dict[str, Any] | None = None) -> ConfigFlowResult:
        """Ask what the zones share."""
        await self.async_set_unique_id(BUILDING_ID)
        self._abort_if_unique_id_configured()
        if user_input is None:
            return self.async_show_form(step_id="user", data_schema=building_schema())
        return self.async_create_entry(
            title=self.hass.config.location_name,
            data={},
            options=building_options(self.hass, user_input),
        )

    async def async_on_create_entry(self, result: ConfigFlowResult) -> ConfigFlowResult:
        """Go straight on to the first zone."""
        zone_flow = await self.hass.config_entries.subentries.async_init(
            (result["result"].entry_id, SUBENTRY_ZONE),
            context=SubentryFlowContext(source=SOURCE_USER),
        )
        result["next_flow"] = (FlowType.CONFIG_SUBENTRIES_FLOW, zone_flow["flow_id"])
        return result

    @staticmethod
    @callback
    def async_get_options_flow(config_entry: ConfigEntry) -> OptionsFlow:
        """Return the flow that changes what the zones share."""
        return BuildingOptionsFlow()

    @classmethod
    @callback
    def async_get_supported_subentry_types(
        cls, config_entry: ConfigEntry
    ) -> dict[str, type[ConfigSubentryFlow]]:
        """Return the flows that add and change zones, and BACnet."""
        return {SUBENTRY_ZONE: ZoneFlow, SUBENTRY_BACNET: BacnetFlow}
