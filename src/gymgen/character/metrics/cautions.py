"""What a designer should know about a sheet: sizes off the grid, sizes that do not work, and odd measurements."""

import math
from collections.abc import Iterator, Mapping, Set

from gymgen.character.metrics.boom import Boom
from gymgen.character.metrics.cast import Cast
from gymgen.character.metrics.metric import Metric
from gymgen.character.metrics.rules.obstacles import GENTLEST_RAMP_DEG
from gymgen.character.motion.controllers import named_controller
from gymgen.character.motion.mover import Mover
from gymgen.character.motion.tiers import PASSABLE, TIERS, Band, ObstacleKind, Tier, measure_of
from gymgen.core.grid import Grid
from gymgen.core.units import Kind, Units

Rows = Mapping[str, Metric]

FAR_OUTSIDE = 0.1  # How far past a bound a measurement must be to earn a warning.
CRAMPED_JUMP = 0.5  # A room that leaves less than this share of the jump is too low to jump in.
_MEASURED_KINDS: tuple[ObstacleKind, ...] = ("gap", "ledge", "step", "slope", "door", "ceiling")
_TIERED_KINDS: tuple[ObstacleKind, ...] = ("gap", "ledge", "step", "slope")
# What each opening is to a character, and what a designer calls it.
_OPENINGS: dict[str, tuple[ObstacleKind, str]] = {
    "door_width": ("door", "door"),
    "door_height": ("ceiling", "door height"),
    "corridor_tight": ("corridor", "tight corridor"),
    "corridor_width": ("corridor", "corridor"),
    "corridor_wide": ("corridor", "wide corridor"),
    "stair_width": ("corridor", "stair width"),
    "ceiling_height": ("ceiling", "ceiling"),
}
# Sizes that do their job only if they are at least what their rule gives.
_SHORTFALLS = {
    "approach": "is too short a run-up for the kit's gaps",
    "jump_headroom": "is within reach of a jump",
    "cover_half": "may not hide a crouched body",
    "cover_full": "may not hide a standing body",
    "pit_depth": "can be climbed out of, which is a way across",
    "pit_length": "leaves too short a run-up, so join a floor to its start",
}


def _round_figure(units: Units, bound: float, kind: Kind, *, upward: bool) -> str:
    """A size that is safely on one side of `bound`, to the centimetre, the inch or the degree, or finer."""
    unit = float(units.bare_size(kind))
    step = 1 if kind == "angle" else unit * 10 ** min(0, math.floor(math.log10(0.03 / unit)))
    steps = round(bound / step, 6)
    return units.show((math.ceil(steps) if upward else math.floor(steps)) * step, kind)


def _judged(mover: Mover, cast: Cast, noun: str, size: float, band: Band, *, kind: Kind, meant: Tier) -> Iterator[str]:
    """`meant` is the hardest tier that the size may have; or impossible, for a barrier."""
    tier = band.tier(size)
    units = cast.lead.profile.notation
    if meant == "impossible":
        is_right = tier == meant
        past = "none" if math.isinf(band.never) else _round_figure(units, band.never + 1e-6, kind, upward=True)
        better = f"{past} is impossible"
    else:
        is_right = TIERS.index(tier) <= TIERS.index(meant)
        bound, word = (band.comfortable, "comfortable") if tier in PASSABLE else (band.sure, "sure")
        better = f"{_round_figure(units, bound, kind, upward=band.is_opening)} is {word}"
    if not is_right:
        who = "" if cast.is_solo else f" for {mover.profile.name}"
        yield f"Your {units.show(size, kind)} {noun} is {tier}{who}; {better}."


def _typed_sizes(mover: Mover, cast: Cast, rows: Rows) -> Iterator[str]:
    typed = cast.lead.profile.kit.sizes
    for id, (kind, noun) in _OPENINGS.items():  # Those that were fitted around a typed size too.
        yield from _judged(mover, cast, noun, rows[id].value or 0, mover.band(kind), kind="length", meant="challenging")
    if size_m := rows["crouch_ceiling"].value:
        band = mover.crouch_band or (mover.band("ceiling") if cast.is_solo else None)
        if band:
            yield from _judged(mover, cast, "crouch tunnel", size_m, band, kind="length", meant="challenging")
    for kind in _TIERED_KINDS:
        for tier in TIERS:
            if size := typed.get(f"{kind}_{tier}"):
                noun = f"{kind}_{tier}"
                yield from _judged(mover, cast, noun, size, mover.band(kind), kind=measure_of(kind), meant=tier)
    if "riser" in typed or "tread" in typed:
        pitch = math.degrees(math.atan2(rows["riser"].value or 0, rows["tread"].value or 0))
        yield from _judged(mover, cast, "stair pitch", pitch, mover.band("slope"), kind="angle", meant="challenging")


