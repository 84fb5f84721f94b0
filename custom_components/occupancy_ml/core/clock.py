"""A zone's own time, which never runs backwards."""

from dataclasses import dataclass
from typing import Annotated

from .stored import Stored

DAY_S = 86_400.0
WEEK_S = 7 * DAY_S
# Late rows are out of order for a moment; a clock that was set back stays back for this long.
SET_BACK_AFTER_S = 120.0


@dataclass(slots=True)
class Clock:
    """Turns wall times into steady ones. The two are equal until the wall clock is set back."""

    now: Annotated[float | None, Stored("now")] = None
    offset_s: Annotated[float, Stored("offset_s")] = 0.0
    behind_since: Annotated[float | None, Stored("behind_since")] = None

    def steady(self, wall_time: float) -> float:
        """Move to a wall time, and return the steady time. A late one counts as the present."""
        if self.now is None or wall_time + self.offset_s >= self.now:
            self.now, self.behind_since = wall_time + self.offset_s, None
        elif self.behind_since is None or wall_time < self.behind_since:
            self.behind_since = wall_time
        elif wall_time - self.behind_since >= SET_BACK_AFTER_S:
            self.offset_s, self.behind_since = self.now - wall_time, None
        return self.now

    def note_set(self, jump_s: float) -> None:
        """Say that the wall clock has jumped, either way, and that no time passed."""
        if self.now is not None:
            self.offset_s -= jump_s

    def wall(self, steady_time: float) -> float:
        """Return the wall time of a steady time."""
        return steady_time - self.offset_s
