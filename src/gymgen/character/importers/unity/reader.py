"""Lists the characters of a Unity project.

It takes a project, and gives the candidates for its player. Those are the bodies in its prefabs and scenes, with their
tags and their place in the build. If no likely body has a speed, its assets of movement settings stand in. With
neither, the scripts that the user gave are one character.
"""

import itertools
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from gymgen.character.importers.naming import values_by_name
from gymgen.character.importers.project import Project
from gymgen.character.importers.scripted import TAKES_INPUT
from gymgen.character.importers.unity.assets import OBJECT_TAG, Assets, UnityClass, binary_asset_error
from gymgen.character.importers.unity.character import read_body, read_scripts, read_settings_asset
from gymgen.character.importers.unity.hierarchy import Hierarchy
from gymgen.character.importers.unity.scripts import UnityScripts, saved_numbers
from gymgen.character.importers.values import PlayerCandidate, Prominence
from gymgen.character.importers.words import mentions, words

TELLTALE_SUFFIXES = (".unity", ".prefab")
# How many bodies are read in search of a speed, before an asset of settings is preferred. Fewer may miss the player,
# and each one more takes time.
MOST_BODIES_TRIED = 8
# How many settings make an asset a character, unless the user gave it. Fewer takes in weapons; more misses small ones.
LEAST_SETTINGS = 3
# A text asset has its first object within this many bytes. Too few would call a text asset binary.
HEADER_BYTES = 4096


class _Finder:
    """Finds the candidates in the files of one project."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.assets = Assets(project)
        self.scripts = UnityScripts(self.assets)

    def _scenes_in_build(self, near: Path) -> list[str]:
        """Returns the paths of the scenes that the game ships, from the project's root, with its first scene first."""
        settings = self.assets.project_settings("EditorBuildSettings.asset", near)
        fields = settings.fields if settings else {}
        paths = [scalar.text for key, scalar in fields.items() if key.endswith(".path") and scalar.text]
        are_enabled = [scalar.text != "0" for key, scalar in fields.items() if key.endswith(".enabled")]
        return list(itertools.compress(paths, are_enabled)) if are_enabled else paths

    def _prominence(self, file: Path) -> Prominence:
        """Returns how near the characters in a prefab or a scene are to being played."""
        if file.suffix.lower() != ".unity":
            return Prominence.DEFINITION
        scenes = tuple(self._scenes_in_build(file))
        if file.as_posix().endswith(scenes[:1]):
            return Prominence.IN_FIRST_LEVEL
        return Prominence.IN_THE_BUILD if file.as_posix().endswith(scenes) else Prominence.IN_A_LEVEL

    def bodies_in(self, file: Path) -> Iterator[PlayerCandidate]:
        """Yields each body in a prefab or a scene. A Player tag on a GameObject above it counts as its own."""
        hierarchy = Hierarchy(self.assets.objects(file))
        prominence = self._prominence(file)
        for body in hierarchy.bodies():
            body_and_parents = list(filter(None, map(hierarchy.objects.get, hierarchy.with_parents(body.game_object))))
            behaviours = hierarchy.components(body.game_object, UnityClass.BEHAVIOUR)
            scripts = filter(None, map(self.scripts.file_of, behaviours))
            yield PlayerCandidate(
                name=body_and_parents[0].text("m_Name") if body_and_parents else file.stem,
                file=file,
                identity=body.shape.identity,
                read=partial(read_body, self.project, self.scripts, file, hierarchy, body),
                is_marked=any(each.text("m_TagString") == "Player" for each in body_and_parents),
                takes_input=any(TAKES_INPUT.search(self.project.peek_text(script)) for script in scripts),
                prominence=prominence,
            )

    def settings_in(self, file: Path, *, is_given: bool) -> Iterator[PlayerCandidate]:
        """Yields each object in an asset that has a run and a few other settings, or any if the user gave the file."""
        is_named_for_the_player = words(file.stem) >= {"movement", "metrics"} or mentions(file.stem, "player")
        for asset in self.assets.objects(file).values():
            if asset.unity_class != UnityClass.BEHAVIOUR:
                continue
            values = values_by_name(saved_numbers(asset))
            if (is_given and values) or (len(values) >= LEAST_SETTINGS and "run_speed" in values):
                read = partial(read_settings_asset, self.project, self.scripts, file, asset)
                # An asset reads no input, but its name is evidence of the same weight.
                yield PlayerCandidate(file.stem, file, asset.identity, read, takes_input=is_named_for_the_player)


def _has_a_running_player(bodies: list[PlayerCandidate]) -> bool:
    """Returns whether a run speed can be read from one of the bodies that look like the player, or else from any."""
    likely = [body for body in bodies if body.is_marked or body.takes_input or mentions(body.name, "player")]
    return any("run_speed" in body.read().values for body in (likely or bodies)[:MOST_BODIES_TRIED])


def candidates(project: Project) -> list[PlayerCandidate]:
    """Returns the bodies, or else the assets of settings, or else the scripts that were given. Binary is refused."""
    finder = _Finder(project)
    bodies: list[PlayerCandidate] = []
    settings: list[PlayerCandidate] = []
    for file in project.given_files:
        suffix = file.suffix.lower()
        if suffix in (".unity", ".prefab") and (file in project.given or finder.assets.has_body(file)):
            bodies += finder.bodies_in(file)
        elif suffix == ".asset" and (file in project.given or finder.assets.may_hold_movement_settings(file)):
            settings += finder.settings_in(file, is_given=file in project.given)

    first_given = project.given[0]
    is_an_asset_asked_for = first_given.suffix.lower() == ".asset" and not first_given.is_dir()
    if settings and (is_an_asset_asked_for or not _has_a_running_player(bodies)):
        return settings
    if bodies:
        return bodies
    for file in project.given_files:
        if file.suffix.lower() in (".unity", ".prefab") and OBJECT_TAG not in project.peek(file)[:HEADER_BYTES]:
            raise binary_asset_error(file)
    scripts = [path for path in project.given if path.suffix.lower() == ".cs"]
    if not scripts:
        return []
    read = partial(read_scripts, project, finder.scripts, scripts)
    return [PlayerCandidate(scripts[0].stem, scripts[0], identity=scripts[0], read=read)]
