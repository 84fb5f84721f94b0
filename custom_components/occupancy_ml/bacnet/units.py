"""BACnet's engineering units, and the way between them and ours."""

from enum import IntEnum

from ..core.quantities import Quantity
from ..core.units import convert, units_of


class Unit(IntEnum):
    """The units that we know, by their BACnet number."""

    PERCENT_RH = 29
    LUX = 37
    WATTS = 47
    KILOWATTS = 48
    CELSIUS = 62
    KELVIN = 63
    FAHRENHEIT = 64
    CFM = 84
    M3_S = 85
    L_S = 87
    L_MIN = 88
    NONE = 95
    PPM = 96
    PPB = 97
    PERCENT = 98
    M3_H = 135
    M3_MIN = 165
    DECIBELS = 199
    MG_M3 = 218
    UG_M3 = 219
    DECIBELS_A = 232


SYMBOLS: dict[int | None, str] = {
    Unit.PERCENT_RH: "%",
    Unit.LUX: "lx",
    Unit.WATTS: "W",
    Unit.KILOWATTS: "kW",
    Unit.CELSIUS: "°C",
    Unit.KELVIN: "K",
    Unit.FAHRENHEIT: "°F",
    Unit.CFM: "ft³/min",
    Unit.M3_S: "m³/s",
    Unit.L_S: "L/s",
    Unit.L_MIN: "L/min",
    Unit.PPM: "ppm",
    Unit.PPB: "ppb",
    Unit.PERCENT: "%",
    Unit.M3_H: "m³/h",
    Unit.M3_MIN: "m³/min",
    Unit.DECIBELS: "dB",
    Unit.MG_M3: "mg/m³",
    Unit.UG_M3: "μg/m³",
    Unit.DECIBELS_A: "dBA",
}


def measures(unit: int | None, quantity: Quantity) -> bool:
    """Return whether a unit is one of the quantity's."""
    return SYMBOLS.get(unit) in units_of(quantity)


def from_unit(value: float, unit: int | None, quantity: Quantity) -> float:
    """Return a point's value in the quantity's own unit."""
    return convert(value, SYMBOLS.get(unit), quantity)


def to_unit(value: float, unit: int | None, quantity: Quantity) -> float:
    """Return a value of the quantity in a point's unit."""
    zero = from_unit(0, unit, quantity)
    return (value - zero) / (from_unit(1, unit, quantity) - zero)
