"""Weighs all of a zone's evidence."""

from math import exp, log

from ..config import ZoneConfig, ZoneKind
from ..estimate import UNKNOWN, Estimate, Reason
from ..inputs import Channel, Inputs
from ..observations import Period
from ..quantities import Quantity
from .context import Context, HouseholdState
from .corrections import Corrections, Word
from .count import Count
from .habits import HABITS
from .movement import Movement
from .overrule import overrule
from .panel import Panel
from .saved import Saved
from .stats import HOUR_S, clamp, sigmoid
from .usual_hours import UsualHours
from .verdict import Finding, Verdict

# With no sign of life for hours, the clock keeps this share of its odds: never enough by itself.
LIFELESS_SHARE = 0.05
AWAY_SHARE = 0.1
# Someone who has tripped no sensor must have come and kept still for about this long.
UNSEEN_H = 0.2
# Slow signals lag an arrival and miss a sleeper, so count at most this against a stay.
DOUBT_LIMIT = 3.0
SLEEPER_DOUBT_LIMIT = 1.5
# A motion or presence sensor, a counter or a phone gives at least these log odds.
SURE = 3.5
# How long an event in a room shows by itself. In a home, a door may follow at once.
SHOWS_S = {Quantity.MOTION: 240.0, Quantity.PRESENCE: 30.0}
SHOWS_BRIEFLY_S = 30.0
COUNTER_LAG_S = 10.0
# Lamps count for this long after the last motion.
STIR_H = 0.75
# The say of on/off sensors in the usual hours, beside a CO2 sensor's 1.
MOVEMENT_WEIGHT = 1.5
MOVEMENT_LIMIT = 4.0
# Doubtful use, and use at odd hours, is by fewer people.
COUNT_DOUBT_POWER = 0.6
COUNT_USUAL_GAIN = 0.3


