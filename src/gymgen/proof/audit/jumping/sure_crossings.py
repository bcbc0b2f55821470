"""Climbs, drops and jumps that will work, with the run-up, the headroom and the landing that are really there."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from gymgen.proof.audit.arrays import Array, Flags, Records, directions, least_of, lengths, numbered, ranks_in
from gymgen.proof.audit.grades import Grade, is_sure
from gymgen.proof.audit.jumping.crossing import Crossing, Kind
from gymgen.proof.audit.jumping.flight import Flights, is_plainly_open
from gymgen.proof.audit.jumping.floor_edges import Brinks, brinks_of, facing_pairs
from gymgen.proof.audit.jumping.jump_sizes import (
    OVERREACH_CELLS,
    STRIDE_CELLS,
    JumpSizes,
    Lines,
    drop_verdict,
    floor_heights,
    is_open_above,
    jump_verdict,
    over_the_way,
    run_ups,
    runways,
    take_off_heights,
)
from gymgen.proof.audit.surface.columns import VOID
from gymgen.proof.audit.surface.faces import in_space, nearest_on
from gymgen.proof.audit.walking.survey import Survey
from gymgen.proof.envelope import FLAT_M
from gymgen.world.geometry.mesh import Floats, Ints

ROUNDS = (2, 6, 18)  # How many lines have been tried for each connection by the end of each round.
SHORTCUT_CELLS = 1500  # Between floors larger than this, each place to cross is kept, since it may be a shortcut.
PERCH_CELLS = 30  # A floor smaller than this is a sill or a post.
PERCH_NEIGHBOURS = 6  # How many floors it is jumped to from, and from it to: the easiest.
FACING = 0.2  # The cosine of the widest angle at which a sure jump leaves or meets an edge.
SCAN_RADII = 12  # How far from a brink its floor is looked for.
LANDING_RADII = 2


@dataclass(frozen=True)
class _Pairs(Records):
    key: Ints
    source: Ints  # Brinks.
    target: Ints


def _keys(survey: Survey, source: Array, target: Array) -> Ints:
    """Of the connection between two patches. -1 where a short walk is as good."""
    patches = survey.patches
    count = len(survey.patches)
    is_large = np.minimum(patches.region_cells[source], patches.region_cells[target]) > SHORTCUT_CELLS
    here = np.where(is_large, count + source, patches.regions[source])
    is_within = patches.regions[source] == patches.regions[target]
    there = np.where(is_within, count + target, patches.regions[target])
    return np.where(patches.are_near(source, target), -1, here * 2 * count + there)


def _floors_before(survey: Survey, brinks: Brinks) -> tuple[Array, Floats, Floats]:
    """Straight out from each brink: the first lower floor where the body fits, how far that is, and where it begins."""
    columns = survey.columns
    body = survey.body
    stride_m = STRIDE_CELLS * survey.cell_m
    found = np.zeros(len(brinks), np.int32)
    found_m = np.zeros(len(brinks))
    begins_m = np.zeros(len(brinks))
    live = np.arange(len(brinks))
    tops = columns.top[brinks.span]
    last = np.zeros(len(brinks), np.int32)
    for out_m in np.arange(stride_m, SCAN_RADII * body.radius_m, stride_m):
        slot = columns.at(brinks.lip[live] + brinks.outward[live] * out_m, tops[live] + FLAT_M)
        is_floor = is_sure(survey.ground.footing[slot.span]) & (slot.floor < tops[live] - FLAT_M)
        is_unbroken = np.abs(slot.floor - np.nan_to_num(columns.top[last[live]])) <= body.steps.sure
        begins_m[live] = np.where(is_floor & is_unbroken, begins_m[live], out_m)
        last[live] = np.where(is_floor, slot.span, VOID)
        is_clear = out_m >= body.openings.sure / 2
        is_found = is_floor & survey.fits(slot.span) & is_clear
        found[live[is_found]] = slot.span[is_found]
        found_m[live[is_found]] = out_m
        live = live[~is_found & ~(is_clear & (slot.floor >= tops[live] - FLAT_M))]
    return found, found_m, begins_m


def _climbs_and_drops(survey: Survey, brinks: Brinks) -> tuple[Lines, Floats]:
    """With how hard each is."""
    floor, out_m, begins_m = _floors_before(survey, brinks)
    kept = floor != VOID
    brinks = brinks[kept]
    floor = floor[kept]
    out_m = out_m[kept]
    begins_m = begins_m[kept]
    patch = survey.patches.of_span[floor].astype(np.int64)
    height_m = brinks.highest - survey.columns.top[floor]
    # The cells at the foot of a ledge are the ledge's own, so its floor seems to begin a little way out.
    is_at_foot = begins_m <= (OVERREACH_CELLS + STRIDE_CELLS) * survey.cell_m
    out_m = np.where(is_at_foot, out_m, np.maximum(out_m, begins_m + OVERREACH_CELLS * survey.cell_m))
    gap_m = np.where(is_at_foot, 0, out_m)
    climbs = Lines(
        key=_keys(survey, patch, brinks.patch),
        source=floor,
        target=brinks.span,
        take_off=brinks.lip + brinks.outward * gap_m[:, None],
        heading=-brinks.outward,
        gap_m=gap_m,
    )
    drops = Lines(_keys(survey, brinks.patch, patch), brinks.span, floor, brinks.lip, brinks.outward, gap_m)
    is_low = brinks.lowest - survey.columns.top[floor] <= survey.body.mover.band("ledge").sure + FLAT_M
    cramped_m = _cramped_m(survey, brinks.span) + _cramped_m(survey, floor)
    lines = Lines.joined([climbs[is_low], drops])
    effort = height_m + gap_m + cramped_m
    return lines[lines.key >= 0], np.r_[effort[is_low], effort][lines.key >= 0]


def _cramped_m(survey: Survey, spans: Array) -> Floats:
    return np.maximum(survey.body.openings.comfortable - survey.room.width_m[spans], 0).astype(np.float64)


def _is_worth_trying(survey: Survey, brinks: Brinks, pairs: _Pairs, effort: Floats) -> Flags:
    """A room's sills and props are all within a jump of each other, and most such jumps lead nowhere new."""
    patches = survey.patches
    connection = numbered(pairs.key)
    easiest = least_of(connection, effort)
    ends = brinks.patch[[pairs.source[easiest], pairs.target[easiest]]]
    is_perch = patches.region_cells[ends] < PERCH_CELLS
    is_near = np.array([ranks_in(regions, effort[easiest]) < PERCH_NEIGHBOURS for regions in patches.regions[ends]])
    return np.asarray(~is_perch.any(axis=0) | (is_perch & is_near).any(axis=0))[connection]


