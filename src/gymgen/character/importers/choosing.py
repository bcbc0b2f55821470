"""Chooses which of a project's characters is the player, and which copy of it the game uses.

It takes every copy of every character, and gives the reading of one. Copies of one prefab or scene are grouped, and
each group scores points for evidence such as a Player tag. The best must lead clearly, or move exactly as its rivals
do, or else the user is asked. The copy that is nearest to being played is read, and compared with its peers.
"""

import math
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from gymgen.character.importers.project import Project, shown
from gymgen.character.importers.values import CharacterReading, PlayerCandidate, Prominence
from gymgen.character.importers.words import mentions
from gymgen.core.errors import GymgenError, Option, quoted, refusal, suggestion
from gymgen.core.text import printable

# Points of evidence that a character is the player. Only their sizes beside each other and CLEAR_LEAD matter: any one
# of them settles a choice between equals, and an enemy's name outweighs any one point in favour.
MARKED_AS_PLAYER = 4
NAMED_AS_PLAYER = 3
READS_INPUT = 2
SHIPS_IN_THE_GAME = 2
AMONG_SAMPLES = -2
AMONG_LESSONS = -4
NAMED_AS_ENEMY = -5
# The points by which the best character must beat the next. Lower picks on weak evidence, and higher asks needlessly.
CLEAR_LEAD = 2

# How many folders above a file count as evidence. Fewer misses a `Samples`; more reaches the user's own `test` folder.
NEAREST_FOLDERS = 6
# How many rivals or copies are read for comparison. Fewer misses a disagreement, and each one more takes time.
MOST_COMPARED = 8
# How many characters a refusal lists. Fewer may hide the player, and more scrolls the message off the screen.
MOST_LISTED = 20
# The fraction by which two copies' values may differ. Lower doubts rounding in saved files; higher hides a retune.
SAME_VALUE_TOLERANCE = 1e-3

PLAYER_WORDS = "player$|hero$"


class _Contender(NamedTuple):
    """One character, with all its copies."""

    points: int  # Of evidence that it is the player.
    instances: list[PlayerCandidate]  # At least one. They share an identity.


def _folders_in_the_game(file: Path) -> list[str]:
    """Returns the names of the folders around a file, nearest first, up to the top of the game's own content."""

    def is_below_the_top(folder: Path) -> bool:
        return folder.name not in ("Assets", "Content", "Source") and not (folder / "project.godot").is_file()

    return [folder.name for folder in takewhile(is_below_the_top, file.parents[:NEAREST_FOLDERS])]


def _points(candidate: PlayerCandidate) -> int:
    """Returns the points that one copy of a character scores by its marks, its name and its folders."""
    folders = _folders_in_the_game(candidate.file)
    evidence = [
        (MARKED_AS_PLAYER, candidate.is_marked),
        (NAMED_AS_PLAYER, mentions(candidate.name, PLAYER_WORDS)),
        (READS_INPUT, candidate.takes_input),
        (AMONG_SAMPLES, mentions(folders, "(sample|example|demo|addon|plugin|test|variant|old|backup)s?$")),
        (AMONG_LESSONS, mentions(folders, "(walkthrough|lesson)s?$")),
        (NAMED_AS_ENEMY, mentions(candidate.name, "enem|npc|ai$|bot$|monster|zombie|dummy|remote")),
    ]
    return sum(points for points, applies in evidence if applies)


def _ranked(candidates: list[PlayerCandidate]) -> list[_Contender]:
    """Returns the characters that these are copies of, the likeliest player first."""
    by_identity: dict[Hashable, list[PlayerCandidate]] = defaultdict(list)
    for candidate in candidates:
        by_identity[candidate.identity].append(candidate)
    contenders = []
    for instances in by_identity.values():
        points = max(map(_points, instances))
        if any(each.prominence >= Prominence.IN_THE_BUILD and _points(each) > 0 for each in instances):
            points += SHIPS_IN_THE_GAME
        contenders.append(_Contender(points, instances))
    return sorted(contenders, key=lambda contender: -contender.points)


