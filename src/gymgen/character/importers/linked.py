"""Turns an imported character into a profile.

It takes an `ImportedCharacter`, and gives either TOML for the user to keep and edit, or a layer of settings for a
profile that stays linked to the game and is read again on each build. Both state only two of the jump's values, and
both name each guess with where it came from.
"""

from pathlib import Path

from gymgen.character.importers.project import Project, shown
from gymgen.character.importers.reading import ImportedCharacter, import_character
from gymgen.character.importers.values import FoundValue, Values
from gymgen.character.profile.layers import GUESSED, Layer
from gymgen.character.profile.schema import JUMP
from gymgen.core.text import printable


def stated(found: FoundValue) -> float | str | bool:
    """Returns a value as a profile states it: a word, a boolean, or a number to the seven digits that engines keep."""
    if not found.word:
        return float(f"{found.value:.7g}")
    return {"true": True, "false": False}.get(found.word, found.word)


def _place(file: Path, line: int | None) -> str:
    """Returns `file:line`, or the file alone if it has no lines, as a Blueprint has none."""
    return f"{shown(file)}:{line}" if line else shown(file)


def _origin(found: FoundValue) -> str:
    """Returns how sure a value is and where it is from, as in "read, player.gd:4 (speed)"."""
    basis = GUESSED if found.is_guess else found.basis
    source = _place(found.file, found.line) if found.file else "the engine"
    remark = f" ({found.remark})" if found.remark else ""
    return printable(f"{basis}, {source}{remark}")


def _independent_values(imported: ImportedCharacter) -> Values:
    """Returns the values without those of the jump that follow from the stated ones."""
    return {key: found for key, found in imported.values.items() if key not in JUMP or key in imported.stated_jump}


def guesses(imported: ImportedCharacter) -> dict[str, str]:
    """Returns a warning for each value that is a guess, by its key."""
    return {
        key: f"{key} = {stated(found)} is {_origin(found)}."
        for key, found in _independent_values(imported).items()
        if found.is_guess
    }


def unread(imported: ImportedCharacter) -> list[str]:
    """Returns a line for each ability whose numbers were not read, with the clue to it and where that is."""
    return [
        printable(f"{ability}: {clue.text}, {_place(clue.file, clue.line)}")
        for ability, clue in imported.unmodelled.items()
    ]


def linked_layer(path: Path, seen: list[Path]) -> Layer:
    """Returns the character in a game's file or folder as a layer of a profile.

    Each file that was read is added to `seen`, even when reading fails, so that a watched build sees it mended.
    """
    project = Project([path])
    try:
        imported = import_character(project)
    finally:
        seen += sorted(project.used)
    notes = guesses(imported) | {f"note {i}": text for i, text in enumerate(imported.notes)}
    if not imported.stated_jump:
        notes["jump_height"] = f"No jump was found in {path}, so this character cannot jump."
    values: dict[str, object] = {key: stated(found) for key, found in _independent_values(imported).items()}
    if imported.unmodelled:
        values["unmodelled"] = list(imported.unmodelled)
    return Layer(str(path), values, (), notes, is_linked=True)


def profile_text(imported: ImportedCharacter, better_way: str = "") -> str:
    """Returns an imported character as a profile to edit, with each value's origin and a `better_way` to get them."""
    # A build that reads a linked project imports this module, and must not wait for tomlkit.
    from gymgen.character.profile.template import GROUPS
    from gymgen.character.profile.writing import ProfileWriter

    writer = ProfileWriter()
    settings = _independent_values(imported)

    def write_value(key: str) -> None:
        found = imported.values[key]
        name = key.rpartition(".")[2]
        writer.setting(name, stated(found), remark=_origin(found), commented_out=key not in settings)

    writer.comment(f"{imported.name}, read from {shown(imported.file)}. Metres, seconds and degrees.")
    writer.comment("Check each GUESSED value and delete that word, and fill in each MISSING one.")
    writer.comment("A wrong number makes every label false.")
    if better_way:
        writer.comment(better_way)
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
                if key == "crouch_height" and "crouch" in imported.unmodelled:
                    advice += '; then take "crouch" out of unmodelled'
                writer.setting(key, example, remark=advice, commented_out=True)

    if imported.unmodelled:
        writer.heading("Other ways of moving, which no label allows for. Remove any that the player does not have.")
        for line in unread(imported):
            writer.comment(f"  {line}")
        writer.setting("unmodelled", list(imported.unmodelled))

    dash_keys = [key for key in imported.values if key.startswith("dash.")]
    if dash_keys:
        writer.table("dash")
    for key in dash_keys:
        write_value(key)
    return writer.text()
