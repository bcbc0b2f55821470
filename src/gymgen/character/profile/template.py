"""A profile as commented TOML, for a designer to edit."""

import json
from collections.abc import Iterator

from gymgen.character.profile.fields import kind_of, table_in
from gymgen.character.profile.own_pieces import size_kind
from gymgen.character.profile.schema import JUMP, Profile, Table

COMMENT_COLUMN = 36
# Each group of keys, with each key's comment and the value shown where it is not set, in SI units.
GROUPS: dict[str, dict[str, tuple[str, object]]] = {
    "Body: the same as the character controller's shape": {
        "shape": ("capsule, cylinder or box", "capsule"),
        "height": ("", 1.8),
        "radius": ("half the width", 0.3),
        "crouch_height": ("leave it out if the character cannot crouch", 1.0),
        "skin": ("the controller's contact offset", 0.02),
        "step_height": ("0 if the controller has no step-up, as in Godot", 0.3),
        "air_step": ("whether it also steps up in mid-air", True),
        "max_slope": ("degrees", 45),
    },
    "Ground": {
        "walk_speed": ("", 2),
        "run_speed": ("comfortable jumps need no more than this", 5),
        "sprint_speed": ("challenging jumps may need this, and barriers stop it", 8),
        "crouch_speed": ("", 1.5),
        "speed_boost": ("the largest power-up, as a multiplier", 1.5),
        "accel_time": ("seconds from standing to a run", 0.1),
        "decel_time": ("seconds from a run to standing", 0.1),
        "turn_speed": ("degrees a second", 720),
    },
    "Jump: give any two of the first four, or none for a character who cannot jump": {
        "jump_height": ("", 1.25),
        "time_to_apex": ("seconds", 0.36),
        "jump_velocity": ("", 7),
        "gravity": ("on the way up", 20),
        "fall_gravity_multiplier": ("gravity on the way down", 1.5),
        "jump_cut_gravity_multiplier": ("gravity on the way up, once the button is released", 2),
        "jump_hold_time": ("how long holding jump keeps the launch speed", 0.2),
        "terminal_fall_speed": ("", 50),
        "air_speed": ("where the air has its own top speed", 4),
        "air_control": ("0 is none, 1 is as on the ground", 0.5),
        "coyote_time": ("how long after leaving an edge a jump still works", 0.1),
        "jump_buffer_time": ("how long before landing a press is remembered", 0.1),
    },
    "Abilities": {
        "mantle_reach": ("how far above the feet a ledge can be grabbed", 1),
        "air_jumps": ("1 for a double jump", 1),
        "air_jump_velocity": ("if it differs from the first jump's", 6),
        "crouch_lift": ("how far a mid-air crouch raises the feet", 0.4),
        "unmodelled": ("any other way of moving, such as a grapple", ["grapple"]),
    },
    "Ticks": {
        "controller": ("godot or physx narrows the uncertain band: see docs/tiers.md", "any"),
        "tick_rate": ("movement updates a second", 60),
        "integrator": ("any, gravity-first, midpoint or move-first", "any"),
    },
}
ABILITY_TABLES: dict[str, dict[str, float]] = {
    "dash": {"speed": 20, "time": 0.15},
    "glide": {"fall_speed": 2},
    "wall_jump": {"up": 7.0, "out": 5.0},
}


def toml_value(table: Table, key: str, value: object, profile: Profile) -> str:
    if (kind := kind_of(type(table), key)) and isinstance(value, int | float):
        return profile.notation.exactly(value, kind)
    return json.dumps(value, ensure_ascii=False)


def commented(setting: str, comment: str) -> str:
    return f"{setting:<{COMMENT_COLUMN - 1}} # {comment}" if comment else setting


def _table(header: str, table: Table, profile: Profile) -> Iterator[str]:
    """Nothing, where all of it is as by default."""
    stated = table.model_dump(mode="json", exclude_defaults=True)
    if own := {key: value for key, value in stated.items() if not isinstance(value, dict)}:
        yield f"\n{header}"
        yield from (f"{key} = {toml_value(table, key, value, profile)}" for key, value in own.items())
    for key in (key for key in stated if key not in own):
        yield from _table(f"[{header.strip('[]')}.{key}]", getattr(table, key), profile)


def _tables(profile: Profile) -> Iterator[str]:
    if profile.units:
        yield "\n[units]"
        yield from (f'{own.name} = "{own.size!r} m"' for own in profile.units)
    for name, value in profile:
        if isinstance(value, Table):
            yield from _table(f"[{name}]", value, profile)
    for name, example in ABILITY_TABLES.items():
        if not getattr(profile, name):
            yield f"\n# [{name}]"
            table = table_in(Profile, name) or Profile
            yield from (
                f"# {key} = {profile.notation.exactly(value, kind_of(table, key) or 'ratio')}"
                for key, value in example.items()
            )
    for piece in profile.pieces:
        yield f"\n[pieces.{piece.id}]\nfrom = {json.dumps(piece.source)}"
        for size in piece.sizes:
            yield f"{size.id} = {profile.notation.exactly(size.value, size_kind(size.id))}"
    for move in profile.moves:
        yield from _table("[[moves]]", move, profile)


def template(profile: Profile, *, header: str, jump_keys: tuple[str, ...]) -> str:
    """Every key, with those that are not set as comments. Of the jump's four values, `jump_keys` are set."""
    lines = [
        f"# {header}",
        '# A bare number is in `unit`, seconds or degrees. For another unit use quotes: height = "180 cm".\n',
        f"unit = {json.dumps(profile.unit)}",
        commented(f"grid = {toml_value(profile, 'grid', profile.grid, profile)}", "what every piece snaps to"),
    ]
    for title, keys in GROUPS.items():
        lines.append(f"\n# {title}")
        for key, (comment, example) in keys.items():
            value = getattr(profile, key)
            is_derived = key in JUMP and key not in jump_keys
            setting = f"{key} = {toml_value(profile, key, example if value is None else value, profile)}"
            if is_derived and value is not None:
                setting = f"{key} = {float(setting.partition('= ')[2]):.4g}"
            lines.append(commented(f"# {setting}" if value is None or is_derived else setting, comment))
    return "\n".join([*lines, *_tables(profile)]) + "\n"
