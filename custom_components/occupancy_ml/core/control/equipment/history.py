"""The recent changes of a setpoint that we did not make, and the patterns in them."""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import Annotated

from ...clock import DAY_S
from ...stored import NEVER, Stored
from .override import within

# Covers two weekends.
REMEMBERED_S = 15 * DAY_S
MOST_CHANGES = 96
# A dial passes through values, and a valve's own pause or boost ends. Only the last value counts.
TRANSIENT_S = 2700.0
# Thermostats are polled, and their clocks drift.
SAME_TIME_S = 900.0
# A schedule's switch point is rarely further than this from that of another day.
SIMILAR_TIME_S = 3 * 3600.0
# Schedules switch on the quarter hour, and a poll shows it within minutes.
QUARTER_S, EARLY_S, POLLED_S = 900.0, 60.0, 330.0
# Once is a whim and twice may be a cold spell.
DAYS_FOR_COMFORT = 3
# Nobody turns a dial to exactly the same place each time.
SAME_WISH_K = 0.5


def is_on_the_quarter(now: float) -> bool:
    """Return whether a change that is seen now may have been made on a quarter hour."""
    return (now + EARLY_S) % QUARTER_S <= EARLY_S + POLLED_S


def _same_time_of_day(earlier: float, later: float, tolerance_s: float = SAME_TIME_S) -> bool:
    """Return whether two times are a whole number of days apart, and at least one."""
    days, rest_s = divmod(later - earlier + tolerance_s, DAY_S)
    return days >= 1 and rest_s <= 2 * tolerance_s


@dataclass(slots=True)
class SetpointChange:
    """A change that we did not make."""

    time: Annotated[float, Stored("time")]
    value_c: Annotated[float, Stored("value_c")]
    unattended: Annotated[bool, Stored("unattended")]
    """Whether it came while the zone was empty, or from a schedule."""
    is_timed: Annotated[bool, Stored("is_timed")] = True
    """Whether it was seen as it happened, and not only as a preset ended."""
    kept: Annotated[bool, Stored("kept")] = False
    """Whether a person made it and kept it until they left."""


@dataclass(slots=True)
class ChangeHistory:
    """Recognises a thermostat's own schedule, and a setting that a person keeps choosing."""

    changes: Annotated[list[SetpointChange], Stored("changes")] = field(default_factory=list)
    has_schedule: Annotated[bool, Stored("has_schedule")] = False
    """Whether a value has come back at its time of day, with another value in between."""

    @property
    def last_changed_at(self) -> float:
        """The time of the latest change."""
        return self.changes[-1].time if self.changes else NEVER

    def add(self, now: float, value_c: float, *, unattended: bool, is_timed: bool = True) -> None:
        """Record a change."""
        lasting = [one for one in self.changes if TRANSIENT_S <= now - one.time < REMEMBERED_S]
        self.changes = [*lasting, SetpointChange(now, value_c, unattended, is_timed)][
            -MOST_CHANGES:
        ]
        self._find_schedule()

    def mark_unattended(self, value_c: float) -> None:
        """Note that the device comes to a value by itself, so that it is nobody's wish."""
        for change in self._to(value_c):
            change.unattended = True

    def retract(self, since: float) -> None:
        """Forget the changes since a time, which have turned out to be no setting of anyone's."""
        self.changes = [one for one in self.changes if one.time < since]
        self._find_schedule()

    def expire(self, now: float) -> None:
        """Forget old changes, and with them a schedule that has stopped."""
        if self.changes and not 0 <= now - self.changes[0].time < REMEMBERED_S:
            self.changes = [one for one in self.changes if 0 <= now - one.time < REMEMBERED_S]
            self._find_schedule()

    def has_seen(self, value_c: float) -> bool:
        """Return whether any change went to this value."""
        return bool(self._to(value_c))

    def recurs(self, now: float, value_c: float, tolerance_s: float = SAME_TIME_S) -> bool:
        """Return whether an earlier day had a change to this value at this time."""
        return any(_same_time_of_day(one.time, now, tolerance_s) for one in self._to(value_c))

    def due_value(self, now: float) -> float | None:
        """Return the value that an earlier day changed to at this time, if today has not."""
        if not self.has_schedule or now - self.last_changed_at < TRANSIENT_S:
            return None
        half_s = SAME_TIME_S / 2
        timed = (c for c in self.changes if c.is_timed)
        due = (c for c in timed if _same_time_of_day(c.time, now - half_s, half_s))
        return next((change.value_c for change in due), None)

    def is_scheduled_value(self, value_c: float) -> bool:
        """Return whether the schedule is known to set this value."""
        return self.has_schedule and any(self.recurs(c.time, value_c) for c in self._to(value_c))

    def is_half_a_schedule(self) -> bool:
        """Return whether one change comes daily by itself, as if our setback hid the other."""
        last = self.changes[-1]
        return last.unattended and not self.has_schedule and self.recurs(last.time, last.value_c)

    def is_reset(self) -> bool:
        """Return whether the last two changes set one value by themselves, as no schedule does."""
        if len(self.changes) < 2:
            return False
        before, last = self.changes[-2:]
        again = within(before.value_c, last.value_c) and last.time - before.time < DAY_S / 2
        return again and last.unattended

    def keep_last(self) -> bool:
        """Mark the last change as kept, and return whether its value was kept on enough days."""
        last = self.changes[-1]
        last.kept = True
        if any(one.unattended for one in self._to(last.value_c)):
            return False
        times = [one.time for one in self._to(last.value_c, SAME_WISH_K) if one.kept]
        days = [times[0]]
        for time in times:
            if time - days[-1] >= 0.7 * DAY_S:
                days.append(time)
        return len(days) >= DAYS_FOR_COMFORT

    def forget_kept(self) -> None:
        """Count the days afresh, once the comfort setting has changed."""
        for change in self.changes:
            change.kept = False

    def _to(self, value_c: float, tolerance_k: float = 0.0) -> list[SetpointChange]:
        return [one for one in self.changes if within(one.value_c, value_c, tolerance_k)]

    def _find_schedule(self) -> None:
        changes = self.changes
        self.has_schedule = any(
            within(first.value_c, again.value_c) and _same_time_of_day(first.time, again.time)
            for index, (first, second) in enumerate(pairwise(changes))
            if not within(first.value_c, second.value_c)
            for again in changes[index + 2 :]
        )
