import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gymgen.cli import options
from gymgen.cli.exits import stopping_at_once
from gymgen.cli.printing import note, progress_bar, table, warn

if TYPE_CHECKING:
    from gymgen.jobs.game import GameRequest
    from gymgen.jobs.verify import Verification
    from gymgen.proof.playtest.verify import Result


def _record(result: "Result") -> dict[str, object]:
    window_s = result.outcome.window_s
    return {
        "tier": result.verdict.tier,
        "passed": result.passed,
        "agrees": not result.fault,
        "window": window_s and round(window_s, 4),
        "measured": result.verdict.measured,
        "by_controller": result.verdict.by_controller,
        "fault": result.fault or None,
    }


def _row(name: str, result: "Result") -> tuple[str, ...]:
    from gymgen.character.motion.tiers import tier_words

    window_s = result.outcome.window_s
    verdict = result.verdict
    remark = " + ".join(result.mover.needs_of(verdict))
    if verdict.measured:
        remark = f"{remark} (measured in your engine)" if remark else "measured in your engine"
    if verdict.by_controller:
        remark = f"{remark} (rests on the named controller)".strip()
    return (
        name,
        tier_words(result.trial.obstacle.kind, verdict.tier),
        "passed" if result.passed else "stopped",
        f"{window_s * 1000:.0f} ms" if window_s else "",
        f"FALSE LABEL: {result.fault}" if result.fault else remark,
    )


def _print_json(verification: "Verification") -> None:
    from gymgen.core.json_text import json_text

    records = []
    for trial in verification.trials:
        record = {"id": trial.id, **_record(trial.results[0]), "agrees": not trial.is_false}
        if len(trial.results) > 1:
            record["by"] = [{"name": result.name, **_record(result)} for result in trial.results]
        records.append(record)
    click.echo(json_text({"trials": records}), nl=False)


def _print_table(verification: "Verification", *, in_detail: bool) -> None:
    """Prints the trials whose labels are false, or in detail all of them, and then a count."""
    rows: list[tuple[str, ...]] = [("trial", "label", "result", "jump window", "")]
    for id, (lead, *others) in (trial for trial in verification.trials if in_detail or trial.is_false):
        rows += [_row(id, lead), *(_row(f"  {other.name}", other) for other in others)]
    if len(rows) > 1:
        table(rows, right=(3,))
        click.echo()
    count = len(verification.trials)
    false = verification.false_labels
    verdict = f"{len(false)} of {count} labels are false" if false else f"All {count} labels hold"
    click.echo(f"{verdict} ({verification.where}).")


def _note_what_rapier_cannot_test(verification: "Verification") -> None:
    verdicts = [trial.results[0].verdict for trial in verification.trials]
    counts = {
        f"the {verification.cast.lead.profile.controller} controller": sum(each.by_controller for each in verdicts),
        "limits that were measured in your engine": sum(each.measured for each in verdicts),
    }
    for basis, count in counts.items():
        if count:
            note(f"{count} labels rest on {basis}: they are not called false if Rapier disagrees.")


def _played(folder: Path, game: "GameRequest | None") -> "Verification":
    if game:
        from gymgen.jobs.game import verified_in_game

        with progress_bar("Playing trials") as progress:
            return verified_in_game(folder, game, progress)
    with stopping_at_once(), progress_bar("Playing trials") as progress:
        from gymgen.jobs.verify import verified

        return verified(folder, progress)


@click.command("verify")
@click.argument("folder", type=click.Path(path_type=Path), metavar="DIR")
@options.game_options
@click.option("--details", is_flag=True, help="List every trial, and not only those whose labels are false.")
@options.as_json
def command(folder: Path, game: "GameRequest | None", details: bool, as_json: bool) -> None:
    """Play every trial with a real character controller, or with a Godot game's own player.

    With --game, this runs the game's own code, with no window. Exits 1 if any label is false.
    """
    verification = _played(folder, game)
    if unknown := verification.unknown_trials:
        warn([f"{unknown} trials are of a kind that this gymgen does not know, so they are not played."])
    if as_json:
        _print_json(verification)
    else:
        _print_table(verification, in_detail=details)
    if not game:
        _note_what_rapier_cannot_test(verification)
    sys.exit(1 if verification.false_labels else 0)
