"""CO2 and the other numeric sensors."""

from math import pi, sin
from statistics import median

import pytest

from occupancy_ml.estimate import Reason
from occupancy_ml.occupancy.context import HouseholdState, HouseholdStatus
from tests.core.occupancy.rig import Rig, share


def air_changes(rig):
    learned = rig.zone.to_state()["estimator"]["fusion"]["sources"]["co2_ppm"]["model"][
        "air_changes"
    ]
    return learned["total"] / learned["weight"]


@pytest.mark.parametrize("hour", [2, 10])
def test_co2_alone_finds_a_person_on_the_first_day_and_lets_them_go(hour):
    rig = Rig("office", "co2_ppm")
    assert share(rig.until(hour)) == 0
    assert share(rig.run(120, people=1)[20:]) == 1
    assert rig.estimate.reason is Reason.CO2
    assert share(rig.run(180, people=0)[30:]) < 0.03


def test_a_room_that_is_already_full_at_the_start_is_not_taken_for_empty():
    rig = Rig("office", "co2_ppm", hour=10)
    rig.air.ppm = rig.air.sensed_ppm = 1240
    assert share(rig.run(240, people=2)[5:]) == 1


@pytest.mark.parametrize(("volume_m3", "people"), [(35, 1), (100, 5), (200, 25)])
def test_the_count_follows_the_co2_balance(volume_m3, people):
    rig = Rig("office", "co2_ppm", volume_m3=volume_m3)
    rig.air_changes = 2
    rig.work(2, people=people)
    rig.until(9)
    day = rig.until(17, people)[30:]
    assert median(e.count for e in day) == pytest.approx(people, rel=0.3)
    assert all(e.count_low <= people <= e.count_high for e in day)


@pytest.mark.parametrize("per_hour", [0.5, 2])
def test_the_air_change_rate_is_learned_roughly(per_hour):
    rig = Rig("office", "co2_ppm")
    rig.air_changes = per_hour
    rig.work(3, people=2)
    assert air_changes(rig) == pytest.approx(per_hour, rel=0.4)


def test_measured_airflow_keeps_the_count_when_the_fan_speeds_up():
    rig = Rig("office", "co2_ppm", "airflow_m3h", volume_m3=100)
    rig.readings["airflow_m3h"] = lambda: 100 * rig.air_changes
    rig.until(9)
    rig.run(180, people=6)
    rig.air_changes = 6
    assert rig.run(120)[-1].count == pytest.approx(6, abs=2)


@pytest.mark.parametrize("step_min", [1, 5])
def test_a_recalibration_is_no_exit_and_teaches_no_air_change_rate(step_min):
    rig = Rig("office", "co2_ppm")
    rig.co2_offset = 400
    rig.work(2, people=2)
    rig.until(9)
    rig.until(14, people=2, step_min=step_min)
    before = air_changes(rig)
    rig.co2_offset = 0
    assert share(rig.until(17, step_min=step_min)) == 1
    assert air_changes(rig) == pytest.approx(before, rel=0.05)
    assert share(rig.until(8, people=0)[45:]) == 0


def test_a_recalibration_upwards_is_no_arrival():
    rig = Rig("office", "co2_ppm")
    rig.until(23)
    rig.co2_offset = 250
    assert share(rig.until(22)) == 0


def test_a_holiday_after_four_busy_weeks_is_empty():
    rig = Rig("office", "co2_ppm", "motion")
    rig.readings["motion"] = lambda: float(rig.people and rig.random.random() < 0.7)
    rig.work(28)
    holiday = rig.until(0)
    assert share(holiday) == share(holiday, "in_use") == 0


def test_the_clock_does_not_fill_a_room_that_nobody_uses():
    assert share(Rig("office", "co2_ppm").run(7 * 1440, step_min=5)) < 0.02


def test_breath_shows_someone_in_a_dark_and_silent_room():
    rig = Rig("office", "co2_ppm", "illuminance_lx", "sound_db", "power_w")
    rig.readings = {"illuminance_lx": 0, "sound_db": 32, "power_w": 5}
    rig.until(9)
    assert share(rig.run(180, people=1)[30:]) == 1


def test_a_still_reader_is_kept_by_their_breath():
    rig = Rig("living", "co2_ppm", "motion")
    rig.until(10)
    rig.people = 1
    rig.move(10)
    assert share(rig.run(180)) == 1


def test_someone_who_never_leaves_is_not_taken_for_a_drifted_sensor():
    rig = Rig("living", "co2_ppm", hour=18, volume_m3=60)
    assert share(rig.run(4 * 1440, people=1, step_min=5)[6:], "in_use") > 0.98


