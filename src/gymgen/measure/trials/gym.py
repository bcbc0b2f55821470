"""Laying a track on the gym that it was played in, and tallying every trial.

It takes a `Motion` and the gym as its manifest has it, and gives a `TrialTally` for each trial. An engine may have
negated X or Z on import, so each of the four ways is tried, and the one that puts the feet on the floors is kept.
"""

import numpy as np

from gymgen.character.motion.mover import Mover
from gymgen.core.errors import Option, refusal
from gymgen.files.manifest.saved_level import SavedLevel
from gymgen.measure.events.motion import Motion
from gymgen.measure.trials.lane import ON_FLOOR_M, PlayedLane, TrialTally
from gymgen.world.geometry.mesh import Floats

# What each coordinate is multiplied by, in each way that an engine may have turned or mirrored the gym.
AXIS_SIGNS = np.array([(1, 1, 1), (-1, 1, 1), (1, 1, -1), (-1, 1, -1)])
# About how many standing positions are tested. More take longer, since each is tested against every collider.
FLOOR_SAMPLES = 1000
# How far past a collider's side the feet may stand. Too low loses a body on an edge, and too high fits any level.
OVERHANG_M = 0.5
# The share of standing positions that must be on the gym. Too low accepts another level, and too high refuses a
# recording that strayed off it.
LEAST_ON_FLOORS_SHARE = 0.9
# Ways that fit within this share of the best are as good, and the first is kept. Too low mirrors a gym by chance.
AS_GOOD_SHARE = 0.005


def _collider_boxes(gym: SavedLevel) -> dict[str, Floats]:
    """Returns, by each placement's id, the (colliders, 2, 3) least and greatest corners of its colliders."""
    return {
        id: np.array([[triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))] for triangles in colliders])
        for id, colliders in gym.colliders.items()
    }


def _share_on_floors(feet: Floats, boxes: Floats) -> float:
    """Returns the share of the positions that are in, or just on, one of the boxes."""
    margin_m = np.array([OVERHANG_M, ON_FLOOR_M, OVERHANG_M])
    points = feet[:: len(feet) // FLOOR_SAMPLES + 1, None]
    is_in_box = ((points >= boxes[:, 0] - margin_m) & (points <= boxes[:, 1] + margin_m)).all(axis=2)
    return float(is_in_box.any(axis=1).mean())


def _feet_in_gym(motion: Motion, boxes: Floats) -> Floats:
    """Returns the track's feet in the gym's own axes. A track that was not played in this gym is refused."""
    standing = motion.track.feet[np.flatnonzero(~motion.is_air)]
    shares = [_share_on_floors(standing * signs, boxes) for signs in AXIS_SIGNS] if len(standing) else [0.0]
    if max(shares) < LEAST_ON_FLOORS_SHARE:
        what = "the recorded feet are not on this gym's floors"
        raise refusal(Option("gym"), what, "give the folder that was played in, as it was then built")
    best = next(i for i, share in enumerate(shares) if share >= max(shares) - AS_GOOD_SHARE)
    return np.asarray(motion.track.feet * AXIS_SIGNS[best])


def tally_trials(motion: Motion, mover: Mover, gym: SavedLevel) -> list[TrialTally]:
    """Returns a tally for each trial that has a lane of its own, which is a placement with the trial's id."""
    boxes_by_id = _collider_boxes(gym)
    feet = _feet_in_gym(motion, np.concatenate(list(boxes_by_id.values())))
    tallies = []
    for trial in gym.trials:
        if trial.id not in boxes_by_id:
            continue
        boxes = boxes_by_id[trial.id]
        if trial.obstacle.kind == "headroom":  # The far side of its gap is wanted, and not the roof over it.
            boxes = boxes[boxes[:, 0, 1] < trial.goal[1]]
        lane = PlayedLane(motion, feet, mover, trial, low=boxes[:, 0].min(axis=0), high=boxes[:, 1].max(axis=0))
        tallies.append(lane.tally())
    return tallies
