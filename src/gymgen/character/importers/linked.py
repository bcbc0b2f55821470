"""A game project's own files as a profile: read on each build, or written out as TOML to edit."""

import json
from collections.abc import Iterator
from pathlib import Path

from gymgen.character.importers.project import Project, shown
from gymgen.character.importers.reading import Imported, import_character
from gymgen.character.importers.values import Found
from gymgen.character.profile.layers import GUESSED, Layer
from gymgen.character.profile.schema import JUMP
from gymgen.character.profile.template import GROUPS, commented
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


def _setting(imported: Imported, key: str) -> str:
    setting = f"{key.rpartition('.')[2]} = {json.dumps(stated(imported.values[key]))}"
    return commented(setting if key in _settings(imported) else f"# {setting}", origin(imported.values[key]))


def _lines(imported: Imported) -> Iterator[str]:
    yield printable(f"# {imported.name}, read from {shown(imported.file)}. Metres, seconds and degrees.")
    yield "# Check each GUESSED value and delete that word, and fill in each MISSING one."
    yield "# A wrong number makes every label false."
    yield from (f"# {printable(text)}" for text in imported.notes)
    for title, keys in GROUPS.items():
        if shown_keys := [key for key in keys if key in imported.values or key in imported.missing]:
            yield f"\n# {title}"
        for key in shown_keys:
            missing = commented(f"# {key} = {keys[key][1]}", "MISSING: remove the first #, and put in your number")
            yield _setting(imported, key) if key in imported.values else missing
    if imported.unmodelled:
        yield "\n# Other ways of moving, which no label allows for. Remove any that the player does not have."
        yield from (f"#   {line}" for line in unread(imported))
        yield from (f"# {HOW_TO_MEASURE}", f"unmodelled = {json.dumps(list(imported.unmodelled))}")
    if dash := [key for key in imported.values if key.startswith("dash.")]:
        yield from ("\n[dash]", *(_setting(imported, key) for key in dash))


def profile_text(imported: Imported) -> str:
    return "\n".join(_lines(imported)) + "\n"
