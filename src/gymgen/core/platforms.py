"""Libraries that have no build for some machines, and so are not installed there. See the markers in pyproject.toml."""

import contextlib
import platform
from collections.abc import Iterator

from gymgen.core.errors import refusal


@contextlib.contextmanager
def needing(library: str, *, job: str, lacking: str, otherwise: str) -> Iterator[None]:
    """Around an import. `lacking` names the machines that have no build of it."""
    try:
        yield
    except ImportError as error:
        what = (
            f"this needs {library}, which cannot be loaded on {platform.system()} {platform.machine()} ({error}). "
            f"It has no build for {lacking}"
        )
        raise refusal(job, what, otherwise) from None
