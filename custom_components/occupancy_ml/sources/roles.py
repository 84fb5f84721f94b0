"""How Home Assistant describes each quantity, and so which role an entity has."""

import re
from dataclasses import dataclass

from homeassistant.components.binary_sensor import BinarySensorDeviceClass
from homeassistant.components.sensor import SensorDeviceClass
from homeassistant.const import (
    LIGHT_LUX,
    PERCENTAGE,
    Platform,
    UnitOfDensity,
    UnitOfPower,
    UnitOfRatio,
    UnitOfSoundPressure,
    UnitOfTemperature,
    UnitOfVolumeFlowRate,
)
from homeassistant.util.unit_conversion import (
    BaseUnitConverter,
    MassVolumeConcentrationConverter,
    PowerConverter,
    TemperatureConverter,
    UnitlessRatioConverter,
    VolumeFlowRateConverter,
)

from ..core.quantities import Quantity


@dataclass(frozen=True, slots=True)
class Measure:
    """A numeric quantity in Home Assistant's terms."""

    device_class: SensorDeviceClass | None = None
    unit: str | None = None
    converter: type[BaseUnitConverter] | None = None
    decimals: int | None = 0


_PPM = UnitOfRatio.PARTS_PER_MILLION
_UGM3 = UnitOfDensity.MICROGRAMS_PER_CUBIC_METER
_CO2 = Measure(SensorDeviceClass.CO2, _PPM, UnitlessRatioConverter)
_PM25 = Measure(SensorDeviceClass.PM25, _UGM3, MassVolumeConcentrationConverter)
_TEMPERATURE = Measure(
    SensorDeviceClass.TEMPERATURE, UnitOfTemperature.CELSIUS, TemperatureConverter, decimals=1
)

# Where two share a device class, the first is the one proposed.
MEASURES: dict[Quantity, Measure] = {
    Quantity.PEOPLE_COUNT: Measure(),
    Quantity.CO2: _CO2,
    Quantity.ECO2: Measure(None, _PPM, UnitlessRatioConverter),
    Quantity.PM25: _PM25,
    Quantity.VOC_PPB: Measure(
        SensorDeviceClass.VOLATILE_ORGANIC_COMPOUNDS_PARTS,
        UnitOfRatio.PARTS_PER_BILLION,
        UnitlessRatioConverter,
    ),
    Quantity.VOC_UGM3: Measure(
        SensorDeviceClass.VOLATILE_ORGANIC_COMPOUNDS, _UGM3, MassVolumeConcentrationConverter
    ),
    Quantity.VOC_INDEX: Measure(),
    Quantity.GAS_RAW: Measure(decimals=None),
    Quantity.TEMPERATURE: _TEMPERATURE,
    Quantity.HUMIDITY: Measure(SensorDeviceClass.HUMIDITY, PERCENTAGE),
    Quantity.ILLUMINANCE: Measure(SensorDeviceClass.ILLUMINANCE, LIGHT_LUX),
    Quantity.SOUND_DB: Measure(SensorDeviceClass.SOUND_PRESSURE, UnitOfSoundPressure.DECIBEL),
    Quantity.SOUND_LEVEL: Measure(decimals=None),
    Quantity.WIFI_CLIENTS: Measure(),
    Quantity.POWER: Measure(SensorDeviceClass.POWER, UnitOfPower.WATT, PowerConverter),
    Quantity.AIRFLOW: Measure(
        SensorDeviceClass.VOLUME_FLOW_RATE,
        UnitOfVolumeFlowRate.CUBIC_METERS_PER_HOUR,
        VolumeFlowRateConverter,
    ),
    Quantity.DAMPER: Measure(None, PERCENTAGE),
    Quantity.OUTDOOR_CO2: _CO2,
    Quantity.OUTDOOR_TEMPERATURE: _TEMPERATURE,
    Quantity.OUTDOOR_PM25: _PM25,
}

_BY_DOMAIN: dict[str, Quantity] = {
    "person": Quantity.TRACKER,
    "schedule": Quantity.SCHEDULED,
    Platform.CALENDAR: Quantity.SCHEDULED,
    Platform.CLIMATE: Quantity.TEMPERATURE,
    Platform.DEVICE_TRACKER: Quantity.TRACKER,
    Platform.EVENT: Quantity.ACTIVITY,
    Platform.LIGHT: Quantity.ACTIVITY,
    Platform.LOCK: Quantity.ACTIVITY,
    Platform.MEDIA_PLAYER: Quantity.ACTIVITY,
    Platform.SWITCH: Quantity.ACTIVITY,
    Platform.WEATHER: Quantity.OUTDOOR_TEMPERATURE,
}
_BY_DEVICE_CLASS: dict[tuple[str, str | None], Quantity] = {
    (Platform.BINARY_SENSOR, BinarySensorDeviceClass.MOTION): Quantity.MOTION,
    # Many PIRs have this class. Taking one for a radar would drop people who keep still.
    (Platform.BINARY_SENSOR, BinarySensorDeviceClass.OCCUPANCY): Quantity.MOTION,
    (Platform.BINARY_SENSOR, BinarySensorDeviceClass.PRESENCE): Quantity.PRESENCE,
    (Platform.BINARY_SENSOR, BinarySensorDeviceClass.DOOR): Quantity.DOOR,
    (Platform.BINARY_SENSOR, BinarySensorDeviceClass.GARAGE_DOOR): Quantity.DOOR,
    # Taking a door for a window would pause the heating.
    (Platform.BINARY_SENSOR, BinarySensorDeviceClass.OPENING): Quantity.DOOR,
    (Platform.BINARY_SENSOR, BinarySensorDeviceClass.WINDOW): Quantity.WINDOW,
    **{
        (Platform.SENSOR, measure.device_class): quantity
        for quantity, measure in reversed(MEASURES.items())
        if measure.device_class
    },
}
# What a name adds where the device class is missing or is shared by unlike sensors.
_BY_NAME: tuple[tuple[set[Quantity | None], str, Quantity], ...] = (
    ({Quantity.MOTION}, r"(radar|mmwave|ld24\d\d\w?|presence|still target)", Quantity.PRESENCE),
    ({Quantity.DOOR}, r"window", Quantity.WINDOW),
    ({Quantity.DOOR}, r"(fridge|freezer|cupboard|cabinet|drawer|oven|washer)", Quantity.ACTIVITY),
    ({Quantity.CO2}, r"(eco2|co2 ?eq\w*|equivalent|estimated)", Quantity.ECO2),
    ({Quantity.CO2}, r"(outdoor|outside)", Quantity.OUTDOOR_CO2),
    ({Quantity.PM25}, r"(outdoor|outside)", Quantity.OUTDOOR_PM25),
    ({Quantity.TEMPERATURE}, r"(outdoor|outside)", Quantity.OUTDOOR_TEMPERATURE),
    ({None, Quantity.VOC_PPB, Quantity.VOC_UGM3}, r"t?voc index", Quantity.VOC_INDEX),
    ({None}, r"sen5\d voc", Quantity.VOC_INDEX),
)


def propose_role(domain: str, device_class: str | None, name: str) -> Quantity | None:
    """Return the role that an entity most likely has."""
    role = _BY_DOMAIN.get(domain) or _BY_DEVICE_CLASS.get((domain, device_class))
    if role is None and domain != Platform.SENSOR:
        return None
    words = re.sub(r"[\W_]+", " ", name.lower())
    for roles, pattern, refined in _BY_NAME:
        if role in roles and re.search(rf"\b{pattern}\b", words):
            return refined
    return role
