"""What `gymgen measure --game` prints beside the profile: the controls that it found, and the limits."""

from collections.abc import Iterator

import click

from gymgen.character.motion.mover import Mover
from gymgen.character.motion.tiers import ObstacleKind, measure_of, needs_words
from gymgen.character.profile.played import JumpLimits
from gymgen.character.profile.schema import Profile
from gymgen.cli.printing import heading, table
from gymgen.core.errors import listing
from gymgen.core.json_text import json_text
from gymgen.core.text import printable
from gymgen.measure.driving.measurement import GameMeasurement

_WALKED: tuple[ObstacleKind, ...] = ("step", "slope", "door", "ceiling")


def print_json(measurement: GameMeasurement) -> None:
    controls = measurement.player.controls
    values = measurement.values.values()
    document = {
        "values": [
            {"key": each.key, "value": each.value, "basis": each.basis, "samples": each.samples} for each in values
        ],
        "missing": [],
        "advice": {},
        "unmodelled": list(measurement.profile.unmodelled),
        "player": measurement.player.place.own_scene,
        "controls": [
            {"does": role, "button": each.name, "action": each.action} for role, each in controls.roles.items()
        ],
        "no_effect": [{"button": each.name, "action": each.action} for each in controls.unused],
        "never_pressed": list(controls.avoided),
        "limits": measurement.profile.limits.model_dump(mode="json"),
    }
    click.echo(json_text(document), nl=False)


def _way_text(row: JumpLimits, profile: Profile) -> str:
    gait = "sprint" if row.speed > profile.run_speed else "run"
    return needs_words((gait, *row.needs))


def _print_limits(profile: Profile) -> None:
    show = profile.notation.show
    jumps = [
        (_way_text(row, profile), show(round(row.gaps[row.rises.index(0)], 2)), show(round(row.ledge, 2)))
        for row in profile.limits.jumps
    ]
    if jumps:
        heading("The hardest that it passed")
        table([("", "level gap", "ledge"), *jumps], right=(1, 2))
    mover = Mover(profile)
    bands = {kind: mover.band(kind) for kind in _WALKED}
    rows = [
        (kind, *(show(round(each, 3), measure_of(kind)) for each in (band.sure, band.never)))
        for kind, band in bands.items()
    ]
    if crouch := mover.crouch_band:
        rows.append(("ceiling, crouched", show(crouch.sure), show(crouch.never)))
    heading("On foot")
    table([("", "sure", "never"), *rows], right=(1, 2))


def print_summary(measurement: GameMeasurement) -> None:
    place = measurement.player.place
    controls = measurement.player.controls
    from_level = f", as {place.scene} has it" if place.scene != place.own_scene else ""
    heading(printable(f"The player is {place.own_scene}{from_level}"))
    table([(role.replace("_", " "), printable(str(button))) for role, button in controls.roles.items()])
    if actions := [str(each) for each in controls.unused if each.action]:
        click.echo(printable(f"  Pressed to no effect: {', '.join(actions)}."))
    if keys := [str(each) for each in controls.unused if not each.action]:
        click.echo(f"  Keys that are in no action did nothing either: {', '.join(keys)}.")
    if controls.avoided:
        click.echo(printable(f"  Never pressed, going by their names: {', '.join(controls.avoided)}."))
    _print_limits(measurement.profile)


def warnings(measurement: GameMeasurement) -> Iterator[str]:
    profile = measurement.profile
    if not measurement.player.controls.jump:
        yield "No button made the player jump. If one should, name it as jump in a profile's [controls]."
    if counted := profile.limits.counted:
        yield f"No setting explains {listing(counted)}, so it is listed in unmodelled. The limits still allow for it."
    if uncounted := Mover(profile).uncounted:
        yield f'No limit could be found for {listing(uncounted)}, so "impossible" leaves that out.'
    if profile.limits.climbs_walls:
        yield "The player got up a wall by running into it and jumping, so no ledge or gap will be called impossible."
    if doubted := [_way_text(row, profile) for row in profile.limits.jumps if max(row.gap_doubt, row.ledge_doubt) > 1]:
        found = "The search found less than the player's numbers predict"
        yield f"{found}, so the uncertain band is wider for: {', '.join(doubted)}."
