"""The simulated site: the US Department of Energy's small office, and three small houses."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from .tracks import LEAD_IN_DAYS, SCORED_DAYS, STEP_S

REFERENCE_MODEL = "RefBldgSmallOfficeNew2004_Chicago.idf"
# Of the reference we keep the fabric. Its schedules and plant are replaced.
_FABRIC = re.compile(
    r"Version|Building|Zone|Construction|(Window)?Material(:.*)?|InternalMass|GlobalGeometryRules"
    r"|(Building|Fenestration)Surface:Detailed|ZoneInfiltration:.*|Site:GroundTemperature:.*"
    r"|SurfaceConvectionAlgorithm:.*|ZoneAirHeatBalanceAlgorithm|ShadowCalculation"
)
SEASON_MONTHS = (1, 4, 7, 10)
# Bare air would warm by several kelvin in one step, which no furnished room does.
AIR_CAPACITY_FACTOR = 8
HOUSE_SIDE_M, HOUSE_HEIGHT_M = 10.0, 2.5
INPUTS = ("heating", "cooling", "people", "gains")
"""The schedules of each space, named "SPACE INPUT", that are set as the simulation runs."""


@dataclass(frozen=True, slots=True)
class Space:
    """A conditioned zone of the site, and the recording that is played in it."""

    recording: str
    zone: str
    usual_people: float
    """How many are there when the truth says only that someone is."""
    gains_in_use_w: float
    gains_empty_w: float

    @property
    def is_house(self) -> bool:
        """Whether it is a dwelling."""
        return self.recording.startswith("homes/")


def _room(recording: str, zone: str, area_m2: float) -> Space:
    # The reference's density, and its lights and equipment by day and by night.
    return Space(f"rooms/{recording}", zone, area_m2 / 18.58, 19 * area_m2, 4 * area_m2)


SPACES = (
    _room("robod-office-3", "Perimeter_ZN_1", 113.45),  # south
    _room("robod-lecture-1", "Perimeter_ZN_3", 113.45),  # north
    _room("ghent-large-1", "Perimeter_ZN_2", 67.3),  # east
    _room("mons-office", "Perimeter_ZN_4", 67.3),  # west
    *(
        Space(f"homes/{name}", name, 1, 400, 150)
        for name in ("kasteren-a", "kasteren-b", "ordonez-b")
    ),
)

Capacities = Sequence[tuple[float, float]]
"""Each space's heating and cooling power, in W."""


def input_file(reference: str, capacities_w: Capacities) -> str:
    """Return the EnergyPlus input, given the text of the reference model."""
    objects = [text.strip() for text in re.sub(r"!.*", "", reference).split(";")]
    objects = [text for text in objects if _FABRIC.fullmatch(text.partition(",")[0])]
    objects += [
        f"Timestep,{3600 // STEP_S}",
        "ConvergenceLimits,0",  # one plant step in each zone step
        f"ZoneCapacitanceMultiplier:ResearchSpecial,Furniture,,{AIR_CAPACITY_FACTOR},1,1,1",
        "Schedule:Constant,ALWAYS_ON,,1",
        "Schedule:Constant,INFIL_QUARTER_ON_SCH,,1",
        "Schedule:Constant,Activity,,120",
        "Schedule:Constant,Dual setpoint,,4",
        "Material,Stud insulation,MediumRough,0.09,0.049,30,840",
        "Construction,House wall,Wood Siding,Stud insulation,1/2IN Gypsum",
        "Construction,House roof,Roof Membrane,AtticFloor NonRes Insulation,1/2IN Gypsum",
    ]
    days = LEAD_IN_DAYS + SCORED_DAYS
    objects += [f"RunPeriod,Month {m},{m},1,,{m},{days},,,No,No" for m in SEASON_MONTHS]
    for index, (space, capacity_w) in enumerate(zip(SPACES, capacities_w, strict=True)):
        if space.is_house:
            objects += _house(space.zone, east_m=200.0 * index)
        else:
            # 10 L/s of outdoor air for each person who is really there, under every policy.
            zone = space.zone
            objects.append(
                f"ZoneVentilation:DesignFlowRate,{zone} air,{zone},{zone} people,Flow/Zone,0.01"
            )
        objects += _plant(space.zone, *capacity_w)
    return ";\n".join([*objects, ""])


