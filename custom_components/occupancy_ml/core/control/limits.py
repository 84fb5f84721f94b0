"""What overrules a setback: an open window, frost, overheating and humidity."""

from dataclasses import dataclass
from math import inf
from typing import Annotated

from ..stored import Stored
from .decision import ControlReason, Notice, Situation
from .settings import ControlSettings

# Opening a window to shake out a cloth is not worth a write.
WINDOW_DELAY_S = 60.0
# The longest airing. A window that stays open longer is tilted, and people must not go cold.
AIRING_S = 1800.0
# A limit acts this far ahead, and lets go this much further back.
NEAR_LIMIT_K, RELEASE_K = 1.0, 2.0
RELEASE_PCT = 5.0
# This far over the humidity limit (80 % by default), mould grows on a wall that is let cool.
DAMP_MARGIN_PCT = 15.0

_NONE: frozenset[Notice] = frozenset()
_FROST, _OVERHEAT = frozenset({Notice.FROST}), frozenset({Notice.OVERHEAT})


@dataclass(slots=True)
class SafetyLimits:
    """Which limits are acting."""

    window_since: Annotated[float | None, Stored("window_since")] = None
    frost: Annotated[bool, Stored("frost")] = False
    overheat: Annotated[bool, Stored("overheat")] = False
    humid: Annotated[bool, Stored("humid")] = False
    damp: Annotated[bool, Stored("damp")] = False

    def update(self, situation: Situation, settings: ControlSettings) -> None:
        """Take the readings."""
        if not situation.window_open:
            self.window_since = None
        elif self.window_since is None or situation.time < self.window_since:
            self.window_since = situation.time
        cold_k = hot_k = wet_pct = -inf
        if situation.indoor_c is not None:
            cold_k = settings.frost_c + NEAR_LIMIT_K - situation.indoor_c
            hot_k = situation.indoor_c + NEAR_LIMIT_K - settings.overheat_c
        if situation.humidity_pct is not None:
            wet_pct = situation.humidity_pct - settings.humidity_limit_pct
        self.frost = cold_k >= -RELEASE_K * self.frost
        self.overheat = hot_k >= -RELEASE_K * self.overheat
        self.humid = wet_pct > -RELEASE_PCT * self.humid
        self.damp = wet_pct > DAMP_MARGIN_PCT - RELEASE_PCT * self.damp

    def apply(
        self,
        now: float,
        heating_k: float,
        cooling_k: float,
        reason: ControlReason,
        *,
        people_in: bool,
    ) -> tuple[float, float, ControlReason]:
        """Return the setbacks that are allowed, and their reason. Infinity is a pause."""
        if self.window_since is not None and _pauses(now - self.window_since, people_in=people_in):
            # Humidity at an open window is the weather's, or a shower's on its way out.
            heating_k, cooling_k = inf, 0.0 if self.damp else inf
            reason = ControlReason.WINDOW_OPEN
        elif self.damp and (heating_k or cooling_k):
            heating_k, cooling_k, reason = 0.0, 0.0, ControlReason.HUMIDITY
        elif self.humid and cooling_k:
            cooling_k, reason = 0.0, ControlReason.HUMIDITY
        if self.frost and heating_k:
            heating_k, reason = 0.0, ControlReason.FROST
        if self.overheat and cooling_k:
            cooling_k, reason = 0.0, ControlReason.OVERHEAT
        return heating_k, cooling_k, reason

    @property
    def notices(self) -> frozenset[Notice]:
        """What the user should know, whether or not anything can be done about it."""
        return _FROST if self.frost else _OVERHEAT if self.overheat else _NONE


def is_near_limit(indoor_c: float, settings: ControlSettings) -> bool:
    """Return whether the limit of frost or of overheating may be acting at a temperature."""
    margin_k = NEAR_LIMIT_K + RELEASE_K
    return not settings.frost_c + margin_k < indoor_c < settings.overheat_c - margin_k


def _pauses(open_s: float, *, people_in: bool) -> bool:
    return WINDOW_DELAY_S <= open_s < (AIRING_S if people_in else inf)
