"""A character's components as one controller: their scripts, with the numbers that the editor saved over them."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from gymgen.character.importers.code.abilities import MOVES_A_BODY
from gymgen.character.importers.code.forms import Script
from gymgen.character.importers.code.syntax import parse
from gymgen.character.importers.code.terms import Term
from gymgen.character.importers.controller import Controller
from gymgen.character.importers.project import LARGEST_SCRIPT_BYTES, Project
from gymgen.character.importers.unity import assets as unity
from gymgen.character.importers.unity.assets import Assets, Object
from gymgen.character.importers.unity.related import Related
from gymgen.character.importers.values import (
    Found,
    default,
    mentions,
)

MOST_SCRIPTS = 80
_NOT_FIELDS = re.compile(
    r"m_(Object|Corresponding|Prefab|GameObject|Enabled|Editor|Script|Name)|.*\.(fileID|guid|type|\d+|[wrgba])(\.|$)"
)


def saved_in(behaviour: Object) -> dict[str, Found]:
    """Numeric fields by their own names, also from inside a serialised class."""
    saved: dict[str, Found] = {}
    for key, scalar in sorted(behaviour.fields.items(), key=lambda item: item[0].count(".")):
        *_, name = re.split(r"\.(?![xyz]$)", re.sub(r"<(\w*)>k__BackingField", r"\1", key))
        if not _NOT_FIELDS.match(key) and (found := scalar.found(name)):
            saved.setdefault(name, found)
    return saved


def _loaded(script: Script, saved: dict[str, Found]) -> Script:
    """The script with those of a component's saved numbers that Unity still loads into it."""
    kept = {key: each for key, each in saved.items() if key.partition(".")[0] not in script.loaded_from}
    for name, sources in script.loaded_from.items():
        for source, part in itertools.product(reversed(sources), ("", ".x", ".y", ".z")):
            kept |= {name + part: saved[source + part]} if source + part in saved else {}
    return replace(script, saved=kept)


class Controllers:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.assets = Assets(project)
        self._scripts: dict[Path, Script] = {}
        self.related = Related(project)

    def _setting(self, name: str, near: Path) -> Object | None:
        path = self.project.named(name, near=near)
        return (
            next(iter(self.assets.objects(path).values()), None) if path and b"!u!" in self.project.peek(path) else None
        )

    def _script(self, path: Path) -> Script:
        if path not in self._scripts:
            self._scripts[path] = parse(path, self.project.text(path, most_bytes=LARGEST_SCRIPT_BYTES))
        return self._scripts[path]

    def _script_of(self, behaviour: Object) -> Path | None:
        return self.assets.by_guid(behaviour.text("m_Script.guid"), ".cs")

    def _linked(self, behaviour: Object) -> tuple[list[Object], dict[str, Found]]:
        """The assets of settings that it points to; and, by field, those that hold one number."""
        settings = list[Object]()
        boxed = dict[str, Found]()
        for key, guid in behaviour.fields.items():
            path = (
                self.assets.by_guid(guid.text, ".asset") if key.endswith(".guid") and key != "m_Script.guid" else None
            )
            if not path or b"!u!114 " not in self.project.peek(path):
                continue
            name = key.split(".")[-2]
            asset = next(iter(self.assets.objects(path).values()))
            if len(numbers := {each.value: each for each in saved_in(asset).values()}) == 1 and mentions(
                saved_in(asset), "value"
            ):
                boxed[name] = replace(next(iter(numbers.values())), remark=name)
            elif self.is_tuning(path):
                settings += self.assets.objects(path).values()
        return settings, boxed

    def _instances_of(self, script: Path) -> list[Object]:
        """The assets that were made from a script of settings."""
        guid = re.search(rb"guid:\s*(\w{32})", self.project.peek(Path(f"{script}.meta")))
        is_settings = guid and b"ScriptableObject" in self.project.peek(script)
        paths = [path for path in self._tunings if guid and is_settings and guid[1] in self.project.peek(path)]
        paths.sort(key=lambda path: not mentions([path.stem], "player|default"))
        return [each for path in paths for each in self.assets.objects(path).values() if each.kind == unity.BEHAVIOUR]

    @cached_property
    def _tunings(self) -> list[Path]:
        return list(filter(self.is_tuning, self.project.by_suffix[".asset"]))

    def _whole(self, near: Path, behaviours: Sequence[Object], own: Controller) -> tuple[Controller, set[Path]]:
        """With its other parts, its states and the settings that it is handed; and which files may be another's."""
        parts = self._controller(near, behaviours)
        others = self.related.to([script.file for script in parts.scripts])
        handed = [self._instances_of(path) for path in others]
        whole = self._controller(near, [*behaviours, *(assets[0] for assets in handed if assets)], more=others)
        whole.mass = own.mass
        whole.pull = own.pull
        unsure = {assets[0].document.file for assets in handed if assets[1:]} | set(
            filter(self.related.is_component, others)
        )
        return whole, unsure

    def _controller(
        self, near: Path, behaviours: Sequence[Object], scripts: Sequence[Path] = (), more: Sequence[Path] = ()
    ) -> Controller:
        physics = self._setting("DynamicsManager.asset", near)
        time = self._setting("TimeManager.asset", near)
        gravity = (physics and physics.found("m_Gravity.y")) or default(-9.81, "")
        step = [
            time and time.found(f"Fixed Timestep{part}")
            for part in ("", ".m_Count", ".m_Rate.m_Denominator", ".m_Rate.m_Numerator")
        ]
        seconds, count, under, over = (each.value if each else 0 for each in step)
        engine = {
            "physics.gravity": Term(gravity.value, axis="y", sources=(replace(gravity, remark="Physics.gravity"),))
        }
        controller = Controller(engine, seconds or (count * under / over if over else 0) or 0.02)
        paths: list[tuple[Path, dict[str, Found]]] = [(path, {}) for path in scripts]
        for behaviour in behaviours:
            settings, boxed = self._linked(behaviour)
            for each in (behaviour, *settings):
                saved = saved_in(each) | (boxed if each is behaviour else {})
                controller.saved = saved | controller.saved
                if (path := self._script_of(each)) and "MaxStableSlopeAngle" not in saved:
                    paths.append((path, saved))
        paths += ((path, controller.saved) for path in more)
        for path, saved in paths:  # It grows as base classes are found.
            if len(controller.scripts) < MOST_SCRIPTS and all(each.file != path for each in controller.scripts):
                controller.scripts.append(script := _loaded(self._script(path), saved))
                bases = (re.split(r"\W", base)[0] for names in script.bases.values() for base in names)
                files = filter(None, (self.related.file_of(base, path) for base in bases))
                paths += ((file, saved) for file in files)
        return controller

    def is_tuning(self, path: Path) -> bool:
        data = self.project.peek(path)
        return b"!u!114 " in data and len(data) < LARGEST_SCRIPT_BYTES and bool(re.search(rb"(?i)speed|jump", data))

    def _moves_it(self, behaviour: Object) -> bool:
        """Whether a component of a parent or a child may be a state or an ability."""
        path = self._script_of(behaviour)
        if not path or mentions([path.stem], "cam|anim|audio|sound|footstep|sway|bob|recoil|ragdoll"):
            return False
        return bool(MOVES_A_BODY.search(self.project.peek(path).decode(errors="replace"))) or mentions(
            [path.stem], "state"
        )
