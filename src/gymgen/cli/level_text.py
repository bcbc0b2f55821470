"""What a build says of the levels that it made from plans."""

from collections import defaultdict
from typing import TYPE_CHECKING

import click

from gymgen.cli.printing import heading, note, table, warn
from gymgen.core.errors import listing
from gymgen.core.text import printable
from gymgen.world.level import Level, LevelLink
from gymgen.world.link_words import link_row, time_rows
from gymgen.world.short_cuts import Foothold, ShortCut

if TYPE_CHECKING:
    from gymgen.jobs.short_cuts import AuditedLevel
    from gymgen.proof.audit.routes.goals import Goal

MOST_MOVES = 12


def print_level(level: Level) -> None:
    heading(f"Level {level.id}: {len(level.rooms)} rooms, {len(level.links)} links")
    table([link_row(level, link) for link in level.links if link.is_jumped])


def _print_route(level: Level, goal: "Goal", reason: str) -> None:
    from gymgen.proof.audit.routes.wording import crossing_text
    from gymgen.world.scene import Axes

    lead = level.cast.lead
    legs = goal.route[-MOST_MOVES:]
    starts = (f"from {level.place_of(leg.start)}, at {Axes().text(leg.start)}" for leg in legs)
    rows = [(leg.verdict.tier, printable(crossing_text(lead, leg)), at) for leg, at in zip(legs, starts, strict=True)]
    if rows or goal.is_sure:
        table(rows or [("on foot all the way",)])
    elif goal.tier == "uncertain":
        click.echo("  No route was found, but routes by wall jumps are not searched.")
    else:
        click.echo("  There is no route.")
    if reason:
        click.echo(f"  {printable(reason)}")
    if level.landmarks.pickups and not goal.legs:
        click.echo("  Check that each pickup can be got to, and left again, without the gate that needs it.")


def _foothold_text(level: Level, foothold: Foothold) -> str:
    owner = foothold.owner
    if isinstance(owner, LevelLink):
        name = f"the link from {level.room_names[owner.start]} to {level.room_names[owner.end]} (by {owner.kind.name})"
    else:
        name = owner.name
    if foothold.is_on_furniture:
        return f"a piece in {name}"
    return f"the top of {name}" if foothold.is_on_top else name


def _short_cut_text(level: Level, short_cut: ShortCut) -> str:
    start, over, end = short_cut
    tops = " and ".join(_foothold_text(level, top) for top in over)
    text = f"The short cut goes from {_foothold_text(level, start)} to {_foothold_text(level, end)}"
    text += f", over {tops}." if over else "."
    if any(isinstance(each.owner, LevelLink) for each in (start, *over, end)):
        text += " gymgen built that link, and found no way to keep it out of reach."
    return text


def _print_departures(audited: "AuditedLevel") -> None:
    """Goals that are behind one fault have much the same route, so only the shortest is given."""
    level = audited.level
    alike = defaultdict(list)
    for each in sorted(audited.departures, key=lambda each: (not each.is_certain, len(each.goal.route))):
        hardest = each.goal.hardest
        alike[each.lacking, each.meant, each.goal.tier, hardest and tuple(hardest.start)].append(each)
    for first, *rest in alike.values():
        text = audited.departure_text(first)
        if rest:
            text += f" So is {listing([level.room_names[each.room] for each in rest])}."
        mark, colour = ("!", "red") if first.is_certain else ("?", "yellow")
        click.secho(f"\n{mark} {text}", fg=colour)
        _print_route(level, first.goal, first.reason)
        for short_cut in first.short_cuts:
            click.echo(f"  {_short_cut_text(level, short_cut)}")


def print_audit(audited: "AuditedLevel") -> None:
    """Prints each goal that is not as the links say, with its route."""
    from gymgen.proof.audit.intent import meant_tiers

    level = audited.level
    for text in audited.parapet_notes:
        note(text)
    warn(audited.trap_warnings)
    if rows := time_rows(level):
        heading(f"Seconds at a run, in {level.id}")
        table(rows, right=tuple(range(1, len(rows[0]))))
    if not level.landmarks.goals:
        click.echo(f"{level.id} has no room with goal = true, so there is no route to audit.")
    elif audited.why_not:
        warn([audited.skipped_text])
    elif audited.departures:
        _print_departures(audited)
    else:
        meant = meant_tiers(level)
        goals = [f"{room.name} {meant[room.id]}" for room in level.rooms if room.is_goal]
        click.echo(f"The audit finds each goal of {level.id} as its links say: {listing(goals, most=8)}.")
