"""What users have told a zone, and what it has learned from that."""

from math import exp, log
from typing import NamedTuple

from ..observations import Period
from .saved import Saved
from .stats import clamp, sigmoid

KEPT = 50
# For corrections of the past, what the sensors said is kept this finely, for a week.
SLOT_S = 1800.0
SLOTS = 336
SAMPLES_PER_PERIOD = 4
# One wrong correction must do little harm: each is clipped, and all are pulled towards nothing.
MARGIN_LIMIT = 3.0
BIAS_STIFFNESS = 8.0
BIAS_LIMIT = 1.0
FACTOR_LIMIT = 4.0
FACTOR_GUESS_WEIGHT = 3.0


class Word(NamedTuple):
    """What a user said about the present."""

    time: float
    occupied: bool
    people: int | None


class Corrections(Saved):
    """Keeps the latest corrections, and learns from them afresh, so that any can be undone."""

    SAVED = ("lessons", "history", "slot", "bias", "log_factor")

    def __init__(self) -> None:
        self.lessons: list[list[float]] = []
        """Rows of: time, is about the present, occupied, count or -1, then `history` pairs."""
        self.history: list[list[float]] = []
        """Per slot: the log odds above the threshold and the log count, or nothing."""
        self.slot = 0
        self.bias = self.log_factor = 0.0

    @property
    def latest(self) -> Word | None:
        """The last thing said about the present."""
        for time, present, occupied, count, *_ in reversed(self.lessons):
            if present:
                return Word(time, bool(occupied), None if count < 0 else int(count))
        return None

    def record(self, now: float, said: tuple[float, float]) -> None:
        """Keep what the sensors say, once in each slot."""
        if (slot := int(now // SLOT_S)) != self.slot:
            self.history += [[] for _ in range(min(slot - self.slot - 1, SLOTS))]
            self.history.append([round(figure, 2) for figure in said])
            del self.history[:-SLOTS]
            self.slot = slot

    def add(self, word: Word, period: Period | None, said: tuple[float, float] | None) -> None:
        """Take a correction of an earlier period, or else of what the sensors now say."""
        samples = list(said or ()) if period is None else self._samples(period)
        present = period is None or period.start <= word.time <= period.end
        people = -1 if word.people is None else word.people
        self.lessons.append([word.time, int(present), int(word.occupied), people, *samples])
        del self.lessons[:-KEPT]
        self._fit()

    def undo(self) -> bool:
        """Forget the latest correction, and return whether there was one."""
        if not self.lessons:
            return False
        self.lessons.pop()
        self._fit()
        return True

    def _samples(self, period: Period) -> list[float]:
        first_slot = self.slot - len(self.history) + 1
        rows = [
            row
            for slot, row in enumerate(self.history, first_slot)
            if row and period.start - SLOT_S / 2 < slot * SLOT_S <= period.end
        ]
        spread = rows[:: len(rows) // SAMPLES_PER_PERIOD or 1][:SAMPLES_PER_PERIOD]
        return [figure for row in spread for figure in row]

    def _fit(self) -> None:
        margins, counts = [], []
        for _, _, occupied, count, *samples in self.lessons:
            for margin, log_people in zip(samples[::2], samples[1::2], strict=True):
                margins.append((clamp(margin, -MARGIN_LIMIT, MARGIN_LIMIT), occupied))
                if count > 0:
                    guess = max(exp(log_people), 1)
                    counts.append((guess, clamp(count, guess / FACTOR_LIMIT, guess * FACTOR_LIMIT)))
        bias = 0.0
        for _ in range(20):  # logistic regression on an intercept, by steps that cannot overshoot
            slope = sum(occupied - sigmoid(margin + bias) for margin, occupied in margins)
            bias += (slope - BIAS_STIFFNESS * bias) / (BIAS_STIFFNESS + len(margins) / 4)
        self.bias = clamp(bias, -BIAS_LIMIT, BIAS_LIMIT)
        self.log_factor = 0.0
        if counts:
            guessed, told = (sum(column) for column in zip(*counts, strict=True))
            self.log_factor = (
                log(told / guessed) * len(counts) / (len(counts) + FACTOR_GUESS_WEIGHT)
            )
