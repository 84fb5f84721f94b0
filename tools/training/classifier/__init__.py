"""Fits a classifier to any labelled table."""

from .candidates import METHODS, PAPER
from .comparison import Score, compare, train, winner
from .examples import Columns, Examples, read_examples

__all__ = [
    "METHODS",
    "PAPER",
    "Columns",
    "Examples",
    "Score",
    "compare",
    "read_examples",
    "train",
    "winner",
]