def test_a_sleeper_with_no_phone_is_there_all_night():
    rig = Rig("bedroom", "co2_ppm", "motion", hour=18, volume_m3=35)
    rig.air_changes, rig.air.ppm, rig.air.sensed_ppm = 0.5, 600, 600
    rig.until(22.5)
    rig.pulse()
    assert share(rig.until(6.5, people=1)) == 1
    assert rig.air.ppm > 1300


def test_darkness_does_not_drop_a_sleeper():
    rig = Rig("bedroom", "motion", "illuminance_lx", hour=12)
    for _ in range(4):
        rig.readings["illuminance_lx"] = 0
        rig.until(22.5, step_min=5)
        rig.readings["illuminance_lx"] = 150
        rig.move(20)
        rig.readings["illuminance_lx"] = 0
        assert share(rig.until(6, step_min=5)) == 1


def test_daylight_is_not_a_person_and_a_lamp_is():
    rig = Rig("office", "illuminance_lx")

    def daylight():
        return 600 * max(sin(pi * (rig.now % 86_400 / 3600 - 6) / 12), 0)

    rig.readings["illuminance_lx"] = daylight
    assert share(rig.run(2 * 1440 + 480)) == 0
    rig.readings["illuminance_lx"] = lambda: daylight() + 400
    assert share(rig.run(120)[1:]) == 1
    assert (rig.estimate.reason, rig.estimate.source) == (Reason.LIGHT, "illuminance_lx")


@pytest.mark.parametrize(
    ("key", "idle", "rise"),
    [
        ("sound_db", 35, 8),
        ("sound_level", 0.05, 0.6),
        ("power_w", 40, 150),
        ("wifi_clients", 3, 4),
        ("voc_ppb", 60, 100),
        ("gas_raw", 0.4, 0.1),
    ],
)
def test_a_sensor_on_its_own_learns_what_busy_looks_like(key, idle, rise):
    rig = Rig("office", key)
    rig.readings[key] = lambda: idle + rig.people * rise * rig.random.uniform(0.5, 1.5)
    rig.work(8)
    assert share(rig.until(9, step_min=5)) == 0
    assert share(rig.until(17, people=1, step_min=5)) > 0.9
    rig.until(0, people=0, step_min=5)
    assert share(rig.until(0, step_min=5)) == 0


def test_a_gas_element_whose_resistance_falls_leaves_nobody_cold():
    rig = Rig("office", "gas_raw")
    rig.readings["gas_raw"] = lambda: 90_000 - rig.people * 20_000 * rig.random.uniform(0.5, 1.5)
    rig.work(8)
    rig.until(9, step_min=5)
    assert all(e.in_use is not False for e in rig.until(17, people=1, step_min=5)[3:])


def test_people_are_found_on_bright_days_when_their_lamp_stays_off():
    rig = Rig("office", "co2_ppm", "illuminance_lx")
    rig.readings["illuminance_lx"] = lambda: 400 * rig.people * (rig.local.weekday() < 3)
    rig.work(3)
    rig.until(9, step_min=5)
    day = rig.until(17, people=1, step_min=5)[6:]
    assert share(day, "in_use") == 1
    assert share(day) > 0.98


def test_a_sensor_that_says_nothing_loses_trust():
    rig = Rig("office", "co2_ppm", "sound_db")
    rig.readings["sound_db"] = lambda: rig.random.gauss(45, 3)
    rig.work(12)
    assert rig.evidence("sound_db").trust < 0.2 < 0.8 < rig.evidence("co2_ppm").trust


def test_sensors_that_repeat_each_other_do_not_count_twice():
    def probabilities(*keys):
        rig = Rig("office", *keys)
        rig.readings = dict.fromkeys(keys, lambda: 40 + 6 * rig.people)
        return [e.probability for e in rig.until(9) + rig.until(12, 1) + rig.until(15, 0)]

    assert probabilities("power_w.a", "power_w.b", "power_w.c") == probabilities("power_w.a")


def test_a_new_machine_becomes_part_of_the_empty_room():
    rig = Rig("office", "power_w")
    rig.readings["power_w"] = lambda: standby + 150 * rig.people
    standby = 20
    rig.work(7)
    standby = 300
    rig.work(7)
    assert share(rig.until(0, step_min=5)) == 0


def test_a_night_shift_finds_its_own_hours():
    rig = Rig("office", "sound_db")
    rig.readings["sound_db"] = lambda: 35 + rig.people * rig.random.expovariate(0.3)
    for _ in range(10):
        day, night = rig.until(22, 0, step_min=5), rig.until(6, 1, step_min=5)
    assert share(day[12:]) < 0.02
    assert share(night[6:]) > 0.95


