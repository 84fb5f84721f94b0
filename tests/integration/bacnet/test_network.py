"""The port, the BBMD, and frames that no BMS should send."""

import asyncio
import random
import socket
from functools import partial

from bacpypes3.local.device import DeviceObject
from bacpypes3.local.networkport import NetworkPortObject

from occupancy_ml_tools.demo.bacnet import free_udp_port
from tests.integration.bacnet.site import DEVICE, Bms, eventually

WHO_IS = bytes.fromhex("810b0008 0100 1008")
READ_NAME = bytes.fromhex("810a0011 0104 0005010c 0c02000fa1 194d")
READ_ALL = bytes.fromhex("810a0013 0104 0275020e 0c02000fa1 1e 0908 1f")
SUBSCRIBE = bytes.fromhex("810a0015 0104 00050305 0901 1c00800001 2900 393c")
WRITE = bytes.fromhex("810a0017 0104 0005040f 0c00800001 1955 3e21013f 4908")


def framed(content):
    return content[:2] + len(content).to_bytes(2) + content[4:]


async def exchange(site, raw, frame, host="127.0.0.1"):
    raw.sendto(frame, (host, site.port))
    async with asyncio.timeout(5):
        return await asyncio.get_running_loop().sock_recv(raw, 2000)


async def test_a_busy_port_is_named_and_taken_up_once_it_is_free(site):
    with socket.socket(type=socket.SOCK_DGRAM) as other:
        other.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, True)  # as bacpypes3 does
        other.bind(("127.0.0.1", site.port))
        await site.open(status="cannot_bind")
        assert f"Another program is using UDP port {site.port}" in site.trouble()
    await site.shows("sensor.bacnet_status", "running")
    assert not site.trouble()


async def test_removing_bacnet_frees_the_port(site):
    await site.open()
    site.hass.config_entries.async_remove_subentry(site.entry, "bacnet")

    def is_free():
        with socket.socket(type=socket.SOCK_DGRAM) as probe:
            try:
                probe.bind(("127.0.0.1", site.port))
            except OSError:
                return False
        return True

    await eventually(is_free)
    assert site.state("number.study_comfort_heating") is None


async def test_a_broadcast_who_is_is_answered(site):
    await site.open()
    raw = site.udp()
    raw.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, True)
    assert (await exchange(site, raw, WHO_IS, "127.255.255.255"))[6:13].hex() == "1000c402000fa1"


async def test_a_duplicate_instance_is_shown_while_it_lasts(site):
    await site.open()
    twin = await site.bms(instance=4001)
    twin.i_am(twin.ours)
    await site.shows("sensor.bacnet_status", "duplicate_instance")
    assert f"127.0.0.1:{twin.port} already has the instance 4001" in site.trouble()
    await site.shows("sensor.bacnet_status", "running")


async def start_bbmd(site, port):
    """Start controller 77, which is also the BBMD of its subnet."""
    network = NetworkPortObject(
        f"127.0.0.1/8:{port}",
        objectIdentifier=("network-port", 1),
        objectName="Port",
        bacnetIPMode="bbmd",
        bbmdBroadcastDistributionTable=[],
    )
    device = DeviceObject(objectIdentifier=("device", 77), objectName="Air handler")
    bbmd = Bms.from_object_list([device, network])
    await asyncio.sleep(0.01)
    site.running.push_async_callback(bbmd.stop)
    for link in bbmd.link_layers.values():
        link._fdt_clock_handle.cancel()  # noqa: SLF001  Closing leaves this timer running.
    return bbmd


async def test_a_foreign_device_renews_and_registers_again_after_a_long_outage(site):
    async def discovered():
        return [each.name for each in await site.bacnet.node.async_discover()]

    port = free_udp_port()
    bbmd = await start_bbmd(site, port)
    await site.open(bbmd=f"127.0.0.1:{port}", bbmd_ttl_s=1)
    await asyncio.sleep(1.5)
    assert site.state("sensor.bacnet_status") == "running"
    assert await discovered() == ["Air handler"]

    await bbmd.stop()
    await site.shows("sensor.bacnet_status", "bbmd_unreachable")
    assert f"BBMD at 127.0.0.1:{port}" in site.trouble()
    bbmd = await start_bbmd(site, port)
    await site.shows("sensor.bacnet_status", "running")
    await eventually(discovered, ["Air handler"])
    assert len(await bbmd.who_is(4001, 4001)) == 1


async def test_a_request_that_cannot_be_decoded_is_rejected(site):
    await site.open()
    raw = site.udp()
    assert (await exchange(site, raw, framed(READ_NAME[:-3])))[6:] == bytes([0x60, 1, 4])
    segmented = READ_NAME[:6] + bytes.fromhex("0c050200010c") + READ_NAME[10:]
    assert (await exchange(site, raw, framed(segmented)))[6:] == bytes([0x71, 2, 4])
    assert b"Occupancy ML" in await exchange(site, raw, READ_NAME)


async def test_damaged_frames_do_no_harm(site):
    await site.open(allow_override=True)
    raw, chance = site.udp(), random.Random(0)
    for _ in range(1500):
        frame = bytearray(chance.choice((WHO_IS, READ_NAME, READ_ALL, SUBSCRIBE, WRITE)))
        for _ in range(chance.randint(1, 3)):
            # The link function stays: a forwarded frame names any address to answer to.
            frame[chance.randrange(4, len(frame))] = chance.randrange(256)
        frame = frame[: chance.randint(5, 2 * len(frame))] + chance.randbytes(chance.choice((0, 9)))
        raw.sendto(framed(frame), ("127.0.0.1", site.port))
        await asyncio.sleep(0)
    bms = await site.bms()
    assert await bms.read(DEVICE, "object-name") == "Occupancy ML"
    assert site.bacnet.node.counts()["refused_frames"] > 0


async def test_a_flood_is_dropped_and_others_are_still_served(site):
    await site.open()
    raw, bms = site.udp(), await site.bms()

    async def flood():
        while True:
            raw.sendto(READ_ALL, ("127.0.0.1", site.port))
            await asyncio.sleep(0)

    flooding = asyncio.create_task(flood())
    site.running.callback(flooding.cancel)
    await eventually(lambda: site.bacnet.node.counts()["refused_frames"] > 100)
    await eventually(partial(bms.read, DEVICE, "object-name"), "Occupancy ML")
    await site.hold("standby")
    assert site.state("sensor.study_mode") == "standby"
