"""The speed lane: a strip for each gait, with a post for each second from a flying start."""

import math

from gymgen.geometry.lettering import Label
from gymgen.geometry.solids import Box
from gymgen.pieces.piece import Piece
from gymgen.pieces.placement import Placement
from gymgen.stations.lanes import LETTER, plaque, titled
from gymgen.stations.station import Paint, Site, Station

FEWEST_SECONDS = 3
MOST_SECONDS = 5


def station(site: Site, *, width: int, room: int) -> Station:
    """It counts as many seconds as fit in `room`, and is longer if even the fewest do not."""
    profile, lane, counts = site.metrics.profile, site.lane, site.grid.counts
    gaits = {"walk": profile.walk_speed, "run": profile.run_speed, "sprint": profile.sprint_speed}
    speeds = {gait: speed_mps for gait, speed_mps in gaits.items() if speed_mps}
    fastest = counts(max(speeds.values()))
    seconds = min(MOST_SECONDS, max(FEWEST_SECONDS, math.floor(room / fastest)))
    bar, tall = lane / 25, counts(profile.height) / 2
    placements, labels, paint = [], [], []
    for i, (gait, speed_mps) in enumerate(speeds.items()):
        middle = width * (1 - (i + 0.5) / len(speeds))
        patch, label = plaque(site, (gait, site.metrics.units.show(speed_mps, "speed")), "prop", middle=middle)
        paint.append(patch)
        labels.append(label)
        stride, left = counts(speed_mps), middle + lane / 2 - bar
        thick = min(bar, stride / 2)
        marks = [stride * second for second in range(1, seconds + 1)]
        posts = Piece(
            [Box((left, left + bar), (0, tall), (z, z + thick)) for z in marks], material="prop", is_solid=False
        )
        placements.append(Placement(f"speed_{gait}_posts", posts))
        for second, z in enumerate(marks, 1):
            paint.append(Paint("prop", (middle - lane / 2, left), (z, z + thick)))
            letter = min(LETTER * lane, stride / 2)
            labels.append(Label((f"{gait} {second} s",), (middle, 0, z - letter / 3), letter, lane))
    depth = site.grid.whole(fastest * seconds + bar)
    return titled(site, Station("speed", width, 0, depth, placements, labels=labels, paint=paint), "speed")
