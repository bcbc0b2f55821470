"""Links through a shared wall, and the mouths by which other links leave a room."""

from functools import partial

from gymgen.character.motion.tiers import TIERS, Obstacle
from gymgen.core.errors import BadValue
from gymgen.world.plans.cells import Edge, modules_text
from gymgen.world.plans.draft import Draft, LinkKind, Plot, Way, slots
from gymgen.world.plans.plan import DoesNotFit, PlanLink, PlanRoom
from gymgen.world.plans.wall_pieces import opening_limits, opening_width


def threshold(draft: Draft) -> int:
    """How far into a room, from its edge, a trial starts or ends."""
    return draft.sizes.wall_thickness + draft.sizes.body_width


def doorstep(draft: Draft, room: PlanRoom, slot: Edge, *, depth: float = 0) -> Plot:
    """What must be clear behind an opening that faces out of a room."""
    sizes = draft.sizes
    side = opening_width(sizes, "arch", slot.cells) / 2
    depth = max(depth, threshold(draft) + sizes.body_width / 2)
    return draft.centred(slot).plot(room, (-side, side), (-depth, 0))


def mouth(draft: Draft, slot: Edge) -> dict[Edge, str]:
    """An arch, if there is a wall."""
    return {wall: "arch"} if (wall := draft.lattice.wall_on(slot)) else {}


def wide_slots(draft: Draft, span: Edge, link: PlanLink, kind: str = "arch") -> list[Edge]:
    if found := [slot for slot in slots(span, link) if opening_width(draft.sizes, kind, slot.cells)]:
        return found
    needed = draft.show(draft.sizes.door_width + 2 * draft.sizes.wall_thickness)
    if span.cells == 1:
        raise DoesNotFit(f"it needs {needed} of wall, and these rooms have {draft.show(draft.half)} for it")
    what = f"it needs {needed} of wall, and a module is {draft.show(draft.sizes.module)}"
    raise BadValue(what, "narrow door_width in [kit], or widen module")


def on_one_storey(link: PlanLink) -> None:
    start, end = link.rooms
    if start.storey != end.storey:
        raise DoesNotFit(f"'{start.name}' is on storey {start.storey}, and '{end.name}' on storey {end.storey}")


def shared_wall(one: PlanRoom, other: PlanRoom, storey: int) -> Edge:
    """Returns the edge where two rooms touch, facing out of the first."""
    what = f"'{one.name}' and '{other.name}' share no wall"
    facing = one.footprint.facing(other.footprint, storey)
    if not facing:
        raise DoesNotFit(what)
    edge, cells_apart = facing
    if cells_apart:
        raise DoesNotFit(f"{what}: they are {modules_text(cells_apart)} apart")
    return edge


def _across(draft: Draft, link: PlanLink, slot: Edge, obstacle: Obstacle, openings: dict[Edge, str]) -> Way:
    middle = draft.centred(slot)
    depth = threshold(draft)
    sides = ((link.start, slot), (link.end, slot.reversed))
    clear = [doorstep(draft, room, edge) for room, edge in sides if room.storey == slot.storey]
    trial = draft.trial(obstacle, middle.point(0, 0, -depth), middle.point(0, 0, depth))
    return Way([trial], openings=openings, clear=clear)


def _through(kind: str, draft: Draft, link: PlanLink) -> Way:
    lower, upper = link.lower_first
    if kind != "window_barred" or upper.storey >= lower.top:  # A window may look down into a tall room.
        on_one_storey(link)
    span = shared_wall(link.start, link.end, upper.storey)
    if not draft.lattice.wall_on(span):
        raise DoesNotFit("neither room has walls")

    def hardness(obstacle: Obstacle) -> tuple[int, int]:
        return max((TIERS.index(verdict.tier), len(verdict.needs)) for verdict in draft.cast.judge(obstacle))

    def at(slot: Edge) -> Way:
        obstacle = max(opening_limits(draft.sizes, kind, slot.cells), key=hardness)
        return _across(draft, link, slot, obstacle, dict.fromkeys(mouth(draft, slot), kind))

    return draft.first_fit(map(at, wide_slots(draft, span, link, kind)))


def _crawlway(draft: Draft, link: PlanLink) -> Way:
    profile = draft.metrics.profile
    if not (draft.sizes.crouch_ceiling and profile.crouch_height):
        raise BadValue(f"{profile.name} cannot crouch", "give the profile a crouch_height, or use a door")
    return _through("crawlway", draft, link)


def _no_wall(draft: Draft, link: PlanLink) -> Way:
    """On every storey that the rooms share."""
    on_one_storey(link)
    span = shared_wall(link.start, link.end, link.start.storey)
    storeys = range(span.storey, min(link.start.top, link.end.top))
    gone = {wall: "open" for storey in storeys for wall in mouth(draft, span.on(storey))}
    if any(draft.openings.get(wall) == "open" for wall in gone):
        raise BadValue("another link has already opened this wall", "remove one of them")
    width = Obstacle("corridor", draft.sizes.grid.metres(span.cells * draft.half - 2 * draft.sizes.wall_thickness))
    return draft.first_fit(_across(draft, link, slot, width, gone) for slot in slots(span, link))


OPEN = LinkKind("open", way=_no_wall, built_as="no wall", is_plain=True)
ARCH = LinkKind("arch", way=partial(_through, "arch"))
DOOR = LinkKind("door", way=partial(_through, "doorway"))
CROUCH = LinkKind("crouch", way=_crawlway, is_crouched=True)
WINDOW = LinkKind("window", way=partial(_through, "window_barred"), built_as="barred", is_barrier=True)
