"""What BACnet keeps on disk: zone numbers, overrides, and points that we must give back."""

import asyncio
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from itertools import count
from time import time

from homeassistant.core import HomeAssistant

from ..storage import StateFile, StoredState
from .references import HIGHEST_INSTANCE, PointReference

BACNET_FILE = "bacnet"
# An object's instance is its zone's number followed by one digit.
POINTS_PER_KIND = 10
ZONE_NUMBERS = HIGHEST_INSTANCE // POINTS_PER_KIND - 1


@dataclass(frozen=True, slots=True)
class Claim:
    """A point that may hold a value of ours. The field names are stored."""

    priority: int
    own_value: float | None = None
    """For a point with no priority array, the value to put back."""
    written: tuple[float, ...] = ()
    """For such a point, the values that we may have left in it. While there are two, the last has
    not been read back, and the controller may have rounded it."""


class Memory:
    """The saved state. Nothing is published or commanded before it is on disk."""

    def __init__(self, hass: HomeAssistant) -> None:
        self.numbers: dict[str, int] = {}
        """By zone id. Those of removed zones stay, so that they are never given out again."""
        self.overrides: dict[str, dict[int, str]] = {}
        """By zone id and priority: a mode, or "auto"."""
        self.claims: dict[PointReference, Claim] = {}
        self._file = StateFile(hass, BACNET_FILE, self._snapshot)
        self._saved: StoredState | None = None
        self._saving = asyncio.Lock()

    async def async_load(self) -> None:
        """Take up the saved state."""
        await self._file.async_restore(self._restore)

    async def async_save(self) -> bool:
        """Return whether all is on disk. Callers that come together share one write."""
        async with self._saving:
            if (state := self._snapshot()) != self._saved:
                if not await self._file.async_save_surely():
                    return False
                self._saved = state
            return True

    async def async_number(self, zone_ids: Iterable[str]) -> None:
        """Give numbers to the zones that are new, if the numbers can be saved.

        A counter would go back with a restored backup, and give out the numbers of the rooms that
        the backup lacks. The clock does not.
        """
        if not (new := [zone_id for zone_id in zone_ids if zone_id not in self.numbers]):
            return
        taken = set(self.numbers.values())
        candidates = (1 + second % ZONE_NUMBERS for second in count(int(time())))
        self.numbers.update(zip(new, (n for n in candidates if n not in taken), strict=False))
        if not await self.async_save():
            for zone_id in new:
                del self.numbers[zone_id]

    def _snapshot(self) -> StoredState:
        return {
            "numbers": dict(self.numbers),
            "overrides": {
                zone_id: {str(priority): mode for priority, mode in slots.items()}
                for zone_id, slots in self.overrides.items()
                if slots
            },
            "claims": {
                str(point): asdict(claim) | {"written": list(claim.written)}
                for point, claim in self.claims.items()
            },
        }

    def _restore(self, state: StoredState) -> None:
        self.claims = {
            PointReference.parse(point): Claim(c["priority"], c["own_value"], tuple(c["written"]))
            for point, c in state["claims"].items()
        }
        self.numbers = dict(state["numbers"])
        self.overrides = {
            zone_id: {int(priority): mode for priority, mode in slots.items()}
            for zone_id, slots in state["overrides"].items()
        }
