"""Running the stages in order: from recordings to a `Measurement`, which is all that reporting needs."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from gymgen.character.motion.mover import Mover
from gymgen.character.profile.schema import Profile
from gymgen.core.errors import GymgenError
from gymgen.files.manifest.saved_level import SavedLevel
from gymgen.files.recording import Recording
from gymgen.measure.checking.disagreements import Disagreement, disagreements
from gymgen.measure.checking.findings import Feat, feats_beyond
from gymgen.measure.events.motion import Motion
from gymgen.measure.fitting.fit import fit_values
from gymgen.measure.fitting.jump_kinds import JumpKind, jump_kinds
from gymgen.measure.fitting.settings import GivenProfile, missing_values, profile_of
from gymgen.measure.fitting.unsettled import unsettled_values
from gymgen.measure.fitting.value import MeasuredValue
from gymgen.measure.reading.track import Track, track_of
from gymgen.measure.reading.unit_and_axis import check_unit_and_axis
from gymgen.measure.trials.gym import tally_trials
from gymgen.measure.trials.lane import TrialTally
from gymgen.measure.trials.limits import limit_values

# A body for checking the abilities of a character whose own is not known, and the feats that would rest on its size.
_STAND_IN_BODY = {"height": 1.8, "radius": 0.3}
_FEATS_OF_THE_BODY = ("range", "height", "crouch", "trial")


@dataclass(frozen=True)
class Measurement:
    motion: Motion  # What the body did.
    stated: Profile | None  # The profile that the user gave, if any.
    values: dict[str, MeasuredValue]  # What was shown, by its key in a profile.
    missing: dict[str, str]  # What to do about each value that was neither measured nor stated, by its key.
    unsettled: dict[str, str]  # What was seen of each value that could not be fitted, and how to settle it, by its key.
    jump_kinds: list[JumpKind]  # How many jumps there were of each kind.
    profile: Profile | None  # The measured values over the stated profile. None while a required value is missing.
    unexplained: list[Feat]  # What was done that even the measured profile calls impossible.
    findings: list[Feat]  # What was done that the stated profile calls impossible, and does not list as unmodelled.
    disagreements: list[Disagreement]  # The values that the stated profile lacks, or has otherwise.
    tallies: list[TrialTally]  # The passes and failures of each trial, if a gym was given.

    @property
    def unmodelled(self) -> list[str]:
        """The names for the new profile's `unmodelled`: the stated profile's, and each unexplained feat's cause."""
        stated_names = self.stated.unmodelled if self.stated else ()
        return list(dict.fromkeys([*stated_names, *(feat.cause for feat in self.unexplained)]))


def _checked_track(recordings: Sequence[Recording]) -> Track:
    """Returns the recordings as one track. Each is first checked alone, so that an error can name its file."""
    tracks = [track_of([recording]) for recording in recordings]
    for recording, track in zip(recordings, tracks, strict=True):
        check_unit_and_axis(recording, track)
    return tracks[0] if len(tracks) == 1 else track_of(recordings)


def _feats_with_no_body(motion: Motion, values: dict[str, MeasuredValue], path: Path) -> list[Feat]:
    """Returns what the values do not explain, while the body's size is missing. A wall jump needs none to show."""
    stand_ins = {key: MeasuredValue(key, size_m, 0, "the body") for key, size_m in _STAND_IN_BODY.items()}
    try:
        profile = profile_of(stand_ins | values, None, path)
    except GymgenError:  # The other values do not suit a body of that size.
        return []
    feats = feats_beyond(profile, motion, []) if profile else []
    return [feat for feat in feats if feat.kind not in _FEATS_OF_THE_BODY]


def measure(
    recordings: Sequence[Recording], given: GivenProfile | None = None, gym: SavedLevel | None = None
) -> Measurement:
    """Returns what the recordings show. `given` is a profile to check and extend, and `gym` is what was played."""
    stated = given.profile if given else None
    motion = Motion.of(_checked_track(recordings))

    body = {key: value for recording in recordings for key, value in recording.body.items()}
    values = fit_values(motion, body=body, stated=stated)
    profile = profile_of(values, given, recordings[-1].path)

    tallies = []
    if gym:
        # Tries are judged by the character's bounds, and not by any limits that were measured before.
        mover = Mover(profile).estimate if profile else gym.cast.lead
        tallies = tally_trials(motion, mover, gym)
        values |= {limit.key: limit for limit in limit_values(tallies, mover)}
        profile = profile_of(values, given, recordings[-1].path)

    findings = []
    if stated:
        findings = [feat for feat in feats_beyond(stated, motion, tallies) if feat.cause not in stated.unmodelled]
    if profile:
        unexplained = feats_beyond(profile, motion, tallies)
    else:
        unexplained = _feats_with_no_body(motion, values, recordings[-1].path)
    unsettled = unsettled_values(motion, values, stated)
    return Measurement(
        motion=motion,
        stated=stated,
        values=values,
        missing=missing_values(values, stated) | {key: unsettled[key] for key in unsettled if key not in values},
        unsettled=unsettled,
        jump_kinds=jump_kinds(motion),
        profile=profile,
        unexplained=unexplained,
        findings=findings,
        disagreements=disagreements(values, stated) if stated else [],
        tallies=tallies,
    )
