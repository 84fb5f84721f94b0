"""One zone's control decision."""

from math import ceil, floor, inf
from typing import Annotated, NamedTuple, Self

from ..config import ZoneConfig
from ..stored import Persistent, Stored
from .decision import ControlReason, Decision, Mode, Notice, Setpoints, Situation
from .limits import SafetyLimits
from .plan import Plan
from .planner import Planner
from .price import TradeOff, price_of_discomfort
from .recovery import Recovery
from .settings import SETBACK_STEP_K, ControlSettings
from .ventilation import Ventilation

# The longest that someone who comes unexpectedly should wait for comfort, at the dial's two ends.
RECOVERY_S = (3600.0, 8 * 3600.0)
# The recovery rate moves a little with each reading; plans follow it once it is off by this share.
RATE_TOLERANCE = 0.15
# A zone this far beyond comfort shows which of heating and cooling it needs.
NEEDS_SIDE_K = 0.25
# A predicted time is shown to this precision, and stays put until it is wrong by three steps.
TIME_STEP_S = 300.0

_FOR_PEOPLE = (Mode.OCCUPIED, Mode.NIGHT)
_SET_BACK = (Mode.STANDBY, Mode.UNOCCUPIED)

_Sides = tuple[float | None, float | None]
"""A figure for heating and one for cooling."""


class _Thermal(NamedTuple):
    """What follows from the temperatures."""

    heat_c: float
    cool_c: float
    loads_k: _Sides
    gaps_k: _Sides
    trade_off: TradeOff
    gap_k: float
    """How far the zone has to recover, on the side that it needs."""


