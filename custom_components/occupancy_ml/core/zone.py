"""One zone: observations in, estimates out."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from datetime import datetime
from typing import Any

from .air.quality import AirGrader, AirQuality
from .clock import Clock
from .config import ZoneConfig
from .estimate import UNKNOWN, Estimate, Explanation, Reason
from .household import HouseholdState
from .inputs import Inputs
from .observations import Correction, Observation, Period
from .occupancy.estimator import Estimator

# Slow signals are weighed about once a minute; a little under, so that a late tick is not lost.
STEP_S = 55.0
# Where no call came for longer than this, time is caught up in steps of this length.
LONGEST_STEP_S = 900.0
# A long weekend. Any more of one gap is passed over, so that a gap's cost has a limit.
LONGEST_CATCH_UP_S = 3 * 86_400.0
# After a longer restart, a held reading may have changed unseen.
READINGS_OUTLAST_S = 1800.0


class Zone:
    """A room, a part of one, or a whole home. All times are wall-clock seconds since the epoch."""

    def __init__(self, config: ZoneConfig) -> None:
        self.config = config
        self.inputs = Inputs(config.sources)
        self.estimate = UNKNOWN
        self._clock = Clock()
        self._grader = AirGrader()
        self._estimator = Estimator(config, self.inputs)
        self._schedule: Sequence[Period] = ()
        self._household: HouseholdState | None = None
        self._holiday = False
        self._stepped_at: float | None = None
        self._step_wanted = False
        self._changed = False

    @property
    def air(self) -> AirQuality:
        """The air now."""
        return self._grader.quality

    @property
    def stuck_sources(self) -> frozenset[str]:
        """The on/off sources that are discounted because they never turn off."""
        return frozenset()

    def observe(self, observation: Observation) -> None:
        """Take a reading. It shows in the estimate at the next `advance`."""
        now = self._move_to(observation.time)
        previous = self.inputs.channels[observation.source].value
        channel = self.inputs.observe(observation.source, observation.value, now)
        if (previous is None) != (channel.value is None):
            self._step_wanted = True
        if self._estimator.observe(channel, previous, now):
            self._changed = True

    def advance(self, time: float) -> Estimate:
        """Let the clock run to `time`, and return the estimate."""
        now = self._move_to(time)
        if self._step_wanted or self._stepped_at is None or now - self._stepped_at >= STEP_S:
            self._step(now)
        elif self._changed:
            self._changed = False
            self.estimate = self._estimator.estimate(now)
        return self.estimate

    def correct(self, correction: Correction) -> None:
        """Take the user's word. It shows in the estimate at the next `advance`."""
        self._estimator.correct(correction, self._move_to(correction.time))
        self._changed = True

    def undo_correction(self) -> bool:
        """Take back the latest correction, and return whether there was one."""
        self._changed = True
        return self._estimator.undo_correction()

    def set_household(self, state: HouseholdState | None) -> None:
        """Say what the rest of the house is doing."""
        self._household = state

    def set_schedule(self, periods: Sequence[Period]) -> None:
        """Give the calendar's coming events."""
        self._schedule = tuple(periods)

    def set_holiday(self, holiday: bool) -> None:
        """Say whether these are unusual days, from which no routine is learned."""
        self._holiday = holiday

    def next_arrival(self) -> float | None:
        """Return when people are next expected."""
        now = self._clock.wall(self._clock.now or 0.0)
        return min((period.start for period in self._schedule if period.start > now), default=None)

    def explain(self) -> Explanation:
        """Return what each source says, and how the zone could do better."""
        return self._estimator.explain()

    def to_state(self) -> dict[str, Any]:
        """Return plain data for `restore`."""
        return {
            "clock": asdict(self._clock),
            "stepped_at": self._stepped_at,
            "step_wanted": self._step_wanted,
            "changed": self._changed,
            "estimate": asdict(self.estimate) | {"reason": self.estimate.reason.value},
            "inputs": self.inputs.to_state(),
            "air": self._grader.to_state(),
            "estimator": self._estimator.to_state(),
        }

    def restore(self, state: Mapping[str, Any]) -> None:
        """Take up all of a saved state that still applies to this zone's settings."""
        self._clock = Clock(**state["clock"])
        self._stepped_at = state["stepped_at"]
        self._step_wanted, self._changed = state["step_wanted"], state["changed"]
        estimate = state["estimate"]
        self.estimate = Estimate(**estimate | {"reason": Reason(estimate["reason"])})
        self.inputs.restore(state["inputs"])
        self._grader.restore(state["air"])
        self._estimator.restore(state["estimator"])

    def resume(self, time: float) -> None:
        """Say that nothing was observed from the saved state until `time`."""
        saved_at, now = self._clock.now, self._clock.steady(time)
        if saved_at is None or self._stepped_at is None:
            return
        gap_s = now - saved_at
        self.inputs.resume(gap_s, keep=gap_s <= READINGS_OUTLAST_S)
        self._estimator.skip(gap_s)
        self._stepped_at += gap_s
        self._step(now)

    def _move_to(self, time: float) -> float:
        """Move the clock, catch up on the steps before that time, and return the steady time."""
        now = self._clock.steady(time)
        while self._stepped_at is not None and now - self._stepped_at > LONGEST_STEP_S:
            self._step(self._stepped_at + LONGEST_STEP_S)
            if (excess_s := now - self._stepped_at - LONGEST_CATCH_UP_S) > 0:
                self._estimator.skip(excess_s)
                self._stepped_at += excess_s
        return now

    def _step(self, now: float) -> None:
        elapsed_s = 0.0 if self._stepped_at is None else now - self._stepped_at
        self._stepped_at, self._step_wanted, self._changed = now, False, False
        self.inputs.expire(now)
        self._grader.update(self.inputs, elapsed_s)
        local = datetime.fromtimestamp(self._clock.wall(now), self.config.time_zone)
        self._estimator.step(now, elapsed_s, local.weekday() * 24 + local.hour + local.minute / 60)
        self.estimate = self._estimator.estimate(now)
