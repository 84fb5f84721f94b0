"""Changes made on the thermostat, by a person or by its own programme."""

from occupancy_ml.control import (
    HAND_HOLD_S,
    Notice,
    Status,
)
from tests.core.control.rig import (
    COMFORT,
    DAY,
    HOUR,
    MINUTE,
    Wall,
    setback,
    through_json,
)


def test_a_change_by_hand_holds_across_a_restart_and_becomes_comfort():
    wall = Wall()
    wall.run(HOUR, setback(3))
    wall.set(temperature=23.0)
    changed_at = wall.now + 30
    wall.run(HOUR, setback(3))
    wall.restart()
    step = wall.run(59 * MINUTE, setback(3))
    assert (step.status, step.held_until) == (Status.HELD, changed_at + HAND_HOLD_S)
    assert wall.sent == [18]
    wall.run(HOUR, setback(3))
    wall.run(HOUR, COMFORT)
    assert wall.sent == [18, 20, 23]


def test_one_step_up_by_hand_just_after_the_return_is_kept():
    wall = Wall()
    wall.run(HOUR, setback(3))
    wall.run(MINUTE, COMFORT)
    wall.set(temperature=21.5)
    wall.run(MINUTE, COMFORT)
    assert wall.thermostat.active_comfort.heat_c == 21.5


def test_a_built_in_programme_is_not_fought_and_is_reported_once():
    wall, told = Wall(), []
    wall.run(HOUR, setback(3))
    for _ in range(6):
        wall.set(temperature=22.0)
        writes = len(wall.writes)
        told.append(Notice.OWN_SCHEDULE in wall.run(HOUR, setback(3)).notices)
        assert len(wall.writes) == writes
        wall.run(DAY - HOUR, setback(3))
        wall.restart()
    assert told == [False, False, True, True, True, True]


def test_a_setback_that_is_newer_than_a_restored_backup_is_not_comfort():
    wall = Wall()
    wall.run(HOUR, setback(5))
    wall.run(DAY, COMFORT)
    backup = through_json(wall.thermostat.to_state())
    wall.run(HOUR, setback(5))
    wall.thermostat.restore(backup)
    wall.run(MINUTE, COMFORT)
    assert wall.state.temperature == 21


def nights_of_a_programme(*decisions):
    """Return a thermostat whose programme has just set it back, for the third night."""
    wall = Wall()
    for night_s in (8 * HOUR, 8 * HOUR, MINUTE):
        wall.set(temperature=21.0)
        wall.run(16 * HOUR, *decisions)
        wall.set(temperature=16.0)
        wall.run(night_s, *decisions)
    return wall


def test_a_programmes_setback_is_not_comfort_unless_someone_insists():
    wall = nights_of_a_programme(COMFORT)
    assert (wall.state.temperature, wall.thermostat.active_comfort.heat_c) == (21, 21)
    wall.run(6 * MINUTE, COMFORT)
    wall.set(temperature=16.0)
    wall.run(3 * HOUR, COMFORT)
    assert wall.state.temperature == 16


def test_a_programme_is_left_alone_while_control_is_off():
    assert not nights_of_a_programme().writes


def test_changes_at_odd_times_are_no_programme():
    wall = Wall()
    for _ in range(6):
        wall.set(temperature=22.0)
        assert not wall.run(DAY + HOUR, setback(3)).notices
