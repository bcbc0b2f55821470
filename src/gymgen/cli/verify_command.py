import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gymgen.cli import options
from gymgen.cli.exits import stopping_at_once
from gymgen.cli.printing import note, table, warn

if TYPE_CHECKING:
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


@click.command("verify")
@click.argument("folder", type=click.Path(path_type=Path), metavar="DIR")
@options.as_json
@stopping_at_once()
def command(folder: Path, as_json: bool) -> None:
    """Play every trial with a real character controller.

    Exits 1 if any label is false.
    """
    from gymgen.core.json_text import json_text
    from gymgen.files.manifest.reading import read_manifest
    from gymgen.files.manifest.saved_level import gym_in, levels_in
    from gymgen.proof.playtest.collision import saved_triangles
    from gymgen.proof.playtest.physics import World
    from gymgen.proof.playtest.verify import results

    manifest = read_manifest(folder)
    levels = [gym_in(manifest), *levels_in(manifest)]
    trials = [(level, trial) for level in levels for trial in level.trials]
    if unknown := sum(level.unknown_trials for level in levels):
        warn([f"{unknown} trials are of a kind that this gymgen does not know, so they are not played."])
    saved = {level: saved_triangles(folder if folder.is_dir() else folder.parent, level) for level in levels}
    worlds = {level: World(triangles) for level, (triangles, _) in saved.items()}
    source = ", ".join(dict.fromkeys(name for _, name in saved.values()))
    with click.progressbar(trials, label="Playing trials", file=sys.stderr) as bar:
        played = [
            (trial.id if level.is_gym else f"{level.id}/{trial.id}", list(results(worlds[level], level, trial)))
            for level, trial in bar
        ]
    false = [id for id, each in played if any(result.fault for result in each)]
    if as_json:
        records = [
            {"id": id, **_record(each[0]), "agrees": id not in false}
            | ({"by": [{"name": result.name, **_record(result)} for result in each]} if manifest["cast"] else {})
            for id, each in played
        ]
        click.echo(json_text({"trials": records}), nl=False)
    else:
        rows = [_row(f"  {result.name}" if i else id, result) for id, each in played for i, result in enumerate(each)]
        table([("trial", "label", "result", "jump window", ""), *rows], right=(3,))
        verdict = (
            f"{len(false)} of {len(played)} labels are false: {', '.join(false)}"
            if false
            else f"All {len(played)} labels hold"
        )
        click.echo(f"\n{verdict} (in Rapier, on {source}).")
    if resting := sum(trial.verdict.by_controller for _, trial in trials):
        note(f"{resting} labels rest on the {manifest['profile'].controller} controller: Rapier is not held to them.")
    sys.exit(1 if false else 0)
