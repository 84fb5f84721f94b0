"""What devices send: MQTT messages, thermal frames and Bluetooth advertisements."""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from itertools import cycle
from types import MappingProxyType
from typing import Any
from unittest.mock import patch

from homeassistant.components import mqtt
from homeassistant.config_entries import ConfigEntry
from homeassistant.core import callback
from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from ...demo.broker import Broker
from ...demo.home_assistant import DOMAIN
from ...demo.processes import LOOPBACK
from ...demo.setup import connect_mqtt
from ...demo.thermal import FRAME_S, WEST_DESKS
from ...simulation.sleepir.node import REPORT_EVERY_S as ADVERTISE_EVERY_S, SimulatedNode
from ...simulation.thermal import MLX90640, ThermalRoom, payload
from ..figures import Figure
from .growth import SCALES, Cost, growth
from .office import REPORT_EVERY_S, SENSORS
from .site import SpeedSite, on_site

DEVICES, MESSAGES = 12, 60
ARRAYS, FRAMES = 2, 100
NODES, CYCLES = 12, 8
ADVERTISEMENTS_A_CYCLE = 15

FIELDS = [role for role in SENSORS if role != "motion"]
LAST_TOPIC = "last"


def figures() -> list[Figure]:
    """Measure each kind of message."""
    found = []
    for every_s in (REPORT_EVERY_S, 1):
        ours, plain = (on_site(job, DEVICES, every_s) for job in (_mqtt_zones, _mqtt_entities))
        name = f"MQTT messages every {every_s} s"
        print(f"{name}, to plain sensors: {plain}")
        found += [
            Figure(f"{name}, over plain sensors", ours.cpu_s / plain.cpu_s, at_most=1.5),
            *growth(name, ours, on_site(_mqtt_zones, SCALES[-1] * DEVICES, every_s)),
        ]
    return [
        *found,
        *growth("thermal frames", *(on_site(_frames, scale * ARRAYS) for scale in SCALES)),
        *growth("advertisements", *(on_site(_advertisements, scale * NODES) for scale in SCALES)),
    ]


class _Publisher:
    """Plays the devices, through a real broker."""

    def __init__(self, site: SpeedSite, port: int) -> None:
        self._site, self._client = site, Client(CallbackAPIVersion.VERSION2)
        self._client.connect(LOOPBACK, port, keepalive=0)
        self.arrived = asyncio.Event()

    async def send(self, after_s: float, payloads: Mapping[str, str | bytes]) -> None:
        """Let time pass, publish, and wait until Home Assistant has had it all."""
        self._site.loop.skipped_s += after_s
        self.arrived.clear()
        for topic, content in {**payloads, LAST_TOPIC: ""}.items():
            self._client.publish(topic, content)
        await self.arrived.wait()
        await self._site.hass.async_block_till_done()


@asynccontextmanager
async def _publisher(site: SpeedSite) -> AsyncIterator[_Publisher]:
    """Connect to a broker. Let days pass first: the client would take them for a lost link."""
    broker = Broker(site.folder)
    await broker.start()
    try:
        await connect_mqtt(site.client, broker)
        publisher = _Publisher(site, broker.port)
        await mqtt.async_subscribe(
            site.hass, LAST_TOPIC, callback(lambda _: publisher.arrived.set())
        )
        yield publisher
    finally:
        await site.hass.async_stop()  # or it would wait for the broker
        broker.stop()


async def _wait_for_subscriptions() -> None:
    await asyncio.sleep(2)  # Home Assistant gathers them before it asks the broker


async def _mqtt_zones(site: SpeedSite, zones: int, every_s: float) -> Cost:
    def data(zone: int) -> dict[str, Any]:
        rows = [
            {"topic": f"{zone}/air", "path": [f], "role": f, "own_entity": True} for f in FIELDS
        ]
        return {"sensors": [], "mqtt": rows}

    await site.serve()
    await site.add_building(zones, data)
    async with _publisher(site) as publisher:
        await site.hass.config_entries.async_reload(site.entry.entry_id)
        return await _messages(site, publisher, every_s)


async def _mqtt_entities(site: SpeedSite, devices: int, every_s: float) -> Cost:
    await site.serve()
    await site.add_offices(devices)
    async with _publisher(site) as publisher:
        await _wait_for_subscriptions()
        configs = {
            f"homeassistant/sensor/{device}_{field}/config": json.dumps(
                {
                    "name": f"Zone {device} {field}",
                    "state_topic": f"{device}/air",
                    "value_template": f"{{{{ value_json.{field} }}}}",
                    "state_class": "measurement",
                }
            )
            for device in range(devices)
            for field in FIELDS
        }
        await publisher.send(0, configs)
        return await _messages(site, publisher, every_s)


