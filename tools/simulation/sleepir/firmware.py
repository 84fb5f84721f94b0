"""What a node's firmware does, with no radio: the reference for docs/sleepir-protocol.md."""

from dataclasses import dataclass, replace
from secrets import token_bytes

import numpy as np
from numpy.typing import NDArray

from occupancy_ml.sleepir.advertisement import (
    NUMBERS,
    AuthenticationError,
    Identity,
    Report,
    ReportCodec,
)
from occupancy_ml.sleepir.session import (
    RANDOM_BYTES,
    Message,
    Session,
    pack_shutter,
    unpack_shutter,
)
from occupancy_ml.sleepir.shutter import SAFE_CYCLE, SAFE_REVISION, Shutter, ShutterError
from occupancy_ml.sleepir.waveform import Waveform

VERSION = (1, 0, 0)
# Counters are reserved in blocks, so that flash is written about twice a day.
COUNTER_BLOCK = 2**14
LOW_BATTERY_PCT = 10


@dataclass(slots=True)
class _Flash:
    counter_limit: int = 0
    shutter: Shutter = SAFE_CYCLE
    last_revision: int = SAFE_REVISION


class Firmware:
    """A node's state. It raises `AuthenticationError`, `ProtocolError` or `ShutterError`."""

    def __init__(self, address: str, key: bytes | None) -> None:
        self._key, self._codec = key, ReportCodec(address, key)
        self._flash = _Flash()
        self.identity = Identity(key is not None, VERSION)
        self.restart()

    def restart(self) -> None:
        """Lose all but what is in flash, as when the batteries are changed."""
        self._counter = self._flash.counter_limit
        self.shutter = self._flash.shutter
        revision = SAFE_REVISION if self.shutter == SAFE_CYCLE else self._flash.last_revision
        self.report = Report(100, 0.0, revision, 0, (), False)
        self._session: Session | None = None
        self._random = b""
        self._has_moved = self._is_on_trial = self.is_trusted = self.is_streaming = False

    def sense_motion(self) -> None:
        """Take a pulse of the digital PIR."""
        self._has_moved = True
        self.report = replace(self.report, motion=True)

    def sense_room(self, temperature_c: float, battery_pct: int) -> None:
        """Take the thermometer and the battery. A weak one cannot be trusted with a heavy drive."""
        self.report = replace(self.report, temperature_c=temperature_c, battery_pct=battery_pct)
        if battery_pct < LOW_BATTERY_PCT and self.shutter.enabled:
            self._fall_back()

    def finish_cycle(self, samples_mv: NDArray[np.float32], max_bytes: int) -> list[bytes]:
        """Take a cycle's samples, and return the notifications to send."""
        vpp_mv = tuple(map(int, np.ptp(samples_mv, axis=1))) if self.shutter.enabled else ()
        cycle = (self.report.cycle + 1) % NUMBERS
        self.report = replace(self.report, cycle=cycle, vpp_mv=vpp_mv, motion=self._has_moved)
        self._has_moved = False
        if not (self._session and self.is_streaming and vpp_mv):
            return []
        return Waveform(self.report, samples_mv).notifications(self._session, max_bytes)

    def service_data(self) -> bytes:
        """Return the report, under a counter that was never used before."""
        self._counter += 1
        if self._counter > self._flash.counter_limit:
            self._flash.counter_limit += COUNTER_BLOCK
        return self._codec.encode(self.report, self._counter)

    def write_session(self, client_random: bytes) -> None:
        """Start the connection's one session."""
        if not self._key or self._session:
            raise AuthenticationError("the node has no key, or a session already")
        self._random = token_bytes(RANDOM_BYTES)
        self._session = Session(self._key, client_random, self._random)

    def read_session(self) -> bytes:
        """Return our part of the session's key."""
        return self._random

    def write_shutter(self, sealed: bytes) -> None:
        """Try new settings."""
        shutter = unpack_shutter(self._open(Message.SET_SHUTTER, sealed))
        if self.report.battery_pct < LOW_BATTERY_PCT and shutter.enabled and shutter != SAFE_CYCLE:
            raise ShutterError("the battery is too weak")
        self._run(shutter)
        self._is_on_trial = True

    def read_shutter(self) -> bytes:
        """Return the settings, and keep them now that the client knows of them."""
        sealed = self._started().seal(Message.SHUTTER, pack_shutter(self.shutter))
        self._flash.shutter, self._is_on_trial = self.shutter, False
        return sealed

    def write_waveform(self, sealed: bytes) -> None:
        """Start to stream."""
        self._open(Message.START_WAVEFORMS, sealed)
        self.is_streaming = True

    def disconnect(self) -> None:
        """End the session. Settings that were never read back give way to the safe cycle."""
        if self._is_on_trial:
            self._fall_back()
        self._session, self._random = None, b""
        self.is_trusted = self.is_streaming = False

    def _started(self) -> Session:
        if not self._session:
            raise AuthenticationError("no session has been started")
        return self._session

    def _open(self, kind: Message, sealed: bytes) -> bytes:
        content = self._started().open(kind, sealed)
        self.is_trusted = True
        return content

    def _fall_back(self) -> None:
        self._run(SAFE_CYCLE)
        self._flash.shutter, self._is_on_trial = SAFE_CYCLE, False

    def _run(self, shutter: Shutter) -> None:
        if shutter == self.shutter:
            return
        revision = SAFE_REVISION
        if shutter != SAFE_CYCLE:
            revision = self._flash.last_revision = self._flash.last_revision % (NUMBERS - 1) + 1
        self.shutter = shutter
        self.report = replace(self.report, revision=revision, vpp_mv=())
