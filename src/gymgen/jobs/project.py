"""Which builds a command makes: the one that it names, or those of the nearest `gymgen.toml`."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from gymgen.core.errors import GymgenError, Option, refusal
from gymgen.jobs.build import BuildRequest
from gymgen.jobs.cast import Sources


class Builds(NamedTuple):
    asked: BuildRequest
    project_file: Path | None = None  # If there is one, `asked` only adds options to each of its builds.

    def requests(self) -> list[BuildRequest]:
        if not self.project_file:
            return [self.asked]
        from gymgen.jobs.project_builds import builds_in

        return [self._with_options_asked(each) for each in builds_in(self.project_file)]

    def _with_options_asked(self, request: BuildRequest) -> BuildRequest:
        asked = self.asked
        return request._replace(
            cast=request.cast.with_options_of(asked.cast),
            keep_kit=request.keep_kit or asked.keep_kit,
            force=request.force or asked.force,
            audit=request.audit and asked.audit,
            only=asked.only or request.only,
        )

    def sources(self) -> Sources:
        own = [self.project_file] if self.project_file else []
        try:
            return Sources.joined([Sources(own, is_complete=True), *(each.sources() for each in self.requests())])
        except GymgenError:
            return Sources(own, is_complete=False)


@contextlib.contextmanager
def builds_for(asked: BuildRequest) -> Iterator[Builds]:
    """A project's paths are from its own folder, so that is the working folder while its builds are made."""
    if asked.cast.source:
        yield Builds(asked)
        return
    from gymgen.jobs.project_file import NAME, nearest

    path = nearest()
    if not path:
        what = f"no character is named, and there is no {NAME} in this folder or above it"
        raise refusal("build", what, "start one with 'gymgen init', or name a profile", Option("profile", "hero"))
    if asked.out or asked.formats or asked.engine or asked.cast.grid or asked.cast.others or asked.levels:
        what = f"these options are for one build, and {path} may have several"
        raise refusal("build", what, "put them in that file, or name a profile", Option("profile", "NAME"))
    if path.parent != Path.cwd():
        asked.cast.tell(f"Following {path}. Paths below are from its folder.")
    with contextlib.chdir(path.parent):
        yield Builds(asked, Path(path.name))
