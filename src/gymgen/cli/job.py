"""One build that the user asked for, on the command line or in `gymgen.toml`."""

from dataclasses import dataclass
from pathlib import Path

from gymgen.cli.options import CastChoice


@dataclass(frozen=True)
class Job:
    choice: CastChoice
    out: Path | None = None
    formats: tuple[str, ...] = ()
    engine: str | None = None
    keep_kit: bool = False
    force: bool = False
