"""Checks between the values of a profile, each of which is in range by itself."""

from collections.abc import Iterator
from typing import NamedTuple

from gymgen.character.profile.abilities import has, move_id
from gymgen.character.profile.fields import unit_hint
from gymgen.character.profile.played import OPENINGS, WALKED, Limits
from gymgen.character.profile.schema import Profile, Ruler
from gymgen.core.units import Kind

HIGHEST_JUMP = 15  # Body heights. Past this, the value is almost surely in centimetres.
LONGEST_REACH = 5  # Body heights, likewise.
# Any other ability's name is free for a move, in a profile that lacks that ability.
RESERVED_NAMES = ("crouch", "mantle", "air_jump", "crouch_jump", "speed_boost")


class Conflict(NamedTuple):
    keys: tuple[str, ...]  # The settings involved.
    what: str
    fix: str


def _limits(profile: Profile) -> Iterator[tuple[str, float, str, str, Kind]]:
    """Each value that another one caps: its key, the cap, the key behind the cap, and the reason."""
    height = profile.height
    hair = 1e-6
    if profile.shape == "capsule":
        yield "radius", height / 2, "height", "a capsule is at least as tall as it is wide", "length"
    yield "radius", 2 * height, "height", "a body is at most four times as wide as it is tall", "length"
    yield "step_height", height - hair, "height", "a step is lower than the body", "length"
    yield "crouch_height", height - hair, "height", "crouching makes the body lower", "length"
    yield "skin", profile.radius, "radius", "the skin is thinner than the radius", "length"
    yield "jump_height", HIGHEST_JUMP * height, "height", f"a jump is at most {HIGHEST_JUMP} body heights", "length"
    yield "mantle_reach", LONGEST_REACH * height, "height", f"a reach is at most {LONGEST_REACH} body heights", "length"
    yield "crouch_lift", height, "height", "the feet cannot rise above the head", "length"
    yield "walk_speed", profile.run_speed, "run_speed", "walking is no faster than running", "speed"


def _conflicts_of_measured(limits: Limits) -> Iterator[Conflict]:
    fix = "measure the game again, or take out all of [limits]"
    for kind in WALKED:
        sure, never = limits.of(kind) or (0, 0)
        if sure < never if kind in OPENINGS else sure > never:
            yield Conflict((f"limits.{kind}_sure",), f"limits.{kind}_sure is harder than limits.{kind}_never", fix)
    for row in limits.jumps:
        if len(row.rises) != len(row.gaps) or len(set(row.rises)) < len(row.rises):
            what = "a table of [[limits.jumps]] does not have one gap for each of several different rises"
            yield Conflict(("limits.jumps",), what, fix)


def conflicts(profile: Profile) -> Iterator[Conflict]:
    units = profile.notation
    for key, cap, other, reason, kind in _limits(profile):
        value = getattr(profile, key)
        if value is not None and value > cap + 1e-9:
            hint = unit_hint(value, kind, units, low=0, high=cap) if value > 5 * cap else None
            what = (
                f"{key} {units.show(value, kind)} is too much for {other} {units.show(getattr(profile, other), kind)}"
            )
            yield Conflict((key, other), f"{what}: {reason}", hint or f"lower {key}, or raise {other}")
    if profile.sprint_speed is not None and profile.sprint_speed < profile.run_speed:
        speeds = (units.show(speed, "speed") for speed in (profile.sprint_speed, profile.run_speed))
        yield Conflict(
            ("sprint_speed", "run_speed"),
            "sprint_speed {} is below run_speed {}".format(*speeds),
            "raise sprint_speed (it is a speed, not a multiplier), or set it to none",
        )
    for key in ("air_jumps", "crouch_lift", "moves", "jump_hold_time", "wall_jump"):
        if getattr(profile, key) and profile.gravity is None:
            yield Conflict((key,), f"{key} needs a jump", f"add jump_height and gravity, or remove {key}")
    if profile.camera.distance is None and profile.camera.height is not None:
        yield Conflict(
            ("camera.height",), "[camera] has a height, but no distance", "add the boom's length, as distance"
        )
    for name in ("gap_ruler", "block_ruler"):
        ruler: Ruler = getattr(profile.gym, name)
        if ruler.start and ruler.to and ruler.start > ruler.to:
            keys = (f"gym.{name}.from", f"gym.{name}.to")
            yield Conflict(keys, f"gym.{name} runs backwards", "make 'from' the lesser size, and 'to' the greater")
    yield from _conflicts_of_measured(profile.limits)
    taken = {*RESERVED_NAMES, *(name for name in ("dash", "glide", "wall_jump") if has(profile, name))}
    for move in profile.moves:
        name = move_id(move.name) or move.name
        if name in taken:
            yield Conflict(("moves",), f"the name '{move.name}' is already in use", "give this move another name")
        elif move.speed is None and move.jump_velocity is None:
            yield Conflict(
                ("moves",), f"the move '{move.name}' does nothing", "give it a speed, a jump_velocity or both"
            )
        taken.add(name)
