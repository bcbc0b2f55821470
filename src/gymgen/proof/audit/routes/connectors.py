"""The trips by ladders, lifts, pads and teleporters, as crossings between the floors at their two ends.

An end takes the floor that is right under it. If there is none, as at the upper stop of a lift, it takes the nearest
floor at its own height that can be stepped onto. Failing that, it takes whatever floor it is over.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from gymgen.character.motion.mover import Mover
from gymgen.character.motion.tiers import Tier, Verdict
from gymgen.proof.audit.arrays import Flags
from gymgen.proof.audit.jumping.crossing import Crossing
from gymgen.proof.audit.routes.outlines import floors_near, has_clear_line
from gymgen.proof.audit.scene import Scene
from gymgen.proof.audit.surface.columns import VOID, Columns
from gymgen.proof.audit.vectors import lengths, xz_of
from gymgen.proof.audit.walking.survey import SUNKEN_HEIGHTS, Survey
from gymgen.world.geometry.mesh import Floats
from gymgen.world.geometry.solids import Point
from gymgen.world.landmarks import Landmark, UncertainZone

# How far to the side of an end its floor may be, in body heights: half a large lift, and a step. Too low, and a lift
# that is given by its middle leads nowhere. Too high, and a teleporter leads to a ledge that it does not get to.
STEP_OFF_HEIGHTS = 1.5
# A platform's stop is a floor thinner than this. Too low, and it seals its shaft. Too high, and real floors leak.
THICKEST_STOP_M = 0.05
# A connector within one floor that is longer than this, in body heights, is a short cut that someone meant. Too low,
# and a lift whose ends both fall to the ground gets no warning. Too high, and every teleporter does.
SHORT_CUT_HEIGHTS = 10


def _tier_of_entering(mover: Mover, over_floor_m: float) -> Tier:
    """Returns the tier of getting to an entrance at that height. One above the head takes a jump."""
    over_head_m = over_floor_m - mover.profile.height
    if over_head_m <= 0:
        return "comfortable"
    if mover.can_jump and over_head_m <= mover.jumps.lowest_apex_m(mover.arc):
        return "challenging"
    return "uncertain"


def _floor_beside(survey: Survey, end_m: Point) -> int:
    """Returns the nearest span that is about level with a point, with no wall between the two, or VOID."""
    height_m = survey.body.height_m
    end = Landmark.at("", end_m)
    spans = floors_near(survey, end, STEP_OFF_HEIGHTS * height_m)
    over_floor_m = end_m[1] - survey.columns.top_y[spans]
    aside_m = lengths(survey.columns.xz(spans) - xz_of(end.at_m))
    is_level = (over_floor_m >= -SUNKEN_HEIGHTS * height_m) & (over_floor_m <= height_m)
    is_near = is_level & (aside_m <= STEP_OFF_HEIGHTS * height_m) & survey.fits(spans)
    nearest_first = spans[is_near][np.argsort((aside_m + np.abs(over_floor_m))[is_near], kind="stable")]
    return int(next(iter(nearest_first[has_clear_line(survey, nearest_first, end)]), VOID))


def _floor_at(survey: Survey, end_m: Point) -> int:
    """Returns the span that one end of a connector leads to or from, or VOID."""
    under = survey.landing(np.array(end_m))
    is_right_under = end_m[1] - survey.columns.top_y[under] <= SUNKEN_HEIGHTS * survey.body.height_m
    if is_right_under:
        return under
    beside = _floor_beside(survey, end_m)
    is_nearer_in_height = survey.columns.top_y[beside] > survey.columns.top_y[under] + survey.body.ledges.sure
    return beside if is_nearer_in_height else under


def has_floor_at(survey: Survey, end_m: Point) -> bool:
    return _floor_at(survey, end_m) != VOID


def _floor_on(survey: Survey, platform_m: Point) -> int:
    """Returns the span on top of a platform at one of its stops, or VOID if there is no room to stand on it there."""
    span = survey.landing(np.array(platform_m))
    is_level = abs(platform_m[1] - survey.columns.top_y[span]) <= SUNKEN_HEIGHTS * survey.body.height_m
    return span if is_level else VOID


def platform_stops(columns: Columns, scene: Scene) -> Flags:
    """Returns, by span, whether it is only a moving platform at one of its stops, and so is not always there."""
    is_stop = scene.is_a_stop[columns.face]
    is_stop[VOID] = False
    spans = np.flatnonzero(is_stop)
    is_stop[spans] = columns.top_y[spans] - columns.bottom_y[spans] <= THICKEST_STOP_M + columns.tilt_m(spans)
    return is_stop


def _has_room_to_ride(survey: Survey, start: Floats, end: Floats, is_stop: Flags) -> bool:
    """Returns whether a body fits all along the line between two stops. No platform's stop is in its way."""
    columns = survey.columns
    feet = np.linspace(start, end, int(math.dist(start, end) / survey.cell_m) + 2)
    knee_y = feet[:, 1] + SUNKEN_HEIGHTS * survey.body.height_m
    space = columns.space_at(xz_of(feet), knee_y)
    overhead = columns.space_at(xz_of(feet), np.minimum(space.ceiling_y, feet[:, 1] + survey.body.ceilings.sure)).span
    has_headroom = (space.ceiling_y >= feet[:, 1] + survey.body.ceilings.sure) | is_stop[overhead]
    return bool((has_headroom & ((space.floor_y <= knee_y) | is_stop[space.span])).all())


