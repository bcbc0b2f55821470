from pathlib import Path

import click

from gymgen.cli import options
from gymgen.cli.printing import argument, note, warn


def _better_way(godot_folder: Path | None, out: Path | None) -> str:
    """Returns a sentence on how to get from play what an import can only read."""
    if godot_folder:
        return f"Playing the game is surer than reading it. Run: gymgen measure --game {argument(godot_folder)}"
    profile = argument(out) if out else "PROFILE"
    command = f"gymgen measure gymgen-recordings --profile {profile}"
    return f"To check these numbers, play the gym with its recorder on, and run: {command}"


@click.command("import")
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path), metavar="PATH...")
@click.option(
    "--out", type=click.Path(path_type=Path), metavar="FILE", help="Write the profile here, not to the screen."
)
@click.option(
    "--character", metavar="NAME", help="Which one of several: its name, its file, or its number in the list."
)
@options.as_json
def command(paths: tuple[Path, ...], out: Path | None, character: str | None, as_json: bool) -> None:
    """Read a profile out of a Unity, Unreal or Godot project."""
    from gymgen.character.importers.linked import guesses, profile_text, stated, unread
    from gymgen.character.importers.project import Project, shown
    from gymgen.character.importers.reading import import_character
    from gymgen.core.json_text import json_text
    from gymgen.files.output.disk import create

    imported = import_character(Project(paths), character)
    godot_folder = imported.godot_folder and Path(shown(imported.godot_folder))
    text = profile_text(imported, _better_way(godot_folder, None))
    if out:
        create(out, text.encode(), fix="choose another --out, or move that file away first")
    if as_json:
        values = [
            {
                "key": key,
                "value": stated(each),
                "file": each.file and shown(each.file),
                "line": each.line,
                "basis": each.basis,
                "note": each.remark,
            }
            for key, each in imported.values.items()
        ]
        abilities = [
            {"name": name, "file": shown(each.file), "line": each.line} for name, each in imported.abilities.items()
        ]
        report = {"character": imported.name, "values": values, "missing": list(imported.missing)}
        click.echo(json_text(report | {"abilities": abilities, "unmodelled": list(imported.unmodelled)}), nl=False)
    elif out:
        click.echo(f"Wrote {out}: {len(imported.values)} values of {imported.name}, from {shown(imported.file)}.")
        click.echo(f"Next: read it through, then run: gymgen build --profile {argument(out)}")
    else:
        click.echo(text, nl=False)
    for sentence in imported.notes:
        note(sentence)
    warn(guesses(imported).values())
    warn([f"Not found: {', '.join(imported.missing)}. Fill in the lines marked MISSING."] if imported.missing else [])
    if lines := unread(imported):
        warn(["\n  ".join(["The numbers of these abilities were not read, so no label allows for them:", *lines])])
    note(_better_way(godot_folder, out))
