import re
import runpy

import pytest
from support import ROOT, SHIPPED

from gymgen.character.profile.schema import KitSettings, Profile, Rules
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
    settings = [*Profile.model_fields, *Rules.model_fields, *KitSettings.model_fields, *SHIPPED]

    assert [name for name in COMMANDS if f"| `{name}" not in text("docs/commands.md")] == []
    assert [name for name in settings if not re.search(rf"[`\[]{name}[`\]]", text("docs/profiles.md"))] == []


def test_the_python_example_runs(capsys):
    exec(re.search(r"```python\n(.*?)```", text("docs/commands.md"), re.S)[1])

    assert float(capsys.readouterr().out) == 5.75


def test_ci_runs_the_readmes_test_command():
    assert next(
        line for line in text("README.md").splitlines() if line.startswith("python3") and "pytest" in line
    ) in text(".ci/run")
