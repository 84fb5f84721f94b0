"""The savings page and its trial. The browser's side is in tests/e2e."""

from datetime import date, datetime, time, timedelta

import numpy as np
import pytest
from homeassistant.auth.const import GROUP_ID_USER
from homeassistant.components.energy.data import async_get_manager
from homeassistant.components.recorder.statistics import (
    async_add_external_statistics,
    async_import_statistics,
    async_list_statistic_ids,
)
from homeassistant.helpers.recorder import get_instance
from homeassistant.setup import async_setup_component
from homeassistant.util import dt as dt_util
from pytest_homeassistant_custom_component.components.recorder.common import (
    async_wait_recording_done,
)

from custom_components.occupancy_ml.core.savings.trial import Trial
from custom_components.occupancy_ml.reporting.savings.daily import CONTROL_ID, OUTDOOR_ID, read_days
from tests.integration.devices import Switch, Thermostat, install
from tests.integration.frontend.site import COUNTER, Site, on_every_database
from tests.integration.rig import AT_ONCE

TODAY = date(2027, 1, 5)
OUTDOORS, GAS, COST = "sensor.outdoors", "utility:gas", "utility:cost"
CONTROL = "switch.study_thermostat_control"
PLAN = "111000000111" * 3
CLASSES = {"m³": "volume", "kWh": "energy", "Wh": "energy", "GJ": "energy", "°F": "temperature"}


class SavingsSite(Site):
    async def command(self, name="", who="system-admin", **fields):
        """Return the result, or the key of the refusal."""
        socket, reply = await self.ask(f"savings{name and '/'}{name}", who, **fields)
        await socket.close()
        if reply["success"]:
            return reply["result"]
        return reply["error"].get("translation_key", reply["error"]["code"])

    async def measured(self):
        await async_wait_recording_done(self.hass)
        return (await self.command())["metered"]["measured"]

    async def use_meters(self, *sources, devices=()):
        await (await async_get_manager(self.hass)).async_update(
            {"energy_sources": list(sources), "device_consumption": list(devices)}
        )

    def record(self, statistic_id, unit, column, values, hours=(0,)):
        """Import a value for each of the days that end yesterday."""
        first = TODAY - timedelta(len(values))
        zone = dt_util.get_default_time_zone()
        rows = [
            {"start": datetime.combine(first + timedelta(n), time(hour), zone), column: value}
            for n, value in enumerate(np.asarray(values, float).tolist())
            for hour in hours
        ]
        source, is_external, _ = statistic_id.partition(":")
        metadata = {
            "statistic_id": statistic_id,
            "source": source if is_external else "recorder",
            "name": None,
            "mean_type": int(column == "mean"),
            "has_sum": column == "sum",
            "unit_class": CLASSES.get(unit),
            "unit_of_measurement": unit,
        }
        add = async_add_external_statistics if is_external else async_import_statistics
        add(self.hass, metadata, rows)

    def record_past(self, plan=PLAN, saving=2.0):
        """Record the weather and control of some days, and return their use: 20 without control."""
        random, control = np.random.default_rng(0), np.array(list(plan), int)
        outdoor_c = random.normal(5, 3, len(plan))
        self.record(OUTDOOR_ID, "°F", "mean", outdoor_c * 1.8 + 32)
        self.record(CONTROL_ID, None, "mean", control)
        return 25 - outdoor_c - saving * control + random.normal(0, 0.3, len(plan))

    def record_meter(self, statistic_id, unit, use):
        self.record(statistic_id, unit, "sum", np.cumsum([9000, *use]))

    async def set_trial(self, plan, first_day=None):
        first_day = first_day or TODAY - timedelta(len(plan))
        await self.rig.entry.runtime_data.control.async_set_trial(
            Trial(first_day.toordinal(), plan)
        )
        await self.hass.async_block_till_done()

    async def go_to(self, moment):
        self.rig.freezer.move_to(f"2027-01-{moment}:00+01:00")
        await self.rig.wait(minutes=2, step_s=60)

    async def ours(self):
        await async_wait_recording_done(self.hass)
        ids = {row["statistic_id"] for row in await async_list_statistic_ids(self.hass)}
        return {i.partition(":")[2] for i in ids if "_preview_" in i or ":building_" in i}


def gas(cost=None):
    return {"type": "gas", "stat_energy_from": GAS, "stat_cost": cost, "name": "Gas"}


