"""A connection to a simulated node: its attribute table, and its answers in ATT's terms."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum, IntFlag

from occupancy_ml.errors import OccupancyError
from occupancy_ml.sleepir.advertisement import AuthenticationError
from occupancy_ml.sleepir.session import SESSION_UUID, SHUTTER_UUID, WAVEFORM_UUID

from .firmware import Firmware
from .node import STRANGER_S, SimulatedNode

SERVICE_HANDLE = 1
# The waveform's client configuration descriptor.
SUBSCRIPTION_HANDLE = 8
SUBSCRIPTION_UUID = "00002902-0000-1000-8000-00805f9b34fb"


class Property(IntFlag):
    """What a characteristic allows."""

    READ = 0x02
    WRITE = 0x08
    NOTIFY = 0x10


class Refusal(IntEnum):
    """ATT error codes. Ours are application errors, so that no stack answers by pairing."""

    READ_NOT_PERMITTED = 0x02
    WRITE_NOT_PERMITTED = 0x03
    NOT_AUTHENTIC = 0x80
    BAD_VALUE = 0x81


class RefusedError(Exception):
    """The node answered with an ATT error."""

    def __init__(self, code: Refusal) -> None:
        self.code = code


@dataclass(frozen=True, slots=True)
class Characteristic:
    """A row of the attribute table. One that cannot be read notifies."""

    uuid: str
    write: Callable[[Firmware, bytes], None]
    read: Callable[[Firmware], bytes] | None = None

    @property
    def properties(self) -> Property:
        """What it allows."""
        return Property.WRITE | (Property.READ if self.read else Property.NOTIFY)


WAVEFORM_HANDLE = 7
CHARACTERISTICS = {
    3: Characteristic(SESSION_UUID, Firmware.write_session, Firmware.read_session),
    5: Characteristic(SHUTTER_UUID, Firmware.write_shutter, Firmware.read_shutter),
    WAVEFORM_HANDLE: Characteristic(WAVEFORM_UUID, Firmware.write_waveform),
}


class Connection:
    """The node's side of a link."""

    def __init__(
        self, node: SimulatedNode, notify: Callable[[bytes], None], hang_up: Callable[[], None]
    ) -> None:
        self._node, self._notify, self._hang_up = node, notify, hang_up
        self._is_subscribed = False
        node.on_notification = self._on_notification
        self._timer = asyncio.get_running_loop().call_later(STRANGER_S, self._drop_stranger)

    def _on_notification(self, data: bytes) -> None:
        if self._is_subscribed:
            self._notify(data)

    def _drop_stranger(self) -> None:
        if not self._node.firmware.is_trusted:
            self._hang_up()

    def read(self, handle: int) -> bytes:
        """Return an attribute's value, or raise `RefusedError`."""
        if handle not in CHARACTERISTICS or not (read := CHARACTERISTICS[handle].read):
            raise RefusedError(Refusal.READ_NOT_PERMITTED)
        try:
            return read(self._node.firmware)
        except AuthenticationError:
            raise RefusedError(Refusal.NOT_AUTHENTIC) from None

    def write(self, handle: int, data: bytes) -> None:
        """Write an attribute, or raise `RefusedError`."""
        if handle == SUBSCRIPTION_HANDLE:
            self._is_subscribed = data[:1] == b"\x01"
            return
        if handle not in CHARACTERISTICS:
            raise RefusedError(Refusal.WRITE_NOT_PERMITTED)
        try:
            CHARACTERISTICS[handle].write(self._node.firmware, data)
        except AuthenticationError:
            raise RefusedError(Refusal.NOT_AUTHENTIC) from None
        except OccupancyError:
            raise RefusedError(Refusal.BAD_VALUE) from None

    def close(self) -> None:
        """End the link."""
        self._timer.cancel()
        self._is_subscribed = False
        self._node.firmware.disconnect()
