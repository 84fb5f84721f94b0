"""Adds up what the numeric sources say.

    share = network gain x the network's share + the sense's gain x the physical ratio
    L     = the sum of the shares, which are what Why shows

Sources of one sense are averaged, since they repeat each other.
"""

from collections import Counter
from math import log
from operator import attrgetter
from typing import Annotated, Self

from ...config import ZoneConfig
from ...inputs import Inputs
from ...stored import Persistent, State, Stored
from ..context import Context
from ..kinds import KIND_PRIORS
from ..parameters import Parameters
from ..stats import Mean, clamp, sigmoid
from .network.evidence import NetworkEvidence
from .network.history import STEPS_PER_H
from .physics.co2 import MassBalance
from .senses import CO2_UNIT_PPM, SCALES, Sense
from .source import NumericSource
from .upgrade import upgraded_fusion

_EASILY_MISSED = (Sense.SOUND, Sense.POWER, Sense.WIFI)
# The sensors are taken to show nothing until they have done so for about this long.
INFORMATION_GUESS_H, INFORMATION_MEMORY_H = 2.0, 336.0
# A sleeper lights no lamp, makes no sound and draws no power.
_SEEN_ASLEEP = (Sense.CO2, Sense.WIFI)


class EvidenceFusion(Persistent):
    """Gives the prior log odds, the log likelihood ratio and the count."""

    sources: Annotated[dict[str, NumericSource], Stored("sources")]
    network: Annotated[NetworkEvidence, Stored("network")]
    information: Annotated[Mean, Stored("information")]
    leading_key: Annotated[str | None, Stored("leading_source")]

    def __init__(self, config: ZoneConfig, inputs: Inputs, parameters: Parameters) -> None:
        self._parameters, self._has_sleepers = parameters, KIND_PRIORS[config.kind].sleeps
        self.sources = {
            channel.source.key: NumericSource(channel, place, config, inputs, parameters)
            for place, channel in enumerate(inputs.of(*SCALES))
        }
        self.network = NetworkEvidence(config, inputs, list(self.sources.values()))
        self._gains = {
            Sense.CO2: parameters.co2_gain,
            Sense.LIGHT: parameters.light_gain,
            Sense.SOUND: parameters.sound_gain,
            Sense.POWER: parameters.power_gain,
            Sense.WIFI: parameters.wifi_gain,
            Sense.GAS: 0.0,
        }
        self.information = Mean(0, INFORMATION_GUESS_H, INFORMATION_MEMORY_H)
        """How far the sources move the belief from the prior: Kullback-Leibler, in nats."""
        self.leading_key = None
        """The source that last spoke most for someone being here."""
        self.reporting: list[NumericSource] = []
        self.co2_sensors: list[MassBalance] = []
        """Those that are reporting."""
        self._alike = Counter[Sense]()
        self.prior = self.log_ratio = self.log_count = 0.0

    @property
    def is_air_kept_up(self) -> bool:
        """Whether any CO2 sensor's reading is raised, and not falling."""
        return any(sensor.is_kept_up for sensor in self.co2_sensors)

    @property
    def is_air_slow_to_clear(self) -> bool:
        """Whether any CO2 sensor's reading is raised, and falls less than in an empty room."""
        return any(sensor.is_slow_to_clear for sensor in self.co2_sensors)

    def step(self, now: float, week_hour: float, context: Context, motion: float | None) -> bool:
        """Read the sources, and return whether the network has run on any of them.

        `motion` is how fresh a motion sensor's last event is, up to 1.
        """
        self._note_reporting([each for each in self.sources.values() if each.read(now)])
        self._follow_recalibrations()
        has_run = self.network.step(now, week_hour, context.usual, self.reporting)
        for source in self.reporting:
            if source.is_switched:
                ratio = max(source.physical_ratio, source.network_ratio)
                source.echo.follow(ratio, now - context.output_rose_at)
        context.breathing = any(sensor.is_breath for sensor in self.co2_sensors)
        context.stale_air = None
        if self.co2_sensors:
            context.stale_air = any(sensor.stale_air for sensor in self.co2_sensors)
        self._share_out(context, motion)
        if context.breathing:
            self._yield_to_breath()
        self._add_up()
        self._choose_leader()
        return has_run and bool(self.reporting)

    def learn(self, hours: float, *, counted: int | None) -> None:
        """Calibrate the physical levels to a people counter, or else to the network.

        These pseudo-labels never come from the physical levels, which so cannot learn their own
        mistakes. Each run of the network stands for its step, or for `hours` if that is longer.
        """
        parameters, prior = self._parameters, self.network.prior
        hours = max(hours, 1 / STEPS_PER_H)
        if counted is None:
            busy = sigmoid(prior + sum([source.network_share for source in self.reporting]))
            # Someone whom the network misses must not teach what empty looks like.
            empty = (1 - busy) ** parameters.empty_evidence_power
            empty *= sigmoid(-prior) ** parameters.empty_prior_power
        else:
            busy, empty = counted > 0, counted == 0
        self.information.add(_divergence(self.prior + self.log_ratio, self.prior), hours)
        for source in self.reporting:
            source.strength.add(abs(source.share) * self._alike[source.sense], hours)
            for level in source.model.levels.values() if source.model else ():
                level.learn(hours * empty, hours * busy)

    def take_over(self, previous: Self) -> None:
        """Go on from another zone's last hours, or whoever is here would seem the empty room."""
        self.network.history.take_over(previous.network.history)
        self.network.slot, self.leading_key = previous.network.slot - 1, previous.leading_key
        if previous.information.weight > self.information.weight:
            self.information.restore(previous.information.to_state())
        for key, source in self.sources.items():
            known = previous.sources[key].model
            if source.model and source.model.floor and known and known.floor:
                source.model.floor.start_from(known.floor)

    def migrate(self, state: State) -> State:
        """Take up what 0.1.0 learned of each sensor."""
        return (
            upgraded_fusion(state, self.to_state(), self.sources) if "sensors" in state else state
        )

    def _after_restore(self) -> None:
        self._note_reporting([each for each in self.sources.values() if each.reading is not None])
        self._add_up()

    def _note_reporting(self, reporting: list[NumericSource]) -> None:
        if reporting != self.reporting:
            self.reporting, self._alike = reporting, Counter(each.sense for each in reporting)
            self.co2_sensors = [s.model for s in reporting if isinstance(s.model, MassBalance)]

    def _follow_recalibrations(self) -> None:
        for source in self.reporting:
            if isinstance(model := source.model, MassBalance) and model.shifts_ppm:
                readings, floor = (shift_ppm / CO2_UNIT_PPM for shift_ppm in model.shifts_ppm)
                self.network.history.shift(source.place, readings, floor)
                model.shifts_ppm = None

    def _share_out(self, context: Context, motion: float | None) -> None:
        parameters, limit, backing = self._parameters, self._parameters.physical_limit, 0.0
        for source in self.reporting:
            sense, network = source.sense, source.network_share
            physical = clamp(self._gains[sense] * source.physical_ratio, -limit, limit)
            is_quiet = network < 0 and sense in _EASILY_MISSED and len(self._alike) > 1
            network *= parameters.quiet_gain if is_quiet else parameters.network_gain
            source.share = network + physical / self._alike[sense] * source.echo.independence
            if self._has_sleepers and source.share < 0 and sense not in _SEEN_ASLEEP:
                source.share *= 1 - context.night
            if not source.is_switched:
                backing += source.share
        # A lamp that may be left on, or may follow us, counts as far as other sensors agree.
        backing = clamp(backing, 0, 1)
        support = 1.0 if motion is None else max(motion, backing)
        for source in self.reporting:
            if source.is_switched and source.share > 0:
                source.share *= support * (1 - source.echo.echo_chance * (1 - backing))

    def _add_up(self) -> None:
        parameters = self._parameters
        self.prior = parameters.prior_gain * self.network.prior + parameters.bias
        self.log_ratio = sum([source.share for source in self.reporting])
        self.log_count = self.network.log_counts[1]
        if self.co2_sensors:  # the geometric mean of the network's count and the mass balance's
            physical = sum([log(each.people) for each in self.co2_sensors]) / len(self.co2_sensors)
            self.log_count += parameters.physical_count_share * (physical - self.log_count)

    def _yield_to_breath(self) -> None:
        against = [s for s in self.reporting if s.share < 0 and s.sense is not Sense.CO2]
        limit = self._parameters.against_breath
        if (total := -sum([source.share for source in against])) > limit:
            for source in against:
                source.share *= limit / total

    def _choose_leader(self) -> None:
        if (best := max(self.reporting, key=attrgetter("share"), default=None)) is None:
            return
        leader = self.sources.get(self.leading_key or "")
        # The leader keeps its place against a near tie, for a steady reason.
        if best.share > 0 and (leader is None or leader.share < best.share / 2):
            self.leading_key = best.key


def _divergence(log_odds: float, prior: float) -> float:
    """Return KL(posterior || prior) of two Bernoulli distributions."""
    log_odds = clamp(log_odds, -30, 30)
    return sigmoid(log_odds) * (log_odds - prior) + log(sigmoid(-log_odds) / sigmoid(-prior))
