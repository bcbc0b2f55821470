"""Takes a Quake `.map`, and gives a `Part` for each entity, and one more for each brush or each thing that moves.

An entity means what it does in Quake's own game code. The names that Half-Life and Quake's mods add are known too.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gymgen.core.errors import listing
from gymgen.core.text import decoded
from gymgen.files.formats.quake_map import units_per_m
from gymgen.files.meshes.parts import Contents, LevelFile, Part, PartMotion, Surfaces, check_triangle_count, moved
from gymgen.files.meshes.readers.quake_brushes import surfaces_of
from gymgen.files.meshes.readers.quake_text import Entity, entities_in
from gymgen.files.meshes.readers.shapes import PRIMITIVES
from gymgen.world.geometry.mesh import Floats, facings
from gymgen.world.scene import Axes

# In the map's units, as in the game.
LIP = 8  # How much of a door or a lift stays in view, unless it says otherwise.
DEADLY_DAMAGE = 100  # A trigger that does this much kills a player at full health.
NOT_IN_ANY_SKILL = 256 | 512 | 1024  # The spawn flags of what is there only in deathmatch.
NOT_IN_DEATHMATCH = 2048
UP = np.array([0.0, 0, 1])
_STARTS = ("info_player_start", "info_player_deathmatch", "info_player_coop")  # The first that a map has is used.

# By a pattern for its classname, the box that picks an item up, from its origin. The first that matches is used.
_ITEM_BOXES = {
    "item_(?:health|shells|spikes|rockets|cells|weapon)": ((0, 0, 0), (32, 32, 56)),
    "(?:weapon_|item_armor).*": ((-16, -16, 0), (16, 16, 56)),
    "item_.*": ((-16, -16, -24), (16, 16, 32)),
}
_LIQUID = re.compile(r"[*!]")
_FOR_THE_COMPILER = ("hint", "hintskip", "origin", "trigger", "aaatrigger", "areaportal")
_STILL = re.compile(r"worldspawn|func_(?:group|detail(?:_wall|_fence)?|button|geo|world)|(?:misc|func)_model")
_NOT_SOLID = re.compile(r"trigger_.*|.*illusionary.*|func_(?:areaportal|monsterclip|friction|buyzone)")
_MOTIONS = {
    "func_door_secret": PartMotion.OPENS,
    "func_door_rotating": PartMotion.OPENS,
    "func_wall": PartMotion.MAY_OPEN,
    "func_wall_toggle": PartMotion.MAY_OPEN,
    "func_togglewall": PartMotion.MAY_OPEN,
    "func_breakable": PartMotion.MAY_OPEN,
    "func_episodegate": PartMotion.OPENS,
    "func_bossgate": PartMotion.MAY_OPEN,
    "func_pushable": PartMotion.LOOSE,
    "func_water": PartMotion.HOLDS_UP,
    "func_ladder": PartMotion.HOLDS_UP,
    "trigger_ladder": PartMotion.HOLDS_UP,
    "trigger_push": PartMotion.UNKNOWN,
    "trigger_gravity": PartMotion.UNKNOWN,
    "trigger_setgravity": PartMotion.UNKNOWN,
}


def _translations(offsets: Floats | list[Floats]) -> Floats:
    matrices = np.tile(np.eye(4), (len(offsets), 1, 1))
    matrices[:, :3, 3] = offsets
    return matrices


def _direction(door: Entity) -> Floats:
    """Returns the way that a door opens. An angle of -1 is up, and one of -2 is down."""
    pitch, yaw, _ = door.vector("angles")
    yaw = door.number("angle") or yaw
    if yaw in (-1, -2):
        return UP if yaw == -1 else -UP
    pitch, yaw = np.radians([pitch, yaw])
    return np.array([np.cos(pitch) * np.cos(yaw), np.cos(pitch) * np.sin(yaw), -np.sin(pitch)]).round(6)


def _node(entity: Entity) -> Part:
    """Returns an entity as an empty node. Only a marker is known by its target name alone, as in `goal_tower`."""
    name = f"{entity.classname} {entity.text('targetname')}".strip()
    if entity.classname in ("info_notnull", "info_null", "info_target"):
        name = entity.text("targetname") or name
    groups = [entity.classname]
    if entity.classname == "trigger_changelevel":
        name = f"exit to {entity.text('map')}" if entity.text("map") else "exit"
        groups.append("exit")
    if entity.classname == "trigger_hurt" and entity.number("dmg") >= DEADLY_DAMAGE and not entity.text("targetname"):
        groups.append("deadly")
    return Part((entity.text("_tb_name") or name,), {}, entity.vector("origin"), groups=tuple(groups))


def _brush_part(node: Part, surfaces: Surfaces) -> Part:
    """Returns a brush that never moves. It is called by the texture that covers most of it."""
    areas = {texture: np.linalg.norm(facings(triangles), axis=1).sum() for texture, triangles in surfaces.items()}
    texture = max(surfaces, key=lambda each: (each not in _FOR_THE_COMPILER, areas[each]))
    part = replace(node, surfaces=surfaces, is_shape=True, label=f"{texture} brush")
    if not _LIQUID.match(texture):
        return replace(part, is_solid=texture not in _FOR_THE_COMPILER)
    if "lava" in texture:
        return replace(part, is_solid=False, groups=("deadly",))
    return replace(part, is_solid=False, motion=PartMotion.HOLDS_UP)


def _item_part(entity: Entity, node: Part) -> Part | None:
    """Returns the volume that is touched to pick an entity up, or None if that is no item."""
    boxes = (box for pattern, box in _ITEM_BOXES.items() if re.fullmatch(pattern, entity.classname))
    if not (box := next(boxes, None)):
        return None
    triangles = PRIMITIVES["box"]({"size": np.ptp(box, axis=0)}) + node.origin + np.mean(box, axis=0)
    return replace(node, surfaces={"": triangles}, is_shape=True, is_solid=False)


def _exported(entities: list[Entity]) -> list[Entity]:
    """Returns the entities but for TrenchBroom's layers that are left out of an export, and all that is in those."""
    holders = {each.text("_tb_id"): each for each in entities if each.text("_tb_id")}

    def is_left_out(entity: Entity) -> bool:
        lineage = [entity]
        while holder := holders.get(lineage[-1].text("_tb_group") or lineage[-1].text("_tb_layer")):
            if holder in lineage:
                break
            lineage.append(holder)
        return any(each.number("_tb_layer_omit_from_export") for each in lineage)

    return [entity for entity in entities if not is_left_out(entity)]


