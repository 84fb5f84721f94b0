"""Whether the people who live here are at home, away or asleep."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING

from .occupancy.saved import Saved

if TYPE_CHECKING:
    from .zone import Zone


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


class Household(Saved):
    """Works out the household's state."""

    def update(
        self,
        time: float,
        local_hour: float,
        zones: Collection["Zone"],
        *,
        trackers: Collection[bool | None],
        guests: bool,
        pets: bool,
    ) -> HouseholdState:
        """Return the present state."""
        if guests or any(trackers):
            return HouseholdState(HouseholdStatus.HOME, pets)
        if trackers and None not in trackers:
            return HouseholdState(HouseholdStatus.AWAY, pets)
        return HouseholdState(HouseholdStatus.UNKNOWN, pets)
