"""Fits the best model that a zone's labels allow."""

from .examples import NoExamplesError, collect
from .learners import Learner
from .moments import recorded_part
from .outcome import Outcome, train
from .report import report

__all__ = ["Learner", "NoExamplesError", "Outcome", "collect", "recorded_part", "report", "train"]