def _plant(zone: str, heating_w: float, cooling_w: float) -> Iterator[str]:
    for name, value in zip(INPUTS, (21, 24, 0, 0), strict=True):
        yield f"Schedule:Constant,{zone} {name},,{value}"
    yield f"People,{zone} occupants,{zone},{zone} people,People,1,,,0.3,,Activity"
    yield f"ElectricEquipment,{zone} equipment,{zone},{zone} gains,EquipmentLevel,1,,,0,0.5"
    yield f"ThermostatSetpoint:DualSetpoint,{zone} range,{zone} heating,{zone} cooling"
    yield (
        f"ZoneControl:Thermostat,{zone} thermostat,{zone},Dual setpoint,"
        f"ThermostatSetpoint:DualSetpoint,{zone} range"
    )
    yield (
        f"ZoneHVAC:IdealLoadsAirSystem,{zone} plant,,{zone} supply,,,50,13,0.0156,0.0077,"
        f"LimitCapacity,,{heating_w:.0f},LimitCapacity,,{cooling_w:.0f},,,"
        "ConstantSensibleHeatRatio,0.7,None"
    )
    yield f"ZoneHVAC:EquipmentList,{zone} list,,ZoneHVAC:IdealLoadsAirSystem,{zone} plant,1,1"
    yield f"ZoneHVAC:EquipmentConnections,{zone},{zone} list,{zone} supply,,{zone} node,{zone} back"


def _house(zone: str, east_m: float) -> Iterator[str]:
    """Yield a detached, timber-framed bungalow on a slab, with a window in each wall."""
    side, height = HOUSE_SIDE_M, HOUSE_HEIGHT_M
    corners = [(0.0, 0.0), (side, 0.0), (side, side), (0.0, side)]

    def surface(name: str, kind: str, outside: str, points: Sequence[Sequence[float]]) -> str:
        return f"BuildingSurface:Detailed,{zone} {name},{kind},{zone},,{outside},,4,{_flat(points)}"

    exposed = "Outdoors,,SunExposed,WindExposed"
    yield f"Zone,{zone},0,{east_m},0,0"
    yield f"InternalMass,{zone} furniture,InteriorFurnishings,{zone},,{side * side}"
    yield f"ZoneInfiltration:DesignFlowRate,{zone} leaks,{zone},ALWAYS_ON,AirChanges/Hour,,,,0.5"
    yield surface("roof", "Roof,House roof", exposed, [(*xy, height) for xy in corners])
    yield surface(
        "floor", "Floor,ext-slab", "Ground,,NoSun,NoWind", [(*xy, 0) for xy in corners[::-1]]
    )
    for wall, (left, right) in enumerate(zip(corners, [*corners[1:], corners[0]], strict=True)):
        yield surface(f"wall {wall}", "Wall,House wall", exposed, _pane(left, right, 0, 0, height))
        yield (
            f"FenestrationSurface:Detailed,{zone} window {wall},Window,Window Non-res Fixed,"
            f"{zone} wall {wall},,,,1,4,{_flat(_pane(left, right, 0.35, 0.9, 2.15))}"
        )


def _pane(
    left: Sequence[float], right: Sequence[float], inset: float, bottom_m: float, top_m: float
) -> list[Sequence[float]]:
    """Return an upright rectangle between two corners, shortened at each end by a share."""
    start = [a + inset * (b - a) for a, b in zip(left, right, strict=True)]
    end = [b - inset * (b - a) for a, b in zip(left, right, strict=True)]
    return [(*start, top_m), (*start, bottom_m), (*end, bottom_m), (*end, top_m)]


def _flat(points: Sequence[Sequence[float]]) -> str:
    return ",".join(f"{coordinate:g}" for point in points for coordinate in point)
