"""An integration that watches Home Assistant's event loop from inside."""

import json
from pathlib import Path

from ...demo.home_assistant import HomeAssistant

DOMAIN = "loop_probe"
# It counts the loop's CPU time, so that other programs on the machine do not count as a stall.
SOURCE = """\
from time import thread_time

async def async_setup(hass, config):
    longest = 0.0

    def tick(before):
        nonlocal longest
        now = thread_time()
        longest = max(longest, now - before)
        hass.loop.call_later(0.005, tick, now)

    async def take(call):
        nonlocal longest
        hass.states.async_set("loop_probe.longest", str(1000 * longest))
        longest = 0.0

    tick(thread_time())
    hass.services.async_register("loop_probe", "take", take)
    return True
"""


def install_probe(folder: Path) -> None:
    """Add the probe to a config folder."""
    probe = folder / "custom_components" / DOMAIN
    probe.mkdir()
    (probe / "__init__.py").write_text(SOURCE)
    manifest = {"domain": DOMAIN, "name": "Loop probe", "version": "1.0.0"}
    (probe / "manifest.json").write_text(json.dumps(manifest))
    with (folder / "configuration.yaml").open("a") as configuration:
        configuration.write(f"{DOMAIN}:\n")


async def longest_stall_ms(hass: HomeAssistant) -> float:
    """Return the longest stall since the last call."""
    await hass.call(f"{DOMAIN}.take")
    return float(await hass.state(f"{DOMAIN}.longest"))
