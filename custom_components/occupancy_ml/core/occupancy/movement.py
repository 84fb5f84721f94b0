"""What the order of motion, switch and door events says about who is still here."""

from math import expm1

from ..config import ZoneConfig, ZoneKind
from ..estimate import Reason
from ..inputs import Inputs
from ..quantities import Quantity
from .context import Context
from .habits import HABITS
from .saved import NEVER, Saved
from .stats import HOUR_S, Mean
from .stay import Rates, Stay
from .trigger import TRIGGERS, Trigger

# Events of one sensor this close together are one sign of life.
SAME_EVENT_S = 180.0
# Beyond this many events an hour, more sensors only see the same movements.
MOST_EVENTS_PER_H = 20.0
# Someone on their way out trips sensors for this long after the door: of a room, of a home.
DOOR_WAKE_S = (10.0, 60.0)
# After a door, the chance that nobody is in: if someone was in before, and if nobody was.
GONE_AFTER_LEAVING = 0.55
GONE_AFTER_ARRIVING = 0.25
# Others may stay behind, still or asleep.
STILL_AFTER_DOOR = 0.03
ASLEEP_AFTER_DOOR = 0.1
# Doors lose events and there are other ways out, so a shut door leaves this share of the traffic.
PAST_SHUT_DOOR = 0.07
NIGHT_LEAVING_SHARE = 0.15
# Per hour, by day and at night.
DOZE_RATES = (0.03, 2.0)
WAKE_RATES = (1.0, 0.08)
# Per hour: how fast a sensor that is on, one that should be on, and absent phones tell.
HELD_RATE = 2.4
UNSEEN_RATE = 2.0
UNSEEN_IN_ROOM_RATE = 15.0
AWAY_RATE = 4.0
# How often per hour a pet trips a motion sensor, and what is assumed while motion is in doubt.
PET_RATE = 0.3
DOUBTED_RATE = 4.0
# To learn false alarms, a home is taken to be empty once enough other sensors are this silent.
SILENT_AFTER_DOOR_S = 0.3 * HOUR_S
SILENT_BY_DAY_S = 5 * HOUR_S
WITNESSES = 4
# Quiet spells of these lengths behind a shut door teach how long people keep still.
STILL_SPELL_H = (0.25, 4.0)
# Unobserved, what was known of a stay fades over this long.
FORGET_H = 1.5


