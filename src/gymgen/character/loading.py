"""From a profile's name to a `Profile`: follow `extends`, apply overrides, and report every problem at once."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ValidationError

from gymgen.character.profile import documents, jump
from gymgen.character.profile.consistency import conflicts
from gymgen.character.profile.fields import LONGEST_NAME, Entry
from gymgen.character.profile.layers import (
    Layer,
    entries_of,
    guesses_in,
    is_unset,
    layer_of,
    merged,
    overrides_layer,
    parent_of,
    units_of,
)
from gymgen.character.profile.own_pieces import PREFIX, own_pieces
from gymgen.character.profile.played import NamedControls
from gymgen.character.profile.schema import EARTH_GRAVITY_MPS2, JUMP, TICK_RATE, Profile, exact
from gymgen.character.profile.staleness import without_stale_limits
from gymgen.core.errors import BadValue, GymgenError, Problem, refusal
from gymgen.core.units import Units

LONGEST_CHAIN = 16
MOST_PROBLEMS = 30
_EXAMPLES = {
    "height": "1.8",
    "radius": "0.3",
    "run_speed": "5.5",
    "name": '"dodge"',
    "speed": "20",
    "time": "0.15",
    "fall_speed": "2",
    "up": "7",
    "out": "5",
}

Overrides = Mapping[str, Mapping[str, object]]  # Settings, oldest first, under what messages call their origin.


class Loaded(NamedTuple):
    profile: Profile
    notes: tuple[str, ...]  # What followed from an override, and what the user may not expect.
    jump_keys: tuple[str, ...]  # The two jump values that were stated.


def _chain(source: str, seen: list[Path], where: str) -> Iterator[Layer]:
    """The profile's file and each one that it extends, the child first. Each is added to `seen` before it is read."""
    path = documents.find(source, where=where)
    while True:
        seen.append(path)
        if documents.is_project(path):
            from gymgen.character.importers.linked import linked_layer  # Its parsers are slow to load.

            yield linked_layer(path, seen)
            return
        text = documents.text_of(path)
        label = documents.label(path)
        layer = layer_of(documents.parsed(path, text), label)._replace(notes=guesses_in(text, label))
        yield layer
        parent = parent_of(layer)
        if parent is None:
            return
        path = documents.find(parent, where=f"{layer.where}, extends", child=path)
        if any(map(path.samefile, seen)):
            loop = " -> ".join(file.name for file in [*seen, path])
            raise refusal(layer.where, f"'extends' goes round in a loop: {loop}", "remove one of those 'extends' lines")
        if len(seen) == LONGEST_CHAIN:
            raise refusal(layer.where, f"'extends' joins more than {LONGEST_CHAIN} files", "merge some of them")


def sources(source: str) -> tuple[list[Path], bool]:
    """The files that a profile is read from, and whether the list got to its end."""
    seen: list[Path] = []
    try:
        list(_chain(source, seen, ""))
    except GymgenError:
        return seen, False
    return seen, True


def _frame_units(layers: Sequence[Layer]) -> Units:
    """A frame is one tick of the finished profile, whichever layer counts in frames."""
    rates = [layer.values["tick_rate"] for layer in layers if "tick_rate" in layer.values]
    try:
        return Units(tick_rate=exact(TICK_RATE.read(rates[-1], Units()))) if rates else Units()
    except BadValue:  # Validation reports it, with everything else.
        return Units()


def _nested(entries: Mapping[str, Entry]) -> dict[str, Any]:
    document: dict[str, Any] = {}
    for key, entry in entries.items():
        *tables, name = key.split(".")
        if key.startswith(PREFIX):
            continue
        if tables:
            inner = document
            for table in tables:
                inner = inner.setdefault(table, {})
            inner[name] = entry
        elif key == "moves" and isinstance(entry.value, list):
            document[key] = [
                {each: entry._replace(value=value) for each, value in move.items() if not is_unset(value)}
                for move in entry.value
            ]
        elif key not in (*JUMP, "extends", "unit", "units"):
            document[key] = entry
    return document


def _explained(error: ValidationError, entries: Mapping[str, Entry], where: str) -> Iterator[Problem]:
    for detail in error.errors():
        key = ".".join(part for part in detail["loc"] if isinstance(part, str))
        entry = entries.get(key) or entries.get(key.partition(".")[0])
        cause = detail.get("ctx", {}).get("error")
        if isinstance(cause, BadValue):
            yield Problem(entry.where if entry else where, f"{key}: {cause.what}", cause.fix)
        elif detail["type"] == "missing":
            name = key.rpartition(".")[2]
            yield Problem(where, f"'{key}' is missing", f"add a line such as {name} = {_EXAMPLES.get(name, '1')}")
        else:
            yield Problem(where, f"{key}: {detail['msg']}", "see docs/profiles.md for the settings")


