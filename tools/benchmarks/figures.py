"""A measured figure and its target."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf


@dataclass(frozen=True, slots=True)
class Figure:
    """A measurement that should lie between two limits."""

    name: str
    value: float
    at_least: float = -inf
    at_most: float = inf

    @property
    def met(self) -> bool:
        """Whether the target is met. A figure that could not be measured (NaN) misses it."""
        return self.at_least <= self.value <= self.at_most

    @property
    def target(self) -> str:
        """The limits in words."""
        if self.at_least == -inf:
            return f"at most {self.at_most:g}"
        if self.at_most == inf:
            return f"at least {self.at_least:g}"
        return f"{self.at_least:g} to {self.at_most:g}"


def print_figures(figures: Sequence[Figure]) -> None:
    """Print a line for each figure."""
    width = max(len(figure.name) for figure in figures)
    for figure in figures:
        verdict = "met" if figure.met else "MISSED"
        print(f"{figure.name:<{width}} {figure.value:9.3f}  {figure.target:<16} {verdict}")
