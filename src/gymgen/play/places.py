"""The places that the menu offers, in words, and the ground that belongs to each."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from gymgen.character.motion.tiers import Obstacle, Tier, Verdict, tier_words
from gymgen.character.profile.schema import Profile
from gymgen.core.json_text import JsonObject
from gymgen.core.units import Units
from gymgen.proof.audit.report.titles import FINDING_TITLES
from gymgen.proof.audit.routes.findings.finding import Finding, ShownMove
from gymgen.proof.audit.routes.goals import Goal
from gymgen.proof.audit.routes.result import Audit
from gymgen.world.geometry.mesh import Floats
from gymgen.world.geometry.solids import Point, Span
from gymgen.world.kit.placement import FACINGS
from gymgen.world.level import Group, Level, Trial

DOTS_OF_A_LINE = 60
DOTS_OF_A_RING = 24


class Attempt(NamedTuple):
    """A part of a replay that the character plays for itself."""

    start: Point
    goal: Point
    verdict: Verdict
    may_jump: bool


Lap = Attempt | Sequence[Point]  # The other kind is followed along its line, at a run.


class Place(NamedTuple):
    id: str
    words: str
    at: Point
    yaw: float = 0
    tier: Tier | None = None
    replay: Sequence[Lap] = ()
    ground: tuple[Span, Span] | None = None  # Whoever stands there, at the height of `at`, is at this place.
    move: ShownMove | None = None  # What a finding or a goal is about. For a spot, both of its ends are the spot.
    reason: str = ""  # Why a goal is not sure.

    @property
    def caption(self) -> str:
        """The words that stay on screen once the player has gone there. A room or a station has none."""
        if not (self.move or self.replay):
            return ""
        return f"{self.words}. {self.reason}" if self.reason else self.words

    def holds(self, feet: Point, *, within_m: float) -> bool:
        if not self.ground or abs(feet[1] - self.at[1]) > within_m:
            return False
        return all(low <= each <= high for each, (low, high) in zip(feet[::2], self.ground, strict=True))

    def marks(self, profile: Profile) -> list[Point]:
        """Returns the dots that draw its move: an arc with a ring at its end, or for a spot, a ring and a post."""
        if not self.move:
            return []
        start, end = self.move
        is_a_spot = np.array_equal(start, end)
        line = np.array([end, np.add(end, (0, profile.height, 0))]) if is_a_spot else self.move.line
        along = np.linspace(0, len(line) - 1, DOTS_OF_A_LINE)
        dots = np.column_stack([np.interp(along, np.arange(len(line)), axis) for axis in line.T])
        angles = np.linspace(0, math.tau, DOTS_OF_A_RING, endpoint=False)
        ring = end + profile.radius * np.column_stack([np.cos(angles), np.zeros_like(angles), np.sin(angles)])
        return [point_of(each) for each in (*dots, *ring)]

    def record(self) -> JsonObject:
        return {"id": self.id, "words": self.words, "tier": self.tier, "replays": bool(self.replay)}


class Heading(NamedTuple):
    """A part of the menu."""

    title: str
    place: Place | None
    entries: Sequence[Place] = ()
    note: str = ""  # On what the entries leave out.


def _obstacle_words(units: Units, obstacle: Obstacle) -> str:
    size = units.show(obstacle.size, obstacle.measure)
    rise = units.show(abs(obstacle.rise_m))
    span = units.show(obstacle.span_m)
    if obstacle.kind == "stairs":
        flight = f"{size} risers on {span} treads"
        return f"{flight}, as a ramp" if obstacle.ramped else flight
    if obstacle.kind == "headroom":
        return f"{span} gap under a {size} ceiling"
    if obstacle.kind == "chimney":
        return f"{size} chimney, {rise} high"
    if obstacle.rise_m:
        return f"{size} {obstacle.kind} to {rise} {'higher' if obstacle.rise_m > 0 else 'lower'}"
    return f"{size} {obstacle.kind}"


def trial_words(level: Level, trial: Trial) -> str:
    lead = level.cast.lead
    obstacle = _obstacle_words(lead.profile.notation, trial.obstacle)
    label = f"{obstacle}: {tier_words(trial.obstacle.kind, trial.verdict.tier)}"
    means = lead.means_of(trial.verdict)
    return f"{label} ({means})" if means else label


def _around(points: Sequence[Point], margin_m: float) -> tuple[Span, Span]:
    x, _, z = zip(*points, strict=True)
    return (min(x) - margin_m, max(x) + margin_m), (min(z) - margin_m, max(z) + margin_m)


def _toward(start: Point, goal: Point) -> float:
    return math.atan2(goal[0] - start[0], goal[2] - start[2])


def _trial_place(level: Level, trial: Trial, prefix: str = "") -> Place:
    start = level.grid.point_m(trial.start)
    goal = level.grid.point_m(trial.goal)
    lane = _around([start, goal], 2 * level.cast.lead.profile.radius)
    attempt = Attempt(start, goal, trial.verdict, trial.obstacle.jump)
    words = prefix + trial_words(level, trial)
    return Place(trial.id, words, start, _toward(start, goal), trial.verdict.tier, [attempt], lane)


def _spaced(id: str) -> str:
    return id.replace("_", " ")


def _group_place(level: Level, group: Group, viewpoint: Point, title: str) -> Place:
    corners = [
        viewpoint,
        *(each.start for each in group.trials),
        *(c for each in group.placements for c in each.bounds),
    ]
    yaw = FACINGS.index(group.facing) * math.pi / 2
    ground = _around([level.grid.point_m(each) for each in corners], 0)
    return Place(group.id, title, level.grid.point_m(viewpoint), yaw, ground=ground)


def headings_of(level: Level) -> Iterator[Heading]:
    """A gym's stations with their trials, or a plan's rooms with those of the links that start in them."""
    groups = {group.id: group for group in level.groups}
    rooms = {room.group: room for room in level.rooms}
    onward: dict[str, list[Place]] = {room.id: [] for room in level.rooms}
    for link in level.links:
        for number, trial in enumerate(groups[link.id].trials, 1):
            count = f" ({number} of {len(link.trials)})" if len(link.trials) > 1 else ""
            prefix = f"To {_spaced(level.room_names[link.end])}{count}, "
            onward[link.start].append(_trial_place(level, trial, prefix))
    for group in level.groups:
        if group.is_destination and group.viewpoint:
            room = rooms.get(group.id)
            title = _spaced(room.name if room else group.id)
            entries = onward[room.id] if room else [_trial_place(level, trial) for trial in group.trials]
            yield Heading(title, _group_place(level, group, group.viewpoint, title), entries)


def point_of(point: Floats) -> Point:
    x, y, z = point.tolist()
    return x, y, z


def _goal_place(audit: Audit, goal: Goal, number: int, room_names: Mapping[str, str]) -> Place:
    """Returns a goal's place, whose replay follows its route. The character makes each jump onto a floor itself."""
    laps: list[Lap] = []
    for points, crossing in goal.lines:
        if crossing and crossing.kind in ("jump", "mantle") and not crossing.is_touch:
            laps.append(Attempt(point_of(crossing.start), point_of(crossing.end), crossing.verdict, may_jump=True))
        else:
            laps.append([point_of(each) for each in points])
    room = goal.name.removeprefix("goal_")
    words = f"{_spaced(room_names.get(room, room))}: {goal.tier}"
    spot = audit.standing_place(goal.at)
    move = (None if goal.is_sure else audit.move_for(goal)) or ShownMove(spot, spot)
    reason = audit.reason_for(goal)
    return Place(f"goal-{number}", words, point_of(spot), tier=goal.tier, replay=laps, move=move, reason=reason)


def _finding_place(audit: Audit, finding: Finding, number: int) -> Place:
    words = f"{number}. {finding.message}"
    spot = audit.standing_place(finding.at)
    return Place(f"finding-{number}", words, point_of(spot), move=finding.move or ShownMove(spot, spot))


def audit_headings(audit: Audit, room_names: Mapping[str, str]) -> Iterator[Heading]:
    """Yields the goals, each with its route, and then the findings, numbered as `gymgen audit` prints them."""
    goals = [_goal_place(audit, goal, number, room_names) for number, goal in enumerate(audit.goals, 1)]
    if goals:
        yield Heading("Goals", None, goals)
    numbered_places = enumerate(audit.forbidden, len(goals) + 1)
    if forbidden := [_goal_place(audit, place, number, room_names) for number, place in numbered_places]:
        yield Heading("Forbidden places", None, forbidden)
    for kind, title in FINDING_TITLES.items():
        numbered = enumerate(audit.listed, 1)
        places = [_finding_place(audit, finding, number) for number, finding in numbered if finding.kind == kind]
        more = sum(finding.kind == kind for finding in audit.shown) - len(places)
        if places:
            yield Heading(
                title, None, places, f"The report of gymgen audit has {more} more, all smaller." if more else ""
            )
