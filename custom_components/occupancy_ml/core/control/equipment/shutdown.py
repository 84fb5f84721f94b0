"""Switching an air conditioner off in a long absence, and starting it again."""

from collections.abc import Sequence
from math import inf
from typing import Annotated

from ...clock import DAY_S
from ...stored import NEVER, Persistent, Stored
from ..decision import Decision, Mode
from .climate import ClimateState, ClimateWrite
from .power import PowerOverride

OFF = "off"
# With no fresh temperature, it is off for so long at most: a poorly insulated room (time constant
# 10 h) then falls from 16 to 7 C in a frost of -20 C.
BLIND_S = 3 * 3600.0
# Once started, it runs for long enough to measure the room.
LEAST_RUN_S = 3600.0
# It is switched off only if it can stay off for this long.
LEAST_OFF_S = 2 * 3600.0
# It starts ahead of an arrival, to make up for how far the room has drifted past its setback.
RECOVERY_S_PER_K = 1800.0
# A room is at its setback if it is this near. One with no reading is taken to be the second off.
AT_SETBACK_K, BLIND_DRIFT_K = 1.0, 4.0

_CONDITIONING = frozenset({"heat", "cool", "heat_cool", "auto"})


class AbsenceShutdown(Persistent):
    """Whether a unit is off by our doing, and the HVAC mode that it is to get back."""

    _power: Annotated[PowerOverride | None, Stored("power")]
    own_mode: Annotated[str, Stored("own_mode")]
    _empty_since: Annotated[float | None, Stored("empty_since")]
    _not_before: Annotated[float, Stored("not_before")]

    def __init__(self) -> None:
        self.after_s: float | None = None
        """How long its zones must have been empty. None leaves it on."""
        self.rooms_c: Sequence[float | None] = ()
        """The temperature of each of its zones, in the order of their decisions."""
        self._power, self.own_mode = None, OFF
        self._empty_since, self._not_before = None, NEVER
        self._last_rooms_c: Sequence[float | None] = ()
        self._measured_at = inf

    @property
    def is_active(self) -> bool:
        """Whether the unit is off by our doing, or a write of ours has yet to show."""
        power = self._power
        return power is not None and (not power.wanted or power.attempts.is_pending)

    @property
    def is_off_wanted(self) -> bool:
        """Whether we last asked the unit to be off."""
        return self._power is not None and not self._power.wanted

    @property
    def is_over(self) -> bool:
        """Whether no write of ours can still switch the unit off."""
        return self._power is None

    def progress(self, now: float) -> tuple[bool, bool]:
        """Return whether the latest write is pending, and whether it has failed."""
        if self._power is None:
            return False, False
        return self._power.attempts.is_pending, self._power.attempts.has_failed(now)

    def observe(self, now: float, state: ClimateState | None, *, by_user: bool) -> bool:
        """Take what the unit shows, and return whether someone else has switched it."""
        if (power := self._power) is None:
            return False
        if state is None:
            power.attempts.restart(now)
            return False
        is_on = state.hvac_mode != OFF
        if is_on:
            self.own_mode = state.hvac_mode
        by_hand = power.observe(is_on, now, by_user=by_user)
        if by_hand:
            self._empty_since = None
        elif not power.wanted and power.attempts.has_failed(now):
            self._not_before = now + DAY_S  # it gets its setback instead
        if by_hand or (power.wanted and power.is_settled):
            self._power = None
        return by_hand

    def follow_zones(self, now: float, decisions: Sequence[Decision], *, forget: bool) -> None:
        """Time the absence, and the readings. `forget` starts the absence afresh."""
        if forget or any(each.mode in (None, Mode.OCCUPIED, Mode.NIGHT) for each in decisions):
            self._empty_since = None
        elif decisions:
            self._empty_since = min(self._empty_since or now, now)
        self._not_before = min(self._not_before, now + DAY_S)
        is_fresh = None not in self.rooms_c and self.rooms_c != self._last_rooms_c
        if is_fresh or not self.is_off_wanted or now < self._measured_at:
            self._last_rooms_c, self._measured_at = self.rooms_c, now

    def is_due(self, now: float, state: ClimateState, decisions: Sequence[Decision]) -> bool:
        """Return whether the unit should be off. A safety limit makes conditioning wanted."""
        if self.after_s is None or self._empty_since is None or not decisions:
            return False
        if now < max(self._empty_since + self.after_s, self._not_before):
            return False
        if any(
            d.mode is not Mode.UNOCCUPIED or d.conditioning_wanted or d.notices for d in decisions
        ):
            return False
        drift_k = max(map(_drift_k, decisions, self.rooms_c), default=BLIND_DRIFT_K)
        spare_s = min(each.next_change or inf for each in decisions) - now
        spare_s -= RECOVERY_S_PER_K * drift_k
        if self.is_off_wanted:
            return spare_s > 0 and now - self._measured_at < BLIND_S
        # One that cannot cool is a radiator's valve, which keeps the frost off only while it is on.
        is_fit = state.hvac_mode in _CONDITIONING and {OFF, "cool"} <= {*state.hvac_modes}
        return is_fit and drift_k <= AT_SETBACK_K and spare_s >= LEAST_OFF_S

    def switch(self, now: float, state: ClimateState, *, on: bool) -> ClimateWrite | None:
        """Return the write that switches the unit, if one is due."""
        if self._power is None:
            self._power, self.own_mode = PowerOverride(wanted=True, shown=True), state.hvac_mode
        if not self._power.request(on, now):
            return None
        if on:
            self._not_before = max(self._not_before, now + LEAST_RUN_S)
        return ClimateWrite(hvac_mode=self.own_mode if on else OFF)


def _drift_k(decision: Decision, room_c: float | None) -> float:
    """Return how far a room is past its setback."""
    if room_c is None:
        return BLIND_DRIFT_K
    return max(decision.heating_c - room_c, room_c - decision.cooling_c, 0.0)
