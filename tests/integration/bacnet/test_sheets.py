"""The file of zones, as people save it."""

from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given, strategies as st

from custom_components.occupancy_ml.bacnet.sheets.zones import cells_of, read_zones, write_zones
from custom_components.occupancy_ml.core.errors import OccupancyError

CLEAN = """zone,kind,area_m2,motion,co2_ppm,write_mode
Büro 1,office,24.5,binary_sensor.pir,1001/AI1,1001@192.0.2.7/MSV1
"""


def read(text, present=()):
    sheet = read_zones(text.encode(), present)
    assert not sheet.troubles
    return list(sheet.drafts.values())


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "Rooms, north wing\n\n" + CLEAN + ",,,,,\n\n",
        CLEAN.replace(",", ";").replace("24.5", "24,5"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("zone,kind,area_m2", '"ZONE",Kind,Area m²').replace("office", "Office"),
        CLEAN.replace("AI1", "ai:1"),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(saved):
    assert [*map(cells_of, read(saved))] == [*map(cells_of, read(CLEAN))]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"room,kind\nA,office", "no header with the column zone"),
        (CLEAN.encode("cp1252"), "not UTF-8"),
        (b'zone,kind\n"A,office\nB,office', "Line 2: a quote"),
        (b"zone,kind,kind\nA,office,home", "kind appears twice"),
        (b"zone,kind\n" + b"A,office\n" * 1001, "more than 1000 rows"),
        (b"x" * 2**21, "larger than"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_is_refused_with_its_cause(content, cause):
    with pytest.raises(OccupancyError, match=cause):
        read_zones(content, ())


def test_a_number_that_could_be_read_two_ways_is_refused():
    assert (
        "thousands or decimals"
        in read_zones(CLEAN.replace("24.5", "1.200").encode(), ()).troubles[2]
    )


def test_a_missing_column_keeps_what_is_there_and_an_empty_cell_clears_it():
    [zone] = read(CLEAN)
    [changed] = read("zone,co2_ppm\nbüro 1,", [zone])
    assert changed == replace(zone, bindings=replace(zone.bindings, inputs=()))


@pytest.mark.parametrize("name", ["=1+1", "'=a", "-1 Basement", "@desk", 'A "b", c; d'])
def test_a_name_stays_text_and_comes_back_unchanged(name):
    zone = replace(read(CLEAN)[0], name=name)
    written = write_zones([zone])
    assert written.splitlines()[1][0] not in "=+-@"
    assert read(written, [zone]) == [zone]


@given(st.text(st.sampled_from(list('01/@:.,;"\n =AIMSV²\0')), max_size=40))
def test_any_row_is_read_or_refused(row):
    with suppress(OccupancyError):
        sheet = read_zones(f"zone,kind,co2_ppm,mode_numbers\nA,office,{row}".encode(), ())
        assert 2 in sheet.drafts.keys() ^ sheet.troubles.keys()
