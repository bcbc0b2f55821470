"""The `[[audit]]` tables of a project's file."""

from pathlib import Path

import pytest
from scenes import example_in_docs
from support import refused

from gymgen.core.errors import GymgenError
from gymgen.jobs.audits.entries import ProjectAudits

TABLE = '[[audit]]\nprofile = "hero"\n'


def project(text, *files):
    for path in map(Path, files):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    Path("gymgen.toml").write_text(text, "utf-8")
    return ProjectAudits(Path("gymgen.toml").absolute())


def test_the_example_in_the_docs_gives_an_audit_of_each_level():
    audits = project(
        example_in_docs("toml"), "levels/b.tscn", "levels/a.tscn", "levels/deep/c.tscn", "kits/player.toml"
    )
    Path("kits/player.toml").write_text('extends = "hero"\nheight = 2', "utf-8")
    first, second = audits.audits()

    assert (first.name, second.name) == ("levels/a.tscn", "levels/b.tscn")
    assert (first.mesh.goals, first.mesh.deadly, first.fail_on) == (("Coin*", "Flag"), ("Lava*",), ("trap",))
    assert first.profile.height == 2


def test_two_stars_find_any_folder_but_not_a_reports_overlay_and_no_two_levels_share_a_report():
    files = ["a/b.glb", "a_b.glb", "a/[c]/d.glb", "output/audits/a/overlay.glb", "output/audits/a/report.html"]
    audits = project(TABLE + 'levels = "**/*.glb"', *files).audits()

    assert sorted(each.name for each in audits) == sorted(files[:3])
    assert len({each.out for each in audits}) == 3


def test_points_may_be_lists_and_settings_a_table():
    text = TABLE + 'levels = "a.map"\nfrom = [0, 1.5, -2]\nto = [[1, 2, 3], "Flag"]\nset = {height = 2}'
    (audit,) = project(text, "a.map").audits()

    assert (audit.mesh.start, audit.mesh.goals, audit.profile.height) == ("0,1.5,-2", ("1,2,3", "Flag"), 2)


def test_one_level_takes_the_options_of_the_first_table_that_names_it():
    tables = (
        f'{TABLE}levels = "{levels}"\nto = "{to}"\n' for levels, to in [("a.map", "A"), ("b*", "B"), ("*.map", "C")]
    )

    assert project("".join(tables), "a.map", "b.map").audit_for(Path("b.map")).mesh.goals == ("B",)


def test_a_project_may_have_64_tables_and_1000_levels_and_no_more():
    table = TABLE + 'levels = "*.map"\n'
    assert len(project(table * 64).tables()) == 64
    with pytest.raises(GymgenError, match="64"):
        project(table * 65).tables()

    assert len(project(table, *(f"{number}.map" for number in range(1000))).audits()) == 1000
    with pytest.raises(GymgenError, match="1,001 levels"):
        project(table, "more.map").audits()


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "it has no audits"),
        ("[[audit", "gymgen.toml"),
        (TABLE, "'levels' is missing"),
        (TABLE + "levels = []", "no level"),
        (TABLE + 'levels = "b*"', "no level is called 'b*'"),
        (TABLE + 'levels = "a.map"\nfail_on = "trapp"', "did you mean 'trap'"),
        (TABLE + 'levels = "a.map"\ndedly = "Lava"', "did you mean 'deadly'"),
        (TABLE + 'levels = "a.map"\nto = true', "'to'"),
    ],
)
def test_a_mistake_in_a_table_is_refused(text, said):
    project(text, "a.map")

    assert said in refused("audit")
