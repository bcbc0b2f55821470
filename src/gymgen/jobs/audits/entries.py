"""The `[[audit]]` tables of `gymgen.toml`, as one audit for each level that they name."""

import contextlib
import glob
import itertools
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from gymgen.character.profile.schema import Profile
from gymgen.core.errors import BadValue, GymgenError, Option, Problem, quoted, refusal
from gymgen.core.text import slug
from gymgen.jobs.audit import audit_file, kinds_called
from gymgen.jobs.cast import CastRequest, Sources
from gymgen.jobs.mesh import MeshRequest
from gymgen.jobs.project_file import (
    NAME,
    ProjectTable,
    Readers,
    as_path,
    as_settings,
    as_switch,
    as_text,
    as_texts,
    tables_in,
)
from gymgen.proof.audit.routes.result import Audit

MOST_LEVELS = 1000  # In one project. With many more, a careless pattern such as ** would take days.
REPORTS = Path("output", "audits")
EXAMPLE = 'add [[audit]] to it, and then lines such as levels = ["levels/*.tscn"] and profile = "hero"'


def _as_place(value: object) -> str:
    """A point may also be a list of three numbers."""
    is_a_point = isinstance(value, list) and value and all(type(each) in (int, float) for each in value)
    return ",".join(map(str, value)) if isinstance(value, list) and is_a_point else as_text(value)


def _as_places(value: object) -> tuple[str, ...]:
    is_several = isinstance(value, list) and not any(type(each) in (int, float) for each in value)
    return tuple(map(_as_place, value)) if isinstance(value, list) and is_several else (_as_place(value),)


def _as_patterns(value: object) -> tuple[str, ...]:
    if not (patterns := as_texts(value)):
        raise BadValue("it names no level", 'give a path, as in levels = ["levels/*.tscn"]')
    return patterns


_READERS: Readers = {
    "levels": _as_patterns,
    "profile": as_text,
    "set": as_settings,
    "without": as_texts,
    "from": _as_place,
    "to": _as_places,
    "link": as_texts,
    "forbid": _as_places,
    "gives": as_settings,
    "deadly": as_texts,
    "ignore": as_texts,
    "box": _as_place,
    "unit": as_text,
    "up": as_text,
    "run_scripts": as_switch,
    "godot": as_text,
    "against": as_text,
    "fail_on": as_texts,
    "out": as_path,
}
_OTHER_SPELLINGS = {"level": "levels", "links": "link"}
_MESH_FIELDS = {"from": "start", "to": "goals", "link": "links"}  # The keys that a `MeshRequest` has other names for.
_KEYS = {field: key for key, field in _MESH_FIELDS.items()}


class LevelAudit(NamedTuple):
    """One level, with all that it is audited with."""

    name: str  # Its path from the project's folder, with forward slashes.
    path: Path
    character: str  # The profile as the table names it, which tells two audits of one level apart.
    profile: Profile
    against: Profile | None
    mesh: MeshRequest
    fail_on: tuple[str, ...]
    out: Path
    origin: str = ""  # What a message calls its table, if it has one.
    typed: MeshRequest = MeshRequest()  # The part of `mesh` that is not from that table.

    def _placed(self, problem: Problem) -> Problem:
        """Returns a problem with one of the table's options in the table's own words, and any other as it is."""
        option = problem.where
        if not (self.origin and isinstance(option, Option)):
            return problem
        what = f"in {self.name}, {problem.what}"
        if getattr(self.typed, option.name, None):
            return problem._replace(what=what)
        where, *keys = (_KEYS.get(each.name, each.name) for each in (option, *problem.options))
        fix = f"{problem.fix} (with {', '.join(map(quoted, keys))})" if keys else problem.fix
        return Problem(f"{self.origin}, {where}", what, fix)

    def run(self, progress: Callable[[float], None] = lambda _: None) -> Audit:
        try:
            return audit_file(self.path, self.profile, self.mesh, against=self.against, progress=progress)
        except GymgenError as error:
            raise GymgenError(*map(self._placed, error.problems)) from None


def _cast(table: ProjectTable, typed: CastRequest) -> CastRequest:
    values = table.values
    own = CastRequest(
        values["profile"], values.get("set", ()), without=values.get("without", ()), prefix=f"{table.where}, "
    )
    return own.with_options_of(typed)


def _mesh(table: ProjectTable, folder: Path) -> MeshRequest:
    values = {_MESH_FIELDS.get(key, key): value for key, value in table.values.items()}
    mesh = MeshRequest(**{field: value for field, value in values.items() if field in MeshRequest._fields})
    return mesh._replace(godot=str(folder / mesh.godot)) if mesh.godot and (folder / mesh.godot).is_file() else mesh


def _is_an_overlay(path: Path) -> bool:
    return path.name == "overlay.glb" and path.with_name("report.html").exists()


