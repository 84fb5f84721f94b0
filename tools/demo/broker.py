"""A Mosquitto broker, and a client that plays the devices."""

import asyncio
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion

from .processes import LOOPBACK, Program, free_port


class Broker:
    """Mosquitto on loopback."""

    def __init__(self, folder: Path) -> None:
        self.port = free_port()
        config = folder / "mosquitto.conf"
        config.write_text(f"listener {self.port} {LOOPBACK}\nallow_anonymous true\n")
        self.program = Program(folder / "mosquitto.log", "mosquitto", "-c", config)
        self._client = Client(CallbackAPIVersion.VERSION2)
        self._topics: list[str] = []

    async def start(self) -> None:
        """Start the broker, and connect to it."""
        self.program.start()
        await self.program.wait_for_port(self.port)
        self._client.connect(LOOPBACK, self.port)
        self._client.loop_start()
        for topic in self._topics:
            self._client.subscribe(topic)

    async def restart(self) -> None:
        """Start it again, with nothing retained."""
        self.stop()
        await self.start()

    def stop(self) -> None:
        """Stop the broker."""
        self._client.disconnect()
        self._client.loop_stop()
        self.program.stop()

    def publish(self, topic: str, payload: Any, *, retain: bool = False) -> None:
        """Publish text as it is, and anything else as JSON."""
        text = payload if isinstance(payload, str) else json.dumps(payload)
        self._client.publish(topic, text, qos=1, retain=retain)

    def subscribe(self, topic: str, receive: Callable[[str], None]) -> None:
        """Hand over each message on a topic, in the event loop."""
        call = asyncio.get_running_loop().call_soon_threadsafe

        def pass_on(_client: Client, _data: object, message: MQTTMessage) -> None:
            call(receive, message.payload.decode())

        self._topics.append(topic)
        self._client.message_callback_add(topic, pass_on)
        self._client.subscribe(topic)

    def add_entity(self, domain: str, area: str, name: str, **config: Any) -> str:
        """Announce an entity to Home Assistant by MQTT discovery, and return its entity id."""
        key = f"{area} {name}".lower().replace(" ", "_")
        config |= {
            "name": None,
            "unique_id": key,
            "default_entity_id": f"{domain}.{key}",
            "device": {"identifiers": [key], "name": f"{area} {name}", "suggested_area": area},
        }
        self.publish(f"homeassistant/{domain}/{key}/config", config, retain=True)
        return f"{domain}.{key}"

    def add_thermostat(self, area: str, topic: str, setpoint_c: float) -> str:
        """Announce a heating thermostat. The broker retains its setpoint, as a device would."""
        self.publish(f"{topic}/mode", "heat", retain=True)
        self.publish(f"{topic}/setpoint", setpoint_c, retain=True)
        return self.add_entity(
            "climate",
            area,
            "thermostat",
            modes=["off", "heat"],
            mode_command_topic=f"{topic}/mode",
            mode_state_topic=f"{topic}/mode",
            temperature_command_topic=f"{topic}/setpoint",
            temperature_state_topic=f"{topic}/setpoint",
            current_temperature_topic=f"{topic}/temperature",
            temp_step=0.5,
            retain=True,
        )

    def add_fan(self, area: str, topic: str) -> str:
        """Announce a fan that can run at any speed."""
        self.publish(topic, "OFF", retain=True)
        self.publish(f"{topic}/speed", 0, retain=True)
        return self.add_entity(
            "fan",
            area,
            "fan",
            command_topic=topic,
            state_topic=topic,
            percentage_command_topic=f"{topic}/speed",
            percentage_state_topic=f"{topic}/speed",
            retain=True,
        )
