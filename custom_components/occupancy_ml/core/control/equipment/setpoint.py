"""What the user wants of one setpoint: comfort, their schedule, and a turn of the dial."""

from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Annotated, Self

from ...clock import DAY_S
from ...stored import NEVER, Stored
from .climate import Side
from .device import MANUAL_HOLD_S
from .history import SIMILAR_TIME_S, TRANSIENT_S, ChangeHistory, is_on_the_quarter
from .override import EXACT, Readback, SettingOverride, within
from .retry import CORRECTION_S

# Half a degree of the device's own, or one degree Fahrenheit.
ROUNDING_K = 0.6
# A change that may be the first of a schedule is respected for a night or a working day.
PRESUMED_SCHEDULE_S = 12 * 3600.0
# A schedule changes at least once a day.
SCHEDULE_LAPSES_S = DAY_S + 2 * 3600.0
# A schedule rarely ends its night sooner.
SHORTEST_NIGHT_S = 6 * 3600.0
# After a change to a new HVAC mode, the dial is how people say what they want of it.
FIRST_SETTING_S = 900.0
# A value that stood for less than this was only tried out.
SHORTEST_KEPT_S = 600.0
# A dial that is turned further down than this is someone's own setback.
LOWEST_WISH_K = 4.0


class ScheduleEvidence(Enum):
    """What a thermostat's mode and preset say about its schedule."""

    NONE = auto()
    LIKELY = auto()  # it runs one, but a turn of the dial looks the same
    CERTAIN = auto()  # it runs one, and a turn of the dial would show as a hold
    SUSPENDED = auto()  # a hold has taken its place


@dataclass(frozen=True, slots=True, kw_only=True)
class ChangeContext:
    """The circumstances in which a setpoint is read."""

    now: float
    in_use: bool | None
    """None while the zones cannot tell, or do not drive the thermostat."""
    is_control_off: bool
    schedule: ScheduleEvidence
    mode_changed: bool
    """Whether the HVAC mode or a preset has just changed, and may have brought the value."""


@dataclass(slots=True)
class Adjustment:
    """A value that someone else has set, which lasts to the end of a stay."""

    value_c: Annotated[float, Stored("value_c")]
    made_at: Annotated[float, Stored("made_at")]
    waits_s: Annotated[float | None, Stored("waits_s")]
    """For how long it lasts if nobody comes. None once a stay has begun."""
    by_dial: Annotated[bool, Stored("by_dial")] = False
    """Whether it was made during the stay, with nothing else to explain it."""


