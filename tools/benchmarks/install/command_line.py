"""The command line, away from the checkout and from Home Assistant."""

from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from zipfile import ZipFile

from ...simulation.rooms import ROOMS
from ..faults.site import require
from .programs import Check, new_python, shell

OLDEST_PYTHON = "3.11"
PACKAGES = {"custom_components/occupancy_ml/core": "occupancy_ml", "tools": "occupancy_ml_tools"}
# The source of the card, which only a checkout can build.
NOT_PACKED = "tools/frontend/"
DAYS, LABEL_EVERY_MIN = 10, 15


def checks(clone: Path, scratch: Path) -> dict[str, Check]:
    """Return the checks, by name."""
    files = scratch / "files"
    _simulate(files)
    shell("uv", "build", "--python", OLDEST_PYTHON, "--out-dir", scratch / "dist", clone)
    [wheel] = scratch.glob("dist/*.whl")
    ways: dict[str, tuple[str | Path, ...]] = {
        "a wheel": (wheel,),
        "a git URL": (f"git+{clone.as_uri()}",),
        "the lowest versions": (
            "--resolution=lowest-direct",
            "-r",
            clone / "pyproject.toml",
            wheel,
        ),
    }
    return {
        "The wheel holds every file of its packages": partial(_compare, wheel, clone),
        **{
            f"Trains and replays on Python {OLDEST_PYTHON}, from {way}": partial(
                _use, scratch / f"venv{index}", files, *arguments
            )
            for index, (way, arguments) in enumerate(ways.items())
        },
    }


def _compare(wheel: Path, clone: Path) -> None:
    tracked = {
        path.replace(folder, package, 1)
        for folder, package in PACKAGES.items()
        for path in shell("git", "ls-files", folder, f":!{NOT_PACKED}", cwd=clone).splitlines()
    }
    with ZipFile(wheel) as archive:
        missing = tracked - set(archive.namelist())
    require(not missing, f"the wheel has {missing}")


def _simulate(folder: Path) -> None:
    recording, labels = ["time,co2_ppm,motion"], ["time,count"]
    for minute, (row, people) in enumerate(ROOMS["in and out, CO2 and motion"].simulate(DAYS, 1)):
        time = datetime.fromtimestamp(row.time, UTC).isoformat()
        recording.append(",".join([time, *(f"{each.value:g}" for each in row.observations)]))
        if minute % LABEL_EVERY_MIN == 0:
            labels.append(f"{time},{people}")
    folder.mkdir()
    (folder / "recording.csv").write_text("\n".join(recording))
    (folder / "labels.csv").write_text("\n".join(labels))
    (folder / "zone.toml").write_text('kind = "office"\ntime_zone = "UTC"\nvolume_m3 = 35\n')


def _use(venv: Path, files: Path, *to_install: str | Path) -> None:
    python = new_python(venv, OLDEST_PYTHON)
    shell("uv", "pip", "install", "--python", python, *to_install)
    require("homeassistant" not in shell("uv", "pip", "list", "--python", python), "it is alone")
    command = partial(shell, venv / "bin/occupancy-ml", cwd=files)
    zone, model, out = ("recording.csv", "--zone=zone.toml"), venv / "zone.model", venv / "out.csv"
    command("train", *zone, "--labels=labels.csv", f"--out={model}")
    command("replay", *zone, f"--model={model}", "--forecast", f"--out={out}", f"--plot={out}.png")
    require(len(out.read_text().splitlines()) == 1 + DAYS * 1440, "every row has an estimate")
    for other in ("classifier", "forecaster", "sleepir", "thermal"):
        command(other, "--help")
