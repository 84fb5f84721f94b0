import pytest

from occupancy_ml.config import Source
from occupancy_ml.quantities import Quantity
from occupancy_ml_tools.recording import FileError, read_recording

ENTITIES = """
[entities]
"sensor.temp" = { role = "temperature_c", unit = "°F" }
binary_sensor.pir = "motion"
"""


def download(*changes):
    lines = [
        f"{entity},{state},2026-03-02T07:0{minute}:00.000Z" for entity, state, minute in changes
    ]
    return "\n".join(["entity_id,state,last_changed", *lines])


def values(recording):
    return [[observation.value for observation in row.observations] for row in recording.rows]


def test_entities_are_merged_by_time_and_converted(write, zone):
    path = write(
        download(
            ("sensor.temp", 68, 0),
            ("sensor.temp", "unavailable", 3),
            ("binary_sensor.pir", "on", 1),
            ("binary_sensor.pir", "off", 4),
            ("sun.sun", "above_horizon", 2),
        )
    )
    recording = read_recording(path, zone(ENTITIES))
    assert recording.config.sources == (
        Source(Quantity.TEMPERATURE, "sensor.temp"),
        Source(Quantity.MOTION, "binary_sensor.pir"),
    )
    assert values(recording) == [[20], [1], [], [None], [0]]
    assert recording.notes == (f"{path}: left out 'sun.sun', which has no role in the zone file",)


def test_an_entity_that_the_download_lacks_is_pointed_out(write, zone):
    [note] = read_recording(write(download(("sensor.temp", 68, 0))), zone(ENTITIES)).notes
    assert "has no rows for 'binary_sensor.pir'" in note


def test_any_change_of_an_activity_counts_but_a_reconnection_does_not(write, zone):
    states = ["idle", "playing", "buffering", "buffering", "unavailable", "off"]
    path = write(download(*(("media_player.tv", state, n) for n, state in enumerate(states))))
    recording = read_recording(path, zone('[entities]\n"media_player.tv" = "activity"'))
    assert values(recording) == [[0], [1], [0], [0], [None], [0]]


def test_a_person_in_a_named_place_is_not_at_home(write, zone):
    path = write(download(("person.a", "home", 0), ("person.a", "Work", 1)))
    assert values(read_recording(path, zone('[entities]\n"person.a" = "tracker"'))) == [[1], [0]]


def test_a_download_with_no_roles_says_how_to_give_them(write, zone):
    with pytest.raises(FileError, match=r"under \[entities\].*'sensor.temp' ="):
        read_recording(write(download(("sensor.temp", 68, 0))), zone())
