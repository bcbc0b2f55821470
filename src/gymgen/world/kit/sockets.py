"""The usual sets of sockets. Each is in the middle of its edge, so that a piece still fits when it is turned."""

from gymgen.core.grid import Grid
from gymgen.world.kit.piece import Socket


def through(grid: Grid, *, width: int, length: int, rise: float = 0) -> tuple[Socket, Socket]:
    middle = grid.middle(width)
    near, far = ("bottom", "top") if rise else ("back", "front")
    return Socket(near, (middle, 0, 0), "-z"), Socket(far, (middle, rise, length), "+z")


def around(grid: Grid, *, width: int, length: int, y: float = 0) -> tuple[Socket, ...]:
    x = grid.middle(width)
    z = grid.middle(length)
    return (
        Socket("back", (x, y, 0), "-z"),
        Socket("front", (x, y, length), "+z"),
        Socket("left", (0, y, z), "-x"),
        Socket("right", (width, y, z), "+x"),
    )


def ends(length: int) -> tuple[Socket, Socket]:
    """A wall's are at the foot of its outer face, since half its thickness is not on the grid."""
    return Socket("left", (0, 0, 0), "-x"), Socket("right", (length, 0, 0), "+x")


def butt_ends(length: int) -> tuple[Socket, Socket]:
    """The far one turns the corner, so that a wall joined there is the one that this stops at."""
    return Socket("left", (0, 0, 0), "-x"), Socket("right", (length, 0, 0), "+z")


def corner_ends(length: int) -> tuple[Socket, Socket]:
    """Those of a piece that turns the corner at its pivot, with a leg of that length each way."""
    return Socket("left", (0, 0, length), "+z"), Socket("right", (length, 0, 0), "+x")


def fractions(module: int) -> tuple[tuple[str, str, int], ...]:
    """The suffix, name and length of each member of a family."""
    return ("", "full", module), ("_half", "half", module // 2), ("_quarter", "quarter", module // 4)
