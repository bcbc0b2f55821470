"""What a build says of the levels that it made from plans."""

from collections import defaultdict
from typing import TYPE_CHECKING

import click

from gymgen.cli.printing import heading, table, warn
from gymgen.core.errors import GymgenError, listing
from gymgen.core.text import printable
from gymgen.files.sheet.floor_plans import link_row
from gymgen.world.level import Level

if TYPE_CHECKING:
    from gymgen.checks.audit.goals import Goal
    from gymgen.checks.audit.intent import Departure

MOST_MOVES = 12


def print_level(level: Level) -> None:
    heading(f"Level {level.id}: {len(level.rooms)} rooms, {len(level.links)} links")
    table([link_row(level, link) for link in level.links if link.hardest.obstacle.jump])


def _print_route(level: Level, goal: "Goal") -> None:
    from gymgen.checks.audit.request import Axes
    from gymgen.checks.audit.wording import move_text

    units, legs = level.cast.lead.profile.notation, goal.route[-MOST_MOVES:]
    starts = (f"from {level.place_of(leg.start)}, at {Axes().text(leg.start)}" for leg in legs)
    rows = [(leg.verdict.tier, printable(move_text(units, leg)), at) for leg, at in zip(legs, starts, strict=True)]
    if rows or goal.is_sure:
        table(rows or [("on foot all the way",)])
    elif goal.tier == "uncertain":
        click.echo("  No route was found, but routes by wall jumps are not searched.")
    else:
        click.echo("  There is no route. A piece may be in the way.")


def _print_departures(level: Level, found: "list[Departure]") -> None:
    """Goals that are behind one fault have much the same route, so only the shortest is given."""
    alike = defaultdict(list)
    for each in sorted(found, key=lambda each: (not each.is_certain, len(each.goal.route))):
        hardest = each.goal.hardest
        alike[each.lacking, each.meant, each.goal.tier, hardest and tuple(hardest.start)].append(each)
    for first, *rest in alike.values():
        how = f"without {first.lacking}, " if first.lacking else ""
        text = f"{level.id}: {how}{first.room} is {first.goal.tier}, and its links say {first.meant}."
        text += f" So is {listing([each.room for each in rest])}." if rest else ""
        click.secho(f"\n{'!' if first.is_certain else '?'} {text}", fg="red" if first.is_certain else "yellow")
        _print_route(level, first.goal)


def holds_its_intent(level: Level) -> bool:
    """Audits it, and prints each goal that is not as the links say, with its route."""
    from gymgen.checks.audit.intent import departures, meant_tiers

    if not level.goals:
        click.echo(f"{level.id} has no room with goal = true, so there is no route to audit.")
        return True
    try:
        found = list(departures(level))
    except GymgenError as error:
        warn([f"{level.id} was not audited: {error.problems[0].what}."])
        return True
    _print_departures(level, found)
    if not found:
        meant = meant_tiers(level)
        goals = [f"{room.id} {meant[room.id]}" for room in level.rooms if room.is_goal]
        click.echo(f"The audit finds each goal of {level.id} as its links say: {listing(goals, most=8)}.")
    return not any(each.is_certain for each in found)
