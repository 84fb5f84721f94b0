"""Whether any model wakes OpenBLAS's threads, which then spin on every core."""

import time
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice

from threadpoolctl import threadpool_limits

from occupancy_ml.air.forecast import Forecaster
from occupancy_ml.config import Source, ZoneConfig, ZoneKind
from occupancy_ml.observations import Observation, Row
from occupancy_ml.quantities import Quantity
from occupancy_ml.replay import BuildingReplay, ZoneReplay
from occupancy_ml.thermal import Frame, ThermalCounter
from occupancy_ml.trained import ZoneModel
from occupancy_ml.zone import Zone

from ...demo.thermal import FRAME_S, WEST_DESKS
from ...simulation.thermal import AMG8833, LEPTON, MLX90640, ThermalRoom
from ..figures import Figure
from .house import KINDS, ROOMS
from .model import trained_model
from .office import DAY_S, SENSORS, START, Office
from .process import in_fresh_process

# A Raspberry Pi's cores.
THREADS = 4
# A thread that is woken spins for tens of milliseconds.
SPIN_S, MOST_MS = 0.5, 1.0


def figures() -> list[Figure]:
    """Measure the CPU time of all threads but the one that runs each job."""
    jobs = {
        "a zone with a model and a forecast": partial(_zone, trained_model()),
        "a house": _house,
        **{f"frames of {s[1]} x {s[0]}": partial(_frames, s) for s in (AMG8833, MLX90640, LEPTON)},
    }
    return [
        Figure(f"other threads, {name}, ms", in_fresh_process(_elsewhere_ms, job), at_most=MOST_MS)
        for name, job in jobs.items()
    ]


def _elsewhere_ms(job: Callable[[], None]) -> float:
    def elsewhere_s() -> float:
        time.sleep(SPIN_S)
        return time.process_time() - time.thread_time()

    with threadpool_limits(THREADS):
        before_s = elsewhere_s()
        job()
        return 1000 * (elsewhere_s() - before_s)


def _zone(model: bytes) -> None:
    sources = tuple(Source(Quantity(role)) for role in SENSORS)
    config = ZoneConfig(kind=ZoneKind.OFFICE, sources=sources)
    zone, forecaster, office = Zone(config), Forecaster(config), Office(0)
    zone.use_model(ZoneModel.load(model))
    for now in range(START, START + DAY_S, 60):
        for source, value in zip(sources, office.report(now), strict=True):
            zone.observe(Observation(now, source.key, value))
        zone.advance(now)
        forecaster.update(now, zone)
    forecaster.restore(forecaster.to_state())


def _house() -> None:
    pir = Source(Quantity.MOTION)
    players = {
        str(number): ZoneReplay(Zone(ZoneConfig(kind=ZoneKind(kind), sources=(pir,))))
        for number, kind in enumerate(islice(cycle(KINDS), max(ROOMS)))
    }
    house = BuildingReplay(players)
    for minute in range(10):
        now = START + 60 * minute
        row = Row(now, (Observation(now, pir.key, minute % 2),))
        house.play(now, [(key, row) for key in players])


def _frames(shape: tuple[int, int]) -> None:
    room, counter = ThermalRoom(shape), ThermalCounter()
    for number in range(60):
        frame = Frame(room.frame(WEST_DESKS[: number // 20]), in_degrees=True)
        counter.update(frame, START + number * FRAME_S)
