"""One room's recent movement, and what other rooms saw just after it."""

from math import exp
from typing import Annotated, NamedTuple

from ..clock import WEEK_S
from ..config import ZoneConfig
from ..occupancy.stats import HOUR_S
from ..pulses import LONGEST_HOLD_S
from ..quantities import Quantity
from ..stored import NEVER, Persistent, Stored
from .adjacency import Adjacency
from .decay import DecayingSum
from .hindsight import Hindsight, LifeTable

# Movement elsewhere within this long of a room's last may be the same person, leaving it.
DEPARTURE_S = 180.0
# Its weight falls with this time constant: a walk to the next sensor takes seconds.
WALK_S = 40.0
# Two sensors report one movement up to this far apart.
LATENCY_S = 3.0
MOST_FOLLOWERS = 16
# A neighbour's weight, less its decay, from which a departure or an approach counts in full.
SURE_WEIGHT = 0.4
# Movements closer together than this are one burst.
BURST_GAP_S = 15.0

MOVEMENT_QUANTITIES = frozenset({Quantity.MOTION, Quantity.PRESENCE, Quantity.ACTIVITY})
READ_AS = {
    **{quantity: quantity for quantity in (*MOVEMENT_QUANTITIES, Quantity.DOOR)},
    # Off says nothing about the room, but each change is somebody's doing.
    Quantity.APPLIANCE: Quantity.ACTIVITY,
    Quantity.ROOM_TRACKER: Quantity.ACTIVITY,
}


class TrackedSensor(Persistent):
    """A sensor's state and, for a PIR, how long it stays on after the last movement."""

    value: Annotated[float | None, Stored("value")]
    rose_at: Annotated[float, Stored("rose_at")]
    hold_s: Annotated[float | None, Stored("hold_s")]
    pulses: Annotated[int, Stored("pulses")]

    def __init__(self, quantity: Quantity) -> None:
        self.quantity = quantity
        self.value, self.rose_at, self.hold_s, self.pulses = None, NEVER, None, 0


class Follower(NamedTuple):
    """A movement in another room, around the time of this room's last."""

    time: float
    weight: float
    """How surely the two rooms adjoin."""
    is_arrival: bool
    """Whether the other room had been quiet until then."""


class Departure(NamedTuple):
    """How much the followers look like someone leaving. Each score is from 0 to 1."""

    score: float = 0.0
    """The largest of weight x exp(-delay / WALK_S)."""
    arrival_score: float = 0.0
    """The same, among arrivals."""
    weight: float = 0.0
    """The largest weight among the followers that were clearly later."""
    delay_s: float = DEPARTURE_S

    @property
    def reached_next_room(self) -> bool:
        """Whether a neighbour that had been quiet saw someone come in."""
        return self.arrival_score > SURE_WEIGHT

    @property
    def chance(self) -> float:
        """The score as a rough probability."""
        return min(self.score / SURE_WEIGHT, 1.0)


