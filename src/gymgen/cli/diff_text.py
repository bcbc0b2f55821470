"""A diff as text for the terminal."""

import itertools
import textwrap

import click

from gymgen.character.motion.tiers import Obstacle
from gymgen.character.profile.fields import kind_of
from gymgen.character.profile.schema import Profile
from gymgen.cli.printing import heading, table
from gymgen.core.text import printable
from gymgen.core.units import SI, Kind, Units
from gymgen.files.manifest.diff import Diff, Flip
from gymgen.files.manifest.model import LinkRecord, ManifestRecord

_NOUNS = {"ledge": "walls and ledges", "stairs": "risers", "headroom": "ceilings"}


def _noun(obstacle: Obstacle, units: Units) -> str:
    noun = _NOUNS.get(obstacle.kind, f"{obstacle.kind}s")
    if obstacle.rise_m:
        return f"{noun} to {units.show(abs(obstacle.rise_m))} {'higher' if obstacle.rise_m > 0 else 'lower'}"
    if obstacle.span_m:
        return (
            f"{noun} {'over a gap' if obstacle.kind == 'headroom' else 'with treads'} of {units.show(obstacle.span_m)}"
        )
    return noun


def _is_breakage(flip: Flip) -> bool:
    """A route that closed, or a barrier that opened. The rest only got easier or harder."""
    return flip.old == "impossible" or (flip.old != "uncertain" and flip.new in ("uncertain", "impossible"))


def _print_flips(flips: list[Flip], new: ManifestRecord) -> None:
    units = new["profile"].notation
    heading("Sizes that changed tier")
    ordered = sorted(flips, key=lambda flip: not _is_breakage(flip))
    for (name, noun, old, now), group in itertools.groupby(
        ordered, key=lambda flip: (flip.name, _noun(flip.obstacle, units), flip.old, flip.new)
    ):
        members = list(group)
        sizes = ", ".join(units.show(flip.obstacle.size, flip.obstacle.measure) for flip in members)
        who = f" for {name}" if new.get("cast") else ""
        is_bad = _is_breakage(members[0])
        click.secho(
            f"{'!' if is_bad else ' '} {sizes} {noun} were {old} and are now {now}{who}", fg="red" if is_bad else None
        )


def _link_text(link: LinkRecord | None, units: Units) -> str:
    if not link:
        return "none"
    from gymgen.world.plans.links.table import LINK_KINDS  # Only a build with a plan needs it.

    is_counted = link["by"] in LINK_KINDS and LINK_KINDS[link["by"]].counts
    count = f"{link['moves']} x " if is_counted and link["tier"] != "impossible" else ""
    return f"{link['tier']}, {count}{units.show(link['size'])}"


def _print_levels(changes: Diff, units: Units) -> None:
    for level, change in changes.levels.items():
        heading(f"Level {level}: {change}")
        rows = []
        for _, id, old, new in (each for each in changes.links if each.level == level):
            was = _link_text(old, units)
            now = _link_text(new, units)
            rows.append((printable(id), was, "->", now if now != was else "the same, but moved"))
        table(rows)


def print_diff(changes: Diff, old: ManifestRecord, new: ManifestRecord) -> None:
    units = new["profile"].notation
    kinds = {unit: kind for kind, unit in SI.items()}

    def shown(value: object, kind: Kind | None) -> str:
        if kind and isinstance(value, int | float):
            return units.show(value, kind)
        return "none" if value is None or value == [] else textwrap.shorten(printable(str(value)), 40)

    if changes.profile:
        heading("Profile")
        table(
            [
                (id, shown(a, kind_of(Profile, id)), "->", shown(b, kind_of(Profile, id)))
                for id, a, b in changes.profile
            ],
            right=(1,),
        )
    about = {metric["id"]: metric for metric in (*old["metrics"], *new["metrics"])}
    if changes.metrics:
        heading("Metrics")
        rows = [(id, kinds.get(about[id]["unit"]), a, b) for id, a, b in changes.metrics]
        table([(id, shown(a, kind), "->", shown(b, kind)) for id, kind, a, b in rows], right=(1,))
    if changes.pieces:
        heading("Pieces")
        for change in ("resized", "reshaped", "added", "removed"):
            if ids := [id for id, each in changes.pieces.items() if each == change]:
                click.echo(
                    textwrap.fill(f"{change}: {', '.join(ids)}", 110, initial_indent="  ", subsequent_indent="    ")
                )
    if changes.levels:
        _print_levels(changes, units)
    if changes.flips:
        _print_flips(changes.flips, new)
    elif changes:
        click.echo("\nNo size changed tier.")
