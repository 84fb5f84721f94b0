"""Killing Home Assistant while people, a BMS and control are all at work."""

import asyncio
import json
from contextlib import suppress
from itertools import count
from pathlib import Path
from random import Random

from bacpypes3.apdu import AbortPDU
from bacpypes3.primitivedata import Unsigned

from ...demo.home_assistant import DOMAIN
from .devices import MqttRoom
from .site import BMS_CONTROL, FaultSite, eventually, require

# About as long as a thermostat's round takes on a busy machine.
LONGEST_ROUND_S = 1.5
PAUSE_S = 0.1
# A zone keeps 50 corrections, and one may be on disk that was not acknowledged.
CORRECTIONS_CHECKED = 40
PRIORITIES = range(7, 12)
MODE_STATES = (1, 2, 3)
COMMANDED = ("Occupancy", "Minimum airflow")


class Kills:
    """Remembers all that was acknowledged, from round to round. It uses a room, and one a round."""

    def __init__(self, site: FaultSite, seed: int) -> None:
        self._site, self._seed, self._rounds = site, seed, count()
        self._corrected = site.fresh_room()
        self._serial = count(1)
        self.counts: list[int] = []
        """The count of each correction that was acknowledged. No two are the same."""
        self.commands = self.left_set_back = 0
        self._slots: dict[int, set[int | None]] = {priority: {None} for priority in PRIORITIES}
        """What each priority of the override may hold: the last that was acknowledged, or sent."""
        self._point: object = None
        self._writes: list[asyncio.Task[None]] = []

    async def survive_one(self) -> None:
        """Kill it, check the disk, start it, and check that all is there."""
        site, room = self._site, self._site.fresh_room()
        random = Random(f"{self._seed} {next(self._rounds)}")
        self._point = self._point or await site.override_point()
        await self._work_until_killed(room, random)
        await asyncio.sleep(3 * PAUSE_S)  # for a command that the broker still holds
        self._check_disk(room)
        self.left_set_back += room.is_set_back
        if random.random() < 0.2:
            room.turn_dial(room.own_c + 2)
        if random.random() < 0.2:
            await self._kill_while_starting(random)
            self._check_disk(room)
        await site.hass.start()
        await site.wait_until_running()
        await self._check_override()
        await site.expect_own_setting(room)
        await site.hass.call("switch.turn_off", entity_id=BMS_CONTROL)
        await eventually(
            lambda: not any(map(site.vav.priorities, COMMANDED)), "the controller is given back"
        )

    async def _work_until_killed(self, room: MqttRoom, random: Random) -> None:
        program, killed = self._site.hass.program, asyncio.Event()
        # Half of the kills come at the worst moment: the thermostat has a write, and no more.
        writes, fatal_write = count(1), random.choice([1, 2, 3, 0, 0, 0])
        delay_s = None if fatal_write else random.uniform(0, LONGEST_ROUND_S)

        def kill() -> None:
            program.kill()
            for job in jobs:
                job.cancel()
            killed.set()

        room.on_command = lambda: kill() if next(writes) == fatal_write else None
        async with asyncio.TaskGroup() as group:
            work = (self._correct, self._command, lambda own: self._live_in(room, own))
            jobs = [group.create_task(job(Random(random.random()))) for job in work]
            if delay_s is not None:
                asyncio.get_running_loop().call_later(delay_s, kill)
            await killed.wait()
        room.on_command = lambda: None

    async def _kill_while_starting(self, random: Random) -> None:
        hass = self._site.hass
        hass.program.start()
        await hass.program.wait_for_port(hass.port)
        await asyncio.sleep(random.uniform(0, 3))
        hass.program.kill()

    async def _correct(self, random: Random) -> None:
        for people in self._serial:
            zone = self._corrected.device_id
            await self._site.hass.call(f"{DOMAIN}.correct", device_id=zone, count=people)
            self.counts.append(people)
            await asyncio.sleep(random.uniform(0, PAUSE_S))

    async def _command(self, random: Random) -> None:
        await self._site.hass.call("switch.turn_on", entity_id=BMS_CONTROL)
        while True:
            priority = random.choice(PRIORITIES)
            state = random.choice([s for s in MODE_STATES if s not in self._slots[priority]])
            self._writes = [asyncio.create_task(self._write(priority, state))]
            await asyncio.shield(*self._writes)
            await asyncio.sleep(random.uniform(0, PAUSE_S))

    async def _write(self, priority: int, state: int) -> None:
        bms = self._site.bms
        self._slots[priority].add(state)
        with suppress(AbortPDU):  # it got no answer
            await bms.write_property(
                bms.address, self._point, "present-value", Unsigned(state), priority=priority
            )
            self._slots[priority] = {state}
            self.commands += 1

    async def _live_in(self, room: MqttRoom, random: Random) -> None:
        site = self._site
        await asyncio.sleep(random.uniform(0, LONGEST_ROUND_S / 2))
        await site.set_back(room)
        await site.expect_own_setting(room)
        await site.set_back(room)

    def _check_disk(self, room: MqttRoom) -> None:
        site = self._site
        for path in filter(Path.is_file, site.storage.glob(f"{DOMAIN}.*")):
            require("unreadable" not in path.name and "corrupt" not in path.name, "all was read")
            require(json.loads(path.read_text())["data"], f"{path.name} opens")
        if self.counts:
            lost = set(self.counts[-CORRECTIONS_CHECKED:]) - set(
                site.corrected_counts(self._corrected)
            )
            require(not lost, f"the corrections {lost} are on disk")
        if room.is_set_back:
            [override] = [
                device["bank"]["setpoints"]["heat.heat"]["override"]
                for device in site.stored("devices")["devices"].values()
                if device["entity"]["entity_id"] == room.thermostat
            ]
            is_kept = override["active"] and override["own"] == room.own_c
            require(is_kept, f"{room.own_c} is in {override}")

    async def _check_override(self) -> None:
        bms = self._site.bms
        # The client repeats a write that the kill left unanswered, and that may yet get through.
        await asyncio.gather(*self._writes)
        slots = await bms.read_property(bms.address, self._point, "priority-array")
        for priority, allowed in self._slots.items():
            held = slots[priority - 1].unsigned
            require(held in allowed, f"priority {priority} holds one of {allowed}, and not {held}")
            self._slots[priority] = {held}
