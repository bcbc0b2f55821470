"""`[pieces.ID]`: a studio's own pieces, and the sizes that any piece can be given."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from gymgen.character.profile.fields import Count, Entry, Quantity, key_of
from gymgen.core.errors import BadValue, Problem, quoted
from gymgen.core.text import slug
from gymgen.core.units import Kind, Units

PREFIX = "pieces."
MOST_PIECES = 200
MOST_RISERS = 400
_ID = re.compile(r"[a-z][a-z0-9_]{0,47}")
_LENGTH = Quantity("length", 0.001, 2500)
_READERS: dict[str, Quantity | Count] = {"angle": Quantity("angle", 1, 1080), "steps": Count(MOST_RISERS)}


def size_kind(key: str) -> Kind:
    reader = _READERS.get(key, _LENGTH)
    return reader.kind if isinstance(reader, Quantity) else "ratio"


def read_size(key: str, value: object, units: Units) -> float:
    """In metres or degrees, or a count."""
    return _READERS.get(key, _LENGTH).read(value, units)


def piece_id(text: str) -> str:
    return text.strip().lower().replace("-", "_")


def flattened(pieces: object, where: str, problems: list[Problem]) -> dict[str, Any]:
    """By dotted key. A piece that is not a table is left whole, since "none" takes one away."""
    if isinstance(pieces, list) and all(isinstance(each, dict) and "id" in each for each in pieces):
        pieces = {str(each["id"]): dict(_as_typed(each)) for each in pieces}  # As a manifest lists them.
    if not isinstance(pieces, dict) or len(pieces) > MOST_PIECES:
        what = f"'pieces' must hold at most {MOST_PIECES} tables, each under its id"
        problems.append(Problem(where, what, 'write [pieces.wall_tall], then from = "wall" and its sizes'))
        return {}
    values = {}
    for id, table in pieces.items():
        if not _ID.fullmatch(id) or slug(id) != id.rstrip("_"):
            fix = "use up to 48 small letters, digits and _, starting with a letter, and no name that Windows reserves"
            problems.append(Problem(where, f"{quoted(id)} cannot be a piece's id", fix))
        elif isinstance(table, dict):
            values[PREFIX + id] = ""  # So that an empty table is not passed over.
            values |= {f"{PREFIX}{id}.{key_of(key)}": value for key, value in table.items()}
        else:
            values[PREFIX + id] = table
    return values


def _as_typed(record: Mapping[str, Any]) -> Iterator[tuple[str, object]]:
    yield "from", record.get("from")
    sizes = record.get("sizes")
    for size in sizes if isinstance(sizes, list) else ():
        if isinstance(size, dict):
            key = str(size.get("id"))
            yield key, f"{size.get('value')} m" if size_kind(key) == "length" else size.get("value")


def _piece(id: str, entries: Mapping[str, Entry], problems: list[Problem]) -> dict[str, Any]:
    source = entries.get("from")
    if not (source and isinstance(source.value, str)):
        where = next(iter(entries.values())).where
        fix = f'under [pieces.{id}], name a piece of the kit, as in from = "wall"'
        problems.append(Problem(where, f"{PREFIX}{id} does not say what it is made from", fix))
    sizes = []
    for key, entry in entries.items():
        try:
            if key not in ("from", ""):
                sizes.append({"id": key, "value": read_size(key, entry.value, entry.units)})
        except BadValue as error:
            problems.append(Problem(entry.where, f"{PREFIX}{id}.{key}: {error.what}", error.fix))
    return {"id": id, "from": piece_id(str(source.value)) if source else "", "sizes": sizes}


def own_pieces(entries: Mapping[str, Entry], problems: list[Problem]) -> list[dict[str, Any]]:
    by_id: dict[str, dict[str, Entry]] = defaultdict(dict)
    for dotted, entry in entries.items():
        if dotted.startswith(PREFIX):
            id, _, key = dotted.removeprefix(PREFIX).partition(".")
            by_id[id][key] = entry
    return [_piece(id, own, problems) for id, own in by_id.items()]