class _Reader:
    def __init__(self, entities: list[Entity]) -> None:
        classnames = {entity.classname for entity in entities}
        self._start = next((name for name in _STARTS if name in classnames), None)
        self._entities = [entity for entity in entities if self._is_in_play(entity)]
        self._by_target_name = {each.text("targetname"): each for each in reversed(self._entities)}
        self._by_target_name.pop("", None)
        self.without_targets: list[str] = []  # The trains and the teleporters whose targets are missing.

    def _is_in_play(self, entity: Entity) -> bool:
        absent = NOT_IN_DEATHMATCH if self._start == "info_player_deathmatch" else NOT_IN_ANY_SKILL
        is_absent = int(entity.number("spawnflags")) & absent == absent and entity.classname != "worldspawn"
        return not is_absent

    def _targets_from(self, entity: Entity) -> list[Floats]:
        """Returns the place of an entity's target, of that one's target, and so on. A loop ends where it closes."""
        chain: list[Entity] = []
        while target := self._by_target_name.get(entity.text("target")):
            has_come_round = target in chain
            chain.append(target)
            if has_come_round:
                break
            entity = target
        return [each.vector("origin") for each in chain]

    def _sent_to_targets(self, entity: Entity, part: Part) -> Part:
        targets = self._targets_from(entity)
        if not targets:
            self.without_targets.append(part.name)
            return part
        if entity.classname == "trigger_teleport":
            return replace(part, motion=PartMotion.TELEPORTS, moves=_translations([targets[0] - part.origin]))
        # A train's least corner follows its path, wherever it was drawn.
        to_first = _translations([targets[0] - part.bounds[0]])
        surfaces = {texture: moved(triangles, to_first) for texture, triangles in part.surfaces.items()}
        moves = _translations(np.array(targets) - targets[0])
        return replace(part, surfaces=surfaces, motion=PartMotion.TRAVELS, moves=moves)

    def _in_motion(self, entity: Entity, part: Part) -> Part:
        """Returns a brush entity with what the game does with it."""
        size = np.ptp(part.bounds, axis=0)
        match entity.classname:
            case "func_door":
                direction = _direction(entity)
                travel = direction * (abs(direction @ size) - (entity.number("lip") or LIP))
                return replace(part, motion=PartMotion.TRAVELS, moves=_translations([travel]))
            case "func_plat":
                travel = -UP * (entity.number("height") or size[2] - LIP)
                return replace(part, motion=PartMotion.TRAVELS, moves=_translations([travel]))
            case "func_train" | "trigger_teleport":
                return self._sent_to_targets(entity, part)
            case "func_wall" if not entity.text("targetname"):  # Nothing can remove it.
                return part
        unknown = PartMotion.WANDERS if part.is_solid else PartMotion.NONE
        return replace(part, motion=_MOTIONS.get(entity.classname, unknown))

    def _whole_entity(self, entity: Entity, node: Part, brushes: list[Surfaces]) -> Part:
        by_texture = defaultdict(list)
        for surfaces in brushes:
            for texture, triangles in surfaces.items():
                by_texture[texture].append(triangles)
        gives_way = _MOTIONS.get(entity.classname) in (PartMotion.HOLDS_UP, PartMotion.LOOSE)
        is_passed = gives_way or _NOT_SOLID.fullmatch(entity.classname)
        surfaces = {texture: np.concatenate(triangles) for texture, triangles in by_texture.items()}
        return self._in_motion(entity, replace(node, surfaces=surfaces, is_shape=True, is_solid=not is_passed))

    def parts(self) -> Iterator[Part]:
        for entity in self._entities:
            node = _node(entity)
            # A brush with the texture `origin` only marks its entity's pivot.
            brushes = [surfaces for surfaces in map(surfaces_of, entity.brushes) if surfaces.keys() - {"origin"}]
            yield replace(node, is_start=entity.classname == self._start)
            if _STILL.fullmatch(entity.classname):
                yield from (_brush_part(node, surfaces) for surfaces in brushes)
            elif brushes:
                yield self._whole_entity(entity, node, brushes)
            elif item := _item_part(entity, node):
                yield item


def read(file: LevelFile) -> Contents:
    entities = entities_in(decoded(file.data()), file.path)
    reader = _Reader(_exported(entities))
    parts = list(reader.parts())
    check_triangle_count(file.path, sum(len(part.triangles) for part in parts))
    warnings = []
    if reader.without_targets:
        warnings.append(f"These have no target, so they lead nowhere: {listing(reader.without_targets)}.")
    return Contents(parts, Axes(float(1 / units_per_m(file.notation)), up="z"), warnings)
