"""From estimates to setpoints and ventilation.

A `Controller` for each zone turns a `Situation` into a `Decision`. A `Thermostat` or `Fan` for each
device turns the decisions of its zones into writes, and gives the user's setting back afterwards:

    decision = controller.decide(Situation(time=now, estimate=estimate, ...))
    step = thermostat.step(now, ClimateState(...), [decision] if control_is_on else [])
    save(thermostat.to_state())  # durably, if there is a write
    send(step.write)

`keep_zones_open` goes between the two where zones share a heat pump.
"""

from .climate import ClimateState, ClimateWrite
from .controller import Controller
from .decision import ControlReason, Decision, Mode, Notice, Setpoints, Situation
from .device import HAND_HOLD_S, Device, Status, Step
from .fan import MINIMUM_RUN_S, Fan
from .heat_pump import MINIMUM_OPEN_ZONES, keep_zones_open
from .settings import SETTING_RANGES, ControlSettings
from .thermostat import Thermostat

__all__ = [
    "HAND_HOLD_S",
    "MINIMUM_OPEN_ZONES",
    "MINIMUM_RUN_S",
    "SETTING_RANGES",
    "ClimateState",
    "ClimateWrite",
    "ControlReason",
    "ControlSettings",
    "Controller",
    "Decision",
    "Device",
    "Fan",
    "Mode",
    "Notice",
    "Setpoints",
    "Situation",
    "Status",
    "Step",
    "Thermostat",
    "keep_zones_open",
]
