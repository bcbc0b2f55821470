"""The path of the feet in a jump at a run, as a ribbon that stands beside the first gap."""

import itertools

from gymgen.world.geometry.solids import Prism
from gymgen.world.gym.site import Site
from gymgen.world.kit.piece import Piece

SEGMENTS = 20
THICKNESS = 0.03  # Body heights.


def jump_arc(site: Site) -> Piece:
    lead = site.cast.lead
    counts = site.grid.counts
    speed_mps = lead.techniques[0].sure_mps
    thickness = counts(THICKNESS * lead.profile.height)
    times_s = [lead.arc.air_time_s() * i / SEGMENTS for i in range(SEGMENTS + 1)]
    path = [(counts(speed_mps * time_s), counts(lead.arc.height_at_m(time_s))) for time_s in times_s]
    cells = [[a, b, (b[0], b[1] + thickness), (a[0], a[1] + thickness)] for a, b in itertools.pairwise(path)]
    return Piece([Prism.from_side(*cells, x=(thickness, 2 * thickness))], material="mannequin", is_solid=False)
