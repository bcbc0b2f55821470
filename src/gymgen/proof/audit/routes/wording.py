"""The words that the terminal and the report share."""

from gymgen.character.motion.mover import Mover
from gymgen.core.units import Units
from gymgen.proof.audit.grades import Grade
from gymgen.proof.audit.jumping.crossing import Crossing
from gymgen.proof.audit.walking.body import Body
from gymgen.world.scene import Role

TITLES = {
    "lost_route": "Routes that were lost",
    "new_skip": "Skips that opened",
    "one_way": "One-way drops",
    "uncertain_jump": "Jumps that depend on the engine",
    "uncertain_ledge": "Ledges that depend on the engine",
    "uncertain_walk": "Steps, slopes and squeezes that depend on the engine",
    "way_round": "Barriers that a player may steer round",
    "narrow": "Narrow passages",
    "low": "Low passages",
    "unreachable": "Unreachable areas",
}
ROLES: dict[Role, str] = {
    "spawn": "Spawn",
    "goals": "Goals",
    "links": "Links",
    "collision": "Collision meshes",
    "replaced": "Replaced by collision meshes",
    "markers": "Markers, so not solid",
    "not_solid": "Not solid, by name or by flag",
    "ignored": "Ignored",
    "scenery": "Scenery, too far away to matter",
}
NO_START = "There is no start, so no route is judged. Add a node called spawn, or give a start."
SMALLEST_GAP_M = 0.3  # A smaller one is not worth a mention beside a ledge or a drop.


def area_text(units: Units, area_m2: float) -> str:
    return f"{area_m2 / float(units.bare_size('length')) ** 2:,.0f} square {units.length}"


def opening_text(body: Body, width_m: float, grade: Grade) -> str:
    """One that is too narrow and yet may be passed is a sill, or is only narrow at the knee or over the head."""
    if grade is Grade.UNCERTAIN and width_m < body.openings.never:
        return "a squeeze past a wall or a low obstacle"
    return f"a {body.mover.profile.notation.about(width_m)} opening"


def _size_text(units: Units, link: Crossing) -> str:
    gap, rise = (units.about(abs(size_m)) for size_m in (link.gap_m, link.rise_m))
    is_level = abs(link.rise_m) < 0.05
    has_gap = link.gap_m > SMALLEST_GAP_M
    if link.about == "touch":
        return "a jump to touch it" + (f", {gap} out" if has_gap else "") + (f", {rise} up" if link.rise_m > 0 else "")
    if is_level:
        return f"a {gap} gap" if link.gap_m else "a squeeze or a hop past an obstacle"
    if has_gap:
        return f"a {gap} gap to {rise} {'higher' if link.rise_m > 0 else 'lower'}"
    return f"a {rise} {'ledge' if link.rise_m > 0 else 'drop'}"


def crossing_text(mover: Mover, link: Crossing) -> str:
    if link.kind == "walk":
        return link.about
    if link.kind == "link":
        return f"the link {link.about}"
    size = _size_text(mover.profile.notation, link)
    needs = mover.needs_of(link.verdict)
    return f"{size} ({' + '.join(needs)})" if needs else size
