"""What the integration keeps on disk."""

from collections.abc import Callable
from random import uniform
from typing import Any

from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import issue_registry as ir
from homeassistant.helpers.storage import Store

from .const import DOMAIN, LOGGER

STORAGE_VERSION = 1
# Rare enough to spare an SD card, and spread out so that zones do not all save at once.
SAVE_DELAY_S = (600, 900)
SOON_S = (2, 20)

type StoredState = dict[str, Any]


def _store(hass: HomeAssistant, name: str) -> Store[StoredState]:
    return Store(hass, STORAGE_VERSION, f"{DOMAIN}.{name}", private=True, atomic_writes=True)


async def async_remove_state(hass: HomeAssistant, name: str) -> None:
    """Delete a file that is not in use, with any copy that was kept aside."""
    await _store(hass, name).async_remove()
    await _store(hass, f"{name}.unreadable").async_remove()


async def async_read_state(hass: HomeAssistant, name: str) -> StoredState:
    """Return what a file that is not in use holds."""
    return await _store(hass, name).async_load() or {}


class StateFile:
    """One object's state, saved now and then and when Home Assistant stops."""

    def __init__(self, hass: HomeAssistant, name: str, snapshot: Callable[[], StoredState]) -> None:
        self._hass, self._name, self._snapshot = hass, name, snapshot
        self._store = _store(hass, name)
        self._save_pending = False

    async def async_restore(self, restore: Callable[[StoredState], None]) -> None:
        """Hand any saved state to `restore`. If it cannot read it, keep the state aside."""
        if (state := await self._store.async_load()) is None:
            return
        try:
            restore(state)
        except AttributeError, LookupError, TypeError, ValueError:
            aside = _store(self._hass, f"{self._name}.unreadable")
            LOGGER.exception("Cannot read %s; keeping it as %s", self._store.key, aside.key)
            await aside.async_save(state)
            ir.async_create_issue(
                self._hass,
                DOMAIN,
                aside.key,
                is_fixable=False,
                severity=ir.IssueSeverity.WARNING,
                translation_key="unreadable_state",
                translation_placeholders={"file": aside.key},
            )

    @callback
    def async_save_later(self, delay_s: tuple[int, int] = SAVE_DELAY_S) -> None:
        """Save at some time within the delay. A save that is already due is not put off."""
        if not self._save_pending:
            self._save_pending = True
            self._store.async_delay_save(self._take_snapshot, uniform(*delay_s))

    @callback
    def async_save_soon(self) -> None:
        """Save within seconds."""
        self._save_pending = True
        self._store.async_delay_save(self._take_snapshot, uniform(*SOON_S))

    async def async_save(self) -> None:
        """Save now."""
        await self._store.async_save(self._take_snapshot())

    async def async_save_surely(self) -> bool:
        """Save now, and return whether it is on disk. A store only logs a failed write."""
        state = self._take_snapshot()
        await self._store.async_save(state)
        # While Home Assistant stops, a store puts off writing and loads from memory.
        return not self._hass.is_stopping and await self._store.async_load() == state

    async def async_remove(self) -> None:
        """Delete what is saved, and drop a save that is due."""
        self._save_pending = False
        await self._store.async_remove()
        await async_remove_state(self._hass, self._name)

    def _take_snapshot(self) -> StoredState:
        self._save_pending = False
        return self._snapshot()
