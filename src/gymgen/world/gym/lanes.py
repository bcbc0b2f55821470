"""Most stations are a row of lanes, each with one obstacle, its label and its trial."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from gymgen.character.metrics.rules.abilities import ability_ids
from gymgen.character.metrics.snapping import tier_size
from gymgen.character.motion.mover import Mover
from gymgen.character.motion.tiers import Obstacle, ObstacleKind, Tier, Verdict, tier_words
from gymgen.character.profile.abilities import PLAIN, move_id
from gymgen.world.geometry.lettering import WALL, Label
from gymgen.world.geometry.solids import Point, Span
from gymgen.world.gym.site import Site
from gymgen.world.gym.spacing import Landing, shift_clear
from gymgen.world.gym.station import Station
from gymgen.world.kit.piece import Piece
from gymgen.world.kit.placement import Placement
from gymgen.world.level import Paint, Trial

DESIGN_TIERS: tuple[Tier, ...] = ("comfortable", "challenging", "impossible")
LONGEST_NAME = 16  # Letters of a name that fit on a plaque.
# In lane widths.
LETTER = 0.2
TITLE = 0.4
MARGIN = 0.06
WALKING_APPROACH = 2  # Where no jump needs a run-up.


class Lane(NamedTuple):
    """In its own space, a lane starts at x = 0 and its obstacle at z = 0."""

    id: str
    piece: Piece
    obstacle: Obstacle
    goal: Point
    sign: Span | None = None  # The heights between which its front has room for lettering.
    sign_z: float = 0
    inner_sign_z: float | None = None  # Of a second sign, for a trial that starts behind the first.
    start_z: float | None = None  # Where the trial does not start before the obstacle.
    props: Sequence[Placement] = ()
    note: str = ""
    margin: int = 0  # Room for props, on its +X side.

    @property
    def middle(self) -> float:
        return self.goal[0]

    @property
    def length(self) -> float:
        return max(self.piece.far_corner.z, self.goal[2])


class AbilityLimit(NamedTuple):
    id: str
    size: int
    needs: tuple[str, ...]
    note: str = ""


def _cast_line(mover: Mover, obstacle: Obstacle, verdict: Verdict) -> str:
    """Returns how it is for another member of the cast, such as "kid: challenging + sprint"."""
    needs = (need.replace("_", " ") for need in mover.needs_of(verdict))
    words = " + ".join((tier_words(obstacle.kind, verdict.tier), *needs))
    return f"{mover.profile.name[:LONGEST_NAME]}: {words}"


def caption(site: Site, obstacle: Obstacle, verdicts: Sequence[Verdict], note: str = "") -> tuple[str, ...]:
    """Returns a plaque's lines: the size and the tier, then what else a player needs to know."""
    verdict = verdicts[0]
    size = site.metrics.units.show(obstacle.size, obstacle.measure)
    tier = tier_words(obstacle.kind, verdict.tier)
    means = site.cast.lead.means_of(verdict)
    _, *others = (_cast_line(mover, obstacle, each) for mover, each in zip(site.cast, verdicts, strict=True))
    return tuple(filter(None, (size, tier, means, note, *others)))


def plaque(site: Site, lines: tuple[str, ...], material: str, *, middle: float, z: float = 0) -> tuple[Paint, Label]:
    """A coloured patch with `lines` on it, on the ground just before `z`."""
    lane = site.lane
    depth = lane * (2 * MARGIN + LETTER * (1.2 + 0.8 * max(3, len(lines) - 1)))
    patch = Paint(material, (middle - lane / 2, middle + lane / 2), (z - depth, z))
    return patch, Label(lines, (middle, 0, z - 1.5 * MARGIN * lane), LETTER * lane, (1 - 2 * MARGIN) * lane)


def _sign(site: Site, lane: Lane, lines: tuple[str, ...]) -> Iterator[Label]:
    """The size and the tier on the obstacle's front; or the size alone, where that is low."""
    if not lane.sign:
        return
    bottom, top = lane.sign
    letter = LETTER * site.lane
    room = top - bottom
    if room >= 1.5 * letter:
        shown = lines[:2]
        height = min(letter, room / 2.5)
    else:
        shown = lines[:1]
        height = min(letter, 0.6 * room)
    at = (lane.middle, top - min(0.3 * height, room), lane.sign_z)
    yield Label(shown, at, height, (1 - 2 * MARGIN) * site.lane, axes=WALL)
    if lane.inner_sign_z is not None:  # It is read from very near, so it is smaller, and at the height of the eyes.
        at_eye = (lane.middle, min(top, site.grid.counts(site.metrics.profile.height)), lane.inner_sign_z)
        yield Label(lines, at_eye, height / 2.5, site.lane / 2, axes=WALL)


def titled(site: Site, station: Station, title: str) -> Station:
    """`station` with its name on the ground, in front of everything else that is written there."""
    height = TITLE * site.lane
    top = min((patch.z[0] for patch in station.paint), default=0) - height / 2
    label = Label((title,), (station.width / 2, 0, top), height, station.width)
    return station._replace(labels=[*station.labels, label], front=max(station.front, site.grid.whole(height - top)))


