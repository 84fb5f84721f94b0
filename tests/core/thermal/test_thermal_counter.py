import json

import numpy as np
import pytest

from occupancy_ml.errors import OccupancyError
from occupancy_ml.thermal import (
    CounterStatus,
    FrameError,
    Position,
    Region,
    Sighting,
    ThermalCounter,
    degrees_frame,
    grey_frame,
    heat_map,
)
from occupancy_ml_tools.simulation.thermal import AMG8833, LEPTON, MLX90640, ThermalRoom
from occupancy_ml_tools.simulation.thermal.clips import as_grey

LEFT, RIGHT, BELOW = (0.25, 0.3), (0.75, 0.3), (0.5, 0.75)
HEATER = (0.8, 0.8, 15.0)
# On an 8x8 array, only its stillness tells this from a person.
LOOKALIKE = [(x, y, 4.5) for x in (0.66, 0.8) for y in (0.7, 0.8)]
HOUR_S = 3600

both_sensors = pytest.mark.parametrize("shape", [AMG8833, MLX90640], ids=["8x8", "32x24"])


class Rig:
    def __init__(self, shape, frame_s=1.0, grey=False):
        self.room, self.counter = ThermalRoom(shape), ThermalCounter()
        self.time, self.frame_s, self.grey = 1.7e9, frame_s, grey

    def show(self, values):
        self.time += self.frame_s
        frame = grey_frame(as_grey(values)) if self.grey else degrees_frame(values)
        self.sighting = self.counter.update(frame, self.time)
        return self.sighting.count()

    def watch(self, seconds, *people, **scene):
        frames = round(seconds / self.frame_s)
        return [self.show(self.room.frame(people, **scene)) for _ in range(frames)]


@pytest.mark.parametrize(
    ("shape", "grey"),
    [
        (AMG8833, False),
        ((12, 16), False),
        (MLX90640, False),
        ((32, 32), True),
        (LEPTON, False),
        (LEPTON, True),
    ],
)
@pytest.mark.parametrize("people", [(), (LEFT,), (LEFT, RIGHT, BELOW)])
def test_people_already_in_view_are_counted_and_placed(shape, grey, people):
    rig = Rig(shape, grey=grey)
    assert rig.watch(10, *people)[-1] == len(people)
    for place in people:
        assert min(np.hypot(*np.subtract(rig.sighting.people, place).T)) < 0.1


@both_sensors
@pytest.mark.parametrize("frame_s", [0.1, 2, 10])
def test_the_count_follows_arrivals_and_departures_at_any_frame_rate(shape, frame_s):
    rig = Rig(shape, frame_s)
    assert set(rig.watch(40)) == {0}
    assert set(rig.watch(60, LEFT)[3:]) == {1}
    assert rig.watch(40, LEFT, RIGHT)[-1] == 2
    assert rig.watch(50)[-1] == 0


@both_sensors
def test_someone_who_never_moves_is_kept_for_hours_while_the_room_warms(shape):
    rig = Rig(shape, frame_s=10)
    rig.watch(100)
    counts = [rig.watch(10, LEFT, room_c=room_c, sway=0)[0] for room_c in np.linspace(22, 25, 1400)]
    assert set(counts[3:]) == {1}


@both_sensors
def test_someone_who_shifts_now_and_then_is_kept_all_day(shape):
    rig = Rig(shape, frame_s=20)
    counts = []
    for turn in range(10):
        counts += rig.watch(3000, (0.4 + 0.06 * (turn % 2), 0.5), sway=0)
    assert set(counts) == {1}


@both_sensors
def test_a_radiator_that_heats_up_is_nobody_and_hides_nobody(shape):
    rig = Rig(shape, frame_s=2)
    counts = [rig.watch(2, objects=[(0.8, 0.8, c)])[0] for c in np.linspace(0, 15, 300)]
    assert set(counts) == {0}
    assert rig.watch(30, LEFT, objects=[HEATER])[-1] == 1


@both_sensors
def test_an_object_that_was_warm_from_the_start_is_learned_within_an_hour(shape):
    rig = Rig(shape, frame_s=20)
    rig.watch(HOUR_S + 100, objects=[HEATER])
    assert set(rig.watch(200, objects=[HEATER])) == {0}


