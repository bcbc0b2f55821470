"""Which of a project's characters is the player, and which copy of it the game uses."""

import math
from collections import defaultdict
from collections.abc import Hashable
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from gymgen.character.importers.project import Project, shown
from gymgen.character.importers.values import Candidate, Rank, Reading, mentions
from gymgen.core.errors import GymgenError, Option, quoted, refusal, suggestion
from gymgen.core.text import printable

# Points of evidence that a character is the player.
MARKED = 4
NAMED_PLAYER = 3
TAKES_INPUT = 2
IN_FIRST_LEVEL = 2
NAMED_ENEMY = -5
AMONG_SAMPLES = -2
AMONG_LESSONS = -4
CLEAR_LEAD = 2  # By which one character must beat the next.

_SAMPLES = "(sample|example|demo|addon|plugin|test|variant|old|backup)s?$"
NEAREST_FOLDERS = 6  # Those further up are the user's disk, not the project.
MOST_COMPARED = 8
MOST_LISTED = 20


class _Contender(NamedTuple):
    points: int
    instances: list[Candidate]


def _folders_in_the_game(file: Path) -> list[str]:
    def is_below_the_top(folder: Path) -> bool:
        return folder.name not in ("Assets", "Content", "Source") and not (folder / "project.godot").is_file()

    return [folder.name for folder in takewhile(is_below_the_top, file.parents[:NEAREST_FOLDERS])]


def _evidence(candidate: Candidate) -> int:
    folders = _folders_in_the_game(candidate.file)
    return (
        MARKED * candidate.is_marked
        + NAMED_PLAYER * mentions([candidate.name], "player$|hero$")
        + TAKES_INPUT * candidate.takes_input
        + NAMED_ENEMY * mentions([candidate.name], "enem|npc|ai$|bot$|monster|zombie|dummy|remote")
        + AMONG_LESSONS * mentions(folders, "(walkthrough|lesson)s?$")
        + AMONG_SAMPLES * mentions(folders, _SAMPLES)
    )


def _ranked(candidates: list[Candidate]) -> list[_Contender]:
    by_identity: dict[Hashable, list[Candidate]] = defaultdict(list)
    for candidate in candidates:
        by_identity[candidate.identity].append(candidate)
    contenders = []
    for instances in by_identity.values():
        starts_game = any(each.rank >= Rank.IN_THE_BUILD and _evidence(each) > 0 for each in instances)
        contenders.append(_Contender(max(map(_evidence, instances)) + IN_FIRST_LEVEL * starts_game, instances))
    return sorted(contenders, key=lambda contender: -contender.points)


def _called(wanted: str, contenders: list[_Contender]) -> list[_Contender]:
    """By name, by the end of its file's path, or by its number in the list."""
    if wanted.isdecimal() and 1 <= int(wanted) <= len(contenders):
        return [contenders[int(wanted) - 1]]
    text = wanted.lower().replace("\\", "/")

    def is_it(each: Candidate) -> bool:
        return each.name.lower() == text or each.file.as_posix().lower().endswith(f"/{text}")

    if found := _ranked([each for contender in contenders for each in contender.instances if is_it(each)]):
        return found
    fix = suggestion(wanted, dict.fromkeys(each.name for contender in contenders for each in contender.instances))
    raise refusal(Option("character"), f"there is no character called {quoted(wanted)}", fix)


def _unclear(tied: list[_Contender], every: list[_Contender], where: str) -> GymgenError:
    numbers = {contender.instances[0].identity: number for number, contender in enumerate(every, 1)}
    firsts = (contender.instances[0] for contender in tied[:MOST_LISTED])
    lines = "".join(f"\n    {numbers[each.identity]}. {printable(each.name)}  in {shown(each.file)}" for each in firsts)
    what = f"it holds {len(tied)} characters, and none is clearly the player:{lines}"
    fix = "give that character's own file, or its name or number when importing"
    return refusal(where, what, fix, Option("character", "NAME"))


def _move_alike(contenders: list[_Contender]) -> bool:
    """Skins of one character need no choice between them."""
    readings = (contender.instances[0].read() for contender in contenders)
    ways = (
        {key: (each.value, each.word) for key, each in one.values.items()} | dict.fromkeys(one.abilities)
        for one in readings
    )
    first = next(ways)
    return len(contenders) <= MOST_COMPARED and "run_speed" in first and all(each == first for each in ways)


def chosen(candidates: list[Candidate], wanted: str | None, where: str) -> list[Candidate]:
    """Every instance of one character."""
    every = _ranked(candidates)
    best, *others = _called(wanted, every) if wanted else every
    is_unlikely = best.points < 0 or (
        best.points == 0 and bool(others) and "run_speed" not in best.instances[0].read().values
    )
    tied = [each for each in others if is_unlikely or best.points - each.points < CLEAR_LEAD]
    if tied and not _move_alike([best, *tied]):
        raise _unclear([best, *others], every, where)
    # A variant of the player that serves as an enemy shares its identity, but not its evidence.
    most = max(map(_evidence, best.instances))
    return [each for each in best.instances if _evidence(each) > most - CLEAR_LEAD]


def _in_use(instances: list[Candidate], project: Project) -> list[Candidate]:
    """Those in a file that the user named; or else those that are nearest to being played."""
    if named := [each for each in instances if each.file in project.given]:
        return [each for each in named if each.file == named[0].file]
    highest = max(each.rank for each in instances)
    return [each for each in instances if each.rank == highest]


def agreed(instances: list[Candidate], project: Project) -> tuple[Candidate, Reading]:
    """What the game uses. A value on which its levels disagree is a guess."""
    first, *others = _in_use(instances, project)
    reading = first.read()
    for other in others[:MOST_COMPARED]:
        theirs = other.read()
        reading.abilities = theirs.abilities | reading.abilities
        for key, found in theirs.values.items():
            own = reading.values.get(key)
            if own and own.basis != "guessed" and not math.isclose(own.value, found.value, rel_tol=1e-3):
                reading.values[key] = own.doubted(f"{other.name} in {shown(other.file)} has {found.value:g}")
    return first, reading