@pytest.fixture
async def site(recorder_mock, rig, hass_ws_client, hass_client):
    """Run an empty study, with a radiator, a boiler and an outdoor temperature."""
    hass = rig.hass
    for component in ("frontend", "energy"):
        assert await async_setup_component(hass, component, {})
    radiator = await install(hass, "climate", Thermostat("Radiator"))
    await install(hass, "switch", Switch("Boiler", is_on=True))
    await rig.set(COUNTER, 0)
    await rig.set("weather.home", "rainy", temperature=41, temperature_unit="°F")
    zone = rig.zone(
        sensors={COUNTER: "people_count"},
        thermostats=["climate.radiator"],
        tuning=AT_ONCE,
        control={"max_setback_k": 3},
    )
    await rig.start(zone, outdoor_temperature=rig.reference("weather.home"))
    await hass.async_block_till_done(wait_background_tasks=True)
    await rig.call("occupancy_ml.hold", device_id=rig.device_id(), mode="unoccupied")
    return SavingsSite(rig, radiator, hass_ws_client, hass_client)


@on_every_database
async def test_the_preview_adds_up_over_midnight_and_a_restart_until_control_is_on(site):
    rig = site.rig
    rig.freezer.move_to("2027-01-05T22:00:00+01:00")
    await rig.wait(minutes=65, step_s=300)
    site.radiator.change(target_temperature=16)  # its own night
    await rig.wait(minutes=60, step_s=300)
    await rig.restart()
    site.radiator.change(target_temperature=21, hvac_mode="off")
    await rig.wait(minutes=30, step_s=300)
    site.radiator.change(hvac_mode="heat")
    await rig.wait(minutes=30, step_s=300)
    assert site.radiator.writes == []
    await rig.call("switch.turn_on", entity_id=CONTROL)
    await rig.wait(minutes=30, step_s=300)

    await async_wait_recording_done(site.hass)
    preview = (await site.command())["preview"]
    [study] = preview["zones"]
    assert (study["sums"]["watched"], study["sums"]["heating_avoided"]) == pytest.approx((3, 4.5))
    assert (preview["first_day"], preview["last_day"]) == ("2027-01-05", "2027-01-06")
    assert study["daily"] is preview["mean"] is None


async def test_a_whole_day_is_recorded_and_all_goes_with_its_zone_or_the_integration(
    site, hass_storage, tmp_path
):
    rig = site.rig
    rig.freezer.move_to("2027-01-06T00:00:00+01:00")
    await rig.wait(minutes=24 * 60 + 10, step_s=600)
    building = {"building_had_control", "building_outdoor_temperature"}
    assert await site.ours() == building | {
        "study_preview_watched",
        "study_preview_heating_avoided",
    }
    assert (await site.command())["preview"]["mean"]["heating_avoided"] == pytest.approx(72)
    stranger = await site.command(who={"entities": {"entity_ids": {"light.hall": True}}})
    assert (stranger["preview"]["zones"], stranger["metered"]) == ([], None)

    site.hass.config_entries.async_remove_subentry(rig.entry, "study")
    await site.hass.async_block_till_done()
    assert await site.ours() == building
    # The tests' storage is in memory, but what is left over is looked for on the disk.
    (tmp_path / ".storage").mkdir(exist_ok=True)
    (tmp_path / ".storage/occupancy_ml.savings").touch()
    await site.hass.config_entries.async_remove(rig.entry.entry_id)
    await rig.wait(minutes=120, step_s=3600)
    assert await site.ours() == set()
    assert "occupancy_ml.savings" not in hass_storage
    assert await site.command() == "no_building"


async def test_deleting_a_zones_data_deletes_its_preview(site):
    site.record("occupancy_ml:study_preview_watched", "h", "mean", [24])
    await site.rig.wait(minutes=2, step_s=60)
    assert await site.ours()
    await site.rig.call("occupancy_ml.delete_data", device_id=site.rig.device_id())
    assert await site.ours() == set()
    assert (await site.command())["preview"]["zones"] == []


@on_every_database
async def test_gas_stays_in_cubic_metres_until_its_calorific_value_is_stated(site):
    use = site.record_past()
    site.record_meter(GAS, "m³", use)
    site.record_meter(COST, "EUR", 1.2 * use)
    await site.use_meters(gas(COST))
    await site.set_trial(PLAN)
    measured = await site.measured()
    saving = measured["saving"]
    assert (measured["status"], measured["method"], measured["unit"]) == ("saved", "trial", "m³")
    assert 1 < saving["low"] < 2 < saving["high"] < 3
    assert measured["price"] == pytest.approx(1.2)

    assert (
        await site.command("choose_meter", meter_id=GAS, calorific_kwh_m3=39.5) == "calorific_value"
    )
    assert await site.command("choose_meter", meter_id="sensor.other") == "not_a_meter"
    assert await site.command("choose_meter", GROUP_ID_USER, meter_id=GAS) == "unauthorized"
    await site.command("choose_meter", meter_id=GAS, calorific_kwh_m3=10)
    await site.rig.restart()
    measured = await site.measured()
    assert measured["saving"] == pytest.approx({key: 10 * each for key, each in saving.items()})
    assert (measured["unit"], measured["price"]) == ("kWh", pytest.approx(0.12))

    await site.use_meters(gas() | {"stat_energy_from": "utility:other"})
    assert await site.measured() == {"status": "meter_gone"}


