"""People whom no on/off sensor shows, and who must stay warm all the same."""

import pytest

from occupancy_ml.control.easing import chance_if_left
from occupancy_ml.household import HouseholdState, HouseholdStatus
from tests.core.occupancy.rig import Rig, share


def sitting_still(kind="office", *others, **settings):
    """Return a zone in which two people moved about for half an hour, and now sit still."""
    rig = Rig(kind, "co2_ppm", "motion", *others, volume_m3=60, **settings)
    rig.air_changes = 2
    rig.until(9, step_min=5)
    rig.people = 2
    rig.move(30)
    return rig


@pytest.mark.parametrize("kind", ["office", "home"])
def test_people_who_seldom_move_are_kept_warm_by_their_steady_breath(kind):
    estimates = sitting_still(kind).run(480)
    assert share(estimates, "in_use") == 1
    assert all(chance_if_left(estimate) is None for estimate in estimates)


def test_a_room_is_let_go_once_its_air_clears():
    rig = sitting_still()
    rig.run(480)
    assert share(rig.run(240, people=0)[60:], "in_use") == 0


def test_the_half_of_a_class_that_stays_is_kept_warm_while_co2_falls():
    rig = Rig("classroom", "co2_ppm", "motion", volume_m3=180)
    rig.until(9, step_min=5)
    rig.people = 28
    rig.move(120)
    estimates = []
    for _ in range(5):
        estimates += rig.run(40, people=14)
        rig.pulse()
    assert share(estimates, "in_use") == 1


def test_a_radar_that_sees_nobody_overrules_steady_co2():
    assert not sitting_still("office", "presence").run(480)[-1].in_use


def test_a_stated_hold_overrules_steady_co2():
    assert share(sitting_still(in_use_hold_s=600).run(480), "in_use") < 1


def test_the_air_of_pets_keeps_no_home_in_use_while_the_household_is_away():
    rig = sitting_still("home")
    rig.zone.set_household(HouseholdState(HouseholdStatus.AWAY, pets=True))
    assert not rig.run(480, people=1)[-1].in_use


def test_saying_nobody_ends_a_hold_on_air_from_other_rooms():
    rig = sitting_still()
    rig.co2_offset = 220
    assert rig.run(240, people=0)[-1].in_use
    rig.correct(occupied=False)
    assert share(rig.run(240), "in_use") == 0


def test_the_air_of_a_sleeping_house_keeps_no_living_room_in_use():
    rig = Rig("living", "co2_ppm", "motion", volume_m3=100, hour=12)
    rig.until(20, step_min=5)
    rig.people = 1  # whose breath still reaches the room from upstairs
    rig.move(120)
    assert share(rig.until(6)[180:], "in_use") == 0


@pytest.mark.parametrize("late_s", [25, 55])
def test_someone_who_locks_up_and_goes_straight_to_bed_is_kept_warm(late_s):
    rig = Rig("home", "door", "motion", hour=20)
    rig.move(160)
    rig.pulse("door")
    rig.now += late_s - 5
    rig.pulse()
    assert share(rig.run(420), "in_use") == 1
