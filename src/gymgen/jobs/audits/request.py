"""What `gymgen audit` was asked for, and how that and a project's file add up."""

from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from gymgen.core.errors import Option, quoted, refusal
from gymgen.core.text import slug
from gymgen.jobs.audit import kinds_called
from gymgen.jobs.audits.entries import LevelAudit, ProjectAudits, no_project
from gymgen.jobs.cast import CastRequest, Sources
from gymgen.jobs.mesh import MeshRequest
from gymgen.jobs.project_file import ACCEPTED, NAME, nearest


class AuditRequest(NamedTuple):
    cast: CastRequest  # Its source is empty if no profile was named.
    mesh: MeshRequest
    against: str | None
    fail_on: tuple[str, ...]
    out: Path | None

    def _project_of(self, level: Path | None) -> ProjectAudits:
        path = (nearest(level.parent) if level else None) or nearest()
        if not path:
            raise no_project(level)
        return ProjectAudits(path, self.cast, self.mesh, tuple(kinds_called(self.fail_on)))

    def project(self) -> ProjectAudits:
        if self.cast.source or self.against or self.out:
            what = "a profile, an older profile and a folder are for one level, and no level is named"
            raise refusal("audit", what, f"name the level's file, or put them in an [[audit]] of {NAME}")
        return self._project_of(None)

    def of_level(self, level: Path) -> LevelAudit:
        """Returns the audit of one level. With no profile named, the project's options for that level are used."""
        fail_on = tuple(kinds_called(self.fail_on))
        out = self.out or Path("output", f"{slug(level.stem)}-audit")
        if self.cast.source:
            audit = LevelAudit(
                level.name, level, self.cast.source, self.cast.lead().profile, None, self.mesh, fail_on, out
            )
        elif of_project := self._project_of(level).audit_for(level):
            audit = of_project._replace(out=out)
        else:
            raise no_project(level)
        return audit._replace(against=self.cast.another(self.against, option="against")) if self.against else audit

    def refuse_unmatched(self, level: Path, unmatched: Collection[str]) -> None:
        """Refuses a place that was typed for one level and is not in it. Those of a project's table need not be."""
        for option, places in (("goals", self.mesh.goals), ("forbid", self.mesh.forbid)):
            if missing := next((place for place in places if place in unmatched), None):
                what = f"nothing in {level} is called {quoted(missing)}"
                raise refusal(Option(option), what, "correct it, with * for any text")

    def sources(self, level: Path | None) -> Sources:
        if level and self.cast.source:
            profiles = self.cast._replace(others=tuple(filter(None, [self.against]))).sources()
            return Sources.joined([profiles, Sources([level], is_complete=True)])
        project = self._project_of(level)
        accepted = project.folder / ACCEPTED
        if not (level or accepted.exists()):
            return project.sources()
        return Sources.joined([project.sources(), Sources([level or accepted], is_complete=True)])