async def test_a_price_typed_into_the_energy_dashboard_gives_money(site):
    use, meter = site.record_past(), {"state_class": "total", "unit_of_measurement": "kWh"}
    await site.rig.set("sensor.heat", 9700, device_class="energy", **meter)
    prices = {"number_energy_price": 0.2, "entity_energy_price": None}
    await site.use_meters(gas() | {"stat_energy_from": "sensor.heat"} | prices)
    await site.set_trial(PLAN)
    site.record_meter("sensor.heat", "kWh", use)
    site.record_meter("sensor.heat_cost", "EUR", 0.2 * use[-2:])
    assert (await site.measured())["price"] == pytest.approx(0.2)


async def test_electricity_is_what_was_bought_and_made_less_what_was_sold(site):
    use = site.record_past(saving=0)
    solar = np.random.default_rng(1).uniform(0, 12, len(use))
    for name, unit, daily in (
        ("bought", "Wh", 1000 * (use - solar / 2)),
        ("sold", "kWh", solar / 2),
        ("solar", "kWh", solar),
        ("heat_pump", "GJ", 0.0036 * use),
    ):
        site.record_meter(f"utility:{name}", unit, daily)
    grid = {"type": "grid", "stat_energy_from": "utility:bought", "stat_energy_to": "utility:sold"}
    await site.use_meters(
        {"type": "solar", "stat_energy_from": "utility:solar"},
        grid | {"stat_cost": None, "stat_compensation": None},
        devices=[{"stat_consumption": "utility:heat_pump"}],
    )
    await site.set_trial(PLAN)
    whole = await site.measured()
    assert (whole["status"], whole["unit"], whole["price"]) == ("unclear", "kWh", None)
    await site.command("choose_meter", meter_id="utility:heat_pump")
    assert (await site.measured())["saving"] == pytest.approx(whole["saving"])


async def test_the_electricity_of_a_house_with_gas_and_unrecorded_solar_gives_no_figure(site):
    days, random = len(site.record_past()), np.random.default_rng(1)
    site.record_meter("utility:bought", "kWh", random.normal(10, 0.5, days))
    site.record_meter("utility:sold", "kWh", random.uniform(0, 30, days))
    grid = {"type": "grid", "stat_energy_from": "utility:bought", "stat_energy_to": "utility:sold"}
    await site.use_meters(grid | {"stat_cost": None, "stat_compensation": None})
    await site.set_trial(PLAN)
    assert (await site.measured())["status"] == "not_heating"


async def test_a_day_without_control_counts_though_the_pause_began_just_after_midnight(site):
    rig = site.rig
    await rig.call("switch.turn_on", entity_id=CONTROL)
    await site.go_to("06T00:00")
    await site.set_trial("0", TODAY + timedelta(1))
    await rig.wait(minutes=24 * 60, step_s=600)
    await async_wait_recording_done(site.hass)
    days = await get_instance(site.hass).async_add_executor_job(
        read_days, site.hass, CONTROL_ID, TODAY
    )
    assert days == {TODAY + timedelta(1): 0}


async def test_with_no_trial_the_days_before_the_integration_are_compared(site):
    plan, rig = "0" * 60 + "1" * 60, site.rig
    random = np.random.default_rng(0)
    outdoor_c = random.normal(5, 3, len(plan))
    site.record(OUTDOORS, "°F", "mean", outdoor_c * 1.8 + 32, hours=range(20))
    site.record(CONTROL_ID, None, "mean", [1] * 60)
    site.record_meter(
        GAS, "kWh", 60 - 2 * outdoor_c - np.repeat([0, 9], 60) + random.normal(0, 1, 120)
    )
    await site.use_meters(gas())
    object.__setattr__(rig.entry, "created_at", dt_util.utcnow() - timedelta(61))
    assert (await site.measured())["days_without_weather"] == 60
    options = {"outdoor_temperature": rig.reference(OUTDOORS)}
    site.hass.config_entries.async_update_entry(rig.entry, options=options)
    await site.set_trial("111")  # one that was ended too early to tell
    measured = await site.measured()
    assert (measured["status"], measured["method"]) == ("saved", "before_after")
    assert measured["saving"]["best"] == pytest.approx(9, abs=1.5)


