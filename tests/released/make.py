"""Makes this release's folder from a simulated week: `./dev test tests/released/make.py`.

Run it before a release. A folder that has been released must never be made again.
"""

import json
import shutil
from contextlib import chdir
from datetime import timedelta
from pathlib import Path
from random import Random

import pytest
from homeassistant.config_entries import ConfigSubentry
from homeassistant.const import EVENT_HOMEASSISTANT_FINAL_WRITE
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.json import json_bytes
from homeassistant.loader import async_get_loaded_integration
from homeassistant.util import dt as dt_util
from pytest_homeassistant_custom_component.common import async_fire_mqtt_message

from custom_components.occupancy_ml.const import DOMAIN
from custom_components.occupancy_ml.core.sleepir.detectors.catalogue import weights_file
from occupancy_ml_tools.cli import main
from occupancy_ml_tools.simulation.rooms import ROOMS
from occupancy_ml_tools.simulation.thermal import payload
from tests.integration.bacnet.site import eventually
from tests.integration.devices import Fan, Thermostat, install
from tests.integration.peripherals.air import KEY
from tests.integration.peripherals.dialogs import Dialogs
from tests.integration.peripherals.test_thermal import WEST_DESK, Office
from tests.integration.rig import CO2, PIR, field
from tests.integration.test_models import classifier, crowd_model, forecast_model
from tests.released.test_released import BACNET_PORT, LAB_PIR, LAB_WIFI, VAV_PORT

DAYS, STEP_MIN = 9, 5
STUDY = {
    "name": "Study",
    "kind": "office",
    "floor_area": 14,
    "sensors": [{"entity_id": PIR, "role": "motion"}, {"entity_id": CO2, "role": "co2_ppm"}],
    "thermostats": ["climate.radiator"],
    "control": {
        "fans": ["fan.vent"],
        "max_setback_k": 3,
        "co2_limit_ppm": 900,
        "quiet_start": "22:00:00",
        "quiet_end": "06:00:00",
    },
    "tuning": {"capacity": 3, "in_use_hold_min": 20},
}
# What the test compares, as it was shown when the files were saved.
SHOWN = ("sensor.study_learning", "sensor.study_next_arrival", "sensor.study_setback_time")


async def set_up_zones(site, upload):
    await install(site.hass, "climate", Thermostat("Radiator", target_temperature=22.5))
    await install(site.hass, "fan", Fan("Vent"))
    await site.set(PIR, "off")
    await site.set(CO2, 450, unit_of_measurement="ppm")
    await site.set("person.owner", "home")
    nose = [field("nose", [name], "gas_raw") for name in ("mq2", "mq135")]
    await site.start(
        site.zone("West", sensors={}),
        site.zone("Kitchen", {CO2: "co2_ppm"}, kind="living", mqtt=nose),
    )
    await Dialogs(site).configure(site.entry, {"people": ["person.owner"], "pets": True})
    await site.dialog({}, STUDY, change=None)
    await site.dialog("recording", {"enabled": True, "recording_mb": 5}, change="kitchen")
    for content in (crowd_model(3), crowd_model(4), forecast_model(), classifier()):
        await site.dialog("upload", {"file": upload(content)}, change="kitchen")
    step = await site.answer({"name": "Kitchen event", "zone": "kitchen"})
    fields = step["data_schema"].schema
    await site.answer({key.schema: key.description["suggested_value"] for key in fields})
    await site.hass.async_block_till_done(wait_background_tasks=True)
    for switch in ("study_thermostat_control", "study_ventilation_control", "building_guests"):
        await site.call("switch.turn_on", entity_id=f"switch.{switch}")
    await site.call("number.set_value", entity_id="number.building_savings", value=70)


async def live_a_week(site):
    rows = list(ROOMS["in and out, CO2 and motion"].simulate(DAYS, seed=1))
    for row, people in rows[: -4 * 60 : STEP_MIN]:
        await site.set(CO2, row.observations[0].value, unit_of_measurement="ppm")
        if people:
            await site.pulse()
        await site.wait(minutes=STEP_MIN, step_s=60 * STEP_MIN)
    async_fire_mqtt_message(site.hass, "nose", '{"mq2": 1, "mq135": 5}')


async def add_trained_lab(site, upload, folder):
    """Train a model on a lab where each person brings five Wi-Fi devices."""
    chance, people = Random(0), 0
    recording, labels = ["time,motion,wifi_clients"], ["time,count"]
    for minute in range(0, 4 * 1440, 2):
        if minute % 120 == 0:
            people = chance.choice([0, chance.randint(4, 30)])
        time = (dt_util.utcnow() + timedelta(days=-5, minutes=minute)).isoformat()
        moving = people > 0 and chance.random() < 0.8
        recording.append(f"{time},{moving:d},{10 + 5 * people + chance.randint(-1, 1)}")
        if minute % 30 == 2:
            labels.append(f"{time},{people}")
    zone = ['kind = "classroom"', 'time_zone = "Europe/Berlin"']
    for name, lines in {"lab.csv": recording, "labels.csv": labels, "lab.toml": zone}.items():
        (folder / name).write_text("\n".join(lines))
    with chdir(folder):
        main(["train", "lab.csv", "--zone", "lab.toml", "--labels", "labels.csv", "--out", "model"])
    sensors = {LAB_PIR: "motion", LAB_WIFI: "wifi_clients"}
    lab = ConfigSubentry(**site.zone("Lab", sensors, kind="classroom"))
    site.hass.config_entries.async_add_subentry(site.entry, lab)
    await site.hass.async_block_till_done()
    file = upload((folder / "model").read_bytes())
    step = await site.dialog("upload", {"file": file}, change="lab")
    assert step["reason"] == "occupancy_model_in_use"


