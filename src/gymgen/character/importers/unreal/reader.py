"""Unreal: characters and movement components, as their constructors, `BeginPlay` and Blueprints leave them."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

from gymgen.character.importers.code.abilities import signs_in
from gymgen.character.importers.code.forms import Expr, Script, Statement
from gymgen.character.importers.code.program import Program
from gymgen.character.importers.code.syntax import parse
from gymgen.character.importers.code.terms import Term
from gymgen.character.importers.code.vertical import Vertical
from gymgen.character.importers.project import LARGEST_SCRIPT_BYTES, Project
from gymgen.character.importers.signs import ability_values, props_in
from gymgen.character.importers.unreal import overrides
from gymgen.character.importers.unreal.blueprints import Blueprint, Blueprints
from gymgen.character.importers.unreal.profile import CM, profile_values
from gymgen.character.importers.values import Candidate, Found, Reading, Values, all_doubted, default, number

SUFFIXES = (".cpp", ".h", ".ini", ".uasset")
DEEPEST_CALL = 2
# What runs once after the constructors, in this order.
_STARTING = ("PostInitProperties", "OnConstruction", "InitializeComponent", "PostInitializeComponents", "BeginPlay")
_PICKS_SPEED = re.compile(r"::GetMaxSpeed\s*\(|::Tick\w*\s*\((?:(?!\n}).)*?\bMaxWalkSpeed\s*=[^=]", re.DOTALL)
CHARACTER, MOVEMENT = "ACharacter", "UCharacterMovementComponent"
# The engine's defaults, in its own units. The names that are not the engine's stand for its setters.
DEFAULTS = {
    **{"CapsuleRadius": 34, "CapsuleHalfHeight": 88, "CrouchedHalfHeight": 40, "bCanCrouch": 0},
    **{"MaxWalkSpeed": 600, "MaxWalkSpeedCrouched": 300, "MaxAcceleration": 2048, "MaxStepHeight": 45},
    **{"WalkableFloorAngle": 44.765, "JumpZVelocity": 420, "GravityScale": 1, "AirControl": 0.05},
    **{"JumpMaxCount": 1, "JumpMaxHoldTime": 0},
}
_SETTERS = {
    "InitCapsuleSize": ("CapsuleRadius", "CapsuleHalfHeight"),
    "SetCapsuleSize": ("CapsuleRadius", "CapsuleHalfHeight"),
    **{
        f"Set{name}": (name,)
        for name in ("CapsuleRadius", "CapsuleHalfHeight", "CrouchedHalfHeight", "WalkableFloorAngle")
    },
    "SetWalkableFloorZ": ("WalkableFloorZ",),
}
_MACRO = re.compile(
    r"\b(?:U(?:CLASS|PROPERTY|FUNCTION|STRUCT|ENUM|META)|GENERATED_\w*BODY)\s*\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*+\)|\b[A-Z0-9_]+_API\b|\bFORCEINLINE\b"
)
_DECLARED = re.compile(r"\bclass\s+(?:\w+_API\s+)?(\w+)\s*(?:final\s*)?:\s*public\s+(\w+)")
_CONSTRUCTED = re.compile(r"\b(\w+)::\1\s*\(")
_COMPONENT = re.compile(r"CreateDefaultSubobject<\s*(\w+)\s*>")
_JUMP_OVERRIDE = re.compile(r"void\s+\w+::Jump\s*\(")
_SUBSTITUTED = re.compile(r"SetDefaultSubobjectClass<\s*(\w+)\s*>\s*\([^)]*CharacterMovementComponentName")


class _Reader:
    def __init__(self, project: Project) -> None:
        self.project, self.blueprints = project, Blueprints(project)
        self.bases: dict[str, str] = {}
        self._parsed: dict[Path, Script] = {}
        self.files: dict[str, list[Path]] = {}
        self._texts = {
            path: project.peek(path).decode(errors="replace")
            for suffix in (".h", ".cpp")
            for path in project.by_suffix[suffix]
        }
        for path, text in self._texts.items():
            declared = dict(_DECLARED.findall(text))
            self.bases |= declared
            for name in dict.fromkeys([*declared, *_CONSTRUCTED.findall(text)]):
                self.files.setdefault(name, []).append(path)

    def text(self, name: str) -> str:
        return "\n".join(self._texts[path] for path in self.files[name])

    def lineage(self, name: str) -> list[str]:
        """The project's own classes, from the base down."""
        chain = [name]
        while (base := self.bases.get(chain[0])) in self.files and base and base not in chain:
            chain.insert(0, base)
        return chain

    def _is_a(self, name: str, engine_class: str, signs: str) -> bool:
        root = self.lineage(name)[0]
        is_known = self.bases.get(root, "").endswith(engine_class[1:])
        return is_known or (
            root not in self.bases and name[0] == engine_class[0] and bool(re.search(signs, self.text(root)))
        )

    @cached_property
    def characters(self) -> list[str]:
        return [
            name
            for name in self.files
            if self._is_a(name, CHARACTER, "GetCharacterMovement|GetCapsuleComponent|CharacterMovementComponentName")
        ]

    @cached_property
    def movements(self) -> list[str]:
        return [name for name in self.files if self._is_a(name, MOVEMENT, "MaxWalkSpeed|JumpZVelocity")]

    def _script(self, path: Path) -> Script:
        text = self.project.text(path, most_bytes=LARGEST_SCRIPT_BYTES)
        return parse(path, _MACRO.sub(lambda match: re.sub(r"[^\n]", " ", match[0]), text))

    def _scripts(self, classes: list[str]) -> list[Script]:
        paths = dict.fromkeys(path for name in classes for path in self.files[name])
        self._parsed |= {path: self._script(path) for path in paths if path not in self._parsed}
        return [self._parsed[path] for path in paths]

    def world(self, near: Path) -> dict[str, Found]:
        """Only these two numbers are ever taken from an .ini, which may hold secrets."""
        found = {
            "DefaultGravityZ": default(-980, "DefaultGravityZ"),
            "DefaultTerminalVelocity": default(4000, "DefaultTerminalVelocity"),
        }
        given = [path for path in self.project.given if path.suffix.lower() == ".ini"]
        path, section = next(iter(given), None) or self.project.named("DefaultEngine.ini", near=near), ""
        for line, text in enumerate(self.project.text(path).split("\n") if path else (), 1):
            key, _, value = (part.strip() for part in text.partition("="))
            section = key.lower() if key.startswith("[") else section
            name = next((each for each in found if each.lower() == key.lower()), None)
            if (
                name
                and "engine.physicssettings" in section
                and (stated := number(re.split("[;f]", value)[0].strip('" '))) is not None
            ):
                found[name] = Found(stated, path, line, remark=name)
        return found

    def _writes(self, statement: Statement, capsules: set[str], *, is_movement: bool) -> Iterator[tuple[str, Expr]]:
        target, value = statement.target, statement.value
        if statement.op == "call" and value.text in _SETTERS:
            owner = value.args[0].path
            # Other capsules, such as hitboxes, have the same setters.
            if "Capsule" not in value.text or owner.rpartition(".")[2] in capsules:
                yield from zip(_SETTERS[value.text], value.args[1:], strict=False)
        elif statement.op in ("=", "*=", "+=", "-=", "/=") and target.text in (*DEFAULTS, "WalkableFloorZ"):
            is_engines = is_movement or target.path != target.text or target.text.startswith("JumpMax")
            if is_engines:
                yield target.text, value if statement.op == "=" else Expr(statement.op[0], "", (target, value))

    def _settings(
        self, classes: list[str], movements: list[str], world: dict[str, Found]
    ) -> tuple[dict[str, Found], dict[str, Found]]:
        """The engine's settings and the project's own numeric members, after construction and `BeginPlay`."""
        scripts = self._scripts([*movements, *classes])
        statements = [each for script in scripts for each in script.statements]
        constants = [
            replace(script, statements=[each for each in script.statements if each.op in ("let", "return")])
            for script in scripts
        ]
        settings = {name: default(value, name) for name, value in DEFAULTS.items()}
        members: dict[str, Found] = {}
        engine = {"defaultgravityz": Term(world["DefaultGravityZ"].value, sources=(world["DefaultGravityZ"],))}
        engine["getdefaultgravityz"] = engine["defaultgravityz"]

        def worth(value: Expr, at: Statement, name: str) -> Found | None:
            terms = Program(constants, settings | members, engine).terms(value, at)
            if len(terms) > 1 or terms[0].is_free:
                return None
            found = terms[0].found(at, terms[0].value)
            return replace(
                found,
                remark=name,
                file=at.file,
                line=at.line,
                basis="derived" if found.basis == "default" else found.basis,
            )

        for each in (each for each in statements if each.op == "let" and not each.function and each.owner):
            members |= {each.target.text: found} if (found := worth(each.value, each, each.target.text)) else {}
        owners = (*movements, *classes)
        stages = [(name, name) for name in owners] + [(name, stage) for stage in _STARTING for name in owners]
        capsules = {"GetCapsuleComponent", "CapsuleComponent"}
        capsules |= {each.target.text for each in statements if each.value.text == "GetCapsuleComponent"}
        for statement in (each for stage in stages for each in _run(statements, *stage)):
            writes = list(self._writes(statement, capsules, is_movement=statement.owner in movements))
            for name, value in writes:
                found = worth(value, statement, name)
                if found and name == "WalkableFloorZ":
                    found = found.giving(math.degrees(math.acos(min(1, max(0, found.value)))))
                name = name.replace("WalkableFloorZ", "WalkableFloorAngle")
                found = found or replace(settings[name], file=statement.file, line=statement.line).doubted(
                    "set from something that is not in the code"
                )
                # A test that only guards against a null pointer always passes.
                is_guarded = all(
                    re.search(r"Movement|MoveComp|Capsule", test) and "else:" not in test for test in statement.when
                )
                settings[name] = found if is_guarded else found.doubted("set only under a condition")
            if not writes and statement.op == "=" and statement.target.op == "name":
                members |= (
                    {statement.target.text: found}
                    if (found := worth(statement.value, statement, statement.target.text))
                    else {}
                )
        return settings, members

    def class_under(self, blueprint: Blueprint) -> str | None:
        """The C++ class at the root of its lineage. Empty for the engine's, and None if it is no character."""
        *_, name = self.blueprints.lineage(blueprint)[0].parent.rpartition(".")
        if f"A{name}" in self.characters:
            return f"A{name}"
        return "" if name == "Character" or (blueprint.parts and name not in ("Actor", "Pawn")) else None

    def _parts_of(self, classes: list[str]) -> list[str]:
        """The project's components that the classes make, where an ability may live."""
        made = (name for owner in classes for name in _COMPONENT.findall(self.text(owner)))
        return [name for name in dict.fromkeys(made) if name in self.files]

    def _own_jump(self, classes: list[str], blueprints: list[Blueprint], values: Values) -> Values:
        """The engine's jump is only a guess for a character that never calls it."""
        code = "\n".join(map(self.text, classes))
        is_overridden = _JUMP_OVERRIDE.search(code) and not re.search(r"(Super|ACharacter)::(Do)?Jump\b", code)
        is_called = re.search(r"::Jump\b|(?<![\w:])Jump\s*\(\s*\)\s*;", code) or any(
            "Jump" in each.calls for each in blueprints
        )
        if not is_overridden and (is_called or not (blueprints or "SetupPlayerInputComponent" in code)):
            return values
        own = Vertical(Program(self._scripts(classes), {}, {}), tick_s=1 / 60).values() if is_overridden else {}
        keys = [key for key in ("jump_velocity", "gravity") if key in own or key == "jump_velocity"]
        values = values | {key: own[key].giving(own[key].value * CM) for key in keys if key in own}
        return all_doubted(values, keys, "the character was not seen to use the engine's jump")

    def _notes(self, blueprints: list[Blueprint], name: str) -> Iterator[str]:
        if not blueprints:
            yield "A Blueprint made from this class can override any of these values. Check its Details panel."
        elif not name and not blueprints[0].parent.endswith(".Character"):
            yield f"Its parent class, {blueprints[0].parent}, was not read, so the engine's defaults stand in for it."

    def read(self, name: str, blueprint: Blueprint | None = None) -> Reading:
        blueprints = self.blueprints.lineage(blueprint) if blueprint else []
        classes = self.lineage(name) if name in self.characters else []
        named = [each for owner in classes for each in _SUBSTITUTED.findall(self.text(owner))] if classes else [name]
        movements = self.lineage(named[-1]) if named and named[-1] in self.files else []
        world = self.world(blueprint.path if blueprint else self.files[name][0])
        settings, members = self._settings(classes, movements, world)
        overrides.apply(blueprints, settings, members)
        notes = list(self._notes(blueprints, name))
        if any(named) and not movements:
            notes.append(
                f"Its movement component, {named[-1]}, was not found, so the engine's defaults stand in for it."
            )
        picks_speed = any(_PICKS_SPEED.search(self.text(each)) for each in (*classes, *movements))
        values = profile_values(settings, members, world, picks_speed=picks_speed)
        values = self._own_jump(classes, blueprints, values) if classes or blueprints else values
        if not blueprints and (unread := next(iter(self.blueprints.unreadable.values()), None)):
            notes.append(f"A Blueprint was not read. {unread.problems[0].where}: {unread.problems[0].what}.")
            values = all_doubted(values, [key for key in values if values[key].file], "a Blueprint may override it")

        code = self._scripts([*classes, *movements, *self._parts_of(classes)])
        signs = {key: sign for key, sign in signs_in(code).items() if not sign.text.startswith("JumpMax")}
        signs = props_in(self.project, ".uasset") | signs | overrides.signs_of(blueprints, settings)
        fixed = {key: each for key, each in members.items() if key not in settings}
        return Reading(ability_values(signs, fixed, values, dash_speed=None) | values, signs, notes)


