"""Starting a user off: a profile to edit, perhaps a plan, and a `gymgen.toml` that builds them."""

import os
from pathlib import Path
from typing import NamedTuple

import tomlkit

from gymgen.character.profile.documents import text_of
from gymgen.character.profile.template import template
from gymgen.core.text import slug
from gymgen.files.engines.packs import ENGINES
from gymgen.files.output.disk import create
from gymgen.files.plans.finding import USERS, find_plan
from gymgen.jobs.cast import CastRequest
from gymgen.jobs.project_file import NAME


class Started(NamedTuple):
    profile: Path
    plan: Path | None
    written: list[Path]  # A plan that the user already has is left as it is.


def start(name: str, like: CastRequest, *, plan_name: str | None) -> Started:
    loaded = like.lead(option="from")
    stem = slug(name.removesuffix(".toml"))
    profile = Path("kits", f"{stem}.toml")
    text = template(loaded.profile, header=f"{stem}, started from {loaded.profile.name}.", jump_keys=loaded.jump_keys)
    source = find_plan(plan_name) if plan_name else None
    plan_text = text_of(source) if source else ""
    plan = source and USERS / source.name

    create(profile, text.encode(), fix="edit that file, or choose another name")
    if not plan or plan.exists():
        return Started(profile, plan, [profile])
    create(plan, plan_text.encode(), fix="edit that file")
    return Started(profile, plan, [profile, plan])


def build_table_text(started: Started, *, project_folder: Path) -> str:
    """Returns the `[[build]]` that makes what was started, for the project file in that folder."""

    def from_there(path: Path) -> str:
        return Path(os.path.relpath(path, project_folder)).as_posix()

    table = tomlkit.table()
    table["profile"] = from_there(started.profile)
    if started.plan:
        table["levels"] = [from_there(started.plan)]
    table.add(tomlkit.comment(f'engine = "unity"    # or {", ".join(ENGINES[1:])}'))
    table.add(tomlkit.comment('out = "Assets/Gym"'))
    tables = tomlkit.aot()
    tables.append(table)
    return tomlkit.dumps({"build": tables})


def start_project(started: Started) -> None:
    header = "# 'gymgen build' makes every build below. Paths are from this file's folder.\n\n"
    text = header + build_table_text(started, project_folder=Path())
    create(Path(NAME), text.encode(), fix="add a [[build]] to that file")
