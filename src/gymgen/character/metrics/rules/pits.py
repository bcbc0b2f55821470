"""The length and depth that every pit piece shares."""

import math

from gymgen.character.metrics.cast import Cast
from gymgen.character.metrics.rules.fitting import contradiction, shown
from gymgen.character.metrics.snapping import Snapper

PIT_MODULES = 4


def record(snap: Snapper, cast: Cast) -> None:
    gates = [id for id in snap.rows if id.startswith("gap_gate_")]
    widest = max(snap[id] for id in ("gap_comfortable", "gap_challenging", "gap_impossible", *gates))
    if not widest:
        snap.absent("pit_length", "there are no gaps")
        snap.absent("pit_depth", "there are no gaps")
        return
    module = snap["module"]
    footing = snap["body_width"]
    needed = snap["approach"] + widest + footing
    modules = max(PIT_MODULES, math.ceil(needed / module))
    rule = f"{PIT_MODULES} modules, or as many as hold a run-up, the widest gap and a landing"
    length = snap.record("pit_length", modules * module, snap.grid.metres(needed), rule, wants_grid=False)
    if length < widest + 2 * footing:
        what = f"a pit_length of {shown(snap, cast, length)} cannot hold a gap of {shown(snap, cast, widest)}"
        raise contradiction(cast, what, f"make it {shown(snap, cast, math.ceil(needed / module) * module)} or more")
    snap.barrier("pit_depth", cast.bounded.band("ledge"), "beyond ledge_never")
