"""Sensors that see people for themselves, and so show at once."""

from ..config import ZoneConfig, ZoneKind
from ..estimate import Reason
from ..inputs import Inputs
from ..quantities import Quantity
from .context import Context
from .trigger import Trigger
from .verdict import Finding
from .watch import Watch

# The least log odds that a sighting gives.
SURE = 3.5
# How long an event shows by itself: motion in a room, and all else. In a home a door may follow.
MOTION_SHOWS_S = 240.0
SHOWS_S = 30.0
# A counter that is still at 0 this long after an event knows better.
COUNTER_LAG_S = 10.0


class Sightings:
    """Overrules what was inferred with a people counter, a phone, or a sensor that is on."""

    def __init__(self, config: ZoneConfig, inputs: Inputs, watch: Watch, context: Context) -> None:
        self._watch, self._context = watch, context
        self._is_home = config.kind is ZoneKind.HOME
        self._counters = inputs.of(Quantity.PEOPLE_COUNT)

    @property
    def counted(self) -> int | None:
        """What the people counters say, if any is reporting."""
        counts = [counter.value for counter in self._counters if counter.value is not None]
        return round(max(counts)) if counts else None

    def over(self, inferred: Finding, now: float) -> Finding:
        """Return the present sighting, or else what was inferred."""
        sure, counted = max(inferred.log_odds, SURE), self.counted
        if counted:
            return Finding(sure, Reason.COUNTER, counted=counted)
        if self._context.phone_home:
            return Finding(sure, Reason.TRACKER)
        if trigger := self._showing(now, counted):
            doubted = trigger.proved_false or (
                self._context.doubts_motion and trigger.quantity is Quantity.MOTION
            )
            fleeting = doubted and inferred.log_odds < 0 and not self._context.breathing
            return Finding(sure, trigger.reason, trigger.key, fleeting)
        return inferred if counted is None else Finding(-SURE, Reason.COUNTER, counted=0)

    def _showing(self, now: float, counted: int | None) -> Trigger | None:
        watch = self._watch
        for trigger in watch.holders(now):
            if watch.is_believed(trigger):
                return trigger
        if (last := watch.last_stirred) is None or watch.stirred_at < watch.door_at:
            return None
        if counted is not None:
            return last if now - watch.event_at < COUNTER_LAG_S else None
        lasting = last.quantity is Quantity.MOTION and not self._is_home
        return last if now - watch.stirred_at < (MOTION_SHOWS_S if lasting else SHOWS_S) else None
