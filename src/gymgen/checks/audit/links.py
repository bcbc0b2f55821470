"""Jumps, drops and mantles between patches: those that are sure, and those that are possible."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

import numpy as np

from gymgen.character.motion.mover import Mover
from gymgen.character.motion.tiers import TIERS, Obstacle, Verdict
from gymgen.checks.audit.candidates import (
    LATTICE_CELLS,
    Envelope,
    Lines,
    candidate_lines,
    in_rounds,
    slid_to,
    slid_together,
    swung,
)
from gymgen.checks.audit.floors import FLAT_M, Floors
from gymgen.checks.audit.patches import Patches
from gymgen.checks.audit.sight import could_fly, flown
from gymgen.checks.audit.spans import Flags, Spans
from gymgen.world.geometry.mesh import Floats, Ints

RUN_UP_S = 0.3  # At top speed, after reaching it.
SMALLEST_FOOTING_CELLS = 20  # About half of what is under the body.
SURE_ROUNDS = (4, 12, 32)


@dataclass(frozen=True)
class Link:
    kind: Literal["jump", "drop", "mantle"]
    source: int  # Spans. The source includes the run-up.
    target: int
    landing_patch: int
    gap_m: float
    rise_m: float
    verdict: Verdict


@dataclass(frozen=True)
class Survey:
    """The level as one of the two bodies finds it."""

    spans: Spans
    floors: Floors
    patches: Patches
    mover: Mover
    envelope: Envelope

    def ease(self, lines: Lines) -> Floats:
        ease: Floats = lines.lengths_m(self.spans) / np.maximum(
            self.envelope.gap_m(lines.rises_m(self.spans)), self.spans.cell_m
        )
        return ease

    def lines(self, landing: Ints, progress: Callable[[float], None]) -> Iterator[Lines]:
        for lines, share in candidate_lines(self.spans, self.floors, self.patches, landing, self.envelope):
            yield lines
            progress(share)

    def slack_m(self, lines: Lines) -> Floats:
        return np.full(len(lines), 2 * LATTICE_CELLS * self.spans.cell_m)


def possible_links(survey: Survey, progress: Callable[[float], None]) -> list[Link]:
    """Only reach matters here, so one link from each region to each other is enough."""
    spans, envelope, mover, limits = survey.spans, survey.envelope, survey.mover, survey.floors.limits
    landing, regions = slid_to(spans, survey.floors, survey.patches), survey.patches.regions
    verdict, links = Verdict("uncertain", mover.top_speed_mps), dict[int, Link]()

    def pairs(lines: Lines) -> Ints:
        keys: Ints = regions[survey.patches.of_span[lines.source]] * len(regions) + regions[landing[lines.target]]
        return keys

    for lines in survey.lines(landing, progress):
        lines = lines[regions[survey.patches.of_span[lines.source]] != regions[landing[lines.target]]]
        for some in in_rounds(lines, survey.ease(lines)):
            some = some[~np.isin(pairs(some), list(links))]
            some = some[could_fly(spans, some, envelope, limits, survey.slack_m(some))]
            closest = slid_together(spans, survey.floors, survey.patches, some)
            gaps_m = closest.lengths_m(spans) - math.sqrt(2) * spans.cell_m
            spare_m = envelope.gap_m(np.minimum(some.rises_m(spans), closest.rises_m(spans))) - gaps_m
            near = np.flatnonzero(spare_m >= 0)
            near = near[np.argsort(gaps_m[near], kind="stable")]
            slack_m = some.lengths_m(spans)[near] - gaps_m[near]
            made = near[could_fly(spans, some[near], envelope, limits, slack_m, width_m=mover.band("door").never)]
            for pair, i in zip(
                *(each.tolist() for each in np.unique(pairs(some[made]), return_index=True)), strict=True
            ):
                source, target, patch = (
                    closest.source[made[i]],
                    closest.target[made[i]],
                    landing[some.target[made[i]]],
                )
                gap_m, rise_m = max(0, gaps_m[made[i]]), spans.points[target, 1] - spans.points[source, 1]
                links[pair] = Link("jump", int(source), int(target), int(patch), float(gap_m), float(rise_m), verdict)
    return list(links.values())


def _followed(survey: Survey, start: Ints, heading: Floats, cells: int) -> Ints:
    """(cells + 1, n): the unbroken floor along each line from its start, and then -1."""
    spans, floors = survey.spans, survey.floors
    path = np.full((cells + 1, len(start)), -1)
    path[0], live = start, np.arange(len(start))
    for i in range(1, cells + 1):
        x, z = (spans.points[start[live], axis] + heading[live, axis // 2] * i * spans.cell_m for axis in (0, 2))
        before = path[i - 1, live]
        span = spans.slot(spans.column_at(x, z), spans.top[before] + 2 * spans.cell_m).span
        lean_m = 1.6 * spans.cell_m * np.maximum(spans.gradient[span], spans.gradient[before])
        goes_on = (
            (span >= 0) & floors.is_level[span] & (np.abs(spans.top[span] - spans.top[before]) <= lean_m + 3 * FLAT_M)
        )
        live = live[goes_on]
        path[i, live] = span[goes_on]
    return path


def _count(holds: Flags) -> Ints:
    """For each line, the index of the last of the leading cells for which `holds` is true."""
    return np.logical_and.accumulate(holds).sum(axis=0) - 1  # type: ignore[no-any-return]


@lru_cache(maxsize=64)
def _held_to(mover: Mover, speed_mps: float) -> Mover:
    """The character as a short run-up leaves it."""
    profile = mover.profile
    sprint_mps = profile.sprint_speed and min(profile.sprint_speed, speed_mps)
    changes = {"run_speed": min(profile.run_speed, speed_mps), "sprint_speed": sprint_mps, "speed_boost": None}
    return Mover(profile.model_copy(update=changes))


@lru_cache(maxsize=1 << 16)
def _verdict(mover: Mover, *, gap_m: float, rise_m: float, ceiling_m: float, run_up_m: float, is_drop: bool) -> Verdict:
    if run_up_m < mover.run_up_m:
        mover = _held_to(
            mover, mover.top_speed_mps * max(1, math.floor(10 * math.sqrt(run_up_m / mover.run_up_m))) / 10
        )
    profile = mover.profile
    if is_drop:
        return Verdict("comfortable", profile.run_speed)
    verdict = mover.judge(
        Obstacle("gap", gap_m, rise_m) if math.isinf(ceiling_m) else Obstacle("headroom", ceiling_m, rise_m, gap_m)
    )
    is_cramped = gap_m > 2 * profile.radius and run_up_m < profile.rules.jump_window * verdict.speed_mps
    return replace(verdict, tier="challenging") if is_cramped and verdict.passable else verdict


def _corridor(
    survey: Survey, start: Floats, heading: Floats, lengths_m: Floats, middle_y: Floats
) -> tuple[Floats, Floats]:
    """(cells, n): the highest floor and the lowest ceiling across the body's width, along each line."""
    spans, reach_m = survey.spans, survey.floors.limits.clearance_m
    along_m = np.minimum(
        np.arange(math.ceil(lengths_m.max() / spans.cell_m * 1.5) + 1)[:, None] * spans.cell_m / 1.5, lengths_m
    )
    floor, ceiling = np.full(along_m.shape, -np.inf), np.full(along_m.shape, np.inf)
    is_new = np.diff(along_m, axis=0, prepend=-1) > 0
    line, along_m = np.nonzero(is_new)[1], along_m[is_new]
    for aside_m in np.linspace(-reach_m, reach_m, 7):
        x = start[line, 0] + heading[line, 0] * along_m + heading[line, 1] * aside_m
        z = start[line, 2] + heading[line, 1] * along_m - heading[line, 0] * aside_m
        slot = spans.slot(spans.column_at(x, z), middle_y[line])
        floor[is_new], ceiling[is_new] = (
            np.maximum(floor[is_new], slot.floor),
            np.minimum(ceiling[is_new], slot.ceiling),
        )
    return floor, ceiling


