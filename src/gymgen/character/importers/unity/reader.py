"""Unity: characters in prefabs and scenes, movement assets, and scripts by themselves."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from gymgen.character.importers.controller import SPEED_KEYS, TAKES_INPUT, Controller, merged
from gymgen.character.importers.naming import by_name
from gymgen.character.importers.project import Project
from gymgen.character.importers.signs import props_in
from gymgen.character.importers.unity import assets as unity
from gymgen.character.importers.unity.assets import Object
from gymgen.character.importers.unity.controllers import Controllers, saved_in
from gymgen.character.importers.unity.hierarchy import Hierarchy
from gymgen.character.importers.values import (
    Candidate,
    Found,
    Rank,
    Reading,
    Values,
    all_doubted,
    default,
    mentions,
    words,
)

SUFFIXES = (".unity", ".prefab", ".asset", ".cs")
MOST_TRIED = 8
HEADER_BYTES = 4096
LEAST_MASS_KG = 1e-7  # Unity allows no less.
_BODY = {
    "height": "m_Height",
    "radius": "m_Radius",
    "step_height": "m_StepOffset",
    "max_slope": "m_SlopeLimit",
    "skin": "m_SkinWidth",
}
# The Kinematic Character Controller's motor sets its capsule from these.
_MOTOR = {
    "height": "CapsuleHeight",
    "radius": "CapsuleRadius",
    "step_height": "MaxStepHeight",
    "max_slope": "MaxStableSlopeAngle",
}
_SET_BY_SCRIPT = {"height": "height", "radius": "radius", "stepOffset": "step_height", "slopeLimit": "max_slope"}
# Fields that together identify a stock script, whose use of each name is known.
_MOVEMENT_METRICS = {"jumpHeight", "timeToApex", "runSpeed"}
_STARTER_ASSETS = {"MoveSpeed", "SprintSpeed", "JumpHeight", "Gravity", "SpeedChangeRate"}


def _pull(controller: Controller, rigid: Object) -> Found | None:
    """The engine's gravity on a rigid body, as the scripts leave it."""
    program = controller.program
    world = controller.engine["physics.gravity"].sources[0]
    pull = world.giving(abs(world.value))
    is_on = rigid.text("m_UseGravity") == "1"
    for statement in program.statements:
        terms = program.terms(statement.value, statement) if "gravity" in statement.target.text.lower() else []
        is_known = program.is_setup(statement) and len(terms) == 1 and not terms[0].is_free
        if statement.target.text == "useGravity" and is_known:
            is_on = bool(terms[0].value)
        elif statement.target.path == "Physics.gravity":
            terms = [each for each in terms if each.value]
            if program.is_setup(statement) and statement.op in ("=", "*=") and len(terms) == 1 and not terms[0].is_free:
                found = terms[0].found(statement)
                pull = found if statement.op == "=" else found.giving(found.value * pull.value, pull)
            else:
                pull = pull.doubted("a script changes it")
    return pull if is_on and rigid.text("m_IsKinematic") != "1" else None


