"""The manifest: one model, for writing and for reading."""