class Estimator(Saved):
    """Either someone has stayed since the last event, or someone is here by the clock's odds.

    The numeric sensors then speak for or against both.
    """

    SAVED = ("context", "panel", "movement", "usual_hours", "count", "corrections", "verdict")

    def __init__(self, config: ZoneConfig, inputs: Inputs) -> None:
        self._inputs = inputs
        self._habits = HABITS[config.kind]
        self._is_home = config.kind is ZoneKind.HOME
        self._quantities = {source.quantity for source in config.sources}
        self.context = Context(config, inputs)
        self.panel = Panel(config, inputs)
        self.movement = Movement(config, inputs, self.context)
        self.usual_hours = UsualHours(config)
        self.count = Count(config, self.panel.sensors)
        self.corrections = Corrections()
        self.verdict = Verdict(config)

    def observe(self, channel: Channel, previous: float | None, now: float) -> bool:
        """Take a changed reading, and return whether it may change the estimate at once."""
        key, quantity = channel.source.key, channel.source.quantity
        if quantity is Quantity.DOOR or key in self.movement.triggers:
            self.movement.observe(key, channel.value, previous, now)
            return True
        return quantity is Quantity.PEOPLE_COUNT

    def step(
        self,
        now: float,
        hours: float,
        week_hour: float,
        household: HouseholdState | None,
        *,
        holiday: bool,
    ) -> None:
        """Let `hours` pass, read the numeric sensors, and learn."""
        context, movement, panel = self.context, self.movement, self.panel
        context.update(week_hour % 24, self.usual_hours.at(week_hour), household)
        movement.step(now, hours, breathing=panel.breathing)
        stirred = None
        if movement.working(Quantity.MOTION) or movement.working(Quantity.PRESENCE):
            stirred = exp((movement.stirred_at - now) / HOUR_S / STIR_H)
        panel.step(now, hours, context, stirred)
        panel.life = max(panel.life, 1 - movement.stay.empty)
        counted = self._counted()
        self.count.step(hours * self.verdict.occupied, counted)

        attention = movement.events_per_h / 20
        moving = attention * clamp(log(movement.stay.odds), -MOVEMENT_LIMIT, MOVEMENT_LIMIT)
        truth = None if counted is None else counted > 0
        unusual = holiday or context.away
        lively, weight = panel.learn(hours, context.usual * (not unusual), moving, truth)
        if truth is not None:
            lively, weight = float(truth), 1.0
        elif attention:
            weight += MOVEMENT_WEIGHT * attention
            lively += (1 - movement.stay.empty - lively) * MOVEMENT_WEIGHT * attention / weight
        if weight and not holiday:
            self.usual_hours.learn(week_hour, lively, hours)

    def skip(self, gap_s: float, *, brief: bool) -> None:
        """Let time pass that nobody observed."""
        self.movement.skip(gap_s, brief=brief)
        self.panel.skip(gap_s / HOUR_S)
        if brief:
            self.verdict.used_at += gap_s

    def correct(self, word: Word, period: Period | None) -> None:
        """Take a user's word."""
        said = self._said(self._infer()) if self._usable() else None
        self.corrections.add(word, period, said)

    def estimate(self, now: float) -> Estimate:
        """Return the present estimate."""
        estimate = UNKNOWN
        if self._usable():
            inferred = self._infer()
            said = self._said(inferred)
            self.corrections.record(now, said)
            inferred = inferred._replace(log_odds=inferred.log_odds + self.corrections.bias)
            finding = self._witnessed(now, inferred)
            sleeper = self._may_sleep(now)
            estimate = self.verdict.decide(
                now,
                finding,
                exp(said[1] + self.corrections.log_factor),
                Reason.ASLEEP if sleeper else self._absence(finding),
                keep_warm=sleeper or self.movement.lingering(now) or self._blind(),
            )
        if word := self.corrections.latest:
            return overrule(estimate, word, now, self.movement, self.context)
        return estimate

    def _usable(self) -> bool:
        return (
            self.panel.usable
            or self.movement.events_per_h > 1
            or self._counted() is not None
            or (self._is_home and (self.context.phone_home or self.context.phones_away))
        )

    def _counted(self) -> int | None:
        if Quantity.PEOPLE_COUNT not in self._quantities:
            return None
        counted = max(self._inputs.values(Quantity.PEOPLE_COUNT), default=None)
        return None if counted is None else round(counted)

    def _said(self, inferred: Finding) -> tuple[float, float]:
        """Return what corrections are compared with: the margin, and the log of the count."""
        log_people = self.count.log_people + COUNT_USUAL_GAIN * (self.context.usual - 0.8)
        log_people += COUNT_DOUBT_POWER * log(sigmoid(inferred.log_odds))
        return inferred.log_odds - self.verdict.threshold, log_people

    def _infer(self) -> Finding:
        context, panel, stay = self.context, self.panel, self.movement.stay
        clock_odds = self._habits.off_hours_odds + context.usual**1.5
        clock_odds *= (panel.life + LIFELESS_SHARE) * exp(-UNSEEN_H * self.movement.events_per_h)
        if context.away or (context.abed and not self._habits.sleeps):
            clock_odds *= AWAY_SHARE
        limit = SLEEPER_DOUBT_LIMIT if stay.asleep > stay.moving + stay.still else DOUBT_LIMIT
        levels = clamp(panel.log_odds, -30, 30)
        log_odds = log(stay.odds * exp(max(levels, -limit)) + clock_odds * exp(levels))
        if panel.leader and (stay.empty > 0.5 or levels > 1):
            return Finding(log_odds, Reason(panel.leader), panel.leading_source)
        if stay.asleep > stay.moving + stay.still:
            return Finding(log_odds, Reason.ASLEEP)
        return Finding(log_odds, self.movement.reason, self.movement.stirred_by)

    def _witnessed(self, now: float, inferred: Finding) -> Finding:
        """Return what a sensor that sees people for itself says, or else what was inferred."""
        sure, movement = max(inferred.log_odds, SURE), self.movement
        if counted := self._counted():
            return Finding(sure, Reason.COUNTER, counted=counted)
        if self._is_home and self.context.phone_home:
            return Finding(sure, Reason.TRACKER)
        trigger = movement.holder(now)
        if trigger is None and (last := movement.triggers.get(movement.stirred_by or "")):
            brief = self._is_home or last.quantity not in SHOWS_S
            shows_s = SHOWS_BRIEFLY_S if brief else SHOWS_S[last.quantity]
            if counted == 0:  # a counter that has since gone to 0 knows better
                shows_s = movement.event_at + COUNTER_LAG_S - movement.stirred_at
            if now - movement.stirred_at < shows_s and movement.stirred_at >= movement.door_at:
                trigger = last
        if trigger:
            fleeting = (
                self.context.doubts_motion
                and trigger.quantity is Quantity.MOTION
                and inferred.log_odds < 0
            )
            return Finding(sure, trigger.reason, trigger.key, fleeting)
        if counted == 0:
            return Finding(-SURE, Reason.COUNTER, counted=0)
        return inferred

    def _absence(self, finding: Finding) -> Reason:
        if finding.counted == 0:
            return Reason.COUNTER
        if self.context.away:
            return Reason.HOUSEHOLD_AWAY
        return Reason.LEFT if self.movement.left_by_door else Reason.QUIET

    def _may_sleep(self, now: float) -> bool:
        """Return whether someone who was about this evening could be asleep here, unsensed."""
        movement = self.movement
        return (
            self.context.same_night(movement.stirred_at, now)
            and not (self.context.away or (self._is_home and movement.left_by_door))
            and self.panel.breathing is None
            and self._counted() is None
            and not (movement.working(Quantity.PRESENCE) and movement.sleep_cover.value > 0.5)
        )

    def _blind(self) -> bool:
        """Return whether it is a usual hour and all the sensors that matter most are down."""
        main = self._quantities & MAIN_SENSES
        return (
            self.context.usual > 0.5
            and bool(main)
            and all(next(self._inputs.values(quantity), None) is None for quantity in main)
        )


MAIN_SENSES = {Quantity.MOTION, Quantity.PRESENCE, Quantity.CO2, Quantity.PEOPLE_COUNT}
