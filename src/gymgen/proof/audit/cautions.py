"""An audit's warnings: signs that the file was read wrongly, and limits of the search that bear on this level."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from gymgen.character.metrics.cautions import qualifications
from gymgen.character.profile.schema import Profile
from gymgen.core.errors import Caution, Option, listing
from gymgen.proof.audit.grades import Grade
from gymgen.proof.audit.jumping.crossing import Crossing
from gymgen.proof.audit.routes.connectors import has_floor_at, leads_nowhere_new
from gymgen.proof.audit.routes.findings.areas import smallest_area_m2
from gymgen.proof.audit.routes.findings.inspection import Inspection
from gymgen.proof.audit.routes.goals import Goal
from gymgen.proof.audit.routes.progression import usable_pickups
from gymgen.proof.audit.routes.reach import Reach
from gymgen.proof.audit.surface.columns import VOID
from gymgen.world.geometry.mesh import Floats, facings
from gymgen.world.geometry.solids import Point

# The widths of a believable level, in body heights. Outside these, the unit is probably wrong. A narrower range warns
# of sound levels, and a wider one misses centimetres that were read as metres.
SMALLEST_LEVEL_HEIGHTS = 2
LARGEST_LEVEL_HEIGHTS = 500
MOST_UNKNOWN_NAMED = 12  # Things that may lead anywhere. The user must deal with each, but more are too many to read.
# With less floor than this share of its ceiling, a level is inside out. Closed solids have as much of each, so it must
# be well under 1.
FLIPPED_SHARE = 0.1
# A level is on its side if it is this many times as tall as it is deep, and has this many times as much area facing +Z
# as up. With lower ratios, a tower gets the warning.
ON_ITS_SIDE_TALLNESS = 2
ON_ITS_SIDE_AREA = 3


def cautions_about_axes(triangles: Floats, profile: Profile) -> Iterator[str | Caution]:
    """Yields a warning if the level's unit looks wrong, and one if its normals or its up axis do."""
    width_m, height_m, depth_m = np.ptp(triangles, axis=(0, 1))
    across_m = max(width_m, depth_m)
    if not SMALLEST_LEVEL_HEIGHTS <= across_m / profile.height <= LARGEST_LEVEL_HEIGHTS:
        show = profile.notation.show
        sizes = f"The level is {show(across_m)} across, for a body {show(profile.height)} tall."
        yield Caution(f"{sizes} Check the file's unit.", Option("unit"))

    _, toward_y, toward_z = facings(triangles).T
    facing_up = np.maximum(toward_y, 0).sum()
    facing_down = np.maximum(-toward_y, 0).sum()
    facing_z = np.maximum(toward_z, 0).sum()
    if facing_up < FLIPPED_SHARE * facing_down:
        yield "Almost every level face looks down. Its normals may be flipped."
    elif height_m > ON_ITS_SIDE_TALLNESS * depth_m and facing_z > ON_ITS_SIDE_AREA * facing_up:
        yield Caution("The level seems to be standing on its side. If Z is up in this file, say so.", Option("up", "z"))


def _reached_by_steering(reach: Reach, goals: Sequence[Goal]) -> list[str]:
    """Returns the names of the impossible places that a jump round a wall might lead to."""
    impossible = [goal for goal in goals if goal.grade is Grade.IMPOSSIBLE]
    cut_off = [goal for goal in impossible if not reach.has_route[reach.patch_at(goal.span)]]
    if not cut_off:
        return []
    steered = reach.with_steering()
    return [goal.name for goal in cut_off if steered.has_route[steered.patch_at(goal.span)]]


def cautions_about_routes(inspection: Inspection) -> Iterator[str | Caution]:
    """Yields what may make a tier untrue."""
    reach = inspection.reach
    places = [*inspection.goals, *inspection.forbidden]
    yield from qualifications(reach.mover)
    if means := reach.survey.use_of_walls:
        yield (
            f"Routes by {means} are not searched, so what has no other route is called uncertain, not impossible, "
            "and no trap is reported."
        )
    if inspection.scene.is_cropped and not all(place.is_sure for place in places):
        yield Caution("A route that leaves the box is not searched.", Option("box"))
    if steered_to := _reached_by_steering(reach, places):
        yield f"No straight jump leads to {listing(steered_to)}, but a player may steer round a wall in mid-air."
    if (exits := inspection.scene.landmarks.exits) and any(goal.grade is Grade.IMPOSSIBLE for goal in inspection.goals):
        text = f"These goals are taken to end the level: {listing(exits)}. If one leads somewhere within it, say where."
        yield Caution(text, Option("links", "NAME:PLACE"))
    if reach.is_start_inside_a_solid:
        yield Caution("The start seems to be inside a solid mesh.", Option("start"))
    if aloft := [place.name for place in places if place.span == VOID]:
        yield f"There is nowhere to stand or to jump from near {listing(aloft)}."


