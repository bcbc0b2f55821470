"""A game project's own files as a profile: read on each build, or written out as TOML to edit."""

from pathlib import Path

from gymgen.character.importers.project import Project, shown
from gymgen.character.importers.reading import Imported, import_character
from gymgen.character.importers.values import Found
from gymgen.character.profile.layers import GUESSED, Layer
from gymgen.character.profile.schema import JUMP
from gymgen.core.text import printable

HOW_TO_MEASURE = "To measure them, use them in the gym with its recorder on, and run: gymgen measure gymgen-recordings"


def stated(found: Found) -> float | str | bool:
    return {"true": True, "false": False}.get(found.word, found.word) if found.word else float(f"{found.value:.7g}")


def place(file: Path, line: int | None) -> str:
    """A Blueprint has no lines."""
    return f"{shown(file)}:{line}" if line else shown(file)


def origin(found: Found) -> str:
    source = place(found.file, found.line) if found.file else "the engine"
    basis = GUESSED if found.basis == "guessed" else found.basis
    return printable(f"{basis}, {source}" + (f" ({found.remark})" if found.remark else ""))


def _settings(imported: Imported) -> dict[str, Found]:
    return {key: found for key, found in imported.values.items() if key not in JUMP or key in imported.stated_jump}


def guesses(imported: Imported) -> dict[str, str]:
    return {
        key: f"{key} = {stated(each)} is {origin(each)}."
        for key, each in _settings(imported).items()
        if each.basis == "guessed"
    }


def unread(imported: Imported) -> list[str]:
    """A line for each ability whose numbers were not read."""
    return [
        printable(f"{name}: {sign.text}, {place(sign.file, sign.line)}") for name, sign in imported.unmodelled.items()
    ]


def linked_layer(path: Path, seen: list[Path]) -> Layer:
    """Adds each file that was read to `seen`, even when reading fails."""
    project = Project([path])
    try:
        imported = import_character(project)
    finally:
        seen += sorted(project.used)
    notes = guesses(imported) | {f"note {i}": text for i, text in enumerate(imported.notes)}
    if not imported.stated_jump:
        notes["jump_height"] = f"No jump was found in {path}, so this character cannot jump."
    values: dict[str, object] = {key: stated(found) for key, found in _settings(imported).items()}
    if imported.unmodelled:
        values["unmodelled"] = list(imported.unmodelled)
    return Layer(str(path), values, (), notes, is_linked=True)


def profile_text(imported: Imported) -> str:
    """Returns an imported character as a profile to edit, with where each value came from beside it."""
    # A build that reads a linked project imports this module, and must not wait for tomlkit.
    from gymgen.character.profile.template import GROUPS
    from gymgen.character.profile.writing import ProfileWriter

    writer = ProfileWriter()
    settings = _settings(imported)

    def write_value(key: str) -> None:
        found = imported.values[key]
        name = key.rpartition(".")[2]
        writer.setting(name, stated(found), remark=origin(found), commented_out=key not in settings)

    writer.comment(f"{imported.name}, read from {shown(imported.file)}. Metres, seconds and degrees.")
    writer.comment("Check each GUESSED value and delete that word, and fill in each MISSING one.")
    writer.comment("A wrong number makes every label false.")
    for note in imported.notes:
        writer.comment(note)

    for title, keys in GROUPS.items():
        if any(key in imported.values or key in imported.missing for key in keys):
            writer.heading(title)
        for key, (_, example) in keys.items():
            if key in imported.values:
                write_value(key)
            elif key in imported.missing:
                advice = "MISSING: remove the first #, and put in your number"
                writer.setting(key, example, remark=advice, commented_out=True)

    if imported.unmodelled:
        writer.heading("Other ways of moving, which no label allows for. Remove any that the player does not have.")
        for line in unread(imported):
            writer.comment(f"  {line}")
        writer.comment(HOW_TO_MEASURE)
        writer.setting("unmodelled", list(imported.unmodelled))

    dash_keys = [key for key in imported.values if key.startswith("dash.")]
    if dash_keys:
        writer.table("dash")
    for key in dash_keys:
        write_value(key)
    return writer.text()
