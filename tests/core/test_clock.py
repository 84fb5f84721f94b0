from hypothesis import given, strategies as st

from occupancy_ml.clock import SET_BACK_AFTER_S, Clock


def test_a_late_time_counts_as_the_present():
    clock = Clock()
    assert [clock.steady(time) for time in (100, 90, 100, 110)] == [100, 100, 100, 110]


def test_time_runs_on_after_the_wall_clock_is_set_back():
    clock = Clock()
    clock.steady(10_000)
    clock.steady(1000)
    assert clock.steady(1000 + SET_BACK_AFTER_S) == 10_000
    assert clock.steady(1060 + SET_BACK_AFTER_S) == 10_060
    assert clock.wall(10_060) == 1060 + SET_BACK_AFTER_S


@given(st.lists(st.integers(0, 10_000)))
def test_steady_time_never_runs_backwards(times):
    clock = Clock()
    steady = [clock.steady(time) for time in times]
    assert steady == sorted(steady)
