"""The manifest's one model. `writing` fills it in, `reading` checks a file against it, and `schema` publishes it.

Records are typed dictionaries, so a build writes them without loading this module. A field with a default may be
missing from a file, and is always there after reading.
"""

from typing import Annotated, Any, Literal, NotRequired

from pydantic import AfterValidator, ConfigDict, Field, with_config
from typing_extensions import TypedDict

from gymgen.character.motion.tiers import Tier
from gymgen.character.profile.schema import Profile
from gymgen.core.grid import MOST_CELL

FARTHEST_M = 1e6

Id = Annotated[str, Field(pattern="^[a-z][a-z0-9_]*$")]
Metres = Annotated[float, Field(ge=-FARTHEST_M, le=FARTHEST_M)]
Length = Annotated[float, Field(ge=0, le=FARTHEST_M)]
Vector = Annotated[list[Metres], Field(min_length=3, max_length=3)]
Facing = Literal["+x", "-x", "+z", "-z"]


def about(description: str, **rules: Any) -> Any:
    return Field(description=description, **rules)


# Later releases add fields without a new version, so unknown ones are passed over.
@with_config(ConfigDict(extra="ignore", allow_inf_nan=False))
class Record(TypedDict):
    pass


class GridRecord(Record):
    """What the geometry is snapped to."""

    size: Annotated[float, about("The designer's grid.", ge=1e-3, le=100)]
    fine: Annotated[
        float,
        about(
            "The fine grid. It divides `size` exactly: by at most 16, unless a typed size needs more.", ge=1e-7, le=100
        ),
    ]


class MetricRecord(Record):
    """One row of the metrics sheet."""

    id: Annotated[Id, about("Its name.")]
    value: Annotated[Metres | None, about("After snapping. Null where it does not apply to the character.")]
    raw: Annotated[Metres | None, about("Before snapping.")]
    unit: Annotated[str, about("m, s, deg and so on.")]
    rule: Annotated[str, about("How it was worked out, in words.")]
    group: Annotated[str, about("Its heading on the sheet.", default="")]
    on_fine_grid: Annotated[bool, about("The designer's grid was too coarse to hold it.", default=False)]
    measured: Annotated[bool, about("It rests on the profile's `[measured]` table.", default=False)]


class ColliderRecord(Record):
    """A convex collider, in its piece's space."""

    shape: Annotated[Literal["box", "hull"], about("A box is just its bounds.")]
    min: Annotated[Vector, about("The least corner of its bounds.")]
    max: Annotated[Vector, about("The greatest corner of its bounds.")]
    points: Annotated[list[Metres], about("Of a hull: x, y and z for each point.", default=[])]
    triangles: Annotated[list[int], about("Of a hull: three points for each, anticlockwise from outside.", default=[])]
    part: NotRequired[Annotated[Id, about("The child node that it belongs to, if the piece has one for each part.")]]


def _whole(collider: ColliderRecord) -> ColliderRecord:
    if collider["shape"] == "box":
        if any(low >= high for low, high in zip(collider["min"], collider["max"], strict=True)):
            raise ValueError("it has no volume")
        return collider
    points = collider["points"]
    corners = collider["triangles"]
    are_triples = not len(points) % 3 and not len(corners) % 3
    if not (corners and are_triples and all(0 <= 3 * corner < len(points) for corner in corners)):
        raise ValueError("its points and triangles do not match")
    return collider


Colliders = list[Annotated[ColliderRecord, AfterValidator(_whole)]]


class SocketRecord(Record):
    """Two pieces join where a socket of each is at one point, and they face each other."""

    id: Annotated[Id, about("Its name within the piece.")]
    at: Annotated[Vector, about("From the piece's pivot.")]
    facing: Annotated[Facing, about("The way out of the piece.")]


