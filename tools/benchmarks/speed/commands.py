"""Each command, as a process, from its start to its end."""

import csv
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from ...demo.thermal import WEST_DESKS
from ...simulation.sleepir.fleets import TRAINING
from ...simulation.thermal import MLX90640, ThermalRoom
from ..figures import Figure
from .growth import SCALES, Cost, growth
from .office import START, ZONE_FILE, write_recording
from .process import run_command

ROWS_A_RUN = 10
FRAMES_A_SCENE = 40


def _write_table(folder: Path, rows: int) -> None:
    """Write runs of a gas sensor array, in which the ratios of the channels tell the class."""
    random = np.random.default_rng(0)
    patterns = random.uniform(0.8, 1.2, (3, 6))
    with (folder / "table.csv").open("w", newline="") as file:
        write = csv.writer(file).writerow
        write(("run", "label", *(f"gas_{n}" for n in range(patterns.shape[1]))))
        for row in range(rows):
            label = (run := row // ROWS_A_RUN) % len(patterns)
            gases = random.uniform(100, 900) * random.normal(patterns[label], 0.05)
            write((run, f"smell {label}", *gases.round(1)))


def _write_clip(folder: Path, frames: int) -> None:
    room = ThermalRoom(MLX90640)
    scenes = [room.frame(WEST_DESKS[: n // FRAMES_A_SCENE]) for n in range(3 * FRAMES_A_SCENE)]
    np.savez(folder / "clip.npz", frames=np.resize(scenes, (frames, *MLX90640)).astype(np.float32))


def _write_cycles(folder: Path, days: int) -> None:
    run = next(replace(TRAINING, days=days).runs())
    (folder / "zone.toml").write_text(ZONE_FILE)
    rows = [
        f"{START + c.time},{c.motion:d},{c.temperature_c},{','.join(map(str, c.vpp_mv))}\n"
        for c in run.cycles
    ]
    header = "time,motion,temperature_c,sleepir_vpp.1,sleepir_vpp.2\n"
    (folder / "node.csv").write_text("".join([header, *rows]))
    changes = [0, *np.flatnonzero(np.diff(run.occupied)) + 1]
    labels = [f"{START + run.cycles[n].time},{int(run.occupied[n])}\n" for n in changes]
    (folder / "labels.csv").write_text("".join(["time,occupied\n", *labels]))


class _Command(NamedTuple):
    words: str
    write: Callable[[Path, int], None]
    usual_size: int


_FILES = "--zone zone.toml --out out"
COMMANDS = {
    "replay, days": _Command(f"replay recording.csv {_FILES}", write_recording, 6),
    "train, days": _Command(
        "train recording.csv --zone zone.toml --labels labels.csv --out zone.model",
        write_recording,
        7,
    ),
    "classifier, rows": _Command("classifier table.csv --group run --out out", _write_table, 120),
    "forecaster, days": _Command(f"forecaster recording.csv {_FILES}", write_recording, 6),
    "thermal count, frames": _Command("thermal count clip.npz --out out", _write_clip, 600),
    "sleepir, days": _Command(f"sleepir node.csv --labels labels.csv {_FILES}", _write_cycles, 2),
}


def figures() -> list[Figure]:
    """Measure each command."""
    found = []
    for name, command in COMMANDS.items():
        start_up = run_command(Path(), f"{command.words.split()[0]} --help")
        print(f"{name}: starts in {start_up.cpu_s:.2f} s, {start_up.memory_mb:.0f} MB")
        usual, large = (_measure(command, scale * command.usual_size) for scale in SCALES)
        found += growth(name, usual, large, start_up=start_up)
        if name.startswith("replay"):
            found.append(Figure(f"replay of {large.units} days, s", large.cpu_s, at_most=30))
    return found


def _measure(command: _Command, size: int) -> Cost:
    with TemporaryDirectory() as name:
        command.write(Path(name), size)
        return Cost(size, *run_command(Path(name), command.words))
