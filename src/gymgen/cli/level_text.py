"""What a build says of the levels that it made from plans."""

import click

from gymgen.cli.printing import heading, table, warn
from gymgen.core.errors import GymgenError, listing
from gymgen.core.text import printable
from gymgen.files.sheet.floor_plans import link_row
from gymgen.world.level import Level

MOST_MOVES = 12


def print_level(level: Level) -> None:
    heading(f"Level {level.id}: {len(level.rooms)} rooms, {len(level.links)} links")
    table([link_row(level, link) for link in level.links if link.hardest.obstacle.jump])


def holds_its_intent(level: Level) -> bool:
    """Audits it, and prints each goal that is not as the links say, with its route."""
    from gymgen.checks.audit.intent import departures, meant_tiers
    from gymgen.checks.audit.request import Axes
    from gymgen.checks.audit.wording import move_text

    if not level.goals:
        click.echo(f"{level.id} has no room with goal = true, so there is no route to audit.")
        return True
    try:
        found = list(departures(level))
    except GymgenError as error:
        warn([f"{level.id} was not audited: {error.problems[0].what}."])
        return True
    units, axes = level.cast.lead.profile.notation, Axes()
    for each in found:
        how = f"without {each.lacking}, " if each.lacking else ""
        text = f"{level.id}: {how}{each.room} is {each.goal.tier}, and its links say {each.meant}."
        click.secho(f"\n{'!' if each.is_certain else '?'} {text}", fg="red" if each.is_certain else "yellow")
        rows = [
            (
                leg.verdict.tier,
                printable(move_text(units, leg)),
                f"from {level.place_of(leg.start)} at {axes.text(leg.start)}",
            )
            for leg in each.goal.route[-MOST_MOVES:]
        ]
        table(rows or [("on foot all the way" if each.goal.is_sure else "no route",)])
    if not found:
        meant = meant_tiers(level)
        goals = [f"{room.id} {meant[room.id]}" for room in level.rooms if room.is_goal]
        click.echo(f"The audit finds each goal of {level.id} as its links say: {listing(goals, most=8)}.")
    return not any(each.is_certain for each in found)
