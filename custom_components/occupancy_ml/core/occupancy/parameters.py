"""The numbers that weigh the evidence. `models/occupancy/README.md` says how they are fitted.

A number with a `Fitted` range is settled by real recordings, and its default is where the fit
starts. No recording bears on the others: each is set for a case in `tests/core/occupancy/`.
"""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, NamedTuple

FILE = Path(__file__).parents[1] / "weights" / "occupancy.json"


class Fitted(NamedTuple):
    """The range in which the fit looks for a parameter."""

    low: float
    high: float


Gain = Annotated[float, Fitted(0.1, 2)]


@dataclass(frozen=True, slots=True, kw_only=True)
class Parameters:
    """Rates are per hour."""

    # Joining the network and the physical models.
    bias: Annotated[float, Fitted(-1, 1)] = 0.0
    """Added to the prior log odds."""
    prior_gain: Annotated[float, Fitted(0.2, 1.15)] = 1.0
    """With more, the clock would hide someone who comes at night."""
    network_gain: Gain = 1.0
    quiet_gain: Gain = 0.5
    """For low sound, power or Wi-Fi beside other senses: people are often quiet and unplugged."""
    co2_gain: Annotated[float, Fitted(0.45, 2.35)] = 0.5
    """With less, CO2 alone would be slow to show an arrival."""
    light_gain: Gain = 0.5
    sound_gain: Gain = 0.5
    power_gain: Annotated[float, Fitted(0.25, 2.15)] = 0.5
    """With less, a zone that has only a meter would lose whoever is in as its learning is reset."""
    wifi_gain: Gain = 0.5
    physical_count_share: Annotated[float, Fitted(0, 1)] = 0.5
    """The mass balance's share of the log of the count. The network has the rest."""
    physical_limit: float = 3.0
    """No one model may overrule the rest: people sit in daylight, and leave lamps on."""
    against_breath: float = 3.5
    """The most that other sources count against CO2 which is beyond doubt a person's."""
    against_stay: float = 1.5
    """The most that numeric sensors count against a stay. They lag arrivals and miss sleepers."""
    away_share: float = 0.1
    """Of the odds of an unseen arrival, with the household away or in bed: lamps run on timers."""
    lamp_after_motion_h: float = 0.75
    """A lamp may be left on, so it counts for this long after the last motion."""

    # Levels that people raise.
    lomax_shape: Annotated[float, Fitted(1, 4)] = 2.0
    busy_guess: Annotated[float, Fitted(2, 8)] = 4.0
    """Until a few hours have been seen, a busy room reads this many times an empty one."""
    empty_evidence_power: Annotated[float, Fitted(1, 8)] = 4.0
    empty_prior_power: Annotated[float, Fitted(2, 10)] = 6.0
    """A moment teaches what empty looks like by P(empty)^a x P(empty by the clock alone)^b."""
    level_lag_h: Annotated[float, Fitted(0.04, 0.16)] = 0.08
    jitter_lag_h: Annotated[float, Fitted(0.12, 0.5)] = 0.27
    lamp_jump_lx: Annotated[float, Fitted(5, 20)] = 10.0
    lamp_jump_share: Annotated[float, Fitted(0.12, 0.4)] = 0.25
    """A lamp changes the light by at least both of these at once. The sky seldom does."""
    lamp_over_last_change: Annotated[float, Fitted(1.5, 6)] = 3.0
    """It also comes on out of steady light, unlike the dawn or a gap in the clouds."""

    # The CO2 balance.
    least_air_changes: Annotated[float, Fitted(0.3, 0.7)] = 0.5
    """Presence assumes this, or less if less was learned, so that a slow decay is no person."""
    deficit_noises: Annotated[float, Fitted(2, 8)] = 4.0
    """A faster decay says that the source has gone, in units of this many empty rooms' sources."""
    breathing_gain: float = 2.7
    """The log likelihood ratio for each e-fold of source above what only people give."""
    breath_over_empty: float = 6.0
    """To be beyond doubt, a noisy sensor's source must be this many times an empty room's."""
    sealed_air_changes: float = 0.05
    """The slowest that any empty room clears."""
    shortest_co2_lag_h: Annotated[float, Fitted(0.012, 0.05)] = 0.025
    noise_for_an_hour: Annotated[float, Fitted(50, 200)] = 100.0
    """Smoothing grows with the sensor's noise, to an hour at this noise in ppm x sqrt(h)."""
    count_lag_h: Annotated[float, Fitted(0.02, 0.12)] = 0.06
    learned_air_share: Annotated[float, Fitted(0.2, 1.2)] = 0.6
    """Counting takes this share of the air changes that were learned from decays."""
    in_use_air_gain: Annotated[float, Fitted(0.5, 2)] = 1.0
    metered_in_use_air_gain: Annotated[float, Fitted(0, 1)] = 0.5
    """Times the air that use adds in this kind of room: without, and with, a measured airflow."""
    open_damper_air_changes: Annotated[float, Fitted(2.5, 8)] = 5.0
    open_window_air_changes: Annotated[float, Fitted(1, 4)] = 2.0

    # A stay, as on/off sensors show it.
    unseen_h: Annotated[float, Fitted(0.1, 0.4)] = 0.2
    """Someone who has tripped no sensor must have come and kept still for about this long."""
    watched_prior: Annotated[float, Fitted(-4.5, -2)] = -3.2
    """Where on/off sensors say who has come, the clock's log odds count at most this."""
    still_share: Annotated[float, Fitted(0.008, 0.03)] = 0.017
    asleep_share: Annotated[float, Fitted(0.002, 0.008)] = 0.004
    """Someone still, and a sleeper, trip sensors at these shares of a moving person's rate."""
    gone_after_leaving: Annotated[float, Fitted(0.35, 0.75)] = 0.55
    gone_after_arriving: Annotated[float, Fitted(0.1, 0.45)] = 0.25
    """After a door, the chance that nobody is in: if someone was in before, and if nobody was."""
    still_after_door: float = 0.03
    """Someone may have stayed behind, and be keeping still."""
    asleep_after_door: Annotated[float, Fitted(0.05, 0.2)] = 0.1
    past_shut_door: Annotated[float, Fitted(0.03, 0.14)] = 0.07
    """Doors lose events and there are other ways out, so a shut one leaves this much traffic."""
    night_leaving_share: Annotated[float, Fitted(0.07, 0.3)] = 0.15
    doze_rate: Annotated[float, Fitted(1, 4)] = 2.0
    doze_rate_by_day: float = 0.03
    """People take naps, and work nights."""
    wake_rate_by_day: Annotated[float, Fitted(0.5, 2)] = 1.0
    wake_rate_at_night: Annotated[float, Fitted(0.04, 0.16)] = 0.08
    empty_bed_rate: Annotated[float, Fitted(1, 4)] = 2.0
    """How fast a presence sensor that is off tells against a sleeper, if it is on most nights."""
    empty_radar_rate: float = 15.0
    held_rate: float = 2.4
    away_rate: float = 4.0
    """How fast these tell: a room's presence sensor that is off, one that is on, absent phones."""
    pet_rate: float = 0.3
    doubted_rate: float = 4.0
    """How often a pet trips a motion sensor, and what is assumed while motion is in doubt."""
    stayed_up_odds: float = 0.05
    """Over these odds, motion after the household's bedtime is not put down to a pet."""
    forget_h: float = 1.5
    """Unobserved, what was known of a stay fades over this long."""


FITTED = Parameters(**json.loads(FILE.read_text(encoding="utf-8")))
