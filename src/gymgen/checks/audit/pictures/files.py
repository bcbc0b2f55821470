"""The files that an audit writes."""

from concurrent.futures import ThreadPoolExecutor

from gymgen.checks.audit.audit import Audit
from gymgen.checks.audit.pictures.floor_plans import FloorPlans
from gymgen.checks.audit.pictures.map_image import map_image, png
from gymgen.checks.audit.pictures.overlay import overlay_glb
from gymgen.checks.audit.pictures.page import report_html
from gymgen.checks.audit.pictures.routes import route_of, ways_on


def pictures_of(audit: Audit, title: str) -> dict[str, bytes]:
    plans, links = FloorPlans(audit), ways_on(audit)
    routes = [route_of(audit.reach, goal) for goal in audit.goals]
    with ThreadPoolExecutor() as pool:  # Pillow compresses without holding Python's lock.
        drawn = pool.submit(png, map_image(plans, routes, links, audit.listed))
        page, overlay = report_html(plans, routes, links, title), overlay_glb(audit, links)
    return {"report.html": page, "map.png": drawn.result(), "overlay.glb": overlay}
