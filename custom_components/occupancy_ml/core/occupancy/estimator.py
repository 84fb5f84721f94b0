"""Turns a zone's readings into an estimate."""

from math import exp, expm1, log

from ..config import ZoneConfig, ZoneKind
from ..estimate import UNKNOWN, Estimate, Evidence, Explanation, Reason
from ..inputs import Channel, Inputs
from ..observations import Correction
from ..quantities import Quantity
from .saved import NEVER, Saved

ADULT_PPM_M3_H = 16_200
_SENSING = (Quantity.MOTION, Quantity.PRESENCE)
_SWITCHES = (Quantity.ACTIVITY, Quantity.WINDOW, Quantity.DOOR)
_USABLE = (*_SENSING, Quantity.ACTIVITY, Quantity.CO2, Quantity.PEOPLE_COUNT)


class Estimator(Saved):
    """Motion, door order and the CO2 balance."""

    SAVED = ("stirred_at", "door_at", "used_at", "co2", "floor", "source", "said", "night")

    def __init__(self, config: ZoneConfig, inputs: Inputs) -> None:
        self.config, self.inputs = config, inputs
        self.stirred_at = self.door_at = self.used_at = NEVER
        self.co2: float | None = None
        self.floor = 2000.0
        self.source = 0.0
        self.night = False
        self.said: list[list[float]] = []

    def observe(self, channel: Channel, previous: float | None, now: float) -> bool:
        """Take a reading, and return whether it may change the estimate at once."""
        quantity, value = channel.source.quantity, channel.value
        if quantity in _SENSING and (value or previous):
            self.stirred_at = now
        elif quantity in _SWITCHES and None not in (value, previous) and value != previous:
            self.stirred_at = now
            if quantity is Quantity.DOOR:
                self.door_at = now
        return value != previous and (quantity.is_binary or quantity in _USABLE[-1:])

    def step(self, now: float, elapsed_s: float, week_hour: float) -> None:
        """Let time pass."""
        self.night = not 8 <= week_hour % 24 < 22
        level = max(self.inputs.values(Quantity.CO2), default=None)
        if level is None or self.co2 is None:
            self.co2, self.source = level, 0.0
        elif elapsed_s > 0:
            change = (level - self.co2) * -expm1(-elapsed_s / 300)
            self.co2 += change
            self.floor = min(self.floor + elapsed_s / 3600, self.co2)
            source = change * 3600 / elapsed_s + 0.8 * (self.co2 - self.floor)
            self.source += (source - self.source) * -expm1(-elapsed_s / 600)

    def skip(self, gap_s: float) -> None:
        """Let time pass that nobody observed."""
        if gap_s > 1800:
            self.co2 = None

    def correct(self, correction: Correction, now: float) -> None:
        """Take the user's word."""
        if correction.period is None:
            self.said = [*self.said[-9:], [now, correction.count or int(correction.occupied)]]

    def undo_correction(self) -> bool:
        """Forget the latest correction."""
        return bool(self.said and self.said.pop())

    def estimate(self, now: float) -> Estimate:
        """Return the present estimate."""
        values = self.inputs.values
        said = self.said[-1] if self.said and now - self.said[-1][0] < 1800 else None
        if said is None and all(next(values(q), None) is None for q in _USABLE):
            return UNKNOWN
        people = max(self.source * (self.config.air_volume_m3 or 60) / ADULT_PPM_M3_H, 1)
        odds, reason = self._presence(now)
        if (counted := max(values(Quantity.PEOPLE_COUNT), default=None)) is not None:
            odds, reason, people = (4 if counted else -4), Reason.COUNTER, counted
        if said and (said[1] or said[0] >= self.stirred_at):
            odds, reason, people = (4 if said[1] else -4), Reason.CORRECTION, said[1]
        if occupied := odds > 0:
            self.used_at = now
        hold_s = 1800 if self.config.in_use_hold_s is None else self.config.in_use_hold_s
        if self.night and self.config.kind in (ZoneKind.BEDROOM, ZoneKind.HOME):
            hold_s = 36_000
        count = round(min(people, self.config.capacity or people)) * occupied
        return Estimate(
            reason=reason,
            probability=round(1 / (1 + exp(-odds)), 2),
            occupied=occupied,
            in_use=now - self.used_at <= hold_s,
            count=count,
            count_low=(count + 1) // 2,
            count_high=count * 2,
        )

    def _presence(self, now: float) -> tuple[float, Reason]:
        if self.config.kind is ZoneKind.HOME and self.door_at > NEVER:
            left = self.stirred_at < self.door_at + 60 < now - 300
            return (-3, Reason.LEFT) if left else (3, Reason.NOT_LEFT)
        if any(self.inputs.values(Quantity.PRESENCE)):
            return 4, Reason.PRESENCE
        if any(self.inputs.values(Quantity.MOTION)):
            return 4, Reason.MOTION
        if now - self.stirred_at < 600:
            return 2, Reason.RECENT_MOTION
        odds = min(2 * log(max(self.source, 10) / 60), 4)
        return odds, Reason.CO2 if odds > 0 else Reason.QUIET

    def explain(self) -> Explanation:
        """Return what each source says."""
        evidence = tuple(
            Evidence(source=key, reporting=channel.value is not None, log_odds=0, trust=1)
            for key, channel in self.inputs.channels.items()
        )
        return Explanation(evidence=evidence, learned=0, most_helpful=None)
