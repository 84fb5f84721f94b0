"""The CSV that Home Assistant's History panel downloads: one state change on each row."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace

from occupancy_ml.config import Source
from occupancy_ml.observations import Observation

from .errors import FileError, quoted
from .rows import Recording, Row
from .sensors import Sensor
from .table import Table, column_name
from .times import Times
from .values import Numbers
from .zone_file import ZoneFile

COLUMNS = ("entity_id", "state", "last_changed")

_Change = tuple[float, str | None, float | None]


def is_history(columns: list[str]) -> bool:
    """Return whether a header is that of a History download."""
    return all(column in columns for column in COLUMNS)


def read_history(table: Table, zone: ZoneFile) -> Recording:
    """Read the entities to which the zone file gives a role. Others only move the clock."""
    entity_position, state_position, _ = map(table.index, COLUMNS)
    names = {cell: column_name(cell) for cell in dict.fromkeys(table.cells([entity_position]))}
    present = dict.fromkeys(names.values())
    numbers = Numbers(table, [state_position])
    sensors = {
        entity: Sensor(Source(role.quantity, entity), role.unit, numbers)
        for entity, role in zone.roles.items()
        if entity in present
    }
    if not sensors:
        example = quoted(next(iter(present), "sensor.office_co2"))
        raise FileError(
            table.path,
            "none of its entities has a role; under [entities] in the zone file, add lines such "
            f"as {example} = 'co2_ppm' or 'motion'",
        )
    notes = [
        f"{table.path}: left out {quoted(entity)}, which has no role in the zone file"
        for entity in present
        if entity not in sensors
    ] + [
        f"{table.path}: has no rows for {quoted(entity)}"
        for entity in zone.roles
        if entity not in present
    ]
    config = replace(zone.config, sources=tuple(sensor.source for sensor in sensors.values()))
    by_cell = {cell: sensors[name] for cell, name in names.items() if name in sensors}
    return Recording(config, _by_time(_changes(table, zone, by_cell)), tuple(notes))


def _changes(table: Table, zone: ZoneFile, sensors: dict[str, Sensor]) -> Iterator[_Change]:
    entity_position, state_position, time_position = map(table.index, COLUMNS)
    times = Times(table, time_position, zone)
    for line, cells in table.rows():
        time = table.parse(times.seconds, line, cells, time_position)
        if (sensor := sensors.get(cells[entity_position])) and cells[state_position]:
            yield time, sensor.source.key, table.parse(sensor.reading, line, cells, state_position)
        else:
            yield time, None, None


def _by_time(changes: Iterable[_Change]) -> Iterator[Row]:
    """Sort a download, which lists one entity after another. SQLite spills to disk if need be."""
    with closing(sqlite3.connect("")) as store:
        store.execute("CREATE TABLE changes (time, source, value)")
        store.executemany("INSERT INTO changes VALUES (?, ?, ?)", changes)
        for time, source, value in store.execute("SELECT * FROM changes ORDER BY time, rowid"):
            yield Row(time, (Observation(time, source, value),) if source else ())
