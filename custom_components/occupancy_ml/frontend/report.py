"""The use report: hourly statistics, added up by zone and by hour of the week."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time as day_time, timedelta, tzinfo
from functools import cache
from typing import Any

from homeassistant.auth.models import User
from homeassistant.auth.permissions.const import POLICY_READ
from homeassistant.components.recorder.statistics import statistics_during_period
from homeassistant.const import Platform
from homeassistant.core import HomeAssistant
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.recorder import get_instance
from homeassistant.util import dt as dt_util

from ..building import Building
from ..const import DOMAIN
from ..core.config import ZoneConfig, ZoneKind
from .places import Place, async_place
from .use import HOUR_S, USE, Hour, Measure

WEEK_H = 7 * 24


@dataclass(frozen=True, slots=True, kw_only=True)
class Query:
    """Whole local days of a zone, a floor or, with neither, the building."""

    first_day: date
    last_day: date
    time_zone: tzinfo
    device_id: str | None = None
    floor_id: str | None = None

    def covers(self, place: Place) -> bool:
        """Return whether a zone is asked for."""
        floor_id = place.floor and place.floor.floor_id
        return self.device_id in (None, place.device_id) and self.floor_id in (None, floor_id)

    def span(self) -> tuple[datetime, datetime]:
        """Return the start and the end, in UTC, on the hours by which statistics are kept."""
        start, end = (
            dt_util.as_utc(datetime.combine(day, day_time(), self.time_zone)).replace(minute=0)
            for day in (self.first_day, self.last_day + timedelta(days=1))
        )
        return start, end


@dataclass(slots=True)
class _Use:
    place: Place
    config: ZoneConfig
    running: Hour | None
    peak_people: float = 0
    by_week_hour: dict[str, list[float]] = field(default_factory=dict)

    def total(self, measure: Measure) -> float | None:
        return sum(self.by_week_hour[measure]) if measure in self.by_week_hour else None


async def async_report(building: Building, user: User, query: Query) -> dict[str, Any]:
    """Return the report on those of the zones that the user may see."""
    hass, recorder = building.hass, get_instance(building.hass)
    await recorder.async_block_till_done()  # an hour that has just ended may still be queued
    (start, end), now = query.span(), dt_util.utcnow()
    period_h = max((min(end, now) - start).total_seconds() / HOUR_S, 0)

    @cache
    def week_hour(hour_start: float) -> int:
        # By its middle, which keeps an hour in its own day where a zone is half an hour off UTC.
        local = datetime.fromtimestamp(hour_start + HOUR_S / 2, query.time_zone)
        return local.weekday() * 24 + local.hour

    def read(zone_id: str, use: _Use) -> None:
        for name, hour_start, value, peak in _rows(hass, zone_id, use.running, start, end):
            if name not in use.by_week_hour:
                use.by_week_hour[name] = [0.0] * WEEK_H
            use.by_week_hour[name][week_hour(hour_start)] += value
            use.peak_people = max(use.peak_people, peak)

    uses = []
    for zone_id, coordinator in list(building.zones.items()):
        if (place := async_place(coordinator, user)) and query.covers(place):
            hour = hass.data[USE].hours.get(zone_id)
            running = hour and Hour(hour.start, hour.peak_people, dict(hour.sums))
            uses.append(use := _Use(place, coordinator.zone.config, running))
            # A zone at a time, which bounds the memory and lets other queries through.
            await recorder.async_add_executor_job(read, zone_id, use)
    # A whole home holds its rooms, whose people must not be counted twice.
    rooms = [use for use in uses if use.config.kind is not ZoneKind.HOME] or uses
    total = _figures(rooms, period_h)
    if len(rooms) > 1 and total["peak_people"] is not None:
        together = await _async_peak_together(building, user, query, now)
        total["peak_people"] = max(total["peak_people"], together)
    return {
        "total": total,
        "zones": [
            {"name": use.place.name, "floor": use.place.floor and use.place.floor.name}
            | _figures([use], period_h)
            for use in sorted(uses, key=lambda use: use.place.name.casefold())
        ],
        "week": _week(rooms),
    }


def _rows(
    hass: HomeAssistant, zone_id: str, running: Hour | None, start: datetime, end: datetime
) -> Iterator[tuple[str, float, float, float]]:
    """Yield the measure, start, value and peak of each hour, the running one included."""
    measures = {measure.statistic_id(zone_id): measure for measure in Measure}
    found = statistics_during_period(hass, start, end, set(measures), "hour", None, {"mean", "max"})
    for statistic_id, rows in found.items():
        for row in rows:
            if running is None or row["start"] != running.start:
                yield measures[statistic_id], row["start"], row["mean"] or 0, row["max"] or 0
    if running and start.timestamp() <= running.start < end.timestamp():
        for name, value in running.sums.items():
            yield name, running.start, value, running.peak_people


async def _async_peak_together(
    building: Building, user: User, query: Query, now: datetime
) -> float:
    """Return the most people at one moment. The zones' peaks may be the same people."""
    hass, (start, end) = building.hass, query.span()
    if not user.permissions.access_all_entities(POLICY_READ):
        return 0
    owner = "-".join(filter(None, (building.entry.entry_id, query.floor_id)))
    total = building.floor_totals.get(query.floor_id) if query.floor_id else building.total
    peaks: list[float | None] = [total.people if total and start <= now < end else 0]
    if entity_id := er.async_get(hass).async_get_entity_id(
        Platform.SENSOR, DOMAIN, f"{owner}-people"
    ):
        found = await get_instance(hass).async_add_executor_job(
            statistics_during_period, hass, start, end, {entity_id}, "hour", None, {"max"}
        )
        peaks += [row["max"] for row in found.get(entity_id, ())]
    return max(peak or 0 for peak in peaks)


