"""Fresh processes, so that no measurement inherits another's memory."""

import os
import resource
import subprocess
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple, TypeVar

T = TypeVar("T")

_RSS_PER_MB = 1e6 if sys.platform == "darwin" else 1e3


class Usage(NamedTuple):
    """What a job took."""

    cpu_s: float
    memory_mb: float


def in_fresh_process(function: Callable[..., T], *arguments: object) -> T:
    """Call a function. A child's peak memory starts at its parent's, so its parent is small."""
    with ProcessPoolExecutor(1, get_context("forkserver")) as pool:
        return pool.submit(function, *arguments).result()


def peak_mb(whose: int = resource.RUSAGE_SELF) -> float:
    """Return the most memory that has been resident."""
    return resource.getrusage(whose).ru_maxrss / _RSS_PER_MB


def run_command(folder: Path, words: str) -> Usage:
    """Run `occupancy-ml` on one core, from the interpreter's start to its end."""
    return in_fresh_process(_run, folder, ["occupancy-ml", *words.split()])


def _run(folder: Path, command: Sequence[str]) -> Usage:
    one_core = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    ended = subprocess.run(command, cwd=folder, env=one_core, capture_output=True, check=False)
    if ended.returncode:
        raise RuntimeError(f"{' '.join(command)} failed: {ended.stderr.decode()}")
    times = os.times()
    return Usage(times.children_user + times.children_system, peak_mb(resource.RUSAGE_CHILDREN))