class VerdictRecord(Record):
    tier: Annotated[Tier, about("The label.")]
    speed: Annotated[float, about("The run-up at which it is passed, or the most that was allowed for.", gt=0, le=1000)]
    needs: Annotated[list[str], about("The abilities with which it is passed.")]
    measured: Annotated[bool, about("The tier rests on the profile's `[measured]` table.", default=False)]
    by_controller: Annotated[
        bool, about("It holds in the profile's `controller`, and may not in another.", default=False)
    ]


class CastVerdictRecord(VerdictRecord):
    """The verdict for one member of a cast."""

    name: Annotated[str, about("That of a profile in `cast`.")]


class ClaimRecord(VerdictRecord):
    """An obstacle, and its verdict for the main character."""

    kind: Annotated[str, about("gap, ledge, step, slope, stairs, door, corridor, ceiling, headroom or chimney.")]
    size: Annotated[Length, about("The length that decides it; for a slope, degrees.")]
    rise: Annotated[Metres, about("A gap's landing above its take-off, or a chimney's height.", default=0)]
    span: Annotated[Length, about("The gap under a `headroom` ceiling, or the tread of `stairs`.", default=0)]
    ramped: Annotated[bool, about("These `stairs` collide as a ramp.", default=False)]
    jump: Annotated[bool, about("The player may jump.")]
    by: NotRequired[Annotated[list[CastVerdictRecord], about("With a cast, the verdict for each member.", default=[])]]


class TrialRecord(ClaimRecord):
    """A claim that any controller can test: stand at `start`, and run straight at `goal`."""

    id: Annotated[Id, about("Its name.")]
    station: Annotated[str, about("The station that it is in.")]
    start: Annotated[Vector, about("Where the feet start.")]
    goal: Annotated[Vector, about("Where the feet must get to.")]


class PieceRecord(Record):
    """A piece of the kit. Its pivot is its footprint's corner with the least x and z, at floor height."""

    id: Annotated[Id, about("Its name, which says its role and not its size.")]
    summary: Annotated[str, about("What it is, in words.", default="")]
    curved: Annotated[bool, about("Some of its corners are off the fine grid.")]
    solid: Annotated[bool, about("It collides.", default=True)]
    material: Annotated[str, about("An id in `materials`.", default="")]
    min: Annotated[Vector, about("The least corner of its bounds.")]
    max: Annotated[Vector, about("The greatest corner of its bounds.")]
    files: Annotated[list[str], about("The files that hold it.")]
    tier: Annotated[Tier | None, about("That of the hardest of its limits.", default=None)]
    limits: Annotated[list[ClaimRecord], about("What a character must manage in order to use it.", default=[])]
    sockets: Annotated[list[SocketRecord], about("Where it joins other pieces.")]
    colliders: Annotated[Colliders, about("What it collides as.")]


class SpawnRecord(Record):
    """Where the player starts."""

    at: Annotated[Vector, about("Where the feet are.")]
    facing: Annotated[Facing, about("The way to look.")]


class StationRecord(SpawnRecord):
    """Where to stand to see a station from its approach."""

    id: Annotated[Id, about("Its name, and that of its node.")]


class PlacementRecord(Record):
    """A mesh of a level. Turn its colliders by `yaw`, and then move them to `at`."""

    id: Annotated[Id, about("Its name, and that of its node.")]
    station: Annotated[str, about("The group that it is in.")]
    piece: Annotated[str | None, about("The piece of the kit that it is a copy of, if any.")]
    at: Annotated[Vector, about("Where its pivot is.")]
    yaw: Annotated[Literal[0, 90, 180, 270], about("Degrees about +Y, from +Z toward +X.")]
    solid: Annotated[bool, about("It collides.")]
    material: Annotated[str, about("An id in `materials`.")]
    colliders: Annotated[Colliders, about("What it collides as, in its own space.")]


class RoomRecord(Record):
    """A room of a level. Its box is its footprint, from its floor to the top of its last storey."""

    id: Annotated[Id, about("Its name in plain letters, as the ids of its nodes have it.")]
    name: Annotated[str, about("Its name as the plan spells it.", default="")]
    min: Annotated[Vector, about("The least corner of its box.")]
    max: Annotated[Vector, about("The greatest corner of its box.")]


