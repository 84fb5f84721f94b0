"""A thermostat as Home Assistant shows it, and what can be written to one."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from .decision import Decision, Mode

# Presets that save energy, from the least to the most.
_SAVING_PRESETS = ("sleep", "eco", "away", "frost")


class Side(StrEnum):
    """Which of a thermostat's values is meant."""

    HEAT = "heat"
    COOL = "cool"
    PRESET = "preset"


@dataclass(frozen=True, slots=True, kw_only=True)
class ClimateState:
    """A `climate` entity's state and attributes. Temperatures are in the unit that it shows."""

    hvac_mode: str
    temperature: float | None = None
    target_temp_low: float | None = None
    target_temp_high: float | None = None
    current_temperature: float | None = None
    preset_mode: str | None = None
    preset_modes: Sequence[str] = ()
    target_temp_step: float | None = None
    """None is 0.5 C or 1 F."""
    min_temp: float | None = None
    max_temp: float | None = None
    fahrenheit: bool = False

    @property
    def step_k(self) -> float:
        """The smallest change of a setpoint."""
        return self._step / 1.8 if self.fahrenheit else self._step

    @property
    def _step(self) -> float:
        return self.target_temp_step or (1.0 if self.fahrenheit else 0.5)

    def to_celsius(self, value: float) -> float:
        """Convert from the entity's unit."""
        return (value - 32) / 1.8 if self.fahrenheit else value

    def from_celsius(self, value_c: float) -> float:
        """Convert to the entity's unit."""
        return round(value_c * 1.8 + 32 if self.fahrenheit else value_c, 2)

    def allowed_c(self, value_c: float) -> float:
        """Return the nearest setpoint within the entity's range."""
        if self.min_temp is not None:
            value_c = max(value_c, self.to_celsius(self.min_temp))
        return value_c if self.max_temp is None else min(value_c, self.to_celsius(self.max_temp))

    def snapped_c(self, value_c: float) -> float:
        """Return the nearest setpoint that is a whole number of steps."""
        return self.to_celsius(round(self.from_celsius(value_c) / self._step) * self._step)

    def setpoints_c(self) -> dict[Side, float]:
        """Return the setpoints that act in this HVAC mode.

        A single setpoint in an automatic mode is left out: whichever way it moved, the device
        would spend energy to follow it.
        """
        shown = {Side.HEAT: self.target_temp_low, Side.COOL: self.target_temp_high}
        if self.hvac_mode in (Side.HEAT, Side.COOL) and self.temperature is not None:
            shown = {Side(self.hvac_mode): self.temperature}
        elif self.hvac_mode in ("dry", "fan_only") or None in shown.values():
            return {}
        return {side: self.to_celsius(value) for side, value in shown.items() if value is not None}

    def presets(self) -> dict[Side, str]:
        """Return the present preset, if another could set it back and this one be put back."""
        present = self.preset_mode or "none"
        usable = present in self.preset_modes and not {"eco", "away"}.isdisjoint(self.preset_modes)
        return {Side.PRESET: present} if usable else {}

    def preset_for(self, decisions: Sequence[Decision], own: str) -> str:
        """Return the preset that serves the neediest zone. It never spends more than the user's."""
        choices = []
        for decision in decisions:
            names: tuple[str, ...] = ("eco",) if decision.mode is Mode.STANDBY else ("away", "eco")
            if decision.conditioning_wanted:
                asleep = decision.mode is Mode.NIGHT and decision.heating_setback_k > 0
                names = ("sleep",) if asleep else ()
            choices.append(next((name for name in names if name in self.preset_modes), own))
        return max(own, min(choices, key=preset_depth), key=preset_depth)


def preset_depth(preset: str) -> int:
    """Return how far from comfort a preset is, as a rank."""
    return _SAVING_PRESETS.index(preset) + 1 if preset in _SAVING_PRESETS else 0


@dataclass(frozen=True, slots=True, kw_only=True)
class ClimateWrite:
    """One call, in the entity's unit. The fields that are not None are its data.

    With `preset_mode` it is `climate.set_preset_mode`, and otherwise `climate.set_temperature`.
    """

    temperature: float | None = None
    target_temp_low: float | None = None
    target_temp_high: float | None = None
    preset_mode: str | None = None