def _notes(profile: Profile) -> Iterator[str]:
    if profile.gravity and profile.gravity > 4 * EARTH_GRAVITY_MPS2:
        times = profile.gravity / EARTH_GRAVITY_MPS2
        yield f"Gravity is {times:.1f} times Earth's, so props that fall at the usual rate will seem to float."
    if profile.controller == "godot" and profile.step_height:
        yield (
            "Godot's move_and_slide does not step up, so step_height is taken as 0. If your script adds a step-up, "
            "take out the controller setting."
        )
    if 0 < profile.max_slope < 1.6:
        yield f'max_slope is {profile.max_slope:g} degrees. If that is radians, write "{profile.max_slope:g} rad".'


def _override_layers(overrides: Overrides) -> Iterator[Layer]:
    for where, values in overrides.items():
        layer = overrides_layer(values, where)
        if "extends" in layer.values:
            raise refusal(where, "'extends' cannot be overridden", "change it in the profile's file")
        yield layer


def _stacked(layers: Sequence[Layer], *, parents: int) -> tuple[list[dict[str, Entry]], Units]:
    """Each layer's entries, in the units in force there, and the units that the last leaves in force."""
    units = _frame_units(layers)
    stack = []
    for layer in layers:
        units = units_of(layer, units)
        stack.append(entries_of(layer, units))
    for inherited in stack[:parents]:
        inherited.pop("name", None)
    return stack, units


def _conflicts(profile: Profile, layers: Sequence[Layer], own: Layer) -> Iterator[Problem]:
    """Each is blamed on the last layer that had a part in it."""
    for keys, what, fix in conflicts(profile):
        involved = [layer for layer in layers if any(key in layer.values for key in keys)]
        yield Problem((involved[-1] if involved else own).where, what, fix)


def _refusal(problems: list[Problem], own: Layer, path: Path) -> GymgenError:
    if own.is_linked:
        fix = f"or write a profile with extends = '{path.as_posix()}', and put the right value in that"
        problems = [each._replace(fix=f"{each.fix}; {fix}") if each.where == own.where else each for each in problems]
    return GymgenError(*problems[:MOST_PROBLEMS])


def load(source: str, overrides: Overrides | None = None, *, where: str = "profile") -> Loaded:
    """`where` is what messages call the place that `source` came from."""
    paths: list[Path] = []
    own, *parents = _chain(source, paths, where)
    return _resolved(own, parents, list(_override_layers(overrides or {})), paths[0])


def files_of(source: str) -> list[Path]:
    """Returns a profile's file, and each one that it extends."""
    paths: list[Path] = []
    list(_chain(source, paths, "profile"))
    return paths


def controls_in(source: str) -> NamedControls:
    """Returns a profile's `[controls]`. It need hold nothing else."""
    layers = list(_chain(source, [], "profile"))[::-1]
    if problems := [problem for layer in layers for problem in layer.problems]:
        raise GymgenError(*problems)
    entries = merged(entries_of(layer, Units()) for layer in layers)
    try:
        return NamedControls.model_validate(_nested(entries).get("controls", {}))
    except ValidationError as error:
        raise GymgenError(*_explained(error, entries, layers[-1].where)) from None


def load_settings(settings: Mapping[str, object], *, where: str, name: str, parent: str | None) -> Profile:
    """From values in metres, over the profile that they extend. Keys in a table are written as `dash.speed`."""
    parents = list(_chain(parent, [], where)) if parent else []
    return _resolved(overrides_layer({"unit": "m", **settings}, where), parents, [], Path(f"{name}.toml")).profile


def _resolved(own: Layer, parents: list[Layer], overrides: list[Layer], path: Path) -> Loaded:
    layers = [*reversed(parents), own, *overrides]
    stack, units = _stacked(layers, parents=len(parents))
    entries = merged(stack)

    problems = [problem for layer in layers for problem in layer.problems]
    resolved = jump.resolve(stack, units)
    if not (problems and resolved.is_half):  # A misspelt jump key would also be reported as half a jump.
        problems += resolved.problems
    document = {
        "name": (path.stem or path.resolve().name)[:LONGEST_NAME],
        **_nested(entries),
        **resolved.values,
        "pieces": own_pieces(entries, problems),
        "unit": units.length,
        "units": [{"name": name, "size": float(size)} for name, size in units.own],
    }
    try:
        profile = Profile.model_validate(document)
    except ValidationError as error:
        problems += _explained(error, entries, own.where)
    else:
        problems += () if resolved.problems else _conflicts(profile, layers, own)
    if problems:
        raise _refusal(problems, own, path)

    doubts = [
        text
        for rank, layer in enumerate(layers, 1)
        for key, text in layer.notes.items()
        if not any(key in later.values for later in layers[rank:])
    ]
    notes = (*doubts, *resolved.notes, *_notes(profile))
    if profile.controller == "godot":
        profile = profile.model_copy(update={"step_height": 0.0})
    profile, stale = without_stale_limits(profile)
    return Loaded(profile, (*notes, *stale), resolved.stated)
