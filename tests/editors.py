"""Running a pack's scripts in an editor or its stand-in, and looking at the scene file that they write."""

import json
import shutil
import subprocess
import sysconfig
from pathlib import Path

import numpy as np
import pytest
from support import program

from gymgen.files.meshes.parts import LevelFile
from gymgen.files.meshes.readers.table import contents_of

ENGINE_TESTS = Path(__file__).parent / "files" / "engines"
UNITY_PACK = Path("Assets/Gym")
HOSTILE = """goal_<b>"a"</b>'); import os; [url=x]{0}%s\\ 港"""


def gymgen_program():
    return shutil.which("gymgen", path=sysconfig.get_path("scripts")) or program("gymgen")


def in_unity(*arguments, assembly=None, driver="Driver"):
    """Compiles the pack's scripts into its own assembly, and runs a driver. The usual one is given models to import."""
    compiler, runtime, json_library = program("mcs"), program("mono"), "-r:System.Web.Extensions"
    Path("probe.cs").write_text("class Probe {}", "utf-8")
    if subprocess.run([compiler, json_library, "-t:library", "probe.cs"], capture_output=True).returncode:
        pytest.skip("Mono is installed without System.Web.Extensions")
    exe = f"{assembly or json.loads((UNITY_PACK / 'Editor/Gymgen.asmdef').read_bytes())['name']}.exe"
    sources = [ENGINE_TESTS / "UnityStubs.cs", ENGINE_TESTS / "UnitySceneStubs.cs", *UNITY_PACK.glob("Editor/*.cs")]
    options = ["-warnaserror", "-d:GYMGEN_NAVIGATION;UNITY_2022_2_OR_NEWER", json_library, f"-out:{exe}"]
    subprocess.run([compiler, *options, f"-main:UnityEditor.{driver}", *sources], check=True)
    return json.loads(subprocess.run([runtime, exe, *arguments], check=True, stdout=subprocess.PIPE).stdout)


class Exported:
    """A scene file as gymgen reads it, in the editor's own unit and axes. A thing is known by any name on its path."""

    def __init__(self, path):
        self.parts, self.axes, self.warnings, _ = contents_of(LevelFile(Path(path)))

    def _meshes(self, name):
        return [part for part in self.parts if name in part.names and len(part.triangles)]

    def triangles(self, name):
        return np.concatenate([part.triangles for part in self._meshes(name)])

    def bounds(self, name):
        points = self.triangles(name).reshape(-1, 3)
        return np.array([points.min(axis=0), points.max(axis=0)])

    def volume(self, name):
        """It is negative if the faces look inward."""
        return np.linalg.det(self.triangles(name) - self.bounds(name).mean(axis=0)).sum() / 6

    def area_facing(self, name, axis):
        """Returns the area of its shadow along an axis. Faces that look the other way count against it."""
        a, b, c = self.triangles(name).transpose(1, 0, 2)
        return np.cross(b - a, c - a)[:, axis].sum() / 2

    def is_solid(self, name):
        return any(part.is_solid for part in self._meshes(name))

    def motions(self, name):
        return {part.motion.name for part in self._meshes(name)}

    @property
    def starts(self):
        return [part.origin.tolist() for part in self.parts if part.is_start]


def box(low, high, *, within=1e-3):
    return pytest.approx(np.array([low, high], float), abs=within)


def tiers_in(texts):
    """Returns the tier of each goal that some rows of a panel name."""
    pairs = (text.split(" is ", 1) for text in texts if text.startswith("goal"))
    return {name: rest.partition(".")[0] for name, rest in pairs}
