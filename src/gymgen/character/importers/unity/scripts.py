"""Gathers the scripts that move a Unity character, with the numbers that the editor saved over them.

It takes behaviours, which are Unity's objects for a script on a GameObject or in an asset, and gives a
`ScriptedMovement`. Each behaviour adds its script, that script's base classes, and the assets of settings that it
points to. The project's settings give the length of a tick and the engine's gravity.
"""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from gymgen.character.importers.code.abilities import MOVES_A_BODY
from gymgen.character.importers.code.parsing import parse
from gymgen.character.importers.code.statements import Script
from gymgen.character.importers.code.terms import named_term
from gymgen.character.importers.project import LARGEST_SCRIPT_BYTES
from gymgen.character.importers.scripted import MOST_SCRIPTS, ScriptedMovement
from gymgen.character.importers.unity.assets import Assets, UnityClass, UnityObject
from gymgen.character.importers.unity.related import ClassFiles
from gymgen.character.importers.values import Fields, FoundValue, engine_default, shared_by_two
from gymgen.character.importers.words import mentions

# What Unity uses when the project's settings are not there.
DEFAULT_GRAVITY_Y_MPS2 = -9.81
DEFAULT_TICK_S = 0.02
# An asset names its script within this many bytes. Fewer misses an asset, and more makes a large project slow.
SCRIPT_LINK_BYTES = 4096
GRAVITY_CONSTANT = "physics.gravity"  # Its name among a `ScriptedMovement`'s constants.
MOTOR_FIELD = "MaxStableSlopeAngle"  # Only the motor of the Kinematic Character Controller, a library, has this field.

# Matches the path of what is not a script's setting: Unity's own fields, references, lists, rotations and colours.
_NOT_A_SETTING = re.compile(
    r"m_(Object|Corresponding|Prefab|GameObject|Enabled|Editor|Script|Name)|.*\.(fileID|guid|type|\d+|[wrgba])(\.|$)"
)


def saved_numbers(behaviour: UnityObject) -> Fields:
    """Returns a behaviour's numbers by their fields' names, with a vector's under names such as `size.y`.

    Those inside a serialised class count too. Where two have one name, the less deeply nested wins, and two
    that are both nested and differ give a guess.
    """
    saved: Fields = {}
    for path in sorted(behaviour.fields, key=lambda path: path.count(".")):
        plain_path = re.sub(r"<(\w*)>k__BackingField", r"\1", path)
        name = re.split(r"\.(?![xyz]$)", plain_path)[-1]
        if not _NOT_A_SETTING.match(path) and (found := behaviour.fields[path].found(name)):
            if name not in saved:
                saved[name] = found
            elif name not in behaviour.fields and f"<{name}>k__BackingField" not in behaviour.fields:
                saved |= shared_by_two({name: saved[name]}, {name: found})
    return saved


def _with_loaded_numbers(script: Script, saved: Fields) -> Script:
    """Returns a script with those of the saved numbers that Unity still loads into it, under their present names."""
    loaded = {name: found for name, found in saved.items() if name.partition(".")[0] not in script.loaded_from}
    for field, saved_names in script.loaded_from.items():
        for saved_name in reversed(saved_names):  # The newest name goes last, so that it wins.
            for ending in ("", ".x", ".y", ".z"):
                if saved_name + ending in saved:
                    loaded[field + ending] = saved[saved_name + ending]
    return replace(script, saved=loaded)


def _wrapped_number(asset: UnityObject) -> FoundValue | None:
    """Returns the number that an asset stands for, if all its numbers are equal and one is called a value."""
    saved = saved_numbers(asset)
    if len({found.value for found in saved.values()}) == 1 and mentions(saved.keys(), "value"):
        return list(saved.values())[-1]
    return None


def _fixed_timestep_s(time_manager: UnityObject) -> float:
    """Returns the length of a tick, or 0 if it is not stated. Unity 6 saves it as a count and a rate."""

    def part(ending: str) -> float:
        found = time_manager.found(f"Fixed Timestep{ending}")
        return found.value if found else 0

    if seconds := part(""):
        return seconds
    numerator = part(".m_Rate.m_Numerator")
    return part(".m_Count") * part(".m_Rate.m_Denominator") / numerator if numerator else 0


