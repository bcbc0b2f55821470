"""The manifest as it is read back. `manifest.schema.json` is generated from these models."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from gymgen.core.errors import BadValue, GymgenError, refusal
from gymgen.core.format import FORMAT, MANIFEST, VERSION
from gymgen.core.text import read_text
from gymgen.motion.tiers import Tier
from gymgen.profile.consistency import conflicts
from gymgen.profile.schema import JUMP, Profile

LARGEST_MANIFEST_BYTES = 32 * 1024 * 1024
FARTHEST_M = 1e6

Id = Annotated[str, Field(pattern="^[a-z][a-z0-9_]*$")]
Metres = Annotated[float, Field(ge=-FARTHEST_M, le=FARTHEST_M)]
Vector = Annotated[list[Metres], Field(min_length=3, max_length=3, description="x, y, z in metres; +Y is up.")]
Facing = Literal["+x", "-x", "+z", "-z"]


class Record(BaseModel):
    # Later releases add fields without a new version, so unknown ones are passed over.
    model_config = ConfigDict(frozen=True, extra="ignore", allow_inf_nan=False, defer_build=True)


class Grid(Record):
    """`fine` divides `size` exactly, by at most 16."""

    size: Annotated[float, Field(ge=1e-3, le=100)]
    fine: Annotated[float, Field(ge=1e-5, le=100)]


class Metric(Record):
    """`value` is `raw` after snapping. Both are null where the metric does not apply to the character."""

    id: Id
    value: Metres | None
    raw: Metres | None
    unit: str
    rule: str
    group: str = ""
    on_fine_grid: bool = False
    measured: bool = False


class Collider(Record):
    """Convex, in its piece's space. A hull lists x, y, z for each point, and three indices for each triangle."""

    shape: Literal["box", "hull"]
    min: Vector
    max: Vector
    points: list[Metres] = []
    triangles: list[int] = []

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        corners, left_over = divmod(len(self.points), 3)
        is_sound = not left_over and not len(self.triangles) % 3 and all(0 <= i < corners for i in self.triangles)
        if self.shape == "hull" and not (self.triangles and is_sound):
            raise ValueError("its points and triangles do not match")
        return self


class Socket(Record):
    id: Id
    at: Vector
    facing: Facing


class Verdict(Record):
    """`measured` is true where the tier rests on the profile's `[measured]` table."""

    tier: Tier
    speed: Annotated[float, Field(gt=0, le=1000)]
    needs: list[str]
    measured: bool = False


class CastVerdict(Verdict):
    name: str


class Claim(Verdict):
    """`span` is the gap under a `headroom` ceiling, or the tread of `stairs`, which are `ramped` if they collide so."""

    kind: str
    size: Annotated[float, Field(ge=0, le=FARTHEST_M)]
    rise: Metres = 0
    span: Annotated[float, Field(ge=0, le=FARTHEST_M)] = 0
    ramped: bool = False
    jump: bool
    by: list[CastVerdict] = []


class Trial(Claim):
    """Stand at `start`, and run straight at `goal`."""

    id: Id
    station: str
    start: Vector
    goal: Vector


class Piece(Record):
    """`limits` are what a character must manage to use it, and `tier` is the hardest of them."""

    id: Id
    summary: str = ""
    curved: bool
    solid: bool = True
    material: str = ""
    min: Vector
    max: Vector
    files: list[str]
    tier: Tier | None = None
    limits: list[Claim] = []
    sockets: list[Socket]
    colliders: list[Collider]


class ChosenSize(Record):
    id: Id
    value: float
    unit: str


class OneOff(Piece):
    """The record that `gymgen piece` writes beside its files."""

    format: Literal["gymgen-piece"]
    sizes: list[ChosenSize] = []
    hashes: list["File"]


class Spawn(Record):
    at: Vector
    facing: Facing


class Station(Spawn):
    """Where to stand to see a station from its approach."""

    id: Id


class Placement(Record):
    """A mesh of the gym, named `id`. Turn its colliders by `yaw` degrees about +Y (+Z toward +X), then move to `at`."""

    id: Id
    station: str
    piece: str | None
    at: Vector
    yaw: Literal[0, 90, 180, 270]
    solid: bool
    material: str
    colliders: list[Collider]