async def _messages(site: SpeedSite, publisher: _Publisher, every_s: float) -> Cost:
    async def job() -> None:
        for _ in range(MESSAGES):
            readings = [
                dict(zip(SENSORS, o.report(time.time()), strict=True)) for o in site.offices
            ]
            payloads = {f"{n}/air": json.dumps(each) for n, each in enumerate(readings)}
            await publisher.send(every_s, payloads)
        if not site.hass.states.is_state("sensor.zone_0_co2_ppm", str(readings[0]["co2_ppm"])):
            raise RuntimeError("the messages were not read")

    await _wait_for_subscriptions()
    return await site.measure(job, MESSAGES * len(site.offices))


async def _add_peripheral(site: SpeedSite, data: dict[str, Any], options: dict[str, Any]) -> Any:
    entry: ConfigEntry = ConfigEntry(
        data=data,
        options=options,
        domain=DOMAIN,
        title=data["type"],
        source="user",
        version=1,
        minor_version=1,
        unique_id=None,
        discovery_keys=MappingProxyType({}),
        subentries_data=None,
    )
    await site.hass.config_entries.async_add(entry)
    return entry.runtime_data


async def _frames(site: SpeedSite, arrays: int) -> Cost:
    room, whole = ThermalRoom(MLX90640), {"left": 0, "right": 1, "top": 0, "bottom": 1}
    frames = cycle([payload(room.frame(WEST_DESKS[: n // 10])) for n in range(30)])

    async def job() -> None:
        for _ in range(FRAMES):
            wanted = arrays + counted()
            await publisher.send(FRAME_S, {f"{n}/frames": next(frames) for n in range(arrays)})
            await _until(lambda wanted=wanted: counted() == wanted)  # type: ignore[misc]

    def counted() -> int:
        return sum(sensor.watcher.counted for sensor in sensors)

    await site.serve()
    await site.add_building(arrays, lambda _: {"sensors": []})
    async with _publisher(site) as publisher:
        sensors = [
            await _add_peripheral(
                site,
                {"type": "thermal"},
                {"topic": f"{n}/frames", "zones": {str(n): {"regions": [whole]}}},
            )
            for n in range(arrays)
        ]
        await _wait_for_subscriptions()
        return await site.measure(job, FRAMES * arrays)


async def _until(is_done: Callable[[], bool]) -> None:
    async with asyncio.timeout(30):
        while not is_done():  # noqa: ASYNC110 - the watchers have no event
            await asyncio.sleep(0.005)


async def _advertisements(site: SpeedSite, count: int) -> Cost:
    from homeassistant.components import bluetooth  # noqa: PLC0415 - after the loop has the clocks

    await site.serve()
    # The computer's own adapters stay out of it, and so do other integrations.
    with (
        patch("habluetooth.channels.bluez.MGMTBluetoothCtl.setup", side_effect=OSError),
        patch.object(bluetooth, "get_adapters", autospec=True) as get_adapters,
        patch.object(bluetooth, "BleakSlotManager", autospec=True),
        patch.object(bluetooth, "async_get_bluetooth", return_value=[]),
    ):
        get_adapters.return_value.adapters = {}
        get_adapters.return_value.history = {}
        get_adapters.return_value.refresh = lambda: asyncio.sleep(0)
        await site.set_up("bluetooth")
    await site.add_building(count, lambda _: {"sensors": []})
    proxy = bluetooth.BaseHaRemoteScanner("proxy", "proxy", None, connectable=False)
    proxy.async_setup()
    bluetooth.async_register_scanner(site.hass, proxy)
    packets, nodes = {}, []
    for n in range(count):
        address, key = f"C0:5E:E9:00:00:{n:02X}", bytes(range(16))
        packets[address] = iter(_packets(SimulatedNode(address, key)))
        data = {"type": "sleepir", "address": address, "key": key.hex()}
        nodes.append(
            await _add_peripheral(site, data, {"zones": {str(n): {}}, "detector": "adaptive"})
        )
    await site.hass.async_block_till_done()

    async def job() -> None:
        for _ in range(CYCLES * ADVERTISEMENTS_A_CYCLE):
            site.loop.skipped_s += ADVERTISE_EVERY_S
            for address, sent in packets.items():
                proxy._async_on_raw_advertisement(address, -60, next(sent), {}, time.monotonic())  # noqa: SLF001
                await asyncio.sleep(0)
        if not all(node.is_reporting() for node in nodes):
            raise RuntimeError("the advertisements were not read")

    return await site.measure(job, CYCLES * ADVERTISEMENTS_A_CYCLE * count)


def _packets(node: SimulatedNode) -> list[bytes]:
    """Return enough advertisements for two jobs, of someone who comes, sits and leaves."""
    packets: list[bytes] = []
    node.on_advertisement = packets.append
    for number in range(2 * CYCLES):
        if not number % 4:
            (node.leave if number % 8 else node.sit)()
        node.run_cycle()
        while len(packets) % ADVERTISEMENTS_A_CYCLE:
            node.advertise()
    return packets
