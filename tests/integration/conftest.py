"""Fixtures for the integration inside an in-process Home Assistant."""

import logging

import pytest

from tests.integration.rig import Rig

# The test plugin logs every SQL statement.
logging.getLogger("sqlalchemy.engine").setLevel(logging.WARNING)


@pytest.fixture
async def rig(hass, enable_custom_integrations, freezer):
    """Start on a Tuesday morning, with the integration ready to be set up."""
    await hass.config.async_set_time_zone("Europe/Berlin")
    freezer.move_to("2027-01-05T10:00:00+01:00")
    return Rig(hass, freezer)


@pytest.fixture
def expected_lingering_timers(request):
    """Allow for the timer that the mocked MQTT client leaves behind."""
    return "mqtt_mock" in request.fixturenames
