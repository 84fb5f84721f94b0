"""Weighs all of a zone's evidence.

    odds = stay odds x exp(max(L, -limit)) + exp(prior + L) x P(no event | someone came)

Either someone has stayed since an on/off sensor last saw them, or someone has come unseen. L is
the numeric sensors' log likelihood ratio, which speaks for or against both.
"""

from dataclasses import replace
from math import exp, log
from typing import Annotated, Self

from ..config import ZoneConfig, ZoneKind
from ..estimate import UNKNOWN, Estimate, Reason
from ..inputs import Channel, Inputs
from ..observations import Period
from ..quantities import Quantity
from ..stored import NEVER, Persistent, State, Stored
from .advice import Advice
from .blindness import Blindness
from .context import Context, HouseholdState
from .corrections import Corrections, ManualOverride
from .evidence.fusion import EvidenceFusion
from .headcount import CountQuantiles
from .holds import SafetyHolds
from .on_off.sensor import ON_OFF_KINDS
from .on_off.stay_filter import StayFilter
from .on_off.tracker import BinarySensorTracker
from .override import NOBODY, apply_override
from .parameters import FITTED, Parameters
from .policy import Belief, OutputPolicy
from .sightings import Sightings
from .stats import HOUR_S, Mean, sigmoid
from .usual_hours import UsualHours

# The other quantities are read at the next step.
SHOWN_AT_ONCE = (*ON_OFF_KINDS, Quantity.DOOR, Quantity.PEOPLE_COUNT)
COUNTER_GUESS_H, COUNTER_MEMORY_H = 2.0, 200.0


