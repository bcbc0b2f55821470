"""`report.html`, which stands alone. Every piece of text is escaped where it enters the markup."""

import base64
import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from html import escape

import numpy as np

from gymgen.character.motion.tiers import TIERS
from gymgen.core.resources import resource
from gymgen.proof.audit.grades import Grade
from gymgen.proof.audit.jumping.crossing import Crossing
from gymgen.proof.audit.report.floor_plans import ROOF, WALL, FloorPlans
from gymgen.proof.audit.report.map_image import png
from gymgen.proof.audit.routes.findings import Finding
from gymgen.proof.audit.routes.result import Audit
from gymgen.proof.audit.routes.route_lines import Stretch
from gymgen.proof.audit.routes.wording import NO_START, ROLES, TITLES, area_text, crossing_text
from gymgen.world.geometry.mesh import Floats

MOST_OF_A_KIND = 50
MOST_NAMES = 200


def _style(plans: FloorPlans) -> str:
    colours = (f".{tier} {{ --tier: {plans.palette[tier].hex}; --on: {plans.palette[tier].ink}; }}\n" for tier in TIERS)
    greys = (f".{name} {{ --tier: rgb{colour}; }}\n" for name, colour in (("wall", WALL), ("roof", ROOF)))
    return "".join([resource(__package__, "report.css").decode(), *colours, *greys])


def _place(plans: FloorPlans, point: Floats) -> str:
    """The attributes of a button that goes there."""
    return f'data-x="{point[0]:.3f}" data-z="{point[2]:.3f}" data-storey="{plans.storey_at(point[1])}"'


def _storeys(plans: FloorPlans, points: Floats) -> str:
    lowest = plans.storey_at(points[:, 1].min())
    highest = plans.storey_at(points[:, 1].max())
    return f'data-storeys="all {" ".join(map(str, range(lowest, highest + 1)))}"'


def _line(plans: FloorPlans, points: Floats, style: str) -> str:
    path = " ".join(f"{x:.2f},{z:.2f}" for x, _, z in points.tolist())
    lines = f'<polyline class="casing" points="{path}"/><polyline points="{path}"/>'
    return f'<g class="{style}" {_storeys(plans, points)}>{lines}</g>'


def _pin(plans: FloorPlans, point: Floats, style: str, *, mark: str, label: str = "", attributes: str = "") -> str:
    return (
        f'<g transform="translate({point[0]:.3f} {point[2]:.3f})" {_storeys(plans, point[None])}>'
        f'<g class="pin {style}" {attributes}><circle r="10"/><text class="mark">{mark}</text>'
        f'<text class="label" x="14">{escape(label)}</text></g></g>'
    )


def _numbered(audit: Audit) -> dict[int, Finding]:
    """Those that the terminal lists keep their numbers."""
    listed = {id(each) for each in audit.listed}
    counts = Counter[str]()
    rest = []
    for finding in audit.findings:
        counts[finding.kind] += 1
        if id(finding) not in listed and counts[finding.kind] <= MOST_OF_A_KIND:
            rest.append(finding)
    return dict(enumerate([*audit.listed, *rest], 1))


def _map(plans: FloorPlans, routes: list[list[Stretch]], links: list[Crossing]) -> Iterator[str]:
    audit = plans.audit
    reach = plans.audit.reach
    units = plans.audit.reach.mover.profile.notation
    x, z = plans.corner_m.tolist()
    width, depth = plans.size_m.tolist()
    frame = f'x="{x:.3f}" y="{z:.3f}" width="{width:.3f}" height="{depth:.3f}"'
    unit = f'data-unit="{escape(units.length)}" data-unit-m="{float(units.bare_size("length"))}"'
    yield f'<svg id="map" role="img" aria-label="The level from above" {unit}><rect id="whole" {frame}/>'
    images = {"all": plans.whole} | {str(i): plans.storey(i) for i in range(len(plans.storeys)) if plans.cuts_m}
    for storey, image in images.items():
        data = base64.b64encode(png(image)).decode()
        yield f'<image data-storeys="{storey}" {frame} preserveAspectRatio="none" href="data:image/png;base64,{data}"/>'
    yield from (_line(plans, np.array([link.start, link.end]), f"way {link.verdict.tier}") for link in links)
    for i, route in enumerate(routes):
        lines = (_line(plans, points, f"leap {leg.verdict.tier}" if leg else "walk") for points, leg in route)
        yield f'<g class="route" data-id="goal-{i}">{"".join(lines)}</g>'
    for number, finding in reversed(_numbered(audit).items()):
        style = "finding" if number <= len(audit.listed) else "finding minor"
        yield _pin(plans, finding.at, style, mark=str(number), attributes=f'data-id="finding-{number}"')
    for i, goal in enumerate(audit.goals):
        yield _pin(plans, goal.at, f"goal {goal.tier}", mark="G", label=goal.name, attributes=f'data-id="goal-{i}"')
    if reach.has_start:
        yield _pin(plans, reach.columns.point(reach.start), "start", mark="S", label="start")
    yield "</svg>"


