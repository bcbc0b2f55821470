"""The headings that the terminal, the page and `play` share."""

from gymgen.proof.audit.routes.findings.finding import FindingKind
from gymgen.world.scene import Role

# In the order of FINDING_KINDS, so that the numbers of the listed findings count up.
FINDING_TITLES: dict[FindingKind, str] = {
    "lost_route": "Routes that were lost",
    "new_skip": "Skips that opened",
    "trap": "Traps",
    "one_way": "One-way drops",
    "uncertain_jump": "Jumps that depend on the engine",
    "uncertain_ledge": "Ledges that depend on the engine",
    "uncertain_walk": "Steps, slopes and squeezes that depend on the engine",
    "way_round": "Barriers that a player may steer round",
    "narrow": "Narrow passages",
    "low": "Low passages",
    "unreachable": "Unreachable areas",
}
ROLE_TITLES: dict[Role, str] = {
    "spawn": "Spawn",
    "goals": "Goals",
    "forbidden": "Forbidden places",
    "pickups": "Pickups",
    "deadly": "Deadly",
    "links": "Links",
    "doors": "Doors, taken as open",
    "collision": "Collision meshes",
    "replaced": "Replaced by collision meshes",
    "markers": "Markers, so not solid",
    "not_solid": "Not solid, by name or by flag",
    "ignored": "Ignored",
    "scenery": "Scenery, too far away to matter",
}
NO_START = "There is no start, so no route is judged. Add a node called spawn, or give a start."
