"""One run of a project's audit, from its file to a verdict."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from gymgen.core.errors import GymgenError, Problem, listing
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
    def summaries_to_accept(self) -> list[LevelSummary]:
        return [result.summary.to_accept() for _, result in self.results]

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

    def _too_wide_patterns(self) -> Iterator[Problem]:
        """Yields a hint for each table of which only some files could be audited, since the rest may be no levels."""
        for origin in dict.fromkeys(outcome.audit.origin for outcome, _ in self.results):
            failed = (each.audit for each in self.outcomes if isinstance(each.result, GymgenError))
            if names := [audit.name for audit in failed if audit.origin == origin]:
                fix = "if any of those is not a level, such as a menu or a prop, narrow the pattern to leave it out"
                yield Problem(f"{origin}, levels", f"it takes in {listing(names)}, which could not be audited", fix)

    def refuse_mistakes(self) -> None:
        """Refuses the levels that could not be audited, and the patterns that name nothing."""
        errors = (each.result for each in self.outcomes if isinstance(each.result, GymgenError))
        of_levels = (problem for error in errors for problem in error.problems)
        problems = [*unmatched_everywhere(self.outcomes), *of_levels, *self._too_wide_patterns()]
        if problems:
            raise GymgenError(*dict[Problem, None].fromkeys(problems))

    def accept(self) -> Path:
        """Saves these results as the accepted ones, unless some are missing, and returns the file."""
        self.refuse_mistakes()
        return accept(self.folder, self.summaries_to_accept)
