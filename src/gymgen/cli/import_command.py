from pathlib import Path

import click

from gymgen.cli import options
from gymgen.cli.printing import argument, note, warn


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
    from gymgen.character.importers.linked import HOW_TO_MEASURE, guesses, profile_text, stated, unread
    from gymgen.character.importers.project import Project, shown
    from gymgen.character.importers.reading import import_character
    from gymgen.core.json_text import json_text
    from gymgen.files.output.disk import create

    imported = import_character(Project(paths), character)
    if out:
        create(out, profile_text(imported).encode(), fix="choose another --out, or move that file away first")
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
        click.echo(profile_text(imported), nl=False)
    for text in imported.notes:
        note(text)
    warn(guesses(imported).values())
    warn([f"Not found: {', '.join(imported.missing)}. Fill in the lines marked MISSING."] if imported.missing else [])
    if lines := unread(imported):
        warn(
            [
                "\n  ".join(
                    [
                        "The numbers of these abilities were not read, so no label allows for them:",
                        *lines,
                        HOW_TO_MEASURE,
                    ]
                )
            ]
        )
