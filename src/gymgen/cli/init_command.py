import os
import sys
from pathlib import Path

import click

from gymgen.cli import options
from gymgen.cli.printing import argument, note


def _joins_project(profile: Path, plan: Path | None, wanted: bool | None) -> bool:
    """Offers to start a gymgen.toml, and returns whether a bare build now makes this profile."""
    from gymgen.cli.project_file import NAME, entry_text, nearest, starter_text
    from gymgen.files.output.disk import create

    if wanted is False:
        return False
    if existing := nearest():
        profile = Path(os.path.relpath(profile, existing.parent))
        plan = plan and Path(os.path.relpath(plan, existing.parent))
        lines = entry_text(profile, plan)
        click.echo(f"For a bare 'gymgen build' to make it, add this to {existing}:\n\n{lines}")
        return False
    if wanted is None and not (sys.stdin.isatty() and sys.stdout.isatty()):
        click.echo(f"To start a {NAME} as well, so that a bare 'gymgen build' makes it, use init with --project.")
        return False
    try:
        if not (wanted or click.confirm(f"Start a {NAME}, so that a bare 'gymgen build' makes it?", default=True)):
            return False
    except click.Abort:
        raise KeyboardInterrupt from None
    create(Path(NAME), starter_text(profile, plan).encode(), fix="add a [[build]] to that file")
    click.echo(f"Wrote {NAME}.")
    return True


def _plan_to_copy(name: str) -> tuple[Path, str]:
    from gymgen.character.profile.documents import text_of
    from gymgen.files.plans.finding import USERS, find_plan

    source = find_plan(name)
    return USERS / source.name, text_of(source)


@click.command("init")
@click.argument("name")
@click.option("--from", "source", default="hero", show_default=True, metavar="NAME|FILE", help="The profile to copy.")
@options.settings
@options.without
@click.option("--level", metavar="PLAN", help="Also copy a plan into levels/, to edit: castle or course.")
@click.option("--project/--no-project", default=None, help="Also start a gymgen.toml. Default: ask, at a terminal.")
def command(
    name: str, source: str, settings: tuple[str, ...], without: tuple[str, ...], level: str | None, project: bool | None
) -> None:
    """Write kits/NAME.toml, a commented profile to edit."""
    from gymgen.character.loading import load
    from gymgen.character.profile.template import template
    from gymgen.core.text import slug
    from gymgen.files.output.disk import create

    loaded = load(source, {"--set": options.pairs(settings, flag="--set", example="height=1.7")}, where="--from")
    stem = slug(name.removesuffix(".toml"))
    path = Path("kits", f"{stem}.toml")
    profile = options.taken_away(loaded.profile, without, where="--without")
    text = template(profile, header=f"{stem}, started from {loaded.profile.name}.", jump_keys=loaded.jump_keys)
    plan, plan_text = _plan_to_copy(level) if level else (None, "")
    create(path, text.encode(), fix="edit that file, or choose another name")
    for text in loaded.notes:
        note(text)
    click.echo(f"Wrote {path}.")
    if plan and not plan.exists():
        create(plan, plan_text.encode(), fix="edit that file")
        click.echo(f"Wrote {plan}.")
    alone = f"gymgen build --profile {argument(stem)}" + (f" --level {argument(plan.stem)}" if plan else "")
    build = "gymgen build" if _joins_project(path, plan, project) else alone
    click.echo(f"Next: put your character's numbers in it, then run: {build}")
