"""CPU time of one decision, and of one advertisement."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from time import process_time
from typing import TypeVar

from occupancy_ml.sleepir.advertisement import BTHOME_UUID, KEY_BYTES
from occupancy_ml.sleepir.detectors.catalogue import DETECTORS, new_detector
from occupancy_ml.sleepir.detectors.network import STEPS
from occupancy_ml.sleepir.node import Node

from ...simulation.sleepir.firmware import Firmware
from ...simulation.sleepir.fleets import TRAINING, Run
from ...simulation.sleepir.node import DEFAULT_MTU, REPORT_EVERY_S
from ..figures import Figure

# From 10:00, when people come and go.
BUSY_CYCLES = slice(1200, 1800)
REPORTS_PER_CYCLE = 15

T = TypeVar("T")


def figures() -> list[Figure]:
    """Print each detector's time."""
    run = next(replace(TRAINING, days=1).runs())
    cycles = run.cycles[BUSY_CYCLES]
    times_ms = {}
    for name in DETECTORS:
        detector = new_detector(name)
        _mean_ms(detector.update, cycles[:STEPS])
        times_ms[name] = _mean_ms(detector.update, cycles[STEPS:])
    times_ms["advertisement"] = _advertisement_ms(run)
    print("\nms of CPU:", ", ".join(f"{name} {ms:.3f}" for name, ms in times_ms.items()))
    slowest_ms = max(times_ms["base_lstm"], times_ms["stat_lstm"])
    return [Figure("one LSTM decision, ms", slowest_ms, at_most=5)]


def _advertisement_ms(run: Run) -> float:
    """Time all that an advertisement costs: decryption, the default detector and the status."""
    address, key = "C0:00:00:00:00:01", bytes(KEY_BYTES)
    firmware, node = Firmware(address, key), Node(address, key)
    heard = []
    for cycle in run.cycles[BUSY_CYCLES]:
        if cycle.motion:
            firmware.sense_motion()
        if cycle.samples_mv is not None:
            firmware.finish_cycle(cycle.samples_mv, DEFAULT_MTU)
        heard += [
            (cycle.time + copy * REPORT_EVERY_S, {BTHOME_UUID: firmware.service_data()})
            for copy in range(REPORTS_PER_CYCLE)
        ]
    return _mean_ms(lambda each: node.hear(*each) and node.status(each[0]), heard)


def _mean_ms(function: Callable[[T], object], items: Sequence[T]) -> float:
    start = process_time()
    for item in items:
        function(item)
    return 1000 * (process_time() - start) / len(items)