def cautions_about_connectors(inspection: Inspection) -> Iterator[str]:
    """Yields a warning of each way in which some connectors do not do what they seem meant to."""
    reach = inspection.reach
    # What the file itself does not explain has a zone of its name, and `cautions_about_zones` speaks for that.
    landmarks = inspection.scene.landmarks
    with_zones = {zone.name for zone in landmarks.zones}
    trips = [each for each in reach.graph.crossings if each.is_connector and each.about not in with_zones]
    used = {trip.about for trip in trips} | with_zones
    unused = [each for each in landmarks.connectors if each.name not in used]

    def without_floors(ends: Iterable[tuple[str, Point]]) -> list[str]:
        floorless = ((name, np.array(end_m)) for name, end_m in ends if not has_floor_at(reach.survey, end_m))
        return [f"{name} (at {inspection.scene.axes.text(end_m)})" for name, end_m in floorless]

    troubles = {
        "begin too far above their floor for a plain jump, or end in danger, so they are uncertain": [
            trip.about for trip in trips if not trip.verdict.passable
        ],
        "join a floor to itself, so they lead nowhere new": [
            trip.about for trip in trips if leads_nowhere_new(reach.survey, trip)
        ],
        "have no floor under or beside where they begin, and are left out": without_floors(
            (each.name, each.start_m) for each in unused
        ),
        "have no floor under or beside where they end, and are left out": without_floors(
            (each.name, each.end_m) for each in unused
        ),
    }
    for trouble, names in troubles.items():
        if names:
            yield f"These links {trouble}: {listing(list(dict.fromkeys(names)))}."


def cautions_about_zones(inspection: Inspection) -> Iterator[str | Caution]:
    """Yields a warning of the zones that leave something uncertain, with those of one doubt together."""
    reach = inspection.reach
    places = [*inspection.goals, *inspection.forbidden]
    on_routes = [crossing for place in places for crossing in place.route]
    onto_floors = (each for each in reach.graph.crossings if each.zone and _opens_up_a_floor(reach, each))
    names_by_doubt = defaultdict(list)
    for crossing in (*on_routes, *onto_floors):
        if crossing.zone:
            names_by_doubt[crossing.zone.doubt].append(crossing.zone.name)
    for doubt, names in names_by_doubt.items():
        yield f"What lies past these is uncertain, since each {doubt}: {listing(list(dict.fromkeys(names)))}."

    if unknown := [each.zone.name for each in reach.zones if each.zone.name in reach.unsearched_means]:
        listed = listing(list(dict.fromkeys(unknown)), most=MOST_UNKNOWN_NAMED)
        text = (
            f"It is not known where these take the player: {listed}. So nothing is "
            "called impossible, and no trap is reported. Give each one's two ends."
        )
        yield Caution(text, Option("links", "NAME:PLACE"))
        yield Caution("Leave out any of those that is no way to travel, such as an enemy.", Option("ignore", "NAME"))


def _opens_up_a_floor(reach: Reach, crossing: Crossing) -> bool:
    """Returns whether a crossing leads from a floor that is surely reached to a large one that is not."""
    here, there = reach.patches_joined_by(crossing)
    is_large = reach.survey.region_m2[there] >= smallest_area_m2(reach)
    return bool(is_large and reach.grades[here] < Grade.UNCERTAIN and reach.grades[there] == Grade.UNCERTAIN)


def cautions_about_pickups(inspection: Inspection, profile: Profile) -> Iterator[str]:
    """Yields a warning of each pickup that gives nothing, and of each ability that cannot be won."""
    for pickup in inspection.scene.landmarks.pickups:
        if not usable_pickups([pickup], profile):
            yield f"{pickup.place.name} gives {pickup.ability}, which {profile.name} does not have, so it does nothing."
    never_won = inspection.progression.never_won if inspection.progression else []
    for ability in dict.fromkeys(pickup.ability for pickup in never_won):
        places = listing([pickup.place.name for pickup in never_won if pickup.ability == ability])
        yield f"{profile.name} never wins {ability}, since {places} cannot be reached without it."
