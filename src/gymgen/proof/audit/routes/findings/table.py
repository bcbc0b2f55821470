"""Every search for findings. A new kind of finding is a function here, a `FindingKind` and a title."""

from gymgen.proof.audit.routes.findings.finding import Finding, ranked_and_merged
from gymgen.proof.audit.routes.findings.inspection import Inspection
from gymgen.proof.audit.routes.findings.one_way import one_way_drops
from gymgen.proof.audit.routes.findings.passages import tight_passages
from gymgen.proof.audit.routes.findings.traps import traps
from gymgen.proof.audit.routes.findings.uncertain import uncertain_crossings
from gymgen.proof.audit.routes.findings.unreachable import unreachable_areas

# Findings of one kind within this many body heights are one. Too low, and a wide doorway is named twice. Too high, and
# the next doorway is not named.
SAME_PLACE_HEIGHTS = 2.0

SEARCHES = (traps, one_way_drops, uncertain_crossings, tight_passages, unreachable_areas)


def findings_of(inspection: Inspection) -> list[Finding]:
    """Returns all the findings by rank, with each place named once for each kind."""
    found = [finding for search in SEARCHES for finding in search(inspection)]
    return ranked_and_merged(found, within_m=SAME_PLACE_HEIGHTS * inspection.reach.body.height_m)
