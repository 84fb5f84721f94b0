"""Fixtures for nodes and thermal sensors."""

import pytest
from homeassistant.setup import async_setup_component

from tests.integration.peripherals.dialogs import Dialogs


@pytest.fixture
async def dialogs(rig):
    await async_setup_component(rig.hass, "http", {})
    return Dialogs(rig)
