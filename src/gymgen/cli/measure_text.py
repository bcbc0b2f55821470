"""What `gymgen measure` prints beside the profile: its JSON, its tables of checks, and its warnings."""

import contextlib
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

import click

from gymgen.character.motion.tiers import tier_words
from gymgen.character.profile.schema import Profile
from gymgen.cli.printing import argument, heading, table
from gymgen.core.errors import listing
from gymgen.core.json_text import JsonObject, json_text
from gymgen.core.text import printable
from gymgen.core.units import Units
from gymgen.measure.checking.disagreements import Disagreement
from gymgen.measure.checking.findings import Feat
from gymgen.measure.fitting.settings import REQUIRED
from gymgen.measure.measurement import Measurement
from gymgen.measure.reporting.profile_text import as_typed
from gymgen.measure.trials.lane import TrialTally

# How many of the trials that were not tried are named. A gym has dozens, and more would bury the results.
MOST_UNTRIED_NAMED = 6
# How many skipped lines of a recording are named. There may be thousands.
MOST_LINES_NAMED = 5


def print_json(measurement: Measurement) -> None:
    """Prints the document of `--json`. It has findings only if a profile was given, and trials only if a gym was."""
    document: JsonObject = {
        "values": [
            {"key": each.key, "value": each.value, "basis": each.basis, "samples": each.samples}
            for each in measurement.values.values()
        ],
        "missing": list(measurement.missing),
        "advice": measurement.missing,
        "unsettled": measurement.unsettled,
        "unmodelled": measurement.unmodelled,
        "jumps": [
            {"kind": kind.name, "count": kind.jumps, "lowest": kind.lowest_m, "highest": kind.highest_m}
            for kind in measurement.jump_kinds
        ],
    }
    if measurement.stated:
        document["findings"] = [
            {"kind": feat.kind, "at": feat.at.round(3).tolist(), "t": feat.t, "message": feat.message}
            for feat in measurement.findings
        ]
        document["disagreements"] = [
            {"key": each.key, "stated": each.stated, "measured": each.measured} for each in measurement.disagreements
        ]
    if measurement.tallies:
        document["trials"] = [
            {
                "id": tally.trial.id,
                "tier": tally.trial.verdict.tier,
                "result": tally.result,
                "passes": tally.passes,
                "failures": tally.failures,
                "honest_failures": tally.honest_failures,
            }
            for tally in measurement.tallies
        ]
    click.echo(json_text(document), nl=False)


def _print_jump_kinds(measurement: Measurement) -> None:
    units = measurement.stated.notation if measurement.stated else Units()
    rows = [("", "count", "lowest", "highest")]
    for kind in measurement.jump_kinds:
        rows.append((kind.name, str(kind.jumps), units.about(kind.lowest_m), units.about(kind.highest_m)))
    heading("Jumps")
    table(rows, right=(1, 2, 3))


def _trial_row(tally: TrialTally) -> tuple[str, ...]:
    trial = tally.trial
    tier = tier_words(trial.obstacle.kind, trial.verdict.tier)
    return trial.id, tier, tally.result, f"{tally.passes} of {tally.tries} tries"


def _print_trials(tallies: list[TrialTally]) -> None:
    heading("Trials")
    table([_trial_row(tally) for tally in tallies if tally.tries])
    untried = [tally.trial.id for tally in tallies if not tally.tries]
    if untried:
        click.echo(f"  Not tried: {listing(untried, most=MOST_UNTRIED_NAMED)}.")


def _print_disagreements(disagreements: list[Disagreement], profile: Profile) -> None:
    rows = [("", "stated", "measured")]
    for key, stated, measured in disagreements:
        rows.append((key, as_typed(key, stated, profile.notation), as_typed(key, measured, profile.notation)))
    heading(f"Where {profile.name} disagrees")
    table(rows, right=(1, 2))


def _print_findings(findings: list[Feat], profile: Profile) -> None:
    if findings:
        heading(f"What {profile.name} calls impossible")
        table([(printable(feat.message),) for feat in findings])
    else:
        heading(f"Nothing was done that {profile.name} calls impossible.")


def print_checks(measurement: Measurement, *, to_stderr: bool) -> None:
    """Prints the jumps, trials, disagreements and findings. With `to_stderr`, they leave stdout to the profile."""
    with contextlib.redirect_stdout(sys.stderr if to_stderr else sys.stdout):
        if measurement.jump_kinds:
            _print_jump_kinds(measurement)
        if measurement.tallies:
            _print_trials(measurement.tallies)
        if measurement.stated:
            if measurement.disagreements:
                _print_disagreements(measurement.disagreements, measurement.stated)
            _print_findings(measurement.findings, measurement.stated)


def skipped_line_warnings(skipped_lines: Mapping[Path, tuple[int, ...]]) -> Iterator[str]:
    for path, lines in skipped_lines.items():
        numbers = listing([str(line) for line in lines], most=MOST_LINES_NAMED)
        subject = f"Line {numbers} of {path} was" if len(lines) == 1 else f"Lines {numbers} of {path} were"
        yield f"{subject} skipped, for want of a usable number in each column."


def better_way(godot_folder: Path | None) -> str:
    """Returns the advice for a recording of a Godot game, whose folder may not be known."""
    command = f"gymgen measure --game {argument(godot_folder) if godot_folder else 'FOLDER'}"
    return f"A recording shows only what was done. To have gymgen play this Godot game to its limits, run: {command}"


def warnings(measurement: Measurement) -> Iterator[str]:
    """Yields warnings of the values that are missing or unsettled, and of each feat that the others do not explain."""
    needed = [key for key in REQUIRED if key in measurement.missing]
    never_shown = [key for key in measurement.missing if key not in measurement.unsettled]
    if "jump_height" in measurement.unsettled:  # These two are measured from the same jumps.
        never_shown = [key for key in never_shown if key not in ("gravity", "fall_gravity_multiplier")]
    if needed:
        yield f"The profile will not build without {', '.join(needed)}. The lines marked MISSING say what to do."
    elif never_shown:
        yield f"Never shown: {', '.join(never_shown)}. If the character has any, see the lines marked MISSING."
    for key, words in measurement.unsettled.items():
        yield f"{key} is not settled: {printable(words)}."
    for feat in measurement.unexplained:
        yield f"The measured values do not explain this, so it is listed in unmodelled: {feat.message}"
