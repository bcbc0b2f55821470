"""Putting files on disk."""