def _measured(survey: Survey, lines: Lines) -> Iterator[tuple[int, Link]]:
    """Each line's real run-up, gap, landing and headroom, and the tier that they make."""
    spans, patches, mover, cell_m = survey.spans, survey.patches, survey.mover, survey.spans.cell_m
    each, heading, standing_m = np.arange(len(lines)), lines.headings(spans), mover.band("ceiling").sure
    body = math.ceil(survey.floors.limits.clearance_m / cell_m)
    run_up = math.ceil((mover.run_up_m + RUN_UP_S * mover.top_speed_mps) / cell_m)

    def stands(path: Ints) -> Flags:
        return (path >= 0) & (patches.of_span[path] >= 0) & (spans.headroom[path] >= standing_m)

    ahead, behind = (
        _followed(survey, lines.source, heading, 3 * body),
        _followed(survey, lines.source, -heading, run_up),
    )
    before, beyond = (
        _followed(survey, lines.target, -heading, 3 * body),
        _followed(survey, lines.target, heading, 2 * body),
    )
    to_edge, to_start, to_lip, to_end = (
        _count(ahead >= 0),
        _count(stands(behind)),
        _count(before >= 0),
        _count(stands(beyond)),
    )
    to_end = np.minimum(to_end, np.maximum(body + 2 - to_lip, 1))
    edge, start, lip, end = ahead[to_edge, each], behind[to_start, each], before[to_lip, each], beyond[to_end, each]
    apart_m = (lines.offsets(spans)[:, ::2] * heading).sum(axis=1)
    gaps_m = apart_m - (to_edge + to_lip) * cell_m
    kept = np.flatnonzero(
        (to_start >= 0)
        & (to_end >= 0)
        & (to_lip + to_end >= body - 1)
        & (to_edge < 3 * body)
        & (gaps_m > -4 * body * cell_m)
    )
    if not len(kept):
        return

    # From a stride before the edge to a body's width past the landing point.
    lead_m = np.minimum(to_start + to_edge, 2 * body)[kept] * cell_m
    first = spans.points[lines.source[kept]].copy()
    first[:, ::2] += heading[kept] * (to_edge[kept] * cell_m - lead_m)[:, None]
    lengths_m = np.maximum(lead_m + gaps_m[kept] + (to_lip + to_end)[kept] * cell_m, cell_m)
    take_off, landing = spans.points[edge[kept], 1], np.maximum(spans.top[lip[kept]], spans.top[end[kept]])
    floor, ceiling = _corridor(
        survey, first, heading[kept], lengths_m, np.maximum(take_off, landing) + mover.profile.height / 2
    )
    past_edge_m = np.arange(len(floor))[:, None] * cell_m / 1.5 - lead_m
    noise_m = 2 * FLAT_M + spans.gradient[edge[kept]] * (body + 1) * cell_m
    # Ground beside the edge is cleared by any jump. Anything else in the way counts as the height of the landing.
    in_the_way = np.where((past_edge_m <= (body + 2) * cell_m) & (floor <= take_off + noise_m), -np.inf, floor).max(
        axis=0
    )
    rises_m, ceilings_m = np.maximum(in_the_way, landing) - take_off, ceiling.min(axis=0) - take_off
    is_hidden = (
        np.where(past_edge_m > lengths_m - lead_m - cell_m, floor, -np.inf).max(axis=0)
        > landing + survey.floors.limits.step_m + (body + 1) * cell_m * spans.gradient[end[kept]]
    )
    is_possible = (
        (rises_m <= mover.band("ledge").sure) & (ceilings_m >= standing_m + np.maximum(rises_m, 0)) & ~is_hidden
    )
    for j in np.flatnonzero(is_possible).tolist():
        i = int(kept[j])
        # A cell's middle may be off the floor that it touches.
        gap_m, rise_m = max(0, float(gaps_m[i]) + math.sqrt(2) * cell_m), float(rises_m[j])
        is_drop = rise_m < 0 and gap_m <= mover.profile.radius + math.sqrt(2) * cell_m
        ceiling_m = float(ceilings_m[j]) if ceilings_m[j] < mover.band("ledge").never + standing_m else math.inf
        run_up_m = float(to_start[i] + to_edge[i]) * cell_m
        # In coarse steps, each rounded against the player, so that most verdicts are already known.
        verdict = _verdict(
            mover,
            gap_m=math.ceil(2 * gap_m / cell_m) * cell_m / 2,
            rise_m=math.ceil(4 * rise_m / cell_m - 1e-6) * cell_m / 4,
            ceiling_m=ceiling_m if math.isinf(ceiling_m) else ceiling_m // cell_m * cell_m,
            run_up_m=run_up_m,
            is_drop=is_drop,
        )
        if verdict.passable:
            kind: Literal["jump", "drop", "mantle"] = (
                "drop" if is_drop else "mantle" if "mantle" in verdict.needs else "jump"
            )
            shown_m = max(0, float(gaps_m[i]) - cell_m / 2 + (cell_m if gaps_m[i] > 2 * cell_m else -cell_m))
            yield (
                int(lines.key[i]),
                Link(kind, int(start[i]), int(end[i]), int(patches.of_span[end[i]]), shown_m, rise_m, verdict),
            )