class UnityScripts:
    """The scripts of one project. Each is parsed once, when it is first needed."""

    def __init__(self, assets: Assets) -> None:
        self._assets = assets
        self._project = assets.project
        self._classes = ClassFiles(assets.project)
        self._parsed: dict[Path, Script] = {}

    def file_of(self, behaviour: UnityObject) -> Path | None:
        """Returns a behaviour's script, or None if it is not among the project's files."""
        return self._assets.file_with_guid(behaviour.text("m_Script.guid"), ".cs")

    def helps_to_move(self, behaviour: UnityObject) -> bool:
        """Returns whether a behaviour on a body's parent or child may be one of its states or abilities."""
        script = self.file_of(behaviour)
        if not script or mentions(script.stem, "cam|anim|audio|sound|footstep|sway|bob|recoil|ragdoll"):
            return False
        return bool(MOVES_A_BODY.search(self._project.peek_text(script))) or mentions(script.stem, "state")

    def _tick_s(self, near: Path) -> float:
        """Returns the length of a physics tick, in the project that holds a file."""
        time_manager = self._assets.project_settings("TimeManager.asset", near)
        stated_s = _fixed_timestep_s(time_manager) if time_manager else 0
        return stated_s or DEFAULT_TICK_S

    def tick_rate(self, near: Path) -> FoundValue:
        """Returns the physics ticks in a second, in the project that holds a file."""
        rate = 1 / self._tick_s(near)
        time_manager = self._assets.project_settings("TimeManager.asset", near)
        for key, scalar in time_manager.fields.items() if time_manager else ():
            if key.startswith("Fixed Timestep"):
                return FoundValue(rate, scalar.file, scalar.line, "derived", "Fixed Timestep")
        return engine_default(rate, "Fixed Timestep")

    def _world_gravity(self, near: Path) -> FoundValue:
        """Returns the y of the engine's gravity, which is negative, in the project that holds a file."""
        physics = self._assets.project_settings("DynamicsManager.asset", near)
        stated = physics.found("m_Gravity.y") if physics else None
        return replace(stated or engine_default(DEFAULT_GRAVITY_Y_MPS2, ""), remark="Physics.gravity")

    def _with_linked_settings(self, behaviour: UnityObject) -> Iterator[tuple[UnityObject, Fields]]:
        """Yields a behaviour and then the assets of settings that it points to, each with its saved numbers.

        An asset that holds just one number counts as the behaviour's own field.
        """
        saved = saved_numbers(behaviour)
        linked: list[UnityObject] = []
        for key, guid in behaviour.fields.items():
            if not key.endswith(".guid") or key == "m_Script.guid":
                continue
            path = self._assets.file_with_guid(guid.text, ".asset")
            if not path or not UnityClass.BEHAVIOUR.is_in(self._project.peek(path)):
                continue
            objects = self._assets.objects(path).values()
            if wrapped := _wrapped_number(next(iter(objects))):
                field = key.split(".")[-2]
                saved[field] = replace(wrapped, remark=field)
            else:
                linked += objects
        yield behaviour, saved
        # Every asset of such a class counts, or one asset's numbers would be taken for those of all.
        settings = [asset for asset in linked if self._assets.may_hold_movement_settings(asset.document.file)]
        classes = set(filter(None, map(self.file_of, settings)))
        siblings = [asset for asset in linked if asset not in settings and self.file_of(asset) in classes]
        yield from ((asset, saved_numbers(asset)) for asset in settings + siblings)

    def _with_bases(self, file: Path, saved: Fields) -> list[Script]:
        """Returns the script in a file and then its base classes, each once and with these saved numbers."""
        scripts: dict[Path, Script] = {}
        waiting = deque([file])
        while waiting and len(scripts) < MOST_SCRIPTS:
            path = waiting.popleft()
            if path in scripts:
                continue
            if path not in self._parsed:
                self._parsed[path] = parse(path, self._project.read_text(path, most_bytes=LARGEST_SCRIPT_BYTES))
            scripts[path] = _with_loaded_numbers(self._parsed[path], saved)
            for bases in scripts[path].bases.values():
                for base in bases:
                    class_name = re.split(r"\W", base)[0]  # Without a generic class's parameters.
                    if base_file := self._classes.file_of(class_name, path):
                        waiting.append(base_file)
        return list(scripts.values())

    def movement(
        self, near: Path, behaviours: Sequence[UnityObject], other_scripts: Sequence[Path] = ()
    ) -> ScriptedMovement:
        """Returns the movement that these behaviours give. Where two save one name, the earlier wins.

        `other_scripts` belong to no behaviour, and see the saved numbers of them all.
        """
        constants = {GRAVITY_CONSTANT: named_term(self._world_gravity(near), "vertical")}
        movement = ScriptedMovement(constants, self._tick_s(near))
        for behaviour in behaviours:
            for holder, saved in self._with_linked_settings(behaviour):
                movement.saved = saved | movement.saved
                script = self.file_of(holder)
                if script and MOTOR_FIELD not in saved:  # The motor's code is a physics engine, not the game's.
                    movement.add_object(self._with_bases(script, saved))
        for script in other_scripts[:MOST_SCRIPTS]:
            movement.add_classes(self._with_bases(script, movement.saved))
        return movement

    def _assets_made_from(self, script: Path) -> list[UnityObject]:
        """Returns a class's likeliest asset of movement settings, and then another of its assets if there is one."""
        guid = self._assets.guid_of(script)
        if not guid or not self._classes.is_settings(script):
            return []
        paths = [
            path
            for path in self._project.by_suffix[".asset"]
            if guid.encode() in self._project.head(path, SCRIPT_LINK_BYTES)
        ]
        likely = list(filter(self._assets.may_hold_movement_settings, paths))
        likely.sort(key=lambda path: not mentions(path.stem, "player|default"))
        paths = list(dict.fromkeys(likely + paths))[:2] if likely else []
        objects = [each for path in paths for each in self._assets.objects(path).values()]
        return [each for each in objects if each.unity_class == UnityClass.BEHAVIOUR]

    def wider_movement(self, near: Path, behaviours: Sequence[UnityObject]) -> tuple[ScriptedMovement, set[Path]]:
        """Returns the movement of these behaviours with the states and settings that their code names.

        It also returns the files that may be another character's: a component that is not on this one, and an asset
        that is one of several of its class.
        """
        related = self._classes.related_to([script.file for script in self.movement(near, behaviours).scripts])
        unsure_files = set(filter(self._classes.is_component, related))
        likeliest_assets = []
        for assets in filter(None, map(self._assets_made_from, related)):
            likeliest_assets.append(assets[0])
            if len(assets) > 1:
                unsure_files.add(assets[0].document.file)
        return self.movement(near, [*behaviours, *likeliest_assets], related), unsure_files