def _run(statements: list[Statement], owner: str, function: str, trail: tuple[str, ...] = ()) -> Iterator[Statement]:
    """A function's statements in order, with those of the class's own functions that it calls."""
    for each in (each for each in statements if (each.owner, each.function) == (owner, function)):
        yield each
        call = each.value
        is_own = each.op == "call" and call.args[0].path in ("", "this") and call.text not in (*trail, function)
        if is_own and len(trail) < DEEPEST_CALL:
            inner = _run(statements, owner, call.text, (*trail, function))
            yield from (one._replace(when=each.when + one.when) for one in inner)


def _blueprint_candidates(reader: _Reader, paths: list[Path], mode_code: str) -> Iterator[Candidate]:
    """Less those that only serve as the base of others."""
    blueprints = reader.blueprints
    found = {
        each.path: (each, name)
        for each in blueprints.characters(paths)
        if (name := reader.class_under(each)) is not None
    }
    pawn = blueprints.file_of(blueprints.default_pawn)
    bases = {base.path for each, _ in found.values() for base in blueprints.lineage(each)[:-1]}
    for each, name in found.values():
        is_marked = each.path == pawn if pawn else bool(re.search(rf"/{re.escape(each.name)}\b", mode_code))
        takes_input = any(one.takes_input for one in blueprints.lineage(each))
        if is_marked or each.takes_input or each.path not in bases:
            yield Candidate(
                name=each.name,
                file=each.path,
                identity=each.path,
                read=partial(reader.read, name, each),
                is_marked=is_marked,
                takes_input=takes_input
                or bool(name and any("SetupPlayerInputComponent" in reader.text(one) for one in reader.lineage(name))),
                parent=name,
            )


