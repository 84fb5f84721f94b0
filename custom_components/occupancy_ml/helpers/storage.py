"""What the integration keeps on disk, and what it does when the disk fails it."""

import asyncio
from collections.abc import Callable
from contextlib import ExitStack, suppress
from datetime import timedelta
from pathlib import Path
from random import uniform
from typing import Any
from weakref import WeakValueDictionary

from homeassistant.const import EVENT_HOMEASSISTANT_FINAL_WRITE
from homeassistant.core import HomeAssistant, callback
from homeassistant.exceptions import HomeAssistantError, UnsupportedStorageVersionError
from homeassistant.helpers import issue_registry as ir
from homeassistant.helpers.event import async_track_time_interval
from homeassistant.helpers.json import json_bytes, json_fragment
from homeassistant.helpers.singleton import singleton
from homeassistant.helpers.storage import Store
from homeassistant.util.file import WriteError

from ..const import DOMAIN, LOGGER
from ..core.stored import Persistent, State

STORAGE_VERSION = 1
# Rare enough to spare an SD card, and spread out so that zones do not all save at once.
SAVE_DELAY_S = (600, 900)
# A crash then costs at most an hour of learning that took weeks.
HOURLY_S = (3300, 3540)
SOON_S = (2, 20)
RETRY = timedelta(seconds=30)

_ASIDE, _SPARE = "unreadable", "spare"
# A store's file names its key within this length.
_HEADER_BYTES = 200
_CANNOT_SAVE = "cannot_save"


def _compact(state: State) -> json_fragment:
    """Return JSON that a store will not indent. A line for each number doubles a file's size."""
    return json_fragment(json_bytes(state))


@singleton(f"{DOMAIN}_file_locks")
def _file_locks(_hass: HomeAssistant) -> WeakValueDictionary[str, asyncio.Lock]:
    return WeakValueDictionary()


def _file_lock(hass: HomeAssistant, name: str) -> asyncio.Lock:
    """Return what keeps a file's deletion from overtaking a write, which would bring it back."""
    return _file_locks(hass).setdefault(name, asyncio.Lock())


class _Store(Store[Any]):
    """A store that knows whether it was written. Home Assistant's only logs a failure."""

    def __init__(self, hass: HomeAssistant, name: str) -> None:
        super().__init__(hass, STORAGE_VERSION, f"{DOMAIN}.{name}", True, atomic_writes=True)
        self.latest: Callable[[], State] = dict
        """What the file should hold."""
        self.is_due = False
        self._name = name
        self._writes_begun = self._last_good_write = 0

    async def async_write(self, state: State) -> bool:
        """Return whether the state, or a later one, is on disk."""
        earlier_writes, self.latest = self._writes_begun, lambda: state
        await self.async_save(_compact(state))
        return self._last_good_write > earlier_writes

    @callback
    def async_write_later(self, snapshot: Callable[[], State], delay_s: float) -> None:
        self.latest, self.is_due = snapshot, True
        self.async_delay_save(lambda: _compact(snapshot()), delay_s)

    # Private, but the only place that sees a failed write and its cause: `async_save` and
    # `async_delay_save` log the error and return as usual. Writing the file without the store would
    # leave Home Assistant's cache of `.storage` stale.
    async def _async_write_data(self, data: dict[str, Any]) -> None:
        self._writes_begun, self.is_due = self._writes_begun + 1, False
        try:
            async with _file_lock(self.hass, self._name):
                await super()._async_write_data(data)
        except WriteError as error:
            _unsaved_stores(self.hass).async_add(self, str(error))
            raise
        self._last_good_write = self._writes_begun
        _unsaved_stores(self.hass).async_discard(self)

    async def async_remove(self) -> None:
        """Delete the file, and drop any write that is due or waits its turn."""
        self.is_due, self._data = False, None
        _unsaved_stores(self.hass).async_discard(self)
        await super().async_remove()


class _UnsavedStores:
    """The stores that could not be written. They outlive a reload, and are tried until they can."""

    def __init__(self, hass: HomeAssistant) -> None:
        self._hass = hass
        self.stores: dict[str, _Store] = {}
        self._retrying = ExitStack()

    @callback
    def async_add(self, store: _Store, cause: str) -> None:
        hass, on_end = self._hass, self._retrying.callback
        if not self.stores:
            on_end(
                async_track_time_interval(hass, self._async_retry, RETRY, cancel_on_shutdown=True)
            )
            on_end(hass.bus.async_listen(EVENT_HOMEASSISTANT_FINAL_WRITE, self._async_retry))
            on_end(ir.async_delete_issue, hass, DOMAIN, _CANNOT_SAVE)
            ir.async_create_issue(
                hass,
                DOMAIN,
                _CANNOT_SAVE,
                is_fixable=False,
                severity=ir.IssueSeverity.ERROR,
                translation_key=_CANNOT_SAVE,
                translation_placeholders={"cause": cause},
            )
        # To the back, so that one bad file does not hold up the others.
        self.stores.pop(store.key, None)
        self.stores[store.key] = store

    @callback
    def async_discard(self, store: _Store) -> None:
        if self.stores.pop(store.key, None) and not self.stores:
            self._retrying.close()

    async def _async_retry(self, _occasion: object) -> None:
        # Each failure is logged at length, so one is enough.
        for store in list(self.stores.values()):
            if store.key in self.stores and not await store.async_write(store.latest()):
                return


