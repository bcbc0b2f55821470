"""Stretches of floor that are worth a name, and which of them are only roofs and the tops of walls."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gymgen.proof.audit.arrays import Flags, components, middles
from gymgen.proof.audit.routes.reach import Reach
from gymgen.proof.audit.scene import Scene
from gymgen.proof.audit.surface.columns import VOID
from gymgen.world.geometry.mesh import Floats, Ints

SMALLEST_AREA = 0.6  # Square body heights: about 2 m2 for a human. Less is a sill or a prop's top.
WIDEST_WALL_RADII = 4
WALLED_SHARE = 0.3  # Of its edge, under which there must be a wall for it to be a roof.
INDOOR_SHARE = 0.9
_OVERHEAD_NAME = re.compile(r"roof|ceiling", re.IGNORECASE)


@dataclass(frozen=True)
class Area:
    span: int  # Near its middle.
    size_m2: float
    patches: Ints


def smallest_area_m2(reach: Reach) -> float:
    return SMALLEST_AREA * reach.mover.profile.height**2


def sizes_m2(reach: Reach, groups: Ints) -> Floats:
    """Of each group of patches."""
    return np.bincount(groups, reach.survey.patches.cells).astype(np.float64) * reach.survey.cell_m**2


def _stretches(reach: Reach, among: Flags) -> Ints:
    """By patch: those of `among` that are joined by walking share a number."""
    walks = reach.survey.patches.walks
    walks = walks[among[walks.a] & among[walks.b]]
    return components(len(among), walks.a, walks.b)


def areas(reach: Reach, among: Flags) -> Iterator[Area]:
    """`among` is by patch."""
    patches = reach.survey.patches
    among = among & reach.is_shown
    stretch = _stretches(reach, among)
    size_m2 = sizes_m2(reach, stretch)
    members = np.flatnonzero(among & (size_m2[stretch] >= smallest_area_m2(reach)))
    numbers, group = np.unique(stretch[members], return_inverse=True)
    is_inside = np.zeros(len(patches), bool)
    is_inside[members] = True
    spans = np.flatnonzero(is_inside[patches.of_span])
    centres = spans[middles(np.searchsorted(numbers, stretch[patches.of_span[spans]]), reach.columns.points(spans))]
    for i, (number, span) in enumerate(zip(numbers.tolist(), centres.tolist(), strict=True)):
        yield Area(span, float(size_m2[number]), members[group == i])


def _is_indoors(reach: Reach) -> Flags:
    """By patch: whether nearly all of its region has something overhead."""
    patches = reach.survey.patches
    roofed_cells = np.bincount(patches.covering, np.isfinite(reach.columns.ceiling))
    return np.asarray(np.bincount(patches.regions, roofed_cells)[patches.regions] > INDOOR_SHARE * patches.region_cells)


def roofs_and_wall_tops(reach: Reach, scene: Scene, among: Flags) -> Flags:
    """By patch, those of `among` where no player is meant to go: they stand on walls, and are thin or over a room."""
    survey = reach.survey
    columns = reach.columns
    body = reach.survey.body
    spans = reach.shown_spans[among[survey.patches.covering[reach.shown_spans]]]
    stretch = _stretches(reach, among)
    group = stretch[survey.patches.covering[spans]]

    def count(holds: Flags) -> Floats:
        return np.bincount(group, holds, len(among)).astype(np.float64)

    is_edge = (survey.ground.neighbours[:, spans] == VOID).any(axis=0)
    is_on_a_wall = is_edge & (columns.top[spans] - columns.bottom[spans] >= body.height_m)
    below = columns.at(columns.plan(spans), columns.top[spans] - 0.9 * body.height_m).span
    is_over_a_floor = reach.is_shown[survey.patches.covering[below]]
    named = np.array([bool(_OVERHEAD_NAME.search(name)) for name in scene.meshes])
    is_named = named[scene.mesh_of[columns.face[spans]]]

    cells = count(np.ones(len(spans), bool))
    edge_cells = count(is_edge)
    width_m = 2 * cells / np.maximum(edge_cells, 1) * survey.cell_m  # Of a strip, which has two edges.
    length_m = cells * survey.cell_m**2 / np.maximum(width_m, survey.cell_m)
    is_thin = (width_m <= WIDEST_WALL_RADII * body.radius_m) & (length_m > 6 * width_m)
    is_walled = count(is_on_a_wall) >= WALLED_SHARE * edge_cells
    is_over_floors = count(is_over_a_floor) > cells / 2
    # A vault stands on no wall of its own, but it has the sky over it and an indoor floor under it.
    is_over_a_room = is_over_a_floor & _is_indoors(reach)[survey.patches.covering[below]]
    is_a_lid = count(is_over_a_room & np.isinf(columns.ceiling[spans])) > cells / 2
    is_such = (is_walled & (is_thin | is_over_floors)) | is_a_lid | (count(is_named) > cells / 2)
    return np.asarray(among & is_such[stretch])
