"""What a command does to the process that it runs in, and what it loads."""

import ast
import os
import subprocess
import sys

import pytest
from levels import level_file, slab

SETTINGS = ("OPENBLAS_NUM_THREADS", "PYDANTIC_DISABLE_PLUGINS")
WATCHING_SETTINGS = f"""
import atexit, gc, os, runpy, sys
def settings():
    return [gc.get_threshold(), gc.get_freeze_count(), sys.stdout.errors, *map(os.environ.get, {SETTINGS})]
before = settings()
atexit.register(lambda: print([now != then for now, then in zip(settings(), before)]))
"""


def last_value_printed(code, *arguments):
    environment = {name: value for name, value in os.environ.items() if name not in SETTINGS}
    command = [sys.executable, "-c", code, *arguments]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    return ast.literal_eval(done.stdout.splitlines()[-1])


@pytest.mark.parametrize(
    ("start", "owns_it"),
    [
        ("from gymgen.cli import main; main()", False),
        ("from gymgen.cli import program; program()", True),
        ("runpy.run_module('gymgen', run_name='__main__')", True),
    ],
    ids=["in a script", "installed", "python -m"],
)
def test_only_the_program_changes_the_settings_of_its_process_and_exit_handlers_still_run(start, owns_it):
    is_changed = last_value_printed(WATCHING_SETTINGS + start, "convert", "1m", "cm")

    assert set(is_changed) == {owns_it}


def modules_loaded_by(*arguments):
    code = "import atexit, sys; atexit.register(lambda: print(list(sys.modules))); from gymgen.cli import main; main()"
    return set(last_value_printed(code, *arguments))


def test_an_audit_of_plain_meshes_loads_no_slow_library_that_it_does_not_use():
    loaded = modules_loaded_by("audit", str(level_file({"Floor": slab((0, 5))})), "--profile", "hero")

    assert "scipy.sparse" in loaded
    assert not loaded & {"trimesh", "scipy.spatial", "filelock"}


def test_a_build_loads_the_libraries_of_the_benchmarks_baseline_and_no_slower_one():
    loaded = modules_loaded_by("build", "--profile", "hero")

    assert loaded >= {"click", "jinja2", "numpy", "pydantic", "shapely"}
    assert not loaded & {"pygltflib", "trimesh", "scipy", "PIL"}
