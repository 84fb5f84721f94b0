"""A simulated room whose fan hides most of its people from the estimator, as files."""

from datetime import UTC, datetime
from functools import cache

from occupancy_ml.config import ZoneKind
from occupancy_ml_tools.simulation.rooms import Room

ZONE = 'name = "<b>Hall</b>"\nkind = "classroom"\ntime_zone = "UTC"\nvolume_m3 = 200\n'
DAY_ROWS = 288


def _lessons(weekday, random):
    return [(hour, hour + 2, random.randint(8, 30)) for hour in (9, 13) if weekday < 5]


@cache
def days(count):
    """Return the time, CO2 and people, every five minutes."""
    room = Room(kind=ZoneKind.CLASSROOM, volume_m3=200, air_changes=(1, 12), visits=_lessons)
    return [
        (datetime.fromtimestamp(row.time, UTC).isoformat(), row.observations[0].value, people)
        for row, people in room.simulate(count, seed=1)
    ][::5]


def table(header, rows):
    return "".join(",".join(map(str, row)) + "\n" for row in [[header], *rows])


def write_zone(folder, recorded_days=11, labelled_days=7):
    rows = days(11)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "zone.toml").write_text(ZONE)
    recorded, labelled = rows[: recorded_days * DAY_ROWS], rows[: labelled_days * DAY_ROWS]
    (folder / "recording.csv").write_text(table("time,co2_ppm", [r[:2] for r in recorded]))
    (folder / "labels.csv").write_text(table("time,count", [r[::2] for r in labelled]))
    return folder
