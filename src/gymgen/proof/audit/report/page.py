"""`report.html`: a map to pan and zoom, beside the goals and the findings.

This gathers the values, and the template `report.html` lays them out. The page stands alone: its images, its style and
its script are all inside it, and its content security policy lets it load nothing and run only that script.
"""

import base64
import hashlib
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

import numpy as np
from PIL import Image

from gymgen.character.motion.tiers import TIERS, Tier
from gymgen.core.pages import rendered
from gymgen.core.resources import resource
from gymgen.proof.audit.arrays import on_all_cores
from gymgen.proof.audit.grades import Grade
from gymgen.proof.audit.report.map_image import png
from gymgen.proof.audit.report.route_listing import listed_routes
from gymgen.proof.audit.report.route_parts import parts_of
from gymgen.proof.audit.report.titles import FINDING_TITLES, NO_START, ROLE_TITLES
from gymgen.proof.audit.report.top_view import DEADLY_RGB, ROOF_RGB, WALL_RGB, TopView
from gymgen.proof.audit.routes.findings.finding import Finding
from gymgen.proof.audit.routes.goals import Goal
from gymgen.proof.audit.routes.legs import RouteLine
from gymgen.proof.audit.routes.result import Audit
from gymgen.proof.audit.routes.wording import area_text

# Findings of one kind, and names in one role, that the page shows. With many more it is slow to open and to read.
MOST_OF_A_KIND = 50
MOST_NAMES = 200
MOST_LABELS = 12  # With more goals than this, the names of the sure ones would hide the map, and are left off it.
_KEY_WITH_NO_START = {Grade.COMFORTABLE: "the body fits", Grade.UNCERTAIN: "the body may fit"}


class _KeyEntry(NamedTuple):
    tier: Tier  # Whose colour it has.
    name: str
    area: str


class _FindingSection(NamedTuple):
    """The findings of one kind."""

    title: str
    shown: dict[int, Finding]  # By number.
    not_shown: int


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()


def _images(view: TopView) -> dict[str, str]:
    """Returns base64 PNGs: that of the whole level as "all", and if it has several storeys, each by its number."""
    images: dict[str, Callable[[], Image.Image]] = {"all": lambda: view.whole_image}
    if view.storeys.cuts_y:
        images |= {str(storey): partial(view.storey_image, storey) for storey in range(len(view.storeys.floors))}
    return dict(zip(images, on_all_cores(lambda drawn: _base64(png(drawn())), images.values()), strict=True))


def _storey_heights(audit: Audit, view: TopView) -> list[str]:
    """Returns the words on the button of each storey. A level of one storey has no buttons."""
    if not view.storeys.cuts_y:
        return []
    # Rounding to a millimetre makes a floor that is at 0 but for float error read as 0.
    return [audit.units.about(round(view.storey_y(storey), 3)) for storey in range(len(view.storeys.floors))]


def _key(audit: Audit) -> list[_KeyEntry]:
    names: dict[Grade, str] = {grade: grade.tier for grade in Grade} if audit.has_start else _KEY_WITH_NO_START
    return [_KeyEntry(grade.tier, name, area_text(audit.units, audit.floor_m2[grade])) for grade, name in names.items()]


def _numbered_findings(audit: Audit) -> dict[int, Finding]:
    """Returns the findings that the page shows, by number. Those that the terminal lists keep their numbers."""
    listed_ids = {id(finding) for finding in audit.listed}
    seen_of_kind: Counter[str] = Counter()
    unlisted = []
    for finding in audit.shown:
        seen_of_kind[finding.kind] += 1
        if id(finding) not in listed_ids and seen_of_kind[finding.kind] <= MOST_OF_A_KIND:
            unlisted.append(finding)
    return dict(enumerate([*audit.listed, *unlisted], 1))


def _finding_sections(audit: Audit, numbered: dict[int, Finding]) -> list[_FindingSection]:
    totals = Counter(finding.kind for finding in audit.shown)
    sections = []
    for kind, title in FINDING_TITLES.items():
        shown = {number: finding for number, finding in numbered.items() if finding.kind == kind}
        if shown:
            sections.append(_FindingSection(title, shown, totals[kind] - len(shown)))
    return sections


def _in_order_of_page(audit: Audit) -> list[Goal]:
    """Returns what is wrong before what is well, so that a route refers only to one that is listed above it."""
    not_sure = [goal for goal in audit.goals if not goal.is_sure]
    return list(dict.fromkeys([*not_sure, *audit.breaches, *audit.drawn_routes]))


def _names_text(names: Iterable[str]) -> str:
    """Returns a list of names with the repeated ones counted, such as "Floor, Crate (x3)"."""
    counted = [name if count == 1 else f"{name} (x{count})" for name, count in Counter(names).items()]
    text = ", ".join(counted[:MOST_NAMES])
    return f"{text} and {len(counted) - MOST_NAMES} more" if len(counted) > MOST_NAMES else text


def report_html(audit: Audit, view: TopView, title: str) -> bytes:
    """Returns the page. `title` is what to call the level."""
    script = resource(__package__, "report.js")
    findings = _numbered_findings(audit)
    page = rendered(
        "proof/audit/report/report.html",
        audit=audit,
        view=view,
        title=title,
        style=resource(__package__, "report.css").decode(),
        tiers=TIERS,
        greys={"wall": WALL_RGB, "roof": ROOF_RGB, "deadly": DEADLY_RGB},
        script=script.decode(),
        script_hash=_base64(hashlib.sha256(script).digest()),
        unit_m=float(audit.units.bare_size("length")),
        images=_images(view),
        storey_heights=_storey_heights(audit, view),
        parts_of=partial(parts_of, storeys=view.storeys),
        line_between=lambda start, end: np.array([start, end]),
        entrances=[RouteLine(np.array([each.start, each.end]), each) for each in audit.entrances],
        listed_routes={route.goal: route for route in listed_routes(_in_order_of_page(audit))},
        goal_numbers={goal: number for number, goal in enumerate(audit.drawn_routes)},
        most_labels=MOST_LABELS,
        no_start=NO_START,
        key=_key(audit),
        findings=findings,
        finding_sections=_finding_sections(audit, findings),
        roles={ROLE_TITLES[role]: _names_text(names) for role, names in audit.roles.items() if names},
    )
    return page.encode(errors="replace")  # A name from a file may hold half of a surrogate pair.
