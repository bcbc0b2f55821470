"""Choosing the character in a project, and finishing its values."""

import math
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from pathlib import Path

from gymgen.core.errors import quoted, refusal, suggestion
from gymgen.core.text import printable
from gymgen.importers.godot import reader as godot
from gymgen.importers.project import Project, shown
from gymgen.importers.unity import reader as unity
from gymgen.importers.unreal import reader as unreal
from gymgen.importers.values import Candidate, Reading, Values, mentions

ENGINES = (unity, godot, unreal)
REQUIRED = ("height", "radius", "run_speed")
JUMP = ("jump_height", "time_to_apex", "jump_velocity", "gravity")
CLEAR_LEAD = 2  # Points of evidence by which one character must beat the next.
MOST_COMPARED = 8
MOST_LISTED = 20
# Past these a number is far more likely to be in another unit, or to mean something else, than to be true.
PLAUSIBLE = {
    **dict.fromkeys(("walk_speed", "run_speed", "sprint_speed", "crouch_speed"), (0.3, 40)),
    **{
        "height": (0.2, 12),
        "radius": (0.05, 5),
        "jump_velocity": (1, 50),
        "jump_height": (0.1, 15),
        "gravity": (2, 150),
    },
}
# An optional value outside its range is something else under the same name, and is left out.
OPTIONAL = {
    **dict.fromkeys(("coyote_time", "jump_buffer_time", "air_control"), (0, 1)),
    **dict.fromkeys(("accel_time", "decel_time"), (0, 10)),
    **{"fall_gravity_multiplier": (0.1, 10), "jump_cut_gravity_multiplier": (1, 20), "terminal_fall_speed": (2, 300)},
}


@dataclass(frozen=True)
class Imported:
    name: str
    file: Path
    values: Values
    stated_jump: tuple[str, ...]  # Those of the jump's values from which the rest follow.
    missing: tuple[str, ...]
    notes: tuple[str, ...]


def _evidence(candidate: Candidate) -> int:
    folders = candidate.file.parent.parts[-6:]
    return (
        4 * candidate.is_marked
        + 3 * mentions([candidate.name], "player$|hero$")
        + 2 * candidate.takes_input
        - 5 * mentions([candidate.name], "enem|npc|ai$|bot$|monster|zombie|dummy|remote")
        - 2 * mentions(folders, "samples?$|examples?$|demos?$|addons$|plugins$|tests?$|variant$|old$")
    )


def _chosen(candidates: list[Candidate], wanted: str | None, where: str) -> list[Candidate]:
    """Every instance of one character."""
    if wanted:
        names = {each.name.lower(): each.name for each in candidates}
        candidates = [each for each in candidates if each.name.lower() == wanted.lower()]
        if not candidates:
            raise refusal(
                "--character", f"there is no character called {quoted(wanted)}", suggestion(wanted, names.values())
            )
    groups: dict[Hashable, list[Candidate]] = defaultdict(list)
    for candidate in candidates:
        groups[candidate.identity].append(candidate)
    scored = sorted(
        (
            (max(map(_evidence, group)) + 2 * any(each.rank == 2 and _evidence(each) > 0 for each in group), group)
            for group in groups.values()
        ),
        key=lambda pair: -pair[0],
    )
    if len(scored) > 1 and (scored[0][0] - scored[1][0] < CLEAR_LEAD or scored[0][0] <= 0):
        lines = [f"\n    {printable(group[0].name)}  in {shown(group[0].file)}" for _, group in scored[:MOST_LISTED]]
        what = f"it holds {len(scored)} characters, and none is clearly the player:{''.join(lines)}"
        raise refusal(where, what, "give that character's own file, or add --character NAME to 'gymgen import'")
    best = max(map(_evidence, scored[0][1]))
    # A variant of the player that serves as an enemy shares its identity, but not its evidence.
    return [each for each in scored[0][1] if _evidence(each) > best - CLEAR_LEAD]


def _agreed(instances: list[Candidate], project: Project) -> tuple[Candidate, Reading]:
    """What the game uses. A file that the user named comes first; else a value that levels disagree on is a guess."""
    named = [each for each in instances if each.file in project.given]
    top = max(each.rank for each in instances)
    first, *others = [each for each in named if each.file == named[0].file] or [
        each for each in instances if each.rank == top
    ]
    reading = first.read()
    for other in others[:MOST_COMPARED]:
        for key, found in other.read().values.items():
            own = reading.values.get(key)
            if own and own.basis != "guessed" and not math.isclose(own.value, found.value, rel_tol=1e-3):
                reading.values[key] = own.doubted(f"{other.name} in {shown(other.file)} has {found.value:g}")
    return first, reading


def _whole_jump(values: Values) -> tuple[str, ...]:
    """Adds the rest of the four where two are known, and returns those two."""
    known = sorted((key for key in JUMP if key in values), key=lambda key: values[key].basis == "guessed")[:2]
    if len(known) < 2:
        return tuple(known)
    height, time, speed, gravity = (values[key].value if key in known else 0 for key in JUMP)
    if height:
        time = time or (2 * height / speed if speed else math.sqrt(2 * height / gravity))
    time = time or speed / gravity
    speed = speed or (2 * height / time if height else gravity * time)
    first, second = (values[key] for key in known)
    for key, value in zip(JUMP, (speed * time / 2, time, speed, speed / time), strict=True):
        if key not in known:
            values[key] = first.giving(value, second, remark=f"from {known[0]} and {known[1]}")
    return tuple(known)


def _sensible(values: Values) -> Values:
    kept: Values = {}
    for key, found in values.items():
        low, high = OPTIONAL.get(key, (0, math.inf))
        if not (low <= found.value <= high and math.isfinite(found.value)) or (
            key in (*JUMP, *PLAUSIBLE) and found.value < 1e-6
        ):
            continue
        low, high = PLAUSIBLE.get(key, (0, math.inf))
        kept[key] = found if low <= found.value <= high else found.doubted("this is an unlikely value")
    return kept


def import_character(project: Project, wanted: str | None = None) -> Imported:
    where = shown(project.given[0])
    suffixes = {path.suffix.lower() for path in project.entries}
    # Godot also has .cs files, and any project may have an .ini, so the engines are asked in turn.
    engines = sorted(ENGINES, key=lambda engine: suffixes.isdisjoint(engine.SUFFIXES[:2]))
    candidates = next(filter(None, (engine.candidates(project) for engine in engines)), None)
    if not candidates:
        fix = (
            "give a Unity prefab, scene or movement asset, a Godot 4 scene, an Unreal C++ character, or the project's "
            "folder; or write a profile with 'gymgen init NAME'"
        )
        raise refusal(where, "no character was found here", fix)
    candidate, reading = _agreed(_chosen(candidates, wanted, where), project)
    values = _sensible(reading.values)
    if not values:
        fix = "give the character's prefab or scene, or write a profile with 'gymgen init NAME'"
        raise refusal(shown(candidate.file), "no movement numbers were found in it", fix)
    stated = _whole_jump(values)
    missing = [key for key in REQUIRED if key not in values]
    if len(stated) < 2:
        missing += (key for key in JUMP if key not in values and key != "time_to_apex")
    return Imported(
        printable(candidate.name), candidate.file, _sensible(values), stated, tuple(missing), tuple(reading.notes)
    )
