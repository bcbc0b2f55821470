import re
import runpy
import shutil
from pathlib import Path

import pytest
from support import ROOT, SHIPPED, run

from gymgen.character.profile.schema import Colors, KitSettings, Profile, Rules
from gymgen.cli import COMMANDS

PAGES = sorted([ROOT / "README.md", *(ROOT / "docs").rglob("*.md")])


def text(name):
    return (ROOT / name).read_text("utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_and_picture_is_there(page):
    for target, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", page.read_text("utf-8")):
        file = page.parent / (target or page.name)
        assert file.exists(), target
        if anchor:
            assert anchor in [
                each.lower().replace(" ", "-") for each in re.findall(r"^#+ (.*)", file.read_text("utf-8"), re.M)
            ]


def test_the_kits_table_is_the_codes():
    assert runpy.run_path(str(ROOT / "docs/tools/generate.py"))["kit_page"]() == text("docs/kit.md")


def test_every_command_setting_and_preset_is_documented():
    settings = [*Profile.model_fields, *Rules.model_fields, *KitSettings.model_fields, *Colors.model_fields, *SHIPPED]
    pages = text("docs/profiles.md") + text("docs/studio.md")

    assert [name for name in COMMANDS if f"| `{name}" not in text("docs/commands.md")] == []
    assert [name for name in settings if not re.search(rf"[`\[]{name}[`\]]", pages)] == []


@pytest.mark.slow
def test_the_python_example_runs(capsys):
    exec(re.search(r"```python\n(.*?)```", text("docs/commands.md"), re.S)[1])

    assert float(capsys.readouterr().out) == 5.75


def test_ci_runs_the_readmes_test_command():
    assert next(
        line for line in text("README.md").splitlines() if line.startswith("python3") and "pytest" in line
    ) in text(".ci/run")


@pytest.mark.slow
def test_the_studios_examples_build():
    studio, project = re.findall(r"```toml\n(.*?)```", text("docs/studio.md"), re.S)
    Path("kits").mkdir()
    Path("kits/player.toml").write_text(studio, "utf-8")
    Path("gymgen.toml").write_text(project, "utf-8")

    assert run("build").exit_code == 0 and Path("SourceArt/Gym/kit/SM_wall_tall.glb").is_file()


@pytest.mark.slow
def test_the_manifests_example_runs(capsys, hero_folder):
    shutil.copytree(hero_folder, "output/hero")

    exec(re.search(r"```python\n(.*?)```", text("docs/files.md"), re.S)[1])

    assert "gap_challenging 5.75 challenging" in capsys.readouterr().out


@pytest.mark.slow
@pytest.mark.parametrize("page", ["README.md", "docs/scenes.md"])
def test_the_examples_of_a_projects_audit_are_read_as_far_as_their_levels(page):
    project = re.search(r"```toml\n(.*?)```", text(page), re.S)[1]
    Path("gymgen.toml").write_text(project, "utf-8")
    Path("kits").mkdir()
    for name in ("mine", "player"):
        Path(f"kits/{name}.toml").write_text('extends = "hero"', "utf-8")

    assert "levels/*.tscn" in run("audit").stderr


@pytest.mark.slow
def test_the_plans_example_builds():
    Path("plan.toml").write_text("\n".join(re.findall(r"```toml\n(.*?)```", text("docs/plans.md"), re.S)), "utf-8")

    assert "ledge challenging" in run("build", "--profile", "hero", "--level", "plan.toml").stdout