class Movement(Saved):
    """Feeds the on/off sensors to the model of a stay."""

    SAVED = (
        *("stay", "triggers", "at", "door_at", "doors_shut", "event_at", "stirred_at"),
        *("stirred_by", "breath_at", "still_h", "sleep_cover"),
    )

    def __init__(self, config: ZoneConfig, inputs: Inputs, context: Context) -> None:
        self._inputs, self._context = inputs, context
        self._habits = HABITS[config.kind]
        self._is_home = config.kind is ZoneKind.HOME
        self._wake_s = DOOR_WAKE_S[self._is_home]
        self._doors = [c for c in inputs.channels.values() if c.source.quantity is Quantity.DOOR]
        self.triggers = {
            source.key: Trigger(source.key, source.quantity)
            for source in config.sources
            if source.quantity in TRIGGERS
        }
        self.stay = Stay()
        self.at: float | None = None
        self.doors_shut = False
        self.door_at = self.breath_at = NEVER
        self.event_at = NEVER
        """When a door was last used, or a sensor that is believed came on."""
        self.stirred_at = NEVER
        """When such a sensor was last on."""
        self.stirred_by: str | None = None
        self.still_h = Mean(self._habits.still_h, 5, 60)
        self.sleep_cover = Mean(0, 1, 60)
        """The share of the night in which a presence sensor is on."""

    @property
    def events_per_h(self) -> float:
        """How often a moving person would trip one of the sensors that are working."""
        return min(self._summed_rate(), MOST_EVENTS_PER_H)

    @property
    def left_by_door(self) -> bool:
        """Whether nothing has stirred since a door was used."""
        return self.door_at > NEVER and self.stirred_at <= self.door_at + self._wake_s

    @property
    def reason(self) -> Reason:
        """Why someone who is awake is thought to have stayed."""
        last = self.triggers.get(self.stirred_by or "")
        if last is None or self.left_by_door:
            return Reason.ACTIVITY
        if self._is_home or self.doors_shut:
            return Reason.NOT_LEFT
        return Reason.RECENT_MOTION if last.senses else Reason.ACTIVITY

    def working(self, quantity: Quantity) -> bool:
        """Return whether a sensor of this kind is reporting, and not stuck."""
        return any(
            t.quantity is quantity and t.on is not None and not t.stuck
            for t in self.triggers.values()
        )

    def holder(self, now: float) -> Trigger | None:
        """Return a sensor that is on and is believed, if there is one."""
        for trigger in self.triggers.values():
            if trigger.on and self._holds(trigger, now) and not trigger.proved_false:
                return trigger
        return None

    def lingering(self, now: float) -> bool:
        """Return whether a presence sensor is on that may be right, though it is not believed."""
        return self._is_home and any(
            t.on and self._lingers(t, now) and not self._muted(t) for t in self.triggers.values()
        )

    def observe(self, key: str, value: float | None, previous: float | None, now: float) -> None:
        """Take a changed reading of a door or a trigger."""
        self._wait(now)
        if (trigger := self.triggers.get(key)) is None:
            if None not in (value, previous):
                self._pass_door(now)
            self._read_doors()
        elif trigger.on and self._holds(trigger, now):
            trigger.set(value, now)
            self._trip(trigger, now)  # whoever kept it on was here until now
        elif value == 0 and trigger.on and trigger.senses:
            trigger.set(value, now)
            if self.left_by_door and now - self.door_at > SILENT_AFTER_DOOR_S:
                trigger.outstayed_at = now
        elif trigger.set(value, now):
            self._trip(trigger, now)
            self.event_at = max(self.event_at, self.stirred_at)

    def step(self, now: float, hours: float, *, breathing: bool | None) -> None:
        """Let time pass. `breathing` is whether CO2 shows anyone, or None with no such sensor."""
        self._wait(now)
        self._read_doors()
        if breathing:
            self.breath_at = now
        breath_at = None if breathing is None else self.breath_at
        covered = False
        for trigger in self.triggers.values():
            if trigger.on != (value := self._inputs.channels[trigger.key].value):
                trigger.set(value, now)  # it went stale, or was reset by a restart
            if trigger.on and trigger.senses:
                trigger.check_held(now, breath_at, in_home=self._is_home)
                if self._holds(trigger, now):
                    covered |= trigger.quantity is Quantity.PRESENCE
                    self._stay_on(trigger, now)
        for trigger in self._unwitnessed(now):
            trigger.false_rate.add(0, hours)
        if self._context.night > 0.99:
            self.sleep_cover.add(covered, hours)

    def skip(self, gap_s: float, *, brief: bool) -> None:
        """Let time pass that nobody observed."""
        if self.at is not None:
            self.at += gap_s
        if not brief:
            self._forget(-expm1(-gap_s / HOUR_S / FORGET_H))

    def _forget(self, share: float) -> None:
        """Fall back on knowing nothing: a room is then likely empty, and a home is not."""
        if self._is_home and self.triggers:
            self.stay.blend(share, 0.35, 0.1, ASLEEP_AFTER_DOOR * self._context.night)
        else:
            self.stay.blend(share, 1, 0, 0)

    def _summed_rate(self) -> float:
        return sum([t.rate for t in self.triggers.values() if t.on is not None and not t.stuck])

    def _muted(self, trigger: Trigger) -> bool:
        return trigger.senses and self._context.pets and self._context.away

    def _holds(self, trigger: Trigger, now: float) -> bool:
        """Return whether a sensor that is on should be taken to have someone before it."""
        if trigger.rose_at is None or trigger.stuck or self._muted(trigger):
            return False
        if not self._is_home:
            return True
        if trigger.rose_at > self.door_at + self._wake_s:
            return trigger.overheld_at < trigger.rose_at
        return self._lingers(trigger, now) and trigger.outstays(now)

    def _lingers(self, trigger: Trigger, now: float) -> bool:
        """Return whether a sensor that was on before the door may have someone left before it.

        One may sleep on while another leaves, but bed and seat mats also stick.
        """
        return trigger.quantity is Quantity.PRESENCE and not (trigger.sticks(now) or trigger.stuck)

    def _stay_on(self, trigger: Trigger, now: float) -> None:
        if trigger.quantity is Quantity.MOTION and not trigger.sticks(now):
            self._trip(trigger, now)
        elif not trigger.proved_false:
            self.stirred_at, self.stirred_by = now, trigger.key

    def _read_doors(self) -> None:
        # A front door is never left open for long, but its contact may well read that way.
        self.doors_shut = bool(self._doors) and all(
            door.value is not None if self._is_home else door.value == 0 for door in self._doors
        )

    def _pass_door(self, now: float) -> None:
        """In or out? Only what follows can tell."""
        if not (self.left_by_door and now - self.door_at < SAME_EVENT_S):
            was_empty = self.stay.empty
            gone = GONE_AFTER_LEAVING + was_empty * (GONE_AFTER_ARRIVING - GONE_AFTER_LEAVING)
            asleep = ASLEEP_AFTER_DOOR * self._context.night * self._habits.sleeps
            self.stay.blend(1, gone, STILL_AFTER_DOOR, asleep)
        self.door_at = self.event_at = now

    def _trip(self, trigger: Trigger, now: float) -> None:
        if self._muted(trigger):
            return
        wake_ends = self.door_at + self._wake_s
        is_new = now - trigger.counted_at >= SAME_EVENT_S or trigger.counted_at <= wake_ends
        if is_new and now > wake_ends:
            if trigger in self._unwitnessed(now):
                trigger.false_rate.total += 1
            trigger.counted_at = now
            total = self._summed_rate() or trigger.rate
            share = trigger.rate / total
            arrivals = self._habits.arrive_rate * self._traffic()
            events = min(total, MOST_EVENTS_PER_H)
            self.stay.trip(share * events, share * arrivals, self._false_rate(trigger))
        if not trigger.proved_false:
            spell_h = (now - self.stirred_at) / HOUR_S
            shut_in = self.doors_shut and not self.left_by_door and self._context.night < 0.1
            if shut_in and STILL_SPELL_H[0] < spell_h < STILL_SPELL_H[1]:
                self.still_h.add(spell_h - STILL_SPELL_H[0], 1)
            self.stirred_at, self.stirred_by = now, trigger.key

    def _false_rate(self, trigger: Trigger) -> float:
        rate = trigger.false_rate.value
        if trigger.quantity is not Quantity.MOTION:
            return rate
        return max(rate, DOUBTED_RATE * self._context.doubts_motion, PET_RATE * self._context.pets)

    def _unwitnessed(self, now: float) -> list[Trigger]:
        """Return the sensors for which everything else says that the zone is empty."""
        triggers = [t for t in self.triggers.values() if t.on is not None]
        if self._context.away:
            return [] if self._context.pets else triggers
        if not self._is_home or len(triggers) < WITNESSES:
            return []
        if self.doors_shut:
            silent_from = self.door_at + self._wake_s
            if self.door_at == NEVER or now - self.door_at < SILENT_AFTER_DOOR_S:
                return []
        elif self._context.night < 0.3:
            silent_from = now - SILENT_BY_DAY_S
        else:
            return []
        heard = [t for t in triggers if t.counted_at > silent_from]
        return triggers if not heard else heard if len(heard) == 1 else []

    def _traffic(self) -> float:
        """Return the share of the usual coming and going that could happen unnoticed."""
        if self.doors_shut and self._summed_rate() >= MOST_EVENTS_PER_H / 2:
            return PAST_SHUT_DOOR
        return 1.0

    def _wait(self, now: float) -> None:
        if self.at is None:
            self._forget(1)
        elif (waited_s := now - max(self.at, self.door_at + self._wake_s)) > 0:
            if self.triggers or self._doors:
                self.stay.wait(waited_s / HOUR_S, self._rates(self.at))
        self.at = now

    def _rates(self, now: float) -> Rates:
        context, habits = self._context, self._habits
        night = context.night * habits.sleeps
        leave = habits.leave_rate * (1 - night * (1 - NIGHT_LEAVING_SHARE))
        # Whoever left this room would have been seen in another.
        last_in_house = (context.house_stirred_at or now + 1) <= self.stirred_at
        rates = Rates(
            leave=leave * (PAST_SHUT_DOOR if last_in_house else self._traffic()),
            settle=habits.settle_rate,
            stir=1 / max(self.still_h.value, habits.still_h),
            doze=habits.sleeps * (not context.away) * (DOZE_RATES[0] + night * DOZE_RATES[1]),
            wake=WAKE_RATES[0] + night * (WAKE_RATES[1] - WAKE_RATES[0]),
            events=self.events_per_h,
            against_awake=AWAY_RATE * context.away,
        )
        if any(
            t.on and t.quantity is Quantity.PRESENCE and self._holds(t, now)
            for t in self.triggers.values()
        ):
            rates.against_empty = HELD_RATE
        elif self.working(Quantity.PRESENCE):
            rates.against_asleep = UNSEEN_RATE * self.sleep_cover.value**2
            rates.against_awake += rates.against_asleep if self._is_home else UNSEEN_IN_ROOM_RATE
        return rates
