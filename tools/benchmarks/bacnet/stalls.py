"""An integration that watches Home Assistant's event loop from inside."""

import json
from pathlib import Path

from ...demo.home_assistant import HomeAssistant
from ..figures import Figure

DOMAIN = "loop_probe"
# It counts the loop's CPU time, so that other programs on the machine do not count as a stall.
SOURCE = """\
import gc
from time import thread_time

async def async_setup(hass, config):
    longest, collecting = (0.0, 0.0), 0.0

    def collect(phase, info):
        nonlocal collecting
        collecting += thread_time() if phase == "stop" else -thread_time()

    def tick(before):
        nonlocal longest, collecting
        now = thread_time()
        longest, collecting = max(longest, (now - before, collecting)), 0.0
        hass.loop.call_later(0.005, tick, now)

    async def take(call):
        nonlocal longest
        hass.states.async_set("loop_probe.longest", str(1e3 * longest[0]), {"gc": 1e3 * longest[1]})
        longest = 0.0, 0.0

    gc.callbacks.append(collect)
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


async def forget_stalls(hass: HomeAssistant) -> None:
    """Start watching afresh."""
    await hass.call(f"{DOMAIN}.take")


async def longest_stall(hass: HomeAssistant, when: str) -> Figure:
    """Return the longest stall since the last call."""
    await forget_stalls(hass)
    collecting_ms = await hass.state(f"{DOMAIN}.longest", "gc")
    name = f"Stall {when}, ms ({collecting_ms:.0f} collecting garbage)"
    return Figure(name, float(await hass.state(f"{DOMAIN}.longest")), at_most=50)
