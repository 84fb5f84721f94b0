"""Faults against real processes. `./dev bench faults` has more rounds, and sets the clock."""

import asyncio
import sys

import pytest

from occupancy_ml_tools.benchmarks.faults.disk import corrupt_files, fill_the_disk
from occupancy_ml_tools.benchmarks.faults.kills import Kills
from occupancy_ml_tools.benchmarks.faults.outages import lose_the_broker, lose_the_proxy
from occupancy_ml_tools.benchmarks.faults.reloads import reload_often
from occupancy_ml_tools.benchmarks.faults.site import running_site

KILLS = 3


@pytest.mark.skipif(sys.platform != "linux", reason="it limits another process's files")
async def test_nothing_is_lost_and_all_recovers_whatever_fails(tmp_path):
    async def lose_each_link():
        await lose_the_proxy(site)
        await lose_the_broker(site)

    async with running_site(tmp_path, KILLS + 6) as site:
        kills = Kills(site, seed=1)
        for _ in range(KILLS):
            await kills.survive_one()
        assert kills.left_set_back
        await reload_often(site, 5)
        assert "custom_components/occupancy_ml" not in site.hass.program.log.read_text()
        await corrupt_files(site)
        # Once the disk has room, half a minute passes before it is tried.
        await asyncio.gather(fill_the_disk(site), lose_each_link())
