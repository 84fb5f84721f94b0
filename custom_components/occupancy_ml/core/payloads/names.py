"""What a field's name says that it measures."""

import re
from collections.abc import Sequence

from ..quantities import Quantity

# Metal-oxide chips that report a guess at CO2, under whatever name.
_GUESSERS = re.compile(r"sgp_?30|ccs_?811|ens_?16\d|bme_?68\d|bsec|mq_?135|zmod_?\d")
_CO2 = r"(r?co_?2|carbon_?dioxide)"
_VOC = r"(t?vocs?|volatile_organic_compounds)"
_GAS = r"(gas(es)?|mox|mos|e_?nose)"

_ANY_VOC = (Quantity.VOC_PPB, Quantity.VOC_UGM3)

# The first pattern that matches the end of a name decides. Of several quantities, the unit picks.
_RULES: tuple[tuple[str, tuple[Quantity, ...]], ...] = (
    (r"scd_?\d\d(_\d)?_e_?co_?2", ()),  # Tasmota's running mean of the real CO2 beside it
    (rf"e_?co_?2|{_CO2}_?(e|eq|equivalent)|(equivalent|estimated)_{_CO2}", (Quantity.ECO2,)),
    (_CO2, (Quantity.CO2,)),
    (r"pm_?(2_?5|02)(_?[uμ]?m)?(_weight_concentration)?", (Quantity.PM25,)),
    (rf"{_VOC}_?index|(sen_?5[45x]|sgp_?4[01x])_{_VOC}", (Quantity.VOC_INDEX,)),
    (rf"(sgp_?30|ccs_?811|ens_?16\d|sensor_data_0)_{_VOC}", (Quantity.VOC_PPB,)),
    (_VOC, _ANY_VOC),
    (rf"{_GAS}(_resistance|_raw)?|{_VOC}_raw|tgs_?\d{{3,4}}|mq_?\d+|mp_?503", (Quantity.GAS_RAW,)),
    (rf"({_GAS}|channels?|raw|adc|sensors)(_raw|_channels?|_ch)?_?\d\d?", (Quantity.GAS_RAW,)),
    (r"^\d\d?", (Quantity.GAS_RAW,)),  # a bare list
    (r"temp(erature)?|atmp", (Quantity.TEMPERATURE,)),
    (r"humidity|r?hum|rh", (Quantity.HUMIDITY,)),
    (r"illuminance|illumination|lux", (Quantity.ILLUMINANCE,)),
    (r"noise|sound(_pressure)?(_level)?", (Quantity.SOUND_DB, Quantity.SOUND_LEVEL)),
    (r"(people|person|occupant)s?_count|people|occupants", (Quantity.PEOPLE_COUNT,)),
    (r"wifi_(clients|devices)", (Quantity.WIFI_CLIENTS,)),
    (r"(motion|pir)(_detected|_status)?|occupancy", (Quantity.MOTION,)),
    (r"presence(_detected)?|has_target", (Quantity.PRESENCE,)),
    (r"window(_open|_contact)?", (Quantity.WINDOW,)),
    (r"door(_open)?|contact", (Quantity.DOOR,)),
    (r"power", (Quantity.POWER,)),
)
_PATTERNS = tuple((re.compile(rf"(?:^|_)(?:{pattern})$"), found) for pattern, found in _RULES)

# Before a name, these make it a setting, a statistic, or a reading of something else.
_NOT_THE_ROOM = re.compile(
    r"(^|_)(device|internal|cpu|mcu|chip|board|esp_?32|heater|battery|soil|water|dew|target"
    r"|desired|threshold|alarm|limit|min|max|absolute|sgp30_a|apparent|reactive|tx|channels_\d+)$"
)
_OUTDOORS = {
    Quantity.CO2: Quantity.OUTDOOR_CO2,
    Quantity.TEMPERATURE: Quantity.OUTDOOR_TEMPERATURE,
    Quantity.PM25: Quantity.OUTDOOR_PM25,
}
_UNIT_SUFFIXES = {
    "ppm": "ppm",
    "ppb": "ppb",
    "ugm3": "μg/m³",
    "ug_m3": "μg/m³",
    "mgm3": "mg/m³",
    "mg_m3": "mg/m³",
    "c": "°C",
    "f": "°F",
    "pct": "%",
    "percent": "%",
    "lx": "lx",
    "lux": "lx",
    "db": "dB",
    "dba": "dBA",
    "w": "W",
    "kw": "kW",
}
_SUFFIXES = re.compile(
    rf"(?:_(?:({'|'.join(_UNIT_SUFFIXES)})|value|state|compensated|sensor)){{1,3}}$"
)
_WORD_BREAK = re.compile(r"[\W_]+|(?<=[a-z0-9])(?=[A-Z])")


def plain_name(parts: Sequence[str]) -> str:
    """Join keys or topic levels as lower-case words with underscores."""
    return _WORD_BREAK.sub("_", "_".join(parts)).strip("_").lower()


def meaning(name: str) -> tuple[tuple[Quantity, ...], str | None]:
    """Return the quantities that a plain name may stand for, and the unit that it ends with."""
    unit = None
    if suffixes := _SUFFIXES.search(name):
        name, unit = name[: suffixes.start()], _UNIT_SUFFIXES.get(suffixes[1])
    if unit == "lx":
        return (Quantity.ILLUMINANCE,), unit
    for pattern, quantities in _PATTERNS:
        if match := pattern.search(name):
            return () if _NOT_THE_ROOM.search(name[: match.start()]) else quantities, unit
    return (), unit


def in_context(quantity: Quantity, context: str) -> Quantity | None:
    """Refine a quantity by the words around its name, in the topic and the keys above it."""
    words = context.split("_")
    if quantity is Quantity.DOOR:
        return Quantity.WINDOW if "window" in words else quantity
    if quantity is Quantity.CO2 and _GUESSERS.search(context):
        return Quantity.ECO2
    return _OUTDOORS.get(quantity) if "outdoor" in words or "outside" in words else quantity
