"""A node in a room that a test or a demo can walk into."""

import asyncio
from collections.abc import Callable
from enum import Enum, auto
from itertools import count
from uuid import UUID

import numpy as np

from occupancy_ml.sleepir.advertisement import BTHOME_UUID, SERVICE_UUID

from .firmware import Firmware
from .optics import MODULES, Optics, body_contrast_k, radiance_k
from .people import CLOTHES, WALK_STIR_MV, log_uniform

REPORT_EVERY_S = 2
IDENTITY_EVERY_REPORTS = 5
# A central that has not shown the key by then is dropped. These are real seconds at any speed.
STRANGER_S = 10.0
# An accelerated node sends fewer copies of each report, so as not to flood its listener.
MIN_REAL_INTERVAL_S = 0.1
DEFAULT_MTU = 23
ATT_HEADER_BYTES = 3

SEATED_VIEW = 0.17
CEILING_K = 3.0

_FLAGS = bytes([2, 0x01, 0x06])
_SERVICE_DATA_16, _SERVICE_DATA_128 = 0x16, 0x21


class _Person(Enum):
    AWAY = auto()
    MOVING = auto()
    STILL = auto()


class SimulatedNode:
    """Firmware, optics and one person. `speed` shortens the cycle, and changes no reading."""

    def __init__(self, address: str, key: bytes | None, speed: float = 1) -> None:
        self.address, self.key, self.speed = address, key, speed
        self.firmware = Firmware(address, key)
        self.temperature_c, self.battery_pct = 21.0, 100
        self.is_in_range = True
        """While False, nothing that the node sends is heard, and it cannot be reached."""
        self.mtu = DEFAULT_MTU
        self.on_advertisement: Callable[[bytes], None] = lambda _data: None
        self.on_notification: Callable[[bytes], None] = lambda _data: None
        self.cycles = 0
        self._person = _Person.AWAY
        self._has_walked = False
        self._random = np.random.default_rng(list(bytes.fromhex(address.replace(":", ""))))
        self._cycle_ended = asyncio.Event()
        self.firmware.sense_room(self.temperature_c, self.battery_pct)

    def move(self) -> None:
        """Have someone walk about, until they sit or leave."""
        self._walk_to(_Person.MOVING)

    def sit(self) -> None:
        """Have someone walk to a seat, and then make no movement at all."""
        self._walk_to(_Person.STILL)

    def leave(self) -> None:
        """Have the person walk out."""
        self._walk_to(_Person.AWAY)

    def _walk_to(self, person: _Person) -> None:
        self._person, self._has_walked = person, True
        self.firmware.sense_motion()
        self.advertise()

    def advertise(self) -> None:
        """Send the report."""
        self._send(_SERVICE_DATA_16, UUID(BTHOME_UUID).bytes[2:4], self.firmware.service_data())

    def identify(self) -> None:
        """Send the identity."""
        self._send(_SERVICE_DATA_128, UUID(SERVICE_UUID).bytes, self.firmware.identity.to_bytes())

    def _send(self, kind: int, uuid: bytes, data: bytes) -> None:
        if self.is_in_range:
            field = bytes([kind]) + uuid[::-1] + data
            self.on_advertisement(_FLAGS + bytes([len(field)]) + field)

    def run_cycle(self) -> None:
        """Measure one cycle now, and send what it gives."""
        if self._person is _Person.MOVING:
            self._walk_to(_Person.MOVING)
        self.firmware.sense_room(self.temperature_c, self.battery_pct)
        node_c = np.full((1, MODULES), self.temperature_c)
        scene_c = node_c - CEILING_K
        view = SEATED_VIEW * (self._person is not _Person.AWAY)
        samples_mv = Optics().samples_mv(
            radiance_k(scene_c) - radiance_k(node_c) + view * body_contrast_k(scene_c, CLOTHES),
            np.array([self._has_walked * log_uniform(self._random, WALK_STIR_MV)]),
            self._random,
            self.firmware.shutter,
        )
        self._has_walked = False
        for notification in self.firmware.finish_cycle(samples_mv[0], self.mtu - ATT_HEADER_BYTES):
            if self.is_in_range:
                self.on_notification(notification)
        self.advertise()
        self.cycles += 1
        self._cycle_ended.set()

    async def wait_cycles(self, cycles: int) -> None:
        """Return once so many more cycles have ended."""
        end = self.cycles + cycles
        while self.cycles < end:
            self._cycle_ended.clear()
            await self._cycle_ended.wait()

    async def run(self) -> None:
        """Measure and advertise until cancelled."""
        since_cycle_s = 0.0
        for tick in count():
            cycle_s = self.firmware.shutter.cycle_s
            step_s = min(max(REPORT_EVERY_S, MIN_REAL_INTERVAL_S * self.speed), cycle_s)
            if not tick % IDENTITY_EVERY_REPORTS:
                self.identify()
            await asyncio.sleep(step_s / self.speed)
            if (since_cycle_s := since_cycle_s + step_s) >= cycle_s:
                since_cycle_s %= cycle_s
                self.run_cycle()
            else:
                self.advertise()
