"""Finding Godot, with small programs that stand in for it."""

import sys
from pathlib import Path

import pytest
from support import refused

from gymgen.files.godot_program import Godot

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="platform: the stand-ins are shell scripts")


@pytest.fixture(autouse=True)
def _with_no_godot(tmp_path, monkeypatch):
    monkeypatch.delenv("GODOT", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))


def program(name, prints):
    Path(name).write_text(f"#!/bin/sh\necho '{prints}'\n", "utf-8")
    Path(name).chmod(0o755)
    return str(Path(name).absolute())


def refusal_with(*options):
    Path("project.godot").touch()
    Path("level.tscn").write_text("[gd_scene format=3]\n", "utf-8")
    return refused("audit", "level.tscn", "--profile", "hero", *options)


def test_the_option_comes_before_the_variable_and_that_before_the_path(monkeypatch):
    program("godot4", "4.4.stable")
    assert Godot.found(None).version == "4.4.stable"

    monkeypatch.setenv("GODOT", f'"{program("of variable", "4.10.1.stable")}"')
    assert Godot.found(None).version == "4.10.1.stable"
    assert Godot.found(program("of_option", "5.0.dev")).version == "5.0.dev"


def test_with_no_godot_the_refusal_says_how_to_name_it():
    assert "--godot PATH" in refusal_with()
    assert "no program at 'nowhere'" in refusal_with("--godot", "nowhere")


@pytest.mark.parametrize(
    ("prints", "said"),
    [("4.3.stable", "needs 4.4 or later"), ("3.6.stable", "needs 4.4 or later"), ("hello", "does not answer as Godot")],
)
def test_an_old_godot_or_another_program_is_refused(prints, said):
    assert said in refusal_with("--godot", program("old", prints))
