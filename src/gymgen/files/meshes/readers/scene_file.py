"""The model of a `.gymscene` file: the colliders and markers of an engine's scene, as its exporter lists them.

An exporter says only what the engine holds. docs/scenes.md describes each field.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, ValidationError

from gymgen.core.errors import refusal
from gymgen.world.scene import Axes

VERSION = 1
Vector = Annotated[list[float], Field(min_length=3, max_length=3)]
Matrix = Annotated[list[float], Field(min_length=12, max_length=12)]  # The x, y and z axes, and then the origin.
Body = Literal["static", "moving", "loose", "character", "trigger", "drawn"]
EVERY_LAYER = 2**32 - 1


class _Record(BaseModel):
    model_config = ConfigDict(extra="ignore", allow_inf_nan=False, frozen=True)  # A later release may add fields.


class SceneShape(_Record):
    type: Literal["box", "sphere", "capsule", "cylinder", "convex", "mesh", "heights", "plane"]
    size: Vector = [1, 1, 1]
    radius: float = 0.5
    height: float = 2  # Along y, with any caps.
    points: list[float] = []
    triangles: list[NonNegativeInt] | None = None  # Without these, each three points are one.
    is_two_sided: bool = False
    columns: int = Field(default=2, ge=2)  # Samples along x.
    heights: list[float | None] = []
    holes: list[NonNegativeInt] = []  # The numbers of the squares that are left out, row by row.


class SceneCollider(_Record):
    shape: NonNegativeInt
    matrix: Matrix  # From the shape's own space to the world's.
    material: str = ""


class SceneObject(_Record):
    name: str
    parent: int = -1  # The number of an earlier object, or -1.
    at: Vector = [0, 0, 0]
    groups: list[str] = []
    body: Body = "static"
    colliders: list[SceneCollider] = []
    layer: int = EVERY_LAYER
    mask: int = EVERY_LAYER
    is_start: bool = False
    is_hidden: bool = False
    is_camera: bool = False
    scripts: list[NonNegativeInt] = []
    is_animated: bool = False
    pushes: bool = False
    moves: list[Matrix] = []


class SceneFile(_Record):
    gymscene: int
    unit: float = Field(default=1, gt=0)  # In metres.
    up: Literal["y", "z"] = "y"
    is_left_handed: bool = False
    are_faces_reversed: bool = False
    objects: list[SceneObject]
    shapes: list[SceneShape] = []
    scripts: list[str] = []
    warnings: list[str] = []

    @property
    def axes(self) -> Axes:
        return Axes(self.unit, self.up, self.is_left_handed, is_an_editors=True)


class _Version(_Record):
    gymscene: int


def _faults_of_shape(shape: SceneShape) -> Iterator[str]:
    points, spare_numbers = divmod(len(shape.points), 3)
    if spare_numbers:
        yield "points: each point needs three numbers"
    corners = range(points) if shape.triangles is None else shape.triangles
    if shape.type == "mesh" and len(corners) % 3:
        yield "triangles: each triangle needs three points"
    if max(corners, default=-1) >= points:
        yield f"triangles: there is no point {max(corners)}"
    rows, spare_heights = divmod(len(shape.heights), shape.columns)
    if shape.type == "heights" and (spare_heights or rows < 2):
        yield f"heights: they must fill two or more rows of {shape.columns}"
    if shape.holes and max(shape.holes) >= (rows - 1) * (shape.columns - 1):
        yield f"holes: there is no square {max(shape.holes)}"


def _faults(scene: SceneFile) -> Iterator[str]:
    """Yields each field that does not agree with another, and how."""
    for number, shape in enumerate(scene.shapes):
        yield from (f"shapes.{number}.{fault}" for fault in _faults_of_shape(shape))
    for number, each in enumerate(scene.objects):
        if (shape_number := max((collider.shape for collider in each.colliders), default=-1)) >= len(scene.shapes):
            yield f"objects.{number}.colliders: there is no shape {shape_number}"
        if (script_number := max(each.scripts, default=-1)) >= len(scene.scripts):
            yield f"objects.{number}.scripts: there is no script {script_number}"


def scene_file_of(text: str, path: Path) -> SceneFile:
    """Returns the scene in some text. It raises `ValueError`, with the field that is at fault, if that is damaged."""
    try:
        # The version comes first, since a later one may have changed any other field.
        if (version := _Version.model_validate_json(text).gymscene) > VERSION:
            what = f"it is version {version} of the format, and this gymgen reads version {VERSION}"
            raise refusal(path, what, "upgrade gymgen")
        scene = SceneFile.model_validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))
        raise ValueError(f"{where}: {first['msg']}" if where else first["msg"]) from None
    if fault := next(_faults(scene), None):
        raise ValueError(fault)
    return scene
