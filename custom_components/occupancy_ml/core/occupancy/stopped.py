"""Finds sensors that have stopped without becoming unavailable, as with a flat battery.

A reading that stands is no fault in itself. It is one when it has stood for far longer than this
sensor's readings ever do, by one of several clocks: plain time, time in which the room or the
building showed people, and time in which the sensor's device said nothing else either.
"""

from collections.abc import Collection, Mapping
from math import inf
from typing import Annotated, NamedTuple, Self

from ..inputs import Channel, Inputs
from ..quantities import Quantity
from ..stored import NEVER, Persistent, Stored
from .evidence.senses import SCALES, Sense
from .stats import HOUR_S

DAY_H = 24.0
CHECK_S = 600.0
# These see people for themselves.
MAIN_QUANTITIES = (Quantity.MOTION, Quantity.PRESENCE, Quantity.CO2, Quantity.PEOPLE_COUNT)
# Other gas readings may rest at their baseline for days.
LESSER_QUANTITIES = (
    *(q for q, scale in SCALES.items() if scale.sense not in (Sense.CO2, Sense.GAS)),
    Quantity.ECO2,
)
# A habit is known after changes on this many days or, for CO2's own noise, after this many.
HABIT_DAYS = 4
HABIT_CHANGES = 30
# People elsewhere count against a sensor after more than a week, or a guest's room would seem dead.
WITNESSES_AFTER_H = 8 * DAY_H
# Each day of use keeps this much of the longest pause, so one flat battery is forgotten in months.
HABIT_KEPT = 0.97
# A CO2 sensor may rest at either end of its range, and a coarse one anywhere near fresh air.
CO2_RANGE_ENDS_PPM = (400, 410, 2000, 5000, 10_000)
FRESH_AIR_PPM = 600
# One guard or one cat is not a building in use.
BUILDING_SHARE = 1 / 3


class PauseLimit(NamedTuple):
    """A pause is too long once it is over `least_h`, and `factor` times the longest before it."""

    least_h: float
    factor: float
    longest_habit_h: float
    """A sensor that is known to pause for longer than this is not judged by this clock."""
    memory_h: float = inf
    """Witnesses err now and then, and their errors must not add up over a long holiday."""


LIMITS = {
    "co2_fresh": PauseLimit(4, 3, 1.9),
    "co2_raised": PauseLimit(4, 2, 12),
    "room": PauseLimit(6, 2, 16, memory_h=96),
    "building": PauseLimit(14, 1.3, 24, memory_h=144),
    "device": PauseLimit(6, 3, 3),
    "unwitnessed": PauseLimit(46, 1.3, 72),
}


class Pause(Persistent):
    """How long a reading has stood by one clock, and the longest that it has done so before."""

    __slots__ = ("_limit", "longest_h", "present_h")

    present_h: Annotated[float, Stored("present_h")]
    longest_h: Annotated[float, Stored("longest_h")]

    def __init__(self, limit: PauseLimit) -> None:
        self._limit = limit
        self.present_h = self.longest_h = 0.0

    @property
    def is_habit_known(self) -> bool:
        """Whether its pauses are short enough to judge by."""
        return self.longest_h <= self._limit.longest_habit_h

    @property
    def is_too_long(self) -> bool:
        """Whether the present pause is far beyond the habit."""
        least_h, factor, *_ = self._limit
        return self.present_h > max(least_h, factor * self.longest_h) and self.is_habit_known

    def wait(self, hours: float, *, running: bool) -> None:
        """Let time pass, which counts if this clock is running."""
        self.present_h += hours * (running - self.present_h / self._limit.memory_h)

    def end(self) -> None:
        """Note that the pause is over."""
        self.longest_h, self.present_h = max(self.longest_h, self.present_h), 0.0


