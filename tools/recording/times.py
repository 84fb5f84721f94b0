"""Times in a table's cells."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cached_property

from dateutil import parser

from .table import Table
from .zone_file import ZoneFile

# Wide enough for a device whose clock was never set, and narrow enough for every time zone.
YEARS = range(1970, 3000)
MONTHS = 12
# Twice a date with every word written out. Reading free text is slow.
MAX_CHARS = 120

_EPOCH = re.compile(r"(\d{10})(\.\d+)?|(\d{13})")
_YEAR_FIRST = re.compile(r"\D*\d{4}")
_YEAR_LAST = re.compile(r"(?<![\d:])(\d{1,2})([./-] ?| )(\d{1,2})\2(\d{4}|\d{2}(?!:))(?!\d)")
# dateutil reads "UTC+2" the POSIX way, as two hours behind.
_NAME_BEFORE_OFFSET = re.compile(r"(UTC|GMT)(?=[+-])")
# Outside YEARS, so that a cell with no year is refused.
_NO_DATE = datetime(4, 1, 1, tzinfo=UTC).replace(tzinfo=None)
_NOT_A_TIME = "is not a date and time such as 2026-03-01T08:30:00+01:00"


class Times:
    """Reads one column of times. One with no offset is the zone's local time."""

    def __init__(self, table: Table, position: int, zone: ZoneFile) -> None:
        self._table, self._position, self._zone = table, position, zone
        self._previous_s = 0.0

    def seconds(self, cell: str) -> float:
        """Return a cell's time in seconds since the Unix epoch."""
        moment = self._moment(cell)
        if moment.year not in YEARS:
            raise ValueError(_NOT_A_TIME)
        self._previous_s = moment.timestamp() if moment.tzinfo else self._local_seconds(moment)
        return self._previous_s

    def _local_seconds(self, moment: datetime) -> float:
        """In the hour that repeats each autumn, take the pass that is nearer the row before."""
        first, second = (
            moment.replace(tzinfo=self._zone.config.time_zone, fold=fold).timestamp()
            for fold in (0, 1)
        )
        return second if first < second <= 2 * self._previous_s - first else first

    def _moment(self, cell: str) -> datetime:
        if epoch := _EPOCH.fullmatch(cell):
            return datetime.fromtimestamp(float(cell) / (1000 if epoch[3] else 1), UTC)
        try:
            return datetime.fromisoformat(cell)
        except ValueError:
            return self._spelt_otherwise(cell)

    def _spelt_otherwise(self, cell: str) -> datetime:
        if len(cell) > MAX_CHARS:
            raise ValueError(_NOT_A_TIME)
        if _YEAR_FIRST.match(cell):
            return _parsed(cell, day_first=False)
        if date := _YEAR_LAST.search(cell):
            day_first = "." in date[2] or self._day_first
            if int(date[3 if day_first else 1]) > MONTHS:
                raise ValueError("has no such month; the file mixes orders of day and month")
            return _parsed(cell, day_first=day_first)
        if (moment := _parsed(cell, day_first=True)) != _parsed(cell, day_first=False):
            raise ValueError("may start with the day or the month; write it as 2026-03-01 08:30")
        return moment

    @cached_property
    def _day_first(self) -> bool:
        if self._zone.day_first is not None:
            return self._zone.day_first
        for cell in self._table.cells([self._position]):
            date = None if _YEAR_FIRST.match(cell) else _YEAR_LAST.search(cell)
            if date and max(int(date[1]), int(date[3])) > MONTHS:
                return int(date[1]) > MONTHS
        raise ValueError(
            "may start with the day or the month; set day_first to true or false in the zone file"
        )


def _parsed(cell: str, *, day_first: bool) -> datetime:
    text = _NAME_BEFORE_OFFSET.sub("", cell)
    try:
        return parser.parse(text, default=_NO_DATE, dayfirst=day_first, tzinfos=_offset)
    except (ValueError, ArithmeticError):
        raise ValueError(_NOT_A_TIME) from None


def _offset(name: str | None, offset_s: int | None) -> tzinfo | None:
    if offset_s is not None:
        return timezone(timedelta(seconds=offset_s))
    if name:
        raise ValueError  # CST and IST each name three zones
    return None
