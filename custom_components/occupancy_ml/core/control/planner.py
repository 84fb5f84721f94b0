"""Which mode a zone is in, why, and until when."""

from collections.abc import Mapping
from dataclasses import asdict
from math import inf
from typing import Any, NamedTuple

from ..config import ZoneConfig, ZoneKind
from .attendance import BRIEF_VISIT_S, Attendance
from .decision import ControlReason, Mode, Situation
from .hours import Timetable
from .settings import ControlSettings

# Each pair is a figure at the dial's two ends, comfort and savings.
# Most people who step out are back within this time.
STANDBY_S = (3600.0, 900.0)
# How long a zone stays ready for someone who is late.
WAIT_S = (7200.0, 1800.0)

_SLEPT_IN = (ZoneKind.BEDROOM, ZoneKind.HOME)
_DWELLINGS = (*_SLEPT_IN, ZoneKind.LIVING)


class Plan(NamedTuple):
    """A mode before the limits have had their say."""

    mode: Mode | None
    reason: ControlReason
    until: float = inf


class Planner:
    """Ranks what speaks for each mode: commands, then people, then what is expected."""

    def __init__(self, config: ZoneConfig, settings: ControlSettings) -> None:
        self._config = config
        self.attendance = Attendance()
        self.command: Plan | None = None
        """A boost or hold."""
        self._preparing: Plan | None = None
        self.night = False
        self.closed = False
        self.configure(settings)

    def configure(self, settings: ControlSettings) -> None:
        """Take new settings."""
        night_hours = settings.night_hours if self._config.kind in _SLEPT_IN else None
        self._night = Timetable(night_hours, self._config.time_zone)
        self._opening = Timetable(settings.opening_hours, self._config.time_zone)
        self._has_opening_hours = settings.opening_hours is not None
        self._standby_s = settings.dial(*STANDBY_S)
        self._wait_s = settings.dial(*WAIT_S)

    def plan(self, situation: Situation, lead_s: float) -> Plan:
        """Choose the mode, given the time that it would take to reach comfort."""
        now = situation.time
        self.night = self._night.covers(now)
        is_open = self._opening.covers(now)
        self.closed = situation.holiday or (self._has_opening_hours and not is_open)
        self.attendance.update(situation.estimate, now, closed=self.closed)
        if self.command is not None and now >= self.command.until:
            self.command = None

        if situation.override is not None:
            return Plan(situation.override, ControlReason.OVERRIDE)
        if self.command is not None:
            return self.command
        if self.attendance.staying:
            self._preparing = None
            if self.night:
                return Plan(Mode.NIGHT, ControlReason.NIGHT, self._night.next_edge)
            return Plan(Mode.OCCUPIED, ControlReason.IN_USE, self._night.next_edge)
        if situation.lesson_now and not situation.holiday:
            self._preparing = None
            return Plan(Mode.OCCUPIED, ControlReason.LESSON)
        if self.attendance.in_use is None and not situation.holiday:
            return Plan(None, ControlReason.OCCUPANCY_UNKNOWN)
        return self._while_empty(situation, lead_s, is_open=is_open)

    def _while_empty(self, situation: Situation, lead_s: float, *, is_open: bool) -> Plan:
        now = situation.time
        if self._preparing is not None and not self._still_applies(self._preparing, situation):
            self._preparing = None
        next_start = inf
        for due, plan in self._expected(situation, is_open=is_open):
            if now < due - lead_s:
                next_start = min(next_start, due - lead_s)
            elif now < plan.until and (self._preparing is None or plan.mode is not Mode.STANDBY):
                # Once begun it is kept up, or the warming room would put off its own start.
                self._preparing = plan
                break
        if self._preparing is not None:
            return self._preparing
        plan = self._setback(situation, is_open=is_open)
        return plan if plan.until <= next_start else Plan(plan.mode, plan.reason, next_start)

    def _still_applies(self, plan: Plan, situation: Situation) -> bool:
        if situation.holiday:
            return situation.holiday_end is not None and (
                situation.holiday_end <= plan.until and situation.time < plan.until
            )
        return situation.time < plan.until

    def _expected(self, situation: Situation, *, is_open: bool) -> list[tuple[float, Plan]]:
        """Return each time by which the zone should be ready, with the plan that readies it."""
        ready = Mode.PRECONDITIONING
        expected = []
        if (due := situation.next_lesson) is not None:
            expected.append((due, Plan(ready, ControlReason.LESSON_SOON, due)))
        if (due := situation.next_arrival) is not None:
            expected.append((due, Plan(ready, ControlReason.ARRIVAL_EXPECTED, due + self._wait_s)))
        if not is_open and (opens := self._opening.next_edge) < inf:
            expected.append((opens, Plan(Mode.STANDBY, ControlReason.OPENING_HOURS, opens)))
        if not situation.holiday:
            return expected
        if (end := situation.holiday_end) is None:
            return []
        # A closure ends at midnight, but a school's people return at their usual time.
        expected = [one for one in expected if one[0] >= end]
        if self._config.kind in _DWELLINGS or not expected:
            expected.append((end, Plan(ready, ControlReason.HOLIDAY_ENDING, end + self._wait_s)))
        return expected

    def _setback(self, situation: Situation, *, is_open: bool) -> Plan:
        attendance = self.attendance
        if is_open and not situation.holiday:
            return Plan(Mode.STANDBY, ControlReason.OPENING_HOURS, self._opening.next_edge)
        if attendance.in_use and attendance.since is not None:
            counts_at = attendance.since + BRIEF_VISIT_S
            until = counts_at if situation.time < counts_at else inf
            return Plan(Mode.UNOCCUPIED, ControlReason.BRIEF_VISIT, until)
        if situation.holiday:
            return Plan(Mode.UNOCCUPIED, ControlReason.HOLIDAY)
        left_at = attendance.left_at
        if left_at is not None and 0 <= situation.time - left_at < self._standby_s:
            return Plan(Mode.STANDBY, ControlReason.JUST_LEFT, left_at + self._standby_s)
        return Plan(Mode.UNOCCUPIED, ControlReason.EMPTY)

    def to_state(self) -> dict[str, Any]:
        """Return plain data for `restore`."""
        return {
            "attendance": asdict(self.attendance),
            "command": _plan_to_state(self.command),
            "preparing": _plan_to_state(self._preparing),
        }

    def restore(self, state: Mapping[str, Any]) -> None:
        """Take up a saved state."""
        self.attendance = Attendance(**state["attendance"])
        self.command = _plan_from_state(state["command"])
        self._preparing = _plan_from_state(state["preparing"])


def _plan_to_state(plan: Plan | None) -> dict[str, Any] | None:
    if plan is None:
        return None
    until = plan.until if plan.until < inf else None
    return {"mode": plan.mode and plan.mode.value, "reason": plan.reason.value, "until": until}


def _plan_from_state(state: Mapping[str, Any] | None) -> Plan | None:
    if state is None:
        return None
    until = inf if state["until"] is None else state["until"]
    return Plan(state["mode"] and Mode(state["mode"]), ControlReason(state["reason"]), until)
