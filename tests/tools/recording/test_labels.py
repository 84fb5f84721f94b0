import pytest

from occupancy_ml.observations import Correction, Period
from occupancy_ml_tools.recording import FileError, read_labels


def test_labels_may_give_presence_a_count_or_both_in_any_order(write, zone):
    text = "time,occupied,count\n1800000003,yes,\n1800000001,,0\n1800000002,1,3.0\n1800000004,,\n"
    assert read_labels(write(text), zone()) == [
        Correction(1_800_000_001, occupied=False, count=0),
        Correction(1_800_000_002, occupied=True, count=3),
        Correction(1_800_000_003, occupied=True),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("time,people\n", "has no 'occupied' or 'count' column"),
        ("time,occupied\n1800000000,2\n", "line 2, column 'occupied': '2' is not 1 or 0"),
        ("time,count\n1800000000,-1\n", "not a number of people"),
        ("start,count\n", "has no .time. column \\(or .start. and .end.\\)"),
        ("start,end,count\n1800000000,,1\n", "line 2: needs a time, or both a start and an end"),
        ("start,end,count\n1800000009,1800000000,1\n", "does not end after it starts"),
        ("time,count\n1800000000,1.5\n", "not a number of people"),
        ("time,occupied,count\n1800000000,0,2\n", "line 2: occupied is 0 but count is 2"),
    ],
)
def test_a_label_that_makes_no_sense_is_refused(write, zone, text, message):
    with pytest.raises(FileError, match=message):
        read_labels(write(text), zone())


@pytest.mark.parametrize(
    "text",
    [
        "start,end,count\n2026-03-16T09:00Z,2026-03-16T10:30Z,24\n",
        "Timetable\nDate;Start;End;Count\n16/03/2026;9:00 AM UTC;10:30 UTC;24\n",
    ],
)
def test_a_period_is_known_once_it_is_over(write, zone, text):
    (lesson,) = read_labels(write(text), zone())
    assert (lesson.period, lesson.count) == (Period(1_773_651_600, 1_773_657_000), 24)
    assert 0 < lesson.time - lesson.period.end < 1


def test_a_timetable_may_run_past_midnight_and_have_rows_that_say_nothing(write, zone):
    text = "date,start,end,count\n2026-03-16,16:00,07:30,0\n2026-03-17,,,\n"
    (night,) = read_labels(write(text), zone())
    assert night.period.end - night.period.start == 15.5 * 3600
