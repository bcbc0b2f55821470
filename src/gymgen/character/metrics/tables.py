"""Metrics as rows of text in the user's unit, for the terminal and the printed sheet alike."""

from gymgen.character.metrics.gates import gates
from gymgen.character.metrics.metric import Metric
from gymgen.character.metrics.rules.abilities import KINDS, ability_ids, takes_a_sprint
from gymgen.character.metrics.sheet import Metrics
from gymgen.character.motion.controllers import NAMED, named_controller
from gymgen.character.motion.mover import Mover
from gymgen.character.motion.tiers import PASSABLE, TIERS, Obstacle, ObstacleKind, Tier, needs_words, tier_words

_SHARED: dict[str, ObstacleKind] = {
    **{f"{kind}_{tier}": kind for kind in ("gap", "ledge", "step") for tier in TIERS if tier != "uncertain"},
    "door_width": "door",
    "corridor_width": "corridor",
    "crouch_ceiling": "ceiling",
    "door_height": "ceiling",
}


def metric_row(metrics: Metrics, metric: Metric, *, rounds_raw: bool = False) -> tuple[str, str, str, str]:
    """Its id, value, raw value where snapping changed it, and rule."""
    value, raw = ("-" if each is None else metrics.units.show(each, metric.kind) for each in (metric.value, metric.raw))
    if rounds_raw and metric.raw is not None and raw != value:
        raw = metrics.units.about(metric.raw, metric.kind)
    return (
        metric.id,
        value,
        "" if raw == value else f"from {raw}",
        metric.rule + (" [fine grid]" if metric.on_fine_grid else ""),
    )


def tier_cell(metrics: Metrics, kind: ObstacleKind, tier: Tier) -> str:
    """Returns the size that is built for a tier, with "on foot" where a jump may still get past it."""
    metric = metrics[f"{kind}_{tier}"]
    size = metric_row(metrics, metric)[1]
    return size + tier_words(kind, tier).removeprefix(tier) if metric.value else size


def passage_rows(metrics: Metrics) -> list[list[str]]:
    """Who can pass each of the kit's obstacles, under a row of names."""
    rows = [["", "", *(mover.profile.name for mover in metrics.cast)]]
    for id, kind in _SHARED.items():
        if size_m := metrics[id].value:
            labels = (mover.label_of(Obstacle(kind, size_m)) for mover in metrics.cast)
            rows.append([id, metrics.units.show(size_m), *labels])
    return rows


def gate_rows(metrics: Metrics) -> list[tuple[str, ...]]:
    number = metrics.units.number
    show = metrics.units.show
    rows: list[tuple[str, ...]] = [
        (gate.name, gate.kind, f"{number(gate.low_m)} to {show(gate.high_m)}", f"build {metrics.show(gate.size)}")
        for gate in gates(metrics.cast, metrics.grid)
    ]
    return rows or [("none: these characters are too alike",)]


def ability_rows(metrics: Metrics) -> list[list[str]]:
    """Each ability's sizes, under a row of headings. Nothing, for a character who has none."""
    ids = ability_ids(metrics.cast.lead)
    columns = [(kind, word) for kind in KINDS for word in (*PASSABLE, "gate")]
    by_id = {metric.id: metric for metric in metrics}

    def cell(kind: ObstacleKind, word: str, id: str) -> str:
        metric = by_id.get(f"{kind}_{word}_{id}")
        if not metric:
            return ""
        size = metric_row(metrics, metric)[1]
        if not metric.value:
            return size
        lead = metrics.cast.lead
        is_a_gate = word == "gate"
        others = [need for need in lead.judge(Obstacle(kind, metric.value)).needs if is_a_gate and need != ids[id]]
        sprint = " at a sprint" if takes_a_sprint(lead, kind, metric.value, None if is_a_gate else ids[id]) else ""
        return size + sprint + (f", with {needs_words(others)} too" if others else "")

    rows = [[name or id, *(cell(kind, word, id) for kind, word in columns)] for id, name in ids.items()]
    return [["", *(f"{word} {kind}" for kind, word in columns)], *rows] if rows[1:] else []


def controller_gain(metrics: Metrics) -> str:
    """How narrow the uncertain ledges would be with each controller named. Empty where that is no help."""
    profile = metrics.profile
    units = metrics.units
    is_known = profile.controller != "any" or profile.limits.jumps
    if is_known or not metrics.cast.lead.can_jump or metrics.cast.lead.climbs_without_end:
        return ""

    def span(mover: Mover) -> str:
        band = mover.band("ledge")
        return f"{units.roughly(band.sure)} to {units.roughly(band.never)} {units.length}"

    gains = []
    for name in NAMED:
        named = profile.model_copy(update={"controller": name} | ({"step_height": 0.0} if name == "godot" else {}))
        if named_controller(named) and span(Mover(named)) != span(metrics.cast.lead):
            gains.append(f'{span(Mover(named))} with controller = "{name}"')
    return f"Ledges of {span(metrics.cast.lead)} are uncertain: {', or '.join(gains)}." if gains else ""
