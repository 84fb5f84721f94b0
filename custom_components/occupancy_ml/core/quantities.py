"""What a sensor can measure, and which values are possible."""

from enum import StrEnum


class Quantity(StrEnum):
    """A kind of reading in one fixed unit. The value is its column name in a recording."""

    MOTION = "motion"
    PRESENCE = "presence"  # radar, bed or seat: senses a person who keeps still
    DOOR = "door"  # an entrance of the zone; 1 is open
    WINDOW = "window"
    ACTIVITY = "activity"  # a switch that a person works: each change is a sign of life
    TRACKER = "tracker"  # 1 while a person's phone is at home
    SCHEDULED = "scheduled"  # 1 during a booking or lesson
    PEOPLE_COUNT = "people_count"
    CO2 = "co2_ppm"
    ECO2 = "eco2_ppm"  # a gas sensor's guess at CO2: it never counts people or grades the air
    PM25 = "pm25_ugm3"
    VOC_PPB = "voc_ppb"
    VOC_UGM3 = "voc_ugm3"
    VOC_INDEX = "voc_index"
    GAS_RAW = "gas_raw"  # one metal-oxide channel, in any unit
    TEMPERATURE = "temperature_c"
    HUMIDITY = "humidity_pct"
    ILLUMINANCE = "illuminance_lx"
    SOUND_DB = "sound_db"
    SOUND_LEVEL = "sound_level"
    WIFI_CLIENTS = "wifi_clients"
    POWER = "power_w"
    AIRFLOW = "airflow_m3h"
    DAMPER = "damper_pct"
    OUTDOOR_CO2 = "outdoor_co2_ppm"
    OUTDOOR_TEMPERATURE = "outdoor_temperature_c"
    OUTDOOR_PM25 = "outdoor_pm25_ugm3"

    @property
    def is_binary(self) -> bool:
        """Whether the quantity is an on/off state, read as 1 or 0."""
        return self not in _POSSIBLE

    def is_possible(self, value: float) -> bool:
        """Return whether a working sensor could report the value. NaN never passes."""
        if (limits := _POSSIBLE.get(self)) is None:
            return value in (0, 1)
        return limits[0] <= value <= limits[1]


# A badly calibrated CO2 sensor reads well under outdoor air; a dropout reads 0 or 65535.
_CO2_PPM = (150, 40_000)

_POSSIBLE: dict[Quantity, tuple[float, float]] = {
    Quantity.PEOPLE_COUNT: (0, 10_000),
    Quantity.CO2: _CO2_PPM,
    Quantity.ECO2: (150, 60_000),
    Quantity.PM25: (0, 2_000),
    Quantity.VOC_PPB: (0, 60_000),
    Quantity.VOC_UGM3: (0, 300_000),
    Quantity.VOC_INDEX: (0, 500),
    Quantity.GAS_RAW: (-1e9, 1e9),
    Quantity.TEMPERATURE: (-30, 70),
    Quantity.HUMIDITY: (0, 100),
    Quantity.ILLUMINANCE: (0, 200_000),
    Quantity.SOUND_DB: (-120, 150),  # microphones report dB below full scale
    Quantity.SOUND_LEVEL: (0, 1e6),
    Quantity.WIFI_CLIENTS: (0, 10_000),
    Quantity.POWER: (0, 1e7),
    Quantity.AIRFLOW: (0, 1e6),
    Quantity.DAMPER: (0, 100),
    Quantity.OUTDOOR_CO2: _CO2_PPM,
    Quantity.OUTDOOR_TEMPERATURE: (-70, 60),
    Quantity.OUTDOOR_PM25: (0, 2_000),
}
