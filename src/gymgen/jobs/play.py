"""What `gymgen play` walks: the gym, a plan or a mesh."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from gymgen.character.profile.documents import SUFFIXES as PLAN_SUFFIXES
from gymgen.core.errors import Caution, GymgenError, Option, refusal
from gymgen.files.manifest.reading import read_manifest
from gymgen.files.meshes.readers.table import READERS
from gymgen.jobs.build import BuildRequest
from gymgen.jobs.cast import CastRequest, Sources
from gymgen.jobs.making import Made, keeps_kit, made, plans_called
from gymgen.jobs.mesh import MeshRequest, within_memory
from gymgen.jobs.short_cuts import AuditedLevel
from gymgen.play.stage import Stage
from gymgen.proof.audit.audit import audit_of
from gymgen.world.build import Build
from gymgen.world.landmarks import as_point
from gymgen.world.scene import LevelScene


class PlayRequest(NamedTuple):
    cast: CastRequest
    level: str | None
    mesh: MeshRequest
    kit_from: Path | None = None  # A build, whose kit is played in place of the profile's.
    worded: Callable[[str | Caution], str] = str  # Turns a warning into the text that the page shows.

    @property
    def _mesh_file(self) -> Path | None:
        """Any file that is no plan is taken for a mesh, whose reader then says which formats there are."""
        path = Path(self.level or "")
        suffix = path.suffix.lower()
        is_a_file = os.path.isfile(path)  # noqa: PTH113 - this one takes any text without raising.
        is_mesh = suffix in READERS or (is_a_file and suffix not in PLAN_SUFFIXES)
        return path if is_mesh else None

    @property
    def _as_build(self) -> BuildRequest:
        return BuildRequest(self.cast, levels=(self.level,) if self.level and not self._mesh_file else ())

    def sources(self) -> Sources:
        meshes = [self._mesh_file] if self._mesh_file else []
        return Sources.joined([self._as_build.sources(), Sources(meshes, is_complete=True)])

    def _made(self) -> Made:
        """Returns what `gymgen build` would make, so that a kept kit is played as it is in its folder."""
        profile, others = self.cast.profiles()
        earlier = None
        if self.kit_from:
            earlier = read_manifest(self.kit_from)
        elif keeps_kit(profile):
            earlier = self._as_build.target(profile).earlier()
        plans = plans_called(self._as_build.levels)
        return made(profile, others, plans, earlier=earlier, keep_kit=bool(self.kit_from))

    def _stage_of_mesh(self, build: Build, path: Path) -> Stage:
        movers = [build.metrics.cast.lead]
        scene = self.mesh.scene(path, build.metrics.profile)
        audit = audit_of(scene, movers)
        warnings: list[str | Caution] = []
        if not audit.has_start:
            start = audit.middle_of_largest_floor()
            if start is None:
                fix = "check its unit and its axes"
                raise refusal(path, "it has no floor to stand on", fix, Option("unit"), Option("up"))
            typed = scene.axes.text(start)
            warnings.append(Caution("It has no spawn, so you start on a large floor.", Option("start", typed)))
            exact = ",".join(map(str, as_point(scene.axes.to_file(start))))
            audit = audit_of(self.mesh._replace(start=exact).scene(path, build.metrics.profile), movers)
        return Stage.of_mesh(build, path.name, audit, [self.worded(each) for each in (*warnings, *audit.warnings)])

    def stage(self) -> Stage:
        build, audits = self._made()
        if path := self._mesh_file:
            with within_memory(path):
                return self._stage_of_mesh(build, path)
        if self.mesh != MeshRequest():
            what = "a start, goals and the like are for a mesh"
            raise refusal("play", what, "leave them out, or give a mesh or a scene", Option("level"))
        return _stage_of_plan(build, audits[0]) if audits else Stage.of(build, build.gym)


def _stage_of_plan(build: Build, audited: AuditedLevel) -> Stage:
    level = audited.level
    try:
        stage = Stage.of(build, level, audit_of(LevelScene.of(level), [level.cast.lead]))
    except GymgenError as error:
        warning = f"It has no tint and no routes, since {error.problems[0].what}."
        return replace(Stage.of(build, level), warnings=(*build.warnings, warning))
    problems = (*map(audited.departure_text, audited.departures), *audited.trap_warnings)
    return replace(stage, warnings=(*stage.warnings, *audited.parapet_notes), problems=problems)