async def test_a_missing_reset_or_wrongly_scaled_meter_gives_a_cause_and_no_figure(site):
    assert await site.measured() == {"status": "no_meter"}
    await site.use_meters(gas())
    await site.set_trial(PLAN)
    assert (await site.measured())["status"] == "meter_no_readings"
    use = site.record_past()
    for unit, daily, status, day in (
        ("kWh", [*use[:-1], -9500], "meter_reset", "2027-01-04"),
        ("kWh", [*use[:-2], 9500, 20], "meter_jump", "2027-01-03"),
        ("kWh", [*use[:-9], *use[-9:] / 10], "meter_rescaled", "2026-12-27"),
        ("m³", [20_000] * len(use), "meter_too_high", None),
        ("Wh", use, "meter_too_low", None),
        ("kg", use, "meter_unit", None),
    ):
        site.record_meter(GAS, unit, daily)
        measured = await site.measured()
        assert (measured["status"], day and measured["day"]) == (status, day)
        assert "saving" not in measured


async def test_a_trial_starts_only_when_it_can_measure_something(site):
    rig = site.rig
    assert await site.command("start_trial", GROUP_ID_USER, weeks=6) == "unauthorized"
    assert await site.command("start_trial", weeks=5000) == "invalid_format"
    assert await site.command("start_trial", weeks=6) == "trial_needs_control"
    await rig.call("switch.turn_on", entity_id=CONTROL)
    assert await site.command("start_trial", weeks=6) == "trial_needs_meter"
    await site.use_meters(gas())
    assert await site.command("start_trial", weeks=6) == "trial_needs_meter"
    site.record_meter(GAS, "kWh", [30] * 5)
    await rig.set("weather.home", "unavailable")
    assert (await site.measured())["status"] == "no_outdoor_temperature"
    assert await site.command("start_trial", weeks=6) == "trial_needs_outdoor_temperature"
    await rig.set("weather.home", "rainy", temperature=5, temperature_unit="°C")
    assert await site.command("start_trial", weeks=6) is None
    assert await site.command("start_trial", weeks=6) == "trial_running"
    metered = (await site.command())["metered"]
    assert (metered["trial"]["first_day"], metered["trial"]["last_day"]) == (
        "2027-01-06",
        "2027-02-16",
    )
    assert (metered["measured"]["status"], metered["measured"]["method"]) == (
        "too_few_days",
        "trial",
    )
    assert await site.command("end_trial", GROUP_ID_USER) == "unauthorized"
    await site.command("end_trial")
    assert (await site.command())["metered"]["trial"] is None


async def test_a_day_without_control_gives_everything_back_even_through_a_restart(site):
    rig, radiator = site.rig, site.radiator
    await rig.dialog({"name": "Heating", "boiler": "switch.boiler"}, {}, kind="group", change=None)
    await rig.call("switch.turn_on", entity_id=[CONTROL, "switch.heating_boiler_control"])
    await site.set_trial("010", TODAY + timedelta(1))

    async def at(moment):
        await site.go_to(moment)
        # A reading that stands still would ask for heat.
        radiator.change(current_temperature=20.5 if radiator.current_temperature == 20 else 20)
        await rig.wait(minutes=20, step_s=300)
        return radiator.target_temperature, rig.state("switch.boiler")

    assert await at("05T23:30") == (18, "off")
    assert await at("06T00:00") == (21, "on")
    radiator.writes.clear()
    await rig.restart(down_min=5)
    assert await at("06T12:00") == (21, "on")
    assert (radiator.writes, rig.state(CONTROL)) == ([], "on")
    assert await at("07T00:00") == (18, "off")
    assert await at("08T00:00") == (21, "on")
    assert await at("09T00:00") == (18, "off")
    assert (await site.command())["metered"]["trial"]["is_over"]

    await site.set_trial("000", date(2027, 1, 8))
    assert await at("09T12:00") == (21, "on")
    await site.command("end_trial")
    assert await at("09T12:30") == (18, "off")


async def test_a_dial_turned_down_on_a_day_without_control_is_not_the_new_comfort(site):
    rig, radiator = site.rig, site.radiator
    await rig.call("switch.turn_on", entity_id=CONTROL)
    await site.set_trial("0", TODAY + timedelta(1))
    await site.go_to("06T00:00")
    await site.go_to("06T22:37")
    radiator.change(target_temperature=17)
    radiator.writes.clear()
    await site.go_to("06T23:50")
    assert radiator.writes == []
    await site.go_to("07T00:00")
    assert rig.state("number.study_comfort_heating") == "21"
