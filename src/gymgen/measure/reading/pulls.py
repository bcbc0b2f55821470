"""Finding where a steady force, such as gravity, acts along one axis.

It takes a track and its velocity along that axis, and gives stretches of steps. The pull is the velocity lost each
second from one step to the next, and a stretch lasts while that stays the same.
"""

import numpy as np

from gymgen.measure.reading.track import Track
from gymgen.measure.stretches import Stretches
from gymgen.world.geometry.mesh import Floats

# The weakest pull that counts. Too low takes rolling ground for gravity, and too high misses a floaty character.
WEAKEST_PULL_MPS2 = 1.0
# The share by which a steady pull may seem to change from row to row. Too low breaks an arc into scraps, and too high
# joins the parts of a jump that have different gravity.
STEADY_PULL_SHARE = 0.03
# Uneven frames make it waver, so with no fixed tick it may also change by this many times as much as it usually does.
USUAL_CHANGES = 5


def steady_pulls(track: Track, velocity_mps: Floats) -> Stretches:
    """Returns the stretches of three or more steps over which a velocity drops steadily, and keeps its sign."""
    # These have a value for each two steps in a row.
    between_s = (track.dt[1:] + track.dt[:-1]) / 2
    pull_mps2 = -np.diff(velocity_mps) / between_s
    error_mps2 = (track.error_mps[1:] + track.error_mps[:-1]) / between_s
    keeps_its_sign = velocity_mps[1:] * velocity_mps[:-1] > 0
    keeps_its_size = (track.growth_mps[1:] == 0) & (track.growth_mps[:-1] == 0)  # A crouch moves the feet too.
    is_pulled = keeps_its_sign & keeps_its_size & (pull_mps2 > np.maximum(WEAKEST_PULL_MPS2, error_mps2))

    # These have a value for each two pulls in a row.
    are_both_pulled = is_pulled[1:] & is_pulled[:-1]
    change_mps2 = np.abs(np.diff(pull_mps2))
    allowed_share = STEADY_PULL_SHARE
    if not track.tick_s and are_both_pulled.any():
        shares = change_mps2 / np.maximum(pull_mps2[1:], 1e-9)
        allowed_share = max(STEADY_PULL_SHARE, USUAL_CHANGES * float(np.median(shares[are_both_pulled])))
    is_steady = change_mps2 <= allowed_share * pull_mps2[1:] + error_mps2[1:]
    return Stretches.linked(are_both_pulled & is_steady).one_longer()
