"""Takes the summaries of a project's levels, now and as they were accepted, and says what has changed, worst first.

A goal or a finding is known by its node, so one that has only been moved has not changed. With nothing accepted, the
changes are whatever would fail an audit of that level alone.
"""

import enum
import math
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

from gymgen.character.motion.tiers import TIERS
from gymgen.jobs.audits.edits import edits_behind
from gymgen.jobs.audits.summary import FindingSummary, LevelSummary, PlaceSummary
from gymgen.proof.audit.routes.findings.finding import FINDING_KINDS
from gymgen.world.geometry.solids import Point

# How far a finding may shift along its mesh and be the same one, in body heights. Too low, and an edit nearby makes it
# new. Too high, and a new trap passes for an old one.
SAME_FINDING_HEIGHTS = 4
_UNSURE = TIERS.index("uncertain")
_ALWAYS_FAILING = ("lost_route", "new_skip")  # They are found only when an older profile is given to compare with.
Thing = TypeVar("Thing")


class Severity(enum.IntEnum):
    """In the order in which changes are listed."""

    BROKEN = enum.auto()  # A goal is not sure, or a forbidden place is open.
    FAILING_FINDING = enum.auto()
    HARDER = enum.auto()
    NEW_FINDING = enum.auto()
    OTHER = enum.auto()
    BETTER = enum.auto()
    FINDING_GONE = enum.auto()  # It may have been mended, or its floor may now be out of reach.

    @property
    def is_worse(self) -> bool:
        return self <= Severity.HARDER


class LevelChange(NamedTuple):
    severity: Severity
    level: LevelSummary
    message: str
    at: Point | None = None
    steps: int = 0  # How many tiers a place has got worse by.
    goal: str = ""  # The name that the message starts with, if it is about a goal.


def _paired(
    olds: Sequence[Thing],
    news: Sequence[Thing],
    distance: Callable[[Thing, Thing], float],
    key: Callable[[Thing], object],
) -> list[tuple[Thing | None, Thing | None]]:
    """Pairs the things that have one key, nearest first. At an infinite distance, two are not the same thing."""
    news_by_key: dict[object, list[int]] = {}
    for number, new in enumerate(news):
        news_by_key.setdefault(key(new), []).append(number)
    candidates = ((distance(old, news[j]), i, j) for i, old in enumerate(olds) for j in news_by_key.get(key(old), ()))
    old_of: dict[int, int] = {}  # By the number of each new thing.
    unpaired = dict.fromkeys(range(len(olds)))
    for apart, i, j in sorted(candidates):
        if math.isfinite(apart) and i in unpaired and j not in old_of:
            old_of[j] = i
            del unpaired[i]
    pairs: list[tuple[Thing | None, Thing | None]] = [(olds[i], None) for i in unpaired]
    return [*((olds[old_of[j]] if j in old_of else None, new) for j, new in enumerate(news)), *pairs]


def _node_of(name: str) -> str:
    """Returns a name without the number that tells it from its namesakes, since that shifts when one is added."""
    return re.sub(r" \(\d+\)$", "", name)


def _paired_places(
    olds: Sequence[PlaceSummary], news: Sequence[PlaceSummary]
) -> list[tuple[PlaceSummary | None, PlaceSummary | None]]:
    """Pairs places by their nodes, and then those that were only renamed."""
    by_node = _paired(olds, news, lambda old, new: math.dist(old.at, new.at), key=lambda place: _node_of(place.name))
    gone = [old for old, new in by_node if old and not new]
    added = [new for old, new in by_node if new and not old]
    return [*(pair for pair in by_node if all(pair)), *_paired(gone, added, lambda *_: 0, key=lambda place: place.at)]


def _goal_change(
    accepted: LevelSummary, level: LevelSummary, old: PlaceSummary | None, new: PlaceSummary
) -> LevelChange | None:
    grade = TIERS.index(new.tier)
    if not old:
        severity = Severity.BROKEN if grade >= _UNSURE else Severity.OTHER
        return LevelChange(severity, level, f"{new.name} is {new.tier}. {new.reason}".rstrip(), new.at, grade, new.name)
    steps = grade - TIERS.index(old.tier)
    if not steps:
        return None
    text = f"{new.name} was {old.tier}, and is now {new.tier}."
    if steps < 0:
        return LevelChange(Severity.BETTER, level, text, new.at, goal=new.name)
    causes = list(edits_behind(accepted, level, old, new))
    if grade < _UNSURE:
        message = " ".join([text, *causes, f"The hardest move is {new.hardest}."])
        return LevelChange(Severity.HARDER, level, message, new.at, steps, new.name)
    old_way = [f"The hardest move of its old route was {old.hardest}."] if old.hardest and not causes else []
    message = " ".join([text, *causes, new.reason, *old_way])
    return LevelChange(Severity.BROKEN, level, message, new.at, steps, new.name)


