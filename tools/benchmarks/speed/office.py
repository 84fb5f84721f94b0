"""A cheap stand-in for a busy office: every number changes at every report."""

import csv
from datetime import UTC, datetime
from pathlib import Path
from random import Random

DAY_S = 86_400
REPORT_EVERY_S = 30
# A Tuesday at 09:00 UTC, so that even a short run has people in it.
START = 1_799_139_600
LABEL_EVERY_S = 900
ZONE_FILE = 'kind = "office"\ntime_zone = "UTC"\n'
# Each role, with the value above which the `bayesian` helper takes it as a sign of people.
SENSORS = {
    "motion": 0.5,
    "co2_ppm": 600,
    "temperature_c": 22,
    "humidity_pct": 45,
    "illuminance_lx": 100,
    "sound_db": 40,
}
CHATTY_SENSORS = {"presence": 0.5, "power_w": 60}


class Office:
    """Up to four people, who come and go from 08:00 to 18:00 UTC."""

    def __init__(self, seed: int) -> None:
        self._random = Random(seed)
        self.people, self._co2_ppm = 0, 430.0

    def report(self, time: float) -> tuple[float, ...]:
        """Return the next reading of each of `SENSORS`."""
        random = self._random
        if not 8 <= time / 3600 % 24 < 18:
            self.people = 0
        elif random.random() < 0.02:
            self.people = random.randint(0, 4)
        people = self.people
        self._co2_ppm += 2.5 * people - 0.015 * (self._co2_ppm - 430)
        return (
            int(random.random() < 0.15 * people),
            round(random.gauss(self._co2_ppm, 8), 2),
            round(random.gauss(20 + self._co2_ppm / 500, 0.05), 3),
            round(random.gauss(40 + self._co2_ppm / 200, 0.3), 3),
            round(abs(random.gauss(400 if people else 3, 2)), 2),
            round(random.gauss(35 + 4 * people, 1), 2),
        )

    def chatter(self) -> tuple[int, float]:
        """Return the next reading of a radar that often loses a still person, and of a meter."""
        random, people = self._random, self.people
        return int(random.random() < 0.8 * people), round(random.gauss(20 + 90 * people, 3), 1)


def write_recording(folder: Path, days: int) -> None:
    """Write `zone.toml`, `recording.csv` at a row a minute, and `labels.csv`."""
    office = Office(seed=-1000)
    (folder / "zone.toml").write_text(ZONE_FILE)
    with (
        (folder / "recording.csv").open("w", newline="") as recording,
        (folder / "labels.csv").open("w", newline="") as labels,
    ):
        write_readings, write_label = csv.writer(recording).writerow, csv.writer(labels).writerow
        write_readings(("time", *SENSORS))
        write_label(("time", "count"))
        for time in range(START - days * DAY_S, START, 60):
            moment = datetime.fromtimestamp(time, UTC)
            write_readings((moment, *office.report(time)))
            if not time % LABEL_EVERY_S:
                write_label((moment, office.people))
