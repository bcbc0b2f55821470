"""The table of stations, and the profile's choice among them. The hub is always there."""

from collections.abc import Callable
from typing import Literal

from gymgen.core.errors import GymgenError, Problem, quoted, suggestion
from gymgen.world.gym.site import Site
from gymgen.world.gym.station import Station
from gymgen.world.gym.stations import blocks, building, calibration, camera, chimneys, gaps, inclines, passages

Place = Literal["left", "right", "pit"]

# By id. Each keeps to its place whatever the character, so that tuning moves little. None is a station of no use to it.
STATIONS: dict[str, tuple[Place, Callable[[Site], Station | None]]] = {
    "steps": ("left", blocks.steps),
    "ledges": ("left", blocks.ledges),
    "block_ruler": ("left", blocks.ruler),
    "ability_ledges": ("left", blocks.abilities),
    "cover": ("left", blocks.cover),
    "slopes": ("left", inclines.slopes),
    "stairs": ("left", inclines.flights),
    "chimneys": ("left", chimneys.station),
    "doors": ("right", passages.doors),
    "corridors": ("right", passages.corridors),
    "ceilings": ("right", passages.ceilings),
    "building": ("right", building.station),
    "camera": ("right", camera.station),
    "calibration": ("right", calibration.on_the_floor),
    "calibration_gaps": ("pit", calibration.over_the_pit),
    "headroom": ("pit", gaps.headroom),
    "gaps_down": ("pit", gaps.down),
    "gaps_up": ("pit", gaps.up),
    "ability_gaps": ("pit", gaps.abilities),
    "gaps": ("pit", gaps.level),
    "gap_ruler": ("pit", gaps.ruler),
}
# These two are placed by rules of their own.
HUB = "hub"
SPEED = "speed"


def chosen_ids(site: Site) -> tuple[str, ...]:
    profile = site.metrics.profile
    known = (HUB, SPEED, *STATIONS)
    ids = known if profile.gym.stations is None else profile.gym.stations
    problems = [
        Problem(f"{profile.name}, gym.stations", f"there is no station called {quoted(id)}", suggestion(id, known))
        for id in ids
        if id not in known
    ]
    if problems:
        raise GymgenError(*problems)
    return (*ids, "calibration_gaps") if "calibration" in ids else ids


def stations_at(site: Site, place: Place) -> list[Station]:
    ids = chosen_ids(site)
    made = (make(site) for id, (own, make) in STATIONS.items() if own == place and id in ids)
    return [station for station in made if station]
