"""Points and vectors seen from above: arrays whose last axis is x and z."""

import numpy as np

from gymgen.proof.audit.arrays import Array
from gymgen.world.geometry.mesh import Floats

NO_LENGTH = 1e-9  # A shorter vector is only float error, so its direction means nothing.


def xz_of(points: Floats) -> Floats:
    """Returns a view of points in space without their heights."""
    return points[..., ::2]


def with_heights(xz: Floats, y: Array) -> Floats:
    """Returns (n, 3) points in space from (n, 2) points seen from above and their heights."""
    return np.stack([xz[:, 0], y, xz[:, 1]], axis=1)


def along(origins: Floats, vectors: Floats, shares: Floats) -> Floats:
    """Returns the (..., n, 2) points at some (..., n) shares of each of n vectors from its origin."""
    # numpy is several times slower if its innermost loop is over only two coordinates.
    by_axis = [origins[:, axis] + vectors[:, axis] * shares for axis in (0, 1)]
    return np.moveaxis(np.array(by_axis), 0, -1)


def lengths(vectors: Floats) -> Floats:
    return np.asarray(np.sqrt(vectors[..., 0] ** 2 + vectors[..., 1] ** 2))  # Several times quicker than hypot.


def directions(vectors: Floats) -> Floats:
    """Returns the vectors scaled to a length of 1. One with no length gets +X."""
    length = lengths(vectors)[..., None]
    return np.where(length > NO_LENGTH, vectors / np.maximum(length, NO_LENGTH), (1.0, 0.0))


def leftward(headings: Floats) -> Floats:
    """Returns the vectors turned a quarter to the left."""
    return np.asarray(headings[..., ::-1] * (1, -1))


def dots(first: Floats, second: Floats) -> Floats:
    """Returns the dot product of each pair of vectors."""
    return np.asarray(first[..., 0] * second[..., 0] + first[..., 1] * second[..., 1])
