"""Fits the best model that a zone's labels allow."""

from .examples import NoExamplesError, collect
from .learners import Learner
from .outcome import Outcome, train
from .report import report

__all__ = ["Learner", "NoExamplesError", "Outcome", "collect", "report", "train"]
