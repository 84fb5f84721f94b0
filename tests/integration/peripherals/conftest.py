"""Fixtures for nodes and thermal sensors."""

from contextlib import contextmanager
from unittest.mock import patch

import pytest
from homeassistant.setup import async_setup_component

from tests.integration.peripherals.dialogs import Dialogs


@pytest.fixture
async def dialogs(rig, tmp_path):
    rig.hass.config.config_dir = str(tmp_path)
    await async_setup_component(rig.hass, "http", {})
    return Dialogs(rig)


@pytest.fixture
def upload(tmp_path):
    """Return a function that takes a file's content, and gives its id."""
    path = tmp_path / "upload"

    @contextmanager
    def uploaded(_hass, _file_id):
        yield path

    def upload(content):
        path.write_bytes(content)
        return "0123456789abcdef0123456789abcdef"

    with patch("custom_components.occupancy_ml.peripherals.models.process_uploaded_file", uploaded):
        yield upload
