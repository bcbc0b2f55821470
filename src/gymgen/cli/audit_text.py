"""What `gymgen audit` prints: what broke, then the findings, and last what is well and how the file was read."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import click

from gymgen.character.motion.tiers import needs_words
from gymgen.cli.printing import heading, table
from gymgen.core.errors import listing
from gymgen.core.json_text import json_text
from gymgen.core.text import printable
from gymgen.proof.audit.report.route_listing import ListedRoute, listed_routes
from gymgen.proof.audit.report.titles import FINDING_TITLES, NO_START, ROLE_TITLES
from gymgen.proof.audit.routes.findings.finding import Finding
from gymgen.proof.audit.routes.goals import Goal
from gymgen.proof.audit.routes.result import Audit
from gymgen.proof.audit.routes.wording import area_text

MOST_GOALS_APART = 6  # With more sure goals than this, those of one tier share a line.
MOST_BROKEN = 10  # Lines for goals that are not sure. With more, the first scroll out of sight.


def print_json(audit: Audit) -> None:
    from gymgen.proof.audit.report.plain_report import json_document, report_of

    click.echo(json_text(json_document(report_of(audit))), nl=False)


def _goals_text(goals: Sequence[Goal]) -> str:
    """Returns "Goal Exit", or the first few names of several goals. Points are bracketed, since they have commas."""
    if len(goals) == 1:
        return f"Goal {goals[0].name}"
    return f"Goals {listing([f'({goal.name})' if ',' in goal.name else goal.name for goal in goals])}"


def _print_route(audit: Audit, route: ListedRoute) -> None:
    if route.shared:
        click.echo(f"  {printable(route.shared)}")
    rows = [
        (f"{number}.", each.verdict.tier, printable(audit.crossing_text(each)), f"from {audit.axes.text(each.start)}")
        for number, each in enumerate(route.crossings, route.first_number)
    ]
    table(rows, right=(0,))


def _print_broken(audit: Audit) -> None:
    """Prints the goals that are not sure, with those that have one reason together, and the forbidden places."""
    alike: dict[tuple[str, str], list[Goal]] = defaultdict(list)
    for goal in sorted((goal for goal in audit.goals if not goal.is_sure), key=lambda goal: -goal.grade):
        alike[goal.tier, audit.reason_for(goal)].append(goal)
    groups = list(alike.values())
    routes = listed_routes([*(goals[0] for goals in groups[:MOST_BROKEN]), *audit.breaches])
    for goals, route in zip(groups[:MOST_BROKEN], routes, strict=False):
        heading(f"{printable(_goals_text(goals))}: {route.goal.tier}")
        click.echo(f"  {printable(audit.reason_for(route.goal))}")
        _print_route(audit, route)
    if unlisted := sum(map(len, groups[MOST_BROKEN:])):
        click.echo(f"\nThe report has {unlisted} more that are not sure.")
    for route in routes:
        heading(f"Forbidden {printable(route.goal.name)}: {route.goal.tier}, and it must be impossible")
        if not route.goal.route:
            reason = "It is on foot all the way." if route.goal.legs else audit.reason_for(route.goal)
            click.echo(f"  {printable(reason)}")
        _print_route(audit, route)


def _finding_row(audit: Audit, finding: Finding, rank: int) -> tuple[str, ...]:
    return f"{rank}.", f"at {audit.axes.text(finding.at)}", printable(finding.message), ""


def _print_findings(audit: Audit) -> None:
    for kind, title in FINDING_TITLES.items():
        ranked = enumerate(audit.listed, 1)
        rows = [_finding_row(audit, finding, rank) for rank, finding in ranked if finding.kind == kind]
        if rows:
            unlisted = sum(finding.kind == kind for finding in audit.shown) - len(rows)
            heading(f"{title} (and {unlisted} smaller, in the report)" if unlisted else title)
            table(rows, right=(0,))


def _sure_goals_text(audit: Audit, goals: Sequence[Goal]) -> str:
    """Returns one line about some goals of one tier: how long they take, and the hardest move to any of them."""
    times_s = [goal.time_s or 0 for goal in goals]
    seconds = " to ".join(dict.fromkeys(f"{each:.1f}" for each in (min(times_s), max(times_s))))
    needs = needs_words(dict.fromkeys(need for goal in goals for need in goal.needs))
    moves = (goal.hardest for goal in goals if goal.hardest)
    hardest = max(moves, key=lambda move: (move.grade, move.effort.size_m), default=None)
    how = f"the hardest move is {audit.crossing_text(hardest)}" if hardest else "on foot all the way"
    where = f", from {audit.axes.text(hardest.start)}" if hardest else ""
    is_every_goal = len(goals) == len(audit.goals) > MOST_GOALS_APART
    names = f"All {len(goals)} goals" if is_every_goal else _goals_text(goals)
    tier = f"{goals[0].tier}, with {needs}" if needs else goals[0].tier
    return f"{names}: {tier}, in {seconds} s; {how}{where}."


def _print_what_is_well(audit: Audit) -> None:
    sure = [goal for goal in audit.goals if goal.is_sure]
    by_tier = [[goal for goal in sure if goal.tier == tier] for tier in ("comfortable", "challenging")]
    for goals in filter(None, by_tier if len(sure) > MOST_GOALS_APART else [[goal] for goal in sure]):
        click.echo(printable(_sure_goals_text(audit, goals)))
    if kept_out := [goal.name for goal in audit.forbidden if goal not in audit.breaches]:
        click.echo(f"Forbidden, and impossible: {printable(listing(kept_out))}.")
    if not audit.findings:
        click.echo("There are no findings.")


def _print_times(audit: Audit) -> None:
    if len(audit.start_names) > 1 and audit.goals:
        heading("Seconds at a run, from each start")
        rows = [
            (printable(goal.name), *("-" if each is None else f"{each:.1f}" for each in audit.times_s[goal]))
            for goal in audit.goals[:MOST_BROKEN]
        ]
        table([("", *map(printable, audit.start_names)), *rows], right=range(1, len(audit.start_names) + 1))
        if unlisted := len(audit.goals) - len(rows):
            click.echo(f"  The report has {unlisted} more.")
        click.echo()


def _print_how_it_was_read(audit: Audit) -> None:
    if audit.has_start:
        areas = (f"{area_text(audit.units, m2)} {grade.tier}" for grade, m2 in audit.floor_m2.items() if m2 >= 1)
        click.echo(
            f"Floor for {printable(audit.character_name)}, from {audit.axes.text(audit.start)}: {', '.join(areas)}."
        )
    else:
        click.echo(f"{NO_START.removesuffix('.')} (--from=X,Y,Z).")
    for role, names in audit.roles.items():
        if names and role != "goals":
            click.echo(f"{ROLE_TITLES[role]}: {printable(listing(list(dict.fromkeys(names))))}")


def print_report(audit: Audit, folder: Path) -> None:
    """Prints an audit for a person to read. `folder` is where its pictures were written."""
    _print_broken(audit)
    _print_findings(audit)
    if audit.has_failed() or audit.listed:
        click.echo()
    _print_what_is_well(audit)
    _print_times(audit)
    _print_how_it_was_read(audit)
    click.echo(f"Open {folder / 'report.html'} to see it on a map, or {folder / 'overlay.glb'} to see it in 3D.")