@singleton(f"{DOMAIN}_unsaved")
def _unsaved_stores(hass: HomeAssistant) -> _UnsavedStores:
    return _UnsavedStores(hass)


def _store(hass: HomeAssistant, name: str) -> _Store:
    return _unsaved_stores(hass).stores.get(f"{DOMAIN}.{name}") or _Store(hass, name)


class StateFile:
    """One object's state, saved now and then and when Home Assistant stops."""

    def __init__(
        self,
        hass: HomeAssistant,
        name: str,
        owner: Persistent,
        *,
        keeps_spare: bool = False,
    ) -> None:
        """Use `keeps_spare` for what cannot be learned again: it is read if the file is lost."""
        self._hass, self._name, self._owner = hass, name, owner
        names = [name, f"{name}.{_SPARE}"] if keeps_spare else [name]
        self._stores = [_store(hass, each) for each in names]

    async def async_restore(self, then: Callable[[], None] = lambda: None) -> None:
        """Restore any saved state, and call `then`. If either fails, undo it and keep it aside."""
        for store in self._stores:
            if (state := await _async_load(store)) is None:
                continue
            fresh = self._owner.to_state()
            try:
                self._owner.restore(state)
                then()
                self._owner.to_state()
            except Exception:  # noqa: BLE001  A wrong value can fail in any way.
                LOGGER.exception("Cannot read %s", store.key)
                self._owner.restore(fresh)
                if await _aside(store).async_write(state):
                    await store.async_remove()
                _async_create_unreadable_issue(store)
            else:
                if store is not self._stores[0]:
                    await self.async_save()
                return

    @callback
    def async_save_later(self, delay_s: tuple[int, int] = SAVE_DELAY_S) -> None:
        """Save at some time within the delay. A save that is already due is not put off."""
        for store in self._stores:
            if not store.is_due:
                store.async_write_later(self._owner.to_state, uniform(*delay_s))

    @callback
    def async_save_soon(self) -> None:
        """Save within seconds."""
        for store in self._stores:
            store.async_write_later(self._owner.to_state, uniform(*SOON_S))

    async def async_save(self) -> bool:
        """Save now, and return whether it is on disk. If not, it is tried until it is."""
        state = self._owner.to_state()
        return all([await store.async_write(state) for store in self._stores])

    async def async_commit(self) -> None:
        """Save what a user has just changed. They must not be told "done" unless it is on disk."""
        # While Home Assistant stops, a store puts off writing until the very end.
        if not await self.async_save() and not self._hass.is_stopping:
            raise HomeAssistantError(translation_domain=DOMAIN, translation_key="not_saved")

    async def async_remove(self) -> None:
        """Delete what is saved, and drop a save that is due."""
        for store in self._stores:
            await store.async_remove()
        await async_remove_state(self._hass, self._name)


async def async_remove_state(hass: HomeAssistant, name: str) -> None:
    """Delete a file that is not in use, with its spare and any copies that were kept aside."""
    for each in (f"{name}.{_SPARE}", name):
        async with _file_lock(hass, each):
            store = _store(hass, each)
            await asyncio.gather(store.async_remove(), _aside(store).async_remove())
            await hass.async_add_executor_job(_remove_leftovers, Path(store.path))
        ir.async_delete_issue(hass, DOMAIN, _aside(store).key)


async def async_read_state(hass: HomeAssistant, name: str) -> State:
    """Return what a file that is not in use holds."""
    return await _async_load(_store(hass, name)) or {}


async def _async_load(store: _Store) -> State | None:
    """Return what a store holds. A file that is not a store's is moved aside.

    Home Assistant itself does that for one that is not JSON, and tells the user.
    """
    hass = store.hass
    if store.key in _unsaved_stores(hass).stores:
        return store.latest()
    try:
        if isinstance(state := await store.async_load(), dict):
            return state
    except UnsupportedStorageVersionError:
        raise  # a later release can still read it
    except HomeAssistantError, LookupError, NotImplementedError, TypeError:
        LOGGER.exception("Cannot read %s", store.key)
    try:
        await hass.async_add_executor_job(Path(store.path).replace, _aside(store).path)
    except FileNotFoundError:
        return None
    except OSError:  # a failing SD card turns read-only, and a spare may still be read
        LOGGER.exception("Cannot move %s aside", store.key)
    _async_create_unreadable_issue(store)
    return None


def _aside(store: _Store) -> _Store:
    return _store(store.hass, f"{store.key.removeprefix(f'{DOMAIN}.')}.{_ASIDE}")


@callback
def _async_create_unreadable_issue(store: _Store) -> None:
    ir.async_create_issue(
        store.hass,
        DOMAIN,
        _aside(store).key,
        is_fixable=False,
        is_persistent=True,
        severity=ir.IssueSeverity.WARNING,
        translation_key="unreadable_state",
        translation_placeholders={"file": _aside(store).key},
    )


def _remove_leftovers(path: Path) -> None:
    """Delete the copies that Home Assistant kept as corrupt, or was writing when it crashed."""
    for copy in path.parent.glob(f"{path.name}.corrupt.*"):
        copy.unlink()
    for draft in path.parent.glob("tmp*"):
        with suppress(OSError), draft.open("rb") as file:  # another store may just have renamed it
            if f'"{path.name}"'.encode() in file.read(_HEADER_BYTES):
                draft.unlink()