def _matching(wanted: str, contenders: list[_Contender]) -> list[_Contender]:
    """Returns the characters that the user means by a number in the list, a name, or the end of a file's path."""
    if wanted.isdecimal() and 1 <= int(wanted) <= len(contenders):
        return [contenders[int(wanted) - 1]]
    text = wanted.lower().replace("\\", "/")
    instances = [instance for contender in contenders for instance in contender.instances]
    matches = [
        each for each in instances if each.name.lower() == text or each.file.as_posix().lower().endswith(f"/{text}")
    ]
    if not matches:
        fix = suggestion(wanted, dict.fromkeys(instance.name for instance in instances))
        raise refusal(Option("character"), f"there is no character called {quoted(wanted)}", fix)
    return _ranked(matches)


def _unclear_error(choices: list[_Contender], everyone: list[_Contender], where: str) -> GymgenError:
    """Returns the error that lists the choices, each with its number among all of the project's characters."""
    numbers = {contender.instances[0].identity: number for number, contender in enumerate(everyone, 1)}
    lines = [f"it holds {len(choices)} characters, and none is clearly the player:"]
    for contender in choices[:MOST_LISTED]:
        first = contender.instances[0]
        lines.append(f"    {numbers[first.identity]}. {printable(first.name)}  in {shown(first.file)}")
    fix = "give that character's own file, or its name or number when importing"
    return refusal(where, "\n".join(lines), fix, Option("character", "NAME"))


def _movement_of(contender: _Contender) -> tuple[dict[str, tuple[float, str]], set[str]]:
    """Returns a character's values and abilities without their origins, so that two characters can be compared."""
    reading = contender.instances[0].read()
    return {key: (found.value, found.word) for key, found in reading.values.items()}, set(reading.abilities)


def _move_alike(best: _Contender, rivals: list[_Contender]) -> bool:
    """Returns whether a few characters have a run, and the same values and abilities, as skins of one player do."""
    values, abilities = _movement_of(best)
    if 1 + len(rivals) > MOST_COMPARED or "run_speed" not in values:
        return False
    return all(_movement_of(rival) == (values, abilities) for rival in rivals)


def _close_rivals(best: _Contender, others: list[_Contender]) -> list[_Contender]:
    """Returns the characters that the best does not clearly beat. It beats none if it is itself unlike a player."""
    if not others:
        return []
    if best.points < 0 or (best.points == 0 and "run_speed" not in best.instances[0].read().values):
        return others
    return [other for other in others if best.points - other.points < CLEAR_LEAD]


def choose_player(candidates: list[PlayerCandidate], wanted: str | None, where: str) -> list[PlayerCandidate]:
    """Returns the copies of the player, or of the `wanted` character. If that is unclear, it refuses `where`."""
    everyone = _ranked(candidates)
    best, *others = _matching(wanted, everyone) if wanted else everyone
    rivals = _close_rivals(best, others)
    if rivals and not _move_alike(best, rivals):
        raise _unclear_error([best, *others], everyone, where)
    # A variant of the player that serves as an enemy shares its identity, but not its points.
    most_points = max(map(_points, best.instances))
    return [instance for instance in best.instances if _points(instance) > most_points - CLEAR_LEAD]


def _instances_in_use(instances: list[PlayerCandidate], project: Project) -> list[PlayerCandidate]:
    """Returns the copies in a file that the user named, or else those that are nearest to being played."""
    if named := [instance for instance in instances if instance.file in project.given]:
        return [instance for instance in named if instance.file == named[0].file]
    highest = max(instance.prominence for instance in instances)
    return [instance for instance in instances if instance.prominence == highest]


def read_instances(instances: list[PlayerCandidate], project: Project) -> tuple[PlayerCandidate, CharacterReading]:
    """Returns the copy of a character that the game uses, and its reading.

    Where several are in use, it has the abilities of them all, and a value on which they disagree is a guess.
    """
    first, *others = _instances_in_use(instances, project)
    reading = first.read()
    values = dict(reading.values)
    abilities = reading.abilities
    for other in others[:MOST_COMPARED]:
        other_reading = other.read()
        abilities = other_reading.abilities | abilities
        for key, theirs in other_reading.values.items():
            ours = values.get(key)
            if ours and not ours.is_guess and not math.isclose(ours.value, theirs.value, rel_tol=SAME_VALUE_TOLERANCE):
                values[key] = ours.as_guess(f"{other.name} in {shown(other.file)} has {theirs.value:g}")
    return first, replace(reading, values=values, abilities=abilities)