class ProjectAudits(NamedTuple):
    """The audits of one project file. What was typed adds to each of them."""

    path: Path
    cast: CastRequest = CastRequest("")
    mesh: MeshRequest = MeshRequest()
    fail_on: tuple[str, ...] = ()

    @property
    def folder(self) -> Path:
        return self.path.parent

    def tables(self) -> list[ProjectTable]:
        with contextlib.chdir(self.folder):
            required = {"levels": 'levels = ["levels/*.tscn"]', "profile": 'profile = "hero"'}
            return tables_in(Path(NAME), "audit", _READERS, required=required, spellings=_OTHER_SPELLINGS)

    def _matching(self, pattern: str) -> list[str]:
        pattern = pattern.replace("\\", "/")
        if (self.folder / pattern).is_file():
            return [Path(pattern).as_posix()]
        names = glob.glob(pattern.replace("[", "[[]"), root_dir=self.folder, recursive=True)  # noqa: PTH207 - it takes any.
        return sorted(Path(name).as_posix() for name in names if (self.folder / name).is_file())

    def names_in(self, table: ProjectTable) -> list[str]:
        """Returns the levels that a table names. A report's overlay is a mesh too, and is never one of them."""
        names = dict.fromkeys(name for pattern in table.values["levels"] for name in self._matching(pattern))
        return [name for name in names if not _is_an_overlay(self.folder / name)]

    def audits_of(self, table: ProjectTable, names: list[str]) -> Iterator[LevelAudit]:
        """Yields an audit of each of some levels, with a table's options."""
        values = table.values
        cast = _cast(table, self.cast)
        with contextlib.chdir(self.folder):
            profile = cast.lead().profile
            against = cast.another(values["against"], option="against") if "against" in values else None
        lacking = (f"-{ability}" for ability in values.get("without", ()))
        character = " ".join([values["profile"], *values.get("set", ()), *lacking])
        mesh = _mesh(table, self.folder).with_options_of(self.mesh)._replace(is_shared=len(self.names_in(table)) > 1)
        fail_on = tuple(kinds_called((*values.get("fail_on", ()), *self.fail_on), where=f"{table.where}, fail_on"))
        for name in names:
            out = self.folder / values.get("out", REPORTS) / slug(Path(name).with_suffix("").as_posix())
            yield LevelAudit(
                name, self.folder / name, character, profile, against, mesh, fail_on, out, table.where, self.mesh
            )

    def _refuse_unusable(self, tables: list[ProjectTable]) -> None:
        if not tables:
            raise refusal(self.path, "it has no audits, and no level is named", EXAMPLE)
        fix = "give its path from this file's folder, with * for any text and **/ for any folders"
        patterns = ((table, pattern) for table in tables for pattern in table.values["levels"])
        unmatched = [(table, pattern) for table, pattern in patterns if not self._matching(pattern)]
        if unmatched:
            raise GymgenError(
                *(Problem(table.where, f"no level is called {quoted(text)}", fix) for table, text in unmatched)
            )
        if (count := sum(len(self.names_in(table)) for table in tables)) > MOST_LEVELS:
            what = f"it names {count:,} levels, over the limit of {MOST_LEVELS:,}"
            raise refusal(self.path, what, "give a pattern that matches fewer")

    def audits(self) -> list[LevelAudit]:
        tables = self.tables()
        self._refuse_unusable(tables)
        audits: dict[str, LevelAudit] = {}  # By the folder of its report, which no two may share.
        for audit in (each for table in tables for each in self.audits_of(table, self.names_in(table))):
            numbered = (audit.out.with_name(f"{audit.out.name}-{number}") for number in itertools.count(2))
            out = next(each for each in itertools.chain([audit.out], numbered) if str(each) not in audits)
            audits[str(out)] = audit._replace(out=out)
        return list(audits.values())

    def audit_for(self, level: Path) -> LevelAudit | None:
        """Returns the audit of any level, by the first table that names it, or else by the first of all."""
        tables = self.tables()
        if not tables:
            return None
        naming = (
            table
            for table in tables
            if any((self.folder / name).resolve() == level.resolve() for name in self.names_in(table))
        )
        table = next(naming, None)
        audit = next(self.audits_of(table or tables[0], [level.name]))._replace(path=level)
        return audit if table else audit._replace(mesh=audit.mesh._replace(is_shared=True))

    def sources(self) -> Sources:
        """Returns the project file, its profiles and its levels. A pattern may come to match more."""
        paths = [self.path]
        with contextlib.suppress(GymgenError), contextlib.chdir(self.folder):
            for table in self.tables():
                paths += [self.folder / path for path in _cast(table, self.cast).sources().paths]
                paths += [self.folder / name for name in self.names_in(table)]
        return Sources(paths, is_complete=False)


def no_project(level: Path | None) -> GymgenError:
    if level:
        what = f"no character is named, and no {NAME} in its folder or above it has an [[audit]]"
        return refusal(level, what, "name a profile", Option("profile", "hero"))
    what = f"no level is named, and there is no {NAME} in this folder or above it"
    return refusal("audit", what, f"name a level's file, or start a {NAME}, {EXAMPLE}")
