"""Takes the files of plans, and gives a `Plan` for each.

A table that has a mistake is left out, and the mistake is kept in the plan's `problems`. The rest is still read, so
that the designer hears of every mistake at once. Only a file that cannot be read as a plan at all raises here.
"""

import difflib
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from gymgen.character.profile import documents
from gymgen.character.profile.fields import key_of
from gymgen.core.errors import BadValue, GymgenError, Option, Problem, listing, quoted, refusal, suggestion
from gymgen.files.plans.finding import SHIPPED, find_plan
from gymgen.files.plans.names import name_key, plan_id, room_id, room_name
from gymgen.files.plans.values import LINK_KEYS, PIECE_KEYS, ROOM_KEYS, KeyReaders
from gymgen.world.plans.cells import CELLS_PER_MODULE, Footprint
from gymgen.world.plans.links.table import LINK_KINDS
from gymgen.world.plans.plan import (
    MOST_LINKS,
    MOST_PIECES,
    MOST_ROOMS,
    MOST_SQUARE_MODULES,
    Plan,
    PlanLink,
    PlanPiece,
    PlanRoom,
    room_key,
)

Table = dict[str, object]  # One table of the file, as TOML gave it.

# For each section of a plan: the line that starts one of its tables, and how many tables it may have.
_HEADERS = {"rooms": "[rooms.NAME]", "links": "[[links]]", "pieces": "[[pieces]]"}
_MOST_TABLES = {"rooms": MOST_ROOMS, "links": MOST_LINKS, "pieces": MOST_PIECES}
# A value for each key that is required, to show in the fix when the key is missing.
_EXAMPLES = {
    "at": "[0, 0]",
    "size": "[2, 3]",
    "from": '"hall"',
    "to": '"hall"',
    "by": '"door"',
    "id": '"cover_half"',
    "room": '"hall"',
}


