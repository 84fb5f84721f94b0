"""What is known of a zone besides its air: people, light, windows and fans."""

from collections.abc import Mapping
from math import expm1, log1p
from typing import Any

from ...quantities import Quantity
from ...zone import Zone
from .results import HORIZONS_MIN

DRIVERS = ("people", "light", "window", "airflow")
# The air takes about this long to show that a driver has changed.
RECENT_MIN = 20
# A driver's highest value is forgotten over about a month, so that one spike does not last.
HIGHEST_MIN = 30 * 1440


class Surroundings:
    """Each driver as a share of its highest value, and how that has just changed."""

    def __init__(self) -> None:
        self.shares = [0.0] * len(DRIVERS)
        self.changes = [0.0] * len(DRIVERS)
        self.arriving = [0.0] * len(HORIZONS_MIN)
        """For each horizon, the share of it that comes after the next expected arrival."""
        self.holiday = False
        self._highest = [0.0] * len(DRIVERS)

    def follow(self, time: float, elapsed_min: int, zone: Zone, fan: float) -> None:
        """Look at the zone."""
        values = zone.inputs.values
        amounts = (
            log1p(zone.estimate.count or 0),
            log1p(sum(values(Quantity.ILLUMINANCE))),
            sum(values(Quantity.WINDOW)),
            log1p(sum(values(Quantity.AIRFLOW)) or sum(values(Quantity.DAMPER)) or 100 * fan),
        )
        kept = 1 + expm1(-elapsed_min / RECENT_MIN)
        faded = 1 + expm1(-elapsed_min / HIGHEST_MIN)
        for index, amount in enumerate(amounts):
            self._highest[index] = max(self._highest[index] * faded, amount)
            share = amount and amount / self._highest[index]
            self.changes[index] = self.changes[index] * kept + share - self.shares[index]
            self.shares[index] = share
        self.holiday = zone.holiday
        arrival = zone.next_arrival()
        wait_min = HORIZONS_MIN[-1] if arrival is None else max(arrival - time, 0) / 60
        self.arriving = [max(1 - wait_min / horizon, 0.0) for horizon in HORIZONS_MIN]

    def to_state(self) -> dict[str, Any]:
        """Return plain data for `restore`."""
        return {
            name: [self.shares[index], self.changes[index], self._highest[index]]
            for index, name in enumerate(DRIVERS)
        }

    def restore(self, state: Mapping[str, Any]) -> None:
        """Take up a saved state."""
        for index, name in enumerate(DRIVERS):
            self.shares[index], self.changes[index], self._highest[index] = state[name]