def sure_links(survey: Survey, progress: Callable[[float], None]) -> list[Link]:
    spans = survey.spans
    best: dict[int, Link] = {}

    def measure(lines: Lines) -> None:
        lines = lines[lines.lengths_m(spans) > 0]
        for key, link in _measured(survey, lines):
            best[key] = min(
                filter(None, (best.get(key), link)),
                key=lambda each: (TIERS.index(each.verdict.tier), len(each.verdict.needs), each.gap_m),
            )

    for lines in survey.lines(survey.patches.of_span, progress):
        sizes = survey.patches.region_cells[survey.patches.of_span[[lines.source, lines.target]]]
        lines = lines[sizes.min(axis=0) >= SMALLEST_FOOTING_CELLS]
        for some in in_rounds(lines, survey.ease(lines), SURE_ROUNDS):
            some = some[~np.isin(some.key, list(best))]
            some = some[flown(spans, some, survey.envelope, survey.floors.limits, survey.slack_m(some))[0]]
            closest = slid_together(spans, survey.floors, survey.patches, some)
            # Where one floor is over the other, the ends meet, and only the first line has a direction.
            has_met = closest.lengths_m(spans) < 3 * spans.cell_m
            closest = Lines(closest.source, np.where(has_met, some.target, closest.target), closest.key)
            closest = closest[np.unique(closest.source * len(spans) + closest.target, return_index=True)[1]]
            measure(closest)
            # Ends that are only a few cells apart give a rough heading, which may run into a wall.
            is_short = closest.lengths_m(spans) < LATTICE_CELLS * spans.cell_m
            measure(swung(spans, survey.patches, closest[is_short & ~np.isin(closest.key, list(best))]))
    patch = survey.patches.of_span
    return [link for link in best.values() if patch[link.source] != link.landing_patch]
