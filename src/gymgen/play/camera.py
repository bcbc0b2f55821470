"""Where the eye and the third-person camera are."""

from gymgen.character.metrics.boom import EYE, Boom
from gymgen.core.json_text import JsonObject
from gymgen.proof.playtest.character import Character
from gymgen.proof.playtest.physics import DOWN
from gymgen.world.geometry.solids import Point

# In body heights, for a profile with no [camera]. It looks over the head, at the label on the ground ahead.
USUAL_LENGTH = 2.4
USUAL_PIVOT = 1.15
CLEAR = 0.9  # Of the way to a wall or a ceiling.
UP = (0.0, 1.0, 0.0)


def _boom_m(character: Character) -> tuple[float, float]:
    """Returns the boom's whole length, and the height of its pivot over a standing body's feet."""
    profile = character.profile
    boom = Boom.of(profile)
    return boom[:2] if boom else (USUAL_LENGTH * profile.height, USUAL_PIVOT * profile.height)


def boom_share(character: Character, feet: Point, look: Point) -> float:
    """Returns how much of its length the boom has room for, from 0 to 1."""
    length_m, _ = _boom_m(character)
    view = view_of(character, feet, is_crouched=False, look=look, lowest_m=feet[1])
    return float(view["camera"] / length_m) if length_m else 1


def view_of(character: Character, feet: Point, *, is_crouched: bool, look: Point, lowest_m: float) -> JsonObject:
    profile = character.profile
    ray = character.bodies.standing.ray
    x, y, z = feet
    height_m = character.bodies.crouched_m if is_crouched else profile.height
    length_m, pivot_m = _boom_m(character)
    pivot_m = pivot_m * height_m / profile.height
    middle_m = height_m / 2
    if pivot_m > middle_m and (ceiling := ray((x, y + middle_m, z), UP, (pivot_m - middle_m) / CLEAR)):
        pivot_m = middle_m + CLEAR * ceiling.distance_m
    if any(look) and (wall := ray((x, y + pivot_m, z), (-look[0], -look[1], -look[2]), length_m / CLEAR)):
        length_m = CLEAR * wall.distance_m
    floor = ray((x, y + middle_m, z), DOWN, y + middle_m - lowest_m)
    return {
        "feet": feet,
        "eye": EYE * height_m,
        "pivot": pivot_m,
        "camera": length_m,
        "floor": y + middle_m - floor.distance_m if floor else lowest_m,
    }
