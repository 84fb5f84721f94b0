"""Turns a probability into outputs that hold steady: one for lights, and one for heating."""

from math import inf
from typing import Annotated, NamedTuple

from ..config import ZoneConfig, ZoneKind
from ..estimate import Estimate, Reason
from ..stored import NEVER, Persistent, State, Stored
from .headcount import CountQuantiles, Headcount
from .kinds import KIND_PRIORS
from .stats import HOUR_S, logit, sigmoid
from .visit import ROUTINE_S, STAY_S, Visit

HYSTERESIS = 0.3  # in log odds
# Long enough for a coffee break.
IN_USE_HOLD_S = 900.0
# Whoever walks through a passage has gone by this long after its sensor clears.
PASSAGE_S = 60.0
# Movement that is likelier a pet or a fault is a person once it has gone on for this long.
DOUBTED_STAY_S = 2 * STAY_S
# Slow evidence outlasts a cleaner's round, so by itself it must last this long to teach a routine.
SLOW_ROUTINE_S = 0.75 * HOUR_S


class Support(NamedTuple):
    """What a belief rests on, besides a timer."""

    shown_at: float | None = None
    """When a sensor that sees people was last on. None if the zone has only slow sensors."""
    moved_at: float = NEVER
    """When such a sensor last saw someone who counts toward a stay, less the sensor's hold."""
    stay_after_s: float = 0.0
    """How long the belief must last to be a stay by itself. A mere timer never is."""
    may_begin: bool = True
    """Whether it may turn `occupied` on. A light must not come on because of another room."""
    stay_log_odds: float = -inf
    """What the zone's own on/off sensors make of it, whatever the numeric ones say."""
    is_masked: bool = False
    """Whether motion is being ignored, so that someone who is here could not show."""
    is_pet: bool = False
    threshold: float | None = None
    """The house's threshold for this room, in place of that of its kind."""
    seen_in: str | None = None


class Belief(NamedTuple):
    """What the evidence comes to, at one moment."""

    log_odds: float
    reason: Reason
    """What speaks most for someone being here."""
    source: str | None = None
    fleeting: bool = False
    """Whether it is good enough for lights, but likelier a pet or a fault than a person."""
    counted: int | None = None
    unaided: float | None = None
    """Where a trained model has a say in the log odds: what they would be without it."""
    support: Support = Support()


