"""Chooses what to write to a thermostat's setpoints, and when to end a hold."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated

from ...clock import DAY_S
from ...stored import Stored
from ..decision import Decision
from .climate import ClimateState, ClimateWrite, Side
from .device import in_control
from .override import EXACT, within
from .profiles import NO_PRESET, ThermostatProfile
from .retry import QUICK_TRIES
from .setpoint import ScheduleEvidence, UserSetpoint
from .setpoint_bank import SetpointBank
from .targets import is_preheating, target_c

SETBACKS_PER_HOUR = 2


@dataclass(slots=True)
class SetbackAllowance:
    """Rations the writes away from comfort. Writes toward it always go out."""

    times: Annotated[list[float], Stored("times")] = field(default_factory=list)

    def expire(self, now: float) -> None:
        """Keep the last day's. A clock that is set back must not make any count for longer."""
        self.times = [min(time, now) for time in self.times if now - time < DAY_S]

    def has_room(self, now: float, profile: ThermostatProfile) -> bool:
        """Return whether another may go out."""
        in_last_hour = sum(now - time < 3600 for time in self.times)
        return in_last_hour < SETBACKS_PER_HOUR and len(self.times) < profile.setbacks_per_day


def setpoints_write(bank: SetpointBank, state: ClimateState) -> ClimateWrite:
    """Return the write that sets each setpoint to what is wanted of it."""
    values = [state.from_celsius(setpoint.override.wanted) for setpoint in bank.present.values()]
    if len(values) == 1:
        return ClimateWrite(temperature=values[0])
    return ClimateWrite(target_temp_low=values[0], target_temp_high=values[1])


@dataclass(frozen=True, slots=True)
class WritePlanner:
    """Plans one step's write, and notes it in the bank."""

    bank: SetpointBank
    allowance: SetbackAllowance
    profile: ThermostatProfile
    state: ClimateState
    now: float

    def plan(self, decisions: Sequence[Decision], *, is_held: bool) -> ClimateWrite | None:
        """Return the write that is due. `is_held` says that a change by hand is recent."""
        bank, holds, present = self.bank, self.bank.holds, self.bank.present
        targets = {side: self._target_c(one, decisions, is_held) for side, one in present.items()}
        if in_control(decisions):
            is_at_base = all(within(targets[s], self._base_c(one)) for s, one in present.items())
            gives_back = is_at_base and not bank.is_adjusted and (holds.is_ours or not is_held)
        else:
            gives_back = holds.is_ours or bank.is_overridden
        runs_schedule = holds.runs_schedule(self.state, self.profile)
        # Where holds are known, one of ours is ended even if it has not shown yet.
        may_hold = runs_schedule and self.profile.end_hold is not None and bank.is_overridden
        if gives_back and (holds.is_holding or may_hold):
            return self._end_hold()
        if self._send(targets):
            holds.attempts.confirm()
            holds.is_ours = holds.side_effect is not None
            starts_hold = runs_schedule and list(present) == [Side.HEAT]
            return replace(setpoints_write(bank, self.state), starts_hold=starts_hold)
        if gives_back and bank.owes_mode and not bank.is_overridden:
            return self._put_preset_back()
        return None

    def _base_c(self, setpoint: UserSetpoint) -> float:
        return self.state.allowed_c(setpoint.base_c)

    def _target_c(
        self, setpoint: UserSetpoint, decisions: Sequence[Decision], is_held: bool
    ) -> float:
        override = setpoint.override
        if not in_control(decisions):
            return override.own if override.active else override.wanted
        evidence = self.bank.holds.evidence(self.state, self.profile)
        if evidence in (ScheduleEvidence.NONE, ScheduleEvidence.LIKELY):
            setpoint.allow_for_hidden_change(self.now, preheating=is_preheating(decisions))
            override.own = self.state.allowed_c(setpoint.own_c)
        scheduled = evidence is not ScheduleEvidence.NONE or setpoint.history.has_schedule
        value_c = target_c(setpoint, self.now, self.state, decisions, scheduled=scheduled)
        # A hand may have moved only one end of a range. A setback of the other still comes off.
        comes_off = override.active and setpoint.saves(override.wanted, value_c)
        return value_c if comes_off or not is_held else override.wanted

    def _send(self, targets: Mapping[Side, float]) -> bool:
        """Note the setpoints that are due, and return whether there are any."""
        now, has_room = self.now, self.allowance.has_room(self.now, self.profile)
        sent = counts = False
        for side, setpoint in self.bank.present.items():
            override, value_c = setpoint.override, targets[side]
            away = override.depth(value_c) > EXACT and setpoint.saves(value_c, override.shown)
            # A thermostat that saves already may be at a limit of its own, which is no fault.
            if away and setpoint.is_saving and override.has_failed(now):
                override.stop_trying()
                override.reverts = 0
            # Taking back part of a write that may still arrive is never rationed.
            rationed = away and not setpoint.saves(override.wanted, value_c)
            if override.needs(value_c, now, urgent=not away) and (has_room or not rationed):
                override.send(value_c, now)
                setpoint.was_set_back |= away
                sent, counts = True, counts or rationed
        if counts:
            self.allowance.times.append(now)
        return sent

    def _end_hold(self) -> ClimateWrite | None:
        """Return the write that gives the schedule back, if one is due."""
        holds, present = self.bank.holds, self.bank.present.values()
        own, hold = holds.own, holds.side_effect
        if own is None or not self._is_resume_due():
            return None
        if own.preset == NO_PRESET and own.hvac_mode != "auto" and self._is_resume_futile():
            holds.schedule = None  # it had only not told its preset yet
            holds.accept()
            return None
        is_retry = holds.attempts.is_pending or any(s.override.attempts.is_pending for s in present)
        for setpoint in present:
            setpoint.override.send(self._base_c(setpoint), self.now)
        if hold is not None:
            holds.attempts.record(self.now, first=not holds.attempts.is_pending)
        # The number goes too, so that the room is warm even if the hold does not end.
        write = setpoints_write(self.bank, self.state)
        if self.profile.end_hold is not None or hold is None:
            return replace(write if is_retry else ClimateWrite(), ends_hold=True)
        if own.hvac_mode != hold.hvac_mode:
            return replace(write, hvac_mode=own.hvac_mode)
        return replace(write, preset_mode=own.preset)

    def _is_resume_due(self) -> bool:
        holds = self.bank.holds
        if holds.is_holding:
            return not holds.attempts.is_pending or holds.attempts.is_due(self.now, urgent=True)
        # A hold of ours may be on its way. After one has ended, the value follows by itself.
        return any(
            setpoint.override.needs(self._base_c(setpoint), self.now, urgent=True)
            and not (holds.hold_ended and setpoint.override.attempts.sent_at <= holds.changed_at)
            for setpoint in self.bank.present.values()
        )

    def _is_resume_futile(self) -> bool:
        attempts = self.bank.holds.attempts
        has_tried = attempts.is_pending and attempts.count >= QUICK_TRIES - 1
        return has_tried and self.profile.end_hold is None and not self.bank.is_overridden

    def _put_preset_back(self) -> ClimateWrite | None:
        """Return the write that restores a preset which our setpoint has ended, if one is due."""
        own, attempts = self.bank.holds.own, self.bank.holds.attempts
        if own is None or (attempts.is_pending and not attempts.is_due(self.now, urgent=True)):
            return None
        attempts.record(self.now, first=not attempts.is_pending)
        return ClimateWrite(preset_mode=own.preset)
