"""Motion, presence, switches and doors."""

import pytest

from occupancy_ml.config import ZoneKind
from occupancy_ml.estimate import Reason
from occupancy_ml.household import HouseholdState, HouseholdStatus
from tests.core.occupancy.rig import Rig, share

HOME = ("door", "motion.hall", "motion.kitchen", "activity.fridge", "activity.toilet")


def potter(rig, minutes=20):
    for _ in range(minutes // 4):
        rig.move(2, "motion.hall")
        rig.pulse("activity.fridge")
        rig.run(2)


@pytest.mark.parametrize("kind", ZoneKind)
@pytest.mark.parametrize("key", ["motion", "presence"])
def test_one_pulse_shows_at_once_in_a_room_that_is_never_used(kind, key):
    rig = Rig(kind, key, "co2_ppm")
    assert rig.run(2 * 1440 + 180, step_min=10)[-1].occupied is False
    rig.now += 1
    estimate = rig.pulse(key)
    assert (estimate.occupied, estimate.source) == (True, key)
    assert estimate.in_use is (kind is ZoneKind.HOME)


def test_occupied_clears_before_in_use():
    rig = Rig("office", "motion", hour=10)
    rig.move(30)
    after = rig.run(120)
    assert 10 < sum(e.occupied for e in after) < 40
    assert 40 < sum(e.in_use for e in after) < 90


def test_a_stated_hold_runs_from_when_the_room_reads_empty():
    rig = Rig("office", "motion", hour=10, in_use_hold_s=300)
    rig.move(30)
    after = rig.run(120)
    assert sum(e.in_use for e in after) - sum(e.occupied for e in after) == pytest.approx(5, abs=1)


def test_a_radar_holds_a_still_person_and_lets_go_within_minutes():
    rig = Rig("office", "presence", hour=10)
    rig.set("presence", 1)
    assert share(rig.run(300)) == 1
    rig.set("presence", 0)
    assert share(rig.run(60)[10:]) == 0


@pytest.mark.parametrize("kind", ["living", "home"])
def test_a_door_left_open_all_night_is_not_a_person(kind):
    rig = Rig(kind, "door", "motion", hour=18)
    rig.until(22)
    rig.set("door", 1)
    assert share(rig.until(7)[20:]) == 0


def test_someone_behind_a_shut_door_is_kept_for_longer():
    def minutes_kept(door):
        rig = Rig("office", "door", "motion", hour=10)
        rig.set("door", 1)
        rig.run(1)
        rig.set("door", door)
        rig.run(1)
        rig.move(10)
        return sum(e.occupied for e in rig.run(240))

    assert minutes_kept(door=0) > 2 * minutes_kept(door=1)


@pytest.mark.parametrize("kind", ["bedroom", "home"])
def test_heating_stays_on_overnight_after_evening_activity(kind):
    rig = Rig(kind, "motion", hour=19)
    rig.move(10)
    assert share(rig.until(7), "in_use") == 1
    assert rig.until(14)[-1].in_use is False
    assert share(rig.until(7), "in_use") == 0


def test_a_home_empties_only_if_the_door_comes_last():
    rig = Rig("home", *HOME, hour=9)
    rig.pulse("door")
    potter(rig)
    assert share(rig.run(60)) == 1
    assert rig.estimate.reason is Reason.NOT_LEFT
    potter(rig)
    rig.pulse("door")
    assert share(rig.run(300)[5:]) == 0
    assert (rig.estimate.reason, rig.estimate.in_use) == (Reason.LEFT, False)
    assert rig.pulse("door").occupied


def test_a_sensor_that_fires_in_an_empty_home_stops_counting():
    rig = Rig("home", *HOME, hour=8)
    for _ in range(2):
        potter(rig)
        rig.pulse("door")
        away = []
        for _ in range(24):
            away += rig.run(20)
            away.append(rig.pulse("motion.kitchen"))
        rig.pulse("door")
        potter(rig)
        rig.until(8, step_min=5)
    assert share(away[5:]) == 0
    assert rig.evidence("motion.kitchen").trust < 0.3 < 0.9 < rig.evidence("motion.hall").trust


def test_two_sensors_that_fire_in_an_empty_home_do_not_vouch_for_each_other():
    rig = Rig("home", *HOME, "motion.attic", hour=8)
    for faulty in (["motion.kitchen"], *[["motion.kitchen", "motion.attic"]] * 2):
        potter(rig, 120)
        rig.pulse("door")
        away = []
        for key in faulty * (24 // len(faulty)):
            away += rig.run(20)
            rig.pulse(key)
        rig.pulse("door")
        potter(rig, 120)
        rig.until(8, step_min=5)
    assert share(away[5:]) == 0
    assert rig.evidence("motion.attic").trust < 0.5


def test_the_only_sensor_in_daily_use_is_not_taken_for_faulty():
    rig = Rig("home", "door", "motion", "activity.oven", "activity.safe", "activity.iron", hour=9)
    for _ in range(5):
        rig.pulse("door")
        rig.until(17, step_min=5)
        rig.pulse("door")
        evening = []
        for _ in range(12):
            evening += rig.move(4) + rig.run(15)
        rig.pulse("activity.oven")
        rig.until(9, step_min=5)
    assert share(evening) == 1
    assert rig.evidence("motion").trust > 0.9


def test_a_bed_that_sees_every_night_says_nothing_of_the_day():
    def quiet_afternoon(*bed):
        rig = Rig("home", *HOME, *bed, hour=22)
        for _ in range(3):
            potter(rig)
            rig.readings |= dict.fromkeys(bed, 1)
            rig.until(9, step_min=5)
            rig.readings |= dict.fromkeys(bed, 0)
            rig.until(12, step_min=5)
            potter(rig, 60)
            afternoon = rig.until(22, step_min=5)
        return share(afternoon)

    assert quiet_afternoon("presence.bed") > 0.8 * quiet_afternoon() > 0


def test_a_sleeper_stays_warm_when_another_leaves_and_is_known_the_next_time():
    rig = Rig("home", *HOME, "presence.bed", hour=23)
    mornings = []
    for _ in range(2):
        rig.set("presence.bed", 1)
        rig.until(8, step_min=5)
        potter(rig)
        rig.pulse("door")
        mornings.append(rig.until(11))
        rig.set("presence.bed", 0)
        potter(rig)
        rig.until(23, step_min=5)
    assert share(mornings[0], "in_use") == share(mornings[1]) == 1


def test_a_phone_holds_a_home_and_its_absence_empties_it():
    rig = Rig("home", "tracker", "motion", hour=9)
    assert rig.set("tracker", 1).reason is Reason.TRACKER
    rig.move(10)
    assert share(rig.run(300)) == 1
    rig.set("tracker", 0)
    assert rig.run(60)[-1].reason is Reason.HOUSEHOLD_AWAY
    assert rig.estimate.in_use is False


@pytest.mark.parametrize("hours", [9, 48])
def test_a_radar_that_stays_on_with_raised_co2_is_believed(hours):
    rig = Rig("bedroom", "presence", "co2_ppm", hour=22)
    rig.set("presence", 1)
    assert share(rig.run(hours * 60, people=1, step_min=5)) == 1
    assert not rig.zone.stuck_sources


def test_a_radar_that_stays_on_in_fresh_air_is_discounted_until_it_clears():
    rig = Rig("office", "presence", "co2_ppm")
    rig.set("presence", 1)
    assert rig.run(48 * 60, step_min=5)[-1].occupied is False
    assert rig.zone.stuck_sources == {"presence"}
    assert rig.evidence("presence").trust == 0
    rig.set("presence", 0)
    assert not rig.zone.stuck_sources
    assert rig.set("presence", 1).occupied


@pytest.mark.parametrize("pets", [True, False])
def test_pulses_while_everyone_is_away_neither_heat_nor_teach_a_routine(pets):
    rig = Rig("living", "motion", "co2_ppm")
    rig.zone.set_household(HouseholdState(HouseholdStatus.AWAY, pets=pets))
    estimates = []
    for _ in range(9):
        estimates += rig.until(10, step_min=10)
        for _ in range(12):
            estimates.append(rig.pulse())
            rig.now -= 5
            estimates += rig.run(10, step_min=2)
    assert share(estimates, "in_use") == 0
    assert rig.zone.next_arrival() is None


def test_steady_movement_is_a_person_even_with_every_phone_away():
    rig = Rig("living", "motion", hour=18)
    rig.zone.set_household(HouseholdState(HouseholdStatus.AWAY))
    rig.run(60)
    assert rig.pulse().occupied
    assert rig.move(30)[-1].in_use


def test_a_pet_that_passes_now_and_then_heats_no_room_while_people_are_home():
    rig = Rig("living", "motion", hour=8)
    rig.zone.set_household(HouseholdState(HouseholdStatus.HOME, pets=True))
    day = []
    for _ in range(12):
        rig.pulse()
        day += rig.run(50)
    assert share(day, "in_use") == 0


def test_someone_who_stays_up_after_the_household_s_bedtime_is_no_pet():
    rig = Rig("living", "motion", hour=22)
    rig.zone.set_household(HouseholdState(HouseholdStatus.HOME, pets=True))
    rig.move(30)
    rig.zone.set_household(HouseholdState(HouseholdStatus.ASLEEP, pets=True))
    night = []
    for _ in range(10):
        night += rig.run(15)
        rig.pulse()
    assert share(night) == 1


def test_a_phone_that_leaves_the_network_at_night_does_not_empty_a_home():
    rig = Rig("home", "tracker", "motion", hour=21)
    rig.set("tracker", 1)
    rig.until(22.5)
    rig.move(20)
    rig.run(40)
    rig.set("tracker", 0)
    assert share(rig.until(7), "in_use") == 1


def test_a_home_that_is_set_up_while_everyone_sleeps_is_kept_warm():
    assert share(Rig("home", "door", "motion", hour=2).until(5.5), "in_use") == 1


def test_a_home_with_no_door_sensor_finds_the_sensor_that_fires_by_itself():
    rig = Rig("home", "motion.hall", "motion.kitchen", "motion.attic", hour=7)

    def move_about(hours):
        for key in ("motion.hall", "motion.kitchen") * 5 * hours:
            rig.move(6, key)

    for _ in range(8):
        move_about(1)
        away = []
        while rig.local.hour < 18:
            away += rig.run(40, step_min=5)
            rig.pulse("motion.attic")
        move_about(4)
        rig.until(7, step_min=5)
    assert share(away) < 0.4
    assert rig.evidence("motion.attic").trust < 0.3 < rig.evidence("motion.hall").trust


def test_one_movement_behind_a_shut_door_is_a_stay():
    rig = Rig("office", "door", "motion", hour=10)
    rig.pulse("door")
    rig.run(1)
    rig.pulse()
    assert share(rig.run(40)[5:], "in_use") == 1


def test_someone_who_comes_back_as_the_hold_runs_out_stays_warm():
    rig = Rig("office", "motion", hour=10, in_use_hold_s=600)
    rig.move(30)
    while rig.estimate.occupied:
        rig.run(1)
    rig.run(8)
    assert share(rig.move(20), "in_use") == 1


@pytest.mark.parametrize(("kind", "hour"), [("office", 10), ("living", 10), ("bedroom", 20)])
def test_someone_who_shuts_the_door_and_crosses_the_room_is_kept_warm(kind, hour):
    rig = Rig(kind, "door", "motion", hour=hour)
    rig.pulse("door")
    rig.now += 12
    rig.pulse(seconds=60)
    assert share(rig.run(40)[5:], "in_use") == 1


@pytest.mark.parametrize("late_s", [25, 45])
def test_a_sensor_that_fires_just_after_the_front_door_keeps_no_home_occupied(late_s):
    rig = Rig("home", "door", "motion", hour=7)
    rig.move(60)
    rig.pulse("door")
    rig.now += late_s
    rig.pulse()
    assert share(rig.run(240)[5:]) == 0


def test_someone_who_stays_behind_and_keeps_still_is_kept_warm_for_a_while():
    rig = Rig("living", "door", "motion", hour=11)
    rig.move(60)
    rig.pulse("door")
    assert share(rig.run(28), "in_use") == 1


def test_a_nap_behind_a_shut_door_is_kept_warm():
    rig = Rig("bedroom", "door", "motion", hour=11)
    rig.pulse("door")
    rig.run(1)
    rig.move(60)
    assert share(rig.run(140), "in_use") == 1
