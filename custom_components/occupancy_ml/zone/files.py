"""A zone's two files: all of its state, hourly, and who is in it, whenever that matters.

Learning is large and slow, so writing it each time that someone comes would wear an SD card.
"""

from collections.abc import Mapping
from math import inf
from time import time
from typing import Annotated, Any

from homeassistant.core import HomeAssistant, callback

from ..core.stored import Persistent, State, Stored, encode
from ..helpers.storage import HOURLY_S, StateFile
from .state import ZoneState

# The stored keys of a core zone, and of its estimator, that say who is in it.
_ZONE_KEYS = ("clock", "stepped_at", "estimate", "inputs", "motion_timeouts")
_ESTIMATOR_KEYS = ("context", "watch", "movement", "verdict")


def zone_file_names(zone_id: str) -> tuple[str, str]:
    """Return the names of a zone's state file and of its presence file."""
    return f"zone.{zone_id}", f"presence.{zone_id}"


def _steady_time(zone: Mapping[str, Any]) -> float:
    return float(zone["clock"]["now"] or -inf)


class _SavedPresence(Persistent):
    """The part of a zone's state that says who is in it."""

    def __init__(self, state: ZoneState) -> None:
        self._state = state
        self.superseded_at: float | None = None
        """The zone's time in its state file. A presence file from before that is out of date."""

    @property
    def _zone(self) -> Annotated[State, Stored("zone")]:
        zone = self._state.zone
        return encode(zone, _ZONE_KEYS) | {"estimator": encode(zone.estimator, _ESTIMATOR_KEYS)}

    @_zone.setter
    def _zone(self, saved: State) -> None:
        # Only what was read is compared. If that is damaged, our own state is put back.
        superseded_at, self.superseded_at = self.superseded_at, None
        if superseded_at is None or _steady_time(saved) > superseded_at:
            zone = self._state.zone.to_state()
            estimator = zone["estimator"] | saved["estimator"]
            self._state.zone.restore(zone | saved | {"estimator": estimator})


class ZoneFiles:
    """Saves and restores a zone."""

    def __init__(self, hass: HomeAssistant, zone_id: str, state: ZoneState) -> None:
        state_name, presence_name = zone_file_names(zone_id)
        self._state, self._presence = state, _SavedPresence(state)
        self.whole = StateFile(hass, state_name, state)
        self._presence_file = StateFile(hass, presence_name, self._presence)
        self._is_in_use = False

    async def async_restore(self) -> None:
        """Restore what was saved. Only a crash leaves a presence file that is the newer one."""

        def resume() -> None:
            self._state.zone.resume(time())

        def note_time_and_resume() -> None:
            self._presence.superseded_at = _steady_time(encode(self._state.zone, ["clock"]))
            resume()

        await self.whole.async_restore(then=note_time_and_resume)
        await self._presence_file.async_restore(then=resume)

    @callback
    def async_note_use(self, *, in_use: bool) -> None:
        """Save an arrival at once, or a crash would lose someone who then falls asleep."""
        if in_use and not self._is_in_use:
            self._presence_file.async_save_soon()
        self._is_in_use = in_use

    @callback
    def async_save_later(self) -> None:
        """Have each file saved in its time."""
        self.whole.async_save_later(HOURLY_S)
        if self._is_in_use:  # so that a crash counts as a brief gap, which ends no stay
            self._presence_file.async_save_later()

    async def async_close(self) -> None:
        """Save everything in the one file."""
        await self.whole.async_save()
        await self._presence_file.async_remove()

    async def async_remove(self) -> None:
        """Delete both files."""
        await self.whole.async_remove()
        await self._presence_file.async_remove()
