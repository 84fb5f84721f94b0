"""Evidence of how many live in a house: stirs in different rooms, with no walk between."""

from math import log, log1p
from typing import Annotated

from ..clock import WEEK_S
from ..occupancy.stats import HOUR_S
from ..stored import Persistent, Stored
from .decay import DecayingSum


class ResidentEvidence(Persistent):
    """Counts of bursts of movement, over about a week unless stated."""

    bursts: Annotated[DecayingSum, Stored("bursts")]
    stirs: Annotated[DecayingSum, Stored("stirs")]
    """Those with no approach."""
    alternations: Annotated[DecayingSum, Stored("alternations")]
    """Stirs that came after a stir in another room, which takes two people."""
    recent_alternations: Annotated[DecayingSum, Stored("recent_alternations")]
    """The same over some hours, which shows guests."""
    other_rooms: Annotated[DecayingSum, Stored("other_rooms")]
    """For each stir, the number of other rooms that had lately stirred too."""

    def __init__(self) -> None:
        self.bursts, self.stirs = DecayingSum(WEEK_S), DecayingSum(WEEK_S)
        self.alternations, self.other_rooms = DecayingSum(WEEK_S), DecayingSum(WEEK_S)
        self.recent_alternations = DecayingSum(2 * HOUR_S)

    def add(self, now: float, stir: float, alternation: float, other_rooms: int) -> None:
        """Take a burst, with the chances that it is a stir and that it follows another room's."""
        self.bursts.add(now, 1)
        if stir:
            self.stirs.add(now, stir)
            self.alternations.add(now, stir * alternation)
            self.recent_alternations.add(now, stir * alternation)
            self.other_rooms.add(now, stir * other_rooms)

    def features(self, now: float) -> list[float]:
        """Return the counts as shares, shrunk toward 0 while there are few."""
        bursts, stirs = self.bursts.value(now), self.stirs.value(now)
        return [
            log1p(bursts),
            stirs / (bursts + 5),
            log(0.003 + self.alternations.value(now) / (stirs + 5)),
            log(0.003 + self.other_rooms.value(now) / (stirs + 5)),
            log1p(self.recent_alternations.value(now)),
        ]