class Material(Record):
    id: Id
    srgb: list[int]
    grid: bool


class Gate(Record):
    """Sizes from `min` to `max` let only `name` through. `size` is the one to build."""

    kind: str
    name: str
    min: float
    max: float
    size: float


class Model(Record):
    """A static mesh of an Unreal pack, and how many `UCX_` hulls its file has."""

    name: str
    path: str
    group: str
    hulls: int
    materials: list[str] = []


class KeptSize(Record):
    id: Id
    value: Annotated[float, Field(gt=0, le=10_000)] | None


class KeptTier(Record):
    id: Id
    tier: Tier


class KeptKit(Record):
    """After `--keep-kit`: the metrics that the pieces were made to, and the tier that each was made for."""

    subdivisions: Annotated[int, Field(ge=1, le=16, description="Of the grid, into the fine grid that it was made on.")]
    sizes: list[KeptSize]
    tiers: list[KeptTier]


class File(Record):
    path: str
    sha256: str


class Manifest(Record):
    """A gymgen build, in metres, seconds and degrees; right-handed, with +Y up."""

    format: Literal["gymgen-manifest"]
    version: Literal[1]
    engine: str | None = None
    models: list[Model] = []
    showroom_length: Annotated[float | None, Field(description="Of kit.glb along +Z, in a Blender pack.")] = None
    profile: Profile
    cast: Annotated[list[Profile], Field(max_length=8)] = []
    gates: list[Gate] = []
    grid: Grid
    metrics: list[Metric]
    materials: list[Material] = []
    pieces: list[Piece]
    spawn: Spawn
    stations: list[Station] = []
    placements: list[Placement]
    trials: list[Trial]
    kept_kit: KeptKit | None = None
    files: list[File]

    @model_validator(mode="after")
    def _profiles_make_sense(self) -> Self:
        for profile in (self.profile, *self.cast):
            if len({getattr(profile, key) is None for key in JUMP}) > 1:
                raise ValueError("a profile has only part of a jump")
            if profile.unit not in profile.notation.lengths:
                raise ValueError("a profile's unit is not known")
            for conflict in conflicts(profile):
                raise ValueError(conflict.what)
        if any(verdict.name not in [each.name for each in self.cast] for trial in self.trials for verdict in trial.by):
            raise ValueError("a trial names a character who is not in the cast")
        return self


def schema_text() -> str:
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **Manifest.model_json_schema()}
    for table in schema["$defs"].values():
        table.pop("additionalProperties", None)  # A later release may add to any of them.
    return json.dumps(schema, indent=1) + "\n"


def _damaged(path: Path, how: str) -> GymgenError:
    fix = "restore it from version control, or replace it by building again with --force"
    return refusal(path, f"this manifest is damaged ({how})", fix)


def _document(path: Path) -> dict[str, Any]:
    text = read_text(path, where=str(path), most_bytes=LARGEST_MANIFEST_BYTES)
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        is_merging = "\n<<<<<<< " in text
        raise _damaged(path, "it holds a merge conflict" if is_merging else f"it is not JSON: {error}") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise refusal(
            path, "this is not a gymgen manifest", "check the folder: it must be a new one, or one that gymgen built"
        )
    version = document.get("version")
    if isinstance(version, int) and version > VERSION:
        what = f"this manifest is format version {version}, and this gymgen reads up to version {VERSION}"
        raise refusal(path, what, "install a newer gymgen, or build into another folder")
    return document


def read_manifest(place: Path) -> Manifest:
    """`place` is an output folder, or its manifest."""
    path = place / MANIFEST if place.is_dir() else place
    if not path.exists():
        what = f"there is no {MANIFEST} here" if place.is_dir() else "there is no such folder or file"
        raise refusal(place, what, "give a folder that 'gymgen build' wrote")
    try:
        # A profile is strict where a person types it. Here it may hold settings that a later release added.
        return Manifest.model_validate(_document(path), extra="ignore")
    except ValidationError as error:
        first = error.errors()[0]
        cause = first.get("ctx", {}).get("error")
        where = ".".join(map(str, first["loc"]))
        what = cause.what if isinstance(cause, BadValue) else first["msg"]
        raise _damaged(path, f"{where}: {what}" if where else what) from None