def _controls(plans: FloorPlans) -> Iterator[str]:
    reach = plans.audit.reach
    yield '<nav><span id="storeys">'
    if plans.cuts_m:
        yield '<button data-show="all">All storeys</button>'
        for i, floors in enumerate(plans.storeys):
            height = reach.mover.profile.notation.about(round(float(np.median(reach.columns.top[floors])), 3))
            yield f'<button data-show="{i}" title="Most of this storey is at that height">{escape(height)}</button>'
    yield '</span><span><button id="out" aria-label="Zoom out">-</button>'
    yield '<button id="in" aria-label="Zoom in">+</button><button id="fit">Fit</button></span></nav>'
    yield '<div id="scale"></div>'


def _key(audit: Audit) -> Iterator[str]:
    units = audit.reach.mover.profile.notation
    has_start = audit.reach.has_start
    yield "<h2>Floor, by the easiest way there</h2>" if has_start else "<h2>Floor</h2>"
    if not has_start:
        yield f"<p>{NO_START}</p>"
    with_no_start = {Grade.COMFORTABLE: "the body fits", Grade.UNCERTAIN: "the body may fit"}
    yield '<ul class="key">'
    for grade, name in ({grade: grade.tier for grade in Grade} if has_start else with_no_start).items():
        size = escape(area_text(units, audit.floor_m2[grade]))
        yield f'<li><i class="{grade.tier}"></i>{name} <small>{size}</small></li>'
    yield '<li><i class="wall"></i>wall, or too steep</li><li><i class="roof"></i>roof or wall top</li></ul>'


def _goals(plans: FloorPlans) -> Iterator[str]:
    audit = plans.audit
    yield "<h2>Goals</h2>" if audit.goals else ""
    for i, goal in enumerate(audit.goals):
        tier = f'<b class="{goal.tier}">{goal.tier}</b>'
        yield f'<button class="row" id="goal-{i}" {_place(plans, goal.at)}>{tier} {escape(goal.name)}</button><ol>'
        for leg in goal.route:
            text = escape(crossing_text(audit.reach.mover, leg)) + " <small>hardest</small>" * (
                leg is goal.hardest and len(goal.route) > 1
            )
            at = leg.start if leg.kind == "link" else audit.reach.columns.point(leg.source)
            yield f'<li><button class="row" {_place(plans, at)}><i class="{leg.verdict.tier}"></i>{text}</button></li>'
        yield "</ol>" + ("" if goal.route else f"<p>{'On foot all the way' if goal.is_sure else 'No route'}.</p>")


def _findings(plans: FloorPlans) -> Iterator[str]:
    audit = plans.audit
    numbered = _numbered(plans.audit)
    for kind, title in TITLES.items():
        shown = {number: each for number, each in numbered.items() if each.kind == kind}
        more = sum(each.kind == kind for each in audit.findings) - len(shown)
        yield f"<h2>{title}</h2>" if shown else ""
        for number, finding in shown.items():
            where = f"at {audit.axes.text(finding.at)}" + (f" on {', '.join(finding.meshes)}" if finding.meshes else "")
            yield (
                f'<button class="row" id="finding-{number}" {_place(plans, finding.at)}><em>{number}</em>'
                f"<span>{escape(finding.message)}<br><small>{escape(where)}</small></span></button>"
            )
        yield f"<p>{more} smaller ones are in <code>--json</code>.</p>" if more else ""
    yield "" if numbered else "<h2>Findings</h2><p>None.</p>"


def _counted(names: Iterable[str]) -> str:
    items = [name if count == 1 else f"{name} (x{count})" for name, count in Counter(names).items()]
    return ", ".join(items[:MOST_NAMES]) + (f" and {len(items) - MOST_NAMES} more" if items[MOST_NAMES:] else "")


def _roles(audit: Audit) -> Iterator[str]:
    yield "<h2>How the file was read</h2><dl>"
    yield from (
        f"<dt>{ROLES[role]}</dt><dd>{escape(_counted(names))}</dd>" for role, names in audit.roles.items() if names
    )
    yield f"<dt>Solid</dt><dd>{len(audit.played):,} triangles</dd></dl>"


def report_html(plans: FloorPlans, routes: list[list[Stretch]], links: list[Crossing], title: str) -> bytes:
    audit = plans.audit
    script = resource(__package__, "report.js")
    heading = escape(f"{audit.reach.mover.profile.name} in {title}")
    digest = base64.b64encode(hashlib.sha256(script).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; img-src data:; script-src 'sha256-{digest}'"
    parts = [
        '<!doctype html>\n<html lang="en"><meta charset="utf-8"><meta name="generator" content="gymgen">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">',
        f"<title>{heading}: audit</title><style>\n{_style(plans)}</style><main>",
        *_map(plans, routes, links),
        *_controls(plans),
        f"</main><aside><h1>{heading}</h1>",
        *(f'<p class="note">{escape(str(each))}</p>' for each in audit.warnings),
        *_key(audit),
        *_goals(plans),
        *_findings(plans),
        *_roles(audit),
        f"</aside><script>{script.decode()}</script></html>\n",
    ]
    return "\n".join(filter(None, parts)).encode(errors="replace")
