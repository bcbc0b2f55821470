"""A whole profile as commented TOML, for a designer to edit.

It takes a `Profile` and gives the text that `gymgen init` writes. Every key is listed with a comment, in the profile's
own unit. A key that is not set is commented out, with an example for its value.
"""

from gymgen.character.profile.fields import Table, kind_of, table_in
from gymgen.character.profile.own_pieces import size_kind
from gymgen.character.profile.schema import JUMP, Profile
from gymgen.character.profile.writing import ProfileWriter, toml_number
from gymgen.core.units import Units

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
        "fall_limit": ("the highest drop that it survives", 10),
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
# The example that is shown for each ability's table where the profile does not have it, in SI units.
ABILITY_TABLES: dict[str, dict[str, float]] = {
    "dash": {"speed": 20, "time": 0.15},
    "glide": {"fall_speed": 2},
    "wall_jump": {"up": 7.0, "out": 5.0},
}


def _in_units(table: type[Table], key: str, value: object, units: Units) -> object:
    """Returns a quantity as a bare number in the profile's own unit, and any other value as it is."""
    kind = kind_of(table, key)
    if kind and isinstance(value, int | float):
        return toml_number(units.exactly(value, kind))
    return [_in_units(table, key, each, units) for each in value] if kind and isinstance(value, list) else value


def _write_groups(writer: ProfileWriter, profile: Profile, jump_keys: tuple[str, ...]) -> None:
    """Writes every key that is not in a table. What is not set, or follows from the rest, is commented out."""
    units = profile.notation
    for title, keys in GROUPS.items():
        writer.heading(title)
        for key, (remark, example) in keys.items():
            value = getattr(profile, key)
            if value is None:
                writer.setting(key, _in_units(Profile, key, example, units), remark=remark, commented_out=True)
            elif key in JUMP and key not in jump_keys:
                derived = float(units.exactly(value, kind_of(Profile, key) or "ratio"))
                writer.setting(key, toml_number(f"{derived:.4g}"), remark=remark, commented_out=True)
            else:
                writer.setting(key, _in_units(Profile, key, value, units), remark=remark)


def write_table(writer: ProfileWriter, table: Table, units: Units, *path: str, is_repeated: bool = False) -> None:
    """Writes the values of a table that differ from their defaults, and then the tables inside it."""
    stated = table.model_dump(mode="json", exclude_defaults=True)
    inner_tables = [key for key, value in stated.items() if isinstance(value, dict)]
    repeated = [key for key, value in stated.items() if isinstance(value, list) and isinstance(value[0], dict)]
    own_keys = [key for key in stated if key not in (*inner_tables, *repeated)]
    if own_keys:
        writer.table(*path, is_repeated=is_repeated)
    for key in own_keys:
        writer.setting(key, _in_units(type(table), key, stated[key], units))
    for key in inner_tables:
        write_table(writer, getattr(table, key), units, *path, key)
    for key in repeated:
        for inner in getattr(table, key):
            write_table(writer, inner, units, *path, key, is_repeated=True)


def _write_example(writer: ProfileWriter, ability: str, units: Units) -> None:
    """Writes the table of an ability that the profile lacks, commented out."""
    table = table_in(Profile, ability) or Profile
    writer.table(ability, commented_out=True)
    for key, value in ABILITY_TABLES[ability].items():
        writer.setting(key, toml_number(units.exactly(value, kind_of(table, key) or "ratio")), commented_out=True)


def _write_tables(writer: ProfileWriter, profile: Profile) -> None:
    units = profile.notation
    if profile.units:
        writer.table("units")
    for unit in profile.units:
        writer.setting(unit.name, f"{unit.size!r} m")
    for name, value in profile:
        if isinstance(value, Table):
            write_table(writer, value, units, name)
    for ability in ABILITY_TABLES:
        if not getattr(profile, ability):
            _write_example(writer, ability, units)
    for piece in profile.pieces:
        writer.table("pieces", piece.id)
        writer.setting("from", piece.source)
        for size in piece.sizes:
            writer.setting(size.id, toml_number(units.exactly(size.value, size_kind(size.id))))
    for move in profile.moves:
        write_table(writer, move, units, "moves", is_repeated=True)


def template(profile: Profile, *, header: str, jump_keys: tuple[str, ...]) -> str:
    """Returns the profile's text. Two of the jump's four values fix the others, and `jump_keys` are those to set."""
    writer = ProfileWriter()
    writer.comment(header)
    writer.comment('A bare number is in `unit`, seconds or degrees. For another unit use quotes: height = "180 cm".')
    writer.blank_line()
    writer.setting("unit", profile.unit)
    grid = _in_units(Profile, "grid", profile.grid, profile.notation)
    writer.setting("grid", grid, remark="what every piece snaps to")
    _write_groups(writer, profile, jump_keys)
    _write_tables(writer, profile)
    return writer.text()
