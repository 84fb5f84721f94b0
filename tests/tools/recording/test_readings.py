from datetime import datetime
from itertools import pairwise

import pytest
from hypothesis import HealthCheck, given, settings, strategies as st

from occupancy_ml.config import Source
from occupancy_ml.quantities import Quantity
from occupancy_ml_tools.recording import FileError, read_recording

T = "2026-03-02T08:30:00+01:00"
SECONDS = datetime.fromisoformat(T).timestamp()


@pytest.fixture
def rows(write, zone):
    return lambda text, settings="": list(read_recording(write(text), zone(settings)).rows)


def values(rows):
    return [observation.value for row in rows for observation in row.observations]


def test_numbers_go_stale_and_on_off_states_hold(write, zone):
    recording = read_recording(write("time,motion.Desk,CO2 ppm,co2\n"), zone())
    assert recording.config.sources == (
        Source(Quantity.CO2, periodic=True),
        Source(Quantity.MOTION, "desk"),
    )
    [note] = recording.notes
    assert "left out the column 'co2'" in note


def test_an_empty_cell_is_no_news_and_unavailable_is_no_reading(rows):
    cells = ["", "unavailable", "Unknown", "NaN", "inf", "0"]
    read = rows("time,co2_ppm\n" + "".join(f"{T},{cell}\n" for cell in cells) + T)
    assert [values([row]) for row in read] == [[], [None], [None], [None], [None], [0], []]


def test_the_zone_file_can_say_which_columns_go_stale(write, zone):
    recording = read_recording(write("time,co2_ppm,motion\n"), zone('periodic = ["Motion"]'))
    assert [source.periodic for source in recording.config.sources] == [False, True]


@pytest.mark.parametrize(
    "text",
    [
        f"sep=;\r\ntime;co2_ppm\r\n{T};612\r\n",
        f'"time","co2_ppm"\n"{T}","612"\n',
        f"time;co2_ppm;;\n{T};612;;\n;;;\n",
        f"\ufefftime,co2_ppm\n\ufefftime,co2_ppm\n{T},612\n",
        f",time,co2_ppm\n,Time,CO2 ppm\n,{T},612\n",
    ],
    ids=["sep line", "quoted", "trailing separators", "joined", "joined with an empty column"],
)
def test_what_a_spreadsheet_adds_makes_no_difference(rows, text):
    assert rows(text) == rows(f"time,co2_ppm\n{T},612\n")


def test_the_zone_file_gives_any_column_a_role_and_a_unit(rows):
    settings = '[entities]\n"Room Temp" = { role = "temperature_c", unit = "F" }'
    assert values(rows(f"time,Room Temp\n{T},68\n", settings)) == [20]


@pytest.mark.parametrize(
    ("delimiter", "cells", "expected"),
    [
        (";", ["1,234"], [1.234]),
        (",", ["1.234"], [1.234]),
        (";", ["1.234", "21,5"], [1234, 21.5]),
        (";", ["1.234", "21.5"], [1.234, 21.5]),
        (",", ['"1,234"', '"1,300.5"'], [1234, 1300.5]),
        (";", ["1.234,5", "1\u202f234,5", "1'234", "\u22123"], [1234.5, 1234.5, 1234, -3]),
        ("\t", ["0,123", "1e3"], [0.123, 1000]),
    ],
)
def test_a_number_is_read_as_the_rest_of_its_file_spells_numbers(rows, delimiter, cells, expected):
    lines = [f"time{delimiter}power_w", *(f"{T}{delimiter}{cell}" for cell in cells)]
    assert values(rows("\n".join(lines))) == expected


@pytest.mark.parametrize(
    "cell",
    [
        "2026-03-02T07:30:00Z",
        "2026-03-02 08:30",
        "2026/03/02 08:30",
        "02.03.2026 08:30",
        "02. 03. 2026 08:30",
        "02.03.2026T08:30",
        "'2026-03-02 08:30",
        "Mon 2026/03/02 08:30",
        "2 Mar 2026 8:30 AM",
        "2-Mar-26 08:30",
        "2026-03-02 09:30 UTC+2",
        f"{SECONDS:.0f}",
        f"{SECONDS * 1000:.0f}",
    ],
)
def test_a_time_is_the_same_however_it_is_spelt(rows, cell):
    assert rows(f"time,motion\n{cell},1\n")[0].time == SECONDS


