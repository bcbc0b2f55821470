"""The routes to several goals, arranged so that what they share is listed once."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from gymgen.proof.audit.jumping.crossing import Crossing
from gymgen.proof.audit.routes.goals import Goal


class ListedRoute(NamedTuple):
    goal: Goal
    shared: str  # Says which earlier route it begins as, or is empty.
    first_number: int  # Of the first crossing of its own, counting from 1.
    crossings: Sequence[Crossing]  # Those of its own.


def _shared_text(earlier: Goal, count: int, *, goes_on: bool) -> str:
    extent = "" if count == len(earlier.route) else f", up to move {count}"
    return f"as to {earlier.name}{extent}, and then" if goes_on else f"as to {earlier.name}{extent}"


def listed_routes(goals: Iterable[Goal]) -> Iterator[ListedRoute]:
    """Yields each goal's route, without the crossings at its beginning that an earlier goal's route has."""
    first_to_take: dict[tuple[tuple[int, int], ...], Goal] = {}  # By each beginning of a route, as pairs of spans.
    for goal in goals:
        moves = [(crossing.source, crossing.target) for crossing in goal.route if not crossing.is_touch]
        beginnings = [tuple(moves[:count]) for count in range(1, len(moves) + 1)]
        known = [beginning for beginning in beginnings if beginning in first_to_take]
        own = goal.route[len(known) :]
        shared = _shared_text(first_to_take[known[-1]], len(known), goes_on=bool(own)) if known else ""
        yield ListedRoute(goal, shared, len(known) + 1, own)
        for beginning in beginnings:
            first_to_take.setdefault(beginning, goal)
