"""Runs one zone: feeds it readings, notifies its entities, and saves its state."""

from collections.abc import Awaitable, Callable, Mapping
from contextlib import ExitStack
from functools import partial
from time import time

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.dispatcher import async_dispatcher_send
from homeassistant.util.hass_dict import HassKey
from homeassistant.util.signal_type import SignalType

from ..const import CONF_MODELS, DOMAIN
from ..core.activity import Activity
from ..core.building import TICK_S
from ..core.control import Situation
from ..core.estimate import UNKNOWN, Reason
from ..core.observations import Correction, Observation, Period
from ..core.zone import Zone
from ..helpers.clock import ClockWatch
from ..helpers.errors import refusal
from ..helpers.guard import FailureGuard
from ..helpers.listeners import Listeners
from ..settings import ZoneSettings
from ..sources.feeds import Feeds
from .backfill import HistoryBackfill
from .correction_list import CorrectionList
from .files import ZoneFiles
from .forecast import GuardedForecaster
from .models import ZoneModels
from .recording.history import RecordedZone
from .recording.recorder import ZoneRecorder
from .state import ZoneState

# A reason is shown until it has not been the main one for this long. One that went to and fro
# between a motion sensor and a radar would fill the recorder. Why a zone is unknown shows at once.
REASON_HOLD_S = 300
EXPLAIN_EVERY_S = 300
# With no news, listeners are notified at every other tick, since only their timers have moved.
NOTIFY_AFTER_S = 1.5 * TICK_S

SIGNAL_CORRECTION_UNDONE: SignalType[ZoneCoordinator, Correction] = SignalType(f"{DOMAIN}_undone")
# Awaited by the backfill, so that it is cancelled with it, and one zone's past is held at a time.
PREVIEW_PAST: HassKey[Callable[[ZoneCoordinator, list[Situation]], Awaitable[None]]] = HassKey(
    f"{DOMAIN}_preview_past"
)


