"""What `gymgen measure` prints, beside the profile."""

import contextlib
import sys
from collections.abc import Iterator

import click

from gymgen.character.motion.tiers import tier_words
from gymgen.cli.printing import heading, table
from gymgen.core.errors import listing
from gymgen.core.json_text import JsonObject, json_text
from gymgen.core.text import printable
from gymgen.measure.measurement import REQUIRED, Measurement
from gymgen.measure.reporting.profile_text import shown


def print_json(measurement: Measurement) -> None:
    document: JsonObject = {
        "values": [
            {"key": each.key, "value": each.value, "basis": each.basis, "samples": each.samples}
            for each in measurement.values.values()
        ],
        "missing": list(measurement.missing),
        "advice": measurement.missing,
        "unmodelled": measurement.unmodelled,
    }
    if measurement.known:
        document["findings"] = [
            {"kind": each.kind, "at": each.at.round(3).tolist(), "t": each.t, "message": each.message}
            for each in measurement.findings
        ]
        document["disagreements"] = [each._asdict() for each in measurement.disagreements]
    if measurement.outcomes:
        document["trials"] = [
            {
                "id": each.trial.id,
                "tier": each.trial.verdict.tier,
                "result": each.result,
                "passes": len(each.passes),
                "failures": each.failures,
                "honest_failures": each.honest_failures,
            }
            for each in measurement.outcomes
        ]
    click.echo(json_text(document), nl=False)


def _print_trials(measurement: Measurement) -> None:
    rows = [
        (
            each.trial.id,
            tier_words(each.trial.obstacle.kind, each.trial.verdict.tier),
            each.result,
            f"{len(each.passes)} of {len(each.passes) + each.failures} tries",
        )
        for each in measurement.outcomes
        if each.result != "not tried"
    ]
    heading("Trials")
    table(rows)
    if untried := [each.trial.id for each in measurement.outcomes if each.result == "not tried"]:
        click.echo(f"  Not tried: {listing(untried, most=6)}.")


def print_checks(measurement: Measurement, *, to_stderr: bool) -> None:
    """They keep out of stdout while the profile is there, so that it can be piped into a file."""
    with contextlib.redirect_stdout(sys.stderr) if to_stderr else contextlib.nullcontext():
        if measurement.outcomes:
            _print_trials(measurement)
        if not measurement.known:
            return
        name = measurement.known.profile.name
        units = measurement.known.profile.notation
        if disagreements := measurement.disagreements:
            heading(f"Where {name} disagrees")
            rows = [(key, shown(key, stated, units), shown(key, found, units)) for key, stated, found in disagreements]
            table([("", "stated", "measured"), *rows], right=(1, 2))
        heading(
            f"What {name} calls impossible"
            if measurement.findings
            else f"Nothing was done that {name} calls impossible."
        )
        table([(printable(each.message),) for each in measurement.findings])


def warnings(measurement: Measurement) -> Iterator[str]:
    if needed := [key for key in REQUIRED if key in measurement.missing]:
        yield f"The profile will not build without {', '.join(needed)}. The lines marked MISSING say what to do."
    elif measurement.missing:
        yield f"Never shown: {', '.join(measurement.missing)}. If the character has any of them, play again and use it."
    for each in measurement.unexplained:
        yield f"The measured values do not explain this, so it is listed in unmodelled: {printable(each.message)}"
