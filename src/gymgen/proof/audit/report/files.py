"""The files that an audit is saved as."""

from gymgen.proof.audit.arrays import in_parallel
from gymgen.proof.audit.report.map_image import map_image, png
from gymgen.proof.audit.report.overlay import overlay_glb
from gymgen.proof.audit.report.page import report_html
from gymgen.proof.audit.report.top_view import TopView
from gymgen.proof.audit.routes.result import Audit


def pictures_of(audit: Audit, title: str) -> dict[str, bytes]:
    """Returns the page, the map and the overlay, by file name. `title` is what the page calls the level."""
    view = TopView.of(audit)
    image, overlay = in_parallel(lambda: map_image(audit, view), lambda: overlay_glb(audit))
    page, map_png = in_parallel(lambda: report_html(audit, view, title), lambda: png(image))
    return {"report.html": page, "map.png": map_png, "overlay.glb": overlay}
