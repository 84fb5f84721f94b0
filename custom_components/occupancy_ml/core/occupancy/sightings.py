"""Sensors that see people for themselves, and so show at once; and what a belief rests on."""

from math import inf, log

from ..config import ZoneConfig, ZoneKind
from ..estimate import Reason
from ..inputs import Inputs
from ..quantities import Quantity
from ..stored import NEVER
from .context import Context
from .on_off.sensor import OnOffSensor
from .on_off.stay import Stay
from .on_off.tracker import BinarySensorTracker
from .policy import Belief, Support
from .visit import STAY_S

# The least log odds that a sighting gives.
SURE = 3.5
# How long an event shows by itself: motion in a room that judges alone, any event in a room of a
# house, and all else. In a whole home a door may follow.
MOTION_SHOWS_S, TRACKED_SHOWS_S, SHOWS_S = 240.0, 60.0, 30.0
# A counter that is still at 0 this long after an event knows better.
COUNTER_LAG_S = 10.0
# From this far into bedtime, whoever comes into a bedroom may have gone straight to sleep.
BEDTIME_FROM = 0.1
# These are more than a timer. A lamp is not, since it may follow our own output.
_NUMERIC = frozenset(
    {Reason.CO2, Reason.AIR, Reason.SOUND, Reason.POWER, Reason.WIFI, Reason.MODEL}
)


class Sightings:
    """Overrules what was inferred with a people counter, a phone, or a sensor that is on."""

    def __init__(
        self,
        config: ZoneConfig,
        inputs: Inputs,
        tracker: BinarySensorTracker,
        stay: Stay,
        context: Context,
    ) -> None:
        self._tracker, self._stay, self._context = tracker, stay, context
        self._is_home = config.kind is ZoneKind.HOME
        self._counters = inputs.of(Quantity.PEOPLE_COUNT)

    @property
    def counted(self) -> int | None:
        """What the people counters say, if any is reporting."""
        counts = [counter.value for counter in self._counters if counter.value is not None]
        return round(max(counts)) if counts else None

    def over(self, inferred: Belief, now: float) -> Belief:
        """Return the present sighting, or else what was inferred, with what supports it."""
        sure, counted = max(inferred.log_odds, SURE), self.counted
        if counted:
            # A guard or a cleaner comes alone. A group has come to use the room.
            support = Support(now, now, 0.0 if self._is_home or counted > 1 else STAY_S)
            return Belief(sure, Reason.COUNTER, counted=counted, support=support)
        if self._context.phone_home:
            return Belief(sure, Reason.TRACKER, support=Support(now, now, 0.0))
        held = next(filter(self._tracker.is_believed, self._tracker.held_sensors(now)), None)
        support = self._support(inferred, held, now)
        if sensor := held or self._just_seen_by(now, counted):
            doubted = sensor.proved_false or (
                self._context.doubts_motion and sensor.quantity is Quantity.MOTION
            )
            fleeting = doubted and inferred.log_odds < 0 and not self._context.breathing
            return Belief(sure, sensor.reason, sensor.key, fleeting, support=support)
        if counted is not None:
            return Belief(-SURE, Reason.COUNTER, counted=0, support=support)
        return inferred._replace(support=support)

    def _just_seen_by(self, now: float, counted: int | None) -> OnOffSensor | None:
        tracker = self._tracker
        if (last := tracker.last_active) is None or tracker.last_active_at < tracker.door_at:
            return None
        if counted is not None:
            return last if now - tracker.last_event_at < COUNTER_LAG_S else None
        if self._context.tracked:
            shows_s = TRACKED_SHOWS_S
        else:
            lasting = last.quantity is Quantity.MOTION and not self._is_home
            shows_s = MOTION_SHOWS_S if lasting else SHOWS_S
        return last if now - tracker.last_active_at < shows_s else None

    def _support(self, inferred: Belief, held: OnOffSensor | None, now: float) -> Support:
        tracker, context = self._tracker, self._context
        sensor, shown_at = (held, now) if held else (tracker.last_active, tracker.last_active_at)
        moved_at = sensor.moved_at(shown_at) if sensor else NEVER
        is_numeric = context.breathing or inferred.reason in _NUMERIC
        is_stay = is_numeric and inferred.log_odds > 1
        if room := context.tracked:
            # In a house, two walks through a room are not the two ends of one stay.
            is_stay |= room.is_staying or bool(held and held.has_shown_for(STAY_S, now))
            moved_at = moved_at if is_stay else NEVER
        else:
            is_stay |= tracker.is_shut_in or context.bedtime > BEDTIME_FROM
        sees_visits = bool(held or room) or tracker.sees_visits
        # By the time that slow sensors show anyone, they have stayed.
        at_once = self._is_home or context.breathing or not sees_visits
        return Support(
            shown_at=shown_at if sees_visits else None,
            moved_at=moved_at,
            stay_after_s=0.0 if at_once else STAY_S if is_stay else inf,
            may_begin=not room
            or bool(held or is_numeric)
            or now - tracker.last_event_at < TRACKED_SHOWS_S,
            stay_log_odds=-inf if room else log(self._stay.odds),
            is_masked=tracker.is_masked,
            is_pet=context.away and tracker.shows_pet,
            threshold=room.threshold if room else None,
            seen_in=room.seen_in if room else None,
        )
