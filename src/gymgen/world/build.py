"""Everything that one run makes, before it is turned into files."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, cast

import numpy as np

from gymgen.character.metrics.sheet import Metrics
from gymgen.character.metrics.sizes import Sizes
from gymgen.character.motion.tiers import Tier
from gymgen.core.errors import GymgenError, Problem, quoted, refusal, suggestion
from gymgen.core.grid import Grid
from gymgen.world.geometry.solids import Point
from gymgen.world.gym.layout import gym_of
from gymgen.world.gym.site import Site
from gymgen.world.kit.catalogue import Kit, kit_of
from gymgen.world.kit.custom import own_pieces
from gymgen.world.level import Level
from gymgen.world.showroom import Showroom, showroom_of

if TYPE_CHECKING:
    import trimesh

    from gymgen.world.plans.layout import Layout
    from gymgen.world.plans.plan import Plan


class KeptKit(NamedTuple):
    """A kit that was made for an earlier profile: the sizes that it was made to, and each piece's tier then."""

    cell: int  # Fine counts to a cell of the grid.
    sizes: Mapping[str, float | None]
    tiers: Mapping[str, Tier]


class FormerPiece(NamedTuple):
    """A link's blocks or platforms under the id, and about the origin, that an earlier release gave them."""

    id: str
    replaced_by: str  # The id of the piece that has the same boxes now.
    at_m: Point
    turns: int


@dataclass(frozen=True)
class Build:
    """A gym and its kit, in memory. Make one with `gymgen.build`, and save it with `gymgen.write`."""

    metrics: Metrics
    kit: Kit
    kit_sizes: Sizes  # What `kit` was made to.
    gym: Level
    kept: KeptKit | None = None
    piece_warnings: tuple[str, ...] = ()
    levels: tuple[Level, ...] = ()  # From plans.
    plans: "tuple[Plan, ...]" = ()  # One for each of `levels`.
    former_pieces: tuple[FormerPiece, ...] = ()  # Each is in `kit` too, unless its level is not being built.

    @cached_property
    def showroom(self) -> Showroom:
        return showroom_of(self.kit, self.kit_sizes)

    def mesh(self, piece_id: str) -> "trimesh.Trimesh":
        """Returns a piece of the kit as it looks, in metres, at its pivot. Each of its solids is a closed shell."""
        import trimesh  # It is the slowest import, and a build does without it.

        if piece_id not in self.kit:
            fix = suggestion(str(piece_id), self.kit, "use an id from the manifest's pieces")
            raise refusal("mesh", f"the kit has no piece called {quoted(piece_id)}", fix)
        point_m = self.metrics.grid.point_m
        shells = []
        for solid in self.kit[piece_id].solids:
            corners = [point_m(face.points[index]) for face in solid.faces() for index in face.triangles]
            shells.append(trimesh.Trimesh(corners, np.arange(len(corners)).reshape(-1, 3)))
        return cast(trimesh.Trimesh, trimesh.util.concatenate(shells))

    @property
    def warnings(self) -> tuple[str, ...]:
        return (*self.metrics.warnings, *self.piece_warnings, *self._world_warnings(), *self._kept_warnings())

    def _kept_warnings(self) -> Iterator[str]:
        if not self.kept:
            return
        metrics = self.metrics
        for id, made_for in self.kept.tiers.items():
            if id in self.kit and (tier := self.kit[id].tier(metrics.cast.lead)) != made_for:
                yield f"The kept piece {id} was made {made_for}, and is now {tier}."
        for id, size in metrics.profile.kit.sizes.items():
            if (was := self.kept.sizes.get(id)) and abs(was - size) > 1e-6:
                typed, held = (metrics.units.show(each, metrics[id].kind) for each in (size, was))
                yield f"[kit] gives {id} as {typed}, but the kit is kept at {held}. Unlock it for one build."

    def _world_warnings(self) -> Iterator[str]:
        metrics = self.metrics
        limit_m = metrics.profile.rules.world_size
        size = max(self.gym.extent)
        for level in (each for each in self.levels if limit_m and metrics.grid.metres(max(each.extent)) > limit_m):
            yield f"The level {level.id} is {metrics.show(max(level.extent))} long, which is past rules.world_size."
        if limit_m and metrics.grid.metres(size) > limit_m:
            yield (
                f"The gym is {metrics.show(size)} long, and this engine's world ends at {metrics.units.show(limit_m)} "
                "(rules.world_size). Lower the character's speed or jump, or import the gym one station at a time."
            )


def build_of(metrics: Metrics, kept: KeptKit | None = None) -> Build:
    made_to = kit_sizes = metrics.sizes
    if kept:
        made_to = Sizes.of(Grid(metrics.grid.size_m, kept.cell), kept.sizes)
        kit_sizes = Sizes.of(metrics.grid, kept.sizes)
    kit = kit_of(metrics, made_to)
    own = own_pieces(metrics, made_to, kit)
    kit = {**kit, **{custom.piece.id: custom.piece for custom in own}}
    warnings = tuple(text for custom in own for text in custom.warnings)
    return Build(metrics, kit, kit_sizes, gym_of(Site(metrics, kit, kit_sizes)), kept, warnings)


def layouts_of(build: Build, plans: "Sequence[Plan]") -> "list[Layout]":
    """Lays out each plan with the build's kit. The mistakes of all the plans are raised at once."""
    from gymgen.world.plans.layout import layout_of

    layouts = []
    problems: list[Problem] = []
    for plan in plans:
        try:
            layouts.append(layout_of(plan, build.metrics, build.kit, build.kit_sizes))
        except GymgenError as error:
            problems += error.problems
            continue
        for id in (each for each in layouts[-1].pieces if each in build.kit):
            what = f"it needs a piece called {id}, which [pieces] also has"
            problems.append(Problem(plan.where, what, "rename that one"))
    if problems:
        raise GymgenError(*problems)
    return layouts


def with_levels(build: Build, layouts: "Sequence[Layout]") -> Build:
    """The kit gains the pieces that the levels need."""
    return replace(
        build,
        kit={**build.kit, **{id: piece for each in layouts for id, piece in each.pieces.items()}},
        levels=tuple(each.level for each in layouts),
        plans=tuple(each.plan for each in layouts),
        piece_warnings=(*build.piece_warnings, *(text for each in layouts for text in each.warnings)),
    )
