from itertools import pairwise

import pytest

from occupancy_ml.air.forecast import Obstacle
from tests.core.air.forecast_rig import Room


def first_lesson(room, ppm_per_min=20, **readings):
    """Return the outlook of each minute until the limit is crossed, in a zone new that morning."""
    room.run(60, **readings)
    outlooks = []
    while room.ppm < room.forecaster.co2_limit_ppm:
        outlooks += room.run(1, ppm_per_min, **readings)
    return outlooks


@pytest.mark.parametrize(("ppm_per_min", "limit_ppm"), [(12, 1000), (25, 1000), (25, 1400)])
def test_the_first_lesson_is_warned_of_in_good_time(ppm_per_min, limit_ppm):
    room = Room()
    room.forecaster.co2_limit_ppm = limit_ppm
    outlooks = first_lesson(room, ppm_per_min)
    warned = [outlook for outlook in outlooks if outlook.ventilate]
    assert 10 <= len(warned) <= 45
    assert warned == outlooks[-len(warned) :]
    assert warned[-10].limit_at == pytest.approx(room.time, abs=10 * 60)
    assert len({outlook.limit_at for outlook in warned}) <= 5


def test_a_room_that_settles_under_the_limit_gets_no_warning():
    room = Room()
    assert not any(outlook.warning for outlook in room.run(60) + room.run(300, ppm_per_min=5))


def test_airing_for_the_advised_time_ends_the_warning():
    room = Room("window")
    first_lesson(room, window=0)
    crossed_at = room.time
    outlook = room.run(20, ppm_per_min=20)[-1]
    assert outlook.limit_at == pytest.approx(crossed_at, abs=5 * 60)
    airing = room.run(outlook.open_for_min, changes_per_h=5, window=1)
    assert (airing[0].ventilate, airing[0].obstacle) == (False, Obstacle.WINDOW_OPEN)
    assert 500 < room.ppm < 700
    outlook = room.run(10, window=0)[-1]
    assert (outlook.warning, outlook.limit_at, outlook.open_for_min) == (False, None, None)


def test_the_advised_time_follows_how_well_the_window_airs():
    def advised_min(changes_per_h):
        room = Room("window")
        for _ in range(3):
            first_lesson(room, window=0)
            room.run(12, changes_per_h=changes_per_h, window=1)
        return first_lesson(room, window=0)[-1].open_for_min

    assert advised_min(9) <= 10
    assert advised_min(3) >= 20


@pytest.mark.parametrize(
    ("readings", "obstacle"),
    [
        ({"outdoor_pm25_ugm3": 60}, Obstacle.OUTDOOR_PM25),
        ({"outdoor_pm25_ugm3": 40, "pm25_ugm3": 4}, Obstacle.OUTDOOR_PM25),
        ({"outdoor_pm25_ugm3": 12, "pm25_ugm3": 4}, None),
        ({"outdoor_pm25_ugm3": 25}, None),
        ({"outdoor_co2_ppm": 1100}, Obstacle.OUTDOOR_CO2),
        ({"outdoor_pm25_ugm3": 60, "pm25_ugm3": 80}, None),
        ({"outdoor_pm25_ugm3": 5, "outdoor_co2_ppm": 440}, None),
    ],
)
def test_no_window_is_advised_into_worse_air(readings, obstacle):
    outlooks = first_lesson(Room(*readings), **readings)
    assert (outlooks[-1].warning, outlooks[-1].obstacle) == (True, obstacle)
    assert any(outlook.ventilate or outlook.open_for_min for outlook in outlooks) == (not obstacle)


@pytest.mark.parametrize(("outdoor_ugm3", "ventilate"), [(10, True), (45, True), (120, False)])
def test_only_bad_air_outside_speaks_against_airing_bad_air(outdoor_ugm3, ventilate):
    room = Room("outdoor_pm25_ugm3", "pm25_ugm3")
    outlook = room.run(120, ppm_per_min=50, outdoor_pm25_ugm3=outdoor_ugm3, pm25_ugm3=6)[-1]
    assert room.ppm > 3000
    assert outlook.ventilate is ventilate


def test_advice_holds_while_co2_hovers_at_the_limit():
    room = Room()
    first_lesson(room)
    outlooks = room.run(240, ppm_per_min=7.6)
    assert all(outlook.ventilate for outlook in outlooks)
    assert len({(outlook.limit_at, outlook.open_for_min) for outlook in outlooks}) <= 4


def test_a_warning_outlasts_a_restart_but_not_a_night():
    room = Room()
    first_lesson(room)
    assert Room().take_over(room).outlook == room.outlook
    for co2_ppm, warning in ((1000, True), (450, False)):
        morning = Room().take_over(room, after_s=12 * 3600)
        morning.read(co2_ppm=co2_ppm)
        assert morning.outlook.warning in (None, warning)
        morning.read(co2_ppm=co2_ppm)
        assert morning.outlook.warning is warning
        assert (morning.outlook.limit_at or morning.time) > morning.time - 300


@pytest.mark.parametrize("changes_per_h", [0.3, 1.2])
def test_air_changes_are_measured_after_people_leave(changes_per_h):
    room = Room("motion")
    outlooks = room.run(60, motion=0)
    assert outlooks[-1].air_changes_per_h is None
    for _ in range(3):
        outlooks += room.run(90, 20, changes_per_h, motion=1)
        outlooks += room.run(600, 0, changes_per_h, motion=0)
    assert outlooks[-1].air_changes_per_h == pytest.approx(changes_per_h, rel=0.25)
    assert sum(a.air_changes_per_h != b.air_changes_per_h for a, b in pairwise(outlooks)) <= 3
