"""When people are next expected."""

from datetime import datetime, time
from zoneinfo import ZoneInfo

import pytest

from occupancy_ml.config import WeeklyHours
from occupancy_ml.observations import Period
from tests.core.occupancy.rig import DAY, HOUR, Rig

BERLIN = ZoneInfo("Europe/Berlin")


def day(rig, *stays):
    """Run from midnight to midnight, with a radar on for each stay."""
    for start, end in stays:
        rig.until(start, step_min=15)
        rig.set("presence", 1)
        rig.until(end, step_min=15)
        rig.set("presence", 0)
    if not stays:
        rig.until(12, step_min=15)
    rig.until(0, step_min=15)


def week(rig, *stays):
    for weekday in range(7):
        day(rig, *stays if weekday < 5 else ())


def expected(rig):
    arrival = rig.zone.next_arrival()
    return arrival and f"{datetime.fromtimestamp(arrival, rig.config.time_zone):%a %H:%M}"


def test_the_calendar_gives_the_arrival_on_the_first_day():
    rig = Rig("classroom", "presence", hour=10)
    assert expected(rig) is None
    starts = (rig.now + DAY, rig.now - HOUR, rig.now + 3 * HOUR)
    rig.zone.set_schedule([Period(start, start + 2 * HOUR) for start in starts])
    assert expected(rig) == "Mon 13:00"


def test_stated_hours_serve_until_a_week_has_been_seen():
    rig = Rig("office", "presence", usual_hours=WeeklyHours(time(7, 30), time(16)))
    assert expected(rig) == "Mon 07:30"
    week(rig, (9, 17))
    assert expected(rig) == "Mon 09:00"


def test_each_arrival_of_last_week_is_expected_in_turn_and_holds_steady():
    rig = Rig("office", "presence")
    week(rig, (8, 11), (14, 17))
    seen = []
    for _ in range(24 * 6):
        seen.append(expected(rig))
        rig.run(10, step_min=10)
    assert list(dict.fromkeys(seen)) == ["Mon 08:00", "Mon 14:00", "Tue 08:00"]


def test_a_cleaner_s_round_teaches_no_arrival():
    rig = Rig("office", "presence")
    week(rig, (5, 5.25), (9, 17))
    assert expected(rig) == "Mon 09:00"


def test_the_learned_pattern_takes_over_once_it_does_better_than_last_week():
    rig = Rig("office", "presence")
    for start in (8, 8, 11, 8, 11):
        week(rig, (start, 17))
    assert expected(rig) == "Mon 08:00"


def test_a_holiday_is_not_learned_and_expects_nobody():
    rig = Rig("office", "presence")
    week(rig, (9, 17))
    rig.zone.set_holiday(True)
    week(rig)
    assert expected(rig) is None
    rig.zone.set_holiday(False)
    assert expected(rig) == "Mon 09:00"


@pytest.mark.parametrize("monday", [(2026, 3, 23), (2026, 10, 19)])
def test_arrivals_keep_local_time_across_a_clock_change(monday):
    start = datetime(*monday, tzinfo=BERLIN).timestamp()
    rig = Rig("office", "presence", start=start, time_zone=BERLIN)
    week(rig, (8, 17))
    rig.run(120, step_min=15)
    assert expected(rig) == "Mon 08:00"
