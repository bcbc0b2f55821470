"""What the user asks of an audit. Points are in the file's own unit and axes, as their editor shows them."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from gymgen.world.geometry.mesh import Floats

_UP = {"y": np.eye(3), "z": np.array([(1.0, 0, 0), (0, 0, -1), (0, 1, 0)])}


@dataclass(frozen=True)
class Axes:
    unit_m: float = 1
    up: str = "y"

    def to_metres(self, points: Floats) -> Floats:
        return np.reshape(points.reshape(-1, 3) @ _UP[self.up] * self.unit_m, points.shape)

    def to_file(self, points: Floats) -> Floats:
        return np.reshape(points.reshape(-1, 3) @ _UP[self.up].T / self.unit_m, points.shape)

    def box_in_metres(self, corners: Floats) -> Floats:
        """As its least and its greatest corner."""
        return np.sort(self.to_metres(corners), axis=0)

    def text(self, point_m: Floats) -> str:
        """To about a tenth of a metre, as it is typed."""
        digits = 1 if self.unit_m > 0.1 else 0
        return ",".join(f"{round(each, digits) + 0.0:g}" for each in self.to_file(point_m).tolist())


@dataclass(frozen=True)
class Request:
    axes: Axes = field(default_factory=Axes)
    start: Floats | None = None
    goals: Mapping[str, Floats] = field(default_factory=dict)
    links: Mapping[str, Floats] = field(default_factory=dict)  # Each is (2, 3): from, and to.
    box: Floats | None = None  # (2, 3): opposite corners.