class SourceHabit(Persistent):
    """One source's last value, and its pauses."""

    value: Annotated[float | None, Stored("value")]
    has_changed: Annotated[bool, Stored("changed")]
    changes: Annotated[int, Stored("changes")]
    observed_h: Annotated[float, Stored("observed_h")]
    days: Annotated[int, Stored("days")]
    day: Annotated[int, Stored("day")]
    device_changed_at: Annotated[float, Stored("device_changed_at")]
    pauses: Annotated[dict[str, Pause], Stored("pauses")]
    stopped_by: Annotated[str | None, Stored("stopped_by")]

    def __init__(self, channel: Channel) -> None:
        self.channel, self.quantity = channel, channel.source.quantity
        self.value = self.stopped_by = None
        self.has_changed, self.device_changed_at = False, NEVER
        self.observed_h = 0.0
        self.changes = self.days = self.day = 0
        self.pauses = {clock: Pause(limit) for clock, limit in LIMITS.items()}

    def end_pauses(self, now: float) -> None:
        """Note that the reading has changed since the last check."""
        self.has_changed = False
        for pause in self.pauses.values():
            pause.end()
        if (day := int(now / HOUR_S // DAY_H)) != self.day:
            self.day, self.days = day, self.days + 1
            for pause in self.pauses.values():
                pause.longest_h *= HABIT_KEPT

    def own_clock(self) -> str | None:
        """Return the clock by which the value's standing still is suspect with no witness."""
        if self.quantity is not Quantity.CO2 or self.value in CO2_RANGE_ENDS_PPM:
            return None
        return "co2_fresh" if (self.value or 0) < FRESH_AIR_PPM else "co2_raised"


class StoppedSensors(Persistent):
    """Takes a stopped source's reading away until it changes, so that it counts as unknown."""

    habits: Annotated[dict[str, SourceHabit], Stored("sources")]
    checked_at: Annotated[float | None, Stored("checked_at")]

    def __init__(self, inputs: Inputs) -> None:
        channels = inputs.of(*MAIN_QUANTITIES, *LESSER_QUANTITIES)
        self.habits = {channel.source.key: SourceHabit(channel) for channel in channels}
        self.checked_at = None
        self.building_in_use: bool | None = None
        """Whether other zones showed people in the last hour. None if there are no others."""
        self.devices_changed_at: Mapping[str, float] = {}
        """By source key: when another entity of its device last changed, if it has any."""
        self.unseen_s = -NEVER
        """How long ago any of the zone's sensors showed someone beyond doubt."""

    @property
    def keys(self) -> frozenset[str]:
        """The sources that have stopped. One that may only be on holiday is not among them."""
        habits = self.habits.items()
        return frozenset(k for k, habit in habits if habit.stopped_by not in (None, "unwitnessed"))

    @property
    def masked(self) -> frozenset[str]:
        """The sources whose readings are taken away."""
        return frozenset(key for key, habit in self.habits.items() if habit.stopped_by)

    def filter(self, key: str, value: float | None) -> float | None:
        """Return a reading, or None if it only repeats the one at which its source stopped."""
        if value is None or (habit := self.habits.get(key)) is None:
            return value
        if value == habit.value:
            return None if habit.stopped_by else value
        if habit.quantity.is_possible(value):
            habit.value, habit.has_changed, habit.stopped_by = value, True, None
            habit.changes += 1
        return value

    def step(self, now: float, *, people_seen_at: float, away: bool) -> None:
        """Judge the sources now and then. `away` is a holiday, or a household that is out."""
        self.unseen_s = now - people_seen_at
        before = self.checked_at
        if before is not None and now - before < CHECK_S:
            return
        self.checked_at = now
        # Time in which nothing was observed is no pause.
        hours = 0.0 if before is None else min(now - before, 3 * CHECK_S) / HOUR_S
        for key, habit in self.habits.items():
            habit.observed_h += hours * (habit.value is not None)
            if habit.has_changed:
                habit.end_pauses(now)
            elif habit.stopped_by or habit.channel.value is not None:
                self._judge(key, habit, hours, away=away)

    def take_over(self, previous: Self) -> None:
        """Keep another zone's findings, since its readings are taken over too."""
        self.building_in_use = previous.building_in_use
        self.devices_changed_at = previous.devices_changed_at
        for key, habit in self.habits.items():
            known = previous.habits[key]
            if known.stopped_by or known.days >= habit.days:
                habit.restore(known.to_state())

    def _judge(self, key: str, habit: SourceHabit, hours: float, *, away: bool) -> None:
        pauses, building = habit.pauses, self.building_in_use
        device_changed_at = self.devices_changed_at.get(key)
        if device_changed_at not in (None, habit.device_changed_at):
            habit.device_changed_at = device_changed_at or NEVER
            pauses["device"].end()
        own_clock = habit.own_clock()
        running = {
            "room": self.unseen_s < HOUR_S / 2,
            "building": building and not away,
            "device": device_changed_at is not None,
            "unwitnessed": not away,
        }
        for clock, pause in pauses.items():
            pause.wait(hours, running=bool(running.get(clock, clock == own_clock)))
        clocks = [own_clock] if own_clock and habit.changes >= HABIT_CHANGES else []
        # A sensor that stays on is no danger to anyone, and is judged with the on/off sensors.
        if habit.days >= HABIT_DAYS and not (habit.quantity.is_binary and habit.value):
            clocks += ["device", "room"]
            device_lives = running["device"] and pauses["device"].present_h < DAY_H / 2
            if not (away or device_lives or self._has_other_witness(habit)):
                clocks.append("unwitnessed" if building is None else "building")
        if habit.observed_h < WITNESSES_AFTER_H:
            clocks = [clock for clock in clocks if clock not in ("room", "building")]
        found = next((clock for clock in clocks if pauses[clock].is_too_long), None)
        if found or habit.stopped_by == "unwitnessed":
            habit.stopped_by = found
            habit.channel.value = None if found else habit.value

    def _has_other_witness(self, habit: SourceHabit) -> bool:
        """Return whether another of the zone's sensors would have seen whom this one missed."""
        return any(
            other is not habit
            and other.quantity in MAIN_QUANTITIES
            and other.channel.value is not None
            for other in self.habits.values()
        )


def share_building_use(zones: Collection[StoppedSensors]) -> None:
    """Tell each zone whether the others showed people in the last hour."""
    seen = [zone.unseen_s < HOUR_S for zone in zones]
    total, others = sum(seen), len(zones) - 1
    for zone, own in zip(zones, seen, strict=True):
        zone.building_in_use = total - own >= BUILDING_SHARE * others if others else None
