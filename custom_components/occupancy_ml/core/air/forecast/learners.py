"""Three online learners, updated as forecasts come due. Each column is a horizon."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any

import numpy as np

from ...inference import Array
from ...stored import FLOAT16, FLOAT32, Persistent, State, Stored, decode, encode
from .features import RANGE_TERMS
from .results import HORIZONS_MIN

# Errors grow about as the root of the horizon.
GROWTH = np.sqrt(np.array(HORIZONS_MIN) / 30)
# Ten days: long enough to hold rare events, short enough to follow the seasons.
MEMORY_MIN = 10 * 1440
# The starting weights count for about half a day of readings.
PRIOR_MIN = 700
# Errors under this share of the usual volatility count as squares, as in the Huber loss.
SMOOTH_SHARE = 0.3
# Reweighted least squares overstates the curvature of an absolute error, so step further.
STEP = 1.1

SHRINKAGE_FACTORS = np.linspace(1, 0, 5)
# A week, so that one odd day does not silence a model that has skill.
SHRINKAGE_MEMORY_MIN = 7 * 1440

MISS_SHARE = 0.1
# Per minute. At this rate a range that is half what it should be is right within hours.
RANGE_RATE = 0.008
# A range is at most e to this power wider or narrower than its first guess.
MOST_CORRECTION = 2.5


@dataclass(frozen=True, slots=True)
class Outcomes:
    """Forecasts that have come due, a row each."""

    minutes: Array
    """How much time each stands for."""
    importance: Array
    changes: Array
    """What happened."""


@dataclass(frozen=True, slots=True)
class _MedianFit:
    terms: Annotated[list[tuple[str, int]], Stored("terms")]
    weights: Annotated[Array, Stored("weights"), FLOAT32]
    curvature_root: Annotated[Array, Stored("curvature_root"), FLOAT16]


class MedianRegression(Persistent):
    """Linear median regression of the change, by online iteratively reweighted least squares.

    Least squares would chase the rare large events, such as cooking, and lose to "no change".
    """

    def __init__(self, counts: Mapping[str, int]) -> None:
        """Take the name and length of each list of terms, in order."""
        self._counts = counts
        terms = sum(counts.values())
        self.weights = np.zeros((terms, len(HORIZONS_MIN)))
        # The curvature is symmetric, and whole it would be the largest thing that a zone holds.
        self._lower_curvature = np.zeros(terms * (terms + 1) // 2)

    @property
    def _curvature(self) -> Array:
        return self._lower_curvature[_triangle_places(len(self.weights))]

    def _keep_curvature(self, curvature: Array) -> None:
        self._lower_curvature = _lower_triangle(curvature)

    def learn(self, terms: Array, outcomes: Outcomes, volatility: float) -> None:
        """Take one step towards the weights that would have been best."""
        # With errors e, importances w and g the horizons' growth:
        # H <- forgetting * H + X' diag(w / (mean|e / g| + s)) X
        # weights <- weights + step * g * (H + prior * I)^-1 X' (w e / (|e| + s))
        errors = outcomes.changes - terms @ self.weights
        sizes, smooth = np.abs(errors), SMOOTH_SHARE * volatility
        weighted = terms.T * outcomes.importance
        curvature = self._curvature * (1 - outcomes.minutes.sum() / MEMORY_MIN)
        curvature += (weighted / ((sizes / GROWTH).mean(axis=1) + smooth)) @ terms
        self._keep_curvature(curvature)
        damped = curvature + PRIOR_MIN * volatility * np.eye(len(self.weights))
        slope = weighted @ (errors / (sizes + smooth))
        self.weights += STEP * GROWTH * np.linalg.solve(damped, slope)

    def forget(self, terms: slice) -> None:
        """Start again on terms whose meaning has changed."""
        curvature = self._curvature
        self.weights[terms] = curvature[terms] = curvature[:, terms] = 0
        self._keep_curvature(curvature)

    def to_state(self) -> State:
        """Return the weights and the curvature, with the terms that they are for."""
        # The Cholesky factor is half the size, and however it is rounded, its square is valid.
        curvature = self._curvature
        slack = 1e-9 * (1 + curvature.trace()) * np.eye(len(self.weights))
        lower = _lower_triangle(np.linalg.cholesky(curvature + slack))
        return encode(_MedianFit(list(self._counts.items()), self.weights, lower))

    def restore(self, state: Mapping[str, Any]) -> None:
        """Take up a saved state. Terms that it lacks start afresh, and others are dropped."""
        fit = decode(_MedianFit, state)
        counts = dict(fit.terms)
        weights = fit.weights.reshape(sum(counts.values()), len(HORIZONS_MIN))
        root = np.zeros((len(weights), len(weights)))
        root[np.tri(len(root), dtype=bool)] = fit.curvature_root
        here, there = _places(self._counts), _places(counts)
        shared = [term for term in here if term in there]
        ours, saved = [here[term] for term in shared], [there[term] for term in shared]
        self.weights[ours] = weights[saved]
        curvature = self._curvature
        # Row by row: one product would wake the BLAS threads.
        curvature[np.ix_(ours, ours)] = (root[saved, None] @ root[saved].T)[:, 0]
        self._keep_curvature(curvature)


def _lower_triangle(matrix: Array) -> Array:
    return np.asarray(matrix[np.tri(len(matrix), dtype=bool)])


@cache
def _triangle_places(size: int) -> Array:
    """Return where each element of a symmetric matrix stands in its lower triangle."""
    row, column = np.sort(np.indices((size, size)), axis=0)[::-1]
    return np.asarray(row * (row + 1) // 2 + column)


def _places(counts: Mapping[str, int]) -> dict[tuple[str, int], int]:
    """Return each term's row, by its list and its place in that."""
    terms = ((name, index) for name, count in counts.items() for index in range(count))
    return {term: row for row, term in enumerate(terms)}


