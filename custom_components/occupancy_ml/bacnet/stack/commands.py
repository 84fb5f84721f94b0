"""Commanding a controller's point, and giving it back."""

from dataclasses import replace
from math import inf, isclose
from time import monotonic

from ...core.errors import OccupancyError
from .. import timing
from ..fit import PointInfo, check_output, in_words, output_value
from ..link import CommandStatus, Outcome, ZoneLink
from ..memory import Claim, Memory
from ..references import PointReference
from ..settings import Binding, Output
from .controller import Controller
from .station import NoAnswerError, RefusedError

# A controller may round a setpoint to whole degrees, or an airflow to a few percent.
ROUNDING, RELATIVE_ROUNDING = 0.5, 0.02


def _same(one: float | None, other: float | None) -> bool:
    """Compare as far as the 32 bits of a REAL allow."""
    return one is not None and other is not None and isclose(one, other, rel_tol=1e-6)


def _near(value: float, present: float, point: PointReference) -> bool:
    """Return whether a point's value may be what the controller made of ours."""
    if not point.kind.is_analog:
        return value == present
    return isclose(value, present, rel_tol=RELATIVE_ROUNDING, abs_tol=ROUNDING)


def _is_ours(present: float, claim: Claim, point: PointReference) -> bool:
    """Return whether a point with no priority array holds a value that we left in it."""
    return any(_same(present, value) for value in claim.written) or (
        len(claim.written) > 1 and _near(claim.written[-1], present, point)
    )


async def async_release(controller: Controller, memory: Memory, point: PointReference) -> None:
    """Relinquish our priority only, or put a value back if ours is still there."""
    claim = memory.claims[point]
    try:
        if claim.own_value is None:
            await controller.async_write(point, None, claim.priority)
        elif _is_ours(await controller.async_value(point), claim, point):
            await controller.async_write(point, claim.own_value, claim.priority)
    except RefusedError as error:
        if error.code != "unknown-object":
            raise
    del memory.claims[point]


class Command:
    """One output of one zone. It writes at the zone's priority, and never at another."""

    def __init__(
        self, controller: Controller, memory: Memory, link: ZoneLink, binding: Binding[Output]
    ) -> None:
        self._controller, self._memory, self.link, self.binding = controller, memory, link, binding
        self._point = binding.point
        self._sent: float | None = None
        self._echo: float | None = None
        """What the controller made of it."""
        self._checked_at = -inf

    def check_soon(self) -> None:
        """Read the point back at the next step."""
        self._checked_at = -inf

    async def async_step(self) -> None:
        """Bring the point in line with the zone's decision, and show what became of it."""
        try:
            outcome = await self._async_follow()
        except NoAnswerError:
            raise
        except OccupancyError as error:
            outcome = Outcome(CommandStatus.FAULT, detail=str(error))
        self.link.show_outcome(self.binding, outcome)

    async def _async_follow(self) -> Outcome:
        link, role = self.link, self.binding.role
        try:
            info = await self._controller.async_describe(self._point)
            check_output(role, info, link.modes)
        except NoAnswerError:
            raise
        except OccupancyError:
            await self._async_let_go()
            raise
        value = output_value(role, info, link.decision, link.modes)
        words = None if value is None else in_words(value, info)
        if not link.control.drives_controllers:
            await self._async_let_go()
            return Outcome(CommandStatus.DRY_RUN, words)
        if value is None:
            await self._async_let_go()
            return Outcome(CommandStatus.RELEASED)
        claim = self._memory.claims.get(self._point)
        if claim and (claim.priority, claim.own_value is None) != (
            link.bindings.priority,
            info.commandable,
        ):
            await self._async_let_go()
        if value == self._sent and monotonic() - self._checked_at < timing.CHECK_S:
            return link.outcome(self.binding)
        try:
            keep = self._async_keep_slot if info.commandable else self._async_keep_value
            outcome = await keep(value, info)
        except RefusedError as error:
            # Our last command must not outlive its reason. The new one is tried at each check.
            await self._async_let_go()
            outcome = Outcome(CommandStatus.FAULT, detail=str(error))
        self._sent, self._checked_at = value, monotonic()
        return replace(outcome, value=words)

    async def _async_let_go(self) -> None:
        self._sent = self._echo = None
        if self._point in self._memory.claims:
            await async_release(self._controller, self._memory, self._point)

    async def _async_keep_slot(self, value: float, info: PointInfo) -> Outcome:
        controller, point, priority = self._controller, self._point, self.link.bindings.priority
        slots = await controller.async_priorities(point) if value == self._sent else None
        if slots is None or not _same(slots[priority - 1], self._echo):  # as after a reboot
            await self._async_claim_and_write(Claim(priority), value)
            slots = await controller.async_priorities(point)
            self._echo = slots[priority - 1]
        for rank, slot in enumerate(slots[: priority - 1], 1):
            if slot is not None:
                return Outcome(CommandStatus.OVERRIDDEN, None, f"overridden at {rank}", rank)
        return self._read_back(value, await controller.async_value(point), info)

    async def _async_keep_value(self, value: float, info: PointInfo) -> Outcome:
        controller, point, priority = self._controller, self._point, self.link.bindings.priority
        if self.binding.role is Output.HEARTBEAT:  # an old beat is nothing to put back
            await controller.async_write(point, value, priority)
            return Outcome(CommandStatus.FOLLOWING)
        present, claim = await controller.async_value(point), self._memory.claims.get(point)
        ours = claim is not None and _is_ours(present, claim, point)
        if value == self._sent and self._echo is not None and not ours:
            # Someone has changed it. That is now the value to keep, until the zone's need changes.
            self._memory.claims.pop(point, None)
            return Outcome(CommandStatus.OVERRIDDEN, None, f"changed to {in_words(present, info)}")
        if value != self._sent or not _same(present, self._echo):
            own_value = claim.own_value if claim and ours else present
            claim = Claim(priority, own_value, (present, value))
            await self._async_claim_and_write(claim, value)
            before, present = present, await controller.async_value(point)
            self._echo = present
            # A gateway may show a write only later, which must not pass for someone's change.
            shown = _same(present, value) or not _same(present, before)
            written = (present,) if shown and _near(value, present, point) else (present, value)
            self._memory.claims[point] = replace(claim, written=written)
        return self._read_back(value, present, info)

    async def _async_claim_and_write(self, claim: Claim, value: float) -> None:
        claims = self._memory.claims
        before, claims[self._point] = claims.get(self._point), claim
        # If no answer comes, the write may have gone through or not.
        self._sent = None
        if not await self._memory.async_save():
            if before is None:
                del claims[self._point]
            await self._async_let_go()
            raise OccupancyError("nothing is written while the disk cannot be written")
        await self._controller.async_write(self._point, value, claim.priority)

    def _read_back(self, value: float, present: float, info: PointInfo) -> Outcome:
        if _near(value, present, self._point):
            return Outcome(CommandStatus.FOLLOWING)
        return Outcome(CommandStatus.FAULT, detail=f"it reads back {in_words(present, info)}")
