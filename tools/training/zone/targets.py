"""The two things that are learned: what each is fitted to, and how it is judged."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from math import isnan, nan
from typing import Any, ClassVar

import numpy as np

from occupancy_ml.inference import Activation, Array, Layer, Linear, Select
from occupancy_ml.occupancy.advice import LOG_ODDS_LIMIT
from occupancy_ml.occupancy.stats import logit
from occupancy_ml.trained.model import COUNT, PRESENCE

from .examples import Examples
from .learners import Learner, count_learners, presence_learners

# With fewer, the best of many candidates is only the luckiest.
LEAST_EXAMPLES = 30
# The log odds that may be taken off a model's, until it sees no more people on idle days.
# Labels show few such days, so one that they clear is still given some.
LEANS = [step / 5 for step in range(1, 11)]
# The count matters wherever the zone may read occupied, which includes some empty time.
NEARLY_OCCUPIED = -0.5

Scores = dict[str, float]

_LOGIT = Activation("logit")


class Target(ABC):
    """A figure that a model may give. Its first score is the error that decides."""

    KEY: ClassVar[str]
    truth: Array
    own: Array
    """The estimator's figure."""

    def __init__(self, examples: Examples) -> None:
        self.examples = examples

    @property
    def obstacle(self) -> str | None:
        """Why it cannot be learned, if so."""
        # A model of the clock alone would score well in term time, and never step aside.
        blind = "no sensor both changes and reports at most of the labels"
        return self._lack_of_labels() or (None if self.examples.sources else blind)

    @abstractmethod
    def _lack_of_labels(self) -> str | None: ...

    @abstractmethod
    def learners(self) -> Iterator[Learner]:
        """Yield the methods to compare."""

    @abstractmethod
    def fitted_on(self, learner: Learner) -> Array:
        """Return which examples a method learns from."""

    @abstractmethod
    def predict(self, fitted: Any, rows: Array, taught: Array) -> Array:
        """Return the figure, from an estimator that was fitted to the truths `taught`."""

    @abstractmethod
    def last_layers(self, taught: Array, lean: float) -> list[Layer]:
        """Return what follows the estimator's own layers, to give the same as `predict`."""

    @abstractmethod
    def said(self, figures: Array) -> Array:
        """Return what the zone would show."""

    @abstractmethod
    def mistakes(self, figures: Array) -> Array:
        """Return each example's part of the error."""

    @abstractmethod
    def scores(self, figures: Array) -> Scores:
        """Return the measures by name."""

    def lean(self, figures: Array, share: float) -> float:
        """Return what to take off a model's figures."""
        return 0.0

    def joint(self, figures: Array, share: float) -> Array:
        """Weigh a model's figures with the estimator's."""
        return (1 - share) * self.own + share * figures


class Presence(Target):
    """The margin of log odds, in which occupied and empty time weigh the same."""

    KEY = PRESENCE

    def __init__(self, examples: Examples) -> None:
        super().__init__(examples)
        self.truth, self.own = examples.occupied, examples.margins

    def _lack_of_labels(self) -> str | None:
        for state, there in (("occupied", self.truth), ("empty", ~self.truth)):
            if there.sum() < LEAST_EXAMPLES:
                return f"it needs {LEAST_EXAMPLES} moments labelled {state}, and has {there.sum()}"
        return None

    def learners(self) -> Iterator[Learner]:
        """Yield the classifiers."""
        return presence_learners(self.examples)

    def fitted_on(self, learner: Learner) -> Array:
        """Use every example."""
        return np.ones_like(self.truth)

    def predict(self, fitted: Any, rows: Array, taught: Array) -> Array:
        """Return the log odds above those of the labels as a whole."""
        return np.asarray(_LOGIT(fitted.predict_proba(rows)[:, 1]) - logit(taught.mean()))

    def last_layers(self, taught: Array, lean: float) -> list[Layer]:
        """Turn the two classes' probabilities into a margin."""
        shift = Linear(np.ones((1, 1)), np.array([-logit(taught.mean()) - lean]))
        return [Select(np.array([1])), _LOGIT, shift]

    def said(self, figures: Array) -> Array:
        """Return where the zone would read occupied."""
        return np.asarray(self.examples.sighted | (figures > 0))

    def mistakes(self, figures: Array) -> Array:
        """Weigh each mistake by the rarity of its state."""
        alike = np.where(self.truth, self.truth.sum(), (~self.truth).sum())
        return np.asarray((self.said(figures) != self.truth) / alike / 2)

    def scores(self, figures: Array) -> Scores:
        """Return the balanced error, the paper's accuracy, and the people seen on idle days."""
        return {
            "error": self.mistakes(figures).sum(),
            "accuracy": (self.said(figures) == self.truth).mean(),
            "ghost": self._ghost(figures),
        }

    def lean(self, figures: Array, share: float) -> float:
        """Return the least that keeps the model from heating more idle days than the estimator."""
        if isnan(most := self._ghost(self.own)):
            return 0.0
        fits = (x for x in LEANS if self._ghost(self.joint(figures - x, share)) <= most)
        return next(fits, LEANS[-1])

    def joint(self, figures: Array, share: float) -> Array:
        """Weigh the margins, neither of which may be certain."""
        return super().joint(figures.clip(-LOG_ODDS_LIMIT, LOG_ODDS_LIMIT), share)

    def _ghost(self, figures: Array) -> float:
        idle = self.examples.idle
        return float(self.said(figures)[idle].mean()) if idle.any() else nan


class Count(Target):
    """The number of people, which shows only while the zone reads occupied."""

    KEY = COUNT

    def __init__(self, examples: Examples, occupied: Array) -> None:
        super().__init__(examples)
        self.truth, self.own, self._occupied = examples.counts, examples.people, occupied
        self._busy = self.truth > 0

    def _lack_of_labels(self) -> str | None:
        if (counted := self._busy.sum()) < LEAST_EXAMPLES:
            return f"it needs {LEAST_EXAMPLES} moments with a count above 0, and has {counted}"
        return None

    def learners(self) -> Iterator[Learner]:
        """Yield the regressors."""
        return count_learners(self.examples)

    def fitted_on(self, learner: Learner) -> Array:
        """Use the occupied time alone, as the paper does, or also what looks like it."""
        if learner.from_paper:
            return self._busy
        looks_busy = (self.truth == 0) & (self.examples.margins > NEARLY_OCCUPIED)
        return np.asarray(self._busy | looks_busy)

    def predict(self, fitted: Any, rows: Array, taught: Array) -> Array:
        """Return the count, which is never negative."""
        return np.asarray(fitted.predict(rows).clip(0))

    def last_layers(self, taught: Array, lean: float) -> list[Layer]:
        """Keep the count from being negative."""
        return [Activation("relu")]

    def said(self, figures: Array) -> Array:
        """Return the count that the zone would show."""
        return np.asarray(self._occupied * figures.clip(1, self.examples.config.capacity).round())

    def mistakes(self, figures: Array) -> Array:
        """Weigh each miscount against all the people who were there."""
        return np.asarray(
            np.nan_to_num(abs(self.said(figures) - self.truth)) / np.nansum(self.truth)
        )

    def scores(self, figures: Array) -> Scores:
        """Return the relative error, and the paper's two measures over occupied time."""
        off = abs(self.said(figures) - self.truth)[self._busy]
        return {
            "error": self.mistakes(figures).sum(),
            "MAE": off.mean(),
            "MRE": (off / self.truth[self._busy]).mean(),
        }