def _gaps(survey: Survey, brinks: Brinks) -> tuple[_Pairs, Floats]:
    """With how hard each is."""
    body = survey.body
    none = np.zeros(0, np.int64)
    found = [_Pairs(none, none, none)]
    efforts = [np.zeros(0)]
    cramped_m = _cramped_m(survey, brinks.span)
    for a, b, _ in facing_pairs(brinks, body.surely, cosine=FACING, band_m=2 * body.height_m):
        pairs = _Pairs(_keys(survey, brinks.patch[a], brinks.patch[b]), a, b)
        a = a[pairs.key >= 0]
        b = b[pairs.key >= 0]
        apart_m = lengths(brinks.lip[b] - brinks.lip[a]) + cramped_m[a] + cramped_m[b]
        effort = apart_m / np.maximum(body.surely.gap_m(brinks.lowest[b] - brinks.highest[a]), survey.cell_m)
        is_tried = ranks_in(pairs.key[pairs.key >= 0], effort) < ROUNDS[-1]
        found.append(pairs[pairs.key >= 0][is_tried])
        efforts.append(effort[is_tried])
    pairs = _Pairs.joined(found)
    effort = np.concatenate(efforts)
    kept = _is_worth_trying(survey, brinks, pairs, effort)
    return pairs[kept], effort[kept]


