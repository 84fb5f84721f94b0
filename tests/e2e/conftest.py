"""Real Home Assistant and Mosquitto processes."""

import json
import shutil
import time

import pytest
from playwright.async_api import async_playwright

from occupancy_ml_tools.demo.broker import Broker
from occupancy_ml_tools.demo.home_assistant import HomeAssistant
from occupancy_ml_tools.demo.setup import connect_mqtt


@pytest.fixture(autouse=True)
def real_sockets(socket_enabled):
    """Let tests reach the processes that they start."""


@pytest.fixture
async def broker(tmp_path):
    broker = Broker(tmp_path)
    try:
        await broker.start()
        yield broker
    finally:
        broker.stop()


@pytest.fixture
async def bare_home(tmp_path):
    """Run Home Assistant with nothing set up. Any error in its log fails the test."""
    home = HomeAssistant(tmp_path)
    try:
        await home.start()
        yield home
    finally:
        home.program.stop()
    log = home.program.log.read_text()
    ours = [
        line
        for line in log.splitlines()
        if "occupancy_ml" in line and "not been tested" not in line
    ]
    assert not ours, log


@pytest.fixture
async def home(broker, bare_home):
    """Run Home Assistant, connected to the broker."""
    await connect_mqtt(bare_home, broker)
    return bare_home


@pytest.fixture
async def page(bare_home, tmp_path):
    """Open a browser that is logged in."""
    if (chromium := shutil.which("chromium") or shutil.which("chromium-browser")) is None:
        pytest.skip("Chromium is not installed")
    home = bare_home
    tokens = home.tokens | {
        "hassUrl": home.url,
        "clientId": f"{home.url}/",
        "expires": 1000 * (time.time() + home.tokens["expires_in"]),
    }
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=chromium, args=["--disable-gpu", "--disable-background-networking"]
        )
        page = await browser.new_page(
            base_url=home.url,
            viewport={"width": 1280, "height": 1000},
            locale="en-US",
            service_workers="block",
        )
        await page.add_init_script(f"localStorage.hassTokens = {json.dumps(json.dumps(tokens))}")
        yield page
        await page.screenshot(path=tmp_path / "last.png")
        await browser.close()
