"""What `gymgen play` walks: the gym, a plan or a mesh. It is read again after each save."""

import os
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from gymgen.character.metrics.sheet import metrics_of
from gymgen.character.profile.documents import SUFFIXES as PLAN_SUFFIXES
from gymgen.cli.job import Job
from gymgen.cli.mesh_options import MeshChoice, within_memory
from gymgen.cli.options import CastChoice
from gymgen.cli.printing import warning_text
from gymgen.core.errors import GymgenError, Option, refusal
from gymgen.files.manifest.reading import read_manifest
from gymgen.files.meshes.level import SUFFIXES, read_level
from gymgen.files.meshes.scene import scene_of_mesh
from gymgen.files.output.kept_kit import build_keeping
from gymgen.files.output.rebuild import Target
from gymgen.play.stage import Stage
from gymgen.proof.audit.audit import audit_of
from gymgen.world.build import Build, build_of
from gymgen.world.scene import LevelScene


class StageChoice(NamedTuple):
    cast: CastChoice
    level: str | None
    mesh: MeshChoice
    kit_from: Path | None = None  # A build, whose kit is played in place of the profile's.

    @property
    def _mesh_file(self) -> Path | None:
        """Any file that is no plan is taken for a mesh, whose reader then says which formats there are."""
        path = Path(self.level or "")
        is_a_file = os.path.isfile(path)  # noqa: PTH113 - this one takes any text without raising.
        return (
            path
            if path.suffix.lower() in SUFFIXES or (is_a_file and path.suffix.lower() not in PLAN_SUFFIXES)
            else None
        )

    @property
    def _job(self) -> Job:
        return Job(self.cast, levels=(self.level,) if self.level and not self._mesh_file else ())

    def sources(self) -> tuple[list[Path], bool]:
        paths, is_whole = self._job.sources()
        return [*paths, *filter(None, [self._mesh_file])], is_whole

    def _of_mesh(self, build: Build, path: Path) -> Stage:
        solids = read_level(path, self.mesh.ignore)
        movers = [build.metrics.cast.lead]
        request = self.mesh.request(build.metrics.units)
        warnings = []
        audit = audit_of(scene_of_mesh(solids, request, where=path, height_m=build.metrics.profile.height), movers)
        if not audit.has_start:
            if (start := audit.middle_of_largest_floor()) is None:
                raise refusal(
                    path, "it has no floor to stand on", "check its unit and its axes", Option("unit"), Option("up")
                )
            warnings.append(f"It has no spawn, so you start on a large floor (--from={request.axes.text(start)}).")
            audit = audit_of(
                scene_of_mesh(
                    solids,
                    replace(request, start=request.axes.to_file(start)),
                    where=path,
                    height_m=build.metrics.profile.height,
                ),
                movers,
            )
        return Stage.of_mesh(build, path.name, audit, [*warnings, *map(warning_text, audit.warnings)])

    def _build(self) -> Build:
        profile, others = self.cast.profiles()
        if self.kit_from:
            return build_keeping(read_manifest(self.kit_from), profile, others)
        if profile.kit.locked:
            return build_keeping(Target(self._job.folder(profile)).earlier(), profile, others)
        return build_of(metrics_of(profile, others))

    def stage(self) -> Stage:
        build, _ = self._job.with_its_levels(self._build())
        if path := self._mesh_file:
            with within_memory(path):
                return self._of_mesh(build, path)
        if self.mesh != MeshChoice():
            what = "--from, --to and the like are for a mesh"
            raise refusal("play", what, "leave them out, or give a .glb, .gltf or .obj file", Option("level"))
        if not build.levels:
            return Stage.of(build, build.gym)
        (level,) = build.levels
        try:
            return Stage.of(build, level, audit_of(LevelScene.of(level), [level.cast.lead]))
        except GymgenError as error:
            warning = f"It has no tint and no routes, since {error.problems[0].what}."
            return replace(Stage.of(build, level), warnings=(*build.warnings, warning))