@dataclass(slots=True)
class UserSetpoint:
    """One setpoint of one HVAC mode. The dial ranks first, then the schedule, then comfort."""

    override: Annotated[SettingOverride, Stored("override")]
    comfort_c: Annotated[float, Stored("comfort_c")]
    scheduled_c: Annotated[float | None, Stored("scheduled_c")] = None
    """The last scheduled value seen."""
    adjustment: Annotated[Adjustment | None, Stored("adjustment")] = None
    history: Annotated[ChangeHistory, Stored("history")] = field(default_factory=ChangeHistory)
    reserved_c: Annotated[list[float], Stored("reserved_c")] = field(default_factory=list)
    """Values of its presets or its schedule, behind which a setback of ours would hide them."""
    first_seen_at: Annotated[float, Stored("first_seen_at")] = NEVER
    is_settled: Annotated[bool, Stored("is_settled")] = False
    """Whether comfort was set or driven since it last followed the device. Else it is a guess."""
    earlier_comfort_c: Annotated[float | None, Stored("earlier_comfort_c")] = None
    """The comfort setting before the last change that we did not make."""
    was_set_back: Annotated[bool, Stored("was_set_back")] = False
    """Whether the last change was a setback of ours, or our write back from one."""

    @classmethod
    def first_seen(cls, side: Side, value_c: float, now: float = NEVER) -> Self:
        """Return a setpoint whose comfort setting is the value that it shows."""
        override = SettingOverride(side.outward, ROUNDING_K, value_c, value_c, value_c)
        return cls(override, value_c, first_seen_at=now)

    @property
    def base_c(self) -> float:
        """The value that setbacks are measured from."""
        return self.comfort_c if self.scheduled_c is None else self.scheduled_c

    @property
    def own_c(self) -> float:
        """The value for a zone that is in use."""
        return self.base_c if self.adjustment is None else self.adjustment.value_c

    @property
    def is_saving(self) -> bool:
        """Whether the device shows a value that takes less energy than comfort."""
        return self.saves(self.override.shown, self.comfort_c)

    def saves(self, value_c: float, than_c: float) -> bool:
        """Return whether one value takes less energy than another."""
        return self.override.outward * (value_c - than_c) > EXACT

    def set_comfort(self, value_c: float) -> None:
        """Change the comfort setting, and end a turn of the dial."""
        self.comfort_c, self.adjustment = value_c, None
        self.history.forget_kept()

    def choose_comfort(self, value_c: float, *, under_hold: bool) -> None:
        """Take the user's new comfort setting. It acts at once, unless the schedule asks less."""
        scheduled_c = self.scheduled_c
        is_day = scheduled_c is not None and not self.saves(scheduled_c, self.comfort_c)
        if is_day and not under_hold:
            self.scheduled_c = value_c
        self.set_comfort(value_c)
        self.is_settled, self.earlier_comfort_c = True, None

    def replace_value(self, mistaken_c: float, meant_c: float) -> bool:
        """Replace a value wherever it was taken for the user's, and return whether it was."""
        before_c = (self.comfort_c, self.own_c)
        if within(self.comfort_c, mistaken_c):
            self.comfort_c = meant_c
        if within(self.own_c, mistaken_c):
            self.scheduled_c = self.adjustment = None
        if before_c == (self.comfort_c, self.own_c):
            return False
        self.history = ChangeHistory()  # the other controller's changes are no schedule
        return True

    def observe(self, value_c: float, context: ChangeContext) -> Readback:
        """Take the value that the device shows. A change by its schedule counts as unchanged."""
        now, override, history = context.now, self.override, self.history
        certain = context.schedule is ScheduleEvidence.CERTAIN
        changed, was_pending = not within(value_c, override.shown), override.attempts.is_pending
        recurs = changed and history.has_schedule and history.recurs(now, value_c)
        # A setback that is lost looks like one that someone unseen has undone. Neither is a wish.
        is_undone = context.in_use is False and not recurs and override.is_undone_by(value_c, now)
        scheduled = certain or recurs or self._is_scheduled_return(value_c, context)
        readback = override.observe(value_c, now, scheduled=scheduled)
        self.is_settled |= not context.is_control_off
        if readback is Readback.EXTERNAL and (certain or not is_undone):
            self.was_set_back &= was_pending
            if not self._take_change(value_c, context):
                readback = Readback.UNCHANGED
        elif readback in (Readback.RESUMED, Readback.REVERTED):
            self._take_return(value_c, readback, context)
        elif changed and context.in_use is False and (is_undone or not was_pending):
            history.mark_unattended(value_c)
        if certain and not override.active and self.adjustment is None:
            self.scheduled_c = override.wanted = value_c
        self._expire(context)
        return readback

    def follow(self, other: Self, value_c: float) -> None:
        """Take a value for the user's, in the same way as the other end of the range has."""
        if other.adjustment is not None:
            self.adjustment = replace(other.adjustment, value_c=value_c, by_dial=False)
        elif other.scheduled_c is not None:
            self.scheduled_c = value_c
        else:
            self.comfort_c = value_c
        self.override.own = value_c

    def join_stay(self) -> None:
        """Let a change that was made in the empty zone last through this stay."""
        if self.adjustment is not None:
            self.adjustment.waits_s = None

    def end_stay(self, began_at: float, now: float) -> None:
        """End a turn of the dial. One that is repeated on several days becomes comfort."""
        adjustment, self.adjustment = self.adjustment, None
        if adjustment is None or not adjustment.by_dial or not self.history.changes:
            return
        value_c, kept_s = adjustment.value_c, now - adjustment.made_at
        # People also turn a dial down as they leave, or go to bed.
        if self.saves(value_c, self.comfort_c) and (
            kept_s < (now - began_at) / 2 or not within(value_c, self.comfort_c, LOWEST_WISH_K)
        ):
            return
        if kept_s >= SHORTEST_KEPT_S and self.history.keep_last():
            self.set_comfort(value_c)

    def expire_adjustment(self, now: float) -> None:
        """End a change that has waited in vain for a stay."""
        adjustment = self.adjustment
        if adjustment is not None and adjustment.waits_s is not None:
            adjustment.made_at = min(adjustment.made_at, now)
            if now - adjustment.made_at >= adjustment.waits_s:
                self.adjustment = None

    def retract(self, since: float) -> None:
        """Undo a change that came just ahead of the preset which it belongs to."""
        if self.adjustment is not None and self.adjustment.made_at >= since:
            self.adjustment = None
        if self.history.changes and (last := self.history.changes[-1]).time >= since:
            if self.scheduled_c == last.value_c:
                self.scheduled_c = None
            self.comfort_c = self.earlier_comfort_c or self.comfort_c
            self.history.retract(since)

    def leave_schedule(self, now: float) -> None:
        """Go by the comfort setting from the next stay, since the user has stopped the schedule."""
        if self.scheduled_c is not None:
            self.adjustment = Adjustment(self.own_c, now, MANUAL_HOLD_S)
        self.scheduled_c, self.history = None, ChangeHistory()

    def reserve(self, value_c: float) -> None:
        """Keep later setbacks off a value that means something else to the device."""
        if not self.is_reserved(value_c):
            self.reserved_c = [*self.reserved_c[-3:], value_c]

    def is_reserved(self, value_c: float) -> bool:
        """Return whether a change to this value by someone else must stay visible."""
        return self.history.has_seen(value_c) or any(within(value_c, c) for c in self.reserved_c)

    def allow_for_hidden_change(self, now: float, *, preheating: bool) -> None:
        """Assume a scheduled rise that a write of ours may hide, or the room would stay cold.

        One cannot be seen if a write overtakes it, or if we hold that same value already.
        """
        override, history = self.override, self.history
        due_c = history.due_value(now) if override.attempts.is_recent(now) else None
        if due_c is not None and self.saves(self.base_c, due_c):
            # Any other value that has not come back at its time was the dial.
            if within(due_c, self.comfort_c) or history.is_scheduled_value(due_c):
                self.scheduled_c = due_c
        elif self._may_hide_first_rise(now):
            self.scheduled_c = self.adjustment = None
        elif override.active and self.saves(self.own_c, override.shown):
            # People are expected when a schedule rises, also on a day whose rise was never seen.
            may_rise = preheating and now - history.last_changed_at >= SIMILAR_TIME_S
            if may_rise or history.recurs(now, override.shown, SIMILAR_TIME_S):
                self.scheduled_c = self.adjustment = None

    def _may_hide_first_rise(self, now: float) -> bool:
        """Return whether a write is late at the end of a night whose end has never been seen."""
        attempts, changes = self.override.attempts, self.history.changes
        if not (attempts.is_pending and attempts.count > 1 and changes and changes[-1].unattended):
            return False
        return (
            self.saves(self.own_c, self.comfort_c)
            and now - changes[-1].time >= SHORTEST_NIGHT_S
            and not any(one.is_timed and self.saves(self.own_c, one.value_c) for one in changes)
        )

    def _is_scheduled_return(self, value_c: float, context: ChangeContext) -> bool:
        """Return whether a schedule, and not a lost write, has brought a past setback's value."""
        return (
            (context.schedule is ScheduleEvidence.LIKELY or self.history.has_schedule)
            and self._may_be_switch_point(context.now)
            and self.override.classify(value_c, context.now) is Readback.REVERTED
        )

    def _may_be_switch_point(self, now: float) -> bool:
        """Return whether it is a quarter hour, and two polls have passed since our last write."""
        return is_on_the_quarter(now) and now - self.override.attempts.sent_at >= 2 * CORRECTION_S

    def _take_change(self, value_c: float, context: ChangeContext) -> bool:
        """Put a change down to the schedule or to a person, and return whether to a person."""
        now, history = context.now, self.history
        self.earlier_comfort_c = self.comfort_c
        history.add(
            now, value_c, unattended=context.in_use is False, is_timed=not context.mode_changed
        )
        hidden_c = self.override.last_deep
        if hidden_c is not None and history.is_half_a_schedule():
            self.reserve(hidden_c)
        known = context.schedule is ScheduleEvidence.CERTAIN or (
            context.schedule is not ScheduleEvidence.SUSPENDED
            and history.has_schedule
            and history.recurs(now, value_c)
        )
        if known or self._fits_schedule(value_c, context):
            history.changes[-1].unattended = True
            self.scheduled_c, self.adjustment = value_c, None
            if not self.is_settled and self.saves(self.comfort_c, value_c):
                self.comfort_c = value_c  # it was first seen at night
            return not known and not context.in_use
        if context.is_control_off or now - self.first_seen_at < FIRST_SETTING_S:
            self.set_comfort(value_c)
            self.scheduled_c, self.is_settled = None, not context.is_control_off
            return True
        # It may be a switch point that has not been seen before: never go back to the colder value.
        suspended = context.schedule is ScheduleEvidence.SUSPENDED
        if self.scheduled_c is not None and not suspended and self.saves(self.scheduled_c, value_c):
            capped_c = value_c if self.saves(value_c, self.comfort_c) else self.comfort_c
            if self.saves(self.scheduled_c, capped_c):
                self.scheduled_c = capped_c
        self.adjustment = self._adjustment_to(value_c, context)
        return True

    def _fits_schedule(self, value_c: float, context: ChangeContext) -> bool:
        """Return whether a change at a new time of day is best explained by a schedule."""
        history, likely = self.history, context.schedule is ScheduleEvidence.LIKELY
        if context.schedule is ScheduleEvidence.SUSPENDED or history.is_reset():
            return False
        if not likely and not history.has_schedule:
            return False
        if history.is_scheduled_value(value_c) or (likely and context.mode_changed):
            return True
        # With people in, it is the dial, unless a schedule that is still to be seen could want it.
        by_dial = context.in_use and (history.has_schedule or self.saves(self.comfort_c, value_c))
        return is_on_the_quarter(context.now) and not by_dial

    def _adjustment_to(self, value_c: float, context: ChangeContext) -> Adjustment | None:
        now = context.now
        if context.in_use:
            return Adjustment(value_c, now, None, by_dial=not context.mode_changed)
        if self.history.is_reset() and self.saves(value_c, self.base_c):
            return None
        if within(value_c, self.base_c):
            return None
        # While we were not looking, it may have been made at any time.
        presumed = context.schedule is not ScheduleEvidence.SUSPENDED and (
            context.in_use is None or is_on_the_quarter(now)
        )
        return Adjustment(value_c, now, PRESUMED_SCHEDULE_S if presumed else MANUAL_HOLD_S)

    def _take_return(self, value_c: float, readback: Readback, context: ChangeContext) -> None:
        """Take note that the device has gone back to a setback of ours."""
        now, override = context.now, self.override
        self.was_set_back = True
        if readback is Readback.RESUMED:
            self.adjustment = None
            self.history.retract(now - TRANSIENT_S)
            if self.scheduled_c is None and context.is_control_off:
                self.comfort_c = override.own
            elif self.scheduled_c is not None and self.saves(self.scheduled_c, override.own):
                self.scheduled_c = override.own
        # It may also be a scheduled value. If so, it will come again at this time.
        if self._may_be_switch_point(now):
            self.history.add(now, value_c, unattended=True)
            self.earlier_comfort_c = None

    def _expire(self, context: ChangeContext) -> None:
        """Return to comfort where a presumed schedule has shown no further change."""
        history = self.history
        history.expire(context.now)
        inferred = context.schedule in (ScheduleEvidence.NONE, ScheduleEvidence.LIKELY)
        is_quiet = context.now - history.last_changed_at >= SCHEDULE_LAPSES_S
        if inferred and is_quiet and not history.has_schedule:
            self.scheduled_c = None
