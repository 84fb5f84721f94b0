"""Quadratic programming feature selection (Rodriguez-Lujan et al. 2010).

minimise (1 - a) w'Qw / 2 - a F'w        over weights w >= 0 that sum to 1

Q is how far each feature repeats the others, and F how far each follows the target.
"""

from typing import Self

import numpy as np
from scipy.optimize import nnls
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin

from occupancy_ml.inference import Array

# As in the paper's Nystrom step, what Q's smallest eigenvalues hold is not worth keeping.
LEAST_EIGENVALUE = 1e-3
# Heavy enough that the weights sum to 1 within a millionth.
SUM_WEIGHT = 1e3


def rank(rows: Array, target: Array) -> Array:
    """Return the columns, the most useful first."""
    with np.errstate(all="ignore"):  # a constant has no correlation
        correlations = np.nan_to_num(abs(np.corrcoef(rows, target, rowvar=False)))
    redundancy, relevance = correlations[:-1, :-1], correlations[:-1, -1]
    np.fill_diagonal(redundancy, 1)
    balance = redundancy.mean() / (redundancy.mean() + relevance.mean())
    values, vectors = np.linalg.eigh((1 - balance) * redundancy)
    roots = np.sqrt(values.clip(LEAST_EIGENVALUE))
    # With A'A = Q and A'b = F, this is least squares in weights that are not negative.
    a, b = (vectors * roots).T, balance * (relevance @ vectors) / roots
    weights, _ = nnls(np.vstack([a, np.full(len(b), SUM_WEIGHT)]), np.append(b, SUM_WEIGHT))
    # Most weights are 0. Of those, the one that is nearest to earning some comes first.
    return np.asarray(np.lexsort((a.T @ (a @ weights - b), -weights)))


class Qpfs(SelectorMixin, BaseEstimator):  # type: ignore[misc]
    """Keeps the `k` best features, in a scikit-learn pipeline."""

    def __init__(self, k: int) -> None:
        self.k = k

    def fit(self, rows: Array, target: Array) -> Self:
        """Rank the features."""
        self.n_features_in_ = rows.shape[1]
        self.best_ = rank(rows, target)[: self.k]
        return self

    def _get_support_mask(self) -> Array:
        return np.isin(np.arange(self.n_features_in_), self.best_)
