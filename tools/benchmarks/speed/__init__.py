"""What the integration costs inside Home Assistant, beside the `bayesian` helper.

Every time is CPU time, so that a busy machine changes it little. All input is simulated.
"""

import csv
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

from ... import cli
from ..figures import Figure
from .building import Subject, measure_in_fresh_process
from .office import REPORT_EVERY_S, SENSORS, Office

ROUNDS_A_DAY = 86_400 // REPORT_EVERY_S
# Zones, and rounds of reports: each size gets tens of thousands of events.
SIZES = ((1, 2 * ROUNDS_A_DAY), (12, ROUNDS_A_DAY // 4), (60, 160), (200, 80))


def run(_data: Path | None) -> list[Figure]:
    """Measure each size of building, and the command line."""
    figures = []
    print("CPU for one sensor event, in us. The last two are net of the first.")
    print("zones     bare     bayesian     ours")
    for zones, rounds in SIZES:
        bare, bayesian, ours = (measure_in_fresh_process(s, zones, rounds) for s in Subject)
        reference_us, ours_us = bayesian.event_us - bare.event_us, ours.event_us - bare.event_us
        print(f"{zones:5} {bare.event_us:8.0f} {reference_us:12.0f} {ours_us:8.0f}", flush=True)
        figures.append(
            Figure(f"event over bayesian, {zones} zones", ours_us / reference_us, at_most=5)
        )
        if zones == 1:
            rows = ours.state_changes * ROUNDS_A_DAY / rounds
            figures.append(Figure("recorder rows a zone a day", rows, at_most=1000))
        elif zones == 60:
            figures.append(Figure("set-up, 60 zones, s", ours.setup_s, at_most=1))
        elif zones == 200:
            core_pct = ours_us * zones * len(SENSORS) / REPORT_EVERY_S / 1e4
            figures += [
                Figure("one core, 200 zones, %", core_pct, at_most=5),
                Figure("memory a zone, MB", (ours.memory_mb - bare.memory_mb) / zones, at_most=1),
            ]
            for when, stall in (("at set-up", ours.setup_stall), ("running", ours.stall)):
                figures += [
                    Figure(f"stall {when}, 200 zones, ms", stall.whole_ms, at_most=50),
                    Figure("  less garbage collection", stall.own_ms, at_most=50),
                ]
            print(f"Longest stall with 200 bayesian helpers: {bayesian.stall.whole_ms:.0f} ms")
    return [*figures, Figure("replay of 60 days, s", _replay_s(days=60), at_most=30)]


def _replay_s(days: int) -> float:
    office = Office(seed=0)
    with TemporaryDirectory() as name:
        recording, zone, out = (Path(name, file) for file in ("in.csv", "zone.toml", "out.csv"))
        zone.write_text('kind = "office"\ntime_zone = "UTC"\n')
        with recording.open("w", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(("time", *SENSORS))
            for time in range(0, days * 86_400, 60):
                writer.writerow((datetime.fromtimestamp(time, UTC), *office.report(time)))
        start = process_time()
        status = cli.main(["replay", str(recording), "--zone", str(zone), "--out", str(out)])
        return process_time() - start if status == 0 else float("nan")
