"""Fits `Parameters` to real recordings: `python -m occupancy_ml_tools.benchmarks.accuracy.fit DIR`.

Each recording is replayed once for each parameter that it uses, which gives the slopes of the log
odds and of the log of the count. The error of that linear model is then minimised: for all
recordings, and without each source in turn.
"""

import json
from argparse import ArgumentParser
from collections.abc import Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from math import nan
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit
from tqdm import tqdm

from occupancy_ml.occupancy.parameters import FILE

from .left_out import LEFT_OUT_FILE, source_of
from .measures import Floats
from .slopes import RANGES, SPREADS, START, Slopes, measure_slopes
from .tables import set_folders

# Beside the balanced error's 1: ghost, cold, waste and the count's error.
WEIGHTS = np.array((1, 0.25, 0.6, 0.1, 0.25))
# The cost of a parameter that is one spread from where it starts.
RIDGE = 0.001
# A decision is taken as a sigmoid of this width in log odds, so that the error has a slope.
SOFTNESS = 0.5


def fit(sets: Sequence[Slopes]) -> dict[str, float]:
    """Return the parameters with the least smoothed error."""
    start = np.array([getattr(START, name) for name in RANGES])

    def cost(change: Floats) -> float:
        errors = np.array([_errors(each, change) for each in sets])
        return float(WEIGHTS @ np.nan_to_num(np.nanmean(errors, axis=0)) + RIDGE * change @ change)

    bounds = (np.array(list(RANGES.values())) - start[:, None]) / SPREADS[:, None]
    values = start + SPREADS * minimize(cost, 0 * start, method="L-BFGS-B", bounds=bounds).x
    return {name: float(f"{value:.3g}") for name, value in zip(RANGES, values, strict=True)}


def _errors(slopes: Slopes, change: Floats) -> list[float]:
    """Return smooth forms of presence, ghost, cold, waste and count. NaN has no truth."""
    log_odds, log_count = slopes.start + slopes.by_spread @ change
    thresholds = logit([[slopes.prior.occupied_above], [slopes.prior.in_use_above]])
    (on, in_use), errors = expit((log_odds - thresholds) / SOFTNESS), [nan] * len(WEIGHTS)
    if slopes.occupied is not None:
        there = slopes.occupied == 1
        errors[:4] = (
            (1 - on[there].mean() + on[~there].mean()) / 2,
            on[slopes.idle].mean() if slopes.idle.any() else nan,
            1 - in_use[there].mean(),
            in_use[~there].mean(),
        )
    if (count := slopes.count) is not None:
        people = np.maximum(np.exp(log_count) * expit(log_odds), 1)
        errors[4] = np.nansum(on * abs(people - count) + (1 - on) * count) / np.nansum(count)
    return errors


def fit_leaving_out(sets: Mapping[str, Slopes]) -> dict[str, dict[str, float]]:
    """Return, for each source, the parameters that the other sources give."""
    return {
        source: fit([slopes for name, slopes in sets.items() if source_of(name) != source])
        for source in dict.fromkeys(map(source_of, sets))
    }


def _write(path: Path, content: object) -> None:
    path.write_text(json.dumps(content, indent=2) + "\n", encoding="utf-8")


def main() -> None:
    """Write the shipped parameters, and those that the benchmark scores each source with."""
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of real recordings")
    data = parser.parse_args().data
    folders = [*set_folders(data / "rooms"), *set_folders(data / "homes")]
    with ProcessPoolExecutor() as pool:
        measured = tqdm(pool.map(measure_slopes, folders), total=len(folders))
        sets = {folder.name: slopes for folder, slopes in zip(folders, measured, strict=True)}
    _write(FILE, fit(list(sets.values())))
    _write(LEFT_OUT_FILE, fit_leaving_out(sets))


if __name__ == "__main__":
    main()
