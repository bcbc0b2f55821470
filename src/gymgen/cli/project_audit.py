"""What `gymgen audit` prints for a whole project: what got worse, then the other changes, and a line for each level."""

import os
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import click

from gymgen.character.motion.tiers import TIERS
from gymgen.cli.printing import progress_bar, table, warn, warning_text
from gymgen.core.errors import listing
from gymgen.core.json_text import json_text
from gymgen.core.text import printable
from gymgen.jobs.audits.changes import LevelChange, Severity
from gymgen.jobs.audits.entries import ProjectAudits
from gymgen.jobs.audits.project import ProjectRun
from gymgen.jobs.audits.summary import LevelSummary
from gymgen.jobs.project_file import NAME

MOST_WORSE = 20  # Lines under the first heading. With more, the first scroll out of sight.
MOST_OTHERS = 5  # Under each of the other headings.


def _shown(path: Path) -> str:
    """Returns a path from the working folder, if it is within that."""
    return os.fspath(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def _level_text(run: ProjectRun, level: LevelSummary) -> str:
    is_audited_twice = sum(each.audit.name == level.level for each in run.outcomes) > 1
    return printable(f"{level.level} ({level.profile})" if is_audited_twice else level.level)


def _print_changes(run: ProjectRun, title: str, changes: Sequence[LevelChange], *, most: int) -> None:
    """Prints some changes under a title. Goals of which the same is said share a line."""
    if not changes:
        return
    alike: dict[object, list[LevelChange]] = defaultdict(list)
    for change in changes:
        key = (id(change.level), change.message.removeprefix(change.goal)) if change.goal else id(change)
        alike[key].append(change)
    groups = list(alike.values())
    click.secho(title, bold=True)
    for change, *others in groups[:most]:
        at = f", at {','.join(f'{round(each, 1) + 0.0:g}' for each in change.at)}" if change.at else ""
        click.echo(f"  {_level_text(run, change.level)}{at}: {printable(change.message)}")
        if others:
            click.echo(f"    The same goes for {printable(listing([each.goal for each in others]))}.")
    if unlisted := sum(map(len, groups[most:])):
        click.echo(f"  There are {unlisted} more, which --json lists.")
    click.echo()


def _goals_text(level: LevelSummary) -> str:
    counts = Counter(goal.tier for goal in level.goals)
    none = "no goals" if level.has_start else "no start"
    return ", ".join(f"{counts[tier]} {tier}" for tier in TIERS if counts[tier]) or none


def _print_levels(run: ProjectRun) -> None:
    rows = [
        (
            _level_text(run, result.summary),
            _goals_text(result.summary),
            str(len(result.summary.findings)),
            _shown(each.audit.out / "report.html"),
        )
        for each, result in run.results
    ]
    if rows:
        table([("Level", "Goals", "Findings", "Report"), *rows], right=(2,))
    if skipped := sum(each.was_skipped for each in run.outcomes):
        click.echo(f"  {skipped} of {len(run.outcomes)} had not changed, and kept their last results.")


def _print_all_clear(run: ProjectRun) -> None:
    """Says that nothing failed, and which levels had nothing that could fail."""
    levels = [result.summary for _, result in run.results]
    unchecked = [_level_text(run, level) for level in levels if not (level.goals or level.forbidden)]
    if run.accepted is not None:
        click.echo("Nothing got worse." if run.changes else "Nothing has changed.")
    elif len(unchecked) < len(levels):
        click.echo("Nothing is broken in the levels that have goals." if unchecked else "Nothing is broken.")
    if unchecked:
        click.echo(f"No route was checked in {listing(unchecked)}, for want of a start or a goal.")
        click.echo(f"Name those with 'from' and 'to' in {NAME}, or narrow 'levels' to leave out what is not a level.")


def _print_run(run: ProjectRun) -> None:
    changes = run.changes
    worse = [each for each in changes if each.severity.is_worse]
    _print_changes(run, "What is broken" if run.accepted is None else "What got worse", worse, most=MOST_WORSE)
    if not worse and len(run.results) == len(run.outcomes):
        _print_all_clear(run)
        click.echo()
    titles = {
        Severity.NEW_FINDING: "New findings",
        Severity.OTHER: "Other changes",
        Severity.BETTER: "What got better",
        Severity.FINDING_GONE: "Findings that have gone",
    }
    for severity, title in titles.items():
        _print_changes(run, title, [each for each in changes if each.severity is severity], most=MOST_OTHERS)
    _print_levels(run)


def _print_json(run: ProjectRun) -> None:
    changes = [
        {
            "level": each.level.level,
            "profile": each.level.profile,
            "worse": each.severity.is_worse,
            "message": each.message,
            "at": each.at,
        }
        for each in run.changes
    ]
    levels = [summary.model_dump(mode="json") for summary in run.summaries_to_accept]
    click.echo(json_text({"changes": changes, "levels": levels}, spread=["levels"]), nl=False)


def audit_once(project: ProjectAudits, *, as_json: bool = False) -> ProjectRun:
    with progress_bar("Auditing") as progress:
        run = ProjectRun.of(project, progress)
    if as_json:
        _print_json(run)
    else:
        _print_run(run)
    for _, result in run.results:
        warn(f"{_level_text(run, result.summary)}: {warning_text(each)}" for each in result.warnings)
    return run


def run_once(project: ProjectAudits, *, accept: bool, as_json: bool) -> bool:
    """Returns whether nothing has got worse, or all that has is now accepted."""
    run = audit_once(project, as_json=as_json)
    run.refuse_mistakes()
    if accept:
        click.echo(f"\nAll this is now accepted, in {_shown(run.accept())}. Commit that file.", err=as_json)
    elif run.has_failed and not as_json:
        click.echo("\nMend the level or the character. Only if this is what you meant, run: gymgen audit --accept")
    elif (run.changes or run.accepted is None) and not as_json:
        click.echo("\nTo hear only of what changes from here on, run: gymgen audit --accept")
    return accept or not run.has_failed