def _across(survey: Survey, brinks: Brinks, pairs: _Pairs, *, is_squared: bool) -> Lines:
    """The line from lip to lip, unless it is blocked. A squared one has its ends moved to face each other."""
    a = brinks[pairs.source]
    b = brinks[pairs.target]
    flights = Flights.between(in_space(a.lip, a.highest), in_space(b.lip, b.highest), slack_m=a.extent_m + b.extent_m)
    is_open = is_plainly_open(survey, flights)
    pairs = pairs[is_open]
    a = a[is_open]
    b = b[is_open]
    take_off = a.lip
    lip = b.lip
    if is_squared:
        take_off = nearest_on(a.outline, nearest_on(b.outline, take_off))
        lip = nearest_on(b.outline, take_off)
    gap_m = lengths(lip - take_off)
    heading = np.where(gap_m[:, None] > FLAT_M, directions(lip - take_off), a.outward)
    return Lines(pairs.key, a.span, b.span, take_off, heading, gap_m)


@dataclass(frozen=True)
class _Ways(Records):
    """Lines that have floor to start from and floor to land on."""

    line: Ints
    start: Floats  # (n, 3): where the run-up begins.
    end: Floats
    source: Array  # Spans where the body fits, nearest to each edge.
    target: Array
    run_up_m: Floats
    landing_m: Floats


def _ways(survey: Survey, lines: Lines) -> _Ways:
    columns = survey.columns
    radius_m = survey.body.radius_m
    is_climb = columns.top[lines.target] > columns.top[lines.source]
    is_ledge = lines.gap_m == 0  # Then the lower floor's cells begin a little way out from it.
    back_m = np.where(is_ledge & is_climb, OVERREACH_CELLS * survey.cell_m, 0)
    on_m = np.where(is_ledge & ~is_climb, survey.body.openings.sure / 2, 0)
    starts = run_ups(survey, replace(lines, take_off=lines.take_off - lines.heading * back_m[:, None]))
    touch_down = lines.take_off + lines.heading * (lines.gap_m + on_m)[:, None]
    ends = runways(survey, lines.target, touch_down, lines.heading, length_m=LANDING_RADII * radius_m)
    has_ends = (starts.first_m <= np.where(is_ledge & is_climb, 2 * radius_m, 0)) & np.isfinite(ends.first_m)
    run_up_m = starts.last_m + back_m
    landing_m = ends.last_m + on_m
    return _Ways(np.arange(len(lines)), starts.end, ends.end, starts.span, ends.span, run_up_m, landing_m)[has_ends]


def _on_real_floor(survey: Survey, lines: Lines, ways: _Ways) -> _Ways:
    """With their ends moved onto the triangles, less those with an end that has none under it."""
    ends = np.concatenate([ways.start, ways.end])
    ends[:, 1] = floor_heights(survey, ends, np.tile(lines.heading[ways.line], (2, 1)))
    start, end = np.split(ends, 2)
    return replace(ways, start=start, end=end)[np.isfinite(start[:, 1] + end[:, 1])]


def _rises_m(survey: Survey, lines: Lines) -> Floats:
    """From floor to floor, whatever is between."""
    return np.asarray(survey.columns.top[lines.target] - take_off_heights(survey, lines))


def _is_in_range(survey: Survey, lines: Lines, rise_m: Floats) -> Flags:
    return np.asarray(lines.gap_m <= np.maximum(survey.body.surely.gap_m(rise_m), survey.body.radius_m))


def _sizes(survey: Survey, lines: Lines, ways: _Ways) -> Iterator[tuple[int, JumpSizes]]:
    """Of each way that is within range and can be landed on. `lines` has an entry for each."""
    body = survey.body
    columns = survey.columns
    radius_m = survey.body.radius_m
    take_off = take_off_heights(survey, lines)
    landing = columns.top[lines.target]
    lead_m = np.minimum(ways.run_up_m, 2 * radius_m)
    past_m = np.minimum(ways.landing_m, 1.5 * radius_m)
    highest, ceiling = over_the_way(survey, lines, lead_m=lead_m, past_m=past_m, landing=landing)
    # A landing that slopes up is met at its edge.
    rise_m = np.where(highest <= landing + 4 * columns.lean_m(lines.target), landing, highest) - take_off
    kept = np.flatnonzero(_is_in_range(survey, lines, rise_m))
    # One who steps off an edge comes down right beside it, so a hatch need be no wider than a door.
    beside = in_space(lines.take_off + lines.heading * body.openings.sure / 2, ways.end[:, 1])
    feet = np.where(((lines.gap_m == 0) & (rise_m < -body.height_m))[:, None], beside, ways.end)
    kept = kept[is_open_above(survey, feet[kept], lines.heading[kept], up_to=take_off[kept])]
    is_narrow = ways.landing_m + OVERREACH_CELLS * survey.cell_m < radius_m
    sizes = (each[kept].tolist() for each in (lines.gap_m, rise_m, ceiling - take_off, ways.run_up_m, is_narrow))
    return zip(kept.tolist(), map(JumpSizes, *sizes), strict=True)


