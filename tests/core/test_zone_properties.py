"""What must hold for any mix of sensors and any stream of readings."""

import json
from math import inf, nan
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, strategies as st

from occupancy_ml.config import ZoneConfig, ZoneKind
from occupancy_ml.household import HouseholdState, HouseholdStatus
from occupancy_ml.observations import Correction, Observation, Period
from occupancy_ml.quantities import Quantity
from occupancy_ml.zone import Zone
from occupancy_ml_tools.simulation.rooms import MONDAY
from tests.core.occupancy.rig import DAY, HOUR, Rig, source, stored

WILD = (None, nan, inf, -1e9, -100, 0, 0.001, 1, 20, 100, 420, 450, 900, 5000, 40_000, 1e6, 1e9)
GAPS_S = (-5000, 0, 0.001, 1, 20, 60, 60, 60, 300, 600, 2000, 5 * HOUR)
COMMON = (Quantity.MOTION, Quantity.PRESENCE, Quantity.DOOR, Quantity.CO2)


@st.composite
def stories(draw):
    """Draw a zone's settings, and a list of things that happen to it."""
    quantities = st.sampled_from(COMMON) | st.sampled_from(Quantity)
    keys = [f"{q}.{n}" for n, q in enumerate(draw(st.lists(quantities, min_size=1, max_size=7)))]
    config = ZoneConfig(
        kind=draw(st.sampled_from(ZoneKind)),
        sources=tuple(map(source, keys)),
        time_zone=ZoneInfo("Australia/Adelaide"),
        capacity=draw(st.sampled_from([None, 2])),
    )
    random = draw(st.randoms(use_true_random=True))
    time, events = MONDAY + random.uniform(0, 7 * DAY), []
    for _ in range(120):
        time += random.choice(GAPS_S)
        chosen = random.choice(config.sources)
        value = random.choice((0, 0, 1, 1, None) if chosen.quantity.is_binary else WILD)
        count = random.choice((0, 1, 7))
        period = random.choice((None, Period(time - 3 * HOUR, time - HOUR)))
        household = HouseholdState(random.choice(list(HouseholdStatus)), random.random() < 0.5)
        happenings = (
            Observation(time, chosen.key, value),
            Correction(time, count > 0, count, period),
        )
        events.append((time, household, random.choices(happenings, (30, 1))[0]))
    return config, events


def play(zone, events):
    outputs = []
    for time, household, happening in events:
        zone.set_household(household)
        (zone.observe if isinstance(happening, Observation) else zone.correct)(happening)
        outputs.append((zone.advance(time), zone.air, zone.next_arrival(), zone.explain()))
    return outputs


@given(stories())
def test_any_input_gives_a_coherent_estimate(story):
    config, events = story
    for estimate, *_ in play(Zone(config), events):
        if estimate.occupied is None:
            assert (estimate.in_use, estimate.count, estimate.probability) == (None, None, None)
        else:
            assert 0 <= estimate.probability <= 1
            assert 0 <= estimate.count_low <= estimate.count <= estimate.count_high
            assert (estimate.count > 0) == estimate.occupied


@given(stories(), st.integers(0, 119))
def test_output_depends_only_on_the_past(story, cut):
    config, events = story
    assert play(Zone(config), events)[:cut] == play(Zone(config), events[:cut])


@given(stories(), st.integers(0, 119))
def test_saving_and_restoring_at_any_point_changes_nothing(story, cut):
    config, events = story
    zone, twin = Zone(config), Zone(config)
    play(zone, events[:cut])
    state = zone.to_state()
    expected = play(zone, events[cut:])  # which must leave the saved state alone
    if cut:  # the building saves the household, and news of it calls for a step
        twin.set_household(events[cut - 1][1])
    twin.restore(stored(state))
    assert play(twin, events[cut:]) == expected
    assert twin.to_state() == zone.to_state()


@pytest.mark.parametrize("step_min", [2, 5, 10])
def test_the_sampling_rate_barely_matters(step_min):
    def day(step_min):
        rig = Rig("office", "co2_ppm", volume_m3=80)
        plan = [(9, 0), (12, 3), (14, 0), (17, 2), (0, 0)] * 2
        estimates = [e for hour, people in plan for e in rig.until(hour, people, step_min)]
        return estimates[10 // step_min - 1 :: 10 // step_min]

    pairs = list(zip(day(1), day(step_min), strict=True))
    assert sum(a.occupied != b.occupied for a, b in pairs) / len(pairs) < 0.05
    assert sum(abs(a.count - b.count) for a, b in pairs) / sum(a.count for a, _ in pairs) < 0.25


def test_state_stays_bounded():
    rig = Rig("office", "co2_ppm", "motion", "sound_db")
    rig.readings["sound_db"] = lambda: 35 + rig.people * rig.random.random()
    sizes = []
    for _ in range(2):
        for _ in range(56):
            rig.until(9, 0, step_min=30)
            rig.pulse()
            rig.now -= 5
            rig.correct(occupied=True, count=2)
            rig.until(17, 2, step_min=30)
        sizes.append(len(json.dumps(rig.zone.to_state())))
    assert sizes[1] < 1.05 * sizes[0] < 40_000