class ZoneCoordinator:
    """Connects a core zone to Home Assistant. It outlives changes to the zone's settings."""

    def __init__(
        self, hass: HomeAssistant, entry: ConfigEntry, zone_id: str, settings: ZoneSettings
    ) -> None:
        self.hass, self.entry, self.zone_id, self.settings = hass, entry, zone_id, settings
        self._state = ZoneState(settings)
        self.corrections = CorrectionList(self._state)
        self.activity: Activity | None = None
        self.fan_share = 0.0
        """How hard we are ventilating the zone, from 0 to 1."""
        self.explanation = self.zone.explain()
        self.reason = UNKNOWN.reason
        self.reason_source: str | None = None
        """The name of the sensor behind the reason, or of the zone where someone was seen since."""
        self.schedule: list[Period] = []
        self.listeners = Listeners()
        """Notified when the estimate changes, and otherwise about once a minute."""
        self.idle_listeners = Listeners()
        """Notified at each tick at which `listeners` are not."""
        self.reading_listeners = Listeners()
        """Notified of MQTT readings, for the entities that show them."""
        self.forecast_listeners = Listeners()
        self.count_listeners = Listeners()
        self.reset_listeners = Listeners()
        """Notified when the zone's learning is forgotten, since the house holds some of it."""
        self.zone_recorder = ZoneRecorder(hass, zone_id, self._held_readings)
        self._clock = ClockWatch()
        self._tasks = ExitStack()
        self._files = ZoneFiles(hass, zone_id, self._state)
        self._backfill = HistoryBackfill(hass, entry, self._state, self._async_use_backfilled_zone)
        self._feeds = self._make_feeds()
        self._estimate, self._has_news = UNKNOWN, False
        self._reason_at = self._explanation_at = self._notified_at = 0.0
        self._guard = FailureGuard()

    @property
    def zone(self) -> Zone:
        """The core zone. A change of settings replaces it."""
        return self._state.zone

    @property
    def forecaster(self) -> GuardedForecaster:
        """The zone's air forecast."""
        return self._state.forecaster

    @property
    def models(self) -> ZoneModels:
        """The uploaded models that are loaded."""
        return self._state.models

    async def async_start(self) -> None:
        """Restore the saved state, and start listening."""
        # First, since a forecast forgets what it learned of a model that it is restored without.
        self._state.use_models(await ZoneModels.async_load(self.hass, self.settings))
        await self._files.async_restore()
        self.corrections.extend(await self.zone_recorder.async_read_labels())
        self.zone_recorder.async_start()
        self._async_connect()

    async def async_stop(self) -> None:
        """Stop listening, and save."""
        self._async_disconnect()
        self.zone_recorder.async_stop()
        await self.zone_recorder.async_write()
        await self._files.async_close()

    async def async_remove(self) -> None:
        """Stop listening, and delete what is saved."""
        self._async_disconnect()
        self.zone_recorder.async_stop()
        await self.zone_recorder.async_delete()
        await self._files.async_remove()

    @callback
    def async_reconfigure(self, settings: ZoneSettings) -> None:
        """Change the settings, keeping the estimate and all learning that still applies."""
        self._async_disconnect()
        self.settings = settings
        self._state.reconfigure(settings)
        self._async_connect()

    @callback
    def async_load_models(self) -> None:
        """Read the models that the settings name, and use them once they are read."""

        async def load() -> None:
            self._state.use_models(await ZoneModels.async_load(self.hass, self.settings))
            self._async_refresh()
            self.forecast_listeners.async_notify()

        self._tasks.callback(self.entry.async_create_task(self.hass, load(), "load models").cancel)

    @callback
    def async_tick(self, now: float) -> None:
        """Advance the zone to `now`. A zone that fails is unknown, and stops no other."""
        tick = partial(self._tick, now)
        if not self._guard.run(tick, "%s cannot be estimated", self.settings.name):
            self.zone.estimate, self._has_news = UNKNOWN, True
        if self._has_news or abs(now - self._notified_at) >= NOTIFY_AFTER_S:
            self._async_notify(now)
            self.reading_listeners.async_notify()
        else:
            self.idle_listeners.async_notify()
        self._files.async_save_later()

    def _tick(self, now: float) -> None:
        self._now()
        self.zone_recorder.async_tick(now)
        self._read_schedule()
        self._has_news |= self._advance(now)
        warning = self.forecaster.outlook.warning
        if self.forecaster.update(now, self.zone, self.fan_share):
            self._has_news |= self.forecaster.outlook.warning != warning
            self.forecast_listeners.async_notify()
        if abs(now - self._explanation_at) >= EXPLAIN_EVERY_S:
            self.explanation, self._explanation_at = self.zone.explain(), now

    async def async_correct(self, correction: Correction) -> None:
        """Apply a user's correction, and save it."""
        if self.corrections.is_repeat(correction):
            return
        self._now()
        self.zone.correct(correction)
        self.corrections.extend([correction])
        self._backfill.note_correction(correction)
        self._async_refresh()
        await self.zone_recorder.async_add_label(correction)
        await self._files.whole.async_commit()
        recorded = RecordedZone(self.hass, self.zone_id, self.settings)
        await self.zone_recorder.async_keep_readings(correction, recorded)

    async def async_undo_correction(self, later: int = 0) -> None:
        """Take back the correction that has `later` others after it."""
        if not self.zone.undo_correction(later):
            raise refusal("nothing_to_undo", zone=self.settings.name)
        self._backfill.undo_correction(later)
        if correction := self.corrections.pop(later):
            self._advance(self._now())
            async_dispatcher_send(self.hass, SIGNAL_CORRECTION_UNDONE, self, correction)
        self._async_refresh()
        if correction:
            await self.zone_recorder.async_remove_label(correction)
        await self._files.whole.async_commit()

    async def async_reset(self) -> None:
        """Forget all that was learned. The recorder's history is not learned again."""
        self._backfill.async_cancel()
        self._state.forget(self._now())
        self.reset_listeners.async_notify()
        self._async_refresh()
        await self._files.whole.async_commit()

    async def async_delete_data(self) -> None:
        """Forget all that was learned, any copy of it, the labels, the recording and the models."""
        subentry = self.entry.subentries[self.zone_id]
        data = {**subentry.data, CONF_MODELS: {}}
        self.hass.config_entries.async_update_subentry(self.entry, subentry, data=data)
        await self.zone_recorder.async_delete()
        await self._files.async_remove()
        await self.async_reset()

    def source_labels(self) -> dict[str, str]:
        """Return what the user calls each source, by key."""
        return self._feeds.labels()

    def dead_sources(self) -> set[str]:
        """Return the keys of sources that should have a reading and have none."""
        silent = {key for key, value in self.readings().items() if value is None}
        return silent and silent - self._feeds.may_be_silent()

    def readings(self) -> dict[str, float | None]:
        """Return each source's usable reading, by key."""
        return {key: channel.value for key, channel in self.zone.inputs.channels.items()}

    def reading(self, key: str) -> float | None:
        """Return a source's usable reading. One that has just been removed has none."""
        channel = self.zone.inputs.channels.get(key)
        return None if channel is None else channel.value

    def _held_readings(self) -> dict[str, float | None]:
        channels = self.zone.inputs.channels
        sent = self.zone.last_sent.items()
        return {key: value for key, value in sent if not channels[key].source.periodic}

    def _now(self) -> float:
        """Return the time. A jump of the system clock does not count as time that has passed."""
        if jump_s := self._clock.jump_s():
            self.zone.note_clock_set(jump_s)
        return time()

    def _read_schedule(self) -> None:
        self.schedule = self._feeds.schedule()
        self.zone.set_schedule(self.schedule)

    def _make_feeds(self) -> Feeds:
        return Feeds(self.hass, self.settings, self.zone.last_sent, self._async_report)

    @callback
    def _async_connect(self) -> None:
        self.zone_recorder.async_set_size_limit(self.settings.recording_mb)
        if self.models.digests != self.settings.models:
            self.async_load_models()
        self._feeds = self._make_feeds()
        self._read_schedule()
        self._feeds.async_start(self.entry, lambda: self.async_reconfigure(self.settings))
        self.explanation = self.zone.explain()
        self._files.async_save_later()
        self._backfill.async_start(self.settings)

    @callback
    def _async_disconnect(self) -> None:
        self._feeds.async_stop()
        self._tasks.close()
        self._backfill.async_stop()

    @callback
    def _async_report(self, readings: Mapping[str, float | None]) -> None:
        self.zone_recorder.async_record(now := self._now(), readings)
        zone = self.zone
        for key, value in readings.items():
            zone.observe(Observation(now, key, value))
        if self._advance(now):
            self._async_notify(now)
        self.reading_listeners.async_notify()

    @callback
    def _async_notify(self, now: float) -> None:
        self._has_news, self._notified_at = False, now
        self.listeners.async_notify()

    def _advance(self, now: float) -> bool:
        """Run the zone to `now`, and return whether its estimate, air or model's status changed."""
        zone = self._state.zone
        air, model_status = zone.air, zone.model_status
        before, estimate, monitor = self._estimate, zone.advance(now), self._state.monitor
        self._estimate = estimate
        self.activity = monitor.update(now) if monitor else None
        if estimate.count != before.count:
            self.count_listeners.async_notify()
        if estimate.in_use != before.in_use:
            self._files.async_note_use(in_use=bool(estimate.in_use))
        if before.reason is self.reason:
            self._reason_at = now
        if (
            estimate.occupied != before.occupied
            or (estimate.occupied is None and estimate.reason is not self.reason)
            or abs(now - self._reason_at) >= REASON_HOLD_S
        ):
            self._update_reason(now)
        return (
            (estimate is not before and estimate != before)
            or zone.air is not air
            or zone.model_status is not model_status
        )

    def _update_reason(self, now: float) -> None:
        self.reason, self._reason_at = self._estimate.reason, now
        source = self._estimate.source or ""
        if self.reason is Reason.SEEN_ELSEWHERE:
            other = self.entry.subentries.get(source)
            self.reason_source = other.title if other else None
        else:
            self.reason_source = self.source_labels().get(source)

    @callback
    def _async_refresh(self) -> None:
        self.zone_recorder.async_record(now := self._now(), {})
        self._advance(now)
        self._update_reason(now)
        self.explanation = self.zone.explain()
        self._async_notify(now)

    async def _async_use_backfilled_zone(self, learned: Zone, past: list[Situation]) -> None:
        self._state.replace_zone(learned, self._now())
        self._async_refresh()
        await self._files.whole.async_save()
        if preview := self.hass.data.get(PREVIEW_PAST):
            await preview(self, past)
