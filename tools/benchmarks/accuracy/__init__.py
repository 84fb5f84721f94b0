"""Presence and count on real recordings, each with its source left out of the fitted parameters."""

from collections.abc import Mapping
from concurrent.futures import ProcessPoolExecutor
from math import nan
from pathlib import Path

from ...recording import read_labels
from ...simulation.rooms import ROOMS
from ..figures import Figure
from .baselines import BASELINES
from .left_out import parameters_without
from .measures import Scores, score
from .recorded import DAY_S, Recorded
from .simulated import score_room
from .tables import Table, mean_scores, print_table, set_folders

OURS, CORRECTED, FIRST_DAY = "no labels", "20 corrections", "no labels, the first day"
# The highest mean allowed, by group, trial and measure.
TARGETS = {
    ("rooms", OURS): {
        "presence": 0.09,
        "count": 0.55,
        "ghost": 0.15,
        "left_cold": 0.02,
        "waste": 0.2,
    },
    ("rooms", CORRECTED): {"presence": 0.08, "count": 0.48},
    ("homes", OURS): {"presence": 0.015},
}
# The highest allowed in any zone with weak sensors, where unknown is a right answer.
WEAK_TARGETS = {"left_cold": 0.05, "dark": 0.30}


def run(data: Path) -> list[Figure]:
    """Print every table, and return the figures that have targets."""
    folders = {group: set_folders(data / group) for group in ("rooms", "homes", "weak")}
    with ProcessPoolExecutor() as pool:
        pending = {
            group: {each.name: pool.submit(score_set, each) for each in sets}
            for group, sets in folders.items()
        }
        simulated = dict(zip(ROOMS, pool.map(score_room, ROOMS.values()), strict=True))
    tables = {
        group: _report(group, {name: result.result() for name, result in results.items()})
        for group, results in pending.items()
    }
    print_table("Simulated rooms, after a week", simulated)
    means = [
        Figure(
            f"{group}, {trial}: {measure}",
            mean_scores(tables[group][trial]).get(measure, nan),
            at_most=limit,
        )
        for (group, trial), limits in TARGETS.items()
        for measure, limit in limits.items()
    ]
    weak = tables["weak"][OURS].values()
    worst = [
        Figure(f"weak sensors, the worst: {name}", max(s[name] for s in weak), at_most=limit)
        for name, limit in WEAK_TARGETS.items()
    ]
    return means + worst


def score_set(folder: Path) -> dict[str, Scores]:
    """Return a set's scores in each trial."""
    recorded, parameters = Recorded(folder), parameters_without(folder.name)
    times, table = recorded.times, recorded.replay(parameters=parameters)
    first_day = recorded.whole_truth.between(times[0], times[0] + DAY_S)
    trials = {OURS: score(recorded.truth, times, table), FIRST_DAY: score(first_day, times, table)}
    if (labels := folder / "labels-20.csv").exists():
        table = recorded.replay(read_labels(labels, recorded.zone), parameters=parameters)
        trials[CORRECTED] = score(recorded.truth, times, table)
    if folder.parent.name == "rooms":
        trials |= {
            name: score(recorded.truth, times, by(recorded)) for name, by in BASELINES.items()
        }
    return trials


def _report(group: str, results: Mapping[str, Table]) -> dict[str, dict[str, Scores]]:
    """Print a group's tables, and return them by trial."""
    tables: dict[str, dict[str, Scores]] = {}
    for name, trials in results.items():
        for trial, scores in trials.items():
            tables.setdefault(trial, {})[name] = scores
    means = {trial: mean_scores(table) for trial, table in tables.items()}
    print_table(f"Real {group}, each with its source left out: means", means)
    print_table(f"Real {group}: {OURS}", tables[OURS])
    return tables
