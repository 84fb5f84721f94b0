import pytest
from homeassistant.util import unit_conversion as ha

from occupancy_ml.quantities import Quantity
from occupancy_ml.units import UnitError, convert, units_of

CONVERTERS = {
    Quantity.CO2: ha.UnitlessRatioConverter,
    Quantity.ECO2: ha.UnitlessRatioConverter,
    Quantity.OUTDOOR_CO2: ha.UnitlessRatioConverter,
    Quantity.VOC_PPB: ha.UnitlessRatioConverter,
    Quantity.VOC_UGM3: ha.MassVolumeConcentrationConverter,
    Quantity.PM25: ha.MassVolumeConcentrationConverter,
    Quantity.OUTDOOR_PM25: ha.MassVolumeConcentrationConverter,
    Quantity.TEMPERATURE: ha.TemperatureConverter,
    Quantity.OUTDOOR_TEMPERATURE: ha.TemperatureConverter,
    Quantity.POWER: ha.PowerConverter,
    Quantity.AIRFLOW: ha.VolumeFlowRateConverter,
}


@pytest.mark.parametrize(
    ("quantity", "unit"), [(q, unit) for q in Quantity for unit in units_of(q)]
)
def test_every_unit_converts_as_in_home_assistant(quantity, unit):
    for value in (-40, 0, 68.5):
        expected = value
        if converter := CONVERTERS.get(quantity):
            expected = converter.convert(value, unit, units_of(quantity)[0])
        assert convert(value, unit, quantity) == pytest.approx(expected)


@pytest.mark.parametrize("unit", ["\u00b5g/m³", "\u03bcg/m³", "ug/m3", "UG/M^3"])
def test_micrograms_are_accepted_however_they_are_typed(unit):
    assert convert(12, unit, Quantity.PM25) == 12


@pytest.mark.parametrize(
    ("unit", "quantity"), [("ppb", Quantity.VOC_UGM3), ("μg/m³", Quantity.VOC_PPB)]
)
def test_voc_is_never_converted_between_mass_and_volume(unit, quantity):
    with pytest.raises(UnitError, match=f"use {units_of(quantity)[0]}"):
        convert(100, unit, quantity)


def test_a_raw_gas_channel_may_have_any_unit():
    assert convert(39.5, "kΩ", Quantity.GAS_RAW) == 39.5