class _Reader(Controllers):
    def _movement(self, controller: Controller, reading: Reading, *, is_kinematic: bool) -> None:
        saved = controller.saved
        is_stock = saved.keys() >= _MOVEMENT_METRICS or saved.keys() >= _STARTER_ASSETS
        # A CharacterController is moved by plain speeds. Under a rigid body the same names are often forces.
        plain = (*SPEED_KEYS, "gravity") if is_kinematic and not controller.scripts else ()
        reading.values = controller.values(trusted=[*by_name(saved)] if is_stock else plain)
        if saved.keys() >= _MOVEMENT_METRICS:
            stated = by_name(saved) | ({"turn_speed": saved["turnSpeed"]} if "turnSpeed" in saved else {})
            reading.values = {
                key: each for key, each in reading.values.items() if key not in ("gravity", "jump_velocity")
            } | stated
        if saved.keys() >= _STARTER_ASSETS:
            reading.values.pop("terminal_fall_speed", None)  # Its test has the wrong sign, so it never applies.
            reading.notes.append(
                "Starter Assets jumps 10 to 20% higher than its Jump Height. 'gymgen measure' finds the real one."
            )

    def _body(self, scene: Hierarchy, shape: Object, controller: Controller) -> Values:
        owner = shape.links["m_GameObject"]
        across = max(scene.scale(owner, "x"), scene.scale(owner, "z"))
        up = scene.scale(owner, "y")
        values = {key: found for key, name in _BODY.items() if (found := shape.found(name))}
        if "MaxStableSlopeAngle" in controller.saved:
            values |= {key: controller.saved[name] for key, name in _MOTOR.items() if name in controller.saved}
            if (steps := controller.saved.get("StepHandling")) and not steps.value:
                values["step_height"] = steps
        for key, found in controller.set_at_start(_SET_BY_SCRIPT).items():
            if found or key in values:
                values[key] = found or values[key].doubted("a script changes it when the game starts")
        for key, scale in (("height", up), ("radius", across), ("step_height", up)):
            if key in values and scale != 1:
                values[key] = values[key].giving(values[key].value * scale, remark=f"{values[key].remark} x scale")
        if "step_height" in values and up != 1:
            values["step_height"] = values["step_height"].doubted("Unity does not say whether a step is scaled")
        if shape.text("m_Direction") not in ("", "1"):
            values = {key: each.doubted("the capsule is not upright") for key, each in values.items()}
        return values

    def character(self, path: Path, scene: Hierarchy, owner: int, shape: Object) -> Reading:
        behaviours = [each for id in scene.lineage(owner)[:2] for each in scene.on(id, unity.BEHAVIOUR)]
        own = scene.on(owner, unity.BEHAVIOUR)
        own = own if any(by_name(saved_in(each)) for each in own) or not behaviours else behaviours
        controller = self._controller(path, own)
        rigid = next(iter(scene.on(owner, unity.RIGID_BODY)), None) if shape.kind == unity.CAPSULE else None
        mass = rigid and rigid.found("m_Mass")
        controller.mass = mass if mass and mass.value >= LEAST_MASS_KG else None
        controller.pull = _pull(controller, rigid) if rigid else None
        reading = Reading()
        self._movement(controller, reading, is_kinematic=shape.kind == unity.CONTROLLER)

        parts = [each for each in (*behaviours, *scene.below(owner)) if each not in own and self._moves_it(each)]
        whole, unsure = self._whole(path, [*own, *parts], controller)
        if len(whole.scripts) > len(controller.scripts):
            values = whole.values()
            doubtful = [key for key, each in values.items() if each.file in unsure]
            values = all_doubted(values, doubtful, "it may be handed another")
            reading.values = merged(reading.values, values, newly_used=whole.used.keys() - controller.used.keys())
        else:
            whole = controller
        reading = replace(whole.with_abilities(reading.values, self.project), notes=reading.notes)
        reading.abilities = props_in(self.project, ".cs") | reading.abilities
        if rigid and any((drag := rigid.found(key)) and drag.value for key in ("m_Drag", "m_LinearDamping")):
            reading.notes.append("Its Rigidbody has drag, which shortens a jump. 'gymgen measure' finds the real one.")
            reading.values = all_doubted(reading.values, ["jump_velocity"], "drag shortens the jump")
        if controller.pull or "integrator" in reading.values:
            reading.values["tick_rate"] = self._tick_rate(path, controller.tick_s)
        for key, found in self._body(scene, shape, controller).items():
            stated = reading.values.get(key)
            is_disputed = stated and stated.basis != "guessed" and abs(stated.value - found.value) > 1e-3
            reading.values[key] = (
                found.doubted(f"but {stated.remark} is {stated.value:g}") if stated and is_disputed else found
            )
        return reading

    def _tick_rate(self, near: Path, tick_s: float) -> Found:
        time = self._setting("TimeManager.asset", near)
        stated = (
            next((each for key, each in time.fields.items() if key.startswith("Fixed Timestep")), None)
            if time
            else None
        )
        if stated is None:
            return default(1 / tick_s, "Fixed Timestep")
        return Found(1 / tick_s, stated.file, stated.line, "derived", "Fixed Timestep")

    def without_body(self, path: Path, behaviours: Sequence[Object], scripts: Sequence[Path] = ()) -> Reading:
        reading = Reading()
        controller = self._controller(path, behaviours, scripts)
        self._movement(controller, reading, is_kinematic=False)
        reading = replace(controller.with_abilities(reading.values, self.project), notes=reading.notes)
        if scripts:
            why = "the script's default, which a prefab may override"
            reading.values = {
                key: each.doubted(why) if each.basis != "guessed" else each for key, each in reading.values.items()
            }
        return reading

    def _rank(self, path: Path) -> Rank:
        if path.suffix.lower() != ".unity":
            return Rank.DEFINITION
        settings = self._setting("EditorBuildSettings.asset", path)
        fields = settings.fields if settings else {}
        listed = [each.text for key, each in fields.items() if key.endswith(".path") and each.text]
        is_on = [each.text != "0" for key, each in fields.items() if key.endswith(".enabled")]
        is_it = [path.as_posix().endswith(each) for each in itertools.compress(listed, is_on or itertools.repeat(True))]
        return Rank.IN_FIRST_LEVEL if any(is_it[:1]) else Rank.IN_THE_BUILD if any(is_it) else Rank.IN_A_LEVEL

    def characters(self, path: Path) -> Iterator[Candidate]:
        scene = Hierarchy(self.assets.objects(path))
        rank = self._rank(path)
        for owner, shape in scene.bodies():
            lineage = [scene.objects[id] for id in scene.lineage(owner) if id in scene.objects]
            scripts = filter(None, map(self._script_of, scene.on(owner, unity.BEHAVIOUR)))
            takes_input = any(TAKES_INPUT.search(self.project.peek(each).decode(errors="replace")) for each in scripts)
            yield Candidate(
                name=lineage[0].text("m_Name") if lineage else path.stem,
                file=path,
                identity=shape.identity,
                read=partial(self.character, path, scene, owner, shape),
                is_marked=any(each.text("m_TagString") == "Player" for each in lineage),
                takes_input=takes_input,
                rank=rank,
            )

    def tunings(self, path: Path, *, is_given: bool) -> Iterator[Candidate]:
        for each in self.assets.objects(path).values():
            named = by_name(saved_in(each)) if each.kind == unity.BEHAVIOUR else {}
            if len(named) >= (1 if is_given else 3) and (is_given or "run_speed" in named):
                is_reference = words(path.stem) >= {"movement", "metrics"} or mentions([path.stem], "player")
                yield Candidate(
                    path.stem, path, each.identity, partial(self.without_body, path, [each]), takes_input=is_reference
                )


