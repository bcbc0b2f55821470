"""Drawing the recorded jumps over the arcs that a profile predicts.

It takes a `Measurement`, and gives a page that stands alone. Every jump is seen from the side, and moved so that it
takes off at the origin. There is one drawing for the stated profile and one for the measured. The words and the styles
are in `jumps.html`.
"""

from typing import NamedTuple

import numpy as np

from gymgen.character.motion.controllers import launch_gain_mps
from gymgen.character.motion.mover import Mover
from gymgen.character.profile.schema import Profile
from gymgen.core.pages import rendered
from gymgen.files.sheet.jumps import scale_along
from gymgen.files.sheet.svg import Drawing
from gymgen.measure.events.motion import Motion
from gymgen.measure.measurement import Measurement
from gymgen.proof.envelope import Envelope
from gymgen.world.geometry.mesh import Floats

# How many jumps are drawn. More make a solid blot and a heavy page, and fewer may leave out an odd one.
MOST_JUMPS = 150
# A flight whose first row is this far above its floor had already left it, so it is drawn from the row before.
OFF_FLOOR_M = 1e-3
# A drawing shows this share of the character's height below the take-off. More lets long falls shrink the jumps.
BELOW_FLOOR_SHARE = 0.3
# It reaches this many times as far and as high as its lines, so that they keep clear of its edge.
ROOM_RATIO = 1.05
# Its size without its margins, which fits the page's column. The margins are top, right, bottom and left.
WIDEST_PX = 800
TALLEST_PX = 380
MARGIN_PX = (14, 24, 28, 56)
# How many points make a predicted arc. With too few, it shows corners.
ARC_POINTS = 40


class _PlayedJump(NamedTuple):
    points_m: Floats  # (rows, 2) The distance from the take-off, and the height above it.
    is_plain: bool  # Whether no ability was used in it.


def _played_jump(motion: Motion, flight: int) -> _PlayedJump:
    track = motion.track
    floor_y = motion.floor_y[flight]
    first = int(motion.flights.first[flight])
    if track.y[first] > floor_y + OFF_FLOOR_M:
        first -= 1
    rows = np.arange(first, motion.flights.end[flight] + 1)
    points_m = np.stack([track.distance_m(rows[:1], rows), track.y[rows] - floor_y], axis=1)
    return _PlayedJump(points_m, bool(motion.is_plain_jump[flight]))


def _played_jumps(motion: Motion) -> list[_PlayedJump]:
    """Returns the jumps off level floors, longest first. Too many are thinned evenly, which keeps the longest."""
    flights = np.flatnonzero(motion.is_jump & np.isfinite(motion.floor_y))
    lengths_m = motion.track.distance_m(motion.flights.first[flights], motion.flights.end[flights])
    longest_first = flights[np.argsort(-lengths_m, kind="stable")]
    stride = len(flights) // MOST_JUMPS + 1
    return [_played_jump(motion, flight) for flight in longest_first[::stride].tolist()]


def _draw_predicted_arcs(drawing: Drawing, mover: Mover) -> None:
    """Draws the profile's plain jump at a run and at a sprint, as its integrator steps it, and marks its height."""
    profile = mover.profile
    arc = mover.arc
    if mover.can_jump:
        gain_mps = launch_gain_mps(profile.integrator, gravity_mps2=arc.gravity_mps2, tick_s=1 / profile.tick_rate)
        arc = arc._replace(launch_mps=arc.launch_mps + gain_mps)
    times_s = np.linspace(0, arc.air_time_s(), ARC_POINTS).tolist()
    for gait, ground_mps in (("run", profile.run_speed), ("sprint", profile.sprint_speed)):
        if ground_mps:
            air_mps = min(ground_mps, profile.air_speed or ground_mps)
            drawing.line([(air_mps * time_s, arc.height_at_m(time_s)) for time_s in times_s], "predicted")
            drawing.text((air_mps * times_s[-1], 0), gait, shift_px=(0, 15))
    drawing.text((0, arc.height_m), profile.notation.about(arc.height_m), shift_px=(-6, 4), anchor="end")


def _drawing(jumps: list[_PlayedJump], profile: Profile) -> Drawing:
    """Returns the played jumps, with the profile's predicted arcs and the line past which it can never get."""
    mover = Mover(profile).bounded
    lowest_m = -BELOW_FLOOR_SHARE * profile.height

    def in_view(points_m: Floats) -> Floats:
        return points_m[points_m[:, 1] >= lowest_m]

    never = Envelope.of(mover, "never", deepest_m=profile.height)
    limit_m = in_view(np.stack([never.gaps_m, never.rises_m], axis=1))
    all_points_m = np.concatenate([limit_m, *(in_view(jump.points_m) for jump in jumps)])
    farthest_m, highest_m = ROOM_RATIO * all_points_m.max(axis=0)
    px_per_m = min(WIDEST_PX / farthest_m, TALLEST_PX / (highest_m - lowest_m))

    drawing = Drawing((0, farthest_m), (lowest_m, highest_m), px_per_m, margin_px=MARGIN_PX)
    drawing.line([(0, 0), (farthest_m, 0)], "mark")
    for jump in jumps:
        drawing.line(in_view(jump.points_m).tolist(), "played" if jump.is_plain else "played aided")
    drawing.line([(0, limit_m[0, 1]), *limit_m.tolist()], "limit")
    _draw_predicted_arcs(drawing, mover)
    scale_along(drawing, profile.notation)
    return drawing


def jumps_html(measurement: Measurement) -> bytes | None:
    """Returns the page, or None if there is no jump to draw, or no profile to draw it over."""
    profiles_by_heading = {}
    if measurement.stated:
        profiles_by_heading[f"As {measurement.stated.name} predicts"] = measurement.stated
    if measurement.profile:
        profiles_by_heading["As measured"] = measurement.profile
    jumps = _played_jumps(measurement.motion)
    if not (jumps and profiles_by_heading):
        return None
    page = rendered(
        "measure/reporting/jumps.html",
        recordings=measurement.motion.track.names,
        jump_count=len(jumps),
        drawings={heading: _drawing(jumps, profile) for heading, profile in profiles_by_heading.items()},
        findings=measurement.findings,
    )
    return page.encode(errors="replace")  # A file's name may hold bytes that are not text.
