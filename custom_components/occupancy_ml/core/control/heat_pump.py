"""A heat pump needs enough open zones to take its heat, or it cycles and wears."""

from collections.abc import Mapping
from dataclasses import replace

from .decision import ControlReason, Decision

MINIMUM_OPEN_ZONES = 2


def keep_zones_open(
    decisions: Mapping[str, Decision], minimum: int = MINIMUM_OPEN_ZONES
) -> dict[str, Decision]:
    """Return the decisions, with enough heat pump zones at comfort while any of them needs it.

    Pass the zones that are under control, by any stable key. Those without a heat pump come back
    unchanged. The zones nearest to comfort are opened first, and never one with an open window.
    """
    served = {key: decision for key, decision in decisions.items() if decision.heat_pump}
    open_count = sum(decision.conditioning_wanted for decision in served.values())
    spare = sorted(
        (decision.heating_setback_k, key)
        for key, decision in served.items()
        if not decision.conditioning_wanted and decision.reason is not ControlReason.WINDOW_OPEN
    )
    lacking = max(minimum - open_count, 0) if open_count else 0
    return {**decisions, **{key: _opened(served[key]) for _, key in spare[:lacking]}}


def _opened(decision: Decision) -> Decision:
    return replace(
        decision,
        reason=ControlReason.HEAT_PUMP_MINIMUM,
        heating_c=round(decision.heating_c + decision.heating_setback_k, 2),
        cooling_c=round(decision.cooling_c - decision.cooling_setback_k, 2),
        heating_setback_k=0.0,
        cooling_setback_k=0.0,
        conditioning_wanted=True,
    )