class Controller(Persistent):
    """Decides how one zone is heated, cooled and ventilated. It writes to nothing.

    Call `decide` about every minute and whenever the estimate changes, whether or not control is
    switched on. `to_state` holds what was learned, and any boost or hold. To change the settings,
    restore that into a new controller.
    """

    _planner: Annotated[Planner, Stored("planner")]
    _limits: Annotated[SafetyLimits, Stored("limits")]
    _heating: Annotated[Recovery, Stored("heating")]
    _cooling: Annotated[Recovery, Stored("cooling")]
    _deepest_k: Annotated[list[float], Stored("deepest_k")]
    _cools: Annotated[bool, Stored("cools", since="0.2.0")]
    _s_per_k: Annotated[float, Stored("s_per_k", since="0.2.0")]
    _thermal: _Thermal
    _decision: Decision

    def __init__(self, config: ZoneConfig, settings: ControlSettings | None = None) -> None:
        self.settings = settings = settings or ControlSettings()
        self._planner = Planner(config, settings)
        self._ventilation = Ventilation(config, settings)
        self._limits = SafetyLimits()
        self._heating, self._cooling = Recovery(), Recovery()
        self._deepest_k = [0.0, 0.0]
        self._plan = Plan(None, ControlReason.OCCUPANCY_UNKNOWN)
        self._next_change: float | None = None
        self._recovery_s = settings.dial(*RECOVERY_S)
        self._cools, self._s_per_k = False, 0.0
        self._price = price_of_discomfort(config, settings)
        self._read: tuple[Setpoints, float | None, float | None] | None = None
        self._decided_on: object = None

    @property
    def has_learned(self) -> bool:
        """Whether the zone has been watched for long enough to go by its routine."""
        return self._planner.expectations.routine.has_learned

    def boost(self, until: float) -> None:
        """Give comfort and full ventilation until a time, whoever is there."""
        self._planner.command = Plan(Mode.OCCUPIED, ControlReason.BOOST, until)

    def hold(self, until: float | None, mode: Mode | None = None) -> None:
        """Keep a mode, by default the present one, until a time or else until `resume`."""
        mode = mode or self._plan.mode or Mode.OCCUPIED
        self._planner.command = Plan(mode, ControlReason.HOLD, inf if until is None else until)

    def resume(self) -> None:
        """End a boost or hold."""
        self._planner.command = None

    def take_over(self, previous: Self) -> None:
        """Replace a controller: keep its boost or hold and who is there, but not its learning."""
        self._planner.take_over(previous._planner)
        self._limits = previous._limits

    def forget_corrections(self) -> None:
        """Take back what the user's corrections did to the present or the last stay."""
        self._planner.forget_corrections()

    def recovery_k_per_h(self, situation: Situation) -> tuple[float, float]:
        """Return how fast the zone is expected to warm and to cool in this weather."""
        heat_load_k, cool_load_k = _beyond(situation.outdoor_c, *situation.comfort.completed())
        return 3600 / self._heating.s_per_k(heat_load_k), 3600 / self._cooling.s_per_k(cool_load_k)

    def decide(self, situation: Situation) -> Decision:
        """Return what the zone needs now."""
        now, settings, planner = situation.time, self.settings, self._planner
        # Most calls find the temperatures as they were.
        if (readings := (situation.comfort, situation.indoor_c, situation.outdoor_c)) != self._read:
            self._read, self._thermal = readings, self._weigh(*readings)
        heat_c, cool_c, loads_k, gaps_k, trade_off, gap_k = self._thermal
        plan = planner.plan(situation, trade_off, gap_k)
        self._follow(plan, now)
        self._limits.update(situation, settings)
        notices = self._limits.notices
        heating_k, cooling_k, reason = 0.0, 0.0, plan.reason
        share = speed = flow_l_s = None
        if plan.mode is not None:
            heating_k, cooling_k = self._setbacks(plan)
            heating_k, cooling_k, reason = self._limits.apply(
                now, heating_k, cooling_k, reason, people_in=plan.mode in _FOR_PEOPLE
            )
            share, flow_l_s = self._ventilation.demand(
                situation, plan.mode, plan.reason, settings.co2_limit_ppm, closed=planner.closed
            )
            speed = self._ventilation.fan_speed
        elif planner.stay.lost(now):
            notices |= {Notice.OCCUPANCY_UNKNOWN}
        wanted = plan.mode not in _SET_BACK and reason is not ControlReason.WINDOW_OPEN
        if reason is not plan.reason and reason is not ControlReason.WINDOW_OPEN:
            # Humidity ends only the cooling setback, which is no ground to heat a cool room.
            wanted = wanted or not heating_k or (not cooling_k and (gaps_k[0] or 0.0) <= 0)
        heating_k = min(heating_k, max(heat_c - settings.frost_c, 0.0))
        cooling_k = min(cooling_k, max(settings.overheat_c - cool_c, 0.0))

        if not situation.followed or situation.window_open:
            gaps_k = None, None
        heated = self._heating.watch(now, gaps_k[0], loads_k[0], set_back=heating_k > 0)
        if self._cooling.watch(now, gaps_k[1], loads_k[1], set_back=cooling_k > 0) or heated:
            self._read = None
        # Making a decision costs a third of this call, and most are the same as the last.
        temperatures = heat_c, cool_c, heating_k, cooling_k
        air = share, speed, flow_l_s
        grounds = plan.mode, reason, self._next_change, temperatures, wanted, air, notices
        if grounds != self._decided_on:
            self._decided_on = grounds
            self._decision = Decision(
                mode=plan.mode,
                reason=reason,
                next_change=self._next_change,
                heating_c=round(heat_c - heating_k, 2),
                cooling_c=round(cool_c + cooling_k, 2),
                heating_setback_k=heating_k,
                cooling_setback_k=cooling_k,
                conditioning_wanted=wanted,
                ventilation=share,
                fan_speed=speed,
                outdoor_air_l_s=flow_l_s,
                notices=notices,
                heat_pump=settings.heat_pump,
                frost_c=settings.frost_c,
                overheat_c=settings.overheat_c,
            )
        return self._decision

    def _weigh(
        self, comfort: Setpoints, indoor_c: float | None, outdoor_c: float | None
    ) -> _Thermal:
        """Bring the deepest setbacks and the recovery rate up to date with the temperatures."""
        heat_c, cool_c = comfort.completed()
        loads_k, gaps_k = _beyond(outdoor_c, heat_c, cool_c), _beyond(indoor_c, heat_c, cool_c)
        rates = self._heating.s_per_k(loads_k[0]), self._cooling.s_per_k(loads_k[1])
        self._deepest_k = [*map(self._reach_k, rates, self._deepest_k)]
        cold_k, hot_k = loads_k if indoor_c is None else gaps_k
        if comfort.cool_c is None and comfort.heat_c is not None and not self._cooling.was_timed:
            self._cools = False  # however sunny the room, nothing cools it
        elif cold_k is not None and hot_k is not None and max(cold_k, hot_k) > NEEDS_SIDE_K:
            self._cools = hot_k > cold_k
        side = int(self._cools)
        if abs(rates[side] - self._s_per_k) > RATE_TOLERANCE * rates[side]:
            self._s_per_k = rates[side]
        deepest_k, gap_k = self._deepest_k[side], gaps_k[side]
        # A room beyond its setback has a thermostat that does not work this side.
        gap_k = deepest_k if gap_k is None else min(max(gap_k, 0.0), deepest_k)
        trade_off = TradeOff(self._price, self._s_per_k, deepest_k)
        return _Thermal(heat_c, cool_c, loads_k, gaps_k, trade_off, gap_k)

    def _reach_k(self, s_per_k: float, present_k: float) -> float:
        """Return the deepest setback that can be recovered from in time."""
        reach_k, deepest_k = self._recovery_s / s_per_k, self.settings.deepest_k
        if reach_k >= deepest_k:
            return deepest_k
        # Weather moves the reach a little all day; follow it only once it is well off.
        if not present_k - SETBACK_STEP_K / 2 <= reach_k < present_k + 2 * SETBACK_STEP_K:
            present_k = floor(reach_k / SETBACK_STEP_K) * SETBACK_STEP_K
        return min(max(present_k, self.settings.standby_k), deepest_k)

    def _setbacks(self, plan: Plan) -> tuple[float, float]:
        heating_k = cooling_k = plan.setback_k
        if plan.mode is Mode.UNOCCUPIED:
            heating_k, cooling_k = self._deepest_k
        elif plan.mode is Mode.STANDBY and not plan.setback_k:
            heating_k = cooling_k = self.settings.standby_k
        # Whoever asks for the occupied mode at night wants the day's comfort.
        if plan.mode is Mode.NIGHT or (self._planner.night and plan.mode is not Mode.OCCUPIED):
            heating_k = max(heating_k, min(self.settings.night_setback_k, self.settings.deepest_k))
        return heating_k, cooling_k

    def _follow(self, plan: Plan, now: float) -> None:
        """Note the plan, and keep the time of its end from jittering."""
        shown = self._next_change
        if plan.until == inf:
            self._next_change = None
        elif plan is self._planner.command:
            self._next_change = plan.until
        elif (
            shown is None
            or shown <= now
            or plan.reason is not self._plan.reason
            or abs(plan.until - shown) > max(3 * TIME_STEP_S, (plan.until - now) / 4)
        ):
            self._next_change = ceil(plan.until / TIME_STEP_S) * TIME_STEP_S
        self._plan = plan

    def _after_restore(self) -> None:
        self._read = None


def _beyond(temperature_c: float | None, heat_c: float, cool_c: float) -> _Sides:
    """Return how far a temperature is below the heating setpoint, and above the cooling one."""
    if temperature_c is None:
        return None, None
    return heat_c - temperature_c, temperature_c - cool_c