class GoalRecord(Record):
    """A place that the player is meant to reach."""

    id: Annotated[Id, about("The name of its node: `goal_` and that of its room.")]
    at: Annotated[Vector, about("Where the feet are.")]


LinkRecord = TypedDict(
    "LinkRecord",
    {
        "id": Annotated[Id, about("The group that its placements and trials are in.")],
        "from": Annotated[Id, about("A room.")],
        "to": Annotated[Id, about("The other room.")],
        "by": Annotated[str, about("Its kind, as in the plan.")],
        "tier": Annotated[Tier, about("That of its hardest move.")],
        "needs": Annotated[str | None, about("The ability that it is impossible without, if it is a gate.")],
        "moves": Annotated[int, about("How many jumps, blocks or straight legs it has.")],
        "size": Annotated[Length, about("Of its hardest move.")],
        "at": Annotated[Vector, about("Where its first trial, or its connector, ends.")],
    },
)
LinkRecord.__doc__ = "How two rooms of a level are joined, as it was built."


class MarkerRecord(Record):
    """An empty node that the game is to give a meaning to."""

    id: Annotated[Id, about("Its name: `spawn_NAME`, `gives_ABILITY`, or `link_`, a link's id and which end it is.")]
    at: Annotated[Vector, about("Where the feet are.")]


class ConnectorRecord(Record):
    """Two places between which the game must carry the player, as by a ladder or a lift."""

    id: Annotated[Id, about("That of its link.")]
    start: Annotated[Vector, about("Where the feet are when it is entered.")]
    end: Annotated[Vector, about("Where the feet are when it is left.")]
    two_way: Annotated[bool, about("It also goes from `end` to `start`.")]


class LevelRecord(Record):
    """A level that was made from a plan."""

    id: Annotated[Id, about("Its name, and that of its files in `levels`.")]
    spawn: Annotated[SpawnRecord, about("In the room that has `spawn`.")]
    goals: Annotated[list[GoalRecord], about("One in each room that has `goal`.")]
    rooms: Annotated[list[RoomRecord], about("Its rooms.")]
    links: Annotated[list[LinkRecord], about("Its links, in the plan's order.")]
    placements: Annotated[list[PlacementRecord], about("Each is a copy of a piece of the kit.")]
    trials: Annotated[list[TrialRecord], about("One for each jump, block or straight leg of each link.")]
    connectors: NotRequired[Annotated[list[ConnectorRecord], about("One for each link that carries.", default=[])]]
    markers: NotRequired[Annotated[list[MarkerRecord], about("All but the spawn and the goals.", default=[])]]


class MaterialRecord(Record):
    """A material of the meshes."""

    id: Annotated[Id, about("Its name in every file.")]
    srgb: Annotated[list[int], about("Red, green and blue, from 0 to 255.")]
    grid: Annotated[bool, about("It has the grid texture.")]


class GateRecord(Record):
    """The sizes of an obstacle that let only one member of a cast through."""

    kind: Annotated[str, about("The kind of obstacle.")]
    name: Annotated[str, about("Who gets through.")]
    min: Annotated[float, about("The least such size.")]
    max: Annotated[float, about("The greatest such size.")]
    size: Annotated[float, about("The one to build.")]


class ModelRecord(Record):
    """A static mesh of an Unreal pack."""

    name: Annotated[str, about("That of its asset.")]
    path: Annotated[str, about("Its file.")]
    group: Annotated[str, about("kit or gym.")]
    hulls: Annotated[int, about("How many `UCX_` hulls its file has.")]
    materials: Annotated[list[str], about("Ids in `materials`.", default=[])]


class KeptSizeRecord(Record):
    """A size that a kept kit was made to."""

    id: Annotated[Id, about("That of a metric.")]
    value: Annotated[Annotated[float, Field(gt=0, le=10_000)] | None, about("Its value then.")]


class KeptTierRecord(Record):
    """The tier that a kept piece was made for."""

    id: Annotated[Id, about("That of a piece.")]
    tier: Annotated[Tier, about("Its tier then.")]


