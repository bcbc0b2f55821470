"""Takes an FBX file, and gives a `Part` for each of its nodes, in metres with +Y up.

Assimp reads it, and applies the file's own unit and axes. It runs in a process of its own, since a damaged file can
crash it. That process is this module, run as a program.
"""

import pickle
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from gymgen.core.errors import GymgenError, refusal
from gymgen.core.platforms import needing
from gymgen.files.meshes.parts import (
    Contents,
    LevelFile,
    Part,
    check_depth,
    check_node_count,
    check_triangle_count,
    moved,
)
from gymgen.world.geometry.mesh import Floats

READING_S = 300  # With less, the largest file is refused on a slow machine. With more, a damaged one is waited for.
_HELPER = "_$AssimpFbx$_"  # In the names of the nodes that Assimp adds for a pivot, which the designer never sees.


def _placed_nodes(path: Path, root: Any) -> Iterator[tuple[Any, tuple[str, ...], Floats]]:
    """Yields each node of the file, depth first, with the names down to it and its place in the world."""
    waiting = [(child, tuple[str, ...](), np.array(root.transformation)) for child in reversed(root.children)]
    while waiting:
        node, names, above = waiting.pop()
        to_world = above @ np.array(node.transformation)
        if _HELPER not in node.name:
            names = (*names, node.name)
            check_depth(path, len(names))
            yield node, names, to_world
        waiting += [(child, names, to_world) for child in reversed(node.children)]


def _parts(path: Path, copy: Path) -> list[Part]:
    with needing("assimp-py", job="FBX", lacking="Linux or Windows on ARM", otherwise="export the level as a .glb"):
        import assimp_py

    # Points and lines are sorted into meshes of their own, so that every other mesh is all triangles.
    steps = assimp_py.Process_Triangulate | assimp_py.Process_SortByPType | assimp_py.Process_GlobalScale
    scene = assimp_py.import_file(str(copy), steps)
    meshes = {number: mesh for number, mesh in enumerate(scene.meshes) if mesh.num_indices == 3 * mesh.num_faces}
    nodes = list(_placed_nodes(path, scene.root_node))
    check_node_count(path, len(nodes))
    drawn = [[meshes[number] for number in node.mesh_indices or () if number in meshes] for node, _, _ in nodes]
    check_triangle_count(path, sum(mesh.num_faces for own in drawn for mesh in own))

    parts = []
    for (_, names, to_world), own in zip(nodes, drawn, strict=True):
        by_material = defaultdict(list)
        for mesh in own:
            triangles = np.reshape(mesh.vertices, (-1, 3))[np.reshape(mesh.indices, (-1, 3))].astype(np.float64)
            by_material[scene.materials[mesh.material_index].get("NAME", "")].append(moved(triangles, to_world[None]))
        surfaces = {material: np.concatenate(triangles) for material, triangles in by_material.items()}
        parts.append(Part(names, surfaces, to_world[:3, 3]))
    return parts


def read(file: LevelFile) -> Contents:
    with tempfile.TemporaryDirectory() as folder:
        # Assimp is given a copy with a plain name, so that it meets no path that it cannot open.
        Path(folder, "level.fbx").write_bytes(file.data())
        command = [sys.executable, "-m", __name__, str(file.path)]
        try:
            done = subprocess.run(command, cwd=folder, capture_output=True, timeout=READING_S, check=False)
        except subprocess.TimeoutExpired:
            raise refusal(file.path, f"it had not been read after {READING_S} s", "export it again") from None
    if done.returncode:
        raise ValueError("it is cut short, older than 2011, or not FBX")
    outcome = pickle.loads(done.stdout)
    if isinstance(outcome, GymgenError):
        raise outcome
    return Contents(outcome)


def _main() -> None:
    outcome: list[Part] | GymgenError
    try:
        outcome = _parts(Path(sys.argv[1]), Path("level.fbx"))
    except GymgenError as error:
        outcome = error
    pickle.dump(outcome, sys.stdout.buffer)


if __name__ == "__main__":
    _main()
