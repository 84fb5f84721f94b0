"""Presence and count without labels: on real recordings, altered copies and simulations."""

from collections.abc import Mapping
from concurrent.futures import ProcessPoolExecutor
from math import nan
from pathlib import Path

from ...simulation.rooms import ROOMS
from ..figures import Figure
from .measures import MEASURES, Scores
from .recorded import score_set
from .simulated import score_house, score_room
from .tables import Table, mean_scores, print_table, set_folders

# The highest mean allowed, by group, trial and measure.
TARGETS = {
    ("rooms", "no labels"): {
        "presence": 0.10,
        "count": 0.55,
        "flips": 1.5,
        "ghost": 0.12,
        "cold": 0.04,
        "waste": 0.25,
        "ece": 0.07,
        "width": 1.5,
    },
    ("rooms", "20 corrections"): {"presence": 0.09, "count": 0.50},
    ("rooms", "moved by 6 hours"): {"presence": 0.15},
    ("rooms", "moved by 3 days"): {"presence": 0.15},
    ("homes", "no labels"): {"presence": 0.02, "cold": 0.01, "waste": 0.25, "ece": 0.07},
    ("homes", "20 corrections"): {"presence": 0.015},
    ("homes", "moved by 6 hours"): {"presence": 0.15},
    ("homes", "moved by 3 days"): {"presence": 0.15},
    ("homes", "a fifth of door events lost"): {"presence": 0.05},
    ("homes", "without door"): {"presence": 0.12},
}
COVERED = (0.70, 0.90)
IN_FULL = ("no labels", "20 corrections", "first day")


def run(data: Path) -> list[Figure]:
    """Print every table, and return the means that have targets."""
    folders = {group: set_folders(data / group) for group in ("rooms", "homes")}
    with ProcessPoolExecutor() as pool:
        pending = {
            group: {folder.name: pool.submit(score_set, folder) for folder in sets}
            for group, sets in folders.items()
        }
        in_house = pool.submit(score_house)
        simulated = dict(zip(ROOMS, pool.map(score_room, ROOMS.values()), strict=True))
    means = {
        group: _report(group, {name: result.result() for name, result in results.items()})
        for group, results in pending.items()
    }
    print_table("Simulated rooms, after a week", simulated)
    for method, table in zip(("ours", "motion with a timeout"), in_house.result(), strict=True):
        print_table(f"Simulated house: {method}", table | {"mean": mean_scores(table)})

    figures = [
        Figure(
            f"{group}, {trial}: {measure}",
            means[group].get(trial, {}).get(measure, nan),
            at_most=limit,
        )
        for (group, trial), limits in TARGETS.items()
        for measure, limit in limits.items()
    ]
    covered = means["rooms"]["no labels"].get("covered", nan)
    figures.insert(len(MEASURES) - 1, Figure("rooms, no labels: covered", covered, *COVERED))
    return figures


def _report(group: str, results: Mapping[str, Table]) -> Table:
    """Print a group's tables, and return its means in each trial."""
    tables: dict[str, dict[str, Scores]] = {}
    for name, trials in results.items():
        for trial, scores in trials.items():
            tables.setdefault(trial, {})[name] = scores
    means = {trial: mean_scores(table) for trial, table in tables.items()}
    for trial in IN_FULL:
        print_table(f"Real {group}: {trial}", tables[trial] | {"mean": means[trial]})
    altered = {
        f"{trial} ({len(tables[trial])} sets)": scores
        for trial, scores in means.items()
        if trial not in IN_FULL
    }
    print_table(f"Real {group}, altered: means. Unknown counts as wrong", altered)
    return means