def _forbidden_change(level: LevelSummary, old: PlaceSummary | None, new: PlaceSummary) -> LevelChange | None:
    steps = TIERS.index(old.tier if old else "impossible") - TIERS.index(new.tier)
    if not steps:
        return None
    state = f"was {old.tier}, and is now {new.tier}" if old else f"is {new.tier}"
    if steps < 0:
        return LevelChange(Severity.BETTER, level, f"The forbidden place {new.name} {state}.", new.at)
    way = f" Its way is by {new.hardest}." if new.hardest else ""
    return LevelChange(Severity.BROKEN, level, f"The forbidden place {new.name} {state}.{way}", new.at, steps)


def _finding_changes(old: LevelSummary, new: LevelSummary, fail_on: Collection[str]) -> Iterator[LevelChange]:
    def distance(before: FindingSummary, now: FindingSummary) -> float:
        is_on_same_mesh = bool(now.meshes) and before.meshes[:1] == now.meshes[:1]
        apart = min(math.dist(before.at, now.at), math.dist(before.offset, now.offset) if is_on_same_mesh else math.inf)
        return apart if apart <= SAME_FINDING_HEIGHTS * new.body_height else math.inf

    pairs = _paired(old.findings, new.findings, distance, key=lambda finding: finding.kind)
    added = [now for before, now in pairs if now and not before]
    for finding in sorted(added, key=lambda each: FINDING_KINDS.index(each.kind)):
        fails = finding.kind in (*fail_on, *_ALWAYS_FAILING)
        yield LevelChange(Severity.FAILING_FINDING if fails else Severity.NEW_FINDING, new, finding.message, finding.at)
    for before, now in pairs:
        if before and not now:
            yield LevelChange(Severity.FINDING_GONE, new, f"No longer so: {before.message}", before.at)


def _changes_in(old: LevelSummary, new: LevelSummary, fail_on: Collection[str]) -> Iterator[LevelChange]:
    if old.has_start and not new.has_start:
        yield LevelChange(Severity.BROKEN, new, "It has lost its start, so no route is judged.", steps=len(TIERS))
        return
    if old.goals and not new.goals:
        yield LevelChange(Severity.BROKEN, new, "It has lost all of its goals.", steps=len(TIERS))
    for olds, news, change_of, role in (
        (old.goals, new.goals, partial(_goal_change, old), "a goal"),
        (old.forbidden, new.forbidden, _forbidden_change, "forbidden"),
    ):
        for before, now in _paired_places(olds, news):
            if now and (change := change_of(new, before, now)):
                yield change
            elif before and not now:
                text = f"{before.name} is no longer {role}. It has left the level, or the options no longer name it."
                yield LevelChange(Severity.OTHER, new, text, before.at)
    yield from _finding_changes(old, new, fail_on)


def changes_since(
    accepted: Sequence[LevelSummary],
    levels: Sequence[tuple[LevelSummary, Collection[str]]],
    *,
    unread: Collection[str] = (),
) -> list[LevelChange]:
    """Each level comes with the kinds of finding that fail it. `unread` names those that could not be audited."""
    fail_on = {id(level): kinds for level, kinds in levels}
    summaries = [level for level, _ in levels]
    changes: list[LevelChange] = []
    for old, new in _paired(
        accepted, summaries, lambda old, new: old.profile != new.profile, key=lambda each: each.level
    ):
        if old and new:
            changes += _changes_in(old, new, fail_on[id(new)])
        elif new:
            nothing = LevelSummary(level=new.level, profile=new.profile, has_start=False)
            changes += (each for each in _changes_in(nothing, new, fail_on[id(new)]) if each.severity.is_worse)
            if accepted:
                changes.append(LevelChange(Severity.OTHER, new, "It is new, and has not been accepted."))
        elif old and old.level not in unread:
            changes.append(LevelChange(Severity.OTHER, old, "It is no longer audited."))
    return sorted(changes, key=lambda change: (change.severity, -change.steps))
