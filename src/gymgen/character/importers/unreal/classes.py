"""A project's C++ characters and movement components, as their constructors and `BeginPlay` leave them."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from gymgen.character.importers.code.forms import Expr, Script, Statement
from gymgen.character.importers.code.program import Program
from gymgen.character.importers.code.syntax import parse
from gymgen.character.importers.code.terms import Term
from gymgen.character.importers.project import LARGEST_SCRIPT_BYTES, Project
from gymgen.character.importers.values import Found, default, number

DEEPEST_CALL = 2
# What runs once after the constructors, in this order.
_STARTING = ("PostInitProperties", "OnConstruction", "InitializeComponent", "PostInitializeComponents", "BeginPlay")
CHARACTER = "ACharacter"
MOVEMENT = "UCharacterMovementComponent"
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


def _run(statements: list[Statement], owner: str, function: str, trail: tuple[str, ...] = ()) -> Iterator[Statement]:
    """A function's statements in order, with those of the class's own functions that it calls."""
    for each in (each for each in statements if (each.owner, each.function) == (owner, function)):
        yield each
        call = each.value
        is_own = each.op == "call" and call.args[0].path in ("", "this") and call.text not in (*trail, function)
        if is_own and len(trail) < DEEPEST_CALL:
            inner = _run(statements, owner, call.text, (*trail, function))
            yield from (one._replace(when=each.when + one.when) for one in inner)


class Classes:
    def __init__(self, project: Project) -> None:
        self.project = project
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
        path = next(iter(given), None) or self.project.named("DefaultEngine.ini", near=near)
        section = ""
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
        target = statement.target
        value = statement.value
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
