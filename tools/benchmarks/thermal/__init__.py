"""Accuracy and speed of people counting from thermal arrays."""

from pathlib import Path

import numpy as np

from ..figures import Figure
from . import paper, speed
from .scoring import Clip, balanced_accuracy, default_counts, read_clips

# The order of the earlier clips decides what the background has learned.
SHUFFLES = 5


def run(data: Path) -> list[Figure]:
    """Print the figures that have no target, and return those that have one."""
    darmstadt, grid_eye = read_clips(data, "darmstadt"), read_clips(data, "grideye")
    alone = _report("Darmstadt, each clip alone", darmstadt, [[]] * len(darmstadt))
    others = [[other for other in grid_eye if other is not clip] for clip in grid_eye]
    after = _report("Grid-EYE, after the other clips", grid_eye, others)
    _report("Grid-EYE, cold start", grid_eye, [[]] * len(grid_eye))
    rng = np.random.default_rng(0)
    shuffled = [
        balanced_accuracy(
            grid_eye,
            [
                default_counts(clip, [earlier[i] for i in rng.permutation(len(earlier))])
                for clip, earlier in zip(grid_eye, others, strict=True)
            ],
        )
        for _ in range(SHUFFLES)
    ]
    print("Grid-EYE, the other clips in random orders:", *(f"{s:.3f}" for s in shuffled), "\n")
    paper.report("Darmstadt", darmstadt)
    paper.report("Grid-EYE", grid_eye)
    return [
        Figure("Darmstadt, each clip alone: exact count", alone, at_least=0.8),
        Figure("Grid-EYE, after the other clips: exact count", after, at_least=0.85),
        Figure("Default counter, 32x24 frame: ms", speed.frame_ms(), at_most=5),
        Figure(
            "Scattering at 160x120: times Kymatio's speed", speed.scattering_ratio(), at_least=2
        ),
    ]


def _report(title: str, clips: list[Clip], earlier: list[list[Clip]]) -> float:
    guesses = list(map(default_counts, clips, earlier))
    accuracy = balanced_accuracy(clips, guesses)
    print(f"{title}: {accuracy:.3f}")
    for clip, counts in zip(clips, guesses, strict=True):
        print(f"  {clip.name:<36} {np.mean(counts == clip.counts):.3f}")
    print()
    return accuracy