class Estimator(Persistent):
    """Joins the on/off sensors, the numeric ones, corrections and a trained model."""

    context: Annotated[Context, Stored("context")]
    fusion: Annotated[EvidenceFusion, Stored("fusion", was="panel")]
    tracker: Annotated[BinarySensorTracker, Stored("watch")]
    stay_filter: Annotated[StayFilter, Stored("movement")]
    learned_h: Annotated[float, Stored("learned_h")]
    counter_log_factor: Annotated[Mean, Stored("counter_log_factor")]
    corrections: Annotated[Corrections, Stored("corrections")]
    policy: Annotated[OutputPolicy, Stored("verdict")]
    stay_ended_by: Annotated[float | None, Stored("stay_ended_by", since="0.2.0")]

    DROPPED_KEYS = ("usual_hours", "count")

    def __init__(self, config: ZoneConfig, inputs: Inputs, parameters: Parameters = FITTED) -> None:
        self._parameters = parameters
        self._is_home = config.kind is ZoneKind.HOME
        self.context = Context(config, inputs)
        self.fusion = EvidenceFusion(config, inputs, parameters)
        self.tracker = BinarySensorTracker(config, inputs, self.context)
        self.stay_filter = StayFilter(config, self.tracker, self.context, parameters)
        self._sightings = Sightings(
            config, inputs, self.tracker, self.stay_filter.stay, self.context
        )
        self._blindness = Blindness(config, inputs, self.fusion, self.context)
        self._holds = SafetyHolds(
            config,
            self.context,
            self.fusion,
            self.tracker,
            self.stay_filter,
            self._sightings,
            self._blindness,
        )
        self.usual_hours = UsualHours(config)
        self.learned_h = 0.0
        self.counter_log_factor = Mean(0, COUNTER_GUESS_H, COUNTER_MEMORY_H)
        """How far the count was off while a people counter reported."""
        self.corrections = Corrections(config)
        self.policy = OutputPolicy(config)
        self.advice: Advice | None = None
        self._uncorrected = UNKNOWN
        self.stay_ended_by = None
        """The time of the "nobody" without which the present visit would be part of a stay."""

    def migrate(self, state: State) -> State:
        """Take up what 0.1.0 kept in parts that are gone."""
        if "usual_hours" not in state:
            return state
        learned_h, factor = state["usual_hours"]["learned_h"], state["count"]["counter_factor"]
        panel = state["panel"] | {"usual_hours": state["usual_hours"]}
        return state | {"panel": panel, "learned_h": learned_h, "counter_log_factor": factor}

    def end_stay(self) -> None:
        """Take whoever has just been sensed for a newcomer, and all before them to have gone."""
        if self.policy.in_use and (nobody := self.corrections.latest):
            self.stay_ended_by = nobody.time
        self.stay_filter.stay.blend(1, 0, 0, 0)
        self.policy.end_stay()

    def undo_correction(self, later: int) -> bool:
        """Forget a correction, if there is one. Whoever it made a newcomer is staying again."""
        is_undone, latest = self.corrections.undo(later), self.corrections.latest
        if self.stay_ended_by is not None and (not latest or latest.time < self.stay_ended_by):
            self.policy.is_staying |= self.policy.occupied
            self.stay_ended_by = None
        return is_undone

    def observe(self, channel: Channel, previous: float | None, now: float) -> None:
        """Take a changed reading of a quantity that shows at once."""
        if sensor := self.tracker.sensors.get(channel.source.key):
            self.stay_filter.observe(sensor, channel.value, now)
        elif channel.source.quantity is Quantity.DOOR:
            self.stay_filter.observe_door(now, used=None not in (previous, channel.value))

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
        context, fusion = self.context, self.fusion
        context.update(week_hour % 24, self.usual_hours.at(week_hour), household)
        self.stay_filter.step(now, hours)
        motion = None
        if fusion.sources and self.tracker.working(Quantity.MOTION, Quantity.PRESENCE):
            quiet_h = (now - self.tracker.last_active_at) / HOUR_S
            motion = exp(-quiet_h / self._parameters.lamp_after_motion_h)
        counted = self._sightings.counted
        if fusion.step(now, week_hour, context, motion):
            fusion.learn(hours, counted=counted)
        if counted:
            self.counter_log_factor.add(log(counted) - fusion.log_count, hours)
        if not holiday and self._usable():
            self.learned_h += hours

    def skip(self, gap_s: float, *, brief: bool) -> None:
        """Let time pass that nobody observed."""
        self.stay_filter.skip(gap_s, brief=brief)
        self.policy.skip(gap_s, brief=brief)

    def take_over(self, previous: Self, believed: Estimate, now: float) -> None:
        """Keep whoever another estimator of this zone believed in, and none of its learning."""
        self.context.restore(previous.context.to_state())
        self.tracker.take_over(previous.tracker)
        if (override := previous.corrections.latest) and override.occupied:
            self.tracker.last_active_at = max(self.tracker.last_active_at, override.time)
        self.fusion.take_over(previous.fusion)
        self.policy.restore(previous.policy.to_state())
        if believed.in_use:
            self.policy.used_at = now
        stay, self.stay_filter.at = self.stay_filter.stay, now
        if previous.stay_filter.stay.odds > stay.odds:
            stay.restore(previous.stay_filter.stay.to_state())
        if believed.occupied and believed.in_use:
            stay.confirm()

    def people_seen_at(self, now: float) -> float:
        """Return when a sensor last showed someone beyond doubt, whatever was inferred."""
        # A slow decay can pass for breath, and would condemn a motion sensor overnight.
        is_breathed = self.context.breathing and self.fusion.is_air_kept_up
        sure = is_breathed or self._sightings.counted or self.context.phone_home
        return now if sure else self.tracker.last_event_at

    def correct(self, override: ManualOverride, period: Period | None) -> None:
        """Take a user's correction."""
        self.corrections.add(override, period, self.unaided() if self._usable() else None)

    def unaided(self) -> tuple[float, float]:
        """Return the margin and the log of the count, with no correction or trained model."""
        return self._raw_estimate(self._infer())

    def estimate(self, now: float) -> Estimate:
        """Return the present estimate."""
        estimate, holds = UNKNOWN, self._holds
        if self._usable():
            inferred = self._infer()
            raw_estimate = self._raw_estimate(inferred)
            self.corrections.record(now, raw_estimate)
            if bias := self.corrections.bias:
                inferred = inferred._replace(log_odds=inferred.log_odds + bias)
            people = exp(self.corrections.corrected(raw_estimate[1]))
            if self.advice:
                inferred = self._advised(inferred, self.advice)
                people = self.advice.weigh_people(people)
            belief = self._sightings.over(inferred, now)
            if breath := holds.may_still_breathe(now) and not self._is_called_empty(now):
                self.policy.prolong_use(now)
            sleeper = holds.may_sleep(now)
            keep_warm = sleeper or self.tracker.lingering(now) or holds.may_be_hidden()
            estimate = self.policy.decide(
                now,
                belief,
                self._count_range(people),
                Reason.ASLEEP if sleeper else self._absence(belief),
                keep_warm=keep_warm,
            )
            estimate = self._blindness.apply(estimate, has_switches=self.stay_filter.has_sensors)
            is_held = estimate.in_use and not estimate.occupied
            if is_held and (keep_warm or breath or holds.may_miss_one()):
                estimate = replace(estimate, may_hide_someone=True)
            if not self.policy.occupied:
                self.stay_ended_by = None
        else:
            self.policy.routine_s = 0.0
        self._uncorrected = estimate
        latest = self.corrections.latest
        return self.estimate_under(latest, now) if latest else estimate

    def estimate_under(self, override: ManualOverride | None, now: float) -> Estimate:
        """Return the latest estimate as it would be under a manual override, or under none."""
        if override is None:
            is_staying = self.stay_ended_by is not None and self._uncorrected.occupied
            return replace(self._uncorrected, in_use=True) if is_staying else self._uncorrected
        last_event_at = self.tracker.last_event_at
        return apply_override(self._uncorrected, override, now, last_event_at, self.context)

    def _is_called_empty(self, now: float) -> bool:
        return self.estimate_under(self.corrections.latest, now) is NOBODY

    def _usable(self) -> bool:
        return (
            bool(self.fusion.reporting)
            or self.stay_filter.has_sensors
            or self._sightings.counted is not None
            or self.context.phone_home
            or (self._is_home and self.context.phones_away)
        )

    def _raw_estimate(self, inferred: Belief) -> tuple[float, float]:
        """Return what corrections are compared with: the margin, and the log of the count."""
        log_people = self.fusion.log_count + self.counter_log_factor.value
        log_people += log(sigmoid(inferred.log_odds))
        return inferred.log_odds - self.policy.threshold, log_people

    def _count_range(self, people: float) -> CountQuantiles:
        """Return the count with the network's quantiles, which move with its median."""
        low, median, high = self.fusion.network.log_counts
        middle = self.corrections.corrected(self.fusion.log_count + self.counter_log_factor.value)
        shift = max(middle, log(max(people, 1))) - median
        return CountQuantiles(exp(low + middle - median), people, exp(high + shift))

    def _infer(self) -> Belief:
        context, fusion, stay = self.context, self.fusion, self.stay_filter.stay
        parameters, log_ratio, prior = self._parameters, fusion.log_ratio, fusion.prior
        if self.stay_filter.has_sensors:
            prior = prior if context.breathing else min(prior, parameters.watched_prior)
            prior -= parameters.unseen_h * self.stay_filter.events_per_h
        unseen_odds = exp(prior + log_ratio)
        if context.tracked and not fusion.reporting:  # the house has counted such arrivals
            unseen_odds = 0.0
        elif context.expects_nobody:
            unseen_odds *= parameters.away_share
        log_odds = log(stay.odds * exp(max(log_ratio, -parameters.against_stay)) + unseen_odds)
        leader = fusion.sources.get(fusion.leading_key or "")
        if leader and (stay.empty > 0.5 or log_ratio > 1 or self.tracker.last_event_at == NEVER):
            return Belief(log_odds, leader.reason, leader.key)
        last = self.tracker.last_active
        return Belief(log_odds, self.stay_filter.reason, last.key if last else None)

    def _advised(self, own: Belief, advice: Advice) -> Belief:
        own_margin = own.log_odds - self.policy.threshold
        margin = advice.weigh_margin(own_margin)
        grounds = (own.reason, own.source) if own_margin > 0 else (Reason.MODEL, None)
        return Belief(self.policy.threshold + margin, *grounds, unaided=own.log_odds)

    def _absence(self, belief: Belief) -> Reason:
        if belief.unaided is not None and belief.unaided > self.policy.threshold:
            return Reason.MODEL
        if belief.counted == 0:
            return Reason.COUNTER
        if self.context.away:
            return Reason.HOUSEHOLD_AWAY
        return Reason.LEFT if self.tracker.left_by_door else Reason.QUIET