class KeptKitRecord(Record):
    """A kit that was made for an earlier profile."""

    subdivisions: Annotated[int, about("Of the grid, into the fine grid that it was made on.", ge=1, le=MOST_CELL)]
    sizes: Annotated[list[KeptSizeRecord], about("The metrics that it was made to.")]
    tiers: Annotated[list[KeptTierRecord], about("What each piece was made for.")]
    left_over: NotRequired[Annotated[bool, about("It was not kept on request: the kit was left out of a build.")]]


class FormerPieceRecord(Record):
    """A piece that no level places any more. It is in the kit while its level is, for copies of that level."""

    id: Annotated[Id, about("That of a piece.")]
    replaced_by: Annotated[Id, about("The piece that its level has in its place, which has another origin.")]
    at: Annotated[Vector, about("Where those copies have its pivot.")]
    yaw: Annotated[Literal[0, 90, 180, 270], about("How they have it turned, as in a placement.")]


class FileRecord(Record):
    """A file that gymgen wrote, and may replace while it is unchanged."""

    path: Annotated[str, about("From this file's folder, with forward slashes.")]
    sha256: Annotated[str, about("Of its bytes as written.")]


class PackRecord(Record, total=False):
    """What only an engine's pack has."""

    engine: Annotated[str | None, about("The engine that this is a pack for.", default=None)]
    models: Annotated[list[ModelRecord], about("In an Unreal pack, each static mesh.", default=[])]
    showroom_length: Annotated[float | None, about("In a Blender pack, that of kit.glb along +Z.", default=None)]


class MetricsRecord(Record):
    """What `gymgen metrics` prints as JSON."""

    profile: Annotated[Profile, about("The main character, with every setting resolved.")]
    cast: NotRequired[
        Annotated[list[Profile], about("All who share the kit, if several do.", max_length=8, default=[])]
    ]
    gates: NotRequired[Annotated[list[GateRecord], about("Sizes that tell the cast apart.", default=[])]]
    grid: Annotated[GridRecord, about("The grid.")]
    metrics: Annotated[list[MetricRecord], about("The metrics sheet.")]


class ManifestRecord(PackRecord, MetricsRecord):
    """A gymgen build, in metres, seconds and degrees. A point is x, y and z: right-handed, with +Y up."""

    format: Annotated[Literal["gymgen-manifest"], about("What this file is.")]
    version: Annotated[Literal[1], about("Of the format. Adding a field does not change it.")]
    materials: Annotated[list[MaterialRecord], about("Every material.", default=[])]
    pieces: Annotated[list[PieceRecord], about("The kit.")]
    spawn: Annotated[SpawnRecord, about("In the gym.")]
    stations: Annotated[list[StationRecord], about("The gym's stations.", default=[])]
    placements: Annotated[list[PlacementRecord], about("The gym's meshes.")]
    trials: Annotated[list[TrialRecord], about("The gym's claims.")]
    levels: NotRequired[Annotated[list[LevelRecord], about("The levels made from plans.", default=[])]]
    former_pieces: NotRequired[
        Annotated[list[FormerPieceRecord], about("Pieces that are kept for copies of levels.", default=[])]
    ]
    kept_kit: NotRequired[Annotated[KeptKitRecord | None, about("Where an earlier kit was kept.", default=None)]]
    files: Annotated[list[FileRecord], about("The other files of the build.")]


class ChosenSizeRecord(Record):
    id: Annotated[Id, about("The name of a size that can be chosen.")]
    value: Annotated[float, about("As built.")]
    unit: Annotated[str, about("m or deg.")]


class OneOffRecord(PieceRecord):
    """What `gymgen piece` writes beside its files."""

    format: Annotated[Literal["gymgen-piece"], about("What this file is.")]
    version: Annotated[int, about("Of the format.", default=1)]
    sizes: Annotated[list[ChosenSizeRecord], about("Each size that can be chosen.", default=[])]
    hashes: Annotated[list[FileRecord], about("The piece's other files.")]
