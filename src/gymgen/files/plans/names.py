"""Takes the names of rooms and plans, which may be in any script, and gives their keys and their ids.

A key is what all the spellings of one name have in common, so a link finds its room by it. An id is in plain letters,
digits and underscores, and goes into the names of nodes and files.
"""

import re
import unicodedata
from collections.abc import Container

from gymgen.character.profile.abilities import move_id
from gymgen.core.errors import BadValue, quoted
from gymgen.core.text import printable, unaccented

# In letters. With more, an id that has two names in it is cut off by Blender, at 63. Fewer refuses real names.
LONGEST_NAME = 32


def _starting_with_a_letter(words: str) -> str:
    """Returns the words, after an `n` if they do not start with a letter, as every id must."""
    return words if words[:1].isalpha() else f"n{words}"


def _latin_id(name: str) -> str:
    """Returns an id of just the Latin letters and the digits in a name. It is empty if the name has none."""
    words = move_id(name)
    return _starting_with_a_letter(words) if words else ""


def _shortened_id(name: str, *, longest: int, if_empty: str) -> str:
    """Returns an id of no more than so many of the Latin letters and the digits in a name."""
    words = move_id(name)[:longest].rstrip("_")
    return _starting_with_a_letter(words or if_empty)


def _is_latin(name: str) -> bool:
    return all(letter.isascii() or not letter.isalnum() for letter in unaccented(name))


def name_key(name: str) -> str:
    """Returns what all the spellings of one name have in common, so that `Great Hall` is `great_hall`."""
    if _is_latin(name) and _latin_id(name):
        return _latin_id(name)
    folded = unicodedata.normalize("NFKC", name).casefold()
    return re.sub(r"[\s_-]+", "_", folded).strip("_")


def room_name(value: object) -> str:
    """Returns a value of a plan's file as the name of a room. A value that cannot be one is refused."""
    name = printable(str(value)).strip() if isinstance(value, str | int) else ""
    letters = move_id(name) or name_key(name)
    if not 0 < len(letters) <= LONGEST_NAME:
        raise BadValue(f"{quoted(value)} cannot be a name", f"use from 1 to {LONGEST_NAME} letters and digits")
    return name


def room_id(name: str, taken: Container[str]) -> str:
    """Returns an id for a room that is not one of those taken.

    It is the name's Latin letters and digits. If it has none, or that id is taken, the whole name is transliterated,
    and numbered if it has to be.
    """
    id = _latin_id(name)
    if id and id not in taken:
        return id
    from anyascii import anyascii  # Few plans need it.

    stem = _shortened_id(anyascii(name), longest=LONGEST_NAME, if_empty="room")
    id = stem
    number = 1
    while id in taken:
        number += 1
        id = f"{stem}_{number}"
    return id


def plan_id(file_stem: str) -> str:
    """Returns the id of a plan's level, from the name of the plan's file without its suffix."""
    return _shortened_id(file_stem, longest=LONGEST_NAME - 1, if_empty="level")
