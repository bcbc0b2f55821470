"""A script-driven character's movement: by use where the script is there, and by name where it is not."""

import math
import re
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property

from gymgen.character.importers.code.abilities import dash_speed, signs_in
from gymgen.character.importers.code.forms import Expr, Script
from gymgen.character.importers.code.program import Program
from gymgen.character.importers.code.speeds import speeds
from gymgen.character.importers.code.terms import Term
from gymgen.character.importers.code.timers import whole_coyote_time
from gymgen.character.importers.code.vertical import Vertical
from gymgen.character.importers.naming import by_name
from gymgen.character.importers.project import Project
from gymgen.character.importers.signs import ability_values, signs_among, switched_off
from gymgen.character.importers.values import Found, Reading, Sign, Signs, Values, all_doubted, mentions

TAKES_INPUT = re.compile(r"\bInput\.|InputAction|InputSystem|PlayerInput|InputEvent|InputValue|InputHandler")
JUMP_KEYS = ("jump_height", "time_to_apex", "jump_velocity")
SPEED_KEYS = ("walk_speed", "run_speed", "sprint_speed", "crouch_speed")
# These names are hard to mistake. Any other that is not backed by its use is a guess.
_PLAIN = ("coyote_time", "jump_buffer_time", "terminal_fall_speed", "accel_time", "decel_time")
_THE_BODY = "shape|capsule|coll|control|cc$|char|component|floor"
_NOT_THE_BODY = "agent|nav|sphere|rect|cam|trigger|mesh|hit|hurt|area|ray|cast|light|tex|crouch"


@dataclass
class Controller:
    engine: Mapping[str, Term]
    tick_s: float
    scripts: list[Script] = field(default_factory=list)
    saved: dict[str, Found] = field(default_factory=dict)  # What the editor saved over the scripts' fields.
    mass: Found | None = None
    pull: Found | None = None  # The engine's gravity, where it acts on the body by itself.

    @cached_property
    def program(self) -> Program:
        return Program(self.scripts, self.saved, self.engine)

    @cached_property
    def _starts(self) -> dict[str, Found]:
        """What each field with a number holds as the game starts."""
        program = self.program
        fields = {}
        for declaration in (each for each in program.statements if each.op == "let" and not each.function):
            terms = program.terms(Expr("name", declaration.target.text), declaration._replace(function="_ready"))
            if len(terms) == 1 and not (terms[0].is_free or terms[0].dt):
                fields[declaration.target.text] = terms[0].found(declaration)
        return fields

    @cached_property
    def settings(self) -> dict[str, Found]:
        """By name. A timer or a flag may be named like a setting, but it changes."""
        fields = {name: each for name, each in self._starts.items() if not self.program.changes(name)}
        return {name: each for name, each in self.saved.items() if "." not in name} | fields

    def set_at_start(self, names: Mapping[str, str]) -> dict[str, Found | None]:
        """Settings of the body that a script overwrites when the game starts. None where its value is not known."""
        program = self.program
        found = {}
        declared = {each.target.text for each in program.statements if each.op == "let"}
        for statement in program.statements:
            target = statement.target
            is_other = target.path in declared or mentions([target.path], _NOT_THE_BODY)
            if statement.op == "=" and target.text in names and program.is_setup(statement) and not is_other:
                terms = program.terms(statement.value, statement)
                is_known = len(terms) == 1 and not terms[0].is_free
                value = terms[0].found(statement) if is_known else None
                is_sure = mentions([target.path], _THE_BODY)
                found[names[target.text]] = value if is_sure or not value else value.doubted("this may not be the body")
        return found

    @cached_property
    def _vertical(self) -> Vertical:
        return Vertical(self.program, self.tick_s, self.mass, self.pull)

    @cached_property
    def used(self) -> Values:
        return self._vertical.values() | speeds(self.program, self.tick_s)

    def abilities(self, project: Project) -> Signs:
        """Those that the settings do not switch off."""
        signs = signs_in(self.scripts)
        fixed = self._fixed()
        if not self.scripts:
            signs = signs_among(Sign(each.file, each.line, name) for name, each in self.saved.items() if each.file)
        for name, use in (("held_jump", self._vertical.held), ("launch", self._vertical.stray)):
            if use:
                signs[name] = Sign(use.statement.file, use.statement.line, use.statement.target.path or "a force")
        off = switched_off(fixed, project.sets)
        return {name: sign for name, sign in signs.items() if name not in off}

    def _fixed(self) -> dict[str, Found]:
        return {name: each for name, each in self.settings.items() if not self.program.changes(name)}

    def with_abilities(self, values: Values, project: Project) -> Reading:
        signs = self.abilities(project)
        # A counter of jumps may start full, and count down.
        counters = {name: each.doubted("it changes in play") for name, each in self._starts.items() if each.value}
        numbers = ability_values(signs, counters | self._fixed(), values, dash_speed=dash_speed(self.program))
        return Reading(values | numbers, signs)

    def values(self, *, trusted: Sequence[str] = ()) -> Values:
        """`trusted` are the keys whose names are enough, as they are in a script that is known to be stock."""
        values = self.used
        named = by_name(self.settings)
        if (stated := named.get("jump_velocity")) and (found := values.get("jump_velocity")):
            is_another = not mentions([found.remark], "jump") and not math.isclose(stated.value, found.value)
            values = values | (
                {"jump_velocity": stated.doubted("its use was not followed")} if is_another and not self.mass else {}
            )
        if "jump_velocity" in values:
            named = {key: each for key, each in named.items() if key not in JUMP_KEYS}
        if "run_speed" in values:
            # A gait that the script uses in a way that was not followed may still be named, if the run is the same.
            is_same = "run_speed" in named and named["run_speed"].value == values["run_speed"].value
            if values["run_speed"].basis == "guessed" and {"walk_speed", "run_speed"} <= named.keys():
                values = {key: each for key, each in values.items() if key not in SPEED_KEYS}
                is_same = True
            named = {key: each for key, each in named.items() if key not in SPEED_KEYS or is_same}
        graces = (each for name, each in self._starts.items() if mentions([name], "coyote") and 0 < each.value <= 0.5)
        if "coyote_time" not in named and (
            grace := next((each for each in graces if not mentions([each.remark], "wall")), None)
        ):
            named["coyote_time"] = grace.doubted("going by its name")
        elif self.scripts and "coyote_time" in named and "coyote_time" not in trusted:
            named["coyote_time"] = whole_coyote_time(self.program, named["coyote_time"])
        why = "going by its name" if self.scripts else "going by its name, since the script was not found"
        return {key: each if key in (*trusted, *_PLAIN) else each.doubted(why) for key, each in named.items()} | values


def merged(own: Values, whole: Values, *, newly_used: Set[str]) -> Values:
    """What a body's own scripts give, checked against what they give with its states, parts and settings."""
    values = dict(own)
    for key, found in whole.items():
        mine = own.get(key)
        if mine is None or (mine.basis == "guessed" and (key in newly_used or found.basis != "guessed")):
            values[key] = found
        elif mine.basis != "guessed" and key in (*SPEED_KEYS, "jump_velocity", "gravity") and not _agree(mine, found):
            values[key] = mine.doubted("a state or another part may change it")
    if "run_speed" in values and values["run_speed"].basis == "guessed":
        values = all_doubted(values, SPEED_KEYS, "which gait is which is not sure")
    if "jump_velocity" in newly_used:
        values = {key: each for key, each in values.items() if key in whole or key not in JUMP_KEYS}
    return values


def _agree(mine: Found, found: Found) -> bool:
    return math.isclose(mine.value, found.value) and found.basis != "guessed"