class Shrinkage(Persistent):
    """Shrinks the forecast change towards 0 while the model loses to "no change".

    It is follow-the-leader over five factors, on the discounted absolute error.
    """

    _errors: Annotated[Array, Stored("errors"), FLOAT32]

    def __init__(self) -> None:
        self._errors = np.zeros((len(SHRINKAGE_FACTORS), len(HORIZONS_MIN)))
        self.factor = np.ones(len(HORIZONS_MIN))

    def learn(self, predicted: Array, outcomes: Outcomes) -> None:
        """Score the changes that the model gave at the time."""
        self._errors *= 1 - outcomes.minutes.sum() / SHRINKAGE_MEMORY_MIN
        self._errors += outcomes.importance @ np.abs(
            SHRINKAGE_FACTORS[:, None, None] * predicted - outcomes.changes
        )
        self._choose()

    def _choose(self) -> None:
        # While the model beats "no change", a blend that did better was only lucky.
        is_losing = self._errors[0] > self._errors[-1]
        self.factor = SHRINKAGE_FACTORS[self._errors.argmin(axis=0) * is_losing]

    def _after_restore(self) -> None:
        self._choose()


class IntervalWidths(Persistent):
    """The widths of the 80 % range, by online quantile regression of their logarithms."""

    def __init__(self) -> None:
        self._weights = np.zeros((RANGE_TERMS, 2 * len(HORIZONS_MIN)))
        self._weights[0] = np.tile(np.log(GROWTH), 2)

    def widths(self, terms: Array) -> Array:
        """Return the widths below, then those above, as multiples of the first guess."""
        logarithms = np.minimum(terms @ self._weights, MOST_CORRECTION)
        return np.asarray(np.exp(np.maximum(logarithms, -MOST_CORRECTION)))

    def learn(self, terms: Array, errors: Array, minutes: Array) -> None:
        """Take errors as multiples of the first guess."""
        # A gradient step on the pinball loss: weights += rate * x * (1[error > width] - 0.1)
        missed = np.hstack([-errors, errors]) > self.widths(terms)
        self._weights += RANGE_RATE * (terms.T * minutes) @ (missed - MISS_SHARE)
        # Weeks of a stuck sensor must not take weeks to undo.
        self._weights.clip(-MOST_CORRECTION / 2, MOST_CORRECTION, out=self._weights)

    @property
    def _flat_weights(self) -> Annotated[Array, Stored("weights"), FLOAT32]:
        return self._weights.ravel()

    @_flat_weights.setter
    def _flat_weights(self, weights: Array) -> None:
        # Another release may have had fewer terms, or more.
        terms, columns = self._weights.shape
        saved = weights.reshape(-1, columns)[:terms]
        self._weights[: len(saved)] = saved