def test_an_office_that_is_staffed_for_two_days_on_end_stays_in_use():
    rig = Rig("office", "co2_ppm")
    rig.work(5, people=2)
    rig.until(9, step_min=5)
    assert share(rig.run(2 * 1440, people=2, step_min=5)[6:], "in_use") == 1


def test_a_sensor_that_reads_high_is_not_taken_for_people_for_long():
    rig = Rig("office", "co2_ppm")
    rig.co2_offset = 500
    rig.run(1440, step_min=5)
    assert share(rig.until(20, step_min=5)) == 0
    assert share(rig.until(6, step_min=5), "in_use") == 0


@pytest.mark.parametrize("pause_min", [10, 15])
def test_someone_who_stirs_now_and_then_in_a_dark_room_is_kept_warm(pause_min):
    rig = Rig("office", "motion", "illuminance_lx", "power_w")
    rig.readings |= {
        "illuminance_lx": lambda: 400 * rig.people,
        "power_w": lambda: 10 + 100 * rig.people,
        "motion": lambda: float(rig.people and rig.random.random() < 0.5),
    }
    rig.work(4)
    rig.until(9, step_min=5)
    film = []
    for _ in range(8):
        rig.pulse()
        film += rig.run(pause_min)
    assert share(film[pause_min:], "in_use") == 1


def test_a_sleeper_whose_breath_is_aired_away_is_there_all_night():
    rig = Rig("bedroom", "motion", "co2_ppm", hour=12, volume_m3=60)
    rig.air_changes = 6
    rig.until(22.5, step_min=5)
    rig.people = 1
    rig.move(20)
    assert share(rig.until(6.5)) == 1


def test_a_lamp_is_seen_by_a_sensor_that_smooths_its_readings():
    rig = Rig("office", "illuminance_lx")
    rig.readings["illuminance_lx"] = lambda: 200 + 450 * rig.people
    rig.work(2)
    rig.until(10)
    for lux in (260, 420, 650):
        rig.readings["illuminance_lx"] = lux
        rig.run(1)
    assert rig.zone.estimator.fusion.sources["illuminance_lx"].model.lamps_lx > 350
    assert share(rig.run(120)[5:]) == 1


def test_the_noise_of_a_co2_sensor_heats_no_empty_home():
    rig = Rig("home", "co2_ppm", "motion", volume_m3=200)
    rig.readings["co2_ppm"] = lambda: round(rig.random.gauss(rig.air.sensed_ppm, 10))
    rig.run(1440 + 480)
    assert share(rig.run(720), "in_use") == 0


def test_a_room_that_is_sealed_each_night_is_not_heated_for_its_stale_air():
    rig = Rig("living", "co2_ppm", "presence")
    rig.readings["presence"] = lambda: float(rig.people > 0)
    for _ in range(3):
        rig.until(9, people=0, step_min=5)
        rig.air_changes = 1
        rig.until(17, people=2, step_min=5)
        rig.air_changes = 0.1
    assert share(rig.until(8, people=0, step_min=5)[12:], "in_use") == 0


def test_stale_air_that_clears_slowly_is_no_witness_against_a_motion_sensor():
    rig = Rig("office", "co2_ppm", "motion")
    rig.readings["motion"] = lambda: float(rig.people and rig.random.random() < 0.5)
    rig.work(14, people=3)
    rig.until(9, step_min=5)
    rig.until(17, people=3, step_min=5)
    rig.air_changes = 0.1
    rig.until(3, people=0, step_min=5)
    assert not rig.zone.stopped.masked


def test_a_lamp_on_a_timer_is_nobody_while_the_household_is_in_bed():
    rig = Rig("living", "illuminance_lx", "co2_ppm")
    rig.readings["illuminance_lx"] = lambda: 200 * rig.people
    rig.work(3, start=18, end=23)
    rig.zone.set_household(HouseholdState(HouseholdStatus.ASLEEP))
    rig.until(1, step_min=5)
    rig.readings["illuminance_lx"] = 200
    assert share(rig.run(300, step_min=5), "in_use") == 0


def test_a_tight_classroom_is_set_back_while_its_air_clears():
    rig = Rig("classroom", "co2_ppm", volume_m3=180)
    rig.air_changes = 0.15
    rig.work(3, people=20)
    rig.until(9, step_min=5)
    assert share(rig.until(17, people=20, step_min=5), "in_use") == 1
    assert share(rig.until(7, people=0, step_min=5), "in_use") < 0.1
