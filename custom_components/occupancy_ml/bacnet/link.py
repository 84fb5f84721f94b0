"""A zone's side of BACnet: what it has read, and what became of its commands."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from ..control.zone import ZoneControl
from ..core.control import Mode
from ..listeners import Listeners
from .modes import ModeNumbers
from .settings import Binding, Output, ZoneBindings


class CommandStatus(StrEnum):
    """What became of a command, with what most needs the user's eye first."""

    FAULT = "fault"
    OFFLINE = "offline"
    OVERRIDDEN = "overridden"
    PENDING = "pending"
    FOLLOWING = "following"
    RELEASED = "released"
    DRY_RUN = "dry_run"


@dataclass(frozen=True, slots=True)
class Outcome:
    """The state of one bound point."""

    status: CommandStatus
    value: str | None = None
    """What is or would be written, in the point's own unit."""
    detail: str | None = None
    overridden_at: int | None = None


class ZoneLink:
    """Holds what the network side and a zone's entities share."""

    def __init__(self, control: ZoneControl, modes: ModeNumbers) -> None:
        self.control, self.device_modes = control, modes
        self.bindings = ZoneBindings()
        self.can_be_overridden = False
        self.readings: dict[str, float | None] = {}
        self.outcomes: dict[str, Outcome] = {}
        """Both are by the binding's key."""
        self.listeners = Listeners()

    @property
    def name(self) -> str:
        """The zone's name."""
        return self.control.settings.name

    @property
    def modes(self) -> ModeNumbers:
        """The mode numbers of the zone's controllers."""
        return self.bindings.modes(self.device_modes)

    @property
    def status(self) -> CommandStatus:
        """The status of the output that most needs the user's eye."""
        found = {self.outcome(binding).status for binding in self.bindings.outputs}
        return next((s for s in CommandStatus if s in found), CommandStatus.DRY_RUN)

    @property
    def attributes(self) -> dict[str, Any]:
        """What is or would be written to each point, and who outranks us."""
        outputs = self.bindings.outputs
        ranks = [rank for binding in outputs if (rank := self.outcome(binding).overridden_at)]
        return {
            "priority": self.bindings.priority,
            "overridden_at": min(ranks, default=None),
            "points": {binding.point.key: self.describe(binding) for binding in outputs},
        }

    def reading(self, key: str) -> float | None:
        """Return an input's value in its quantity's own unit."""
        return self.readings.get(key)

    def outcome(self, binding: Binding[Output]) -> Outcome:
        """Return what became of an output."""
        return self.outcomes.get(binding.key, Outcome(CommandStatus.PENDING))

    def describe(self, binding: Binding[Output]) -> str:
        """Return an output's value and any trouble, in words."""
        outcome = self.outcome(binding)
        return ", ".join(filter(None, (outcome.value, outcome.detail))) or "nothing"

    def show_outcome(self, binding: Binding[Output], outcome: Outcome) -> None:
        """Take note of what became of an output."""
        if outcome != self.outcomes.get(binding.key):
            self.outcomes[binding.key] = outcome
            self.control.controllers_follow = self.status is CommandStatus.FOLLOWING
            self.listeners.async_notify()

    def show_reading(self, key: str, value: float | None) -> None:
        """Take note of an input's value."""
        if value != self.readings.get(key):
            self.readings[key] = value
            self.listeners.async_notify()

    def set_override(self, mode: Mode | None) -> None:
        """Pass on the mode that the BMS commands."""
        if mode is not self.control.override:
            self.control.override = mode
            self.control.async_decide()
            self.listeners.async_notify()
