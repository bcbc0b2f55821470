"""A measurement from end to end: from recordings to values, what is missing, and findings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from gymgen.character.loading import load_settings
from gymgen.character.motion.mover import Mover
from gymgen.character.profile.schema import Profile
from gymgen.core.errors import Option, refusal
from gymgen.files.manifest.saved_level import SavedLevel
from gymgen.files.recording import Recording
from gymgen.measure.checking.findings import Excess, Judge
from gymgen.measure.events.motion import Motion
from gymgen.measure.fitting.abilities import ability_values
from gymgen.measure.fitting.gaits import gait_values
from gymgen.measure.fitting.jump import integrator_of, jump_of, jump_values
from gymgen.measure.reading.frame import check_frame
from gymgen.measure.reading.track import track_of
from gymgen.measure.samples import Value
from gymgen.measure.trials.lane import TrialTally, in_gym, measured_values, outcomes_of

REQUIRED = ("height", "radius", "run_speed")
_FROM_THE_BODY = "copy it from the character's controller"
# What to do about each value that was never shown.
ADVICE = {
    "height": _FROM_THE_BODY,
    "radius": _FROM_THE_BODY,
    "step_height": f"if it steps up, {_FROM_THE_BODY}",
    "max_slope": _FROM_THE_BODY,
    "run_speed": "run along the speed lane",
    "sprint_speed": "if it can sprint, run and then sprint on the speed lane",
    "accel_time": "stand still, then run",
    "jump_height": "if it can jump, jump from level ground and hold the button",
    "gravity": "as for jump_height",
    "fall_gravity_multiplier": "as for jump_height",
    "jump_cut_gravity_multiplier": "if a tap jumps lower, tap jump a few times",
    "terminal_fall_speed": "if falls have a top speed, fall from a height",
    "coyote_time": "run off an edge, and jump as late as still works",
    "air_jumps": "if it has any, use them all, in two jumps",
    "dash.speed": "if it can dash, run for a second, and dash twice",
    "glide.fall_speed": "if it can glide, glide twice",
    "tick_rate": "if movement has a fixed tick, record on that tick",
}
_DASH_ADVICE = {"dash.gravity": "dash in mid-air", "dash.air": "dash in mid-air as often as it will"}
AGREEMENT = 0.03


class GivenProfile(NamedTuple):
    """The profile that the user gave."""

    source: str
    profile: Profile


class Disagreement(NamedTuple):
    key: str
    stated: object
    measured: object


@dataclass(frozen=True)
class Measurement:
    motion: Motion
    known: GivenProfile | None
    values: dict[str, Value]
    missing: dict[str, str]  # With what to do about each.
    profile: Profile | None  # None while a value that it needs is missing.
    unexplained: list[Excess]  # What even the measured values do not allow.
    findings: list[Excess]  # What the user's profile does not.
    outcomes: list[TrialTally]

    @property
    def unmodelled(self) -> list[str]:
        own = self.known.profile.unmodelled if self.known else ()
        return list(dict.fromkeys([*own, *(each.cause for each in self.unexplained)]))

    @property
    def disagreements(self) -> list[Disagreement]:
        return list(_disagreements(self.values, self.known.profile)) if self.known else []


def stated_in(profile: Profile | None, key: str) -> object:
    value: object = profile
    for name in key.split("."):
        value = getattr(value, name, None)
    return value


def _disagreements(values: dict[str, Value], profile: Profile) -> Iterator[Disagreement]:
    for key, each in values.items():
        stated = stated_in(profile, key)
        if key == "integrator" or key.startswith(("measured.", "rules.")):
            continue
        if isinstance(stated, int | float) and not isinstance(stated, bool):
            slack = 1.5 / profile.tick_rate if key.endswith("time") else AGREEMENT * stated
            if abs(float(each.value) - stated) > slack:
                yield Disagreement(key, stated, each.value)
        elif stated != each.value:
            yield Disagreement(key, stated, each.value)


def _rounded(value: Value) -> Value:
    return value._replace(value=float(f"{value.value:.4g}")) if isinstance(value.value, float) else value


def _values(motion: Motion, recordings: Sequence[Recording], known: Profile | None) -> Iterator[Value]:
    body = {key: value for recording in recordings for key, value in recording.body.items()}
    yield from (Value(key, value, 1, "the body", "read") for key, value in body.items())
    yield from gait_values(motion, known)
    jump = jump_of(motion)
    integrator = integrator_of(motion, jump, known) if jump else "any"
    if jump:
        yield from jump_values(motion, jump, integrator)
    yield from ability_values(motion, jump, integrator)
    if tick_s := motion.track.tick_s:
        yield Value("tick_rate", 1 / tick_s, len(motion.track.t), "rows")


def _is_news(value: Value, known: Profile | None) -> bool:
    """What was used only in part says nothing against a profile that allows more."""
    stated = stated_in(known, value.key)
    return value.basis != "at least" or not isinstance(stated, int | float) or float(value.value) > stated


def settings_of(values: dict[str, Value], known: Profile | None) -> dict[str, object]:
    """What a profile must state. Of the jump's values it takes two, and gaits of the old one must stay in order."""
    settings: dict[str, object] = {key: each.value for key, each in values.items() if key != "jump_height"}
    if known and (run := values.get("run_speed")):
        if known.sprint_speed and known.sprint_speed < float(run.value):
            settings.setdefault("sprint_speed", "none")
        if known.walk_speed and known.walk_speed > float(run.value):
            settings.setdefault("walk_speed", "none")
    if known and known.controller == "godot" and values.get("step_height"):
        settings.setdefault("controller", "any")
    return settings