@pytest.mark.parametrize(("shape", "gone_s"), [(AMG8833, 30), (MLX90640, 480)])
def test_a_warm_seat_does_not_stay_a_person(shape, gone_s):
    rig = Rig(shape, frame_s=2)
    rig.watch(20)
    rig.watch(60, LEFT)
    counts = [rig.watch(2, objects=[(*LEFT, 6 * 0.99**step)])[0] for step in range(270)]
    assert set(counts[gone_s // 2 :]) == {0}


@both_sensors
def test_a_room_that_is_too_warm_gives_no_count_until_it_cools(shape):
    rig = Rig(shape)
    assert set(rig.watch(5, LEFT, room_c=31)) == {None}
    assert rig.sighting.status is CounterStatus.TOO_WARM
    assert rig.watch(10, LEFT, room_c=25)[-1] == 1


def test_a_frozen_sensor_does_not_report_an_empty_room():
    rig = Rig(AMG8833, frame_s=60)
    stuck = rig.room.frame()
    assert [rig.show(stuck) for _ in range(12)] == [0] * 10 + [None] * 2
    assert rig.sighting.status is CounterStatus.FROZEN
    assert rig.watch(60) == [0]


@both_sensors
def test_an_outage_does_not_turn_a_seated_person_into_furniture(shape):
    rig = Rig(shape)
    rig.watch(20)
    rig.watch(20, LEFT)
    rig.time += 24 * HOUR_S
    assert set(rig.watch(20, LEFT)) == {1}


def test_a_clock_that_steps_back_loses_nobody():
    rig = Rig(AMG8833)
    rig.watch(20, LEFT)
    rig.time -= HOUR_S
    assert set(rig.watch(20, LEFT)) == {1}


def test_a_frame_of_another_size_is_dropped_until_it_proves_to_be_a_new_sensor():
    rig, other = Rig(AMG8833), ThermalRoom(MLX90640)
    rig.watch(5)
    for _ in range(9):
        with pytest.raises(FrameError, match="32x24 in degrees, but was 8x8"):
            rig.show(other.frame())
    assert rig.show(other.frame([LEFT])) == 1


def test_a_coarse_grey_frame_is_refused():
    with pytest.raises(FrameError, match="must be in degrees"):
        Rig(AMG8833, grey=True).watch(1)


@pytest.mark.parametrize("old_keys", [{}, {"body_heat": 1.2}], ids=["now", "0.1.0"])
def test_a_restart_keeps_the_learned_room_and_the_person_in_it(old_keys):
    rig = Rig(AMG8833, frame_s=20)
    rig.watch(HOUR_S + 100, objects=LOOKALIKE)
    rig.watch(100, LEFT, objects=LOOKALIKE)
    state = json.loads(json.dumps(rig.counter.to_state(), allow_nan=False))
    rig.counter = ThermalCounter()
    assert rig.watch(100, LEFT, objects=LOOKALIKE)[-1] == 2
    rig.counter = ThermalCounter()
    rig.counter.restore(state | old_keys)
    assert set(rig.watch(100, LEFT, objects=LOOKALIKE)) == {1}


def test_people_who_take_turns_at_one_desk_between_outages_are_not_learned():
    rig = Rig(AMG8833)
    for x in (0.4, 0.5, 0.42, 0.52, 0.38, 0.48, 0.4):
        rig.time += HOUR_S
        assert set(rig.watch(20, (x, 0.5), sway=0)[2:]) == {1}


def test_people_who_sit_still_through_many_short_outages_are_kept():
    rig = Rig(AMG8833)
    rig.watch(20)
    for _ in range(12):
        assert rig.watch(12, LEFT, RIGHT, sway=0)[-1] == 2
        rig.time += 300


def test_a_laptop_that_is_nudged_between_clips_mostly_leaves_the_room_empty():
    rng, occupied = np.random.default_rng(0), []
    for _ in range(30):
        rig, usual, warmth_c = Rig(AMG8833), rng.uniform(0.05, 0.95, 2), rng.uniform(2, 9)
        counts = []
        for x, y in rng.normal(usual, 0.04, (5, 2)):
            rig.time += HOUR_S
            counts.append(rig.watch(10, objects=[(x, y, warmth_c)])[-1])
        occupied += [count > 0 for count in counts[1:]]
    assert np.mean(occupied) < 0.2


def test_a_small_hot_object_is_nobody_from_the_first_frame():
    assert set(Rig(AMG8833).watch(30, objects=[(0.8, 0.8, 30)])) == {0}


@pytest.mark.parametrize("room_c", [15, 27])
def test_an_empty_room_reads_empty_through_a_noisy_array(room_c):
    rig, rng = Rig(AMG8833, frame_s=0.5), np.random.default_rng(0)
    pattern = rng.normal(room_c, 0.3, AMG8833)
    assert {rig.show(np.round(4 * rng.normal(pattern, 0.5)) / 4) for _ in range(600)} == {0}


def test_the_state_of_a_large_camera_is_small():
    rig = Rig((480, 480))
    rig.watch(2, LEFT)
    assert len(json.dumps(rig.counter.to_state())) < 40_000


def test_a_counter_that_has_seen_nothing_can_be_restored():
    rig = Rig(AMG8833)
    rig.counter.restore(ThermalCounter().to_state())
    assert rig.watch(3, LEFT)[-1] == 1


@both_sensors
def test_regions_count_their_own_people(shape):
    rig = Rig(shape)
    rig.watch(10, LEFT, RIGHT, (0.75, 0.75))
    assert [rig.sighting.count(half) for half in (Region(right=0.5), Region(left=0.5))] == [1, 2]


def test_someone_on_a_border_is_in_one_region_only():
    sighting = Sighting(CounterStatus.COUNTING, (Position(0.5, 0.5),))
    assert sighting.count(Region(right=0.5)) + sighting.count(Region(left=0.5)) == 1


@pytest.mark.parametrize("edges", [{"left": 0.6, "right": 0.4}, {"bottom": 2}, {"top": np.nan}])
def test_a_region_outside_the_view_or_without_area_is_refused(edges):
    with pytest.raises(OccupancyError, match="region"):
        Region(**edges)


def test_the_heat_map_shows_warmth_and_rings_each_person():
    image = heat_map(degrees_frame(ThermalRoom(MLX90640).frame([LEFT])), [Position(*LEFT)])
    assert (image.shape, image.dtype) == ((240, 320, 3), np.uint8)
    assert image[72, 80].sum() > 2 * image[200, 280].sum()
    ring = np.argwhere((image == (0, 255, 255)).all(axis=-1))
    np.testing.assert_allclose(ring.mean(axis=0), (72, 80), atol=1)
