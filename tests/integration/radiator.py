"""A study whose radiator is under control."""

from homeassistant.components.climate import ClimateEntityFeature

from tests.integration.devices import Thermostat, install
from tests.integration.rig import PIR

RADIATOR = "climate.radiator"
CONTROL = "switch.study_thermostat_control"
MODE = "sensor.study_mode"
DEVICES = "occupancy_ml.devices"


async def start(rig, thermostat=None, *zones, control=True, **options):
    """Set up an empty study with a radiator."""
    thermostat = await install(rig.hass, "climate", thermostat or Thermostat("Radiator"))
    await rig.set(PIR, "off")
    await rig.start(*zones or [rig.zone(thermostats=[RADIATOR])], **options)
    if control:
        await rig.call("switch.turn_on", entity_id=CONTROL)
    return thermostat


def range_thermostat():
    return Thermostat(
        "Radiator",
        hvac_mode="heat_cool",
        hvac_modes=["off", "heat_cool"],
        supported_features=ClimateEntityFeature.TARGET_TEMPERATURE_RANGE,
        target_temperature_low=20,
        target_temperature_high=24,
    )


async def set_back(rig):
    await rig.call("occupancy_ml.hold", device_id=rig.device_id(), mode="unoccupied")
