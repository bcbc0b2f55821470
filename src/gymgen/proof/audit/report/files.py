"""The files that an audit writes."""

from gymgen.proof.audit.arrays import side_by_side
from gymgen.proof.audit.report.entrances import ways_on
from gymgen.proof.audit.report.floor_plans import FloorPlans
from gymgen.proof.audit.report.map_image import map_image, png
from gymgen.proof.audit.report.overlay import overlay_glb
from gymgen.proof.audit.report.page import report_html
from gymgen.proof.audit.routes.result import Audit
from gymgen.proof.audit.routes.route_lines import route_of


def pictures_of(audit: Audit, title: str) -> dict[str, bytes]:
    plans = FloorPlans(audit)
    links = ways_on(audit)
    routes = [route_of(audit.reach, goal) for goal in audit.goals]
    image = map_image(plans, routes, links, audit.listed)
    page, drawn = side_by_side(lambda: report_html(plans, routes, links, title), lambda: png(image))
    return {"report.html": page, "map.png": drawn, "overlay.glb": overlay_glb(audit, links)}