@pytest.mark.parametrize(
    ("cells", "settings"),
    [
        (["02/03/2026 08:30", "13/03/2026 08:30"], ""),
        (["3/2/2026 08:30", "3/13/2026 08:30"], ""),
        (["02/03/2026 08:30"], "day_first = true"),
        (["03/02/2026 08:30"], "day_first = false"),
    ],
)
def test_later_dates_or_the_zone_file_settle_day_and_month(rows, cells, settings):
    assert rows("\n".join(["time,motion", *cells]), settings)[0].time == SECONDS


def test_local_times_run_on_through_the_hour_that_repeats(rows):
    clock = ["01:40", "02:00", "02:20", "02:40", "02:00", "02:20", "02:40", "03:00"]
    read = rows("time,motion\n" + "".join(f"2026-10-25 {time}\n" for time in clock))
    assert {later.time - earlier.time for earlier, later in pairwise(read)} == {1200}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "has no 'time' column"),
        ("when,co2_ppm\n", "has no 'time' column$"),
        ("time,co2\n", "has no sensor column"),
        ("entity_id,state\n", "has no 'last_changed' column$"),
        ("time,motion,Motion\n", "line 1: the column 'motion' appears twice"),
        (f"Title\n\ntime,co2_ppm\n\n{T},high\n", "line 5, column 'co2_ppm': 'high' is not a num"),
        (f"time,motion\n{T},maybe\n", "'maybe' is not 1, 0, on or off"),
        (f"time,co2_ppm\n{T},612,5\n", "line 2: 3 cells under 2 headings"),
        (f'time,co2_ppm\n{T},"612\n{T},613\n', "line 2: a quote is not closed"),
        (f"time;co2_ppm\n{T};1.234\n", "decimal or a thousands separator"),
        (f'time,co2_ppm\n{T},"1,234"\n', "decimal or a thousands separator"),
        (f"time;co2_ppm\n{T};1,234\n{T};1.5\n{T};1,5\n", "decimal or a thousands separator"),
        ("time,motion\n02/03/2026 08:30,1\n", "set day_first"),
        ("time,motion\n13/03/2026 08:30,1\n03/14/2026 08:30,1\n", "line 3.*mixes orders"),
        ("time,motion\n02 03 2026 08:30,1\n", "set day_first"),
        ("time,motion\n02/03 2026 08:30,1\n", "may start with the day or the month"),
        (f'"time,motion"\n"{T},1"\n', "line 1: the headings are all in one cell"),
        (f"time,motion,door;;\n{T},1,0;;\n", "line 1: the headings are all in one cell"),
        ("time,motion\n08:30,1\n", "'08:30' is not a date and time"),
        ("time,motion\n2026-03-02 08:30 CST,1\n", "is not a date and time"),
        ("time,motion\n,1\n", "line 2, column 'time'"),
        ("time,motion\n" + "".join(f"2026-03-0{9 - n}\n" for n in range(8)), "oldest first"),
        ("time,motion\n".encode("utf-16"), "save it as CSV UTF-8"),
        pytest.param("time,motion\n" + "0" * 200_000, "line 2: longer than", id="long"),
        pytest.param(f"time,motion\n{T}" + " at" * 50, "is not a date and time", id="wordy"),
        pytest.param("time,motion" + "," * 20_000, "more than 16384 columns", id="wide"),
        pytest.param(
            "time" + "".join(f",motion.{n}" for n in range(1001)), "1000 sensors", id="crowded"
        ),
    ],
)
def test_a_bad_or_ambiguous_file_is_refused_with_place_and_cause(rows, text, message):
    with pytest.raises(FileError, match=f"table.csv.*{message}"):
        rows(text)


CELLS = st.text('0123456789.,;:/-+ TZe"\n\0', max_size=22) | st.just(T) | st.text(max_size=5)


@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(CELLS, CELLS), max_size=3))
def test_any_cells_give_rows_or_an_error_of_one_line(rows, cells):
    try:
        read = rows("time,co2_ppm\n" + "".join(f"{time},{value}\n" for time, value in cells))
    except FileError as error:
        message = str(error)
    else:
        assert all(-86_400 < row.time < 4e10 for row in read)
        return
    assert len(message.splitlines()) == 1
