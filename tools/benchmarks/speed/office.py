"""A cheap stand-in for a busy office: every number changes at every report."""

from random import Random

REPORT_EVERY_S = 30
# Each role, with the value above which the `bayesian` helper takes it as a sign of people.
SENSORS = {
    "motion": 0.5,
    "co2_ppm": 600,
    "temperature_c": 22,
    "humidity_pct": 45,
    "illuminance_lx": 100,
    "sound_db": 40,
}


class Office:
    """Up to four people, who come and go from 08:00 to 18:00 UTC."""

    def __init__(self, seed: int) -> None:
        self._random = Random(seed)
        self._people, self._co2_ppm = 0, 430.0

    def report(self, time: float) -> tuple[float, ...]:
        """Return the next reading of each of `SENSORS`."""
        random = self._random
        if not 8 <= time / 3600 % 24 < 18:
            self._people = 0
        elif random.random() < 0.02:
            self._people = random.randint(0, 4)
        people = self._people
        self._co2_ppm += 2.5 * people - 0.015 * (self._co2_ppm - 430)
        return (
            int(random.random() < 0.15 * people),
            round(random.gauss(self._co2_ppm, 8), 2),
            round(random.gauss(20 + self._co2_ppm / 500, 0.05), 3),
            round(random.gauss(40 + self._co2_ppm / 200, 0.3), 3),
            round(abs(random.gauss(400 if people else 3, 2)), 2),
            round(random.gauss(35 + 4 * people, 1), 2),
        )
