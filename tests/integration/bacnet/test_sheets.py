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
        CLEAN.replace("ü", "u\N{COMBINING DIAERESIS}").replace("24.5", "\uff12\uff14.5"),
        CLEAN.replace("area_m2", '"Area\n(m²)"').replace("co2_ppm", "CO₂ [ppm]"),
        CLEAN.replace("kind,", '"notes, misc",kind,').replace("office,", "sunny,office,"),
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
        (b"zone,kind" + b"," * 199 + b"\nA,office", "more than 200 columns"),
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


@pytest.mark.parametrize("cell", ["1,875.5", "1.875,5", "1\xa0875,5", "1'875.5"])
def test_thousands_are_read_where_the_decimals_have_another_mark(cell):
    assert read(CLEAN.replace("24.5", f'"{cell}"'))[0].area_m2 == 1875.5


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("# 12,office", "could be a comment or a zone"),
        ("# North wing", "could be a comment or a zone"),
        ("A\x7f,office", "control characters"),
        ("A,office,,occupied=1 unoccupied=2 occupied=3", "occupied has two numbers"),
        ("A,office," + " ".join(f"{n}/BV1" for n in range(65)), "at most 64 points"),
    ],
    ids=lambda value: value[:20],
)
def test_a_row_that_cannot_be_taken_is_named(row, cause):
    sheet = read_zones(f"zone,kind,write_occupancy,mode_numbers\n{row}".encode(), ())
    assert cause in sheet.troubles[2]


def test_a_missing_column_keeps_what_is_there_and_an_empty_cell_clears_it():
    [zone] = read(CLEAN)
    [changed] = read("zone,co2_ppm\nbüro 1,", [zone])
    assert changed == replace(zone, bindings=replace(zone.bindings, inputs=()))


@pytest.mark.parametrize("name", ["=1+1", "'=a", "-1 Basement", "@desk", "# 12", 'A "b", c; d'])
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


@given(st.lists(st.tuples(st.integers(0, len(CLEAN)), st.integers(0, 9), st.binary(max_size=4))))
def test_a_damaged_file_is_refused_or_gives_zones_that_can_be_exported_again(edits):
    content = bytearray(CLEAN.encode())
    for at, length, replacement in edits:
        content[at : at + length] = replacement
    try:
        drafts = list(read_zones(bytes(content), ()).drafts.values())
    except OccupancyError:
        return
    assert not drafts or [*map(cells_of, read(write_zones(drafts)))] == [*map(cells_of, drafts)]
