"""One build that the user asked for, on the command line or in `gymgen.toml`."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from gymgen.cli.options import CastChoice
from gymgen.core.errors import GymgenError
from gymgen.core.text import slug

if TYPE_CHECKING:
    from gymgen.character.profile.schema import Profile
    from gymgen.proof.planning import Audited
    from gymgen.world.build import Build


class Job(NamedTuple):
    choice: CastChoice
    out: Path | None = None
    formats: tuple[str, ...] = ()
    engine: str | None = None
    keep_kit: bool = False
    force: bool = False
    levels: tuple[str, ...] = ()  # Plans, by path or name.
    audit: bool = True

    def sources(self) -> tuple[list[Path], bool]:
        """The files that it is read from, and whether all of them could be found and parsed."""
        from gymgen.files.plans.finding import find_plan

        paths, is_whole = self.choice.sources()
        for name in self.levels:
            try:
                paths.append(find_plan(name))
            except GymgenError:
                is_whole = False
        return paths, is_whole

    def folder(self, profile: "Profile") -> Path:
        return self.out or Path("output", "-".join(filter(None, (slug(profile.name), self.engine))))

    def with_its_levels(self, build: "Build") -> "tuple[Build, list[Audited]]":
        """Returns the build with the levels of its plans, and their audits if those are wanted."""
        if not self.levels:
            return build, []
        from gymgen.files.plans.reading import read_plans
        from gymgen.world.build import layouts_of, with_levels

        plans = read_plans(self.levels)
        layouts = layouts_of(build, plans)
        if not self.audit:
            return with_levels(build, layouts), []
        from gymgen.proof.planning import audited

        audits = [audited(plan, layout, build) for plan, layout in zip(plans, layouts, strict=True)]
        return with_levels(build, [each.planned for each in audits]), audits
