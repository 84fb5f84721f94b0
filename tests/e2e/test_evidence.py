"""Numeric sensors in a real Home Assistant: a count with its range, and a zone that is blind."""

from occupancy_ml_tools.demo.home_assistant import ZONE_FLOWS
from occupancy_ml_tools.demo.setup import add_building, add_zone
from tests.e2e.clock import set_local_hour

CO2, POWER = "sensor.hall_co2", "sensor.meter"


async def test_co2_asks_for_the_area_and_counts_and_a_meter_alone_is_blind(home):
    await set_local_hour(home, 12)
    await home.post(f"/api/states/{CO2}", {"state": "2500"})
    await home.post(f"/api/states/{POWER}", {"state": "130"})
    entry_id = await add_building(home)

    step = await home.run_flow(ZONE_FLOWS, [entry_id, "zone"], {})
    sensors = [{"entity_id": CO2, "role": "co2_ppm"}]
    answers = {"name": "Hall", "kind": "classroom", "sensors": sensors}
    step = await home.answer(ZONE_FLOWS, step, answers)
    assert step["step_id"] == "size"
    await home.answer(ZONE_FLOWS, step, {"floor_area": 150})
    await home.wait_for("sensor.hall_reason", "co2")
    low, count, high = [
        int(await home.state("sensor.hall_people", attribute))
        for attribute in ("low", None, "high")
    ]
    assert 1 < low < count < high

    sensors = [{"entity_id": POWER, "role": "power_w"}]
    await add_zone(home, entry_id, None, name="Flat", kind="home", sensors=sensors)
    await home.wait_for("sensor.flat_reason", "blind")
    assert await home.state("binary_sensor.flat_in_use") == "unknown"
