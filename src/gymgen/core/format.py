"""What identifies an output folder."""

MANIFEST = "manifest.json"
FORMAT = "gymgen-manifest"
VERSION = 1
