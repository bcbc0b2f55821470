"""Build a labelled test level and a graybox kit from the way a game's character moves.

The names in `__all__` are the whole public API. They load on first use, so that the command starts quickly.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gymgen.api import audit, build, get_metrics, load_profile, write
    from gymgen.character.metrics.metric import Metric
    from gymgen.character.metrics.sheet import Metrics
    from gymgen.character.profile.schema import Profile
    from gymgen.core.errors import GymgenError
    from gymgen.proof.audit.report.plain_report import Report
    from gymgen.world.build import Build

__all__ = [
    "Build",
    "GymgenError",
    "Metric",
    "Metrics",
    "Profile",
    "Report",
    "audit",
    "build",
    "get_metrics",
    "load_profile",
    "write",
]
_HOMES = {
    "Build": "world.build",
    "GymgenError": "core.errors",
    "Metric": "character.metrics.metric",
    "Metrics": "character.metrics.sheet",
    "Profile": "character.profile.schema",
    "Report": "proof.audit.report.plain_report",
}


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'gymgen' has no attribute {name!r}")
    return getattr(importlib.import_module(f"gymgen.{_HOMES.get(name, 'api')}"), name)
