"""Most stations are a row of lanes, each with one obstacle, its label and its trial."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from gymgen.geometry.lettering import Label
from gymgen.geometry.solids import Point, Span
from gymgen.metrics.snapping import tier_size
from gymgen.motion.tiers import Obstacle, ObstacleKind, Tier, Verdict
from gymgen.pieces.piece import Piece
from gymgen.pieces.placement import Placement
from gymgen.profile.consistency import move_id
from gymgen.stations.station import Paint, Site, Station, Trial

DESIGN_TIERS: tuple[Tier, ...] = ("comfortable", "challenging", "impossible")
# In lane widths.
LETTER = 0.2
TITLE = 0.4
MARGIN = 0.06


@dataclass(frozen=True)
class Lane:
    """In its own space, a lane starts at x = 0 and its obstacle at z = 0."""

    id: str
    piece: Piece
    obstacle: Obstacle
    goal: Point
    sign: Span | None = None  # The heights between which its front has room for lettering.
    sign_z: float = 0
    props: Sequence[Placement] = ()
    note: str = ""
    margin: int = 0  # Room for props, on its +X side.


def caption(site: Site, obstacle: Obstacle, verdicts: Sequence[Verdict], note: str = "") -> tuple[str, ...]:
    """The size and tier, then what else a player needs to know."""
    units, verdict = site.metrics.units, verdicts[0]
    size = units.show(obstacle.size, obstacle.measure)
    how = [need.replace("_", " ") for need in verdict.needs]
    if verdict.passable and not how and verdict.speed_mps > site.metrics.profile.run_speed:
        how = ["sprint"]
    others = (
        f"{mover.profile.name[:16]}: {each.tier}" for mover, each in list(zip(site.cast, verdicts, strict=True))[1:]
    )
    return tuple(filter(None, (size, verdict.tier, " + ".join(how), note, *others)))


def plaque(site: Site, lines: tuple[str, ...], material: str, *, middle: float, z: float = 0) -> tuple[Paint, Label]:
    """A coloured patch with `lines` on it, on the ground just before `z`."""
    lane = site.lane
    depth = lane * (2 * MARGIN + LETTER * (1.2 + 0.8 * max(3, len(lines) - 1)))
    patch = Paint(material, (middle - lane / 2, middle + lane / 2), (z - depth, z))
    return patch, Label(lines, (middle, 0, z - 1.5 * MARGIN * lane), LETTER * lane, (1 - 2 * MARGIN) * lane)


def _sign(site: Site, lane: Lane, lines: tuple[str, ...]) -> Iterator[Label]:
    if lane.sign:
        room, letter = lane.sign[1] - lane.sign[0], LETTER * site.lane
        shown, height = (
            (lines[:2], min(letter, room / 2.5)) if room >= 1.5 * letter else (lines[:1], min(letter, 0.6 * room))
        )
        at = (lane.goal[0], lane.sign[1] - min(0.3 * height, room), lane.sign_z)
        yield Label(shown, at, height, (1 - 2 * MARGIN) * site.lane, on_floor=False)


def titled(site: Site, station: Station, title: str) -> Station:
    """`station` with its name on the ground, in front of everything else that is written there."""
    height = TITLE * site.lane
    top = min((patch.z[0] for patch in station.paint), default=0) - height / 2
    label = Label((title,), (station.width / 2, 0, top), height, station.width)
    return replace(station, labels=[*station.labels, label], front=max(station.front, site.grid.whole(height - top)))


def row(site: Site, id: str, title: str, lanes: Iterable[Lane]) -> Station | None:
    """Lanes from the player's left to their right, which is toward -X."""
    placements: list[Placement] = []
    trials, labels, paint = [], [], []
    x = depth = front = 0
    for lane in reversed(list(lanes)):
        verdicts = site.cast.judge(lane.obstacle)
        tier, lines = verdicts[0].tier, caption(site, lane.obstacle, verdicts, lane.note)
        approach = site.sizes.approach if lane.obstacle.jump else min(site.sizes.approach, 2 * site.lane)
        here = (x, 0, 0)
        patch, label = plaque(site, lines, tier, middle=lane.goal[0])
        piece = replace(lane.piece, material=tier)
        placements[:0] = (each.moved(here) for each in (Placement(lane.id, piece), *lane.props))
        trials.append(Trial(lane.id, lane.obstacle, verdicts, (lane.goal[0], 0, -approach), lane.goal).moved(here))
        labels += [each.moved(here) for each in (label, *_sign(site, lane, lines))]
        paint.append(patch.moved(here))
        width, _, length = piece.bounds[1]
        x += site.grid.whole(width) + lane.margin + site.slot
        depth, front = max(depth, site.grid.whole(max(length, lane.goal[2]))), max(front, approach)
    if not trials:
        return None
    station = Station(id, site.grid.whole(x - site.slot), front, depth, placements, trials[::-1], labels, paint)
    return titled(site, station, title)


def gate_sizes(site: Site, kind: ObstacleKind) -> dict[str, int]:
    names = [mover.profile.name for mover in site.cast]
    ids = [move_id(name) for name in names]
    by_name = dict(zip(names, ids if all(ids) and len(set(ids)) == len(ids) else range(len(ids)), strict=True))
    return {f"{kind}_only_{by_name[gate.name]}": gate.size for gate in site.gates if gate.kind == kind}


def design_sizes(site: Site, kind: ObstacleKind) -> dict[str, int]:
    """The kit's size at each tier, smallest first. With a cast, also the main character's own, and the gates."""
    sizes = {f"{kind}_{tier}": getattr(site.sizes, f"{kind}_{tier}") for tier in DESIGN_TIERS}
    if not site.cast.is_solo and (kind == "step" or site.cast.lead.can_jump):
        sizes |= {
            f"{kind}_main_{tier}": tier_size(site.grid, site.cast.lead.band(kind), tier) for tier in DESIGN_TIERS[1:]
        }
    return ascending({id: size for id, size in sizes.items() if size} | gate_sizes(site, kind))


def ascending(sizes: dict[str, int]) -> dict[str, int]:
    return dict(sorted(sizes.items(), key=lambda item: item[1]))


def ability_sizes(site: Site, kind: ObstacleKind) -> Iterator[tuple[str, int, tuple[str, ...]]]:
    """The limit of each ability by itself, and of the plain jump to compare it with. None without an ability."""
    lead = site.cast.lead
    best = {each.needs: each for each in lead.techniques if len(each.needs) <= 1}
    moves = [move.name for move in lead.profile.moves]
    plain_m = lead.reach_m(kind, best[()])
    found = []
    for needs, technique in best.items():
        reach_m = lead.reach_m(kind, technique)
        size = site.grid.at_most(reach_m)
        if needs and site.grid.metres(size) <= plain_m:
            size = site.grid.at_most(reach_m, 1)
        name = needs[0] if needs else "plain"
        is_move = name in moves and needs
        if (
            size
            and (lead.can_jump or kind == "ledge")
            and (not needs or reach_m > plain_m or (is_move and kind == "gap"))
        ):
            found.append(
                (f"{kind}_move_{move_id(name) or moves.index(name)}" if is_move else f"{kind}_{name}", size, needs)
            )
    if any(needs for *_, needs in found):
        yield from sorted(found, key=lambda each: each[1])
