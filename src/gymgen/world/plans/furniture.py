"""Places the kit pieces that a plan puts in its rooms, and finds a free place in a room for a player to stand."""

import itertools
import math
import zlib
from collections.abc import Iterator
from dataclasses import replace

from gymgen.core.errors import BadValue, quoted, suggestion
from gymgen.world.geometry.solids import Point, Span, Turned
from gymgen.world.kit.custom import resized
from gymgen.world.kit.piece import Piece
from gymgen.world.kit.placement import Placement
from gymgen.world.plans.cells import CELLS_PER_MODULE
from gymgen.world.plans.draft import Draft
from gymgen.world.plans.faults import DoesNotFit
from gymgen.world.plans.floor_areas import FloorArea
from gymgen.world.plans.frames import LocalFrame
from gymgen.world.plans.plan import PlanPiece, PlanRoom
from gymgen.world.plans.proposal import Proposal

QUARTER_TURN_DEG = 90
LONGEST_STEM = 40  # Letters of a piece's id in that of one made from it. With more, Blender may cut the name off.


def _piece_for(draft: Draft, wanted: PlanPiece) -> Piece:
    """Returns the kit's own piece, or one that is made for a size, or for a turn that is not in whole quarters."""
    rest_deg = wanted.turn % QUARTER_TURN_DEG
    if not (wanted.size or rest_deg):
        return draft.kit[wanted.id]

    def make() -> Piece:
        piece = (
            resized(draft.metrics, draft.sizes, wanted.id, dict(wanted.size)) if wanted.size else draft.kit[wanted.id]
        )
        if not rest_deg:
            return piece
        solids, colliders = ([Turned(each, rest_deg) for each in own] for own in (piece.solids, piece.colliders))
        return replace(piece, solids=solids, colliders=colliders, sockets=())

    checksum = zlib.crc32(repr((wanted.size, rest_deg)).encode())
    return draft.extra_piece(f"{wanted.id[:LONGEST_STEM]}_{checksum:08x}", f"`{wanted.id}`, as a plan has it", make)


def _placed_as_written(draft: Draft, wanted: PlanPiece) -> Placement:
    """Returns a piece placed just where the plan says, even if that is in a wall."""
    if wanted.id not in draft.kit:
        fix = suggestion(wanted.id, draft.kit, "see sheet.html")
        raise BadValue(f"the kit has no piece called {quoted(wanted.id)}", fix)
    room = wanted.room
    x_modules, z_modules = wanted.at
    x = round((room.footprint.left + CELLS_PER_MODULE * x_modules) * draft.cell_size)
    y = room.y + round(wanted.up * draft.sizes.storey)
    z = round((room.footprint.near + CELLS_PER_MODULE * z_modules) * draft.cell_size)
    return LocalFrame((x, y, z), int(wanted.turn // QUARTER_TURN_DEG)).placed(_piece_for(draft, wanted))


def _shift_into(span: Span, limits: Span) -> float:
    """Returns the least move that brings a span within the limits, if it is short enough to fit."""
    below = max(0, limits[0] - span[0])
    beyond = max(0, span[1] - limits[1])
    return below - beyond


def _check_height(draft: Draft, wanted: PlanPiece, placement: Placement, area: FloorArea) -> None:
    """Refuses a piece that goes into its room's floor, or through a roof or a floor that is over it."""
    room = wanted.room
    sizes = draft.sizes
    (_, bottom, _), (_, top, _) = placement.bounds
    floor = room.y
    if bottom < floor:
        least_up = wanted.up + (floor - bottom) / sizes.storey
        fix = f"lift it, with up = {math.ceil(100 * least_up) / 100:g} or more"
        raise BadValue(f"{wanted.id} hangs below its pivot, into the floor", fix)
    # A piece may stand on a gallery, but not above its own room's roof.
    heights = (min(math.floor(bottom), room.top - 1), math.ceil(top))
    for column in draft.columns_over(area):
        for other in draft.room_map.rooms_with_a_slab(column, heights):
            slab = f"the roof of '{room.name}'" if other.y <= room.y else f"the floor of '{other.name}'"
            raise DoesNotFit(f"{wanted.id} reaches {draft.show(top - floor)}, which is through {slab}")


def place_piece(draft: Draft, wanted: PlanPiece) -> Proposal:
    """Returns the place for one of a plan's pieces. A piece that would be in a wall is moved in to stand against it."""
    room = wanted.room
    placement = _placed_as_written(draft, wanted)
    (left, _, near), (right, _, far) = placement.bounds
    floor = draft.floor_inside(room)
    shift_x = _shift_into((left, right), floor.x)
    shift_z = _shift_into((near, far), floor.z)
    area = FloorArea(room.id, (left + shift_x, right + shift_x), (near + shift_z, far + shift_z))
    if not floor.contains(area):
        size = f"{draft.show(right - left)} x {draft.show(far - near)}"
        raise DoesNotFit(f"{wanted.id} is {size}, which does not fit in '{room.name}'")
    _check_height(draft, wanted, placement, area)

    note = ""
    if max(abs(shift_x), abs(shift_z)) > draft.sizes.wall_thickness:
        distance = draft.show(math.hypot(shift_x, shift_z))
        note = f"{wanted.id} would stick out of '{room.name}', so it is moved in by {distance}"
    blocks_the_floor = placement.piece.is_solid and wanted.up < 1
    occupied = [area] if blocks_the_floor else []
    return Proposal(placements=[placement.moved((shift_x, 0, shift_z))], occupied=occupied, note=note)


def _offsets_outward(last_ring: int) -> Iterator[tuple[int, int]]:
    """Yields whole x and z offsets in ever larger square rings. Within a ring, the nearest to (0, 0) come first."""
    for ring in range(last_ring + 1):
        square = itertools.product(range(-ring, ring + 1), repeat=2)
        outline = ((x, z) for x, z in square if ring in (abs(x), abs(z)))
        yield from sorted(outline, key=lambda offset: math.hypot(*offset))


def standing_place(draft: Draft, room: PlanRoom) -> Point | None:
    """Returns a point of a room's floor, near its middle, where the character's body is clear of all that is built."""
    floor = draft.floor_inside(room)
    radius = draft.sizes.body_width / 2
    step = max(1, draft.cell_size // 2)  # At half a cell, as many rings as the room has cells reach its far walls.
    middle_x, middle_z = (round(cells * draft.cell_size) for cells in room.footprint.middle)
    for steps_x, steps_z in _offsets_outward(max(room.footprint.width, room.footprint.length)):
        x = middle_x + steps_x * step
        z = middle_z + steps_z * step
        body = FloorArea(room.id, (x - radius, x + radius), (z - radius, z + radius))
        if floor.contains(body) and draft.is_unoccupied(body):
            return x, room.y, z
    return None
