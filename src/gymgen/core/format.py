"""What identifies an output folder."""

MANIFEST = "manifest.json"
FORMAT = "gymgen-manifest"
PIECE_FORMAT = "gymgen-piece"
VERSION = 1
