"""Labels: `time`, with `occupied`, `count` or both."""

from functools import partial
from operator import attrgetter
from pathlib import Path

from occupancy_ml.observations import Correction
from occupancy_ml.quantities import Quantity

from .table import Table, absent
from .times import Times
from .values import Numbers
from .zone_file import ZoneFile


def read_labels(path: Path, zone: ZoneFile) -> list[Correction]:
    """Return the labels as corrections, oldest first. A row that says nothing is skipped."""
    table = Table(path, _lacks)
    time_position = table.index("time")
    times = Times(table, time_position, zone)
    positions = {name: table.index(name) for name in _PARSERS if name in table.columns}
    numbers = Numbers(table, list(positions.values()))
    corrections = []
    for line, cells in table.rows():
        time = table.parse(times.seconds, line, cells, time_position)
        said = {
            name: table.parse(partial(_PARSERS[name], numbers), line, cells, position)
            for name, position in positions.items()
            if cells[position]
        }
        occupied, count = said.get("occupied"), said.get("count")
        if count is not None:
            if occupied is not None and bool(occupied) != bool(count):
                raise table.error(line, f"occupied is {occupied} but count is {count}")
            corrections.append(Correction(time, count > 0, count))
        elif occupied is not None:
            corrections.append(Correction(time, bool(occupied)))
    return sorted(corrections, key=attrgetter("time"))


def _lacks(columns: list[str]) -> list[str]:
    has_label = any(name in columns for name in _PARSERS)
    return absent(["time"], columns) + ([] if has_label else ["'occupied' or 'count' column"])


def _occupied(numbers: Numbers, cell: str) -> int | None:
    if (state := numbers.state(cell)) not in (0, 1, None):
        raise ValueError("is not 1 or 0")
    return None if state is None else int(state)


def _count(numbers: Numbers, cell: str) -> int | None:
    if (count := numbers.number(cell)) is None:
        return None
    if not (count.is_integer() and Quantity.PEOPLE_COUNT.is_possible(count)):
        raise ValueError("is not a number of people")
    return int(count)


_PARSERS = {"occupied": _occupied, "count": _count}
