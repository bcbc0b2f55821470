"""A diff as text for the terminal."""

import itertools
import textwrap
from collections.abc import Callable
from functools import partial

import click

from gymgen.character.metrics.sizes import GATES, Sizes
from gymgen.character.motion.tiers import TIERS, Obstacle, needs_words
from gymgen.character.profile.fields import kind_of
from gymgen.character.profile.schema import JUMP, Profile
from gymgen.cli.printing import heading, table
from gymgen.core.text import printable
from gymgen.core.units import SI, Kind, Units
from gymgen.files.manifest.diff import Change, Diff, Flip
from gymgen.files.manifest.model import LinkRecord, ManifestRecord

LINE_LETTERS = 110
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


def _surprise(flip: Flip, old: Profile, new: Profile) -> str:
    """Returns why a size has got easier with a lower jump or harder with a higher one, or "" if it has not."""
    if flip.takes_instead:
        means = needs_words(flip.takes_instead)
        return f"A plain jump no longer clears that, so it is now judged with {means}, which makes it {flip.new}."
    if not (flip.obstacle.jump and flip.name == new.name and old.gravity and new.gravity):
        return ""
    changed = {key for key in Profile.model_fields if getattr(old, key) != getattr(new, key)}
    if not changed.issubset(JUMP):  # Any other change may be the real reason.
        return ""
    higher_by_m = (new.jump_height or 0) - (old.jump_height or 0)
    is_easier = TIERS.index(flip.new) < TIERS.index(flip.old)
    was, now = (new.notation.about(each, "acceleration") for each in (old.gravity, new.gravity))
    if is_easier and higher_by_m < 0 and new.gravity < old.gravity:
        return f"The jump is lower, but gravity fell from {was} to {now}, so the character stays longer in the air."
    if not is_easier and higher_by_m > 0 and new.gravity > old.gravity:
        return f"The jump is higher, but gravity rose from {was} to {now}, so the character comes down sooner."
    return ""


def _print_flips(flips: list[Flip], old: ManifestRecord, new: ManifestRecord, *, title: str) -> None:
    units = new["profile"].notation

    def sentence_of(flip: Flip) -> tuple[str, ...]:
        return (
            flip.name,
            _noun(flip.obstacle, units),
            flip.old,
            flip.new,
            _surprise(flip, old["profile"], new["profile"]),
        )

    if flips:
        heading(title)
    said = set[str]()
    for (name, noun, was, now, why), group in itertools.groupby(flips, key=sentence_of):
        members = list(group)
        sizes = ", ".join(units.show(flip.obstacle.size, flip.obstacle.measure) for flip in members)
        who = f" for {name}" if new.get("cast") else ""
        mark, colour = ("!", "red") if _is_breakage(members[0]) else (" ", None)
        click.secho(f"{mark} {sizes} {noun} were {was} and are now {now}{who}", fg=colour)
        if why and why not in said:
            said.add(why)
            click.echo(f"    {why}")


def _print_tier_changes(changes: Diff, old: ManifestRecord, new: ManifestRecord) -> None:
    _print_flips([flip for flip in changes.flips if _is_breakage(flip)], old, new, title="What this change broke")
    _print_flips(
        [flip for flip in changes.flips if not _is_breakage(flip)], old, new, title="Other sizes that changed tier"
    )
    if changes and not changes.flips:
        click.echo("\nNo size changed tier.")


def _link_text(link: LinkRecord | None, units: Units) -> str:
    if not link:
        return "none"
    from gymgen.world.plans.links.table import LINK_KINDS  # Only a build with a plan needs it.

    is_counted = link["by"] in LINK_KINDS and LINK_KINDS[link["by"]].counts
    if not is_counted:  # Its size is the kit's, and may be an angle.
        return link["tier"]
    count = f"{link['moves']} x " if link["tier"] != "impossible" else ""
    return f"{link['tier']}, {count}{units.show(link['size'])}"


def _print_levels(changes: Diff, units: Units) -> None:
    for level, change in changes.levels.items():
        heading(f"Level {level}: {change}")
        rows = []
        for _, id, old, new in (each for each in changes.links if each.level == level):
            was = _link_text(old, units)
            now = _link_text(new, units)
            is_resized = old and new and old["size"] != new["size"]
            alike = "the same, but resized" if is_resized else "the same, but moved"
            rows.append((printable(id), was, "->", now if now != was else alike))
        table(rows)


def _value_text(value: object, kind: Kind | None, units: Units) -> str:
    if kind and isinstance(value, int | float):
        return units.show(value, kind)
    return "none" if value is None or value == [] else textwrap.shorten(printable(str(value)), 40)


def _print_values(title: str, changes: list[Change], kind_by_id: Callable[[str], Kind | None], units: Units) -> None:
    if changes:
        heading(title)
        rows = [(id, *(_value_text(each, kind_by_id(id), units) for each in values)) for id, *values in changes]
        table([(id, old, "->", new) for id, old, new in rows], right=(1,))


def _print_pieces(changes: Diff) -> None:
    if changes.pieces:
        heading("Pieces")
    for change in ("resized", "reshaped", "added", "removed"):
        if ids := [id for id, each in changes.pieces.items() if each == change]:
            text = f"{change}: {', '.join(ids)}"
            click.echo(textwrap.fill(text, LINE_LETTERS, initial_indent="  ", subsequent_indent="    "))


def print_diff(changes: Diff, old: ManifestRecord, new: ManifestRecord) -> None:
    """Prints what broke, and then every setting, size and piece that changed."""
    units = new["profile"].notation
    kinds = {unit: kind for kind, unit in SI.items()}
    metric_kinds = {metric["id"]: kinds.get(metric["unit"]) for metric in (*old["metrics"], *new["metrics"])}
    _print_tier_changes(changes, old, new)
    _print_levels(changes, units)
    _print_values("Profile", changes.profile, partial(kind_of, Profile), units)
    _print_values("Metrics", changes.metrics, metric_kinds.get, units)
    _print_pieces(changes)


def print_brief_diff(changes: Diff, old: ManifestRecord, new: ManifestRecord) -> None:
    """Prints what broke, and then only the names of the kit's sizes that changed."""
    _print_tier_changes(changes, old, new)
    _print_levels(changes, new["profile"].notation)
    sizes = [id for id, _, _ in changes.metrics if id in Sizes.names() or id.startswith(GATES)]
    if sizes and not new.get("kept_kit"):
        click.echo(f"\nThe kit's sizes that changed: {', '.join(sizes)}. (--details gives their values.)")
