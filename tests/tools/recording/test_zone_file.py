from datetime import time
from zoneinfo import ZoneInfo

import pytest

from occupancy_ml.config import WeeklyHours, ZoneConfig, ZoneKind
from occupancy_ml_tools.recording import FileError, read_zone_file


def test_every_setting_is_read_and_other_keys_are_ignored(write):
    text = """\ufeff
        Kind = "Bedroom"
        time_zone = "america/new_york"
        area_m2 = 12
        volume_m3 = 30.5
        capacity = 2
        in_use_hold = "1.5 h"
        usual_hours = { start = 22:00:00, end = "6:30", days = ["Saturday", "sun"] }
        surveyed = 2026-01-01
    """
    assert read_zone_file(write(text)).config == ZoneConfig(
        kind=ZoneKind.BEDROOM,
        sources=(),
        time_zone=ZoneInfo("America/New_York"),
        area_m2=12,
        volume_m3=30.5,
        capacity=2,
        in_use_hold_s=5400,
        usual_hours=WeeklyHours(time(22), time(6, 30), frozenset({5, 6})),
    )


def test_what_is_not_set_has_the_default_of_any_zone(zone):
    expected = ZoneConfig(kind=ZoneKind.OFFICE, sources=(), time_zone=ZoneInfo("Europe/Berlin"))
    assert zone().config == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "kind is missing"),
        ('kind = "office"', "time_zone is missing"),
        ('kind = "garage"', "kind: 'garage' is not one of living, bedroom"),
        ('kind = "office"\ntime_zone = "Europe"', "time_zone: 'Europe' is not a time zone"),
        ("\nkind = office", "not valid TOML.*line 2"),
        (b'name = "B\xfcro"', "not UTF-8"),
        pytest.param("a = " + "[" * 100_000, "not valid TOML", id="deep"),
        pytest.param("#" * 1_000_001, "larger than", id="large"),
    ],
)
def test_a_file_that_describes_no_zone_is_refused(write, text, message):
    with pytest.raises(FileError, match=message):
        read_zone_file(write(text))


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("area_m2 = 0", "area_m2: '0' is not"),
        ("volume_m3 = nan", "volume_m3: 'nan' is not"),
        ("capacity = true", "capacity: 'True' is not"),
        ("capacity = 2.5", "not a whole number"),
        ("in_use_hold = 30", 'such as "90 s"'),
        ('periodic = "co2_ppm"', "periodic: write it as a list"),
        ("a" + '.a . "=\\""' * 8 + " = 1", "more than 16 parts"),
        pytest.param(
            "[entities]" + "".join(f'\ns{n} = "door"' for n in range(1001)),
            "more than 1000 entities",
            id="crowded",
        ),
        ('day_first = "no"', "true or false"),
        ('usual_hours = "8-18"', "usual_hours: write it as"),
        ('usual_hours = { start = "8:00", end = "25:00" }', "'25:00' is not a time of day"),
        ('usual_hours = { start = "8:00", end = "9:00", days = ["mo"] }', "'mo' is not one of"),
        ('entities = ["sensor.a"]', "entities: write it as a table"),
        ('[entities]\n"sensor.a" = "co2"', "'sensor.a': 'co2' is not one of"),
        ('[entities]\n"sensor.a" = { role = "voc_ppb", unit = "ug/m3" }', "no unit of voc_ppb"),
        ('[entities]\n"sensor.a" = { role = "temperature_c", units = "F" }', "write it as"),
    ],
)
def test_a_bad_setting_is_named(zone, setting, message):
    with pytest.raises(FileError, match=message):
        zone(setting)


def test_many_dotted_names_on_a_line_are_no_long_key(zone):
    assert len(zone(f"periodic = {[f'door.a.{n}' for n in range(200)]}").periodic) == 200


def test_an_error_does_not_repeat_a_long_unit(zone):
    with pytest.raises(FileError, match=r"'x{60}' is no unit"):
        zone(f'[entities]\na = {{ role = "power_w", unit = "{"x" * 5000}" }}')