@dataclass
class _PlanReader:
    """Reads the tables of one plan, and gathers their mistakes. The rooms must be read first."""

    where: str  # The file, in words for a message.
    problems: list[Problem] = field(default_factory=list)
    rooms: dict[str, PlanRoom | None] = field(default_factory=dict)  # By id. It is None for a room with a mistake.
    room_ids: dict[str, str] = field(default_factory=dict)  # By the `name_key` of each room's name.
    room_names: dict[str, str] = field(default_factory=dict)  # Each as it is written, by the same key.
    links: list[PlanLink] = field(default_factory=list)
    pieces: list[PlanPiece] = field(default_factory=list)

    def add_problem(self, where: str, what: str, fix: str) -> None:
        self.problems.append(Problem(where, what, fix))

    def _values(self, table: Table, readers: KeyReaders, required: Sequence[str], where: str) -> dict[str, Any]:
        """Returns the values of a table that can be read, and adds a problem for each key that is wrong or missing."""
        values = {}
        for spelling, value in table.items():
            key = key_of(spelling)
            try:
                if key not in readers:
                    raise BadValue("there is no such key here", suggestion(spelling, readers))
                values[key] = readers[key](value)
            except BadValue as error:
                self.add_problem(where, f"{quoted(spelling)}: {error.what}", error.fix)
        written = set(map(key_of, table))
        for key in required:
            if key not in written:
                self.add_problem(where, f"'{key}' is missing", f"add a line such as {key} = {_EXAMPLES[key]}")
        return values

    def read_room(self, header: str, table: Table) -> None:
        try:
            name = room_name(header)
        except BadValue as error:
            self.add_problem(f"{self.where}, rooms", error.what, error.fix)
            return
        where = f"{self.where}, {room_key(name)}"
        if name_key(name) in self.room_ids:
            self.add_problem(where, "two rooms have this name", "rename one of them")
            return
        id = room_id(name, taken=self.rooms)
        self.room_ids[name_key(name)] = id
        self.room_names[name_key(name)] = name
        problems_before = len(self.problems)
        values = self._values(table, ROOM_KEYS, ("at", "size"), where)
        if values.get("deadly") and (key := next(filter(values.get, ("spawn", "goal", "gives")), None)):
            self.add_problem(where, f"its floor is deadly, so it cannot have '{key}'", "take one of the two away")
        if "storey" in values and "floor" in values:
            self.add_problem(where, "'storey' and 'floor' both say how high it is", "take one of the two away")
        if len(self.problems) > problems_before:
            self.rooms[id] = None
            return
        if isinstance(values.get("walls"), tuple):
            values |= {"walls": True, "sides": values["walls"]}
        if isinstance(values.get("spawn"), str):
            values |= {"spawn": True, "spawn_name": values["spawn"]}
        left, near = (round(CELLS_PER_MODULE * modules) for modules in values.pop("at"))
        width, length = (round(CELLS_PER_MODULE * modules) for modules in values.pop("size"))
        self.rooms[id] = PlanRoom(id, name, Footprint(left, near, left + width, near + length), **values)

    def find_halls(self) -> None:
        """Gives each gallery the id of the room that it names, or adds a problem if it is not within that room."""
        for gallery in [room for room in self.rooms.values() if room and room.inside]:
            where = f"{self.where}, {room_key(gallery.name)}"
            hall = self._room_called(gallery.inside, where)
            found = gallery._replace(inside=hall.id) if hall else None
            if hall and found and (hall.inside or not hall.footprint.holds(gallery.footprint)):
                fix = "keep it within a room that is no gallery ('at' is from the plan's origin), or remove 'inside'"
                self.add_problem(where, f"it is not a gallery inside '{hall.name}'", fix)
                found = None
            self.rooms[gallery.id] = found

    def check_spawn(self) -> None:
        """Adds a problem unless there is one start, or several with names. A room with a mistake may be a start."""
        spawns = [room for room in self.rooms.values() if room and room.spawn]
        names = [room.spawn_name for room in spawns]
        if len(spawns) > 1 and (not all(names) or len(set(names)) < len(names)):
            fix = 'keep it in one of them, or give each a name of its own, as in spawn = "red"'
            self.add_problem(self.where, f"{listing([room.name for room in spawns])} each have a spawn", fix)
        elif not spawns and all(self.rooms.values()):
            self.add_problem(self.where, "no room is the start", "write spawn = true in one of them")

    def _room_called(self, name: str | None, where: str) -> PlanRoom | None:
        """Returns the room that has this name or id, unless it has a mistake. It is a problem if no room has."""
        if not name:
            return None
        key = name_key(name)
        id = self.room_ids.get(key, key)
        if id not in self.rooms:
            nearest = difflib.get_close_matches(key, self.room_names, n=1)
            fix = f"did you mean '{self.room_names[nearest[0]]}'?" if nearest else f"add [{room_key(name)}]"
            self.add_problem(where, f"there is no room called '{name}'", fix)
        return self.rooms.get(id)

    def _check_difficulty(self, values: dict[str, Any], where: str) -> None:
        """Adds a problem if a link's `tier`, `needs` and `otherwise` do not suit its kind, or each other."""
        is_always_comfortable = "by" in values and not LINK_KINDS[values["by"]].counts
        if is_always_comfortable:
            misplaced = [key for key in ("tier", "needs", "otherwise") if key in values]
            if values.get("tier") == "comfortable":  # It does no harm to say so.
                misplaced.remove("tier")
            if misplaced:
                what = f"a link by {values['by']} has no '{misplaced[0]}'"
                self.add_problem(where, what, "that is for jumps and climb")
        elif "needs" in values and values.get("tier") == "impossible":
            what = "a gate is sure with its ability, so it is not impossible"
            self.add_problem(where, what, "take away 'tier' or 'needs'")
        elif "otherwise" in values and "needs" not in values:
            self.add_problem(where, "'otherwise' is for a link that has 'needs'", "write 'tier' instead")

    def read_link(self, number: int, table: Table) -> None:
        where = f"{self.where}, link {number}"
        problems_before = len(self.problems)
        values = self._values(table, LINK_KEYS, ("from", "to", "by"), where)
        start = self._room_called(values.pop("from", None), where)
        end = self._room_called(values.pop("to", None), where)
        self._check_difficulty(values, where)
        if "width" in values and "by" in values and not LINK_KINDS[values["by"]].takes_a_width:
            kinds = listing([kind.name for kind in LINK_KINDS.values() if kind.takes_a_width])
            self.add_problem(where, f"a link by {values['by']} has no 'width'", f"that is for {kinds}")
        if "via" in values and "by" in values and not LINK_KINDS[values["by"]].takes_bends:
            self.add_problem(where, f"a link by {values['by']} has no 'via'", "that is for jumps")
        if start and start is end:
            self.add_problem(where, f"it joins '{start.name}' to itself", "name another room")
        if start and end and len(self.problems) == problems_before:
            described = f"{where} ({start.name} to {end.name}, by {values['by']})"
            self.links.append(PlanLink(described, start, end, **values))

    def read_piece(self, number: int, table: Table) -> None:
        where = f"{self.where}, piece {number}"
        problems_before = len(self.problems)
        values = self._values(table, PIECE_KEYS, ("id", "room", "at"), where)
        room = self._room_called(values.get("room"), where)
        if not room or len(self.problems) > problems_before:
            return
        x, z = values["at"]
        width = room.footprint.width / CELLS_PER_MODULE
        length = room.footprint.length / CELLS_PER_MODULE
        if 0 <= x <= width and 0 <= z <= length:
            values["room"] = room
            self.pieces.append(PlanPiece(where, **values))
        else:
            fix = f"count from the room's own corner, up to [{width:g}, {length:g}]"
            self.add_problem(where, f"'at' is outside '{room.name}'", fix)