def _measured(survey: Survey, lines: Lines) -> Iterator[tuple[int, Crossing]]:
    """Each link that the lines make, with its key."""
    mover = survey.body.mover
    radius_m = survey.body.radius_m
    footing = survey.ground.footing
    lines = lines[_is_in_range(survey, lines, _rises_m(survey, lines))]
    ways = _on_real_floor(survey, lines, _ways(survey, lines))
    lines = lines[ways.line]
    easiest = dict[int, Crossing]()
    stands = survey.stands(ways.source) & survey.stands(ways.target)
    underfoot = np.maximum(footing[ways.source], footing[ways.target])
    drops_m = _rises_m(survey, lines)
    for i, sizes in _sizes(survey, lines, ways):
        key = int(lines.key[i])
        is_drop = sizes.gap_m <= radius_m and sizes.rise_m <= 3 * FLAT_M
        known = easiest.get(key)
        is_bettered = known and (known.grade is Grade.COMFORTABLE or known.gap_m < sizes.gap_m - radius_m)
        if is_bettered or not (is_drop or stands[i]):
            continue
        verdict = drop_verdict(mover, sizes) if is_drop else jump_verdict(mover, sizes)
        if verdict.passable:
            verdict = verdict._replace(tier=Grade(max(Grade.of(verdict.tier), underfoot[i])).tier)
            kind: Kind = "drop" if is_drop else "mantle" if "mantle" in verdict.needs else "jump"
            rise_m = float(drops_m[i]) if is_drop else sizes.rise_m
            spans = (int(ways.source[i]), int(ways.target[i]))
            easiest[key] = Crossing(kind, ways.start[i], ways.end[i], *spans, verdict, sizes.gap_m, rise_m)
            yield key, easiest[key]


def sure_links(survey: Survey) -> list[Crossing]:
    brinks = brinks_of(survey, surely=True)
    best = dict[int, Crossing]()
    edges, edge_efforts = _climbs_and_drops(survey, brinks)
    pairs, pair_efforts = _gaps(survey, brinks)
    edge_ranks = ranks_in(edges.key, edge_efforts)
    pair_ranks = ranks_in(pairs.key, pair_efforts)

    def keep_easiest(lines: Lines) -> None:
        for key, link in _measured(survey, lines) if len(lines) else ():
            best[key] = min(best.get(key, link), link, key=lambda each: each.effort)

    def is_due(keys: Ints, ranks: Ints, first: int, last: int) -> Flags:
        is_last_round = last == ROUNDS[-1]
        solved = [key for key, link in best.items() if is_last_round or link.grade is Grade.COMFORTABLE]
        return (ranks >= first) & (ranks < last) & ~np.isin(keys, solved)

    for first, last in itertools.pairwise((0, *ROUNDS)):
        keep_easiest(edges[is_due(edges.key, edge_ranks, first, last)])
        keep_easiest(_across(survey, brinks, pairs[is_due(pairs.key, pair_ranks, first, last)], is_squared=True))
    # Squaring a line may have moved it to a corner with no run-up.
    unsolved = pairs[(pair_ranks < ROUNDS[0]) & ~np.isin(pairs.key, list(best))]
    keep_easiest(_across(survey, brinks, unsolved, is_squared=False))
    of_span = survey.patches.of_span
    return [
        link for link in best.values() if of_span[link.source] != of_span[link.target] and math.isfinite(link.rise_m)
    ]
