"""The numeric sensors that give evidence of people. A new kind is a `Sensor` and a row here."""

from ...quantities import Quantity
from .air import Gas, Humidity, Temperature
from .base import Sensor
from .co2 import Co2
from .light import Light
from .raised import Power, SoundDb, SoundLevel, WifiClients

SENSORS: dict[Quantity, type[Sensor]] = {
    Quantity.CO2: Co2,
    Quantity.ILLUMINANCE: Light,
    Quantity.SOUND_DB: SoundDb,
    Quantity.SOUND_LEVEL: SoundLevel,
    Quantity.WIFI_CLIENTS: WifiClients,
    Quantity.POWER: Power,
    Quantity.ECO2: Gas,
    Quantity.VOC_PPB: Gas,
    Quantity.VOC_UGM3: Gas,
    Quantity.VOC_INDEX: Gas,
    Quantity.GAS_RAW: Gas,
    Quantity.HUMIDITY: Humidity,
    Quantity.TEMPERATURE: Temperature,
}
