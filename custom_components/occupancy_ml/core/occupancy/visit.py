"""Tells a stay, which calls for heat, from a walk through, a night trip or a guard's round."""

from typing import Annotated

from ..config import ZoneKind
from ..stored import NEVER, Persistent, Stored

# A visit is a stay once the evidence of it spans this long.
STAY_S = 300.0
# A stay teaches the zone's routine once it spans this long, which a cleaner's round does not.
ROUTINE_S = 1200.0
# Someone who steps out for less than this has not ended their visit.
STEP_OUT_S = 90.0


class Visit(Persistent):
    """The span of the evidence since someone came in. Time on a mere timer does not count."""

    began_at: Annotated[float, Stored("began_at")]
    open_at: Annotated[float, Stored("open_at")]
    """When someone was last believed to be here."""
    span_s: Annotated[float, Stored("span_s")]

    def __init__(self, kind: ZoneKind) -> None:
        # Walks through a passage follow each other closely, and are no stay for that.
        self._step_out_s = 0.0 if kind is ZoneKind.PASSAGE else STEP_OUT_S
        self.began_at = self.open_at = NEVER
        self.span_s = 0.0

    def update(self, now: float, evident_at: float, *, was_open: bool) -> None:
        """Note that someone is believed to be here, and when that was last more than a timer."""
        if not was_open and now - self.open_at > self._step_out_s:
            self.began_at, self.span_s = now, 0.0
        self.open_at, self.span_s = now, max(self.span_s, evident_at - self.began_at)

    def keep_open(self, now: float) -> None:
        """Note that whoever began the visit may still be here, unless it is already over."""
        if now - self.open_at <= self._step_out_s:
            self.open_at = now

    def skip(self, gap_s: float) -> None:
        """Leave out a time that nobody observed."""
        self.began_at += gap_s
        self.open_at += gap_s
