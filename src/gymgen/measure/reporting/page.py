"""A page that stands alone, with the recorded jumps drawn over the arcs that a profile predicts."""

from collections.abc import Iterator
from html import escape

import numpy as np

from gymgen.character.motion.controllers import launch_gain_mps
from gymgen.character.motion.mover import Mover
from gymgen.character.profile.schema import Profile
from gymgen.files.sheet.jumps import scale_along
from gymgen.files.sheet.markup import page_html
from gymgen.files.sheet.svg import Drawing
from gymgen.measure.measurement import Measurement
from gymgen.proof.envelope import Envelope
from gymgen.world.geometry.mesh import Floats

MOST_JUMPS = 150
LARGEST_PX = (800, 380)
ARC_POINTS = 40
_STYLE = """
.played { fill: none; stroke: #2b7bd6; stroke-opacity: .45; stroke-width: 1.2; }
.aided { stroke: #d65f00; }
.predicted { fill: none; stroke: currentColor; stroke-width: 2; stroke-dasharray: 6 3; }
.limit { fill: none; stroke: #c00; stroke-width: 2; }
"""


def _paths(measurement: Measurement) -> Iterator[tuple[Floats, bool]]:
    """Each jump's (n, 2) distances and heights from its take-off, and whether it was plain. The longest come first."""
    motion = measurement.motion
    track = measurement.motion.track
    flights = np.flatnonzero(motion.is_jump & np.isfinite(motion.floor_y))
    lengths_m = track.apart_m(motion.flights.first[flights], motion.flights.end[flights])
    for flight in flights[np.argsort(-lengths_m, kind="stable")][:: len(flights) // MOST_JUMPS + 1].tolist():
        first = int(motion.flights.first[flight])
        first -= int(track.y[first] > motion.floor_y[flight] + 1e-3)
        rows = np.arange(first, motion.flights.end[flight] + 1)
        path = np.stack([track.apart_m(rows[:1], rows), track.y[rows] - motion.floor_y[flight]], axis=1)
        yield path, bool(motion.is_plain[flight])


def _drawing(paths: list[tuple[Floats, bool]], profile: Profile) -> Drawing:
    mover = Mover(profile).bounded
    lowest_m = -0.3 * profile.height
    never = Envelope.of(mover, "never", deepest_m=profile.height)
    limit = np.stack([never.gaps_m, never.rises_m], axis=1)[never.rises_m >= lowest_m]
    paths = [(path[path[:, 1] >= lowest_m], is_plain) for path, is_plain in paths]
    far_m, high_m = 1.05 * np.concatenate([limit, *(path for path, _ in paths)]).max(axis=0)
    scale = min(LARGEST_PX[0] / far_m, LARGEST_PX[1] / (high_m - lowest_m))
    drawing = Drawing((0, far_m), (lowest_m, high_m), scale, margin_px=(14, 24, 28, 56))
    drawing.line([(0, 0), (far_m, 0)], "mark")
    for path, is_plain in paths:
        drawing.line(map(tuple, path.tolist()), "played" if is_plain else "played aided")
    drawing.line([(0, limit[0, 1]), *map(tuple, limit.tolist())], "limit")

    ticks_mps = launch_gain_mps(profile.integrator, gravity_mps2=mover.arc.gravity_mps2, tick_s=1 / profile.tick_rate)
    arc = mover.arc._replace(launch_mps=mover.arc.launch_mps + ticks_mps * mover.can_jump)
    times_s = np.linspace(0, arc.air_time_s(), ARC_POINTS).tolist()
    for gait, speed_mps in (("run", profile.run_speed), ("sprint", profile.sprint_speed)):
        if speed_mps:
            speed_mps = min(speed_mps, profile.air_speed or speed_mps)
            drawing.line([(speed_mps * time_s, arc.height_at_m(time_s)) for time_s in times_s], "predicted")
            drawing.text((speed_mps * times_s[-1], 0), gait, shift_px=(0, 15))
    drawing.text((0, arc.height_m), profile.notation.about(arc.height_m), shift_px=(-6, 4), anchor="end")
    scale_along(drawing, profile.notation)
    return drawing


def jumps_html(measurement: Measurement) -> bytes | None:
    """None where there is no jump to draw, or no profile to draw it over."""
    paths = list(_paths(measurement))
    known = measurement.known
    profiles = {f"As {known.profile.name} predicts": known.profile} if known else {}
    profiles |= {"As measured": measurement.profile} if measurement.profile else {}
    if not (paths and profiles):
        return None
    title = f"Jumps in {', '.join(measurement.motion.track.names)}"
    body = [
        f"<h1>{escape(title)}</h1>",
        f"<p>{len(paths)} jumps, from the side, each from its own take-off. Plain ones are blue, and those with an "
        "ability are orange. The dashed arcs are the profile's, and it calls all beyond the red line impossible.</p>",
        *(f"<h2>{escape(name)}</h2>{_drawing(paths, profile).svg(name)}" for name, profile in profiles.items()),
        *(f"<p><b>Not in the profile:</b> {escape(each.message)}</p>" for each in measurement.findings),
    ]
    return page_html(title, body, style=_STYLE)
