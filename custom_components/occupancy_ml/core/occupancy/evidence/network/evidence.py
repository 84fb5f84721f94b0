"""Runs the network on a zone's sources, at each five-minute mark."""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np

from ....config import ZoneConfig
from ....inputs import Inputs
from ....stored import Persistent, Stored
from ..source import NumericSource
from .history import RESTART_STEPS, STEP_S, STEPS_PER_H, SignalHistory
from .layers import NETWORK
from .saved_history import dump_history, load_history
from .situation import setting_of


class NetworkEvidence(Persistent):
    """Keeps the signals' history, and the network's latest outputs."""

    slot: Annotated[int, Stored("slot")]
    prior: Annotated[float, Stored("prior")]
    log_counts: Annotated[tuple[float, ...], Stored("log_counts")]

    def __init__(
        self, config: ZoneConfig, inputs: Inputs, sources: Sequence[NumericSource]
    ) -> None:
        self._config, self._inputs, self._sources = config, inputs, sources
        self._senses = np.array([source.sense for source in sources], int)
        self.history = SignalHistory(self._senses)
        self.slot, self.prior = 0, 0.0
        self.log_counts = (0.0, 0.0, 0.0)
        """The logs of the count's low quantile, its median and its high quantile."""

    def step(
        self, now: float, week_hour: float, usual: float, reporting: Sequence[NumericSource]
    ) -> bool:
        """Give each source its ratio and its share if that is due. Return whether it was."""
        steps = int(now // STEP_S) - self.slot
        # With nothing to read, only the prior and the count move, and slowly.
        if 0 <= steps < (1 if reporting else STEPS_PER_H):
            return False
        self.slot += steps
        setting = setting_of(self._config, self._inputs, week_hour, usual)
        if self._sources:
            self._advance(steps, int(week_hour), setting.air_changes)
        places, senses = [each.place for each in reporting], [each.sense for each in reporting]
        weights = [each.echo.independence / senses.count(each.sense) for each in reporting]
        features = self.history.features().take(places, axis=0)
        said = NETWORK(features, senses, np.array(weights), np.array(setting.features()))
        self.prior = said.prior
        for source, ratio, share in zip(reporting, said.ratios, said.shares, strict=True):
            source.network_ratio, source.network_share = ratio, share
        self.log_counts = tuple(said.log_counts)
        return True

    def _advance(self, steps: int, week_hour: int, air_changes: float) -> None:
        history = self.history
        if 0 < steps < RESTART_STEPS:
            for _ in range(steps - 1):  # the last readings held, as they do between reports
                history.advance(history.held(), air_changes, history.week_hour)
        else:
            history.interrupt()
        history.advance(np.array([each.signal() for each in self._sources]), air_changes, week_hour)

    @property
    def _saved_history(self) -> Annotated[Any, Stored("history")]:
        return dump_history(self.history, [source.key for source in self._sources])

    @_saved_history.setter
    def _saved_history(self, state: Any) -> None:
        load_history(self.history, [source.key for source in self._sources], state)
