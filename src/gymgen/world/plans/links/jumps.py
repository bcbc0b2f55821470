"""Platforms over a void. The gaps are the character's, and the platforms take up the slack."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from gymgen.world.geometry.solids import Span
from gymgen.world.level import Trial
from gymgen.world.plans.cells import Edge, PlanCell
from gymgen.world.plans.draft import Draft, LinkKind, Retuned, Way
from gymgen.world.plans.lattice import above
from gymgen.world.plans.links.openings import doorstep, mouth, on_one_storey, threshold, wide_slots
from gymgen.world.plans.links.sizing import Challenge
from gymgen.world.plans.plan import DoesNotFit, PlanLink, PlanRoom


def _storeys_of_air(draft: Draft) -> int:
    """That a jump may rise through."""
    highest_m = max(mover.band("ledge").never + mover.profile.height for mover in draft.cast.bounded)
    return math.ceil(draft.sizes.grid.counts(highest_m) / draft.sizes.storey)


class _Shore(NamedTuple):
    """A room's end of the link."""

    room: PlanRoom
    slot: Edge  # Facing the void.

    def floor(self, draft: Draft) -> int:
        """How far back one can stand."""
        footprint = self.room.footprint
        return (footprint.width if self.slot.turns % 2 else footprint.length) * draft.half - threshold(draft)

    def least_pier(self, draft: Draft) -> int:
        """Enough for a run-up, and to take off clear of the room's wall and roof."""
        grid = draft.sizes.grid
        lattice = draft.lattice
        overhead = (above(cell, i) for cell in self.slot.reversed.cells_ahead() for i in range(_storeys_of_air(draft)))
        is_covered = self.room.walls or any(map(lattice.is_capped, overhead))
        window_m = max(
            2 * each.profile.radius + each.top_speed_mps * each.profile.rules.jump_window for each in draft.cast
        )
        return max(grid.at_least(window_m) * is_covered, grid.whole(_platform(draft) - self.floor(draft)), 0)


def _platform(draft: Draft) -> int:
    return draft.metrics.untyped_sizes.approach


def _too_near(challenge: Challenge, *, needed: int, apart: int) -> DoesNotFit:
    show = challenge.draft.show
    return DoesNotFit(f"{challenge.words} needs {show(needed)}, and these rooms are {show(apart)} apart")


def _gaps(challenge: Challenge, *, apart: int, piers: tuple[int, int]) -> list[Span]:
    """As many as fit, with a run-up between each and the next. The piers and the platforms share what is left over."""
    between = apart - sum(piers)
    platform = _platform(challenge.draft)
    cell = challenge.draft.sizes.grid.cell
    if not (gap := challenge.size(most=between)):
        raise _too_near(challenge, needed=challenge.least + sum(piers), apart=apart)
    count = (between + platform) // (gap + platform)
    left_over = between - count * gap - (count - 1) * platform
    extra = left_over // (count + 1) // cell * cell
    starts = (piers[0] + extra + i * (gap + platform + extra) for i in range(count))
    return [(start, start + gap) for start in starts]


def _air(draft: Draft, lane: list[PlanCell]) -> list[PlanCell]:
    """With the cells under it, where the top of anything would be a way across."""
    return [above(cell, storeys) for cell in lane for storeys in range(-1, _storeys_of_air(draft))]


def _room_in_the_way(draft: Draft, lane: list[PlanCell], storey: int) -> PlanRoom | None:
    rooms = filter(None, map(draft.lattice.room_at.get, _air(draft, lane)))
    return next((room for room in rooms if room.top > storey or room.roof or room.walls), None)


def _platforms(draft: Draft, link: PlanLink, slot: Edge, gaps: list[Span], apart: int, trial: Trial) -> Retuned | None:
    """Returns the piers and the platforms, which fill all that is not a gap. There may be none."""
    width = min(draft.sizes.stair_width, slot.cells * draft.half)
    stance = draft.centred(slot).moved(-(width // 2), 0, 0)
    ends = [0, *(end for gap in gaps for end in gap), apart]
    spans = [(near, far) for near, far in zip(ends[::2], ends[1::2], strict=True) if near < far]
    slabs = [stance.box((0, width), (-draft.sizes.slab, 0), span) for span in spans]
    anchor = draft.corner(link.start.footprint.between(link.end.footprint), slot.storey)
    return Retuned(anchor, slabs, trial.verdict.tier, [trial.obstacle]) if slabs else None


def _trials(challenge: Challenge, shore: _Shore, gaps: list[Span]) -> Iterator[Trial]:
    draft = challenge.draft
    middle = challenge.draft.centred(shore.slot)
    back = -shore.floor(draft)
    for near, far in gaps:
        start = max(back, near - _platform(draft))
        goal = far + threshold(draft)
        yield draft.trial(challenge.obstacle(far - near), middle.point(0, 0, start), middle.point(0, 0, goal))
        back = round(far) + draft.sizes.body_width // 2


def _way_from(challenge: Challenge, link: PlanLink, slot: Edge, apart_cells: int) -> Way:
    draft = challenge.draft
    apart = apart_cells * challenge.draft.half
    shores = _Shore(link.start, slot), _Shore(link.end, slot.advanced(apart_cells).reversed)
    if challenge.tier != "impossible":
        gaps = _gaps(challenge, apart=apart, piers=(shores[0].least_pier(draft), shores[1].least_pier(draft)))
    elif draft.sizes.grid.metres(apart) > challenge.too_easy_m:
        gaps = [(0, apart)]
    else:
        raise _too_near(challenge, needed=challenge.least, apart=apart)
    trials = list(_trials(challenge, shores[0], gaps))
    run_ups = (_platform(draft) - pier for pier in (gaps[0][0], apart - gaps[-1][1]))
    return Way(
        trials,
        retuned=_platforms(draft, link, slot, gaps, apart, trials[0]),
        openings=mouth(draft, shores[0].slot) | mouth(draft, shores[1].slot),
        clear=[doorstep(draft, *shore, depth=depth) for shore, depth in zip(shores, run_ups, strict=True)],
        outdoors=_air(draft, slot.cells_ahead(apart_cells)),
        gate=challenge.needs,
        note=challenge.note,
    )


def _way(draft: Draft, link: PlanLink) -> Way:
    on_one_storey(link)
    start = link.start
    end = link.end
    if not (facing := start.footprint.facing(end.footprint, start.storey)):
        raise DoesNotFit(f"'{start.name}' and '{end.name}' do not face each other along x or along z")
    span, apart_cells = facing
    challenge = Challenge.of(draft, link, "gap")
    slots = wide_slots(draft, span, link)
    in_the_way = {slot: _room_in_the_way(draft, slot.cells_ahead(apart_cells), start.storey) for slot in slots}
    if all(in_the_way.values()) and (room := in_the_way[slots[0]]):
        what = f"there is no void between them, since '{room.name}' is there, or just over or under it"
        raise DoesNotFit(what, in_the_way=[room])
    ways = (_way_from(challenge, link, slot, apart_cells) for slot in slots if not in_the_way[slot])
    return draft.first_fit(ways, away_from=link.away_from)


JUMPS = LinkKind("jumps", way=_way, counts="platform", is_movable=True, is_plain=True)