def candidates(project: Project) -> list[Candidate]:
    reader = _Reader(project)
    found: list[Candidate] = []
    tunings: list[Candidate] = []
    entries = [path for path in project.entries if path.suffix.lower() in SUFFIXES]
    for path in entries:
        suffix = path.suffix.lower()
        is_given = path in project.given
        if suffix in (".unity", ".prefab") and (is_given or reader.assets.has_body(path)):
            found += reader.characters(path)
        elif suffix == ".asset" and (is_given or reader.is_tuning(path)):
            tunings += reader.tunings(path, is_given=is_given)
    first = project.given[0]
    if tunings and first.suffix.lower() == ".asset" and not first.is_dir():
        return tunings
    # A movement asset is the character only where no body in the project is both the player and tuned.
    players = [each for each in found if each.is_marked or each.takes_input or mentions([each.name], "player")]
    if tunings and not any("run_speed" in each.read().values for each in (players or found)[:MOST_TRIED]):
        return tunings
    if found:
        return found
    for path in entries:
        if path.suffix.lower() not in (".cs", ".asset") and b"!u!" not in project.peek(path)[:HEADER_BYTES]:
            raise unity.binary_refusal(path)
    scripts = [path for path in project.given if path.suffix.lower() == ".cs"]
    return [Candidate(main.stem, main, main, partial(reader.without_body, main, [], scripts)) for main in scripts[:1]]