def candidates(project: Project) -> list[Candidate]:
    entries = [path for path in project.entries if path.suffix.lower() in SUFFIXES]
    if not entries:
        return []
    reader, wanted = _Reader(project), set(entries)
    names = [name for name in reader.characters if not wanted.isdisjoint(reader.files[name])]
    # A class that only serves as the base of others is not a character by itself.
    names = [
        name
        for name in names
        if not any(name in reader.lineage(other)[:-1] for other in names)
        or "SetupPlayerInputComponent" in reader.text(name)
    ]
    names = [
        name
        for name in names
        if not any(
            name in reader.lineage(other)[:-1] and "SetupPlayerInputComponent" in reader.text(other) for other in names
        )
    ]
    names = names or [name for name in reader.movements if not wanted.isdisjoint(reader.files[name])]
    code = "\n".join(reader.text(name) for name in reader.files if "GameMode" in name)
    found = [
        Candidate(
            name=name,
            file=reader.files[name][-1],
            identity=name,
            read=partial(reader.read, name),
            is_marked=bool(re.search(rf"DefaultPawnClass\s*=\s*{name}::", code)),
            takes_input="SetupPlayerInputComponent" in reader.text(name),
        )
        for name in names
    ]
    assets = [path for path in entries if path.suffix.lower() == ".uasset"]
    blueprints = list(_blueprint_candidates(reader, assets, code))
    # A class that has a Blueprint is played as that, unless the game mode names the class itself.
    extended = {name for each in blueprints if each.parent for name in reader.lineage(each.parent)}
    is_pawn_a_blueprint = any(each.is_marked for each in blueprints)
    found = [each for each in found if each.name not in extended or (each.is_marked and not is_pawn_a_blueprint)]
    found = [replace(each, is_marked=each.is_marked and not is_pawn_a_blueprint) for each in found] + blueprints
    pawn = reader.blueprints.file_of(reader.blueprints.default_pawn) if assets else None
    unreadable = reader.blueprints.unreadable
    if unreadable and (not found or pawn in unreadable or any(path in unreadable for path in project.given)):
        raise unreadable.get(pawn or project.given[0]) or next(iter(unreadable.values()))
    for path in () if found else (path for path in project.given if path.suffix.lower() == ".ini"):
        pull = reader.world(path)["DefaultGravityZ"]
        gravity = pull.giving(abs(pull.value) * CM).doubted("the character may scale it")
        found += [Candidate(path.stem, path, path, partial(Reading, {"gravity": gravity}))] if pull.file else []
    return found
