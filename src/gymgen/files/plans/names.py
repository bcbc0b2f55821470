"""The names of rooms and plans. A name may be in any script, and its id is in plain letters."""

import re
import unicodedata
from collections.abc import Container

from gymgen.character.profile.abilities import move_id
from gymgen.core.errors import BadValue, quoted
from gymgen.core.text import printable, unaccented

LONGEST_NAME = 32  # In letters. An id has two names in it, and Blender cuts one off at 63.


def _as_id(words: str) -> str:
    return words if words[:1].isalpha() else f"n{words}"


def _is_latin(name: str) -> bool:
    return all(letter.isascii() or not letter.isalnum() for letter in unaccented(name))


def name_key(name: str) -> str:
    """Returns what all the spellings of one name have in common, so that `Great Hall` is `great_hall`."""
    if _is_latin(name) and move_id(name):
        return _as_id(move_id(name))
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFKC", name).casefold()).strip("_")


def room_name(value: object) -> str:
    name = printable(str(value)).strip() if isinstance(value, str | int) else ""
    if not 0 < len(move_id(name) or name_key(name)) <= LONGEST_NAME:
        raise BadValue(f"{quoted(value)} cannot be a name", f"use from 1 to {LONGEST_NAME} letters and digits")
    return name


def room_id(name: str, taken: Container[str]) -> str:
    """Returns the name's Latin letters and digits. Where it has none, or those are taken, it is spelt out in them."""
    if move_id(name) and _as_id(move_id(name)) not in taken:
        return _as_id(move_id(name))
    from anyascii import anyascii  # Few plans need it.

    stem = _as_id(move_id(anyascii(name))[:LONGEST_NAME].rstrip("_") or "room")
    id = stem
    number = 1
    while id in taken:
        number += 1
        id = f"{stem}_{number}"
    return id


def plan_id(file_stem: str) -> str:
    return _as_id(move_id(file_stem)[: LONGEST_NAME - 1].rstrip("_") or "level")
