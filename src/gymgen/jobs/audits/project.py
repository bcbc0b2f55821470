"""One run of a project's audit, from its file to a verdict."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from gymgen.core.errors import GymgenError, Problem
from gymgen.jobs.audits.accepted import accept, read_accepted
from gymgen.jobs.audits.changes import LevelChange, changes_since
from gymgen.jobs.audits.entries import ProjectAudits
from gymgen.jobs.audits.running import LevelOutcome, LevelResult, outcomes_of, unmatched_everywhere
from gymgen.jobs.audits.summary import LevelSummary


@dataclass(frozen=True)
class ProjectRun:
    folder: Path
    outcomes: Sequence[LevelOutcome]
    accepted: Sequence[LevelSummary] | None

    @classmethod
    def of(cls, project: ProjectAudits, progress: Callable[[float], None]) -> "ProjectRun":
        audits = project.audits()
        accepted = read_accepted(project.folder)  # If it is damaged, that is said before the long wait.
        return cls(project.folder, outcomes_of(audits, progress), accepted)

    @property
    def results(self) -> list[tuple[LevelOutcome, LevelResult]]:
        """The levels that could be audited."""
        return [(each, each.result) for each in self.outcomes if isinstance(each.result, LevelResult)]

    @property
    def files(self) -> list[Path]:
        """All that those were read from."""
        return [Path(name) for _, result in self.results for name in result.stamps]

    @cached_property
    def changes(self) -> list[LevelChange]:
        levels = [(result.summary, outcome.audit.fail_on) for outcome, result in self.results]
        return changes_since(
            self.accepted or (),
            levels,
            unread=[each.audit.name for each in self.outcomes if isinstance(each.result, GymgenError)],
        )

    @property
    def has_failed(self) -> bool:
        return any(change.severity.is_worse for change in self.changes)

    def refuse_mistakes(self) -> None:
        """Refuses the levels that could not be audited, and the patterns that name nothing."""
        problems = list(unmatched_everywhere(self.outcomes))
        for audit, error, _ in self.outcomes:
            for problem in error.problems if isinstance(error, GymgenError) else ():
                is_of_an_option = not isinstance(problem.where, str)
                problems.append(
                    problem._replace(what=f"in {audit.name}, {problem.what}") if is_of_an_option else problem
                )
        if problems:
            raise GymgenError(*dict[Problem, None].fromkeys(problems))

    def accept(self) -> Path:
        """Saves these results as the accepted ones, unless some are missing, and returns the file."""
        self.refuse_mistakes()
        return accept(self.folder, [result.summary for _, result in self.results])