def _landings(site: Site, placement: Placement, trial: Trial) -> Iterator[Landing]:
    _, height, _ = trial.goal
    if not (height or trial.obstacle.jump):  # Its goal is on the gym's own floor.
        return
    # A step that is impossible to walk up can still be jumped onto.
    is_too_high = site.cast.lead.band("ledge").tier(site.grid.metres(height)) == "impossible"
    yield Landing.on(
        placement, y=height, is_barred=trial.verdict.tier == "impossible" and (trial.obstacle.jump or is_too_high)
    )


def _alone(site: Site, lane: Lane) -> Station:
    """One lane, painted, labelled and judged."""
    verdicts = site.cast.judge(lane.obstacle)
    approach = site.sizes.approach if lane.obstacle.jump else min(site.sizes.approach, WALKING_APPROACH * site.lane)
    trial = Trial(
        lane.id,
        lane.obstacle,
        verdicts,
        (lane.middle, 0, -approach if lane.start_z is None else lane.start_z),
        lane.goal,
    )
    lines = caption(site, lane.obstacle, verdicts, lane.note)
    patch, label = plaque(site, lines, trial.verdict.tier, middle=lane.middle)
    placement = Placement(lane.id, replace(lane.piece, material=trial.verdict.tier))
    return Station(
        lane.id,
        width=site.grid.whole(lane.piece.far_corner.x) + lane.margin,
        front=approach,
        depth=site.grid.whole(lane.length),
        placements=[placement, *lane.props],
        trials=[trial],
        labels=[label, *_sign(site, lane, lines)],
        paint=[patch],
        landings=list(_landings(site, placement, trial)),
    )


def row(site: Site, id: str, title: str, lanes: Iterable[Lane]) -> Station | None:
    """Lanes from the player's left to their right, which is toward -X."""
    from_right: list[Station] = []
    landings: list[Landing] = []
    x = 0
    for lane in reversed(list(lanes)):
        adjacent = _alone(site, lane).moved_to(x=x, z=0)
        x += shift_clear(site, adjacent.landings, landings, "+x")
        placed = adjacent.moved_to(x=x, z=0)
        from_right.append(placed)
        landings += placed.landings
        x += placed.width + site.slot
    if not from_right:
        return None
    groups = [each.group() for each in from_right]
    station = Station(
        id,
        width=site.grid.whole(x - site.slot),
        front=max(each.front for each in from_right),
        depth=max(each.depth for each in from_right),
        placements=[placement for each in reversed(groups) for placement in each.placements],
        trials=[trial for each in reversed(groups) for trial in each.trials],
        labels=[label for each in groups for label in each.labels],
        paint=[patch for each in groups for patch in each.paint],
        landings=landings,
    )
    return titled(site, station, title)


def gate_sizes(site: Site, kind: ObstacleKind) -> dict[str, int]:
    names = [mover.profile.name for mover in site.cast]
    ids = [move_id(name) for name in names]
    if not all(ids) or len(set(ids)) < len(ids):  # Names in another script, or too alike.
        ids = [str(rank) for rank in range(len(names))]
    id_of = dict(zip(names, ids, strict=True))
    return {f"{kind}_only_{id_of[gate.name]}": gate.size for gate in site.gates if gate.kind == kind}


def design_sizes(site: Site, kind: ObstacleKind) -> dict[str, int]:
    """The kit's size at each tier, smallest first. With a cast, also the main character's own, and the gates."""
    sizes = {f"{kind}_{tier}": getattr(site.design, f"{kind}_{tier}") for tier in DESIGN_TIERS}
    lead = site.cast.lead
    if not site.cast.is_solo and (kind == "step" or lead.can_jump):
        for tier in ("challenging", "impossible"):
            sizes[f"{kind}_main_{tier}"] = tier_size(site.grid, lead.band(kind), tier)
    present = {id: size for id, size in sizes.items() if size}
    return ascending(present | gate_sizes(site, kind))


def ascending(sizes: dict[str, int]) -> dict[str, int]:
    return {id: sizes[id] for id in sorted(sizes, key=sizes.__getitem__)}


def _ability_lanes(site: Site, kind: ObstacleKind, id: str, name: str | None) -> Iterator[AbilityLimit]:
    moves = [move.name for move in site.metrics.profile.moves]
    needs = (name,) if name else ()
    limit_id = f"move_{move_id(name) or moves.index(name)}" if name in moves else id
    lanes = {f"{kind}_comfortable_{id}": f"{kind}_comfortable_{id}", f"{kind}_{limit_id}": f"{kind}_challenging_{id}"}
    for lane_id, metric_id in lanes.items():
        if size_m := site.metrics[metric_id].value:
            yield AbilityLimit(lane_id, site.grid.nearest(size_m, 1), needs)
    if gate := site.design.gates_of(kind).get(id):
        yield AbilityLimit(f"{kind}_gate_{id}", gate, (), note=f"{id} gate")


def ability_limits(site: Site, kind: ObstacleKind) -> list[AbilityLimit]:
    """Each ability's own sizes and its gate, with the plain jump's to compare them with. None without an ability."""
    by_id = {id: list(_ability_lanes(site, kind, id, name)) for id, name in ability_ids(site.cast.lead).items()}
    if not any(lanes for id, lanes in by_id.items() if id != PLAIN):
        return []
    return sorted((lane for lanes in by_id.values() for lane in lanes), key=lambda limit: limit.size)