def _not_tables(section: str, where: str) -> GymgenError:
    return refusal(where, f"its {section} are not tables", f"start each one with a line {_HEADERS[section]}")


def _check_tables(tables: Sequence[object], section: str, where: str) -> None:
    """Refuses a plan in which a section holds anything but tables, or too many of them."""
    if not all(isinstance(table, dict) for table in tables):
        raise _not_tables(section, where)
    if len(tables) > _MOST_TABLES[section]:
        what = f"it has {len(tables):,} {section}, and the limit is {_MOST_TABLES[section]:,}"
        raise refusal(where, what, "split it into several plans")


def _room_tables(document: dict[str, Any], where: str) -> dict[str, Table]:
    """Returns the table of each room, by its name as the header has it."""
    tables = document.get("rooms", {})
    if not isinstance(tables, dict):
        raise _not_tables("rooms", where)
    _check_tables(list(tables.values()), "rooms", where)
    return tables


def _listed_tables(document: dict[str, Any], section: str, where: str) -> list[Table]:
    """Returns the tables of the links or of the pieces. One that has single brackets, as `[links]`, counts too."""
    tables = document.get(section, [])
    if isinstance(tables, dict):
        return [tables]
    if not isinstance(tables, list):
        raise _not_tables(section, where)
    _check_tables(tables, section, where)
    return tables


def read_plan(path: Path) -> Plan:
    """Returns all that can be read of a plan's file, with the mistakes in the rest as its `problems`."""
    where = f"{path.stem} (shipped)" if path.parent == SHIPPED else str(path)
    document = {key_of(key): value for key, value in documents.parsed(path, documents.text_of(path)).items()}
    if not document.keys() & {"rooms", "room"}:  # The second is a slip, which gets its own suggestion below.
        raise refusal(where, "this is not a plan, since it has no rooms", "start each with a line [rooms.NAME]")

    reader = _PlanReader(where)
    for key in document:
        if key not in _HEADERS:
            reader.add_problem(where, f"a plan has no table or key called {quoted(key)}", suggestion(key, _HEADERS))
    for header, table in _room_tables(document, where).items():
        reader.read_room(header, table)
    reader.find_halls()
    reader.check_spawn()
    for number, table in enumerate(_listed_tables(document, "links", where), 1):
        reader.read_link(number, table)
    for number, table in enumerate(_listed_tables(document, "pieces", where), 1):
        reader.read_piece(number, table)

    rooms = tuple(room for room in reader.rooms.values() if room)
    return Plan(plan_id(path.stem), where, rooms, tuple(reader.links), tuple(reader.pieces), tuple(reader.problems))


def read_plans(names: Sequence[str]) -> list[Plan]:
    """Returns the plans of one build, by name or path. It refuses plans whose files would clash, or too large a sum."""
    plans: dict[str, Plan] = {}  # By the stem of their levels' files.
    problems: list[Problem] = []
    for name in dict.fromkeys(names):
        try:
            plan = read_plan(find_plan(name))
        except GymgenError as error:
            problems += error.problems
            continue
        stem = plan.id.removesuffix("_collision")  # Each level also has a file whose name ends so.
        if stem in plans:
            what = f"it would have the same files as {plans[stem].where}"
            problems.append(Problem(plan.where, what, "rename one of them"))
        else:
            plans[stem] = plan

    area = sum(room.square_modules for plan in plans.values() for room in plan.rooms)
    if area > MOST_SQUARE_MODULES:
        what = (
            f"the rooms come to {area:,.0f} square modules over all storeys, and the limit is {MOST_SQUARE_MODULES:,}"
        )
        fix = "sizes are in modules, not metres; or split them between builds"
        problems.append(Problem(Option("level"), what, fix))
    if problems:
        raise GymgenError(*problems, *(problem for plan in plans.values() for problem in plan.problems))
    return list(plans.values())
