"""The house network's inputs: a row of numbers for each room. Fit it again after any change."""

from math import cos, exp, log, log1p, pi, sin

from ..clock import DAY_S
from ..config import ZoneKind
from ..occupancy.stats import HOUR_S
from ..quantities import Quantity
from ..stored import NEVER
from .room import LATENCY_S, RoomTrack
from .tracker import HouseTracker

KINDS = (
    *(ZoneKind.LIVING, ZoneKind.BEDROOM, ZoneKind.KITCHEN, ZoneKind.BATHROOM),
    *(ZoneKind.PASSAGE, ZoneKind.UTILITY, ZoneKind.OFFICE),
)
QUANTITIES = (Quantity.MOTION, Quantity.PRESENCE, Quantity.ACTIVITY, Quantity.DOOR)
# Counts are capped at about the largest that the network was fitted to.
MOST_ROOMS, MOST_PEOPLE, MOST_DAYS = 14, 5, 12
# Someone who was not seen leaving a room is counted there, with this time constant.
UNSEEN_STAY_S = 6 * HOUR_S


def room_features(
    house: HouseTracker, now: float, hour: float, *, pets: bool
) -> dict[str, list[float]]:
    """Return each sensed room's row, starting with the room that moved last."""
    rooms = sorted(house.sensed, key=lambda room: now if room.motion_on else room.moved_at)[::-1]
    held = [_holds_someone(room, now) for room in rooms]
    all_held, moving = sum(held), sum(room.motion_on for room in rooms)
    bursts = sum(room.bursts.value(now) for room in rooms)
    shared = _house_features(house, now, hour, pets=pets)
    rows = {}
    for rank, room in enumerate(rooms):
        latest = rooms[0] if rank else rooms[1]
        rows[room.key] = [
            *shared,
            *_own_features(room, now),
            *_learned_features(room, now, hour),
            log(0.003 + room.bursts.value(now) / (bursts + 1)),
            # The other rooms, since this one last moved
            min(rank, MOST_PEOPLE),
            min(all_held - held[rank], MOST_PEOPLE),
            min(moving - room.motion_on, 3),
            log1p(min(house.bursts - room.house_bursts_then, 1000)),
            0.0 if latest.motion_on else _log_time(now - latest.moved_at),
            latest.kind is ZoneKind.BEDROOM,
            room.adjoins(latest),
            # The entrance, since this room last moved
            house.outside.moved_at > room.moved_at,
            _log_time(
                room.entrance_used_at - room.moved_at if room.entrance_used_at > NEVER else DAY_S
            ),
            house.emptied_at > room.moved_at - LATENCY_S,
        ]
    return rows


def _log_time(seconds: float) -> float:
    return log1p(seconds / 10 if 0 < seconds < DAY_S else DAY_S / 10 * (seconds > 0))


def _holds_someone(room: RoomTrack, now: float) -> float:
    if room.presence_on or room.kind is ZoneKind.PASSAGE:
        return room.presence_on
    return (1 - room.departure.chance) * exp((room.moved_at - now) / UNSEEN_STAY_S)


def _house_features(house: HouseTracker, now: float, hour: float, *, pets: bool) -> list[float]:
    angle, entrance_at = hour * pi / 12, house.outside.moved_at
    return [
        *(sin(angle), cos(angle), sin(2 * angle), cos(2 * angle)),
        pets,
        log(min(len(house.sensed), MOST_ROOMS)),
        min(sum(room.kind is ZoneKind.BEDROOM for room in house.sensed), MOST_PEOPLE),
        house.has_entrance,
        _log_time(now - entrance_at),
        _log_time(house.moved_at - entrance_at),
        *house.residents.features(now),
    ]


def _own_features(room: RoomTrack, now: float) -> list[float]:
    moved_at, departure, angle = room.moved_at, room.departure, room.moved_hour * pi / 12
    return [
        *[room.kind is kind for kind in KINDS],
        *[quantity in room.quantities for quantity in QUANTITIES],
        # Now
        *(room.motion_on, room.presence_on, _log_time(now - room.rose_at)),
        *(_log_time(now - moved_at), _log_time(now - room.presence_at)),
        # The last movement, and what followed it
        *(sin(angle), cos(angle), room.moved_by is Quantity.DOOR, _log_time(room.hold_s)),
        *(departure.score, departure.arrival_score, departure.weight, room.hidden_departure),
        _log_time(departure.delay_s + LATENCY_S),
        # The last burst
        *(room.approach, room.house_activity_before),
        *(_log_time(room.silence_before_s), _log_time(moved_at - room.burst_at)),
        # The visit
        *(_log_time(now - room.visit_at), _log_time(moved_at - room.stirred_at)),
        _log_time(room.longest_still_s),
        *[log1p(activity.total) for activity in room.activity],
        *(log1p(room.joiners.value(moved_at)), log1p(room.stayers.value(moved_at))),
    ]


def _learned_features(room: RoomTrack, now: float, hour: float) -> list[float]:
    hindsight, undeparted = room.hindsight, room.life_table(after_departure=False)
    like_this = room.life_table(after_departure=room.departure.chance > 0.5)
    return [
        *like_this.at(room.silence_s(now)),
        *undeparted.at(0),
        *undeparted.at(HOUR_S / 3),
        *hindsight.table(at_night=True, after_departure=False).at(2 * HOUR_S),
        *hindsight.profile(hour),
        log(min(hindsight.days, MOST_DAYS)),
        log1p(room.adjacency.largest),
    ]