def _figures(uses: Sequence[_Use], period_h: float) -> dict[str, float | None]:
    """Return the figures of some zones together. What was never measured is None, never 0."""
    hours = Counter[str]()
    for use in uses:
        hours.update({name: sum(week) for name, week in use.by_week_hour.items()})
    known_h = hours.get(Measure.KNOWN)
    capacities = [use.config.capacity or 0 for use in uses]
    people = [_ratio(use.total(Measure.PEOPLE), use.total(Measure.KNOWN)) or 0 for use in uses]
    return {
        "capacity": sum(capacities) if capacities and all(capacities) else None,
        "peak_people": max(use.peak_people for use in uses) if known_h else None,
        "mean_people": sum(people) if known_h else None,
        "people_when_occupied": _ratio(hours.get(Measure.PEOPLE), hours.get(Measure.OCCUPIED)),
        "occupied_share": _ratio(hours.get(Measure.OCCUPIED), known_h),
        "over_co2_limit_h": hours.get(Measure.OVER_CO2_LIMIT),
        "setback_h": hours.get(Measure.SETBACK),
        "no_data_share": max(1 - (_ratio(known_h, period_h * len(uses)) or 0), 0),
    }


def _week(uses: Sequence[_Use]) -> list[dict[str, float] | None]:
    """Return each hour of the week from Monday 00:00, or None for one with no data."""
    weeks = [use.by_week_hour for use in uses if Measure.KNOWN in use.by_week_hour]

    def cell(hour: int) -> dict[str, float] | None:
        known = [week for week in weeks if week[Measure.KNOWN][hour]]
        if not known:
            return None
        return {
            "occupied_share": sum(week[Measure.OCCUPIED][hour] for week in known)
            / sum(week[Measure.KNOWN][hour] for week in known),
            "mean_people": sum(w[Measure.PEOPLE][hour] / w[Measure.KNOWN][hour] for w in known),
        }

    return [cell(hour) for hour in range(WEEK_H)]


def _ratio(part: float | None, whole: float | None) -> float | None:
    return part / whole if part is not None and whole else None
