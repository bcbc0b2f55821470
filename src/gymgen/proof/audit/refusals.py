"""The errors for a level that cannot be audited, each with what to try instead."""

import numpy as np

from gymgen.character.profile.schema import Profile
from gymgen.core.errors import Caution, GymgenError, Option, quoted, refusal
from gymgen.core.units import Units
from gymgen.proof.audit.cautions import cautions_about_axes
from gymgen.proof.audit.scene import Scene
from gymgen.proof.audit.surface.faces import Faces
from gymgen.proof.audit.surface.tiles import MOST_CELLS, MOST_TILES_ACROSS, Tiling
from gymgen.world.geometry.mesh import Floats, Ints, is_inside
from gymgen.world.scene import Axes

# The steepest face that is offered as a start: 27 degrees. Too high, and a character may not stand on the offer.
OFFERED_GRADIENT = 0.5
M2_A_HECTARE = 1e4
M_A_KM = 1e3


def too_large(scene: Scene, tiling: Tiling, cells_by_face: Floats, units: Units) -> GymgenError:
    """Returns the error for a level past the limits of the grid. It names the mesh that touches the most cells."""
    largest = int(np.bincount(scene.mesh_of, cells_by_face).argmax())
    width_m, _, depth_m = np.ptp(scene.faces.triangles[scene.mesh_of == largest], axis=(0, 1))
    hectares = MOST_CELLS * tiling.cell_m**2 / M2_A_HECTARE
    across_km = MOST_TILES_ACROSS * tiling.tile_m / M_A_KM
    limit = f"{hectares:.3g} hectares of surface, {across_km:.3g} km across"
    what = (
        f"it is past the limit for this body, of {limit}. Its largest mesh is {quoted(scene.meshes[largest])}, "
        f"{units.roughly(width_m)} x {units.roughly(depth_m)} {units.length}"
    )
    fix = "leave that mesh out, audit a part at a time, or say so if the file is in centimetres"
    options = [Option("ignore", "NAME"), Option("box", "X0,Y0,Z0,X1,Y1,Z1"), Option("unit", "cm")]
    if scene.start is None:
        fix = f"give a start, so that distant scenery is skipped; or {fix}"
        options.insert(0, Option("start", "X,Y,Z"))
    return refusal(scene.where, what, fix, *options)


def too_tall(scene: Scene, floors: Ints, most_m: float) -> GymgenError:
    """Returns the error for floors, given as faces, that are too far apart in height. It names the two at the ends."""
    lowest = scene.mesh_of[floors[scene.faces.bounds.low[floors, 1].argmin()]]
    highest = scene.mesh_of[floors[scene.faces.bounds.high[floors, 1].argmax()]]
    what = (
        f"it is past the limit for this body, of {most_m / M_A_KM:.3g} km from the lowest floor to the highest. "
        f"Those are {quoted(scene.meshes[lowest])} and {quoted(scene.meshes[highest])}"
    )
    fix = "correct the place or the path of the one that is astray, or leave it out"
    return refusal(scene.where, what, fix, Option("ignore", "NAME"))


def empty_box() -> GymgenError:
    return refusal(Option("box"), "nothing of the level is in it", "give its corners in the file's own units and axes")


def _as_typed(point_m: Floats, axes: Axes, *, decimals: int) -> str:
    # Adding 0.0 turns -0.0 into 0.0.
    return ",".join(f"{coordinate + 0.0:g}" for coordinate in axes.to_file(point_m).round(decimals).tolist())


def _middles_of_safe_floors(faces: Faces) -> Floats:
    """Returns the middle of each gentle face that does not kill. A deadly solid is among the faces as both."""
    is_gentle = faces.gradients < OFFERED_GRADIENT
    middles = faces.triangles[is_gentle].mean(axis=1)
    deadly = {middle.tobytes() for middle in middles[faces.is_deadly[is_gentle]]}
    return np.array([middle for middle in middles if middle.tobytes() not in deadly])


def start_with_no_floor(scene: Scene, start: Floats, profile: Profile) -> GymgenError:
    """Returns the error for a start with nothing to stand on. It offers the nearest floor, and any likely cause."""
    what = f"the body cannot stand at or below {_as_typed(start, scene.axes, decimals=4)}"
    is_in_box = ((scene.box.low <= start) & (start <= scene.box.high)).all()
    if not is_in_box:
        return refusal(Option("start"), what, "move it inside the box, or widen that", Option("box"))

    floor = "a floor that is not deadly" if scene.landmarks.deadly else "a floor"
    sentences = [f"give a point over {floor}, in the file's own units and axes."]
    floors = _middles_of_safe_floors(scene.faces)
    if len(floors):
        nearest = floors[np.linalg.norm(floors - start, axis=1).argmin()]
        sentences.append(f"The nearest is {_as_typed(nearest, scene.axes, decimals=2)}.")
    if is_inside(scene.faces.triangles[~scene.faces.is_deadly], start + np.array([0, profile.height / 2, 0])):
        sentences.append("This point is inside a solid mesh.")
    causes = list(cautions_about_axes(scene.faces.triangles, profile))
    sentences += map(str, causes)
    options = [cause.option for cause in causes if isinstance(cause, Caution)]
    return refusal(Option("start"), what, " ".join(sentences), *options)
