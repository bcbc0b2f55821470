"""Takes a body of an engine's scene, and says whether it is solid and how it may move, or move the player.

No script is understood. Its text and the body's names only show what may happen, so a guess here can make a goal
uncertain, and never sure.
"""

import re

from gymgen.files.meshes.parts import PartMotion
from gymgen.files.meshes.readers.scene_tree import SceneTree


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(words.split())})s?\b")


# Words in the names and the groups of a thing.
_SWUM = _any_of("water swim pool ladder climb climbable vine rope")
_THROWS = _any_of(r"jump\w* bounc\w+ spring trampoline launch\w* cannon fan wind")
_TELEPORTS = _any_of(r"teleport\w* portal warp")
_ENDS_A_LIFE = _any_of("kill killzone killplane death dead deadly respawn checkpoint reset void bound fall")
_CARRIES = _any_of("platform lift elevator")
_OPENS = _any_of("door gate hatch breakable destructible")

# Signs in a script, in GDScript or C#.
_PLACE = r"(?:(?:global_?|local)?(?:position|transform)|origin)[\w.]*"
_ASSIGNED = r"\s*[-+*]?=(?!=)"
_VISITOR = r"_?(?:body|player|other|character|collider|col|actor|entity|target)\w*"
_MOVING_METHOD = (
    r"(?:apply_\w+|add_?force|set_?(?:global_?)?(?:position|velocity)|\w*(?:jump|bounce|launch|teleport)\w*)"
)
_MOVES_A_VISITOR = re.compile(
    rf"\.\w*velocity[\w.]*{_ASSIGNED}"  # A volume has no velocity of its own, so this is a visitor's by any name.
    rf"|\b{_VISITOR}\.(?:\w+\.)?(?:{_PLACE}{_ASSIGNED}|{_MOVING_METHOD}\()",
    re.IGNORECASE,
)
_SWIMS = re.compile(r"swim|water|ladder|climb", re.IGNORECASE)
_MOVES_ITSELF = re.compile(
    rf"^\s*(?:self\.)?{_PLACE}{_ASSIGNED}|\btween_property\(\s*self\b|\b(?:global_)?translate\(|\bmove_?position\(",
    re.IGNORECASE | re.MULTILINE,
)
_FALLS = re.compile(r"position\.y\s*-=")  # A platform that only falls takes the player nowhere new.


def is_solid(tree: SceneTree, number: int) -> bool:
    """Returns whether a body stands in the player's way, if it is on one of the player's layers."""
    each = tree.objects[number]
    if each.body == "character":  # Godot's lifts are sometimes made of these.
        return not tree.scripts_on(number) or bool(_CARRIES.search(tree.words_for(number)))
    return each.body not in ("trigger", "loose")


def _of_trigger(words: str, scripts: list[str], *, pushes: bool) -> PartMotion:
    if _ENDS_A_LIFE.search(words):
        return PartMotion.NONE
    if _SWUM.search(words):
        return PartMotion.HOLDS_UP
    if pushes or _THROWS.search(words):
        return PartMotion.UNKNOWN
    if _TELEPORTS.search(words) or any(map(_MOVES_A_VISITOR.search, scripts)):
        return PartMotion.MAY_EXIT
    return PartMotion.HOLDS_UP if any(map(_SWIMS.search, scripts)) else PartMotion.NONE


def motion_of(tree: SceneTree, number: int) -> PartMotion:
    each = tree.objects[number]
    words = tree.words_for(number)
    scripts = tree.scripts_on(number)
    moves_itself = any(_MOVES_ITSELF.search(_FALLS.sub("", text)) for text in scripts)
    if each.body == "trigger":
        motion = _of_trigger(words, scripts, pushes=each.pushes)
        # That a volume travels matters only if it is deadly, as a saw is.
        travels = motion is PartMotion.NONE and (each.moves or each.is_animated or moves_itself)
        return PartMotion.TRAVELS if travels else motion
    if not is_solid(tree, number):
        return PartMotion.LOOSE if each.body == "loose" else PartMotion.NONE
    if each.moves:
        return PartMotion.TRAVELS
    if scripts and (_THROWS.search(words) or _TELEPORTS.search(words)):
        return PartMotion.UNKNOWN
    if each.body == "moving" or moves_itself or (each.body == "character" and scripts):
        return PartMotion.WANDERS
    if each.body != "drawn" and _SWUM.search(words) and scripts:
        return PartMotion.HOLDS_UP
    may_open = scripts or each.is_animated or (each.body != "drawn" and _OPENS.search(words))
    return PartMotion.MAY_OPEN if may_open else PartMotion.NONE
