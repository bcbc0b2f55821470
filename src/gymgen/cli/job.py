"""One build that the user asked for, on the command line or in `gymgen.toml`."""

from pathlib import Path
from typing import NamedTuple

from gymgen.cli.options import CastChoice


class Job(NamedTuple):
    choice: CastChoice
    out: Path | None = None
    formats: tuple[str, ...] = ()
    engine: str | None = None
    keep_kit: bool = False
    force: bool = False
