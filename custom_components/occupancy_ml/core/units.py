"""The units in which each quantity is accepted, spelt as Home Assistant spells them."""

from dataclasses import dataclass

from .errors import OccupancyError
from .quantities import Quantity


class UnitError(OccupancyError):
    """A unit that does not measure the quantity."""


@dataclass(frozen=True, slots=True)
class _Scale:
    factor: float = 1.0
    zero: float = 0.0
    """The reading at which the quantity's own unit reads 0."""


_SAME = _Scale()
_CUBIC_FOOT_M3 = 0.3048**3

_TEMPERATURE = {"°C": _SAME, "°F": _Scale(5 / 9, zero=32), "K": _Scale(zero=273.15)}
_PPM = {"ppm": _SAME, "ppb": _Scale(1e-3)}
_MASS = {"μg/m³": _SAME, "mg/m³": _Scale(1e3), "g/m³": _Scale(1e6)}
_PERCENT = {"%": _SAME}

# VOC by mass and by volume stay apart: the factor between them depends on the mix of gases.
_UNITS: dict[Quantity, dict[str, _Scale]] = {
    Quantity.CO2: _PPM,
    Quantity.ECO2: _PPM,
    Quantity.PM25: _MASS,
    Quantity.VOC_PPB: {"ppb": _SAME, "ppm": _Scale(1e3)},
    Quantity.VOC_UGM3: _MASS,
    Quantity.TEMPERATURE: _TEMPERATURE,
    Quantity.HUMIDITY: _PERCENT,
    Quantity.ILLUMINANCE: {"lx": _SAME},
    Quantity.SOUND_DB: {"dB": _SAME, "dBA": _SAME},
    Quantity.POWER: {"W": _SAME, "kW": _Scale(1e3)},
    Quantity.AIRFLOW: {
        "m³/h": _SAME,
        "m³/min": _Scale(60),
        "m³/s": _Scale(3600),
        "L/min": _Scale(0.06),
        "L/s": _Scale(3.6),
        "ft³/min": _Scale(60 * _CUBIC_FOOT_M3),
    },
    Quantity.DAMPER: _PERCENT,
    Quantity.OUTDOOR_CO2: _PPM,
    Quantity.OUTDOOR_TEMPERATURE: _TEMPERATURE,
    Quantity.OUTDOOR_PM25: _MASS,
}

_PLAIN = str.maketrans({"μ": "u", "³": "3", "°": None, "^": None, " ": None})


def _plain(unit: str) -> str:
    # Case folding also turns the micro sign into the Greek letter.
    return unit.casefold().translate(_PLAIN)


_SPELLINGS = {_plain(unit): unit for units in _UNITS.values() for unit in units} | {
    "celsius": "°C",
    "degc": "°C",
    "fahrenheit": "°F",
    "degf": "°F",
    "%rh": "%",
    "lux": "lx",
    "cfm": "ft³/min",
}


def standard_spelling(unit: str) -> str | None:
    """Return a unit as `units_of` spells it, or None if no quantity is measured in it."""
    return _SPELLINGS.get(_plain(unit))


def units_of(quantity: Quantity) -> tuple[str, ...]:
    """Return the accepted units, the quantity's own first. Counts and states have none."""
    return tuple(_UNITS.get(quantity, ()))


def convert(value: float, unit: str | None, quantity: Quantity) -> float:
    """Return a value in the quantity's own unit. A quantity without one is never scaled."""
    if unit is None or (scales := _UNITS.get(quantity)) is None:
        return value
    if (scale := scales.get(unit) or scales.get(standard_spelling(unit) or "")) is None:
        raise UnitError(f"{unit!r} is no unit of {quantity}; use {' or '.join(scales)}")
    return (value - scale.zero) * scale.factor