class RoomTrack(Persistent):
    """What the house's tracker knows of one room. Times are seconds."""

    sensors: Annotated[dict[str, TrackedSensor], Stored("sensors")]
    adjacency: Annotated[Adjacency, Stored("adjacency")]
    hindsight: Annotated[Hindsight, Stored("hindsight")]
    followers: Annotated[list[Follower], Stored("followers")]
    moved_at: Annotated[float, Stored("moved_at")]
    """The last known movement. For a PIR that has cleared, that is its hold time earlier."""
    moved_hour: Annotated[float, Stored("moved_hour")]
    moved_by: Annotated[Quantity | None, Stored("moved_by")]
    rose_at: Annotated[float, Stored("rose_at")]
    presence_at: Annotated[float, Stored("presence_at")]
    """When a presence sensor last went off."""
    hold_s: Annotated[float, Stored("hold_s")]
    hidden_departure: Annotated[float, Stored("hidden_departure")]
    """The weight of a neighbour whose PIR was already on, and so could show no arrival."""
    burst_at: Annotated[float, Stored("burst_at")]
    silence_before_s: Annotated[float, Stored("silence_before_s")]
    house_activity_before: Annotated[float, Stored("house_activity_before")]
    approach: Annotated[float, Stored("approach")]
    """The chance that the latest burst was someone coming in."""
    visit_at: Annotated[float, Stored("visit_at")]
    """When someone last came in after a departure."""
    stirred_at: Annotated[float, Stored("stirred_at")]
    """When a burst last began with no approach: someone had been here, keeping still."""
    longest_still_s: Annotated[float, Stored("longest_still_s")]
    activity: Annotated[list[DecayingSum], Stored("activity")]
    joiners: Annotated[DecayingSum, Stored("joiners")]
    """Approaches with no departure before them: further people."""
    stayers: Annotated[DecayingSum, Stored("stayers")]
    """Departures after which someone was still here."""
    bursts: Annotated[DecayingSum, Stored("bursts")]
    house_bursts_then: Annotated[int, Stored("house_bursts_then")]
    """The house's count of bursts at `moved_at`."""
    entrance_used_at: Annotated[float, Stored("entrance_used_at")]
    """The first use of an entrance since `moved_at`."""

    def __init__(self, key: str, config: ZoneConfig) -> None:
        self.key, self.kind = key, config.kind
        self.sensors = {
            source.key: TrackedSensor(READ_AS[source.quantity])
            for source in config.sources
            if source.quantity in READ_AS
        }
        self.quantities = {source.quantity for source in config.sources}
        self.activity = [DecayingSum(span_s) for span_s in (60.0, 600.0, 1.5 * HOUR_S)]
        self.joiners, self.stayers = DecayingSum(1.5 * HOUR_S), DecayingSum(1.5 * HOUR_S)
        self.hold_s = self.moved_hour = 0.0
        self.house_bursts_then = 0
        self.forget_learning()
        self.forget_movement()

    def forget_learning(self) -> None:
        """Keep the latest movement, and start learning again."""
        self.adjacency, self.hindsight, self.bursts = Adjacency(), Hindsight(), DecayingSum(WEEK_S)

    def forget_movement(self) -> None:
        """Keep what was learned, and start again as if nothing had moved."""
        self.moved_at = self.rose_at = self.presence_at = self.entrance_used_at = NEVER
        self.burst_at = self.visit_at = self.stirred_at = NEVER
        self.hidden_departure = self.silence_before_s = self.house_activity_before = 0.0
        self.approach = self.longest_still_s = 0.0
        self.moved_by, self.followers = None, []
        for sensor in self.sensors.values():
            sensor.value = None
        self._after_restore()

    def _after_restore(self) -> None:
        self._departure: Departure | None = None
        self.count_sensors_on()

    def count_sensors_on(self) -> None:
        """Bring `motion_on`, `presence_on` and `is_active` up to date."""
        on = [sensor.quantity for sensor in self.sensors.values() if sensor.value]
        self.motion_on, self.presence_on = Quantity.MOTION in on, Quantity.PRESENCE in on
        self.is_active = self.motion_on or self.presence_on

    def adjoins(self, other: "RoomTrack") -> float:
        """Return from 0 to 1 how surely two rooms adjoin. One side may be far the busier."""
        weights = self.adjacency.weight(other.key), other.adjacency.weight(self.key)
        return max(weights) if other.key in self.adjacency.counts else min(weights)

    @property
    def was_lively(self) -> bool:
        """Whether its last movement was more than a lone pulse, which may be a false one."""
        return self.activity[-1].total > 1.5 or self.moved_by is Quantity.ACTIVITY

    def silence_s(self, now: float) -> float:
        """Return how long no sensor has shown anyone."""
        return 0.0 if self.is_active else now - self.moved_at

    def life_table(self, *, after_departure: bool) -> LifeTable:
        """Return the table for a silence that began at the hour of the present one."""
        at_night = not 6 <= self.moved_hour < 22
        return self.hindsight.table(at_night=at_night, after_departure=after_departure)

    def note_movement(self, time: float, quantity: Quantity, hour: float) -> None:
        """Take the room's own latest movement."""
        # Seconds of movement, in units of 20. After a silence, one onset counts as that much.
        moving_s = min(time - self.moved_at, LONGEST_HOLD_S if self.motion_on else 20)
        for activity in self.activity:
            activity.add(time, moving_s / 20)
        self.moved_at, self.moved_by, self.moved_hour = time, quantity, hour
        self.entrance_used_at, self._departure = NEVER, None
        if self.followers:
            self.followers = [each for each in self.followers if each.time > time - LATENCY_S]

    def note_follower(self, other: "RoomTrack", *, is_arrival: bool) -> None:
        """Take another room's latest movement."""
        followers = self.followers
        if self.is_active:
            del followers[: 1 - MOST_FOLLOWERS]
        elif other.moved_at - self.moved_at > DEPARTURE_S or len(followers) >= MOST_FOLLOWERS:
            return
        followers.append(Follower(other.moved_at, self.adjoins(other), is_arrival))
        self._departure = None

    @property
    def departure(self) -> Departure:
        """What followed the room's last movement."""
        if self._departure is None:
            score, arrival_score, weight, first_s = Departure()
            for follower in self.followers:
                if -LATENCY_S <= (delay_s := follower.time - self.moved_at) <= DEPARTURE_S:
                    own = follower.weight * (exp(-delay_s / WALK_S) if delay_s >= 0 else 0.5)
                    score, first_s = max(score, own), min(first_s, delay_s)
                    arrival_score = max(arrival_score, own * follower.is_arrival)
                    weight = max(weight, follower.weight * (delay_s > LATENCY_S - 1))
            self._departure = Departure(score, arrival_score, weight, first_s)
        return self._departure

    def begin_burst(self, now: float, hour: float, approach: float) -> None:
        """End a silence, and learn from whether anyone was seen coming."""
        silence_s, departed, stayed = now - self.moved_at, self.departure.chance, 1 - approach
        if self.moved_at > NEVER:
            table = self.life_table(after_departure=departed > 0.5)
            self.hindsight.add(table, silence_s, stayed, hour)
        if silence_s > 2 * BURST_GAP_S:
            self.joiners.add(now, approach * (1 - departed))
            self.stayers.add(now, stayed * departed)
            if stayed > 0.5:
                self.stirred_at = now
        was_vacated = (departed > 0.5 and silence_s > 3 * BURST_GAP_S) or silence_s > 3 * HOUR_S
        if self.moved_at == NEVER or (was_vacated and approach > 0.5):
            self.visit_at, self.longest_still_s = now, 0.0
        elif stayed > 0.5:
            self.longest_still_s = max(self.longest_still_s, silence_s)
        self.burst_at, self.silence_before_s, self.approach = now, silence_s, approach
        self.bursts.add(now, 1)
