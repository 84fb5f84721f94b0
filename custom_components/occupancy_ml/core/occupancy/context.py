"""What a zone knows besides its own sensors."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated

from ..config import ZoneConfig, ZoneKind
from ..inputs import Inputs
from ..quantities import Quantity
from ..stored import NEVER, Persistent, Stored
from .kinds import KIND_PRIORS
from .room_belief import RoomBelief
from .stats import HOUR_S, inside, sigmoid
from .usual_hours import span

# The start and length of the hours in which people may be asleep, late sleepers included.
NIGHT = (22.0, 10.5)
# The evening begins this long before.
EVENING_H = 4.0
# Whoever moves this near to the night's end is more likely getting up than going to sleep.
DAWN_H = 2.5


class HouseholdStatus(StrEnum):
    """Where the household is."""

    HOME = "home"
    AWAY = "away"
    ASLEEP = "asleep"
    UNKNOWN = "unknown"


@dataclass(frozen=True, slots=True)
class HouseholdState:
    """What every zone is told about the house."""

    status: HouseholdStatus = HouseholdStatus.UNKNOWN
    pets: bool = False
    phone_home: bool = False
    inferred: bool = False
    """Whether the status comes from a whole-home zone, which must then not be told it."""
    pets_alone: bool = False
    """Whether the entrances show that nobody has come in since everyone left the pets."""


_NO_HOUSEHOLD = HouseholdState()


class Context(Persistent):
    """What the parts of one zone's estimator share: the time, the household and the air."""

    hour: Annotated[float, Stored("hour")]
    night: Annotated[float, Stored("night")]
    usual: Annotated[float, Stored("usual")]
    away: Annotated[bool, Stored("away")]
    household_asleep: Annotated[bool, Stored("abed")]
    pets: Annotated[bool, Stored("pets")]
    phone_home: Annotated[bool, Stored("phone_home")]
    phones_away: Annotated[bool, Stored("phones_away")]
    anyone_home: Annotated[bool, Stored("anyone_home")]
    pets_alone: Annotated[bool, Stored("pets_alone", since="0.2.0")]
    room: Annotated[RoomBelief | None, Stored("room", since="0.2.0")]
    output_rose_at: Annotated[float, Stored("output_rose_at")]
    breathing: Annotated[bool, Stored("breathing")]
    stale_air: Annotated[bool | None, Stored("stale_air")]

    DROPPED_KEYS = ("house_stirred_at",)

    def __init__(self, config: ZoneConfig, inputs: Inputs) -> None:
        self._trackers = inputs.of(Quantity.TRACKER)
        self._bookings = inputs.of(Quantity.SCHEDULED)
        self._is_home = config.kind is ZoneKind.HOME
        self._sleeps = KIND_PRIORS[config.kind].sleeps
        self._night = NIGHT
        if config.usual_hours and config.kind is ZoneKind.BEDROOM:
            self._night = span(config.usual_hours)
        self.hour = 12.0
        self.night = 0.0
        """From 0 by day to 1 in the hours of sleep."""
        self.usual = 0.0
        """From 0 to 1 in the zone's usual hours, and during a booking."""
        self.away = self.household_asleep = self.anyone_home = self.pets = False
        self.phone_home = self.phones_away = False
        self.pets_alone, self.room = False, None
        self.output_rose_at = NEVER
        """When `occupied` or `in_use` last came on."""
        self.breathing = False
        """Whether CO2 shows someone beyond doubt."""
        self.stale_air = None
        """Whether CO2 is clearly above outdoor air, or None if no such sensor is reporting."""

    @property
    def tracked(self) -> RoomBelief | None:
        """The house's belief about this room. It knows nothing of phones, so they overrule it."""
        return None if self.away else self.room

    @property
    def expects_nobody(self) -> bool:
        """Whether the household is away, or asleep in other rooms."""
        return self.away or (self.household_asleep and not self._sleeps)

    @property
    def doubts_motion(self) -> bool:
        """Whether a little motion is likelier to be a pet or a fault than a person."""
        return self.away or (self.pets and self.expects_nobody)

    @property
    def bedtime(self) -> float:
        """From 0 to 1 while movement is likely to end in sleep. Only a home's door says more."""
        if self._is_home or not self._sleeps:
            return self.night * self._sleeps
        return sigmoid(2 * inside(self.hour, self._night[0], self._night[1] - DAWN_H))

    def update(self, hour: float, usual: float, household: HouseholdState | None) -> None:
        """Move to a local hour of the day."""
        self.hour, self.night = hour, sigmoid(2 * inside(hour, *self._night))
        self.usual = 1.0 if any(booking.value for booking in self._bookings) else usual
        house = household or _NO_HOUSEHOLD
        status = house.status
        # A whole home is not told its own estimate, and a room of a house knows better than that.
        if house.inferred and (self._is_home or (self.room and status is HouseholdStatus.AWAY)):
            status = HouseholdStatus.UNKNOWN
        phones = [phone.value for phone in self._trackers]
        self.phone_home = self._is_home and (house.phone_home or any(phones))
        self.phones_away = bool(phones) and all(phone == 0 for phone in phones)
        if status is HouseholdStatus.UNKNOWN:
            self.away = self.phones_away
        else:
            self.away = status is HouseholdStatus.AWAY and not any(phones)
        self.household_asleep, self.pets = status is HouseholdStatus.ASLEEP, house.pets
        self.anyone_home = self.household_asleep or status is HouseholdStatus.HOME or any(phones)
        self.pets_alone = self.away and house.pets_alone

    def may_have_slept(self, seen_at: float, now: float) -> bool:
        """Return whether someone seen this evening may be asleep here."""
        is_ruled_out = self.tracked and not self.tracked.may_hide_sleeper
        return not is_ruled_out and self.same_night(seen_at, now)

    def same_night(self, then: float, now: float) -> bool:
        """Return whether people sleep here, and both times lie in one evening and its night."""
        start, length_h = self._night
        evening_began_h = (self.hour - start + EVENING_H) % 24
        return self._sleeps and (now - then) / HOUR_S <= evening_began_h < length_h + EVENING_H
