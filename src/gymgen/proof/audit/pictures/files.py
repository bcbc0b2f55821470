"""The files that an audit writes."""

from gymgen.proof.audit.arrays import side_by_side
from gymgen.proof.audit.audit import Audit
from gymgen.proof.audit.pictures.floor_plans import FloorPlans
from gymgen.proof.audit.pictures.map_image import map_image, png
from gymgen.proof.audit.pictures.overlay import overlay_glb
from gymgen.proof.audit.pictures.page import report_html
from gymgen.proof.audit.pictures.routes import route_of, ways_on


def pictures_of(audit: Audit, title: str) -> dict[str, bytes]:
    plans = FloorPlans(audit)
    links = ways_on(audit)
    routes = [route_of(audit.reach, goal) for goal in audit.goals]
    image = map_image(plans, routes, links, audit.listed)
    page, drawn = side_by_side(lambda: report_html(plans, routes, links, title), lambda: png(image))
    return {"report.html": page, "map.png": drawn, "overlay.glb": overlay_glb(audit, links)}