async def add_thermal_sensor(site, upload, folder):
    office = Office(site, Dialogs(site))
    await office.add()
    clips = [await office.record(0), await office.record(5, WEST_DESK)]
    main(["thermal", "train", *(clip["path"] for clip in clips), "--out", str(folder / "trained")])
    file = upload((folder / "trained").read_bytes())
    await office.dialogs.configure(office.entry, {"next_step_id": "model"}, {"file": file})
    await office.show(WEST_DESK)
    return payload(office.room.frame([WEST_DESK])).decode()


async def add_nodes(site, upload):
    """Add a node with an uploaded model, and one that someone sits still at, which is returned."""
    dialogs, air = Dialogs(site), site.air
    for number in (2, 1):
        node = air.add_node(number)
        await site.hass.async_block_till_done()
        answers = (
            {"address": node.address},
            {"zone": "Nook" if number == 1 else "west", "key": KEY.hex()},
            *[{"Nook": "office"}] * (number == 1),
        )
        entry = (await dialogs.add("sleepir", *answers))["result"]
        if number == 2:
            file = upload(weights_file("mlp").read_bytes())
            await dialogs.configure(entry, {"zone": "west", "detector": "adaptive", "file": file})
    await air.run(minutes=20)
    node.sit()
    await air.run(minutes=20)
    return node


async def add_bacnet(site):
    """Have a BMS hold a hall in standby, which a controller follows. Return what each sees."""
    site.port = BACNET_PORT
    vav = await site.vav(port=VAV_PORT)
    await site.dialog(site.device(allow_override=True), kind="bacnet", change=None)
    await site.shows("sensor.bacnet_status", "running")
    points = {
        "people_count": "People",
        "write_mode": "Mode",
        "write_cooling_setpoint": "Cooling setpoint",
    }
    await site.bind("Hall", kind="meeting", **{role: vav.point(n) for role, n in points.items()})
    await site.shows("sensor.hall_people", "0")
    bms = await site.bms()
    override = await bms.find("Hall.ModeOverride")
    await bms.write(override, 4, priority=8)
    await site.command("hall")
    await site.shows("sensor.hall_controller_status", "following")
    await eventually(lambda: vav.value("Cooling setpoint") > 76)
    return {"override": str(override), "cooling_setpoint": vav.value("Cooling setpoint")}


def write_json(path, content):
    path.write_text(json.dumps(json.loads(json_bytes(content)), indent=1) + "\n")


@pytest.mark.freeze_time("2027-01-04T00:00:00+01:00", tick=True)
async def test_make_this_releases_files(site, upload, tmp_path, monkeypatch):
    hass = site.hass
    monkeypatch.setattr("tqdm.tqdm.monitor_interval", 0)  # its thread would count as a leak
    await set_up_zones(site, upload)
    await live_a_week(site)
    await add_trained_lab(site, upload, tmp_path)
    seen = {"frame": await add_thermal_sensor(site, upload, tmp_path)}
    node = await add_nodes(site, upload)
    seen |= await add_bacnet(site)
    [study] = (key for key, each in site.entry.subentries.items() if each.title == "Study")
    await site.call(f"{DOMAIN}.correct", device_id=site.device_id(study), count=2)
    await site.hold("unoccupied", study)
    await site.shows("climate.radiator", 19.5, "temperature")
    seen |= {"time": dt_util.utcnow(), "states": {each: site.state(each) for each in SHOWN}}
    entities = er.async_get(hass).entities.values()
    seen["entities"] = {e.unique_id: e.entity_id for e in entities if e.platform == DOMAIN}

    # The building is left running, as by a power cut, so that it still owes its devices.
    entries = hass.config_entries.async_entries(DOMAIN)
    for entry in entries:
        if entry is not site.entry:
            await hass.config_entries.async_unload(entry.entry_id)
    seen["packets"] = packets = []
    node.on_advertisement = lambda packet: packets.append(packet.hex())
    for _ in range(2):
        node.run_cycle()
    hass.bus.async_fire(EVENT_HOMEASSISTANT_FINAL_WRITE)
    await hass.async_block_till_done()

    folder = Path(__file__).parent / str(async_get_loaded_integration(hass, DOMAIN).version)
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "storage").mkdir(parents=True)
    for path in tmp_path.glob(f".storage/{DOMAIN}.*"):
        copy = shutil.copytree if path.is_dir() else shutil.copyfile
        copy(path, folder / "storage" / path.name)
    write_json(folder / "entries.json", [entry.as_dict() for entry in entries])
    write_json(folder / "seen.json", seen)
