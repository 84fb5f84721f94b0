"""A room with a PIR, a thermostat and an e-nose, all over MQTT."""

import asyncio
from contextlib import asynccontextmanager

THERMOSTAT = "climate.study_thermostat"
E_NOSE = "tele/study-nose/SENSOR"


def tasmota(co2):
    return {"SCD40": {"CarbonDioxide": co2, "eCO2": co2, "Temperature": 20.5}, "TempUnit": "C"}


@asynccontextmanager
async def publishing(broker, topic, payload):
    async def repeat():
        while True:
            broker.publish(topic, payload)
            await asyncio.sleep(0.5)

    task = asyncio.create_task(repeat())
    try:
        yield
    finally:
        task.cancel()


async def furnish_study(home, broker):
    broker.publish("study/pir", "OFF", retain=True)
    pir = broker.add_entity(
        "binary_sensor", "Study", "PIR", state_topic="study/pir", device_class="motion"
    )
    broker.add_thermostat("Study", "study/thermostat", 21)
    await home.wait_for(pir, "off")
    await home.wait_for(THERMOSTAT, 21, "temperature")
