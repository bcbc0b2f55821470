"""Which builds a command makes: the one on its command line, or those of the nearest `gymgen.toml`."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from gymgen.cli.job import Job
from gymgen.cli.printing import note
from gymgen.core.errors import GymgenError, Option, refusal


class Jobs(NamedTuple):
    """Nothing is read until it is needed, so that it can be read again."""

    asked: Job
    project_file: Path | None = None

    def read(self) -> list[Job]:
        if not self.project_file:
            return [self.asked]
        from gymgen.cli.project_file import jobs_in

        return [self._as_asked(job) for job in jobs_in(self.project_file)]

    def _as_asked(self, job: Job) -> Job:
        asked = self.asked
        choice = job.choice._replace(
            settings=job.choice.settings + asked.choice.settings,
            without=job.choice.without + asked.choice.without,
        )
        keep_kit = job.keep_kit or asked.keep_kit
        force = job.force or asked.force
        return job._replace(choice=choice, keep_kit=keep_kit, force=force, audit=job.audit and asked.audit)

    def sources(self) -> tuple[list[Path], bool]:
        """The files that the builds are read from, and whether all of them could be found and parsed."""
        own = [self.project_file] if self.project_file else []
        try:
            found = [job.sources() for job in self.read()]
        except GymgenError:
            return own, False
        return own + [path for paths, _ in found for path in paths], all(is_whole for _, is_whole in found)


@contextlib.contextmanager
def jobs_for(asked: Job) -> Iterator[Jobs]:
    """A project's paths are from its own folder, so its builds are made there."""
    if asked.choice.source:
        yield Jobs(asked)
        return
    from gymgen.cli.project_file import NAME, nearest

    path = nearest()
    if not path:
        what = f"no character is named, and there is no {NAME} in this folder or above it"
        raise refusal("build", what, "start one with 'gymgen init', or name a profile", Option("profile", "hero"))
    if asked.out or asked.formats or asked.engine or asked.choice.grid or asked.choice.others or asked.levels:
        what = f"these options are for one build, and {path} may have several"
        raise refusal("build", what, "put them in that file, or name a profile", Option("profile", "NAME"))
    if path.parent != Path.cwd():
        note(f"Following {path}. Paths below are from its folder.")
    with contextlib.chdir(path.parent):
        yield Jobs(asked, Path(path.name))
