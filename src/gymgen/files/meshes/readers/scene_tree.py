"""The objects of a `.gymscene` file as a tree: what each is called, its scripts, and which is the player."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from gymgen.files.meshes.parts import check_depth, check_node_count
from gymgen.files.meshes.readers.scene_file import SceneFile

# A script acts on the bodies under its object if there are no more than this many. Too high, and the script of a whole
# district makes each of its walls uncertain. Too low, and a double door has no script.
MOST_BODIES_OF_A_THING = 4
BODIES_OF_A_PREFAB = 2  # A solid and its trigger. With more, a wall is called by the name of its room.
# The names that editors give to the insides of a thing, which tell a designer nothing of which thing it is.
_GENERIC = re.compile(
    r"(?:(?:.*static|animatable|rigid|character)?body|area|collision\w*|collider|mesh(?:instance)?|model|node)"
    r"(?:3d)?[\d _]*",
    re.IGNORECASE,
)
_READS_INPUT = re.compile(r"\bInput\.")

Names = tuple[str, ...]


def _label_depth(names: Names) -> int:
    """Returns which of the names down to an object is the nearest that is not generic."""
    depths = reversed(range(len(names)))
    return next((depth for depth in depths if not _GENERIC.fullmatch(names[depth])), len(names) - 1)


def _counted_by_ancestor(paths: Iterable[Names]) -> Counter[Names]:
    return Counter(names[:depth] for names in paths for depth in range(len(names) + 1))


def _told_apart(paths: list[Names], bodies_under: Counter[Names]) -> Iterator[str]:
    """Yields a label for each of some objects that would share one, with the names at which their paths part."""
    sharing = _counted_by_ancestor(paths)
    for names in paths:
        forks = [depth for depth in range(len(names)) if sharing[names[: depth + 1]] < sharing[names[:depth]]]
        # A copy of a prefab is known by its own name alone.
        is_a_copy = (
            forks
            and not _GENERIC.fullmatch(names[forks[-1]])
            and bodies_under[names[: forks[-1] + 1]] <= BODIES_OF_A_PREFAB
        )
        yield "/".join(names[depth] for depth in sorted({*forks, *([] if is_a_copy else [_label_depth(names)])}))


class SceneTree:
    """Each object is known by its number in the file."""

    def __init__(self, scene: SceneFile, path: Path) -> None:
        check_node_count(path, len(scene.objects))
        self.scene = scene
        self.objects = scene.objects
        self.lineages: list[tuple[int, ...]] = []  # By object: those above it from the root down, and then itself.
        for number, each in enumerate(scene.objects):
            if each.parent >= number:
                raise ValueError(f"object {number} comes before its parent")
            self.lineages.append((*(self.lineages[each.parent] if each.parent >= 0 else ()), number))
            check_depth(path, len(self.lineages[-1]))

    @property
    def depth_first(self) -> list[int]:
        return sorted(range(len(self.objects)), key=self.lineages.__getitem__)

    def names(self, number: int) -> Names:
        return tuple(self.objects[each].name for each in self.lineages[number])

    @cached_property
    def _bodies(self) -> list[int]:
        return [number for number, each in enumerate(self.objects) if each.colliders]

    @cached_property
    def labels(self) -> dict[int, str]:
        """By each object that has colliders, what a designer would call it."""
        namesakes = defaultdict(list)
        for number in self._bodies:
            names = self.names(number)
            is_a_trigger = self.objects[number].body == "trigger"  # A thing's trigger may share its name.
            namesakes[names[_label_depth(names)], is_a_trigger].append(number)
        bodies_under = _counted_by_ancestor(map(self.names, self._bodies))
        labels: dict[int, str] = {}
        for numbers in namesakes.values():
            labels.update(
                zip(numbers, _told_apart([self.names(number) for number in numbers], bodies_under), strict=True)
            )
        return labels

    @cached_property
    def _bodies_within(self) -> Counter[int]:
        return Counter(above for number in self._bodies for above in self.lineages[number])

    def thing_of(self, number: int) -> list[int]:
        """Returns an object, and those above it that hold little else, such as the root of a prefab."""
        above = (each for each in self.lineages[number][:-1] if self._bodies_within[each] <= MOST_BODIES_OF_A_THING)
        return [*above, number]

    def scripts_on(self, number: int) -> list[str]:
        """Returns the text of each script that may act on an object. One that cannot be read is empty."""
        return [self.scene.scripts[script] for each in self.thing_of(number) for script in self.objects[each].scripts]

    def words_for(self, number: int) -> str:
        """Returns the names and the groups of the thing that an object is part of, as words in lower case."""
        things = (self.objects[each] for each in self.thing_of(number))
        text = " ".join(name for each in things for name in (each.name, *each.groups))
        return " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", text)).lower()

    @cached_property
    def player(self) -> int | None:
        """The body that is likeliest to be the player's, if any is likely."""
        with_cameras = {
            above for each, line in zip(self.objects, self.lineages, strict=True) if each.is_camera for above in line
        }

        def signs(number: int) -> int:
            is_named = "player" in self.words_for(number).split()
            reads_input = any(map(_READS_INPUT.search, self.scripts_on(number)))
            return is_named + reads_input + (number in with_cameras)

        bodies = [number for number in self._bodies if self.objects[number].body in ("character", "loose")]
        likely = [number for number in bodies if signs(number)]
        return max(likely, key=lambda number: (signs(number), self.objects[number].body == "character"), default=None)
