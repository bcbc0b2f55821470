"""One build that the user asked for, on the command line or in `gymgen.toml`."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from gymgen.cli.options import CastChoice
from gymgen.core.errors import GymgenError
from gymgen.core.text import slug

if TYPE_CHECKING:
    from gymgen.character.profile.schema import Profile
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

    def with_its_levels(self, build: "Build") -> "Build":
        if not self.levels:
            return build
        from gymgen.files.plans.reading import read_plans
        from gymgen.world.build import with_levels

        return with_levels(build, read_plans(self.levels))