class OutputPolicy(Persistent):
    """Remembers the outputs, so that noise does not flip them and a brief visit starts no heat."""

    occupied: Annotated[bool, Stored("occupied")]
    """Whether someone is believed to be here. The output may follow an off-delay instead."""
    is_staying: Annotated[bool, Stored("is_staying")]
    in_use: Annotated[bool, Stored("in_use")]
    used_at: Annotated[float, Stored("used_at")]
    shown_at: Annotated[float, Stored("shown_at", since="0.2.0")]
    seen_in: Annotated[str | None, Stored("seen_in", since="0.2.0")]
    visit: Annotated[Visit, Stored("visit", since="0.2.0")]
    headcount: Annotated[Headcount, Stored("headcount", since="0.2.0")]

    DROPPED_KEYS = ("count", "fleeting")

    def __init__(self, config: ZoneConfig) -> None:
        self.threshold = logit(KIND_PRIORS[config.kind].occupied_above)
        self._in_use_above = logit(KIND_PRIORS[config.kind].in_use_above)
        self._hold_s, self._off_delay_s = config.in_use_hold_s, config.off_delay_s
        self._stay_s = 0.0 if config.in_use_at_once else STAY_S
        self._is_passage = config.kind is ZoneKind.PASSAGE
        self.occupied = self.is_staying = self.in_use = False
        self.routine_s = 0.0
        """The length of the present stay, once it is long enough to teach the zone's routine."""
        self.used_at = self.shown_at = NEVER
        self.seen_in, self.visit, self.headcount = None, Visit(config.kind), Headcount(config)

    def migrate(self, state: State) -> State:
        """In 0.1.0 every visit was a stay. Whoever it kept warm stays so."""
        if "fleeting" not in state:
            return state
        return state | {"is_staying": not state["fleeting"], "in_use": True}

    def decide(
        self,
        now: float,
        belief: Belief,
        people: CountQuantiles,
        absence: Reason,
        *,
        keep_warm: bool,
    ) -> Estimate:
        """Return the estimate. `absence` is the reason to give if nobody is here."""
        support, was_occupied = belief.support, self.occupied
        if was_occupied and self.is_staying:
            self.used_at = now  # it read occupied until this moment
        self.occupied = self._is_believed(now, belief)
        self._follow_stay(now, belief, was_occupied=was_occupied)
        if absence is Reason.ASLEEP and not self.in_use:  # nobody stayed, so nobody sleeps here
            absence, keep_warm = Reason.QUIET, False
        hold_s = IN_USE_HOLD_S if self._hold_s is None else self._hold_s
        # Someone who comes back as the hold runs out need not wait to be a stay again.
        is_back = self.in_use and self.occupied and now - self.visit.began_at < 2 * STAY_S
        self.in_use = keep_warm or is_back or now - self.used_at <= hold_s
        occupied = self._with_off_delay(now, support)
        self.seen_in = None if occupied else self.seen_in or support.seen_in
        low, count, high = self.headcount.update(
            people, belief.counted, occupied=occupied, in_use=self.in_use
        )
        reason, source = self._grounds(belief, absence, occupied=occupied)
        return Estimate(
            reason=reason,
            source=source,
            probability=round(sigmoid(belief.log_odds), 2),
            occupied=occupied,
            in_use=self.in_use,
            count=count,
            count_low=low,
            count_high=high,
            is_brief=occupied and not self.routine_s,
        )

    def _is_believed(self, now: float, belief: Belief) -> bool:
        support = belief.support
        if self._is_passage and support.shown_at is not None:
            may_sit = self.is_staying and support.stay_after_s < inf
            if not may_sit and now - support.shown_at >= PASSAGE_S:
                return False
        margin = belief.log_odds - (
            self.threshold if support.threshold is None else support.threshold
        )
        return margin > -HYSTERESIS if self.occupied else support.may_begin and margin > HYSTERESIS

    def _follow_stay(self, now: float, belief: Belief, *, was_occupied: bool) -> None:
        support, visit = belief.support, self.visit
        self.routine_s = 0.0
        # Labels can be wrong, so no model may turn the heat off on someone whom sensors show.
        if self.occupied or (belief.unaided is not None and belief.unaided > self.threshold):
            is_same_stay = self.is_staying and now - visit.open_at < HOUR_S
            visit.update(now, support.moved_at, was_open=was_occupied or is_same_stay)
            length_s = now - visit.began_at
            if belief.fleeting:
                self.is_staying |= visit.span_s >= DOUBTED_STAY_S
            else:
                self.is_staying |= visit.span_s >= self._stay_s or length_s >= support.stay_after_s
            has_lasted = length_s >= SLOW_ROUTINE_S and support.stay_after_s < inf
            if self.is_staying and (visit.span_s >= ROUTINE_S or has_lasted):
                self.routine_s = length_s
        elif self._is_suspected(belief):
            self.is_staying |= now - visit.began_at >= support.stay_after_s
        else:
            self.is_staying &= support.is_masked
        if self.is_staying:
            self.used_at = now
        # Darkness may turn `occupied` off between two movements, which are still one visit.
        if support.stay_log_odds > self.threshold:
            visit.keep_open(now)

    def _is_suspected(self, belief: Belief) -> bool:
        # A hold that the user has set runs from the moment that the zone reads empty.
        log_odds = min(belief.log_odds, inf if belief.unaided is None else belief.unaided)
        return self._hold_s is None and log_odds > self._in_use_above

    def _with_off_delay(self, now: float, support: Support) -> bool:
        if self._off_delay_s is None:
            return self.occupied
        if self.occupied:  # with only slow sensors, the delay runs from the end of the belief
            self.shown_at = now if support.shown_at is None else support.shown_at
        return now - self.shown_at <= self._off_delay_s

    def _grounds(
        self, belief: Belief, absence: Reason, *, occupied: bool
    ) -> tuple[Reason, str | None]:
        if occupied:
            return (belief.reason, belief.source) if self.occupied else (Reason.RECENT_MOTION, None)
        if belief.support.is_pet:
            return Reason.PET, None
        if absence is Reason.QUIET and self.seen_in:
            return Reason.SEEN_ELSEWHERE, self.seen_in
        return absence, None

    def prolong_use(self, now: float) -> None:
        """Begin the hold of a zone in use anew, unless the user has set its length."""
        if self.in_use and self._hold_s is None:
            self.used_at = now

    def end_stay(self) -> None:
        """Forget the present stay and its hold, so that the next visit is judged by itself."""
        self.occupied = self.is_staying = self.in_use = False
        self.used_at = self.visit.open_at = NEVER

    def skip(self, gap_s: float, *, brief: bool) -> None:
        """Let time pass that nobody observed. A brief gap does not use up the hold."""
        if brief:
            self.used_at += gap_s
            self.visit.skip(gap_s)
        else:
            self.occupied = self.is_staying = False
