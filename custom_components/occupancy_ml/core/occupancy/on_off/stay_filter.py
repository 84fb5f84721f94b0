"""What the order of motion, switch and door events says about who is still here."""

from math import expm1
from typing import Annotated

from ...config import ZoneConfig, ZoneKind
from ...estimate import Reason
from ...quantities import Quantity
from ...stored import Persistent, Stored
from ..context import Context
from ..kinds import KIND_PRIORS
from ..parameters import Parameters
from ..stats import HOUR_S, sigmoid
from .sensor import OnOffSensor
from .stay import Rates, Stay
from .tracker import SETTLED_S, BinarySensorTracker

# Events of one sensor this close together are one sign of life.
SAME_EVENT_S = 180.0
# Beyond this many events an hour, more sensors only see the same movements.
MOST_EVENTS_PER_H = 20.0
# Knowing nothing, the chance that a home is empty, and that someone in it keeps still.
UNKNOWN_HOME = (0.35, 0.1)


class StayFilter(Persistent):
    """Feeds the on/off sensors to the model of a stay."""

    stay: Annotated[Stay, Stored("stay")]
    at: Annotated[float | None, Stored("at")]

    DROPPED_KEYS = ("still_h",)

    def __init__(
        self,
        config: ZoneConfig,
        tracker: BinarySensorTracker,
        context: Context,
        parameters: Parameters,
    ) -> None:
        self._tracker, self._context, self._parameters = tracker, context, parameters
        self._prior = KIND_PRIORS[config.kind]
        self._is_home = config.kind is ZoneKind.HOME
        self._vouching = [
            sensor
            for sensor in tracker.sensors.values()
            if sensor.quantity in (Quantity.APPLIANCE, Quantity.ROOM_TRACKER)
        ]
        self.stay = Stay(parameters)
        self.at = None

    @property
    def events_per_h(self) -> float:
        """How often a moving person would trip one of the sensors that are working."""
        if self._vouching and any(sensor.on and not sensor.stuck for sensor in self._vouching):
            return MOST_EVENTS_PER_H
        return min(self._tracker.summed_rate, MOST_EVENTS_PER_H)

    @property
    def has_sensors(self) -> bool:
        """Whether a moving person would trip a working sensor within the hour."""
        return self.events_per_h > 1

    @property
    def reason(self) -> Reason:
        """Why someone is thought to have stayed."""
        last = self._tracker.last_active
        if self.stay.is_asleep:
            return Reason.ASLEEP
        if last is None or self._tracker.left_by_door:
            return Reason.ACTIVITY
        if self._is_home or self._tracker.doors_shut or self._context.tracked:
            return Reason.NOT_LEFT
        return Reason.RECENT_MOTION if last.senses else Reason.ACTIVITY

    def observe_door(self, now: float, *, used: bool) -> None:
        """Take a door's news. Did someone come or go? Only what follows can tell."""
        self._wait(now)
        tracker = self._tracker
        tracker.read_doors(now)
        if not used:
            return
        if not (tracker.left_by_door and now - tracker.door_at < SAME_EVENT_S):
            parameters, was_empty = self._parameters, self.stay.empty
            gone = was_empty * parameters.gone_after_arriving
            gone += (1 - was_empty) * parameters.gone_after_leaving
            self.stay.blend(1, gone, parameters.still_after_door, self._asleep_after_door())
        tracker.door_at = tracker.last_event_at = now

    def observe(self, sensor: OnOffSensor, value: float | None, now: float) -> None:
        """Take a changed reading of a trigger."""
        self._wait(now)
        tracker = self._tracker
        was_on, held = sensor.on, tracker.holds(sensor, now)
        is_exit = held and self._is_exit(sensor, now)
        if sensor.set(value, now):
            self._take_event(sensor, now)
            tracker.last_event_at = max(tracker.last_event_at, tracker.last_active_at)
        elif held and not is_exit:  # whoever kept it on was here until now
            self._take_event(sensor, now)
        elif was_on and value == 0:
            tracker.release(sensor, now)
        tracker.tell_house(sensor, now)

    def follow_house(self, now: float) -> None:
        """Take the house's belief about this room, if it has one, in place of our own."""
        if room := self._context.tracked:
            has_settled = now - self._tracker.last_active_at > SETTLED_S
            asleep = self._context.night * self._prior.sleeps * has_settled
            self.stay.set_probability(sigmoid(room.log_odds), asleep)

    def _is_exit(self, sensor: OnOffSensor, now: float) -> bool:
        """Return whether a PIR is on only because it holds, after someone went out by a door."""
        return sensor.quantity is Quantity.MOTION and (
            sensor.moved_at(now) <= self._tracker.exit_ends_at
        )

    def step(self, now: float, hours: float) -> None:
        """Let time pass."""
        self._wait(now)
        self._tracker.step(now, hours)
        for sensor in self._tracker.held_sensors(now):
            if self._is_exit(sensor, now):
                continue
            if sensor in self._vouching:
                self.stay.confirm()
            if sensor.quantity is Quantity.MOTION:
                self._take_event(sensor, now)
            else:
                self._tracker.note_activity(sensor, now)

    def skip(self, gap_s: float, *, brief: bool) -> None:
        """Let time pass that nobody observed."""
        if self.at is not None:
            self.at += gap_s
        if not brief:
            self._forget(-expm1(-gap_s / HOUR_S / self._parameters.forget_h))

    def _forget(self, share: float) -> None:
        """Fall back on knowing nothing: a room is then likely empty, and a home is not."""
        if self._is_home and self._tracker.sensors:
            self.stay.blend(share, *UNKNOWN_HOME, self._asleep_after_door())
        else:
            self.stay.blend(share, 1, 0, 0)

    def _asleep_after_door(self) -> float:
        return self._parameters.asleep_after_door * self._context.night * self._prior.sleeps

    def _take_event(self, sensor: OnOffSensor, now: float) -> None:
        tracker = self._tracker
        if tracker.is_muted(sensor):
            return
        repeated = sensor.counted_at > max(now - SAME_EVENT_S, tracker.exit_ends_at)
        if now > tracker.exit_ends_at and not repeated:
            self._count(sensor, now)
        tracker.note_activity(sensor, now)

    def _count(self, sensor: OnOffSensor, now: float) -> None:
        context, parameters = self._context, self._parameters
        # Steady movement with every phone away is a visitor, and no fault of the sensor.
        is_steady = self.stay.odds > 1 or now - sensor.counted_at < 2 * SAME_EVENT_S
        if self._tracker.is_false_alarm(sensor, now) and not (context.away and is_steady):
            sensor.false_rate.total += 1
        sensor.counted_at = now
        sensor.seen_rate.total += self._is_home
        false_rate = sensor.false_rate.value
        if sensor.quantity is Quantity.MOTION:
            has_stayed_up = not context.away and self.stay.odds >= parameters.stayed_up_odds
            doubted = parameters.doubted_rate * (context.doubts_motion and not has_stayed_up)
            false_rate = max(false_rate, doubted, parameters.pet_rate * context.pets)
        total = max(self._tracker.summed_rate, sensor.rate)
        share = sensor.rate / total
        arrivals = self._prior.arrive_rate * self._traffic()
        self.stay.take_event(share * min(total, MOST_EVENTS_PER_H), share * arrivals, false_rate)

    def _traffic(self) -> float:
        """Return the share of the usual coming and going that could happen unnoticed."""
        if self._tracker.doors_shut and self._tracker.summed_rate >= MOST_EVENTS_PER_H / 2:
            return self._parameters.past_shut_door
        return 1.0

    def _wait(self, now: float) -> None:
        if self.at is None:
            self._forget(1)
        elif not (self._context.tracked or self._is_over()) and (
            (waited_s := now - max(self.at, self._tracker.exit_ends_at)) > 0
        ):
            self.stay.wait(waited_s / HOUR_S, self._rates(self.at))
        self.at = now

    def _is_over(self) -> bool:
        """Return whether nobody has stayed, and nothing but an event could change that."""
        return self.stay.is_over and not (
            self._tracker.sensors
            and (self._context.breathing or self._tracker.working(Quantity.PRESENCE))
        )

    def _rates(self, now: float) -> Rates:
        context, prior, tracker = self._context, self._prior, self._tracker
        parameters, night, bedtime = self._parameters, context.night, context.bedtime
        leave = prior.leave_rate * (1 - bedtime * (1 - parameters.night_leaving_share))
        events, away = self.events_per_h, parameters.away_rate * context.away
        doze = parameters.doze_rate_by_day + bedtime * parameters.doze_rate
        rates = Rates(
            leave=leave * self._traffic(),
            settle=prior.settle_rate,
            stir=1 / prior.still_h,
            doze=prior.sleeps * (not context.away) * doze,
            wake=night * parameters.wake_rate_at_night + (1 - night) * parameters.wake_rate_by_day,
            events=events,
            # Breath offsets the silence of a motion sensor, and does no more than that.
            against_empty=parameters.held_rate * context.breathing * events / MOST_EVENTS_PER_H,
            against_awake=away,
            against_asleep=away * (1 - night) ** 4,  # phones sleep too
        )
        if not tracker.working(Quantity.PRESENCE):
            return rates
        if any(sensor.quantity is Quantity.PRESENCE for sensor in tracker.held_sensors(now)):
            rates.against_empty = parameters.held_rate
        else:
            rates.against_asleep += parameters.empty_bed_rate * tracker.sleep_cover.value**2
            rates.against_awake += parameters.empty_radar_rate * (not self._is_home)
        return rates
