"""A zone's doors and on/off sensors: what they last saw, and which of them to believe."""

from collections import deque
from typing import Annotated, Self

from ...config import ZoneConfig, ZoneKind
from ...inputs import Inputs
from ...quantities import Quantity
from ...stored import NEVER, Persistent, Stored
from ..context import Context
from ..room_belief import OnOffEvent
from ..stats import HOUR_S, Mean
from .sensor import FULL_RATE, ON_OFF_KINDS, OnOffSensor

# Someone on their way out trips sensors for this long after the door: of a room, and of a home.
ROOM_EXIT_S, HOME_EXIT_S = 10.0, 60.0
# To learn one sensor's false alarms, a home is taken to be empty once the others would have fired
# this many times: since the door or, with no door, in this long by day.
MISSED_EVENTS = 4.0
SILENT_BY_DAY_S = 5 * HOUR_S
# This long after a sign of life or a door, people have settled down or gone.
SETTLED_S = 0.3 * HOUR_S
# Motion is ignored for this long after a vacuum stops, since a PIR holds. A mask that stays on
# for longer than any vacuum runs is passed over, or it would hide people for good.
MASK_LINGERS_S, LONGEST_MASK_S = 180.0, 4 * HOUR_S
# Far more than any zone's sensors send between two ticks of the building.
MOST_EVENTS = 512
_SEE_MOVEMENT = (Quantity.MOTION, Quantity.PRESENCE)


