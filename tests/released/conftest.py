"""An in-process Home Assistant with real files, a recorder, MQTT, Bluetooth and sockets."""

from unittest.mock import patch

import pytest
from homeassistant.components import bluetooth
from homeassistant.setup import async_setup_component

from custom_components.occupancy_ml.const import DOMAIN
from tests.integration.bacnet.site import Site
from tests.integration.conftest import upload  # noqa: F401
from tests.integration.faults.conftest import hass_config_dir, hass_storage  # noqa: F401
from tests.integration.peripherals.air import Air
from tests.integration.peripherals.test_sleepir import RADIO, no_other_integrations  # noqa: F401


@pytest.fixture
def mock_recorder_before_hass(recorder_db_url):
    """Prepare the database before Home Assistant starts."""


@pytest.fixture
def expected_lingering_timers():
    """Allow for the timers of the Bluetooth manager and the mocked MQTT client."""
    return True


@pytest.fixture
async def site(
    recorder_mock,
    hass,
    enable_custom_integrations,
    socket_enabled,
    freezer,
    mqtt_mock,
    no_other_integrations,  # noqa: F811
    enable_bluetooth,
):
    """Return a site with nothing set up. BACnet needs the test's clock marked to tick."""
    hass.loop.set_debug(False)
    await hass.config.async_set_time_zone("Europe/Berlin")
    site = Site(hass)
    site.freezer, site.air = freezer, Air(site)
    stops = site.air.async_setup(), bluetooth.async_register_scanner(hass, site.air)
    assert await async_setup_component(hass, "frontend", {})
    with patch(f"{RADIO}.establish_connection", site.air.establish_connection):
        yield site
        for entry in hass.config_entries.async_loaded_entries(DOMAIN):
            await hass.config_entries.async_unload(entry.entry_id)
    await site.close()
    for stop in stops:
        stop()
