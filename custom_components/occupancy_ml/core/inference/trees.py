"""Decision trees, forests and boosted trees."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .layer import Array, Layer

# A full-grown tree on a million noisy rows is under 100 deep.
MAX_DEPTH = 256
MAX_TREES = 20_000


@dataclass(frozen=True, eq=False)
class Trees(Layer):
    """The sum of one leaf from each tree. All trees are walked together, a level at a time.

    The nodes of all trees share one numbering. Splits come first, and leaves after them.
    """

    KIND = "trees"
    roots: Array
    columns: Array
    """The input that each split tests."""
    thresholds: Array
    """A value above this goes to the second child."""
    missing_right: Array
    """1 where NaN goes to the second child."""
    children: Array
    """Splits by 2."""
    leaves: Array
    """Leaves by outputs."""

    def outputs(self, inputs: int) -> int:
        """Check that every walk ends, and give one output for each column of the leaves."""
        splits = np.size(self.columns)
        leaves, outputs = self._shape("leaves", None, None)
        self._indices("columns", range(inputs), splits)
        self._shape("thresholds", splits)
        self._indices("missing_right", range(2), splits)
        self._indices("children", range(splits + leaves), splits, 2)
        (trees,) = self._indices("roots", range(splits + leaves), None)
        self._require(trees <= MAX_TREES, f"it has more than {MAX_TREES} trees")
        ways_in = np.bincount(np.concatenate([self.roots, self.children.ravel()]))
        self._require(ways_in.max() == 1, "its nodes form a cycle or share a branch")
        self._require(self._depth <= MAX_DEPTH, f"a tree is more than {MAX_DEPTH} deep")
        return outputs

    def __call__(self, x: Array) -> Array:
        """Walk the trees."""
        columns, thresholds, missing_right, children = self._nodes
        cells, row_starts = x.ravel(), np.arange(0, x.size, x.shape[1])[:, None]
        any_missing = np.isnan(cells).any()
        nodes = self.roots[None].repeat(len(x), axis=0)
        for _ in range(self._depth):
            places = columns.take(nodes)
            values = cells.take(places + row_starts if len(x) > 1 else places)
            right = values > thresholds.take(nodes)
            if any_missing:
                right |= np.isnan(values) & missing_right.take(nodes)
            nodes = children.take(nodes + nodes + right)
        return np.asarray(self.leaves[nodes - len(self.columns)].sum(axis=1, dtype=float))

    @cached_property
    def _depth(self) -> int:
        level, depth = self.roots, 0
        while depth <= MAX_DEPTH and len(level := level[level < len(self.columns)]):
            level, depth = self.children[level].ravel(), depth + 1
        return depth

    @cached_property
    def _nodes(self) -> tuple[Array, Array, Array, Array]:
        """The splits, then each leaf as a split that leads to itself, so no walk needs a test."""
        padding = (0, len(self.leaves))
        own_numbers = len(self.columns) + np.arange(len(self.leaves))
        return (
            np.pad(self.columns, padding).astype(np.intp),
            np.pad(self.thresholds, padding),
            np.pad(self.missing_right, padding).astype(bool),
            np.concatenate([self.children.ravel(), own_numbers.repeat(2)], dtype=np.intp),
        )
