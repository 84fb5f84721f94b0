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


async def test_nothing_acknowledged_is_lost_to_kills_corrupt_files_or_reloads(tmp_path):
    async with running_site(tmp_path, KILLS + 3) as site:
        kills = Kills(site, seed=1)
        for _ in range(KILLS):
            await kills.survive_one()
        assert kills.left_set_back
        assert "custom_components/occupancy_ml" not in site.hass.program.log.read_text()
        await corrupt_files(site)
        await reload_often(site, 5)


@pytest.mark.skipif(sys.platform != "linux", reason="it limits another process's files")
async def test_all_recovers_once_the_broker_the_proxy_and_the_disk_are_back(tmp_path):
    async with running_site(tmp_path, 3) as site:
        await asyncio.gather(lose_the_broker(site), lose_the_proxy(site))
        await fill_the_disk(site)
