from math import inf, nan

import pytest

from occupancy_ml.config import Source
from occupancy_ml.inputs import Inputs
from occupancy_ml.quantities import Quantity

CO2 = Source(Quantity.CO2, periodic=True)
MOTION = Source(Quantity.MOTION)


def hear(times):
    inputs = Inputs([CO2])
    for time in times:
        inputs.observe(CO2.key, 600, time)
    return inputs


def co2_at(inputs, time):
    inputs.expire(time)
    return list(inputs.values(Quantity.CO2))


@pytest.mark.parametrize("value", [0, 65535, -1, nan, inf, None])
def test_an_impossible_reading_leaves_no_value(value):
    inputs = hear([0])
    assert inputs.observe(CO2.key, value, 60).value is None


def test_a_periodic_source_is_stale_after_three_usual_intervals():
    inputs = hear(range(0, 1501, 300))
    assert co2_at(inputs, 1500 + 900) == [600]
    assert co2_at(inputs, 1500 + 901) == []


def test_one_outage_is_not_taken_for_a_rhythm():
    inputs = hear([0, 60, 120, 3000, 3060])
    assert co2_at(inputs, 3060 + 181) == []


def test_a_quiet_motion_sensor_is_not_dead():
    inputs = Inputs([MOTION])
    inputs.observe(MOTION.key, 0, 0)
    inputs.expire(60 * 86_400)
    assert list(inputs.values(Quantity.MOTION)) == [0]


def test_our_own_downtime_is_not_held_against_a_source():
    inputs = hear(range(0, 301, 60))
    inputs.resume(1200, keep=True)
    assert co2_at(inputs, 1560) == [600]


def test_kinds_of_voc_reading_stay_apart():
    kinds = (Quantity.VOC_PPB, Quantity.VOC_UGM3, Quantity.VOC_INDEX)
    inputs = Inputs(Source(kind) for kind in kinds)
    inputs.observe("voc_ppb", 100, 0)
    assert [list(inputs.values(kind)) for kind in kinds] == [[100], [], []]
