"""The Occupancy ML integration."""

from homeassistant.config_entries import ConfigEntry
from homeassistant.const import CONF_TYPE, Platform
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.translation import async_load_integrations
from homeassistant.helpers.typing import ConfigType
from homeassistant.setup import async_when_setup

from .bacnet.downloads import DownloadView
from .bacnet.hub import BACNET, Bacnet, async_remove_bacnet
from .building.classifiers import CLASSIFIERS, Classifiers
from .building.runtime import Building, BuildingEntry, async_remove_building
from .const import DOMAIN, TYPE_SLEEPIR, TYPE_THERMAL
from .control.drivers.devices import DEVICES, Devices
from .flows.leftovers import async_offer_clearing, async_withdraw_offer
from .flows.new_sensors import async_watch_areas
from .frontend import async_setup_frontend
from .helpers.model_files import async_sweep_models
from .peripherals.base import Peripheral, async_remove_peripheral
from .peripherals.sleepir.device import SleepirNode
from .peripherals.thermal.device import ThermalSensor
from .peripherals.thermal.live import LivePictureView
from .peripherals.zones import zone_names
from .repairs import async_offer_better_kinds, async_update_kind_offer
from .reporting.export.view import ExportView
from .reporting.leftovers import async_delete_leftovers, async_follow_deletions
from .reporting.savings.log import async_start_savings_log
from .reporting.statistics import async_start_use_log
from .services import async_setup_services
from .zone.recording.recorder import async_sweep_recordings

PLATFORMS = [
    Platform.BINARY_SENSOR,
    Platform.BUTTON,
    Platform.NUMBER,
    Platform.SENSOR,
    Platform.SWITCH,
]
PERIPHERALS: dict[str, type[Peripheral]] = {TYPE_SLEEPIR: SleepirNode, TYPE_THERMAL: ThermalSensor}
CONFIG_SCHEMA = cv.config_entry_only_config_schema(DOMAIN)


async def async_setup(hass: HomeAssistant, config: ConfigType) -> bool:
    """Register the actions, and load any device settings that are still to be restored."""
    # Home Assistant waits for the translations only after this, and what starts here needs them.
    await async_load_integrations(hass, {DOMAIN})
    hass.data[DEVICES] = devices = Devices(hass)
    await devices.async_load()
    await async_start_use_log(hass)
    async_follow_deletions(hass)
    async_setup_services(hass)
    async_when_setup(hass, "http", _async_register_views)
    async_when_setup(hass, "frontend", async_setup_frontend)
    return True


async def _async_register_views(hass: HomeAssistant, _component: str) -> None:
    hass.http.register_view(DownloadView())
    hass.http.register_view(ExportView())
    hass.http.register_view(LivePictureView())


async def async_migrate_entry(hass: HomeAssistant, entry: ConfigEntry) -> bool:
    """Bring an entry of version 1.1 up to date. Its zones were set up with fewer kinds."""
    if entry.minor_version == 1:
        if CONF_TYPE not in entry.data:
            async_offer_better_kinds(hass, entry)
        hass.config_entries.async_update_entry(entry, minor_version=2)
    return True


async def async_setup_entry(hass: HomeAssistant, entry: ConfigEntry) -> bool:
    """Start a peripheral, or the building."""
    if CONF_TYPE in entry.data:
        await async_sweep_models(hass)  # a change of its model starts it again
        entry.runtime_data = peripheral = PERIPHERALS[entry.data[CONF_TYPE]](hass, entry)
        await peripheral.async_start()
        await hass.config_entries.async_forward_entry_setups(entry, peripheral.PLATFORMS)
        return True
    entry.runtime_data = building = Building(hass, entry)
    entry.async_on_unload(entry.add_update_listener(_async_entry_updated))
    hass.data[BACNET] = bacnet = Bacnet(building)
    await bacnet.memory.async_load()  # first, so that a failure leaves no zone running
    await async_start_savings_log(building)
    await building.async_start()
    bacnet.async_start()
    hass.data[CLASSIFIERS] = classifiers = Classifiers(building)
    classifiers.async_start()
    await hass.config_entries.async_forward_entry_setups(entry, PLATFORMS)
    async_watch_areas(hass, entry)
    async_offer_clearing(hass, entry)

    @callback
    def sweep() -> None:
        entry.async_create_task(hass, _async_sweep(hass), "delete files that are not in use")

    sweep()
    entry.async_on_unload(building.layout_listeners.async_add(sweep))
    return True


async def _async_sweep(hass: HomeAssistant) -> None:
    await async_sweep_models(hass)
    await async_sweep_recordings(hass, zone_names(hass))


async def _async_entry_updated(hass: HomeAssistant, entry: BuildingEntry) -> None:
    async_update_kind_offer(hass)
    # A reload would interrupt every zone for a change to one.
    await entry.runtime_data.async_sync_zones()


async def async_unload_entry(hass: HomeAssistant, entry: ConfigEntry) -> bool:
    """Stop a peripheral, or the building."""
    if isinstance(peripheral := entry.runtime_data, Peripheral):
        await peripheral.async_stop()
        return await hass.config_entries.async_unload_platforms(entry, peripheral.PLATFORMS)
    if unloaded := await hass.config_entries.async_unload_platforms(entry, PLATFORMS):
        await hass.data[BACNET].async_stop()
        await entry.runtime_data.async_stop()
        # They refer to the building, and would keep every zone in memory.
        del hass.data[BACNET], hass.data[CLASSIFIERS]
    return unloaded


async def async_remove_entry(hass: HomeAssistant, entry: ConfigEntry) -> None:
    """Delete all that was learned."""
    if CONF_TYPE in entry.data:
        await async_remove_peripheral(hass, entry)
        await async_delete_leftovers(hass, {entry.entry_id})
        return
    async_update_kind_offer(hass)
    async_withdraw_offer(hass)
    await async_remove_building(hass, entry)
    await async_remove_bacnet(hass)
    await _async_sweep(hass)
    await async_delete_leftovers(hass)
    if devices := hass.data.get(DEVICES):
        devices.async_warn_of_unrestored()
