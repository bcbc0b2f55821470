"""A plan's file as a `Plan`. A table with a mistake is left out, and the rest is read on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from gymgen.character.profile import documents
from gymgen.character.profile.fields import key_of
from gymgen.core.errors import BadValue, GymgenError, Option, Problem, listing, quoted, refusal, suggestion
from gymgen.files.plans.finding import SHIPPED, find_plan
from gymgen.files.plans.names import name_key, plan_id, room_id, room_name
from gymgen.files.plans.values import LINK_KEYS, PIECE_KEYS, ROOM_KEYS, Keys
from gymgen.world.plans import plan as limits
from gymgen.world.plans.cells import Footprint
from gymgen.world.plans.links.table import LINK_KINDS
from gymgen.world.plans.plan import Plan, PlanLink, PlanPiece, PlanRoom, room_key

_HEADERS = {"rooms": "[rooms.NAME]", "links": "[[links]]", "pieces": "[[pieces]]"}
_MOST = {"rooms": limits.MOST_ROOMS, "links": limits.MOST_LINKS, "pieces": limits.MOST_PIECES}
_EXAMPLES = {"at": "[0, 0]", "size": "[2, 3]", "by": '"door"', "id": '"cover_half"'}
_EXAMPLES |= dict.fromkeys(("from", "to", "room"), '"hall"')


@dataclass
class _PlanReader:
    where: str
    problems: list[Problem] = field(default_factory=list)
    rooms: dict[str, PlanRoom | None] = field(default_factory=dict)  # By id. It is None for one with a mistake.
    ids: dict[str, str] = field(default_factory=dict)  # By the key of each room's name.

    def refuse(self, where: str, what: str, fix: str) -> None:
        self.problems.append(Problem(where, what, fix))

    def _values(self, table: dict[str, object], keys: Keys, required: Sequence[str], where: str) -> dict[str, Any]:
        values = {}
        for text, value in table.items():
            try:
                if key_of(text) not in keys:
                    raise BadValue("there is no such key here", suggestion(text, keys))
                values[key_of(text)] = keys[key_of(text)](value)
            except BadValue as error:
                self.refuse(where, f"{quoted(text)}: {error.what}", error.fix)
        for key in (each for each in required if each not in map(key_of, table)):
            self.refuse(where, f"'{key}' is missing", f"add a line such as {key} = {_EXAMPLES[key]}")
        return values

    def room(self, header: str, table: dict[str, object]) -> None:
        try:
            name = room_name(header)
        except BadValue as error:
            self.refuse(f"{self.where}, rooms", error.what, error.fix)
            return
        where = f"{self.where}, {room_key(name)}"
        if name_key(name) in self.ids:
            self.refuse(where, "two rooms have this name", "rename one of them")
            return
        id = self.ids[name_key(name)] = room_id(name, taken=self.rooms)
        self.rooms[id] = None
        problems_before = len(self.problems)
        values = self._values(table, ROOM_KEYS, ("at", "size"), where)
        if len(self.problems) == problems_before:
            left, near, width, length = (round(2 * each) for each in (*values.pop("at"), *values.pop("size")))
            self.rooms[id] = PlanRoom(id, name, Footprint(left, near, left + width, near + length), **values)

    def _named(self, name: str | None, where: str) -> PlanRoom | None:
        """Finds a room by its name or by its id."""
        if not name:
            return None
        id = self.ids.get(name_key(name), name_key(name))
        if id not in self.rooms:
            fix = suggestion(name_key(name), self.ids, f"add [{room_key(name)}]")
            self.refuse(where, f"there is no room called '{name}'", fix)
        return self.rooms.get(id)

    def _check_tiers(self, values: dict[str, Any], where: str) -> None:
        extra = [key for key in ("tier", "needs", "otherwise") if key in values]
        if "by" in values and not LINK_KINDS[values["by"]].counts:
            # Every such link is comfortable, so it does no harm to say so.
            if extra := [key for key in extra if (key, values[key]) != ("tier", "comfortable")]:
                self.refuse(where, f"a link by {values['by']} has no '{extra[0]}'", "that is for jumps and climb")
        elif "needs" in values and values.get("tier") == "impossible":
            self.refuse(
                where, "a gate is sure with its ability, so it is not impossible", "take away 'tier' or 'needs'"
            )
        elif "otherwise" in values and "needs" not in values:
            self.refuse(where, "'otherwise' is for a link that has 'needs'", "write 'tier' instead")

    def link(self, number: int, table: dict[str, object]) -> Iterator[PlanLink]:
        where = f"{self.where}, link {number}"
        count = len(self.problems)
        values = self._values(table, LINK_KEYS, ("from", "to", "by"), where)
        start, end = (self._named(values.pop(key, None), where) for key in ("from", "to"))
        self._check_tiers(values, where)
        if start and start is end:
            self.refuse(where, f"it joins '{start.name}' to itself", "name another room")
        if start and end and len(self.problems) == count:
            yield PlanLink(f"{where} ({start.name} to {end.name}, by {values['by']})", start, end, **values)

    def piece(self, number: int, table: dict[str, object]) -> Iterator[PlanPiece]:
        where = f"{self.where}, piece {number}"
        count = len(self.problems)
        values = self._values(table, PIECE_KEYS, ("id", "room", "at"), where)
        if not (room := self._named(values.get("room"), where)) or len(self.problems) > count:
            return
        width = room.footprint.width / 2
        length = room.footprint.length / 2
        if all(0 <= at <= most for at, most in zip(values["at"], (width, length), strict=True)):
            yield PlanPiece(where, values["id"], room, values["at"], values.get("turn", 0), values.get("up", 0))
        else:
            fix = f"count from the room's own corner, up to [{width:g}, {length:g}]"
            self.refuse(where, f"'at' is outside '{room.name}'", fix)

    def tables(self, document: dict[str, Any], key: str) -> list[tuple[Any, dict[str, object]]]:
        """Rooms by their names, and the others by their numbers."""
        value = document.get(key, {} if key == "rooms" else [])
        value = [value] if key != "rooms" and isinstance(value, dict) else value
        is_right = isinstance(value, dict if key == "rooms" else list)
        items = list(value.items() if isinstance(value, dict) else enumerate(value, 1)) if is_right else []
        if not is_right or not all(isinstance(table, dict) for _, table in items):
            raise refusal(self.where, f"its {key} are not tables", f"start each one with a line {_HEADERS[key]}")
        if len(items) > _MOST[key]:
            what = f"it has {len(items):,} {key}, and the limit is {_MOST[key]:,}"
            raise refusal(self.where, what, "split it into several plans")
        return items

    def check_spawn(self) -> None:
        spawns = [room.name for room in self.rooms.values() if room and room.spawn]
        if spawns[1:]:
            self.refuse(self.where, f"{listing(spawns)} each have spawn = true", "keep it in one of them")
        elif not spawns and all(self.rooms.values()):
            self.refuse(self.where, "no room is the start", "write spawn = true in one of them")


def read_plan(path: Path) -> Plan:
    reader = _PlanReader(f"{path.stem} (shipped)" if path.parent == SHIPPED else str(path))
    document = {key_of(key): value for key, value in documents.parsed(path, documents.text_of(path)).items()}
    if not document.keys() & {"rooms", "room"}:
        raise refusal(reader.where, "this is not a plan, since it has no rooms", "start each with a line [rooms.NAME]")
    for key in (each for each in document if each not in _HEADERS):
        reader.refuse(reader.where, f"a plan has no table or key called {quoted(key)}", suggestion(key, _HEADERS))
    for name, table in reader.tables(document, "rooms"):
        reader.room(name, table)
    reader.check_spawn()
    links = tuple(link for each in reader.tables(document, "links") for link in reader.link(*each))
    pieces = tuple(piece for each in reader.tables(document, "pieces") for piece in reader.piece(*each))
    rooms = tuple(filter(None, reader.rooms.values()))
    return Plan(plan_id(path.stem), reader.where, rooms, links, pieces, tuple(reader.problems))


def read_plans(names: Sequence[str]) -> list[Plan]:
    plans = dict[str, Plan]()
    problems = list[Problem]()
    for name in dict.fromkeys(names):
        try:
            plan = read_plan(find_plan(name))
        except GymgenError as error:
            problems += error.problems
            continue
        # Each has two files, one of which ends in that word.
        if (first := plans.setdefault(plan.id.removesuffix("_collision"), plan)) is not plan:
            problems.append(Problem(plan.where, f"it would have the same files as {first.where}", "rename one of them"))
    if (space := sum(room.space for plan in plans.values() for room in plan.rooms)) > limits.MOST_SPACE:
        what = f"the rooms come to {space:,.0f} square modules over all storeys, and the limit is {limits.MOST_SPACE:,}"
        problems.append(
            Problem(Option("level"), what, "sizes are in modules, not metres; or split them between builds")
        )
    if problems:
        raise GymgenError(*problems, *(problem for plan in plans.values() for problem in plan.problems))
    return list(plans.values())
