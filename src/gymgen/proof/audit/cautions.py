"""An audit's warnings: signs that the file was read wrongly, and limits of the search that bear on this level."""

from collections.abc import Iterator, Sequence

import numpy as np

from gymgen.character.metrics.cautions import qualifications
from gymgen.character.profile.schema import Profile
from gymgen.core.errors import Caution, Option, listing
from gymgen.proof.audit.grades import Grade
from gymgen.proof.audit.routes.goals import Goal
from gymgen.proof.audit.routes.reach import Reach
from gymgen.proof.audit.scene import Scene
from gymgen.world.geometry.mesh import Floats, facings

# The widths of a believable level, in body heights. Outside these, the unit is probably wrong. A narrower range warns
# of sound levels, and a wider one misses centimetres that were read as metres.
SMALLEST_LEVEL_HEIGHTS = 2
LARGEST_LEVEL_HEIGHTS = 500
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
    """Returns the names of the impossible goals that a jump round a wall might lead to."""
    impossible = [goal for goal in goals if goal.grade is Grade.IMPOSSIBLE]
    if not impossible:
        return []
    steered = reach.with_steering()
    return [goal.name for goal in impossible if steered.has_route[steered.patch_at(goal.span)]]


def cautions_about_routes(reach: Reach, scene: Scene, goals: Sequence[Goal]) -> Iterator[str | Caution]:
    """Yields what may make a tier untrue, and what was given that could not be used."""
    yield from qualifications(reach.mover)
    if reach.grade_with_no_route is Grade.UNCERTAIN:
        yield "Routes by wall jumps are not searched, so what has no other route is called uncertain, not impossible."
    if scene.is_cropped and not all(goal.is_sure for goal in goals):
        yield Caution("A route that leaves the box is not searched.", Option("box"))
    if steered_to := _reached_by_steering(reach, goals):
        yield f"No straight jump leads to {listing(steered_to)}, but a player may steer round a wall in mid-air."

    trips = [crossing for crossing in reach.graph.crossings if crossing.is_connector]
    if aloft := [trip.about for trip in trips if not trip.verdict.passable]:
        yield f"These links begin too far above their floor for a plain jump, so they are uncertain: {listing(aloft)}."
    if reach.is_start_inside_a_solid:
        yield Caution("The start seems to be inside a solid mesh.", Option("start"))
    used = {trip.about for trip in trips}
    if unused := list(dict.fromkeys(each.name for each in scene.connectors if each.name not in used)):
        yield f"These links have an end with no floor under it, and are left out: {listing(unused)}."

    for goal in goals:
        if not goal.is_near_a_floor:
            yield f"There is nowhere to stand or to jump from near {goal.name}."
