"""The setpoint that a thermostat should have, given the zones that it serves."""

from collections.abc import Sequence

from .climate import ClimateState, Side
from .decision import Decision
from .loan import Loan
from .settings import HEAT_PUMP_SETBACK_K

# Auxiliary heat commonly starts once the room is 1.1 to 1.7 K short of its setpoint.
RAMP_LEAD_K = 1.0
# A ramp goes on at this pace even if the room does not follow, so that comfort always comes.
STALLED_RAMP_S_PER_K = 7200.0
# The pace where the thermostat does not tell the room's temperature.
BLIND_RAMP_S_PER_K = 3600.0


def setpoint_for(
    side: Side, loan: Loan[float], now: float, state: ClimateState, decisions: Sequence[Decision]
) -> float:
    """Return the heating or cooling setpoint in C, between the user's setting and the limits."""
    if side is Side.HEAT:
        outward, setback_k = -1, min(decision.heating_setback_k for decision in decisions)
        room_k = loan.own - max(decision.frost_c for decision in decisions)
    else:
        outward, setback_k = 1, min(decision.cooling_setback_k for decision in decisions)
        room_k = min(decision.overheat_c for decision in decisions) - loan.own
    if side is Side.HEAT and loan.borrowed and any(decision.heat_pump for decision in decisions):
        setback_k = max(setback_k, loan.own - _ramp_ceiling_c(loan, now, state))
    setback_k = min(setback_k, room_k)
    if setback_k < state.step_k / 2:
        return loan.own
    setpoint_c = state.snapped_c(loan.own + outward * setback_k)
    # Rounding must not carry it past a limit.
    if round(outward * (setpoint_c - loan.own) - room_k, 2) > 0:
        setpoint_c -= outward * state.step_k
    return state.allowed_c(setpoint_c) if outward * (setpoint_c - loan.own) > 0 else loan.own


def _ramp_ceiling_c(loan: Loan[float], now: float, state: ClimateState) -> float:
    """Return the highest heating setpoint that keeps a heat pump's auxiliary heat off."""
    s_per_k = BLIND_RAMP_S_PER_K if state.current_temperature is None else STALLED_RAMP_S_PER_K
    due = now - loan.sent_at >= s_per_k * state.step_k
    paced_c = loan.wanted + due * state.step_k
    if state.current_temperature is None:
        # The room is taken to have stayed near its setback, whatever a window made us write.
        return max(paced_c, loan.own - HEAT_PUMP_SETBACK_K)
    # Less half a step, since the setpoint is then rounded to the nearest.
    lead_c = state.to_celsius(state.current_temperature) + RAMP_LEAD_K - state.step_k / 2 + 0.01
    return max(lead_c, paced_c)
