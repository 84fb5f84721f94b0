"""Signs of life from on/off sensors, and whether the last of them was somebody leaving."""

from ..inputs import Inputs
from ..occupancy.saved import NEVER, Saved
from ..quantities import Quantity

WORKED_BY_HAND = (Quantity.ACTIVITY, Quantity.WINDOW)
SIGNS = (Quantity.MOTION, Quantity.PRESENCE, Quantity.DOOR, *WORKED_BY_HAND)

# What stirs this soon after the door is the same person on their way out.
LEAVING_S = 120.0
# A sensor fires alone for sun or a draught; a person sets off a second one within this time.
TOGETHER_S = 300.0
# A phone that is missed longer than this from the last sign has only gone to sleep.
PHONE_LAG_S = 900.0
# Nobody moves without a pause for this long, so the motion sensor is stuck.
STUCK_S = 2 * 3600.0
# With sensors out that give this share of the signs, silence says little about the person.
BLIND_SHARE = 0.5
# A source's share of the signs is that of about the last thousand.
KEPT_PER_SIGN = 0.999


class Sensor(Saved):
    """One source's last known state, and how much it has had to say."""

    SAVED = ("value", "changed_at", "stirred_at", "signs")

    def __init__(self) -> None:
        self.value: float | None = None
        self.changed_at = self.stirred_at = NEVER
        self.signs = 1.0


class Signs(Saved):
    """Follows a zone's on/off inputs."""

    SAVED = ("sensors", "door_at", "behind_door", "phones_left_at")

    def __init__(self, inputs: Inputs) -> None:
        channels = inputs.channels.items()
        self._channels = {key: c for key, c in channels if c.source.quantity in SIGNS}
        self._phones = [c for _, c in channels if c.source.quantity is Quantity.TRACKER]
        self._doors = {k for k, c in channels if c.source.quantity is Quantity.DOOR}
        self._motion = {k for k, c in channels if c.source.quantity is Quantity.MOTION}
        self.sensors = {key: Sensor() for key in self._channels}
        self.door_at = NEVER
        self.behind_door = False
        """Whether nothing has shown anyone to be in since the door was used."""
        self.phones_left_at: float | None = None

    @property
    def gone_out(self) -> bool:
        """Whether the last sign of anyone was their leaving."""
        if self._doors:
            return self.behind_door
        last_at = max((sensor.stirred_at for sensor in self.sensors.values()), default=NEVER)
        return self.phones_left_at is not None and abs(self.phones_left_at - last_at) <= PHONE_LAG_S

    def broken(self, time: float) -> tuple[str, ...]:
        """Return the sources that are unavailable, or stuck on motion."""
        return tuple(
            key
            for key, sensor in self.sensors.items()
            if sensor.value is None
            or (sensor.value and key in self._motion and time - sensor.changed_at > STUCK_S)
        )

    def blind_without(self, broken: tuple[str, ...]) -> bool:
        """Return whether a person could move about or go out unseen."""
        lost = sum(self.sensors[key].signs for key in broken)
        whole = sum(sensor.signs for sensor in self.sensors.values())
        return lost >= BLIND_SHARE * whole or not self._doors.isdisjoint(broken)

    def update(self, time: float) -> bool:
        """Look at the inputs, and return whether anything has stirred since the last look."""
        stirred = False
        for key, channel in self._channels.items():
            sensor, value = self.sensors[key], channel.value
            if value == sensor.value:
                continue
            # Coming back is the sensor's own doing, and so is the end of its motion timer.
            timed_out = key in self._motion and not value
            if value is not None and sensor.value is not None and not timed_out:
                self._stir(key, time)
                stirred = True
            sensor.value, sensor.changed_at = value, time
        if not self._phones or any(phone.value != 0 for phone in self._phones):
            self.phones_left_at = None
        elif self.phones_left_at is None:
            self.phones_left_at = time
        return stirred

    def _stir(self, key: str, time: float) -> None:
        for sensor in self.sensors.values():
            sensor.signs *= KEPT_PER_SIGN
        self.sensors[key].signs += 1
        self.sensors[key].stirred_at = time
        if key in self._doors:
            self.door_at, self.behind_door = time, True
        elif self.behind_door and time > self.door_at + LEAVING_S:
            since = max(self.door_at + LEAVING_S, time - TOGETHER_S)
            witnesses = sum(sensor.stirred_at > since for sensor in self.sensors.values())
            by_hand = self._channels[key].source.quantity in WORKED_BY_HAND
            needed = min(2, len(self.sensors) - len(self._doors))
            self.behind_door = not by_hand and witnesses < needed
