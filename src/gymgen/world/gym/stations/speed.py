"""The speed lane: a strip for each gait, with a post for each second from a flying start.

It runs across the gym, from the player's left to their right, since that is the gym's longer side.
"""

import math

from gymgen.world.geometry.lettering import ACROSS, Label
from gymgen.world.geometry.solids import Box
from gymgen.world.gym.lanes import LETTER
from gymgen.world.gym.site import Site
from gymgen.world.gym.station import Station
from gymgen.world.kit.piece import Piece
from gymgen.world.kit.placement import Placement
from gymgen.world.level import Paint

FEWEST_SECONDS = 3
MOST_SECONDS = 6


def station(site: Site, *, room: int) -> Station:
    """It counts as many seconds as fit in `room`, and is longer if even the fewest do not."""
    profile = site.metrics.profile
    lane = site.lane
    counts = site.grid.counts
    speeds = profile.gaits
    fastest = counts(max(speeds.values()))
    head = 2 * lane
    seconds = min(MOST_SECONDS, max(FEWEST_SECONDS, math.floor((room - head) / fastest)))
    start = site.grid.whole(fastest * seconds + lane / 2)
    pitch = 0.75 * lane
    tall = counts(profile.height) / 2
    placements = []
    labels = []
    paint = []
    for i, (gait, speed_mps) in enumerate(speeds.items()):
        stride = counts(speed_mps)
        near = i * pitch
        far = (i + 0.85) * pitch
        bar = min(lane / 25, stride / 4)
        letter = min(LETTER * lane, stride / 4)
        marks = [start - stride * second for second in range(seconds + 1)]
        paint.append(Paint("wall", (marks[-1] - bar, start + head), (near, far), is_mapped=True))
        speed = site.metrics.units.show(speed_mps, "speed")
        middle = (near + far) / 2
        width = 0.9 * (far - near)
        labels.append(Label((gait, speed), (start + LETTER * lane, 0, middle), LETTER * lane, width, ACROSS))
        posts = [Box((x - bar / 2, x + bar / 2), (0, tall), (far - bar, far)) for x in marks]
        placements.append(Placement(f"speed_{gait}_posts", Piece(posts, material="mannequin", is_solid=False)))
        labels += (
            Label((f"{second} s",), (x, 0, middle), letter, width, ACROSS) for second, x in enumerate(marks[1:], 1)
        )
    depth = site.grid.whole(len(speeds) * pitch)
    start_line = (start + head, 0, (list(speeds).index("run") + 0.4) * pitch)
    return Station("speed", start + head, 0, depth, placements, labels=labels, paint=paint, start_line=start_line)