def _typed(cast: Cast, grid: Grid, rows: Rows) -> Iterator[str]:
    typed = cast.lead.profile.kit.sizes
    units = cast.lead.profile.notation
    for mover in cast if typed else ():
        yield from _typed_sizes(mover, cast, rows)
    for id, fault in _SHORTFALLS.items():
        least_m = rows[id].raw
        if id in typed and least_m and typed[id] < least_m:
            enough = _round_figure(units, least_m, "length", upward=True)
            yield f"Your {units.show(typed[id])} {id} {fault}; {enough} is enough."
    for id, parts, noun in (("module", 2, "half modules"), ("storey", 1, "upper floors")):
        if typed and not grid.holds((rows[id].value or 0) / parts):
            size = units.show(rows[id].value or 0)
            yield f"With a {id} of {size}, {noun} are off the {units.show(float(grid.size_m))} grid."


def _rooms(mover: Mover, rows: Rows, typed: Set[str]) -> Iterator[str]:
    """`typed` are the ids of the sizes in `[kit]`. A low ceiling that gymgen chose itself is no slip to warn of."""
    profile = mover.profile
    show = mover.profile.notation.show
    ceiling_m = rows["ceiling_height"].value or 0
    is_typed = bool({"ceiling_height", "storey"} & typed)
    if is_typed and mover.can_jump and 0 < ceiling_m - profile.height < CRAMPED_JUMP * mover.arc.height_m:
        free = _round_figure(profile.notation, mover.free_jump_ceiling_m, "length", upward=True)
        yield (
            f"The kit's rooms are {show(ceiling_m)} high, so {profile.name} hits the ceiling less than half way up a "
            f"jump. For jumping indoors, stack wall_storey pieces, or set [kit] ceiling_height to {free} or more."
        )
    boom = Boom.of(profile)
    if boom and ceiling_m < boom.ceiling_m(boom.pitch_deg) - 1e-6:
        enough = _round_figure(profile.notation, boom.ceiling_m(boom.pitch_deg), "length", upward=True)
        pitch = f"{boom.pitch_deg:g} deg"
        yield f"A ceiling of {show(ceiling_m)} pushes the camera in before it looks {pitch} down; {enough} is clear."


def _snapping(cast: Cast, grid: Grid, rows: Rows) -> Iterator[str]:
    size, fine = (cast.lead.profile.notation.show(grid.metres(counts)) for counts in (grid.cell, 1))
    if names := [id for id, row in rows.items() if row.on_fine_grid]:
        instead = f"built on its halves, its quarters or the {fine} fine grid"
        yield f"The {size} grid is too coarse for {', '.join(names)}: {instead}."
    if names := [id for id, row in rows.items() if row.is_left_out]:
        yield (
            f"The gym and the kit leave out {', '.join(names)}, since the {fine} fine grid has no size in "
            "that tier. A finer grid brings it back."
        )


def _movement(mover: Mover) -> Iterator[str]:
    name = mover.profile.name
    show = mover.profile.notation.show
    if mover.band("slope").sure < GENTLEST_RAMP_DEG:
        yield (
            f"{name} may not climb even the gentlest ramp ({GENTLEST_RAMP_DEG:g} deg), so stairs and the way out "
            "of the pit may stop it. Raise max_slope, or raise a tiny step_height or make it 0."
        )
    for kind in _MEASURED_KINDS:
        found = mover.measurement(kind)
        band = mover.estimate.band(kind)
        if found is None:
            continue
        sign = -1 if band.is_opening else 1
        text = f"{name}: measured.{kind} is {show(found, measure_of(kind))}"
        if sign * (found - band.never) > FAR_OUTSIDE * band.never:
            yield (
                f"{text}, well past what this profile allows. Is an ability missing from it, such as a sprint, "
                "a crouch, a mantle or a double jump?"
            )
        elif not band.is_opening and band.sure - found > FAR_OUTSIDE * band.sure:
            yield f"{text}, well short of what this profile gives. Does it list an ability that the game lacks?"


def qualifications(mover: Mover) -> Iterator[str]:
    """What a character's labels do not say."""
    profile = mover.profile
    if mover.uncounted:
        left_out = ", ".join(mover.uncounted)
        yield f'"Impossible" leaves out {left_out}: {profile.name} may get past a barrier that way.'
    if mover.climbs_without_end:
        fix = (
            "If that is a bug in the game, mend it and measure again."
            if profile.limits.climbs_walls
            else "If the game limits that, set wall_jump.count, or wall_jump.same_wall = false."
        )
        yield (
            f"{profile.name} may climb one wall without end, so no ledge, and no gap to a wall, is called impossible. "
            f"{fix}"
        )
    if profile.controller != "any" and not named_controller(profile):
        needed = "a capsule" if profile.controller == "godot" else "a capsule with a step_height and air_step"
        yield f"The {profile.controller} bounds were measured only for {needed}, so the wide ones are used."


def cautions(cast: Cast, grid: Grid, rows: Rows) -> Iterator[str]:
    yield from _snapping(cast, grid, rows)
    yield from _typed(cast, grid, rows)
    for mover in cast:
        yield from _rooms(mover, rows, cast.lead.profile.kit.sizes.keys())
        yield from _movement(mover)
        yield from qualifications(mover)