def _is_safe_way_out(survey: Survey, way_out: Point, floor: int) -> bool:
    """Returns whether a body that is left at a point touches nothing deadly, and survives the fall to its floor."""
    columns = survey.columns
    sunken_m = SUNKEN_HEIGHTS * survey.body.height_m
    under = columns.space_at(xz_of(np.array([way_out])), np.array([way_out[1] + sunken_m]))
    is_on_a_hazard = columns.is_deadly[under.span[0]] and under.floor_y[0] >= columns.top_y[floor] - sunken_m
    return bool(not is_on_a_hazard and way_out[1] - columns.top_y[floor] <= survey.body.sure_fall_m)


def connector_crossings(survey: Survey, scene: Scene) -> Iterator[Crossing]:
    """Yields a crossing for each direction of each connector, unless it has an end where this body cannot stand."""
    mover = survey.body.mover
    is_stop = platform_stops(survey.columns, scene)
    for connector in scene.landmarks.connectors:
        floor_at = _floor_on if connector.is_ride else _floor_at
        for entrance, way_out in connector.trips:
            source = floor_at(survey, entrance)
            target = floor_at(survey, way_out)
            if VOID in (source, target):
                continue
            start, end = survey.columns.points(np.array([source, target]))
            if connector.is_ride and not _has_room_to_ride(survey, start, end, is_stop):
                continue
            tier = _tier_of_entering(mover, float(entrance[1] - start[1]))
            verdict = Verdict(
                tier if _is_safe_way_out(survey, way_out, target) else "uncertain", mover.profile.run_speed
            )
            rise_m = float(end[1] - start[1])
            yield Crossing("link", start, end, source, target, verdict, rise_m=rise_m, about=connector.name)


def leads_nowhere_new(survey: Survey, trip: Crossing) -> bool:
    """Returns whether a trip joins a floor to itself, as it does when its far end has fallen to the ground."""
    here, there = survey.patches.regions[survey.patches.covering[[trip.source, trip.target]]]
    is_level = abs(trip.rise_m) <= survey.body.ledges.sure
    is_short = math.dist(trip.start, trip.end) <= SHORT_CUT_HEIGHTS * survey.body.height_m
    return bool(here == there and is_level and is_short)


def unsettled_zones(survey: Survey, scene: Scene, trips: Sequence[Crossing]) -> list[UncertainZone]:
    """Returns the level's zones, but for those whose links all lead somewhere."""
    working = {trip.about for trip in trips if not leads_nowhere_new(survey, trip)}
    return [zone for zone in scene.landmarks.zones if not (zone.settled_by and working.issuperset(zone.settled_by))]
