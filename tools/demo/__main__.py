"""Run the demo until Ctrl-C."""

import asyncio
import signal
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from . import bacnet
from .broker import Broker
from .home_assistant import USERNAME, HomeAssistant
from .processes import until
from .rooms import Room, demo_rooms, simulate
from .setup import add_building, add_zone, connect_mqtt

USUAL_PORT = 8123
BUILDING_VIEW = "occupancy-ml"
DASHBOARD = "occupancy-demo"


async def _add_room(hass: HomeAssistant, broker: Broker, entry_id: str, room: Room) -> None:
    thermostat = broker.add_thermostat(room.name, f"simulated/{room.key}/thermostat", 21)
    await until(partial(hass.state, thermostat))
    answers = {"kind": room.kind, "floor_area": room.area_m2, "mqtt": {"topic": room.topic}}
    await add_zone(hass, entry_id, room.key, **answers | room.settings)
    switch = f"switch.{room.key}_thermostat_control"
    await until(partial(hass.state, switch))
    await hass.call("switch.turn_on", entity_id=switch)


async def _add_dashboard(hass: HomeAssistant) -> None:
    devices = await hass.command("config/device_registry/list")
    cards: list[dict[str, object]] = [
        {"type": "custom:occupancy-ml-zone-card", "device_id": device["id"]}
        for device in devices
        if device["model"] == "Zone"
    ]
    cards.append({"type": "entities", "title": bacnet.ROOM, "entities": list(bacnet.SHOWN)})
    view = {"type": "sections", "sections": [{"type": "grid", "cards": [card]} for card in cards]}
    await hass.command("lovelace/dashboards/create", url_path=DASHBOARD, title="Zone cards")
    await hass.command("lovelace/config/save", url_path=DASHBOARD, config={"views": [view]})
    await hass.command(
        "frontend/set_system_data", key="core", value={"default_panel": BUILDING_VIEW}
    )


async def _run(folder: Path) -> None:
    task = asyncio.current_task()
    assert task is not None
    for stop in (signal.SIGTERM, signal.SIGHUP):
        asyncio.get_running_loop().add_signal_handler(stop, task.cancel)
    broker, hass, rooms = Broker(folder), HomeAssistant(folder, USUAL_PORT), demo_rooms()
    with ExitStack() as running:
        print("Starting Mosquitto and Home Assistant...", flush=True)
        running.callback(broker.stop)
        await broker.start()
        running.callback(hass.program.stop)
        await hass.start()
        await connect_mqtt(hass, broker)
        simulation = asyncio.create_task(simulate(broker, rooms))
        entry_id = await add_building(hass)
        for room in rooms:
            await _add_room(hass, broker, entry_id, room)
        vav, port = await bacnet.add_vav_room(hass, entry_id)
        await _add_dashboard(hass)
        print(f"\nOpen      {hass.url}/{BUILDING_VIEW}\nUsername  {USERNAME}")
        print(f"Password  {hass.password}")
        print(f"BACnet    device {bacnet.DEVICE_INSTANCE} at 127.0.0.1:{port}")
        print(f"          simulated VAV {vav.instance} at {vav.address}")
        print("\nCtrl-C stops the demo.", flush=True)
        await asyncio.gather(simulation, bacnet.simulate_vav(vav))


def main() -> None:
    """Run the demo in a folder that is deleted afterwards."""
    with (
        TemporaryDirectory(prefix="occupancy-ml-demo-") as folder,
        suppress(KeyboardInterrupt, asyncio.CancelledError),
    ):
        asyncio.run(_run(Path(folder)))


if __name__ == "__main__":
    main()
