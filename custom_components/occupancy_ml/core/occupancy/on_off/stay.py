"""A hidden Markov model of one stay: nobody, someone moving, keeping still, or asleep."""

from dataclasses import dataclass
from math import ceil, exp
from typing import Annotated

from ...stored import Persistent, Stored
from ..parameters import Parameters

# Short enough that no rate moves much of the belief in one step.
LONGEST_STEP_H = 1 / 20
# The belief never rounds to certainty, from which nothing could move it.
LEAST = 1e-4


@dataclass(slots=True, kw_only=True)
class Rates:
    """Per hour: how people change state, and how fast silence speaks against each state."""

    leave: float
    settle: float
    stir: float
    doze: float
    wake: float
    events: float
    """How often a moving person trips a sensor."""
    against_empty: float = 0.0
    against_awake: float = 0.0
    against_asleep: float = 0.0


class Stay(Persistent):
    """The probability of each state."""

    empty: Annotated[float, Stored("empty")]
    moving: Annotated[float, Stored("moving")]
    still: Annotated[float, Stored("still")]
    asleep: Annotated[float, Stored("asleep")]

    def __init__(self, parameters: Parameters) -> None:
        self._parameters = parameters
        self.empty, self.moving, self.still, self.asleep = 1 - LEAST**2, LEAST**2, 0.0, 0.0

    @property
    def odds(self) -> float:
        """The odds that someone is here."""
        return (self.moving + self.still + self.asleep) / self.empty

    @property
    def is_over(self) -> bool:
        """Whether the chance of anyone is too small for any other evidence to raise."""
        return self.empty > 1 - 10 * LEAST**2

    @property
    def is_asleep(self) -> bool:
        """Whether anyone who is here is more likely asleep than awake."""
        return self.asleep > self.moving + self.still

    def wait(self, hours: float, rates: Rates) -> None:
        """Let time pass in which no sensor trips."""
        steps = ceil(hours / LONGEST_STEP_H)
        hours, parameters = hours / steps, self._parameters
        keep_empty = exp(-hours * rates.against_empty)
        keep_moving = exp(-hours * (rates.events + rates.against_awake))
        keep_still = exp(-hours * (rates.events * parameters.still_share + rates.against_awake))
        keep_asleep = exp(-hours * (rates.events * parameters.asleep_share + rates.against_asleep))
        empty, moving, still, asleep = self.empty, self.moving, self.still, self.asleep
        for _ in range(steps):
            leaving = hours * moving * rates.leave
            settling = hours * (moving * rates.settle - still * rates.stir)
            dozing = hours * (moving * rates.doze - asleep * rates.wake)
            empty = (empty + leaving) * keep_empty
            moving = (moving - leaving - settling - dozing) * keep_moving
            still = (still + settling) * keep_still
            asleep = (asleep + dozing) * keep_asleep
        self._set(empty, moving, still, asleep)

    def take_event(self, rate: float, arrival_rate: float, false_rate: float) -> None:
        """Take in an event, given how often it comes from movement, arrivals and nobody."""
        self._set(
            self.empty * false_rate,
            self.moving * (false_rate + rate) + self.empty * arrival_rate,
            self.still * (false_rate + rate * self._parameters.still_share),
            self.asleep * (false_rate + rate * self._parameters.asleep_share),
        )

    def blend(self, share: float, empty: float, still: float, asleep: float) -> None:
        """Replace a share of the belief with another, in which the rest is moving."""
        keep = 1 - share
        self._set(
            keep * self.empty + share * empty,
            keep * self.moving + share * (1 - empty - still - asleep),
            keep * self.still + share * still,
            keep * self.asleep + share * asleep,
        )

    def set_probability(self, occupied: float, asleep_share: float) -> None:
        """Replace the belief with one from outside."""
        self._set(1 - occupied, 0, occupied * (1 - asleep_share), occupied * asleep_share)

    def confirm(self) -> None:
        """Be sure that someone is here, whatever they are doing."""
        self._set(0, self.moving, self.still, self.asleep)

    def _set(self, empty: float, moving: float, still: float, asleep: float) -> None:
        total = empty + moving + still + asleep
        empty, moving = max(empty, LEAST * total), max(moving, LEAST**2 * total)
        total = empty + moving + still + asleep
        self.empty, self.moving = empty / total, moving / total
        self.still, self.asleep = still / total, asleep / total
