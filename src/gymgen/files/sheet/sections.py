"""Cross-sections of the body beside the things that it has to fit, from the metrics. All share one scale."""

from collections.abc import Iterator

from gymgen.character.metrics.rules.openings import CROUCHED
from gymgen.character.metrics.sheet import Metrics
from gymgen.files.sheet.svg import Drawing

STOREY_PX = 130  # Sets the scale. With less, a riser cannot be seen; with more, few sections fit in a row.
STEPS_SHOWN = 4  # Enough to show the pitch. A whole flight would take the width of the page.
# From the back of the body, in its radii. Under 2, the body would be drawn inside the thing.
STAIRS_START_RADII = 2.2
COVER_START_RADII = 2.3
COVER_END_RADII = 3.6


def _size_m(metrics: Metrics, id: str) -> float:
    """Returns a metric's value, or 0 if it does not apply to this character."""
    return metrics[id].value or 0


def _ground(metrics: Metrics, width_m: float) -> Drawing:
    """Returns a drawing one storey high, with nothing in it but the ground."""
    storey_m = _size_m(metrics, "storey")
    drawing = Drawing((0, width_m), (0, storey_m), STOREY_PX / storey_m)
    drawing.line([(0, 0), (width_m, 0)], "ground")
    return drawing


def _body_height_m(metrics: Metrics, *, is_crouched: bool) -> float:
    profile = metrics.profile
    if is_crouched:
        return profile.crouch_height or CROUCHED * profile.height
    return profile.height


def _add_body(drawing: Drawing, metrics: Metrics, middle_m: float, *, is_crouched: bool) -> None:
    radius_m = metrics.profile.radius
    height_m = _body_height_m(metrics, is_crouched=is_crouched)
    corner_m = radius_m if metrics.profile.shape == "capsule" else 0
    drawing.box((middle_m - radius_m, middle_m + radius_m), (0, height_m), "body", corner_m=corner_m)


def _body_alone(metrics: Metrics, *, is_crouched: bool) -> Drawing:
    width_m = 2 * metrics.profile.radius
    height_m = _body_height_m(metrics, is_crouched=is_crouched)
    drawing = _ground(metrics, width_m)
    _add_body(drawing, metrics, width_m / 2, is_crouched=is_crouched)
    drawing.width_mark((0, width_m), 0, metrics.units.show(width_m))
    drawing.height_mark(width_m, (0, height_m), metrics.units.show(height_m))
    return drawing


def _body_in_opening(metrics: Metrics, *, width_id: str, height_id: str, is_crouched: bool = False) -> Drawing:
    """Returns the body in an opening through a wall. The two ids name the metrics that size the opening."""
    width_m = _size_m(metrics, width_id)
    height_m = _size_m(metrics, height_id)
    storey_m = _size_m(metrics, "storey")
    wall_m = _size_m(metrics, "wall_thickness")
    right_jamb_m = wall_m + width_m
    whole_width_m = width_m + 2 * wall_m
    outside = [(0, 0), (0, storey_m), (whole_width_m, storey_m), (whole_width_m, 0)]
    opening = [(right_jamb_m, 0), (right_jamb_m, height_m), (wall_m, height_m), (wall_m, 0)]

    drawing = _ground(metrics, whole_width_m)
    drawing.polygon([*outside, *opening], "solid")
    _add_body(drawing, metrics, whole_width_m / 2, is_crouched=is_crouched)
    drawing.width_mark((wall_m, right_jamb_m), 0, metrics.units.show(width_m))
    drawing.height_mark(whole_width_m, (0, height_m), metrics.units.show(height_m))
    return drawing


def _body_at_stairs(metrics: Metrics) -> Drawing:
    riser_m = _size_m(metrics, "riser")
    tread_m = _size_m(metrics, "tread")
    radius_m = metrics.profile.radius
    start_m = STAIRS_START_RADII * radius_m
    end_m = start_m + STEPS_SHOWN * tread_m
    top_m = STEPS_SHOWN * riser_m
    treads = []
    for i in range(STEPS_SHOWN):
        height_m = (i + 1) * riser_m
        treads += [(start_m + i * tread_m, height_m), (start_m + (i + 1) * tread_m, height_m)]

    drawing = _ground(metrics, end_m)
    drawing.polygon([(start_m, 0), *treads, (end_m, 0)], "solid")
    drawing.line([(start_m, 0), (end_m, top_m)], "mark dashed")
    _add_body(drawing, metrics, radius_m, is_crouched=False)
    drawing.width_mark((end_m - tread_m, end_m), 0, metrics.units.show(tread_m))
    drawing.height_mark(end_m, (top_m - riser_m, top_m), metrics.units.show(riser_m))
    return drawing


def _body_behind_cover(metrics: Metrics, height_id: str, *, is_crouched: bool) -> Drawing:
    height_m = _size_m(metrics, height_id)
    radius_m = metrics.profile.radius
    end_m = COVER_END_RADII * radius_m
    drawing = _ground(metrics, end_m)
    drawing.box((COVER_START_RADII * radius_m, end_m), (0, height_m), "solid")
    _add_body(drawing, metrics, radius_m, is_crouched=is_crouched)
    drawing.height_mark(end_m, (0, height_m), metrics.units.show(height_m))
    return drawing


def sections(metrics: Metrics) -> Iterator[tuple[str, Drawing]]:
    """Yields each section that applies to the main character, with its title."""
    yield "Standing", _body_alone(metrics, is_crouched=False)
    if metrics.profile.crouch_height:
        yield "Crouched", _body_alone(metrics, is_crouched=True)
    yield "Door", _body_in_opening(metrics, width_id="door_width", height_id="door_height")
    yield "Corridor", _body_in_opening(metrics, width_id="corridor_width", height_id="ceiling_height")
    if _size_m(metrics, "crouch_ceiling"):
        tunnel = _body_in_opening(metrics, width_id="corridor_width", height_id="crouch_ceiling", is_crouched=True)
        yield "Crouch tunnel", tunnel
    risers = metrics.sizes.storey // metrics.sizes.riser
    yield f"Stairs: {risers} risers a storey", _body_at_stairs(metrics)
    yield "Half cover", _body_behind_cover(metrics, "cover_half", is_crouched=True)
    yield "Full cover", _body_behind_cover(metrics, "cover_full", is_crouched=False)
