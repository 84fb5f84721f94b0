"""The cases in which someone may be here unsensed, and the zone must not be set back on them."""

from dataclasses import dataclass

from ..config import ZoneConfig, ZoneKind
from ..quantities import Quantity
from .blindness import Blindness
from .context import Context
from .evidence.fusion import EvidenceFusion
from .on_off.stay_filter import StayFilter
from .on_off.tracker import BinarySensorTracker
from .sightings import Sightings
from .stats import HOUR_S

# Air that is slow to clear may only mean that the fans have stopped, so it holds for this long
# after the last movement.
STILL_AFTER_CROWD_S = 2 * HOUR_S


@dataclass(frozen=True, slots=True)
class SafetyHolds:
    """Reads the other parts of a zone's estimator. No probability has a say in these."""

    config: ZoneConfig
    context: Context
    fusion: EvidenceFusion
    tracker: BinarySensorTracker
    stay_filter: StayFilter
    sightings: Sightings
    blindness: Blindness

    @property
    def _is_home(self) -> bool:
        return self.config.kind is ZoneKind.HOME

    def may_sleep(self, now: float) -> bool:
        """Return whether someone who was about this evening could be asleep here, unsensed."""
        tracker = self.tracker
        return (
            self.context.may_have_slept(tracker.last_active_at, now)
            and not (self.context.away or (self._is_home and tracker.left_at_once))
            and self.context.stale_air is None
            and self.sightings.counted is None
            and not (tracker.working(Quantity.PRESENCE) and tracker.sleep_cover.value > 0.5)
        )

    def may_still_breathe(self, now: float) -> bool:
        """Return whether CO2 shows that someone has stayed on, whom nothing else would show."""
        has_moved = now - self.tracker.last_active_at < STILL_AFTER_CROWD_S
        return (
            (self.fusion.is_air_kept_up or (has_moved and self.fusion.is_air_slow_to_clear))
            and (self._is_home or not self.config.is_dwelling)  # a home's rooms share their air
            and not (self.context.away or self.tracker.working(Quantity.PRESENCE))
            and self.sightings.counted is None
        )

    def may_be_hidden(self) -> bool:
        """Return whether the sensors could not show someone who may well be here."""
        if self.context.away:
            return False
        if self.context.stale_air and self.config.is_dwelling and not self.stay_filter.events_per_h:
            return any(sensor.may_hide_someone for sensor in self.fusion.co2_sensors)
        return self.context.usual > 0.5 and self.blindness.has_lost_main_sensors

    def may_miss_one(self) -> bool:
        """Return whether one person who stayed behind would leave no mark on what is sensed."""
        if self.context.away or self.sightings.counted is not None:
            return False
        if self.tracker.is_masked or self.blindness.has_lost_main_sensors:
            return True
        return not self.stay_filter.has_sensors and self.blindness.has_only_diluted_air
