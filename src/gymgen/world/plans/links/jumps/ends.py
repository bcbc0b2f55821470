"""What a jump needs before it: a run-up, air overhead, and a pier where it starts from a room."""

import math
from typing import NamedTuple

from gymgen.world.plans.cells import Edge, Space
from gymgen.world.plans.draft import Draft
from gymgen.world.plans.floor_areas import FloorArea
from gymgen.world.plans.heights import Heights
from gymgen.world.plans.links.entrances import floor_at_entrance, standing_depth
from gymgen.world.plans.plan import PlanRoom


def run_up(draft: Draft) -> int:
    """Returns the length of floor that a player needs before a jump, which is the usual length of a platform."""
    return draft.metrics.untyped_sizes.approach


def take_off_length_m(draft: Draft) -> float:
    """Returns the floor that a take-off needs: the body's width, and the run during which a jump may be pressed."""
    return max(2 * mover.profile.radius + mover.top_speed_mps * mover.profile.rules.jump_window for mover in draft.cast)


def air_over(draft: Draft, y: int) -> Heights:
    """Returns the whole storeys that a player's head may rise through in a jump from a floor, with any ability."""
    highest_m = max(mover.band("ledge").never + mover.profile.height for mover in draft.cast.bounded)
    return y, y + draft.sizes.storey * math.ceil(draft.sizes.grid.counts(highest_m) / draft.sizes.storey)


class RoomEnd(NamedTuple):
    """One end of the link, where it meets a room."""

    room: PlanRoom
    entrance: Edge  # It faces the void.

    def floor_depth(self, draft: Draft) -> int:
        """Returns how far back from the entrance a player can stand in the room."""
        footprint = self.room.footprint
        cells = footprint.width if self.entrance.faces_along_x else footprint.length
        return cells * draft.cell_size - standing_depth(draft)

    def is_enclosed(self, draft: Draft) -> bool:
        """Returns whether a jump from just inside the entrance could hit a wall or a ceiling."""
        air = air_over(draft, self.entrance.y)
        inside = self.entrance.reversed.columns_ahead()
        return self.room.walls or any(draft.room_map.rooms_with_a_slab(column, air) for column in inside)

    def least_pier(self, draft: Draft) -> int:
        """Returns the length of pier that completes a run-up, and lets a player take off clear of wall and roof."""
        grid = draft.sizes.grid
        for_run_up = grid.whole(run_up(draft) - self.floor_depth(draft))
        for_take_off = grid.at_least(take_off_length_m(draft)) if self.is_enclosed(draft) else 0
        return max(for_take_off, for_run_up, 0)

    def air_inside(self, draft: Draft) -> list[Space]:
        """Returns the air just inside the entrance, where a jump may begin or end."""
        return [(column, air_over(draft, self.room.y)) for column in self.entrance.reversed.columns_ahead()]

    def floor_needed(self, draft: Draft, pier: float) -> FloorArea:
        """Returns the part of the run-up that is in the room, when the pier has this length."""
        return floor_at_entrance(draft, self.room, self.entrance, least_depth=run_up(draft) - pier)
