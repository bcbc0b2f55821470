"""What identifies an output folder."""

from typing import Final

MANIFEST = "manifest.json"
SCHEMA = "manifest.schema.json"
FORMAT: Final = "gymgen-manifest"
PIECE_FORMAT: Final = "gymgen-piece"
VERSION: Final = 1