class BinarySensorTracker(Persistent):
    """Judges each sensor by the others, never by the zone's estimate."""

    sensors: Annotated[dict[str, OnOffSensor], Stored("triggers")]
    door_at: Annotated[float, Stored("door_at")]
    doors_shut: Annotated[bool, Stored("doors_shut")]
    last_event_at: Annotated[float, Stored("event_at")]
    last_active_at: Annotated[float, Stored("stirred_at")]
    last_active_key: Annotated[str | None, Stored("stirred_by")]
    stale_air_at: Annotated[float, Stored("stale_air_at")]
    sleep_cover: Annotated[Mean, Stored("sleep_cover")]
    mask: Annotated[tuple[float, float], Stored("mask", since="0.2.0")]
    """When motion last began to be ignored, and when that was last asked for."""

    DROPPED_KEYS = ("day_cover",)

    def __init__(self, config: ZoneConfig, inputs: Inputs, context: Context) -> None:
        self._channels, self._context = inputs.channels, context
        self._is_home = config.kind is ZoneKind.HOME
        self.doors = inputs.of(Quantity.DOOR)
        self.sensors = {
            source.key: OnOffSensor(source.key, source.quantity)
            for source in config.sources
            if source.quantity in ON_OFF_KINDS
        }
        self._masks = inputs.of(Quantity.IGNORE_MOTION)
        # Not everyone carries a phone, so this calls a zone empty only if nothing else can.
        if not inputs.of(*_SEE_MOVEMENT, Quantity.CO2, Quantity.PEOPLE_COUNT):
            for channel in inputs.of(Quantity.ROOM_TRACKER):
                self.sensors[channel.source.key].rate = FULL_RATE
        self.events: deque[OnOffEvent] = deque(maxlen=MOST_EVENTS * config.is_dwelling)
        """What the house has yet to be told."""
        self._told: dict[str, float | None] = {}
        self.mask, self.is_masked = (NEVER, NEVER), False
        self.doors_shut = False
        self.door_at = self.stale_air_at = NEVER
        self.last_event_at = NEVER
        """When a door was last used, or a sensor that is believed came on."""
        self.last_active_at = NEVER
        """When such a sensor was last on."""
        self.last_active_key = None
        self.sleep_cover = Mean(0, 1, 60)
        """The share of the night in which a presence sensor is on."""

    @property
    def exit_ends_at(self) -> float:
        """When whoever last used a door would have stopped tripping sensors on their way out."""
        return self.door_at + (HOME_EXIT_S if self._is_home else ROOM_EXIT_S)

    @property
    def left_by_door(self) -> bool:
        """Whether nothing has stirred since a door was used."""
        return self.door_at > NEVER and self.last_active_at <= self.exit_ends_at

    @property
    def left_at_once(self) -> bool:
        """The same with no allowance for a late event, which may be of someone who locked up."""
        return self.door_at > NEVER and self.last_active_at <= self.door_at + ROOM_EXIT_S

    @property
    def is_shut_in(self) -> bool:
        """Whether something has stirred since the doors were shut."""
        return self.doors_shut and self.door_at > NEVER and not self.left_by_door

    @property
    def sees_visits(self) -> bool:
        """Whether sensors are working that would show someone who stays, again and again."""
        return self.summed_rate > 1

    @property
    def shows_pet(self) -> bool:
        """Whether a sensor is on for what can only be a pet."""
        return any(sensor.on and self._is_pet(sensor) for sensor in self.sensors.values())

    @property
    def last_active(self) -> OnOffSensor | None:
        """The sensor that last showed life."""
        return self.sensors.get(self.last_active_key or "")

    @property
    def summed_rate(self) -> float:
        """The sum of the working sensors' rates."""
        return sum([t.rate for t in self.sensors.values() if t.on is not None and not t.stuck])

    def working(self, *quantities: Quantity) -> bool:
        """Return whether a sensor of one of these kinds is reporting, and not stuck."""
        for sensor in self.sensors.values():
            if sensor.quantity in quantities and sensor.on is not None and not sensor.stuck:
                return True
        return False

    def is_muted(self, sensor: OnOffSensor) -> bool:
        """Return whether what a sensor shows is put down to a vacuum, a pet or a standby mode."""
        if self.is_masked and sensor.quantity in _SEE_MOVEMENT:
            # Whoever was under a radar before the vacuum started is still there.
            was_on = sensor.rose_at is not None and sensor.rose_at < self.mask[0]
            if sensor.quantity is Quantity.MOTION or not was_on:
                return True
        return self._context.away and (
            sensor.quantity is Quantity.APPLIANCE or self._is_pet(sensor)
        )

    def _is_pet(self, sensor: OnOffSensor) -> bool:
        # A child with no phone also keeps a radar on, so that takes the word of the entrances.
        if sensor.quantity is Quantity.PRESENCE:
            return self._context.pets_alone
        return self._context.pets and sensor.quantity is Quantity.MOTION

    def motion_at(self, now: float) -> float:
        """Return when a motion sensor was last on, even for a pet, but not for a vacuum."""
        motion = [s for s in self.sensors.values() if s.quantity is Quantity.MOTION and not s.stuck]
        on_at = max((now if sensor.on else sensor.cleared_at for sensor in motion), default=NEVER)
        return NEVER if self.is_masked else on_at

    def tell_house(self, sensor: OnOffSensor, now: float) -> None:
        """Queue a sensor's state for the house, if it has changed. One in doubt has none."""
        is_doubted = sensor.on and (sensor.stuck or self.is_muted(sensor))
        self._queue(sensor.key, None if is_doubted else sensor.on, now)

    def _queue(self, key: str, value: float | None, now: float) -> None:
        if self._told.get(key, -1) != value:
            self._told[key] = value
            self.events.append(OnOffEvent(now, key, value))

    def is_believed(self, sensor: OnOffSensor) -> bool:
        """Return whether an event shows by itself. In a house that is known to be in, all do."""
        return not sensor.proved_false or (self._context.anyone_home and not self._is_home)

    def holds(self, sensor: OnOffSensor, now: float) -> bool:
        """Return whether a sensor is on, and should be taken to have someone before it."""
        if not sensor.on or sensor.rose_at is None or sensor.stuck or self.is_muted(sensor):
            return False
        if not self._is_home:
            return True
        if sensor.rose_at > self.exit_ends_at:
            return not sensor.sticks(now)
        return sensor.may_linger(now) and sensor.had_second_occupant(now)

    def held_sensors(self, now: float) -> list[OnOffSensor]:
        """Return the sensors that hold."""
        return [t for t in self.sensors.values() if t.on and self.holds(t, now)]

    def lingering(self, now: float) -> bool:
        """Return whether a home has a presence sensor on that may be right, held or not."""
        return self._is_home and any(t.on and t.may_linger(now) for t in self.sensors.values())

    def note_activity(self, sensor: OnOffSensor, now: float) -> None:
        """Note a sign of life, if its sensor is believed."""
        if self.is_believed(sensor):
            self.last_active_at, self.last_active_key = now, sensor.key

    def release(self, sensor: OnOffSensor, now: float) -> None:
        """Note that a sensor which did not hold has gone off."""
        if self.left_by_door and now - self.door_at > SETTLED_S:
            sensor.second_occupant_at = now

    def take_over(self, previous: Self) -> None:
        """Take up what another watch last saw, and not what it made of the sensors."""
        self.door_at = max(self.door_at, previous.door_at)
        self.last_event_at = max(self.last_event_at, previous.last_event_at)
        self.stale_air_at = max(self.stale_air_at, previous.stale_air_at)
        if previous.last_active_at > self.last_active_at:
            self.last_active_at, self.last_active_key = (
                previous.last_active_at,
                previous.last_active_key,
            )
        for key, sensor in self.sensors.items():
            seen = previous.sensors[key]
            sensor.on, sensor.rose_at, sensor.stuck = seen.on, seen.rose_at, seen.stuck
        self.doors_shut, self.mask, self.events = (
            previous.doors_shut,
            previous.mask,
            previous.events,
        )

    def read_masks(self, now: float) -> None:
        """See whether motion is to be ignored."""
        began_at, asked_at = self.mask
        if any(mask.value for mask in self._masks):
            self.mask = began_at, asked_at = (began_at if now - asked_at < HOUR_S / 4 else now), now
        self.is_masked = now - asked_at < MASK_LINGERS_S and now - began_at < LONGEST_MASK_S

    def read_doors(self, now: float) -> None:
        """See whether all doors are shut. A home's are, though a contact may well read open."""
        for door in self.doors:
            self._queue(door.source.key, door.value, now)
        self.doors_shut = bool(self.doors) and all(
            door.value is not None if self._is_home else door.value == 0 for door in self.doors
        )

    def step(self, now: float, hours: float) -> None:
        """Judge the sensors, `hours` after the last time."""
        self.read_doors(now)
        self.read_masks(now)
        if self._context.stale_air:
            self.stale_air_at = now
        stale_air_at = None if self._context.stale_air is None else self.stale_air_at
        for sensor in self.sensors.values():
            if sensor.on != (value := self._channels[sensor.key].value):
                sensor.set(value, now)  # it went stale, or was reset by a restart
            if self._is_home and sensor.on is not None:
                sensor.seen_rate.add(0, hours)
            if sensor.on:
                sensor.check_held(now, stale_air_at, in_home=self._is_home)
            self.tell_house(sensor, now)
        for sensor in self.known_empty_for(now):
            sensor.false_rate.add(0, hours)
        if self._context.night > 0.99 and self.working(Quantity.PRESENCE):
            covered = any(t.quantity is Quantity.PRESENCE for t in self.held_sensors(now))
            self.sleep_cover.add(covered, hours)

    def is_false_alarm(self, sensor: OnOffSensor, now: float) -> bool:
        """Return whether to hold an event against its sensor. The first may be a homecoming."""
        shut_out = self.doors_shut or self._context.away
        again = now - sensor.counted_at < SILENT_BY_DAY_S
        return (shut_out or again) and sensor in self.known_empty_for(now)

    def known_empty_for(self, now: float) -> list[OnOffSensor]:
        """Return the sensors for which everything else says that the zone is empty."""
        sensors = [t for t in self.sensors.values() if t.on is not None]
        if self._context.away:
            return [] if self._context.pets else sensors
        if not self._is_home:
            return []
        if self.doors_shut and self.door_at > NEVER:
            silent_from = self.exit_ends_at
        elif not self.doors_shut and self._context.night < 0.3:
            silent_from = now - SILENT_BY_DAY_S
        else:
            return []
        heard = [t for t in sensors if t.counted_at > silent_from and not t.proved_false]
        if len(heard) > 1:
            return []
        silent_h = (now - silent_from) / HOUR_S
        rate = sum([t.expected_rate for t in sensors])
        return [t for t in heard or sensors if (rate - t.expected_rate) * silent_h > MISSED_EVENTS]