def _profile(values: dict[str, Value], known: GivenProfile | None, path: Path) -> Profile | None:
    if not known and not all(key in values for key in REQUIRED):
        return None
    settings = settings_of(values, known.profile if known else None)
    return load_settings(settings, where=f"what {path} shows", name=path.stem, parent=known.source if known else None)


def _missing(values: dict[str, Value], known: Profile | None) -> dict[str, str]:
    wanted = ADVICE | (_DASH_ADVICE if "dash.speed" in values else {})
    return {key: advice for key, advice in wanted.items() if key not in values and not stated_in(known, key)}


def _barriers_passed(judge: Judge, outcomes: list[TrialTally]) -> Iterator[Excess]:
    """By the profile, which may be newer than the gym's labels."""
    for trial, passes, *_ in outcomes:
        if passes and judge.mover.judge(trial.obstacle).tier == "impossible":
            size = judge.mover.profile.notation.show(trial.obstacle.size, trial.obstacle.measure)
            text = f"passed {trial.id}, though the profile calls a {size} {trial.obstacle.kind} impossible"
            yield judge.finding("trial", passes[0], text, cause=trial.obstacle.kind, count=len(passes))


def _outcomes(motion: Motion, mover: Mover, gym: SavedLevel) -> list[TrialTally]:
    if (feet := in_gym(motion, gym)) is None:
        what = "the recorded feet are not on this gym's floors"
        raise refusal(Option("gym"), what, "give the folder that was played in, as it was then built")
    return list(outcomes_of(motion, mover, gym, feet))


def measure(
    recordings: Sequence[Recording], known: GivenProfile | None = None, gym: SavedLevel | None = None
) -> Measurement:
    tracks = [track_of([recording]) for recording in recordings]
    for recording, track in zip(recordings, tracks, strict=True):
        check_frame(recording, track)
    motion = Motion.of(track_of(recordings) if tracks[1:] else tracks[0])
    stated = known.profile if known else None
    values = {each.key: _rounded(each) for each in _values(motion, recordings, stated) if _is_news(each, stated)}
    profile = _profile(values, known, recordings[-1].path)

    outcomes = []
    if gym:
        mover = Mover(profile).estimate if profile else gym.cast.lead
        outcomes = _outcomes(motion, mover, gym)
        values |= {each.key: each for each in measured_values(outcomes, mover)}
        profile = _profile(values, known, recordings[-1].path)

    def judged(by: Profile | None) -> list[Excess]:
        judge = Judge(motion, Mover(by)) if by else None
        return [*judge.findings(), *_barriers_passed(judge, outcomes)] if judge else []

    admitted = stated.unmodelled if stated else ()
    findings = [each for each in judged(stated) if each.cause not in admitted]
    return Measurement(motion, known, values, _missing(values, stated), profile, judged(profile), findings, outcomes)
